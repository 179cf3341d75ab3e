#include "tui/term/graphics/image_layer.h"

#include "engine/base/parallel.h"
#include "tui/term/escape_sequences.h"
#include "tui/term/graphics/image_protocols.h"
#include "tui/term/text_layer.h"

#include <string.h>

/* In pixels. xterm retains 16 sixel images of at most 1000 by 1000, so sixel tiles are few and
 * large. */
static const struct point max_tile_sizes[] = {
    [PROTOCOL_KITTY] = {256, 128},
    [PROTOCOL_SIXEL] = {1000, 360},
};

struct image_tile {
    struct rect cells;
    struct surface pixels; /* in terminal coordinates */
    bool is_pending;       /* not yet sent to the terminal */
};

struct image_layer {
    /* Struct image_tile, each owning its pixels; a kitty image's id is 1 + its index. */
    GArray *tiles;
    struct graphics_config graphics;
    guint next_index; /* where sending resumes, so that continuous input starves no tile */
};

/* The state of one call of image_layer_send. */
struct tile_batch {
    const struct image_layer *layer;
    gint64 deadline_us;
    GArray *indices; /* guint indices of the pending tiles */
    /* The encoding of each pending tile; null if the deadline passed first. */
    GString **bytes;
};

static void clear_tile(void *data)
{
    surface_destroy(&((struct image_tile *)data)->pixels);
}

struct image_layer *image_layer_create(void)
{
    struct image_layer *layer = g_new0(struct image_layer, 1);
    layer->tiles = g_array_new(FALSE, TRUE, sizeof(struct image_tile));
    g_array_set_clear_func(layer->tiles, clear_tile);
    return layer;
}

void image_layer_destroy(struct image_layer *layer)
{
    g_array_unref(layer->tiles);
    g_free(layer);
}

/* Merges the cells of `run` into the tile above if it spans the same columns and has fewer than
 * `max_rows` rows; otherwise adds a tile. */
static void add_run(GArray *tiles, guint first, struct rect run, int max_rows)
{
    for (guint i = first; i < tiles->len; i++) {
        struct rect *cells = &g_array_index(tiles, struct image_tile, i).cells;
        if (cells->y1 == run.y0 && cells->x0 == run.x0 && cells->x1 == run.x1 && rect_get_height(*cells) < max_rows) {
            cells->y1++;
            return;
        }
    }
    const struct image_tile tile = {.cells = run};
    g_array_append_val(tiles, tile);
}

/* The new tiles borrow the pixels of `image`. */
static void split_image(GArray *tiles, const struct canvas *canvas, const struct surface *image, struct point max_size)
{
    const struct point cell = canvas->cell_resolution;
    const struct rect box = canvas_pixels_to_cells(canvas, image->box);
    const int max_columns = MAX(max_size.x / cell.x, 1);
    const guint first = tiles->len;
    for (int y = box.y0; y < box.y1; y++) {
        for (int x = box.x0; x < box.x1;) {
            int end = x;
            while (end < MIN(box.x1, x + max_columns) && canvas_get_cell(canvas, end, y)->kind == CELL_IMAGE)
                end++;
            if (end > x)
                add_run(tiles, first, (struct rect){x, y, end, y + 1}, max_size.y / cell.y);
            x = MAX(end, x + 1);
        }
    }
    for (guint i = first; i < tiles->len; i++) {
        struct image_tile *tile = &g_array_index(tiles, struct image_tile, i);
        tile->pixels = surface_subview(image, canvas_cells_to_pixels(canvas, tile->cells));
    }
}

static bool have_same_boxes(const GArray *a, const GArray *b)
{
    for (guint i = 0; i < a->len && a->len == b->len; i++)
        if (!rect_equal(g_array_index(a, struct image_tile, i).pixels.box,
                        g_array_index(b, struct image_tile, i).pixels.box))
            return false;
    return a->len == b->len;
}

/* Copies `pixels` to `cached`, and returns true if they differed. */
static bool update_pixels(struct surface *cached, const struct surface *pixels)
{
    const struct rect box = pixels->box;
    bool is_same = rect_equal(cached->box, box);
    if (!is_same) {
        surface_destroy(cached);
        *cached = surface_create(box);
    }
    for (int y = box.y0; y < box.y1 && is_same; y++)
        is_same = memcmp(surface_get_pixel(cached, box.x0, y), surface_get_pixel(pixels, box.x0, y),
                         (size_t)rect_get_width(box) * sizeof *pixels->pixels) == 0;
    if (!is_same)
        surface_copy(cached, pixels);
    return !is_same;
}

static void truncate_tiles(struct image_layer *layer, guint count, GString *out)
{
    for (guint i = count; i < layer->tiles->len && layer->graphics.protocol == PROTOCOL_KITTY; i++)
        kitty_append_removal(out, i + 1);
    g_array_set_size(layer->tiles, count);
}

/* An image that moved would cover text until it is resent, so it is deleted immediately. */
static void update_tile(struct image_layer *layer, guint index, const struct image_tile *tile, GString *out)
{
    struct image_tile *cached = &g_array_index(layer->tiles, struct image_tile, index);
    const bool is_sixel = layer->graphics.protocol == PROTOCOL_SIXEL;
    if (!is_sixel && cached->pixels.pixels && !rect_equal(cached->pixels.box, tile->pixels.box))
        kitty_append_removal(out, index + 1);
    cached->cells = tile->cells;
    cached->is_pending |= update_pixels(&cached->pixels, &tile->pixels) ||
                          (is_sixel && rect_get_width(tile->cells) < MIN_SAFE_RUN_LENGTH);
}

static void propagate_pending(GArray *tiles)
{
    bool is_any_pending = false;
    for (guint i = 0; i < tiles->len; i++)
        is_any_pending |= g_array_index(tiles, struct image_tile, i).is_pending;
    for (guint i = 0; i < tiles->len; i++)
        g_array_index(tiles, struct image_tile, i).is_pending = is_any_pending;
}

bool image_layer_update(struct image_layer *layer, const struct canvas *canvas, struct graphics_config graphics,
                        GString *out)
{
    g_autoptr(GArray) tiles = g_array_new(FALSE, FALSE, sizeof(struct image_tile));
    for (guint i = 0; i < canvas->images->len; i++)
        split_image(tiles, canvas, &g_array_index(canvas->images, struct surface, i),
                    max_tile_sizes[graphics.protocol]);
    const bool must_clear =
        graphics.protocol == PROTOCOL_SIXEL && layer->tiles->len > 0 && !have_same_boxes(layer->tiles, tiles);
    if (must_clear)
        image_layer_invalidate(layer, out);
    truncate_tiles(layer, tiles->len, out);
    layer->graphics = graphics;
    for (guint i = 0; i < tiles->len; i++)
        update_tile(layer, i, &g_array_index(tiles, struct image_tile, i), out);
    if (graphics.resends_all_tiles)
        propagate_pending(layer->tiles);
    return must_clear;
}

static void encode_tile(void *context, size_t batch_index)
{
    const struct tile_batch *batch = context;
    if (batch_index > 0 && g_get_monotonic_time() >= batch->deadline_us)
        return;
    const struct graphics_config graphics = batch->layer->graphics;
    const guint index = g_array_index(batch->indices, guint, batch_index);
    const struct image_tile *tile = &g_array_index(batch->layer->tiles, struct image_tile, index);
    const struct point offset = {tile->pixels.box.x0 - tile->cells.x0 * graphics.cell_resolution.x,
                                 tile->pixels.box.y0 - tile->cells.y0 * graphics.cell_resolution.y};
    GString *out = batch->bytes[batch_index] = g_string_new(SEQUENCE_SAVE);
    sequence_append_move(out, tile->cells.x0, tile->cells.y0);
    if (graphics.protocol == PROTOCOL_KITTY)
        kitty_append_image(out, &tile->pixels, offset, index + 1);
    else
        sixel_append_image(out, &tile->pixels, offset, graphics.sixel_colors);
    g_string_append(out, SEQUENCE_RESTORE);
}

bool image_layer_send(struct image_layer *layer, gint64 deadline_us, GString *out)
{
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < layer->tiles->len; i++) {
        const guint index = (layer->next_index + i) % layer->tiles->len;
        if (g_array_index(layer->tiles, struct image_tile, index).is_pending)
            g_array_append_val(indices, index);
    }
    g_autofree GString **bytes = g_new0(GString *, indices->len);
    parallel_for(indices->len, encode_tile, &(struct tile_batch){layer, deadline_us, indices, bytes});
    bool is_complete = true;
    layer->next_index = 0;
    for (guint i = 0; i < indices->len; i++) {
        const guint index = g_array_index(indices, guint, i);
        if (bytes[i]) {
            g_array_index(layer->tiles, struct image_tile, index).is_pending = false;
            g_string_append_len(out, bytes[i]->str, (gssize)bytes[i]->len);
            g_string_free(bytes[i], TRUE);
        } else if (is_complete) {
            is_complete = false;
            layer->next_index = index;
        }
    }
    return is_complete;
}

void image_layer_invalidate(struct image_layer *layer, GString *out)
{
    truncate_tiles(layer, 0, out);
}
