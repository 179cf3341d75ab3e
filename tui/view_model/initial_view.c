#include "tui/view_model/initial_view.h"

#include "engine/render_list/sprite_lookup.h"

#include "tui/view_model/hidden_search.h"

/* Prefers recognizable sprites to showing the entire screen. */
static double choose_initial_step(const struct camera *camera, bool is_map)
{
    enum { WIDE_VIEWPORT_WIDTH = 140 };
    if (camera_is_high_resolution(camera))
        return is_map ? 0.5 : 1;
    if (is_map)
        return camera->viewport_size.x >= WIDE_VIEWPORT_WIDTH ? 2 : 4;
    const double visible_area = (double)camera->viewport_size.x * camera->viewport_size.y / camera->aspect;
    return visible_area >= 0.4 * (double)rect_get_area(camera->screen) ? 1 : 2;
}

static struct point find_densest_block(const struct world *world, struct rect screen)
{
    enum { BLOCK_SIZE = 256, MAX_BLOCKS = 48 };
    const int stride = MAX(BLOCK_SIZE, MAX(screen.x1, screen.y1) / MAX_BLOCKS);
    const int32_t *camera = world->settings.screen.camera;
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(atom_id));
    struct point best = box_get_center(screen);
    guint max_root_count = 0;
    for (int y = 0; y < screen.y1; y += stride) {
        for (int x = 0; x < screen.x1; x += stride) {
            const struct rect block = rect_intersect(rect_from_size(x, y, BLOCK_SIZE, BLOCK_SIZE), screen);
            world_query_roots(world, rect_translate(block, camera[0], camera[1]), g_array_set_size(roots, 0));
            if (roots->len > max_root_count) {
                max_root_count = roots->len;
                best = box_get_center(block);
            }
        }
    }
    return best;
}

/* Searches from the top down and skips ties, because pipes under a floor and stacked duplicates are
 * expected to be covered. */
static sprite_id find_highest_covered(const struct view_model *model, struct composed_frame *composed)
{
    for (uint32_t i = composed->list->top_level.count; i-- > 0;) {
        const sprite_id sprite = composed->list->top_level.items[i];
        if (!composed_frame_area_contains(composed, sprite) ||
            composed_frame_get_verdict(composed, sprite).kind != VERDICT_HIDDEN)
            continue;
        const struct cause cause = composed_frame_get_main_cause(composed, sprite);
        if (cause.kind == CAUSE_COVERED && cause.comparison.rule != SORT_RULE_TIE &&
            !hidden_search_is_ignored(model, composed, sprite))
            return sprite;
    }
    return NO_SPRITE;
}

static sprite_id find_viewer_mob(const struct composed_frame *composed)
{
    const struct eye *eye = &composed->world.settings.viewer.eye;
    return eye->is_tile && eye->self != NO_ATOM
               ? render_list_find_sprite(composed->list, &(struct appearance_path){.atom = eye->self}, 0)
               : NO_SPRITE;
}

/* Skips what the rules ignore wherever it is hidden, such as mapping helpers, unless there is nothing else. */
static sprite_id find_top_sprite(const struct view_model *model, struct composed_frame *composed)
{
    const struct sprite_array *top_level = &composed->list->top_level;
    for (uint32_t i = top_level->count; i-- > 0;)
        if (!hidden_search_is_ignored(model, composed, top_level->items[i]))
            return top_level->items[i];
    return top_level->items[top_level->count - 1];
}

static void select_default_sprite(struct view_model *model)
{
    struct composed_frame *composed = view_model_get_composed_frame(model);
    if (!composed || composed->list->top_level.count == 0)
        return;
    const sprite_id mob = find_viewer_mob(composed);
    const sprite_id chosen = mob != NO_SPRITE ? mob : find_highest_covered(model, composed);
    if (chosen != NO_SPRITE)
        view_model_select_sprite(model, composed, chosen);
    else if (!hidden_search_select(model, 1, false, nullptr))
        view_model_select_sprite(model, composed, find_top_sprite(model, composed));
}

void initial_view_choose(struct view_model *model)
{
    const struct world *world = timeline_get_world(model->timeline);
    struct camera *camera = &model->camera;
    const double step = choose_initial_step(camera, world->traits.is_screen_map_region);
    if (world->traits.is_screen_map_region)
        model->cursor = find_densest_block(world, camera->screen);
    if (!model->selection) {
        /* Use a fixed viewport size, so that the choice does not depend on the terminal size. */
        const struct camera saved_camera = *camera;
        camera_set_viewport_size(camera, (struct point){512, 384});
        camera_set_center(camera, model->cursor, 1);
        select_default_sprite(model);
        *camera = saved_camera;
    }
    if (world->traits.is_screen_map_region)
        camera_set_center(camera, model->cursor, step);
    const struct explanation *explanation = view_model_get_explanation(model);
    if (explanation && rect_overlaps(explanation->box, camera->screen)) {
        model->cursor = box_get_center(rect_intersect(explanation->box, camera->screen));
        camera_set_center(camera, model->cursor, step);
    }
}
