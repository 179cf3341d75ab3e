#include "tests/raster/scalar_filters.h"

#include <math.h>

/* Red, green, blue and alpha from 0 to 1; or hue in turns, the color space's other two components,
 * and alpha. */
struct channels {
    double values[4];
};

static const int shifts[4] = {16, 8, 0, 24};

static double compute_luma(const double rgb[static 3])
{
    return 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
}

static double compute_hue(const double rgb[static 3], double max, double chroma)
{
    if (chroma == 0)
        return 0;
    const int max_channel = max == rgb[0] ? 0 : 1 + (max != rgb[1]);
    const double turns = (2 * max_channel + (rgb[(max_channel + 1) % 3] - rgb[(max_channel + 2) % 3]) / chroma) / 6;
    return turns - floor(turns);
}

static struct channels convert_from_rgb(enum color_space space, struct channels color)
{
    const double *rgb = color.values;
    const double max = MAX(rgb[0], MAX(rgb[1], rgb[2])), min = MIN(rgb[0], MIN(rgb[1], rgb[2]));
    const double chroma = max - min, hue = compute_hue(rgb, max, chroma);
    if (space == COLORSPACE_HCY)
        return (struct channels){{hue, chroma, compute_luma(rgb), color.values[3]}};
    const double max_chroma = space == COLORSPACE_HSV ? max : 1 - fabs(max + min - 1);
    return (struct channels){
        {hue, chroma == 0 ? 0 : chroma / max_chroma, space == COLORSPACE_HSV ? max : (max + min) / 2, color.values[3]}};
}

static struct channels convert_to_rgb(enum color_space space, struct channels color)
{
    const double sixths = 6 * (color.values[0] - floor(color.values[0]));
    const double saturation = CLAMP(color.values[1], 0, 1), lightness = CLAMP(color.values[2], 0, 1);
    const double pure[3] = {CLAMP(fabs(sixths - 3) - 1, 0, 1), CLAMP(2 - fabs(sixths - 2), 0, 1),
                            CLAMP(2 - fabs(sixths - 4), 0, 1)};
    double chroma = saturation, pure_lightness = compute_luma(pure);
    if (space != COLORSPACE_HCY) {
        chroma *= space == COLORSPACE_HSV ? lightness : 1 - fabs(2 * lightness - 1);
        pure_lightness = space == COLORSPACE_HSV ? 1 : 0.5;
    }
    for (int i = 0; i < 3; i++)
        color.values[i] = lightness + chroma * (pure[i] - pure_lightness);
    return color;
}

uint32_t scalar_recolor_pixel(uint32_t premultiplied, const struct color_matrix *matrix, enum color_space space)
{
    const uint32_t unpremultiplied = color_unpremultiply(premultiplied);
    struct channels before, after;
    for (int i = 0; i < 4; i++)
        before.values[i] = (unpremultiplied >> shifts[i] & 0xff) / 255.0;
    before = convert_from_rgb(space, before);
    for (int i = 0; i < 4; i++) {
        after.values[i] = matrix->m[4][i];
        for (int row = 0; row < 4; row++)
            after.values[i] += before.values[row] * matrix->m[row][i];
    }
    after = convert_to_rgb(space, after);
    uint32_t result = 0;
    for (int i = 0; i < 4; i++)
        result |= (uint32_t)lround(255 * fmin(fmax(after.values[i], 0), 1)) << shifts[i];
    return color_premultiply(result);
}
