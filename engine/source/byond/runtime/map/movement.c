/* The natives behind Move(), step() and walk(), and the procs that find turfs. */
#include "engine/dm/vm/heap.h"
#include "engine/source/byond/runtime/map/map.h"

#include <stdlib.h>

static struct dm_object *peek_atom_argument(struct dm_vm *vm, const struct dm_arguments *arguments, uint32_t index)
{
    return runtime_as_atom(vm, dm_peek_argument(arguments, index));
}

/* Returns the turf of an atom or a pixloc, or null. */
static struct dm_object *peek_turf_argument(struct dm_vm *vm, const struct dm_arguments *arguments, uint32_t index)
{
    const dm_value value = dm_peek_argument(arguments, index);
    struct dm_object *atom = runtime_as_atom(vm, value);
    if (atom || !dm_as_object(value))
        return atom_peek_turf(vm, atom);
    const bool has_loc = dm_as_instance(value, runtime_from_vm(vm)->types.pixloc) ||
                         dm_as_instance(value, runtime_from_vm(vm)->types.image);
    return has_loc ? atom_peek_turf(vm, runtime_as_atom(vm, runtime_peek_var(vm, value, "loc"))) : nullptr;
}

static struct tile_coordinates offset_tile(struct tile_coordinates tile, int dir)
{
    return (struct tile_coordinates){tile.x + !!(dir & DM_EAST) - !!(dir & DM_WEST),
                                     tile.y + !!(dir & DM_NORTH) - !!(dir & DM_SOUTH),
                                     tile.z + !!(dir & DM_UP) - !!(dir & DM_DOWN)};
}

static int offset_to_dir(float east, float north)
{
    return (east > 0) * DM_EAST | (east < 0) * DM_WEST | (north > 0) * DM_NORTH | (north < 0) * DM_SOUTH;
}

static dm_value get_turf_value(struct dm_vm *vm, struct tile_coordinates tile)
{
    return dm_retain(dm_from_object(map_peek_turf(runtime_from_vm(vm)->map, tile)));
}

static struct tile_coordinates read_tile_arguments(const struct dm_arguments *arguments)
{
    return (struct tile_coordinates){runtime_get_integer_argument(arguments, 0),
                                     runtime_get_integer_argument(arguments, 1),
                                     runtime_get_integer_argument(arguments, 2)};
}

static dm_value call_locate(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    /* locate(Type, Container) is an undocumented form of `locate(Type) in Container`. */
    if (arguments->count == 2 && dm_is_null(arguments->values[1]))
        return (dm_value){};
    if (arguments->count < 3)
        return dm_locate_in(vm, dm_peek_argument(arguments, 0), dm_peek_argument(arguments, 1));
    return get_turf_value(vm, read_tile_arguments(arguments));
}

static dm_value call_get_step(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_object *turf = peek_turf_argument(vm, arguments, 0);
    return turf ? get_turf_value(vm, offset_tile(turf_get_tile(turf), runtime_get_integer_argument(arguments, 1)))
                : (dm_value){};
}

static dm_value call_get_dir(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct dm_type *pixloc = runtime_from_vm(vm)->types.pixloc;
    struct pixel_box boxes[2];
    for (uint32_t i = 0; i < 2; i++) {
        const dm_value value = dm_peek_argument(arguments, i);
        boxes[i] = dm_as_instance(value, pixloc) ? value_get_box(vm, value)
                                                 : atom_get_box(vm, peek_turf_argument(vm, arguments, i));
    }
    if (boxes[0].level == 0 || boxes[1].level == 0)
        return dm_from_number(0);
    return dm_from_number((float)offset_to_dir(boxes[1].low[0] - boxes[0].low[0], boxes[1].low[1] - boxes[0].low[1]));
}

static int get_tile_distance(struct tile_coordinates from, struct tile_coordinates to)
{
    return MAX(MAX(abs(from.x - to.x), abs(from.y - to.y)), abs(from.z - to.z));
}

static dm_value call_get_dist(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_object *from = peek_turf_argument(vm, arguments, 0), *to = peek_turf_argument(vm, arguments, 1);
    if (!from || !to)
        return dm_from_number(INFINITY);
    if (arguments->values[0].bits == arguments->values[1].bits)
        return dm_from_number(-1);
    return dm_from_number((float)get_tile_distance(turf_get_tile(from), turf_get_tile(to)));
}

static bool read_block_corners(struct dm_vm *vm, const struct dm_arguments *arguments, int corners[static 2][3])
{
    const bool has_numbers = dm_is_number(dm_peek_argument(arguments, 0));
    for (uint32_t i = 0; i < 6; i++) {
        struct dm_object *turf = has_numbers ? nullptr : peek_turf_argument(vm, arguments, i / 3);
        if (!has_numbers && !turf)
            return false;
        const uint32_t index = dm_is_null(dm_peek_argument(arguments, i)) ? i % 3 : i;
        corners[i / 3][i % 3] =
            turf ? atom_get_state(turf)->tile[i % 3] : runtime_get_integer_argument(arguments, index);
    }
    return true;
}

static dm_value call_block(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct map_state *map = runtime_from_vm(vm)->map;
    struct dm_list *turfs = dm_list_create(vm, 0);
    int corners[2][3], low[3], high[3];
    if (!read_block_corners(vm, arguments, corners))
        return dm_from_list(turfs);
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = MAX(MIN(corners[0][axis], corners[1][axis]), 1);
        high[axis] = MIN(MAX(corners[0][axis], corners[1][axis]), map->size[axis]);
    }
    for (int z = low[2]; z <= high[2]; z++)
        for (int y = low[1]; y <= high[1]; y++)
            for (int x = low[0]; x <= high[0]; x++)
                dm_list_append_owned(vm, turfs, get_turf_value(vm, (struct tile_coordinates){x, y, z}));
    dm_account_work(vm, turfs->length);
    return dm_from_list(turfs);
}

static bool is_dense(struct dm_vm *vm, struct dm_object *atom)
{
    return dm_is_true(visual_peek_var(vm, atom, VISUAL_DENSITY));
}

static bool is_passable(struct dm_vm *vm, struct dm_object *walker, struct tile_coordinates tile)
{
    struct dm_object *turf = map_peek_turf(runtime_from_vm(vm)->map, tile);
    if (!turf || !is_dense(vm, walker))
        return turf != nullptr;
    const struct dm_list *contents = atom_get_state(turf)->contents;
    for (uint32_t i = 0; contents && i < contents->length; i++)
        if (dm_as_object(contents->items[i]) != walker && is_dense(vm, dm_as_object(contents->items[i])))
            return false;
    return !is_dense(vm, turf);
}

static const int DIRECTIONS[] = {DM_NORTH,           DM_SOUTH,           DM_EAST,           DM_WEST, DM_NORTH | DM_EAST,
                                 DM_NORTH | DM_WEST, DM_SOUTH | DM_EAST, DM_SOUTH | DM_WEST};

/* The number of steps from each tile of `box` to the target, plus one; 0 if it is not reached. */
struct distance_field {
    struct rect box;
    int *distances;
};

static int *get_distance_cell(const struct distance_field *field, struct tile_coordinates tile)
{
    if (!rect_contains_point(field->box, tile.x, tile.y))
        return nullptr;
    return &field->distances[(tile.y - field->box.y0) * rect_get_width(field->box) + tile.x - field->box.x0];
}

/* Searches breadth-first from `target` until it reaches `start`. */
static void fill_distances(struct dm_vm *vm, const struct distance_field *field, struct dm_object *walker,
                           struct tile_coordinates start, struct tile_coordinates target)
{
    g_autofree struct tile_coordinates *queue = g_new(struct tile_coordinates, rect_get_area(field->box));
    size_t length = 1;
    queue[0] = target;
    *get_distance_cell(field, target) = 1;
    for (size_t head = 0; head < length && !*get_distance_cell(field, start); head++)
        for (size_t i = 0; i < G_N_ELEMENTS(DIRECTIONS); i++) {
            const struct tile_coordinates tile = offset_tile(queue[head], DIRECTIONS[i]);
            int *cell = get_distance_cell(field, tile);
            if (!cell || *cell || !(get_tile_distance(tile, start) == 0 || is_passable(vm, walker, tile)))
                continue;
            *cell = *get_distance_cell(field, queue[head]) + 1;
            queue[length++] = tile;
        }
    dm_account_work(vm, length * G_N_ELEMENTS(DIRECTIONS));
}

static int get_squared_distance(struct tile_coordinates from, struct tile_coordinates to)
{
    return (from.x - to.x) * (from.x - to.x) + (from.y - to.y) * (from.y - to.y);
}

/* Among the steps that shorten the path, returns the one that ends nearest to `target`. */
static int choose_next_dir(const struct distance_field *field, struct tile_coordinates tile,
                           struct tile_coordinates target)
{
    int best_dir = 0, best_distance = INT32_MAX;
    for (size_t i = 0; i < G_N_ELEMENTS(DIRECTIONS); i++) {
        const struct tile_coordinates next = offset_tile(tile, DIRECTIONS[i]);
        const int *cell = get_distance_cell(field, next);
        if (cell && *cell == *get_distance_cell(field, tile) - 1 &&
            get_squared_distance(next, target) < best_distance) {
            best_dir = DIRECTIONS[i];
            best_distance = get_squared_distance(next, target);
        }
    }
    return best_dir;
}

static dm_value call_get_steps_to(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_object *walker = peek_atom_argument(vm, arguments, 0);
    struct dm_object *from = peek_turf_argument(vm, arguments, 0), *to = peek_turf_argument(vm, arguments, 1);
    if (!walker || !from || !to)
        return (dm_value){};
    struct tile_coordinates tile = turf_get_tile(from);
    const struct tile_coordinates target = turf_get_tile(to);
    const struct point view = runtime_get_world_view(vm);
    const int min_distance = MAX(runtime_get_integer_argument(arguments, 2), 0), max_distance = MAX(view.x, view.y) - 1;
    if (tile.z != target.z || get_tile_distance(tile, target) <= min_distance ||
        get_tile_distance(tile, target) > max_distance)
        return (dm_value){};
    const struct rect box = rect_inflate(rect_from_size(tile.x, tile.y, 1, 1), max_distance);
    g_autofree int *distances = g_new0(int, rect_get_area(box));
    const struct distance_field field = {box, distances};
    fill_distances(vm, &field, walker, tile, target);
    if (!*get_distance_cell(&field, tile))
        return (dm_value){};
    struct dm_list *steps = dm_list_create(vm, 0);
    while (get_tile_distance(tile, target) > min_distance) {
        const int dir = choose_next_dir(&field, tile, target);
        dm_list_append(vm, steps, dm_from_number((float)dir));
        tile = offset_tile(tile, dir);
    }
    return dm_from_list(steps);
}

static dm_value call_get_step_away(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    enum { DEFAULT_MAX_DISTANCE = 5 };
    struct dm_object *walker = peek_atom_argument(vm, arguments, 0);
    struct dm_object *from = peek_turf_argument(vm, arguments, 0), *to = peek_turf_argument(vm, arguments, 1);
    const int max_distance = runtime_get_integer_argument(arguments, 2);
    if (!walker || !from || !to ||
        get_tile_distance(turf_get_tile(from), turf_get_tile(to)) >
            (max_distance ? max_distance : DEFAULT_MAX_DISTANCE))
        return dm_from_number(0);
    const struct tile_coordinates start = turf_get_tile(from), target = turf_get_tile(to);
    const struct tile_coordinates direct =
        offset_tile(start, offset_to_dir((float)(start.x - target.x), (float)(start.y - target.y)));
    if (from != to && is_passable(vm, walker, direct))
        return get_turf_value(vm, direct);
    struct tile_coordinates best = start;
    for (size_t i = 0; i < G_N_ELEMENTS(DIRECTIONS); i++) {
        const struct tile_coordinates tile = offset_tile(start, DIRECTIONS[i]);
        if (get_squared_distance(tile, target) > get_squared_distance(best, target) && is_passable(vm, walker, tile))
            best = tile;
    }
    return get_tile_distance(best, start) ? get_turf_value(vm, best) : dm_from_number(0);
}

static bool is_tile_aligned(const struct dm_vm *vm, const struct pixel_box *box)
{
    for (int axis = 0; axis < 2; axis++) {
        const float tile_size = (float)runtime_from_vm(vm)->icon_size[axis];
        if (fmodf(box->low[axis], tile_size) != 0 || fmodf(box->high[axis], tile_size) != 0)
            return false;
    }
    return true;
}

static bool is_locked_to_tiles(struct dm_vm *vm, struct dm_object *movable)
{
    const int flags = runtime_to_coordinate(dm_to_number(visual_peek_var(vm, movable, VISUAL_APPEARANCE_FLAGS)));
    return runtime_from_vm(vm)->map->movement_mode == TILE_MOVEMENT_MODE || (flags & TILE_MOVER);
}

/* _moves_by_tile(movable, speed) */
static dm_value call_moves_by_tile(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_object *movable = runtime_as_movable(vm, dm_peek_argument(arguments, 0));
    if (!movable)
        return dm_from_number(0);
    const float speed = dm_to_number(dm_peek_argument(arguments, 1));
    return dm_from_number(is_locked_to_tiles(vm, movable) || !atom_is_turf(atom_get_state(movable)->loc) ||
                          (speed != 0 ? speed : movable_get_state(movable)->bounds.step_size) ==
                              (float)runtime_from_vm(vm)->icon_size[0]);
}

/* _is_checked_by_turf(movable): whether a turf's Enter() and Exit() call its Cross() and Uncross(). */
static dm_value call_is_checked_by_turf(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct pixel_box box = atom_get_box(vm, peek_atom_argument(vm, arguments, 0));
    return dm_from_number(runtime_from_vm(vm)->map->movement_mode == LEGACY_MOVEMENT_MODE && is_tile_aligned(vm, &box));
}

/* A move of `movable`, read from the arguments (movable, new_loc, step_x, step_y). */
struct move {
    struct dm_object *movable, *destination;
    struct pixel_box from, to;
    float step[2];
    float length; /* of a slide, in pixels along its longer axis; 0 for a jump */
    bool is_by_tile;
};

static bool read_move(struct dm_vm *vm, const struct dm_arguments *arguments, struct move *move)
{
    *move = (struct move){.movable = runtime_as_movable(vm, dm_peek_argument(arguments, 0)),
                          .destination = peek_atom_argument(vm, arguments, 1)};
    if (!move->movable)
        return false;
    const bool is_locked = is_locked_to_tiles(vm, move->movable);
    for (uint32_t axis = 0; axis < 2 && !is_locked; axis++)
        move->step[axis] = fminf(fmaxf(dm_to_number(dm_peek_argument(arguments, 2 + axis)), -INT16_MAX), INT16_MAX);
    move->from = atom_get_box(vm, move->movable);
    move->to = movable_get_box_at(vm, move->movable, move->destination, move->step);
    const int *tile_size = runtime_from_vm(vm)->icon_size;
    const float length = fmaxf(fabsf(move->to.low[0] - move->from.low[0]), fabsf(move->to.low[1] - move->from.low[1]));
    const float max_length =
        fmaxf(movable_get_state(move->movable)->bounds.step_size, (float)MAX(tile_size[0], tile_size[1]));
    if (move->from.level && move->from.level == move->to.level && length <= max_length)
        move->length = length;
    move->is_by_tile = is_locked || (is_tile_aligned(vm, &move->from) && is_tile_aligned(vm, &move->to));
    return true;
}

static struct pixel_box get_box_along(const struct move *move, float distance)
{
    if (move->is_by_tile || distance >= move->length)
        return move->to;
    struct pixel_box box = move->from;
    for (int axis = 0; axis < 2; axis++) {
        const float offset = roundf((move->to.low[axis] - move->from.low[axis]) * distance / move->length);
        box.low[axis] += offset;
        box.high[axis] += offset;
    }
    return box;
}

/* _get_move_dir(movable, new_loc, step_x, step_y): 0 for a jump. */
static dm_value call_get_move_dir(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct move move;
    if (!read_move(vm, arguments, &move) || move.length == 0)
        return dm_from_number(0);
    return dm_from_number((float)offset_to_dir(move.to.low[0] - move.from.low[0], move.to.low[1] - move.from.low[1]));
}

/* _list_overlaps(movable, loc, step_x, step_y): the turfs, areas and movables that it overlaps there. */
static dm_value call_list_overlaps(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_list *atoms = dm_list_create(vm, 0);
    struct move move;
    if (read_move(vm, arguments, &move))
        map_list_overlaps(vm, &move.to, true, move.movable, atoms);
    return dm_from_list(atoms);
}

/* _list_contacts(movable, new_loc, step_x, step_y): maps each atom that the move touches to the distance
 * at which it first does, in that order. `world` stands for the edge of the map. */
static dm_value call_list_contacts(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_list *contacts = dm_list_create(vm, 0);
    struct move move;
    if (!read_move(vm, arguments, &move) || move.to.level == 0)
        return dm_from_list(contacts);
    struct dm_list *overlaps = dm_list_create(vm, 0);
    const int last_distance = move.is_by_tile ? 1 : MAX((int)ceilf(move.length), 1);
    for (int distance = 1; distance <= last_distance && !vm->has_error; distance++) {
        const struct pixel_box box = get_box_along(&move, (float)distance);
        dm_list_cut(vm, overlaps, 0, overlaps->length);
        map_list_overlaps(vm, &box, true, move.movable, overlaps);
        if (move.length > 0 && !rect_contains_rect(rect_union(map_get_tile_bounds(runtime_from_vm(vm)->map),
                                                              pixel_box_get_tiles(vm, &move.from)),
                                                   pixel_box_get_tiles(vm, &box)))
            dm_list_append(vm, overlaps, vm->world);
        for (uint32_t i = 0; i < overlaps->length; i++)
            if (dm_is_null(dm_list_get_associated(vm, contacts, overlaps->items[i])))
                dm_list_set_associated(vm, contacts, overlaps->items[i], dm_from_number((float)distance));
    }
    dm_release(vm, dm_from_list(overlaps));
    return dm_from_list(contacts);
}

/* _complete_move(movable, new_loc, step_x, step_y, max_distance): returns what Move() does. */
static dm_value call_complete_move(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct move move;
    if (!read_move(vm, arguments, &move) || !move.destination)
        return dm_from_number(0);
    const bool is_slide = move.length > 0 && !move.is_by_tile;
    const float distance = fminf(dm_to_number(dm_peek_argument(arguments, 4)), move.length);
    if (is_slide) {
        const struct pixel_box box = get_box_along(&move, distance);
        move.destination = movable_find_anchor(vm, move.movable, &box, move.step);
    }
    movable_set_loc(vm, move.movable, move.destination);
    memcpy(movable_get_state(move.movable)->bounds.step, move.step, sizeof move.step);
    movable_update_bounds(vm, move.movable);
    return dm_from_number(is_slide ? distance : 1);
}

/* _get_walk_id(movable, should_stop): a walk continues for as long as the id is unchanged. */
static dm_value call_get_walk_id(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    enum { WALK_ID_COUNT = 1 << 24 };
    struct dm_object *movable = runtime_as_movable(vm, dm_peek_argument(arguments, 0));
    if (!movable)
        return (dm_value){};
    movable_get_state(movable)->walk_id += dm_is_true(dm_peek_argument(arguments, 1));
    return dm_from_number((float)(movable_get_state(movable)->walk_id % WALK_ID_COUNT));
}

static const char PRELUDE[] = {
#embed "movement.dm" suffix(, 0)
};

const struct dm_module movement_module = {
    .name = "<movement>",
    .prelude = PRELUDE,
    .procs = (const struct dm_native_proc[]){{"locate", .function = call_locate},
                                             {"block", .function = call_block},
                                             {"get_step", .function = call_get_step},
                                             {"get_dir", .function = call_get_dir},
                                             {"get_dist", .function = call_get_dist},
                                             {"get_steps_to", .function = call_get_steps_to},
                                             {"get_step_away", .function = call_get_step_away},
                                             {"_moves_by_tile", .function = call_moves_by_tile},
                                             {"_is_checked_by_turf", .function = call_is_checked_by_turf},
                                             {"_get_move_dir", .function = call_get_move_dir},
                                             {"_list_overlaps", .function = call_list_overlaps},
                                             {"_list_contacts", .function = call_list_contacts},
                                             {"_complete_move", .function = call_complete_move},
                                             {"_get_walk_id", .function = call_get_walk_id},
                                             {}},
};
