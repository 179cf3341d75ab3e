/* Renders and explains a timeline's current frame, in forms that a test can compare. Any error
 * aborts the test. */
#pragma once

#include "engine/explain/explanation.h"
#include "tests/support/test_timeline.h"

/* A 64x64 screen and the icons red, blue (32x32) and dot (8x8). Append `atoms:` to it. */
#define TEST_SCENE_HEADER                           \
    "screen: {width: 64, height: 64}\n"             \
    "icons:\n"                                      \
    "  red: {size: [32, 32], fill: \"#ff0000\"}\n"  \
    "  blue: {size: [32, 32], fill: \"#0000ff\"}\n" \
    "  dot: {size: [8, 8], fill: \"#00ff00\"}\n"

/* Composes the entire screen. */
struct composed_frame *test_frame_compose(const struct timeline *timeline);
struct explanation *test_frame_explain(const struct timeline *timeline, const char *id);
struct surface test_frame_paint(const struct timeline *timeline);
/* Returns the unpremultiplied color at `x`, `y`. */
uint32_t test_frame_get_pixel(const struct timeline *timeline, int x, int y);
bool test_surfaces_equal(const struct surface *a, const struct surface *b);

/* The strings returned below are valid until the next call of either function. */
/* Returns the ids of the drawn sprites in draw order, such as "shadow hero hat". */
const char *test_frame_format_order(const struct timeline *timeline);
/* Returns the verdict and causes of sprite `id`, such as "partial 10/64; covered by table rule
 * layer via hero 54; off-screen 3". */
const char *test_frame_format_explanation(const struct timeline *timeline, const char *id);
