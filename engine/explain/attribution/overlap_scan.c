#include "engine/explain/attribution/overlap_scan.h"

struct overlap_scan {
    const struct subject *subject;
    enum scan_direction direction;
    GHashTable *masks_by_pass; /* maps a pass to an element of `pass_masks` */
    GPtrArray *pass_masks;     /* each a GArray of struct placed_mask, in insertion order */

    /* State of the current visit. */
    const GArray *placed_masks;
    /* Of `placed_masks`, indexed from the end; null until overlap_scan_find_first is called. */
    const struct spatial_grid *grid;
    draw_call_id draw;
};

struct overlap_scan *overlap_scan_create(const struct subject *subject, enum scan_direction direction)
{
    struct overlap_scan *scan = g_new(struct overlap_scan, 1);
    *scan = (struct overlap_scan){.subject = subject,
                                  .direction = direction,
                                  .masks_by_pass = g_hash_table_new(nullptr, nullptr),
                                  .pass_masks = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    return scan;
}

void overlap_scan_destroy(struct overlap_scan *scan)
{
    g_hash_table_unref(scan->masks_by_pass);
    g_ptr_array_unref(scan->pass_masks);
    g_free(scan);
}

void overlap_scan_add(struct overlap_scan *scan, const struct placed_mask *placed)
{
    const struct render_graph *graph = scan->subject->graph;
    const render_pass_id pass_id = graph->draws[placed->draw].target;
    const draw_call_id last =
        scan->direction == SCAN_LATER ? graph->passes[pass_id].end_draw - 1 : graph->passes[pass_id].first_draw;
    if (placed->draw == last || mask_is_empty(&placed->mask))
        return;
    GArray *placed_masks = g_hash_table_lookup(scan->masks_by_pass, GUINT_TO_POINTER(pass_id));
    if (!placed_masks) {
        placed_masks = g_array_new(FALSE, FALSE, sizeof *placed);
        g_ptr_array_add(scan->pass_masks, placed_masks);
        g_hash_table_insert(scan->masks_by_pass, GUINT_TO_POINTER(pass_id), placed_masks);
    }
    g_array_append_vals(placed_masks, placed, 1);
}

static bool precedes_draw(const struct overlap_scan *scan, const struct placed_mask *placed, draw_call_id draw)
{
    return scan->direction == SCAN_LATER ? placed->draw < draw : placed->draw > draw;
}

static gint compare_placed_masks(gconstpointer first, gconstpointer second, gpointer scan)
{
    const struct placed_mask *a = first, *b = second;
    return precedes_draw(scan, b, a->draw) - precedes_draw(scan, a, b->draw);
}

static void scan_pass(struct overlap_scan *scan, GArray *placed_masks, overlap_scan_visitor *visit, void *context)
{
    const struct render_graph *graph = scan->subject->graph;
    g_autoptr(GArray) sorted = g_array_copy(placed_masks);
    g_array_sort_with_data(sorted, compare_placed_masks, scan);
    const struct placed_mask *next = &g_array_index(sorted, struct placed_mask, 0);
    const struct placed_mask *const end = next + sorted->len;
    const struct render_pass *pass = &graph->passes[graph->draws[next->draw].target];
    const int64_t step = scan->direction == SCAN_LATER ? 1 : -1;
    struct sparse_mask subject_pixels = {.arena = scan->subject->arena};
    scan->placed_masks = placed_masks;
    scan->grid = nullptr;
    for (int64_t id = next->draw + step; id >= pass->first_draw && id < pass->end_draw; id += step) {
        scan->draw = (draw_call_id)id;
        for (; next < end && precedes_draw(scan, next, scan->draw); next++)
            sparse_mask_add(&subject_pixels, &next->mask);
        if (rect_overlaps(graph->boxes[id], subject_pixels.box))
            visit(context, scan->draw, &subject_pixels);
    }
    sparse_mask_clear(&subject_pixels);
}

void overlap_scan_run(struct overlap_scan *scan, overlap_scan_visitor *visit, void *context)
{
    for (guint i = 0; i < scan->pass_masks->len; i++)
        scan_pass(scan, scan->pass_masks->pdata[i], visit, context);
}

static const struct placed_mask *get_from_end(const GArray *placed_masks, uint32_t index)
{
    return &g_array_index(placed_masks, struct placed_mask, placed_masks->len - 1 - index);
}

const struct placed_mask *overlap_scan_find_first(struct overlap_scan *scan, const struct mask *mask)
{
    const uint32_t count = scan->placed_masks->len;
    if (!scan->grid) {
        struct rect *boxes = arena_alloc(scan->subject->arena, count * sizeof *boxes);
        for (uint32_t i = 0; i < count; i++)
            boxes[i] = get_from_end(scan->placed_masks, i)->mask.box;
        scan->grid = spatial_grid_create(scan->subject->arena, boxes, count);
    }
    /* A grid cell yields its highest index first, and each match excludes all lower indices. */
    struct spatial_grid_iterator iterator = spatial_grid_query(scan->grid, mask->box, 0);
    for (uint32_t index; spatial_grid_next(&iterator, &index);) {
        const struct placed_mask *placed = get_from_end(scan->placed_masks, index);
        if (precedes_draw(scan, placed, scan->draw) && mask_get_overlap(&placed->mask, mask) != MASK_OVERLAP_NONE)
            iterator.min_index = index + 1;
    }
    return get_from_end(scan->placed_masks, iterator.min_index - 1);
}
