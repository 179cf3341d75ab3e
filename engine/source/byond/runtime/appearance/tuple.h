/* Immutable, interned sequences of values. Equal tuples are the same value, so a compound part of an appearance,
 * such as a transform or a filter, is compared like a string. DM code never sees one, except as a generated icon. */
#pragma once

#include "engine/dm/vm/vm.h"

struct tuple {
    struct dm_handle handle;
    uint32_t hash, count;
    const dm_value *items;
    void *attachment; /* for the code that creates the tuple; not part of its identity */
};

/* Returns the table that `tuple_intern` uses. Destroy it after the VM. */
GHashTable *tuple_table_create(void);

/* Returns the tuple of `class` with `items`, none of which may be a list or an object. The `destroy` hook of `class`
 * must call tuple_destroy. */
dm_value tuple_intern(struct dm_vm *vm, const struct dm_handle_class *class, const dm_value *items, uint32_t count);
void tuple_destroy(struct dm_vm *vm, struct dm_handle *handle);

extern const struct dm_handle_class plain_tuple_class;

/* Returns a plain tuple, or null if `count` is 0. */
dm_value tuple_create(struct dm_vm *vm, const dm_value *items, uint32_t count);
dm_value tuple_create_numbers(struct dm_vm *vm, const float *numbers, uint32_t count);
/* Returns an ordinary list with the items of the plain tuple `value`, which may be null. */
dm_value tuple_to_list(struct dm_vm *vm, dm_value value);

/* Returns the handle of `value` if it has `class`, and otherwise null. */
static inline void *get_handle_of_class(dm_value value, const struct dm_handle_class *class)
{
    struct dm_handle *handle = dm_get_kind(value) == DM_KIND_HANDLE ? dm_get_pointer(value) : nullptr;
    return handle && handle->class == class ? handle : nullptr;
}

static inline dm_value make_handle_value(const void *handle)
{
    return dm_from_pointer(DM_KIND_HANDLE, handle);
}

/* Returns null unless `value` is a plain tuple. */
static inline struct tuple *as_tuple(dm_value value)
{
    return get_handle_of_class(value, &plain_tuple_class);
}

static inline uint32_t tuple_get_count(dm_value value)
{
    const struct tuple *tuple = as_tuple(value);
    return tuple ? tuple->count : 0;
}

static inline void release_values(struct dm_vm *vm, const dm_value *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        dm_release(vm, values[i]);
}
