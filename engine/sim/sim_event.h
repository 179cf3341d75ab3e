/* The precomputed effect of one event on one atom or on the settings. Appearances and debug info
 * never depend on motion, so an event stores them fully built, and applying it cannot fail or
 * allocate. */
#pragma once

#include "engine/world/vars/vars.h"

enum sim_event_kind {
    SIM_EVENT_SET_ATOM, /* replaces the slot's atom with `atom` */
    SIM_EVENT_SET_VARS, /* replaces the atom but preserves its motion, except for `vars` */
    SIM_EVENT_DELETE,   /* no effect on a killed atom; copies the debug info of `atom` */
    SIM_EVENT_SET_SETTINGS,
};

struct sim_event {
    int frame;
    enum sim_event_kind kind;
    atom_id slot;
    bool is_tile_coordinate[2]; /* whether x and y were specified as a tile */
    /* The settings that positioned the tile, borrowed; null if neither coordinate is a tile. */
    const struct settings *tile_settings;
    struct var_set vars;
    union {
        struct atom atom;
        const struct settings *settings; /* borrowed */
    };
};

/* Returns whether `atom` is not yet spawned, deleted or killed. */
static inline bool atom_is_absent(const struct atom *atom)
{
    return atom->status >= ATOM_STATUS_NOT_SPAWNED;
}

static inline bool atom_has_glide(const struct atom *atom)
{
    return atom->glide.offset[0] || atom->glide.offset[1];
}

static inline bool atom_is_moving(const struct atom *atom)
{
    return atom->velocity[0] || atom->velocity[1] || atom_has_glide(atom);
}

/* Applies `event` to `atom`. The event's kind must not be SIM_EVENT_SET_SETTINGS. */
void sim_event_apply(const struct sim_event *event, struct atom *atom);

/* Recomputes the coordinates of `event` that were specified as a tile, using `settings`. */
void sim_event_remap_tiles(struct sim_event *event, const struct settings *settings);

/* Copies the fields that a step computes: position, velocity, status and flags. */
void atom_copy_motion(struct atom *target, const struct atom *source);
