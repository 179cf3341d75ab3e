/* range(), view() and their relatives. */
#include "engine/render_list/sight/sight_grid.h"
#include "engine/source/byond/runtime/map/map.h"

#include <stdlib.h>

enum range_flag {
    RANGE_EXCLUDES_CENTER = 1,
    RANGE_USES_SIGHT = 2,
    RANGE_LISTS_MOBS = 4, /* those that can see or hear the center */
    RANGE_IGNORES_INVISIBILITY = 8,
};

struct range_query {
    struct dm_vm *vm;
    struct dm_object *center;
    struct dm_list *out;
    const struct sight_grid *grid; /* null if sight is ignored */
    GPtrArray *listed_areas;
    struct settings settings; /* the viewer's */
    struct tile_coordinates origin;
    struct rect tiles;
    int flags;
};

static int get_visual_integer(struct dm_vm *vm, struct dm_object *atom, enum visual_var var)
{
    return runtime_to_coordinate(dm_to_number(visual_peek_var(vm, atom, var)));
}

static bool is_listed(const struct range_query *query, struct dm_object *atom)
{
    struct dm_vm *vm = query->vm;
    if (atom == query->center && (query->flags & (RANGE_EXCLUDES_CENTER | RANGE_LISTS_MOBS)) != RANGE_LISTS_MOBS)
        return !(query->flags & RANGE_EXCLUDES_CENTER);
    if (!(query->flags & RANGE_LISTS_MOBS))
        return !(query->flags & RANGE_USES_SIGHT) ||
               get_visual_integer(vm, atom, VISUAL_INVISIBILITY) <= query->settings.viewer.see_invisible;
    if (atom_get_state(atom)->category != ATOM_MOB)
        return false;
    const dm_value mob = dm_from_object(atom);
    return (query->flags & RANGE_IGNORES_INVISIBILITY) || (!(runtime_get_integer_var(vm, mob, "sight") & BLIND) &&
                                                           get_visual_integer(vm, query->center, VISUAL_INVISIBILITY) <=
                                                               runtime_get_integer_var(vm, mob, "see_invisible"));
}

static void add_atom(const struct range_query *query, struct dm_object *atom)
{
    if (is_listed(query, atom))
        dm_list_append(query->vm, query->out, dm_from_object(atom));
}

/* `visible_kinds` has SEE_MOBS, SEE_OBJS or both. */
static void add_contents(const struct range_query *query, struct dm_object *container, int visible_kinds)
{
    const struct dm_list *contents = atom_get_state(container)->contents;
    for (uint32_t i = 0; contents && i < contents->length; i++) {
        struct dm_object *movable = dm_as_object(contents->items[i]);
        const struct atom_state *state = atom_get_state(movable);
        if (state->loc == container && (visible_kinds & (state->category == ATOM_MOB ? SEE_MOBS : SEE_OBJS)))
            add_atom(query, movable);
    }
}

static void add_tile(const struct range_query *query, int x, int y)
{
    struct dm_object *turf =
        map_peek_turf(runtime_from_vm(query->vm)->map, (struct tile_coordinates){x, y, query->origin.z});
    if (!turf || (turf == query->center && (query->flags & RANGE_EXCLUDES_CENTER)))
        return;
    const bool is_visible =
        !query->grid || sight_grid_get_visibility(query->grid, (struct point){x, y}) == TILE_VISIBILITY_VISIBLE;
    const int visible_kinds = is_visible ? SEE_TURFS | SEE_OBJS | SEE_MOBS : query->settings.viewer.sight;
    struct dm_object *area = atom_get_state(turf)->loc;
    if ((visible_kinds & SEE_TURFS) && !(query->flags & RANGE_LISTS_MOBS)) {
        add_atom(query, turf);
        if (!g_ptr_array_find(query->listed_areas, area, nullptr)) {
            g_ptr_array_add(query->listed_areas, area);
            add_atom(query, area);
        }
    }
    add_contents(query, turf, visible_kinds);
}

/* BYOND lists the rings outward, and each ring by columns from the southwest. */
static void add_ring(const struct range_query *query, int radius)
{
    const struct rect ring = rect_inflate(rect_from_size(query->origin.x, query->origin.y, 1, 1), radius);
    const struct rect tiles = rect_intersect(ring, query->tiles);
    for (int x = tiles.x0; x < tiles.x1; x++) {
        if (abs(x - query->origin.x) == radius) {
            for (int y = tiles.y0; y < tiles.y1; y++)
                add_tile(query, x, y);
            continue;
        }
        if (tiles.y0 == ring.y0)
            add_tile(query, x, ring.y0);
        if (tiles.y1 == ring.y1)
            add_tile(query, x, ring.y1 - 1);
    }
}

static void add_rings(const struct range_query *query)
{
    const struct rect offsets = rect_translate(query->tiles, -query->origin.x, -query->origin.y);
    const int max_radius = MAX(MAX(-offsets.x0, offsets.x1 - 1), MAX(-offsets.y0, offsets.y1 - 1));
    for (int radius = 0; radius <= max_radius; radius++)
        add_ring(query, radius);
    dm_account_work(query->vm, (uint64_t)rect_get_area(query->tiles) + query->out->length);
}

static void add_atom_to_sight_tile(const struct range_query *query, struct dm_object *atom, struct sight_tile *tile)
{
    if (dm_is_true(visual_peek_var(query->vm, atom, VISUAL_OPACITY)))
        tile->blocker = 0;
    if (!query->settings.map.is_dark)
        return;
    const int luminosity = get_visual_integer(query->vm, atom, VISUAL_LUMINOSITY);
    tile->light = (uint8_t)MAX(tile->light, MIN(luminosity, MAX_LUMINOSITY));
}

static void fill_sight_grid(const struct range_query *query, const struct sight_grid *grid)
{
    const struct map_state *map = runtime_from_vm(query->vm)->map;
    const struct rect tiles = rect_intersect(grid->box, map_get_tile_bounds(map));
    for (int y = tiles.y0; y < tiles.y1; y++)
        for (int x = tiles.x0; x < tiles.x1; x++) {
            struct dm_object *turf = map_peek_turf(map, (struct tile_coordinates){x, y, query->origin.z});
            struct sight_tile *tile = sight_grid_get_tile(grid, (struct point){x, y});
            const struct dm_list *contents = atom_get_state(turf)->contents;
            add_atom_to_sight_tile(query, turf, tile);
            add_atom_to_sight_tile(query, atom_get_state(turf)->loc, tile);
            for (uint32_t i = 0; contents && i < contents->length; i++)
                add_atom_to_sight_tile(query, dm_as_object(contents->items[i]), tile);
        }
    sight_grid_compute_visibility(grid);
}

static bool has_unlit_area(const struct range_query *query)
{
    const struct map_state *map = runtime_from_vm(query->vm)->map;
    for (int y = query->tiles.y0; y < query->tiles.y1; y++)
        for (int x = query->tiles.x0; x < query->tiles.x1; x++) {
            struct dm_object *turf = map_peek_turf(map, (struct tile_coordinates){x, y, query->origin.z});
            if (get_visual_integer(query->vm, atom_get_state(turf)->loc, VISUAL_LUMINOSITY) <= 0)
                return true;
        }
    return false;
}

static void add_visible_rings(struct range_query *query)
{
    g_autoptr(arena_type) arena = arena_create();
    query->settings.map.is_dark = !(query->flags & RANGE_LISTS_MOBS) && has_unlit_area(query);
    const struct sight_grid grid =
        sight_grid_create(arena, &query->settings, (struct point){query->origin.x, query->origin.y});
    fill_sight_grid(query, &grid);
    query->grid = &grid;
    add_rings(query);
    query->grid = nullptr;
}

/* The distance and the center may be in either order. */
static struct point read_range_arguments(struct range_query *query, const struct dm_arguments *arguments)
{
    struct dm_vm *vm = query->vm;
    struct point size = {};
    bool has_size = false;
    dm_value center = arguments->count < 2 ? arguments->usr : (dm_value){};
    for (uint32_t i = 0; i < arguments->count; i++) {
        if (dm_as_object(arguments->values[i]))
            center = arguments->values[i];
        else
            has_size |= runtime_parse_view(arguments->values[i], &size);
    }
    if (dm_as_instance(center, runtime_from_vm(vm)->types.client)) {
        has_size = has_size || runtime_parse_view(runtime_peek_var(vm, center, "view"), &size);
        center = runtime_peek_var(vm, center, "eye");
    }
    query->center = runtime_as_atom(vm, center);
    return has_size ? size : runtime_get_world_view(vm);
}

static void add_surroundings(struct range_query *query, struct dm_object *turf, struct point size)
{
    struct viewer_settings *viewer = &query->settings.viewer;
    if (query->flags & RANGE_USES_SIGHT)
        size =
            (struct point){viewer->view[0] = MIN(size.x, MAX_VIEW_SIZE), viewer->view[1] = MIN(size.y, MAX_VIEW_SIZE)};
    query->origin = turf_get_tile(turf);
    query->tiles =
        rect_intersect(rect_from_size(query->origin.x - size.x / 2, query->origin.y - size.y / 2, size.x, size.y),
                       map_get_tile_bounds(runtime_from_vm(query->vm)->map));
    if (rect_is_empty(query->tiles))
        return;
    if (query->flags & RANGE_USES_SIGHT)
        add_visible_rings(query);
    else
        add_rings(query);
}

static dm_value call_range(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    g_autoptr(GPtrArray) listed_areas = g_ptr_array_new();
    struct range_query query = {
        .vm = vm, .out = dm_list_create(vm, 0), .listed_areas = listed_areas, .flags = arguments->variant};
    const struct point size = read_range_arguments(&query, arguments);
    if (!query.center)
        return dm_from_list(query.out);
    const struct atom_state *center = atom_get_state(query.center);
    if (center->category == ATOM_MOB && !(query.flags & RANGE_LISTS_MOBS))
        runtime_read_mob_sight(vm, query.center, &query.settings.viewer);
    if (atom_is_movable(query.center) && !(query.flags & RANGE_EXCLUDES_CENTER))
        add_contents(&query, query.center, SEE_OBJS | SEE_MOBS);
    struct dm_object *loc = atom_is_movable(query.center) ? center->loc : query.center;
    if (atom_is_turf(loc)) {
        add_surroundings(&query, loc, size);
    } else if (loc) {
        add_atom(&query, loc);
        const struct dm_list *contents = atom_peek_contents(vm, loc);
        dm_list_get_length(vm, atom_peek_contents(vm, loc));
        for (uint32_t i = 0; i < contents->length; i++)
            add_atom(&query, dm_as_object(contents->items[i]));
    }
    return dm_from_list(query.out);
}

enum {
    VIEWERS = RANGE_USES_SIGHT | RANGE_LISTS_MOBS,
    HEARERS = VIEWERS | RANGE_IGNORES_INVISIBILITY,
};

const struct dm_module range_module = {
    .name = "<range>",
    .procs =
        (const struct dm_native_proc[]){
            {"range", .function = call_range},
            {"orange", .function = call_range, .variant = RANGE_EXCLUDES_CENTER},
            {"view", .function = call_range, .variant = RANGE_USES_SIGHT},
            {"oview", .function = call_range, .variant = RANGE_USES_SIGHT | RANGE_EXCLUDES_CENTER},
            {"viewers", .function = call_range, .variant = VIEWERS},
            {"oviewers", .function = call_range, .variant = VIEWERS + RANGE_EXCLUDES_CENTER},
            {"hearers", .function = call_range, .variant = HEARERS},
            {"ohearers", .function = call_range, .variant = HEARERS + RANGE_EXCLUDES_CENTER},
            {}},
};
