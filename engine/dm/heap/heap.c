/* The lifetime of the heap, the binding of natives, and the freeing of values. */
#include "engine/dm/heap/heap_private.h"

enum { MAX_FREE_DEPTH = 32 };

void dm_id_table_grow(struct dm_id_table *table)
{
    table->capacity = MAX(table->capacity * 2, 256);
    table->entries = g_renew(void *, table->entries, table->capacity);
    table->free_ids = g_renew(uint32_t, table->free_ids, table->capacity);
}

static void clear_id_table(struct dm_id_table *table, GDestroyNotify free_entry)
{
    for (uint32_t id = 0; id < table->length; id++)
        if (table->entries[id])
            free_entry(table->entries[id]);
    g_free(table->entries);
    g_free(table->free_ids);
}

static void insert_pointer(GHashTable *table, const void *key, const void *value)
{
    g_hash_table_insert(table, (void *)(uintptr_t)key, (void *)(uintptr_t)value);
}

static void bind_procs_by_name(const struct dm_vm *vm, GHashTable *table, const struct dm_native_proc *procs)
{
    for (; procs && procs->name; procs++)
        insert_pointer(table, intern_string(dm_program_get_pool(vm->program), procs->name), procs);
}

/* Returns the last definition of `name` that the preludes have on `type` itself, or null. */
static const struct dm_proc *find_built_in_proc(const struct dm_type *type, const char *name)
{
    const struct dm_proc *found = nullptr;
    for (const struct dm_proc *proc = type->procs; proc; proc = proc->next)
        if (proc->is_built_in && strcmp(proc->name, name) == 0)
            found = proc;
    return found;
}

static void bind_class(struct dm_vm *vm, const struct dm_native_class *native)
{
    struct dm_heap *heap = vm->heap;
    const struct dm_type *type = dm_program_find_type(vm->program, native->path);
    if (!type) {
        g_critical("no prelude declares the type %s", native->path);
        return;
    }
    GPtrArray *natives = g_hash_table_lookup(heap->native_classes, type);
    if (!natives) {
        natives = g_ptr_array_new();
        insert_pointer(heap->native_classes, type, natives);
    }
    g_ptr_array_add(natives, (void *)(uintptr_t)native);
    for (const struct dm_native_proc *row = native->procs; row && row->name; row++) {
        const struct dm_proc *proc = find_built_in_proc(type, row->name);
        if (proc)
            heap->native_procs[proc->index] = row;
        else
            g_critical("no prelude defines the proc %s on %s", row->name, native->path);
    }
}

static void bind_modules(struct dm_vm *vm)
{
    struct dm_heap *heap = vm->heap;
    bind_procs_by_name(vm, heap->list_methods, dm_list_methods);
    for (const struct dm_module *const *module = vm->modules; *module; module++) {
        bind_procs_by_name(vm, heap->global_natives, (*module)->procs);
        for (const struct dm_native_class *native = (*module)->classes; native && native->path; native++)
            bind_class(vm, native);
    }
    for (const struct dm_proc *proc = dm_program_get_type(vm->program, 0)->procs; proc; proc = proc->next)
        if (proc->is_built_in)
            heap->native_procs[proc->index] = dm_find_global_native(vm, proc->name);
}

static void find_known_declarations(struct dm_heap *heap, const struct dm_program *program)
{
    static const char *const paths[DM_TYPE_COUNT] = {
        [DM_TYPE_DATUM] = "/datum", [DM_TYPE_LIST] = "/list", [DM_TYPE_ALIST] = "/alist",
        [DM_TYPE_ATOM] = "/atom",   [DM_TYPE_AREA] = "/area", [DM_TYPE_MOVABLE] = "/atom/movable",
        [DM_TYPE_TURF] = "/turf",   [DM_TYPE_OBJ] = "/obj",   [DM_TYPE_MOB] = "/mob",
        [DM_TYPE_IMAGE] = "/image", [DM_TYPE_ICON] = "/icon",
    };
    for (int i = 0; i < DM_TYPE_COUNT; i++)
        heap->types[i] = dm_program_find_type(program, paths[i]);
    struct intern_pool *pool = dm_program_get_pool(program);
    heap->names = (struct dm_known_names){
        .del = intern_string(pool, "Del"),
        .gender = intern_string(pool, "gender"),
        .len = intern_string(pool, "len"),
        .name = intern_string(pool, "name"),
        .parent_type = intern_string(pool, "parent_type"),
        .tag = intern_string(pool, "tag"),
        .text_operator = intern_string(pool, "operator\"\""),
        .type = intern_string(pool, "type"),
    };
}

static void destroy_pointer_array(void *array)
{
    g_ptr_array_unref(array);
}

void dm_heap_create(struct dm_vm *vm)
{
    struct dm_heap *heap = vm->heap = g_new(struct dm_heap, 1);
    *heap = (struct dm_heap){
        .arena = arena_create(),
        .classes = g_new0(struct dm_class *, dm_program_get_type_count(vm->program)),
        .native_classes = g_hash_table_new_full(nullptr, nullptr, nullptr, destroy_pointer_array),
        .native_procs = g_new0(const struct dm_native_proc *, dm_program_get_proc_count(vm->program)),
        .global_natives = g_hash_table_new(nullptr, nullptr),
        .list_methods = g_hash_table_new(nullptr, nullptr),
        .name_strings = g_hash_table_new(nullptr, nullptr),
        .objects_by_tag = g_hash_table_new(nullptr, nullptr),
        .tags_by_object = g_hash_table_new(nullptr, nullptr),
        .vars_lists = g_hash_table_new(nullptr, nullptr),
        .format_buffer = g_string_new(nullptr),
        .deferred_frees = g_array_new(false, false, sizeof(dm_value)),
        .tick_lag_ds = 1,
    };
    dm_string_table_init(&heap->strings);
    find_known_declarations(heap, vm->program);
    bind_modules(vm);
}

void dm_heap_run_destructors(struct dm_vm *vm)
{
    struct dm_heap *heap = vm->heap;
    /* From here on nothing is freed, so a hook can use any value that has not been destroyed. */
    heap->is_shutting_down = true;
    for (uint32_t id = heap->objects.length; id-- > 0;) {
        struct dm_object *object = heap->objects.entries[id];
        if (object && !object->is_deleted)
            dm_object_finalize(vm, object);
    }
    for (uint32_t id = 0; id < heap->handles.length; id++) {
        struct dm_handle *handle = heap->handles.entries[id];
        if (handle && handle->class->destroy)
            handle->class->destroy(vm, handle);
    }
}

static void free_list_memory(void *list)
{
    dm_list_free_memory(list);
}

static void free_object_memory(void *pointer)
{
    struct dm_object *object = pointer;
    g_free(object->values);
    g_free(object);
}

void dm_heap_destroy(struct dm_vm *vm)
{
    struct dm_heap *heap = g_steal_pointer(&vm->heap);
    clear_id_table(&heap->lists, free_list_memory);
    clear_id_table(&heap->objects, free_object_memory);
    clear_id_table(&heap->handles, g_free);
    dm_string_table_clear(&heap->strings);
    GHashTable *const tables[] = {heap->native_classes, heap->global_natives, heap->list_methods, heap->name_strings,
                                  heap->objects_by_tag, heap->tags_by_object, heap->vars_lists};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_string_free(heap->format_buffer, true);
    g_array_unref(heap->deferred_frees);
    g_queue_clear(&heap->pending_deletions);
    g_free(heap->native_procs);
    g_free(heap->classes);
    arena_destroy(heap->arena);
    g_free(heap);
}

const struct dm_native_proc *dm_find_native_proc(const struct dm_vm *vm, const struct dm_proc *proc)
{
    return vm->heap->native_procs[proc->index];
}

const struct dm_native_proc *dm_find_global_native(const struct dm_vm *vm, const char *name)
{
    return g_hash_table_lookup(vm->heap->global_natives, name);
}

const struct dm_native_proc *dm_find_value_method(const struct dm_vm *vm, dm_value value, const char *name)
{
    if (dm_as_list(value))
        return g_hash_table_lookup(vm->heap->list_methods, name);
    const struct dm_handle *handle = dm_as_handle(value);
    for (const struct dm_native_proc *row = handle ? handle->class->procs : nullptr; row && row->name; row++)
        if (strcmp(row->name, name) == 0)
            return row;
    return nullptr;
}

/* Handles are small, and do not store their size, so each counts as this many bytes. */
enum { NOMINAL_HANDLE_SIZE = 96 };

void *dm_handle_create(struct dm_vm *vm, const struct dm_handle_class *class, size_t size)
{
    struct dm_handle *handle = g_malloc0(size);
    dm_heap_account(vm, NOMINAL_HANDLE_SIZE);
    dm_id_table_add(&vm->heap->handles, &handle->header);
    handle->class = class;
    return handle;
}

static void free_container(struct dm_vm *vm, dm_value value)
{
    if (dm_as_list(value)) {
        dm_list_free(vm, dm_as_list(value));
    } else if (dm_as_object(value)) {
        dm_object_free(vm, dm_as_object(value));
    } else {
        struct dm_handle *handle = dm_get_pointer(value);
        dm_id_table_remove(&vm->heap->handles, &handle->header);
        if (handle->class->destroy)
            handle->class->destroy(vm, handle);
        dm_heap_account(vm, -NOMINAL_HANDLE_SIZE);
        g_free(handle);
    }
}

void dm_free_value(struct dm_vm *vm, dm_value value)
{
    struct dm_heap *heap = vm->heap;
    if (heap->is_shutting_down)
        return;
    if (dm_get_kind(value) < DM_KIND_LIST) {
        dm_string_free(vm, dm_get_pointer(value));
        return;
    }
    GArray *deferred = heap->deferred_frees;
    if (heap->free_depth == MAX_FREE_DEPTH) {
        /* The array has a reference, since a cache of weak references may yet return the value. */
        dm_retain(value);
        g_array_append_val(deferred, value);
        return;
    }
    heap->free_depth++;
    free_container(vm, value);
    while (heap->free_depth == 1 && deferred->len)
        dm_release(vm, g_array_index(deferred, dm_value, --deferred->len));
    heap->free_depth--;
}
