/* Finds the regions in which two frames have different pixels, and writes pictures of them. */
#pragma once

#include "engine/timeline/timeline.h"

enum diff_picture { PICTURE_BEFORE, PICTURE_AFTER, PICTURE_DIFFERENCE, PICTURE_COUNT };

/* One of two frames, which may belong to the same timeline. A null `timeline` is an empty frame. */
struct diff_side {
    struct timeline *timeline;
    int frame;
};

/* Returns a struct rect for each group of differing pixels, with a margin of two tiles, from top to bottom. Each is in
 * the screen pixels of `after`, or of `before` if `after` is empty. Two maps are aligned at their southwest tiles. Free
 * with g_array_unref. */
GArray *diff_find_picture_regions(struct diff_side before, struct diff_side after, GError **error);

/* Writes `region` to the PNG files in `paths`, except those that are null. The difference picture is the later frame in
 * gray, with each differing pixel in magenta. */
bool diff_write_pictures(struct diff_side before, struct diff_side after, struct rect region,
                         char *const paths[static PICTURE_COUNT], GError **error);
