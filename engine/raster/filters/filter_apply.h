/* Renders every filter type except `layer`, which is an ordinary draw call. In all boxes y points
 * down. */
#pragma once

#include "engine/raster/surface.h"
#include "engine/world/filter.h"

/* What filter_apply does for a filter type. For FILTER_LAYER it only copies the input. */
struct filter_traits {
    bool is_pointwise;   /* an output pixel depends on no input pixel at another position */
    bool reads_map;      /* the output depends on the filter's icon or render source */
    bool applies_matrix; /* the output depends on the filter's color matrix */
    bool fills_box;      /* it can draw where the input is entirely transparent, without a map */
};

extern const struct filter_traits filter_traits[FILTER_TYPE_COUNT];

struct filter_geometry {
    struct rect box; /* of the unfiltered input */
    /* The icon or the screen; masks and radial effects are centered on it. */
    struct rect pivot;
    int tile_size;
    bool is_plane; /* the input is a plane master's */
};

/* Returns the bounds of the filter's output. With MASK_SWAP the mask is the visible content, so the
 * caller must add its box. */
struct rect filter_get_output_box(const struct filter *filter, const struct filter_geometry *geometry);
/* Returns the part of geometry->box that is read to produce `output_region`. */
struct rect filter_get_input_box(const struct filter *filter, const struct filter_geometry *geometry,
                                 struct rect output_region);

/* Applies `filter`. `input` must contain at least the filter_get_input_box of the output's box, is
 * treated as transparent elsewhere, and may be empty. `map` is the alpha mask or displacement map,
 * already translated by the filter's x and y; it may cover any part of the output's box, and is
 * treated as transparent elsewhere. If `map` is null, nothing is masked or displaced. `output` must
 * be cleared and may cover any region: no pixel depends on which. */
void filter_apply(const struct filter *filter, const struct filter_geometry *geometry, const struct surface *input,
                  const struct surface *map, struct surface *output);
