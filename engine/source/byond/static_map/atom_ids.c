#include "engine/source/byond/static_map/atom_ids.h"

#include "engine/base/spelling_match.h"
#include "engine/source/atom_name.h"
#include "engine/source/byond/static_map/prefab_appearance.h"

#include <stdlib.h>
#include <string.h>

/* A parsed `type_or_name@x,y,z~duplicate_index`. Each omitted part is empty or 0. */
struct id_query {
    char *type_or_name;
    struct tile_coordinates tile;
    uint32_t duplicate_index;
};

enum match_state { MATCH_UNKNOWN, MATCH_NO, MATCH_YES };

/* One search pass for a query. */
struct id_search {
    struct static_map *map;
    const struct id_query *query;
    bool requires_exact_type, includes_undrawn;
    uint32_t duplicate_index;
    uint8_t *match_states; /* an enum match_state for each prefab */
    struct name_matches *matches;
};

/* Writes `prefix` and `number` backward from `end`, and returns a pointer to their start. */
static char *prepend_prefixed_number(char *end, char prefix, uint32_t number)
{
    do
        *--end = (char)('0' + number % 10);
    while (number /= 10);
    *--end = prefix;
    return end;
}

/* A diff formats the id of every atom on a level, which would be several times slower with
 * printf. */
const char *atom_id_format_suffix(const struct atom_location *location, char buffer[static ATOM_ID_SUFFIX_SIZE])
{
    const uint32_t duplicate_index = location->entry->atoms[location->slot].duplicate_index;
    char *start = buffer + ATOM_ID_SUFFIX_SIZE - 1;
    *start = '\0';
    if (duplicate_index > 1)
        start = prepend_prefixed_number(start, '~', duplicate_index);
    start = prepend_prefixed_number(start, ',', (uint32_t)location->tile.z);
    start = prepend_prefixed_number(start, ',', (uint32_t)location->tile.y);
    return prepend_prefixed_number(start, '@', (uint32_t)location->tile.x);
}

void atom_id_append(const struct atom_location *location, GString *out)
{
    char buffer[ATOM_ID_SUFFIX_SIZE];
    const char *suffix = atom_id_format_suffix(location, buffer);
    g_string_append(out, location->entry->atoms[location->slot].prefab->path);
    g_string_append_len(out, suffix, buffer + sizeof buffer - 1 - suffix);
}

static struct id_query parse_query(const char *text)
{
    struct tile_suffix suffix;
    char *type_or_name = atom_name_split(text, &suffix);
    return (struct id_query){type_or_name, {suffix.x, suffix.y, suffix.z}, suffix.duplicate_index};
}

static bool test_prefab(const struct id_search *search, const struct prefab *prefab)
{
    const char *type_or_name = search->query->type_or_name;
    if (search->requires_exact_type)
        return strcmp(prefab->path, type_or_name) == 0;
    if (!search->includes_undrawn && !map_is_prefab_drawn(search->map, prefab) &&
        !search->map->prefab_types[prefab->index].is_underlay)
        return false;
    if (type_or_name[0] == '\0' || type_path_has_segments(prefab->path, type_or_name))
        return true;
    const char *name = type_or_name[0] == '/' ? nullptr : prefab_get_appearance(search->map, prefab)->appearance->name;
    return name && g_ascii_strcasecmp(name, type_or_name) == 0;
}

static bool is_matching_prefab(const struct id_search *search, const struct prefab *prefab)
{
    uint8_t *state = &search->match_states[prefab->index];
    if (*state == MATCH_UNKNOWN)
        *state = test_prefab(search, prefab) ? MATCH_YES : MATCH_NO;
    return *state == MATCH_YES;
}

/* A turf that is not the last of its tile is an underlay of the last. */
static void add_match(const struct id_search *search, const struct dmm_key_entry *entry, uint32_t slot, atom_id id)
{
    struct appearance_path path = {.atom = id};
    for (uint32_t i = slot; search->map->prefab_types[entry->atoms[i].prefab->index].is_underlay; i++)
        path.atom++;
    if (path.atom != id)
        path.steps[path.depth++] = (struct appearance_path_step){CHILD_UNDERLAYS, slot};
    name_matches_add(search->matches, &path);
}

static void search_tiles(const struct id_search *search, uint32_t first, uint32_t count)
{
    atom_id id = atom_index_get_first_id(search->map, first);
    for (uint32_t tile = first; tile < first + count; tile++) {
        const struct dmm_key_entry *entry = dmm_get_tile_entry(search->map->dmm, tile);
        for (uint32_t slot = 0; slot < entry->count; slot++, id++) {
            if (is_matching_prefab(search, entry->atoms[slot].prefab) &&
                (search->duplicate_index == 0 || search->duplicate_index == entry->atoms[slot].duplicate_index))
                add_match(search, entry, slot, id);
        }
    }
}

static void search_level(const struct id_search *search, int level)
{
    const struct dmm *dmm = search->map->dmm;
    const struct tile_coordinates tile = {search->query->tile.x, search->query->tile.y, level};
    if (tile.x == 0)
        search_tiles(search, dmm_tile_to_index(dmm, (struct tile_coordinates){1, dmm->height, level}),
                     (uint32_t)(dmm->width * dmm->height));
    else if (dmm_has_tile(dmm, tile))
        search_tiles(search, dmm_tile_to_index(dmm, tile), 1);
}

/* Searches the requested or current level, or all other levels if `searches_other_levels` is
 * true. */
static bool run_search(struct id_search search, bool searches_other_levels)
{
    const struct dmm *dmm = search.map->dmm;
    const int target_level = search.query->tile.z ? search.query->tile.z : search.map->source.level;
    const size_t previous_count = search.matches->count;
    g_autofree uint8_t *match_states = g_malloc0(dmm->prefabs->len);
    search.match_states = match_states;
    for (int level = 1; level <= dmm->level_count; level++) {
        if ((level != target_level) == searches_other_levels)
            search_level(&search, level);
    }
    return search.matches->count > previous_count;
}

static bool find_on_levels(struct static_map *map, const struct id_query *query, bool searches_other_levels,
                           struct name_matches *matches)
{
    const struct id_search partial = {
        .map = map, .query = query, .duplicate_index = query->duplicate_index, .matches = matches};
    struct id_search exact = partial;
    struct id_search undrawn = partial;
    exact.requires_exact_type = true;
    if (query->tile.z > 0 && query->duplicate_index == 0)
        exact.duplicate_index = 1;
    undrawn.includes_undrawn = true;
    return (query->type_or_name[0] == '/' && run_search(exact, searches_other_levels)) ||
           run_search(partial, searches_other_levels) || run_search(undrawn, searches_other_levels);
}

/* Adds `prefab` in the same form as the query: a full type path, or else its last segment and its
 * name. */
static void add_spelling_candidates(struct static_map *map, const struct prefab *prefab,
                                    struct spelling_match *spelling)
{
    const struct prefab_appearance *resolved = map->prefab_types[prefab->index].resolved;
    if (spelling->word[0] == '/') {
        spelling_match_add_candidate(spelling, prefab->path);
        return;
    }
    spelling_match_add_candidate(spelling, strrchr(prefab->path, '/') + 1);
    if (resolved && resolved->appearance->name)
        spelling_match_add_candidate(spelling, resolved->appearance->name);
}

static char *format_id(const struct atom_location *location)
{
    GString *id = g_string_new(nullptr);
    atom_id_append(location, id);
    return g_string_free(id, FALSE);
}

/* Returns the id of the atom on the query's tile with the closest spelling, or null. */
static char *suggest_on_tile(struct static_map *map, const struct id_query *query)
{
    struct atom_location location = {.tile = query->tile};
    if (location.tile.z == 0)
        location.tile.z = map->source.level;
    if (!dmm_has_tile(map->dmm, location.tile))
        return nullptr;
    location.entry = dmm_get_tile_entry(map->dmm, dmm_tile_to_index(map->dmm, location.tile));
    struct spelling_match spelling = {.word = query->type_or_name};
    for (uint32_t slot = 0; slot < location.entry->count; slot++) {
        const char *best = spelling.best;
        if (map_is_prefab_drawn(map, location.entry->atoms[slot].prefab))
            add_spelling_candidates(map, location.entry->atoms[slot].prefab, &spelling);
        if (spelling.best != best)
            location.slot = slot;
    }
    return spelling.best ? format_id(&location) : nullptr;
}

/* Returns the id of an atom that matches `query` on a nearby tile, or null. */
static char *suggest_on_nearby_tile(struct static_map *map, const struct id_query *query)
{
    enum { MAX_DISTANCE = 2 };
    struct name_matches matches = {};
    if (!dmm_has_tile(map->dmm, (struct tile_coordinates){query->tile.x, query->tile.y, 1}))
        return nullptr;
    for (int distance = 1; distance <= MAX_DISTANCE && matches.count == 0; distance++)
        for (int x_offset = -distance; x_offset <= distance; x_offset++)
            for (int sign = -1; sign <= 1; sign += 2) {
                struct id_query moved = *query;
                moved.tile.x += x_offset;
                moved.tile.y += sign * (distance - abs(x_offset));
                if (moved.tile.x > 0)
                    find_on_levels(map, &moved, false, &matches);
            }
    struct atom_location location;
    return matches.count > 0 && atom_index_locate(map, matches.paths->atom, &location) ? format_id(&location) : nullptr;
}

static char *suggest_type_or_name(struct static_map *map, const struct id_query *query)
{
    struct spelling_match spelling = {.word = query->type_or_name};
    g_autoptr(GPtrArray) segments = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (guint i = 0; i < map->dmm->prefabs->len; i++) {
        const struct prefab *prefab = map->dmm->prefabs->pdata[i];
        add_spelling_candidates(map, prefab, &spelling);
        if (prefab->first_of_type != i || query->type_or_name[0] == '/')
            continue;
        char **segment = g_strsplit(prefab->path + 1, "/", -1);
        for (g_ptr_array_add(segments, segment); *segment; segment++)
            spelling_match_add_candidate(&spelling, *segment);
    }
    return spelling.distance > 0 ? g_strdup(spelling.best) : nullptr;
}

static char *suggest_id(struct static_map *map, const struct id_query *query)
{
    if (query->tile.x == 0)
        return suggest_type_or_name(map, query);
    char *id = suggest_on_tile(map, query);
    return id ? id : suggest_on_nearby_tile(map, query);
}

void atom_id_find_matches(void *context, const char *text, struct name_matches *matches)
{
    struct static_map *map = context;
    const struct id_query query = parse_query(text);
    if (text[0] != '\0' && !find_on_levels(map, &query, false, matches) &&
        (query.tile.z > 0 || !find_on_levels(map, &query, true, matches)))
        matches->suggestion = suggest_id(map, &query);
    g_free(query.type_or_name);
}
