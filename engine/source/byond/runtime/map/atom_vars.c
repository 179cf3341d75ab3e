/* The native classes of /world, /atom and its kinds. */
#include "engine/dm/vm/heap.h"
#include "engine/source/byond/runtime/frames/frame_log.h"
#include "engine/source/byond/runtime/map/map.h"

/* The members of struct movable_bounds, as an array of floats. */
enum bounds_var { STEP_X, STEP_Y, BOUND_X, BOUND_Y, BOUND_WIDTH, BOUND_HEIGHT, STEP_SIZE, BOUNDS_VAR_COUNT };
enum { MAX_BOUND_PX = 16384, BOUNDS_CACHE_INDEX = 1 };

static float *get_bounds_member(struct movable_bounds *bounds, int variant)
{
    float *const pairs[] = {bounds->step, bounds->offset, bounds->size, &bounds->step_size};
    return pairs[variant / 2] + variant % 2;
}

static void set_bounds_member(struct movable_bounds *bounds, int variant, float number)
{
    const float minimum = variant == BOUND_WIDTH || variant == BOUND_HEIGHT ? 1 : -MAX_BOUND_PX;
    *get_bounds_member(bounds, variant) = fminf(fmaxf(isnan(number) ? 0 : number, minimum), MAX_BOUND_PX);
}

/* Parses "x1,y1 to x2,y2" or "width,height". */
static void parse_bounds_text(struct movable_bounds *bounds, dm_value value)
{
    if (!dm_as_string(value))
        return;
    g_auto(GStrv) fields = g_regex_split_simple(",|to", dm_as_string(value)->text, 0, 0);
    const guint count = g_strv_length(fields);
    for (int axis = 0; axis < 2 && (count == 2 || count == 4); axis++) {
        const float low = count == 4 ? (float)g_ascii_strtod(fields[axis], nullptr) - 1 : 0;
        set_bounds_member(bounds, BOUND_X + axis, low);
        set_bounds_member(bounds, BOUND_WIDTH + axis, (float)g_ascii_strtod(fields[count - 2 + axis], nullptr) - low);
    }
}

/* Returns null unless the project overrides the var. */
static dm_value peek_overridden_default(struct dm_vm *vm, const struct dm_class *class, const char *name)
{
    const struct dm_var *var = dm_type_find_var(vm->program, class->type, runtime_intern_name(vm, name));
    return var == var->declaration ? (dm_value){} : class->defaults[var->slot];
}

static const struct movable_bounds *get_default_bounds(struct dm_vm *vm, struct dm_class *class)
{
    static const char *const names[BOUNDS_VAR_COUNT] = {"step_x",      "step_y",       "bound_x",  "bound_y",
                                                        "bound_width", "bound_height", "step_size"};
    if (class->native_cache[BOUNDS_CACHE_INDEX])
        return class->native_cache[BOUNDS_CACHE_INDEX];
    const struct runtime *runtime = runtime_from_vm(vm);
    struct movable_bounds *bounds = class->native_cache[BOUNDS_CACHE_INDEX] = g_new(struct movable_bounds, 1);
    g_hash_table_add(runtime->map->default_bounds, bounds);
    *bounds = (struct movable_bounds){.size = {(float)runtime->icon_size[0], (float)runtime->icon_size[1]},
                                      .step_size = (float)runtime->icon_size[0]};
    parse_bounds_text(bounds, peek_overridden_default(vm, class, "bounds"));
    for (int variant = 0; variant < BOUNDS_VAR_COUNT; variant++) {
        const dm_value value = peek_overridden_default(vm, class, names[variant]);
        if (dm_is_number(value))
            set_bounds_member(bounds, variant, dm_to_number(value));
    }
    return bounds;
}

static void create_atom(struct dm_vm *vm, struct dm_object *atom)
{
    const struct runtime *runtime = runtime_from_vm(vm);
    const struct dm_type *type = atom->class->type;
    struct atom_state *state = atom_get_state(atom);
    if (dm_type_is_subtype(type, runtime->types.turf)) {
        state->category = ATOM_TURF;
    } else if (dm_type_is_subtype(type, runtime->types.area)) {
        state->category = ATOM_AREA;
        dm_retain(dm_from_object(atom));
    } else {
        state->category = dm_type_is_subtype(type, runtime->types.mob) ? ATOM_MOB : ATOM_OBJ;
        movable_get_state(atom)->bounds = *get_default_bounds(vm, dm_type_is_subtype(type, runtime->types.movable)
                                                                      ? atom->class
                                                                      : dm_get_class(vm, runtime->types.movable));
    }
    if (!state->is_being_replaced)
        invalidate_weak_list(vm, runtime->map->contents);
    runtime_mark_dirty(vm, atom);
}

static void construct_atom(struct dm_vm *vm, struct dm_object *atom, const struct dm_arguments *arguments)
{
    const dm_value location = peek_location_argument(arguments);
    struct dm_object *loc = runtime_as_atom(vm, location);
    if (atom_is_movable(atom) && loc)
        movable_set_loc(vm, atom, loc);
    else if (atom_is_movable(atom) && dm_as_instance(location, runtime_from_vm(vm)->types.pixloc))
        dm_set_var(vm, dm_from_object(atom), runtime_intern_name(vm, "pixloc"), location);
    else if (atom_get_state(atom)->category == ATOM_AREA && atom_is_turf(loc))
        turf_set_area(vm, loc, atom);
}

static void destroy_area(struct dm_vm *vm, struct dm_object *area)
{
    const struct map_state *map = runtime_from_vm(vm)->map;
    struct area_state *state = area_get_state(area);
    if (g_hash_table_lookup(map->mapped_areas, area->class->type) == area)
        g_hash_table_remove(map->mapped_areas, area->class->type);
    for (struct dm_object *turf; (turf = atom_peek_turf(vm, area));)
        turf_set_area(vm, turf, map_peek_area(vm, nullptr, nullptr));
    if (state->listing)
        dm_list_detach(vm, g_steal_pointer(&state->listing));
    dm_release(vm, dm_from_object(area));
}

static void destroy_atom(struct dm_vm *vm, struct dm_object *atom)
{
    const struct runtime *runtime = runtime_from_vm(vm);
    struct atom_state *state = atom_get_state(atom);
    if (runtime->is_closing || state->is_being_replaced)
        return;
    invalidate_weak_list(vm, runtime->map->contents);
    atom_clear_contents(vm, atom);
    if (state->contents)
        dm_list_detach(vm, g_steal_pointer(&state->contents));
    if (atom_is_movable(atom))
        movable_set_loc(vm, atom, nullptr);
    else if (state->category == ATOM_AREA)
        destroy_area(vm, atom);
    frame_log_forget_object(runtime->log, atom);
}

static void destroy_image(struct dm_vm *vm, struct dm_object *image)
{
    if (!runtime_from_vm(vm)->is_closing)
        frame_log_forget_object(runtime_from_vm(vm)->log, image);
}

static const struct dm_native_var *get_datum_tag_var(struct dm_vm *vm)
{
    const struct runtime *runtime = runtime_from_vm(vm);
    return dm_class_find_native_var(dm_get_class(vm, runtime->types.atom->parent), runtime->tag_slot);
}

static dm_value get_tag(struct dm_vm *vm, struct dm_object *object, [[maybe_unused]] int variant)
{
    const struct dm_native_var *var = get_datum_tag_var(vm);
    return var->get(vm, object, var->variant);
}

/* A tag is an id in the log. */
static void set_tag(struct dm_vm *vm, struct dm_object *object, [[maybe_unused]] int variant, dm_value value)
{
    const struct dm_native_var *var = get_datum_tag_var(vm);
    runtime_mark_dirty(vm, object);
    var->set(vm, object, var->variant, value);
}

static dm_value get_loc([[maybe_unused]] struct dm_vm *vm, struct dm_object *atom, [[maybe_unused]] int variant)
{
    return dm_retain(dm_from_object(atom_get_state(atom)->loc));
}

static void set_loc(struct dm_vm *vm, struct dm_object *atom, [[maybe_unused]] int variant, dm_value value)
{
    if (atom_is_movable(atom))
        movable_set_loc(vm, atom, runtime_as_atom(vm, value));
    else
        dm_raise(vm, "cannot change the loc of %s", atom->class->type->path);
}

static dm_value get_coordinate(struct dm_vm *vm, struct dm_object *atom, int axis)
{
    const bool is_contained = atom_is_movable(atom) && !atom_is_turf(atom_get_state(atom)->loc);
    struct dm_object *turf = is_contained ? nullptr : atom_peek_turf(vm, atom);
    return dm_from_number(turf ? (float)atom_get_state(turf)->tile[axis] : 0);
}

static void set_coordinate(struct dm_vm *vm, struct dm_object *atom, int axis, dm_value value)
{
    int tile[3];
    for (int i = 0; i < 3; i++)
        tile[i] = runtime_to_coordinate(dm_to_number(i == axis ? value : get_coordinate(vm, atom, i)));
    set_loc(
        vm, atom, 0,
        dm_from_object(map_peek_turf(runtime_from_vm(vm)->map, (struct tile_coordinates){tile[0], tile[1], tile[2]})));
}

static dm_value get_contents(struct dm_vm *vm, struct dm_object *atom, [[maybe_unused]] int variant)
{
    return dm_retain(dm_from_list(atom_peek_contents(vm, atom)));
}

static void set_contents(struct dm_vm *vm, struct dm_object *atom, [[maybe_unused]] int variant, dm_value value)
{
    runtime_assign_list(vm, atom_peek_contents(vm, atom), value);
}

static dm_value get_locs(struct dm_vm *vm, struct dm_object *movable, [[maybe_unused]] int variant)
{
    const struct movable_state *state = movable_get_state(movable);
    const struct rect tiles = state->covered_tiles;
    struct dm_list *locs = dm_list_create(vm, 1);
    for (int y = tiles.y0; y < tiles.y1; y++)
        for (int x = tiles.x0; x < tiles.x1; x++) {
            const struct tile_coordinates tile = {x, y, turf_get_tile(state->atom.loc).z};
            const struct dm_object *turf = map_peek_turf(runtime_from_vm(vm)->map, tile);
            if (turf)
                dm_list_append(vm, locs, dm_from_object(turf));
        }
    if (locs->length == 0 && state->atom.loc)
        dm_list_append(vm, locs, dm_from_object(state->atom.loc));
    return dm_from_list(locs);
}

static dm_value get_bounds_var([[maybe_unused]] struct dm_vm *vm, struct dm_object *movable, int variant)
{
    return dm_from_number(*get_bounds_member(&movable_get_state(movable)->bounds, variant));
}

static void set_bounds_var(struct dm_vm *vm, struct dm_object *movable, int variant, dm_value value)
{
    if (variant <= STEP_Y && runtime_from_vm(vm)->map->movement_mode == TILE_MOVEMENT_MODE)
        return;
    set_bounds_member(&movable_get_state(movable)->bounds, variant, dm_to_number(value));
    movable_update_bounds(vm, movable);
}

static dm_value get_bounds_text(struct dm_vm *vm, struct dm_object *movable, [[maybe_unused]] int variant)
{
    const struct movable_bounds *bounds = &movable_get_state(movable)->bounds;
    g_autofree char *text = g_strdup_printf("%g,%g to %g,%g", bounds->offset[0] + 1, bounds->offset[1] + 1,
                                            bounds->offset[0] + bounds->size[0], bounds->offset[1] + bounds->size[1]);
    return dm_create_string(vm, text);
}

static void set_bounds_text(struct dm_vm *vm, struct dm_object *movable, [[maybe_unused]] int variant, dm_value value)
{
    parse_bounds_text(&movable_get_state(movable)->bounds, value);
    movable_update_bounds(vm, movable);
}

static dm_value get_pixloc(struct dm_vm *vm, struct dm_object *atom, [[maybe_unused]] int variant)
{
    const struct pixel_box box = atom_get_box(vm, atom);
    return pixloc_create(vm, box.low, box.level);
}

/* Code written before BYOND 516 copies every var of a turf but `loc`, so only a movable atom is affected. */
static void set_pixloc(struct dm_vm *vm, struct dm_object *atom, [[maybe_unused]] int variant, dm_value value)
{
    if (!atom_is_movable(atom))
        return;
    const struct pixel_box box = value_get_box(vm, value);
    float step[2] = {};
    set_loc(vm, atom, 0, dm_from_object(movable_find_anchor(vm, atom, &box, step)));
    for (int axis = 0; axis < 2 && box.level; axis++)
        set_bounds_var(vm, atom, STEP_X + axis, dm_from_number(step[axis]));
}

static dm_value get_map_size(struct dm_vm *vm, [[maybe_unused]] struct dm_object *world, int axis)
{
    return dm_from_number((float)runtime_from_vm(vm)->map->size[axis]);
}

static void set_map_size(struct dm_vm *vm, [[maybe_unused]] struct dm_object *world, int axis, dm_value value)
{
    map_resize_axis(vm, axis, MAX(runtime_to_coordinate(dm_to_number(value)), 0));
}

static dm_value get_movement_mode(struct dm_vm *vm, [[maybe_unused]] struct dm_object *world,
                                  [[maybe_unused]] int variant)
{
    return dm_from_number((float)runtime_from_vm(vm)->map->movement_mode);
}

static void set_movement_mode(struct dm_vm *vm, [[maybe_unused]] struct dm_object *world, [[maybe_unused]] int variant,
                              dm_value value)
{
    const int mode = runtime_to_coordinate(dm_to_number(value));
    runtime_from_vm(vm)->map->movement_mode = (enum movement_mode)CLAMP(mode, 0, PIXEL_MOVEMENT_MODE);
}

static struct dm_list *peek_world_contents(struct dm_vm *vm, [[maybe_unused]] struct dm_object *world)
{
    return map_peek_world_contents(vm);
}

static dm_value get_world_contents(struct dm_vm *vm, struct dm_object *world, [[maybe_unused]] int variant)
{
    return dm_retain(dm_from_list(peek_world_contents(vm, world)));
}

static const struct dm_native_var WORLD_VARS[] = {
    {"maxx", get_map_size, set_map_size, 0},      {"maxy", get_map_size, set_map_size, 1},
    {"maxz", get_map_size, set_map_size, 2},      {"movement_mode", get_movement_mode, set_movement_mode, 0},
    {"contents", get_world_contents, nullptr, 0}, {},
};

static const struct dm_native_var TAG_VARS[] = {{"tag", get_tag, set_tag, 0}, {}};

static const struct dm_native_var ATOM_VARS[] = {
    {"loc", get_loc, set_loc, 0},
    {"x", get_coordinate, set_coordinate, 0},
    {"y", get_coordinate, set_coordinate, 1},
    {"z", get_coordinate, set_coordinate, 2},
    {"contents", get_contents, set_contents, 0},
    {"pixloc", get_pixloc, set_pixloc, 0},
    {"tag", get_tag, set_tag, 0},
    {},
};

static const struct dm_native_var MOVABLE_VARS[] = {
    {"locs", get_locs, nullptr, 0},
    {"step_x", get_bounds_var, set_bounds_var, STEP_X},
    {"step_y", get_bounds_var, set_bounds_var, STEP_Y},
    {"bound_x", get_bounds_var, set_bounds_var, BOUND_X},
    {"bound_y", get_bounds_var, set_bounds_var, BOUND_Y},
    {"bound_width", get_bounds_var, set_bounds_var, BOUND_WIDTH},
    {"bound_height", get_bounds_var, set_bounds_var, BOUND_HEIGHT},
    {"step_size", get_bounds_var, set_bounds_var, STEP_SIZE},
    {"bounds", get_bounds_text, set_bounds_text, 0},
    {},
};

static const char PRELUDE[] = {
#embed "atoms.dm" suffix(, 0)
};

const struct dm_module atom_module = {
    .name = "<atoms>",
    .prelude = PRELUDE,
    .classes =
        (const struct dm_native_class[]){
            {.path = "/world",
             .procs = (const struct dm_native_proc[]){{"Repop", .function = call_repopulate}, {}},
             .vars = WORLD_VARS,
             .peek_contents = peek_world_contents},
            {.path = "/atom",
             .vars = ATOM_VARS,
             .state_size = sizeof(struct movable_state),
             .ref_type = 2,
             .create = create_atom,
             .construct = construct_atom,
             .destroy = destroy_atom,
             .peek_contents = atom_peek_contents},
            {.path = "/atom/movable", .vars = MOVABLE_VARS},
            {.path = "/mob", .ref_type = 3},
            {.path = "/turf", .ref_type = 1, .reuse = turf_reuse, .intercept_deletion = turf_intercept_deletion},
            {.path = "/area", .state_size = sizeof(struct area_state), .ref_type = 4},
            {.path = "/image", .vars = TAG_VARS, .destroy = destroy_image},
            {}},
};
