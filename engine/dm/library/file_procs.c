/* The procs that read, write and list files, and the table of open savefiles and databases. */
#include "engine/base/text.h"
#include "engine/dm/library/files.h"
#include "engine/dm/library/natives.h"

/* Counts the growth of the memory layer, and one file operation. Returns false if a limit is exceeded. */
static bool account_files(struct dm_vm *vm)
{
    enum { OPERATION_COST = 200 };
    const size_t size = dm_files_get_memory_size(vm->files);
    const int64_t growth = (int64_t)size - (int64_t)vm->library->accounted_file_size;
    vm->library->accounted_file_size = size;
    dm_account_work(vm, OPERATION_COST);
    return dm_account_memory(vm, growth);
}

bool dm_write_file(struct dm_vm *vm, const char *path, const void *data, size_t size, bool should_append)
{
    dm_account_work(vm, size / 16);
    return library_check_size(vm, size) && dm_files_write(vm->files, path, data, size, should_append) &&
           account_files(vm);
}

static bool write_bytes(struct dm_vm *vm, const char *path, GBytes *contents)
{
    return contents && dm_write_file(vm, path, g_bytes_get_data(contents, nullptr), g_bytes_get_size(contents), false);
}

void library_flush_file(struct dm_vm *vm, struct open_file *file)
{
    if (!file->is_dirty || !file->path)
        return;
    file->is_dirty = false;
    g_autoptr(GBytes) contents = file->class->serialize(file);
    write_bytes(vm, file->path, contents);
}

static void flush_entry(void *, void *file, void *vm)
{
    library_flush_file(vm, file);
}

void dm_flush_open_files(struct dm_vm *vm)
{
    g_hash_table_foreach(vm->library->open_files, flush_entry, vm);
}

const char *library_peek_path(dm_value value)
{
    const enum dm_kind kind = dm_get_kind(value);
    const bool has_path = kind == DM_KIND_STRING || kind == DM_KIND_FILE || kind == DM_KIND_RESOURCE;
    return has_path ? ((const struct dm_string *)dm_get_pointer(value))->text : nullptr;
}

void dm_set_file_encoder(struct dm_vm *vm, dm_file_encoder *encoder)
{
    vm->library->file_encoder = encoder;
}

GBytes *dm_read_file_value(struct dm_vm *vm, dm_value value)
{
    GBytes *contents = vm->library->file_encoder ? vm->library->file_encoder(vm, value) : nullptr;
    const char *path = library_peek_path(value);
    if (contents || !path)
        return contents ? contents : library_serialize_savefile(vm, value);
    dm_flush_open_files(vm);
    contents = (dm_get_kind(value) == DM_KIND_RESOURCE ? dm_files_read_resource : dm_files_read)(vm->files, path);
    dm_account_work(vm, contents ? g_bytes_get_size(contents) / 16 : 0);
    account_files(vm);
    return contents;
}

struct open_file *library_open_file(struct dm_vm *vm, const struct open_file_class *class, dm_value name)
{
    const char *path = dm_get_kind(name) == DM_KIND_RESOURCE ? nullptr : library_peek_path(name);
    path = path && *path ? path : nullptr;
    g_autofree char *key = path ? dm_files_get_key(vm->files, path) : nullptr;
    struct open_file *file = key ? g_hash_table_lookup(vm->library->open_files, key) : nullptr;
    if (path && (!key || (file && file->class != class))) {
        dm_raise(vm, "cannot open \"%s\": %s", path, key ? "it is in use" : "it is outside the project");
        return nullptr;
    }
    if (!file) {
        g_autoptr(GBytes) contents = dm_read_file_value(vm, name);
        file = class->load(vm, path ? path : "a temporary file", contents);
        if (!file)
            return nullptr;
        *file = (struct open_file){.class = class, .path = g_strdup(path), .is_dirty = !contents};
        if (key)
            g_hash_table_insert(vm->library->open_files, g_steal_pointer(&key), file);
    }
    file->ref_count++;
    return file;
}

void library_close_file(struct dm_vm *vm, struct open_file *file)
{
    if (!file || --file->ref_count > 0)
        return;
    library_flush_file(vm, file);
    g_autofree char *key = file->path ? dm_files_get_key(vm->files, file->path) : nullptr;
    if (key)
        g_hash_table_remove(vm->library->open_files, key);
    g_free(file->path);
    file->class->destroy(vm, file);
}

/* An open file that was deleted or replaced becomes a temporary one. */
static void detach_file(struct dm_vm *vm, const char *key)
{
    struct open_file *file = key ? g_hash_table_lookup(vm->library->open_files, key) : nullptr;
    if (!file)
        return;
    g_clear_pointer(&file->path, g_free);
    g_hash_table_remove(vm->library->open_files, key);
}

static void detach_deleted_files(struct dm_vm *vm)
{
    g_autoptr(GList) keys = g_hash_table_get_keys(vm->library->open_files);
    for (const GList *key = keys; key; key = key->next) {
        const struct open_file *file = g_hash_table_lookup(vm->library->open_files, key->data);
        if (dm_files_get_kind(vm->files, file->path) != FILE_REGULAR)
            detach_file(vm, key->data);
    }
}

/* Takes ownership of `string`. */
static dm_value change_kind(dm_value string, enum dm_kind kind)
{
    return dm_from_pointer(kind, dm_get_pointer(string));
}

dm_value library_create_file_value(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value path = dm_peek_argument(arguments, 0);
    if (dm_as_string(path))
        return change_kind(dm_retain(path), DM_KIND_FILE);
    if (dm_get_kind(path) == DM_KIND_NUMBER || dm_get_kind(path) == DM_KIND_LIST)
        return dm_raise(vm, "file(): the path is not text");
    return dm_retain(path);
}

/* Removes a byte order mark, and converts Windows-1252 and CRLF. */
static dm_value decode_text_file(struct dm_vm *vm, GBytes *contents)
{
    const char *text = g_bytes_get_size(contents) ? g_bytes_get_data(contents, nullptr) : "";
    text += g_str_has_prefix(text, "\ufeff") ? strlen("\ufeff") : 0;
    /* A text macro is not valid UTF-8, but does not show that the file has another encoding. */
    g_autofree char *converted = strchr(text, '\xff') ? nullptr : text_from_windows_1252(text);
    text = converted ? converted : text;
    if (!strchr(text, '\r'))
        return dm_create_string(vm, text);
    GString *out = g_string_sized_new(strlen(text));
    for (; *text; text++)
        if (text[0] != '\r' || text[1] != '\n')
            g_string_append_c(out, *text);
    return library_finish_text(vm, out);
}

dm_value library_read_text_file(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    g_autoptr(GBytes) contents = dm_read_file_value(vm, dm_peek_argument(arguments, 0));
    return contents ? decode_text_file(vm, contents) : (dm_value){};
}

static bool append_line(struct dm_vm *vm, dm_value file, dm_value value)
{
    g_autoptr(GString) line = g_string_new(nullptr);
    dm_append_text(vm, line, value);
    g_string_append_c(line, '\n');
    return library_peek_path(file) && dm_write_file(vm, library_peek_path(file), line->str, line->len, true);
}

void dm_output_to_file(struct dm_vm *vm, dm_value file, dm_value value)
{
    append_line(vm, file, value);
}

dm_value library_append_text_file(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return dm_from_number(append_line(vm, dm_peek_argument(arguments, 1), dm_peek_argument(arguments, 0)));
}

dm_value library_test_file(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value file = dm_peek_argument(arguments, 0);
    const char *path = library_peek_path(file);
    dm_flush_open_files(vm);
    bool exists = path && dm_files_get_kind(vm->files, path) != FILE_MISSING;
    if (!exists && dm_get_kind(file) == DM_KIND_RESOURCE) {
        g_autoptr(GBytes) contents = dm_files_read_resource(vm->files, path);
        exists = contents;
    }
    account_files(vm);
    return dm_from_number(exists);
}

/* Times on disk differ between copies of a project, so every file is as old as the run. */
dm_value library_get_file_time(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return dm_from_number(dm_is_true(library_test_file(vm, arguments)) ? (START_UNIX_TIME - DM_EPOCH_UNIX_TIME) * 10.0F
                                                                       : 0);
}

dm_value library_delete_file(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const char *path = library_peek_path(dm_peek_argument(arguments, 0));
    dm_flush_open_files(vm);
    const bool is_deleted = path && dm_files_delete(vm->files, path);
    detach_deleted_files(vm);
    account_files(vm);
    return dm_from_number(is_deleted);
}

/* Appends the path of each file under `directory`, relative to `root`. Both are empty or end with a slash. */
static void list_tree(struct dm_vm *vm, const char *root, const char *directory, int depth, GPtrArray *paths)
{
    enum { MAX_DEPTH = 32 }; /* a link may lead to its own ancestor */
    g_autofree char *full_path = g_strconcat(root, directory, nullptr);
    g_auto(GStrv) names = dm_files_list(vm->files, full_path);
    for (char **name = names;
         *name && account_files(vm) && library_check_size(vm, (size_t)paths->len * 256) && !vm->has_error; name++) {
        g_autofree char *path = g_strconcat(directory, *name, nullptr);
        if (!g_str_has_suffix(path, "/"))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        else if (depth < MAX_DEPTH)
            list_tree(vm, root, path, depth + 1, paths);
    }
}

static bool copy_tree(struct dm_vm *vm, const char *source, const char *destination)
{
    dm_flush_open_files(vm);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    list_tree(vm, source, "", 0, paths);
    bool is_copied = dm_files_get_kind(vm->files, source) == FILE_DIRECTORY;
    for (guint i = 0; i < paths->len && is_copied; i++) {
        g_autofree char *from = g_strconcat(source, paths->pdata[i], nullptr);
        g_autofree char *to = g_build_filename(destination, paths->pdata[i], nullptr);
        g_autoptr(GBytes) contents = dm_files_read(vm->files, from);
        is_copied = write_bytes(vm, to, contents);
    }
    return is_copied;
}

dm_value library_copy_file(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value source = dm_peek_argument(arguments, 0);
    const char *destination = library_peek_path(dm_peek_argument(arguments, 1));
    if (!destination)
        return dm_raise(vm, "fcopy(): Dst is not a path");
    if (library_peek_path(source) && g_str_has_suffix(library_peek_path(source), "/"))
        return dm_from_number(copy_tree(vm, library_peek_path(source), destination));
    g_autoptr(GBytes) contents = dm_read_file_value(vm, source);
    g_autofree char *key = contents ? dm_files_get_key(vm->files, destination) : nullptr;
    detach_file(vm, key);
    return dm_from_number(write_bytes(vm, destination, contents));
}

static dm_value create_resource_owned(struct dm_vm *vm, char *name)
{
    account_files(vm);
    return name ? change_kind(library_create_string_owned(vm, name), DM_KIND_RESOURCE) : (dm_value){};
}

dm_value library_create_resource(struct dm_vm *vm, const char *name, const void *data, size_t size)
{
    g_autoptr(GBytes) contents = g_string_free_to_bytes(g_string_new_len(data, (gssize)size));
    return create_resource_owned(vm, dm_files_add_resource_contents(vm->files, name, contents));
}

dm_value dm_copy_to_resource(struct dm_vm *vm, dm_value value)
{
    if (dm_get_kind(value) == DM_KIND_RESOURCE)
        return dm_retain(value);
    const char *path = library_peek_path(value);
    dm_flush_open_files(vm);
    return path ? create_resource_owned(vm, dm_files_add_resource(vm->files, path)) : (dm_value){};
}

dm_value library_cache_file(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return dm_copy_to_resource(vm, dm_peek_argument(arguments, 0));
}

dm_value library_list_files(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const char *path = library_peek_path(dm_peek_argument(arguments, 0));
    g_autofree char *directory = g_strdelimit(g_strdup(path ? path : ""), "\\", '/');
    char *slash = strrchr(directory, '/');
    char *name = slash ? slash + 1 : directory;
    g_autofree char *prefix = g_strdup(name);
    *name = '\0';
    dm_flush_open_files(vm);
    g_auto(GStrv) entries = dm_files_list(vm->files, directory);
    struct dm_list *list = dm_list_create(vm, 0);
    for (char **entry = entries; *entry && account_files(vm); entry++)
        if (g_ascii_strncasecmp(*entry, prefix, strlen(prefix)) == 0)
            dm_list_append_owned(vm, list, dm_create_string(vm, *entry));
    account_files(vm);
    return dm_from_list(list);
}
