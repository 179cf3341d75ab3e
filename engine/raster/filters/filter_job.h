/* Declarations shared by the filter implementations. */
#pragma once

#include "engine/raster/filters/filter_apply.h"
#include "engine/raster/kernels.h"

#include <glib.h>
#include <math.h>

/* The arguments of filter_apply, with the input and the output clipped to where they can be
 * non-transparent. */
struct filter_job {
    const struct kernels *kernels;
    const struct filter *filter;
    const struct filter_geometry *geometry;
    struct surface input, output; /* the output is not empty */
    const struct surface *map;
};

struct point_f64 {
    double x, y;
};

static inline double point_f64_get_length(struct point_f64 point)
{
    return sqrt(point.x * point.x + point.y * point.y);
}

/* Returns the pivot's center, offset by the filter's x and y. */
static inline struct point_f64 filter_get_center(const struct filter *filter, const struct filter_geometry *geometry)
{
    const struct rect pivot = geometry->pivot;
    return (struct point_f64){(pivot.x0 + pivot.x1) / 2.0 + filter->x, (pivot.y0 + pivot.y1) / 2.0 - filter->y};
}

/* Clamps a filter's length of `pixels` to plus or minus FILTER_MAX_RADIUS. */
static inline double filter_clamp_length(double pixels)
{
    return CLAMP(pixels, -FILTER_MAX_RADIUS, FILTER_MAX_RADIUS);
}

/* Draws `surface` on the job's output, without translation. */
static inline void filter_job_draw_surface(const struct filter_job *job, const struct surface *surface, uint32_t color,
                                           enum blend_mode blend)
{
    struct surface output = job->output;
    blit_draw_with_kernels(job->kernels, &(struct blit){.surface = surface, .tint.multiply = color, .blend = blend},
                           &output);
}

static inline void filter_job_draw_input(const struct filter_job *job)
{
    filter_job_draw_surface(job, &job->input, COLOR_WHITE, BLEND_OVERLAY);
}

/* color_filter.c */
void filter_job_apply_color(const struct filter_job *job);

/* rays_filter.c */
struct rect filter_get_rays_box(const struct filter *filter, const struct filter_geometry *geometry);
void filter_job_apply_rays(const struct filter_job *job);

/* warp_filter.c */
void filter_job_apply_warp(const struct filter_job *job);      /* displace, ripple and wave */
void filter_job_apply_path_blur(const struct filter_job *job); /* angular_blur and radial_blur */
/* Returns the maximum distance at which a path blur reads for the pixels in `box`. */
int filter_get_path_blur_radius(const struct filter *filter, const struct filter_geometry *geometry, struct rect box);
