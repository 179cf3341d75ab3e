/* Access to vars by name, and the `vars` lists. */
#include "engine/dm/heap/heap_private.h"

static dm_value raise_var_error(struct dm_vm *vm, const char *verb, dm_value value, const char *name)
{
    const struct dm_object *object = dm_as_object(value);
    if (object && !object->is_deleted)
        return dm_raise(vm, "undefined variable %s/var/%s", object->class->type->path, name);
    g_autoptr(GString) shown = g_string_new(nullptr);
    dm_append_repr(vm, shown, object ? (dm_value){} : value);
    return dm_raise(vm, "Cannot %s %s.%s", verb, shown->str, name);
}

/* The root of the type tree is not a value. */
static dm_value get_type_value(const struct dm_type *type)
{
    return dm_from_pointer(DM_KIND_TYPE, type && type->path[0] ? type : nullptr);
}

static dm_value get_declared_var(struct dm_vm *vm, struct dm_object *object, const struct dm_var *var)
{
    return dm_heap_is_global_var(var) ? dm_retain(vm->globals[var->slot]) : dm_object_get_slot(vm, object, var->slot);
}

/* Returns null unless a native class of `type` has an appearance. */
static dm_value get_initial_appearance(struct dm_vm *vm, const struct dm_type *type)
{
    const struct dm_class *class = dm_get_class(vm, type);
    for (const struct dm_native_class *const *native = class->natives; *native; native++)
        if ((*native)->get_initial_appearance)
            return (*native)->get_initial_appearance(vm, class);
    return (dm_value){};
}

/* Reads the initial value of the var `name` of `type`. Returns false if there is no such var. */
static bool get_type_var(struct dm_vm *vm, const struct dm_type *type, const char *name, dm_value *value)
{
    const struct dm_heap *heap = vm->heap;
    if (name == heap->names.type || name == heap->names.parent_type) {
        *value = get_type_value(name == heap->names.type ? type : type->parent);
        return true;
    }
    const struct dm_var *var = dm_type_find_var(vm->program, type, name);
    if (!var)
        return false;
    bool is_constant = true;
    /* Only a class has the defaults that `derive_defaults` computes, and creating every class is expensive. */
    const bool may_be_derived = var == var->declaration && (name == heap->names.name || strcmp(name, "text") == 0);
    if (dm_heap_is_global_var(var))
        *value = dm_retain(vm->globals[var->slot]);
    else if ((var->declaration->owner == heap->types[DM_TYPE_ATOM] ||
              var->declaration->owner == heap->types[DM_TYPE_IMAGE]) &&
             strcmp(name, "appearance") == 0)
        *value = get_initial_appearance(vm, type);
    else if (heap->classes[type->index] || may_be_derived)
        *value = dm_retain(dm_get_class(vm, type)->defaults[var->slot]);
    else
        *value = dm_evaluate_initial_value(vm, var, &is_constant);
    /* BYOND does not distinguish an empty icon_state in an atom's type from an absent one. */
    if (dm_as_string(*value) && !dm_is_true(*value) && var->declaration->owner == heap->types[DM_TYPE_ATOM] &&
        strcmp(name, "icon_state") == 0)
        dm_store_owned(vm, value, (dm_value){});
    return true;
}

/* BYOND raises no error for an undefined var of a list. The master controller of many SS13 codebases reads one. */
static dm_value get_list_var(struct dm_vm *vm, struct dm_list *list, const char *name)
{
    const struct dm_heap *heap = vm->heap;
    if (name == heap->names.len)
        return dm_from_number((float)dm_list_get_length(vm, list));
    if (name == heap->names.type)
        return get_type_value(heap->types[list->is_alist ? DM_TYPE_ALIST : DM_TYPE_LIST]);
    return (dm_value){};
}

dm_value dm_get_var(struct dm_vm *vm, dm_value value, const char *name)
{
    struct dm_object *object = dm_as_object(value);
    struct dm_handle *handle = dm_as_handle(value);
    dm_value result = {};
    bool is_found = false;
    if (object && !object->is_deleted) {
        const struct dm_var *var = dm_type_find_var(vm->program, object->class->type, name);
        if (var)
            return get_declared_var(vm, object, var);
        is_found = get_type_var(vm, object->class->type, name, &result);
    } else if (dm_as_list(value)) {
        return get_list_var(vm, dm_as_list(value), name);
    } else if (handle) {
        is_found = handle->class->get_var && handle->class->get_var(vm, handle, name, &result);
    } else if (dm_heap_get_type(value)) {
        return dm_get_initial_var(vm, value, name);
    } else if (dm_get_kind(value) == DM_KIND_PROC) {
        is_found = dm_get_proc_var(vm, dm_get_pointer(value), name, &result);
    }
    return is_found || vm->has_error ? result : raise_var_error(vm, "read", value, name);
}

static void set_declared_var(struct dm_vm *vm, struct dm_object *object, const struct dm_var *var, dm_value value)
{
    if (var->declaration->node->flags & DM_FLAG_CONST)
        dm_raise(vm, "Cannot modify %s.%s: it is constant.", var->owner->path, var->name);
    else if (dm_heap_is_global_var(var))
        dm_store_owned(vm, &vm->globals[var->slot], dm_retain(value));
    else
        dm_object_set_slot(vm, object, var->slot, value);
}

static void set_list_length(struct dm_vm *vm, struct dm_list *list, dm_value value)
{
    const int32_t length = dm_heap_to_index(value);
    if (list->is_alist && length)
        dm_raise(vm, "the len of an alist can only be set to 0");
    else if (length < 0)
        dm_raise(vm, "list index out of bounds");
    else
        dm_list_resize(vm, list, (uint32_t)length);
}

void dm_set_var(struct dm_vm *vm, dm_value target, const char *name, dm_value value)
{
    struct dm_object *object = dm_as_object(target);
    struct dm_handle *handle = dm_as_handle(target);
    const struct dm_type *type = object && !object->is_deleted ? object->class->type : dm_heap_get_type(target);
    const struct dm_var *var = type ? dm_type_find_var(vm->program, type, name) : nullptr;
    if (var && (object || dm_heap_is_global_var(var)))
        set_declared_var(vm, object, var, value);
    else if (dm_as_list(target) && name == vm->heap->names.len)
        set_list_length(vm, dm_as_list(target), value);
    else if (!(handle && handle->class->set_var && handle->class->set_var(vm, handle, name, value)) && !vm->has_error)
        raise_var_error(vm, "modify", target, name);
}

static const struct dm_type *get_own_type(dm_value value)
{
    const struct dm_object *object = dm_as_object(value);
    return object ? object->class->type : dm_heap_get_type(value);
}

dm_value dm_get_initial_var(struct dm_vm *vm, dm_value value, const char *name)
{
    if (dm_get_kind(value) == DM_KIND_PROC && name == vm->heap->names.name)
        return dm_retain(dm_peek_name_string(vm, ((const struct dm_proc *)dm_get_pointer(value))->name));
    if (dm_as_handle(value) || dm_get_kind(value) == DM_KIND_PROC)
        return dm_get_var(vm, value, name);
    /* Code reads initial() through a var that may hold null or an unrelated type, and expects null. */
    dm_value result = {};
    const struct dm_type *type = get_own_type(value);
    if (type && !get_type_var(vm, type, name, &result) && dm_as_object(value))
        return raise_var_error(vm, "read", value, name);
    return result;
}

bool dm_is_saved_var(struct dm_vm *vm, dm_value value, const char *name)
{
    const struct dm_type *type = get_own_type(value);
    const struct dm_var *var = type ? dm_type_find_var(vm->program, type, name) : nullptr;
    return var && !(var->declaration->node->flags & (DM_FLAG_STATIC | DM_FLAG_CONST | DM_FLAG_TMP));
}

/* A `vars` list has a reference to its owner, or has no owner if it is global.vars. */

static const struct dm_type *get_vars_type(const struct dm_vm *vm, const struct dm_list *list)
{
    const struct dm_object *object = list->owner;
    return object ? object->class->type : dm_program_get_type(vm->program, 0);
}

static void refresh_vars(struct dm_vm *vm, struct dm_list *list)
{
    for (const struct dm_type *type = get_vars_type(vm, list); type; type = type->parent) {
        if (list->owner && !type->path[0])
            break;
        for (const struct dm_var *var = type->vars; var; var = var->next)
            if (var->declaration == var)
                dm_list_raw_insert(vm, list, DM_LIST_END, dm_peek_name_string(vm, var->name));
    }
}

/* Returns the var that `key` names in a `vars` list, or raises an error and returns null. */
static const struct dm_var *find_keyed_var(struct dm_vm *vm, const struct dm_list *list, dm_value key)
{
    const struct dm_type *type = get_vars_type(vm, list);
    struct dm_string *string = dm_as_string(key);
    const struct dm_var *var = string ? dm_type_find_var(vm->program, type, dm_string_get_name(vm, string)) : nullptr;
    if (!string)
        dm_raise(vm, "bad index");
    else if (!var)
        dm_raise(vm, "undefined variable %s/var/%s", type->path, string->text);
    return var;
}

static dm_value get_keyed_var(struct dm_vm *vm, struct dm_list *list, dm_value key)
{
    const struct dm_var *var = find_keyed_var(vm, list, key);
    return var ? get_declared_var(vm, list->owner, var) : (dm_value){};
}

static void set_keyed_var(struct dm_vm *vm, struct dm_list *list, dm_value key, dm_value value)
{
    const struct dm_var *var = find_keyed_var(vm, list, key);
    if (var)
        set_declared_var(vm, list->owner, var, value);
}

static void release_vars_owner(struct dm_vm *vm, struct dm_list *list)
{
    struct dm_object *object = list->owner;
    g_hash_table_remove(vm->heap->vars_lists, object);
    object->has_vars_list = false;
    dm_release(vm, dm_from_object(object));
}

static const struct dm_list_ops vars_ops = {
    .refresh = refresh_vars,
    .get_associated = get_keyed_var,
    .set_associated = set_keyed_var,
    .destroy = release_vars_owner,
};

static struct dm_list *create_vars_list(struct dm_vm *vm, struct dm_object *object)
{
    struct dm_list *list = dm_list_create_special(vm, &vars_ops, object);
    list->is_stale = true;
    return list;
}

dm_value dm_object_get_vars_list(struct dm_vm *vm, struct dm_object *object)
{
    if (object->has_vars_list)
        return dm_retain(dm_from_list(g_hash_table_lookup(vm->heap->vars_lists, object)));
    struct dm_list *list = create_vars_list(vm, object);
    dm_retain(dm_from_object(object));
    object->has_vars_list = true;
    g_hash_table_insert(vm->heap->vars_lists, object, list);
    return dm_from_list(list);
}

void dm_object_detach_vars_list(struct dm_vm *vm, struct dm_object *object)
{
    struct dm_list *list = g_hash_table_lookup(vm->heap->vars_lists, object);
    release_vars_owner(vm, list);
    dm_retain(dm_from_list(list));
    dm_list_detach(vm, list);
}

dm_value dm_get_global_vars(struct dm_vm *vm)
{
    if (!vm->heap->global_vars)
        vm->heap->global_vars = create_vars_list(vm, nullptr);
    return dm_retain(dm_from_list(vm->heap->global_vars));
}
