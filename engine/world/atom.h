/* An object in the world: its position, motion and appearance. */
#pragma once

#include "engine/base/fixed.h"
#include "engine/world/appearance.h"

struct debug_info;

enum atom_status {
    ATOM_STATUS_PLACED,      /* at x, y, or at its screen_loc if it has one */
    ATOM_STATUS_NO_LOCATION, /* drawn only as an image, as visual contents or at a screen_loc */
    ATOM_STATUS_CONTAINED,   /* inside another atom; drawn only as visual contents */
    ATOM_STATUS_OTHER_LEVEL, /* drawn only as visual contents */
    ATOM_STATUS_NOT_SPAWNED, /* spawns at `status_frame`; this and later statuses are never drawn */
    ATOM_STATUS_DELETED,     /* at `status_frame` */
    ATOM_STATUS_KILLED,      /* by the kill window, at `status_frame` */
    ATOM_STATUS_ERASED,      /* an AGI object that is not animated or not drawn */
};

enum window_kind { WINDOW_GAME, WINDOW_PLOT, WINDOW_KILL, WINDOW_COUNT };

enum attention_action { ATTENTION_NONE, ATTENTION_BOUNCE, ATTENTION_STOP, ATTENTION_WRAP };

enum { PRIORITY_NONE = -1, PRIORITY_AUTO = -2, PRIORITY_MAX = 15 };

/* Flags that the source computes for an atom in each frame. */
enum atom_flag {
    ATOM_HORIZONTAL = 1, /* partly outside the game window, to the left or right */
    ATOM_VERTICAL = 2,
    ATOM_UNPLOTTED = 4, /* entirely outside the plot window */
    ATOM_MOVING = 8,    /* has a velocity or is gliding */
    ATOM_OFF_HUD = 16,  /* has a screen_loc, but is on a map and on no client's screen */
};

enum atom_category { ATOM_OBJ, ATOM_MOB, ATOM_TURF, ATOM_AREA, ATOM_IMAGE };

/* The atom's last move, which may still be animating: see glide.h. */
struct glide {
    fixed offset[2]; /* from the atom's position to where the glide started */
    float start_ds;
};

/* The struct has no padding. */
struct atom {
    const struct appearance *appearance;
    const struct debug_info *debug_info; /* may be null */
    fixed x, y;                          /* the icon's bottom-left pixel, unless the screen's anchor differs */
    fixed velocity[2];
    int32_t bounds[2];       /* 0 means one tile */
    int32_t bound_offset[2]; /* bound_x and bound_y: right and up from x, y */
    int32_t priority, number;
    int32_t is_stopped; /* by AGI's stop.update: Sierra's order draws it in the first pass */
    /* If nonzero, the value of PRIORITY_AUTO regardless of the atom's row. */
    int32_t stale_priority;
    int32_t windows; /* 1 << enum window */
    int32_t on_attention, gravity;
    int32_t status, status_frame;
    int32_t flags;
    int32_t kind;
    struct glide glide;
};

/* Returns a stationary atom with no location and no priority. */
struct atom atom_make_default(const struct appearance *appearance);

/* Returns the screen_loc at which `atom` is drawn, or null if it is not on the HUD. */
static inline const char *atom_get_screen_loc(const struct atom *atom)
{
    return atom->flags & ATOM_OFF_HUD ? nullptr : atom->appearance->screen_loc;
}
