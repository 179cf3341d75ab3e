/* The `color` filter, in BYOND's four color spaces. */
#include "engine/raster/filters/filter_job.h"

void filter_job_apply_color(const struct filter_job *job)
{
    const struct filter *filter = job->filter;
    if (filter->space != COLORSPACE_RGB) {
        const struct color_matrix multiply_matrix = color_matrix_from_color(filter->color);
        filter_job_draw_input(job);
        job->kernels->recolor(&job->output, filter->matrix ? filter->matrix : &multiply_matrix, filter->space);
        return;
    }
    /* A matrix can make visible the transparent pixels outside the input's box. */
    struct filter_job padded = *job;
    const bool is_input_complete = rect_contains_rect(job->input.box, job->output.box);
    padded.output = surface_create(is_input_complete ? (struct rect){} : job->output.box);
    filter_job_draw_input(&padded);
    struct surface output = job->output;
    blit_draw_with_kernels(job->kernels,
                           &(struct blit){.surface = is_input_complete ? &job->input : &padded.output,
                                          .tint = {filter->matrix, filter->color}},
                           &output);
    surface_destroy(&padded.output);
}
