#include "engine/capture/sdl2/sprite_ids.h"

#include <stdlib.h>

/* The drawing order changes little between frames, so only this many sprites on each side are candidates. */
enum { SEARCH_RADIUS = 48 };

struct sprite_span {
    struct sprite *items;
    int count;
};

static int compare_stacks(const void *first, const void *second)
{
    const struct sprite *a = first, *b = second;
    return (a->stack_hash > b->stack_hash) - (a->stack_hash < b->stack_hash);
}

/* Moves numbers from `previous` to the sprites of `current` that are at most `max_distance` pixels away. */
static void match_sprites(struct sprite_span current, struct sprite_span previous, int max_distance)
{
    int index_offset = 0;
    for (int i = 0; i < current.count; i++) {
        struct sprite *sprite = &current.items[i], *nearest = nullptr;
        const int center = CLAMP(i + index_offset, 0, previous.count);
        int distance_limit = max_distance;
        for (int k = MAX(center - SEARCH_RADIUS, 0); !sprite->number && k < MIN(center + SEARCH_RADIUS, previous.count);
             k++) {
            struct sprite *candidate = &previous.items[k];
            const int distance =
                abs(candidate->position.x - sprite->position.x) + abs(candidate->position.y - sprite->position.y);
            if (candidate->number && distance <= distance_limit) {
                nearest = candidate;
                distance_limit = distance - 1;
            }
        }
        if (nearest) {
            sprite->number = nearest->number;
            nearest->number = 0;
            index_offset = (int)(nearest - previous.items) - i;
        }
    }
}

/* Returns the sprites from `*index` on that have `stack_hash`, and advances `*index` past them. */
static struct sprite_span pop_span(const GArray *sorted, guint *index, uint64_t stack_hash)
{
    struct sprite *items = (void *)sorted->data;
    while (*index < sorted->len && items[*index].stack_hash < stack_hash)
        ++*index;
    const guint start = *index;
    while (*index < sorted->len && items[*index].stack_hash == stack_hash)
        ++*index;
    return (struct sprite_span){*index > start ? &items[start] : nullptr, (int)(*index - start)};
}

/* The numbers of one name. */
struct number_pool {
    GHashTable *inherited; /* a set */
    unsigned last_allocated;
};

static void destroy_pool(void *data)
{
    g_hash_table_unref(((struct number_pool *)data)->inherited);
    g_free(data);
}

static struct number_pool *get_pool(GHashTable *pools, const char *name)
{
    struct number_pool *pool = g_hash_table_lookup(pools, name);
    if (!pool) {
        pool = g_new(struct number_pool, 1);
        *pool = (struct number_pool){.inherited = g_hash_table_new(nullptr, nullptr)};
        g_hash_table_insert(pools, (void *)(uintptr_t)name, pool);
    }
    return pool;
}

static void allocate_numbers(struct sprite *sprites, guint count)
{
    g_autoptr(GHashTable) pools = g_hash_table_new_full(nullptr, nullptr, nullptr, destroy_pool);
    for (guint i = 0; i < count; i++)
        if (sprites[i].number)
            g_hash_table_add(get_pool(pools, sprites[i].name)->inherited, GUINT_TO_POINTER(sprites[i].number));
    for (guint i = 0; i < count; i++) {
        struct number_pool *pool = get_pool(pools, sprites[i].name);
        while (!sprites[i].number)
            if (!g_hash_table_contains(pool->inherited, GUINT_TO_POINTER(++pool->last_allocated)))
                sprites[i].number = pool->last_allocated;
    }
}

void sprite_ids_assign(GArray *sprites, GArray *previous)
{
    static const int max_distances[] = {0, 4, 16, 64, INT_MAX};
    g_autoptr(GArray) sorted = g_array_copy(sprites);
    g_array_sort(sorted, compare_stacks); /* stable */
    struct sprite *items = (void *)sprites->data, *sorted_items = (void *)sorted->data;
    for (guint index = 0, previous_index = 0; index < sorted->len;) {
        const uint64_t stack_hash = sorted_items[index].stack_hash;
        const struct sprite_span span = pop_span(sorted, &index, stack_hash);
        const struct sprite_span previous_span = pop_span(previous, &previous_index, stack_hash);
        for (size_t i = 0; i < G_N_ELEMENTS(max_distances); i++)
            match_sprites(span, previous_span, max_distances[i]);
    }
    for (guint i = 0; i < sorted->len; i++)
        items[sorted_items[i].index].number = sorted_items[i].number;
    allocate_numbers(items, sprites->len);
    g_array_set_size(previous, 0);
    for (guint i = 0; i < sorted->len; i++)
        g_array_append_val(previous, items[sorted_items[i].index]);
}
