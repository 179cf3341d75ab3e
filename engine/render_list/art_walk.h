/* Visits the art that an atom and its descendants draw at the world's time, without building a
 * list. Results are memoized, so an unchanged appearance costs one lookup. */
#pragma once

#include "engine/world/world.h"

/* One use of an icon, by an appearance, a filter or a particle set. */
struct art_use {
    struct icon *icon;
    const char *state_name;         /* as requested; null is the unnamed state */
    const struct icon_state *state; /* the state that is drawn; null if there is none */
    const struct cel *cel;          /* null if none is drawn, and for particles */
    bool is_particles;              /* any frame of `state` may be drawn */
};

/* Returns a hash of `use`, or any constant if the caller needs no hash. */
typedef uint64_t art_visitor(void *context, const struct art_use *use);

struct art_walker;

/* Use one walker for the worlds of one source only. */
struct art_walker *art_walker_create(art_visitor *visit, void *context);
void art_walker_destroy(struct art_walker *walker);

/* Selects the world for art_walker_visit_atom. Call it again whenever `world` has changed. */
void art_walker_set_world(struct art_walker *walker, const struct world *world);
/* Calls the visitor for each use that is not memoized, and returns a hash of all the uses. */
uint64_t art_walker_visit_atom(struct art_walker *walker, const struct atom *atom);

/* One step of the hash that digests use. Stored recordings depend on its exact result. */
static inline uint64_t hash_combine(uint64_t hash, uint64_t number)
{
    const uint64_t product = ((hash ^ number) + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return product ^ product >> 32;
}
