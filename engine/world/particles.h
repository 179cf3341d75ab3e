/* A particle set, as stored in the `particles` var. */
#pragma once

#include "engine/world/appearance.h"

enum {
    MAX_PARTICLES = 10000,
    MAX_GRADIENT_STOPS = 32,
    MAX_CANVAS_SIZE = 2048, /* the maximum width or height of a particle set or of maptext */
};

enum generator_shape {
    GENERATOR_FIXED, /* always `low` */
    GENERATOR_NUM,
    GENERATOR_VECTOR,
    GENERATOR_BOX,
    GENERATOR_COLOR,
    GENERATOR_CIRCLE,
    GENERATOR_SPHERE,
    GENERATOR_SQUARE,
    GENERATOR_CUBE,
};

enum distribution { UNIFORM_RAND, NORMAL_RAND, LINEAR_RAND, SQUARE_RAND };

/* A vector is stored as x, y, z, a number in all three of those components, and a color as r, g, b,
 * a. */
struct generator {
    int32_t shape, distribution;
    int32_t component_count; /* in the source text: 1 for numbers, 3 for vectors, 4 for colors */
    float low[4], high[4];
};

struct gradient {
    int32_t count, is_looping;
    int32_t space; /* the enum color_space in which colors are interpolated */
    struct gradient_stop {
        float position;
        uint32_t color;
    } stops[MAX_GRADIENT_STOPS]; /* in ascending order */
};

/* Pointers are interned as in struct appearance, and the interned struct has no padding. Times are
 * in deciseconds, and y points up. */
struct particles {
    struct icon *icon; /* null draws single pixels */
    const char *icon_state;
    const struct gradient *gradient;
    const struct affine *transform; /* applied to the positions */
    int32_t width, height, count;
    float spawning;
    struct generator bound1, bound2, gravity;
    struct generator lifespan; /* 0 means infinite */
    struct generator fade, fadein;
    struct generator color; /* a color, or a position on the gradient */
    struct generator color_change, position, velocity, scale, grow, rotation, spin, friction, drift;
};
