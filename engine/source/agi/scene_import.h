/* Imports an AGI game's pictures and views into a scene. */
#pragma once

#include "engine/source/source.h"

/* Both functions parse `map` as `{game: DIRECTORY, number: N}`, where DIRECTORY is relative to the
 * directory of `source`. */
const struct background_image *agi_import_picture(const struct source *source, const struct document_value *map,
                                                  struct arena *arena, GError **error);
struct icon *agi_import_icon(const struct source *source, const struct document_value *map, const char *name,
                             GError **error);
