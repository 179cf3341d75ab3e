#include "engine/render_list/sight/sight.h"

#include "engine/render_list/inherited_style.h"
#include "engine/world/viewpoint.h"

#include <stdlib.h>

struct point sight_get_atom_tile(const struct settings *settings, const struct atom *atom)
{
    return settings_pixel_to_tile(settings, (struct point){fixed_floor_to_int(atom->x), fixed_floor_to_int(atom->y)});
}

/* Returns whether `atom` is an area of a map that does not draw its areas. It still lights its tile. */
static bool is_undrawn_area(const struct world *world, const struct atom *atom)
{
    return atom->kind == ATOM_AREA && atom->status == ATOM_STATUS_NO_LOCATION && world->traits.has_spatial_index;
}

static struct rect get_pixel_box(const struct settings *settings, struct rect tiles)
{
    return rect_union(settings_get_tile_box(settings, tiles.x0, tiles.y0),
                      settings_get_tile_box(settings, tiles.x1 - 1, tiles.y1 - 1));
}

static bool is_on_map(const struct atom *atom)
{
    return atom->status == ATOM_STATUS_PLACED && !atom_get_screen_loc(atom);
}

/* An eye that is deleted uses its last position, and one that is not spawned yet its first. */
static bool find_eye(const struct world *world, struct sight *sight, struct point *tile, GError **error)
{
    const struct eye *eye = &world->settings.viewer.eye;
    g_autoptr(GError) lookup_error = nullptr;
    struct appearance_path path;
    struct atom atom;
    *tile = (struct point){eye->tile[0], eye->tile[1]};
    sight->self = eye->self;
    sight->has_eye_position = eye->is_tile;
    if (eye->is_tile)
        return true;
    if (!world_find_sprite(world, eye->name, &path, &lookup_error))
        return error_set_at(error, world_get_setting_origin(world, VAR_VIEWER_EYE).location,
                            "the viewer's eye was not found: %s", lookup_error->message);
    sight->self = path.atom;
    sight->has_eye_position =
        world_get_atom(world, path.atom, &atom) && (is_on_map(&atom) || atom.status >= ATOM_STATUS_NOT_SPAWNED);
    if (sight->has_eye_position)
        *tile = sight_get_atom_tile(&world->settings, &atom);
    return true;
}

static void add_atom_to_grid(const struct world *world, const struct sight_grid *grid, atom_id id)
{
    struct atom atom;
    struct animated_appearance storage;
    if (!world_get_atom(world, id, &atom) || !(is_on_map(&atom) || is_undrawn_area(world, &atom)))
        return;
    const struct appearance *appearance = animation_evaluate(atom.appearance, world->time_ds, &storage);
    struct sight_tile *tile = appearance->opacity || appearance->luminosity
                                  ? sight_grid_get_tile(grid, sight_get_atom_tile(&world->settings, &atom))
                                  : nullptr;
    if (!tile)
        return;
    if (appearance->opacity && tile->blocker == NO_ATOM)
        tile->blocker = id;
    /* An area lights only its own tiles. */
    const int max_luminosity = atom.kind == ATOM_AREA ? 1 : MAX_LUMINOSITY;
    tile->light = (uint8_t)MAX(tile->light, MIN(appearance->luminosity, max_luminosity));
}

/* The render list's area may be a small part of the view, so the entire view is queried. */
static void fill_grid(const struct world *world, const struct sight_grid *grid)
{

    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(atom_id));
    world_query_sight_roots(world, get_pixel_box(&world->settings, grid->box), roots);
    for (guint i = 0; i < roots->len; i++)
        add_atom_to_grid(world, grid, g_array_index(roots, atom_id, i));
    sight_grid_compute_visibility(grid);
}

bool sight_is_judged_from_own_tile(const struct world *world)
{
    return world->traits.has_fixed_positions && world->traits.has_player_sight && !settings_has_eye(&world->settings) &&
           world->settings.map.format != MAP_ISOMETRIC;
}

bool sight_is_tile_blocked(const struct world *world, struct point eye, struct point target)
{
    const int radius = MAX(abs(target.x - eye.x), abs(target.y - eye.y));
    if (radius > MAX(world->settings.viewer.view[0], world->settings.viewer.view[1]) / 2)
        return false;
    struct settings settings = world->settings;
    settings.viewer.view[0] = settings.viewer.view[1] = 2 * radius + 1;
    settings.map.is_dark = false;
    g_autoptr(arena_type) arena = arena_create();
    const struct sight_grid grid = sight_grid_create(arena, &settings, eye);
    fill_grid(world, &grid);
    return sight_grid_get_visibility(&grid, target) == TILE_VISIBILITY_BLOCKED;
}

bool sight_compute(struct render_list *list, GError **error)
{
    const struct world *world = list->world;
    struct point eye;
    if (!settings_has_eye(&world->settings) || world->settings.screen.control)
        return true;
    if (world->traits.rejects_isometric_sight && world->settings.map.format == MAP_ISOMETRIC)
        return error_set(error, "sight cannot be applied to an isometric map; omit the eye");
    struct sight *sight = list->sight = g_new0(struct sight, 1);
    sight->blockers = g_hash_table_new(nullptr, nullptr);
    if (!find_eye(world, sight, &eye, error))
        return false;
    sight->grid = sight_grid_create(list->arena, &world->settings, eye);
    if (sight->has_eye_position)
        fill_grid(world, &sight->grid);
    else
        sight->grid.view = (struct rect){};
    return true;
}

void sight_destroy(struct sight *sight)
{
    if (!sight)
        return;
    g_hash_table_unref(sight->blockers);
    g_free(sight);
}

static bool sees_pixels(const struct settings *settings)
{
    return (settings->viewer.sight & SEE_PIXELS) && settings->map.format == MAP_TOPDOWN &&
           settings_has_byond_rules(settings);
}

bool sight_draws_blackness(const struct settings *settings)
{
    return sees_pixels(settings) || ((settings->viewer.sight & SEE_BLACKNESS) && settings_has_byond_rules(settings));
}

/* Returns whether the viewer sees `root`, which is on `tile`, by its infra_luminosity. */
static bool is_visible_in_infrared(const struct render_list *list, const struct root_sprite *root, struct point tile)
{
    const struct sight_grid *grid = &list->sight->grid;
    return (list->world->settings.viewer.sight & SEE_INFRA) &&
           root->atom.appearance->infra_luminosity > MAX(abs(tile.x - grid->eye.x), abs(tile.y - grid->eye.y)) &&
           sight_grid_get_visibility(grid, tile) == TILE_VISIBILITY_UNLIT;
}

/* Returns whether a sight flag makes `root` visible anywhere in the view. */
static bool is_always_visible(const struct render_list *list, const struct root_sprite *root)
{
    static const int32_t flags[] = {[ATOM_OBJ] = SEE_OBJS,
                                    [ATOM_MOB] = SEE_MOBS,
                                    [ATOM_TURF] = SEE_TURFS,
                                    [ATOM_AREA] = SEE_TURFS,
                                    [ATOM_IMAGE] = 0};
    const bool is_self = list->sprites[root->sprite].atom == list->sight->self;
    return sees_pixels(&list->world->settings) ||
           (list->world->settings.viewer.sight & (flags[root->atom.kind] | (is_self ? SEE_SELF : 0)));
}

static bool is_any_tile_visible(const struct sight_grid *grid, struct rect tiles, bool ignores_occlusion)
{
    tiles = rect_intersect(tiles, grid->view);
    for (int y = tiles.y0; y < tiles.y1; y++)
        for (int x = tiles.x0; x < tiles.x1; x++)
            if (ignores_occlusion || sight_grid_get_visibility(grid, (struct point){x, y}) == TILE_VISIBILITY_VISIBLE)
                return true;
    return false;
}

/* Styles are not resolved yet, so this function multiplies the ancestors' transforms itself. */
static struct rect get_transformed_box(const struct render_list *list, sprite_id id)
{
    const struct rect box = list->sprites[id].box;
    struct affine combined = AFFINE_IDENTITY;
    for (; id != NO_SPRITE; id = list->sprites[id].parent) {
        const struct appearance *appearance = list->sprites[id].appearance;
        struct affine storage;
        const struct affine *transform = render_list_get_own_transform(list, id, &storage);
        if (transform)
            combined = affine_multiply(&combined, transform);
        if (appearance->appearance_flags & RESET_TRANSFORM)
            break;
    }
    return affine_is_identity(&combined) ? box : style_transform_bounds(&combined, box, box);
}

static struct rect get_covered_tiles(const struct render_list *list, struct rect screen_box)
{
    const struct settings *settings = &list->world->settings;
    if (rect_is_empty(screen_box))
        return (struct rect){};
    const struct rect box = viewpoint_screen_to_world(settings, list->viewer_offset, screen_box);
    const struct point low = settings_pixel_to_tile(settings, (struct point){box.x0, box.y1 - 1});
    const struct point high = settings_pixel_to_tile(settings, (struct point){box.x1 - 1, box.y0});
    return (struct rect){low.x, low.y, high.x + 1, high.y + 1};
}

static bool is_tile_bound(const struct sprite *sprite)
{
    return sprite->appearance->appearance_flags & TILE_BOUND;
}

static bool is_subtree_visible(const struct render_list *list, const struct root_sprite *root, bool ignores_occlusion)
{
    for (sprite_id id = root->sprite; id < list->sprites[root->sprite].subtree_end;) {
        const struct sprite *sprite = &list->sprites[id];
        if (is_tile_bound(sprite) || sprite->is_culled) {
            id = sprite->subtree_end;
            continue;
        }
        if ((sprite->removal_cause == CAUSE_NONE || sprite->appearance->maptext) &&
            is_any_tile_visible(&list->sight->grid, get_covered_tiles(list, get_transformed_box(list, id)),
                                ignores_occlusion))
            return true;
        id++;
    }
    return false;
}

static void cull_subtree(struct render_list *list, sprite_id subtree_root)
{
    for (sprite_id id = subtree_root; id < list->sprites[subtree_root].subtree_end; id++) {
        struct sprite *sprite = &list->sprites[id];
        sprite->is_culled = true;
        if (sprite->removal_cause != CAUSE_NONE && sprite->removal_cause < CAUSE_OUT_OF_SIGHT)
            continue;
        sprite->removal_cause = CAUSE_OUT_OF_SIGHT;
        sprite->removed_by = subtree_root;
    }
}

/* Returns true if the root's own `tile` is not visible. */
static bool cull_root(struct render_list *list, const struct root_sprite *root, struct point tile)
{
    const bool ignores_occlusion = is_always_visible(list, root);
    if (is_any_tile_visible(&list->sight->grid, rect_from_size(tile.x, tile.y, 1, 1), ignores_occlusion) ||
        is_visible_in_infrared(list, root, tile))
        return false;
    const bool overlaps_visible_tile = is_subtree_visible(list, root, ignores_occlusion);
    for (sprite_id id = root->sprite; id < list->sprites[root->sprite].subtree_end;) {
        const bool should_cull = !overlaps_visible_tile || is_tile_bound(&list->sprites[id]);
        if (should_cull)
            cull_subtree(list, id);
        id = should_cull ? list->sprites[id].subtree_end : id + 1;
    }
    return true;
}

/* Returns the opaque atom that blocks sight of `tile`, or NO_ATOM if it is not blocked. */
static atom_id find_blocker(const struct sight_grid *grid, struct point tile)
{
    if (sight_grid_get_visibility(grid, tile) != TILE_VISIBILITY_BLOCKED)
        return NO_ATOM;
    return sight_grid_get_tile(grid, sight_grid_find_obstacle(grid, tile))->blocker;
}

void sight_cull_roots(struct render_list *list, uint32_t first_root, GArray *unlisted)
{
    const struct sight *sight = list->sight;
    const struct root_sprite *end = list->roots + list->root_count;
    for (const struct root_sprite *root = list->roots + first_root; root < end; root++)
        if (root->atom.appearance->opacity)
            g_hash_table_insert(sight->blockers, GUINT_TO_POINTER(list->sprites[root->sprite].atom),
                                GUINT_TO_POINTER(root->sprite + 1));
    for (const struct root_sprite *root = list->roots + first_root; root < end; root++) {
        const struct point tile = sight_get_atom_tile(&list->world->settings, &root->atom);
        if (!is_on_map(&root->atom) || !cull_root(list, root, tile))
            continue;
        const atom_id blocker = find_blocker(&sight->grid, tile);
        if (blocker == NO_ATOM || g_hash_table_contains(sight->blockers, GUINT_TO_POINTER(blocker)))
            continue;
        g_hash_table_insert(sight->blockers, GUINT_TO_POINTER(blocker), nullptr);
        g_array_append_val(unlisted, blocker);
    }
}

struct sight_report sight_get_report(const struct render_list *list, sprite_id sprite)
{
    const struct sight *sight = list->sight;
    const struct point tile = sight_get_atom_tile(&list->world->settings, &render_list_get_root(list, sprite)->atom);
    gconstpointer blocker_entry =
        g_hash_table_lookup(sight->blockers, GUINT_TO_POINTER(find_blocker(&sight->grid, tile)));
    return (struct sight_report){
        sight->has_eye_position ? sight_grid_get_visibility(&sight->grid, tile) : TILE_VISIBILITY_NO_EYE, tile,
        sight->grid.eye, blocker_entry ? GPOINTER_TO_UINT(blocker_entry) - 1 : NO_SPRITE};
}

void sight_collect_atoms(const struct world *world, GArray *ids)
{
    /* An atom's position may be this many tiles from the tile on which its source stores it. */
    enum { QUERY_MARGIN_TILES = 4 };
    const struct settings *settings = &world->settings;
    const struct eye *eye = &settings->viewer.eye;
    struct appearance_path path;
    struct atom atom;
    if (eye->name ? !world_find_sprite(world, eye->name, &path, nullptr) || !world_get_atom(world, path.atom, &atom)
                  : !eye->is_tile)
        return;
    const struct point eye_tile =
        eye->name ? sight_get_atom_tile(settings, &atom) : (struct point){eye->tile[0], eye->tile[1]};
    const struct rect tiles =
        rect_inflate(sight_get_view_box(settings, eye_tile), settings->map.is_dark ? MAX_LUMINOSITY + 1 : 2);
    const struct rect box = get_pixel_box(settings, tiles);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(atom_id));
    g_autoptr(GHashTable) added = g_hash_table_new(nullptr, nullptr);
    world_query_sight_roots(world, get_pixel_box(settings, rect_inflate(tiles, QUERY_MARGIN_TILES)), candidates);
    for (guint i = 0; i < candidates->len; i++) {
        const atom_id id = g_array_index(candidates, atom_id, i);
        struct animated_appearance storage;
        if (!world_get_atom(world, id, &atom) ||
            (atom.status != ATOM_STATUS_PLACED && !is_undrawn_area(world, &atom)) ||
            !rect_contains_point(box, fixed_floor_to_int(atom.x), fixed_floor_to_int(atom.y)))
            continue;
        const struct appearance *appearance = animation_evaluate(atom.appearance, world->time_ds, &storage);
        if ((appearance->opacity || appearance->luminosity) && g_hash_table_add(added, GUINT_TO_POINTER(id)))
            g_array_append_val(ids, id);
    }
}
