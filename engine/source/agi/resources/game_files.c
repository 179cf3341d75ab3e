#include "engine/source/agi/resources/game_files.h"

#include "engine/base/text.h"

#include <string.h>
#include <unzip.h>

enum { MAX_FILE_SIZE = 16 << 20, MAX_NAME_LENGTH = 1024 };

struct agi_files {
    struct vfs *vfs;
    char *path;
    unzFile archive;     /* null for a directory */
    GHashTable *entries; /* path in the archive -> unz64_file_pos */
    char *root;          /* the game's directory in the archive: "", or a path that ends with a slash */
};

/* Every game has a volume 0; the one nearest to the top of the archive is chosen. */
static void update_root(struct agi_files *files, const char *entry)
{
    g_autofree char *lowercase = g_ascii_strdown(entry, -1);
    const char *slash = strrchr(entry, '/');
    const size_t length = slash ? (size_t)(slash + 1 - entry) : 0;
    if (!g_str_has_suffix(lowercase, "vol.0") || (files->root && strlen(files->root) <= length))
        return;
    g_free(files->root);
    files->root = g_strndup(entry, length);
}

static bool index_archive(struct agi_files *files, GError **error)
{
    const struct source_location location = {.file = files->path};
    files->archive = unzOpen64(files->path);
    if (!files->archive)
        return error_set_at(error, location, "is neither a directory nor a readable zip archive");
    files->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (int status = unzGoToFirstFile(files->archive); status == UNZ_OK; status = unzGoToNextFile(files->archive)) {
        char entry[MAX_NAME_LENGTH + 1] = {};
        unz64_file_pos position;
        if (unzGetCurrentFileInfo64(files->archive, nullptr, entry, MAX_NAME_LENGTH, nullptr, 0, nullptr, 0) !=
                UNZ_OK ||
            unzGetFilePos64(files->archive, &position) != UNZ_OK)
            return error_set_at(error, location, "the archive's directory is corrupt");
        update_root(files, g_strdelimit(entry, "\\", '/'));
        g_hash_table_insert(files->entries, g_strdup(entry), g_memdup2(&position, sizeof position));
    }
    return files->root || error_set_at(error, location, "the archive has no AGI game: no file is named like VOL.0");
}

struct agi_files *agi_files_open(struct vfs *vfs, const char *path, GError **error)
{
    struct agi_files *files = g_new0(struct agi_files, 1);
    *files = (struct agi_files){.vfs = vfs, .path = g_strdup(path)};
    if (vfs_is_in_memory(vfs) || vfs_get_file_kind(vfs, path) != FILE_REGULAR || index_archive(files, error))
        return files;
    agi_files_close(files);
    return nullptr;
}

void agi_files_close(struct agi_files *files)
{
    if (!files)
        return;
    g_clear_pointer(&files->archive, unzClose);
    g_clear_pointer(&files->entries, g_hash_table_unref);
    g_free(files->root);
    g_free(files->path);
    g_free(files);
}

char **agi_files_list(const struct agi_files *files, const char *directory)
{
    if (!files->archive) {
        g_autofree char *path = g_build_filename(files->path, directory, nullptr);
        return vfs_list_directory(files->vfs, path);
    }
    g_autofree char *prefix = g_strconcat(files->root, directory, *directory ? "/" : "", nullptr);
    GPtrArray *names = g_ptr_array_new();
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, files->entries);
    for (void *entry; g_hash_table_iter_next(&entries, &entry, nullptr);)
        if (g_str_has_prefix(entry, prefix)) {
            const char *name = (const char *)entry + strlen(prefix);
            g_ptr_array_add(names, g_strndup(name, strcspn(name, "/")));
        }
    g_ptr_array_sort(names, text_compare_indirect);
    g_ptr_array_add(names, nullptr);
    return (char **)g_ptr_array_free(names, FALSE);
}

char *agi_files_find(const struct agi_files *files, const char *directory, const char *name)
{
    g_auto(GStrv) names = agi_files_list(files, directory);
    for (size_t i = 0; names[i]; i++)
        if (g_ascii_strcasecmp(names[i], name) == 0)
            return g_build_filename(directory, names[i], nullptr);
    return nullptr;
}

/* As with vfs_load_file, a NUL follows the result. `path` is for the error message. */
static GBytes *extract_file(const struct agi_files *files, const char *relative_path, const char *path, GError **error)
{
    const struct source_location location = {.file = path};
    g_autofree char *entry = g_strconcat(files->root, relative_path, nullptr);
    const unz64_file_pos *position = g_hash_table_lookup(files->entries, entry);
    unz_file_info64 info;
    if (!position || unzGoToFilePos64(files->archive, position) != UNZ_OK ||
        unzGetCurrentFileInfo64(files->archive, &info, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK) {
        error_set_at(error, location, "is not a file in the archive");
        return nullptr;
    }
    if (info.uncompressed_size > MAX_FILE_SIZE) {
        error_set_code(error, ERROR_LIMIT_EXCEEDED, location, "the file is larger than the limit of %d MiB",
                       MAX_FILE_SIZE >> 20);
        return nullptr;
    }
    const int size = (int)info.uncompressed_size;
    g_autofree char *data = g_malloc0((size_t)size + 1);
    const bool is_complete = unzOpenCurrentFile(files->archive) == UNZ_OK &&
                             unzReadCurrentFile(files->archive, data, (unsigned)size) == size;
    /* Closing the file verifies its CRC. */
    if (unzCloseCurrentFile(files->archive) == UNZ_OK && is_complete)
        return g_bytes_new_take(g_steal_pointer(&data), (size_t)size);
    error_set_at(error, location, "is corrupt, encrypted, or compressed by a method other than deflate");
    return nullptr;
}

GBytes *agi_files_read_resource(const struct agi_files *files, const char *relative_path, GError **error)
{
    g_autofree char *path = g_build_filename(files->path, relative_path, nullptr);
    if (files->archive) {
        GBytes *bytes = extract_file(files, relative_path, path, error);
        if (bytes && files->vfs)
            vfs_add_file(files->vfs, path, bytes);
        return bytes;
    }
    if (vfs_get_file_kind(files->vfs, path) != FILE_SPECIAL)
        return vfs_read_file(files->vfs, path, MAX_FILE_SIZE, error);
    error_set_at(error, (struct source_location){.file = path}, "is not a regular file");
    return nullptr;
}

char *agi_files_read_source(const struct agi_files *files, const char *relative_path)
{
    g_autofree char *path = g_build_filename(files->path, relative_path, nullptr);
    if (files->archive) {
        g_autoptr(GBytes) bytes = extract_file(files, relative_path, path, nullptr);
        return bytes ? g_strdup(g_bytes_get_data(bytes, nullptr)) : nullptr;
    }
    return !vfs_is_in_memory(files->vfs) && vfs_get_file_kind(nullptr, path) == FILE_REGULAR
               ? vfs_read_text(nullptr, path, nullptr, nullptr)
               : nullptr;
}
