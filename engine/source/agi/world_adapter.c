#include "engine/source/agi/world_adapter.h"

#include "engine/raster/priority_screen.h"
#include "engine/source/agi/code/source_map.h"
#include "engine/source/agi/interpreter/agi_input.h"
#include "engine/source/agi/interpreter/agi_text.h"
#include "engine/source/agi/object_notes.h"

#include <string.h>

#define OLD_IMAGE_SUFFIX "-old"

const struct agi_sprite *agi_world_get_sprite(const struct agi_state *state, atom_id id)
{
    if (id >= 2 * AGI_ID_COUNT || (int)(id % AGI_ID_COUNT) >= state->object_count)
        return nullptr;
    const struct agi_sprite *drawn = state->objects[id % AGI_ID_COUNT].drawn;
    const bool is_updating = drawn[AGI_PASS_UPDATING].is_drawn;
    if (id < AGI_ID_COUNT && is_updating)
        return &drawn[AGI_PASS_UPDATING];
    return drawn[AGI_PASS_STOPPED].is_drawn && (id >= AGI_ID_COUNT) == is_updating ? &drawn[AGI_PASS_STOPPED] : nullptr;
}

/* Every object number has an atom, even if the game has not referenced it yet. */
static const struct agi_object *get_object(const struct agi_state *state, atom_id id)
{
    static const struct agi_object unused_object = {};
    const int number = (int)(id % AGI_ID_COUNT);
    return number < state->object_count ? &state->objects[number] : &unused_object;
}

static struct icon *get_view_icon(struct agi_world *adapter, uint8_t view)
{
    if (!adapter->icons[view]) {
        g_autofree char *name = g_strdup_printf("view %d", view);
        adapter->icons[view] =
            icon_cache_insert(adapter->icon_cache, agi_view_to_icon(adapter->interpreter->views[view], name), true);
    }
    return adapter->icons[view];
}

static const struct appearance *intern_sprite_appearance(struct agi_world *adapter, const struct agi_sprite *sprite)
{
    struct appearance appearance = appearance_make_default(OBJ_LAYER);
    char state[sizeof "loop255.cel255"];
    if (sprite) {
        g_snprintf(state, sizeof state, AGI_CEL_STATE, sprite->loop, sprite->cel);
        appearance.icon = get_view_icon(adapter, sprite->view);
        appearance.icon_state = intern_string(adapter->interpreter->pool, state);
    }
    return appearance_intern(adapter->interpreter->pool, &appearance);
}

static bool get_atom(void *context, atom_id id, struct atom *atom)
{
    struct agi_world *adapter = context;
    const struct agi_state *state = &adapter->interpreter->state;
    const struct agi_object *object = get_object(state, id);
    const struct agi_sprite *drawn = agi_world_get_sprite(state, id);
    if (!drawn && id >= AGI_ID_COUNT)
        return false;
    const struct agi_sprite sprite = drawn ? *drawn : agi_sprite_from_object(object, (int)id);
    *atom = atom_make_default(intern_sprite_appearance(adapter, object->flags & AGI_HAS_VIEW ? &sprite : nullptr));
    atom->status = drawn ? ATOM_STATUS_PLACED : ATOM_STATUS_ERASED;
    atom->x = fixed_from_int(sprite.x);
    atom->y = fixed_from_int(sprite.y);
    atom->number = sprite.number;
    atom->priority = sprite.is_fixed ? sprite.priority : PRIORITY_AUTO;
    atom->is_stopped = drawn == &object->drawn[AGI_PASS_STOPPED];
    /* Priorities 0 and 1 draw identically. */
    if (drawn && !sprite.is_fixed && sprite.priority != priority_from_row(sprite.y, state->priority_base))
        atom->stale_priority = MAX(sprite.priority, 1);
    return true;
}

static void query_roots(void *context, [[maybe_unused]] struct rect area, [[maybe_unused]] unsigned filter,
                        GArray *roots)
{
    const struct agi_state *state = &((const struct agi_world *)context)->interpreter->state;
    for (atom_id id = 0; id < 2 * AGI_ID_COUNT; id++)
        if (agi_world_get_sprite(state, id) || (id < AGI_ID_COUNT && (get_object(state, id)->flags & AGI_ANIMATED)))
            g_array_append_val(roots, id);
}

static void append_name([[maybe_unused]] void *context, atom_id id, GString *out)
{
    g_string_append_printf(out, "o%u%s", id % AGI_ID_COUNT, id < AGI_ID_COUNT ? "" : OLD_IMAGE_SUFFIX);
}

/* Returns `name` if it has a built-in meaning for one of `letters`, and otherwise its definition in
 * the game's source code. */
static const char *resolve_name(const struct agi_interpreter *interpreter, const char *name, const char *letters)
{
    for (; *letters; letters++)
        if (agi_parse_numbered_name(name, *letters) >= 0)
            return name;
    return agi_source_map_resolve_name(interpreter->source_map, name);
}

static const char *get_alias(void *context, atom_id id)
{
    const struct agi_world *adapter = context;
    return id == AGI_EGO ? nullptr
                         : agi_source_map_get_name(adapter->interpreter->source_map, 'o', (int)(id % AGI_ID_COUNT));
}

static void find_by_name(void *context, const char *text, struct name_matches *matches)
{
    const struct agi_world *adapter = context;
    const bool is_old = g_str_has_suffix(text, OLD_IMAGE_SUFFIX);
    g_autofree char *name = g_strndup(text, strlen(text) - (is_old ? strlen(OLD_IMAGE_SUFFIX) : 0));
    const int number = agi_parse_numbered_name(resolve_name(adapter->interpreter, name, "o"), 'o');
    const atom_id id = (atom_id)number + (is_old ? AGI_ID_COUNT : 0);
    if (number >= 0 && (!is_old || agi_world_get_sprite(&adapter->interpreter->state, id)))
        name_matches_add(matches, &(struct appearance_path){.atom = id});
    else
        matches->suggestion = number >= 0 ? g_strdup(name) : g_strdup("ego");
}

static struct agi_code_location get_var_location(const struct agi_object *object, enum var var)
{
    switch (var) {
    case VAR_X:
    case VAR_Y:
        return object->position_origin;
    case VAR_PRIORITY:
        return object->priority_origin.opcode ? object->priority_origin : object->position_origin;
    case VAR_ICON:
    case VAR_ICON_STATE:
        return object->view_origin;
    case VAR_STOPPED:
        return object->update_origin;
    case VAR_NONE:
    case VAR_NUMBER:
        return object->draw_origin;
    default:
        return (struct agi_code_location){};
    }
}

static bool find_origin(void *context, atom_id id, enum var var, struct origin *origin)
{
    const struct agi_interpreter *interpreter = ((const struct agi_world *)context)->interpreter;
    const struct agi_object *object = get_object(&interpreter->state, id);
    const struct agi_code_location location = get_var_location(object, var);
    const bool depends_on_position =
        var == VAR_X || var == VAR_Y || (var == VAR_PRIORITY && !object->priority_origin.opcode);
    if (!location.opcode)
        return false;
    g_autoptr(GString) text = g_string_new(nullptr);
    agi_format_location(interpreter, location, text);
    if (depends_on_position && (object->has_walked || object->correction.collisions))
        g_string_append(text, ", and moved since");
    *origin = (struct origin){.kind = ORIGIN_CUSTOM, .detail = intern_string(interpreter->pool, text->str)};
    return true;
}

static void add_notes(void *context, atom_id id, GArray *notes)
{
    const struct agi_interpreter *interpreter = ((const struct agi_world *)context)->interpreter;
    agi_add_object_notes(interpreter, get_object(&interpreter->state, id),
                         agi_world_get_sprite(&interpreter->state, id), notes);
}

static bool get_number(void *context, const char *name, double *value)
{
    const struct agi_interpreter *interpreter = ((const struct agi_world *)context)->interpreter;
    const struct agi_state *state = &interpreter->state;
    name = g_ascii_strcasecmp(name, "room") == 0 ? "v0" : resolve_name(interpreter, name, "vf");
    const int variable = agi_parse_numbered_name(name, 'v'), flag = agi_parse_numbered_name(name, 'f');
    if (variable < 0 && flag < 0)
        return false;
    *value = variable >= 0 ? state->variables[variable] : state->flags[flag];
    return true;
}

static bool supports_var(enum var var)
{
    return var == VAR_ICON || var == VAR_ICON_STATE || var == VAR_X || var == VAR_Y || var == VAR_PRIORITY ||
           var == VAR_NUMBER || var == VAR_STOPPED;
}

static void encode_display_state(void *context, GArray *values)
{
    const struct agi_interpreter *interpreter = ((const struct agi_world *)context)->interpreter;
    struct agi_cell cells[AGI_ROWS][AGI_COLUMNS];
    int encoded[AGI_ROWS * AGI_COLUMNS + 2], *next = encoded;
    agi_text_compose(interpreter, cells);
    for (int row = 0; row < AGI_ROWS; row++)
        for (const struct agi_cell *cell = cells[row]; cell < cells[row] + AGI_COLUMNS; cell++)
            *next++ = cell->character << 8 | cell->foreground << 4 | cell->background;
    *next++ = interpreter->state.is_text_mode;
    *next = interpreter->state.ui.picture_row;
    g_array_append_vals(values, encoded, G_N_ELEMENTS(encoded));
}

const struct world_ops agi_world_ops = {
    .get_atom = get_atom,
    .query_roots = query_roots,
    .format_name = append_name,
    .find_by_name = find_by_name,
    .get_alias = get_alias,
    .get_origin = find_origin,
    .get_notes = add_notes,
    .get_number = get_number,
    .supports_var = supports_var,
    .encode_display_state = encode_display_state,
};
