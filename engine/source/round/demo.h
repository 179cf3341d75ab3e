/* A complete round: its records, the state of every atom at one frame, and the change log that
 * leads to any other frame. A reader builds it in order, which leaves it at its last frame. */
#pragma once

#include "engine/base/arena.h"
#include "engine/source/round/demo_records.h"

/* Change ids start at 1; 0 represents frame 0, which is not logged. */
typedef uint32_t change_id;

struct demo_atom_state {
    appearance_record_id appearance; /* the atom exists while this is nonzero */
    atom_id loc;
    /* Index in `index_pool` of a count followed by that many refs; 0 for none. */
    uint32_t vis_contents;
    uint32_t last_animate_call; /* index in `animate_calls` */
    change_id last_change, last_move;
    int16_t step[2]; /* in units of 1/256 pixel */
    uint16_t sight;
    uint8_t see_invisible;
    bool has_sight;
};

/* 1-based coordinates; `z` is 0 for no tile. */
struct demo_tile {
    int x, y, z;
};

enum { DEMO_KIND_COUNT = REF_IMAGE + 1 };

#define DEMO_NESTING_ERROR "overlays are nested too deeply (the limit is 256)"

struct demo {
    struct intern_pool *pool;
    struct arena *arena;
    int width, height, level_count;
    GArray *appearances, *filters, *animate_calls, *animate_steps; /* arrays of the corresponding record structs */
    GArray *index_pool;
    GPtrArray *resources, *players;
    GHashTable *players_by_ckey;

    int frame;
    GArray *frames, *changes;
    GHashTable *spawn_changes; /* maps a ref to the change_id that demo_get_spawn_change returns */
    struct demo_atom_slot **pages[DEMO_KIND_COUNT];
    /* Most turfs only ever have an appearance. A compact page stores only their appearance ids, and
     * there is one compact slot per such appearance. Absent elements of both arrays are null. */
    GPtrArray *compact_pages, *compact_slots;
    uint32_t index_ends[DEMO_KIND_COUNT];
};

/* Borrows `pool`. */
struct demo *demo_create(struct intern_pool *pool);
void demo_destroy(struct demo *demo);

/* The functions that readers call. Those that can fail return a static error message, or null on
 * success. */
const char *demo_set_size(struct demo *demo, int width, int height, int level_count);
const char *demo_begin_frame(struct demo *demo, float time_ds);
const char *demo_add_appearance(struct demo *demo, const struct appearance_record *record, appearance_record_id *id);
struct index_range demo_append_indices(struct demo *demo, const uint32_t *indices, size_t count);
struct demo_resource *demo_add_resource(struct demo *demo, uint32_t id);
/* Returns the player with `ckey`, and adds one if there is none. */
struct demo_player *demo_get_or_add_player(struct demo *demo, const char *ckey);
/* Returns `text` interned, as valid UTF-8 and without BYOND's text macros. */
const char *demo_intern_text(struct demo *demo, const char *text, size_t length);
/* Sets the state of `ref`, and fills in `last_change` and `last_move`. A ref whose kind has no
 * state is ignored. */
void demo_set_state(struct demo *demo, atom_id ref, const struct demo_atom_state *state);

int demo_get_frame_count(const struct demo *demo);
float demo_get_time(const struct demo *demo, int frame);
/* Returns the last frame at or before `time_ds`. */
int demo_find_frame_at_time(const struct demo *demo, double time_ds);
void demo_seek(struct demo *demo, int frame);

/* Returns the state of `ref`, which is all zeros for an unused ref and never null. It is valid
 * until `demo` next changes. */
const struct demo_atom_state *demo_get_state(const struct demo *demo, atom_id ref);
/* Returns the state that `change` replaced if it is in the current frame or an earlier one, or else
 * the state that it will set. */
const struct demo_atom_state *demo_get_logged_state(const struct demo *demo, change_id change);
/* Returns the first change that gives `ref` an appearance when it has none, or 0. */
change_id demo_get_spawn_change(const struct demo *demo, atom_id ref);
int demo_get_change_frame(const struct demo *demo, change_id change);
/* Appends to `refs` the refs that the current frame changed, possibly with duplicates; none for
 * frame 0. */
void demo_list_changed_refs(const struct demo *demo, GArray *refs);
/* These two functions iterate over the refs whose loc is `ref`, whether or not they exist, in no
 * particular order. 0 ends the iteration. */
atom_id demo_get_first_child(const struct demo *demo, atom_id ref);
atom_id demo_get_next_sibling(const struct demo *demo, atom_id child);
/* Appends to `refs` the images on `ref` if `lists_images`, or else the objs and mobs in it, in
 * order of arrival. */
void demo_list_children(const struct demo *demo, atom_id ref, bool lists_images, GArray *refs);
/* Returns the outermost container of `ref` that is not a turf, which may be `ref` itself. */
atom_id demo_get_outermost_container(const struct demo *demo, atom_id ref);

struct demo_tile demo_turf_to_tile(const struct demo *demo, atom_id ref);
/* Returns the tile of any atom, following its containers. */
struct demo_tile demo_get_atom_tile(const struct demo *demo, atom_id ref);
/* Returns 0 if `tile` is outside the map. */
atom_id demo_tile_to_turf(const struct demo *demo, struct demo_tile tile);

/* Returns the tile bounds of one level. */
static inline struct rect demo_get_tile_bounds(const struct demo *demo)
{
    return rect_from_size(1, 1, demo->width, demo->height);
}

static inline const struct appearance_record *demo_get_appearance(const struct demo *demo, appearance_record_id id)
{
    return &g_array_index(demo->appearances, struct appearance_record, id);
}

static inline uint32_t demo_get_range_item(const struct demo *demo, struct index_range range, uint32_t index)
{
    return g_array_index(demo->index_pool, uint32_t, range.first + index);
}

static inline struct index_range demo_get_vis_contents(const struct demo *demo, const struct demo_atom_state *state)
{
    return (struct index_range){state->vis_contents + 1,
                                g_array_index(demo->index_pool, uint32_t, state->vis_contents)};
}
