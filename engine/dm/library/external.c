/* Calls to native libraries, which reach only the functions that were added to the VM. */
#include "engine/dm/library/files.h"
#include "engine/dm/library/natives.h"

/* The result of load_ext(). */
struct function_handle {
    struct dm_handle handle;
    struct dm_native_proc function;
};

static void destroy_handle(struct dm_vm *, struct dm_handle *)
{
}

static const struct dm_handle_class function_class = {.destroy = destroy_handle};

void dm_add_external_functions(struct dm_vm *vm, const char *library_name, const struct dm_native_proc *functions)
{
    GHashTable *table = g_hash_table_lookup(vm->library->external_libraries, library_name);
    if (!table) {
        table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        g_hash_table_insert(vm->library->external_libraries, g_strdup(library_name), table);
        g_autofree char *windows_name = g_strconcat(library_name, ".dll", nullptr);
        g_autofree char *unix_name = g_strconcat("lib", library_name, ".so", nullptr);
        dm_files_add_placeholder(vm->files, windows_name);
        dm_files_add_placeholder(vm->files, unix_name);
    }
    for (; functions->name; functions++)
        g_hash_table_insert(table, g_strdup(functions->name), g_memdup2(functions, sizeof *functions));
}

/* A library is identified by its file name, without the directory, the extension and a "lib" prefix. */
static GHashTable *find_library(const struct dm_vm *vm, const char *path)
{
    g_autofree char *normalized = g_strdelimit(g_ascii_strdown(path, -1), "\\", '/');
    g_autofree char *name = g_path_get_basename(normalized);
    name[strcspn(name, ".")] = '\0';
    GHashTable *table = g_hash_table_lookup(vm->library->external_libraries, name);
    return table || !g_str_has_prefix(name, "lib") ? table
                                                   : g_hash_table_lookup(vm->library->external_libraries, name + 3);
}

static const struct dm_native_proc *find_function(struct dm_vm *vm, dm_value library, dm_value name)
{
    if (dm_get_kind(library) == DM_KIND_HANDLE) {
        const struct function_handle *loaded = dm_get_pointer(library);
        if (loaded->handle.class == &function_class)
            return &loaded->function;
    }
    const char *path = library_peek_path(library) ? library_peek_path(library) : "";
    const char *function_name = library_view_text(name).data;
    GHashTable *table = find_library(vm, path);
    const struct dm_native_proc *function = table ? g_hash_table_lookup(table, function_name) : nullptr;
    if (!function)
        dm_raise(vm, "the function \"%s\" of the native library \"%s\" is not implemented", function_name, path);
    return function;
}

dm_value dm_call_external(struct dm_vm *vm, dm_value library, dm_value name, const struct dm_arguments *arguments)
{
    const struct dm_native_proc *function = find_function(vm, library, name);
    if (!function)
        return (dm_value){};
    struct dm_arguments call = arguments ? *arguments : (struct dm_arguments){};
    call.variant = function->variant;
    return function->function(vm, &call);
}

dm_value library_call_external(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const uint32_t skipped = MIN(arguments->count, 2);
    return dm_call_external(
        vm, dm_peek_argument(arguments, 0), dm_peek_argument(arguments, 1),
        &(struct dm_arguments){.values = arguments->values + skipped, .count = arguments->count - skipped});
}

dm_value library_load_external(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct dm_native_proc *function =
        find_function(vm, dm_peek_argument(arguments, 0), dm_peek_argument(arguments, 1));
    if (!function)
        return (dm_value){};
    struct function_handle *loaded = dm_handle_create(vm, &function_class, sizeof *loaded);
    loaded->function = *function;
    return dm_from_pointer(DM_KIND_HANDLE, loaded);
}

dm_value library_ignore_call(struct dm_vm *, const struct dm_arguments *)
{
    return (dm_value){};
}

enum { JOB_OVERHEAD = 96 };

dm_value dm_add_external_job(struct dm_vm *vm, const char *result)
{
    char *id = g_strdup_printf("%" PRIu32, ++vm->library->last_job_id);
    dm_account_memory(vm, JOB_OVERHEAD + (int64_t)strlen(result));
    g_hash_table_replace(vm->library->jobs, id, g_strdup(result));
    return dm_create_string(vm, id);
}

dm_value dm_take_external_job(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const char *id = library_get_text(arguments, 0).data;
    const char *text = g_hash_table_lookup(vm->library->jobs, id);
    if (!text)
        return dm_create_string(vm, "NO SUCH JOB");
    const dm_value result = dm_create_string(vm, text);
    dm_account_memory(vm, -JOB_OVERHEAD - (int64_t)strlen(text));
    g_hash_table_remove(vm->library->jobs, id);
    return result;
}
