/* The sort rules, and which of them orders one sprite after another. */
#pragma once

#include "engine/render_list/render_list.h"

enum sort_rule {
    SORT_RULE_NONE,
    SORT_RULE_PLANE,
    SORT_RULE_SUB_PLANE,
    SORT_RULE_POSITION,
    SORT_RULE_LAYER,
    SORT_RULE_PRIORITY,
    SORT_RULE_PASS,
    SORT_RULE_BASELINE,
    SORT_RULE_NUMBER,
    SORT_RULE_MICRO_LAYER,
    SORT_RULE_FLOAT,
    SORT_RULE_LIST_ORDER,
    SORT_RULE_DRAW_ORDER,
    SORT_RULE_TIE,
    SORT_RULE_CYCLE,
};

/* A layer split into the flags of its special values and the HUD, and a remainder. */
struct sub_plane {
    bool background, effects, topdown, hud;
    float layer; /* the layer minus its special values */
};

/* The rules that order a pair of sprites on a side or isometric map, in order of precedence. */
enum depth_rule {
    DEPTH_RULE_NONE,     /* no rule applies */
    DEPTH_RULE_DISJOINT, /* the ground boxes are disjoint, and the farther is drawn first */
    DEPTH_RULE_LAYER,
    DEPTH_RULE_NEAR_EDGE,   /* the sprite whose near edge is higher on the screen is drawn first */
    DEPTH_RULE_CENTER,      /* the sprite whose center is farther left is drawn first */
    DEPTH_RULE_SAME_BOUNDS, /* the ground boxes are equal, so the other keys decide */
};

struct sort_comparison {
    enum sort_rule rule;
    /* The sprites whose keys decided: the two compared sprites, the owners of their groups, or for
     * SORT_RULE_FLOAT and SORT_RULE_LIST_ORDER the roots of their branches. */
    sprite_id earlier, later;
    /* For SORT_RULE_POSITION; DEPTH_RULE_NONE if other sprites forced the order. */
    enum depth_rule depth_rule;
    bool first_is_later; /* the first of the two compared sprites is drawn later */
    bool is_unverified;  /* BYOND's documentation does not specify this order */
};

/* Returns the user-visible name of `rule`, such as "sub-plane", or null for SORT_RULE_NONE. */
const char *sort_rule_get_name(enum sort_rule rule);
/* Returns the var that contains the key of `rule`, or VAR_NONE. */
enum var sort_rule_get_var(enum sort_rule rule);

struct sub_plane render_list_get_sub_plane(const struct render_list *list, sprite_id sprite);

/* Compares `first` and `second` by their own keys. They must be different members of one group, or
 * both be in no group. */
struct sort_comparison render_list_compare_members(const struct render_list *list, sprite_id first, sprite_id second);

/* Returns the order of the icons of `first` and `second`, in any groups of `list`. The rule is
 * SORT_RULE_NONE if one is drawn inside the other, or only to a render target that nothing
 * shows. Otherwise sets `via`, for each of the two, to the group owner or render source reader
 * whose key represents it, or to NO_SPRITE. */
struct sort_comparison render_list_compare_sprites(const struct render_list *list, sprite_id first, sprite_id second,
                                                   sprite_id via[static 2]);
