#include "engine/base/path.h"

#include <glib.h>
#include <string.h>

struct path_resolver {
    struct vfs *vfs;
    GHashTable *directories; /* path -> (case-folded name -> GPtrArray of names, sorted) */
};

struct path_resolver *path_resolver_create(struct vfs *vfs)
{
    struct path_resolver *resolver = g_new(struct path_resolver, 1);
    resolver->vfs = vfs;
    resolver->directories = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    return resolver;
}

void path_resolver_destroy(struct path_resolver *resolver)
{
    if (!resolver)
        return;
    g_hash_table_unref(resolver->directories);
    g_free(resolver);
}

/* Also normalizes to NFC, since macOS stores file names in decomposed form. */
char *path_fold_case(const char *name)
{
    if (g_str_is_ascii(name) || !g_utf8_validate(name, -1, nullptr))
        return g_ascii_strdown(name, -1);
    g_autofree char *folded = g_utf8_casefold(name, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_DEFAULT_COMPOSE);
}

static void add_spelling(GHashTable *listing, const char *name)
{
    g_autofree char *folded = path_fold_case(name);
    GPtrArray *spellings = g_hash_table_lookup(listing, folded);
    if (!spellings) {
        spellings = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(listing, g_steal_pointer(&folded), spellings);
    }
    g_ptr_array_add(spellings, g_strdup(name));
}

static GHashTable *list_directory(struct path_resolver *resolver, const char *directory)
{
    GHashTable *listing = g_hash_table_lookup(resolver->directories, directory);
    if (listing)
        return listing;
    listing = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_hash_table_insert(resolver->directories, g_strdup(directory), listing);
    g_auto(GStrv) names = vfs_list_directory(resolver->vfs, *directory ? directory : ".");
    for (char **name = names; *name; name++)
        add_spelling(listing, *name);
    return listing;
}

struct path_search {
    struct path_resolver *resolver;
    enum file_kind required_kind;
    int remaining_attempts; /* bounds the search, which ".." could otherwise make exponential */
};

/* A directory tree from Windows may have both Icons/ and icons/, so each spelling is tried. */
static char *resolve_components(struct path_search *search, const char *path, char *const *components)
{
    if (!*components)
        return vfs_get_file_kind(search->resolver->vfs, path) == search->required_kind ? g_strdup(path) : nullptr;
    if (--search->remaining_attempts < 0 || (*path && vfs_get_file_kind(search->resolver->vfs, path) != FILE_DIRECTORY))
        return nullptr;
    g_autofree char *exact = g_build_filename(path, *components, nullptr);
    char *found = resolve_components(search, exact, components + 1);
    if (found)
        return found;
    g_autofree char *folded = path_fold_case(*components);
    const GPtrArray *spellings = g_hash_table_lookup(list_directory(search->resolver, path), folded);
    for (guint i = 0; spellings && i < spellings->len && !found; i++) {
        g_autofree char *other = g_build_filename(path, spellings->pdata[i], nullptr);
        if (strcmp(other, exact) != 0)
            found = resolve_components(search, other, components + 1);
    }
    return found;
}

static char *search_path(struct path_resolver *resolver, const char *directory, const char *path_text,
                         enum file_kind required_kind)
{
    g_autofree char *normalized = g_strdelimit(g_strdup(path_text), "\\", '/');
    const char *root = normalized[0] == '/' ? "/" : directory;
    g_autofree char *exact = g_build_filename(root, normalized, nullptr);
    if (vfs_get_file_kind(resolver->vfs, exact) == required_kind)
        return g_steal_pointer(&exact);
    g_auto(GStrv) components = g_strsplit(normalized, "/", -1);
    return resolve_components(
        &(struct path_search){.resolver = resolver, .required_kind = required_kind, .remaining_attempts = 1000}, root,
        components);
}

/* Resolving such a path depends on directories that a recording does not embed. */
static bool escapes_directory(const char *path_text)
{
    return path_text[0] == '/' || path_text[0] == '\\' || strstr(path_text, "..");
}

static char *resolve_path(struct path_resolver *resolver, const char *directory, const char *path_text,
                          enum file_kind required_kind)
{
    if (!escapes_directory(path_text))
        return search_path(resolver, directory, path_text, required_kind);
    const char *link_target = vfs_resolve_link(resolver->vfs, directory, path_text);
    if (link_target && vfs_get_file_kind(resolver->vfs, link_target) == required_kind)
        return g_strdup(link_target);
    char *found = search_path(resolver, directory, path_text, required_kind);
    if (found)
        vfs_add_link(resolver->vfs, directory, path_text, found);
    return found;
}

char *path_resolve_file(struct path_resolver *resolver, const char *directory, const char *path_text)
{
    return resolve_path(resolver, directory, path_text, FILE_REGULAR);
}

char *path_resolve_directory(struct path_resolver *resolver, const char *directory, const char *path_text)
{
    return resolve_path(resolver, directory, path_text, FILE_DIRECTORY);
}

bool path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

char *path_make_relative(const char *path, const char *directory)
{
    g_autofree char *target = g_canonicalize_filename(path, nullptr);
    g_autofree char *start = g_canonicalize_filename(directory, nullptr);
    GString *relative = g_string_new(nullptr);
    size_t prefix_length = strcmp(start, "/") == 0 ? 0 : strlen(start);
    while (prefix_length > 0 && (strncmp(target, start, prefix_length) != 0 || target[prefix_length] != '/')) {
        while (start[--prefix_length] != '/')
            continue;
        g_string_append(relative, "../");
    }
    return g_string_free(g_string_append(relative, target + prefix_length + 1), false);
}
