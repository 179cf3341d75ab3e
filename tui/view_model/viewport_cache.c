#include "tui/view_model/viewport_cache.h"

#include "tui/view_model/mip_tile_cache.h"

#include <string.h>

enum {
    MAX_DIRECT_PIXELS = 1 << 22,
    TILE_BUDGET_US = 2000,
};

struct cached_image {
    struct viewport_image image;
    struct viewport_mapping mapping;
    struct mip_tile_cache *tile_cache;
    int pending_factor; /* downscale factor of the missing tiles, or 0 */
};

struct viewport_cache {
    struct cached_image images[PICTURE_KIND_COUNT];
    struct resolved_overrides *overrides;
    GArray *depths;
};

struct viewport_cache *viewport_cache_create(struct resolved_overrides *overrides)
{
    struct viewport_cache *cache = g_new0(struct viewport_cache, 1);
    cache->overrides = overrides;
    cache->depths = g_array_new(FALSE, FALSE, sizeof(struct sprite_depth));
    for (enum picture_kind kind = 0; kind < PICTURE_KIND_COUNT; kind++) {
        cache->images[kind].image = (struct viewport_image){surface_create((struct rect){}), false, cache->depths};
        cache->images[kind].tile_cache = mip_tile_cache_create((struct downscale_job){kind, overrides, cache->depths});
    }
    return cache;
}

void viewport_cache_destroy(struct viewport_cache *cache)
{
    for (int kind = 0; kind < PICTURE_KIND_COUNT; kind++) {
        surface_destroy(&cache->images[kind].image.surface);
        mip_tile_cache_destroy(cache->images[kind].tile_cache);
    }
    resolved_overrides_destroy(cache->overrides);
    g_array_unref(cache->depths);
    g_free(cache);
}

/* Applies the scaling that remains after integer downscaling: magnification and non-integer aspect
 * ratios. */
static struct surface resample_to_viewport(const struct surface *downscaled, struct point factor,
                                           const struct viewport_mapping *mapping)
{
    struct surface image = surface_create(mapping->display_box);
    const struct rect box = image.box;
    const size_t width = (size_t)rect_get_width(box);
    const struct rect area = mapping->area;
    g_autofree int *columns = viewport_mapping_get_columns(mapping, box);
    for (size_t i = 0; i < width; i++)
        columns[i] = CLAMP(columns[i], area.x0, area.x1 - 1) / factor.x - downscaled->box.x0;
    const uint32_t *previous_row = nullptr;
    for (int y = box.y0; y < box.y1; y++) {
        const int screen_y = box_clamp_point(area, viewport_mapping_get_screen_pixel(mapping, (struct point){0, y})).y;
        const uint32_t *source_row = surface_get_pixel(downscaled, downscaled->box.x0, screen_y / factor.y);
        uint32_t *row = surface_get_pixel(&image, box.x0, y);
        if (source_row == previous_row)
            memcpy(row, row - image.stride, width * sizeof *row);
        for (size_t i = 0; i < width && source_row != previous_row; i++)
            row[i] = source_row[columns[i]];
        previous_row = source_row;
    }
    return image;
}

/* Returns true if no tile is missing any more. */
static bool paint_tiles(struct cached_image *cached, struct composed_frame *composed)
{
    if (mip_tile_cache_paint(cached->tile_cache, composed, cached->pending_factor, cached->mapping.area,
                             g_get_monotonic_time() + TILE_BUDGET_US))
        cached->pending_factor = 0;
    return cached->pending_factor == 0;
}

bool viewport_cache_continue_painting(struct viewport_cache *cache, struct composed_frame *composed)
{
    for (int kind = 0; kind < PICTURE_KIND_COUNT; kind++) {
        if (cache->images[kind].pending_factor) {
            paint_tiles(&cache->images[kind], composed);
            return true;
        }
    }
    return false;
}

static void repaint_image(struct cached_image *cached, const struct downscale_job *job, struct composed_frame *composed)
{
    const struct viewport_mapping *mapping = &cached->mapping;
    struct point factor = {MAX((int)mapping->step_x, 1), MAX((int)mapping->step_y, 1)};
    const bool is_direct =
        rect_contains_rect(composed->required_area, mapping->area) && rect_get_area(mapping->area) <= MAX_DIRECT_PIXELS;
    if (!is_direct)
        factor.x = factor.y = mip_tile_cache_round_factor(MIN(factor.x, factor.y));
    struct surface downscaled = surface_create(downscale_box(mapping->area, factor));
    cached->pending_factor = is_direct ? 0 : factor.x;
    cached->image.is_complete = is_direct || paint_tiles(cached, composed);
    if (is_direct)
        downscale_composed_frame(job, composed, mapping->area, factor, &downscaled);
    else
        mip_tile_cache_copy(cached->tile_cache, composed, factor.x, &downscaled);
    surface_destroy(&cached->image.surface);
    if (factor.x == mapping->step_x && factor.y == mapping->step_y &&
        rect_equal(downscaled.box, mapping->display_box)) {
        cached->image.surface = downscaled;
        return;
    }
    cached->image.surface = resample_to_viewport(&downscaled, factor, mapping);
    surface_destroy(&downscaled);
}

const struct viewport_image *viewport_cache_get_image(struct viewport_cache *cache, struct composed_frame *composed,
                                                      enum picture_kind kind, const struct viewport_mapping *mapping)
{
    struct cached_image *cached = &cache->images[kind];
    if (!cached->image.is_complete || cached->mapping.step_y != mapping->step_y ||
        !rect_equal(cached->mapping.display_box, mapping->display_box)) {
        cached->mapping = *mapping;
        repaint_image(cached, &(struct downscale_job){kind, cache->overrides, cache->depths}, composed);
    }
    return &cached->image;
}

bool viewport_cache_has_image(const struct viewport_cache *cache, enum picture_kind kind)
{
    return cache->images[kind].image.is_complete;
}
