#include "engine/source/byond/runtime/client/client.h"

#include "engine/dm/load.h"
#include "engine/raster/text/maptext.h"

enum client_list { CLIENT_SCREEN, CLIENT_IMAGES, CLIENT_VERBS, CLIENT_LIST_COUNT };

/* The native state of a /client. */
struct client_vars {
    dm_value mob;
    struct dm_list *lists[CLIENT_LIST_COUNT];
    dm_value view_image; /* null until it is needed */
};

struct mob_state {
    struct movable_state movable;
    dm_value key;   /* text or null. A mob with a key holds a reference to itself. */
    dm_value group; /* null until it is read */
};

static struct client_vars *get_client_vars(struct dm_object *client)
{
    return dm_object_get_state(client);
}

static struct mob_state *get_mob_state(struct dm_object *mob)
{
    return dm_object_get_state(mob);
}

static void clear_message(void *data)
{
    g_free(((struct client_message *)data)->text);
}

struct client_state *client_create(struct vfs *vfs, const struct dm_program *program)
{
    struct client_state *client = g_new0(struct client_state, 1);
    client->skin = skin_create(vfs, dm_program_get_skins(program));
    client->messages = g_array_new(FALSE, FALSE, sizeof(struct client_message));
    g_array_set_clear_func(client->messages, clear_message);
    client->held_keys = g_array_new(FALSE, FALSE, sizeof(struct held_client_key));
    return client;
}

void client_destroy(struct client_state *client)
{
    g_free(client->answer);
    g_array_unref(client->held_keys);
    g_array_unref(client->messages);
    skin_destroy(client->skin);
    g_free(client);
}

struct dm_object *client_peek_object(const struct dm_vm *vm)
{
    struct dm_object *client = runtime_from_vm(vm)->client->object;
    return client && !client->is_deleted ? client : nullptr;
}

struct dm_object *client_peek_mob(struct dm_vm *vm)
{
    return client_peek_object(vm) ? runtime_as_atom(vm, get_client_vars(client_peek_object(vm))->mob) : nullptr;
}

void client_call_prelude(struct dm_vm *vm, const char *name, const char *argument)
{
    if (!client_peek_object(vm))
        return;
    const struct dm_proc *proc =
        dm_type_find_proc(vm->program, dm_program_find_type(vm->program, ""), runtime_intern_name(vm, name));
    const dm_value values[] = {dm_from_object(client_peek_object(vm)),
                               argument ? dm_create_string(vm, argument) : (dm_value){}};
    const struct dm_arguments arguments = {.usr = dm_from_object(client_peek_mob(vm)), .values = values, .count = 2};
    dm_release(vm, dm_call_proc(vm, proc, &arguments));
    dm_release(vm, values[1]);
}

void client_log_in(struct dm_vm *vm)
{
    const struct runtime *runtime = runtime_from_vm(vm);
    struct dm_object *client = runtime->client->object = dm_object_allocate(vm, runtime->types.client);
    dm_run_initializers(vm, client, nullptr);
    const struct dm_string *script = dm_as_string(runtime_peek_var(vm, dm_from_object(client), "script"));
    if (script)
        skin_add_script(runtime->client->skin, script->text);
    client_call_prelude(vm, "_log_in", nullptr);
}

static void store_key(struct dm_vm *vm, struct dm_object *mob, dm_value key)
{
    struct mob_state *state = get_mob_state(mob);
    const bool had_key = !dm_is_null(state->key);
    dm_store_owned(vm, &state->key, dm_as_string(key) && dm_is_true(key) ? dm_retain(key) : (dm_value){});
    if (!dm_is_null(state->key))
        dm_retain(dm_from_object(mob));
    if (had_key)
        dm_release(vm, dm_from_object(mob));
}

static void call_as_usr(struct dm_vm *vm, dm_value mob, const char *name)
{
    if (runtime_as_atom(vm, mob))
        dm_release(vm, dm_call_method(vm, name, &(struct dm_arguments){.src = mob, .usr = mob}));
}

static void set_client_mob(struct dm_vm *vm, struct dm_object *client, [[maybe_unused]] int variant, dm_value value)
{
    struct client_vars *vars = get_client_vars(client);
    struct dm_object *mob = dm_as_instance(value, runtime_from_vm(vm)->types.mob);
    const dm_value previous = vars->mob;
    if (mob == dm_as_object(previous))
        return;
    vars->mob = dm_retain(dm_from_object(mob));
    dm_retain(value);
    if (runtime_as_atom(vm, previous))
        store_key(vm, dm_as_object(previous), (dm_value){});
    if (mob) {
        store_key(vm, mob, runtime_peek_var(vm, dm_from_object(client), "key"));
        dm_set_var(vm, dm_from_object(client), runtime_intern_name(vm, "eye"), value);
    }
    call_as_usr(vm, previous, "Logout");
    dm_release(vm, previous);
    if (vars->mob.bits == value.bits && !vm->has_error)
        call_as_usr(vm, value, "Login");
    dm_release(vm, value);
}

static dm_value get_client_mob([[maybe_unused]] struct dm_vm *vm, struct dm_object *client,
                               [[maybe_unused]] int variant)
{
    return dm_retain(get_client_vars(client)->mob);
}

static dm_value get_mob_client(struct dm_vm *vm, struct dm_object *mob, [[maybe_unused]] int variant)
{
    return client_peek_mob(vm) == mob ? dm_retain(dm_from_object(client_peek_object(vm))) : (dm_value){};
}

static void set_mob_client(struct dm_vm *vm, struct dm_object *mob, [[maybe_unused]] int variant, dm_value value)
{
    struct dm_object *client = dm_as_instance(value, runtime_from_vm(vm)->types.client);
    if (client)
        set_client_mob(vm, client, 0, dm_from_object(mob));
    else if (client_peek_mob(vm) == mob)
        set_client_mob(vm, client_peek_object(vm), 0, (dm_value){});
}

static dm_value create_canonical_key(struct dm_vm *vm, dm_value key)
{
    if (!dm_as_string(key))
        return (dm_value){};
    g_autoptr(GString) text = g_string_new(nullptr);
    for (const char *cursor = dm_as_string(key)->text; *cursor; cursor++)
        if (g_ascii_isalnum(*cursor) || *cursor == '@')
            g_string_append_c(text, g_ascii_tolower(*cursor));
    return dm_create_string(vm, text->str);
}

static dm_value get_mob_key(struct dm_vm *vm, struct dm_object *mob, int is_canonical)
{
    const dm_value key = get_mob_state(mob)->key;
    return is_canonical ? create_canonical_key(vm, key) : dm_retain(key);
}

static void set_mob_key(struct dm_vm *vm, struct dm_object *mob, [[maybe_unused]] int variant, dm_value value)
{
    const dm_value client = dm_from_object(client_peek_object(vm)), key = create_canonical_key(vm, value);
    const bool is_clients_key = dm_is_true(key) && key.bits == runtime_peek_var(vm, client, "ckey").bits;
    dm_release(vm, key);
    set_mob_client(vm, mob, 0, is_clients_key ? client : (dm_value){});
    if (!is_clients_key && !mob->is_deleted)
        store_key(vm, mob, value);
}

static dm_value get_mob_group(struct dm_vm *vm, struct dm_object *mob, [[maybe_unused]] int variant)
{
    struct mob_state *state = get_mob_state(mob);
    if (dm_is_null(state->group))
        state->group = dm_from_list(dm_list_create(vm, 0));
    return dm_retain(state->group);
}

static void set_mob_group(struct dm_vm *vm, struct dm_object *mob, [[maybe_unused]] int variant, dm_value value)
{
    dm_store_owned(vm, &get_mob_state(mob)->group, dm_retain(value));
}

static void visit_mob_values(struct dm_vm *vm, struct dm_object *mob, dm_value_visitor *visit, void *context)
{
    visit(vm, &get_mob_state(mob)->group, context);
}

/* Disconnects the client from a mob that is being deleted. Returns whether Logout() has completed the deletion. */
static bool log_out_deleted_mob(struct dm_vm *vm, struct dm_object *mob)
{
    const struct dm_object *connected_mob = client_peek_mob(vm);
    if (!connected_mob || connected_mob != mob)
        return false;
    dm_value *client_mob = &get_client_vars(client_peek_object(vm))->mob;
    const dm_value reference = *client_mob;
    *client_mob = (dm_value){};
    call_as_usr(vm, reference, "Logout");
    const bool is_deleted = mob->is_deleted;
    dm_release(vm, reference);
    return is_deleted;
}

static void destroy_mob(struct dm_vm *vm, struct dm_object *mob)
{
    if (runtime_from_vm(vm)->is_closing)
        return;
    store_key(vm, mob, (dm_value){});
    set_mob_group(vm, mob, 0, (dm_value){});
}

static void insert_unique(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value value)
{
    if (!dm_is_null(value) && !dm_list_contains(vm, list, value))
        dm_list_raw_insert(vm, list, index, value);
}

static struct dm_list *peek_client_list(struct dm_vm *vm, struct dm_object *client, int variant)
{
    static const struct dm_list_ops ops = {.insert = insert_unique, .remove = dm_list_raw_remove};
    struct dm_list **list = &get_client_vars(client)->lists[variant];
    if (!*list) {
        *list = dm_list_create_special(vm, &ops, client);
        struct dm_list *defaults = dm_list_create(vm, 0);
        if (variant == CLIENT_VERBS)
            visual_list_default_verbs(vm, client->class->type, defaults);
        runtime_assign_list(vm, *list, dm_from_list(defaults));
        dm_release(vm, dm_from_list(defaults));
    }
    return *list;
}

static dm_value get_client_list(struct dm_vm *vm, struct dm_object *client, int variant)
{
    return dm_retain(dm_from_list(peek_client_list(vm, client, variant)));
}

static void set_client_list(struct dm_vm *vm, struct dm_object *client, int variant, dm_value value)
{
    runtime_assign_list(vm, peek_client_list(vm, client, variant), value);
}

static const char *const VIEW_IMAGE_VARS[] = {"color", "pixel_x", "pixel_y", "pixel_w", "pixel_z"};

struct dm_object *client_peek_view_image(struct dm_vm *vm, struct dm_object *client)
{
    dm_value *image = &get_client_vars(client)->view_image;
    if (!dm_is_null(*image))
        return dm_as_object(*image);
    *image = dm_from_object(dm_object_allocate(vm, runtime_from_vm(vm)->types.image));
    for (size_t i = 0; i < G_N_ELEMENTS(VIEW_IMAGE_VARS); i++) {
        const char *name = runtime_intern_name(vm, VIEW_IMAGE_VARS[i]);
        const struct dm_var *var = dm_type_find_var(vm->program, client->class->type, name);
        dm_set_var(vm, *image, name, client->class->defaults[var->slot]);
    }
    return dm_as_object(*image);
}

/* The variant is an index in VIEW_IMAGE_VARS. */
static dm_value get_view_image_var(struct dm_vm *vm, struct dm_object *client, int variant)
{
    return dm_get_var(vm, dm_from_object(client_peek_view_image(vm, client)),
                      runtime_intern_name(vm, VIEW_IMAGE_VARS[variant]));
}

static void set_view_image_var(struct dm_vm *vm, struct dm_object *client, int variant, dm_value value)
{
    dm_set_var(vm, dm_from_object(client_peek_view_image(vm, client)),
               runtime_intern_name(vm, VIEW_IMAGE_VARS[variant]), value);
}

static dm_value get_virtual_eye(struct dm_vm *vm, struct dm_object *client, [[maybe_unused]] int variant)
{
    return dm_retain(dm_from_object(client_peek_virtual_eye(vm, dm_from_object(client))));
}

/* The variant is an index in `bounds`, or -1 for that list. */
static dm_value get_view_bounds(struct dm_vm *vm, struct dm_object *client, int variant)
{
    const int *tile_size = runtime_from_vm(vm)->icon_size;
    struct dm_object *eye = runtime_as_atom(vm, runtime_peek_var(vm, dm_from_object(client), "eye"));
    struct point view = runtime_get_world_view(vm);
    runtime_parse_view(runtime_peek_var(vm, dm_from_object(client), "view"), &view);
    struct pixel_box box = atom_get_box(vm, eye);
    if (box.level == 0)
        box = atom_get_box(vm, atom_peek_turf(vm, eye));
    const float width = (float)view.x * (float)tile_size[0], height = (float)view.y * (float)tile_size[1];
    if (box.level == 0)
        return (dm_value){};
    struct dm_object *image = client_peek_view_image(vm, client);
    const float offset_x = dm_to_number(visual_peek_var(vm, image, VISUAL_PIXEL_X)) +
                           dm_to_number(visual_peek_var(vm, image, VISUAL_PIXEL_W));
    const float offset_y = dm_to_number(visual_peek_var(vm, image, VISUAL_PIXEL_Y)) +
                           dm_to_number(visual_peek_var(vm, image, VISUAL_PIXEL_Z));
    const float numbers[] = {(box.low[0] + box.high[0] - width) / 2 + 1 + offset_x,
                             (box.low[1] + box.high[1] - height) / 2 + 1 + offset_y, width, height, (float)box.level};
    if (variant >= 0)
        return dm_from_number(numbers[variant]);
    struct dm_list *list = dm_list_create(vm, G_N_ELEMENTS(numbers));
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        dm_list_append(vm, list, dm_from_number(numbers[i]));
    return dm_from_list(list);
}

static void append_client_text(struct dm_vm *vm, struct dm_object *client, GString *out)
{
    const struct dm_string *key = dm_as_string(runtime_peek_var(vm, dm_from_object(client), "key"));
    g_string_append(out, key ? key->text : "");
}

static void visit_client_values(struct dm_vm *vm, struct dm_object *client, dm_value_visitor *visit, void *context)
{
    visit(vm, &get_client_vars(client)->mob, context);
}

static void destroy_client(struct dm_vm *vm, struct dm_object *client)
{
    struct client_vars *vars = get_client_vars(client);
    if (runtime_from_vm(vm)->is_closing)
        return;
    dm_store_owned(vm, &vars->mob, (dm_value){});
    dm_store_owned(vm, &vars->view_image, (dm_value){});
    for (int i = 0; i < CLIENT_LIST_COUNT; i++)
        if (vars->lists[i])
            dm_list_detach(vm, g_steal_pointer(&vars->lists[i]));
}

static bool reaches_client(struct dm_vm *vm, struct dm_object *target)
{
    if (dm_from_object(target).bits == vm->world.bits || target == client_peek_object(vm))
        return client_peek_object(vm) != nullptr;
    struct dm_object *atom = client_peek_mob(vm);
    while (atom && atom != target)
        atom = atom_get_state(atom)->loc;
    return atom != nullptr;
}

/* Implements `target << value`. Sounds, files and images are not text, but an image is displayed. */
static bool apply_output(struct dm_vm *vm, enum dm_operator operator, bool is_compound, dm_value left, dm_value right,
                         dm_value *result)
{
    const struct runtime *runtime = runtime_from_vm(vm);
    if (operator != DM_OP_SHIFT_LEFT || is_compound ||
        !(runtime_as_atom(vm, left) || dm_as_instance(left, runtime->types.client) || left.bits == vm->world.bits))
        return false;
    *result = (dm_value){};
    if (!reaches_client(vm, dm_as_object(left)))
        return true;
    if (dm_as_instance(right, runtime->types.image))
        dm_list_append(vm, peek_client_list(vm, client_peek_object(vm), CLIENT_IMAGES), right);
    if (!dm_as_string(right) && !dm_is_number(right) && !runtime_as_atom(vm, right))
        return true;
    GString *text = g_string_new(nullptr);
    dm_append_text(vm, text, right);
    dm_account_memory(vm, (int64_t)(text->allocated_len + sizeof(struct client_message)));
    const struct client_message message = {g_string_free(text, FALSE), vm->log->len};
    g_array_append_val(runtime->client->messages, message);
    return true;
}

static const char *get_text_argument(const struct dm_arguments *arguments, uint32_t index)
{
    const struct dm_string *string = dm_as_string(dm_peek_argument(arguments, index));
    return string ? string->text : "";
}

/* Measures the text in the font that maptext is drawn in. */
static dm_value call_measure_text(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    enum { MAX_TEXT_SIZE_PX = 1024 };
    const int width = runtime_get_integer_argument(arguments, 2);
    g_autoptr(arena_type) arena = arena_create();
    struct appearance appearance = appearance_make_default(FLOAT_LAYER);
    appearance.maptext = get_text_argument(arguments, 0);
    appearance.maptext_width = width > 0 ? MIN(width, MAX_TEXT_SIZE_PX) : MAX_TEXT_SIZE_PX;
    appearance.maptext_height = MAX_TEXT_SIZE_PX / 4;
    const struct rect bounds = maptext_render_cel(arena, &appearance, (struct point){1, 1})->alpha_bounds;
    g_autofree char *size = g_strdup_printf("%dx%d", rect_get_width(bounds) + 1, rect_get_height(bounds) + 2);
    dm_account_work(vm, (uint64_t)appearance.maptext_width * (uint64_t)appearance.maptext_height);
    return dm_create_string(vm, size);
}

static dm_value call_get_client(struct dm_vm *vm, [[maybe_unused]] const struct dm_arguments *arguments)
{
    return dm_retain(dm_from_object(client_peek_object(vm)));
}

static dm_value call_get_skin_value(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return dm_create_string(vm, skin_get_value(runtime_from_vm(vm)->client->skin, get_text_argument(arguments, 0),
                                               get_text_argument(arguments, 1)));
}

static dm_value call_set_skin_value(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    enum { ELEMENT_BYTES = 512 };
    struct skin *skin = runtime_from_vm(vm)->client->skin;
    const char *id = get_text_argument(arguments, 0), *name = get_text_argument(arguments, 1);
    const char *value = get_text_argument(arguments, 2);
    const size_t previous_length = strlen(skin_get_value(skin, id, name));
    const size_t overhead = previous_length ? 0 : ELEMENT_BYTES + strlen(id) + strlen(name);
    if (dm_account_memory(vm, (int64_t)(overhead + strlen(value)) - (int64_t)previous_length))
        skin_set_value(skin, id, name, value);
    return (dm_value){};
}

static const struct dm_native_var CLIENT_VARS[] = {
    {"mob", get_client_mob, set_client_mob, 0},
    {"screen", get_client_list, set_client_list, CLIENT_SCREEN},
    {"images", get_client_list, set_client_list, CLIENT_IMAGES},
    {"verbs", get_client_list, set_client_list, CLIENT_VERBS},
    {"color", get_view_image_var, set_view_image_var, 0},
    {"pixel_x", get_view_image_var, set_view_image_var, 1},
    {"pixel_y", get_view_image_var, set_view_image_var, 2},
    {"pixel_w", get_view_image_var, set_view_image_var, 3},
    {"pixel_z", get_view_image_var, set_view_image_var, 4},
    {"virtual_eye", get_virtual_eye, nullptr, 0},
    {"bounds", get_view_bounds, nullptr, -1},
    {"bound_x", get_view_bounds, nullptr, 0},
    {"bound_y", get_view_bounds, nullptr, 1},
    {"bound_width", get_view_bounds, nullptr, 2},
    {"bound_height", get_view_bounds, nullptr, 3},
    {},
};

static const struct dm_native_var MOB_VARS[] = {
    {"client", get_mob_client, set_mob_client, 0},
    {"key", get_mob_key, set_mob_key, false},
    {"ckey", get_mob_key, set_mob_key, true},
    {"group", get_mob_group, set_mob_group, 0},
    {},
};

static const char PRELUDE[] = {
#embed "client.dm" suffix(, 0)
};

const struct dm_module client_module = {
    .name = "<client>",
    .prelude = PRELUDE,
    .procs = (const struct dm_native_proc[]){{"_get_client", .function = call_get_client},
                                             {"_get_skin_value", .function = call_get_skin_value},
                                             {"_set_skin_value", .function = call_set_skin_value},
                                             {"_open_prompt", .function = call_open_prompt},
                                             {"_is_prompt_pending", .function = call_is_prompt_pending},
                                             {"_take_answer", .function = call_take_answer},
                                             {"_parse_verb_arguments", .function = call_parse_verb_arguments},
                                             {"_call_verb", .function = call_verb},
                                             {"_get_verb_distance", .function = call_get_verb_distance},
                                             {}},
    .classes =
        (const struct dm_native_class[]){{.path = "/client",
                                          .procs = (const struct dm_native_proc[]){{"MeasureText", call_measure_text,
                                                                                    .parameters = "text,style,width"},
                                                                                   {}},
                                          .vars = CLIENT_VARS,
                                          .state_size = sizeof(struct client_vars),
                                          .ref_type = 5,
                                          .destroy = destroy_client,
                                          .visit_values = visit_client_values,
                                          .append_text = append_client_text,
                                          .apply_operator = apply_output},
                                         {.path = "/mob",
                                          .vars = MOB_VARS,
                                          .state_size = sizeof(struct mob_state),
                                          .destroy = destroy_mob,
                                          .intercept_deletion = log_out_deleted_mob,
                                          .visit_values = visit_mob_values},
                                         {.path = "/atom", .apply_operator = apply_output},
                                         {.path = "/world", .apply_operator = apply_output},
                                         {}},
};
