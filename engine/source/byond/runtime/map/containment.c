/* Keeps `loc` and `contents` consistent. */
#include "engine/source/byond/runtime/map/map.h"

void invalidate_weak_list(struct dm_vm *vm, struct dm_list *list)
{
    if (!list)
        return;
    if (list->length > 0)
        dm_list_raw_remove(vm, list, 0, list->length);
    list->is_stale = true;
}

dm_value peek_location_argument(const struct dm_arguments *arguments)
{
    for (uint32_t i = 0; arguments && i < arguments->count; i++)
        if (!arguments->names || !arguments->names[i] || strcmp(arguments->names[i], "loc") == 0)
            return arguments->values[i];
    return (dm_value){};
}

struct dm_object *runtime_peek_loc(struct dm_object *object)
{
    return atom_get_state(object)->loc;
}

static struct dm_object *peek_first_turf(const struct map_state *map, struct dm_object *area)
{
    struct area_state *state = area_get_state(area);
    for (; state->first_turf < state->turf_end; state->first_turf++) {
        struct dm_object *turf = map->turfs[state->first_turf];
        if (turf && atom_get_state(turf)->loc == area)
            return turf;
    }
    return nullptr;
}

struct dm_object *atom_peek_turf(struct dm_vm *vm, struct dm_object *atom)
{
    if (atom && atom_get_state(atom)->category == ATOM_AREA)
        return peek_first_turf(runtime_from_vm(vm)->map, atom);
    while (atom_is_movable(atom))
        atom = atom_get_state(atom)->loc;
    return atom_is_turf(atom) ? atom : nullptr;
}

static void insert_content(struct dm_vm *vm, struct dm_list *list, [[maybe_unused]] uint32_t index, dm_value value)
{
    struct dm_object *atom = runtime_as_atom(vm, value);
    if (atom_is_movable(atom))
        movable_set_loc(vm, atom, list->owner);
    else if (atom_is_turf(atom) && atom_get_state(list->owner)->category == ATOM_AREA)
        turf_set_area(vm, atom, list->owner);
    else if (!dm_is_null(value))
        dm_raise(vm, "contents can only have objs and mobs, and those of an area also turfs");
}

static void remove_contents(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end)
{
    struct dm_list *removed = dm_list_create(vm, end - start);
    for (uint32_t i = start; i < end; i++)
        dm_list_append(vm, removed, list->items[i]);
    for (uint32_t i = removed->length; i-- > 0;) {
        struct dm_object *atom = dm_as_object(removed->items[i]);
        if (atom_is_turf(atom))
            turf_set_area(vm, atom, map_peek_area(vm, nullptr, nullptr));
        else if (atom_get_state(atom)->loc == list->owner)
            movable_set_loc(vm, atom, nullptr);
    }
    dm_release(vm, dm_from_list(removed));
}

static void append_direct_contents(struct dm_vm *vm, struct dm_list *list, struct dm_object *container)
{
    const struct dm_list *contents = atom_get_state(container)->contents;
    for (uint32_t i = 0; contents && i < contents->length; i++)
        if (atom_get_state(dm_as_object(contents->items[i]))->loc == container)
            dm_list_raw_insert(vm, list, list->length, contents->items[i]);
}

static void refresh_area_listing(struct dm_vm *vm, struct dm_list *list)
{
    const struct map_state *map = runtime_from_vm(vm)->map;
    const struct area_state *area = area_get_state(list->owner);
    for (uint32_t i = area->first_turf; i < area->turf_end; i++) {
        struct dm_object *turf = map->turfs[i];
        if (!turf || atom_get_state(turf)->loc != list->owner)
            continue;
        dm_list_raw_insert(vm, list, list->length, dm_from_object(turf));
        append_direct_contents(vm, list, turf);
    }
    append_direct_contents(vm, list, list->owner);
    dm_account_work(vm, area->turf_end - area->first_turf);
}

static struct dm_list *peek_weak_list(struct dm_vm *vm, struct dm_list **list, const struct dm_list_ops *ops,
                                      void *owner)
{
    if (!*list) {
        *list = dm_list_create_special(vm, ops, owner);
        (*list)->is_weak = true;
        (*list)->is_stale = ops->refresh != nullptr;
    }
    return *list;
}

static struct dm_list *peek_direct_contents(struct dm_vm *vm, struct dm_object *atom)
{
    static const struct dm_list_ops ops = {.insert = insert_content, .remove = remove_contents};
    return peek_weak_list(vm, &atom_get_state(atom)->contents, &ops, atom);
}

struct dm_list *atom_peek_contents(struct dm_vm *vm, struct dm_object *atom)
{
    static const struct dm_list_ops area_ops = {
        .refresh = refresh_area_listing, .insert = insert_content, .remove = remove_contents};
    return atom_get_state(atom)->category == ATOM_AREA
               ? peek_weak_list(vm, &area_get_state(atom)->listing, &area_ops, atom)
               : peek_direct_contents(vm, atom);
}

static void refresh_world_contents(struct dm_vm *vm, struct dm_list *list)
{
    const struct runtime *runtime = runtime_from_vm(vm);
    struct dm_list *atoms = dm_list_create(vm, 0);
    dm_list_instances(vm, runtime->types.atom, atoms);
    static const enum atom_category order[] = {ATOM_MOB, ATOM_OBJ, ATOM_AREA};
    for (size_t pass = 0; pass < G_N_ELEMENTS(order); pass++)
        for (uint32_t i = 0; i < atoms->length; i++)
            if (atom_get_state(dm_as_object(atoms->items[i]))->category == order[pass])
                dm_list_raw_insert(vm, list, list->length, atoms->items[i]);
    for (uint32_t i = 0; i < map_get_turf_count(runtime->map); i++)
        if (runtime->map->turfs[i])
            dm_list_raw_insert(vm, list, list->length, dm_from_object(runtime->map->turfs[i]));
    dm_account_work(vm, atoms->length);
    dm_release(vm, dm_from_list(atoms));
}

/* Every atom is in the world already, and stays there until it is deleted. */
static void ignore_insertion([[maybe_unused]] struct dm_vm *vm, [[maybe_unused]] struct dm_list *list,
                             [[maybe_unused]] uint32_t index, [[maybe_unused]] dm_value value)
{
}

static void reject_removal(struct dm_vm *vm, [[maybe_unused]] struct dm_list *list, [[maybe_unused]] uint32_t start,
                           [[maybe_unused]] uint32_t end)
{
    dm_raise(vm, "cannot remove an atom from world.contents");
}

struct dm_list *map_peek_world_contents(struct dm_vm *vm)
{
    static const struct dm_list_ops ops = {
        .refresh = refresh_world_contents, .insert = ignore_insertion, .remove = reject_removal};
    struct map_state *map = runtime_from_vm(vm)->map;
    return peek_weak_list(vm, &map->contents, &ops, map);
}

static void invalidate_area_listing(struct dm_vm *vm, struct dm_object *container)
{
    struct dm_object *area = atom_is_turf(container) ? atom_get_state(container)->loc : container;
    if (area && atom_get_state(area)->category == ATOM_AREA)
        invalidate_weak_list(vm, area_get_state(area)->listing);
}

void turf_set_area(struct dm_vm *vm, struct dm_object *turf, struct dm_object *area)
{
    const uint32_t index = map_tile_to_index(runtime_from_vm(vm)->map, turf_get_tile(turf));
    struct area_state *state = area_get_state(area);
    invalidate_area_listing(vm, turf);
    atom_get_state(turf)->loc = area;
    invalidate_area_listing(vm, turf);
    state->first_turf = state->first_turf < state->turf_end ? MIN(state->first_turf, index) : index;
    state->turf_end = MAX(state->turf_end, index + 1);
    runtime_mark_dirty(vm, turf);
}

/* BYOND lists the objs before the mobs. */
static void add_to_contents(struct dm_vm *vm, struct dm_object *container, struct dm_object *movable)
{
    struct dm_list *contents = peek_direct_contents(vm, container);
    uint32_t index = contents->length;
    while (index > 0 &&
           atom_get_state(dm_as_object(contents->items[index - 1]))->category > atom_get_state(movable)->category)
        index--;
    dm_list_raw_insert(vm, contents, index, dm_from_object(movable));
}

static void remove_from_contents(struct dm_vm *vm, struct dm_object *container, struct dm_object *movable)
{
    struct dm_list *contents = peek_direct_contents(vm, container);
    /* A loop that empties a container removes its first or its last item, so the search alternates between the ends. */
    for (uint32_t step = 0; step < contents->length; step++) {
        const uint32_t index = step % 2 ? step / 2 : contents->length - 1 - step / 2;
        if (contents->items[index].bits == dm_from_object(movable).bits) {
            dm_list_raw_remove(vm, contents, index, index + 1);
            return;
        }
    }
}

typedef void contents_update(struct dm_vm *vm, struct dm_object *container, struct dm_object *movable);

/* Applies `update` to the turfs that `movable` overhangs. */
static void update_overhung_turfs(struct dm_vm *vm, struct dm_object *movable, contents_update *update)
{
    const struct movable_state *state = movable_get_state(movable);
    const struct rect tiles = state->covered_tiles;
    for (int y = tiles.y0; y < tiles.y1; y++)
        for (int x = tiles.x0; x < tiles.x1; x++) {
            const struct tile_coordinates tile = {x, y, turf_get_tile(state->atom.loc).z};
            struct dm_object *turf = map_peek_turf(runtime_from_vm(vm)->map, tile);
            if (turf && turf != state->atom.loc)
                update(vm, turf, movable);
        }
}

static void cover_tiles(struct dm_vm *vm, struct dm_object *movable)
{
    struct movable_state *state = movable_get_state(movable);
    state->covered_tiles = (struct rect){};
    if (atom_is_turf(state->atom.loc)) {
        const struct pixel_box box = atom_get_box(vm, movable);
        state->covered_tiles =
            rect_intersect(pixel_box_get_tiles(vm, &box), map_get_tile_bounds(runtime_from_vm(vm)->map));
        update_overhung_turfs(vm, movable, add_to_contents);
    }
    runtime_mark_dirty(vm, movable);
}

void movable_update_bounds(struct dm_vm *vm, struct dm_object *movable)
{
    update_overhung_turfs(vm, movable, remove_from_contents);
    cover_tiles(vm, movable);
}

static bool is_inside(struct dm_object *atom, const struct dm_object *container)
{
    while (atom != container && atom_is_movable(atom))
        atom = atom_get_state(atom)->loc;
    return atom == container;
}

void movable_set_loc(struct dm_vm *vm, struct dm_object *movable, struct dm_object *loc)
{
    struct movable_state *state = movable_get_state(movable);
    struct dm_object *previous = state->atom.loc;
    if (loc == previous || (loc && movable->is_deleted))
        return;
    if (is_inside(loc, movable)) {
        dm_raise(vm, "cannot move %s into itself or its own contents", movable->class->type->path);
        return;
    }
    if (previous) {
        update_overhung_turfs(vm, movable, remove_from_contents);
        remove_from_contents(vm, previous, movable);
        invalidate_area_listing(vm, previous);
    }
    state->atom.loc = loc;
    state->arrival = ++runtime_from_vm(vm)->map->arrival_count;
    state->move_trace = dm_capture_trace(vm);
    if (loc) {
        dm_retain(dm_from_object(movable));
        add_to_contents(vm, loc, movable);
        invalidate_area_listing(vm, loc);
    }
    cover_tiles(vm, movable);
    if (atom_is_movable(loc))
        dm_retain(dm_from_object(loc));
    if (atom_is_movable(previous))
        dm_release(vm, dm_from_object(previous));
    if (previous)
        dm_release(vm, dm_from_object(movable));
}

void atom_clear_contents(struct dm_vm *vm, struct dm_object *atom)
{
    struct dm_list *contents = atom_get_state(atom)->contents;
    if (contents && contents->length > 0)
        remove_contents(vm, contents, 0, contents->length);
}
