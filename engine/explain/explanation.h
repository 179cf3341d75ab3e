/* Explains why an appearance is, or is not, visible. */
#pragma once

#include "engine/base/autoptr.h"
#include "engine/explain/composed_frame.h"
#include "engine/explain/deciding_flag.h"
#include "engine/render_list/sort/sort_rules.h"

struct cause {
    enum cause_kind kind;
    sprite_id cause_sprite;    /* the sprite responsible, or NO_SPRITE */
    bool is_from_background;   /* CAUSE_PRIORITY */
    int64_t pixel_count;       /* for the causes that hide pixels */
    sprite_id affected_sprite; /* the first sprite of the subject that the cause affects */

    /* The var responsible (or VAR_NONE), the sprite that defines it (NO_SPRITE for a setting or the
     * background), and where it was set. */
    enum var var;
    sprite_id defining_sprite;
    struct origin origin;

    struct sort_comparison comparison; /* CAUSE_COVERED: `earlier` is the subject or represents it */
    sprite_id via;                     /* the subject's group or render source reader, if its key decided */

    /* The filter responsible, unless it is a layer filter; or null. For CAUSE_RENDER_TARGET, the
     * filter of `via` that reads the target as a map without effect. */
    const struct filter *filter;

    /* CAUSE_PRIORITY: the value against which the subject failed the test. */
    int screen_priority;
    bool is_under_control_line;  /* the priority test failed under a control line */
    struct point deciding_pixel; /* the first pixel that has that value, in screen pixels */

    int since_frame;              /* CAUSE_KILLED, CAUSE_ABSENT: a frame, or -1 */
    enum atom_status atom_status; /* CAUSE_ABSENT */
    const char *suggestion;       /* the most similar state or file name, or null */
};

/* Returns where the covered sprite's own value of `cause->var` was set. For other causes, returns the default origin
 * and does not read `list`. */
struct origin cause_get_subject_origin(const struct cause *cause, const struct render_list *list);

enum note_kind {
    NOTE_FALLBACK_STATE, /* the sprite shows the unnamed state */
    /* A descendant has a missing icon or state, though the others are drawn. */
    NOTE_REMOVED_DESCENDANT,
    /* The sprite's floating layer resolved to that of `other`, not its owner's. */
    NOTE_DISPUTED_LAYER,
    NOTE_FLOATING_ROOT, /* a root's negative layer became 0 */
    NOTE_TIE,           /* BYOND may draw the sprite and `other` in either order */
    NOTE_UNSORTED,      /* `var` orders the sprite and `other` against their list order */
    NOTE_ALPHA_RANGE,   /* the sprite's alpha was written as `text`, a number from 0 to 1 */
    NOTE_CLIPPED_RECT,  /* the sprite's `rect` is partly outside its image */
    NOTE_UNVERIFIED,    /* `text` is an unverified rule that the explanation depends on */
    NOTE_STATIC_MAP,    /* a state is missing on a static map, where no code has run */
    /* `other` dims or tints the sprite through `var`, which is VAR_NONE for a translucent sprite
     * drawn over it. */
    NOTE_DIMMED,
    NOTE_TINTED,
    /* The sprite uses `text`, which spritescope draws with its own formulas. */
    NOTE_APPROXIMATE,
    /* A filter's render source `text` is missing or in a cycle, so the filter has no effect. */
    NOTE_FILTER_SOURCE_UNAVAILABLE,
    NOTE_FROM_SOURCE,   /* provided by the source: `text` is a sentence, and `name` its kind */
    NOTE_SIGHT_IGNORED, /* a map was viewed without an eye */
    /* `filter` of `other` reads the sprite as a map. If `is_primary`, that changes `pixel_count`
     * pixels, on which the `related` atoms are. */
    NOTE_MASK,
    /* `other` changes `pixel_count` pixels of the sprite through `filter` of `reader`. With a
     * `blocker_status`, `related` has the owner of `other` and the sprite's own blocker. */
    NOTE_MASKED_BY,
    /* Removing the sprite changes no pixel, because of `var` of `other`. For VAR_NONE, `other` is
     * drawn later if `is_primary`; otherwise it, or the background, has the same colors. */
    NOTE_NO_EFFECT,
    NOTE_DECIDING_FLAG, /* `flag` of `other` decides `var` of the sprite */
    NOTE_RELAY_OFFSET,  /* `other` moves the plane of the sprite, a plane master, by `position` */
    NOTE_OWN_COLOR,     /* the sprite's color is combined with its owner's */
    /* An endless animation from `time_ds` keeps `var` from its value in `appearance`. `is_primary`
     * if a later animation was added. */
    NOTE_ENDLESS_ANIMATION,
    NOTE_OTHER_ICON, /* the icon named `text` has the state that the sprite's icon lacks */
    /* Tile `position` is in sight. `var` is VAR_VIEWER_EYE if that is the sprite's own tile,
     * VAR_APPEARANCE_FLAGS if the sprite overlaps it, and VAR_VIEWER_SIGHT if a flag overrides sight. */
    NOTE_IN_SIGHT,
    NOTE_OPACITY_IGNORED,    /* `other`, on tile `position`, is opaque but is a child */
    NOTE_ABOVE_LIGHTING,     /* `other` darkens the pixels of the sprite, but is drawn earlier */
    NOTE_OFFSET_TIE,         /* the sprite has a pixel offset, so it may win its tie with `other` */
    NOTE_UNDERLAY_ORDER,     /* the sprite may be drawn over `other`, a later underlay */
    NOTE_TRANSFORMED_OFFSET, /* the transform of `other` may move the sprite by `position` */
    NOTE_BLOCKER_SETTING,    /* `origin` determines whether the sprite gets a blocker; `text` is advice, or null */
};

enum blocker_status : uint8_t {
    BLOCKER_CORRECT,
    BLOCKER_MISSING,       /* a glow lights the sprite, which covers the glow's owner */
    BLOCKER_INEFFECTIVE,   /* like BLOCKER_MISSING, but the sprite has a blocker */
    BLOCKER_OUTSIDE_OWNER, /* a blocker darkens pixels that its owner does not cover */
    BLOCKER_OUT_OF_ORDER,  /* a blocker darkens the sprite, which is drawn over the blocker's owner */
};

enum { MAX_RELATED_SPRITES = 3 };

struct note {
    enum note_kind kind;
    sprite_id sprite, other; /* or NO_SPRITE */
    const char *text;        /* static or interned, or null */
    enum var var;
    const char *name;

    /* Each of the remaining fields is valid only for the kinds that mention it. */
    const struct filter *filter;
    const struct deciding_flag *flag;
    const struct appearance *appearance;
    const struct origin *origin; /* interned */
    double time_ds;
    int64_t pixel_count;
    struct point position;
    sprite_id reader, related[MAX_RELATED_SPRITES];
    uint8_t related_count;
    int8_t brightness_sign; /* with `pixel_count`: 1 if the pixels get brighter, -1 if darker */
    enum blocker_status blocker_status;
    bool is_latent; /* with `pixel_count`: the pixels would change only if they were dark */
    bool is_primary;
};

/* A sprite that opaque pixels of the subject cover. */
struct occluded_sprite {
    sprite_id sprite;
    int64_t pixel_count;
};

/* The sprite ids of an explanation refer to its own composed frame. */
struct explanation {
    struct composed_frame *composed;
    struct appearance_path path;
    /* The first instance that is not culled; otherwise the first instance. */
    sprite_id subject;
    uint32_t instance_count;
    size_t icon_count, mask_icon_count; /* as in struct subject */
    struct verdict verdict;
    GArray *causes;           /* struct cause: by descending pixel count, then in draw order */
    GArray *occluded_sprites; /* struct occluded_sprite: by descending pixel count */
    GArray *notes;            /* struct note */
    /* The subject's bounding box and its visible and hidden pixels, in screen pixels. If the
     * subject is removed entirely, the box is where it would be drawn, or empty if it has no
     * position. */
    struct rect box;
    struct mask visible_mask, hidden_mask;
    struct arena *arena;
};

/* Explains the appearance at `path`. In a world with a spatial index, the render list covers only
 * the subject's surroundings. Fails if a limit is exceeded. */
struct explanation *explanation_create(const struct world *world, const struct appearance_path *path, GError **error);
/* Like explanation_create, but the composed frame also includes the sprites that intersect
 * `area`. */
struct explanation *explanation_create_near(const struct world *world, const struct appearance_path *path,
                                            struct rect area, GError **error);
/* Like explanation_create for the world of `composed`, but shares `composed` if it contains
 * everything required. */
struct explanation *explanation_create_in_frame(struct composed_frame *composed, const struct appearance_path *path,
                                                GError **error);
/* Like explanation_create, but omits the occluded sprites, the masks, and all notes but
 * NOTE_RELAY_OFFSET. */
struct explanation *explanation_create_brief(const struct world *world, const struct appearance_path *path,
                                             GError **error);
void explanation_destroy(struct explanation *explanation);
DEFINE_AUTOPTR(explanation, explanation_destroy)

/* Computes the verdict that explanation_create would return, without the cost of its causes. */
bool explanation_compute_verdict(const struct world *world, const struct appearance_path *path, struct verdict *verdict,
                                 GError **error);

/* Returns the first cause that `why` reports for this instance of `sprite`. The kind is CAUSE_NONE
 * if it is visible. */
struct cause composed_frame_get_main_cause(struct composed_frame *composed, sprite_id sprite);
