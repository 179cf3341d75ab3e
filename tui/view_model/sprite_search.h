/* Finds sprites by id, name or icon state. */
#pragma once

#include "tui/view_model/view_model.h"

enum { SPRITE_SEARCH_MAX_LEVEL_RESULTS = 1000 };

/* Returns the ids that match `text` case-insensitively: first the one that `why` would resolve,
 * then the others in draw order. On a map, searches the atoms of the entire level, sorts them by
 * distance from the cursor and returns at most SPRITE_SEARCH_MAX_LEVEL_RESULTS. Returns null and
 * sets `error` if nothing matches. Free with g_ptr_array_unref. */
GPtrArray *sprite_search_find_ids(struct view_model *model, const char *text, GError **error);

/* Returns true if the id, name or icon state of `sprite` contains `text`, ignoring case. */
bool sprite_search_matches(const struct composed_frame *composed, sprite_id sprite, const char *text);
