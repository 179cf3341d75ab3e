/* Prepares the filters that warp_kernel.h and path_blur_kernel.h render. */
#include "engine/raster/filters/filter_job.h"

#include <math.h>

enum { STANDARD_DEVIATIONS = 2 }; /* of a path blur's Gaussian, from its center to either end */

void filter_job_apply_warp(const struct filter_job *job)
{
    const bool is_displace = job->filter->type == FILTER_DISPLACE;
    if (is_displace && !job->map) {
        filter_job_draw_input(job);
    } else if (is_displace && job->filter->flags & FILTER_OVERLAY) {
        struct filter_job overlay_job = *job;
        overlay_job.output = surface_create(job->output.box);
        job->kernels->warp(&overlay_job);
        filter_job_draw_input(job);
        filter_job_draw_surface(job, &overlay_job.output, COLOR_WHITE, BLEND_OVERLAY);
        surface_destroy(&overlay_job.output);
    } else {
        job->kernels->warp(job);
    }
}

/* Returns the path blur of `filter`, without its weights. */
static struct path_blur create_path_blur(const struct filter *filter)
{
    const bool is_angular = filter->type == FILTER_ANGULAR_BLUR;
    return (struct path_blur){.is_angular = is_angular,
                              .rate = STANDARD_DEVIATIONS * (is_angular ? G_PI / 180 : 1) * fabsf(filter->size),
                              .start = MAX(filter->offset, 0)};
}

int filter_get_path_blur_radius(const struct filter *filter, const struct filter_geometry *geometry, struct rect box)
{
    const struct path_blur blur = create_path_blur(filter);
    const struct point_f64 center = filter_get_center(filter, geometry);
    const struct point_f64 farthest_offset = {MAX(center.x - box.x0, box.x1 - center.x),
                                              MAX(center.y - box.y0, box.y1 - center.y)};
    return (int)ceil(filter_clamp_length(blur.rate * MAX(point_f64_get_length(farthest_offset) - blur.start, 0)));
}

static void compute_step_weights(uint16_t *weights, int step_count)
{
    double densities[PATH_BLUR_SAMPLES + 1], total = 1;
    for (int i = 1; i <= step_count; i++) {
        const double deviations = (double)STANDARD_DEVIATIONS * i / step_count;
        densities[i] = exp(-deviations * deviations / 2);
        total += 2 * densities[i];
    }
    weights[0] = 256;
    for (int i = 1; i <= step_count; i++) {
        weights[i] = (uint16_t)lround(256 * densities[i] / total);
        weights[0] -= 2 * weights[i];
    }
}

void filter_job_apply_path_blur(const struct filter_job *job)
{
    struct path_blur blur = create_path_blur(job->filter);
    for (int step_count = 0; step_count <= PATH_BLUR_SAMPLES; step_count++)
        compute_step_weights(blur.weights[step_count], step_count);
    job->kernels->path_blur(job, &blur);
}
