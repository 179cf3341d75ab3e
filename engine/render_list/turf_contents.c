#include "engine/render_list/turf_contents.h"

#include "engine/world/animation/glide.h"
#include "engine/world/viewpoint.h"

static struct point get_position(const struct atom *atom)
{
    return (struct point){fixed_floor_to_int(atom->x), fixed_floor_to_int(atom->y)};
}

struct point turf_contents_find_origin(const struct world *world, const struct atom_list *vis_contents)
{
    struct point origin = {INT_MAX, INT_MIN};
    for (uint32_t i = 0; i < vis_contents->count; i++) {
        struct atom atom;
        if (!world_get_atom(world, vis_contents->items[i], &atom) || !atom_is_located_turf(&atom))
            continue;
        const struct point position = get_position(&atom);
        origin = (struct point){MIN(origin.x, position.x), MAX(origin.y, position.y)};
    }
    return origin;
}

void turf_contents_query(const struct world *world, atom_id id, const struct atom *turf, GArray *atoms)
{
    if (world->ops->query_turf_contents) {
        world->ops->query_turf_contents(world->context, id, atoms);
        return;
    }
    const struct point tile = settings_pixel_to_tile(&world->settings, get_position(turf));
    const struct rect box = settings_get_tile_box(&world->settings, tile.x, tile.y);
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(atom_id));
    world_query_roots(world, box, roots);
    for (guint i = 0; i < roots->len; i++) {
        const atom_id root = g_array_index(roots, atom_id, i);
        struct atom atom;
        if (world_get_atom(world, root, &atom) && atom.status == turf->status && atom.kind <= ATOM_MOB &&
            !atom.appearance->screen_loc && rect_contains_point(box, get_position(&atom).x, get_position(&atom).y))
            g_array_append_val(atoms, root);
    }
}

const struct appearance *turf_contents_add_offset(const struct render_list *list, const struct atom *atom,
                                                  const struct appearance *appearance, struct point origin,
                                                  bool is_on_hud)
{
    const struct settings *settings = &list->world->settings;
    const struct point position = get_position(atom), glide = glide_get_offset(atom, settings, list->world->time_ds);
    struct pixel_offset offset = {position.x + glide.x - origin.x, origin.y - position.y - glide.y};
    if (offset.x == 0 && offset.y == 0)
        return appearance;
    if (!is_on_hud)
        offset = viewpoint_unproject_offset(&settings->map, offset);
    struct appearance *moved = arena_memdup(list->arena, appearance, sizeof *appearance);
    moved->pixel_x += (float)offset.x;
    moved->pixel_y += (float)offset.y;
    return moved;
}
