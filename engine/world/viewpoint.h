/* Maps the ground to the screen: the map format's projection, and the viewer's `dir` and pixel
 * offsets. None of them applies to the HUD. */
#pragma once

#include "engine/world/animation/animation.h"

/* A displacement in pixels: east and north on the ground, or right and up on the screen. */
struct pixel_offset {
    double x, y;
};

/* Converts the `ground` offset to the screen offset that a viewer who faces north sees. */
struct pixel_offset viewpoint_project_offset(const struct map_settings *map, struct pixel_offset ground);
/* The inverse of viewpoint_project_offset, without rounding. */
struct pixel_offset viewpoint_unproject_offset(const struct map_settings *map, struct pixel_offset screen);
/* Converts `pixel_x` and `pixel_y` to a screen offset, for the viewer's `dir`. */
struct pixel_offset viewpoint_transform_offset(const struct settings *settings, double pixel_x, double pixel_y);

static inline bool viewpoint_is_rotated(const struct settings *settings)
{
    return settings->viewer.dir > DIR_NORTH;
}

/* Returns the world position at which a tile's bottom-left corner `corner` is displayed, after the
 * map is rotated about the center of the view. */
struct point viewpoint_rotate_corner(const struct settings *settings, struct point corner);

/* Replaces the viewer's animated vars in `settings` with their values at `time_ds`. They may then
 * point into `storage`. */
void viewpoint_evaluate_animation(struct settings *settings, double time_ds, struct animated_appearance *storage);
/* Returns the displacement of the map by the viewer's pixel offsets at `time_ds`, with y down. */
struct point viewpoint_get_map_offset(const struct settings *settings, double time_ds);
/* Returns the box, in world pixels, that is displayed in `screen_box`. `map_offset` is the result
 * of viewpoint_get_map_offset. */
struct rect viewpoint_screen_to_world(const struct settings *settings, struct point map_offset, struct rect screen_box);
/* Returns the area to pass to world_query_roots for the roots that may draw in `screen_box`. */
struct rect viewpoint_get_query_area(const struct settings *settings, double time_ds, struct rect screen_box);
