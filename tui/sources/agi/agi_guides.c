#include "tui/sources/agi/agi_guides.h"

#include "engine/raster/priority_screen.h"
#include "engine/source/agi/agi_source.h"
#include "engine/source/agi/interpreter/agi_screen.h"

static constexpr uint32_t BAND_COLOR = 0xffb0b0b0;
static constexpr uint32_t HORIZON_COLOR = 0xffffff00;
static constexpr uint32_t BLOCK_COLOR = 0xffff9000;
static constexpr uint32_t OCCLUSION_COLOR = 0xffff00ff;

enum { WATER_PRIORITY = 3, DASH_LENGTH = 3 };

struct guide_painter {
    struct surface *image;
    struct viewport_mapping mapping;
    struct agi_interpreter *interpreter;
};

/* Selects which display pixels of a guide are painted, in units of the line width. */
enum guide_pattern { PATTERN_SOLID, PATTERN_CHECKERBOARD, PATTERN_DASHED, PATTERN_DOTTED };

static bool is_pattern_set(enum guide_pattern pattern, int x, int y)
{
    return pattern == PATTERN_CHECKERBOARD ? (x + y) % 2 == 0
           : pattern == PATTERN_DASHED     ? (x + y) / DASH_LENGTH % 2 == 0
           : pattern == PATTERN_DOTTED     ? x % (DASH_LENGTH + 1) == 0
                                           : true;
}

/* Paints every display pixel that `pixels` intersects, so that a line is visible at any zoom
 * level. */
static void paint_rect(const struct guide_painter *painter, struct rect pixels, enum guide_pattern pattern,
                       uint32_t color)
{
    const struct rect box = rect_intersect(viewport_mapping_map_box(&painter->mapping, pixels), painter->image->box);
    const int line_width = painter->mapping.line_width;
    for (int y = box.y0; y < box.y1; y++)
        for (int x = box.x0; x < box.x1; x++)
            if (is_pattern_set(pattern, x / line_width, y / line_width))
                *surface_get_pixel(painter->image, x, y) = color;
}

static void paint_control_lines(const struct guide_painter *painter)
{
    static const uint32_t COLORS[] = {0xffff2020, 0xff4060ff, 0xff00ff00, 0xff00ffff};
    const uint8_t *plane = agi_screen_get_background(painter->interpreter)->planes.priority;
    for (int value = WATER_PRIORITY; value >= 0; value--)
        for (int i = 0; i < AGI_PIXELS; i++)
            if (plane[i] == value)
                paint_rect(painter, rect_from_size(i % AGI_WIDTH, i / AGI_WIDTH, 1, 1),
                           value == WATER_PRIORITY ? PATTERN_CHECKERBOARD : PATTERN_SOLID, COLORS[value]);
}

static void paint_rows(const struct guide_painter *painter)
{
    const struct agi_state *state = &painter->interpreter->state;
    const int base = state->priority_base;
    for (int row = 1; row < AGI_HEIGHT; row++)
        if (priority_from_row(row, base) != priority_from_row(row - 1, base))
            paint_rect(painter, rect_from_size(0, row, AGI_WIDTH, 1), PATTERN_DOTTED, BAND_COLOR);
    paint_rect(painter, rect_from_size(0, state->horizon, AGI_WIDTH, 1), PATTERN_DASHED, HORIZON_COLOR);
}

static void paint_block(const struct guide_painter *painter, struct rect block)
{
    const int width = rect_get_width(block) + 1;
    const int height = rect_get_height(block) + 1;
    paint_rect(painter, rect_from_size(block.x0, block.y0, width, 1), PATTERN_DASHED, BLOCK_COLOR);
    paint_rect(painter, rect_from_size(block.x0, block.y1, width, 1), PATTERN_DASHED, BLOCK_COLOR);
    paint_rect(painter, rect_from_size(block.x0, block.y0, 1, height), PATTERN_DASHED, BLOCK_COLOR);
    paint_rect(painter, rect_from_size(block.x1, block.y0, 1, height), PATTERN_DASHED, BLOCK_COLOR);
}

/* Each position is drawn at the center of ego's baseline, where a player perceives ego to stand. */
static void paint_occlusion_map(const struct guide_painter *painter)
{
    struct arena *arena = arena_create();
    const struct mask occluded_positions = agi_compute_occlusion_map(painter->interpreter, arena);
    const int half_width = painter->interpreter->state.objects[AGI_EGO].width / 2;
    for (int y = 0; y < AGI_HEIGHT; y++)
        for (int x = 0; x < AGI_WIDTH; x++)
            if (mask_test_bit(&occluded_positions, x, y))
                paint_rect(painter, rect_from_size(x + half_width, y, 1, 1), PATTERN_CHECKERBOARD, OCCLUSION_COLOR);
    arena_destroy(arena);
}

void agi_guides_paint(const struct view_model *model, struct surface *image)
{
    const struct guide_painter painter = {image, camera_get_mapping(&model->camera),
                                          agi_get_interpreter(timeline_get_world(model->timeline))};
    if (!painter.interpreter || model->guides == GUIDES_NONE)
        return;
    const struct agi_state *state = &painter.interpreter->state;
    if (model->guides == GUIDES_OCCLUSION)
        paint_occlusion_map(&painter);
    paint_rows(&painter);
    if (state->has_block)
        paint_block(&painter, state->block);
    paint_control_lines(&painter);
}

void agi_guides_draw_band_numbers(const struct view_model *model, struct canvas_view region)
{
    enum { NUMBER_WIDTH = 2 };
    const struct agi_interpreter *interpreter = agi_get_interpreter(timeline_get_world(model->timeline));
    const struct viewport_mapping mapping = camera_get_mapping(&model->camera);
    const struct point cell_resolution = region.canvas->cell_resolution;
    const int x = MAX((mapping.display_box.x0 - mapping.viewport.x0) / cell_resolution.x - NUMBER_WIDTH, 0);
    int previous_band = 0;
    for (int line = 0; interpreter && model->guides && line < rect_get_height(mapping.viewport) / cell_resolution.y;
         line++) {
        const int display_y = mapping.viewport.y0 + line * cell_resolution.y + cell_resolution.y / 2;
        const int row =
            viewport_mapping_get_screen_pixel(&mapping, (struct point){mapping.display_box.x0, display_y}).y;
        const int band = priority_from_row(CLAMP(row, 0, AGI_HEIGHT - 1), interpreter->state.priority_base);
        if (band == previous_band || display_y < mapping.display_box.y0 || display_y >= mapping.display_box.y1)
            continue;
        g_autofree char *number = g_strdup_printf("%*d", NUMBER_WIDTH, band);
        canvas_view_draw_text(region, x, line, STYLE_BOLD, number);
        previous_band = band;
    }
}
