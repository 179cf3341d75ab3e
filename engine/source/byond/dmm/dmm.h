/* A map file, in classic or TGM format: the atoms on each tile. */
#pragma once

#include "engine/source/byond/project.h"

/* A type with its var edits. Atoms with identical source text use the same prefab. */
struct prefab {
    uint32_t index;         /* in dmm.prefabs */
    uint32_t first_of_type; /* the index of the first prefab with this path */
    const char *path;
    const char *text; /* the path and the edits as written; null for an implicit atom */
    /* Latest first, with the source locations of the prefab's first use. */
    struct dm_var_override *edits;
    struct source_location location; /* of its first use */
};

/* One atom of a key entry. `line` is 0 for an implicit atom that is not in the file. */
struct dmm_atom {
    const struct prefab *prefab;
    uint32_t line, column;
    /* 1-based, among the entry's atoms of the same type; set by atom_index_build. */
    uint32_t duplicate_index;
};

/* The atoms that one map key represents. */
struct dmm_key_entry {
    struct dmm_atom *atoms;
    uint32_t count;
};

struct dmm {
    struct arena *arena;
    int width, height, level_count;
    GPtrArray *prefabs;
    GHashTable *prefabs_by_path; /* maps a path to the first prefab that has it */
    /* Struct dmm_key_entry; the first is empty, for tiles outside every block. */
    GArray *entries;
    /* Indices into `entries`: by level, then north to south, then west to east. */
    uint32_t *tiles;
};

/* BYOND tile coordinates: 1-based, with the origin in the southwest. */
struct tile_coordinates {
    int x, y, z;
};

/* Parses the map file at `path`. Errors refer to the file as `path`, and stored source locations as
 * `name`, which is borrowed. The type tree of `project` determines which vars are stored. */
struct dmm *dmm_read(const struct dm_project *project, const char *path, const char *name, GError **error);
/* Like dmm_read, for a file whose contents are `text`. */
struct dmm *dmm_parse(const struct dm_project *project, const char *text, const char *path, const char *name,
                      GError **error);
void dmm_destroy(struct dmm *dmm);

/* One var edit as it is written, for any var. */
struct dmm_edit {
    const char *name, *text;
    uint32_t line_offset; /* from the line of its atom */
};

/* Returns the struct dmm_edit values of `prefab` in source order, with only the last for a repeated name. Their strings
 * are allocated in `arena`. Free with g_array_unref. */
GArray *dmm_list_edits(const struct prefab *prefab, struct arena *arena);
/* Returns the edit of the var `name` in the result of dmm_list_edits, or null. */
const struct dmm_edit *dmm_find_edit(const GArray *edits, const char *name);

/* Adds and returns a prefab with no edits. */
struct prefab *dmm_add_prefab(struct dmm *dmm, const char *path, struct source_location location);

static inline size_t dmm_get_tile_count(const struct dmm *dmm)
{
    return (size_t)dmm->width * (size_t)dmm->height * (size_t)dmm->level_count;
}

static inline bool dmm_has_tile(const struct dmm *dmm, struct tile_coordinates tile)
{
    return tile.x >= 1 && tile.x <= dmm->width && tile.y >= 1 && tile.y <= dmm->height && tile.z >= 1 &&
           tile.z <= dmm->level_count;
}

static inline uint32_t dmm_tile_to_index(const struct dmm *dmm, struct tile_coordinates tile)
{
    return (uint32_t)((tile.z * dmm->height - tile.y) * dmm->width + tile.x - 1);
}

static inline struct tile_coordinates dmm_index_to_tile(const struct dmm *dmm, uint32_t index)
{
    const int row = (int)index / dmm->width;
    return (struct tile_coordinates){(int)index % dmm->width + 1, dmm->height - row % dmm->height,
                                     row / dmm->height + 1};
}

static inline const struct dmm_key_entry *dmm_get_tile_entry(const struct dmm *dmm, uint32_t tile_index)
{
    return &g_array_index(dmm->entries, struct dmm_key_entry, dmm->tiles[tile_index]);
}
