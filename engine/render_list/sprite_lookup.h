/* Converts sprites to ids, appearance paths and origins, and back. */
#pragma once

#include "engine/render_list/render_list.h"

void render_list_get_path(const struct render_list *list, sprite_id id, struct appearance_path *path);
/* Appends the user-visible id of `sprite` to `out`. world_find_sprite parses such an id. */
void render_list_format_id(const struct render_list *list, sprite_id sprite, GString *out);
/* Returns the first sprite at `path` whose index is at least `start`, or NO_SPRITE. An atom with
 * several owners has several sprites. */
sprite_id render_list_find_sprite(const struct render_list *list, const struct appearance_path *path, sprite_id start);
/* Returns an array that maps each sprite to the first sprite with the same appearance path. Free
 * with g_free. */
sprite_id *render_list_map_first_instances(const struct render_list *list);
/* Returns where `var` was set on `sprite` itself. */
struct origin render_list_get_origin(const struct render_list *list, sprite_id sprite, enum var var);
/* Returns the sprite whose declared `layer`, `plane` or `blend_mode` determines the resolved value
 * for `id`. For `priority`, `number` and the other atom vars, returns the root; for any other
 * `var`, the sprite itself. */
sprite_id render_list_find_defining_sprite(const struct render_list *list, sprite_id id, enum var var);

/* Sets `error` to report that `sprite` makes the frame exceed `limit`. Always returns false. */
bool render_list_set_limit_error(const struct render_list *list, sprite_id sprite, const char *message, int limit,
                                 GError **error);
