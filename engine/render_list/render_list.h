/* The render list of one frame: its sprites, with floating layers resolved, grouped and sorted. */
#pragma once

#include "engine/raster/blit.h"
#include "engine/world/cel_lookup.h"
#include "engine/world/world.h"

typedef uint32_t sprite_id; /* an index into render_list.sprites */
typedef uint32_t group_id;  /* an index into render_list.groups */
constexpr sprite_id NO_SPRITE = UINT32_MAX;
constexpr group_id NO_GROUP = UINT32_MAX;

/* The first four values equal those of enum child_list. */
enum sprite_role : uint8_t {
    ROLE_UNDERLAY,
    ROLE_OVERLAY,
    ROLE_IMAGE,
    ROLE_VIS,
    ROLE_ROOT,
    ROLE_MAPTEXT,
    ROLE_PARTICLES
};

/* The drawing parameters that an appearance uses and that its children inherit. */
struct inherited_style {
    struct tint tint;
    const struct affine *transform; /* as in an appearance; null is the identity */
    enum blend_mode blend;
    bool uses_nearest_sampling;
};

/* The data that all sprites of one root share. */
struct root_sprite {
    struct atom atom;
    sprite_id sprite;
    int priority; /* resolved, or PRIORITY_NONE */
    int baseline; /* the sort key of Sierra's interpreter */
    int micro_layer;
    bool is_on_hud;
};

/* One appearance at one node of the tree. Sprites are stored in preorder, so [id, subtree_end) is a
 * sprite and all its descendants. */
struct sprite {
    const struct appearance *appearance; /* as drawn; not interned while it is animated */
    const struct debug_info *debug_info;
    const struct cel *cel;        /* null if the sprite has no cel */
    struct inherited_style style; /* of its own icon, within its group */
    struct rect box;              /* of its own icon in screen pixels, before transforms */
    atom_id atom;                 /* the nearest atom: its own, or the one that it is an overlay of */
    uint32_t root;                /* an index into render_list.roots */
    sprite_id parent, subtree_end;
    uint32_t sibling_index;          /* zero-based index in its owner's list, as declared */
    uint32_t generation_index;       /* index of its icon in generation order */
    uint32_t first_generation_index; /* the lowest generation index in its subtree */
    /* Generation index at the end of its sibling list that adjoins the owner's icon. */
    uint32_t sibling_list_edge;
    uint32_t draw_index;     /* its index in render_list.draw_order */
    uint32_t cycle_number;   /* one-based index in render_list.cycles; 0 if it is in no cycle */
    sprite_id render_source; /* the render target that replaces its icon, or NO_SPRITE */
    group_id group;          /* the innermost group that contains its icon: the one it owns, if any */

    float declared_layer; /* after VIS_INHERIT_LAYER */
    float layer;
    int32_t plane;
    sprite_id layer_provider; /* the sprite that its layer comes from; itself if not inherited */

    sprite_id removed_by;          /* the sprite whose var or state caused the removal */
    enum cause_kind removal_cause; /* why its icon is not drawn, or CAUSE_NONE */
    enum sprite_role role;
    bool is_culled;           /* its descendants are removed too */
    bool uses_fallback_state; /* the unnamed icon state substitutes for the requested one */
    bool is_layer_disputed;   /* its floating layer resolved to a layer other than its owner's */
};

enum group_kind { GROUP_KEEP_TOGETHER, GROUP_PLANE_MASTER };

/* Sprites in draw order. A sprite that owns another group represents that entire group. */
struct sprite_array {
    sprite_id *items;
    uint32_t count;
};

struct sprite_group {
    enum group_kind kind;
    sprite_id owner;
    group_id parent;
    struct inherited_style style; /* of the composited group */
    struct sprite_array members;  /* includes the owner of a KEEP_TOGETHER group, for its icon */
};

/* Sprites of a side map whose ordering constraints form a cycle. */
struct sort_cycle {
    struct sprite_array members; /* in key order */
    /* A shortest cycle through one member: each must be drawn before the next. */
    struct sprite_array shortest_cycle;
};

enum group_exit_reason { GROUP_EXIT_KEEP_APART, GROUP_EXIT_PLANE };

/* One record for each group that a sprite exited. */
struct group_exit {
    sprite_id sprite;
    group_id group;
    enum group_exit_reason reason;
};

struct render_list {
    const struct world *world;
    struct sprite *sprites;
    struct root_sprite *roots;
    struct sprite_group *groups;
    struct group_exit *group_exits;
    struct sort_cycle *cycles;
    uint32_t sprite_count, root_count, group_count, group_exit_count, cycle_count;
    bool is_flat;                      /* every sprite is one cel, drawn directly on the screen */
    bool has_clips;                    /* at least one sprite has a `clip` */
    bool has_priorities;               /* at least one root has a priority */
    struct sprite_array top_level;     /* the sprites that are in no group */
    struct sprite_array draw_order;    /* every sprite once, in draw order, with groups flattened */
    const sprite_id *generation_order; /* indexed by generation index */
    GHashTable *render_targets;        /* maps a render target's name to its sprite; may be null */
    struct point viewer_offset;        /* the displacement of the map by the viewer's pixel offsets, in screen pixels */
    struct sight *sight;               /* null when the viewer has no eye */
    /* Strongly connected component of each sprite; set if there are render targets. */
    const uint32_t *dependency_components;
    struct arena *arena;
};

/* Builds the render list of the roots that `world` returns for `area`, in screen pixels, and of
 * `subject` (or NO_ATOM) wherever it is. `world` must outlive the list. Fails if LIMIT_SPRITES or
 * LIMIT_NESTING is exceeded. */
struct render_list *render_list_create(const struct world *world, struct rect area, atom_id subject, GError **error);
void render_list_destroy(struct render_list *list);

/* Returns whether `sprite` is `owner` or one of its descendants. */
static inline bool render_list_is_descendant(const struct render_list *list, sprite_id owner, sprite_id sprite)
{
    return sprite >= owner && sprite < list->sprites[owner].subtree_end;
}

/* Returns the group that `sprite` owns, or NO_GROUP. */
static inline group_id render_list_get_owned_group(const struct render_list *list, sprite_id sprite)
{
    const group_id group = list->sprites[sprite].group;
    return group != NO_GROUP && list->groups[group].owner == sprite ? group : NO_GROUP;
}

/* Returns the group in which `sprite`, with any group that it owns, is drawn. */
static inline group_id render_list_get_container(const struct render_list *list, sprite_id sprite)
{
    const group_id owned_group = render_list_get_owned_group(list, sprite);
    return owned_group == NO_GROUP ? list->sprites[sprite].group : list->groups[owned_group].parent;
}

/* Returns the style with which `sprite`, or the group that it owns, is drawn in its container. */
static inline const struct inherited_style *render_list_get_outer_style(const struct render_list *list,
                                                                        sprite_id sprite)
{
    const group_id owned_group = render_list_get_owned_group(list, sprite);
    return owned_group == NO_GROUP ? &list->sprites[sprite].style : &list->groups[owned_group].style;
}

/* Returns whether `sprite` is maptext or particles. An attachment is drawn with its owner's icon,
 * and is not itself a member of any group. */
static inline bool sprite_is_attachment(const struct sprite *sprite)
{
    return sprite->role > ROLE_ROOT;
}

/* Returns the attachment of `owner` that follows `previous`, or NO_SPRITE. Pass `owner` as
 * `previous` to get the first. */
static inline sprite_id render_list_get_next_attachment(const struct render_list *list, sprite_id owner,
                                                        sprite_id previous)
{
    const sprite_id next = previous + 1;
    return next < list->sprites[owner].subtree_end && sprite_is_attachment(&list->sprites[next]) ? next : NO_SPRITE;
}

static inline const struct root_sprite *render_list_get_root(const struct render_list *list, sprite_id sprite)
{
    return &list->roots[list->sprites[sprite].root];
}

static inline bool list_has_byond_rules(const struct render_list *list)
{
    return settings_has_byond_rules(&list->world->settings);
}

/* Returns whether a negative layer of `sprite` floats, as opposed to sorting as a number. */
static inline bool list_can_float(const struct render_list *list, sprite_id sprite)
{
    return list->sprites[sprite].parent != NO_SPRITE || list_has_byond_rules(list);
}

/* Returns the icon, state and direction of sprite `id` after inheritance. */
struct cel_selector render_list_get_cel_selector(const struct render_list *list, sprite_id id);
