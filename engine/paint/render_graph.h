/* A render list as a directed acyclic graph of render passes, each a sequence of draw calls. The
 * painter traverses it forward and the explainer backward. Every pass is in screen pixels, before
 * its own transform. */
#pragma once

#include "engine/raster/filters/filter_apply.h"
#include "engine/render_list/render_list.h"

typedef uint32_t draw_call_id;
typedef uint32_t render_pass_id;
constexpr draw_call_id NO_DRAW = UINT32_MAX;
constexpr render_pass_id NO_PASS = UINT32_MAX;

enum draw_call_kind : uint8_t {
    DRAW_ICON,          /* a sprite's cel */
    DRAW_RENDER_SOURCE, /* another sprite's render target, as this sprite's icon */
    DRAW_PASS,          /* the sprite's own group, icon with attachments, or render target */
    DRAW_FILTER_INPUT,  /* the input of one of the sprite's filters */
    DRAW_FILTER_LAYER,  /* the icon or render source of one of the sprite's layer filters */
};

/* A filter that a DRAW_FILTER_INPUT applies instead of a blit. */
struct filter_step {
    const struct filter *filter;
    struct filter_geometry geometry;
    struct rect box; /* the bounds of the output */
    struct blit map; /* the mask or displacement map, if it has a cel or a source */
    render_pass_id map_source;
    draw_call_id next_map_reader; /* the next filter with the same `map_source` */
};

struct draw_call {
    /* The painter sets `surface`. `dx` and `dy` are valid even with an affine transform. */
    struct blit blit;
    const struct filter_step *filter_step; /* may be null */
    sprite_id sprite;
    render_pass_id source, target;
    draw_call_id next_reader; /* the next draw call with the same `source` */
    int16_t priority;         /* PRIORITY_NONE unless the draw call is priority-tested */
    enum draw_call_kind kind;
    /* Its transform is singular; the blit has the untransformed position. */
    bool is_degenerate;
    bool is_clipped; /* a `clip` excludes part of its box: see render_graph_get_clipped_box */
};

enum render_pass_kind {
    PASS_SCREEN,
    PASS_KEEP_TOGETHER,
    PASS_PLANE,                 /* a plane master's pass, clipped to the screen */
    PASS_ICON_WITH_ATTACHMENTS, /* an icon with its maptext and particles */
    PASS_FILTER,                /* the output of one filter */
    PASS_RENDER_TARGET,         /* one draw call: the owner, fully rendered but not yet blended */
};

/* One surface of the graph, and its draw calls. */
struct render_pass {
    enum render_pass_kind kind;
    sprite_id owner;
    struct rect box;
    struct rect content_bounds; /* the part of `box` that the draw calls cover */
    draw_call_id first_draw, end_draw;
    draw_call_id first_reader;
    draw_call_id first_map_reader; /* the filters that use it as a mask or a displacement map */
    bool is_priority_tested;       /* its draw calls are tested against the priority screen */
};

struct render_graph {
    const struct render_list *list;
    /* In topological order: a pass follows the passes that it reads, so the screen is last. */
    struct render_pass *passes;
    struct draw_call *draws;
    struct rect *boxes;       /* per draw call: its bounds on its target */
    draw_call_id *icon_draws; /* per sprite: its DRAW_ICON or DRAW_RENDER_SOURCE, or NO_DRAW */
    uint32_t pass_count, draw_count;
    int filter_margin; /* the largest distance over which a chain of filters spreads pixels */
    bool has_priority_tests;
    bool has_spatial_filters; /* a filter moves or spreads pixels */
    /* A plane is priority-tested at one position and displayed at another, so parts of the screen
     * cannot be painted independently. */
    bool requires_single_band;
    struct arena *arena;
};

/* Builds the graph of `list`. Fails if it exceeds LIMIT_PIXELS, or LIMIT_SPRITES with every use of
 * a render source counted as a copy. */
struct render_graph *render_graph_create(const struct render_list *list, GError **error);
void render_graph_destroy(struct render_graph *graph);

static inline render_pass_id render_graph_get_screen_pass(const struct render_graph *graph)
{
    return graph->pass_count - 1;
}

static inline struct rect render_graph_get_screen_box(const struct render_graph *graph)
{
    return graph->passes[render_graph_get_screen_pass(graph)].box;
}

/* Returns whether `draw` draws a sprite's own icon rather than an intermediate surface. */
static inline bool draw_call_is_icon(const struct draw_call *draw)
{
    return draw->kind == DRAW_ICON || draw->kind == DRAW_RENDER_SOURCE;
}

static inline bool draw_call_is_filter_step(const struct draw_call *draw)
{
    return draw->kind == DRAW_FILTER_INPUT || draw->kind == DRAW_FILTER_LAYER;
}

static inline const struct blend_traits *draw_call_get_blend_traits(const struct draw_call *draw)
{
    return &blend_traits[draw->blit.blend];
}

/* Returns the group for which the style of `draw` was resolved. */
static inline group_id render_graph_get_style_container(const struct render_graph *graph, const struct draw_call *draw)
{
    return draw->kind == DRAW_PASS ? render_list_get_container(graph->list, draw->sprite)
                                   : graph->list->sprites[draw->sprite].group;
}

/* Returns the part of the box of draw call `id` that is inside every `clip` that applies to it. */
struct rect render_graph_get_clipped_box(const struct render_graph *graph, draw_call_id id);

/* Returns, for each pass, the region on which `output_region` of `output_pass` depends. Free with
 * g_free. */
struct rect *render_graph_get_input_regions(const struct render_graph *graph, render_pass_id output_pass,
                                            struct rect output_region);
