/* Resolves names that only a search of the screen can; see also world_find_sprite. */
#pragma once

#include "engine/world/world.h"

/* Like world_find_sprite, but if no atom matches `text`, it may be the icon state or the name of a child of any atom on
 * the screen. */
bool world_find_sprite_or_child(const struct world *world, const char *text, struct appearance_path *path,
                                GError **error);
