#include "engine/image/icon_cache.h"

#include "engine/base/limits.h"
#include "engine/base/path.h"
#include "engine/base/spelling_match.h"
#include "engine/base/text.h"

#include <string.h>

/* An icon that was opened from disk, and the location of its first reference. */
struct opened_file {
    struct icon *icon;
    struct source_location location;
};

struct icon_cache {
    struct warnings *warnings;
    struct vfs *vfs;
    struct path_resolver *resolver;
    struct arena *arena;
    GPtrArray *directories;
    GPtrArray *icons;
    GPtrArray *names;         /* the keys of `by_name`, in insertion order */
    GArray *opened_files;     /* of struct opened_file */
    GHashTable *by_name;      /* the icons inserted by name */
    GHashTable *by_path;      /* by canonical path */
    GHashTable *missing;      /* by path text */
    GHashTable *by_directory; /* fallback directory -> (path text -> icon) */
    GHashTable *listings;     /* fallback directory and subdirectory -> GArray of struct spelling_candidate */
    int64_t reserved_pixels;
};

static char *copy_string(struct icon_cache *cache, const char *text)
{
    return text ? arena_strndup(cache->arena, text, strlen(text)) : nullptr;
}

struct icon_cache *icon_cache_create(struct warnings *warnings, struct vfs *vfs)
{
    struct icon_cache *cache = g_new(struct icon_cache, 1);
    *cache = (struct icon_cache){
        .warnings = warnings,
        .vfs = vfs,
        .resolver = path_resolver_create(vfs),
        .arena = arena_create(),
        .directories = g_ptr_array_new(),
        .icons = g_ptr_array_new_with_free_func((GDestroyNotify)icon_destroy),
        .names = g_ptr_array_new(),
        .opened_files = g_array_new(false, false, sizeof(struct opened_file)),
        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .by_path = g_hash_table_new(g_str_hash, g_str_equal),
        .listings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
        .missing = g_hash_table_new(g_str_hash, g_str_equal),
        .by_directory = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, (GDestroyNotify)g_hash_table_unref),
    };
    return cache;
}

void icon_cache_destroy(struct icon_cache *cache)
{
    if (!cache)
        return;
    path_resolver_destroy(cache->resolver);
    g_ptr_array_unref(cache->directories);
    g_ptr_array_unref(cache->icons);
    g_ptr_array_unref(cache->names);
    g_array_unref(cache->opened_files);
    g_hash_table_unref(cache->by_name);
    g_hash_table_unref(cache->by_path);
    g_hash_table_unref(cache->missing);
    g_hash_table_unref(cache->listings);
    g_hash_table_unref(cache->by_directory);
    arena_destroy(cache->arena);
    g_free(cache);
}

void icon_cache_add_directory(struct icon_cache *cache, const char *directory)
{
    g_ptr_array_add(cache->directories, copy_string(cache, directory));
}

struct icon *icon_cache_insert(struct icon_cache *cache, struct icon *icon, bool should_index_name)
{
    g_ptr_array_add(cache->icons, icon);
    if (should_index_name) {
        char *name = copy_string(cache, icon_get_name(icon));
        if (!g_str_has_prefix(name, ICON_GENERATED_NAME_PREFIX))
            g_ptr_array_add(cache->names, name);
        g_hash_table_insert(cache->by_name, name, icon);
    }
    return icon;
}

bool icon_cache_reserve_pixels(struct icon_cache *cache, int64_t pixel_count)
{
    if (pixel_count > LIMIT_PIXELS - cache->reserved_pixels)
        return false;
    cache->reserved_pixels += pixel_count;
    return true;
}

struct icon *icon_cache_lookup_name(const struct icon_cache *cache, const char *name)
{
    return g_hash_table_lookup(cache->by_name, name);
}

/* Returns the search directory at `index`, or null past the last one. */
static const char *get_search_directory(const struct icon_cache *cache, const char *fallback_directory, size_t index)
{
    if (index < cache->directories->len)
        return g_ptr_array_index(cache->directories, index);
    return index == cache->directories->len ? fallback_directory : nullptr;
}

static char *find_file(struct icon_cache *cache, const char *path_text, const char *fallback_directory)
{
    char *path = nullptr;
    for (size_t i = 0; !path && get_search_directory(cache, fallback_directory, i); i++)
        path = path_resolve_file(cache->resolver, get_search_directory(cache, fallback_directory, i), path_text);
    return path;
}

static struct icon *open_file(struct icon_cache *cache, const char *path_text, const char *path,
                              struct source_location location)
{
    g_autofree char *canonical = g_canonicalize_filename(path, nullptr);
    struct icon *icon = g_hash_table_lookup(cache->by_path, canonical);
    if (icon)
        return icon;
    icon = icon_cache_insert(cache, icon_create_from_file(path_text, cache->vfs, path), false);
    g_hash_table_insert(cache->by_path, copy_string(cache, canonical), icon);
    location.file = copy_string(cache, location.file);
    const struct opened_file opened = {icon, location};
    g_array_append_val(cache->opened_files, opened);
    return icon;
}

/* Adds to `names` the icon files in the subdirectory `prefix` of `directory`. */
static void list_files(struct icon_cache *cache, const char *directory, const char *prefix, GPtrArray *names)
{
    g_autofree char *path = path_resolve_directory(cache->resolver, directory, *prefix ? prefix : ".");
    g_auto(GStrv) listing = path ? vfs_list_directory(cache->vfs, path) : nullptr;
    for (char **name = listing; name && *name; name++)
        if (path_has_extension(*name, ".dmi") || path_has_extension(*name, ".png"))
            g_ptr_array_add(names, arena_strndup(cache->arena, *name, strlen(*name)));
}

/* Returns the sorted icon files in the subdirectory `prefix` of every search directory. */
static const GArray *get_listing(struct icon_cache *cache, const char *prefix, const char *fallback_directory)
{
    g_autofree char *key = g_strconcat(prefix, "\n", fallback_directory, nullptr);
    GArray *listing = g_hash_table_lookup(cache->listings, key);
    if (listing)
        return listing;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; get_search_directory(cache, fallback_directory, i); i++)
        list_files(cache, get_search_directory(cache, fallback_directory, i), prefix, names);
    g_ptr_array_sort(names, text_compare_indirect);
    listing = g_array_new(false, false, sizeof(struct spelling_candidate));
    for (guint i = 0; i < names->len; i++) {
        const struct spelling_candidate candidate = spelling_candidate_create(names->pdata[i]);
        g_array_append_val(listing, candidate);
    }
    g_hash_table_insert(cache->listings, g_steal_pointer(&key), listing);
    return listing;
}

/* Returns the file in the same directory of which `path_text` may be a misspelling, or null. */
static char *find_nearest_file(struct icon_cache *cache, const char *path_text, const char *fallback_directory)
{
    const char *base = path_text + strlen(path_text);
    while (base > path_text && base[-1] != '/' && base[-1] != '\\')
        base--;
    g_autofree char *prefix = g_strndup(path_text, (gsize)(base - path_text));
    const GArray *listing = get_listing(cache, prefix, fallback_directory);
    struct spelling_match match = {.word = base};
    spelling_match_add_candidates(&match, (const void *)listing->data, listing->len);
    return match.best ? g_strconcat(prefix, match.best, nullptr) : nullptr;
}

static struct icon *open_missing(struct icon_cache *cache, const char *path_text, const char *fallback_directory,
                                 struct source_location location)
{
    struct spelling_match match = {.word = path_text};
    for (guint i = 0; i < cache->names->len; i++)
        spelling_match_add_candidate(&match, g_ptr_array_index(cache->names, i));
    g_autofree char *file = find_nearest_file(cache, path_text, fallback_directory);
    g_autofree char *suggested_path = file ? find_file(cache, file, fallback_directory) : nullptr;
    if (file && !g_str_equal(file, path_text))
        spelling_match_add_candidate(&match, file);
    /* Captures the name, so that a recording produces the same suggestion. */
    if (suggested_path && cache->vfs)
        vfs_add_file(cache->vfs, suggested_path, nullptr);

    if (match.best)
        warnings_add_problem(cache->warnings, LOAD_MISSING_ICON, path_text, location,
                             "icon '%s' was not found; did you mean '%s'?", path_text, match.best);
    else
        warnings_add_problem(cache->warnings, LOAD_MISSING_ICON, path_text, location, "icon '%s' was not found",
                             path_text);
    return icon_cache_insert(cache, icon_create_missing(path_text, match.best), false);
}

static GHashTable *get_directory_table(struct icon_cache *cache, const char *fallback_directory)
{
    const char *key = fallback_directory ? fallback_directory : "";
    GHashTable *table = g_hash_table_lookup(cache->by_directory, key);
    if (!table) {
        table = g_hash_table_new(g_str_hash, g_str_equal);
        g_hash_table_insert(cache->by_directory, copy_string(cache, key), table);
    }
    return table;
}

/* A name that is missing from several directories yields one icon and one warning. */
static struct icon *open_uncached(struct icon_cache *cache, const char *path_text, const char *fallback_directory,
                                  struct source_location location)
{
    g_autofree char *path = find_file(cache, path_text, fallback_directory);
    if (path)
        return open_file(cache, path_text, path, location);
    struct icon *icon = g_hash_table_lookup(cache->missing, path_text);
    if (!icon) {
        icon = open_missing(cache, path_text, fallback_directory, location);
        g_hash_table_insert(cache->missing, copy_string(cache, path_text), icon);
    }
    return icon;
}

struct icon *icon_cache_open(struct icon_cache *cache, const char *path_text, const char *fallback_directory,
                             struct source_location location)
{
    struct icon *icon = icon_cache_lookup_name(cache, path_text);
    if (icon)
        return icon;
    GHashTable *opened = get_directory_table(cache, fallback_directory);
    icon = g_hash_table_lookup(opened, path_text);
    if (!icon) {
        icon = open_uncached(cache, path_text, fallback_directory, location);
        g_hash_table_insert(opened, copy_string(cache, path_text), icon);
    }
    return icon;
}

void icon_cache_report_errors(struct icon_cache *cache)
{
    for (guint i = 0; i < cache->opened_files->len; i++) {
        const struct opened_file *file = &g_array_index(cache->opened_files, struct opened_file, i);
        const char *error_message = icon_peek_error(file->icon);
        if (error_message)
            warnings_add_problem(cache->warnings, LOAD_MISSING_ICON, icon_get_name(file->icon), file->location,
                                 "icon '%s' %s", icon_get_name(file->icon), error_message);
    }
}

size_t icon_cache_get_count(const struct icon_cache *cache)
{
    return cache->icons->len;
}

struct icon *icon_cache_get_icon(const struct icon_cache *cache, size_t index)
{
    return g_ptr_array_index(cache->icons, index);
}
