/* One frame with its render list and render graph, ready to be painted and queried. */
#pragma once

#include "engine/base/autoptr.h"
#include "engine/raster/priority_screen.h"
#include "engine/render_list/render_list.h"

struct render_graph;
struct coverage;

struct composed_frame {
    struct world world;        /* a copy; the source must not step while the composed frame exists */
    struct rect area;          /* in screen pixels */
    struct rect required_area; /* `area`, extended to what its verdicts depend on */
    struct render_list *list;
    struct render_graph *graph;
    struct coverage *coverage; /* computed on first use */

    /* Results that are expensive to compute, by sprite id; each may be null. */
    GHashTable *subtree_pixels, *stored_results;
    unsigned ref_count;
    bool skips_occluded_draws; /* when painting; set with the coverage */
};

enum verdict_kind { VERDICT_HIDDEN, VERDICT_PARTIAL, VERDICT_VISIBLE };

/* The visibility of an appearance and its descendants, with pixel counts. */
struct verdict {
    enum verdict_kind kind;
    int64_t total, visible;
};

enum screen_kind {
    SCREEN_VISUAL,
    SCREEN_PRIORITY, /* in the EGA colors */
};

/* Composes the current frame of `world`. Images and verdicts are valid for what intersects `area`;
 * pass settings_get_screen_box for everything. On a map the cost is proportional to the area. Fails
 * if a limit is exceeded. */
struct composed_frame *composed_frame_create(const struct world *world, struct rect area, GError **error);
/* Like composed_frame_create, but also includes the atom `subject` wherever it is, with valid
 * verdicts. */
struct composed_frame *composed_frame_create_with_subject(const struct world *world, struct rect area, atom_id subject,
                                                          GError **error);
/* Changes the area, if the render list already covers the entire screen. Returns false if a new
 * composed frame is required. */
bool composed_frame_set_area(struct composed_frame *composed, struct rect area);
/* Adds a reference. Release each reference, including the creator's, with composed_frame_unref. */
struct composed_frame *composed_frame_ref(struct composed_frame *composed);
void composed_frame_unref(struct composed_frame *composed);
DEFINE_AUTOPTR(composed_frame, composed_frame_unref)

/* Returns the coverage, which the first call computes. Painting is faster afterwards, so call this first when both
 * the image and verdicts are required. */
struct coverage *composed_frame_get_coverage(struct composed_frame *composed);

/* Returns whether `sprite` belongs in a listing of the area. The render list also contains
 * neighboring sprites. */
bool composed_frame_area_contains(const struct composed_frame *composed, sprite_id sprite);
/* Returns whether any sprite, or the background, has a priority. */
bool composed_frame_has_priorities(const struct composed_frame *composed);

/* Paints the part of the screen that the box of `target` covers, which must be inside
 * `required_area`. */
void composed_frame_paint(const struct composed_frame *composed, enum screen_kind screen, struct surface *target);
/* Like composed_frame_paint, but omits the own icon of each sprite for which `muted` is true. */
void composed_frame_paint_unmuted(const struct composed_frame *composed, enum screen_kind screen, const bool *muted,
                                  struct surface *target);
/* Returns the box, in screen pixels, of the surface that `owner` composites before it is blended:
 * that of its render target, or else of its group or its filters. The box is empty if there is no
 * such surface. */
struct rect composed_frame_get_surface_box(const struct composed_frame *composed, sprite_id owner);
/* Paints the surface that composed_frame_get_surface_box describes. `muted` may be null. */
void composed_frame_paint_surface(const struct composed_frame *composed, sprite_id owner, const bool *muted,
                                  struct surface *target);
/* Fills `top`, in row-major order, with the last sprite visible at each pixel of `box`, or
 * NO_SPRITE. Where that sprite is `muted` (which may be null), uses the last unmuted sprite that is
 * drawn there. */
void composed_frame_find_top_sprites(struct composed_frame *composed, struct rect box, const bool *muted,
                                     sprite_id *top);

/* Returns the verdict of `sprite`. The first call computes the coverage of every draw call; later
 * calls are fast. */
struct verdict composed_frame_get_verdict(struct composed_frame *composed, sprite_id sprite);

/* Returns "hidden", "partial" or "visible". */
const char *verdict_get_name(enum verdict_kind kind);
