#include "engine/world/appearance.h"

#include <string.h>

struct appearance appearance_make_default(float layer)
{
    return (struct appearance){.layer = layer,
                               .plane = FLOAT_PLANE,
                               .alpha = 255,
                               .mouse_opacity = MOUSE_ICON_PIXELS,
                               .animate_movement = FORWARD_STEPS,
                               .shown = 1};
}

const struct appearance *appearance_intern(struct intern_pool *pool, const struct appearance *appearance)
{
    return intern_bytes(pool, appearance, sizeof *appearance);
}

enum { VERTICAL_DIRS = DIR_NORTH | DIR_SOUTH, HORIZONTAL_DIRS = DIR_EAST | DIR_WEST };

static bool is_diagonal(int dir)
{
    const int vertical = dir & VERTICAL_DIRS, horizontal = dir & ~VERTICAL_DIRS;
    return (vertical == DIR_NORTH || vertical == DIR_SOUTH) && (horizontal == DIR_EAST || horizontal == DIR_WEST);
}

int dir_to_cardinal(int dir, int cardinal_dir)
{
    if (!is_diagonal(dir))
        return dir ? dir : DIR_SOUTH;
    return cardinal_dir == (dir & VERTICAL_DIRS) ? cardinal_dir : dir & HORIZONTAL_DIRS;
}

void appearance_update_cardinal_dir(struct appearance *appearance, const struct appearance *previous)
{
    const int displayed_dir = dir_to_cardinal(previous->dir, previous->cardinal_dir);
    /* If neither component is the displayed direction, the perpendicular one is nearer than the opposite one. */
    const bool is_vertical =
        (displayed_dir & appearance->dir) ? displayed_dir & VERTICAL_DIRS : displayed_dir & HORIZONTAL_DIRS;
    appearance->cardinal_dir = is_diagonal(appearance->dir) && is_vertical ? appearance->dir & VERTICAL_DIRS : 0;
}

struct color_matrix appearance_get_color_matrix(const struct color *color)
{
    if (color && color->matrix)
        return *color->matrix;
    return color_matrix_from_color(color ? color->rgb : COLOR_WHITE);
}

static void count_nested(struct appearance_list *list, const struct appearance_list *nested)
{
    if (!nested)
        return;
    list->total_count = (uint32_t)MIN((uint64_t)list->total_count + nested->total_count, UINT32_MAX);
    list->depth = MAX(list->depth, nested->depth + 1);
}

const struct appearance_list *appearance_list_intern(struct intern_pool *pool, const struct appearance *const *items,
                                                     size_t count)
{
    if (count == 0)
        return nullptr;
    const size_t size = sizeof(struct appearance_list) + count * sizeof *items;
    g_autofree struct appearance_list *list = g_malloc(size);
    *list = (struct appearance_list){.count = (uint32_t)count, .total_count = (uint32_t)count, .depth = 1};
    for (size_t i = 0; i < count; i++) {
        list->items[i] = items[i];
        list->references_atoms |= appearance_references_atoms(items[i]);
        count_nested(list, items[i]->underlays);
        count_nested(list, items[i]->overlays);
    }
    return intern_bytes(pool, list, size);
}

const struct atom_list *atom_list_intern(struct intern_pool *pool, const atom_id *items, size_t count)
{
    if (count == 0)
        return nullptr;
    const size_t size = sizeof(struct atom_list) + count * sizeof *items;
    g_autofree struct atom_list *list = g_malloc(size);
    list->count = (uint32_t)count;
    memcpy(list->items, items, count * sizeof *items);
    return intern_bytes(pool, list, size);
}
