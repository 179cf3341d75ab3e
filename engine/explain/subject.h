/* The subject of an explanation: every instance of an appearance, with its descendants. */
#pragma once

#include "engine/explain/composed_frame.h"
#include "engine/explain/coverage/coverage.h"
#include "engine/explain/coverage/sparse_mask.h"
#include "engine/explain/coverage/traced_pixels.h"

/* The sprites [first, end). */
struct sprite_range {
    sprite_id first, end;
};

/* A sprite of a subject that has a draw call. */
struct subject_icon {
    struct mask placed; /* the pixels that it has to draw, as mask_map_with_fallback maps them to its target */
    draw_call_id draw;
    bool is_degenerate;
};

struct subject {
    struct composed_frame *composed;
    const struct render_list *list;
    const struct render_graph *graph;
    struct coverage *coverage;
    const struct sprite_range *ranges; /* in ascending order */
    size_t range_count;

    struct arena *arena;
    struct sparse_mask total, visible; /* in screen pixels */
    struct sparse_mask clipped;        /* part of `total`: outside a maptext box, or moved out by a filter */
    size_t mask_icon_count;            /* the sprites for which coverage_is_mask_sprite is true */
    struct traced_pixels traced_total, traced_visible;
    struct subject_icon *icons;
    size_t icon_count;
    bool feeds_map; /* one of them reaches the map of a filter */
};

/* Initializes `subject` and computes its total and visible pixels. Borrows `ranges`. */
void subject_init(struct subject *subject, struct composed_frame *composed, const struct sprite_range *ranges,
                  size_t range_count);
void subject_clear(struct subject *subject);

struct verdict subject_get_verdict(const struct subject *subject);
/* Returns the verdict of sprite `id` with its descendants. It is faster than subject_init for nested sprites. */
struct verdict subject_compute_verdict(struct composed_frame *composed, sprite_id id);

/* Returns whether the results for sprite `id` are worth storing. */
static inline bool sprite_has_many_descendants(const struct render_list *list, sprite_id id)
{
    return list->sprites[id].subtree_end - id > 8;
}

struct verdict verdict_from_counts(int64_t total, int64_t visible);
bool subject_contains(const struct subject *subject, sprite_id sprite);
/* Returns whether everything drawn into the group and filters of `owner` belongs to `subject`. */
bool subject_contains_subtree(const struct subject *subject, sprite_id owner);
/* Returns the index of the first range that contains or follows `sprite`, or the range count if
 * there is none. */
size_t subject_find_range(const struct subject *subject, sprite_id sprite);

/* Maps `mask` from a pass to the screen along every path, ignoring occlusion, and adds it to
 * `screen_pixels`. */
void subject_project_to_screen(const struct subject *subject, render_pass_id pass_id, const struct mask *mask,
                               struct sparse_mask *screen_pixels);

/* Returns the overflow of the maptext that `draw` draws, in the coordinates of its target. The mask
 * is empty for any other draw call. */
struct mask subject_get_maptext_overflow(const struct subject *subject, const struct draw_call *draw);

/* Returns, for each pass, whether it depends on the icons of the sprites in `ranges`: as an image
 * or, with `follows_maps`, also through the map of a filter. Free with g_free. */
bool *render_graph_find_dependent_passes(const struct render_graph *graph, const struct sprite_range *ranges,
                                         size_t range_count, bool follows_maps);
