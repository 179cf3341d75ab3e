/* The motion of an atom along one axis. Between events it is independent of the other axis and of the other atoms, so
 * it can be computed for many frames at once. */
#pragma once

#include "engine/world/atom.h"

/* A range on one axis; `max` is exclusive. */
struct interval {
    int min, max;
};

/* Bounces, stops or wraps `box` at the edges of `window`. Returns the distance that the atom must move. */
int axis_apply_attention(enum attention_action attention, struct interval window, struct interval box, fixed *velocity);

struct axis_state {
    fixed position, velocity;
};

struct axis_rules {
    fixed gravity;
    struct interval box;             /* relative to the position */
    enum attention_action attention; /* ATTENTION_NONE unless the atom uses the game window */
    struct interval game_window, kill_window;
    bool uses_kill_window;
};

/* Advances `state` exactly as stepping would, by at most `frame_count` frames. Stops before the frame that would kill
 * the atom, and after `max_collisions` collisions with the game window. Returns the number of frames advanced. */
int axis_advance_frames(const struct axis_rules *rules, struct axis_state *state, int frame_count, int max_collisions);
