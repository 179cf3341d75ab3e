/* The kernel that applies a color matrix in HSV, HSL or HCY. */
#pragma once

#include "engine/raster/kernels.h"
#include "engine/raster/simd/pixel_math.h"
#include "engine/raster/simd/simd_f64.h"

/* Red, green, blue and alpha from 0 to 1; or hue in turns, the color space's other two components,
 * and alpha. */
struct color_channels {
    f64_vector values[4];
};

INLINE f64_vector clamp_channel(f64_vector value)
{
    return f64_clamp(value, f64_splat(0), f64_splat(1));
}

INLINE f64_vector compute_luma(f64_vector red, f64_vector green, f64_vector blue)
{
    return 0.299 * red + 0.587 * green + 0.114 * blue;
}

INLINE f64_vector compute_hue(struct color_channels rgb, f64_vector max_channel, f64_vector chroma)
{
    const f64_vector red = rgb.values[0], green = rgb.values[1], blue = rgb.values[2];
    const f64_mask is_red = (f64_mask)(max_channel == red), is_green = (f64_mask)(max_channel == green);
    const f64_vector start = f64_select(is_red, f64_splat(0), f64_select(is_green, f64_splat(2), f64_splat(4)));
    const f64_vector slope = f64_select(is_red, green - blue, f64_select(is_green, blue - red, red - green));
    return f64_fract((start + f64_apply_mask((f64_mask)(chroma > 0), slope / chroma)) / 6);
}

INLINE struct color_channels channels_from_rgb(enum color_space space, struct color_channels rgb)
{
    const f64_vector max_channel = f64_max(rgb.values[0], f64_max(rgb.values[1], rgb.values[2]));
    const f64_vector min_channel = f64_min(rgb.values[0], f64_min(rgb.values[1], rgb.values[2]));
    const f64_vector chroma = max_channel - min_channel, hue = compute_hue(rgb, max_channel, chroma);
    if (space == COLORSPACE_HCY)
        return (struct color_channels){
            {hue, chroma, compute_luma(rgb.values[0], rgb.values[1], rgb.values[2]), rgb.values[3]}};
    const f64_vector max_chroma = space == COLORSPACE_HSV ? max_channel : 1 - f64_abs(max_channel + min_channel - 1);
    return (struct color_channels){{hue, f64_apply_mask((f64_mask)(chroma > 0), chroma / max_chroma),
                                    space == COLORSPACE_HSV ? max_channel : (max_channel + min_channel) / 2,
                                    rgb.values[3]}};
}

INLINE struct color_channels channels_to_rgb(enum color_space space, struct color_channels color)
{
    const f64_vector hue_sector = 6 * f64_fract(color.values[0]), lightness = clamp_channel(color.values[2]);
    const f64_vector red = clamp_channel(f64_abs(hue_sector - 3) - 1);
    const f64_vector green = clamp_channel(2 - f64_abs(hue_sector - 2));
    const f64_vector blue = clamp_channel(2 - f64_abs(hue_sector - 4));
    f64_vector chroma = clamp_channel(color.values[1]), hue_lightness = compute_luma(red, green, blue);
    if (space != COLORSPACE_HCY) {
        chroma *= space == COLORSPACE_HSV ? lightness : 1 - f64_abs(2 * lightness - 1);
        hue_lightness = f64_splat(space == COLORSPACE_HSV ? 1 : 0.5);
    }
    return (struct color_channels){{lightness + chroma * (red - hue_lightness),
                                    lightness + chroma * (green - hue_lightness),
                                    lightness + chroma * (blue - hue_lightness), color.values[3]}};
}

INLINE f64_vector apply_matrix_column(struct color_channels in, const struct color_matrix *matrix, int column)
{
    const float (*m)[4] = matrix->m;
    return (double)m[4][column] + in.values[0] * (double)m[0][column] + in.values[1] * (double)m[1][column] +
           in.values[2] * (double)m[2][column] + in.values[3] * (double)m[3][column];
}

INLINE f64_vector load_channel(f32_vector bytes, int lane)
{
    float values[LANES];
    memcpy(values, &bytes, sizeof values);
    return f64_load_floats(values + lane) / 255;
}

INLINE u32_vector recolor_vector(u32_vector pixels, const struct color_matrix *matrix, enum color_space space)
{
    const struct float_pixels in = pixels_unpremultiply(pixels_to_floats(pixels));
    uint32_t out[4][LANES];
    for (int lane = 0; lane < LANES; lane += F64_LANES) {
        const struct color_channels before = channels_from_rgb(
            space, (struct color_channels){{load_channel(in.red, lane), load_channel(in.green, lane),
                                            load_channel(in.blue, lane), load_channel(in.alpha, lane)}});
        const struct color_channels after = channels_to_rgb(
            space,
            (struct color_channels){{apply_matrix_column(before, matrix, 0), apply_matrix_column(before, matrix, 1),
                                     apply_matrix_column(before, matrix, 2), apply_matrix_column(before, matrix, 3)}});
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            f64_store_integers(out[i] + lane, 255 * clamp_channel(after.values[i]) + 0.5);
    }
    const u32_vector opaque = ALPHA_BITS | u32_load(out[0]) << 16 | u32_load(out[1]) << 8 | u32_load(out[2]);
    return pixels_scale_by_alpha(opaque, u32_load(out[3]) << 24);
}

static inline void recolor_pixels(const struct surface *surface, const struct color_matrix *matrix_pointer,
                                  enum color_space space)
{
    const struct color_matrix matrix = *matrix_pointer;
    const struct rect box = surface->box;
    for (int y = box.y0; y < box.y1; y++)
        for (int x = box.x0; x < box.x1; x += LANES) {
            uint32_t *pixels = surface_get_pixel(surface, x, y);
            const int count = MIN(LANES, box.x1 - x);
            u32_store_partial(pixels, recolor_vector(u32_load_partial(pixels, count), &matrix, space), count);
        }
}
