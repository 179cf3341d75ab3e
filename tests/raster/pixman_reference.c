#include "tests/raster/pixman_reference.h"

#include "engine/image/cel.h"

pixman_image_t *reference_pixman_wrap_surface(const struct surface *surface)
{
    return pixman_image_create_bits(PIXMAN_a8r8g8b8, rect_get_width(surface->box), rect_get_height(surface->box),
                                    surface->pixels, (int)surface->stride * 4);
}

/* An opaque format lets pixman copy the cel, as the kernels do. pixman never writes to a source
 * image. */
pixman_image_t *reference_pixman_wrap_cel(const struct cel *cel)
{
    return pixman_image_create_bits(cel->is_opaque ? PIXMAN_x8r8g8b8 : PIXMAN_a8r8g8b8, cel->width, cel->height,
                                    (uint32_t *)(uintptr_t)cel->premultiplied, cel->width * 4);
}

pixman_image_t *reference_pixman_create_mask(uint32_t alpha)
{
    if (alpha == 255)
        return nullptr;
    return pixman_image_create_solid_fill(&(pixman_color_t){.alpha = (uint16_t)(alpha * 257)});
}

pixman_op_t reference_pixman_get_operator(enum blend_mode blend)
{
    if (blend == BLEND_ADD)
        return PIXMAN_OP_ADD;
    return blend == BLEND_MULTIPLY ? PIXMAN_OP_MULTIPLY : PIXMAN_OP_OVER;
}

pixman_transform_t reference_pixman_convert_transform(const struct affine *transform)
{
    struct affine t = AFFINE_IDENTITY;
    affine_invert(transform, &t);
    const struct pixman_f_transform inverse = {{{t.a, t.b, t.c}, {t.d, t.e, t.f}, {0, 0, 1}}};
    pixman_transform_t fixed;
    pixman_transform_from_pixman_f_transform(&fixed, &inverse);
    return fixed;
}
