/* What-if edits: vars that the user has overridden, in every frame of any source. */
#pragma once

#include "engine/world/world.h"

struct edits;

/* "--eye X,Y" is also an edit: it sets `viewer.eye`, and its origin is reported under this name. */
#define EYE_EDIT_OPTION "--eye"

/* "--hide TYPE,..." is also an edit: it adds to `world.hidden_types`, and its var is VAR_NONE. */
#define HIDE_EDIT_OPTION "--hide"

/* An edit of `screen.height`, `screen.anchor` or `map.icon_size` moves the atoms that were placed
 * on tiles, unless its text has this prefix. */
#define EDIT_KEEP_POSITIONS "keep-positions:"

struct edits *edits_create(void);
void edits_destroy(struct edits *edits);

/* Adds the edit `text`, of the form `SPRITE.VAR=VALUE`, where SPRITE may also be viewer, screen,
 * map or windows. The sprite, the var and the value are validated against `world`. A value that
 * starts with [ or { is YAML. */
bool edits_add(struct edits *edits, const struct world *world, const char *text, GError **error);
/* Removes all but the first `count` edits. */
void edits_truncate(struct edits *edits, size_t count);
/* Like edits_truncate, but returns the removed edits for edits_reattach. Free with g_ptr_array_unref. */
GPtrArray *edits_detach(struct edits *edits, size_t count);
/* Moves the `removed` edits to the end of `edits`. */
void edits_reattach(struct edits *edits, GPtrArray *removed);

/* Returns whether `text` has the form NAME=VALUE, and so names no sprite. */
bool edit_lacks_sprite_name(const char *text);

size_t edits_get_count(const struct edits *edits);
/* Returns the original text of the edit at `index`. */
const char *edits_get_text(const struct edits *edits, size_t index);
/* Returns VAR_NONE for an edit that hides types. */
enum var edits_get_var(const struct edits *edits, size_t index);

/* Applies to `settings` only the edits that move tiles. Returns false if there are none. */
bool edits_apply_tile_edits(const struct edits *edits, struct settings *settings);

/* Returns `world` with `edits` applied after any edits that it already has. An edit whose sprite is
 * not in this frame has no effect. Fast enough to call in every step. Release the result with
 * edits_release. */
struct world edits_apply(const struct edits *edits, const struct world *world);
/* Applies the last edit to `edited`, which edits_apply returned before that edit was added. */
void edits_apply_last(const struct edits *edits, struct world *edited);
void edits_release(struct world *edited);
