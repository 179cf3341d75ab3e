/* The storage of lists: an array that can shrink at both ends, and an optional index. */
#include "engine/dm/heap/map.h"

enum {
    MAX_LIST_LENGTH = 1 << 28,
    /* Building an index costs about as much as this many linear searches. */
    SEARCHES_BEFORE_INDEXING = 32,
    MIN_INDEXED_LENGTH = 48,
};

static dm_value *get_allocation(const struct dm_list *list)
{
    return list->front_gap ? list->items - list->front_gap : list->items;
}

static int64_t get_allocation_size(const struct dm_list *list)
{
    return ((int64_t)list->front_gap + list->capacity) * (int64_t)sizeof(dm_value);
}

static void close_front_gap(struct dm_list *list)
{
    list->items = memmove(get_allocation(list), list->items, list->length * sizeof(dm_value));
    list->capacity += list->front_gap;
    list->front_gap = 0;
}

bool dm_list_reserve(struct dm_vm *vm, struct dm_list *list, size_t length)
{
    if (length <= list->capacity)
        return true;
    if (length > MAX_LIST_LENGTH) {
        dm_raise_fatal(vm, "a list of %zu items exceeds the limit of %d items", length, MAX_LIST_LENGTH);
        return false;
    }
    if (list->front_gap) {
        /* Moving the items is amortized only if it frees room in proportion to their number. */
        const bool is_amortized = list->front_gap >= list->length / 2;
        close_front_gap(list);
        if (is_amortized && length <= list->capacity)
            return true;
    }
    const size_t capacity = MAX(length, list->capacity ? MAX((size_t)list->capacity * 2, 4) : 2);
    const int64_t growth = (int64_t)((capacity - list->capacity) * sizeof(dm_value));
    /* A small list may pass the limit, so that natives can fill it without checking. */
    if (!dm_heap_account(vm, growth) && growth > 1 << 20)
        return false;
    list->items = g_realloc(list->items, capacity * sizeof(dm_value));
    list->capacity = (uint32_t)capacity;
    return true;
}

struct dm_list *dm_list_create(struct dm_vm *vm, uint32_t capacity)
{
    struct dm_list *list = g_malloc(sizeof *list);
    *list = (struct dm_list){};
    dm_id_table_add(&vm->heap->lists, &list->header);
    dm_heap_account(vm, sizeof *list);
    dm_list_reserve(vm, list, capacity);
    return list;
}

struct dm_list *dm_alist_create(struct dm_vm *vm)
{
    struct dm_list *list = dm_list_create(vm, 0);
    list->is_alist = true;
    list->associations = dm_map_create(vm, 0);
    return list;
}

struct dm_list *dm_list_create_special(struct dm_vm *vm, const struct dm_list_ops *ops, void *owner)
{
    struct dm_list *list = dm_list_create(vm, 0);
    list->ops = ops;
    list->owner = owner;
    return list;
}

void dm_list_detach(struct dm_vm *vm, struct dm_list *list)
{
    list->ops = nullptr;
    list->owner = nullptr;
    list->is_stale = false;
    dm_list_raw_remove(vm, list, 0, list->length);
    list->is_weak = false;
    dm_release(vm, dm_from_list(list));
}

void dm_list_free_memory(struct dm_list *list)
{
    g_free(get_allocation(list));
    g_free(list->associations);
    g_free(list);
}

void dm_list_free(struct dm_vm *vm, struct dm_list *list)
{
    dm_id_table_remove(&vm->heap->lists, &list->header);
    if (list->ops && list->ops->destroy)
        list->ops->destroy(vm, list);
    struct dm_map *map = list->associations;
    if (map) {
        for (uint32_t i = 0; i < list->length && map->value_count; i++)
            dm_release(vm, dm_map_take_value(map, dm_map_probe(map, list->items[i])));
        dm_map_destroy(vm, map);
    }
    for (uint32_t i = 0; i < list->length && !list->is_weak; i++)
        dm_release(vm, list->items[i]);
    dm_heap_account(vm, -get_allocation_size(list) - (int64_t)sizeof *list);
    g_free(get_allocation(list));
    g_free(list);
}

uint32_t dm_list_get_length(struct dm_vm *vm, struct dm_list *list)
{
    if (list->is_stale) {
        list->is_stale = false;
        if (list->ops && list->ops->refresh)
            list->ops->refresh(vm, list);
    }
    return list->length;
}

static void build_index(struct dm_vm *vm, struct dm_list *list)
{
    list->associations = dm_map_create(vm, MIN(list->length, 1024));
    for (uint32_t i = 0; i < list->length; i++)
        dm_map_add(vm, &list->associations, list->items[i]);
    dm_heap_account_scan(vm, (size_t)list->length * 8);
}

bool dm_list_has_associated(const struct dm_list *list, dm_value key)
{
    return list->associations && dm_map_probe(list->associations, key)->has_value;
}

bool dm_list_is_associative(const struct dm_list *list)
{
    return list->is_alist || (list->associations && list->associations->value_count) ||
           (list->ops && list->ops->get_associated && !list->ops->normalize);
}

/* Inserts `value` in the array only. Returns false if there is no memory for it. */
static inline bool insert_item(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value value)
{
    if (list->front_gap && index < list->length / 2) {
        list->items = memmove(list->items - 1, list->items, index * sizeof(dm_value));
        list->front_gap--;
        list->capacity++;
    } else {
        if (list->length == list->capacity && !dm_list_reserve(vm, list, (size_t)list->length + 1))
            return false;
        if (index < list->length) {
            memmove(list->items + index + 1, list->items + index, (list->length - index) * sizeof(dm_value));
            dm_heap_account_scan(vm, (list->length - index) / 4);
        }
    }
    list->items[index] = list->is_weak ? value : dm_retain(value);
    list->length++;
    return true;
}

void dm_list_raw_insert(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value value)
{
    if (insert_item(vm, list, MIN(index, list->length), value) && list->associations)
        dm_map_add(vm, &list->associations, value);
}

/* Removes one occurrence of `key` from the index, and returns the value that the key had. As in
 * BYOND, the key loses its value even if it occurs again. */
static dm_value remove_from_index(struct dm_map *map, dm_value key)
{
    struct dm_map_entry *entry = dm_map_probe(map, key);
    const dm_value value = dm_map_take_value(map, entry);
    dm_map_remove(map, entry);
    return value;
}

/* Removes a range from the array only, moving whichever side is shorter. */
static void remove_items(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end)
{
    const uint32_t count = end - start, tail_count = list->length - end;
    list->length -= count;
    if (start < tail_count) {
        list->items = memmove(list->items + count, list->items, start * sizeof(dm_value));
        list->front_gap += count;
        list->capacity -= count;
    } else if (tail_count) {
        memmove(list->items + start, list->items + end, tail_count * sizeof(dm_value));
    }
    dm_heap_account_scan(vm, count + MIN(start, tail_count) / 4);
}

void dm_list_raw_remove(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end)
{
    end = MIN(end, list->length);
    if (start >= end)
        return;
    /* Values are released last, since a `destroy` hook may use the list. */
    dm_value buffer[16];
    const size_t max_count = (size_t)(end - start) * (list->associations ? 2 : 1);
    dm_value *removed = max_count <= G_N_ELEMENTS(buffer) ? buffer : g_new(dm_value, max_count);
    size_t count = 0;
    for (uint32_t i = start; i < end; i++) {
        if (list->associations)
            removed[count++] = remove_from_index(list->associations, list->items[i]);
        if (!list->is_weak)
            removed[count++] = list->items[i];
    }
    remove_items(vm, list, start, end);
    if (!list->length && list->associations && !list->is_alist) {
        dm_map_destroy(vm, g_steal_pointer(&list->associations));
        list->search_count = 0;
    }
    for (size_t i = 0; i < count; i++)
        dm_release(vm, removed[i]);
    if (removed != buffer)
        g_free(removed);
}

static bool check_special_list_op(struct dm_vm *vm, bool is_implemented)
{
    if (!is_implemented)
        dm_raise(vm, "cannot modify a read-only list");
    return is_implemented;
}

void dm_list_insert(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value value)
{
    if (!list->ops) {
        if (!list->is_alist || !dm_map_probe(list->associations, value)->count)
            dm_list_raw_insert(vm, list, index, value);
    } else if (check_special_list_op(vm, list->ops->insert)) {
        if (index != DM_LIST_END && index >= dm_list_get_length(vm, list))
            index = DM_LIST_END;
        list->ops->insert(vm, list, index, value);
    }
}

void dm_list_append(struct dm_vm *vm, struct dm_list *list, dm_value value)
{
    if (list->length < list->capacity && !list->ops && !list->associations && !list->is_weak)
        list->items[list->length++] = dm_retain(value);
    else
        dm_list_insert(vm, list, DM_LIST_END, value);
}

void dm_list_append_owned(struct dm_vm *vm, struct dm_list *list, dm_value value)
{
    dm_list_append(vm, list, value);
    dm_release(vm, value);
}

void dm_list_cut(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end)
{
    const uint32_t length = dm_list_get_length(vm, list);
    end = MIN(end, length);
    if (start >= end)
        return;
    if (!list->ops)
        dm_list_raw_remove(vm, list, start, end);
    else if (check_special_list_op(vm, list->ops->remove))
        list->ops->remove(vm, list, start, end);
}

uint32_t dm_list_remove_flagged(struct dm_vm *vm, struct dm_list *list, const bool *should_remove)
{
    const uint32_t length = list->length;
    uint32_t kept_count = 0;
    if (list->ops) {
        for (uint32_t i = length; i-- > 0 && !vm->has_error;)
            if (should_remove[i])
                dm_list_cut(vm, list, i, i + 1);
            else
                kept_count++;
        return length - kept_count;
    }
    for (uint32_t i = 0; i < length; i++) {
        if (should_remove[i])
            continue;
        const dm_value item = list->items[i];
        list->items[i] = list->items[kept_count];
        list->items[kept_count++] = item;
    }
    dm_heap_account_scan(vm, length);
    dm_list_raw_remove(vm, list, kept_count, length);
    return length - kept_count;
}

void dm_list_set_item(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value value)
{
    if (list->ops && list->ops->replace) {
        list->ops->replace(vm, list, index, value);
        return;
    }
    if (list->ops) {
        dm_retain(value);
        dm_list_cut(vm, list, index, index + 1);
        if (!vm->has_error)
            dm_list_insert(vm, list, index, value);
        dm_release(vm, value);
        return;
    }
    dm_value previous_value = {};
    if (list->associations && !list->associations->value_count && !list->is_alist) {
        dm_map_destroy(vm, g_steal_pointer(&list->associations));
        list->search_count = 0;
    } else if (list->associations) {
        dm_map_add(vm, &list->associations, value);
        struct dm_map_entry *entry = dm_map_probe(list->associations, list->items[index]);
        if (entry->count == 1)
            previous_value = dm_map_take_value(list->associations, entry);
        dm_map_remove(list->associations, entry);
    }
    dm_store_owned(vm, &list->items[index], dm_retain(value));
    dm_release(vm, previous_value);
}

void dm_list_resize(struct dm_vm *vm, struct dm_list *list, uint32_t length)
{
    if (length <= dm_list_get_length(vm, list)) {
        dm_list_cut(vm, list, length, list->length);
    } else if (list->ops) {
        for (uint32_t i = list->length; i < length && !vm->has_error; i++)
            dm_list_append(vm, list, (dm_value){});
    } else if (dm_list_reserve(vm, list, length)) {
        const uint32_t count = length - list->length;
        memset(list->items + list->length, 0, count * sizeof(dm_value));
        if (list->associations)
            dm_map_add(vm, &list->associations, (dm_value){})->count += count - 1;
        list->length = length;
        dm_heap_account_scan(vm, count);
    }
}

/* A special list that removes with dm_list_raw_remove keeps its items only in `items`, so its index stays current. */
static bool is_indexable(const struct dm_list *list)
{
    return !list->is_weak && (!list->ops || list->ops->remove == dm_list_raw_remove);
}

/* Returns the number of occurrences of `value`, or -1 if only a linear search can tell. */
static int64_t count_in_index(struct dm_vm *vm, struct dm_list *list, dm_value value)
{
    if (!list->associations) {
        if (list->length < MIN_INDEXED_LENGTH || !is_indexable(list) || ++list->search_count < SEARCHES_BEFORE_INDEXING)
            return -1;
        build_index(vm, list);
    }
    return dm_map_probe(list->associations, value)->count;
}

/* Returns the index of the first or the last occurrence of `value`, or -1. */
static int64_t search_items(struct dm_vm *vm, struct dm_list *list, dm_value value, bool is_last)
{
    const int64_t count = count_in_index(vm, list, value);
    if (count == 0)
        return -1;
    const dm_value *items = list->items;
    const int64_t length = list->length;
    /* Ignoring the sign bit makes both zeros match. */
    const uint64_t mask = dm_is_number(value) && dm_to_number(value) == 0 ? ~(1ULL << 31) : ~0ULL;
    const uint64_t bits = value.bits & mask;
    int64_t found = -1, step_count = 0;
    /* A unique item is searched for from both ends, which is quick for both queues and stacks. */
    const bool is_forward = count == 1 || !is_last, is_backward = count == 1 || is_last;
    for (; step_count < length && found < 0; step_count++) {
        if (is_forward && (items[step_count].bits & mask) == bits)
            found = step_count;
        else if (is_backward && (items[length - 1 - step_count].bits & mask) == bits)
            found = length - 1 - step_count;
    }
    dm_heap_account_scan(vm, (size_t)step_count);
    return found;
}

static int64_t search_list(struct dm_vm *vm, struct dm_list *list, dm_value value, bool is_last)
{
    if (!list->ops)
        return search_items(vm, list, value, is_last);
    const dm_value stored = list->ops->normalize ? list->ops->normalize(vm, list, value) : dm_retain(value);
    dm_list_get_length(vm, list);
    const int64_t index = search_items(vm, list, stored, is_last);
    dm_release(vm, stored);
    return index;
}

int64_t dm_list_find(struct dm_vm *vm, struct dm_list *list, dm_value value)
{
    return search_list(vm, list, value, false);
}

bool dm_list_contains(struct dm_vm *vm, struct dm_list *list, dm_value value)
{
    if (list->associations && is_indexable(list))
        return dm_map_probe(list->associations, value)->count;
    return search_list(vm, list, value, false) >= 0;
}

bool dm_list_remove_last(struct dm_vm *vm, struct dm_list *list, dm_value value)
{
    /* Removing the last item does not count as a search, so a stack never gets an index. */
    const bool is_at_end = !list->ops && list->length && list->items[list->length - 1].bits == value.bits;
    const int64_t index = is_at_end ? list->length - 1 : search_list(vm, list, value, true);
    if (index >= 0)
        dm_list_cut(vm, list, (uint32_t)index, (uint32_t)index + 1);
    return index >= 0;
}

dm_value dm_list_get_associated(struct dm_vm *vm, struct dm_list *list, dm_value key)
{
    if (list->ops && list->ops->get_associated)
        return list->ops->get_associated(vm, list, key);
    return list->associations ? dm_retain(dm_map_probe(list->associations, key)->value) : (dm_value){};
}

void dm_list_set_associated(struct dm_vm *vm, struct dm_list *list, dm_value key, dm_value value)
{
    if (list->ops) {
        if (list->ops->set_associated)
            list->ops->set_associated(vm, list, key, value);
        else
            dm_raise(vm, "bad index: this special list cannot have associated values");
        return;
    }
    if (!list->associations)
        build_index(vm, list);
    struct dm_map_entry *entry = dm_map_probe(list->associations, key);
    if (!entry->count) {
        if (!insert_item(vm, list, list->length, key))
            return;
        entry = dm_map_add(vm, &list->associations, key);
    }
    list->associations->value_count += !entry->has_value;
    entry->has_value = true;
    dm_store_owned(vm, &entry->value, dm_retain(value));
}

void dm_list_copy_association(struct dm_vm *vm, struct dm_list *target, struct dm_list *source, dm_value key)
{
    if (target->ops || (dm_is_number(key) && !target->is_alist) || !dm_list_is_associative(source))
        return;
    if (!source->ops && !dm_map_probe(source->associations, key)->has_value)
        return;
    const dm_value value = dm_list_get_associated(vm, source, key);
    dm_list_set_associated(vm, target, key, value);
    dm_release(vm, value);
}

static struct dm_map *copy_associations(struct dm_vm *vm, const struct dm_map *map)
{
    for (uint32_t i = 0; i <= map->mask; i++)
        dm_retain(map->entries[i].value);
    return dm_map_copy(vm, map);
}

struct dm_list *dm_list_copy_range(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end)
{
    struct dm_list *copy = dm_list_create(vm, end - start);
    if (copy->capacity < end - start)
        return copy;
    for (uint32_t i = start; i < end; i++)
        copy->items[i - start] = dm_retain(list->items[i]);
    copy->length = end - start;
    copy->is_alist = list->is_alist;
    dm_heap_account_scan(vm, copy->length);
    if (!dm_list_is_associative(list))
        return copy;
    if (!list->ops && copy->length == list->length && list->associations->mask / 8 <= list->length) {
        copy->associations = copy_associations(vm, list->associations);
        return copy;
    }
    build_index(vm, copy);
    for (uint32_t i = 0; i < copy->length && !vm->has_error; i++)
        dm_list_copy_association(vm, copy, list, copy->items[i]);
    return copy;
}

struct dm_list *dm_list_copy(struct dm_vm *vm, struct dm_list *list)
{
    return dm_list_copy_range(vm, list, 0, dm_list_get_length(vm, list));
}

static struct dm_list *create_dimensions(struct dm_vm *vm, const dm_value *sizes, uint32_t count)
{
    struct dm_list *list = dm_list_create(vm, 0);
    if (count)
        dm_list_resize(vm, list, (uint32_t)MAX(dm_heap_to_index(sizes[0]), 0));
    for (uint32_t i = 0; count > 1 && i < list->length && !vm->has_error; i++)
        list->items[i] = dm_from_list(create_dimensions(vm, sizes + 1, count - 1));
    return list;
}

dm_value dm_instantiate_list(struct dm_vm *vm, const struct dm_type *type, const struct dm_arguments *arguments)
{
    enum { MAX_DIMENSION_COUNT = 64 };
    if (type == vm->heap->types[DM_TYPE_ALIST])
        return dm_from_list(dm_alist_create(vm));
    if (arguments && arguments->count > MAX_DIMENSION_COUNT)
        return dm_raise(vm, "a list cannot have more than %d dimensions", MAX_DIMENSION_COUNT);
    return dm_from_list(arguments ? create_dimensions(vm, arguments->values, arguments->count) : dm_list_create(vm, 0));
}
