/* Computes the bounds of all filters, and renders those that mask, blur or dilate. */
#include "engine/base/limits.h"
#include "engine/base/parallel.h"
#include "engine/raster/filters/convolution.h"
#include "engine/raster/filters/filter_job.h"

#include <math.h>

enum {
    MIN_BAND_ROWS = 64,
    BAND_ROWS_PER_RADIUS = 8,
    /* The pixels in one parallel band of an expensive filter, which cost far more than starting a thread. */
    PARALLEL_BAND_PIXELS = 1 << 14,
};

/* The omitted types move or spread pixels, and have none of the traits. */
const struct filter_traits filter_traits[FILTER_TYPE_COUNT] = {
    [FILTER_ALPHA] = {.is_pointwise = true, .reads_map = true},
    [FILTER_COLOR] = {.is_pointwise = true, .applies_matrix = true, .fills_box = true},
    [FILTER_DISPLACE] = {.reads_map = true},
    [FILTER_LAYER] = {.is_pointwise = true},
    [FILTER_RAYS] = {.is_pointwise = true, .fills_box = true},
};

static double get_filter_size(const struct filter *filter)
{
    return fabs(filter_clamp_length(filter->size));
}

/* Returns the radius by which a shadow, glow or outline is dilated. */
static double get_dilation_radius(const struct filter *filter)
{
    return MAX(filter_clamp_length(filter->type == FILTER_OUTLINE ? filter->size : filter->offset), 0);
}

static double get_blur_deviation(const struct filter *filter)
{
    return filter->type == FILTER_OUTLINE ? 0 : get_filter_size(filter);
}

static struct point get_shadow_offset(const struct filter *filter)
{
    if (filter->type != FILTER_DROP_SHADOW)
        return (struct point){};
    return (struct point){(int)lround(filter_clamp_length(filter->x)), (int)-lround(filter_clamp_length(filter->y))};
}

static bool is_inset(const struct filter *filter)
{
    return filter->type == FILTER_DROP_SHADOW && filter->size < 0;
}

static bool is_bounded(const struct filter *filter)
{
    return is_inset(filter) ||
           ((filter->type == FILTER_RIPPLE || filter->type == FILTER_WAVE) && filter->flags & WAVE_BOUNDED);
}

/* Returns the maximum distance from a pixel of `box` at which the filter reads, excluding a
 * shadow's offset. */
static int get_filter_radius(const struct filter *filter, const struct filter_geometry *geometry, struct rect box)
{
    switch (filter->type) {
    case FILTER_BLUR:
        return blur_get_radius(get_filter_size(filter));
    case FILTER_MOTION_BLUR:
        return motion_blur_get_radius(filter_clamp_length(filter->x), filter_clamp_length(filter->y));
    case FILTER_BLOOM:
    case FILTER_DROP_SHADOW:
    case FILTER_OUTLINE:
        return (int)ceil(get_dilation_radius(filter)) + blur_get_radius(get_blur_deviation(filter));
    case FILTER_DISPLACE:
    case FILTER_RIPPLE:
    case FILTER_WAVE:
        return (int)ceil(get_filter_size(filter));
    case FILTER_ANGULAR_BLUR:
    case FILTER_RADIAL_BLUR:
        return filter_get_path_blur_radius(filter, geometry, box);
    default:
        return 0;
    }
}

struct rect filter_get_output_box(const struct filter *filter, const struct filter_geometry *geometry)
{
    struct rect box = geometry->box;
    if (filter->type == FILTER_RAYS) {
        box = rect_union(filter->flags ? box : (struct rect){}, filter_get_rays_box(filter, geometry));
    } else if (!rect_is_empty(box) && !is_bounded(filter)) {
        /* The radius of a path blur grows with the distance from its center. */
        const int radius =
            get_filter_radius(filter, geometry, rect_inflate(box, get_filter_radius(filter, geometry, box)));
        const struct point offset = get_shadow_offset(filter);
        box = rect_union(box, rect_translate(rect_inflate(box, radius), offset.x, offset.y));
    }
    return rect_intersect(box, rect_inflate((struct rect){}, LIMIT_COORDINATE));
}

struct rect filter_get_input_box(const struct filter *filter, const struct filter_geometry *geometry,
                                 struct rect output_region)
{
    if (rect_is_empty(output_region))
        return (struct rect){};
    const struct point offset = get_shadow_offset(filter);
    const struct rect inflated = rect_inflate(output_region, get_filter_radius(filter, geometry, output_region));
    return rect_intersect(rect_union(output_region, rect_translate(inflated, -offset.x, -offset.y)), geometry->box);
}

static void apply_alpha_mask(const struct filter_job *job)
{
    if (!job->map) {
        filter_job_draw_input(job);
        return;
    }
    const int flags = job->filter->flags;
    const struct surface *content = flags & MASK_SWAP ? job->map : &job->input;
    const struct surface *mask_surface = flags & MASK_SWAP ? &job->input : job->map;
    struct surface output = job->output;
    if (flags & MASK_INVERSE && !rect_contains_rect(mask_surface->box, rect_intersect(content->box, output.box)))
        filter_job_draw_surface(job, content, COLOR_WHITE, BLEND_OVERLAY);
    combine_surfaces(job->kernels, flags & MASK_INVERSE ? COMBINE_INVERSE_MASK : COMBINE_MASK, 0, content, mask_surface,
                     &output);
}

/* Draws `image` on the job's output, and frees it. */
static void draw_and_destroy(const struct filter_job *job, struct surface image, uint32_t color, enum blend_mode blend)
{
    filter_job_draw_surface(job, &image, color, blend);
    surface_destroy(&image);
}

static void apply_blur(const struct filter_job *job)
{
    const struct blur_parameters isotropic = {get_filter_size(job->filter), get_filter_size(job->filter), false};
    draw_and_destroy(job, blur_surface(job->kernels, isotropic, &job->input, job->output.box), COLOR_WHITE,
                     BLEND_OVERLAY);
}

static void apply_motion_blur(const struct filter_job *job)
{
    const double x = filter_clamp_length(job->filter->x), y = -filter_clamp_length(job->filter->y);
    draw_and_destroy(job, motion_blur_surface(job->kernels, x, y, &job->input, job->output.box), COLOR_WHITE,
                     BLEND_OVERLAY);
}

/* Returns `source` translated, dilated and then blurred, over the output's box. */
static struct surface create_halo(const struct filter_job *job, struct surface source)
{
    const struct filter *filter = job->filter;
    const struct blur_parameters halo_blur = {get_blur_deviation(filter), get_blur_deviation(filter),
                                              .is_alpha_only = filter->type != FILTER_BLOOM};
    const struct point offset = get_shadow_offset(filter);
    source.box = rect_translate(source.box, offset.x, offset.y);
    if (get_dilation_radius(filter) == 0)
        return blur_surface(job->kernels, halo_blur, &source, job->output.box);
    struct surface dilated = dilate_surface(job->kernels, get_dilation_radius(filter), filter->flags, &source,
                                            rect_inflate(job->output.box, blur_get_radius(halo_blur.deviation_x)));
    const struct surface halo = blur_surface(job->kernels, halo_blur, &dilated, job->output.box);
    surface_destroy(&dilated);
    return halo;
}

/* An inset shadow is cast by the inverse of the input's alpha. */
static void apply_inset_shadow(const struct filter_job *job)
{
    const struct point offset = get_shadow_offset(job->filter);
    const struct rect input_box =
        rect_inflate(job->output.box, get_filter_radius(job->filter, nullptr, job->input.box));
    struct surface outside = surface_create(rect_translate(input_box, -offset.x, -offset.y));
    surface_fill(&outside, COLOR_WHITE);
    combine_surfaces(job->kernels, COMBINE_INVERSE_MASK, 0, &outside, &job->input, &outside);
    filter_job_draw_input(job);
    draw_and_destroy(job, create_halo(job, outside), job->filter->color, BLEND_INSET_OVERLAY);
    surface_destroy(&outside);
}

static void apply_shadow(const struct filter_job *job)
{
    draw_and_destroy(job, create_halo(job, job->input), job->filter->color, BLEND_OVERLAY);
    filter_job_draw_input(job);
}

static bool is_brighter(uint32_t premultiplied, uint32_t threshold)
{
    for (int shift = 0; shift < 24; shift += 8)
        if ((premultiplied >> shift & 0xff) >
            color_scale_channel(threshold >> shift & 0xff, color_get_alpha(premultiplied)))
            return true;
    return false;
}

/* Copies the pixels of `input` that exceed `threshold` to `bright`, which has the same box. Returns their bounds. */
static struct rect copy_bright_pixels(const struct surface *input, uint32_t threshold, const struct surface *bright)
{
    const struct rect box = input->box;
    struct rect bounds = {};
    for (int y = box.y0; y < box.y1 && box.x0 < box.x1; y++) {
        const uint32_t *source = surface_get_pixel(input, box.x0, y);
        uint32_t *target = surface_get_pixel(bright, box.x0, y);
        int first = INT_MAX, end = 0;
        for (int column = 0; column < rect_get_width(box); column++) {
            if (source[column] == 0 || !is_brighter(source[column], threshold))
                continue;
            target[column] = source[column];
            first = MIN(first, column);
            end = column + 1;
        }
        if (end > 0)
            bounds = rect_union(bounds, (struct rect){box.x0 + first, y, box.x0 + end, y + 1});
    }
    return bounds;
}

static void apply_bloom(const struct filter_job *job)
{
    struct surface bright = surface_create(job->input.box);
    const struct rect bounds = copy_bright_pixels(&job->input, job->filter->color, &bright);
    filter_job_draw_input(job);
    if (!rect_is_empty(bounds))
        draw_and_destroy(job, create_halo(job, surface_subview(&bright, bounds)),
                         (uint32_t)job->filter->alpha << 24 | 0xffffff, BLEND_ADD);
    surface_destroy(&bright);
}

/* A job split into bands, so that its intermediate images stay in the CPU cache. */
struct banded_job {
    struct filter_job job;
    int band_height;
};

static void draw_band(void *context, size_t index)
{
    static void (*const by_type[FILTER_TYPE_COUNT])(const struct filter_job *) = {
        [FILTER_ALPHA] = apply_alpha_mask,
        [FILTER_ANGULAR_BLUR] = filter_job_apply_path_blur,
        [FILTER_BLOOM] = apply_bloom,
        [FILTER_BLUR] = apply_blur,
        [FILTER_COLOR] = filter_job_apply_color,
        [FILTER_DISPLACE] = filter_job_apply_warp,
        [FILTER_DROP_SHADOW] = apply_shadow,
        [FILTER_LAYER] = filter_job_draw_input,
        [FILTER_MOTION_BLUR] = apply_motion_blur,
        [FILTER_OUTLINE] = apply_shadow,
        [FILTER_RADIAL_BLUR] = filter_job_apply_path_blur,
        [FILTER_RAYS] = filter_job_apply_rays,
        [FILTER_RIPPLE] = filter_job_apply_warp,
        [FILTER_WAVE] = filter_job_apply_warp,
    };
    const struct banded_job *bands = context;
    struct filter_job job = bands->job;
    const struct rect box = job.output.box;
    job.output = surface_subview(&job.output, rect_from_size(box.x0, box.y0 + (int)index * bands->band_height,
                                                             rect_get_width(box), bands->band_height));
    job.input = surface_subview(&job.input, filter_get_input_box(job.filter, job.geometry, job.output.box));
    (is_inset(job.filter) ? apply_inset_shadow : by_type[job.filter->type])(&job);
}

/* These filters process each pixel independently, so their cost per pixel does not depend on the
 * band height. */
static bool is_expensive(const struct filter *filter)
{
    return filter->type == FILTER_ANGULAR_BLUR || filter->type == FILTER_RADIAL_BLUR || filter->type == FILTER_RAYS ||
           (filter->type == FILTER_COLOR && filter->space != COLORSPACE_RGB);
}

void filter_apply_with_kernels(const struct kernels *kernels, const struct filter *filter,
                               const struct filter_geometry *geometry, const struct surface *input,
                               const struct surface *map, struct surface *output)
{
    const struct surface output_region =
        filter->type == FILTER_ALPHA ? *output : surface_subview(output, filter_get_output_box(filter, geometry));
    if (rect_is_empty(output_region.box))
        return;
    struct banded_job bands = {
        {kernels, filter, geometry, *input, output_region, map},
        is_expensive(filter)
            ? 1 + PARALLEL_BAND_PIXELS / rect_get_width(output_region.box)
            : MAX(MIN_BAND_ROWS, BAND_ROWS_PER_RADIUS * get_filter_radius(filter, geometry, output_region.box))};
    const size_t band_count =
        (size_t)((rect_get_height(output_region.box) + bands.band_height - 1) / bands.band_height);
    if (is_expensive(filter))
        parallel_for(band_count, draw_band, &bands);
    else
        for (size_t i = 0; i < band_count; i++)
            draw_band(&bands, i);
}

void filter_apply(const struct filter *filter, const struct filter_geometry *geometry, const struct surface *input,
                  const struct surface *map, struct surface *output)
{
    filter_apply_with_kernels(kernels_select_best(), filter, geometry, input, map, output);
}
