#include "engine/source/byond/static_map/map_search.h"

#include "engine/source/byond/static_map/atom_ids.h"
#include "engine/source/byond/static_map/prefab_appearance.h"

#include <string.h>

struct map_search {
    const struct world *world;
    struct static_map *map;
    atom_score_func *score_func;
    const void *context;
    const char *suffix_prefix;
    int *scores; /* for each prefab, its score + 1; 0 until computed */
    int best_score;
    GArray *atoms;
    uint32_t *area_countdowns; /* for each undrawn area prefab, the tiles that remain up to its middle one */
    guint first_result_index;  /* in `atoms` */
};

static int get_score(const struct map_search *search, const struct prefab *prefab, atom_id id)
{
    GHashTable *edited = search->world->edited_atoms;
    const struct atom *atom = edited ? g_hash_table_lookup(edited, GUINT_TO_POINTER(id)) : nullptr;
    if (atom)
        return search->score_func(search->context, prefab->path, atom->appearance);
    int *cached_score = &search->scores[prefab->index];
    if (*cached_score == 0)
        *cached_score = 1 + search->score_func(search->context, prefab->path,
                                               prefab_get_appearance(search->map, prefab)->appearance);
    return *cached_score - 1;
}

static bool has_matching_suffix(const struct map_search *search, const struct atom_location *location)
{
    char buffer[ATOM_ID_SUFFIX_SIZE];
    return !*search->suffix_prefix || g_str_has_prefix(atom_id_format_suffix(location, buffer), search->suffix_prefix);
}

static void visit_atom(struct map_search *search, const struct atom_location *location, atom_id id)
{
    const struct prefab *prefab = location->entry->atoms[location->slot].prefab;
    const bool is_searched =
        map_is_prefab_drawn(search->map, prefab) ||
        (search->area_countdowns[prefab->index] > 0 && --search->area_countdowns[prefab->index] == 0);
    const int score = is_searched ? get_score(search, prefab, id) : 0;
    if (score == 0 || score < search->best_score || !has_matching_suffix(search, location))
        return;
    if (score > search->best_score)
        g_array_set_size(search->atoms, search->first_result_index);
    search->best_score = score;
    g_array_append_val(search->atoms, id);
}

/* Fills map_search.area_countdowns for the current level. */
static void count_area_tiles(const struct static_map *map, uint32_t *countdowns)
{
    const struct dmm *dmm = map->dmm;
    const uint32_t first = dmm_tile_to_index(dmm, (struct tile_coordinates){1, dmm->height, map->source.level});
    for (uint32_t tile = first; tile < first + (uint32_t)(dmm->width * dmm->height); tile++) {
        const struct dmm_key_entry *entry = dmm_get_tile_entry(dmm, tile);
        countdowns[entry->atoms[entry->count - 1].prefab->index]++;
    }
    for (guint i = 0; i < dmm->prefabs->len; i++)
        countdowns[i] = (countdowns[i] + 1) / 2;
}

void map_search_level(const struct world *world, atom_score_func *score_func, const void *context,
                      const char *suffix_prefix, GArray *atoms)
{
    struct static_map *map = world->context;
    const struct dmm *dmm = map->dmm;
    g_autofree int *scores = g_new0(int, dmm->prefabs->len);
    g_autofree uint32_t *area_countdowns = g_new0(uint32_t, dmm->prefabs->len);
    if (!*suffix_prefix)
        count_area_tiles(map, area_countdowns);
    struct map_search search = {world,  map, score_func, context,         suffix_prefix,
                                scores, 0,   atoms,      area_countdowns, atoms->len};
    struct atom_location location = {.tile = {1, dmm->height, map->source.level}};
    uint32_t tile = dmm_tile_to_index(dmm, location.tile);
    for (atom_id id = atom_index_get_first_id(map, tile); location.tile.y >= 1; location.tile.y--)
        for (location.tile.x = 1; location.tile.x <= dmm->width; location.tile.x++) {
            location.entry = dmm_get_tile_entry(dmm, tile++);
            for (location.slot = 0; location.slot < location.entry->count; location.slot++)
                visit_atom(&search, &location, id++);
        }
}
