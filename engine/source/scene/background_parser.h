/* Parses a scene's `picture` key: two image files, and shapes painted over them. */
#pragma once

#include "engine/source/scene/scene_parser.h"

/* Returns the background image, allocated in `arena`, or null on error. */
const struct background_image *scene_parse_background(const struct scene_parser *parser, struct arena *arena,
                                                      const struct document_value *map, GError **error);
