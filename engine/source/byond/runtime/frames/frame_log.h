/* The history of a run. The VM only goes forward: each tick appends a revision for every atom that changed,
 * and seeking applies or reverts revisions. A long run discards its oldest revisions. Nothing is converted to the
 * engine's structs here. */
#pragma once

#include "engine/source/byond/runtime/map/map.h"
#include "engine/source/byond/runtime/runtime.h"

/* Set in the id of a turf, it gives the id of its area on that one tile. */
constexpr atom_id AREA_TILE_BIT = 1U << 30;

/* An atom or an image, from the end of `frame` until its next revision. */
struct atom_revision {
    struct visual_state *state; /* owned, unless `is_deleted` */
    const struct dm_type *type;
    const char *tag; /* interned, or null */
    const struct dm_trace *move_trace;
    atom_id id;
    atom_id loc;       /* 0 if it has none; that of a turf is its area */
    uint32_t previous; /* the index of the atom's revision before this one, or 0 */
    uint32_t arrival;
    int32_t frame;
    float step[2];
    struct glide glide; /* its offset is east and north */
    float glide_size;
    int16_t bound_offset[2], bound_size[2];
    bool is_deleted;
};

struct atom_record {
    struct dm_object *object;                            /* not counted; null once it is deleted */
    const char *variable;                                /* the script's variable that holds it; interned, or null */
    uint32_t first, last;                                /* indices of revisions; 0 until it is logged */
    uint32_t current;                                    /* the revision of the current frame, or 0 */
    atom_id first_child, next_sibling, previous_sibling; /* by `loc` in the current frame, in no order */
    uint32_t number;  /* 1-based: among those of its type on its mapped tile, or else in the run */
    uint16_t tile[3]; /* as in struct atom_state */
    uint8_t category; /* enum atom_category */
};

/* The client's state at the end of a tick. */
struct logged_frame {
    struct viewer_settings viewer;           /* without `eye` */
    const struct atom_list *screen, *images; /* interned, or null */
    struct client_prompt prompt;
    double time_ds;
    float tick_lag;
    atom_id mob, eye; /* 0 if there is none */
    int32_t perspective;
    struct rect edge_limit; /* in tiles; empty if it is not set */
    struct point map_size;
    int32_t level_count;
    uint32_t revision_end, log_line_count, message_count, error_count;
    bool shows_entire_map;
};

/* A runtime error that had the atom as `src` or an argument on its stack. */
struct atom_error {
    const struct dm_runtime_error *error;
    int frame;
};

struct frame_log {
    struct dm_vm *vm;
    GArray *records;   /* struct atom_record, by id; the first is unused */
    GArray *revisions; /* struct atom_revision, in order of frame; the first is unused */
    GArray *frames;    /* struct logged_frame */
    GPtrArray *dirty_objects;
    GArray *deleted_ids;                   /* since the last frame */
    GHashTable *atom_errors;               /* maps an id to a GArray of struct atom_error */
    uint32_t *serial_counts;               /* by type index */
    atom_id *turf_grids[LIMIT_MAP_LEVELS]; /* the turfs of the current frame; allocated on demand */
    uint32_t variable_count;               /* the records that have a `variable` */
    uint32_t applied_end;                  /* the revisions before this index make the current frame */
    int first_frame;                       /* the revisions of the frames before it have been discarded */
};

struct frame_log *frame_log_create(struct dm_vm *vm);
/* Call it before the VM is destroyed. */
void frame_log_destroy(struct frame_log *log);

/* Records that `object`, an atom or an image, is being deleted or freed. */
void frame_log_forget_object(struct frame_log *log, struct dm_object *object);
/* Links `object` to `error` if it is an atom or an image. */
void frame_log_add_error(struct frame_log *log, struct dm_object *object, const struct dm_runtime_error *error);
/* Makes `name` the id of `value` if that is an atom or an image with no such name yet. */
void frame_log_name_value(struct frame_log *log, dm_value value, const char *name);
/* Appends the changes since the last call as a new frame. It may advance `first_frame`. */
void frame_log_commit(struct frame_log *log);
/* Makes the logged `frame`, which must not precede `first_frame`, current. */
void frame_log_seek(struct frame_log *log, int frame);

static inline struct atom_record *frame_log_get_record(const struct frame_log *log, atom_id id)
{
    return &g_array_index(log->records, struct atom_record, id);
}

/* Returns null if `index` is 0. */
static inline const struct atom_revision *frame_log_get_revision(const struct frame_log *log, uint32_t index)
{
    return index ? &g_array_index(log->revisions, struct atom_revision, index) : nullptr;
}

/* Returns the revision of `id`, which may be 0, in the current frame; null if it does not exist then. */
static inline const struct atom_revision *frame_log_get_live_revision(const struct frame_log *log, atom_id id)
{
    const struct atom_revision *revision = frame_log_get_revision(log, frame_log_get_record(log, id)->current);
    return revision && !revision->is_deleted ? revision : nullptr;
}

static inline const struct logged_frame *frame_log_get_frame(const struct frame_log *log, int frame)
{
    return &g_array_index(log->frames, struct logged_frame, frame);
}

/* These three return 0 if there is no such atom in the current frame. */
atom_id frame_log_get_turf(const struct frame_log *log, struct tile_coordinates tile);
/* Returns the turf that has `id` at any depth. */
atom_id frame_log_find_turf(const struct frame_log *log, atom_id id);
/* Returns the area if `id` has AREA_TILE_BIT, and otherwise `id`. */
atom_id frame_log_resolve_area_tile(const struct frame_log *log, atom_id id);

/* client_capture.c: fills the client's part of `frame`. */
void frame_capture_client(struct dm_vm *vm, struct logged_frame *frame);
