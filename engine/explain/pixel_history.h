/* The draw calls that wrote, or tried to write, one screen pixel. */
#pragma once

#include "engine/explain/composed_frame.h"

enum pixel_write_role : uint8_t {
    WRITE_ROLE_ICON,
    WRITE_ROLE_MASK,         /* the sprite is part of the map of a filter of `reader` */
    WRITE_ROLE_PLANE_MASTER, /* the sprite composites its plane */
    WRITE_ROLE_EFFECT,       /* the sprite's filter or color matrix draws where it has no icon */
};

struct pixel_write {
    sprite_id sprite;
    sprite_id reader; /* NO_SPRITE unless the sprite is drawn to a map */
    enum pixel_write_role role;
    bool is_drawn;
    enum cause_kind cause; /* why it was not drawn */
    uint32_t color_after;  /* unpremultiplied: the pixel if the frame had ended with this sprite */
};

struct pixel_history {
    uint32_t color; /* unpremultiplied */
    int priority;
    GArray *writes; /* struct pixel_write, in draw order */
};

/* Returns the history of pixel (`x`, `y`), which must be on the screen and inside the area of
 * `composed`. */
struct pixel_history pixel_history_create(struct composed_frame *composed, int x, int y);
void pixel_history_destroy(struct pixel_history *history);
