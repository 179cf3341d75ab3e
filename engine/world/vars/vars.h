/* The table of vars, which every parser, `--set` and `show` use. */
#pragma once

#include "engine/base/document/document_value.h"
#include "engine/image/icon_cache.h"
#include "engine/world/expression/expression.h"
#include "engine/world/settings.h"

enum var_scope { SCOPE_APPEARANCE, SCOPE_ATOM, SCOPE_SCREEN, SCOPE_MAP, SCOPE_VIEWER, SCOPE_WINDOWS };

enum var {
    VAR_NAME,
    VAR_ICON,
    VAR_ICON_STATE,
    VAR_RECT,
    VAR_DIR,
    VAR_CARDINAL_DIR,
    VAR_LAYER,
    VAR_PLANE,
    VAR_COLOR,
    VAR_ALPHA,
    VAR_TRANSFORM,
    VAR_SIZE,
    VAR_SCALE,
    VAR_ROTATION,
    VAR_FLIP,
    VAR_CLIP,
    VAR_BLEND_MODE,
    VAR_APPEARANCE_FLAGS,
    VAR_VIS_FLAGS,
    VAR_INVISIBILITY,
    VAR_OPACITY,
    VAR_LUMINOSITY,
    VAR_INFRA_LUMINOSITY,
    VAR_MOUSE_OPACITY,
    VAR_PIXEL_X,
    VAR_PIXEL_Y,
    VAR_PIXEL_W,
    VAR_PIXEL_Z,
    VAR_ICON_W,
    VAR_ICON_Z,
    VAR_GLIDE_SIZE,
    VAR_ANIMATE_MOVEMENT,
    VAR_FILTERS,
    VAR_MAPTEXT,
    VAR_MAPTEXT_X,
    VAR_MAPTEXT_Y,
    VAR_MAPTEXT_WIDTH,
    VAR_MAPTEXT_HEIGHT,
    VAR_PARTICLES,
    VAR_RENDER_TARGET,
    VAR_RENDER_SOURCE,
    VAR_SCREEN_LOC,
    VAR_OVERRIDE,
    VAR_SHOWN,
    /* var_assign can only clear these four lists; the scene parser fills them. */
    VAR_UNDERLAYS,
    VAR_OVERLAYS,
    VAR_IMAGES,
    VAR_VIS_CONTENTS,

    VAR_X,
    VAR_Y,
    VAR_TILE, /* an alternative way to set x and y */
    VAR_BOUNDS,
    VAR_VELOCITY,
    VAR_GRAVITY,
    VAR_WINDOWS,
    VAR_ON_ATTENTION,
    VAR_PRIORITY,
    VAR_NUMBER,
    VAR_STOPPED,
    VAR_KIND,

    VAR_SCREEN_WIDTH,
    VAR_SCREEN_HEIGHT,
    VAR_SCREEN_BACKGROUND,
    VAR_SCREEN_CAMERA,
    VAR_SCREEN_PIXEL_ASPECT,
    VAR_SCREEN_ANCHOR,
    VAR_SCREEN_CONTROL,
    VAR_MAP_FORMAT,
    VAR_MAP_ICON_SIZE,
    VAR_MAP_DEPTH_ORDER,
    VAR_MAP_RULES,
    VAR_MAP_TICK_LAG,
    VAR_MAP_DARK,
    VAR_MAP_TILED_ICONS,
    VAR_VIEWER_SEE_INVISIBLE,
    VAR_VIEWER_EYE,
    VAR_VIEWER_VIEW,
    VAR_VIEWER_SIGHT,
    VAR_VIEWER_SEE_IN_DARK,
    VAR_VIEWER_COLOR,
    VAR_VIEWER_DIR,
    VAR_VIEWER_PIXEL_X,
    VAR_VIEWER_PIXEL_Y,
    VAR_VIEWER_PIXEL_W,
    VAR_VIEWER_PIXEL_Z,
    VAR_VIEWER_STYLE_SHEET,
    VAR_WINDOWS_GAME,
    VAR_WINDOWS_PLOT,
    VAR_WINDOWS_KILL,

    VAR_COUNT,
    VAR_NONE = VAR_COUNT, /* as an origin's var: the declaration of the object itself */
};

/* The structs that vars are read from and written to. Only the one for the var's scope is required,
 * except that `tile` also reads `settings`. */
struct var_target {
    struct appearance *appearance;
    struct atom *atom;
    struct settings *settings;
};

/* The state of a source that parsing a value requires. */
struct var_context {
    struct intern_pool *pool;
    struct icon_cache *icons;
    const char *icon_directory;              /* the `fallback_directory` for icon_cache_open */
    const struct symbol_resolver *constants; /* may be null */
    /* DM accepts any number for any var, and rounds and clamps it; a scene reports an error
     * instead. */
    bool is_lenient;
};

/* A set of vars. */
struct var_set {
    uint64_t bits[2];
};
void var_set_add(struct var_set *set, enum var var);
bool var_set_contains(const struct var_set *set, enum var var);
/* Returns the first var in `set` at or after `from`, or VAR_COUNT. */
enum var var_set_find_next(const struct var_set *set, enum var from);

const char *var_get_name(enum var var);
enum var_scope var_get_scope(enum var var);
/* Returns "screen", "map", "viewer" or "windows", or null for the other two scopes. */
const char *var_scope_get_name(enum var_scope scope);
/* The case-insensitive inverse of var_scope_get_name. Returns SCOPE_ATOM for any other `name`. */
enum var_scope var_scope_from_name(const char *name);
/* Returns whether changing `var` can affect how a scene steps. */
bool var_affects_step(enum var var);

/* Returns the var called `name`, matched case-insensitively, or VAR_NONE. SCOPE_ATOM also includes
 * appearance vars. */
enum var var_find(enum var_scope scope, const char *name);
/* Returns the var name in `scope` of which `name` may be a misspelling, or null. */
const char *var_suggest_name(enum var_scope scope, const char *name);

/* Converts `value` to the type of `var` and stores it; a null value selects the default. Adds each
 * var that was set to `changed_vars`, which may be null: a color with an alpha component sets
 * `alpha`, and `tile` sets `x` and `y`. A position also places an atom that had no location. An
 * error has the location of `value`, and leaves `target` unchanged. */
bool var_assign(const struct var_context *context, const struct var_target *target, enum var var,
                const struct document_value *value, struct var_set *changed_vars, GError **error);

/* Copies the field of `var` from `from` to `to`. */
void var_copy(const struct var_target *to, const struct var_target *from, enum var var);
bool var_equal(const struct var_target *a, const struct var_target *b, enum var var);

/* Returns the declared value of `var`, allocated in `arena`: numbers as numbers, text and icons as
 * text, unset vars as null (but `dir` as south), and the four lists as their lengths. */
struct document_value var_read(struct arena *arena, const struct var_target *target, enum var var);
/* Parses the user's `text` after `VAR=` for var_assign: as YAML if it starts with a bracket or a
 * quote, as a null value if it is empty or `null`, and otherwise as bare text. The result borrows
 * `text`. Returns null on error. */
const struct document_value *var_parse_user_text(struct arena *arena, const char *text, GError **error);
/* Appends `var` in a human-readable form that `--set` can parse: "KEEP_TOGETHER|RESET_COLOR",
 * "FLOAT_PLANE+2", "3.6". */
void var_format(GString *out, const struct var_target *target, enum var var);
