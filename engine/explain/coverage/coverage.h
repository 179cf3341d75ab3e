/* For each draw call of a render graph: the pixels that it draws, those that it occludes, and those
 * that the later draw calls of its pass leave visible. All masks are in the coordinates of the draw
 * call's target, and are valid in the region of that target that the area depends on. */
#pragma once

#include "engine/base/spatial_grid.h"
#include "engine/explain/coverage/pass_usage.h"

struct draw_masks {
    struct mask drawn;
    struct mask occludes;        /* covered or darkened, depending on the blend mode */
    struct mask blackens;        /* darkened by a color that makes any color black */
    struct mask clipped;         /* moved out of the icon by its filter */
    struct mask opaque;          /* left opaque, which additive blending also does */
    struct mask zero_alpha;      /* made transparent by its color or its filter */
    struct mask blend_identity;  /* multiplied by white, or black added or subtracted */
    struct mask priority_failed; /* rejected by the priority test */
    /* The destination was transparent, so there was nothing to blend with. */
    struct mask no_destination;
};

struct coverage {
    const struct render_graph *graph;
    struct arena *arena;

    /* Per render pass. */
    struct rect *regions; /* in which the masks are valid */
    const struct pass_usage *pass_usages;
    bool *has_blended_occluders; /* a draw call occludes pixels with a result that depends on them */

    /* Per draw call. */
    struct mask *visible_masks;     /* the pixels that the later draw calls of its pass leave visible */
    struct draw_masks **draw_masks; /* null if the cel's masks suffice, or if the draw call was not executed */

    struct surface painted_area; /* has pixels if computing the masks required painting the area */

    /* Computed on first use by the functions below. */
    const struct spatial_grid **occluders;
    const struct mask **pass_masks;
    struct occluder_index *occluder_indices;
    const struct spatial_grid *priority_draws, *distinct_priority_draws;
    GHashTable *maptext_overflows; /* maps a maptext cel to a struct mask */
    sprite_id *first_instances, *next_instances;
    render_pass_id *first_filters;
    struct own_tile_view *own_tile_view;
    bool has_own_tile_view; /* whether `own_tile_view`, which may be null, was computed */
};

struct coverage *coverage_create(const struct render_graph *graph, struct rect area);
void coverage_destroy(struct coverage *coverage);

struct draw_masks coverage_get_draw_masks(const struct coverage *coverage, draw_call_id id);

/* Returns the pixels that `draw` has to draw, in the coordinates of its source: the alpha mask of
 * its cel, or the union of the alpha masks of all icons in its source pass. */
const struct mask *coverage_get_source_mask(struct coverage *coverage, const struct draw_call *draw);

/* Returns a spatial index of the draw calls of pass `id` that occlude any pixel or make it opaque.
 * Indices are relative to the pass's first draw call. */
const struct spatial_grid *coverage_get_occluders(struct coverage *coverage, render_pass_id id);
/* Returns a spatial index of the render graph's draw calls that have a priority test. */
const struct spatial_grid *coverage_get_priority_draws(struct coverage *coverage);

/* Returns whether the icon of `sprite` is drawn to be the map of a filter, and is not displayed. */
bool coverage_is_mask_sprite(const struct coverage *coverage, sprite_id sprite);
/* Returns whether a filter reads the render target of `sprite`, or of its group, as a map. */
bool coverage_is_direct_map(const struct coverage *coverage, sprite_id sprite);
/* Returns the overflow of maptext sprite `id`, as maptext_compute_overflow defines it. */
const struct mask *coverage_get_maptext_overflow(struct coverage *coverage, sprite_id id);

/* Returns whether `sprite` can be an instance of a shared atom or of a HUD range. */
static inline bool sprite_may_have_instances(const struct render_list *list, sprite_id sprite)
{
    const struct root_sprite *root = render_list_get_root(list, sprite);
    return root->is_on_hud || list->sprites[sprite].atom != list->sprites[root->sprite].atom;
}

/* Enumerates instances, starting from the first: returns the one after `sprite`, or NO_SPRITE. */
sprite_id coverage_get_next_instance(struct coverage *coverage, sprite_id sprite);
/* Returns the first instance of `sprite`, as render_list_map_first_instances defines it. */
sprite_id coverage_get_first_instance(struct coverage *coverage, sprite_id sprite);
/* Returns the first PASS_FILTER pass of `owner`; its other filter passes follow directly. If it has none, returns
 * pass 0, which is never a filter. */
render_pass_id coverage_get_first_filter_pass(struct coverage *coverage, sprite_id owner);
