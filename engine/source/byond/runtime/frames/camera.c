/* Computes a frame's screen, camera and viewer. */
#include "engine/source/byond/runtime/frames/frame_view.h"
#include "engine/source/viewport.h"
#include "engine/world/animation/glide.h"

#include <stdlib.h>

enum { EYE_PERSPECTIVE = 1, EDGE_PERSPECTIVE = 2 };

static void update_id_set(GHashTable *set, const struct atom_list *previous, const struct atom_list *list)
{
    if (list == previous)
        return;
    g_hash_table_remove_all(set);
    for (uint32_t i = 0; list && i < list->count; i++)
        g_hash_table_add(set, GUINT_TO_POINTER(list->items[i]));
}

static struct rect get_map_tiles(const struct frame_view *view)
{
    return rect_from_size(1, 1, view->frame.map_size.x, view->frame.map_size.y);
}

static struct rect center_view(const struct frame_view *view, struct point tile)
{
    const int32_t *size = view->frame.viewer.view;
    return rect_from_size(tile.x - size[0] / 2, tile.y - size[1] / 2, size[0], size[1]);
}

static void fit_screen(struct frame_view *view, struct rect tiles)
{
    view->tiles = rect_is_empty(tiles) ? center_view(view, (struct point){1, 1}) : tiles;
    view->projection = tile_projection_fit_screen(&view->source->world.settings, view->tiles);
}

/* The zero tile stands for an atom that is not on the map. */
static struct tile_coordinates find_tile(const struct frame_view *view, atom_id id)
{
    const uint16_t *tile = frame_log_get_record(view->log, frame_log_find_turf(view->log, id))->tile;
    return (struct tile_coordinates){tile[0], tile[1], tile[2]};
}

/* Returns how far the sprite of the eye's outermost container is from the center of its tile. */
static struct point get_eye_offset(struct frame_view *view, struct tile_coordinates tile)
{
    const struct world *world = &view->source->world;
    const atom_id turf = frame_log_get_turf(view->log, tile);
    atom_id id = view->frame.eye;
    while (id != turf && frame_log_get_live_revision(view->log, id)->loc != turf)
        id = frame_log_get_live_revision(view->log, id)->loc;
    struct atom atom;
    if (!frame_view_get_atom(view, id, &atom) || atom.status != ATOM_STATUS_PLACED)
        return (struct point){};
    const struct point corner = tile_projection_get_bottom_left(&view->projection, tile.x, tile.y);
    const struct point glide = glide_get_offset(&atom, &world->settings, world->time_ds);
    return (struct point){fixed_floor_to_int(atom.x) - corner.x + glide.x,
                          fixed_floor_to_int(atom.y) - (corner.y - 1) + glide.y};
}

/* Centers a view that is larger than the limit. */
static int32_t clamp_camera(int32_t start, int length, int limit_start, int limit_end)
{
    return limit_end - limit_start <= length ? (limit_start + limit_end - length) / 2
                                             : CLAMP(start, limit_start, limit_end - length);
}

static void apply_edge_limit(struct frame_view *view)
{
    struct settings *settings = &view->source->world.settings;
    const struct logged_frame *frame = &view->frame;
    const struct rect limit = rect_is_empty(frame->edge_limit) ? get_map_tiles(view) : frame->edge_limit;
    const bool fits_view = !rect_is_empty(frame->edge_limit) && rect_get_width(limit) <= frame->viewer.view[0] &&
                           rect_get_height(limit) <= frame->viewer.view[1];
    if (!(frame->perspective & EDGE_PERSPECTIVE) && !fits_view && !frame->shows_entire_map)
        return;
    const struct rect box = rect_union(settings_get_tile_box(settings, limit.x0, limit.y0),
                                       settings_get_tile_box(settings, limit.x1 - 1, limit.y1 - 1));
    settings->screen.camera[0] = clamp_camera(settings->screen.camera[0], settings->screen.width, box.x0, box.x1);
    settings->screen.camera[1] = clamp_camera(settings->screen.camera[1], settings->screen.height, box.y0, box.y1);
}

/* Widens the line of sight to the whole screen, which is not always centered on `tile`. */
static void set_sight_origin(struct frame_view *view, struct point tile)
{
    struct settings *settings = &view->source->world.settings;
    const struct rect shown =
        viewport_get_covered_tiles(settings, rect_translate(settings_get_view_box(settings), settings->screen.camera[0],
                                                            settings->screen.camera[1]));
    settings->viewer.eye =
        (struct eye){.tile = {tile.x, tile.y}, .is_tile = true, .self = view->frame.mob ? view->frame.mob : NO_ATOM};
    if (rect_equal(shown, center_view(view, tile)))
        return;
    const struct rect offsets = rect_translate(shown, -tile.x, -tile.y);
    settings->viewer.view[0] = MIN(2 * MAX(abs(offsets.x0), abs(offsets.x1 - 1)) + 1, MAX_VIEW_SIZE);
    settings->viewer.view[1] = MIN(2 * MAX(abs(offsets.y0), abs(offsets.y1 - 1)) + 1, MAX_VIEW_SIZE);
}

static void follow_eye(struct frame_view *view, struct tile_coordinates eye)
{
    struct settings *settings = &view->source->world.settings;
    view->level = eye.z;
    fit_screen(view, center_view(view, (struct point){eye.x, eye.y}));
    if (eye.z == 0)
        return;
    const struct point offset = get_eye_offset(view, eye);
    settings->screen.camera[0] += offset.x;
    settings->screen.camera[1] += offset.y;
    if (settings->map.format == MAP_ISOMETRIC)
        return;
    apply_edge_limit(view);
    const struct tile_coordinates mob = find_tile(view, view->frame.mob);
    const struct tile_coordinates origin = !(view->frame.perspective & EYE_PERSPECTIVE) && mob.z == eye.z ? mob : eye;
    set_sight_origin(view, (struct point){origin.x, origin.y});
}

static void apply_free_camera(struct frame_view *view, int level)
{
    const struct view_options *options = &view->options;
    const struct point center = options->around.tile;
    view->level = options->level ? options->level : level;
    if (options->around.is_set)
        fit_screen(view, rect_intersect(get_map_tiles(view), rect_inflate(rect_from_size(center.x, center.y, 1, 1),
                                                                          options->around.radius)));
    else
        fit_screen(view, options->eye.is_set ? center_view(view, options->eye.tile) : get_map_tiles(view));
}

static bool has_unlit_area(const struct frame_view *view)
{
    const int32_t *size = view->source->world.settings.viewer.view;
    const struct rect tiles = rect_intersect(rect_inflate(view->tiles, MAX(size[0], size[1]) / 2), get_map_tiles(view));
    atom_id lit_area = 0;
    for (int y = tiles.y0; y < tiles.y1; y++)
        for (int x = tiles.x0; x < tiles.x1; x++) {
            const struct atom_revision *turf = frame_log_get_live_revision(
                view->log, frame_log_get_turf(view->log, (struct tile_coordinates){x, y, view->level}));
            const struct atom_revision *area =
                turf && turf->loc != lit_area ? frame_log_get_live_revision(view->log, turf->loc) : nullptr;
            if (area && !(dm_to_number(visual_state_peek_var(area->state, VISUAL_LUMINOSITY)) >= 1))
                return true;
            lit_area = turf ? turf->loc : 0;
        }
    return false;
}

void frame_view_show(struct frame_view *view, int frame)
{
    struct source *source = view->source;
    struct settings *settings = &source->world.settings;
    const struct logged_frame *logged = frame_log_get_frame(view->log, frame);
    frame_log_seek(view->log, frame);
    update_id_set(view->screen_ids, view->frame.screen, logged->screen);
    update_id_set(view->image_ids, view->frame.images, logged->images);
    view->frame = *logged;
    source->world.frame = frame;
    source->world.time_ds = logged->time_ds;
    settings->map.tick_lag = logged->tick_lag;
    settings->viewer = logged->viewer;
    settings->viewer.is_editor = view->options.editor;
    const struct tile_coordinates eye = find_tile(view, logged->eye);
    struct view_options *options = &view->options;
    if (frame == 0 && view->follows_eye_from_around && eye.x == options->around.tile.x &&
        eye.y == options->around.tile.y)
        options->around.is_set = false;
    if (options->around.is_set || options->eye.is_set || (options->level && options->level != eye.z) ||
        eye.z < view->map_level)
        apply_free_camera(view, MAX(MAX(eye.z, view->map_level), 1));
    else
        follow_eye(view, eye);
    settings->map.is_dark = has_unlit_area(view);
    source->level = MAX(view->level, 1);
    source->level_count = MAX(logged->level_count, 1);
}
