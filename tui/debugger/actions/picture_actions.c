/* Actions that move the camera, change the level and omit sprites from the picture. */
#include "tui/debugger/actions/handlers.h"
#include "tui/sources/source_ui.h"
#include "tui/view_model/navigate.h"

enum { PAN_STEPS = 6 }; /* per viewport length */

enum reaction action_cycle_screen_mode(const struct action_context *context)
{
    struct view_model *model = context->model;
    model->mode = (model->mode + 1) % SCREEN_MODE_COUNT;
    return REACTION_NONE;
}

/* Zooms around the pixel cursor if it is shown, or else around the selection if it is in view. */
enum reaction action_zoom_step(const struct action_context *context)
{
    struct view_model *model = context->model;
    const struct rect visible_area = camera_get_mapping(&model->camera).area;
    const struct explanation *explanation = view_model_get_explanation(model);
    if (!model->shows_cursor) {
        const bool has_subject = explanation && rect_overlaps(explanation->box, visible_area);
        model->cursor = box_get_center(has_subject ? rect_intersect(explanation->box, visible_area) : visible_area);
    }
    camera_zoom_step(&model->camera, context->parameter, model->cursor);
    return REACTION_NONE;
}

enum reaction action_zoom_to_selection(const struct action_context *context)
{
    navigate_zoom_to_selection(context->model, context->error);
    return REACTION_NONE;
}

enum reaction action_fit_screen(const struct action_context *context)
{
    camera_fit_screen(&context->model->camera);
    return REACTION_NONE;
}

void pan_picture(const struct action_context *context, struct point delta)
{
    struct view_model *model = context->model;
    const struct source_ui *ui = source_ui_get(model);
    const struct rect before = camera_get_mapping(&model->camera).area;
    navigate_pan_by(model, delta.x, delta.y);
    if (ui->extend_screen && rect_equal(before, camera_get_mapping(&model->camera).area) && ui->extend_screen(context))
        navigate_pan_by(model, delta.x, delta.y);
}

enum reaction action_pan_right(const struct action_context *context)
{
    pan_picture(context,
                (struct point){context->parameter * MAX(context->model->camera.viewport_size.x / PAN_STEPS, 1), 0});
    return REACTION_NONE;
}

enum reaction action_pan_down(const struct action_context *context)
{
    pan_picture(context,
                (struct point){0, context->parameter * MAX(context->model->camera.viewport_size.y / PAN_STEPS, 1)});
    return REACTION_NONE;
}

bool require_levels(const struct action_context *context)
{
    return (timeline_get_source(context->model->timeline)->level_count > 1 &&
            source_ui_get(context->model)->open_level) ||
           error_set(context->error, "this source has no other levels");
}

enum reaction action_open_level(const struct action_context *context)
{
    const int count = timeline_get_source(context->model->timeline)->level_count;
    gint64 level = 0;
    if (g_ascii_string_to_signed(context->argument, 10, 1, count, &level, nullptr))
        source_ui_get(context->model)->open_level(context, (int)level);
    else
        error_set(context->error, "a level must be a number from 1 to %d", count);
    return REACTION_NONE;
}

enum reaction action_solo_or_mute(const struct action_context *context)
{
    struct view_model *model = context->model;
    draw_overrides_toggle_sprite(view_model_edit_overrides(model), model->selection, context->parameter);
    return REACTION_NONE;
}

enum reaction action_solo_or_mute_plane(const struct action_context *context)
{
    struct view_model *model = context->model;
    gint64 plane = 0;
    if (!context->argument || !*context->argument) {
        const struct explanation *explanation = navigate_require_explanation(model, context->error);
        if (!explanation)
            return REACTION_NONE;
        plane = explanation->composed->list->sprites[explanation->subject].plane;
    } else if (!g_ascii_string_to_signed(context->argument, 10, INT32_MIN, INT32_MAX, &plane, nullptr)) {
        error_set(context->error, "a plane must be an integer, as in the rendering list");
        return REACTION_NONE;
    }
    draw_overrides_toggle_plane(view_model_edit_overrides(model), (int32_t)plane, context->parameter);
    return REACTION_NONE;
}

enum reaction action_draw_up_to(const struct action_context *context)
{
    struct draw_overrides *overrides = view_model_edit_overrides(context->model);
    overrides->stops_at_selection = !overrides->stops_at_selection;
    return REACTION_NONE;
}

enum reaction action_toggle_surface(const struct action_context *context)
{
    struct draw_overrides *overrides = view_model_edit_overrides(context->model);
    overrides->shows_surface = !overrides->shows_surface;
    return REACTION_NONE;
}
