/* BYOND's `screen_loc`: a position on the HUD. */
#pragma once

#include "engine/world/settings.h"

struct screen_loc_result {
    struct point bottom_left; /* in screen pixels: the icon's left edge, and the row below its bottom */
    /* A range repeats the icon at one-tile intervals, rightward and upward. */
    int column_count, row_count;
};

/* Checks that `text` is a valid screen_loc on any map control. The error has no source location. */
bool screen_loc_check(const char *text, GError **error);

/* Returns the name of the map control that `text` is on, interned in `pool`, or null for the main
 * one. */
const char *screen_loc_get_control(struct intern_pool *pool, const char *text);

/* Returns the border, in whole tiles of pixels, that an icon of `icon_size` at `text` needs on the
 * displayed map control. Pixel offsets, percentages and positions that are relative to the border need none. */
struct screen_border screen_loc_get_border(const char *text, const struct settings *settings, struct point icon_size);

/* Resolves `text` to screen pixels. `icon_size` is used by the keywords that align the icon itself.
 * A position on a map control other than `screen.control` is also an error. The error has no
 * source location. */
bool screen_loc_resolve(const char *text, const struct settings *settings, struct point icon_size,
                        struct screen_loc_result *result, GError **error);
