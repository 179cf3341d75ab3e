/* /savefile, and the default Read() and Write() procs of a datum. */
#include "engine/dm/library/natives.h"
#include "engine/dm/library/savefile/values.h"

static struct savefile_state *get_state(struct dm_object *object)
{
    return dm_object_get_state(object);
}

void library_destroy_savefile(struct dm_vm *vm, struct dm_object *object)
{
    struct savefile_state *state = get_state(object);
    if (state->directory_list)
        dm_list_detach(vm, state->directory_list);
    if (state->tree)
        library_close_file(vm, &state->tree->file);
    g_free(state->directory);
    *state = (struct savefile_state){};
}

GBytes *library_serialize_savefile(struct dm_vm *vm, dm_value value)
{
    struct dm_object *object = library_as_instance(value, vm->library->savefile_type);
    return object && get_state(object)->tree ? savefile_class.serialize(&get_state(object)->tree->file) : nullptr;
}

/* Returns null if the current directory does not exist. */
static struct savefile_directory *find_current_directory(const struct savefile_state *state)
{
    return state->tree ? savefile_find_directory(state->tree, state->directory, false) : nullptr;
}

static dm_value open_source(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_object *object = dm_as_object(arguments->src);
    if (!get_state(object)->tree)
        get_state(object)->tree =
            (struct savefile_tree *)library_open_file(vm, &savefile_class, dm_peek_argument(arguments, 0));
    return (dm_value){};
}

static dm_value flush_source(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct savefile_tree *tree = get_state(dm_as_object(arguments->src))->tree;
    if (tree)
        library_flush_file(vm, &tree->file);
    return (dm_value){};
}

static dm_value export_text(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct savefile_operation operation;
    if (!savefile_begin_operation(vm, arguments->src, library_get_text(arguments, 0).data, &operation))
        return (dm_value){};
    GString *out = g_string_new(nullptr);
    savefile_export_text(savefile_find_directory(operation.tree, operation.path, true), out);
    savefile_end_operation(&operation);
    const char *path = library_peek_path(dm_peek_argument(arguments, 1));
    if (path)
        dm_write_file(vm, path, out->str, out->len, true);
    return library_finish_text(vm, out);
}

static dm_value import_text(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value source = dm_peek_argument(arguments, 1);
    struct savefile_operation operation;
    if (!savefile_begin_operation(vm, arguments->src, library_get_text(arguments, 0).data, &operation))
        return (dm_value){};
    const dm_value text = dm_as_string(source)
                              ? dm_retain(source)
                              : library_read_text_file(vm, &(struct dm_arguments){.values = &source, .count = 1});
    const uint32_t invalid_line = savefile_import_text(operation.tree, operation.path, library_view_text(text).data);
    if (invalid_line && !vm->has_error)
        dm_raise(vm, "ImportText(): line %" PRIu32 " is invalid", invalid_line);
    dm_release(vm, text);
    savefile_end_operation(&operation);
    return (dm_value){};
}

const struct dm_native_proc library_savefile_procs[] = {
    {"New", open_source, "filename,timeout", 0, false},
    {"Flush", flush_source, nullptr, 0, false},
    {"ExportText", export_text, "path,file", 0, false},
    {"ImportText", import_text, "path,source", 0, false},
    {},
};

static dm_value read_entry(struct dm_vm *vm, dm_value savefile, const char *path, uint32_t index)
{
    struct savefile_operation operation;
    if (!savefile_begin_operation(vm, savefile, path, &operation))
        return (dm_value){};
    const dm_value value = savefile_read_value(&operation, index);
    savefile_end_operation(&operation);
    return value;
}

static void write_entry(struct dm_vm *vm, dm_value savefile, const char *path, uint32_t index, dm_value value)
{
    struct savefile_operation operation;
    if (!savefile_begin_operation(vm, savefile, path, &operation))
        return;
    savefile_write_value(&operation, index, value);
    savefile_end_operation(&operation);
}

dm_value library_get_savefile_entry(struct dm_vm *vm, struct dm_object *object, dm_value index)
{
    if (!dm_as_string(index))
        return dm_raise(vm, "the index of a savefile is not text");
    return read_entry(vm, dm_from_object(object), dm_as_string(index)->text, 0);
}

void library_set_savefile_entry(struct dm_vm *vm, struct dm_object *object, dm_value index, dm_value value)
{
    if (dm_as_string(index))
        write_entry(vm, dm_from_object(object), dm_as_string(index)->text, 0, value);
    else
        dm_raise(vm, "the index of a savefile is not text");
}

static uint32_t count_values(const struct savefile_state *state)
{
    const struct savefile_directory *directory = find_current_directory(state);
    return directory ? directory->values->len : 0;
}

bool library_apply_savefile_operator(struct dm_vm *vm, enum dm_operator operation, bool, dm_value left, dm_value right,
                                     dm_value *result)
{
    struct dm_object *object = dm_as_instance(left, vm->library->savefile_type);
    if (!object || (operation != DM_OP_SHIFT_LEFT && operation != DM_OP_SHIFT_RIGHT))
        return false;
    struct savefile_state *state = get_state(object);
    const uint32_t value_count = count_values(state);
    const uint32_t index = MIN(state->position, value_count);
    state->position = index + (operation == DM_OP_SHIFT_LEFT || index < value_count);
    if (operation == DM_OP_SHIFT_LEFT)
        write_entry(vm, left, ".", index, right);
    *result = operation == DM_OP_SHIFT_LEFT ? dm_retain(left) : read_entry(vm, left, ".", index);
    return true;
}

static void refresh_directory_list(struct dm_vm *vm, struct dm_list *list)
{
    const struct savefile_directory *directory = find_current_directory(get_state(list->owner));
    dm_list_raw_remove(vm, list, 0, list->length);
    for (guint i = 0; directory && i < directory->children->len; i++) {
        const dm_value name = dm_create_string(vm, ((struct savefile_directory *)directory->children->pdata[i])->name);
        dm_list_raw_insert(vm, list, i, name);
        dm_release(vm, name);
    }
    dm_account_work(vm, 4 * (uint64_t)list->length);
    list->is_stale = false;
}

static void insert_directory(struct dm_vm *vm, struct dm_list *list, uint32_t, dm_value name)
{
    struct savefile_operation operation;
    if (!savefile_begin_operation(vm, dm_from_object(list->owner), library_view_text(name).data, &operation))
        return;
    savefile_find_directory(operation.tree, operation.path, true);
    savefile_end_operation(&operation);
}

static void remove_directories(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end)
{
    const struct savefile_state *state = get_state(list->owner);
    struct savefile_directory *directory = find_current_directory(state);
    for (uint32_t i = start; directory && i < end; i++)
        savefile_remove_child(state->tree, directory, library_view_text(list->items[i]).data);
    dm_list_raw_remove(vm, list, start, end);
}

static void rename_directory(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value name)
{
    const struct savefile_state *state = get_state(list->owner);
    struct savefile_directory *directory = find_current_directory(state);
    const char *new_name = library_view_text(name).data;
    if (!*new_name || strchr(new_name, '/'))
        dm_raise(vm, "\"%s\" is not the name of a savefile directory", new_name);
    else if (directory)
        savefile_rename_child(state->tree, directory, library_view_text(list->items[index]).data, new_name);
    list->is_stale = true;
}

static dm_value get_directory_list(struct dm_vm *vm, struct dm_object *object, int)
{
    static const struct dm_list_ops ops = {.refresh = refresh_directory_list,
                                           .insert = insert_directory,
                                           .remove = remove_directories,
                                           .replace = rename_directory};
    struct savefile_state *state = get_state(object);
    if (!state->tree)
        return (dm_value){};
    if (!state->directory_list)
        state->directory_list = dm_list_create_special(vm, &ops, object);
    savefile_invalidate_list(object);
    return dm_retain(dm_from_list(state->directory_list));
}

/* Only `dir += name` and the like assign to it, and they have changed the list already. */
static void set_directory_list(struct dm_vm *vm, struct dm_object *object, int, dm_value value)
{
    if (!dm_as_list(value) || dm_as_list(value) != get_state(object)->directory_list)
        dm_raise(vm, "savefile.dir cannot be replaced by another list");
}

static dm_value get_name(struct dm_vm *vm, struct dm_object *object, int)
{
    const struct savefile_tree *tree = get_state(object)->tree;
    return tree ? dm_create_string(vm, tree->file.path ? tree->file.path : "temporary.sav") : (dm_value){};
}

static dm_value get_current_path(struct dm_vm *vm, struct dm_object *object, int)
{
    return dm_create_string(vm, get_state(object)->directory ? get_state(object)->directory : "/");
}

static void set_current_path(struct dm_vm *vm, struct dm_object *object, int, dm_value value)
{
    struct savefile_state *state = get_state(object);
    char *path = state->tree ? savefile_resolve_path(vm, state->directory, library_view_text(value).data) : nullptr;
    if (!path)
        return;
    g_free(state->directory);
    state->directory = path;
    state->position = 0;
    savefile_invalidate_list(object);
}

static dm_value get_eof(struct dm_vm *, struct dm_object *object, int)
{
    return dm_from_number(get_state(object)->position >= count_values(get_state(object)));
}

static void set_eof(struct dm_vm *, struct dm_object *object, int, dm_value value)
{
    struct savefile_state *state = get_state(object);
    struct savefile_directory *directory = find_current_directory(state);
    if (directory && dm_to_number(value) < 0)
        savefile_truncate_values(state->tree, directory, 0);
    state->position = dm_to_number(value) > 0 ? count_values(state) : 0;
    savefile_invalidate_list(object);
}

const struct dm_native_var library_savefile_vars[] = {
    {"name", get_name, nullptr, 0},
    {"cd", get_current_path, set_current_path, 0},
    {"dir", get_directory_list, set_directory_list, 0},
    {"eof", get_eof, set_eof, 0},
    {},
};

/* Returns whether `var` declares an instance var that is neither tmp nor const. */
static bool is_saved_declaration(const struct dm_var *var)
{
    static const char *const reflection_vars[] = {"type", "parent_type", "vars", nullptr};
    return var->declaration == var && !(var->node->flags & (DM_FLAG_STATIC | DM_FLAG_CONST | DM_FLAG_TMP)) &&
           !g_strv_contains(reflection_vars, var->name);
}

static bool has_initial_value(struct dm_vm *vm, const struct dm_object *object, uint32_t slot, dm_value value)
{
    struct dm_list *list = dm_as_list(value);
    struct affine matrix;
    if (value.bits == object->class->defaults[slot].bits)
        return true;
    /* A native var such as contents or transform is never null. */
    return object->class->storage[slot] == DM_STORAGE_NATIVE &&
           (list ? dm_list_get_length(vm, list) == 0
                 : dm_get_matrix(vm, value, &matrix) && affine_is_identity(&matrix));
}

static void write_var(const struct savefile_operation *operation, struct dm_object *object, const struct dm_var *var)
{
    struct dm_vm *vm = operation->vm;
    const dm_value value = dm_object_get_slot(vm, object, var->slot);
    if (!vm->has_error && !has_initial_value(vm, object, var->slot, value)) {
        write_entry(vm, dm_from_object(operation->savefile), var->name, 0, value);
    } else {
        struct savefile_directory *directory = savefile_find_directory(operation->tree, operation->path, true);
        savefile_remove_child(operation->tree, directory, var->name);
    }
    dm_release(vm, value);
}

static void read_var(const struct savefile_operation *operation, struct dm_object *object, const struct dm_var *var)
{
    const struct savefile_directory *directory = savefile_find_directory(operation->tree, operation->path, false);
    const struct savefile_directory *entry =
        directory ? g_hash_table_lookup(directory->children_by_name, var->name) : nullptr;
    if (!entry || entry->values->len == 0)
        return;
    const dm_value value = read_entry(operation->vm, dm_from_object(operation->savefile), var->name, 0);
    if (!operation->vm->has_error && !object->is_deleted)
        dm_set_var(operation->vm, dm_from_object(object), var->name, value);
    dm_release(operation->vm, value);
}

/* Writes the vars that `type` and its ancestors declare, base first, or reads them. */
static void transfer_vars(const struct savefile_operation *operation, struct dm_object *object,
                          const struct dm_type *type, bool is_write)
{
    g_autoptr(GPtrArray) vars = g_ptr_array_new();
    g_ptr_array_set_size(vars, (int)type->slot_count);
    const struct dm_var **by_slot = (void *)vars->pdata;
    for (const struct dm_type *owner = type; owner; owner = owner->parent)
        for (const struct dm_var *var = owner->vars; var; var = var->next)
            if (is_saved_declaration(var))
                by_slot[var->slot] = var;
    for (guint slot = 0; slot < vars->len && !operation->vm->has_error; slot++)
        if (by_slot[slot] && !object->is_deleted && object->class->type == type)
            (is_write ? write_var : read_var)(operation, object, by_slot[slot]);
}

/* The variant is true for Write(). */
static dm_value transfer_source(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_object *object = dm_as_object(arguments->src);
    struct savefile_operation operation;
    if (!savefile_begin_operation(vm, dm_peek_argument(arguments, 0), ".", &operation))
        return (dm_value){};
    savefile_register_object(&operation, operation.path, object);
    transfer_vars(&operation, object, object->class->type, arguments->variant);
    savefile_end_operation(&operation);
    return (dm_value){};
}

const struct dm_native_proc library_datum_procs[] = {
    {"Read", transfer_source, "F", false, false},
    {"Write", transfer_source, "F", true, false},
    {},
};
