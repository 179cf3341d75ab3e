/* Exposes a game's objects as the atoms of a world. Atom n is object n as it was last drawn. An
 * object that starts updating without a redraw is on the screen twice, and atom AGI_ID_COUNT + n is
 * its old image. */
#pragma once

#include "engine/source/agi/interpreter/agi_screen.h"

/* The context of agi_world_ops. */
struct agi_world {
    struct agi_interpreter *interpreter;
    struct icon_cache *icon_cache;
    struct icon *icons[AGI_ID_COUNT]; /* indexed by view number; created on first use */
};

extern const struct world_ops agi_world_ops;

/* Returns the sprite drawn for atom `id`, or null if it is not on the screen. */
const struct agi_sprite *agi_world_get_sprite(const struct agi_state *state, atom_id id);
