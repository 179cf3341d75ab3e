#include "engine/dm/library/files.h"
#include "engine/dm/library/library_private.h"
#include "engine/dm/library/rust_g/rust_g.h"

/* Returns the type at `path` or null, and stores the slots of its vars `names`, which is null-terminated. */
static const struct dm_type *find_type(const struct dm_program *program, const char *path, const char *const *names,
                                       uint32_t *slots)
{
    const struct dm_type *type = dm_program_find_type(program, path);
    for (size_t i = 0; type && names[i]; i++) {
        const struct dm_var *var =
            dm_type_find_var(program, type, intern_string(dm_program_get_pool(program), names[i]));
        if (!var)
            return nullptr;
        slots[i] = var->slot;
    }
    return type;
}

static void find_types(struct dm_library *library, const struct dm_program *program)
{
    static const char *const matrix_vars[] = {"a", "b", "c", "d", "e", "f", nullptr};
    static const char *const regex_vars[] = {"name", "flags", "text", "match", "index", "next", "group", nullptr};
    static const char *const generator_vars[] = {"_arguments", nullptr};
    library->matrix_type = find_type(program, "/matrix", matrix_vars, library->matrix_slots);
    library->regex_type = find_type(program, "/regex", regex_vars, library->regex_slots);
    library->generator_type = find_type(program, "/generator", generator_vars, &library->generator_slot);
    library->vector_type = dm_program_find_type(program, "/vector");
    library->savefile_type = dm_program_find_type(program, "/savefile");
}

void dm_library_create(struct dm_vm *vm, uint32_t seed)
{
    struct dm_library *library = vm->library = g_new(struct dm_library, 1);
    *library = (struct dm_library){
        .random = g_rand_new_with_seed(seed),
        .open_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
        .external_libraries =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref),
        .jobs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .timers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    if (!vm->files)
        vm->files = library->owned_files = dm_files_create(nullptr, nullptr);
    find_types(library, vm->program);
    dm_add_external_functions(vm, "rust_g", rust_g_functions);
}

void dm_library_destroy(struct dm_vm *vm)
{
    struct dm_library *library = g_steal_pointer(&vm->library);
    library_destroy_regex_engine(library->regex_engine);
    g_hash_table_unref(library->timers);
    g_hash_table_unref(library->jobs);
    g_hash_table_unref(library->external_libraries);
    g_hash_table_unref(library->open_files);
    dm_files_destroy(library->owned_files);
    g_rand_free(library->random);
    g_free(library);
}

struct dm_list *dm_peek_generator_arguments(struct dm_vm *vm, dm_value value)
{
    const struct dm_object *object = library_as_instance(value, vm->library->generator_type);
    return object ? dm_as_list(dm_object_peek_slot(object, vm->library->generator_slot)) : nullptr;
}

bool library_check_size(struct dm_vm *vm, size_t size)
{
    enum { UNCHECKED_SIZE = 1 << 16 };
    return size <= UNCHECKED_SIZE || (dm_account_memory(vm, (int64_t)size) && dm_account_memory(vm, -(int64_t)size));
}

dm_value library_finish_text(struct dm_vm *vm, GString *text)
{
    const dm_value string = vm->has_error ? (dm_value){} : dm_create_string_len(vm, text->str, text->len);
    dm_account_work(vm, text->len / 8);
    g_string_free(text, true);
    return string;
}

dm_value library_create_string_owned(struct dm_vm *vm, char *text)
{
    const dm_value string = dm_create_string(vm, text);
    g_free(text);
    return string;
}

dm_value library_to_text(struct dm_vm *vm, dm_value value)
{
    if (dm_as_string(value))
        return dm_retain(value);
    GString *text = g_string_new(nullptr);
    dm_append_text(vm, text, value);
    return library_finish_text(vm, text);
}
