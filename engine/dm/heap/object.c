/* Classes, and the storage and lifetime of objects. */
#include "engine/dm/heap/heap_private.h"

enum { DATUM_REF_TYPE = 0x21 };

/* Returns the first declaration of `name` on the nearest type that has one. It precedes a project's redeclaration. */
static const struct dm_var *find_first_declaration(const struct dm_vm *vm, const struct dm_type *type, const char *name)
{
    const struct dm_var *found = dm_type_find_var(vm->program, type, name);
    const struct dm_var *var = found ? found->declaration->owner->vars : nullptr;
    while (var && (var->name != name || var->declaration != var))
        var = var->next;
    return var;
}

static void bind_native_vars(struct dm_vm *vm, struct dm_class *class, const struct dm_native_class *native)
{
    for (const struct dm_native_var *row = native->vars; row && row->name; row++) {
        const char *name = intern_string(dm_program_get_pool(vm->program), row->name);
        const struct dm_var *var = find_first_declaration(vm, class->type, name);
        if (var && !dm_heap_is_global_var(var)) {
            class->storage[var->slot] = DM_STORAGE_NATIVE;
            class->details->native_vars[var->slot] = row;
        } else {
            g_critical("no prelude declares the var %s on %s", row->name, native->path);
        }
    }
}

/* Adds `added`, which may be null, to the native classes that `class` inherits from `parent`. */
static void add_native_classes(struct dm_vm *vm, struct dm_class *class, const struct dm_class *parent,
                               const GPtrArray *added)
{
    struct dm_class_details *details = class->details;
    struct arena *arena = vm->heap->arena;
    size_t count = 0;
    while (parent && parent->natives[count])
        count++;
    const struct dm_native_class **natives =
        arena_alloc(arena, (count + (added ? added->len : 0) + 1) * sizeof *natives);
    for (size_t i = 0; i < count; i++)
        natives[i] = parent->natives[i];
    class->natives = natives;
    details->native_vars = arena_alloc(arena, (class->type->slot_count + 1) * sizeof *details->native_vars);
    for (uint32_t slot = 0; parent && slot < parent->type->slot_count; slot++)
        details->native_vars[slot] = dm_class_find_native_var(parent, slot);
    for (uint32_t i = 0; added && i < added->len; i++) {
        const struct dm_native_class *native = natives[count++] = added->pdata[i];
        details->state_size = MAX(details->state_size, native->state_size);
        details->ref_type = native->ref_type ? native->ref_type : details->ref_type;
        details->has_operators |= native->apply_operator != nullptr;
        bind_native_vars(vm, class, native);
    }
}

static void find_class_members(struct dm_vm *vm, struct dm_class *class)
{
    const struct dm_known_names *names = &vm->heap->names;
    struct dm_class_details *details = class->details;
    const struct dm_proc *del = dm_type_find_proc(vm->program, class->type, names->del);
    details->del_proc = del && !dm_find_native_proc(vm, del) ? del : nullptr;
    details->text_proc = dm_type_find_proc(vm->program, class->type, names->text_operator);
    details->name_var = dm_type_find_var(vm->program, class->type, names->name);
    const struct dm_var *tag = dm_type_find_var(vm->program, class->type, names->tag);
    details->tag = tag && !dm_heap_is_global_var(tag) ? dm_as_string(class->defaults[tag->slot]) : nullptr;
}

/* The class of the parent of `type` must exist. */
static struct dm_class *create_class(struct dm_vm *vm, const struct dm_type *type)
{
    struct dm_heap *heap = vm->heap;
    const struct dm_class *parent = type->parent ? heap->classes[type->parent->index] : nullptr;
    const size_t slot_count = type->slot_count, inherited_count = parent ? parent->type->slot_count : 0;
    struct dm_class *class = arena_alloc(heap->arena, sizeof *class);
    class->type = type;
    class->storage = arena_alloc(heap->arena, (slot_count + 1) * sizeof *class->storage);
    class->defaults = arena_alloc(heap->arena, (slot_count + 1) * sizeof *class->defaults);
    class->details = arena_alloc(heap->arena, sizeof *class->details);
    *class->details = parent ? *parent->details : (struct dm_class_details){.ref_type = DATUM_REF_TYPE};
    class->details->stored_slots = nullptr;
    dm_heap_account(vm, (int64_t)(slot_count * (sizeof *class->storage + sizeof *class->defaults)));
    for (size_t slot = 0; slot < slot_count; slot++) {
        const bool is_inherited = slot < inherited_count;
        const bool is_native = is_inherited && parent->storage[slot] == DM_STORAGE_NATIVE;
        class->storage[slot] = is_native ? DM_STORAGE_NATIVE : DM_STORAGE_NONE;
        /* A class is never freed, so it shares its parent's references. */
        class->defaults[slot] = is_inherited ? parent->defaults[slot] : (dm_value){};
    }
    const GPtrArray *added = g_hash_table_lookup(heap->native_classes, type);
    if (added || !parent)
        add_native_classes(vm, class, parent, added);
    else
        class->natives = parent->natives;
    heap->classes[type->index] = class;
    for (const struct dm_var *var = type->vars; var; var = var->next) {
        bool is_constant = true;
        if (!dm_heap_is_global_var(var))
            class->defaults[var->slot] = dm_evaluate_initial_value(vm, var, &is_constant);
    }
    for (const struct dm_native_class *const *native = class->natives; *native; native++)
        if ((*native)->derive_defaults)
            (*native)->derive_defaults(vm, class);
    find_class_members(vm, class);
    return class;
}

struct dm_class *dm_get_class(struct dm_vm *vm, const struct dm_type *type)
{
    struct dm_class *const *classes = vm->heap->classes;
    if (classes[type->index])
        return classes[type->index];
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (const struct dm_type *ancestor = type; ancestor && !classes[ancestor->index]; ancestor = ancestor->parent)
        g_ptr_array_add(missing, (void *)(uintptr_t)ancestor);
    for (uint32_t i = missing->len; i-- > 0;) {
        const struct dm_type *ancestor = missing->pdata[i];
        if (!classes[ancestor->index])
            create_class(vm, ancestor);
    }
    return classes[type->index];
}

const struct dm_native_var *dm_class_find_native_var(const struct dm_class *class, uint32_t slot)
{
    return class->storage[slot] == DM_STORAGE_NATIVE ? class->details->native_vars[slot] : nullptr;
}

static void run_create_hooks(struct dm_vm *vm, struct dm_object *object)
{
    const struct dm_class *class = object->class;
    for (const struct dm_native_class *const *native = class->natives; *native; native++)
        if ((*native)->create)
            (*native)->create(vm, object);
    if (class->details->tag)
        dm_object_set_tag(vm, object, dm_from_string(class->details->tag));
}

struct dm_object *dm_object_allocate(struct dm_vm *vm, const struct dm_type *type)
{
    struct dm_class *class = dm_get_class(vm, type);
    const size_t state_size = class->details->state_size;
    struct dm_object *object = g_malloc(sizeof *object + state_size);
    *object = (struct dm_object){.class = class};
    if (state_size)
        memset(dm_object_get_state(object), 0, state_size);
    dm_heap_account(vm, (int64_t)(sizeof *object + state_size));
    dm_id_table_add(&vm->heap->objects, &object->header);
    run_create_hooks(vm, object);
    return object;
}

dm_value dm_object_get_slot(struct dm_vm *vm, struct dm_object *object, uint32_t slot)
{
    const struct dm_native_var *native = dm_class_find_native_var(object->class, slot);
    if (!native)
        return dm_retain(dm_object_peek_slot(object, slot));
    return object->is_deleted ? (dm_value){} : native->get(vm, object, native->variant);
}

/* Returns the index in dm_object.values that `slot` has from now on. */
static uint16_t assign_storage(struct dm_vm *vm, struct dm_class *class, uint32_t slot)
{
    struct dm_class_details *details = class->details;
    if (!details->stored_slots)
        details->stored_slots = arena_alloc(vm->heap->arena, class->type->slot_count * sizeof(uint16_t));
    details->stored_slots[class->stored_count] = (uint16_t)slot;
    return class->storage[slot] = class->stored_count++;
}

/* Makes room for the value at `index`, and for the next few, which are likely to be written next. */
static void grow_values(struct dm_vm *vm, struct dm_object *object, uint16_t index)
{
    const struct dm_class *class = object->class;
    const uint16_t count = (uint16_t)MIN(class->stored_count, index + index / 4 + 8);
    dm_heap_account(vm, (int64_t)((count - object->value_count) * sizeof(dm_value)));
    object->values = g_realloc(object->values, count * sizeof(dm_value));
    for (uint16_t i = object->value_count; i < count; i++)
        object->values[i] = dm_retain(class->defaults[class->details->stored_slots[i]]);
    object->value_count = count;
}

void dm_object_set_slot(struct dm_vm *vm, struct dm_object *object, uint32_t slot, dm_value value)
{
    struct dm_class *class = object->class;
    uint16_t index = class->storage[slot];
    if (index < object->value_count) {
        dm_store_owned(vm, &object->values[index], dm_retain(value));
    } else if (object->is_deleted) {
        return;
    } else if (index == DM_STORAGE_NATIVE) {
        const struct dm_native_var *native = class->details->native_vars[slot];
        if (native->set)
            native->set(vm, object, native->variant, value);
        else
            dm_raise(vm, "Cannot modify %s.%s: it is read-only.", class->type->path, native->name);
    } else if (value.bits != class->defaults[slot].bits) {
        if (index == DM_STORAGE_NONE && (slot >= DM_STORAGE_NATIVE || class->stored_count == DM_STORAGE_NATIVE - 1)) {
            dm_raise_fatal(vm, "%s exceeds the limit of %d vars", class->type->path, DM_STORAGE_NATIVE - 1);
            return;
        }
        if (index == DM_STORAGE_NONE)
            index = assign_storage(vm, class, slot);
        grow_values(vm, object, index);
        dm_store_owned(vm, &object->values[index], dm_retain(value));
    }
}

void dm_object_set_tag(struct dm_vm *vm, struct dm_object *object, dm_value tag)
{
    struct dm_heap *heap = vm->heap;
    struct dm_string *previous = object->has_tag ? g_hash_table_lookup(heap->tags_by_object, object) : nullptr;
    if (previous) {
        g_hash_table_remove(heap->tags_by_object, object);
        if (g_hash_table_lookup(heap->objects_by_tag, previous) == object)
            g_hash_table_remove(heap->objects_by_tag, previous);
    }
    object->has_tag = dm_as_string(tag) && dm_is_true(tag);
    if (object->has_tag) {
        /* A tag counts as a reference to its object. */
        dm_retain(dm_from_object(object));
        g_hash_table_insert(heap->tags_by_object, object, dm_as_string(dm_retain(tag)));
        g_hash_table_insert(heap->objects_by_tag, dm_as_string(tag), object);
    }
    if (previous) {
        dm_release(vm, dm_from_string(previous));
        dm_release(vm, dm_from_object(object));
    }
}

static void clear_object(struct dm_vm *vm, struct dm_object *object)
{
    const struct dm_native_class *const *natives = object->class->natives, *const *native = natives;
    while (*native)
        native++;
    while (native > natives)
        if ((*--native)->destroy)
            (*native)->destroy(vm, object);
    if (object->has_tag)
        dm_object_set_tag(vm, object, (dm_value){});
    if (object->has_vars_list)
        dm_object_detach_vars_list(vm, object);
    g_autofree dm_value *values = g_steal_pointer(&object->values);
    const uint16_t count = object->value_count;
    object->value_count = 0;
    for (uint16_t i = 0; i < count; i++)
        dm_release(vm, values[i]);
    dm_heap_account(vm, -(int64_t)(count * sizeof(dm_value)));
}

void dm_object_finalize(struct dm_vm *vm, struct dm_object *object)
{
    object->is_deleted = true;
    clear_object(vm, object);
}

void dm_object_reset(struct dm_vm *vm, struct dm_object *object, const struct dm_type *type)
{
    clear_object(vm, object);
    object->class = dm_get_class(vm, type);
    object->is_deleting = false;
    run_create_hooks(vm, object);
}

void dm_object_free(struct dm_vm *vm, struct dm_object *object)
{
    struct dm_heap *heap = vm->heap;
    if (!object->is_deleted) {
        /* This reference belongs to the queue, or else lets the hooks retain and release the object. */
        object->header.ref_count = 1;
        if (dm_begin_deletion(vm, object)) {
            g_queue_push_tail(&heap->pending_deletions, object);
            heap->has_pending_deletions = true;
            return;
        }
        dm_object_finalize(vm, object);
        if (--object->header.ref_count)
            return;
    }
    dm_id_table_remove(&heap->objects, &object->header);
    dm_heap_account(vm, -(int64_t)(sizeof *object + object->class->details->state_size));
    g_free(object);
}

void dm_list_instances(struct dm_vm *vm, const struct dm_type *type, struct dm_list *out)
{
    const struct dm_id_table *objects = &vm->heap->objects;
    for (uint32_t id = 0; id < objects->length; id++) {
        const struct dm_object *object = objects->entries[id];
        if (object && !object->is_deleted && dm_type_is_subtype(object->class->type, type))
            dm_list_raw_insert(vm, out, DM_LIST_END, dm_from_object(object));
    }
    dm_heap_account_scan(vm, (size_t)objects->length * 4);
}

bool dm_is_instance(struct dm_vm *vm, dm_value value, const struct dm_type *type)
{
    if (dm_as_object(value))
        return dm_as_instance(value, type);
    const struct dm_list *list = dm_as_list(value);
    if (list)
        return type == vm->heap->types[DM_TYPE_LIST] || (list->is_alist && type == vm->heap->types[DM_TYPE_ALIST]);
    const struct dm_handle *handle = dm_as_handle(value);
    const char *path = handle ? handle->class->type_path : nullptr;
    const struct dm_type *own_type = path ? dm_program_find_type(vm->program, path) : nullptr;
    return own_type && dm_type_is_subtype(own_type, type);
}

struct dm_list *dm_peek_iterable(struct dm_vm *vm, dm_value value)
{
    struct dm_list *list = dm_as_list(value);
    struct dm_object *object = dm_as_object(value);
    if (object && !object->is_deleted)
        for (const struct dm_native_class *const *native = object->class->natives; *native && !list; native++)
            if ((*native)->peek_contents)
                list = (*native)->peek_contents(vm, object);
    if (list)
        dm_list_get_length(vm, list);
    return list;
}
