/* The `rays` filter. */
#include "engine/raster/filters/filter_job.h"
#include "engine/raster/noise.h"

#include <math.h>

enum { MAX_RAY_LENGTH = 2048, NOISE_PERIOD = 1000, KNOTS_PER_DENSITY = 3 };

static double get_ray_length(const struct filter *filter, const struct filter_geometry *geometry)
{
    return filter->size < 0 ? geometry->tile_size / 2.0 : fmin(filter->size, MAX_RAY_LENGTH);
}

struct rect filter_get_rays_box(const struct filter *filter, const struct filter_geometry *geometry)
{
    const struct point_f64 center = filter_get_center(filter, geometry);
    const double length = get_ray_length(filter, geometry);
    return (struct rect){(int)floor(center.x - length), (int)floor(center.y - length), (int)ceil(center.x + length),
                         (int)ceil(center.y + length)};
}

static double smoothstep(double from, double to, double fraction)
{
    return from + (to - from) * fraction * fraction * (3 - 2 * fraction);
}

static double get_knot_intensity(uint64_t knot, double time)
{
    const uint64_t tick = (uint64_t)time;
    return smoothstep(noise_to_unit_interval(noise_mix_key(noise_mix_key(0, knot), tick % NOISE_PERIOD)),
                      noise_to_unit_interval(noise_mix_key(noise_mix_key(0, knot), (tick + 1) % NOISE_PERIOD)),
                      time - floor(time));
}

/* Noise that is smooth in angle and in time, with values below `threshold` clipped. */
struct ray_noise {
    uint64_t knot_count;
    double time, threshold;
    /* Adjacent pixels usually lie between the same two knots, so their intensities are cached. */
    uint64_t cached_knot;
    double start_intensity, end_intensity;
};

static struct ray_noise create_ray_noise(const struct filter *filter)
{
    return (struct ray_noise){.knot_count = KNOTS_PER_DENSITY * (uint64_t)fmaxf(roundf(filter->density), 1),
                              .time = filter->offset - NOISE_PERIOD * floor((double)filter->offset / NOISE_PERIOD),
                              .threshold = CLAMP(filter->threshold, 0, 1),
                              .cached_knot = UINT64_MAX};
}

/* Returns an intensity from 0 to 1. */
static double sample_ray_noise(struct ray_noise *noise_state, double angle)
{
    const double position = (angle / (2 * G_PI) + 1) * (double)noise_state->knot_count;
    const uint64_t knot = (uint64_t)position;
    if (knot != noise_state->cached_knot) {
        noise_state->cached_knot = knot;
        noise_state->start_intensity = get_knot_intensity(knot % noise_state->knot_count, noise_state->time);
        noise_state->end_intensity = get_knot_intensity((knot + 1) % noise_state->knot_count, noise_state->time);
    }
    const double noise = smoothstep(noise_state->start_intensity, noise_state->end_intensity, position - (double)knot);
    return noise > noise_state->threshold ? (noise - noise_state->threshold) / (1 - noise_state->threshold) : 0;
}

/* Returns the premultiplied pixel for `strength`, from 0 to 1. Only the diagonal of `matrix`, which
 * may be null, applies. */
static uint32_t make_ray_pixel(const struct color_matrix *matrix, double strength)
{
    if (!matrix)
        return (uint32_t)lround(255 * strength) * 0x01010101U;
    const double alpha = 255 * fmin(fmax(strength * matrix->m[3][3], 0), 1);
    uint32_t pixel = (uint32_t)lround(alpha);
    for (int channel = 0; channel < 3; channel++)
        pixel = pixel << 8 | (uint32_t)lround(alpha * fmin(fmax(matrix->m[channel][channel], 0), 1));
    return pixel;
}

/* Returns an image whose alpha is the intensity of the rays. It is white unless the filter has a matrix. */
static struct surface render_rays(const struct filter_job *job)
{
    const struct filter *filter = job->filter;
    const struct point_f64 center = filter_get_center(filter, job->geometry);
    const double max_length = get_ray_length(filter, job->geometry), factor = CLAMP(filter->factor, 0, 1);
    const struct rect box = rect_intersect(job->output.box, filter_get_rays_box(filter, job->geometry));
    const struct surface rays = surface_create(box);
    struct ray_noise noise_state = create_ray_noise(filter);
    for (int y = box.y0; y < box.y1; y++)
        for (int x = box.x0; x < box.x1; x++) {
            const double dx = x + 0.5 - center.x, dy = y + 0.5 - center.y;
            const double distance = point_f64_get_length((struct point_f64){dx, dy});
            const double intensity = distance < max_length ? sample_ray_noise(&noise_state, atan2(dy, dx)) : 0;
            const double length = max_length * (1 - factor + factor * intensity);
            if (intensity > 0 && distance < length)
                *surface_get_pixel(&rays, x, y) = make_ray_pixel(filter->matrix, intensity * (1 - distance / length));
        }
    return rays;
}

void filter_job_apply_rays(const struct filter_job *job)
{
    int stacking = job->filter->flags & (FILTER_OVERLAY | FILTER_UNDERLAY);
    if (stacking == (FILTER_OVERLAY | FILTER_UNDERLAY))
        stacking = job->geometry->is_plane ? FILTER_OVERLAY : FILTER_UNDERLAY;
    struct surface rays = render_rays(job);
    if (stacking == FILTER_OVERLAY)
        filter_job_draw_input(job);
    filter_job_draw_surface(job, &rays, job->filter->color, BLEND_OVERLAY);
    if (stacking == FILTER_UNDERLAY)
        filter_job_draw_input(job);
    surface_destroy(&rays);
}
