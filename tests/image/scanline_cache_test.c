#include "engine/image/png/scanline_cache.h"
#include "tests/support/harness.h"

#include <string.h>

TEST(scanline_cache_reads_rows_at_any_offset)
{
    enum { ROW_COUNT = 500, MAX_ROW_SIZE = 330 };
    static uint8_t rows[ROW_COUNT][MAX_ROW_SIZE];
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    /* Sparse, so that some chunks are equal and others nearly equal. */
    for (int i = 0; i < 4 * ROW_COUNT; i++)
        rows[i / 4][g_rand_int_range(random, 0, MAX_ROW_SIZE)] = (uint8_t)g_rand_int_range(random, 1, 4);

    const int sizes[] = {1, 63, 64, 65, 128, MAX_ROW_SIZE};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        struct scanline_cache *cache = scanline_cache_create((size_t)sizes[i]);
        for (int y = 0; y < ROW_COUNT; y++)
            scanline_cache_add_row(cache, rows[y]);
        for (int y = 0; y < ROW_COUNT; y++) {
            const int offset = g_rand_int_range(random, 0, sizes[i]);
            const size_t size = (size_t)g_rand_int_range(random, 1, sizes[i] - offset + 1);
            uint8_t actual[MAX_ROW_SIZE];
            scanline_cache_read(cache, y, (size_t)offset, size, actual);
            CHECK_INT(memcmp(actual, rows[y] + offset, size), 0);
        }
        scanline_cache_destroy(cache);
    }
}
