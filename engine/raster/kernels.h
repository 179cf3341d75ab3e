/* The inner loops, compiled once for each instruction set. Every build produces identical pixels.
 * Only this directory and its tests should use them. */
#pragma once

#include "engine/raster/blit.h"
#include "engine/raster/filters/filter_apply.h"

enum sampling_mode { SAMPLING_DIRECT, SAMPLING_NEAREST, SAMPLING_BILINEAR };

enum tint_mode {
    TINT_NONE,
    TINT_MULTIPLY,
    TINT_MATRIX,               /* the source has straight alpha */
    TINT_MATRIX_PREMULTIPLIED, /* the source must be unpremultiplied first */
};

/* One source coordinate, as a function of the target's x and y. */
struct source_axis {
    /* The coordinate is origin + x * per_x + y * per_y, in wrapping 32.32 fixed point. Integer
     * arithmetic gives a pixel the same value wherever a loop starts. */
    uint64_t origin, per_x, per_y;
    /* On row y the coordinate is inside the source only for x from first + y * slope to last + y *
     * slope. */
    double first, last, slope;
};

/* A clipped and classified blit. */
struct blit_job {
    uint32_t *target; /* the top-left pixel of `area` */
    size_t target_stride;
    struct rect area; /* not empty */

    /* The top-left pixel of the source or, with SAMPLING_DIRECT, the pixel that maps to the top
     * left of `area`. */
    const uint32_t *source;
    size_t source_stride;
    bool is_opaque, has_binary_alpha; /* known properties of the source's alpha */

    enum sampling_mode sampling;
    /* These five fields are unused with SAMPLING_DIRECT. The axes are relative to `source`, and
     * give the first pixel that a sample reads. */
    int source_width, source_height;
    const struct source_axis *u, *v;
    bool clamps_to_edge;

    enum tint_mode tint_mode;
    uint32_t multiply; /* premultiplied */
    const struct color_matrix *matrix;

    enum blend_mode blend;
};

/* A row of blocks, each to be averaged into one pixel. */
struct block_row {
    uint32_t *target;
    const uint32_t *source;
    size_t source_stride;
    int width, height; /* of all blocks together */
    /* Of the first block, and of the others; `width` truncates the last. */
    int first_width, block_width;
    int32_t *sums; /* scratch space: four per column, plus three extra columns */
};

enum combine_op {
    COMBINE_MASK,         /* `first` times the alpha of `second` */
    COMBINE_INVERSE_MASK, /* `first` times the inverse alpha of `second` */
    COMBINE_LIGHTEN,      /* per channel, the maximum of `first` and `second` scaled by `weight` */
};

/* Two images of equal size, to be combined into `target`, which may alias `first`. */
struct combine_job {
    uint32_t *target;
    const uint32_t *first, *second;
    size_t target_stride, first_stride, second_stride;
    int width, height;
    enum combine_op op;
    uint32_t weight; /* out of 255 */
};

/* A mean with one weight for the pixels within `radius`, and another for the two pixels just
 * outside it. */
struct box_blur {
    int radius;
    float inner_weight, edge_weight;
};

enum { BOX_BLUR_PASSES = 3, MAX_LANES = 8 };

static inline int box_blur_get_total_radius(struct box_blur box)
{
    return BOX_BLUR_PASSES * (box.radius + 1);
}

/* Blurs each column of the source, and writes it as a row of the target. */
struct blur_pass {
    uint32_t *target;
    const uint32_t *source;
    size_t target_stride, source_stride;
    int width, height;        /* of the source, which is transparent above and below */
    int first_row, row_count; /* the requested rows, which may be outside the source */
    struct box_blur box;
    bool is_alpha_only; /* writes the blurred alpha to all four channels */
    /* Scratch space, of the length that blur_pass_get_buffer_length returns. */
    uint32_t *buffer;
};

static inline size_t blur_pass_get_buffer_length(struct box_blur box, int count)
{
    return (size_t)(count + box_blur_get_total_radius(box)) * 2 * MAX_LANES;
}

enum { PATH_BLUR_SAMPLES = 8 }; /* the maximum on each side of a pixel */

/* A Gaussian blur along a circle about the filter's center, or along a ray from it. */
struct path_blur {
    bool is_angular;
    /* The path extends in each direction by rate * (distance from the center - start). */
    double rate, start;
    /* Indexed by the number of samples per side, then by sample. The weights of both sides sum to
     * 256. */
    uint16_t weights[PATH_BLUR_SAMPLES + 1][PATH_BLUR_SAMPLES + 1];
};

struct filter_job;

struct kernels {
    void (*draw)(const struct blit_job *job);
    void (*average)(const struct block_row *row);
    void (*combine)(const struct combine_job *job);
    void (*blur)(const struct blur_pass *pass);
    void (*warp)(const struct filter_job *job); /* displace, ripple or wave */
    void (*path_blur)(const struct filter_job *job, const struct path_blur *blur);
    /* Works in place, in any color space except RGB. */
    void (*recolor)(const struct surface *surface, const struct color_matrix *matrix, enum color_space space);
};

/* The AVX2 build exists only on x86-64. The portable build has no intrinsics, and is for the
 * tests. */
extern const struct kernels kernels_baseline, kernels_avx2, kernels_portable;

static inline const struct kernels *kernels_select_best(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return &kernels_avx2;
#endif
    return &kernels_baseline;
}

/* Variants of blit_draw, downsample_by_averaging and filter_apply that use the specified
 * `kernels`. */
void blit_draw_with_kernels(const struct kernels *kernels, const struct blit *blit, struct surface *target);
void downsample_by_averaging_with_kernels(const struct kernels *kernels, struct surface *target,
                                          const struct surface *source, int factor_x, int factor_y);
void filter_apply_with_kernels(const struct kernels *kernels, const struct filter *filter,
                               const struct filter_geometry *geometry, const struct surface *input,
                               const struct surface *map, struct surface *output);
