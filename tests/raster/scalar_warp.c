#include "tests/raster/scalar_filters.h"

#include <math.h>

/* A wide pixel has 16 bits per channel, enough for a product with a weight of up to WEIGHT_ONE. */
enum { WEIGHT_ONE = 256 };
#define EACH_CHANNEL UINT64_C(0x0001000100010001)

static uint64_t widen_pixel(uint32_t pixel)
{
    return (pixel | (uint64_t)pixel << 24) & 0xff * EACH_CHANNEL;
}

static uint32_t narrow_pixel(uint64_t wide)
{
    return (uint32_t)(wide | wide >> 24);
}

/* Rounds a weighted sum whose weights add up to WEIGHT_ONE. */
static uint64_t normalize_sum(uint64_t sum)
{
    return (sum + WEIGHT_ONE / 2 * EACH_CHANNEL) / WEIGHT_ONE & 0xff * EACH_CHANNEL;
}

static uint64_t lerp_pixels(uint64_t a, uint64_t b, uint64_t weight)
{
    return normalize_sum(a * (WEIGHT_ONE - weight) + b * weight);
}

static uint32_t get_pixel(const struct surface *surface, int x, int y)
{
    return rect_contains_point(surface->box, x, y) ? *surface_get_pixel(surface, x, y) : 0;
}

/* Samples at `x`, `y` plus `offset`, which is within FILTER_MAX_RADIUS. Returns a wide pixel. */
static uint64_t sample_bilinear(const struct surface *surface, int x, int y, struct point_f64 offset)
{
    enum { BIAS = 2 * FILTER_MAX_RADIUS }; /* makes the division round down */
    const unsigned fixed_x = (unsigned)(offset.x * WEIGHT_ONE + (BIAS * WEIGHT_ONE + 0.5));
    const unsigned fixed_y = (unsigned)(offset.y * WEIGHT_ONE + (BIAS * WEIGHT_ONE + 0.5));
    x += (int)(fixed_x / WEIGHT_ONE) - BIAS;
    y += (int)(fixed_y / WEIGHT_ONE) - BIAS;
    const struct rect box = surface->box;
    uint32_t edge[4];
    const uint32_t *upper = edge, *lower = edge + 2;
    if (x >= box.x0 && x + 1 < box.x1 && y >= box.y0 && y + 1 < box.y1) {
        upper = surface_get_pixel(surface, x, y);
        lower = upper + surface->stride;
    } else {
        for (int i = 0; i < 4; i++)
            edge[i] = get_pixel(surface, x + i % 2, y + i / 2);
    }
    return lerp_pixels(lerp_pixels(widen_pixel(upper[0]), widen_pixel(upper[1]), fixed_x % WEIGHT_ONE),
                       lerp_pixels(widen_pixel(lower[0]), widen_pixel(lower[1]), fixed_x % WEIGHT_ONE),
                       fixed_y % WEIGHT_ONE);
}

static struct point_f64 get_center_offset(const struct filter_job *job, int x, int y)
{
    const struct point_f64 center = filter_get_center(job->filter, job->geometry);
    return (struct point_f64){x + 0.5 - center.x, y + 0.5 - center.y};
}

/* Displacements are in units of the filter's size, and each component is from -1 to 1. */

static struct point_f64 compute_map_displacement(const struct filter_job *job, int x, int y)
{
    const uint32_t pixel = get_pixel(job->map, x, y);
    const double gray = 128 * color_get_alpha(pixel) / 255.0;
    const double red = ((pixel >> 16 & 0xff) - gray) / 127;
    const double green = ((pixel >> 8 & 0xff) - gray) / 127;
    return (struct point_f64){CLAMP(red, -1, 1), CLAMP(green, -1, 1)};
}

static struct point_f64 compute_ripple_displacement(const struct filter_job *job, int x, int y)
{
    const struct filter *filter = job->filter;
    const struct point_f64 from_center = get_center_offset(job, x, y);
    const double distance = point_f64_get_length(from_center);
    if (distance == 0 || filter->repeat == 0)
        return (struct point_f64){};
    const double periods = (filter->radius - distance) / filter->repeat;
    const double displacement = sin(2 * G_PI * periods) / (2.5 * fmax(filter->falloff, 0) * periods * periods + 1);
    return (struct point_f64){displacement * from_center.x / distance, displacement * from_center.y / distance};
}

static struct point_f64 compute_wave_displacement(const struct filter_job *job, int x, int y)
{
    const struct filter *filter = job->filter;
    const struct point_f64 wave = {filter->x, -filter->y}, from_center = get_center_offset(job, x, y);
    const double period = point_f64_get_length(wave);
    if (period == 0)
        return (struct point_f64){};
    /* For a wave, x and y are not a center offset; applying them as one shifts the phase by exactly
     * one period. */
    const double periods = (from_center.x * wave.x + from_center.y * wave.y) / period / period;
    const double displacement = sin(2 * G_PI * (periods - filter->offset)) / period;
    return filter->flags & WAVE_SIDEWAYS ? (struct point_f64){displacement * wave.y, -displacement * wave.x}
                                         : (struct point_f64){displacement * wave.x, displacement * wave.y};
}

static uint32_t compute_warp_pixel(const struct filter_job *job, int x, int y)
{
    const struct filter *filter = job->filter;
    const struct rect box = job->geometry->box;
    struct point_f64 displacement = {};
    if (filter->type == FILTER_DISPLACE && !get_pixel(job->map, x, y))
        return get_pixel(&job->input, x, y);
    if (filter->type == FILTER_DISPLACE)
        displacement = compute_map_displacement(job, x, y);
    else
        displacement =
            (filter->type == FILTER_RIPPLE ? compute_ripple_displacement : compute_wave_displacement)(job, x, y);
    const double size = filter_clamp_length(filter->size);
    struct point_f64 offset = {size * displacement.x, size * displacement.y};
    if (filter->type != FILTER_DISPLACE && filter->flags & WAVE_BOUNDED)
        offset = (struct point_f64){CLAMP(offset.x, box.x0 - x, box.x1 - 1 - x),
                                    CLAMP(offset.y, box.y0 - y, box.y1 - 1 - y)};
    return narrow_pixel(sample_bilinear(&job->input, x, y, offset));
}

/* A path blur is a Gaussian along a circle or a ray, with at most MAX_SAMPLES samples on each
 * side. */
enum { MAX_SAMPLES = 8, DEVIATIONS = 2 };

/* Returns the path's length in each direction, in pixels, at `distance` from the center. */
static double compute_path_length(const struct filter *filter, double distance)
{
    const double per_pixel = filter->type == FILTER_ANGULAR_BLUR ? G_PI / 180 : 1;
    return filter_clamp_length(DEVIATIONS * per_pixel * fabsf(filter->size) *
                               MAX(distance - MAX(filter->offset, 0), 0));
}

/* Returns the weight of sample `index` on either side. The center sample gets the remainder of
 * WEIGHT_ONE. */
static uint64_t compute_sample_weight(int index, int count)
{
    double total = 0;
    for (int i = -count; i <= count; i++)
        total += exp(-pow((double)DEVIATIONS * i / count, 2) / 2);
    return (uint64_t)lround(WEIGHT_ONE * exp(-pow((double)DEVIATIONS * index / count, 2) / 2) / total);
}

static uint32_t compute_path_blur_pixel(const struct filter_job *job, int x, int y)
{
    const struct point_f64 from_center = get_center_offset(job, x, y);
    const double distance = point_f64_get_length(from_center), length = compute_path_length(job->filter, distance);
    const int count = (int)MIN(ceil(length), MAX_SAMPLES);
    uint64_t total = 0, center_weight = WEIGHT_ONE;
    for (int i = -count; i <= count; i++) {
        if (i == 0)
            continue;
        const double step = length / count / distance;
        const double radial = cos(step * i) - 1, tangential = sin(step * i);
        const struct point_f64 offset = job->filter->type == FILTER_ANGULAR_BLUR
                                            ? (struct point_f64){from_center.x * radial - from_center.y * tangential,
                                                                 from_center.y * radial + from_center.x * tangential}
                                            : (struct point_f64){from_center.x * step * i, from_center.y * step * i};
        const uint64_t weight = compute_sample_weight(i, count);
        total += sample_bilinear(&job->input, x, y, offset) * weight;
        center_weight -= weight;
    }
    return narrow_pixel(normalize_sum(total + widen_pixel(get_pixel(&job->input, x, y)) * center_weight));
}

uint32_t scalar_warp_pixel(const struct filter_job *job, int x, int y)
{
    const enum filter_type type = job->filter->type;
    return (type == FILTER_ANGULAR_BLUR || type == FILTER_RADIAL_BLUR ? compute_path_blur_pixel
                                                                      : compute_warp_pixel)(job, x, y);
}
