/* The map of a running project: its turfs and areas, and the location of every atom.
 *
 * The map holds a reference to each turf and area. A movable with a `loc` holds one to itself and one
 * to a movable container, so neither is collected. */
#pragma once

#include "engine/source/byond/dmm/dmm.h"
#include "engine/source/byond/runtime/appearance/visual.h"

enum {
    DM_NORTH = 1,
    DM_SOUTH = 2,
    DM_EAST = 4,
    DM_WEST = 8,
    DM_UP = 16,
    DM_DOWN = 32,
};

enum movement_mode { LEGACY_MOVEMENT_MODE, TILE_MOVEMENT_MODE, PIXEL_MOVEMENT_MODE };

struct map_state {
    struct dm_object **turfs;   /* by level, then south to north, then west to east */
    GHashTable *mapped_areas;   /* maps a type to the area that maps and world.area use */
    GHashTable *default_bounds; /* owns each class's struct movable_bounds */
    struct dm_list *contents;   /* world.contents */
    struct map_loader *loader;  /* borrowed; set once the mapped atoms exist */
    int size[3];                /* maxx, maxy and maxz */
    uint32_t arrival_count;
    enum movement_mode movement_mode;
};

/* The native state of every /atom. */
struct atom_state {
    struct visual visual;
    struct dm_object *loc;    /* that of a turf is its area */
    struct dm_list *contents; /* the movables in it, or null if there have been none */
    /* The tile of a turf, or the tile on which a map file placed a movable; otherwise zero. */
    uint16_t tile[3];
    uint16_t duplicate_index; /* of a mapped movable: 1-based, among those of its type on its tile */
    uint8_t category;         /* enum atom_category */
    bool needs_new_call;      /* it was created with the map, and has not had New() yet */
    bool is_being_replaced;   /* only for a turf */
};

/* Each array has x and y, in pixels. */
struct movable_bounds {
    float step[2], offset[2], size[2];
    float step_size;
};

struct movable_state {
    struct atom_state atom;
    const struct dm_trace *move_trace; /* where it was last moved */
    struct movable_bounds bounds;
    struct rect covered_tiles; /* those whose contents list it; empty unless `loc` is a turf */
    uint32_t arrival;          /* orders the atoms on a tile */
    uint32_t walk_id;          /* changes to stop the running walk() */
};

struct area_state {
    struct atom_state atom;
    struct dm_list *listing;       /* the `contents` var, which also has the turfs and their contents */
    uint32_t first_turf, turf_end; /* a range of map_state.turfs that has all its turfs */
};

/* A rectangle in map pixels from the southwest corner. Each array has x and y. */
struct pixel_box {
    float low[2], high[2];
    int level; /* 0 if it is not on the map */
};

/* Implements world.Repop(). */
dm_native_function call_repopulate;

extern const struct dm_module atom_module, movement_module, range_module, pixloc_module;

static inline struct atom_state *atom_get_state(struct dm_object *atom)
{
    return dm_object_get_state(atom);
}

static inline struct movable_state *movable_get_state(struct dm_object *movable)
{
    return dm_object_get_state(movable);
}

static inline struct area_state *area_get_state(struct dm_object *area)
{
    return dm_object_get_state(area);
}

static inline bool atom_is_turf(struct dm_object *atom)
{
    return atom && atom_get_state(atom)->category == ATOM_TURF;
}

static inline bool atom_is_movable(struct dm_object *atom)
{
    return atom && atom_get_state(atom)->category <= ATOM_MOB;
}

/* These two return null unless `value` is a live instance. */
static inline struct dm_object *runtime_as_atom(const struct dm_vm *vm, dm_value value)
{
    struct dm_object *atom = dm_as_instance(value, runtime_from_vm(vm)->types.atom);
    return atom && !atom->is_deleted ? atom : nullptr;
}

static inline struct dm_object *runtime_as_movable(const struct dm_vm *vm, dm_value value)
{
    struct dm_object *atom = runtime_as_atom(vm, value);
    return atom_is_movable(atom) ? atom : nullptr;
}

static inline struct rect map_get_tile_bounds(const struct map_state *map)
{
    return rect_from_size(1, 1, map->size[0], map->size[1]);
}

static inline uint32_t map_get_turf_count(const struct map_state *map)
{
    return (uint32_t)map->size[0] * (uint32_t)map->size[1] * (uint32_t)map->size[2];
}

/* `tile` must be on the map. */
static inline uint32_t map_tile_to_index(const struct map_state *map, struct tile_coordinates tile)
{
    return (uint32_t)(((tile.z - 1) * map->size[1] + tile.y - 1) * map->size[0] + tile.x - 1);
}

/* Returns null outside the map. */
static inline struct dm_object *map_peek_turf(const struct map_state *map, struct tile_coordinates tile)
{
    const bool is_inside =
        rect_contains_point(map_get_tile_bounds(map), tile.x, tile.y) && tile.z >= 1 && tile.z <= map->size[2];
    return is_inside ? map->turfs[map_tile_to_index(map, tile)] : nullptr;
}

static inline struct tile_coordinates turf_get_tile(struct dm_object *turf)
{
    const uint16_t *tile = atom_get_state(turf)->tile;
    return (struct tile_coordinates){tile[0], tile[1], tile[2]};
}

/* turf_grid.c */

struct map_state *map_create(void);
/* Call it after the VM is destroyed. */
void map_destroy(struct map_state *map);
/* Changes the size of the map, and deletes the turfs outside it. The new tiles have no turf until
 * map_add_turf or map_add_default_turfs. Returns false, having stopped the VM, past a limit. */
bool map_set_size(struct dm_vm *vm, const int size[static 3]);
/* Creates a turf of `type` on the empty `tile`. It runs no DM code. */
struct dm_object *map_add_turf(struct dm_vm *vm, const struct dm_type *type, struct tile_coordinates tile,
                               struct dm_object *area);
/* Fills the empty tiles with world.turf in world.area, and appends the new atoms to `created`. */
void map_add_default_turfs(struct dm_vm *vm, struct dm_list *created);
/* Returns the area that maps use for `type`, or for world.area if that is null. A new one is
 * appended to `created`. */
struct dm_object *map_peek_area(struct dm_vm *vm, const struct dm_type *type, struct dm_list *created);
/* Returns the type in world.turf. */
const struct dm_type *map_get_default_turf_type(struct dm_vm *vm);
/* Calls New() on each of `atoms` that still needs it. */
void map_call_new(struct dm_vm *vm, struct dm_list *atoms);
/* Implements assigning world.maxx, maxy or maxz. */
void map_resize_axis(struct dm_vm *vm, int axis, int length);
/* The `reuse` and `intercept_deletion` hooks of /turf. */
struct dm_object *turf_reuse(struct dm_vm *vm, const struct dm_type *type, const struct dm_arguments *arguments);
bool turf_intercept_deletion(struct dm_vm *vm, struct dm_object *turf);

/* containment.c */

/* Returns the turf that has `atom` at any depth, or the first turf of an area; or null. */
struct dm_object *atom_peek_turf(struct dm_vm *vm, struct dm_object *atom);
/* Returns the list in the `contents` var, borrowed and possibly stale. */
struct dm_list *atom_peek_contents(struct dm_vm *vm, struct dm_object *atom);
/* Sets the `loc` of all the direct contents of `atom` to null. */
void atom_clear_contents(struct dm_vm *vm, struct dm_object *atom);
/* Moves `movable` to `loc`, which may be null, without calling any proc. */
void movable_set_loc(struct dm_vm *vm, struct dm_object *movable, struct dm_object *loc);
/* Call it after the bounds or the step of `movable` have changed. */
void movable_update_bounds(struct dm_vm *vm, struct dm_object *movable);
void turf_set_area(struct dm_vm *vm, struct dm_object *turf, struct dm_object *area);
/* Returns world.contents, borrowed and possibly stale. */
struct dm_list *map_peek_world_contents(struct dm_vm *vm);
/* Marks the weak `list`, which may be null, stale, and drops its items, which may be about to be freed. */
void invalidate_weak_list(struct dm_vm *vm, struct dm_list *list);
/* Returns the location among the arguments of `new`. */
dm_value peek_location_argument(const struct dm_arguments *arguments);

/* pixel_bounds.c */

/* Returns the box that `movable` would have on `turf` with the offset `step`. */
struct pixel_box movable_get_box_at(struct dm_vm *vm, struct dm_object *movable, struct dm_object *turf,
                                    const float step[static 2]);
/* Returns the box of a turf, or of a movable that is directly on one. */
struct pixel_box atom_get_box(struct dm_vm *vm, struct dm_object *atom);
/* Returns the tiles that `box` overlaps, which may be outside the map. */
struct rect pixel_box_get_tiles(const struct dm_vm *vm, const struct pixel_box *box);
/* Appends the turfs that overlap `box`, optionally their areas, and then the movables except `excluded`. */
void map_list_overlaps(struct dm_vm *vm, const struct pixel_box *box, bool includes_areas,
                       const struct dm_object *excluded, struct dm_list *out);

/* pixloc.c */

/* Returns a /pixloc at the 0-based map pixel `position`, or null if `level` is 0. */
dm_value pixloc_create(struct dm_vm *vm, const float position[static 2], int level);
/* Returns the box of an atom, or the empty box of a /pixloc. Its level is 0 for any other value. */
struct pixel_box value_get_box(struct dm_vm *vm, dm_value value);
/* Returns the turf that `movable` is on when the southwest corner of its box is at `box->low`, or the
 * nearest one, and stores the offset from that turf in `step`. Returns null if the level does not exist. */
struct dm_object *movable_find_anchor(struct dm_vm *vm, struct dm_object *movable, const struct pixel_box *box,
                                      float step[static 2]);
