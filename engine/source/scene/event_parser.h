/* Parses a scene's `events`. */
#pragma once

#include "engine/source/scene/scene_parser.h"

/* Parses the events in `list`, which may be null and in any order. Their `spawn` lists must have
 * passed limit_checker_check_values. */
bool scene_parse_events(struct scene_parser *parser, const struct document_value *list, GError **error);

/* Parses a session line after the first: an event, which may contain a full frame under `atoms`. */
bool scene_parse_feed_line(struct scene_parser *parser, const struct document_value *map, GError **error);
