/* The index of a list: a hash table with linear probing, from each distinct item to its number of
 * occurrences and its associated value. It does not change reference counts. The order of its
 * entries depends on addresses, so nothing that a program can observe may follow that order. */
#pragma once

#include "engine/dm/heap/heap_private.h"

struct dm_map_entry {
    dm_value key, value;
    uint32_t count; /* zero in an unused entry */
    bool has_value;
};

struct dm_map {
    uint32_t mask, key_count;
    uint32_t value_count; /* the entries with `has_value` */
    uint32_t shift;       /* reduces a 64-bit hash to an index */
    struct dm_map_entry entries[];
};

/* Returns `key` with negative zero replaced by zero, so that equal keys have equal bits. */
static inline dm_value dm_map_normalize_key(dm_value key)
{
    return key.bits == dm_from_number(-0.0F).bits ? dm_from_number(0) : key;
}

static inline uint32_t dm_map_get_home_index(const struct dm_map *map, dm_value key)
{
    constexpr uint64_t MULTIPLIER = 0x9e3779b97f4a7c15;
    const uint64_t product = key.bits * MULTIPLIER;
    return (uint32_t)(((product ^ product >> 32) * MULTIPLIER) >> map->shift);
}

/* Returns the entry of `key`, or the unused entry at which it would be added. */
static inline struct dm_map_entry *dm_map_probe(struct dm_map *map, dm_value key)
{
    key = dm_map_normalize_key(key);
    uint32_t i = dm_map_get_home_index(map, key);
    while (map->entries[i].key.bits != key.bits && map->entries[i].count)
        i = (i + 1) & map->mask;
    return &map->entries[i];
}

/* Creates a map that has room for `key_count` keys. */
struct dm_map *dm_map_create(struct dm_vm *vm, uint32_t key_count);
struct dm_map *dm_map_copy(struct dm_vm *vm, const struct dm_map *map);
void dm_map_destroy(struct dm_vm *vm, struct dm_map *map);
/* Counts one more occurrence of `key`, and returns its entry. It may reallocate `*map`. */
struct dm_map_entry *dm_map_add(struct dm_vm *vm, struct dm_map **map, dm_value key);
/* Counts one occurrence less of the key of `entry`. The last must have no value. It may move entries. */
void dm_map_remove(struct dm_map *map, struct dm_map_entry *entry);

/* Removes the value of `entry` and returns it; null if there is none. */
static inline dm_value dm_map_take_value(struct dm_map *map, struct dm_map_entry *entry)
{
    const dm_value value = entry->value;
    map->value_count -= entry->has_value;
    entry->has_value = false;
    entry->value = (dm_value){};
    return value;
}
