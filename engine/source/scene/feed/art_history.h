/* The later versions of a live feed's image files, for a recording, which has one version for each
 * path. They are stored in a JSON Lines file that is named after the feed, with `.art` appended.
 * Each line is {"line": N, "icon": NAME, "base64": BYTES}, in order of the feed's line N. */
#pragma once

#include "engine/source/source.h"

struct art_version {
    uint32_t line_number; /* of the feed's line after which the file was read */
    char *icon_name;
    GBytes *bytes;
};

/* Adds a version to the captured files of `source`, if it has a vfs. Null `bytes` is an empty file. */
void art_history_append(const struct source *source, uint32_t line_number, const char *icon_name, GBytes *bytes);

/* Returns whether the feed `source` is in a recording that contains its art history. */
bool art_history_is_embedded(const struct source *source);
/* Returns the art history of `source`, as struct art_version, or null if a line is invalid. A last
 * line without a terminator is truncated, and is ignored. Free with g_array_unref. */
GArray *art_history_read(const struct source *source, GError **error);
