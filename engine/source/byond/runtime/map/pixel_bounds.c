/* The bounding boxes of atoms. */
#include "engine/source/byond/runtime/map/map.h"

static struct pixel_box get_turf_box(const struct dm_vm *vm, struct dm_object *turf)
{
    const uint16_t *tile = atom_get_state(turf)->tile;
    struct pixel_box box = {.level = tile[2]};
    for (int axis = 0; axis < 2; axis++) {
        box.high[axis] = (float)(tile[axis] * runtime_from_vm(vm)->icon_size[axis]);
        box.low[axis] = box.high[axis] - (float)runtime_from_vm(vm)->icon_size[axis];
    }
    return box;
}

struct pixel_box movable_get_box_at(struct dm_vm *vm, struct dm_object *movable, struct dm_object *turf,
                                    const float step[static 2])
{
    if (!atom_is_turf(turf))
        return (struct pixel_box){};
    const struct movable_bounds *bounds = &movable_get_state(movable)->bounds;
    struct pixel_box box = get_turf_box(vm, turf);
    for (int axis = 0; axis < 2; axis++) {
        box.low[axis] += step[axis] + bounds->offset[axis];
        box.high[axis] = box.low[axis] + bounds->size[axis];
    }
    return box;
}

struct pixel_box atom_get_box(struct dm_vm *vm, struct dm_object *atom)
{
    if (atom_is_movable(atom))
        return movable_get_box_at(vm, atom, atom_get_state(atom)->loc, movable_get_state(atom)->bounds.step);
    return atom_is_turf(atom) ? get_turf_box(vm, atom) : (struct pixel_box){};
}

struct rect pixel_box_get_tiles(const struct dm_vm *vm, const struct pixel_box *box)
{
    const float width = (float)runtime_from_vm(vm)->icon_size[0], height = (float)runtime_from_vm(vm)->icon_size[1];
    return (struct rect){runtime_to_coordinate(floorf(box->low[0] / width)) + 1,
                         runtime_to_coordinate(floorf(box->low[1] / height)) + 1,
                         runtime_to_coordinate(ceilf(box->high[0] / width)) + 1,
                         runtime_to_coordinate(ceilf(box->high[1] / height)) + 1};
}

static bool do_boxes_overlap(const struct pixel_box *first, const struct pixel_box *second)
{
    return first->low[0] < second->high[0] && second->low[0] < first->high[0] && first->low[1] < second->high[1] &&
           second->low[1] < first->high[1];
}

/* A movable that covers several of `tiles` is appended for the first one. */
static void append_overlapping_movables(struct dm_vm *vm, struct dm_object *turf, const struct pixel_box *box,
                                        struct rect tiles, const struct dm_object *excluded, struct dm_list *out)
{
    const struct dm_list *contents = atom_get_state(turf)->contents;
    const struct tile_coordinates tile = turf_get_tile(turf);
    for (uint32_t i = 0; contents && i < contents->length; i++) {
        struct dm_object *movable = dm_as_object(contents->items[i]);
        const struct rect shared_tiles = rect_intersect(tiles, movable_get_state(movable)->covered_tiles);
        const struct pixel_box other = atom_get_box(vm, movable);
        if (movable != excluded && shared_tiles.x0 == tile.x && shared_tiles.y0 == tile.y &&
            do_boxes_overlap(box, &other))
            dm_list_append(vm, out, contents->items[i]);
    }
}

void map_list_overlaps(struct dm_vm *vm, const struct pixel_box *box, bool includes_areas,
                       const struct dm_object *excluded, struct dm_list *out)
{
    const struct map_state *map = runtime_from_vm(vm)->map;
    const struct rect tiles = rect_intersect(pixel_box_get_tiles(vm, box), map_get_tile_bounds(map));
    const uint32_t first_turf = out->length;
    for (int y = tiles.y0; y < tiles.y1; y++)
        for (int x = tiles.x0; x < tiles.x1; x++) {
            const struct dm_object *turf = map_peek_turf(map, (struct tile_coordinates){x, y, box->level});
            if (turf)
                dm_list_append(vm, out, dm_from_object(turf));
        }
    const uint32_t turf_end = out->length;
    for (uint32_t i = first_turf; includes_areas && i < turf_end; i++) {
        const dm_value area = dm_from_object(atom_get_state(dm_as_object(out->items[i]))->loc);
        uint32_t index = turf_end;
        while (index < out->length && out->items[index].bits != area.bits)
            index++;
        if (index == out->length)
            dm_list_append(vm, out, area);
    }
    for (uint32_t i = first_turf; i < turf_end; i++)
        append_overlapping_movables(vm, dm_as_object(out->items[i]), box, tiles, excluded, out);
    dm_account_work(vm, out->length - first_turf);
}
