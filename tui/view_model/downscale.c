#include "tui/view_model/downscale.h"

#include "engine/raster/downsample.h"

static uint32_t intern_depth(GArray *depths, const struct sprite *sprite)
{
    /* A legend cannot distinguish more depths than this, and the linear search would be slow. */
    enum { MAX_DEPTHS = 1024 };
    const struct sprite_depth depth = {sprite->plane, sprite->layer};
    for (guint i = 0; i < depths->len; i++) {
        const struct sprite_depth *existing = &g_array_index(depths, struct sprite_depth, i);
        if (existing->plane == depth.plane && existing->layer == depth.layer)
            return i + 1;
    }
    if (depths->len < MAX_DEPTHS)
        g_array_append_val(depths, depth);
    return depths->len;
}

static void paint_depths(const struct downscale_job *job, struct composed_frame *composed, struct surface *target)
{
    g_autofree sprite_id *top_sprites = g_new(sprite_id, (size_t)rect_get_area(target->box));
    g_autofree uint32_t *values = g_new0(uint32_t, composed->list->sprite_count);
    g_autofree bool *excluded = resolved_overrides_get_excluded(job->overrides, composed->list);
    composed_frame_find_top_sprites(composed, target->box, excluded, top_sprites);
    const sprite_id *top = top_sprites;
    for (int y = target->box.y0; y < target->box.y1; y++) {
        for (int x = target->box.x0; x < target->box.x1; x++, top++) {
            if (*top == NO_SPRITE)
                continue;
            if (!values[*top])
                values[*top] = intern_depth(job->depths, &composed->list->sprites[*top]);
            *surface_get_pixel(target, x, y) = values[*top];
        }
    }
}

void downscale_composed_frame(const struct downscale_job *job, struct composed_frame *composed, struct rect area,
                              struct point factor, struct surface *target)
{
    struct surface full = surface_create(area);
    if (job->kind == PICTURE_DEPTH)
        paint_depths(job, composed, &full);
    else
        resolved_overrides_paint(job->overrides, composed,
                                 job->kind == PICTURE_VISUAL ? SCREEN_VISUAL : SCREEN_PRIORITY, &full);
    downscale_surface(job->kind, &full, factor, target);
    surface_destroy(&full);
}

void downscale_surface(enum picture_kind kind, const struct surface *source, struct point factor,
                       struct surface *target)
{
    if (kind == PICTURE_VISUAL)
        downsample_by_averaging(target, source, factor.x, factor.y);
    else
        downsample_by_sampling(target, source, factor.x, factor.y);
}

static int floor_divide(int dividend, int divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

struct rect downscale_box(struct rect area, struct point factor)
{
    return (struct rect){floor_divide(area.x0, factor.x), floor_divide(area.y0, factor.y),
                         -floor_divide(-area.x1, factor.x), -floor_divide(-area.y1, factor.y)};
}
