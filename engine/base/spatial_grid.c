#include "engine/base/spatial_grid.h"

#include <glib.h>

struct spatial_grid {
    const struct rect *boxes;
    struct rect bounds;
    int cell_shift, column_count;
    uint32_t *starts; /* the offset of each cell's entries, followed by the end offset */
    uint32_t *entries;
};

static struct rect get_cell_range(const struct spatial_grid *grid, struct rect box)
{
    const struct rect clipped = rect_intersect(box, grid->bounds);
    if (rect_is_empty(clipped))
        return clipped;
    const struct rect r = rect_translate(clipped, -grid->bounds.x0, -grid->bounds.y0);
    return (struct rect){r.x0 >> grid->cell_shift, r.y0 >> grid->cell_shift, ((r.x1 - 1) >> grid->cell_shift) + 1,
                         ((r.y1 - 1) >> grid->cell_shift) + 1};
}

/* Chooses the smallest cell size for which the cell count and the entry count are both linear in
 * `box_count`. Returns the entry count. */
static size_t choose_cell_size(struct spatial_grid *grid, uint32_t box_count)
{
    enum { MIN_CELL_SHIFT = 5, ENTRIES_PER_BOX = 4 };
    const int64_t max_entries = (int64_t)box_count * ENTRIES_PER_BOX + 1;
    for (grid->cell_shift = MIN_CELL_SHIFT;; grid->cell_shift++) {
        if (rect_get_area(get_cell_range(grid, grid->bounds)) > max_entries)
            continue;
        int64_t entry_count = 0;
        for (uint32_t i = 0; i < box_count; i++)
            entry_count += rect_get_area(get_cell_range(grid, grid->boxes[i]));
        if (entry_count <= max_entries)
            return (size_t)entry_count;
    }
}

const struct spatial_grid *spatial_grid_create(struct arena *arena, const struct rect *boxes, uint32_t box_count)
{
    struct spatial_grid *grid = arena_alloc(arena, sizeof *grid);
    grid->boxes = boxes;
    for (uint32_t i = 0; i < box_count; i++)
        grid->bounds = rect_union(grid->bounds, boxes[i]);
    grid->entries = arena_alloc(arena, choose_cell_size(grid, box_count) * sizeof *grid->entries);
    const struct rect all_cells = get_cell_range(grid, grid->bounds);
    const size_t cell_count = (size_t)rect_get_area(all_cells);
    grid->column_count = rect_get_width(all_cells);
    grid->starts = arena_alloc(arena, (cell_count + 1) * sizeof *grid->starts);

    for (uint32_t i = 0; i < box_count; i++) {
        const struct rect cells = get_cell_range(grid, boxes[i]);
        for (int y = cells.y0; y < cells.y1; y++)
            for (int x = cells.x0; x < cells.x1; x++)
                grid->starts[y * grid->column_count + x]++;
    }
    for (size_t cell = 1; cell <= cell_count; cell++)
        grid->starts[cell] += grid->starts[cell - 1];
    /* Filling each cell backward puts the highest index first, and leaves `starts` at the start
     * offsets. */
    for (uint32_t i = 0; i < box_count; i++) {
        const struct rect cells = get_cell_range(grid, boxes[i]);
        for (int y = cells.y0; y < cells.y1; y++)
            for (int x = cells.x0; x < cells.x1; x++)
                grid->entries[--grid->starts[y * grid->column_count + x]] = i;
    }
    return grid;
}

struct spatial_grid_iterator spatial_grid_query(const struct spatial_grid *grid, struct rect area, uint32_t min_index)
{
    const struct rect cells = get_cell_range(grid, area);
    return (struct spatial_grid_iterator){
        .grid = grid, .area = area, .cells = cells, .cell = {cells.x0 - 1, cells.y0}, .min_index = min_index};
}

static bool advance_cell(struct spatial_grid_iterator *iterator)
{
    if (++iterator->cell.x >= iterator->cells.x1)
        iterator->cell = (struct point){iterator->cells.x0, iterator->cell.y + 1};
    if (iterator->cell.y >= iterator->cells.y1)
        return false;
    const uint32_t *start = &iterator->grid->starts[iterator->cell.y * iterator->grid->column_count + iterator->cell.x];
    iterator->next = start[0];
    iterator->end = start[1];
    return true;
}

bool spatial_grid_next(struct spatial_grid_iterator *iterator, uint32_t *index)
{
    const struct spatial_grid *grid = iterator->grid;
    do {
        while (iterator->next < iterator->end && grid->entries[iterator->next] >= iterator->min_index) {
            *index = grid->entries[iterator->next++];
            const struct rect intersection = rect_intersect(grid->boxes[*index], iterator->area);
            /* A box that spans several cells is reported only in the cell that contains the
             * top-left corner of the intersection. */
            if (!rect_is_empty(intersection) &&
                (intersection.x0 - grid->bounds.x0) >> grid->cell_shift == iterator->cell.x &&
                (intersection.y0 - grid->bounds.y0) >> grid->cell_shift == iterator->cell.y)
                return true;
        }
    } while (advance_cell(iterator));
    return false;
}
