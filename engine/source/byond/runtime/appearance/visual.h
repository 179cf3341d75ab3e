/* The appearance of a running /atom or /image, and its conversion to the engine's structs.
 *
 * `appearance_module` declares and implements every appearance var, and also dir, screen_loc, glide_size,
 * animate_movement, verbs, vis_flags, vis_contents, vis_locs and particles; /image with its loc; /mutable_appearance;
 * and image(), filter(), generator(), animate() and flick(). Its native classes destroy a `struct visual`. */
#pragma once

#include "engine/source/byond/runtime/runtime_private.h"

/* The vars of an appearance and their origins. It is reference counted and copy-on-write. */
struct visual_state;

/* The first member of the native state of an /atom or an /image. Zeroed, it is the type's default appearance. */
struct visual {
    struct log_entry_ref log_entry;
    struct visual_state *state;
    struct visual_extras *extras;
    float state_start_ds; /* when the icon or the icon state last changed */
    int32_t cardinal_dir; /* as in struct appearance */
};

/* The vars of an appearance. */
enum visual_var : uint8_t {
    VISUAL_NAME,
    VISUAL_ICON,
    VISUAL_ICON_STATE,
    VISUAL_DIR,
    VISUAL_LAYER,
    VISUAL_PLANE,
    VISUAL_COLOR,
    VISUAL_ALPHA,
    VISUAL_TRANSFORM,
    VISUAL_BLEND_MODE,
    VISUAL_APPEARANCE_FLAGS,
    VISUAL_VIS_FLAGS,
    VISUAL_INVISIBILITY,
    VISUAL_OPACITY,
    VISUAL_LUMINOSITY,
    VISUAL_INFRA_LUMINOSITY,
    VISUAL_PIXEL_X,
    VISUAL_PIXEL_Y,
    VISUAL_PIXEL_W,
    VISUAL_PIXEL_Z,
    VISUAL_ICON_W,
    VISUAL_ICON_Z,
    VISUAL_GLIDE_SIZE,
    VISUAL_ANIMATE_MOVEMENT,
    VISUAL_MAPTEXT,
    VISUAL_MAPTEXT_X,
    VISUAL_MAPTEXT_Y,
    VISUAL_MAPTEXT_WIDTH,
    VISUAL_MAPTEXT_HEIGHT,
    VISUAL_RENDER_TARGET,
    VISUAL_RENDER_SOURCE,
    VISUAL_SCREEN_LOC,
    VISUAL_OVERRIDE,
    VISUAL_DESC,
    VISUAL_SUFFIX,
    VISUAL_TEXT,
    VISUAL_GENDER,
    VISUAL_DENSITY,
    VISUAL_MOUSE_OPACITY,
    VISUAL_MOUSE_OVER_POINTER,
    VISUAL_MOUSE_DRAG_POINTER,
    VISUAL_MOUSE_DROP_POINTER,
    VISUAL_MOUSE_DROP_ZONE,
    VISUAL_FILTERS,
    VISUAL_UNDERLAYS,
    VISUAL_OVERLAYS,
    VISUAL_VERBS,
    VISUAL_HAS_OWN_DIR, /* hidden: as a child, it does not inherit its parent's dir */
    /* These belong to an object rather than to its appearance, and only visual_capture sets them. */
    VISUAL_STATE_START,
    VISUAL_CARDINAL_DIR,
    VISUAL_VIS_CONTENTS,
    VISUAL_PARTICLES,
    VISUAL_ANIMATION,
    VISUAL_VAR_COUNT,
};

/* List both after the module that declares /atom. */
extern const struct dm_module appearance_module, icon_module;

/* Create `runtime->appearances` after dm_vm_create and before any object; `vars` is copied. Call
 * appearance_context_release_values just before dm_vm_destroy, and appearance_context_destroy after it. */
struct appearance_context *appearance_context_create(struct dm_vm *vm, const struct var_context *vars);
void appearance_context_release_values(struct appearance_context *context);
void appearance_context_destroy(struct appearance_context *context);

/* Borrows a number or text var of `object`, such as VISUAL_DENSITY or VISUAL_DIR. */
dm_value visual_peek_var(struct dm_vm *vm, struct dm_object *object, enum visual_var var);
/* Assigns a var as DM code does, with the current stack as its origin. */
void visual_set_var(struct dm_vm *vm, struct dm_object *object, enum visual_var var, dm_value value);
/* Returns the innermost frame of `trace` in the project, with its stack. `trace` may be null. */
struct origin visual_convert_trace(struct dm_vm *vm, const struct dm_trace *trace);
/* Appends to `origins` the struct origin of the ordinary var `name` of `object`, if it is known. Its `constant` is the
 * assignment. */
void visual_list_var_origins(struct dm_vm *vm, struct dm_object *object, const char *name, GArray *origins);
/* Appends to the ordinary list `out` the verbs that `type` declares or inherits. */
void visual_list_default_verbs(struct dm_vm *vm, const struct dm_type *type, struct dm_list *out);
/* Returns the `loc` of the /image `image`, borrowed, or null. */
struct dm_object *visual_peek_image_loc(struct dm_object *image);

/* Returns a reference to what `object` looks like now. Unchanged objects of a type share one result. */
struct visual_state *visual_capture(struct dm_vm *vm, struct dm_object *object);
void visual_state_release(struct dm_vm *vm, struct visual_state *state);
/* Borrows a number or text var of a captured state, without converting it. */
dm_value visual_state_peek_var(const struct visual_state *state, enum visual_var var);

/* Borrows a tuple that is the same for all states with equal vars, whatever their origins. */
dm_value visual_state_peek_key(struct dm_vm *vm, struct visual_state *state);

/* An appearance in the engine's form, interned in the context's pool. The debug info has no id. */
struct converted_appearance {
    const struct appearance *appearance;
    const struct debug_info *debug_info;
};
/* Converts a captured state. The result is cached in `state`. It runs no DM code. */
struct converted_appearance visual_state_convert(struct dm_vm *vm, struct visual_state *state);
