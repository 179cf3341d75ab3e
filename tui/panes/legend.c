#include "tui/panes/legend.h"

#include "engine/base/color.h"
#include "engine/base/text.h"
#include "tui/term/terminal_palette.h"
#include "tui/term/unicode_width.h"

struct legend_entry {
    struct sprite_depth depth; /* a priority is stored in `layer` */
    uint32_t value, color;
};

struct legend {
    GArray *entries; /* struct legend_entry, from back to front */
    /* Indexed by depth value; null for priorities, which are already colored. */
    uint32_t *colors;
    bool uses_palette;
};

static void add_priorities(struct legend *legend, const struct surface *image)
{
    bool is_present[16] = {false};
    uint32_t previous_color = 0;
    for (int y = image->box.y0; y < image->box.y1; y++) {
        for (int x = image->box.x0; x < image->box.x1; x++) {
            const uint32_t color = *surface_get_pixel(image, x, y);
            for (unsigned i = 0; color != previous_color && i < G_N_ELEMENTS(is_present); i++)
                is_present[i] |= color == color_from_ega_index(i);
            previous_color = color;
        }
    }
    for (unsigned i = 0; i < G_N_ELEMENTS(is_present); i++) {
        const struct legend_entry entry = {.depth.layer = (float)i, .color = color_from_ega_index(i)};
        if (is_present[i])
            g_array_append_val(legend->entries, entry);
    }
}

static int compare_entries(const void *first, const void *second)
{
    const struct sprite_depth *a = &((const struct legend_entry *)first)->depth;
    const struct sprite_depth *b = &((const struct legend_entry *)second)->depth;
    if (a->plane != b->plane)
        return a->plane < b->plane ? -1 : 1;
    return (a->layer > b->layer) - (a->layer < b->layer);
}

/* Ranges from dark, cool colors at the back to light, warm ones in front, so that it is also
 * legible in grayscale. */
static uint32_t get_ramp_color(guint rank, guint count)
{
    static const uint32_t stops[] = {0x28286e, 0x2f62c8, 0x1fa5a5, 0x58c048, 0xf0a030, 0xffd0c0, 0xffffe8};
    const guint last_stop = G_N_ELEMENTS(stops) - 1;
    const guint ramp_position = count > 1 ? rank * last_stop * 256 / (count - 1) : 256;
    const uint32_t from = stops[ramp_position / 256];
    const uint32_t to = stops[MIN(ramp_position / 256 + 1, last_stop)];
    const uint32_t fraction = ramp_position % 256;
    uint32_t color = COLOR_BLACK;
    for (int shift = 0; shift < 24; shift += 8)
        color |= ((from >> shift & 255) * (256 - fraction) + (to >> shift & 255) * fraction) / 256 << shift;
    return color;
}

static void add_depths(struct legend *legend, const struct surface *image, const GArray *depths)
{
    legend->colors = g_new0(uint32_t, depths->len + 1);
    legend->colors[0] = COLOR_BLACK;
    for (int y = image->box.y0; y < image->box.y1; y++) {
        for (int x = image->box.x0; x < image->box.x1; x++) {
            const uint32_t value = *surface_get_pixel(image, x, y);
            if (legend->colors[value])
                continue;
            const struct legend_entry entry = {g_array_index(depths, struct sprite_depth, value - 1), value, 0};
            g_array_append_val(legend->entries, entry);
            legend->colors[value] = COLOR_BLACK;
        }
    }
    g_array_sort(legend->entries, compare_entries);
    for (guint i = 0; i < legend->entries->len; i++) {
        struct legend_entry *entry = &g_array_index(legend->entries, struct legend_entry, i);
        legend->colors[entry->value] = entry->color = get_ramp_color(i, legend->entries->len);
    }
}

struct legend *legend_create(enum picture_kind kind, const struct viewport_image *image, bool uses_palette)
{
    struct legend *legend = g_new0(struct legend, 1);
    legend->uses_palette = uses_palette;
    legend->entries = g_array_new(FALSE, FALSE, sizeof(struct legend_entry));
    if (kind == PICTURE_DEPTH)
        add_depths(legend, &image->surface, image->depths);
    else
        add_priorities(legend, &image->surface);
    return legend;
}

void legend_destroy(struct legend *legend)
{
    g_array_unref(legend->entries);
    g_free(legend->colors);
    g_free(legend);
}

void legend_apply_colors(const struct legend *legend, uint32_t *pixels, int count)
{
    const uint32_t *colors = legend->colors;
    for (int i = 0; i < count; i++)
        pixels[i] = colors ? colors[pixels[i]] : pixels[i] | COLOR_BLACK;
    uint32_t color = 0, rounded_color = 0;
    for (int i = 0; i < count && legend->uses_palette; i++) {
        if (pixels[i] != color)
            rounded_color = palette_round_to_256(color = pixels[i]);
        pixels[i] = rounded_color;
    }
}

void legend_draw(const struct legend *legend, struct canvas_view region)
{
    const struct legend_entry *entries = (const struct legend_entry *)legend->entries->data;
    const int width = rect_get_width(region.box);
    const int last_y = rect_get_height(region.box) - 1;
    const bool starts_with_plane = legend->entries->len > 0 && entries[0].depth.plane != 0;
    struct point cursor = {1, 0};
    if (!starts_with_plane)
        cursor.x = canvas_view_draw_text(region, cursor.x, 0, COLOR_ROLE_DIM, legend->colors ? "layer " : "priority ");
    g_autoptr(GString) plane = g_string_new(nullptr);
    for (guint i = 0; i < legend->entries->len; i++) {
        char layer[TEXT_NUMBER_SIZE];
        text_from_float(entries[i].depth.layer, layer);
        g_string_truncate(plane, 0);
        if (entries[i].depth.plane != (i > 0 ? entries[i - 1].depth.plane : 0))
            g_string_printf(plane, "plane %d: ", entries[i].depth.plane);
        if (cursor.x + (int)plane->len + 2 + glyphs_get_width(layer) >= width) {
            if (cursor.y >= last_y) {
                canvas_view_draw_text(region, MIN(cursor.x, width - 1), cursor.y, COLOR_ROLE_DIM, "…");
                return;
            }
            cursor = (struct point){1, cursor.y + 1};
        }
        cursor.x = canvas_view_draw_text(region, cursor.x, cursor.y, COLOR_ROLE_DIM, plane->str);
        canvas_view_set_pixels(region, cursor.x, cursor.y, entries[i].color, entries[i].color);
        cursor.x = canvas_view_draw_text(region, cursor.x + 1, cursor.y, COLOR_ROLE_DEFAULT, layer) + 1;
    }
}
