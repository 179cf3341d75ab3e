/* Stores decoded rows as deduplicated chunks. A sprite sheet is mostly blank and mostly unused, but
 * every row above a requested cell has to be decoded. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct scanline_cache;

struct scanline_cache *scanline_cache_create(size_t row_size);
void scanline_cache_destroy(struct scanline_cache *cache);

void scanline_cache_add_row(struct scanline_cache *cache, const uint8_t *row);
/* Copies `size` bytes at `offset` in `row` to `out`. The range must be inside a row that was
 * added. */
void scanline_cache_read(const struct scanline_cache *cache, int row, size_t offset, size_t size, uint8_t *out);
