#include "engine/render_list/sight/sight_grid.h"

#include <stdlib.h>

struct rect sight_get_view_box(const struct settings *settings, struct point eye)
{
    const bool is_transposed = settings->viewer.dir & (DIR_EAST | DIR_WEST);
    const int width = settings->viewer.view[is_transposed], height = settings->viewer.view[!is_transposed];
    return rect_from_size(eye.x - width / 2, eye.y - height / 2, width, height);
}

struct sight_grid sight_grid_create(struct arena *arena, const struct settings *settings, struct point eye)
{
    struct sight_grid grid = {.eye = eye, .view = sight_get_view_box(settings, eye), .settings = settings};
    grid.box =
        settings->map.is_dark && grid.view.x1 != grid.view.x0 ? rect_inflate(grid.view, MAX_LUMINOSITY - 1) : grid.view;
    const size_t count = (size_t)rect_get_area(grid.box);
    grid.tiles = arena_alloc(arena, count * sizeof *grid.tiles);
    for (size_t i = 0; i < count; i++)
        grid.tiles[i] = (struct sight_tile){.blocker = NO_ATOM};
    return grid;
}

struct sight_tile *sight_grid_get_tile(const struct sight_grid *grid, struct point position)
{
    if (!rect_contains_point(grid->box, position.x, position.y))
        return nullptr;
    return &grid->tiles[(position.y - grid->box.y0) * rect_get_width(grid->box) + (position.x - grid->box.x0)];
}

/* Returns the tile at offset (`dx`, `dy`) from the eye, or null outside the view. */
static struct sight_tile *get_relative_tile(const struct sight_grid *grid, int dx, int dy)
{
    const struct point position = {grid->eye.x + dx, grid->eye.y + dy};
    return rect_contains_point(grid->view, position.x, position.y) ? sight_grid_get_tile(grid, position) : nullptr;
}

static bool is_opaque(const struct sight_tile *tile)
{
    return tile && tile->blocker != NO_ATOM;
}

static bool is_reached(const struct sight_tile *tile)
{
    return tile && tile->in_diamond_pass;
}

static int get_sign(int number)
{
    return (number > 0) - (number < 0);
}

static int get_chebyshev_distance(int dx, int dy)
{
    return MAX(abs(dx), abs(dy));
}

/* The eye's own tile never blocks sight, even if it is opaque. */
static bool is_clear_in_square_pass(const struct sight_grid *grid, int dx, int dy)
{
    const struct sight_tile *tile = get_relative_tile(grid, dx, dy);
    return (!dx && !dy) || (tile && tile->in_square_pass && !is_opaque(tile));
}

static bool is_clear_in_diamond_pass(const struct sight_grid *grid, int dx, int dy)
{
    const struct sight_tile *tile = get_relative_tile(grid, dx, dy);
    return (!dx && !dy) || (is_reached(tile) && !is_opaque(tile));
}

static void mark_square_pass_tile(const struct sight_grid *grid, int dx, int dy)
{
    struct sight_tile *tile = get_relative_tile(grid, dx, dy);
    for (int y = dy - 1; tile && y <= dy + 1; y++)
        for (int x = dx - 1; x <= dx + 1; x++)
            if (get_chebyshev_distance(x, y) < get_chebyshev_distance(dx, dy) && is_clear_in_square_pass(grid, x, y))
                tile->in_square_pass = true;
}

static void run_square_pass(const struct sight_grid *grid)
{
    const int max_radius = MAX(rect_get_width(grid->view), rect_get_height(grid->view)) / 2;
    for (int radius = 1; radius <= max_radius; radius++)
        for (int offset = -radius; offset < radius; offset++) {
            mark_square_pass_tile(grid, offset, radius);
            mark_square_pass_tile(grid, radius, -offset);
            mark_square_pass_tile(grid, -offset, -radius);
            mark_square_pass_tile(grid, -radius, offset);
        }
}

/* A tile depends only on its two neighbors toward the eye, so each quadrant is processed row by
 * row. */
static void run_diamond_pass_quadrant(const struct sight_grid *grid, int step_x, int step_y)
{
    for (int dy = 0; get_relative_tile(grid, 0, dy); dy += step_y)
        for (int dx = 0; get_relative_tile(grid, dx, dy); dx += step_x) {
            struct sight_tile *tile = get_relative_tile(grid, dx, dy);
            const bool has_clear_neighbor = (dx && is_clear_in_diamond_pass(grid, dx - step_x, dy)) ||
                                            (dy && is_clear_in_diamond_pass(grid, dx, dy - step_y));
            tile->in_diamond_pass = (!dx && !dy) || (has_clear_neighbor && (is_opaque(tile) || tile->in_square_pass));
        }
}

static bool is_wall_corner(const struct sight_grid *grid, int dx, int dy, struct point inward)
{
    const struct sight_tile *horizontal_neighbor = get_relative_tile(grid, dx + inward.x, dy);
    const struct sight_tile *vertical_neighbor = get_relative_tile(grid, dx, dy + inward.y);
    return is_clear_in_diamond_pass(grid, dx + inward.x, dy + inward.y) && is_reached(horizontal_neighbor) &&
           is_opaque(horizontal_neighbor) && is_reached(vertical_neighbor) && is_opaque(vertical_neighbor);
}

/* Returns whether hiding this opaque tile would leave a gap in a visible wall. */
static bool is_wall_gap(const struct sight_grid *grid, int dx, int dy)
{
    static const struct point diagonals[] = {{1, 1}, {1, -1}, {-1, 1}, {-1, -1}};
    for (size_t i = 0; i < G_N_ELEMENTS(diagonals); i++)
        if (is_wall_corner(grid, dx, dy, diagonals[i]))
            return true;
    return (is_reached(get_relative_tile(grid, dx - 1, dy)) && is_reached(get_relative_tile(grid, dx + 1, dy))) ||
           (is_reached(get_relative_tile(grid, dx, dy - 1)) && is_reached(get_relative_tile(grid, dx, dy + 1)));
}

static void fill_wall_gaps(const struct sight_grid *grid)
{
    const struct rect offsets = rect_translate(grid->view, -grid->eye.x, -grid->eye.y);
    for (int dy = offsets.y0; dy < offsets.y1; dy++)
        for (int dx = offsets.x0; dx < offsets.x1; dx++) {
            struct sight_tile *tile = get_relative_tile(grid, dx, dy);
            tile->is_wall_gap = is_opaque(tile) && !is_reached(tile) && is_wall_gap(grid, dx, dy);
        }
}

/* An opaque tile is lit but does not propagate light; a light source on one has already lit its
 * neighbors. */
static void illuminate_neighbors(const struct sight_grid *grid, struct point position, uint8_t light)
{
    for (int y = position.y - 1; y <= position.y + 1; y++)
        for (int x = position.x - 1; x <= position.x + 1; x++) {
            struct sight_tile *tile = sight_grid_get_tile(grid, (struct point){x, y});
            if (tile)
                tile->light = MAX(tile->light, is_opaque(tile) ? 1 : light);
        }
}

static void propagate_light(const struct sight_grid *grid)
{
    for (uint8_t light = MAX_LUMINOSITY; light > 1; light--)
        for (int y = grid->box.y0; y < grid->box.y1; y++)
            for (int x = grid->box.x0; x < grid->box.x1; x++)
                if (sight_grid_get_tile(grid, (struct point){x, y})->light == light)
                    illuminate_neighbors(grid, (struct point){x, y}, light - 1);
}

void sight_grid_compute_visibility(const struct sight_grid *grid)
{
    run_square_pass(grid);
    for (int quadrant = 0; quadrant < 4; quadrant++)
        run_diamond_pass_quadrant(grid, quadrant & 1 ? -1 : 1, quadrant & 2 ? -1 : 1);
    fill_wall_gaps(grid);
    if (grid->settings->map.is_dark)
        propagate_light(grid);
}

enum tile_visibility sight_grid_get_visibility(const struct sight_grid *grid, struct point position)
{
    const struct viewer_settings *viewer = &grid->settings->viewer;
    if (!rect_contains_point(grid->view, position.x, position.y))
        return TILE_VISIBILITY_OUT_OF_RANGE;
    if (viewer->sight & BLIND)
        return TILE_VISIBILITY_BLIND;
    const struct sight_tile *tile = sight_grid_get_tile(grid, position);
    if (!(viewer->sight & SEE_THRU) && !is_reached(tile) && !tile->is_wall_gap)
        return TILE_VISIBILITY_BLOCKED;
    const bool is_lit =
        !grid->settings->map.is_dark || tile->light > 0 ||
        get_chebyshev_distance(position.x - grid->eye.x, position.y - grid->eye.y) < viewer->see_in_dark;
    return is_lit ? TILE_VISIBILITY_VISIBLE : TILE_VISIBILITY_UNLIT;
}

/* Follows the straight line in single-tile steps. If every step were clear, both passes would have
 * reached the target, so one of the tiles is opaque. */
struct point sight_grid_find_obstacle(const struct sight_grid *grid, struct point target)
{
    const int distance_x = abs(target.x - grid->eye.x), distance_y = abs(target.y - grid->eye.y);
    struct point position = grid->eye;
    for (int x = 0, y = 0; x < distance_x || y < distance_y;) {
        if ((2 * x + 1) * distance_y < (2 * y + 1) * distance_x) {
            x++;
            position.x += get_sign(target.x - grid->eye.x);
        } else {
            y++;
            position.y += get_sign(target.y - grid->eye.y);
        }
        if (is_opaque(sight_grid_get_tile(grid, position)))
            break;
    }
    return position;
}
