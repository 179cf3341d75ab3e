/* Simulates a scene over time: atom slots, the events that modify them, and the per-frame step. */
#pragma once

#include "engine/sim/atom_store.h"
#include "engine/sim/sim_event.h"
#include "engine/world/edits.h"

struct sim;

/* Borrows `world` and `edits`. The sim updates the world's frame, time and settings, and the
 * world's atoms must be those of the sim. */
struct sim *sim_create(struct world *world, const struct edits *edits);
void sim_destroy(struct sim *sim);

/* Appends `event`. Events must be added in ascending frame order, before the first rewind. The
 * first event for a slot must be a SIM_EVENT_SET_ATOM; until its frame the slot contains that atom,
 * not spawned. */
void sim_add_event(struct sim *sim, const struct sim_event *event);

/* Sets the event callback of a source that stores its own events. `provider` returns each event of
 * the world's frame, then null. sim_declare_atom must first be called with a SIM_EVENT_SET_ATOM for
 * each slot, which defines the slot's atom until it spawns. */
void sim_set_event_provider(struct sim *sim, const struct sim_event *(*provider)(void *context), void *context);
void sim_declare_atom(struct sim *sim, const struct sim_event *event);

/* Returns the atoms of the current frame. The store is owned by `sim`. */
const struct atom_store *sim_get_atom_store(const struct sim *sim);

/* Resets the simulation to frame 0. */
void sim_rewind(struct sim *sim);
/* Advances one frame: applies events, then motion, then windows. Absent and idle atoms cost
 * nothing. */
void sim_step(struct sim *sim);
/* Advances one frame, then as many as can be computed without stepping them, up to `last_frame`.
 * `last_frame` must precede the event provider's next event. */
void sim_skip_idle_frames(struct sim *sim, int last_frame);

/* Returns whether any edit from `first_index` onward can affect how a source steps. */
bool edits_affect_step(const struct edits *edits, size_t first_index);

/* Saving and restoring cost time proportional to the difference from the last snapshot saved or
 * restored. `sim` must outlive its snapshots. */
GBytes *sim_save(struct sim *sim);
void sim_restore(struct sim *sim, GBytes *snapshot_bytes);
/* Returns the total memory used by the snapshots, in addition to their GBytes sizes. */
size_t sim_get_snapshot_bytes(const struct sim *sim);
