/* Parses the `animate` and `flick` events. Each function receives the `map` of one call, and the
 * `path` of the appearance that its `id` names. */
#pragma once

#include "engine/source/scene/scene_parser.h"

/* A null `path` animates the viewer, as BYOND's animate(client) does. */
bool scene_parse_animate(struct scene_parser *parser, const struct appearance_path *path,
                         const struct document_value *map, GError **error);
bool scene_parse_flick(struct scene_parser *parser, const struct appearance_path *path,
                       const struct document_value *map, GError **error);

/* Sets the start time of the icon state of `appearance` to `time`, unless `previous`, which may be
 * null, already shows that state. */
void scene_set_state_start_time(struct appearance *appearance, const struct appearance *previous, double time);
