/* The table of plane masters, which supplies the values that a round's file omits. masters.yaml
 * documents how its rows are used. */
#pragma once

#include "engine/source/source.h"

struct plane_master_defaults {
    const struct appearance *appearance; /* a complete plane master, with a screen_loc */
    const struct debug_info *debug_info;
};

/* Returns an array of struct plane_master_defaults, read from `path`. If `path` is null, reads
 * spritescope/masters.yaml in an XDG config directory, or else the built-in table. Returns null on
 * error. */
GArray *plane_masters_read(const struct source *source, const char *path, GError **error);

/* Returns the row for `plane`, or null. */
const struct plane_master_defaults *plane_masters_find(const GArray *masters, int plane);
/* Returns the flags of the alpha filter that reads `render_source`, or 0 if there is none. */
int plane_masters_get_mask_flags(const GArray *masters, const char *render_source);
