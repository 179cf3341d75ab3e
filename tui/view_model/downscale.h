/* Paints an area of a frame at a reduced scale, for each picture kind. */
#pragma once

#include "tui/view_model/resolved_overrides.h"

enum picture_kind {
    PICTURE_VISUAL,
    PICTURE_PRIORITY,
    /* A pixel is 1 + an index into `depths`, or 0 where no sprite is visible. */
    PICTURE_DEPTH,
    PICTURE_KIND_COUNT,
};

/* The plane and layer of the top sprite at a pixel. */
struct sprite_depth {
    int32_t plane;
    float layer;
};

struct downscale_job {
    enum picture_kind kind;
    const struct resolved_overrides *overrides;
    GArray *depths; /* struct sprite_depth; new depths are appended during painting */
};

/* Paints `area`, which `composed` must contain, into `target` at 1 / `factor` of its size. */
void downscale_composed_frame(const struct downscale_job *job, struct composed_frame *composed, struct rect area,
                              struct point factor, struct surface *target);
/* Downscales `source` into `target`. Colors are averaged; categorical values are point-sampled. */
void downscale_surface(enum picture_kind kind, const struct surface *source, struct point factor,
                       struct surface *target);
/* Returns the downscaled box that covers `area`, whose coordinates must not be negative. */
struct rect downscale_box(struct rect area, struct point factor);
