/* The visual and priority planes that a frame starts from, positioned at the world's origin. */
#pragma once

#include "engine/image/cel.h"
#include "engine/world/origin.h"

struct background_image {
    int width, height;
    const struct cel *visual; /* may be null, or smaller than `width` by `height` */
    const uint8_t *priority;  /* width * height values from 0 to 15; null means 4 everywhere */
    /* Returns the origin of the priority at (`x`, `y`). May be null. */
    struct origin (*get_priority_origin)(const struct background_image *background, int x, int y);
    const void *context;
};
