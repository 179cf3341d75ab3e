/* A uniform-grid spatial index that finds the boxes that intersect a rectangle. */
#pragma once

#include "engine/base/arena.h"
#include "engine/base/rect.h"

struct spatial_grid;

/* Indexes `boxes` by array index, skipping empty ones. `boxes` must outlive the grid. */
const struct spatial_grid *spatial_grid_create(struct arena *arena, const struct rect *boxes, uint32_t box_count);

/* Initialize with spatial_grid_query, then call spatial_grid_next until it returns false. Each box
 * that intersects `area` and whose index is at least `min_index` is returned once, in descending
 * index order within a grid cell. */
struct spatial_grid_iterator {
    const struct spatial_grid *grid;
    struct rect area, cells;
    struct point cell;
    uint32_t min_index, next, end;
};

struct spatial_grid_iterator spatial_grid_query(const struct spatial_grid *grid, struct rect area, uint32_t min_index);
bool spatial_grid_next(struct spatial_grid_iterator *iterator, uint32_t *index);
