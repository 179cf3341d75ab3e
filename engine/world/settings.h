/* Settings that apply to an entire frame: the scene's `screen`, `map`, `viewer`, `windows` and
 * `gravity`. */
#pragma once

#include "engine/world/atom.h"

enum map_format { MAP_TOPDOWN, MAP_ISOMETRIC, MAP_SIDE };
enum depth_order { DEPTH_MANUAL, DEPTH_SIERRA };
/* RULES_GENERIC sorts by plane, layer and list order, with no special values or micro-layers. */
enum render_rules { RULES_BYOND, RULES_GENERIC };
enum screen_anchor { ANCHOR_BOTTOM_LEFT, ANCHOR_TOP_LEFT };

enum { DEFAULT_SEED = 20 };

struct screen_settings {
    const char *control;   /* the secondary map control that is displayed, or null for the main one; interned */
    int32_t width, height; /* of the view, without the border */
    uint32_t background;   /* straight alpha */
    int32_t camera[2];     /* the world position of the top-left pixel */
    float pixel_aspect;    /* a pixel's width divided by its height */
    int32_t anchor;
    /* The pixels that screen objects add around the view. Derived: see hud_border.h. */
    struct screen_border {
        int32_t left, top, right, bottom;
    } border;
    int32_t padding;
};

struct map_settings {
    int32_t format, depth_order, rules;
    int32_t icon_size[2];
    /* Shifts the priority bands, like AGI's set.pri.base. */
    int32_t has_priority_base, priority_base;
    float tick_lag;          /* deciseconds per tick; glides advance per tick */
    int32_t is_dark;         /* lit only by `luminosity` */
    int32_t has_tiled_icons; /* TILED_ICON_MAP: a large icon is cut into the states "0,0", "1,0" and so on */
};

enum sight_flag {
    BLIND = 1,
    SEE_MOBS = 4,
    SEE_OBJS = 8,
    SEE_TURFS = 16,
    SEE_SELF = 32,
    SEE_INFRA = 64,
    SEE_PIXELS = 256,
    SEE_THRU = 512,
    SEE_BLACKNESS = 1024,
};

enum { MAX_VIEW_SIZE = 255 }; /* in tiles, on each axis */

/* The viewer's position. Line of sight is not applied if it has neither a name nor a tile. */
struct eye {
    const char *name; /* an atom's name in user syntax; interned, or null */
    int32_t tile[2];  /* in the coordinates of settings_get_tile_box */
    int32_t is_tile;
    atom_id self; /* with a tile: the viewer's own mob, for SEE_SELF, or NO_ATOM */
};

struct viewer_settings {
    struct eye eye;
    const struct color *color; /* interned, or null */
    const char *style_sheet;   /* the CSS of client.script, for maptext; interned, or null */
    /* animate(client), as an animation of settings_get_viewer_appearance; interned, or null */
    const struct animation *animation;
    float pixel_x, pixel_y, pixel_w, pixel_z; /* displace the viewpoint; y up */
    int32_t dir;                              /* the map direction that is displayed upward; a cardinal */
    int32_t padding;
    int32_t view[2]; /* in tiles, centered on the eye */
    int32_t sight, see_in_dark;
    int32_t see_invisible;
    int32_t is_editor; /* `invisibility` is ignored */
};

struct window_setting {
    struct rect box;
    int32_t is_set;
};

struct settings {
    struct viewer_settings viewer;
    struct screen_settings screen;
    struct map_settings map;
    struct window_setting windows[WINDOW_COUNT];
    fixed gravity[2];
    uint32_t seed;                       /* the random seed */
    const struct debug_info *debug_info; /* the origins of these vars; may be null */
};

struct settings settings_make_default(void);

/* Returns an appearance that has the viewer's `color`, pixel offsets and animation. */
struct appearance settings_get_viewer_appearance(const struct settings *settings);
/* The inverse of settings_get_viewer_appearance. The pointers of `appearance` must be interned. */
void settings_set_viewer_appearance(struct settings *settings, const struct appearance *appearance);

/* Returns the box of the view in screen pixels, with its origin at (0, 0). */
struct rect settings_get_view_box(const struct settings *settings);
/* Returns the box of the view and its border, in screen pixels. */
struct rect settings_get_screen_box(const struct settings *settings);
/* Returns the box of `window` in world pixels. An unset window defaults to the screen. */
struct rect settings_get_window_box(const struct settings *settings, enum window_kind window);
/* Returns the world box of the atom's own icon, with its position rounded down. The box is one tile
 * if `cel` is null. */
struct rect settings_get_atom_box(const struct settings *settings, const struct atom *atom, const struct cel *cel);
/* Returns the world box of a tile. Tile (1, 1) is the southwest tile of the screen when the camera
 * is at (0, 0). */
struct rect settings_get_tile_box(const struct settings *settings, int tile_x, int tile_y);
/* Returns the tile that contains the world position `pixel`. */
struct point settings_pixel_to_tile(const struct settings *settings, struct point pixel);

static inline bool settings_has_byond_rules(const struct settings *settings)
{
    return settings->map.rules == RULES_BYOND;
}

/* Returns the size into which a larger icon is cut, or 0 if icons are not tiled. */
static inline struct point settings_get_icon_tile_size(const struct settings *settings)
{
    const struct map_settings *map = &settings->map;
    return map->has_tiled_icons ? (struct point){map->icon_size[0], map->icon_size[1]} : (struct point){};
}

static inline bool settings_has_eye(const struct settings *settings)
{
    return settings->viewer.eye.name || settings->viewer.eye.is_tile;
}
