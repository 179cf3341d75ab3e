/* The kernel of angular_blur and radial_blur, which average samples along a path through each
 * pixel. */
#pragma once

#include "engine/raster/filters/warp_kernel.h"

/* The paths of consecutive pixels are computed in a batch, so that their divisions and sines are
 * pipelined. */
enum { PATH_BATCH_SIZE = 64, PATH_BATCH_VECTORS = PATH_BATCH_SIZE / F64_LANES };

struct path_batch {
    uint32_t step_counts[PATH_BATCH_SIZE];              /* per side */
    struct point_f64_vector offset[PATH_BATCH_VECTORS]; /* from the center, in 1/256 pixels */
    /* The length of one step, as a fraction of `offset`. */
    f64_vector step_fraction[PATH_BATCH_VECTORS];
    struct point_f64_vector rotation[PATH_BATCH_VECTORS]; /* one step, as a complex factor of `offset` */
};

INLINE void compute_paths(struct path_batch *paths, const struct path_blur *blur, struct point_f64 center, int x, int y,
                          int vector_count)
{
    for (int i = 0; i < vector_count; i++) {
        const struct point_f64_vector offset = compute_center_offsets(center, x + i * F64_LANES, y);
        const f64_vector distance = compute_lengths(offset);
        const f64_vector length =
            f64_clamp(blur->rate * (distance - blur->start), f64_splat(0), f64_splat(FILTER_MAX_RADIUS));
        const f64_vector steps = f64_min(f64_ceil(length), f64_splat(PATH_BLUR_SAMPLES));
        f64_store_integers(paths->step_counts + i * F64_LANES, steps);
        paths->offset[i] = (struct point_f64_vector){256 * offset.x, 256 * offset.y};
        paths->step_fraction[i] = f64_apply_mask((f64_mask)(steps > 0), length / steps / distance);
    }
    for (int i = 0; blur->is_angular && i < vector_count; i++) {
        const f64_vector turns = paths->step_fraction[i] * (0.5 / G_PI);
        paths->rotation[i] = (struct point_f64_vector){f64_sin_turns(turns + 0.25), f64_sin_turns(turns)};
    }
}

/* `displacements` has one vector of pixels for each side of each step. */
INLINE void store_sample_pair(struct displacements *displacements, int step, int lane, struct point_f64_vector base,
                              struct point_f64_vector side_offset)
{
    const int index = 2 * LANES * (step - 1) + lane;
    displacements_store(displacements, index, base.x + side_offset.x, base.y + side_offset.y);
    displacements_store(displacements, index + LANES, base.x - side_offset.x, base.y - side_offset.y);
}

INLINE void trace_arc(struct displacements *displacements, int lane, struct point_f64_vector offset,
                      struct point_f64_vector rotation)
{
    const struct point_f64_vector center_displacement = {ZERO_DISPLACEMENT - offset.x, ZERO_DISPLACEMENT - offset.y};
    struct point_f64_vector angle = rotation;
    for (int step = 1; step <= PATH_BLUR_SAMPLES; step++) {
        store_sample_pair(displacements, step, lane,
                          (struct point_f64_vector){center_displacement.x + offset.x * angle.x,
                                                    center_displacement.y + offset.y * angle.x},
                          (struct point_f64_vector){-offset.y * angle.y, offset.x * angle.y});
        angle = (struct point_f64_vector){angle.x * rotation.x - angle.y * rotation.y,
                                          angle.x * rotation.y + angle.y * rotation.x};
    }
}

INLINE void trace_ray(struct displacements *displacements, int lane, struct point_f64_vector offset,
                      f64_vector step_fraction)
{
#pragma GCC unroll 8
    for (int step = 1; step <= PATH_BLUR_SAMPLES; step++)
        store_sample_pair(displacements, step, lane,
                          (struct point_f64_vector){f64_splat(ZERO_DISPLACEMENT), f64_splat(ZERO_DISPLACEMENT)},
                          (struct point_f64_vector){offset.x * step_fraction * (double)step,
                                                    offset.y * step_fraction * (double)step});
}

/* Traces the paths of the vector of pixels at `index`. Displacements beyond a path's last step have
 * zero weight. */
INLINE void trace_paths(const struct path_batch *paths, bool is_angular, int index, struct displacements *displacements)
{
    for (int lane = 0, i = index / F64_LANES; lane < LANES; lane += F64_LANES, i++)
        if (is_angular)
            trace_arc(displacements, lane, paths->offset[i], paths->rotation[i]);
        else
            trace_ray(displacements, lane, paths->offset[i], paths->step_fraction[i]);
}

/* The weights of one vector of pixels. They rarely change between consecutive vectors. */
struct path_blur_weights {
    uint32_t step_counts[LANES];
    int max_steps;
    u16_vector by_step[PATH_BLUR_SAMPLES + 1];
};

static inline void load_path_weights(struct path_blur_weights *weights, const struct path_blur *blur,
                                     const uint32_t *steps)
{
    weights->max_steps = 0;
    for (int lane = 0; lane < LANES; lane++) {
        weights->step_counts[lane] = steps[lane];
        weights->max_steps = MAX(weights->max_steps, (int)steps[lane]);
        for (int step = 0; step <= PATH_BLUR_SAMPLES; step++)
            weights->by_step[step][2 * lane] = weights->by_step[step][2 * lane + 1] = blur->weights[steps[lane]][step];
    }
}

INLINE struct wide_pixels sum_path_samples(const struct warp_source *source, int x, int y,
                                           const struct displacements *displacements,
                                           const struct path_blur_weights *weights)
{
    const struct wide_pixels center_sample =
        pixels_widen(sampler_read_pixels(&source->sampler, TINT_NONE, u32_iota() + (uint32_t)(x - source->top_left.x),
                                         u32_splat((uint32_t)(y - source->top_left.y))));
    struct wide_pixels sum = {center_sample.red_blue * weights->by_step[0],
                              center_sample.alpha_green * weights->by_step[0]};
    for (int step = 1, index = 0; step <= weights->max_steps; step++, index += 2 * LANES) {
        const struct wide_pixels forward_sample = warp_sample_pixels(source, x, y, displacements, index);
        const struct wide_pixels backward_sample = warp_sample_pixels(source, x, y, displacements, index + LANES);
        sum.red_blue += (forward_sample.red_blue + backward_sample.red_blue) * weights->by_step[step];
        sum.alpha_green += (forward_sample.alpha_green + backward_sample.alpha_green) * weights->by_step[step];
    }
    return (struct wide_pixels){(sum.red_blue + 128) >> 8, (sum.alpha_green + 128) >> 8};
}

static inline void path_blur_pixels(const struct filter_job *job, const struct path_blur *blur)
{
    const struct surface output = job->output;
    const struct point_f64 center = filter_get_center(job->filter, job->geometry);
    struct warp_source source;
    warp_source_init(&source, &job->input);
    struct path_batch paths = {};
    struct displacements displacements;
    struct path_blur_weights weights;
    load_path_weights(&weights, blur, paths.step_counts);
    for (int y = output.box.y0; y < output.box.y1; y++)
        for (int x = output.box.x0; x < output.box.x1; x += LANES) {
            const int index = (x - output.box.x0) % PATH_BATCH_SIZE;
            if (index == 0)
                compute_paths(&paths, blur, center, x, y, MIN(PATH_BATCH_SIZE, output.box.x1 - x + LANES) / F64_LANES);
            trace_paths(&paths, blur->is_angular, index, &displacements);
            if (memcmp(weights.step_counts, paths.step_counts + index, sizeof weights.step_counts) != 0)
                load_path_weights(&weights, blur, paths.step_counts + index);
            warp_store_pixels(&output, x, y, sum_path_samples(&source, x, y, &displacements, &weights));
        }
}
