/* Blending, tinting and interpolation of vectors of pixels. */
#pragma once

#include "engine/raster/simd/simd.h"
#include "engine/world/appearance.h"

/* Channels widened to 16 bits, so that a product fits. */
struct wide_pixels {
    u16_vector red_blue, alpha_green;
};

INLINE struct wide_pixels pixels_widen(u32_vector pixels)
{
    return (struct wide_pixels){(u16_vector)pixels & 0xff, (u16_vector)pixels >> 8};
}

INLINE u32_vector pixels_narrow(u16_vector red_blue, u16_vector alpha_green)
{
    return (u32_vector)(red_blue | alpha_green << 8);
}

INLINE u32_vector pixels_multiply(u32_vector a, u32_vector b)
{
    const struct wide_pixels x = pixels_widen(a), y = pixels_widen(b);
    return pixels_narrow(u16_multiply_normalized(x.red_blue, y.red_blue),
                         u16_multiply_normalized(x.alpha_green, y.alpha_green));
}

/* Multiplies every channel of `pixels` by the alpha of `other`. */
INLINE u32_vector pixels_scale_by_alpha(u32_vector pixels, u32_vector other)
{
    const struct wide_pixels wide = pixels_widen(pixels);
    const u16_vector alpha = u32_broadcast_top_byte(other);
    return pixels_narrow(u16_multiply_normalized(wide.red_blue, alpha),
                         u16_multiply_normalized(wide.alpha_green, alpha));
}

/* Multiplies only the alpha channel of `pixels` by the alpha of `other`. */
INLINE u32_vector pixels_multiply_alpha_channel(u32_vector pixels, u32_vector other)
{
    const struct wide_pixels factors = pixels_widen(other | ~ALPHA_BITS), wide = pixels_widen(pixels);
    return pixels_narrow(wide.red_blue, u16_multiply_normalized(wide.alpha_green, factors.alpha_green));
}

/* Interpolates from `a` to `b` by `weight` / 256. Equal channels are unchanged, so opaque pixels
 * stay opaque. */
INLINE struct wide_pixels pixels_lerp(struct wide_pixels a, struct wide_pixels b, u16_vector weight)
{
    return (struct wide_pixels){u16_lerp(a.red_blue, b.red_blue, weight),
                                u16_lerp(a.alpha_green, b.alpha_green, weight)};
}

/* In every mode, a source pixel of 0 leaves the destination unchanged. MULTIPLY and INSET_OVERLAY
 * preserve the destination's alpha without a special case, because its two rounded terms always sum
 * to it. */
INLINE u32_vector pixels_blend(enum blend_mode blend, u32_vector source, u32_vector destination)
{
    const u32_vector visible_destination = pixels_scale_by_alpha(destination, ~source);
    switch (blend) {
    case BLEND_ADD:
        return u8_add_saturating(source, pixels_multiply_alpha_channel(destination, ~source));
    case BLEND_SUBTRACT:
        return ~u8_add_saturating(source & ~ALPHA_BITS, ~destination);
    case BLEND_MULTIPLY:
        return u8_add_saturating(pixels_multiply(source, destination), visible_destination);
    case BLEND_INSET_OVERLAY:
        return u8_add_saturating(pixels_scale_by_alpha(source, destination), visible_destination);
    default:
        return u8_add_saturating(source, visible_destination);
    }
}

struct float_pixels {
    f32_vector red, green, blue, alpha;
};

INLINE f32_vector pixels_extract_channel(u32_vector pixels, int shift)
{
    return __builtin_convertvector((i32_vector)(pixels >> shift & 0xff), f32_vector);
}

INLINE struct float_pixels pixels_to_floats(u32_vector pixels)
{
    return (struct float_pixels){pixels_extract_channel(pixels, 16), pixels_extract_channel(pixels, 8),
                                 pixels_extract_channel(pixels, 0), pixels_extract_channel(pixels, 24)};
}

/* The exact quotient is a multiple of 1 / alpha, so an epsilon well below that makes the rounding
 * exact. */
INLINE f32_vector pixels_unpremultiply_channel(f32_vector channel, f32_vector factor)
{
    return __builtin_convertvector(f32_to_channel(channel * factor + 0.501F), f32_vector);
}

/* The vector equivalent of color_unpremultiply. */
INLINE struct float_pixels pixels_unpremultiply(struct float_pixels pixels)
{
    const f32_vector factor = (f32_vector)((i32_vector)(255 / pixels.alpha) & (pixels.alpha > 0));
    return (struct float_pixels){pixels_unpremultiply_channel(pixels.red, factor),
                                 pixels_unpremultiply_channel(pixels.green, factor),
                                 pixels_unpremultiply_channel(pixels.blue, factor), pixels.alpha};
}

INLINE u32_vector pixels_apply_matrix_column(const struct float_pixels *in, const struct color_matrix *matrix,
                                             int column)
{
    const float (*m)[4] = matrix->m;
    return (u32_vector)f32_to_channel((in->red * m[0][column] + in->green * m[1][column]) +
                                      (in->blue * m[2][column] + in->alpha * m[3][column]) +
                                      (255 * m[4][column] + 0.5F));
}

/* Applies `matrix` to straight-alpha pixels, and returns premultiplied pixels. */
INLINE u32_vector pixels_apply_matrix(struct float_pixels straight, const struct color_matrix *matrix)
{
    const u32_vector red = pixels_apply_matrix_column(&straight, matrix, 0);
    const u32_vector green = pixels_apply_matrix_column(&straight, matrix, 1);
    const u32_vector blue = pixels_apply_matrix_column(&straight, matrix, 2);
    const u16_vector alpha = u32_broadcast_top_byte(pixels_apply_matrix_column(&straight, matrix, 3) << 24);
    return pixels_narrow(u16_multiply_normalized((u16_vector)(red << 16 | blue), alpha),
                         u16_multiply_normalized((u16_vector)(0xff0000 | green), alpha));
}
