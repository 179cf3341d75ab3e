#include "engine/dm/library/files.h"

#include "engine/base/limits.h"
#include "engine/base/path.h"
#include "engine/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PATH_LENGTH = 4096, ENTRY_OVERHEAD = 128 };

/* A file in the memory layer. */
struct memory_file {
    char *path;
    GString *contents;
    dm_file_producer *producer; /* if it is set, it replaces `contents` */
    void *context;
};

/* A key is a case-folded path relative to `root`; that of the root itself is empty. */
struct dm_files {
    struct vfs *vfs;
    struct path_resolver *resolver;
    char *root;      /* absolute, without a trailing slash unless it is "/" */
    char *real_root; /* with links resolved; null if nothing may be read from disk */
    GPtrArray *resource_directories;
    GTree *written;           /* key -> struct memory_file */
    GHashTable *deleted;      /* the keys of the files and directory trees on disk that are hidden */
    GHashTable *placeholders; /* keys */
    GHashTable *resources;    /* name -> GBytes */
    GHashTable *disk_files;   /* relative path -> path on disk; a cache of the files that exist */
    size_t memory_size;
};

static void destroy_memory_file(void *pointer)
{
    struct memory_file *file = pointer;
    g_string_free(file->contents, true);
    g_free(file->path);
    g_free(file);
}

static int compare_keys(const void *a, const void *b, void *)
{
    return strcmp(a, b);
}

/* Returns `path` with its links resolved, or null. Free with g_free. A vfs in memory has no links. */
static char *resolve_links(const struct dm_files *files, const char *path)
{
    return vfs_is_in_memory(files->vfs) ? g_canonicalize_filename(path, "/") : realpath(path, nullptr);
}

struct dm_files *dm_files_create(struct vfs *vfs, const char *directory)
{
    struct dm_files *files = g_new(struct dm_files, 1);
    *files = (struct dm_files){
        .vfs = vfs,
        .resolver = path_resolver_create(vfs),
        .root = g_canonicalize_filename(directory ? directory : "/project", nullptr),
        .resource_directories = g_ptr_array_new_with_free_func(g_free),
        .written = g_tree_new_full(compare_keys, nullptr, g_free, destroy_memory_file),
        .deleted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
        .placeholders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
        .resources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref),
        .disk_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    files->real_root = directory ? resolve_links(files, files->root) : nullptr;
    return files;
}

void dm_files_destroy(struct dm_files *files)
{
    if (!files)
        return;
    g_hash_table_unref(files->disk_files);
    g_hash_table_unref(files->resources);
    g_hash_table_unref(files->placeholders);
    g_hash_table_unref(files->deleted);
    g_tree_destroy(files->written);
    g_ptr_array_unref(files->resource_directories);
    g_free(files->real_root);
    g_free(files->root);
    path_resolver_destroy(files->resolver);
    g_free(files);
}

/* Returns the part of `path` after `directory` and a slash, or null if it is not in that tree. Every
 * path is in the tree of the empty key. */
static const char *skip_directory(const char *path, const char *directory)
{
    const size_t length = strlen(directory);
    if (strncmp(path, directory, length) != 0)
        return nullptr;
    if (length == 0 || directory[length - 1] == '/' || path[length] == '\0')
        return path + length;
    return path[length] == '/' ? path + length + 1 : nullptr;
}

/* Returns `path` relative to the root and without dot components, or null if it is outside the project. */
static char *normalize_path(const struct dm_files *files, const char *path)
{
    const bool has_drive = g_ascii_isalpha(path[0]) && path[1] == ':';
    if (has_drive || strlen(path) > MAX_PATH_LENGTH)
        return nullptr;
    g_autofree char *slashed = g_strdelimit(g_strdup(path), "\\", '/');
    g_autofree char *absolute = g_canonicalize_filename(slashed, files->root);
    return g_strdup(skip_directory(absolute, files->root));
}

char *dm_files_get_key(const struct dm_files *files, const char *path)
{
    g_autofree char *relative = normalize_path(files, path);
    return relative ? path_fold_case(relative) : nullptr;
}

static bool is_inside_project(const struct dm_files *files, const char *disk_path)
{
    g_autofree char *real_path = resolve_links(files, disk_path);
    return real_path && skip_directory(real_path, files->real_root);
}

/* Returns the path on disk of the regular file at the normalized `relative`, or null; borrowed. */
static const char *find_disk_file(struct dm_files *files, const char *relative)
{
    const char *cached = g_hash_table_lookup(files->disk_files, relative);
    if (cached || !files->real_root)
        return cached;
    g_autofree char *path = path_resolve_file(files->resolver, files->root, relative);
    if (!path || !is_inside_project(files, path))
        return nullptr;
    g_hash_table_insert(files->disk_files, g_strdup(relative), path);
    files->memory_size += ENTRY_OVERHEAD + 2 * strlen(path);
    return g_steal_pointer(&path);
}

static char *find_disk_directory(struct dm_files *files, const char *relative)
{
    g_autofree char *path = files->real_root ? path_resolve_directory(files->resolver, files->root, relative) : nullptr;
    return path && is_inside_project(files, path) ? g_steal_pointer(&path) : nullptr;
}

static bool is_deleted(const struct dm_files *files, const char *key)
{
    g_autofree char *ancestor = g_strdup(key);
    for (char *end = strchr(ancestor, '\0'); end; end = strrchr(ancestor, '/')) {
        *end = '\0';
        if (g_hash_table_contains(files->deleted, ancestor))
            return true;
    }
    return g_hash_table_contains(files->deleted, "");
}

/* Returns `node` if it is a written file whose key starts with `prefix`, and otherwise null. */
static GTreeNode *filter_node(GTreeNode *node, const char *prefix)
{
    return node && g_str_has_prefix(g_tree_node_key(node), prefix) ? node : nullptr;
}

static char *get_directory_prefix(const char *key)
{
    return g_strconcat(key, *key ? "/" : "", nullptr);
}

static GTreeNode *find_first_written(const struct dm_files *files, const char *prefix)
{
    return filter_node(g_tree_lower_bound(files->written, prefix), prefix);
}

enum file_kind dm_files_get_kind(struct dm_files *files, const char *path)
{
    g_autofree char *relative = normalize_path(files, path);
    if (!relative || !*path)
        return FILE_MISSING;
    g_autofree char *key = path_fold_case(relative);
    g_autofree char *prefix = get_directory_prefix(key);
    if (g_tree_lookup(files->written, key))
        return FILE_REGULAR;
    if (find_first_written(files, prefix))
        return FILE_DIRECTORY;
    if (is_deleted(files, key))
        return FILE_MISSING;
    if (find_disk_file(files, relative) || g_hash_table_contains(files->placeholders, key))
        return FILE_REGULAR;
    g_autofree char *directory = find_disk_directory(files, relative);
    return directory ? FILE_DIRECTORY : FILE_MISSING;
}

void dm_files_add_placeholder(struct dm_files *files, const char *path)
{
    char *key = dm_files_get_key(files, path);
    if (key)
        g_hash_table_add(files->placeholders, key);
}

static GBytes *load_disk_file(struct dm_files *files, const char *disk_path)
{
    return disk_path ? vfs_load_file(files->vfs, disk_path, LIMIT_TEXT_BYTES) : nullptr;
}

static GBytes *copy_contents(const GString *contents)
{
    return g_bytes_new_take(g_memdup2(contents->str, contents->len + 1), contents->len);
}

GBytes *dm_files_read(struct dm_files *files, const char *path)
{
    g_autofree char *relative = normalize_path(files, path);
    if (!relative)
        return nullptr;
    g_autofree char *key = path_fold_case(relative);
    const struct memory_file *file = g_tree_lookup(files->written, key);
    if (file)
        return file->producer ? file->producer(file->context) : copy_contents(file->contents);
    if (is_deleted(files, key))
        return nullptr;
    GBytes *contents = load_disk_file(files, find_disk_file(files, relative));
    return !contents && g_hash_table_contains(files->placeholders, key) ? g_bytes_new_static("", 0) : contents;
}

/* `names` maps a case-folded name to its spelling. */
static void add_written_names(const struct dm_files *files, const char *key, GHashTable *names)
{
    g_autofree char *prefix = get_directory_prefix(key);
    for (GTreeNode *node = find_first_written(files, prefix); node;
         node = filter_node(g_tree_node_next(node), prefix)) {
        const char *rest = ((const struct memory_file *)g_tree_node_value(node))->path;
        for (const char *slash = strchr(prefix, '/'); slash; slash = strchr(slash + 1, '/'))
            rest += strcspn(rest, "/") + 1;
        char *name = g_strndup(rest, strcspn(rest, "/") + 1);
        g_hash_table_replace(names, path_fold_case(name), name);
    }
}

static void add_disk_names(struct dm_files *files, const char *relative, GHashTable *names)
{
    g_autofree char *directory = find_disk_directory(files, relative);
    if (!directory)
        return;
    g_auto(GStrv) entries = vfs_list_directory(files->vfs, directory);
    for (char **entry = entries; *entry; entry++) {
        g_autofree char *disk_path = g_build_filename(directory, *entry, nullptr);
        g_autofree char *key = dm_files_get_key(files, disk_path);
        const enum file_kind kind = vfs_get_file_kind(files->vfs, disk_path);
        if ((kind != FILE_REGULAR && kind != FILE_DIRECTORY) || !key || is_deleted(files, key) ||
            !is_inside_project(files, disk_path))
            continue;
        char *name = g_strconcat(*entry, kind == FILE_DIRECTORY ? "/" : "", nullptr);
        g_hash_table_replace(names, path_fold_case(name), name);
    }
}

char **dm_files_list(struct dm_files *files, const char *directory)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *relative = normalize_path(files, directory);
    if (relative) {
        g_autofree char *key = path_fold_case(relative);
        add_written_names(files, key, names);
        add_disk_names(files, relative, names);
    }
    guint count;
    g_autofree void **keys = g_hash_table_get_keys_as_array(names, &count);
    qsort((void *)keys, count, sizeof *keys, text_compare_indirect);
    char **sorted = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++)
        sorted[i] = g_strdup(g_hash_table_lookup(names, keys[i]));
    return sorted;
}

static size_t measure_file(const struct memory_file *file)
{
    return ENTRY_OVERHEAD + 2 * strlen(file->path) + file->contents->len;
}

/* A file cannot replace a directory, or be inside another file. */
static bool can_create_file(struct dm_files *files, const char *relative)
{
    if (!*relative || dm_files_get_kind(files, relative) == FILE_DIRECTORY)
        return false;
    g_autofree char *ancestor = g_strdup(relative);
    enum file_kind kind = FILE_MISSING;
    for (char *slash = strrchr(ancestor, '/'); slash && kind == FILE_MISSING; slash = strrchr(ancestor, '/')) {
        *slash = '\0';
        kind = dm_files_get_kind(files, ancestor);
    }
    return kind != FILE_REGULAR;
}

static struct memory_file *create_memory_file(struct dm_files *files, const char *relative, bool keeps_contents)
{
    g_autoptr(GBytes) contents = keeps_contents ? dm_files_read(files, relative) : nullptr;
    const char *disk_path = find_disk_file(files, relative);
    struct memory_file *file = g_new0(struct memory_file, 1);
    file->path = g_strdup(disk_path ? skip_directory(disk_path, files->root) : relative);
    file->contents = contents
                         ? g_string_new_len(g_bytes_get_data(contents, nullptr), (gssize)g_bytes_get_size(contents))
                         : g_string_new(nullptr);
    g_tree_insert(files->written, path_fold_case(relative), file);
    files->memory_size += measure_file(file);
    return file;
}

bool dm_files_write(struct dm_files *files, const char *path, const void *data, size_t size, bool should_append)
{
    g_autofree char *relative = normalize_path(files, path);
    if (!relative)
        return false;
    g_autofree char *key = path_fold_case(relative);
    struct memory_file *file = g_tree_lookup(files->written, key);
    if (!file && !can_create_file(files, relative))
        return false;
    if (!file)
        file = create_memory_file(files, relative, should_append);
    files->memory_size -= measure_file(file);
    g_autoptr(GBytes) produced = file->producer && should_append ? file->producer(file->context) : nullptr;
    if (produced)
        g_string_append_len(file->contents, g_bytes_get_data(produced, nullptr), (gssize)g_bytes_get_size(produced));
    file->producer = nullptr;
    if (!should_append) {
        g_string_free(file->contents, true);
        file->contents = g_string_sized_new(size);
    }
    if (size > 0)
        g_string_append_len(file->contents, data, (gssize)size);
    files->memory_size += measure_file(file);
    return true;
}

static struct memory_file *find_written(const struct dm_files *files, const char *path)
{
    g_autofree char *key = dm_files_get_key(files, path);
    return key ? g_tree_lookup(files->written, key) : nullptr;
}

bool dm_files_write_deferred(struct dm_files *files, const char *path, dm_file_producer *producer, void *context)
{
    if (!dm_files_write(files, path, "", 0, false))
        return false;
    struct memory_file *file = find_written(files, path);
    file->producer = producer;
    file->context = context;
    return true;
}

void *dm_files_get_deferred_context(const struct dm_files *files, const char *path)
{
    const struct memory_file *file = find_written(files, path);
    return file && file->producer ? file->context : nullptr;
}

static void remove_written(struct dm_files *files, const char *key)
{
    const struct memory_file *file = g_tree_lookup(files->written, key);
    files->memory_size -= file ? measure_file(file) : 0;
    g_tree_remove(files->written, key);
}

bool dm_files_delete(struct dm_files *files, const char *path)
{
    const bool is_tree = g_str_has_suffix(path, "/") || g_str_has_suffix(path, "\\");
    if (dm_files_get_kind(files, path) != (is_tree ? FILE_DIRECTORY : FILE_REGULAR))
        return false;
    char *key = dm_files_get_key(files, path);
    g_autofree char *prefix = get_directory_prefix(key);
    remove_written(files, key);
    for (GTreeNode *node = find_first_written(files, prefix); node; node = find_first_written(files, prefix))
        remove_written(files, g_tree_node_key(node));
    const size_t size = ENTRY_OVERHEAD + strlen(key);
    files->memory_size += g_hash_table_add(files->deleted, key) ? size : 0;
    return true;
}

size_t dm_files_get_memory_size(const struct dm_files *files)
{
    return files->memory_size;
}

char **dm_files_list_written(const struct dm_files *files)
{
    char **paths = g_new0(char *, g_tree_nnodes(files->written) + 1);
    char **next = paths;
    for (GTreeNode *node = g_tree_node_first(files->written); node; node = g_tree_node_next(node))
        *next++ = g_strdup(((const struct memory_file *)g_tree_node_value(node))->path);
    return paths;
}

void dm_files_add_resource_directory(struct dm_files *files, const char *directory)
{
    char *relative = normalize_path(files, directory);
    if (relative)
        g_ptr_array_add(files->resource_directories, relative);
}

char *dm_files_find_resource(struct dm_files *files, const char *name)
{
    const GPtrArray *directories = files->resource_directories;
    const char *disk_path = nullptr;
    for (guint i = 0; i <= directories->len && !disk_path; i++) {
        g_autofree char *path = g_build_filename(i ? directories->pdata[i - 1] : "", name, nullptr);
        g_autofree char *relative = normalize_path(files, path);
        disk_path = relative ? find_disk_file(files, relative) : nullptr;
    }
    return g_strdup(disk_path);
}

GBytes *dm_files_read_resource(struct dm_files *files, const char *name)
{
    GBytes *contents = g_hash_table_lookup(files->resources, name);
    if (contents)
        return g_bytes_ref(contents);
    g_autofree char *disk_path = dm_files_find_resource(files, name);
    return load_disk_file(files, disk_path);
}

char *dm_files_add_resource_contents(struct dm_files *files, const char *path, GBytes *contents)
{
    g_autoptr(GBytes) existing = dm_files_read_resource(files, path);
    if (existing && g_bytes_equal(existing, contents))
        return g_strdup(path);
    g_autofree char *hash = existing ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, contents) : nullptr;
    char *name = hash ? g_strconcat(hash, "/", path, nullptr) : g_strdup(path);
    if (g_hash_table_replace(files->resources, g_strdup(name), g_bytes_ref(contents)))
        files->memory_size += ENTRY_OVERHEAD + strlen(name) + g_bytes_get_size(contents);
    return name;
}

char *dm_files_add_resource(struct dm_files *files, const char *path)
{
    if (dm_files_get_kind(files, path) != FILE_REGULAR)
        return nullptr;
    g_autofree char *relative = normalize_path(files, path);
    g_autofree char *key = path_fold_case(relative);
    if (!g_tree_lookup(files->written, key) && !g_hash_table_contains(files->resources, relative))
        return g_steal_pointer(&relative);
    g_autoptr(GBytes) contents = dm_files_read(files, path);
    return contents ? dm_files_add_resource_contents(files, relative, contents) : nullptr;
}
