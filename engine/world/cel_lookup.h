/* Looks up the cel of an appearance by icon, then state, then direction, then frame. */
#pragma once

#include "engine/world/cause.h"
#include "engine/world/filter.h"

/* The vars that select a cel, after inheritance. */
struct cel_selector {
    struct icon *icon;
    const char *state;
    const struct rect *rect;
    int dir, cardinal_dir;
    struct point tile_size; /* with tiled icons, the size into which a larger icon is cut; otherwise 0 */
    bool is_moving;
    float state_start_ds; /* when the icon state started */
};

struct cel_lookup {
    const struct cel *cel; /* empty for CAUSE_BAD_RECT and CAUSE_EMPTY_ICON; null for other causes */
    enum cause_kind cause; /* why there is nothing to draw */
    bool is_fallback;      /* the state does not exist, so the unnamed state is used */
};

/* Returns the selector of an appearance that inherits nothing. */
struct cel_selector cel_selector_from_appearance(const struct appearance *appearance, bool is_moving);
/* Returns the cel that `selector` selects at `time_ds`, in deciseconds. */
struct cel_lookup cel_resolve(const struct cel_selector *selector, double time_ds);

/* With TILED_ICON_MAP, each state of an icon that is larger than a tile is cut into tiles, such as "door 1,0", and its
 * own name selects a thumbnail. */
struct icon_tile {
    const struct icon_state *state; /* null if the selector names no tile */
    struct point position;          /* in tiles from the bottom left */
};

/* Returns whether the icon of `selector`, which must have one, is cut into tiles. */
bool tiled_icon_is_cut(const struct cel_selector *selector);
/* Returns the tile that the state of `selector` names. */
struct icon_tile tiled_icon_find_tile(const struct cel_selector *selector);

/* Returns the state that `filter` names, or else the unnamed state. A filter that names none also falls back to the
 * first state. Returns null if there is no such state or no icon. */
const struct icon_state *filter_find_icon_state(const struct filter *filter);
