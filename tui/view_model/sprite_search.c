#include "tui/view_model/sprite_search.h"

#include "engine/render_list/sprite_lookup.h"

#include "engine/world/name_lookup.h"
#include <string.h>

enum text_match_quality { MATCH_NONE, MATCH_SUBSTRING, MATCH_WORD };

struct atom_match {
    atom_id atom;
    int64_t distance; /* squared */
};

static char *fold_case(const char *text)
{
    if (g_str_is_ascii(text) || !g_utf8_validate(text, -1, nullptr))
        return g_ascii_strdown(text, -1);
    return g_utf8_casefold(text, -1);
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

/* A level has thousands of names, so an ASCII `needle` is compared in place, without a case-folded
 * copy. */
static enum text_match_quality match_text(const char *text, const char *needle)
{
    if (!text)
        return MATCH_NONE;
    g_autofree char *folded = g_str_is_ascii(needle) ? nullptr : fold_case(text);
    text = folded ? folded : text;
    const char first_letters[] = {*needle, g_ascii_toupper(*needle), '\0'};
    const size_t length = strlen(needle);
    enum text_match_quality best = MATCH_NONE;
    for (const char *cursor = strpbrk(text, first_letters); cursor; cursor = strpbrk(cursor + 1, first_letters)) {
        if (g_ascii_strncasecmp(cursor, needle, length) != 0)
            continue;
        if ((cursor == text || !is_word_byte(cursor[-1])) && !is_word_byte(cursor[length]))
            return MATCH_WORD;
        best = MATCH_SUBSTRING;
    }
    return best;
}

static enum text_match_quality match_appearance(const char *id, const struct appearance *appearance, const char *needle)
{
    const enum text_match_quality by_id = match_text(id, needle);
    const enum text_match_quality by_name = match_text(appearance->name, needle);
    const enum text_match_quality by_state = match_text(appearance->icon_state, needle);
    return MAX(by_id, MAX(by_name, by_state));
}

bool sprite_search_matches(const struct composed_frame *composed, sprite_id sprite, const char *text)
{
    g_autofree char *needle = fold_case(text);
    g_autoptr(GString) id = g_string_new(nullptr);
    render_list_format_id(composed->list, sprite, id);
    return match_appearance(id->str, composed->list->sprites[sprite].appearance, needle) != MATCH_NONE;
}

static void search_composed_frame(const struct composed_frame *composed, const char *needle, GPtrArray *ids)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    if (ids->len > 0)
        g_hash_table_add(seen, ids->pdata[0]);
    g_autoptr(GString) id = g_string_new(nullptr);
    for (uint32_t i = 0; i < composed->list->draw_order.count; i++) {
        const sprite_id sprite = composed->list->draw_order.items[i];
        render_list_format_id(composed->list, sprite, g_string_truncate(id, 0));
        if (match_appearance(id->str, composed->list->sprites[sprite].appearance, needle) &&
            !g_hash_table_contains(seen, id->str)) {
            g_ptr_array_add(ids, g_strdup(id->str));
            g_hash_table_add(seen, ids->pdata[ids->len - 1]);
        }
    }
}

static const char *format_atom_id(const struct world *world, atom_id atom, GString *id)
{
    struct appearance_path path;
    path.atom = atom;
    path.component = COMPONENT_ALL;
    path.depth = 0;
    world_format_name(world, &path, g_string_truncate(id, 0));
    return id->str;
}

static int score_type(const void *needle, const char *type, const struct appearance *appearance)
{
    return *(const char *)needle ? (int)match_appearance(type, appearance, needle) : MATCH_WORD;
}

/* `needle` may end in a partial position, as in `pen@12`, or consist only of tile coordinates. */
static void search_map_atoms(const struct world *world, const char *needle, GArray *atoms)
{
    const char *separator = strrchr(needle, '@');
    const char *numbers = separator ? separator + 1 : needle;
    const bool has_position = !numbers[strspn(numbers, G_CSET_DIGITS ",~")] && (separator || strchr(numbers, ','));
    const char *name_end = separator ? separator : needle;
    g_autofree char *name = has_position ? g_strndup(needle, (gsize)(name_end - needle)) : g_strdup(needle);
    g_autofree char *suffix = has_position ? g_strconcat("@", numbers, nullptr) : g_strdup("");
    world->ops->search_atoms(world, score_type, name, suffix, atoms);
}

static void search_screen_atoms(const struct view_model *model, const char *needle, GArray *atoms)
{
    const struct world *world = timeline_get_world(model->timeline);
    const int32_t *camera = world->settings.screen.camera;
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(atom_id));
    g_autoptr(GString) name = g_string_new(nullptr);
    enum text_match_quality best = MATCH_SUBSTRING;
    world_query_roots(world, rect_translate(model->camera.screen, camera[0], camera[1]), roots);
    for (guint i = 0; i < roots->len; i++) {
        const atom_id id = g_array_index(roots, atom_id, i);
        struct atom atom;
        if (!world_get_atom(world, id, &atom))
            continue;
        const enum text_match_quality quality =
            match_appearance(format_atom_id(world, id, name), atom.appearance, needle);
        if (quality > best)
            g_array_set_size(atoms, 0);
        best = MAX(best, quality);
        if (quality == best)
            g_array_append_val(atoms, id);
    }
}

static int compare_distances(const void *first, const void *second)
{
    const struct atom_match *a = first;
    const struct atom_match *b = second;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

/* Returns the distance at or beyond which no further match can be among the results. */
static int64_t truncate_to_nearest(GArray *matches)
{
    g_array_sort(matches, compare_distances);
    if (matches->len < SPRITE_SEARCH_MAX_LEVEL_RESULTS)
        return INT64_MAX;
    g_array_set_size(matches, SPRITE_SEARCH_MAX_LEVEL_RESULTS);
    return g_array_index(matches, struct atom_match, matches->len - 1).distance;
}

static GArray *find_nearest_matches(const struct view_model *model, const GArray *atoms)
{
    const struct world *world = timeline_get_world(model->timeline);
    const int32_t *camera = world->settings.screen.camera;
    GArray *matches = g_array_new(FALSE, FALSE, sizeof(struct atom_match));
    int64_t distance_limit = INT64_MAX;
    for (guint i = 0; i < atoms->len; i++) {
        const atom_id id = g_array_index(atoms, atom_id, i);
        struct atom atom;
        world_get_atom(world, id, &atom);
        const int64_t delta_x = fixed_floor_to_int(atom.x) - camera[0] - model->cursor.x;
        const int64_t delta_y = fixed_floor_to_int(atom.y) - camera[1] - model->cursor.y;
        /* An undrawn area has one match, which the many atoms that are named after it would bury. */
        const bool is_area = atom.kind == ATOM_AREA && atom.status == ATOM_STATUS_NO_LOCATION;
        const struct atom_match match = {id, is_area ? -1 : delta_x * delta_x + delta_y * delta_y};
        if (match.distance < distance_limit)
            g_array_append_val(matches, match);
        if (matches->len == 4 * SPRITE_SEARCH_MAX_LEVEL_RESULTS)
            distance_limit = truncate_to_nearest(matches);
    }
    truncate_to_nearest(matches);
    return matches;
}

/* Whole-word matches exclude substring matches; otherwise `pen` would find every open turf. */
static void search_level(const struct view_model *model, const char *needle, GPtrArray *ids)
{
    const struct world *world = timeline_get_world(model->timeline);
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(atom_id));
    if (world->ops->search_atoms)
        search_map_atoms(world, needle, atoms);
    else
        search_screen_atoms(model, needle, atoms);
    g_autoptr(GArray) matches = find_nearest_matches(model, atoms);
    g_autoptr(GString) name = g_string_new(nullptr);
    for (guint i = 0; i < matches->len; i++)
        g_ptr_array_add(ids, g_strdup(format_atom_id(world, g_array_index(matches, struct atom_match, i).atom, name)));
}

static char *format_id(const struct world *world, const struct appearance_path *path)
{
    GString *id = g_string_new(nullptr);
    world_format_name(world, path, id);
    return g_string_free(id, FALSE);
}

GPtrArray *sprite_search_find_ids(struct view_model *model, const char *text, GError **error)
{
    const struct world *world = timeline_get_world(model->timeline);
    g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);

    g_autofree char *needle = fold_case(text);
    struct appearance_path path;
    if (world_find_sprite(world, text, &path, nullptr))
        g_ptr_array_add(ids, format_id(world, &path));
    if (world->traits.has_spatial_index && ids->len == 0)
        search_level(model, needle, ids);
    else if (!world->traits.has_spatial_index && view_model_get_composed_frame(model))
        search_composed_frame(view_model_get_composed_frame(model), needle, ids);
    if (ids->len == 0 && world_find_sprite_or_child(world, text, &path, error))
        g_ptr_array_add(ids, format_id(world, &path));
    return ids->len > 0 ? g_steal_pointer(&ids) : nullptr;
}
