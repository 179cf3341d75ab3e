/* Converts a state to the engine's appearance and debug info, through the engine's table of vars. */
#include "engine/source/byond/runtime/appearance/appearance_private.h"

#include "engine/source/byond/runtime/icon/icon_value.h"
#include "engine/world/debug_info.h"

struct converter {
    struct dm_vm *vm;
    const struct appearance_context *context;
    const struct visual_state *state;
    struct arena *arena; /* null until a compound value needs it */
    struct appearance appearance;
    const struct origin *origin; /* of the var that is being converted */
};

static struct document_value *allocate_values(struct converter *converter, size_t count)
{
    if (!converter->arena)
        converter->arena = arena_create();
    return arena_alloc(converter->arena, count * sizeof(struct document_value));
}

/* Text in a name or a maptext may have text macros, such as \improper. */
static const char *intern_plain_text(const struct converter *converter, dm_value value)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    dm_append_plain_text(text, dm_as_string(value)->text);
    return intern_string(converter->context->vars.pool, text->str);
}

static struct document_value convert_value(struct converter *converter, dm_value value)
{
    const struct tuple *tuple = as_tuple(value);
    if (dm_is_null(value))
        return (struct document_value){};
    if (dm_is_number(value))
        return (struct document_value){.kind = VALUE_NUMBER,
                                       .number = CLAMP(dm_to_number(value), -G_MAXFLOAT, G_MAXFLOAT)};
    if (dm_as_string(value))
        return (struct document_value){.kind = VALUE_TEXT, .text = intern_plain_text(converter, value)};
    if (!tuple) {
        const struct icon *icon = icon_value_open(converter->vm, value, converter->origin->location);
        return icon ? (struct document_value){.kind = VALUE_RESOURCE, .text = icon_get_name(icon)}
                    : (struct document_value){};
    }
    struct document_value *items = allocate_values(converter, tuple->count);
    uint32_t count = tuple->count;
    for (uint32_t i = 0; i < count; i++)
        items[i] = convert_value(converter, tuple->items[i]);
    /* The item "space" of a gradient is frozen as a pair. */
    if (count == 2 && g_strcmp0(items[0].text, "space") == 0)
        return (struct document_value){.kind = VALUE_MAP, .count = 1, .items = items + 1, .keys = items};
    /* The distribution of a generator is optional. */
    if (count == 4 && items[0].kind == VALUE_TEXT && items[3].kind == VALUE_NULL)
        count--;
    return (struct document_value){.kind = VALUE_LIST, .count = count, .items = items};
}

static void add_warning(const struct converter *converter, const char *subject, const char *message)
{
    warnings_add_problem(runtime_from_vm(converter->vm)->source->warnings, LOAD_BAD_VALUE, subject,
                         converter->origin->location, "%s", message);
}

/* A particle set may have a weighted list of icons or states, but the engine draws only one. */
static dm_value select_first_choice(const struct converter *converter, const char *name, dm_value value)
{
    if (!as_tuple(value))
        return value;
    if (as_tuple(value)->count > 1)
        add_warning(converter, name, "particles are drawn with only the first icon or icon_state of a list");
    return as_tuple(value)->items[0];
}

static struct document_value convert_parameters(struct converter *converter, dm_value parameters,
                                                const char *(*get_name)(uint32_t index))
{
    const struct tuple *tuple = as_tuple(parameters);
    struct document_value *keys = allocate_values(converter, tuple->count);
    struct document_value *items = allocate_values(converter, tuple->count);
    for (uint32_t i = 0; i < tuple->count; i++) {
        const char *name = get_name(i);
        dm_value value = tuple->items[i];
        if (g_str_has_prefix(name, "icon"))
            value = select_first_choice(converter, name, value);
        /* Text is never a path, which the engine would open outside the sandbox. */
        const dm_value resource =
            strcmp(name, "icon") == 0 ? icon_value_to_resource(converter->vm, value) : dm_retain(value);
        keys[i] = (struct document_value){.kind = VALUE_TEXT, .text = name};
        items[i] = convert_value(converter, resource);
        dm_release(converter->vm, resource);
    }
    return (struct document_value){.kind = VALUE_MAP, .count = tuple->count, .items = items, .keys = keys};
}

static const char *get_particle_parameter_name(uint32_t index)
{
    return particle_vars[index].name;
}

static struct document_value convert_filters(struct converter *converter, dm_value filters)
{
    const uint32_t count = tuple_get_count(filters);
    struct document_value *items = allocate_values(converter, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = convert_parameters(converter, as_tuple(filters)->items[i], get_filter_parameter_name);
    return (struct document_value){.kind = VALUE_LIST, .count = count, .items = items};
}

static void convert_var(struct converter *converter, enum visual_var var)
{
    const dm_value value = visual_state_peek_var(converter->state, var);
    const enum var engine_var = converter->context->engine_vars[var];
    if (dm_is_null(value))
        return;
    const struct document_value converted = var == VISUAL_FILTERS ? convert_filters(converter, value)
                                            : var == VISUAL_PARTICLES
                                                ? convert_parameters(converter, value, get_particle_parameter_name)
                                                : convert_value(converter, value);
    g_autoptr(GError) error = nullptr;
    if (!var_assign(&converter->context->vars, &(struct var_target){.appearance = &converter->appearance}, engine_var,
                    &converted, nullptr, &error))
        add_warning(converter, var_get_name(engine_var), error->message);
}

static const struct atom_list *convert_vis_contents(struct intern_pool *pool, dm_value value)
{
    const uint32_t count = tuple_get_count(value);
    g_autofree atom_id *ids = g_new(atom_id, count);
    for (uint32_t i = 0; i < count; i++)
        ids[i] = (atom_id)as_tuple(value)->items[i].bits;
    return atom_list_intern(pool, ids, count);
}

static struct converted_appearance convert_child(struct dm_vm *vm, const struct child *child)
{
    struct intern_pool *pool = get_context(vm)->vars.pool;
    const struct converted_appearance converted = visual_state_convert(vm, child->state);
    struct appearance appearance = *converted.appearance;
    if (dm_is_null(visual_state_peek_var(child->state, VISUAL_HAS_OWN_DIR)))
        appearance.dir = 0;
    /* A child with neither an icon nor a state only holds other children, and does not draw its owner's unnamed state.
     */
    if (!appearance.icon && appearance.icon_state && !*appearance.icon_state)
        appearance.icon_state = nullptr;
    appearance.cardinal_dir = 0;
    appearance.screen_loc = nullptr;
    appearance.state_start_ds = child->added_ds;
    struct var_set declaration = {};
    var_set_add(&declaration, VAR_NONE);
    const struct origin origin = resolve_origin(vm, child->origin);
    return (struct converted_appearance){appearance_intern(pool, &appearance),
                                         debug_info_set_origin(pool, converted.debug_info, &declaration, &origin)};
}

static const struct appearance_list *convert_children(struct dm_vm *vm, dm_value children, enum child_list list,
                                                      const struct debug_info **debug_info)
{
    struct intern_pool *pool = get_context(vm)->vars.pool;
    const struct child_array *array = dm_get_pointer(children);
    if (!array)
        return nullptr;
    g_autofree const struct appearance **appearances = g_new(const struct appearance *, array->count);
    g_autofree const struct debug_info **infos = g_new(const struct debug_info *, array->count);
    for (uint32_t i = 0; i < array->count; i++) {
        const struct converted_appearance converted = convert_child(vm, &array->items[i]);
        appearances[i] = converted.appearance;
        infos[i] = converted.debug_info;
    }
    *debug_info = debug_info_set_children(pool, *debug_info, list, infos, array->count);
    return appearance_list_intern(pool, appearances, array->count);
}

/* Converts the vars other than the lists of children and atoms, and returns the origins of all. It is not inlined, so
 * that its array is not on the stack while the children are converted. */
[[gnu::noinline]] static const struct debug_info *convert_vars(struct converter *converter)
{
    const struct visual_state *state = converter->state;
    const struct debug_info *default_origins = get_default_origins(converter->vm, state->defaults);
    struct var_origin origins[VISUAL_VAR_COUNT];
    size_t origin_count = 0;
    for (enum visual_var var = 0; var < VISUAL_VAR_COUNT; var++) {
        const enum var engine_var = converter->context->engine_vars[var];
        if (engine_var == VAR_NONE)
            continue;
        const struct visual_entry *entry = visual_state_find_entry(state, var);
        const struct origin *default_origin = debug_info_get_origin(default_origins, engine_var);
        const struct origin origin = entry            ? resolve_origin(converter->vm, entry->origin)
                                     : default_origin ? *default_origin
                                                      : (struct origin){};
        if (entry || default_origin)
            origins[origin_count++] = (struct var_origin){origin, engine_var};
        const bool is_list = var == VISUAL_UNDERLAYS || var == VISUAL_OVERLAYS || var == VISUAL_VIS_CONTENTS;
        converter->origin = &origin;
        if (!is_list && (entry || state->defaults->mask & VAR_BIT(var) || var == VISUAL_DIR))
            convert_var(converter, var);
        converter->origin = nullptr;
    }
    g_clear_pointer(&converter->arena, arena_destroy);
    return debug_info_create(converter->context->vars.pool, nullptr, origins, origin_count);
}

struct converted_appearance visual_state_convert(struct dm_vm *vm, struct visual_state *state)
{
    if (state->converted.appearance)
        return state->converted;
    struct converter converter = {vm, get_context(vm), state, .appearance = appearance_make_default(FLOAT_LAYER)};
    struct intern_pool *pool = converter.context->vars.pool;
    struct appearance *appearance = &converter.appearance;
    const struct debug_info *debug_info = convert_vars(&converter);
    appearance->underlays =
        convert_children(vm, visual_state_peek_var(state, VISUAL_UNDERLAYS), CHILD_UNDERLAYS, &debug_info);
    appearance->overlays =
        convert_children(vm, visual_state_peek_var(state, VISUAL_OVERLAYS), CHILD_OVERLAYS, &debug_info);
    appearance->vis_contents = convert_vis_contents(pool, visual_state_peek_var(state, VISUAL_VIS_CONTENTS));
    appearance->animation = convert_animation(vm, visual_state_peek_var(state, VISUAL_ANIMATION));
    appearance->state_start_ds = dm_to_number(visual_state_peek_var(state, VISUAL_STATE_START));
    appearance->cardinal_dir = (int32_t)dm_to_number(visual_state_peek_var(state, VISUAL_CARDINAL_DIR));
    state->converted = (struct converted_appearance){appearance_intern(pool, appearance), debug_info};
    return state->converted;
}
