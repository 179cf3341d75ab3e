/* Size limits above which input is rejected. docs/limits.md lists them for users. */
#pragma once

#include <stdint.h>

enum {
    LIMIT_NESTING = 256,          /* appearances, YAML, macros, includes */
    LIMIT_TEXT_BYTES = 256 << 20, /* a text file, or one line of a session */
    /* Values that a YAML file's aliases expand to, counted at each use. */
    LIMIT_ALIASED_VALUES = 10000000,
    LIMIT_EXPANSION_BYTES = 16 << 20, /* produced by one expansion of a DM macro */
    LIMIT_MAP_SIDE = 1000,            /* tiles */
    LIMIT_MAP_LEVELS = 100,
    LIMIT_MAP_TILES = 20000000,
    LIMIT_SPRITES = 10000000, /* per frame, counting shared appearances at each use */
    /* A frame with more than LIMIT_UNRESTRICTED_SPRITES may have only this many for each atom. */
    LIMIT_SPRITES_PER_ATOM = 100,
    LIMIT_UNRESTRICTED_SPRITES = 250000,
    LIMIT_SIDE_PAIRS = 10000000,  /* pairs of overlapping sprites on a side or isometric map */
    LIMIT_PIXELS = 1 << 30,       /* in one icon, or in all live surfaces */
    LIMIT_SHAPE_PIXELS = 1 << 26, /* in a picture that its shapes enlarge */
    LIMIT_SHAPE_BLENDS = 1 << 27, /* pixels of a picture's translucent shapes, not counting repeated rows */
    /* A list of more than LIMIT_UNRESTRICTED_FILTERS filters may output only LIMIT_FILTER_PIXELS. */
    LIMIT_UNRESTRICTED_FILTERS = 16,
    LIMIT_FILTER_PIXELS = 1 << 25,
    LIMIT_SEEK_STEPS = 1 << 23, /* frames of a scene or feed that one seek simulates individually */
    /* Boxes are clamped to this, so that sums of coordinates cannot overflow. */
    LIMIT_COORDINATE = 1 << 24,
};

/* The maximum area of a screen for which verdicts are computed, at one bit per pixel. It fits the
 * largest map at 64 pixels per tile. */
constexpr int64_t LIMIT_SCREEN_PIXELS = INT64_C(1) << 32;
