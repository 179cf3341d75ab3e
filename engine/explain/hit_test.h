/* Finds the atom that a mouse click reaches, by BYOND's `mouse_opacity` rules. */
#pragma once

#include "engine/explain/composed_frame.h"

enum hit_miss_reason {
    HIT_MISS_MOUSE_OPACITY, /* `cause_sprite`, an atom or a plane master, has mouse_opacity 0 */
    HIT_MISS_TRANSPARENT,   /* the pixel of its icon is transparent */
    HIT_MISS_MASKED,        /* an alpha filter of `cause_sprite` removes the pixel */
};

/* A sprite above the target that the click passes through. */
struct hit_miss {
    sprite_id sprite, cause_sprite;
    enum hit_miss_reason reason;
};

struct hit_test {
    sprite_id sprite; /* the sprite whose icon is hit, or NO_SPRITE */
    /* The sprite of the atom that receives the click: `sprite`, or its owner for an overlay, an
     * image or VIS_INHERIT_ID. NO_SPRITE if nothing is hit. */
    sprite_id target;
    atom_id atom;   /* of `target`, or NO_ATOM */
    GArray *misses; /* struct hit_miss, topmost first */
};

/* Tests screen pixel `position`, which must be inside the area of `composed`. */
struct hit_test hit_test_create(const struct composed_frame *composed, struct point position);
void hit_test_destroy(struct hit_test *test);

/* Returns "mouse-opacity", "transparent" or "masked". */
const char *hit_miss_reason_get_name(enum hit_miss_reason reason);
