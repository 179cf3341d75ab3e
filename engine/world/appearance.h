/* BYOND's appearance vars. Appearances are immutable and interned, so equal appearances share one
 * pointer. Ids and origins are stored separately, in struct debug_info. */
#pragma once

#include "engine/base/affine.h"
#include "engine/base/color.h"
#include "engine/base/intern_pool.h"
#include "engine/image/icon.h"

typedef uint32_t atom_id;
constexpr atom_id NO_ATOM = UINT32_MAX;

enum {
    FLOAT_LAYER = -1,
    AREA_LAYER = 1,
    TURF_LAYER = 2,
    OBJ_LAYER = 3,
    MOB_LAYER = 4,
    FLY_LAYER = 5,
    EFFECTS_LAYER = 5000,
    TOPDOWN_LAYER = 10000,
    BACKGROUND_LAYER = 20000,
    FLOAT_PLANE = -32767,
    MIN_PLANE = -10000, /* any lower plane is a floating plane */
};

enum appearance_flag {
    LONG_GLIDE = 1,
    RESET_COLOR = 2,
    RESET_ALPHA = 4,
    RESET_TRANSFORM = 8,
    NO_CLIENT_COLOR = 16,
    KEEP_TOGETHER = 32,
    KEEP_APART = 64,
    PLANE_MASTER = 128,
    TILE_BOUND = 256,
    PIXEL_SCALE = 512,
    PASS_MOUSE = 1024,
    TILE_MOVER = 2048,
};

enum vis_flag {
    VIS_INHERIT_ICON = 1,
    VIS_INHERIT_ICON_STATE = 2,
    VIS_INHERIT_DIR = 4,
    VIS_INHERIT_LAYER = 8,
    VIS_INHERIT_PLANE = 16,
    VIS_INHERIT_ID = 32,
    VIS_UNDERLAY = 64,
    VIS_HIDE = 128,
};

enum blend_mode {
    BLEND_DEFAULT,
    BLEND_OVERLAY,
    BLEND_ADD,
    BLEND_SUBTRACT,
    BLEND_MULTIPLY,
    BLEND_INSET_OVERLAY,
};

enum flip_flag { FLIP_X = 1, FLIP_Y = 2 };
enum mouse_opacity { MOUSE_TRANSPARENT, MOUSE_ICON_PIXELS, MOUSE_ICON_BOX };
enum movement_animation { NO_STEPS, FORWARD_STEPS, SLIDE_STEPS, SYNC_STEPS };

/* The `color` var: a matrix or an RGB color. An alpha component is stored in the `alpha` var. */
struct color {
    const char *text; /* the source text, or null */
    const struct color_matrix *matrix;
    uint32_t rgb; /* opaque */
    uint32_t padding;
};

struct float_pair {
    float x, y;
};

struct animation;
struct appearance;
struct filter_list;
struct particles;

struct appearance_list {
    uint32_t count;
    uint32_t total_count; /* the number of appearances at every depth, saturating */
    uint32_t depth;
    uint32_t references_atoms; /* whether any of those appearances has images or visual contents */
    const struct appearance *items[];
};

struct atom_list {
    uint32_t count;
    atom_id items[];
};

/* Every pointer except `icon` is interned in the same pool. Null means unset, empty or the
 * identity. The struct has no padding. */
struct appearance {
    const char *name, *icon_state, *screen_loc, *render_target, *render_source;
    struct icon *icon;
    const struct rect *rect; /* crops the cel from a sprite sheet */
    const struct color *color;
    const struct affine *transform; /* y up, about the icon's center */
    /* These five vars are not BYOND's. `size` and `scale` keep the icon's anchor in place; `rotation` is in degrees
     * clockwise about its center. They apply before `transform`. For `clip`, see render_list_get_clip. */
    const struct float_pair *size, *scale;
    float rotation;
    int32_t flip;
    const struct rect *clip;
    const struct appearance_list *underlays, *overlays;
    /* These are references to live atoms, whose status is usually ATOM_STATUS_NO_LOCATION. */
    const struct atom_list *images, *vis_contents;
    const struct filter_list *filters;
    const struct particles *particles;
    const char *maptext;
    int32_t maptext_x, maptext_y;          /* y up */
    int32_t maptext_width, maptext_height; /* 0 means one tile */
    const struct animation *animation;     /* how the vars reach these values: see animation.h */
    float state_start_ds;                  /* the time at which the icon state's first frame is displayed */
    float glide_size;
    float layer;
    float pixel_x, pixel_y, pixel_w, pixel_z;
    float icon_w, icon_z; /* subtracted from the position of its own icon; not inherited */
    int32_t plane;
    /* 0 means unset: the owner's for an overlay, underlay or image, else south. */
    int32_t dir;
    /* While `dir` is diagonal: the direction that a four-direction icon displays. 0 means east or west. */
    int32_t cardinal_dir;
    int32_t alpha;
    int32_t blend_mode, appearance_flags, vis_flags;
    int32_t invisibility, opacity, luminosity, infra_luminosity;
    int32_t mouse_opacity, animate_movement;
    int32_t override;
    int32_t shown; /* 0 for an image that belongs to another viewer */
};

/* Returns an appearance on `layer` with every other var at its default. */
struct appearance appearance_make_default(float layer);
const struct appearance *appearance_intern(struct intern_pool *pool, const struct appearance *appearance);

/* Sets `cardinal_dir` of `appearance`, which replaces `previous` on an atom, to the component of a
 * diagonal `dir` that is nearer to the direction that `previous` displayed. */
void appearance_update_cardinal_dir(struct appearance *appearance, const struct appearance *previous);
/* Returns the direction that a four-direction icon displays for `dir` and `cardinal_dir`. */
int dir_to_cardinal(int dir, int cardinal_dir);

/* Returns whether `appearance` or any of its descendants has images or visual contents. */
static inline bool appearance_references_atoms(const struct appearance *appearance)
{
    return appearance->images || appearance->vis_contents ||
           (appearance->underlays && appearance->underlays->references_atoms) ||
           (appearance->overlays && appearance->overlays->references_atoms);
}

/* Returns whether `appearance` has a `size`, `scale`, `rotation` or `flip`. */
static inline bool appearance_has_geometry(const struct appearance *appearance)
{
    return appearance->size || appearance->scale || appearance->rotation != 0 || appearance->flip;
}

/* Returns the `color` var as a matrix. A null `color` is white. */
struct color_matrix appearance_get_color_matrix(const struct color *color);

/* Both functions return null if `count` is 0. */
const struct appearance_list *appearance_list_intern(struct intern_pool *pool, const struct appearance *const *items,
                                                     size_t count);
const struct atom_list *atom_list_intern(struct intern_pool *pool, const atom_id *items, size_t count);
