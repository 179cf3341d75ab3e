#include "tests/raster/reference_blit.h"

#include "engine/image/cel.h"

#include <glib.h>
#include <math.h>

/* In the channel order of a color matrix. */
enum { RED, GREEN, BLUE, ALPHA, CHANNELS };
static const int shifts[CHANNELS] = {16, 8, 0, 24};

static int get_channel(uint32_t pixel, int channel)
{
    return (int)(pixel >> shifts[channel] & 255);
}

static uint32_t pack_channel(double value, int channel)
{
    return (uint32_t)CLAMP(floor(value + 0.5), 0, 255) << shifts[channel];
}

static uint32_t apply_matrix(uint32_t unpremultiplied, const struct color_matrix *matrix)
{
    uint32_t result = 0;
    for (int out = 0; out < CHANNELS; out++) {
        double sum = 255.0 * matrix->m[CHANNELS][out];
        for (int in = 0; in < CHANNELS; in++)
            sum += get_channel(unpremultiplied, in) * (double)matrix->m[in][out];
        result |= pack_channel(sum, out);
    }
    return color_premultiply(result);
}

/* Returns the bounds in source coordinates. */
static struct rect get_source_box(const struct blit *blit)
{
    return blit->cel ? rect_from_size(0, 0, blit->cel->width, blit->cel->height) : blit->surface->box;
}

static uint32_t get_tinted_pixel(const struct blit *blit, int x, int y)
{
    if (!rect_contains_point(get_source_box(blit), x, y))
        return 0;
    const struct cel *cel = blit->cel;
    const uint32_t pixel = cel ? cel->pixels[y * cel->width + x] : *surface_get_pixel(blit->surface, x, y);
    if (blit->tint.matrix)
        return apply_matrix(cel ? pixel : color_unpremultiply(pixel), blit->tint.matrix);
    return color_multiply(cel ? color_premultiply(pixel) : pixel, color_premultiply(blit->tint.multiply));
}

static uint32_t sample_bilinear(const struct blit *blit, double u, double v)
{
    const int left = (int)floor(u - 0.5), top = (int)floor(v - 0.5);
    double sums[CHANNELS] = {};
    for (int y = top; y <= top + 1; y++) {
        for (int x = left; x <= left + 1; x++) {
            const uint32_t pixel = get_tinted_pixel(blit, x, y);
            const double weight = (1 - fabs(x + 0.5 - u)) * (1 - fabs(y + 0.5 - v));
            for (int channel = 0; channel < CHANNELS; channel++)
                sums[channel] += weight * get_channel(pixel, channel);
        }
    }
    uint32_t result = 0;
    for (int channel = 0; channel < CHANNELS; channel++)
        result |= pack_channel(sums[channel], channel);
    return result;
}

static uint32_t sample_source(const struct blit *blit, int x, int y)
{
    const struct blit_transform *blit_transform = &blit->transform;
    struct affine t;
    if (!blit_transform->affine || !affine_invert(blit_transform->affine, &t))
        return get_tinted_pixel(blit, x - blit_transform->dx, y - blit_transform->dy);
    const double u = t.a * (x + 0.5) + t.b * (y + 0.5) + t.c;
    const double v = t.d * (x + 0.5) + t.e * (y + 0.5) + t.f;
    if (!blit_transform->is_nearest)
        return sample_bilinear(blit, u, v);
    const double edge_epsilon = 0x1p-16;
    return get_tinted_pixel(blit, (int)floor(u + edge_epsilon), (int)floor(v + edge_epsilon));
}

static int scale_channel(int a, int b)
{
    return (int)color_scale_channel((uint32_t)a, (uint32_t)b);
}

static int blend_channel(enum blend_mode blend, uint32_t source, uint32_t destination, int channel)
{
    const int s = get_channel(source, channel), d = get_channel(destination, channel);
    const int attenuated = scale_channel(d, 255 - get_channel(source, ALPHA));
    switch (blend) {
    case BLEND_ADD:
        return channel == ALPHA ? s + attenuated : s + d;
    case BLEND_SUBTRACT:
        return channel == ALPHA ? d : d - s;
    case BLEND_MULTIPLY:
        return channel == ALPHA ? d : scale_channel(s, d) + attenuated;
    case BLEND_INSET_OVERLAY:
        return channel == ALPHA ? d : scale_channel(s, get_channel(destination, ALPHA)) + attenuated;
    default:
        return s + attenuated;
    }
}

void reference_blit_draw(const struct blit *blit, struct surface *target)
{
    for (int y = target->box.y0; y < target->box.y1; y++) {
        for (int x = target->box.x0; x < target->box.x1; x++) {
            const uint32_t source = sample_source(blit, x, y), destination = *surface_get_pixel(target, x, y);
            uint32_t result = 0;
            for (int channel = 0; channel < CHANNELS; channel++)
                result |= pack_channel(blend_channel(blit->blend, source, destination, channel), channel);
            *surface_get_pixel(target, x, y) = result;
        }
    }
}
