/* Builds the render passes and draw calls of a render graph. */
#pragma once

#include "engine/paint/render_graph.h"

struct render_graph_builder {
    struct render_graph *graph;
    const struct render_list *list;
    GArray *passes;
    GHashTable *sprite_passes; /* sprite id -> struct sprite_passes */
    uint32_t draw_capacity;
};

/* The render passes of one sprite, once they are built. */
struct sprite_passes {
    render_pass_id composed; /* its group or its icon with attachments, after its filters */
    render_pass_id target;
    bool is_built;
};

struct sprite_passes *graph_builder_get_sprite_passes(struct render_graph_builder *builder, sprite_id id);

/* Returns the pass `pass_id`. The pointer is valid until the next pass is begun. */
static inline struct render_pass *graph_builder_get_pass(const struct render_graph_builder *builder,
                                                         render_pass_id pass_id)
{
    return &g_array_index(builder->passes, struct render_pass, pass_id);
}

/* Begins a pass, whose draw calls must be added before the next pass is begun. Its box expands to
 * contain them. */
render_pass_id graph_builder_begin_pass(struct render_graph_builder *builder, enum render_pass_kind kind,
                                        sprite_id owner);
void graph_builder_add_draw(struct render_graph_builder *builder, render_pass_id target, struct draw_call *draw);
/* Returns the storage for the next draw call. Constructing it there avoids a copy in
 * graph_builder_add_draw. */
struct draw_call *graph_builder_reserve_draw(struct render_graph_builder *builder);

/* Returns the bounds of `draw` on its target. */
struct rect graph_builder_get_draw_box(const struct render_graph_builder *builder, const struct draw_call *draw);

/* Returns a draw call with `style`, without any translation or transform. */
static inline struct draw_call graph_builder_make_draw(enum draw_call_kind kind, sprite_id id, render_pass_id source,
                                                       const struct inherited_style *style)
{
    return (struct draw_call){
        .blit = {.transform.is_nearest = style->uses_nearest_sampling, .tint = style->tint, .blend = style->blend},
        .sprite = id,
        .source = source,
        .next_reader = NO_DRAW,
        .priority = PRIORITY_NONE,
        .kind = kind};
}

/* Applies BYOND's `transform`, which may be null, to `draw` about the center of `pivot`. */
void graph_builder_apply_transform(struct render_graph_builder *builder, struct draw_call *draw,
                                   const struct affine *transform, struct rect pivot);

/* Applies the filters of sprite `id` to `pass_id`, and returns the last pass. The passes of the
 * filters' render sources must already be built. */
render_pass_id graph_builder_add_filters(struct render_graph_builder *builder, sprite_id id, render_pass_id pass_id,
                                         struct rect pivot);

/* Builds the passes of the screen and of every render target. */
void graph_builder_build_passes(struct render_graph_builder *builder);
