#include "engine/capture/sdl2/draw_pruning.h"

#include <math.h>

enum { WORD_BITS = 64 };

static SDL_Rect clip_to_target(const struct draw *draw, SDL_Rect rect, SDL_Rect whole)
{
    return SDL_IntersectRect(&rect, draw->has_clip ? &draw->clip : &whole, &rect) &&
                   SDL_IntersectRect(&rect, &whole, &rect)
               ? rect
               : (SDL_Rect){};
}

SDL_Rect draw_get_clipped_bounds(const struct draw *draw, SDL_Rect whole)
{
    return clip_to_target(draw, draw_get_bounds(draw), whole);
}

static bool is_overwriting(const struct draw *draw)
{
    return draw->angle == 0 && !draw->mesh &&
           (draw->blend_mode == SDL_BLENDMODE_NONE ||
            (draw->blend_mode == SDL_BLENDMODE_BLEND && draw_has_opaque_source(draw)));
}

SDL_Rect draw_get_overwritten_area(const struct draw *draw, SDL_Rect whole)
{
    const SDL_FRect box = draw->destination;
    const int left = (int)lrintf(box.x), top = (int)lrintf(box.y);
    const SDL_Rect area = {left, top, (int)lrintf(box.x + box.w) - left, (int)lrintf(box.y + box.h) - top};
    return is_overwriting(draw) ? clip_to_target(draw, area, whole) : (SDL_Rect){};
}

bool draw_is_plain_copy(const struct draw *draw)
{
    return draw->art && !draw->has_clip && !draw->flip &&
           (draw->color.r & draw->color.g & draw->color.b & draw->color.a) == SDL_MAX_UINT8 &&
           draw->destination.w == (float)draw->source.w && draw->destination.h == (float)draw->source.h &&
           draw->angle == 0;
}

static void swap_draws(struct draw *a, struct draw *b)
{
    if (a == b)
        return;
    const struct draw copy = *a;
    *a = *b;
    *b = copy;
}

bool draw_list_erase_area(GArray *draws, SDL_Rect area, SDL_Rect whole)
{
    struct draw *items = (void *)draws->data;
    guint retained_count = 0;
    bool has_intersection = false;
    for (guint i = 0; i < draws->len; i++) {
        const SDL_Rect bounds = draw_get_clipped_bounds(&items[i], whole);
        if (is_rect_inside(bounds, area))
            continue;
        has_intersection |= SDL_HasIntersection(&bounds, &area);
        swap_draws(&items[retained_count++], &items[i]);
    }
    g_array_set_size(draws, retained_count);
    return has_intersection;
}

/* `mask` has a column of `height` words for every WORD_BITS pixels. Returns whether all bits of `area` were set, and
 * sets them if `should_set`. */
static bool test_mask_area(uint64_t *mask, int height, SDL_Rect area, bool should_set)
{
    uint64_t missing_bits = 0;
    for (int x = area.x; x < area.x + area.w; x += WORD_BITS - x % WORD_BITS) {
        const uint64_t bits = UINT64_MAX >> MAX(WORD_BITS - (area.x + area.w - x), 0) << x % WORD_BITS;
        uint64_t *column = mask + (size_t)(x / WORD_BITS) * (size_t)height;
        for (int y = area.y; y < area.y + area.h; y++) {
            missing_bits |= bits & ~column[y];
            column[y] |= should_set ? bits : 0;
        }
    }
    return missing_bits == 0;
}

/* Returns whether any draw was removed. */
static bool remove_overwritten_draws(GArray *draws, SDL_Rect whole, unsigned current_frame)
{
    g_autofree uint64_t *mask = g_new0(uint64_t, (size_t)(whole.w / WORD_BITS + 1) * (size_t)whole.h);
    struct draw *items = (void *)draws->data;
    guint first_retained = draws->len;
    for (guint i = draws->len; i-- > 0;) {
        const bool is_overwritten = test_mask_area(mask, whole.h, draw_get_clipped_bounds(&items[i], whole), false);
        if (!is_overwritten)
            test_mask_area(mask, whole.h, draw_get_overwritten_area(&items[i], whole), true);
        if (!is_overwritten || items[i].frame == current_frame)
            swap_draws(&items[--first_retained], &items[i]);
    }
    if (first_retained > 0)
        g_array_remove_range(draws, 0, first_retained);
    return first_retained > 0;
}

static bool is_same_placement(const struct draw *a, const struct draw *b)
{
    return a->art == b->art && a->destination.x - (float)a->source.x == b->destination.x - (float)b->source.x &&
           a->destination.y - (float)a->source.y == b->destination.y - (float)b->source.y;
}

/* Returns whether `draw` only repeats pixels of the topmost of `earlier_draws` that it intersects. */
static bool is_redundant_copy(const struct draw *draw, const struct draw *earlier_draws, guint earlier_count)
{
    if (!draw->is_cropped || !draw->art)
        return false;
    const SDL_Rect bounds = draw_get_bounds(draw);
    while (earlier_count > 0) {
        const struct draw *below = &earlier_draws[--earlier_count];
        const SDL_Rect below_bounds = draw_get_bounds(below);
        if (SDL_HasIntersection(&bounds, &below_bounds))
            return is_same_placement(draw, below) && is_rect_inside(bounds, below_bounds) && draw_is_plain_copy(draw) &&
                   is_overwriting(draw) && is_overwriting(below) && draw_is_plain_copy(below);
    }
    return false;
}

void draw_list_prune(GArray *draws, SDL_Rect whole, unsigned current_frame)
{
    struct draw *items = (void *)draws->data;
    if (draws->len == 0 || items[0].frame == current_frame || !remove_overwritten_draws(draws, whole, current_frame) ||
        items[0].frame == current_frame)
        return;
    /* Redundant copies remain after a game has erased its sprites with parts of the background. */
    guint retained_count = 0;
    for (guint i = 0; i < draws->len; i++)
        if (!is_redundant_copy(&items[i], items, retained_count))
            swap_draws(&items[retained_count++], &items[i]);
    g_array_set_size(draws, retained_count);
}
