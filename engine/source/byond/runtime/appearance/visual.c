/* The native vars of /atom and /image. */
#include "engine/source/byond/runtime/appearance/appearance_private.h"

#include "engine/dm/library/library.h"

struct dm_object *as_visual_object(struct dm_vm *vm, dm_value value)
{
    struct dm_object *atom = dm_as_instance(value, runtime_from_vm(vm)->types.atom);
    return atom ? atom : dm_as_instance(value, get_context(vm)->image_type);
}

struct visual_state *peek_object_state(struct dm_vm *vm, struct dm_object *object)
{
    struct visual_state *state = get_visual(object)->state;
    return state ? state : get_class_defaults(vm, object->class)->empty_state;
}

struct visual_state **edit_object_state(struct dm_vm *vm, struct dm_object *object)
{
    struct visual *visual = get_visual(object);
    if (!visual->state)
        visual->state = visual_state_retain(peek_object_state(vm, object));
    runtime_mark_dirty(vm, object);
    return &visual->state;
}

struct visual_extras *get_extras(struct dm_object *object)
{
    struct visual *visual = get_visual(object);
    if (!visual->extras)
        visual->extras = g_new0(struct visual_extras, 1);
    return visual->extras;
}

struct dm_list *peek_special_list(struct dm_vm *vm, struct dm_object *object, enum special_list kind)
{
    static const struct dm_list_ops *const ops[SPECIAL_LIST_COUNT] = {
        &child_list_ops, &child_list_ops, &filter_list_ops, &verb_list_ops, &vis_contents_ops, &vis_locs_ops};
    struct dm_list **list = &get_extras(object)->lists[kind];
    if (!*list) {
        *list = dm_list_create_special(vm, ops[kind], object);
        (*list)->is_weak = kind == LIST_VIS_LOCS;
        (*list)->is_stale = ops[kind]->refresh != nullptr;
    }
    return *list;
}

static enum special_list get_list_kind(enum visual_var var)
{
    switch (var) {
    case VISUAL_UNDERLAYS:
        return LIST_UNDERLAYS;
    case VISUAL_OVERLAYS:
        return LIST_OVERLAYS;
    case VISUAL_FILTERS:
        return LIST_FILTERS;
    default:
        return LIST_VERBS;
    }
}

static void invalidate_list(struct dm_vm *vm, struct dm_object *object, enum special_list kind)
{
    const struct visual_extras *extras = get_visual(object)->extras;
    struct dm_list *list = extras ? extras->lists[kind] : nullptr;
    if (!list)
        return;
    list->is_stale = true;
    if (kind == LIST_FILTERS) /* detaches the removed filters now */
        dm_list_get_length(vm, list);
}

static bool have_different_var(const struct visual_state *a, const struct visual_state *b, enum visual_var var)
{
    return visual_state_peek_var(a, var).bits != visual_state_peek_var(b, var).bits;
}

void replace_object_state(struct dm_vm *vm, struct dm_object *object, struct visual_state *state)
{
    struct visual_state **destination = edit_object_state(vm, object);
    struct visual_state *previous = *destination;
    if (have_different_var(previous, state, VISUAL_ICON) || have_different_var(previous, state, VISUAL_ICON_STATE))
        get_visual(object)->state_start_ds = (float)dm_vm_get_time_ds(vm);
    *destination = state;
    for (enum special_list kind = 0; get_visual(object)->extras && kind <= LIST_VERBS; kind++)
        invalidate_list(vm, object, kind);
    visual_state_release(vm, previous);
}

static void assign_list_var(struct dm_vm *vm, struct dm_object *object, enum visual_var var, dm_value value,
                            struct write_origin origin)
{
    const dm_value stored = var == VISUAL_FILTERS ? coerce_filters(vm, value)
                            : var == VISUAL_VERBS ? coerce_verbs(vm, value)
                                                  : coerce_children(vm, value, origin);
    visual_state_store_owned(vm, edit_object_state(vm, object), var, stored, origin);
    invalidate_list(vm, object, get_list_kind(var));
}

static void update_cardinal_dir(struct dm_vm *vm, struct dm_object *object, int32_t dir)
{
    const struct appearance previous = {.dir = (int32_t)dm_to_number(visual_peek_var(vm, object, VISUAL_DIR)),
                                        .cardinal_dir = get_visual(object)->cardinal_dir};
    struct appearance next = {.dir = dir};
    appearance_update_cardinal_dir(&next, &previous);
    get_visual(object)->cardinal_dir = next.cardinal_dir;
}

void assign_object_var(struct dm_vm *vm, struct dm_object *object, enum visual_var var, dm_value value,
                       struct write_origin origin)
{
    if (var >= VISUAL_FILTERS) {
        assign_list_var(vm, object, var, value, origin);
        return;
    }
    int alpha = -1;
    const dm_value stored = coerce_var(vm, var, value, &alpha);
    if (var == VISUAL_DIR && dm_to_number(stored) == 0)
        return;
    if (var == VISUAL_DIR)
        update_cardinal_dir(vm, object, (int32_t)dm_to_number(stored));
    struct visual_state **state = edit_object_state(vm, object);
    if ((var == VISUAL_ICON || var == VISUAL_ICON_STATE) && visual_state_peek_var(*state, var).bits != stored.bits)
        get_visual(object)->state_start_ds = (float)dm_vm_get_time_ds(vm);
    visual_state_store_owned(vm, state, var, stored, origin);
    if (alpha >= 0)
        visual_state_store_owned(vm, state, VISUAL_ALPHA, dm_from_number((float)alpha), origin);
}

dm_value visual_peek_var(struct dm_vm *vm, struct dm_object *object, enum visual_var var)
{
    return visual_state_peek_var(peek_object_state(vm, object), var);
}

void visual_set_var(struct dm_vm *vm, struct dm_object *object, enum visual_var var, dm_value value)
{
    const struct write_origin origin = var < VISUAL_FILTERS ? capture_value_origin(vm, value) : capture_origin(vm);
    /* `plane = plane` chooses nothing, so the var keeps its origin. */
    if (!origin.trace || !dm_value_trace_is_copy(origin.trace, object->class->type, get_context(vm)->var_names[var]) ||
        visual_peek_var(vm, object, var).bits != value.bits)
        assign_object_var(vm, object, var, value, origin);
    if (get_visual(object)->extras)
        release_animated_vars(vm, object, VAR_BIT(var));
}

/* Returns the vars of `object` that an assignment of `value` to its `appearance` does not change. */
static uint64_t get_preserved_vars(struct dm_vm *vm, const struct dm_object *object, dm_value value)
{
    const struct dm_type *mutable_type = get_context(vm)->mutable_appearance_type;
    if (dm_type_is_subtype(object->class->type, mutable_type))
        return 0;
    const uint64_t movement_vars = VAR_BIT(VISUAL_GLIDE_SIZE) | VAR_BIT(VISUAL_ANIMATE_MOVEMENT);
    if (dm_as_instance(value, mutable_type))
        return movement_vars;
    return movement_vars | VAR_BIT(VISUAL_DENSITY) | VAR_BIT(VISUAL_DIR) | VAR_BIT(VISUAL_SCREEN_LOC) |
           VAR_BIT(VISUAL_VERBS);
}

void assign_appearance(struct dm_vm *vm, struct dm_object *object, dm_value value)
{
    struct visual_state *state = create_state_from_value(vm, value, capture_origin(vm));
    if (!state)
        return;
    const struct visual_state *previous = peek_object_state(vm, object);
    for (uint64_t mask = get_preserved_vars(vm, object, value); mask;) {
        const enum visual_var var = pop_var(&mask);
        const struct visual_entry *entry = visual_state_find_entry(previous, var);
        if (have_different_var(previous, state, var))
            visual_state_store_owned(vm, &state, var, dm_retain(visual_state_peek_var(previous, var)),
                                     entry ? entry->origin : (struct write_origin){});
    }
    replace_object_state(vm, object, state);
}

dm_value read_state_var(struct dm_vm *vm, const struct visual_state *state, enum visual_var var)
{
    const dm_value value = visual_state_peek_var(state, var);
    switch (var) {
    case VISUAL_TRANSFORM:
        const struct affine transform = get_stored_transform(value);
        return dm_create_matrix(vm, &transform);
    case VISUAL_COLOR:
        return as_tuple(value) ? tuple_to_list(vm, value) : dm_retain(value);
    case VISUAL_FILTERS:
        return filters_to_list(vm, value);
    case VISUAL_UNDERLAYS:
    case VISUAL_OVERLAYS:
        return children_to_list(vm, value);
    case VISUAL_VERBS:
        return tuple_to_list(vm, value);
    default:
        return dm_retain(value);
    }
}

enum visual_var find_visual_var(const struct appearance_context *context, const char *name)
{
    for (enum visual_var var = 0; name && var <= VISUAL_VERBS; var++)
        if (context->var_names[var] == name)
            return var;
    return VISUAL_VAR_COUNT;
}

static dm_value get_scalar_var(struct dm_vm *vm, struct dm_object *object, int variant)
{
    return read_state_var(vm, peek_object_state(vm, object), (enum visual_var)variant);
}

static void set_scalar_var(struct dm_vm *vm, struct dm_object *object, int variant, dm_value value)
{
    visual_set_var(vm, object, (enum visual_var)variant, value);
}

bool read_traced_var(struct dm_vm *vm, struct dm_object *object, const struct dm_native_var *var, dm_value *value,
                     const struct dm_value_trace **write)
{
    if (var->get != get_scalar_var)
        return false;
    const struct visual_state *state = peek_object_state(vm, object);
    const struct visual_entry *entry = visual_state_find_entry(state, (enum visual_var)var->variant);
    *value = visual_state_peek_var(state, (enum visual_var)var->variant);
    *write = entry ? entry->origin.trace : nullptr;
    return entry ? *write != nullptr : state->defaults->type == object->class->type;
}

static dm_value get_list_var(struct dm_vm *vm, struct dm_object *object, int variant)
{
    struct dm_list *list = peek_special_list(vm, object, get_list_kind((enum visual_var)variant));
    /* A refresh gives the appearances in the list the origins of this object's children again. */
    list->is_stale |= list->ops == &child_list_ops;
    return dm_retain(dm_from_list(list));
}

static void set_list_var(struct dm_vm *vm, struct dm_object *object, int variant, dm_value value)
{
    const struct visual_extras *extras = get_visual(object)->extras;
    const struct dm_list *own_list = extras ? extras->lists[get_list_kind((enum visual_var)variant)] : nullptr;
    if (!own_list || dm_as_list(value) != own_list)
        visual_set_var(vm, object, (enum visual_var)variant, value);
}

static dm_value get_appearance_var(struct dm_vm *vm, struct dm_object *object, int)
{
    return create_appearance_value(vm, peek_object_state(vm, object));
}

static void set_appearance_var(struct dm_vm *vm, struct dm_object *object, int, dm_value value)
{
    assign_appearance(vm, object, value);
    if (get_visual(object)->extras)
        release_animated_vars(vm, object, VAR_BIT(VISUAL_STATE_START) - 1);
}

static dm_value get_atom_list(struct dm_vm *vm, struct dm_object *object, int variant)
{
    return dm_retain(dm_from_list(peek_special_list(vm, object, (enum special_list)variant)));
}

static void set_atom_list(struct dm_vm *vm, struct dm_object *object, int variant, dm_value value)
{
    if (!dm_is_null(value) || get_visual(object)->extras)
        assign_list_items(vm, peek_special_list(vm, object, (enum special_list)variant), value);
}

static dm_value get_particles_var(struct dm_vm *, struct dm_object *object, int)
{
    const struct visual_extras *extras = get_visual(object)->extras;
    return extras ? dm_retain(extras->particles) : (dm_value){};
}

static void set_particles_var(struct dm_vm *vm, struct dm_object *object, int, dm_value value)
{
    assign_particles(vm, object, value);
    runtime_mark_dirty(vm, object);
}

#define SCALAR(name, var) {#name, get_scalar_var, set_scalar_var, VISUAL_##var}
#define LIST(name, var) {#name, get_list_var, set_list_var, VISUAL_##var}

const struct dm_native_var common_visual_vars[] = {
    SCALAR(name, NAME),
    SCALAR(icon, ICON),
    SCALAR(icon_state, ICON_STATE),
    SCALAR(dir, DIR),
    SCALAR(layer, LAYER),
    SCALAR(plane, PLANE),
    SCALAR(color, COLOR),
    SCALAR(alpha, ALPHA),
    SCALAR(transform, TRANSFORM),
    SCALAR(blend_mode, BLEND_MODE),
    SCALAR(appearance_flags, APPEARANCE_FLAGS),
    SCALAR(vis_flags, VIS_FLAGS),
    SCALAR(invisibility, INVISIBILITY),
    SCALAR(opacity, OPACITY),
    SCALAR(luminosity, LUMINOSITY),
    SCALAR(infra_luminosity, INFRA_LUMINOSITY),
    SCALAR(pixel_x, PIXEL_X),
    SCALAR(pixel_y, PIXEL_Y),
    SCALAR(pixel_w, PIXEL_W),
    SCALAR(pixel_z, PIXEL_Z),
    SCALAR(icon_w, ICON_W),
    SCALAR(icon_z, ICON_Z),
    SCALAR(maptext, MAPTEXT),
    SCALAR(maptext_x, MAPTEXT_X),
    SCALAR(maptext_y, MAPTEXT_Y),
    SCALAR(maptext_width, MAPTEXT_WIDTH),
    SCALAR(maptext_height, MAPTEXT_HEIGHT),
    SCALAR(render_target, RENDER_TARGET),
    SCALAR(render_source, RENDER_SOURCE),
    SCALAR(override, OVERRIDE),
    SCALAR(desc, DESC),
    SCALAR(suffix, SUFFIX),
    SCALAR(text, TEXT),
    SCALAR(gender, GENDER),
    SCALAR(density, DENSITY),
    SCALAR(mouse_opacity, MOUSE_OPACITY),
    SCALAR(mouse_over_pointer, MOUSE_OVER_POINTER),
    SCALAR(mouse_drag_pointer, MOUSE_DRAG_POINTER),
    SCALAR(mouse_drop_pointer, MOUSE_DROP_POINTER),
    SCALAR(mouse_drop_zone, MOUSE_DROP_ZONE),
    LIST(filters, FILTERS),
    LIST(underlays, UNDERLAYS),
    LIST(overlays, OVERLAYS),
    LIST(verbs, VERBS),
    {"appearance", get_appearance_var, set_appearance_var, 0},
    {"vis_contents", get_atom_list, set_atom_list, LIST_VIS_CONTENTS},
    {"vis_locs", get_atom_list, set_atom_list, LIST_VIS_LOCS},
    {},
};

const struct dm_native_var movable_visual_vars[] = {
    SCALAR(glide_size, GLIDE_SIZE),
    SCALAR(animate_movement, ANIMATE_MOVEMENT),
    SCALAR(screen_loc, SCREEN_LOC),
    {"particles", get_particles_var, set_particles_var, 0},
    {},
};

void name_visual_vars(struct appearance_context *context)
{
    const struct dm_native_var *const tables[] = {common_visual_vars, movable_visual_vars};
    for (enum visual_var var = 0; var < VISUAL_VAR_COUNT; var++)
        context->engine_vars[var] = VAR_NONE;
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        for (const struct dm_native_var *row = tables[i]; row->name; row++) {
            if (row->get != get_scalar_var && row->get != get_list_var)
                continue;
            context->var_names[row->variant] = intern_string(dm_program_get_pool(context->vm->program), row->name);
            context->engine_vars[row->variant] = var_find(SCOPE_APPEARANCE, row->name);
        }
    }
    context->engine_vars[VISUAL_VIS_CONTENTS] = VAR_VIS_CONTENTS;
    context->engine_vars[VISUAL_PARTICLES] = VAR_PARTICLES;
}

static dm_value create_id_tuple(struct dm_vm *vm, const struct dm_list *list)
{
    g_autofree dm_value *ids = g_new(dm_value, list->length);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->length; i++)
        if (dm_as_object(list->items[i]))
            ids[count++] = make_id_value(runtime_get_atom_id(vm, dm_as_object(list->items[i])));
    return tuple_create(vm, ids, count);
}

static void capture_extras(struct dm_vm *vm, const struct visual_extras *extras, struct visual_state **state)
{
    const struct dm_list *vis_contents = extras->lists[LIST_VIS_CONTENTS];
    if (vis_contents && vis_contents->length > 0)
        visual_state_store_owned(vm, state, VISUAL_VIS_CONTENTS, create_id_tuple(vm, vis_contents),
                                 extras->vis_contents_origin);
    if (!dm_is_null(extras->particles))
        visual_state_store_owned(vm, state, VISUAL_PARTICLES, freeze_particles(vm, extras->particles),
                                 extras->particles_origin);
    if (!dm_is_null(extras->animation))
        visual_state_store_owned(vm, state, VISUAL_ANIMATION, dm_retain(extras->animation), (struct write_origin){});
}

/* The number stays in the object's state, which saves a copy for each capture. */
static void capture_number(struct dm_vm *vm, struct dm_object *object, enum visual_var var, float number)
{
    struct visual *visual = get_visual(object);
    if (dm_to_number(visual_peek_var(vm, object, var)) == number)
        return;
    if (!visual->state)
        visual->state = visual_state_retain(peek_object_state(vm, object));
    visual_state_store_owned(vm, &visual->state, var, dm_from_number(number), (struct write_origin){});
}

struct visual_state *visual_capture(struct dm_vm *vm, struct dm_object *object)
{
    const struct visual *visual = get_visual(object);
    capture_number(vm, object, VISUAL_STATE_START, visual->state_start_ds);
    capture_number(vm, object, VISUAL_CARDINAL_DIR, (float)visual->cardinal_dir);
    struct visual_state *state = visual_state_retain(peek_object_state(vm, object));
    if (visual->extras)
        capture_extras(vm, visual->extras, &state);
    if (dm_type_is_subtype(object->class->type, get_context(vm)->image_type) &&
        dm_is_null(visual_state_peek_var(state, VISUAL_HAS_OWN_DIR)))
        visual_state_store_owned(vm, &state, VISUAL_DIR, (dm_value){}, (struct write_origin){});
    return state;
}

void destroy_visual(struct dm_vm *vm, struct dm_object *object)
{
    struct visual *visual = get_visual(object);
    struct visual_extras *extras = visual->extras;
    struct appearance_context *context = get_context(vm);
    if (context->last_animated == object)
        context->last_animated = nullptr;
    if (extras) {
        unlink_vis_contents(vm, object);
        assign_particles(vm, object, (dm_value){});
        if (extras->lists[LIST_FILTERS])
            detach_filters(extras->lists[LIST_FILTERS]);
        for (enum special_list kind = 0; kind < SPECIAL_LIST_COUNT; kind++)
            if (extras->lists[kind])
                dm_list_detach(vm, extras->lists[kind]);
        dm_release(vm, extras->animation);
        g_free(extras);
    }
    visual_state_release(vm, visual->state);
    *visual = (struct visual){.log_entry = visual->log_entry};
}
