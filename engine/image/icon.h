/* An icon: named states, each with directions and frames. A file's states are parsed and its cels
 * are decoded lazily, so an icon is not thread-safe. */
#pragma once

#include "engine/base/autoptr.h"
#include "engine/base/vfs.h"
#include "engine/image/cel.h"

enum dir {
    DIR_NORTH = 1,
    DIR_SOUTH = 2,
    DIR_EAST = 4,
    DIR_WEST = 8,
};

/* The cell index is first_cell + frame * dir_count + slot. The slots are S, N, E, W, SE, SW, NE,
 * NW. */
struct icon_state {
    const char *name;
    bool movement, rewind;
    int dir_count, frame_count;
    int loop_count;         /* 0 means infinite */
    const float *delays_ds; /* one per frame, in deciseconds; null means 1 for every frame */
    size_t first_cell;
};

struct icon;

/* Creates an icon from the file `path`. `name` is the name that the user wrote. The format is
 * detected from the file signature; a PNG without DMI metadata is one unnamed state. Borrows
 * `vfs`. */
struct icon *icon_create_from_file(const char *name, struct vfs *vfs, const char *path);
struct icon *icon_create_from_bytes(const char *name, GBytes *bytes);
/* Creates a placeholder for an icon that was not found. `suggestion` is the nearest name, or
 * null. */
struct icon *icon_create_missing(const char *name, const char *suggestion);
/* Creates an icon with no states. Add them with icon_add_state. */
struct icon *icon_create(const char *name);
void icon_destroy(struct icon *icon);
DEFINE_AUTOPTR(icon, icon_destroy)

/* Copies `state` (ignoring first_cell), and takes its dirs * frames cels, which must have been made
 * in icon_get_arena. Cels may differ in size. If `cels` is null, the state has no pixels until
 * icon_set_cel. */
void icon_add_state(struct icon *icon, const struct icon_state *state, const struct cel *const *cels);
struct arena *icon_get_arena(struct icon *icon);
/* These three restore an icon that a recording holds in part. `cel` must have been made in
 * icon_get_arena, and `problem`, which is copied, may be null. */
void icon_set_cel(struct icon *icon, size_t cell, const struct cel *cel);
void icon_set_cell_size(struct icon *icon, struct point size);
void icon_set_problem(struct icon *icon, const char *problem);

/* Returns whether `icon` has file data to decode and has not been passed to icon_load_file. */
bool icon_needs_load(const struct icon *icon);
/* Reads the icon's file. Afterwards `icon` shares no state with other icons, so each can be used on
 * its own thread. */
void icon_load_file(struct icon *icon);

const char *icon_get_name(const struct icon *icon);
/* Returns the icon's file path, or null if it was not created from a file. */
const char *icon_get_path(const struct icon *icon);
/* Returns why `icon` cannot be drawn ("was not found", "is not a PNG file"), or null. Corrupt pixel
 * data is reported only after icon_get_cel has failed. */
const char *icon_get_error(struct icon *icon);
/* Like icon_get_error, but does not read a file that has not been read yet. */
const char *icon_peek_error(const struct icon *icon);
const char *icon_get_suggestion(const struct icon *icon);
/* Returns the size of the largest cel, without decoding pixels. */
struct point icon_get_cell_size(struct icon *icon);

size_t icon_get_state_count(struct icon *icon);
const struct icon_state *icon_get_state(struct icon *icon, size_t index);
/* Returns the first state called `name` (null means ""), preferring the variant that matches
 * `is_moving`. */
const struct icon_state *icon_find_state(struct icon *icon, const char *name, bool is_moving);
/* Returns the state name that is nearest to `name`, or null if `icon` has no states. */
const char *icon_find_nearest_state(struct icon *icon, const char *name);

/* Returns the frame displayed `time_ds` deciseconds after `state` started. A rewinding loop plays
 * backward as far as the second frame. After the last loop, its final frame remains displayed. */
int icon_state_get_frame(const struct icon_state *state, double time_ds);
/* Returns the duration of one loop of `state`, in deciseconds. */
double icon_state_get_duration(const struct icon_state *state);
/* Any `dir` is allowed: a diagonal shows east or west in a state of four, and what is not among the
 * eight shows south. Null if the pixels are damaged or absent. The cel lives as long as the icon.
 */
const struct cel *icon_get_cel(struct icon *icon, const struct icon_state *state, int dir, int frame);
/* Returns the part of `cel` inside `area`, or null if it is empty. `cel` must belong to `icon`. */
const struct cel *icon_crop_cel(struct icon *icon, const struct cel *cel, struct rect area);
/* Returns `cel` reduced to `size`. `cel` must belong to `icon`. */
const struct cel *icon_scale_cel(struct icon *icon, const struct cel *cel, struct point size);
