/* Computes the positions at which the picture would fully occlude ego. */
#include "engine/raster/priority_screen.h"
#include "engine/source/agi/agi_source.h"
#include "engine/source/agi/interpreter/agi_screen.h"

/* Results of the priority test, computed lazily one row at a time. */
struct priority_pass_cache {
    struct priority_screen screen;
    int cached_priorities[AGI_HEIGHT]; /* the priority each row was computed for, plus 1 */
    uint8_t passes[AGI_HEIGHT][AGI_WIDTH + UINT8_MAX];
};

static const uint8_t *get_row_passes(struct priority_pass_cache *cache, int row, int priority)
{
    for (int x = 0; cache->cached_priorities[row] != priority + 1 && x < AGI_WIDTH; x++)
        cache->passes[row][x] = priority_test_pixel(&cache->screen, x, row, priority);
    cache->cached_priorities[row] = priority + 1;
    return cache->passes[row];
}

/* Sets `is_visible[x]` if any pixel of `cel` would be visible with its left edge at x on row
 * `baseline`. */
static void find_visible_positions(struct priority_pass_cache *cache, const struct agi_cel *cel, int baseline,
                                   int priority, uint8_t *restrict is_visible)
{
    for (int y = 0; y < cel->height; y++) {
        const uint8_t *passes = get_row_passes(cache, baseline - cel->height + 1 + y, priority);
        for (int x = 0; x < cel->width; x++)
            if (cel->pixels[y * cel->width + x] != cel->transparent)
                for (int left = 0; left < AGI_WIDTH; left++)
                    is_visible[left] |= passes[left + x];
    }
}

struct mask agi_compute_occlusion_map(struct agi_interpreter *interpreter, struct arena *arena)
{
    const struct agi_object *ego = &interpreter->state.objects[AGI_EGO];
    const struct agi_sprite sprite = agi_sprite_from_object(ego, AGI_EGO);
    const uint8_t *plane = agi_screen_get_background(interpreter)->planes.priority;
    g_autofree struct priority_pass_cache *cache = g_new0(struct priority_pass_cache, 1);
    cache->screen = (struct priority_screen){{0, 0, AGI_WIDTH, AGI_HEIGHT}, arena_memdup(arena, plane, AGI_PIXELS)};
    struct mask occluded_positions = mask_create(arena, cache->screen.box);
    if (!(ego->flags & AGI_HAS_VIEW))
        return occluded_positions;
    const struct agi_cel *cel = agi_get_sprite_cel(interpreter, &sprite);
    for (int y = cel->height - 1; y < AGI_HEIGHT; y++) {
        const int priority = sprite.is_fixed ? sprite.priority : priority_from_row(y, interpreter->state.priority_base);
        uint8_t is_visible[AGI_WIDTH] = {};
        find_visible_positions(cache, cel, y, priority, is_visible);
        for (int x = 0; x + cel->width <= AGI_WIDTH; x++)
            if (!is_visible[x])
                mask_set_bit(&occluded_positions, x, y);
    }
    return occluded_positions;
}
