/* The atom index of an open map. Atoms are not stored: an atom's id is the number of atoms before
 * it in generation order, and resolves to its tile and prefab. */
#pragma once

#include "engine/source/byond/dmm/dmm.h"
#include "engine/source/byond/project.h"
#include "engine/source/byond/static_map/tile_projection.h"
#include "engine/source/source.h"

struct prefab_appearance;

enum turf_transparency : uint8_t {
    TURF_OPAQUE,
    TURF_TRANSPARENT, /* the level below is drawn under its icon */
    TURF_OPEN,        /* the level below replaces its icon */
};

/* The project's type information for one prefab. */
struct prefab_type {
    const struct dm_type *type; /* the nearest declared type on the prefab's path */
    enum dm_atom_kind kind;
    struct load_problem *missing_type;  /* null if the project declares it, or has no .dme */
    struct prefab_appearance *resolved; /* created on first use */
    /* Of a tile's turfs only the last exists. Such turfs have prefabs of their own. */
    const struct dmm_atom *underlays; /* the preceding turfs */
    uint32_t underlay_count;
    bool is_underlay;
    enum turf_transparency transparency;
};

struct static_map {
    struct source source;
    struct dm_project *project;
    struct dmm *dmm;
    const char *file_name; /* as it appears in origins */
    struct tile_projection projection;
    bool shows_areas;
    struct prefab_type *prefab_types; /* indexed by prefab */
    atom_id atom_count;
    atom_id *run_first_ids; /* the first id in each run of TILES_PER_RUN tiles */
    /* For each block of ids, the run that contains its first id; ends with a sentinel. */
    uint32_t *block_runs;
    int block_bits;
    /* For each row of the level, the union of the draw bounds of its atoms and of those that are seen below it. */
    struct rect *row_bounds;
    int lowest_visible_level;
    /* Maps a struct dm_type that is used as an underlay or overlay to its struct prefab_appearance. May be null. */
    GHashTable *child_appearances;
};

/* The tile, key entry and slot that an atom id resolves to. */
struct atom_location {
    struct tile_coordinates tile;
    const struct dmm_key_entry *entry;
    uint32_t slot;
};

/* Resolves the types of the prefabs, gives each entry a turf and an area, sorts its atoms into
 * generation order, and assigns the ids. */
bool atom_index_build(struct static_map *map, bool warn_missing_types, GError **error);

atom_id atom_index_get_first_id(const struct static_map *map, uint32_t tile_index);
/* Resolves `id` to `location`. Returns false if no atom has that id. */
bool atom_index_locate(const struct static_map *map, atom_id id, struct atom_location *location);

static inline bool map_is_prefab_drawn(const struct static_map *map, const struct prefab *prefab)
{
    const struct prefab_type *prefab_type = &map->prefab_types[prefab->index];
    return !prefab_type->is_underlay && (map->shows_areas || prefab_type->kind != KIND_AREA);
}
