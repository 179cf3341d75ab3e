#include "tui/view_model/frame_prefetch.h"

/* A smaller frame is computed well within the time of a key press. */
enum { MIN_SPRITE_COUNT = 500 };

struct input_poll {
    bool (*has_input)(void *context);
    void *context;
};

static bool is_idle(struct input_poll poll)
{
    return !poll.has_input || !poll.has_input(poll.context);
}

static void compute_results(struct view_model *prefetch, const struct view_model *model, struct input_poll poll)
{
    prefetch->camera = model->camera;
    prefetch->cursor = model->cursor;
    camera_set_screen(&prefetch->camera, &timeline_get_world(model->timeline)->settings);
    view_model_select_tracked(prefetch, &model->tracker);
    if (is_idle(poll))
        view_model_get_composed_frame(prefetch);
    if (is_idle(poll))
        view_model_get_explanation(prefetch);
    const bool copies_images = model->viewport_cache && draw_overrides_is_empty(&model->overrides);
    for (enum picture_kind kind = 0; copies_images && kind < PICTURE_KIND_COUNT; kind++)
        if (viewport_cache_has_image(model->viewport_cache, kind) && is_idle(poll))
            view_model_get_image(prefetch, kind);
    for (guint i = 0; i < model->tables->len && is_idle(poll); i++)
        view_model_get_table(prefetch, g_array_index(model->tables, struct cached_table, i).factory);
}

bool frame_prefetch_run(struct view_model *model, bool (*has_input)(void *context), void *context)
{
    view_model_refresh(model);
    const int frame = view_model_get_frame(model);
    const int next_frame = frame + model->step_direction;
    if (next_frame == frame || next_frame < 0 || next_frame >= timeline_get_complete_frame_count(model->timeline) ||
        !model->composed || model->composed->list->sprite_count < MIN_SPRITE_COUNT)
        return false;
    const int max_visited_frame = timeline_get_max_visited_frame(model->timeline);
    model->step_direction = 0;
    if (timeline_seek(model->timeline, next_frame, nullptr)) {
        model->prefetch = view_model_create(model->timeline);
        model->has_simulated_ahead = timeline_get_max_visited_frame(model->timeline) > max_visited_frame;
        compute_results(model->prefetch, model, (struct input_poll){has_input, context});
    }
    view_model_restore_frame(model, frame);
    return true;
}
