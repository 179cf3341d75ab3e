/* Finds the roots that may draw in an area. Only the atoms near it are converted. */
#include "engine/source/byond/runtime/frames/frame_view.h"
#include "engine/source/viewport.h"

#include <stdlib.h>

enum {
    /* Gliding and filtered atoms stay this close, so every atom in this range is included. */
    NEAR_TILES = 2,
    FAR_TILES = 12,      /* atoms farther away than this are never drawn */
    MAX_CHILD_DEPTH = 2, /* the depth to which visual contents and images are followed */
};

static int get_appearance_margin(struct frame_view *view, const struct appearance *appearance);

static int get_list_margin(struct frame_view *view, const struct appearance_list *list)
{
    int max_margin = 0;
    for (uint32_t i = 0; list && list->depth < LIMIT_NESTING && i < list->count; i++) {
        const int margin = get_appearance_margin(view, list->items[i]);
        max_margin = MAX(max_margin, margin);
    }
    return max_margin;
}

/* Returns an upper bound on how many pixels `appearance`, with its overlays, draws beyond its tile. */
static int get_appearance_margin(struct frame_view *view, const struct appearance *appearance)
{
    const int cached = GPOINTER_TO_INT(g_hash_table_lookup(view->margins, appearance));
    if (cached)
        return cached - 1;
    const int32_t *tile_size = view->source->world.settings.map.icon_size;
    const struct point size = appearance->icon ? icon_get_cell_size(appearance->icon) : (struct point){};
    double margin = fmax(get_list_margin(view, appearance->overlays), get_list_margin(view, appearance->underlays));
    margin = fmax(margin, MAX(size.x - tile_size[0], size.y - tile_size[1]));
    if (appearance->maptext)
        margin = fmax(margin, fmax(fabs((double)appearance->maptext_x) + appearance->maptext_width,
                                   fabs((double)appearance->maptext_y) + appearance->maptext_height));
    const struct affine *transform = appearance->transform;
    if (transform)
        margin = (margin + MAX(tile_size[0], tile_size[1])) *
                     fmax(fabs(transform->a) + fabs(transform->b), fabs(transform->d) + fabs(transform->e)) +
                 fmax(fabs(transform->c), fabs(transform->f));
    margin += fmaxf(fabsf(appearance->pixel_x + appearance->pixel_w - appearance->icon_w),
                    fabsf(appearance->pixel_y + appearance->pixel_z - appearance->icon_z));
    const int result = (int)fmin(ceil(margin), INT16_MAX);
    g_hash_table_insert(view->margins, (void *)(uintptr_t)appearance, GINT_TO_POINTER(result + 1));
    return result;
}

/* Also counts images and visual contents. Particles and a running animation are unbounded. */
static int get_atom_margin(struct frame_view *view, atom_id id, int depth)
{
    struct atom atom;
    if (!frame_view_get_atom(view, id, &atom))
        return 0;
    const struct appearance *appearance = atom.appearance;
    if (appearance->particles ||
        (appearance->animation && !animation_is_finished(appearance->animation, view->source->world.time_ds)))
        return INT16_MAX;
    const struct atom_list *const lists[] = {appearance->images, appearance->vis_contents};
    int child_margin = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(lists) && depth < MAX_CHILD_DEPTH; i++)
        for (uint32_t k = 0; lists[i] && k < lists[i]->count; k++) {
            const int margin = get_atom_margin(view, lists[i]->items[k], depth + 1);
            child_margin = MAX(child_margin, margin);
        }
    const float *step = frame_view_get_revision(view, id)->step;
    return get_appearance_margin(view, appearance) + child_margin + (int)fmaxf(fabsf(step[0]), fabsf(step[1]));
}

static bool is_area_drawn(const struct frame_view *view, atom_id area)
{
    const struct atom_revision *revision = frame_log_get_live_revision(view->log, area);
    const struct appearance *appearance =
        revision ? visual_state_convert(view->log->vm, revision->state).appearance : nullptr;
    return appearance && (appearance->icon || appearance->overlays || appearance->underlays || appearance->maptext ||
                          appearance->opacity || frame_log_get_record(view->log, area)->first_child);
}

static bool affects_sight(const struct atom_revision *revision)
{
    return dm_is_true(visual_state_peek_var(revision->state, VISUAL_OPACITY)) ||
           dm_is_true(visual_state_peek_var(revision->state, VISUAL_LUMINOSITY)) ||
           dm_is_true(visual_state_peek_var(revision->state, VISUAL_INFRA_LUMINOSITY));
}

/* `distance_px` is the distance from the tile to the NEAR_TILES range, and is negative inside that range. */
static void query_tile(struct frame_view *view, atom_id turf, int distance_px, bool is_for_sight, GArray *roots)
{
    guint output_count = roots->len;
    const bool lights_tile = is_for_sight && view->source->world.settings.map.is_dark;
    if (lights_tile || is_area_drawn(view, frame_log_get_live_revision(view->log, turf)->loc))
        g_array_append_vals(roots, &(atom_id){turf | AREA_TILE_BIT}, 1);
    g_array_append_val(roots, turf);
    frame_view_list_children(view, turf, false, roots);
    for (guint i = output_count; i < roots->len; i++) {
        const atom_id id = g_array_index(roots, atom_id, i);
        const struct atom_revision *revision = frame_view_get_revision(view, id);
        if (revision && !frame_view_is_on_hud(view, revision) &&
            (is_for_sight ? affects_sight(revision) : distance_px < 0 || get_atom_margin(view, id, 0) > distance_px))
            g_array_index(roots, atom_id, output_count++) = id;
    }
    g_array_set_size(roots, output_count);
}

static int get_distance_to_range(int coordinate, int start, int end)
{
    return MAX(MAX(start - coordinate, coordinate - end + 1), 0);
}

static void query_map(struct frame_view *view, struct rect area, bool is_for_sight, GArray *roots)
{
    const struct settings *settings = &view->source->world.settings;
    const struct rect area_tiles =
        settings->map.format == MAP_ISOMETRIC ? view->tiles : viewport_get_covered_tiles(settings, area);
    const struct rect tiles = rect_intersect(rect_inflate(area_tiles, is_for_sight ? NEAR_TILES : FAR_TILES),
                                             rect_from_size(1, 1, view->frame.map_size.x, view->frame.map_size.y));
    const int tile_size = MIN(settings->map.icon_size[0], settings->map.icon_size[1]);
    for (int y = tiles.y1 - 1; y >= tiles.y0; y--)
        for (int x = tiles.x0; x < tiles.x1; x++) {
            const atom_id turf = frame_log_get_turf(view->log, (struct tile_coordinates){x, y, view->level});
            const int distance = MAX(get_distance_to_range(x, area_tiles.x0, area_tiles.x1),
                                     get_distance_to_range(y, area_tiles.y0, area_tiles.y1));
            if (turf)
                query_tile(view, turf, (distance - NEAR_TILES - 1) * tile_size, is_for_sight, roots);
        }
}

void frame_view_query_roots(void *context, struct rect area, unsigned filter, GArray *roots)
{
    struct frame_view *view = context;
    const struct atom_list *screen = filter & ROOT_FILTER_SIGHT ? nullptr : view->frame.screen;
    if (view->level && !rect_is_empty(area))
        query_map(view, area, filter & ROOT_FILTER_SIGHT, roots);
    for (uint32_t i = 0; screen && i < screen->count; i++) {
        const struct atom_revision *revision = frame_log_get_live_revision(view->log, screen->items[i]);
        if (revision && frame_view_is_on_hud(view, revision))
            g_array_append_val(roots, revision->id);
    }
}
