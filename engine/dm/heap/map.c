#include "engine/dm/heap/map.h"

static size_t get_map_size(uint32_t mask)
{
    return sizeof(struct dm_map) + (mask + (size_t)1) * sizeof(struct dm_map_entry);
}

/* A small table may be fuller, since all of it is in a few cache lines. */
static uint32_t get_max_key_count(uint32_t mask)
{
    return mask < 16 ? mask - mask / 4 : mask / 8 * 5;
}

struct dm_map *dm_map_create(struct dm_vm *vm, uint32_t key_count)
{
    uint32_t mask = 1;
    while (get_max_key_count(mask) < key_count)
        mask = mask * 2 + 1;
    dm_heap_account(vm, (int64_t)get_map_size(mask));
    struct dm_map *map = g_malloc0(get_map_size(mask));
    map->mask = mask;
    map->shift = 64 - g_bit_storage(mask);
    return map;
}

struct dm_map *dm_map_copy(struct dm_vm *vm, const struct dm_map *map)
{
    dm_heap_account(vm, (int64_t)get_map_size(map->mask));
    return g_memdup2(map, get_map_size(map->mask));
}

void dm_map_destroy(struct dm_vm *vm, struct dm_map *map)
{
    dm_heap_account(vm, -(int64_t)get_map_size(map->mask));
    g_free(map);
}

static struct dm_map *grow_map(struct dm_vm *vm, struct dm_map *map)
{
    struct dm_map *grown = dm_map_create(vm, map->key_count + 1);
    grown->key_count = map->key_count;
    grown->value_count = map->value_count;
    for (uint32_t i = 0; i <= map->mask; i++)
        if (map->entries[i].count)
            *dm_map_probe(grown, map->entries[i].key) = map->entries[i];
    dm_map_destroy(vm, map);
    return grown;
}

struct dm_map_entry *dm_map_add(struct dm_vm *vm, struct dm_map **map, dm_value key)
{
    struct dm_map_entry *entry = dm_map_probe(*map, key);
    if (!entry->count) {
        if ((*map)->key_count >= get_max_key_count((*map)->mask)) {
            *map = grow_map(vm, *map);
            entry = dm_map_probe(*map, key);
        }
        (*map)->key_count++;
        entry->key = dm_map_normalize_key(key);
    }
    entry->count++;
    return entry;
}

void dm_map_remove(struct dm_map *map, struct dm_map_entry *entry)
{
    if (--entry->count)
        return;
    const uint32_t mask = map->mask;
    uint32_t gap = (uint32_t)(entry - map->entries);
    for (uint32_t i = (gap + 1) & mask; map->entries[i].count; i = (i + 1) & mask) {
        if (((i - dm_map_get_home_index(map, map->entries[i].key)) & mask) >= ((i - gap) & mask)) {
            map->entries[gap] = map->entries[i];
            map->entries[i].count = 0;
            gap = i;
        }
    }
    map->entries[gap] = (struct dm_map_entry){};
    map->key_count--;
}
