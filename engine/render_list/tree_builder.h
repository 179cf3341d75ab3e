/* Generates the sprites of one root, depth first. */
#pragma once

#include "engine/render_list/render_list.h"

/* A frame has far fewer distinct cels than sprites, and a lookup follows several pointers. */
enum { CEL_CACHE_BITS = 9 };

struct cel_cache_entry {
    struct cel_selector selector;
    struct cel_lookup lookup;
};

/* Initialize with {.list = ...}. */
struct tree_builder {
    struct render_list *list;
    uint32_t capacity; /* of render_list.sprites */
    uint32_t next_generation_index;
    bool has_attachments;
    bool has_composites; /* a group, a filter, a render target or a reader of one */
    /* All zero: copying it is faster than the zeroing code that the compiler emits. */
    struct sprite zero_sprite;
    struct cel_cache_entry cel_cache[1 << CEL_CACHE_BITS]; /* direct-mapped */
    GArray *entries;                                       /* a stack of the child lists that are being generated */
    GHashTable *shown_atoms; /* the atoms shown as images or visual contents; may be null */
};

void tree_builder_reserve(struct tree_builder *builder, uint32_t sprite_count);
void tree_builder_clear(struct tree_builder *builder);

/* Adds the sprites of the root at `root_index` to the list, and sets root->sprite. `bottom_left` is
 * the left edge of its icon and the row below the icon's bottom, in screen pixels; if null, the
 * atom's position is used. `removal_cause` results from the atom's status or the windows. */
void tree_builder_add_root(struct tree_builder *builder, uint32_t root_index, atom_id atom,
                           const struct point *bottom_left, enum cause_kind removal_cause);

/* Returns `appearance` with its animations evaluated at the time of the list's frame. The result is
 * valid until `list` is destroyed. */
const struct appearance *render_list_evaluate_appearance(const struct render_list *list,
                                                         const struct appearance *appearance);

/* Returns why an atom with `status` is not drawn as an owner's image or visual content, or
 * CAUSE_NONE. */
enum cause_kind atom_status_to_removal_cause(enum atom_status status);
