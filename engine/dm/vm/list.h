/* DM lists and alists. Indices in C start at 0. */
#pragma once

#include "engine/dm/vm/value.h"

/* Makes a list special, as contents, overlays and vars are. Every change that DM code makes to such
 * a list is reduced to `insert` and `remove`, which change `items` with the dm_list_raw_ functions
 * or mark the list stale. */
struct dm_list_ops {
    /* Called before a stale list is read. May be null. */
    void (*refresh)(struct dm_vm *vm, struct dm_list *list);
    /* `index` is DM_LIST_END to append, which does not refresh the list first. */
    void (*insert)(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value value);
    void (*remove)(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end);
    /* The rest are optional. Returns what `value` would be stored as, for Remove() and Find(). */
    dm_value (*normalize)(struct dm_vm *vm, struct dm_list *list, dm_value value);
    dm_value (*get_associated)(struct dm_vm *vm, struct dm_list *list, dm_value key);
    void (*set_associated)(struct dm_vm *vm, struct dm_list *list, dm_value key, dm_value value);
    /* Implements `list[index] = value`, which is otherwise a removal and an insertion. */
    void (*replace)(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value value);
    /* Called before the list is freed, unless it has been detached. */
    void (*destroy)(struct dm_vm *vm, struct dm_list *list);
};
constexpr uint32_t DM_LIST_END = UINT32_MAX;

struct dm_list {
    struct dm_header header;
    uint32_t length, capacity;
    dm_value *items;
    /* Indexes the items, with their associated values. It is null until a key has a value, or until
     * a long list has been searched often. `items` may be written directly only while it is null. */
    struct dm_map *associations;
    const struct dm_list_ops *ops; /* null for an ordinary list */
    void *owner;                   /* for `ops`; not counted, so an owner that is freed calls dm_list_detach */
    uint32_t front_gap;            /* the unused elements that are allocated before `items` */
    uint8_t search_count;          /* the linear searches since `items` was last overwritten */
    bool is_alist;
    bool is_stale;
    bool is_weak; /* `items` are not counted, as in a turf's contents */
};

static inline dm_value dm_from_list(const struct dm_list *list)
{
    return dm_from_pointer(DM_KIND_LIST, list);
}

/* The caller owns the one reference. */
struct dm_list *dm_list_create(struct dm_vm *vm, uint32_t capacity);
struct dm_list *dm_list_create_special(struct dm_vm *vm, const struct dm_list_ops *ops, void *owner);
/* Empties a special `list`, makes it ordinary, and releases the owner's reference to it. */
void dm_list_detach(struct dm_vm *vm, struct dm_list *list);
/* Refreshes `list` if it is stale, and returns its length. Call it before reading `items`. */
uint32_t dm_list_get_length(struct dm_vm *vm, struct dm_list *list);
struct dm_list *dm_list_copy(struct dm_vm *vm, struct dm_list *list);

void dm_list_append(struct dm_vm *vm, struct dm_list *list, dm_value value);
void dm_list_append_owned(struct dm_vm *vm, struct dm_list *list, dm_value value);
void dm_list_cut(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end);
/* Returns the index of the first item that equals `value`, or -1. */
int64_t dm_list_find(struct dm_vm *vm, struct dm_list *list, dm_value value);
bool dm_list_contains(struct dm_vm *vm, struct dm_list *list, dm_value value);
/* Returns whether `key` has an associated value in `list`, even a null one. */
bool dm_list_has_associated(const struct dm_list *list, dm_value key);
/* Returns whether `list` is an alist, or has a key with a value, even a null one. */
bool dm_list_is_associative(const struct dm_list *list);
/* Returns null if `key` has no value. */
dm_value dm_list_get_associated(struct dm_vm *vm, struct dm_list *list, dm_value key);
/* Appends `key` unless it is in the list. */
void dm_list_set_associated(struct dm_vm *vm, struct dm_list *list, dm_value key, dm_value value);

/* These two bypass `ops`. */
void dm_list_raw_insert(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value value);
void dm_list_raw_remove(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end);
