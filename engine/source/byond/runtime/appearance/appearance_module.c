/* The module's tables and context, and /image. */
#include "engine/source/byond/runtime/appearance/appearance_private.h"

#include "engine/source/byond/runtime/icon/icon_value.h"

enum { IMAGE_REF_TYPE = 0x0d };

struct image_state {
    struct visual visual;
    /* As in BYOND, `loc` is a weak reference to a movable. It is a counted reference to a turf or an area. */
    dm_value loc;
    struct dm_object *previous, *next; /* in appearance_context.attached_images */
};

static struct image_state *get_image_state(struct dm_object *image)
{
    return dm_object_get_state(image);
}

struct dm_object *visual_peek_image_loc(struct dm_object *image)
{
    return dm_as_object(get_image_state(image)->loc);
}

static dm_value get_image_loc(struct dm_vm *, struct dm_object *image, int)
{
    return dm_retain(get_image_state(image)->loc);
}

static struct dm_object *as_movable(const struct dm_vm *vm, dm_value value)
{
    return dm_as_instance(value, runtime_from_vm(vm)->types.movable);
}

static void clear_image_loc(struct dm_vm *vm, struct dm_object *image)
{
    struct image_state *state = get_image_state(image);
    struct dm_object *movable = as_movable(vm, state->loc);
    if (!movable) {
        dm_store_owned(vm, &state->loc, (dm_value){});
        return;
    }
    if (state->next)
        get_image_state(state->next)->previous = state->previous;
    if (state->previous)
        get_image_state(state->previous)->next = state->next;
    else if (state->next)
        g_hash_table_insert(get_context(vm)->attached_images, movable, state->next);
    else
        g_hash_table_remove(get_context(vm)->attached_images, movable);
    state->loc = (dm_value){};
    state->previous = state->next = nullptr;
}

static void set_image_loc(struct dm_vm *vm, struct dm_object *image, int, dm_value value)
{
    struct image_state *state = get_image_state(image);
    struct dm_object *atom = dm_as_instance(value, runtime_from_vm(vm)->types.atom);
    clear_image_loc(vm, image);
    runtime_mark_dirty(vm, image);
    if (!atom || atom->is_deleted)
        return;
    state->loc = value;
    if (!as_movable(vm, value)) {
        dm_retain(value);
        return;
    }
    state->next = g_hash_table_lookup(get_context(vm)->attached_images, atom);
    if (state->next)
        get_image_state(state->next)->previous = image;
    g_hash_table_insert(get_context(vm)->attached_images, atom, image);
}

static void detach_images(struct dm_vm *vm, struct dm_object *movable)
{
    for (struct dm_object *image = nullptr; (image = g_hash_table_lookup(get_context(vm)->attached_images, movable));)
        set_image_loc(vm, image, 0, (dm_value){});
}

static dm_value get_image_coordinate(struct dm_vm *vm, struct dm_object *image, int variant)
{
    const dm_value loc = get_image_state(image)->loc;
    const char *name = intern_string(dm_program_get_pool(vm->program), (char[]){(char)variant, '\0'});
    return dm_is_null(loc) ? dm_from_number(0) : dm_get_var(vm, loc, name);
}

static void visit_image_values(struct dm_vm *vm, struct dm_object *image, dm_value_visitor *visit, void *context)
{
    if (!as_movable(vm, get_image_state(image)->loc))
        visit(vm, &get_image_state(image)->loc, context);
}

static void destroy_image(struct dm_vm *vm, struct dm_object *image)
{
    clear_image_loc(vm, image);
    destroy_visual(vm, image);
}

static void start_icon_state(struct dm_vm *vm, struct dm_object *object)
{
    get_visual(object)->state_start_ds = (float)dm_vm_get_time_ds(vm);
}

/* A file sets only the icon, and text only the state. Anything else replaces the type's appearance. */
static void apply_image_source(struct dm_vm *vm, struct dm_object *image, dm_value source, uint32_t index)
{
    const struct write_origin origin = capture_argument_origin(vm, VISUAL_ICON, index, source);
    if (dm_get_kind(source) == DM_KIND_RESOURCE || dm_get_kind(source) == DM_KIND_FILE) {
        assign_object_var(vm, image, VISUAL_ICON, source, origin);
    } else if (dm_as_string(source)) {
        const bool is_path = g_str_has_suffix(dm_as_string(source)->text, ".dmi");
        assign_object_var(vm, image, is_path ? VISUAL_ICON : VISUAL_ICON_STATE, source, origin);
    } else {
        struct visual_state *state = create_state_from_value(vm, source, origin);
        if (state)
            replace_object_state(vm, image, state);
    }
}

/* Returns the var that a positional argument sets, or VISUAL_VAR_COUNT for `loc`. Text in the position of `loc` is
 * the icon state, and shifts the later arguments. */
static enum visual_var get_positional_var(const struct dm_arguments *arguments, uint32_t index)
{
    static const enum visual_var vars[] = {VISUAL_ICON, VISUAL_VAR_COUNT, VISUAL_ICON_STATE, VISUAL_LAYER,
                                           VISUAL_DIR,  VISUAL_PIXEL_X,   VISUAL_PIXEL_Y};
    const bool omits_loc =
        index > 0 && dm_as_string(arguments->values[1]) && !(arguments->names && arguments->names[1]);
    return index + omits_loc < G_N_ELEMENTS(vars) ? vars[index + omits_loc] : VISUAL_VAR_COUNT;
}

static void apply_image_argument(struct dm_vm *vm, struct dm_object *image, const struct dm_arguments *arguments,
                                 uint32_t index, bool is_source_pass)
{
    const char *name = arguments->names ? arguments->names[index] : nullptr;
    const enum visual_var var = name ? find_visual_var(get_context(vm), name) : get_positional_var(arguments, index);
    const dm_value value = arguments->values[index];
    if (dm_is_null(value) || (var == VISUAL_ICON) != is_source_pass)
        return;
    if (var == VISUAL_ICON)
        apply_image_source(vm, image, value, index);
    else if (var != VISUAL_VAR_COUNT)
        assign_object_var(vm, image, var, value, capture_argument_origin(vm, var, index, value));
    else if (name ? strcmp(name, "loc") == 0 : index == 1)
        set_image_loc(vm, image, 0, value);
    if (var == VISUAL_DIR && dm_to_number(value) != 0)
        visual_state_store_owned(vm, edit_object_state(vm, image), VISUAL_HAS_OWN_DIR, dm_from_number(1),
                                 (struct write_origin){});
}

/* The arguments mean the same whatever the parameters of New() are. */
static void construct_image(struct dm_vm *vm, struct dm_object *image, const struct dm_arguments *arguments)
{
    for (uint32_t i = 0; arguments && i < arguments->count; i++)
        apply_image_argument(vm, image, arguments, i, true);
    for (uint32_t i = 0; arguments && i < arguments->count; i++)
        apply_image_argument(vm, image, arguments, i, false);
}

static dm_value create_image(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return dm_instantiate(vm, dm_from_pointer(DM_KIND_TYPE, get_context(vm)->image_type), arguments);
}

static void append_image_text(struct dm_vm *vm, struct dm_object *image, GString *out)
{
    const dm_value name = visual_peek_var(vm, image, VISUAL_NAME);
    dm_append_text(vm, out, dm_is_null(name) ? dm_from_pointer(DM_KIND_TYPE, image->class->type) : name);
}

static dm_value get_initial_appearance(struct dm_vm *vm, const struct dm_class *class)
{
    struct visual_state *state =
        create_state_from_value(vm, dm_from_pointer(DM_KIND_TYPE, class->type), (struct write_origin){});
    const dm_value appearance = create_appearance_value(vm, state);
    visual_state_release(vm, state);
    return appearance;
}

static const struct dm_native_var image_vars[] = {
    {"loc", get_image_loc, set_image_loc, 0},
    {"x", get_image_coordinate, nullptr, 'x'},
    {"y", get_image_coordinate, nullptr, 'y'},
    {"z", get_image_coordinate, nullptr, 'z'},
    {},
};

static const struct dm_native_class classes[] = {
    {"/atom", .vars = common_visual_vars, .state_size = sizeof(struct visual), .derive_defaults = derive_name_and_text,
     .get_initial_appearance = get_initial_appearance, .destroy = destroy_visual},
    {"/atom/movable", .vars = movable_visual_vars, .create = start_icon_state, .destroy = detach_images},
    {"/image", .vars = common_visual_vars, .get_initial_appearance = get_initial_appearance},
    {"/image", .vars = movable_visual_vars},
    {"/image", .vars = image_vars, .state_size = sizeof(struct image_state), .ref_type = IMAGE_REF_TYPE,
     .create = start_icon_state, .construct = construct_image, .destroy = destroy_image,
     .visit_values = visit_image_values, .append_text = append_image_text},
    {"/particles", .vars = particle_vars, .state_size = sizeof(struct particle_set), .create = create_particle_set,
     .destroy = destroy_particle_set, .visit_values = visit_particle_values},
    {},
};

static const struct dm_native_proc procs[] = {
    {"animate", .function = call_animate},
    {"filter", .function = create_filter},
    {"flick", call_flick, .parameters = "Icon,Object"},
    {"image", .function = create_image},
    {},
};

static const char prelude[] = {
#embed "appearance.dm" suffix(, )
    '\0'};

const struct dm_module appearance_module = {"<appearance>", prelude, procs, classes};

struct appearance_context *appearance_context_create(struct dm_vm *vm, const struct var_context *vars)
{
    struct appearance_context *context = g_new(struct appearance_context, 1);
    *context = (struct appearance_context){
        .vm = vm,
        .vars = *vars,
        .tuples = tuple_table_create(),
        .origins = g_hash_table_new(nullptr, nullptr),
        .defaults = g_ptr_array_new(),
        .attached_images = g_hash_table_new(nullptr, nullptr),
        .image_type = dm_program_find_type(vm->program, "/image"),
        .mutable_appearance_type = dm_program_find_type(vm->program, "/mutable_appearance"),
        .particles_type = dm_program_find_type(vm->program, "/particles"),
    };
    context->vars.is_lenient = true;
    runtime_from_vm(vm)->appearances = context;
    name_visual_vars(context);
    context->built_in_defaults = visual_defaults_create_built_in(vm);
    context->icons = icon_context_create(vm, vars->icons);
    return context;
}

void appearance_context_release_values(struct appearance_context *context)
{
    dm_store_owned(context->vm, &context->last_animated_part, (dm_value){});
    for (guint i = 0; i < context->defaults->len; i++)
        visual_defaults_release_values(context->vm, context->defaults->pdata[i]);
    icon_context_release_values(context->icons);
}

void appearance_context_destroy(struct appearance_context *context)
{
    if (!context)
        return;
    for (guint i = 0; i < context->defaults->len; i++) {
        struct visual_defaults *defaults = context->defaults->pdata[i];
        g_free(defaults->empty_state);
        g_free(defaults);
    }
    icon_context_destroy(context->icons);
    g_ptr_array_unref(context->defaults);
    g_hash_table_unref(context->attached_images);
    g_hash_table_unref(context->origins);
    g_hash_table_unref(context->tuples);
    g_free(context);
}
