/* VIEW resources: loops of cels. */
#pragma once

#include "engine/image/icon.h"
#include "engine/source/agi/resources/resources.h"

/* A decoded cel, with mirroring already applied. */
struct agi_cel {
    int width, height;
    uint8_t transparent;
    const uint8_t *pixels;
};

struct agi_loop {
    int cel_count; /* at least 1 */
    const struct agi_cel *cels;
};

struct agi_view {
    int loop_count; /* at least 1 */
    const struct agi_loop *loops;
    const char *description; /* may be empty */
    int pixel_count;         /* total of all cels */
};

/* Decodes view `number` into the arena of `resources`. Returns null if it is missing or corrupt. */
const struct agi_view *agi_view_read(struct agi_resources *resources, uint8_t number, GError **error);

#define AGI_CEL_STATE "loop%d.cel%d"

/* Creates an icon from `view`. The unnamed state has the loops as directions, a state such as
 * `loop2` plays one loop, and AGI_CEL_STATE names one cel. */
struct icon *agi_view_to_icon(const struct agi_view *view, const char *name);
