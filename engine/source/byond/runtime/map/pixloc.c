/* /pixloc, and the procs that work on bounding boxes. */
#include "engine/dm/library/library.h"
#include "engine/source/byond/runtime/map/map.h"

static struct pixel_box *get_pixloc_box(struct dm_vm *vm, dm_value value)
{
    struct dm_object *object = dm_as_instance(value, runtime_from_vm(vm)->types.pixloc);
    return object ? dm_object_get_state(object) : nullptr;
}

dm_value pixloc_create(struct dm_vm *vm, const float position[static 2], int level)
{
    if (level < 1 || level > runtime_from_vm(vm)->map->size[2])
        return (dm_value){};
    const dm_value pixloc = dm_from_object(dm_object_allocate(vm, runtime_from_vm(vm)->types.pixloc));
    *get_pixloc_box(vm, pixloc) = (struct pixel_box){{position[0], position[1]}, {position[0], position[1]}, level};
    return pixloc;
}

struct pixel_box value_get_box(struct dm_vm *vm, dm_value value)
{
    const struct pixel_box *box = get_pixloc_box(vm, value);
    return box ? *box : atom_get_box(vm, runtime_as_atom(vm, value));
}

struct dm_object *movable_find_anchor(struct dm_vm *vm, struct dm_object *movable, const struct pixel_box *box,
                                      float step[static 2])
{
    const struct runtime *runtime = runtime_from_vm(vm);
    const struct rect tiles = pixel_box_get_tiles(vm, box);
    const int tile[] = {CLAMP(tiles.x0, 1, runtime->map->size[0]), CLAMP(tiles.y0, 1, runtime->map->size[1])};
    for (int axis = 0; axis < 2; axis++)
        step[axis] = box->low[axis] - (float)((tile[axis] - 1) * runtime->icon_size[axis]) -
                     movable_get_state(movable)->bounds.offset[axis];
    return map_peek_turf(runtime->map, (struct tile_coordinates){tile[0], tile[1], box->level});
}

enum pixloc_var { PIXLOC_X, PIXLOC_Y, PIXLOC_STEP_X, PIXLOC_STEP_Y, PIXLOC_Z, PIXLOC_LOC };

static float get_step_offset(const struct dm_vm *vm, const struct pixel_box *box, int axis)
{
    const float tile_size = (float)runtime_from_vm(vm)->icon_size[axis];
    return box->low[axis] - floorf(box->low[axis] / tile_size) * tile_size;
}

static dm_value get_pixloc_var(struct dm_vm *vm, struct dm_object *object, int variant)
{
    const struct pixel_box *box = dm_object_get_state(object);
    const struct rect tiles = pixel_box_get_tiles(vm, box);
    if (variant == PIXLOC_LOC)
        return dm_retain(dm_from_object(
            map_peek_turf(runtime_from_vm(vm)->map, (struct tile_coordinates){tiles.x0, tiles.y0, box->level})));
    if (variant == PIXLOC_Z)
        return dm_from_number((float)box->level);
    return dm_from_number(variant <= PIXLOC_Y ? box->low[variant] + 1 : get_step_offset(vm, box, variant % 2));
}

static void set_pixloc_var(struct dm_vm *vm, struct dm_object *object, int variant, dm_value value)
{
    struct pixel_box *box = dm_object_get_state(object);
    if (variant == PIXLOC_LOC) {
        const struct pixel_box turf = value_get_box(vm, value);
        for (int axis = 0; axis < 2; axis++)
            box->low[axis] = turf.low[axis] + get_step_offset(vm, box, axis);
        box->level = turf.level;
    } else if (variant == PIXLOC_Z) {
        box->level = runtime_to_coordinate(dm_to_number(value));
    } else {
        box->low[variant % 2] += dm_to_number(value) - dm_to_number(get_pixloc_var(vm, object, variant));
    }
    memcpy(box->high, box->low, sizeof box->high);
}

static dm_value compute_remainder(struct dm_vm *vm, const struct pixel_box *box, enum dm_operator operator,
                                  dm_value divisor)
{
    struct dm_vector vector = {{dm_to_number(divisor), dm_to_number(divisor)}, 2};
    dm_get_vector(vm, divisor, &vector);
    for (int axis = 0; axis < 2; axis++)
        vector.components[axis] = dm_to_number(
            dm_apply_binary(vm, operator, dm_from_number(box->low[axis]), dm_from_number(vector.components[axis])));
    return dm_create_vector(vm, &vector);
}

static bool apply_pixloc_operator(struct dm_vm *vm, enum dm_operator operator, [[maybe_unused]] bool is_compound,
                                  dm_value left, dm_value right, dm_value *result)
{
    const struct pixel_box *box = get_pixloc_box(vm, left), *other = get_pixloc_box(vm, right);
    struct dm_vector vector;
    if (box && other && operator == DM_OP_SUBTRACT) {
        vector = (struct dm_vector){{box->low[0] - other->low[0], box->low[1] - other->low[1]}, 2};
        *result = dm_create_vector(vm, &vector);
    } else if (box && other && (operator == DM_OP_EQUIVALENT || operator == DM_OP_NOT_EQUIVALENT)) {
        const bool is_equal =
            box->low[0] == other->low[0] && box->low[1] == other->low[1] && box->level == other->level;
        *result = dm_from_number(is_equal == (operator == DM_OP_EQUIVALENT));
    } else if (box && (operator == DM_OP_MODULO || operator == DM_OP_FLOAT_MODULO)) {
        *result = compute_remainder(vm, box, operator, right);
    } else if (box && (operator == DM_OP_ADD || operator == DM_OP_SUBTRACT) && dm_get_vector(vm, right, &vector)) {
        const float sign = operator == DM_OP_ADD ? 1 : -1;
        const float position[] = {box->low[0] + sign * vector.components[0], box->low[1] + sign * vector.components[1]};
        *result = pixloc_create(vm, position, box->level);
    } else {
        return false;
    }
    return true;
}

static void append_pixloc_text([[maybe_unused]] struct dm_vm *vm, struct dm_object *object, GString *out)
{
    const struct pixel_box *box = dm_object_get_state(object);
    g_string_append_printf(out, "pixloc(%g,%g,%d)", box->low[0] + 1, box->low[1] + 1, box->level);
}

/* Reads the arguments from `first_index` on as `count` numbers, where a vector stands for two. Returns
 * how many there were. */
static uint32_t read_numbers(struct dm_vm *vm, const struct dm_arguments *arguments, uint32_t first_index,
                             float *numbers, uint32_t count)
{
    uint32_t length = 0;
    for (uint32_t i = first_index; i < arguments->count && length < count; i++) {
        struct dm_vector vector;
        if (length + 1 < count && dm_get_vector(vm, arguments->values[i], &vector)) {
            numbers[length++] = vector.components[0];
            numbers[length++] = vector.components[1];
        } else {
            numbers[length++] = dm_to_number(arguments->values[i]);
        }
    }
    return length;
}

static dm_value call_pixloc(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    float numbers[3] = {};
    if (dm_is_number(dm_peek_argument(arguments, 0))) {
        read_numbers(vm, arguments, 0, numbers, 3);
        return pixloc_create(vm, (float[]){numbers[0] - 1, numbers[1] - 1}, runtime_to_coordinate(numbers[2]));
    }
    const struct pixel_box box = value_get_box(vm, dm_peek_argument(arguments, 0));
    read_numbers(vm, arguments, 1, numbers, 2);
    return pixloc_create(vm, (float[]){box.low[0] + numbers[0], box.low[1] + numbers[1]}, box.level);
}

static dm_value call_bound_pixloc(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    static const int low_sides[] = {DM_WEST, DM_SOUTH}, high_sides[] = {DM_EAST, DM_NORTH};
    const struct pixel_box box = value_get_box(vm, dm_peek_argument(arguments, 0));
    const int dir = runtime_get_integer_argument(arguments, 1);
    float position[2];
    for (int axis = 0; axis < 2; axis++) {
        position[axis] = dir & high_sides[axis] ? box.high[axis] : (box.low[axis] + box.high[axis]) / 2;
        if (dir & low_sides[axis])
            position[axis] = box.low[axis];
    }
    return pixloc_create(vm, position, box.level);
}

/* `reference` is the atom or pixloc that the numbers from `first_index` on are relative to. */
static struct pixel_box read_relative_box(struct dm_vm *vm, const struct dm_arguments *arguments, dm_value reference,
                                          uint32_t first_index)
{
    struct pixel_box box = value_get_box(vm, reference);
    const struct pixel_box *corner = get_pixloc_box(vm, dm_peek_argument(arguments, first_index));
    float numbers[4] = {};
    const bool is_distance = read_numbers(vm, arguments, first_index + (corner != nullptr), numbers, 4) == 1;
    for (int axis = 0; axis < 2; axis++) {
        if (corner) {
            box.low[axis] = fminf(box.low[axis], corner->low[axis]);
            box.high[axis] = fmaxf(box.high[axis], corner->low[axis]);
        }
        box.low[axis] += is_distance ? -numbers[0] : numbers[axis];
        box.high[axis] += is_distance ? numbers[0] : numbers[axis] + numbers[2 + axis];
    }
    return box;
}

/* The variant is true for obounds(). */
static dm_value call_bounds(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value first = dm_peek_argument(arguments, 0);
    const bool has_reference = runtime_as_atom(vm, first) || get_pixloc_box(vm, first);
    const dm_value reference = has_reference ? first : arguments->src;
    struct pixel_box box = read_relative_box(vm, arguments, reference, has_reference);
    float numbers[5];
    if (!has_reference && read_numbers(vm, arguments, 0, numbers, 5) == 5)
        box = (struct pixel_box){{numbers[0] - 1, numbers[1] - 1},
                                 {numbers[0] - 1 + numbers[2], numbers[1] - 1 + numbers[3]},
                                 runtime_to_coordinate(numbers[4])};
    struct dm_list *atoms = dm_list_create(vm, 0);
    map_list_overlaps(vm, &box, false, nullptr, atoms);
    const int64_t index = arguments->variant ? dm_list_find(vm, atoms, reference) : -1;
    if (index >= 0)
        dm_list_cut(vm, atoms, (uint32_t)index, (uint32_t)index + 1);
    return dm_from_list(atoms);
}

static dm_value call_bounds_dist(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct pixel_box first = value_get_box(vm, dm_peek_argument(arguments, 0));
    const struct pixel_box second = value_get_box(vm, dm_peek_argument(arguments, 1));
    if (first.level == 0 || first.level != second.level)
        return dm_from_number(INFINITY);
    float distance = -INFINITY;
    for (int axis = 0; axis < 2; axis++)
        distance = fmaxf(distance, fmaxf(first.low[axis] - second.high[axis], second.low[axis] - first.high[axis]));
    return dm_from_number(distance);
}

const struct dm_module pixloc_module = {
    .name = "<pixloc>",
    .prelude = "/pixloc\n\tvar/x\n\tvar/y\n\tvar/z\n\tvar/step_x\n\tvar/step_y\n\tvar/turf/loc\n",
    .procs = (const struct dm_native_proc[]){{"pixloc", .function = call_pixloc},
                                             {"bound_pixloc", .function = call_bound_pixloc},
                                             {"bounds", .function = call_bounds},
                                             {"obounds", .function = call_bounds, .variant = true},
                                             {"bounds_dist", .function = call_bounds_dist},
                                             {}},
    .classes =
        (const struct dm_native_class[]){
            {.path = "/pixloc",
             .vars = (const struct dm_native_var[]){{"x", get_pixloc_var, set_pixloc_var, PIXLOC_X},
                                                    {"y", get_pixloc_var, set_pixloc_var, PIXLOC_Y},
                                                    {"z", get_pixloc_var, set_pixloc_var, PIXLOC_Z},
                                                    {"step_x", get_pixloc_var, set_pixloc_var, PIXLOC_STEP_X},
                                                    {"step_y", get_pixloc_var, set_pixloc_var, PIXLOC_STEP_Y},
                                                    {"loc", get_pixloc_var, set_pixloc_var, PIXLOC_LOC},
                                                    {}},
             .state_size = sizeof(struct pixel_box),
             .append_text = append_pixloc_text,
             .apply_operator = apply_pixloc_operator},
            {}},
};
