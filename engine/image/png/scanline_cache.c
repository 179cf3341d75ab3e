#include "engine/image/png/scanline_cache.h"

#include "engine/base/arena.h"

#include <glib.h>
#include <string.h>

enum {
    CHUNK_SIZE = 64,
    CHUNKS_PER_BLOCK = 32,
    HASH_BITS = 11,
};

struct row_chunk {
    uint64_t words[CHUNK_SIZE / sizeof(uint64_t)];
};

/* Chunks are referenced by index, which is half the size of a pointer. Chunk 0 is all zero. */
struct scanline_cache {
    struct arena *arena;
    size_t row_size;
    GPtrArray *rows;         /* each is an array of chunk indices */
    GPtrArray *chunk_blocks; /* each is an array of CHUNKS_PER_BLOCK chunks */
    uint32_t chunk_count;
    /* The most recent chunk for each hash. Most duplicates are close together, so a small table
     * finds them. */
    uint32_t recent_chunks[1 << HASH_BITS];
};

static struct row_chunk *get_chunk(const struct scanline_cache *cache, uint32_t chunk_index)
{
    struct row_chunk *chunk_block = g_ptr_array_index(cache->chunk_blocks, chunk_index / CHUNKS_PER_BLOCK);
    return chunk_block + chunk_index % CHUNKS_PER_BLOCK;
}

static uint32_t append_chunk(struct scanline_cache *cache, const struct row_chunk *chunk)
{
    if (cache->chunk_count % CHUNKS_PER_BLOCK == 0)
        g_ptr_array_add(cache->chunk_blocks, arena_alloc(cache->arena, CHUNKS_PER_BLOCK * sizeof *chunk));
    *get_chunk(cache, cache->chunk_count) = *chunk;
    return cache->chunk_count++;
}

struct scanline_cache *scanline_cache_create(size_t row_size)
{
    struct scanline_cache *cache = g_new0(struct scanline_cache, 1);
    cache->arena = arena_create();
    cache->row_size = row_size;
    cache->rows = g_ptr_array_new();
    cache->chunk_blocks = g_ptr_array_new();
    append_chunk(cache, &(struct row_chunk){});
    return cache;
}

void scanline_cache_destroy(struct scanline_cache *cache)
{
    if (!cache)
        return;
    arena_destroy(cache->arena);
    g_ptr_array_unref(cache->rows);
    g_ptr_array_unref(cache->chunk_blocks);
    g_free(cache);
}

static inline bool are_chunks_equal(const struct row_chunk *a, const struct row_chunk *b)
{
    uint64_t difference = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < G_N_ELEMENTS(a->words); i++)
        difference |= a->words[i] ^ b->words[i];
    return difference == 0;
}

static uint32_t intern_chunk(struct scanline_cache *cache, const struct row_chunk *chunk)
{
    uint64_t hash = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < G_N_ELEMENTS(chunk->words); i++)
        hash = hash * 9 + chunk->words[i];
    uint32_t *recent = &cache->recent_chunks[hash * UINT64_C(0x9e3779b97f4a7c15) >> (64 - HASH_BITS)];
    if (!are_chunks_equal(get_chunk(cache, *recent), chunk))
        *recent = append_chunk(cache, chunk);
    return *recent;
}

void scanline_cache_add_row(struct scanline_cache *cache, const uint8_t *row)
{
    const size_t full_chunk_count = cache->row_size / CHUNK_SIZE;
    const size_t tail_size = cache->row_size % CHUNK_SIZE;
    uint32_t *chunk_indices = arena_alloc(cache->arena, (full_chunk_count + !!tail_size) * sizeof *chunk_indices);
    struct row_chunk chunk = {};
    for (size_t i = 0; i < full_chunk_count; i++, row += CHUNK_SIZE)
        chunk_indices[i] = intern_chunk(cache, memcpy(&chunk, row, CHUNK_SIZE));
    if (tail_size)
        chunk_indices[full_chunk_count] = intern_chunk(cache, memcpy(&chunk, row, tail_size));
    g_ptr_array_add(cache->rows, chunk_indices);
}

void scanline_cache_read(const struct scanline_cache *cache, int row, size_t offset, size_t size, uint8_t *out)
{
    const uint32_t *chunk_indices = g_ptr_array_index(cache->rows, row);
    for (const size_t end = offset + size; offset < end;) {
        const size_t chunk_offset = offset % CHUNK_SIZE;
        const size_t count = MIN(CHUNK_SIZE - chunk_offset, end - offset);
        memcpy(out, (const uint8_t *)get_chunk(cache, chunk_indices[offset / CHUNK_SIZE]) + chunk_offset, count);
        out += count;
        offset += count;
    }
}
