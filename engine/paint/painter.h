/* Executes a render graph. */
#pragma once

#include "engine/paint/render_graph.h"
#include "engine/raster/priority_screen.h"

/* A draw call in progress. */
struct draw_event {
    draw_call_id draw;
    struct blit blit; /* with its source surface */
    /* The tinted and transformed source, without the pixels that failed the priority test. */
    struct surface colored;
    /* The pixels that failed the priority test; null if the draw is not tested. */
    const struct mask *priority_failed;
    struct surface target; /* has the same box as `colored` */
};

/* Callbacks that observe draw calls while the graph executes. */
struct paint_observer {
    bool (*should_observe)(void *context, draw_call_id draw);
    /* Called immediately before and after an observed draw is blended. `before_blend` may be
     * null. */
    void (*before_blend)(void *context, const struct draw_event *event);
    void (*after_blend)(void *context, const struct draw_event *event);
    void *context;
};

/* Returns whether `draw` draws a surface over its target with only a translation. */
static inline bool draw_call_is_plain_copy(const struct draw_call *draw)
{
    return !draw->is_clipped && draw->source != NO_PASS && !draw->filter_step && !draw->is_degenerate &&
           draw->priority == PRIORITY_NONE && draw->blit.blend <= BLEND_OVERLAY && blit_is_simple(&draw->blit) &&
           draw->blit.tint.multiply == COLOR_WHITE;
}

/* A zeroed struct paints everything. */
struct paint_options {
    const struct paint_observer *observer;
    /* The observer has a `before_blend` and does not read the `target` of a plain copy, which then need not be drawn.
     */
    bool ignores_copy_targets;
    const bool *muted;                /* per sprite: omit the sprite's own icon */
    const struct mask *visible_masks; /* per draw call: omit it if its mask has no bits */
    /* Receives the priority screen for at least the target's box. Free its `values` with g_free. */
    struct priority_screen *priority;
};

/* Paints the background and the sprites in the part of the screen that `target` covers. */
void paint_screen(const struct render_graph *graph, struct surface *target, const struct paint_options *options);

/* Like paint_screen, but paints the render pass `pass_id` on a transparent background. */
void paint_isolated_pass(const struct render_graph *graph, render_pass_id pass_id, struct surface *target,
                         const struct paint_options *options);

/* Returns the priority screen before any sprite is drawn, for `box` and the rows below it from
 * which a control line may take its priority. Free its `values` with g_free. */
struct priority_screen paint_create_priority_screen(const struct world *world, struct rect box);

/* Checks that painting `area` keeps the live surfaces within LIMIT_PIXELS, and filters within LIMIT_FILTER_PIXELS. */
bool paint_check_size(const struct render_graph *graph, struct rect area, GError **error);

/* Returns how many rows of `area` to paint at a time, so that a band fits in the CPU cache. */
int paint_get_band_height(struct rect area);
/* Returns the band of `area` that starts at row `y`, which is empty past the last row. */
struct rect paint_get_band(struct rect area, int y);
