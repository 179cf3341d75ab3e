/* Types and procs as values: their paths, and the vars of a proc. */
#include "engine/dm/heap/heap_private.h"

enum { GROUP_SUFFIX_LENGTH = sizeof "/proc" - 1 };

/* Returns the type of a group such as /mob/verb, which is the first `length` bytes of `path`, or null. */
static const struct dm_type *find_group_owner(const struct dm_vm *vm, const char *path, size_t length, bool *is_verb)
{
    if (length < GROUP_SUFFIX_LENGTH)
        return nullptr;
    const size_t owner_length = length - GROUP_SUFFIX_LENGTH;
    *is_verb = g_str_has_prefix(path + owner_length, "/verb");
    if (!*is_verb && !g_str_has_prefix(path + owner_length, "/proc"))
        return nullptr;
    g_autofree char *owner_path = g_strndup(path, owner_length);
    return owner_length ? dm_program_find_type(vm->program, owner_path) : dm_program_get_type(vm->program, 0);
}

dm_value dm_find_path(struct dm_vm *vm, const char *path)
{
    const char *last_slash = strrchr(path, '/');
    if (path[0] != '/' || !last_slash[1])
        return (dm_value){};
    const struct dm_type *type = dm_program_find_type(vm->program, path);
    if (type)
        return dm_from_pointer(DM_KIND_TYPE, type);
    bool is_verb = false;
    if (find_group_owner(vm, path, strlen(path), &is_verb))
        return dm_create_string(vm, path);
    type = find_group_owner(vm, path, (size_t)(last_slash - path), &is_verb);
    if (!type)
        return (dm_value){};
    const dm_value name = dm_create_string(vm, last_slash + 1);
    const struct dm_proc *proc = dm_type_find_proc(vm->program, type, dm_string_get_name(vm, dm_get_pointer(name)));
    dm_release(vm, name);
    const bool is_match = proc && proc->declaration->owner == type && proc->declaration->is_verb == is_verb;
    return dm_from_pointer(DM_KIND_PROC, is_match ? proc : nullptr);
}

bool dm_list_proc_group(struct dm_vm *vm, const char *path, struct dm_list *out)
{
    bool is_verb = false;
    const struct dm_type *type = find_group_owner(vm, path, strlen(path), &is_verb);
    for (const struct dm_proc *proc = type ? type->procs : nullptr; proc; proc = proc->next)
        if (proc->declaration == proc && proc->is_verb == is_verb && !proc->is_built_in)
            dm_list_append(vm, out, dm_from_pointer(DM_KIND_PROC, dm_type_find_proc(vm->program, type, proc->name)));
    return type;
}

void dm_append_proc_path(GString *out, const struct dm_proc *proc)
{
    g_string_append(out, proc->declaration->owner == proc->owner ? proc->declaration->path : proc->path);
}

bool dm_get_proc_var(struct dm_vm *vm, const struct dm_proc *proc, const char *name, dm_value *value)
{
    static const char *const setting_names[] = {"name", "desc", "category", "invisibility", "hidden", nullptr};
    if (name == vm->heap->names.type) {
        *value = dm_from_pointer(DM_KIND_PROC, proc);
        return true;
    }
    if (!g_strv_contains(setting_names, name))
        return false;
    *value = dm_get_proc_setting(vm, proc, name);
    return true;
}
