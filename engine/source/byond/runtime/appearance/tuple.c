#include "engine/source/byond/runtime/appearance/tuple.h"

#include "engine/source/byond/runtime/appearance/appearance_private.h"

enum { MAX_NUMBER_COUNT = 20 };

const struct dm_handle_class plain_tuple_class = {.destroy = tuple_destroy};

static guint get_tuple_hash(gconstpointer tuple)
{
    return ((const struct tuple *)tuple)->hash;
}

static gboolean are_tuples_equal(gconstpointer first, gconstpointer second)
{
    const struct tuple *a = first, *b = second;
    return a->handle.class == b->handle.class && a->count == b->count &&
           memcmp(a->items, b->items, a->count * sizeof *a->items) == 0;
}

GHashTable *tuple_table_create(void)
{
    return g_hash_table_new(get_tuple_hash, are_tuples_equal);
}

static uint32_t hash_items(const dm_value *items, uint32_t count)
{
    uint64_t hash = count;
    for (uint32_t i = 0; i < count; i++) {
        hash = (hash ^ items[i].bits) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return (uint32_t)hash;
}

dm_value tuple_intern(struct dm_vm *vm, const struct dm_handle_class *class, const dm_value *items, uint32_t count)
{
    GHashTable *table = get_context(vm)->tuples;
    const struct tuple probe = {.handle.class = class, .hash = hash_items(items, count), count, items};
    struct tuple *tuple = g_hash_table_lookup(table, &probe);
    if (tuple)
        return dm_retain(make_handle_value(tuple));
    tuple = dm_handle_create(vm, class, sizeof *tuple + count * sizeof *items);
    dm_value *copies = (dm_value *)(tuple + 1);
    for (uint32_t i = 0; i < count; i++)
        copies[i] = dm_retain(items[i]);
    tuple->hash = probe.hash;
    tuple->count = count;
    tuple->items = copies;
    g_hash_table_add(table, tuple);
    return make_handle_value(tuple);
}

void tuple_destroy(struct dm_vm *vm, struct dm_handle *handle)
{
    const struct tuple *tuple = (const struct tuple *)handle;
    g_hash_table_remove(get_context(vm)->tuples, tuple);
    release_values(vm, tuple->items, tuple->count);
}

dm_value tuple_create(struct dm_vm *vm, const dm_value *items, uint32_t count)
{
    return count ? tuple_intern(vm, &plain_tuple_class, items, count) : (dm_value){};
}

dm_value tuple_create_numbers(struct dm_vm *vm, const float *numbers, uint32_t count)
{
    dm_value items[MAX_NUMBER_COUNT];
    g_assert(count <= MAX_NUMBER_COUNT);
    for (uint32_t i = 0; i < count; i++)
        items[i] = make_canonical_number(numbers[i]);
    return tuple_create(vm, items, count);
}

dm_value tuple_to_list(struct dm_vm *vm, dm_value value)
{
    const struct tuple *tuple = as_tuple(value);
    struct dm_list *list = dm_list_create(vm, tuple ? tuple->count : 0);
    for (uint32_t i = 0; tuple && i < tuple->count; i++)
        dm_list_append(vm, list, tuple->items[i]);
    return dm_from_list(list);
}
