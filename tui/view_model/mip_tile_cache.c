#include "tui/view_model/mip_tile_cache.h"

enum {
    /* Painting a tile builds a render list of it and its neighbors, so tiles are large. */
    PAINTED_SIZE = 256,
    MAX_PAINTED_FACTOR = 8,
    /* 32 MiB; the limit applies between images, and one image may exceed it. */
    MAX_CACHED_PIXELS = 8 << 20,
};

struct mip_tile {
    gint64 key;
    struct surface surface;
    bool is_done;
    bool has_quadrant[4];
};

struct mip_tile_cache {
    struct downscale_job job;
    GHashTable *tiles_by_key;
    int64_t pixel_count;
    struct rect last_area; /* no tile is evicted while the same area is requested */
};

/* The state of one call of mip_tile_cache_paint or mip_tile_cache_copy. */
struct paint_request {
    struct mip_tile_cache *cache;
    struct composed_frame *composed;
    struct rect screen;
    gint64 deadline_us;
    bool is_expired;
};

static void destroy_tile(void *data)
{
    struct mip_tile *tile = data;
    surface_destroy(&tile->surface);
    g_free(tile);
}

static guint hash_key(const void *key)
{
    return (guint)(*(const guint64 *)key * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

struct mip_tile_cache *mip_tile_cache_create(struct downscale_job job)
{
    struct mip_tile_cache *cache = g_new0(struct mip_tile_cache, 1);
    cache->job = job;
    cache->tiles_by_key = g_hash_table_new_full(hash_key, g_int64_equal, nullptr, destroy_tile);
    return cache;
}

void mip_tile_cache_destroy(struct mip_tile_cache *cache)
{
    g_hash_table_destroy(cache->tiles_by_key);
    g_free(cache);
}

int mip_tile_cache_round_factor(int factor)
{
    return factor <= MAX_PAINTED_FACTOR ? factor : 1 << g_bit_nth_msf((gulong)factor, -1);
}

/* Returns the tile size in display pixels. */
static int get_tile_size(int factor)
{
    return PAINTED_SIZE / MIN(factor, MAX_PAINTED_FACTOR);
}

static struct mip_tile *find_tile(const struct paint_request *request, int factor, int column, int row)
{
    enum { INDEX_MASK = (1 << 28) - 1 }; /* an index is negative in the border of the screen */
    const int level = MIN(factor, MAX_PAINTED_FACTOR) + g_bit_nth_msf((gulong)factor, -1);
    const gint64 key = (gint64)level << 56 | (gint64)(column & INDEX_MASK) << 28 | (row & INDEX_MASK);
    struct mip_tile *tile = g_hash_table_lookup(request->cache->tiles_by_key, &key);
    if (tile)
        return tile;
    const int size = get_tile_size(factor);
    const struct rect box = rect_intersect(rect_from_size(column * size, row * size, size, size),
                                           downscale_box(request->screen, (struct point){factor, factor}));
    tile = g_new(struct mip_tile, 1);
    *tile = (struct mip_tile){key, surface_create(box), rect_is_empty(box), {false}};
    g_hash_table_insert(request->cache->tiles_by_key, &tile->key, tile);
    request->cache->pixel_count += rect_get_area(box);
    return tile;
}

/* An area that exceeds the engine's limits stays blank. */
static void paint_tile(struct paint_request *request, struct mip_tile *tile, int factor)
{
    const struct rect box = tile->surface.box;
    const struct rect area = rect_intersect(
        (struct rect){box.x0 * factor, box.y0 * factor, box.x1 * factor, box.y1 * factor}, request->screen);
    struct composed_frame *composed = rect_contains_rect(request->composed->required_area, area)
                                          ? request->composed
                                          : composed_frame_create(&request->composed->world, area, nullptr);
    if (composed)
        downscale_composed_frame(&request->cache->job, composed, area, (struct point){factor, factor}, &tile->surface);
    if (composed && composed != request->composed)
        composed_frame_unref(composed);
    tile->is_done = true;
    request->is_expired = g_get_monotonic_time() >= request->deadline_us;
}

static const struct mip_tile *build_tile(struct paint_request *request, int factor, int column, int row)
{
    struct mip_tile *tile = find_tile(request, factor, column, row);
    if (tile->is_done || request->is_expired)
        return tile;
    if (factor <= MAX_PAINTED_FACTOR) {
        paint_tile(request, tile, factor);
        return tile;
    }
    tile->is_done = true;
    for (int i = 0; i < 4; i++) {
        if (!tile->has_quadrant[i] && !request->is_expired) {
            const struct mip_tile *quadrant = build_tile(request, factor / 2, 2 * column + i % 2, 2 * row + i / 2);
            if (!rect_is_empty(quadrant->surface.box))
                downscale_surface(request->cache->job.kind, &quadrant->surface, (struct point){2, 2}, &tile->surface);
            tile->has_quadrant[i] = quadrant->is_done;
        }
        tile->is_done &= tile->has_quadrant[i];
    }
    return tile;
}

static struct rect get_tile_range(struct rect display_box, int factor)
{
    return downscale_box(display_box, (struct point){get_tile_size(factor), get_tile_size(factor)});
}

bool mip_tile_cache_paint(struct mip_tile_cache *cache, struct composed_frame *composed, int factor, struct rect area,
                          gint64 deadline_us)
{
    const struct rect grid = get_tile_range(downscale_box(area, (struct point){factor, factor}), factor);
    struct paint_request request = {cache, composed, settings_get_screen_box(&composed->world.settings), deadline_us,
                                    false};
    if (!rect_equal(area, cache->last_area) && cache->pixel_count > MAX_CACHED_PIXELS) {
        g_hash_table_remove_all(cache->tiles_by_key);
        cache->pixel_count = 0;
    }
    cache->last_area = area;
    bool is_complete = true;
    for (int row = grid.y0; row < grid.y1; row++)
        for (int column = grid.x0; column < grid.x1; column++)
            is_complete &= build_tile(&request, factor, column, row)->is_done;
    return is_complete;
}

void mip_tile_cache_copy(struct mip_tile_cache *cache, struct composed_frame *composed, int factor,
                         struct surface *target)
{
    const struct rect grid = get_tile_range(target->box, factor);
    const struct paint_request request = {cache, composed, settings_get_screen_box(&composed->world.settings), 0, true};
    for (int row = grid.y0; row < grid.y1; row++)
        for (int column = grid.x0; column < grid.x1; column++)
            surface_copy(target, &find_tile(&request, factor, column, row)->surface);
}
