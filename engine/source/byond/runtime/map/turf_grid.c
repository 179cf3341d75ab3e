/* Creates, replaces and deletes the turfs of the map. */
#include "engine/base/limits.h"
#include "engine/source/byond/runtime/map/map.h"

struct map_state *map_create(void)
{
    struct map_state *map = g_new0(struct map_state, 1);
    map->mapped_areas = g_hash_table_new(nullptr, nullptr);
    map->default_bounds = g_hash_table_new_full(nullptr, nullptr, g_free, nullptr);
    return map;
}

void map_destroy(struct map_state *map)
{
    g_hash_table_unref(map->default_bounds);
    g_hash_table_unref(map->mapped_areas);
    g_free(map->turfs);
    g_free(map);
}

/* Returns the type in the var `name` of the world, or `base` if it is not a subtype of that. */
static const struct dm_type *get_default_type(struct dm_vm *vm, const char *name, const struct dm_type *base)
{
    const dm_value value = runtime_peek_var(vm, vm->world, name);
    const struct dm_type *type = dm_get_kind(value) == DM_KIND_TYPE ? dm_get_pointer(value) : nullptr;
    return type && dm_type_is_subtype(type, base) ? type : base;
}

const struct dm_type *map_get_default_turf_type(struct dm_vm *vm)
{
    return get_default_type(vm, "turf", runtime_from_vm(vm)->types.turf);
}

struct dm_object *map_peek_area(struct dm_vm *vm, const struct dm_type *type, struct dm_list *created)
{
    const struct runtime *runtime = runtime_from_vm(vm);
    if (!type)
        type = get_default_type(vm, "area", runtime->types.area);
    struct dm_object *area = g_hash_table_lookup(runtime->map->mapped_areas, type);
    if (area)
        return area;
    area = dm_object_allocate(vm, type);
    g_hash_table_insert(runtime->map->mapped_areas, (void *)(uintptr_t)type, area);
    atom_get_state(area)->needs_new_call = true;
    if (created)
        dm_list_append(vm, created, dm_from_object(area));
    /* An area holds a reference to itself. */
    dm_release(vm, dm_from_object(area));
    return area;
}

struct dm_object *map_add_turf(struct dm_vm *vm, const struct dm_type *type, struct tile_coordinates tile,
                               struct dm_object *area)
{
    const struct map_state *map = runtime_from_vm(vm)->map;
    struct dm_object *turf = map->turfs[map_tile_to_index(map, tile)] = dm_object_allocate(vm, type);
    struct atom_state *state = atom_get_state(turf);
    memcpy(state->tile, (uint16_t[]){(uint16_t)tile.x, (uint16_t)tile.y, (uint16_t)tile.z}, sizeof state->tile);
    state->needs_new_call = true;
    turf_set_area(vm, turf, area);
    return turf;
}

void map_add_default_turfs(struct dm_vm *vm, struct dm_list *created)
{
    const struct map_state *map = runtime_from_vm(vm)->map;
    const struct dm_type *type = map_get_default_turf_type(vm);
    struct dm_object *area = nullptr;
    for (int index = 0; index < (int)map_get_turf_count(map) && !dm_vm_get_fatal_error(vm); index++) {
        if (map->turfs[index])
            continue;
        if (!area)
            area = map_peek_area(vm, nullptr, created);
        const int row = index / map->size[0];
        const struct tile_coordinates tile = {index % map->size[0] + 1, row % map->size[1] + 1, row / map->size[1] + 1};
        dm_list_append(vm, created, dm_from_object(map_add_turf(vm, type, tile, area)));
    }
}

/* Calls the proc `name` of `atom` unless it is the built-in one. */
static void call_override(struct dm_vm *vm, struct dm_object *atom, const char *name, uint32_t argument_count)
{
    const struct dm_proc *proc = dm_type_find_proc(vm->program, atom->class->type, name);
    const dm_value loc = dm_from_object(atom_get_state(atom)->loc);
    const struct dm_arguments arguments = {.src = dm_from_object(atom), .values = &loc, .count = argument_count};
    if (proc && !proc->is_built_in)
        dm_release(vm, dm_call_proc(vm, proc, &arguments));
}

void map_call_new(struct dm_vm *vm, struct dm_list *atoms)
{
    const char *name = runtime_intern_name(vm, "New");
    for (uint32_t i = 0; i < atoms->length && !vm->has_error; i++) {
        struct dm_object *atom = runtime_as_atom(vm, atoms->items[i]);
        if (atom && atom_get_state(atom)->needs_new_call) {
            atom_get_state(atom)->needs_new_call = false;
            call_override(vm, atom, name, 1);
        }
        /* An atom that deletes itself in New() is then found without a search. */
        dm_store_owned(vm, &atoms->items[i], (dm_value){});
    }
}

static void delete_turf(struct dm_vm *vm, struct dm_object *turf)
{
    struct atom_state *state = atom_get_state(turf);
    invalidate_weak_list(vm, area_get_state(state->loc)->listing);
    state->loc = nullptr;
    state->tile[2] = 0;
    dm_destroy(vm, dm_from_object(turf));
    dm_release(vm, dm_from_object(turf));
}

static bool check_size(struct dm_vm *vm, const int size[static 3])
{
    if (size[0] <= LIMIT_MAP_SIDE && size[1] <= LIMIT_MAP_SIDE && size[2] <= LIMIT_MAP_LEVELS &&
        size[0] * size[1] * size[2] <= LIMIT_MAP_TILES)
        return true;
    dm_raise_fatal(vm, "the map would be %d x %d x %d tiles; the limit is %d x %d x %d, and %d million in total",
                   size[0], size[1], size[2], LIMIT_MAP_SIDE, LIMIT_MAP_SIDE, LIMIT_MAP_LEVELS,
                   LIMIT_MAP_TILES / 1000000);
    return false;
}

static bool is_within_size(struct dm_object *turf, const int size[static 3])
{
    const uint16_t *tile = atom_get_state(turf)->tile;
    return tile[0] <= size[0] && tile[1] <= size[1] && tile[2] <= size[2];
}

bool map_set_size(struct dm_vm *vm, const int size[static 3])
{
    struct map_state *map = runtime_from_vm(vm)->map;
    const uint32_t previous_count = map_get_turf_count(map);
    if (!check_size(vm, size))
        return false;
    for (uint32_t i = 0; i < previous_count; i++)
        if (map->turfs[i] && !is_within_size(map->turfs[i], size))
            atom_clear_contents(vm, map->turfs[i]);
    g_autofree struct dm_object **previous = map->turfs;
    memcpy(map->size, size, sizeof map->size);
    map->turfs = g_new0(struct dm_object *, map_get_turf_count(map));
    for (uint32_t i = 0; i < previous_count; i++)
        if (previous[i])
            area_get_state(atom_get_state(previous[i])->loc)->turf_end = 0;
    for (uint32_t i = 0; i < previous_count; i++) {
        if (!previous[i] || !is_within_size(previous[i], size))
            continue;
        map->turfs[map_tile_to_index(map, turf_get_tile(previous[i]))] = previous[i];
        turf_set_area(vm, previous[i], atom_get_state(previous[i])->loc);
    }
    for (uint32_t i = 0; i < previous_count; i++)
        if (previous[i] && !is_within_size(previous[i], size))
            delete_turf(vm, previous[i]);
    dm_account_work(vm, previous_count);
    return true;
}

/* Calls Del() on the turfs outside `size`, which remain until the map is resized. */
static void call_del_outside(struct dm_vm *vm, const int size[static 3])
{
    const struct map_state *map = runtime_from_vm(vm)->map;
    const char *name = runtime_intern_name(vm, "Del");
    /* Del() may itself resize the map, so the count is read in each iteration. */
    for (uint32_t i = 0; i < map_get_turf_count(map) && !vm->has_error; i++) {
        struct dm_object *turf = map->turfs[i];
        if (!turf || is_within_size(turf, size) || atom_get_state(turf)->is_being_replaced)
            continue;
        dm_retain(dm_from_object(turf));
        atom_get_state(turf)->is_being_replaced = true;
        call_override(vm, turf, name, 0);
        if (!turf->is_deleted)
            atom_get_state(turf)->is_being_replaced = false;
        dm_release(vm, dm_from_object(turf));
    }
}

void map_resize_axis(struct dm_vm *vm, int axis, int length)
{
    const struct map_state *map = runtime_from_vm(vm)->map;
    int size[3];
    for (int i = 0; i < 3; i++)
        size[i] = i == axis ? length : MAX(map->size[i], length > 0);
    if (length < map->size[axis])
        call_del_outside(vm, size);
    if (length == map->size[axis] || !map_set_size(vm, size))
        return;
    struct dm_list *created = dm_list_create(vm, 0);
    map_add_default_turfs(vm, created);
    for (uint32_t i = 0; i < created->length && !vm->has_error; i++)
        if (dm_as_object(created->items[i]))
            dm_run_initializers(vm, dm_as_object(created->items[i]), nullptr);
    map_call_new(vm, created);
    dm_release(vm, dm_from_list(created));
}

static void reset_turf(struct dm_vm *vm, struct dm_object *turf, const struct dm_type *type)
{
    struct atom_state *state = atom_get_state(turf);
    state->is_being_replaced = true;
    dm_object_reset(vm, turf, type);
    state->is_being_replaced = state->needs_new_call = false;
}

struct dm_object *turf_reuse(struct dm_vm *vm, const struct dm_type *type, const struct dm_arguments *arguments)
{
    struct dm_object *turf = runtime_as_atom(vm, peek_location_argument(arguments));
    if (!atom_is_turf(turf)) {
        dm_raise(vm, "bad loc: new %s needs the turf to replace", type->path);
        return nullptr;
    }
    struct atom_state *state = atom_get_state(turf);
    if (!state->is_being_replaced) {
        state->is_being_replaced = true;
        call_override(vm, turf, runtime_intern_name(vm, "Del"), 0);
    }
    if (turf->is_deleted)
        return nullptr;
    reset_turf(vm, turf, type);
    return dm_as_object(dm_retain(dm_from_object(turf)));
}

bool turf_intercept_deletion(struct dm_vm *vm, struct dm_object *turf)
{
    const struct atom_state *state = atom_get_state(turf);
    if (state->tile[2] == 0)
        return false;
    if (state->is_being_replaced)
        return true;
    reset_turf(vm, turf, map_get_default_turf_type(vm));
    dm_run_initializers(vm, turf, nullptr);
    call_override(vm, turf, runtime_intern_name(vm, "New"), 1);
    return true;
}
