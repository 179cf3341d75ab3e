/* Tracks when each atom of a feed was last declared and moved. Debug info omits this, since
 * otherwise no two frames could use the same debug info. It also determines the order of the roots
 * in full frames. */
#pragma once

#include "engine/source/scene/feed/change_log.h"
#include "engine/world/origin.h"

struct atom_revisions;

struct atom_revisions *atom_revisions_create(void);
void atom_revisions_destroy(struct atom_revisions *revisions);

/* Returns true if atom_revisions_declare_slot has been called for `slot` with a nonzero line. */
bool atom_revisions_has_slot(const struct atom_revisions *revisions, atom_id slot);
/* Registers the first `entry` for a slot, which supplies its revision until that entry is
 * applied. */
void atom_revisions_declare_slot(struct atom_revisions *revisions, const struct feed_log_entry *entry);
void atom_revisions_apply_entry(struct atom_revisions *revisions, const struct feed_log_entry *entry);

/* Fills in the line and frame of a deferred `origin`. */
void atom_revisions_complete_origin(const struct atom_revisions *revisions, atom_id slot, enum var var,
                                    struct origin *origin);
/* Sorts `roots` into generation order. */
void atom_revisions_sort_roots(const struct atom_revisions *revisions, atom_id *roots, size_t count);

void atom_revisions_rewind(struct atom_revisions *revisions);
/* Takes ownership of `state`, and returns a snapshot of it together with `revisions`, which must
 * outlive the result. */
GBytes *atom_revisions_save(struct atom_revisions *revisions, GBytes *state);
/* Restores `revisions` from `saved`, and returns a borrowed reference to the `state` saved with
 * it. */
GBytes *atom_revisions_restore(struct atom_revisions *revisions, GBytes *saved);
/* Returns the memory that all snapshots use in addition to their own sizes. */
size_t atom_revisions_get_saved_size(const struct atom_revisions *revisions);
