/* Computes a frame's screen, camera and viewer. */
#include "engine/source/round/round_private.h"
#include "engine/source/viewport.h"
#include "engine/world/animation/glide.h"

#include <stdlib.h>

/* Defaults for a viewer with no recorded settings: the standard view size, and the see_invisible of
 * a living player, which includes lighting (invisibility 20) but not ghosts. */
enum { DEFAULT_VIEW_WIDTH = 19, DEFAULT_VIEW_HEIGHT = 15, LIVING_SEE_INVISIBLE = 25 };

static void update_screen_list(struct round *round)
{
    GArray *screen = g_array_set_size(round->screen, 0);
    bool has_masters = false;
    guint output_count = 0;
    client_list_screen(&round->client, screen);
    for (guint i = 0; i < screen->len; i++) {
        const atom_id ref = g_array_index(screen, atom_id, i);
        const struct appearance_record *appearance =
            demo_get_appearance(round->demo, demo_get_state(round->demo, ref)->appearance);
        if (!appearance->screen_loc)
            continue;
        has_masters |= (appearance->appearance_flags & PLANE_MASTER) != 0;
        g_array_index(screen, atom_id, output_count++) = ref;
    }
    g_array_set_size(screen, output_count);
    for (uint32_t i = 0; !has_masters && i < round->masters->len; i++)
        g_array_append_vals(screen, &(atom_id){ref_make(REF_SYNTHETIC, i)}, 1);
}

static void set_eye_tile(struct settings *settings, struct point tile, atom_id self)
{
    const int32_t *view = settings->viewer.view;
    settings->viewer.eye = (struct eye){.tile = {tile.x, tile.y}, .is_tile = true, .self = self};
    viewport_fit_tiles(settings, rect_from_size(tile.x - view[0] / 2, tile.y - view[1] / 2, view[0], view[1]));
}

static void apply_free_camera(struct round *round)
{
    struct settings *settings = &round->source.world.settings;
    const struct free_camera *camera = &round->free_camera;
    struct rect tiles = demo_get_tile_bounds(round->demo);
    round->level = camera->level;
    if (round->is_view_limited && (round->client.player || round->mob)) {
        const struct rect center = rect_from_size(tiles.x1 / 2, tiles.y1 / 2, 1, 1);
        tiles = rect_intersect(tiles, rect_inflate(center, DEFAULT_VIEW_WIDTH / 2));
    }
    if (camera->has_eye)
        set_eye_tile(settings, camera->eye, NO_ATOM);
    if (camera->has_around)
        tiles = rect_intersect(tiles,
                               rect_inflate(rect_from_size(camera->around.x, camera->around.y, 1, 1), camera->radius));
    if (camera->has_around || !camera->has_eye)
        viewport_fit_tiles(settings, tiles);
}

/* Also widens the view; otherwise tiles that are still scrolling off the screen would be black. */
static void shift_camera(struct settings *settings, int axis, int pixels)
{
    const int tile_size = settings->map.icon_size[axis];
    const int widened_view = settings->viewer.view[axis] + 2 * ((abs(pixels) + tile_size - 1) / tile_size);
    settings->screen.camera[axis] += pixels;
    settings->viewer.view[axis] = MIN(widened_view, MAX_VIEW_SIZE);
}

/* The camera follows the glide of the eye's outermost container. */
static void follow_glide(struct round *round, atom_id eye)
{
    struct world *world = &round->source.world;
    struct atom container;
    if (!round->level || !round_get_atom(round, demo_get_outermost_container(round->demo, eye), &container))
        return;
    const struct point offset = glide_get_offset(&container, &world->settings, world->time_ds);
    shift_camera(&world->settings, 0, offset.x);
    shift_camera(&world->settings, 1, offset.y);
}

static void follow_eye(struct round *round, atom_id eye, atom_id mob)
{
    struct settings *settings = &round->source.world.settings;
    const struct demo_atom_state *state = demo_get_state(round->demo, mob);
    const struct demo_tile tile = demo_get_atom_tile(round->demo, eye);
    if (state->has_sight) {
        settings->viewer.sight = state->sight;
        settings->viewer.see_invisible = state->see_invisible;
    }
    round->level = tile.z;
    set_eye_tile(settings, (struct point){tile.x, tile.y}, state->appearance ? mob : NO_ATOM);
    follow_glide(round, eye);
}

void round_update_camera(struct round *round)
{
    struct world *world = &round->source.world;
    struct viewer_settings *viewer = &world->settings.viewer;
    const struct round_client *client = &round->client;
    world->frame = round->demo->frame;
    world->time_ds = demo_get_time(round->demo, world->frame);
    g_hash_table_remove_all(round->child_list_cache);
    client_seek(&round->client, round->demo, world->frame);
    update_screen_list(round);
    viewer->eye = (struct eye){.self = NO_ATOM};
    viewer->sight = 0;
    viewer->see_invisible = LIVING_SEE_INVISIBLE;
    viewer->view[0] = client->view[0] ? client->view[0] : DEFAULT_VIEW_WIDTH;
    viewer->view[1] = client->view[1] ? client->view[1] : DEFAULT_VIEW_HEIGHT;
    if (client->mob || client->eye)
        follow_eye(round, client->eye, client->mob);
    else if (demo_get_state(round->demo, round->mob)->appearance)
        follow_eye(round, round->mob, round->mob);
    else
        apply_free_camera(round);
    round->source.level = round->level ? round->level : round->default_level;
}
