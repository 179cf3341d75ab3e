/* The contents of a round's file, in a representation common to both formats. Records are small and
 * cheap to create; appearance_cache.h converts the few that are displayed to the engine's
 * appearances. Strings are interned. */
#pragma once

#include "engine/world/filter.h"

/* A ref has a kind in the top byte and an index in the other bytes, and serves as the atom_id. 0 is
 * nullspace. REF_SYNTHETIC is not a BYOND kind: it is for the plane masters of plane_masters.h. */
enum ref_kind { REF_TURF = 1, REF_OBJ = 2, REF_MOB = 3, REF_IMAGE = 13, REF_SYNTHETIC = 0xf0 };
enum { REF_INDEX_LIMIT = 1 << 24 };

static inline atom_id ref_make(uint32_t kind, uint32_t index)
{
    return kind << 24 | index;
}

static inline uint32_t ref_get_kind(atom_id ref)
{
    return ref >> 24;
}

static inline uint32_t ref_get_index(atom_id ref)
{
    return ref % REF_INDEX_LIMIT;
}

/* A range of consecutive elements in the demo's `index_pool`. */
struct index_range {
    uint32_t first, count;
};

struct demo_resource {
    const char *path; /* null for an icon that was created at run time */
    GBytes *embedded;
    struct icon *icon; /* null until opened */
    uint32_t id;
};

struct filter_record {
    struct filter filter; /* without its icon */
    struct demo_resource *icon;
};

struct maptext_record {
    const char *text;
    int16_t x, y, width, height;
};

/* A 1-based index into the demo's `appearances`. */
typedef uint32_t appearance_record_id;
enum { NO_APPEARANCE = 0 };

struct appearance_record {
    const char *name, *icon_state, *screen_loc;
    struct demo_resource *icon;
    const struct maptext_record *maptext;
    const struct color_matrix *matrix; /* replaces `color` and its alpha */
    const struct affine *transform;
    struct index_range overlays, underlays; /* of appearance_record_id */
    struct index_range filters;             /* of indices into the demo's `filters` */
    uint32_t color;
    float layer, glide_size;
    int16_t pixel_x, pixel_y, pixel_w, pixel_z, plane;
    uint16_t appearance_flags;
    uint16_t depth; /* nesting depth of its underlays and overlays */
    uint8_t dir, blend_mode, invisibility, vis_flags, mouse_opacity, animate_movement;
    bool has_own_dir, is_opaque, overrides;
};

struct animate_step_record {
    appearance_record_id to;
    float duration_ds;
    uint8_t easing;
    bool is_linear;
};

/* One animate() call. Indices into the demo's `animate_calls` start at 1. */
struct animate_call_record {
    float time_ds;
    appearance_record_id from;
    uint32_t first_step, step_count;
    uint32_t previous; /* the previous call on the same atom, or 0 */
    uint16_t loop_count;
    bool ends_now, is_parallel;
};

enum client_list { SCREEN_REMOVED, SCREEN_ADDED, IMAGES_REMOVED, IMAGES_ADDED, CLIENT_LIST_COUNT };

/* The fields are applied in declaration order. */
struct client_event {
    int frame;
    bool leaves, joins, sets_mob, sets_eye;
    atom_id mob, eye;
    uint8_t view[2]; /* 0 leaves the size unchanged */
    struct index_range lists[CLIENT_LIST_COUNT];
};

struct demo_player {
    const char *ckey, *key;
    GArray *events; /* of struct client_event */
};
