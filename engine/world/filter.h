/* BYOND's fourteen filter types, as stored in the `filters` var. */
#pragma once

#include "engine/world/appearance.h"

enum filter_type {
    FILTER_ALPHA,
    FILTER_ANGULAR_BLUR,
    FILTER_BLOOM,
    FILTER_BLUR,
    FILTER_COLOR,
    FILTER_DISPLACE,
    FILTER_DROP_SHADOW,
    FILTER_LAYER,
    FILTER_MOTION_BLUR,
    FILTER_OUTLINE,
    FILTER_RADIAL_BLUR,
    FILTER_RAYS,
    FILTER_RIPPLE,
    FILTER_WAVE,
    FILTER_TYPE_COUNT,
};

enum filter_flag {
    MASK_INVERSE = 1,
    MASK_SWAP = 2,
    OUTLINE_SHARP = 1,
    OUTLINE_SQUARE = 2,
    WAVE_SIDEWAYS = 1,
    WAVE_BOUNDED = 2,
    FILTER_OVERLAY = 1,
    FILTER_UNDERLAY = 2,
};

enum color_space { COLORSPACE_RGB, COLORSPACE_HSV, COLORSPACE_HSL, COLORSPACE_HCY };

enum {
    MAX_FILTERS = 64, /* per list */
    /* The maximum distance in pixels by which a size or offset extends an image. */
    FILTER_MAX_RADIUS = 256,
};

/* Fields that a filter type does not use have the values from filter_make_default. Pointers are
 * interned as in struct appearance, and the struct has no padding. As in BYOND, `y` points up. */
struct filter {
    const char *name, *render_source;
    struct icon *icon;
    const char *icon_state;
    const struct affine *transform;    /* layer */
    const struct color_matrix *matrix; /* color, layer, rays: when it is set, `color` is white */
    uint32_t color;                    /* straight alpha; for bloom, the threshold */
    int32_t type, flags, blend_mode, space;
    int32_t alpha;                    /* bloom */
    float x, y, size, offset;         /* rays with a negative size are half a tile long */
    float density, threshold, factor; /* rays */
    float repeat, radius, falloff;    /* ripple */
};

struct filter_list {
    size_t count;
    const struct filter *items[];
};

struct filter filter_make_default(enum filter_type type);
/* Interns `filter`. Every number is clamped to its range, and NaN becomes 0. */
const struct filter *filter_intern(struct intern_pool *pool, const struct filter *filter);
/* Interns a list of `items`, or returns null if `count` is 0. A named filter replaces an earlier
 * one with the same name, and filters beyond MAX_FILTERS are dropped. */
const struct filter_list *filter_list_intern(struct intern_pool *pool, const struct filter *const *items, size_t count);

/* Returns BYOND's name for `type`, such as "drop_shadow". */
const char *filter_type_get_name(enum filter_type type);
/* Returns whether BYOND's reference has no formula for `type`, so that its output is an
 * approximation. */
bool filter_is_approximate(enum filter_type type);
