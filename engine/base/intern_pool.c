#include "engine/base/intern_pool.h"

#include "engine/base/arena.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

enum { INITIAL_CAPACITY = 64, MAX_BOUNDED_CAPACITY = 1 << 18 };

/* The hash is cached, so that neither probing nor rehashing has to read the bytes. */
struct slot {
    const char *bytes;
    uint32_t hash, size;
};

/* Open addressing with linear probing; the capacity is a power of two. */
struct intern_pool {
    struct arena *arena;
    struct slot *slots;
    size_t capacity, count;
    bool is_bounded;
};

static struct intern_pool *create_pool(struct arena *arena, bool is_bounded)
{
    struct intern_pool *pool = g_new(struct intern_pool, 1);
    *pool = (struct intern_pool){arena, g_new0(struct slot, INITIAL_CAPACITY), INITIAL_CAPACITY, 0, is_bounded};
    return pool;
}

struct intern_pool *intern_pool_create(void)
{
    return create_pool(arena_create(), false);
}

struct intern_pool *intern_pool_create_bounded(void)
{
    return create_pool(arena_create_file_backed(), true);
}

void intern_pool_destroy(struct intern_pool *pool)
{
    if (!pool)
        return;
    arena_destroy(pool->arena);
    g_free(pool->slots);
    g_free(pool);
}

static uint64_t mix_hash(uint64_t state, uint64_t word)
{
    const uint64_t product = (state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return product ^ product >> 29;
}

static uint64_t load_word(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Uses two accumulators, so that their multiplications are pipelined. */
static uint32_t hash_bytes(const char *bytes, size_t size)
{
    uint64_t even = mix_hash(1, size);
    uint64_t odd = mix_hash(even, 2);
    for (; size >= 16; bytes += 16, size -= 16) {
        even = mix_hash(even, load_word(bytes));
        odd = mix_hash(odd, load_word(bytes + 8));
    }
    if (size >= 8) {
        even = mix_hash(even, load_word(bytes));
        bytes += 8;
        size -= 8;
    }
    uint64_t tail = 0;
    for (size_t i = 0; i < size; i++)
        tail = tail << 8 | (unsigned char)bytes[i];
    return (uint32_t)(mix_hash(mix_hash(even, 0), mix_hash(odd, tail)) >> 32);
}

static void grow_table(struct intern_pool *pool)
{
    if (pool->is_bounded && pool->capacity == MAX_BOUNDED_CAPACITY) {
        memset(pool->slots, 0, pool->capacity * sizeof *pool->slots);
        pool->count = 0;
        return;
    }
    const size_t capacity = 2 * pool->capacity;
    struct slot *slots = g_new0(struct slot, capacity);
    for (size_t old_index = 0; old_index < pool->capacity; old_index++) {
        if (!pool->slots[old_index].bytes)
            continue;
        size_t i = pool->slots[old_index].hash & (capacity - 1);
        while (slots[i].bytes)
            i = (i + 1) & (capacity - 1);
        slots[i] = pool->slots[old_index];
    }
    g_free(pool->slots);
    pool->slots = slots;
    pool->capacity = capacity;
}

const char *intern_string_len(struct intern_pool *pool, const char *text, size_t length)
{
    g_assert(length <= UINT32_MAX);
    const uint32_t hash = hash_bytes(text, length);
    size_t i = hash & (pool->capacity - 1);
    for (; pool->slots[i].bytes; i = (i + 1) & (pool->capacity - 1)) {
        const struct slot *slot = &pool->slots[i];
        if (slot->hash == hash && slot->size == length && (length == 0 || memcmp(slot->bytes, text, length) == 0))
            return slot->bytes;
    }
    const char *copy = arena_strndup(pool->arena, text, length);
    pool->slots[i] = (struct slot){copy, hash, (uint32_t)length};
    if (++pool->count > pool->capacity / 4 * 3)
        grow_table(pool);
    return copy;
}

const void *intern_bytes(struct intern_pool *pool, const void *bytes, size_t size)
{
    return intern_string_len(pool, bytes, size);
}

const char *intern_string(struct intern_pool *pool, const char *text)
{
    return text ? intern_string_len(pool, text, strlen(text)) : nullptr;
}
