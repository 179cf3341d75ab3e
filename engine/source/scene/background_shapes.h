/* Paints the rectangles of a scene's picture. Each pixel is written once, plus once for each translucent shape that is
 * visible on it. */
#pragma once

#include "engine/base/rect.h"
#include "engine/world/origin.h"

struct background_shape {
    struct rect box;
    uint32_t color; /* transparent if not specified */
    int priority;   /* or PRIORITY_NONE */
    struct origin origin;
};

/* One plane of a picture, which contains every shape that paints on it. */
struct shape_canvas {
    void *values; /* rows have no padding */
    int width, height;
    int image_height; /* the rows from this one on are initially equal */
};

/* Paints on straight-alpha uint32_t colors. Returns false if LIMIT_SHAPE_BLENDS is exceeded. */
bool background_shapes_paint_colors(const struct background_shape *shapes, uint32_t shape_count,
                                    struct shape_canvas canvas);
/* Paints on uint8_t priorities. */
void background_shapes_paint_priorities(const struct background_shape *shapes, uint32_t shape_count,
                                        struct shape_canvas canvas);
