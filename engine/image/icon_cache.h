/* Owns a source's icons, and opens each file once. */
#pragma once

#include "engine/base/warnings.h"
#include "engine/image/icon.h"

struct icon_cache;

/* Borrows `warnings` and `vfs`. */
struct icon_cache *icon_cache_create(struct warnings *warnings, struct vfs *vfs);
void icon_cache_destroy(struct icon_cache *cache);

/* Adds a search directory. Directories are searched in insertion order. */
void icon_cache_add_directory(struct icon_cache *cache, const char *directory);

/* The prefix of the names generated for anonymous icons, which are never suggested. */
#define ICON_GENERATED_NAME_PREFIX "inline-"

/* Takes ownership of `icon` and returns it. If `should_index_name` is set, icon_cache_open finds it
 * by name before searching for a file. */
struct icon *icon_cache_insert(struct icon_cache *cache, struct icon *icon, bool should_index_name);
/* Reserves `pixel_count` pixels for an icon that is about to be generated. Returns false if the
 * total would exceed LIMIT_PIXELS. Icon files are not counted, since they are decoded on demand. */
bool icon_cache_reserve_pixels(struct icon_cache *cache, int64_t pixel_count);

/* Returns the icon that was inserted under `name`, or null. */
struct icon *icon_cache_lookup_name(const struct icon_cache *cache, const char *name);

/* Returns the icon that `path_text` refers to, resolved as by path_resolve_file in the cache's
 * directories and then in `fallback_directory`, which may be null. Never returns null: a missing
 * icon has an error (see icon_get_error), and adds a warning at `location`. */
struct icon *icon_cache_open(struct icon_cache *cache, const char *path_text, const char *fallback_directory,
                             struct source_location location);

/* Adds a warning for each file that is known to be corrupt, at the location of its first
 * reference. */
void icon_cache_report_errors(struct icon_cache *cache);

size_t icon_cache_get_count(const struct icon_cache *cache);
struct icon *icon_cache_get_icon(const struct icon_cache *cache, size_t index);
