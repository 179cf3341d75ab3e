/* A copy of what `diff` needs from one frame, which stays valid when the source steps. */
#pragma once

#include "engine/explain/explanation.h"

/* One appearance, with all its instances. */
struct sprite_snapshot {
    const char *id;
    const struct sprite_snapshot *parent;
    const struct sprite_snapshot *subtree_end; /* one past its last descendant */
    bool is_present;                           /* not absent, killed or erased */
    bool is_unchanged;                         /* known to be unchanged, so it has no verdict, causes or mask */
    struct verdict verdict;
    enum cause_kind cause; /* the main cause */
    enum sort_rule rule;   /* of CAUSE_COVERED */
    const struct sprite_snapshot *cause_sprite;
    bool is_hidden_by_background;
    /* The sprites involved in any cause; null-terminated, or null. */
    const struct sprite_snapshot **involved_sprites;

    uint32_t draw_index;    /* in draw order */
    struct mask drawn_mask; /* the pixels that its own icon draws */

    atom_id atom_id;
    const struct atom *atom; /* null for an underlay or overlay */
    const struct appearance *appearance;
    const struct debug_info *debug_info;
    const struct origin *origins; /* one per var, if the source cannot provide them later */
};

struct snapshot {
    struct world world;            /* its atoms must not be queried */
    struct sprite_snapshot *items; /* in preorder */
    uint32_t count;
    GHashTable *by_id;
    struct arena *arena;
};

/* Creates a snapshot of the area of `composed`. It must not outlive the source, but stays valid if
 * `composed` is destroyed or the source steps. */
struct snapshot *snapshot_create(struct composed_frame *composed);
/* Like snapshot_create, for the entire screen of `world`. */
struct snapshot *snapshot_create_for_screen(const struct world *world, GError **error);
/* Like snapshot_create_for_screen, for a diff with the corresponding snapshot of `other`. May omit
 * the sprites that cannot differ. */
struct snapshot *snapshot_create_for_diff(const struct world *world, const struct world *other, GError **error);
/* Creates a snapshot with the settings of `world` and no sprites. */
struct snapshot *snapshot_create_empty(const struct world *world);
void snapshot_destroy(struct snapshot *snapshot);
DEFINE_AUTOPTR(snapshot, snapshot_destroy)

/* Returns the sprite with `id`, or null. */
const struct sprite_snapshot *snapshot_find_sprite(const struct snapshot *snapshot, const char *id);

/* Returns whether `var` has the same stored value in both sprites, without formatting it. For a setting, `entry` and
 * `other_entry` may be null. */
bool snapshot_is_var_equal(const struct snapshot *snapshot, const struct sprite_snapshot *entry,
                           const struct snapshot *other, const struct sprite_snapshot *other_entry, enum var var);
/* Returns the value of `var` in the syntax of --set, allocated in `arena`. A null `entry` selects the settings. */
const char *snapshot_format_value(const struct snapshot *snapshot, const struct sprite_snapshot *entry, enum var var,
                                  struct arena *arena);
struct origin snapshot_get_origin(const struct snapshot *snapshot, const struct sprite_snapshot *entry, enum var var);
