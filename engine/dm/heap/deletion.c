/* The del statement, and the calls of Del() on objects that are collected. */
#include "engine/dm/heap/map.h"

enum {
    MAX_NEIGHBOR_COUNT = 64,
    /* The search follows the items of a list only up to this length. */
    MAX_FOLLOWED_LENGTH = 32,
    WINDOW_RADIUS = 128,
};

/* The search for the references to a deleted value. It ends when the reference count shows that none is left, so it
 * tries the likely containers before the entire heap. */
struct reference_search {
    dm_value target;
    uint64_t work;
    uint32_t final_count; /* the references that the search cannot reach, and knows of */
    uint32_t neighbor_count;
    /* A loop that deletes the items of a list clears nearby indices. While `is_windowed`, a long list is therefore
     * searched only within WINDOW_RADIUS of dm_heap.last_cleared_index, which sets `has_skipped_items`. */
    bool is_windowed, has_skipped_items;
    struct dm_container_id neighbors[MAX_NEIGHBOR_COUNT]; /* the containers that the target referred to */
};

static uint32_t get_target_ref_count(const struct reference_search *search)
{
    return ((const struct dm_header *)dm_get_pointer(search->target))->ref_count;
}

static bool is_search_finished(const void *context)
{
    const struct reference_search *search = context;
    return get_target_ref_count(search) <= search->final_count;
}

static void clear_reference(struct dm_vm *vm, dm_value *value, void *context)
{
    const struct reference_search *search = context;
    if (value->bits == search->target.bits)
        dm_store_owned(vm, value, (dm_value){});
}

static void clear_in_object(struct dm_vm *vm, struct dm_object *object, struct reference_search *search)
{
    const uint64_t target_bits = search->target.bits;
    search->work += 4;
    for (uint16_t i = 0; i < object->value_count; i++)
        if (object->values[i].bits == target_bits)
            dm_store_owned(vm, &object->values[i], (dm_value){});
    for (const struct dm_native_class *const *native = object->class->natives; *native; native++)
        if ((*native)->visit_values)
            (*native)->visit_values(vm, object, clear_reference, search);
}

struct index_range {
    uint32_t start, end;
};

/* Returns the indices of `list` to search. The range is empty, or its last item is the target. */
static struct index_range find_target_range(struct dm_vm *vm, struct dm_list *list, struct reference_search *search)
{
    const uint32_t count = list->associations ? dm_map_probe(list->associations, search->target)->count : UINT32_MAX;
    if (count == 0)
        return (struct index_range){};
    if (count == 1) {
        /* dm_list_find searches for a unique item from both ends. */
        const uint32_t index = (uint32_t)dm_list_find(vm, list, search->target);
        return (struct index_range){index, index + 1};
    }
    const bool is_long = list->length > 2 * WINDOW_RADIUS;
    struct index_range range = {0, list->length};
    if (is_long && search->is_windowed) {
        range.end = MIN(range.end, vm->heap->last_cleared_index + WINDOW_RADIUS);
        range.start = range.end - MIN(range.end, 2 * WINDOW_RADIUS);
        search->has_skipped_items = true;
    }
    search->work += (range.end - range.start) / 4;
    while (range.end > range.start && list->items[range.end - 1].bits != search->target.bits)
        range.end--;
    if (is_long && range.end > range.start)
        vm->heap->last_cleared_index = range.end - 1;
    return range;
}

/* An ordinary list gets a null in place of the target. An alist or a special list loses the item. */
static void clear_in_list(struct dm_vm *vm, struct dm_list *list, struct reference_search *search)
{
    struct dm_map *map = list->associations;
    const uint64_t target_bits = search->target.bits;
    search->work += 4 + (map && map->value_count ? list->length / 4 : 0);
    for (uint32_t i = 0; map && map->value_count && i <= map->mask; i++)
        if (map->entries[i].value.bits == target_bits)
            dm_store_owned(vm, &map->entries[i].value, (dm_value){});
    const struct index_range range = find_target_range(vm, list, search);
    if (range.start >= range.end)
        return;
    dm_retain(dm_from_list(list));
    for (uint32_t i = range.end; i-- > range.start && !is_search_finished(search);) {
        if (i >= list->length || list->items[i].bits != search->target.bits)
            continue;
        if (list->ops && list->ops->remove && !list->is_stale)
            list->ops->remove(vm, list, i, i + 1);
        else if (list->ops || list->is_alist)
            dm_list_raw_remove(vm, list, i, i + 1);
        else
            dm_list_set_item(vm, list, i, (dm_value){});
    }
    dm_release(vm, dm_from_list(list));
}

static struct dm_container_id get_container_id(dm_value container)
{
    return (struct dm_container_id){dm_get_kind(container), ((const struct dm_header *)dm_get_pointer(container))->id};
}

/* Returns null if the id is unused. */
static dm_value peek_container(const struct dm_heap *heap, struct dm_container_id container)
{
    const struct dm_id_table *table = container.kind == DM_KIND_LIST ? &heap->lists : &heap->objects;
    return dm_from_pointer(container.kind, container.kind ? table->entries[container.id] : nullptr);
}

/* Searches `container` if it is an object or a list, and the containers up to `depth` references away from it. */
static void clear_in_container(struct dm_vm *vm, dm_value container, int depth, struct reference_search *search)
{
    struct dm_object *object = dm_as_object(container);
    struct dm_list *list = dm_as_list(container);
    if ((object ? object->is_deleted : !list || list->is_weak) || is_search_finished(search))
        return;
    dm_retain(container);
    if (object)
        clear_in_object(vm, object, search);
    else
        clear_in_list(vm, list, search);
    for (uint32_t i = 0; depth > 0 && object && i < object->value_count; i++)
        clear_in_container(vm, object->values[i], depth - 1, search);
    for (uint32_t i = 0; depth > 0 && list && i < list->length && list->length <= MAX_FOLLOWED_LENGTH; i++)
        clear_in_container(vm, list->items[i], depth - 1, search);
    dm_release(vm, container);
}

static void clear_near_stack_value(struct dm_vm *vm, dm_value *value, void *context)
{
    clear_in_container(vm, *value, 1, context);
}

static void clear_in_nearby_containers(struct dm_vm *vm, struct reference_search *search)
{
    const struct dm_heap *heap = vm->heap;
    for (uint32_t i = 0; i < search->neighbor_count; i++)
        clear_in_container(vm, peek_container(heap, search->neighbors[i]), 2, search);
    for (uint32_t i = 0; i < DM_RECENT_REFERRER_COUNT; i++)
        clear_in_container(vm, peek_container(heap, heap->recent_referrers[i]), 0, search);
    if (!is_search_finished(search))
        dm_visit_stack_values(vm, clear_near_stack_value, search);
}

static void clear_in_likely_containers(struct dm_vm *vm, struct reference_search *search)
{
    search->is_windowed = true;
    clear_in_nearby_containers(vm, search);
    search->is_windowed = false;
    /* A world may have a sleeping proc for every mob. */
    dm_visit_sleeper_values(vm, clear_reference, is_search_finished, search);
    if (search->has_skipped_items)
        clear_in_nearby_containers(vm, search);
    const uint32_t global_count = dm_program_get_global_count(vm->program);
    for (uint32_t i = 0; i < global_count && !is_search_finished(search); i++) {
        clear_reference(vm, &vm->globals[i], search);
        clear_in_container(vm, vm->globals[i], 1, search);
    }
    dm_visit_sleeper_values(vm, clear_near_stack_value, is_search_finished, search);
}

/* Also records `container` for later searches if it refers to the target. */
static void clear_in_heap_entry(struct dm_vm *vm, struct dm_container_id container, struct reference_search *search)
{
    struct dm_heap *heap = vm->heap;
    const uint32_t ref_count = get_target_ref_count(search);
    clear_in_container(vm, peek_container(heap, container), 0, search);
    if (get_target_ref_count(search) != ref_count)
        heap->recent_referrers[heap->referrer_count++ % DM_RECENT_REFERRER_COUNT] = container;
}

static void clear_in_heap(struct dm_vm *vm, struct reference_search *search)
{
    const struct dm_heap *heap = vm->heap;
    const uint32_t object_count = heap->objects.length, list_count = heap->lists.length;
    /* Recent values have high ids, and are the most likely to refer to a value that is deleted. */
    for (uint32_t age = 1; age <= MAX(object_count, list_count) && !is_search_finished(search); age++) {
        if (age <= object_count)
            clear_in_heap_entry(vm, (struct dm_container_id){DM_KIND_OBJECT, object_count - age}, search);
        if (age <= list_count)
            clear_in_heap_entry(vm, (struct dm_container_id){DM_KIND_LIST, list_count - age}, search);
    }
    for (uint32_t id = heap->handles.length; id-- > 0 && !is_search_finished(search); search->work++) {
        struct dm_handle *handle = heap->handles.entries[id];
        if (handle && handle->class->visit_values)
            handle->class->visit_values(vm, handle, clear_reference, search);
    }
}

static bool is_deletion_intercepted(struct dm_vm *vm, struct dm_object *object)
{
    for (const struct dm_native_class *const *native = object->class->natives; *native; native++)
        if ((*native)->intercept_deletion && (*native)->intercept_deletion(vm, object))
            return true;
    return false;
}

void dm_destroy(struct dm_vm *vm, dm_value value)
{
    struct dm_object *object = dm_as_object(value);
    struct dm_list *list = dm_as_list(value);
    if (object ? object->is_deleted || is_deletion_intercepted(vm, object) : !list || list->ops)
        return;
    dm_retain(value);
    struct reference_search search = {.target = value, .final_count = object && object == vm->heap->collected ? 2 : 1};
    for (uint32_t i = 0; object && i < object->value_count && search.neighbor_count < MAX_NEIGHBOR_COUNT; i++)
        if (dm_as_object(object->values[i]) || dm_as_list(object->values[i]))
            search.neighbors[search.neighbor_count++] = get_container_id(object->values[i]);
    if (object)
        dm_object_finalize(vm, object);
    else
        dm_list_raw_remove(vm, list, 0, list->length);
    if (!is_search_finished(&search))
        dm_visit_stack_values(vm, clear_reference, &search);
    if (!is_search_finished(&search))
        clear_in_likely_containers(vm, &search);
    clear_in_heap(vm, &search);
    dm_account_work(vm, search.work);
    dm_release(vm, value);
}

const struct dm_proc *dm_begin_deletion(struct dm_vm *, struct dm_object *object)
{
    const struct dm_proc *proc = object->class->details->del_proc;
    if (!proc || object->is_deleting || object->is_deleted)
        return nullptr;
    object->is_deleting = true;
    return proc;
}

void dm_run_pending_deletions(struct dm_vm *vm)
{
    struct dm_heap *heap = vm->heap;
    heap->has_pending_deletions = false;
    /* Inside a Del(), the outer call's loop continues with the queue. */
    if (heap->collected)
        return;
    while (!vm->has_error && (heap->collected = g_queue_pop_head(&heap->pending_deletions))) {
        const dm_value value = dm_from_object(heap->collected);
        if (!heap->collected->is_deleted)
            dm_release(
                vm, dm_call_proc(vm, heap->collected->class->details->del_proc, &(struct dm_arguments){.src = value}));
        heap->collected = nullptr;
        dm_release(vm, value);
    }
    heap->has_pending_deletions = heap->pending_deletions.length;
}

const bool *dm_get_pending_deletion_flag(const struct dm_vm *vm)
{
    return &vm->heap->has_pending_deletions;
}
