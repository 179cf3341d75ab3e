#include "tui/panes/selection_overlay.h"

#include "tui/term/unicode_width.h"

/* The opacity of each part of the overlay, in quarters. */
struct overlay_opacity {
    uint32_t outline, lines, between_lines;
};

/* An opaque overlay would obscure a sprite that is only a few display pixels large. */
static struct overlay_opacity choose_opacity(const struct viewport_mapping *mapping, struct rect display_box,
                                             unsigned flags)
{
    enum { SMALL_SPRITE_SIZE = 24 };
    const bool is_translucent = !(flags & OVERLAY_SOLID) && mapping->step_y > 1 &&
                                MIN(rect_get_width(display_box), rect_get_height(display_box)) < SMALL_SPRITE_SIZE;
    return is_translucent ? (struct overlay_opacity){2, 2, 0} : (struct overlay_opacity){4, 4, 1};
}

static void blend_pixel(uint32_t *display_pixel, uint32_t color, uint32_t quarters)
{
    const uint32_t mixed = (*display_pixel >> 2 & 0x3f3f3f) * (4 - quarters) + (color >> 2 & 0x3f3f3f) * quarters;
    if (quarters > 0)
        *display_pixel = quarters == 4 ? color : mixed | COLOR_BLACK;
}

static void draw_hatching(struct surface *image, const struct viewport_mapping *mapping, const struct mask *hidden,
                          struct overlay_opacity opacity)
{
    const struct rect box = rect_intersect(viewport_mapping_map_box(mapping, hidden->box), image->box);
    const int period = mapping->line_width * (mapping->line_width > 1 ? 5 : 3);
    g_autofree int *columns = viewport_mapping_get_columns(mapping, box);
    for (int y = box.y0; y < box.y1; y++) {
        const int row = viewport_mapping_get_screen_pixel(mapping, (struct point){0, y}).y;
        int phase = (box.x0 + y) % period;
        for (int x = box.x0; x < box.x1; x++, phase = phase + 1 < period ? phase + 1 : 0)
            if (mask_test_bit(hidden, columns[x - box.x0], row))
                blend_pixel(surface_get_pixel(image, x, y), HATCH_COLOR,
                            phase < mapping->line_width ? opacity.lines : opacity.between_lines);
    }
}

void overlay_draw_selection(struct surface *image, const struct viewport_mapping *mapping,
                            const struct explanation *explanation, unsigned flags)
{
    if (rect_is_empty(explanation->box))
        return;
    const struct rect inside = viewport_mapping_map_box(mapping, explanation->box);
    const struct overlay_opacity opacity = choose_opacity(mapping, inside, flags);
    if (flags & OVERLAY_HATCHED)
        draw_hatching(image, mapping, &explanation->hidden_mask, opacity);
    const struct rect box = rect_intersect(rect_inflate(inside, mapping->line_width), image->box);
    const int dash_length = mapping->line_width * mapping->line_width;
    const bool is_dashed = explanation->verdict.total == 0;
    for (int y = box.y0; y < box.y1; y++) {
        for (int x = box.x0; x < box.x1; x++) {
            if (rect_contains_point(inside, x, y))
                x = inside.x1 - 1;
            else if (!is_dashed || (x + y) / dash_length % 2 == 0)
                blend_pixel(surface_get_pixel(image, x, y), OUTLINE_COLOR, opacity.outline);
        }
    }
}

static void fill_contrast(struct surface *image, struct rect box)
{
    box = rect_intersect(box, image->box);
    for (int y = box.y0; y < box.y1; y++) {
        for (int x = box.x0; x < box.x1; x++) {
            uint32_t *display_pixel = surface_get_pixel(image, x, y);
            *display_pixel = (*display_pixel >> 8 & 255) > 160 ? COLOR_BLACK : COLOR_WHITE;
        }
    }
}

/* An arm's length grows faster than its thickness. */
static int get_arm_unit(const struct viewport_mapping *mapping)
{
    return 3 * mapping->line_width - 2;
}

void overlay_draw_crosshair(struct surface *image, const struct viewport_mapping *mapping, struct point pixel)
{
    const int line_width = mapping->line_width;
    const int arm_length = 2 * get_arm_unit(mapping);
    const struct rect box = viewport_mapping_map_box(mapping, rect_from_size(pixel.x, pixel.y, 1, 1));
    const int x = box_get_center(box).x - line_width / 2;
    const int y = box_get_center(box).y - line_width / 2;
    fill_contrast(image, rect_from_size(box.x0 - arm_length, y, arm_length, line_width));
    fill_contrast(image, rect_from_size(box.x1, y, arm_length, line_width));
    fill_contrast(image, rect_from_size(x, box.y0 - arm_length, line_width, arm_length));
    fill_contrast(image, rect_from_size(x, box.y1, line_width, arm_length));
}

static void fill_corner(struct surface *image, struct rect box, int corner, struct point size)
{
    struct surface subview =
        surface_subview(image, rect_from_size(corner % 2 ? box.x1 - size.x : box.x0,
                                              corner / 2 ? box.y1 - size.y : box.y0, size.x, size.y));
    surface_fill(&subview, COLOR_WHITE);
}

void overlay_draw_corners(struct surface *image, const struct viewport_mapping *mapping, struct rect area)
{
    const struct rect box = viewport_mapping_map_box(mapping, area);
    const int arm_length = CLAMP(rect_get_height(box) / 4, 1, 3 * get_arm_unit(mapping));
    for (int corner = 0; corner < 4; corner++) {
        fill_corner(image, box, corner, (struct point){arm_length, mapping->line_width});
        fill_corner(image, box, corner, (struct point){mapping->line_width, arm_length});
    }
}
