#include "engine/source/scene/background_shapes.h"

#include "engine/base/color.h"
#include "engine/base/limits.h"
#include "engine/world/atom.h"

#include <glib.h>
#include <string.h>

struct shape_painter {
    const struct background_shape *shapes;
    uint32_t shape_count;
    struct shape_canvas canvas;
    bool is_priority;
    /* For each column of the current row: the one-based index of the last opaque shape, or 0. */
    uint32_t *top_numbers;
    /* A disjoint-set forest whose roots are the columns without an opaque shape, and the width. */
    int *next_columns;
    int64_t blend_count;
};

static bool is_on_row(const struct background_shape *shape, int y)
{
    return y >= shape->box.y0 && y < shape->box.y1;
}

static int find_uncovered_column(int *next_columns, int x)
{
    while (next_columns[x] != x)
        x = next_columns[x] = next_columns[next_columns[x]];
    return x;
}

static void find_top_shapes(const struct shape_painter *painter, int y)
{
    int uncovered_count = painter->canvas.width;
    memset(painter->top_numbers, 0, (size_t)painter->canvas.width * sizeof *painter->top_numbers);
    for (int x = 0; x <= painter->canvas.width; x++)
        painter->next_columns[x] = x;
    for (uint32_t number = painter->shape_count; number > 0 && uncovered_count > 0; number--) {
        const struct background_shape *shape = &painter->shapes[number - 1];
        if (!is_on_row(shape, y) ||
            (painter->is_priority ? shape->priority == PRIORITY_NONE : color_get_alpha(shape->color) < 255))
            continue;
        for (int x = find_uncovered_column(painter->next_columns, shape->box.x0); x < shape->box.x1;
             x = find_uncovered_column(painter->next_columns, x)) {
            painter->top_numbers[x] = number;
            painter->next_columns[x] = x + 1;
            uncovered_count--;
        }
    }
}

static uint32_t blend_over(uint32_t color, uint32_t destination)
{
    const uint32_t inverse_alpha = 255 - color_get_alpha(color);
    if (color_get_alpha(destination) == 0)
        return color;
    return color_unpremultiply(color_premultiply(color) +
                               color_multiply(color_premultiply(destination), inverse_alpha * 0x01010101));
}

static void blend_translucent_shapes(struct shape_painter *painter, int y, uint32_t *row)
{
    for (uint32_t i = 0; i < painter->shape_count && painter->blend_count <= LIMIT_SHAPE_BLENDS; i++) {
        const struct background_shape *shape = &painter->shapes[i];
        if (!is_on_row(shape, y) || color_get_alpha(shape->color) == 0 || color_get_alpha(shape->color) == 255)
            continue;
        /* Adjacent pixels are usually equal. */
        uint32_t destination = 0, result = shape->color;
        for (int x = shape->box.x0; x < shape->box.x1; x++) {
            if (painter->top_numbers[x] > i)
                continue;
            if (row[x] != destination)
                result = blend_over(shape->color, destination = row[x]);
            row[x] = result;
        }
        painter->blend_count += rect_get_width(shape->box);
    }
}

static void paint_row(struct shape_painter *painter, int y, void *row)
{
    find_top_shapes(painter, y);
    for (int x = 0; x < painter->canvas.width; x++) {
        const uint32_t number = painter->top_numbers[x];
        if (number > 0 && painter->is_priority)
            ((uint8_t *)row)[x] = (uint8_t)painter->shapes[number - 1].priority;
        else if (number > 0)
            ((uint32_t *)row)[x] = painter->shapes[number - 1].color;
    }
    if (!painter->is_priority)
        blend_translucent_shapes(painter, y, row);
}

/* A row on which no shape begins or ends is a copy of the previous one. */
static bool paint_shapes(const struct background_shape *shapes, uint32_t shape_count, struct shape_canvas canvas,
                         bool is_priority)
{
    g_autofree bool *is_edge = g_new0(bool, (size_t)canvas.height + 1);
    g_autofree uint32_t *top_numbers = g_new(uint32_t, (size_t)canvas.width + 1);
    g_autofree int *next_columns = g_new(int, (size_t)canvas.width + 1);
    struct shape_painter painter = {.shapes = shapes,
                                    .shape_count = shape_count,
                                    .canvas = canvas,
                                    .is_priority = is_priority,
                                    .top_numbers = top_numbers,
                                    .next_columns = next_columns};
    for (uint32_t i = 0; i < shape_count; i++)
        is_edge[MIN(shapes[i].box.y0, canvas.height)] = is_edge[MIN(shapes[i].box.y1, canvas.height)] = true;
    const size_t row_size = (size_t)canvas.width * (is_priority ? sizeof(uint8_t) : sizeof(uint32_t));
    for (int y = 0; y < canvas.height && painter.blend_count <= LIMIT_SHAPE_BLENDS; y++) {
        char *row = (char *)canvas.values + (size_t)y * row_size;
        if (y > canvas.image_height && !is_edge[y])
            memcpy(row, row - row_size, row_size);
        else
            paint_row(&painter, y, row);
    }
    return painter.blend_count <= LIMIT_SHAPE_BLENDS;
}

bool background_shapes_paint_colors(const struct background_shape *shapes, uint32_t shape_count,
                                    struct shape_canvas canvas)
{
    return paint_shapes(shapes, shape_count, canvas, false);
}

void background_shapes_paint_priorities(const struct background_shape *shapes, uint32_t shape_count,
                                        struct shape_canvas canvas)
{
    paint_shapes(shapes, shape_count, canvas, true);
}
