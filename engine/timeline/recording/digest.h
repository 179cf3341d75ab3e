/* Hashes a frame, to verify a replay. The hashes are computed from names, integers and pixels, and
 * omit vars that have their default values, so they are equal on every machine and do not change
 * when a var is added. Origins, and atoms that are removed or not yet spawned, are excluded. */
#pragma once

#include "engine/world/world.h"

enum digest_component {
    DIGEST_ATOMS, /* the atoms' ids, in order */
    DIGEST_POSITIONS,
    DIGEST_APPEARANCES, /* including their pixels */
    DIGEST_SETTINGS,
    DIGEST_BACKGROUND, /* from version 2, with the text of an AGI game */
    /* Positions and appearances, weighted by id: identifies the atom if exactly one differs. */
    DIGEST_LOCATOR,
    DIGEST_COMPONENT_COUNT,
};

struct digest_atom {
    atom_id id;
    uint64_t name_hash, position_hash, appearance_hash;
};

struct frame_digest {
    uint32_t components[DIGEST_COMPONENT_COUNT];
    char text[16 + 1], components_text[8 * DIGEST_COMPONENT_COUNT + 1];
    const struct digest_atom *atoms; /* valid until the next digest is computed */
    size_t atom_count;
};

/* Caches the hashes of one source's appearances. */
struct frame_hasher;

/* `version` is the format version of the recording. */
struct frame_hasher *frame_hasher_create(int version);
void frame_hasher_destroy(struct frame_hasher *hasher);
struct frame_digest frame_hasher_compute_digest(struct frame_hasher *hasher, const struct world *world);

/* Parses `text` into `components`. Returns false if it does not have the format of
 * `components_text`. */
bool digest_parse_components(const char *text, uint32_t components[static DIGEST_COMPONENT_COUNT]);
/* Returns the single atom whose position or appearance accounts for the difference between `digest`
 * and `other`, or NO_ATOM. */
atom_id digest_find_changed_atom(const struct frame_digest *digest,
                                 const uint32_t other[static DIGEST_COMPONENT_COUNT]);
