/* Information about a round's atoms beyond their vars: when each var was set, and where the atom
 * is. */
#include "engine/source/round/round_private.h"

/* Bounds the search for an atom that changes in every frame of a long round. */
enum { MAX_CHANGES_SEARCHED = 4096 };

static bool is_var_equal(const struct round *round, appearance_record_id a, appearance_record_id b, enum var var)
{
    struct appearance first = *appearance_cache_get_for_atom(round->appearance_cache, a);
    struct appearance second = *appearance_cache_get_for_atom(round->appearance_cache, b);
    return var_equal(&(struct var_target){.appearance = &first}, &(struct var_target){.appearance = &second}, var);
}

/* Returns the change that gave the appearance var `var` its value, or that created the atom. */
static change_id find_last_change(const struct round *round, const struct demo_atom_state *state, enum var var)
{
    for (int search_count = 0; state->last_change && search_count < MAX_CHANGES_SEARCHED; search_count++) {
        const struct demo_atom_state *previous_state = demo_get_logged_state(round->demo, state->last_change);
        if (!previous_state->appearance ||
            (var == VAR_VIS_CONTENTS && previous_state->vis_contents != state->vis_contents) ||
            (var != VAR_NONE && previous_state->appearance != state->appearance &&
             !is_var_equal(round, previous_state->appearance, state->appearance, var)))
            break;
        state = previous_state;
    }
    return state->last_change;
}

static bool find_table_origin(const struct round *round, appearance_record_id id, struct origin *origin)
{
    const struct appearance *appearance = appearance_cache_get_for_atom(round->appearance_cache, id);
    if (appearance->render_target)
        *origin = *debug_info_get_origin(plane_masters_find(round->masters, appearance->plane)->debug_info,
                                         VAR_RENDER_TARGET);
    return appearance->render_target != nullptr;
}

bool round_find_origin(void *context, atom_id id, enum var var, struct origin *origin)
{
    const struct round *round = context;
    const struct demo_atom_state *state = demo_get_state(round->demo, id);
    const bool is_position_var = var == VAR_X || var == VAR_Y || var == VAR_TILE;
    if (!state->appearance || (var != VAR_NONE && var_get_scope(var) != SCOPE_APPEARANCE && !is_position_var))
        return false;
    if (var == VAR_RENDER_TARGET)
        return find_table_origin(round, state->appearance, origin);
    /* `shown` comes from the viewer's list of images, not from the image's appearance. */
    if (var == VAR_SHOWN && ref_get_kind(id) == REF_IMAGE && !client_has_image(&round->client, id)) {
        *origin = (struct origin){.location = {.file = round->file_name}, .kind = ORIGIN_FILE};
        return true;
    }
    const change_id change = is_position_var ? state->last_move : find_last_change(round, state, var);
    const bool has_vis_contents = var == VAR_VIS_CONTENTS && state->vis_contents;
    if (var < VAR_X && !has_vis_contents && is_var_equal(round, state->appearance, NO_APPEARANCE, var) &&
        (!change || !demo_get_logged_state(round->demo, change)->appearance))
        return false;
    *origin = (struct origin){.location = {.file = round->file_name},
                              .kind = ORIGIN_EVENT,
                              .frame = demo_get_change_frame(round->demo, change)};
    return true;
}

static void append_atom_description(const struct demo *demo, atom_id ref, GString *out)
{
    const char *name = demo_get_appearance(demo, demo_get_state(demo, ref)->appearance)->name;
    if (name && *name)
        g_string_append_printf(out, "%s (0x%08x)", name, ref);
    else
        g_string_append_printf(out, "0x%08x", ref);
}

void round_add_notes(void *context, atom_id id, GArray *notes)
{
    enum { MAX_CONTAINERS = 8 };
    const struct round *round = context;
    const struct demo *demo = round->demo;
    const struct demo_tile tile = demo_get_atom_tile(demo, id);
    atom_id loc = demo_get_state(demo, id)->loc;
    if (!demo_get_state(demo, id)->appearance || (!loc && !tile.z))
        return;
    g_autoptr(GString) text = g_string_new(nullptr);
    append_atom_description(demo, id, text);
    g_string_append(text, " is");
    for (int depth = 0; loc && ref_get_kind(loc) != REF_TURF && depth < MAX_CONTAINERS; depth++) {
        g_string_append(text, depth == 0 && ref_get_kind(id) == REF_IMAGE ? " an image on " : " inside ");
        append_atom_description(demo, loc, text);
        g_string_append_c(text, ',');
        loc = demo_get_state(demo, loc)->loc;
    }
    if (tile.z)
        g_string_append_printf(text, " on tile %d,%d of level %d.", tile.x, tile.y, tile.z);
    else
        g_string_append(text, " not on the map.");
    const struct source_note note = {"whereabouts", intern_string(round->source.pool, text->str)};
    g_array_append_val(notes, note);
}
