/* Keeps the directories of the user's machine out of an export. */
#pragma once

#include "engine/image/icon_cache.h"
#include "engine/world/origin.h"

/* Appends what origin_format_long does, with each absolute path reduced to its base name. */
void export_append_origin(GString *out, const struct origin *origin);

/* Renames each icon of `icons` whose name is an absolute path to external/BASE_NAME, wherever the
 * scene `text` refers to it. */
void export_rename_absolute_icons(GString *text, const struct icon_cache *icons);
