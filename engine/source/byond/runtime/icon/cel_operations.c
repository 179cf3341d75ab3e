/* The pixel arithmetic of the /icon procs, on straight alpha. */
#include "engine/source/byond/runtime/icon/cel_graph.h"

#include "engine/base/color.h"

#include <math.h>

static const int channel_shifts[] = {16, 8, 0, 24};

static uint32_t get_channel(uint32_t color, int channel)
{
    return color >> channel_shifts[channel] & 0xff;
}

static uint32_t get_color_parameter(const float *parameters)
{
    return (uint32_t)parameters[0] | (uint32_t)parameters[1] << 24;
}

static uint32_t get_union_alpha(uint32_t a, uint32_t b)
{
    return a + color_scale_channel(b, 255 - a);
}

/* BYOND mixes the colors by the alpha of `top` alone, however transparent `bottom` is. */
static uint32_t composite_pixels(uint32_t bottom, uint32_t top)
{
    const uint32_t alpha = color_get_alpha(top);
    if (alpha == 0)
        return bottom;
    if (alpha == 255 || color_get_alpha(bottom) == 0)
        return top;
    uint32_t result = get_union_alpha(alpha, color_get_alpha(bottom)) << 24;
    for (int i = 0; i < 3; i++)
        result |= (get_channel(top, i) * alpha + get_channel(bottom, i) * (255 - alpha) + 127) / 255
                  << channel_shifts[i];
    return result;
}

static uint32_t blend_pixels(enum icon_blend mode, uint32_t base, uint32_t other)
{
    const uint32_t base_alpha = color_get_alpha(base), other_alpha = color_get_alpha(other);
    if (mode == ICON_OVERLAY || mode == ICON_UNDERLAY)
        return mode == ICON_OVERLAY ? composite_pixels(base, other) : composite_pixels(other, base);
    if (mode == ICON_MULTIPLY)
        return color_multiply(base, other);
    if (mode == ICON_OR && (base_alpha == 0 || other_alpha == 0))
        return other_alpha ? other : base;
    uint32_t result =
        (mode == ICON_OR ? get_union_alpha(base_alpha, other_alpha) : color_scale_channel(base_alpha, other_alpha))
        << 24;
    for (int i = 0; i < 3; i++) {
        const int sum = (int)get_channel(base, i) + (mode == ICON_SUBTRACT ? -1 : 1) * (int)get_channel(other, i);
        result |= (uint32_t)CLAMP(sum, 0, 255) << channel_shifts[i];
    }
    return result;
}

static void blend_cel(const struct cel_operation *operation, const uint32_t *operand, uint32_t *pixels)
{
    const float *parameters = operation->parameters;
    const struct rect box =
        rect_from_size((int)parameters[1], (int)parameters[2], (int)parameters[3], (int)parameters[4]);
    const struct rect area = rect_intersect(box, rect_from_size(0, 0, operation->size.x, operation->size.y));
    for (int y = area.y0; y < area.y1; y++) {
        for (int x = area.x0; x < area.x1; x++) {
            uint32_t *pixel = &pixels[(size_t)y * operation->size.x + x];
            const uint32_t other = operand ? operand[(size_t)(y - box.y0) * rect_get_width(box) + (x - box.x0)] : 0;
            *pixel = blend_pixels((enum icon_blend)parameters[0], *pixel, other);
        }
    }
}

static uint32_t map_color(const float matrix[static 20], uint32_t color)
{
    uint32_t result = 0;
    for (int column = 0; column < 4; column++) {
        float sum = matrix[16 + column] * 255;
        for (int row = 0; row < 4; row++)
            sum += matrix[4 * row + column] * (float)get_channel(color, row);
        result |= (uint32_t)(sum > 0 ? MIN(sum + 0.5F, 255) : 0) << channel_shifts[column];
    }
    return result;
}

static uint32_t swap_color(const float *parameters, uint32_t color)
{
    const uint32_t old_color = get_color_parameter(parameters), new_color = get_color_parameter(parameters + 2);
    if (color_get_alpha(color) == 0)
        return color_get_alpha(old_color) == 0 ? new_color : color;
    if (parameters[4] != 0)
        return color == old_color ? new_color : color;
    if ((color ^ old_color) & RGB_BITS)
        return color;
    return color_get_alpha(new_color) == 0 ? 0 : (color & ALPHA_BITS) | (new_color & RGB_BITS);
}

static void draw_box(const struct cel_operation *operation, uint32_t *pixels)
{
    const float *parameters = operation->parameters;
    const struct rect box = {(int)parameters[2], (int)parameters[3], (int)parameters[4], (int)parameters[5]};
    const struct rect area = rect_intersect(box, rect_from_size(0, 0, operation->size.x, operation->size.y));
    for (int y = area.y0; y < area.y1; y++)
        for (int x = area.x0; x < area.x1; x++)
            pixels[(size_t)y * operation->size.x + x] = get_color_parameter(parameters);
}

/* Returns where the input span of the output pixel at `index` starts, multiplied by `output_length`, which makes it
 * an integer. BYOND enlarges without antialiasing: the span then lies in the input pixel in which it starts. */
static int64_t get_span_start(int64_t index, int64_t input_length, int64_t output_length)
{
    const int64_t start = index * input_length;
    return output_length > input_length ? start - start % output_length : start;
}

/* Returns the average of the input pixels under an output pixel, weighted by area and by alpha. */
static uint32_t average_area(const struct cel_operation *operation, const uint32_t *input, int x, int y)
{
    const int64_t width = operation->size.x, height = operation->size.y;
    const int64_t left = get_span_start(x, operation->input_size.x, width), right = left + operation->input_size.x;
    const int64_t top = get_span_start(y, operation->input_size.y, height), bottom = top + operation->input_size.y;
    int64_t sums[3] = {}, alpha_sum = 0;
    for (int64_t row = top / height; row * height < bottom; row++) {
        for (int64_t column = left / width; column * width < right; column++) {
            const uint32_t color = input[row * operation->input_size.x + column];
            const int64_t weight = (MIN(right, (column + 1) * width) - MAX(left, column * width)) *
                                   (MIN(bottom, (row + 1) * height) - MAX(top, row * height)) * color_get_alpha(color);
            alpha_sum += weight;
            for (int i = 0; i < 3; i++)
                sums[i] += weight * get_channel(color, i);
        }
    }
    const int64_t area = (right - left) * (bottom - top);
    uint32_t result = (uint32_t)((alpha_sum + area / 2) / area) << 24;
    for (int i = 0; alpha_sum > 0 && i < 3; i++)
        result |= (uint32_t)((sums[i] + alpha_sum / 2) / alpha_sum) << channel_shifts[i];
    return result;
}

static uint32_t sample_nearest(const struct cel_operation *operation, const uint32_t *input, int x, int y)
{
    const float *matrix = operation->parameters;
    const struct point size = operation->input_size;
    int column = (int)floor(matrix[0] * (x + 0.5) + matrix[1] * (y + 0.5) + matrix[2]);
    int row = (int)floor(matrix[3] * (x + 0.5) + matrix[4] * (y + 0.5) + matrix[5]);
    if (matrix[6] != 0) {
        column = (column % size.x + size.x) % size.x;
        row = (row % size.y + size.y) % size.y;
    }
    return column >= 0 && column < size.x && row >= 0 && row < size.y ? input[(size_t)row * size.x + column] : 0;
}

static void apply_geometry(const struct cel_operation *operation, const uint32_t *input, uint32_t *output)
{
    for (int y = 0; y < operation->size.y; y++)
        for (int x = 0; x < operation->size.x; x++)
            *output++ = operation->operator == CEL_SCALE ? average_area(operation, input, x, y)
                                                         : sample_nearest(operation, input, x, y);
}

static uint32_t recolor_pixel(const struct cel_operation *operation, uint32_t color)
{
    const float *parameters = operation->parameters;
    if (operation->operator == CEL_BLEND_COLOR)
        return blend_pixels((enum icon_blend)parameters[0], color, get_color_parameter(parameters + 1));
    return operation->operator == CEL_MAP_COLORS ? map_color(parameters, color) : swap_color(parameters, color);
}

void cel_operation_apply(const struct cel_operation *operation, const uint32_t *input, const uint32_t *operand,
                         uint32_t *output)
{
    const size_t count = (size_t)operation->size.x * (size_t)operation->size.y;
    if (input && (operation->operator == CEL_SCALE || operation->operator == CEL_RESAMPLE)) {
        apply_geometry(operation, input, output);
        return;
    }
    if (input)
        memcpy(output, input, count * sizeof *output);
    else
        memset(output, 0, count * sizeof *output);
    if (operation->operator == CEL_BLEND)
        blend_cel(operation, operand, output);
    else if (operation->operator == CEL_DRAW_BOX)
        draw_box(operation, output);
    else if (operation->operator != CEL_SCALE && operation->operator != CEL_RESAMPLE)
        for (size_t i = 0; i < count; i++)
            output[i] = recolor_pixel(operation, output[i]);
}
