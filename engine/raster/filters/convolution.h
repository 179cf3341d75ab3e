/* Blurs and dilates images. The cost per pixel is nearly independent of the size. A source is
 * transparent outside its box. A result is a new surface that covers at most `area`, and is
 * transparent in any remaining part of it. */
#pragma once

#include "engine/raster/kernels.h"

/* Combines `first` and `second` into `target` where all three boxes intersect. `weight` is used by
 * COMBINE_LIGHTEN. `first` may alias `target`. */
void combine_surfaces(const struct kernels *kernels, enum combine_op op, uint32_t weight, const struct surface *first,
                      const struct surface *second, struct surface *target);

/* Approximates a Gaussian blur with these standard deviations. */
struct blur_parameters {
    double deviation_x, deviation_y;
    bool is_alpha_only; /* the result is white, with the blurred alpha */
};

/* Returns the distance in pixels over which a blur of `deviation` has any effect. */
int blur_get_radius(double deviation);
struct surface blur_surface(const struct kernels *kernels, struct blur_parameters blur, const struct surface *source,
                            struct rect area);
/* A motion blur is along the vector (`x`, `y`), whose length is the standard deviation. */
int motion_blur_get_radius(double x, double y);
struct surface motion_blur_surface(const struct kernels *kernels, double x, double y, const struct surface *source,
                                   struct rect area);

/* Replaces each channel with its maximum within `size` pixels. `flags` are the outline filter's
 * flags. */
struct surface dilate_surface(const struct kernels *kernels, double size, int flags, const struct surface *source,
                              struct rect area);
