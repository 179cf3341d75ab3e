#include "engine/world/hud_border.h"

#include "engine/world/cel_lookup.h"
#include "engine/world/screen_loc.h"

/* Returns the size that counts toward the border. An object without an icon has only a position. */
static struct point measure_icon(const struct world *world, const struct appearance *appearance)
{
    struct cel_selector selector = cel_selector_from_appearance(appearance, false);
    selector.tile_size = settings_get_icon_tile_size(&world->settings);
    const bool has_icon = !appearance->render_source && !(appearance->appearance_flags & PLANE_MASTER);
    const struct cel *cel = has_icon ? cel_resolve(&selector, world->time_ds).cel : nullptr;
    const int32_t *tile_size = world->settings.map.icon_size;
    if (!cel)
        return (struct point){1, 1};
    return appearance->appearance_flags & TILE_BOUND
               ? (struct point){MIN(cel->width, tile_size[0]), MIN(cel->height, tile_size[1])}
               : (struct point){cel->width, cel->height};
}

static void add_screen_object(const struct world *world, const struct atom *atom, struct screen_border *border)
{
    struct animated_appearance storage;
    const struct appearance *appearance = animation_evaluate(atom->appearance, world->time_ds, &storage);
    const struct screen_border required =
        screen_loc_get_border(appearance->screen_loc, &world->settings, measure_icon(world, appearance));
    if (MAX(required.left, required.right) > MAX_HUD_BORDER || MAX(required.top, required.bottom) > MAX_HUD_BORDER)
        return;
    border->left = MAX(border->left, required.left);
    border->top = MAX(border->top, required.top);
    border->right = MAX(border->right, required.right);
    border->bottom = MAX(border->bottom, required.bottom);
}

void hud_border_update(struct world *world)
{
    world->settings.screen.border = (struct screen_border){};
    if (!settings_has_byond_rules(&world->settings))
        return;
    struct world hud = world_skip_removed_atoms(world);
    /* An edit may have given any root a screen_loc. */
    if (!world->edited_atoms)
        hud.root_filter |= ROOT_FILTER_HUD;
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(atom_id));
    world_query_roots(&hud, (struct rect){}, roots);
    for (guint i = 0; i < roots->len; i++) {
        struct atom atom;
        if (world_get_atom(&hud, g_array_index(roots, atom_id, i), &atom) && atom_get_screen_loc(&atom) &&
            atom.status <= ATOM_STATUS_NO_LOCATION)
            add_screen_object(&hud, &atom, &world->settings.screen.border);
    }
}
