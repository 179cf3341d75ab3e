#include "engine/source/agi/interpreter/background.h"

#include "engine/raster/priority_screen.h"

#include <string.h>

/* Saves a copy of `background`, whose `checkpoint_count` must not be 0. This may evict another
 * checkpoint: the retained ones are dense near the latest and increasingly sparse away from it. */
static void save_checkpoint(struct agi_background_checkpoints *checkpoints, const struct agi_background *background)
{
    const int rank = g_bit_nth_lsf(background->checkpoint_count, -1);
    struct agi_background **slot =
        &checkpoints->slots[rank][(background->checkpoint_count >> rank) / 2 % AGI_SLOTS_PER_RANK];
    if (*slot)
        g_hash_table_steal(checkpoints->by_last_op, (*slot)->last_op);
    else
        *slot = g_new(struct agi_background, 1);
    **slot = *background;
    g_hash_table_insert(checkpoints->by_last_op, GSIZE_TO_POINTER((gsize)background->last_op), *slot);
}

static const struct rect SCREEN_BOUNDS = {0, 0, AGI_WIDTH, AGI_HEIGHT};

struct rect agi_sprite_get_bounds(const struct agi_interpreter *interpreter, const struct agi_sprite *sprite)
{
    const struct agi_cel *cel = agi_get_sprite_cel(interpreter, sprite);
    return rect_intersect(rect_from_size(sprite->x, sprite->y - cel->height + 1, cel->width, cel->height),
                          SCREEN_BOUNDS);
}

/* Like priority_plot_pixel, for the pixels of one column from top to bottom. `deciding_row` is
 * cached between calls, so that each run of control values is scanned once. */
static bool plot_priority(struct agi_interpreter *interpreter, struct priority_screen *screen, struct point point,
                          int priority, uint8_t *deciding_row)
{
    if (*priority_screen_get_cell(screen, point.x, point.y) > PRIORITY_LAST_CONTROL)
        return priority_plot_pixel(screen, point.x, point.y, priority);
    if (*deciding_row <= point.y) {
        *deciding_row = (uint8_t)priority_find_effective_row(screen, point.x, point.y);
        interpreter->instruction_cost += (*deciding_row - point.y) / 8;
    }
    return priority_test_pixel(screen, point.x, *deciding_row, priority);
}

bool agi_sprite_draw(struct agi_interpreter *interpreter, const struct agi_sprite *sprite, struct agi_planes *planes,
                     const struct agi_background_op **writers, const struct agi_background_op *writer)
{
    const struct agi_cel cel = *agi_get_sprite_cel(interpreter, sprite);
    const struct rect box = agi_sprite_get_bounds(interpreter, sprite);
    const int left = sprite->x, top = sprite->y - cel.height + 1, priority = sprite->priority;
    struct priority_screen screen = {SCREEN_BOUNDS, planes->priority};
    uint8_t deciding_rows[AGI_WIDTH] = {};
    bool has_drawn = false;
    interpreter->instruction_cost += 1 + rect_get_area(box) / 4;
    for (int y = box.y0; y < box.y1; y++)
        for (int x = box.x0; x < box.x1; x++) {
            const uint8_t color = cel.pixels[(y - top) * cel.width + x - left];
            const int index = y * AGI_WIDTH + x;
            if (color == cel.transparent ||
                !plot_priority(interpreter, &screen, (struct point){x, y}, priority, &deciding_rows[x]))
                continue;
            planes->visual[index] = color;
            has_drawn = true;
            if (writers && planes->priority[index] > PRIORITY_LAST_CONTROL)
                writers[index] = writer;
        }
    return has_drawn;
}

static void paint_margin(struct agi_background *background, const struct agi_interpreter *interpreter,
                         const struct agi_background_op *op)
{
    struct rect box = agi_sprite_get_bounds(interpreter, &op->sprite);
    box.y0 = MAX(box.y0, box.y1 - op->margin_rows);
    for (int y = box.y0; y < box.y1; y++)
        for (int x = box.x0; x < box.x1; x++)
            if (y == box.y0 || y == box.y1 - 1 || x == box.x0 || x == box.x1 - 1) {
                background->planes.priority[y * AGI_WIDTH + x] = (uint8_t)op->margin;
                background->writers[y * AGI_WIDTH + x] = op;
            }
}

/* Cannot fail: operations are only created for pictures that were read successfully. */
static const struct agi_bytes *get_op_picture(const struct agi_interpreter *interpreter,
                                              const struct agi_background_op *op)
{
    return agi_get_resource(interpreter->resources, AGI_PICTURE, (uint8_t)op->picture, nullptr);
}

static void paint_op(struct agi_background *background, struct agi_interpreter *interpreter,
                     const struct agi_background_op *op)
{
    if (op->kind != AGI_BACKGROUND_PICTURE) {
        agi_sprite_draw(interpreter, &op->sprite, &background->planes, background->writers, op);
        paint_margin(background, interpreter, op);
        return;
    }
    uint16_t command_offsets[AGI_PIXELS] = {};
    const struct agi_bytes *picture = get_op_picture(interpreter, op);
    interpreter->instruction_cost +=
        AGI_PIXELS / 4 + (int64_t)picture->size + agi_picture_draw(picture, &background->planes, command_offsets) / 2;
    for (size_t i = 0; i < AGI_PIXELS; i++)
        if (command_offsets[i] || !op->previous) {
            background->writers[i] = op;
            background->command_offsets[i] = command_offsets[i];
        }
}

/* Restores `background` to the nearest operation, from `last_op` backward, that needs no painting,
 * and appends the later operations to `pending_ops`. */
static void restore_nearest_checkpoint(struct agi_background *background,
                                       const struct agi_background_checkpoints *checkpoints,
                                       const struct agi_background_op *last_op, GArray *pending_ops)
{
    for (const struct agi_background_op *op = last_op; op; op = op->previous) {
        if (op == background->last_op)
            return;
        const struct agi_background *checkpoint = g_hash_table_lookup(checkpoints->by_last_op, op);
        if (checkpoint) {
            *background = *checkpoint;
            return;
        }
        g_array_append_val(pending_ops, op);
    }
    memset(background, 0, sizeof *background);
    agi_planes_clear(&background->planes);
}

void agi_background_paint(struct agi_background *background, struct agi_background_checkpoints *checkpoints,
                          struct agi_interpreter *interpreter, const struct agi_background_op *last_op)
{
    enum { CHECKPOINT_INTERVAL_COST = 100000, RESTORE_COST = 2000 };
    g_autoptr(GArray) pending_ops = g_array_new(FALSE, FALSE, sizeof(void *));
    const struct agi_background_op *previous_op = background->last_op;
    restore_nearest_checkpoint(background, checkpoints, last_op, pending_ops);
    interpreter->instruction_cost += background->last_op != previous_op ? RESTORE_COST : 0;
    for (guint i = pending_ops->len; i-- > 0;) {
        const int64_t cost_before = interpreter->instruction_cost;
        background->last_op = g_array_index(pending_ops, const struct agi_background_op *, i);
        paint_op(background, interpreter, background->last_op);
        background->paint_cost += interpreter->instruction_cost - cost_before;
        if (background->paint_cost >= CHECKPOINT_INTERVAL_COST) {
            background->paint_cost = 0;
            background->checkpoint_count++;
            save_checkpoint(checkpoints, background);
        }
    }
}

struct origin agi_background_get_origin(const struct agi_background *background,
                                        const struct agi_interpreter *interpreter, int x, int y)
{
    const struct agi_background_op *op = background->writers[y * AGI_WIDTH + x];
    if (!op)
        return (struct origin){.kind = ORIGIN_CUSTOM,
                               .detail = intern_string(interpreter->pool, "no picture has been drawn")};
    if (op->kind == AGI_BACKGROUND_PICTURE)
        return agi_picture_get_origin(interpreter->pool, get_op_picture(interpreter, op), op->picture,
                                      background->command_offsets[y * AGI_WIDTH + x]);
    g_autoptr(GString) text = g_string_new(nullptr);
    agi_format_location(interpreter, op->location, text);
    if (op->kind == AGI_BACKGROUND_ADD_TO_PIC)
        g_string_append_printf(text, " of view %d", op->sprite.view);
    else
        g_string_append_printf(text, ", which left o%d in the picture", op->sprite.number);
    return (struct origin){.kind = ORIGIN_CUSTOM, .detail = intern_string(interpreter->pool, text->str)};
}
