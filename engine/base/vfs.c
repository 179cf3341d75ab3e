#include "engine/base/vfs.h"

#include "engine/base/limits.h"
#include "engine/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct vfs {
    bool is_in_memory;
    bool (*should_capture)(GBytes *contents); /* null captures every file */
    GPtrArray *captured;                      /* struct captured_file */
    GHashTable *by_path;                      /* the entries of `captured` that are not links */
    GHashTable *links;                        /* the links, keyed by make_link_key */
    GHashTable *directories; /* directory path -> set of names, for the files that are not read from disk */
    GHashTable *overrides;   /* path -> GBytes, or null for a missing file; null unless it is an overlay */
    GSList *chunks;          /* the chunks in `captured` that have not been released */
};

static void destroy_captured_file(void *data)
{
    struct captured_file *file = data;
    g_bytes_unref(file->bytes);
    g_free(file->path);
    g_free(file->path_text);
    g_free(file->base_directory);
    g_free(file);
}

struct vfs *vfs_create(void)
{
    struct vfs *vfs = g_rc_box_new0(struct vfs);
    vfs->captured = g_ptr_array_new_with_free_func(destroy_captured_file);
    vfs->by_path = g_hash_table_new(g_str_hash, g_str_equal);
    vfs->links = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    vfs->directories = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    return vfs;
}

struct vfs *vfs_create_filtered(bool (*should_capture)(GBytes *contents))
{
    struct vfs *vfs = vfs_create();
    vfs->should_capture = should_capture;
    return vfs;
}

struct vfs *vfs_create_in_memory(void)
{
    struct vfs *vfs = vfs_create();
    vfs->is_in_memory = true;
    return vfs;
}

static bool reject_contents(GBytes *)
{
    return false;
}

struct vfs *vfs_create_overlay(void)
{
    struct vfs *vfs = vfs_create_filtered(reject_contents);
    vfs->overrides = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    return vfs;
}

struct vfs *vfs_ref(struct vfs *vfs)
{
    return vfs ? g_rc_box_acquire(vfs) : nullptr;
}

static void clear_vfs(void *data)
{
    struct vfs *vfs = data;
    g_slist_free(vfs->chunks);
    g_clear_pointer(&vfs->overrides, g_hash_table_unref);
    g_hash_table_unref(vfs->directories);
    g_hash_table_unref(vfs->links);
    g_hash_table_unref(vfs->by_path);
    g_ptr_array_unref(vfs->captured);
}

void vfs_unref(struct vfs *vfs)
{
    if (vfs)
        g_rc_box_release_full(vfs, clear_vfs);
}

bool vfs_is_in_memory(const struct vfs *vfs)
{
    return vfs && vfs->is_in_memory;
}

static void *lookup_path(GHashTable *table, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, nullptr);
    return g_hash_table_lookup(table, absolute);
}

/* Returns whether `path` is overridden, and if so stores its contents or null in `bytes`. */
static bool find_override(const struct vfs *vfs, const char *path, GBytes **bytes)
{
    g_autofree char *absolute = vfs && vfs->overrides ? g_canonicalize_filename(path, nullptr) : nullptr;
    return absolute && g_hash_table_lookup_extended(vfs->overrides, absolute, nullptr, (void **)bytes);
}

enum file_kind vfs_get_file_kind(const struct vfs *vfs, const char *path)
{
    struct stat status;
    GBytes *bytes;
    if (vfs && vfs->overrides && lookup_path(vfs->directories, path))
        return FILE_DIRECTORY;
    if (find_override(vfs, path, &bytes)) {
        errno = ENOENT;
        return bytes ? FILE_REGULAR : FILE_MISSING;
    }
    if (vfs_is_in_memory(vfs)) {
        const enum file_kind kind = lookup_path(vfs->by_path, path)       ? FILE_REGULAR
                                    : lookup_path(vfs->directories, path) ? FILE_DIRECTORY
                                                                          : FILE_MISSING;
        errno = ENOENT;
        return kind;
    }
    if (stat(path, &status) != 0)
        return vfs && lookup_path(vfs->by_path, path) ? FILE_REGULAR : FILE_MISSING;
    return S_ISREG(status.st_mode) ? FILE_REGULAR : S_ISDIR(status.st_mode) ? FILE_DIRECTORY : FILE_SPECIAL;
}

char **vfs_list_directory(const struct vfs *vfs, const char *directory)
{
    GPtrArray *names = g_ptr_array_new();
    GHashTable *in_memory_directory = vfs ? lookup_path(vfs->directories, directory) : nullptr;
    g_autoptr(GDir) entries = vfs_is_in_memory(vfs) ? nullptr : g_dir_open(directory, 0, nullptr);
    g_autoptr(GList) in_memory_names = in_memory_directory ? g_hash_table_get_keys(in_memory_directory) : nullptr;
    for (const GList *name = in_memory_names; name; name = name->next)
        g_ptr_array_add(names, g_strdup(name->data));
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (!in_memory_directory || !g_hash_table_contains(in_memory_directory, name))
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, text_compare_indirect);
    g_ptr_array_add(names, nullptr);
    return (char **)g_ptr_array_free(names, FALSE);
}

static struct captured_file *append_captured_file(struct vfs *vfs, const char *path)
{
    struct captured_file *file = g_new0(struct captured_file, 1);
    file->path = g_canonicalize_filename(path, nullptr);
    g_ptr_array_add(vfs->captured, file);
    return file;
}

/* Adds each component of `path` to the listing of its parent directory. */
static void add_parent_directories(struct vfs *vfs, const char *path)
{
    g_autofree char *prefix = g_strdup(path);
    for (char *slash; (slash = strrchr(prefix, '/'));) {
        *slash = '\0';
        const char *directory = slash == prefix ? "/" : prefix;
        GHashTable *names = g_hash_table_lookup(vfs->directories, directory);
        if (!names) {
            names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
            g_hash_table_insert(vfs->directories, g_strdup(directory), names);
        }
        if (!g_hash_table_add(names, g_strdup(slash + 1)))
            return;
    }
}

void vfs_add_file(struct vfs *vfs, const char *path, GBytes *bytes)
{
    struct captured_file *file = lookup_path(vfs->by_path, path);
    if (file && (file->bytes || !bytes))
        return;
    /* Appends a new entry, so that a caller that has consumed the earlier entries also gets the
     * bytes. */
    file = append_captured_file(vfs, path);
    file->bytes = bytes ? g_bytes_ref(bytes) : nullptr;
    g_hash_table_replace(vfs->by_path, file->path, file);
    if (vfs->is_in_memory)
        add_parent_directories(vfs, file->path);
}

void vfs_override_file(struct vfs *vfs, const char *path, GBytes *bytes)
{
    char *absolute = g_canonicalize_filename(path, nullptr);
    if (bytes)
        add_parent_directories(vfs, absolute);
    g_hash_table_insert(vfs->overrides, absolute, bytes ? g_bytes_ref(bytes) : nullptr);
}

void vfs_add_chunk(struct vfs *vfs, const char *path, GBytes *bytes)
{
    struct captured_file *chunk = append_captured_file(vfs, path);
    chunk->bytes = g_bytes_ref(bytes);
    vfs->chunks = g_slist_prepend(vfs->chunks, chunk);
}

static void release_chunk(void *chunk)
{
    g_clear_pointer(&((struct captured_file *)chunk)->bytes, g_bytes_unref);
}

void vfs_release_chunks(struct vfs *vfs)
{
    g_slist_free_full(g_steal_pointer(&vfs->chunks), release_chunk);
}

bool vfs_is_same_file(const char *path, const char *other_path)
{
    struct stat first, second;
    return other_path && stat(path, &first) == 0 && stat(other_path, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool vfs_contains_file(const struct vfs *vfs, const char *path)
{
    for (size_t i = 0; i < vfs_get_file_count(vfs) && !vfs->is_in_memory; i++)
        if (vfs_is_same_file(path, vfs_get_file(vfs, i)->path))
            return true;
    return false;
}

/* g_file_get_contents has no size limit, and a pipe or a device does not report its size. */
static int read_to_end(int descriptor, size_t max_size, GString *bytes)
{
    enum { READ_SIZE = 4096 };
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    if ((uint64_t)status.st_size > max_size)
        return EFBIG;
    for (size_t used = 0; used <= max_size;) {
        g_string_set_size(bytes, MAX(used, (size_t)status.st_size) + READ_SIZE);
        const ssize_t count = read(descriptor, bytes->str + used, bytes->len - used);
        if (count < 0 && errno != EINTR)
            return errno;
        used += (size_t)MAX(count, 0);
        g_string_truncate(bytes, used);
        /* The buffer had spare capacity, so a regular file that returned its reported size is at
         * end of file. */
        if (count == 0 || (S_ISREG(status.st_mode) && count > 0 && used == (size_t)status.st_size))
            return 0;
    }
    return EFBIG;
}

static GBytes *load_from_disk(const char *path, size_t max_size)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        return nullptr;
    GString *bytes = g_string_new(nullptr);
    const int error_number = read_to_end(descriptor, max_size, bytes);
    close(descriptor);
    if (!error_number)
        return g_string_free_to_bytes(bytes);
    g_string_free(bytes, TRUE);
    errno = error_number;
    return nullptr;
}

GBytes *vfs_load_file(struct vfs *vfs, const char *path, size_t max_size)
{
    const struct captured_file *file = vfs ? lookup_path(vfs->by_path, path) : nullptr;
    GBytes *stored = file ? file->bytes : nullptr;
    if (stored || find_override(vfs, path, &stored)) {
        errno = stored ? EFBIG : ENOENT;
        return stored && g_bytes_get_size(stored) <= max_size ? g_bytes_ref(stored) : nullptr;
    }
    if (vfs_is_in_memory(vfs)) {
        errno = file ? ENODATA : ENOENT;
        return nullptr;
    }
    GBytes *bytes = load_from_disk(path, max_size);
    if (bytes && vfs)
        vfs_add_file(vfs, path, !vfs->should_capture || vfs->should_capture(bytes) ? bytes : nullptr);
    return bytes;
}

GBytes *vfs_read_file(struct vfs *vfs, const char *path, size_t max_size, GError **error)
{
    const struct source_location location = {.file = path};
    GBytes *bytes = vfs_load_file(vfs, path, max_size);
    if (!bytes && errno == EFBIG)
        error_set_code(error, ERROR_LIMIT_EXCEEDED, location, "the file is larger than the limit of %zu MiB",
                       max_size >> 20);
    else if (!bytes)
        error_set_code(error, ERROR_IO, location, "cannot read the file: %s", g_strerror(errno));
    return bytes;
}

static char *convert_utf16(const char *path, const char *bytes, size_t size, size_t *length, GError **error)
{
    gsize bytes_read = 0;
    char *text = g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", &bytes_read, length, nullptr);
    if (text && bytes_read == size)
        return text;
    g_free(text);
    error_set_at(error, (struct source_location){.file = path},
                 "the file starts as UTF-16, but is not UTF-16 at byte %zu", bytes_read);
    return nullptr;
}

char *vfs_read_text(struct vfs *vfs, const char *path, size_t *length, GError **error)
{
    g_autoptr(GBytes) bytes = vfs_read_file(vfs, path, LIMIT_TEXT_BYTES, error);
    if (!bytes)
        return nullptr;
    size_t size;
    const char *start = g_bytes_get_data(bytes, &size);
    if (size >= 2 && (memcmp(start, "\xff\xfe", 2) == 0 || memcmp(start, "\xfe\xff", 2) == 0))
        return convert_utf16(path, start, size, length, error);
    const size_t bom_size = size >= 3 && memcmp(start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    char *text = g_bytes_unref_to_data(g_steal_pointer(&bytes), &size);
    text = g_realloc(text, size + 1);
    if (bom_size)
        memmove(text, text + bom_size, size - bom_size);
    text[size - bom_size] = '\0';
    if (length)
        *length = size - bom_size;
    return text;
}

static char *make_link_key(const char *directory, const char *path_text)
{
    g_autofree char *base_directory = g_canonicalize_filename(directory, nullptr);
    return g_strconcat(base_directory, "//", path_text, nullptr);
}

void vfs_add_link(struct vfs *vfs, const char *directory, const char *path_text, const char *resolved_path)
{
    if (!vfs)
        return;
    g_autofree char *key = make_link_key(directory, path_text);
    if (g_hash_table_contains(vfs->links, key))
        return;
    struct captured_file *link = append_captured_file(vfs, resolved_path);
    link->base_directory = g_canonicalize_filename(directory, nullptr);
    link->path_text = g_strdup(path_text);
    g_hash_table_insert(vfs->links, g_steal_pointer(&key), link);
}

const char *vfs_resolve_link(const struct vfs *vfs, const char *directory, const char *path_text)
{
    g_autofree char *key = vfs_is_in_memory(vfs) ? make_link_key(directory, path_text) : nullptr;
    const struct captured_file *link = key ? g_hash_table_lookup(vfs->links, key) : nullptr;
    return link ? link->path : nullptr;
}

void vfs_redact_file(struct vfs *vfs, const char *path)
{
    struct captured_file *file = vfs ? lookup_path(vfs->by_path, path) : nullptr;
    if (file)
        g_clear_pointer(&file->bytes, g_bytes_unref);
}

size_t vfs_get_file_count(const struct vfs *vfs)
{
    return vfs ? vfs->captured->len : 0;
}

const struct captured_file *vfs_get_file(const struct vfs *vfs, size_t index)
{
    return g_ptr_array_index(vfs->captured, index);
}
