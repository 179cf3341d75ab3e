#include "tui/view_model/navigate.h"

#include "engine/explain/pixel_history.h"
#include "engine/render_list/sprite_lookup.h"

void navigate_pan_by(struct view_model *model, int delta_x, int delta_y)
{
    const struct rect before = camera_get_mapping(&model->camera).area;
    camera_pan_by(&model->camera, delta_x, delta_y);
    const struct rect after = camera_get_mapping(&model->camera).area;
    model->cursor = box_clamp_point(
        after, (struct point){model->cursor.x + after.x0 - before.x0, model->cursor.y + after.y0 - before.y0});
}

void navigate_move_cursor(struct view_model *model, struct point pixel)
{
    model->cursor = box_clamp_point(model->camera.screen, pixel);
    model->shows_cursor = true;
    const struct viewport_mapping mapping = camera_get_mapping(&model->camera);
    const struct rect cursor_box =
        viewport_mapping_map_box(&mapping, rect_from_size(model->cursor.x, model->cursor.y, 1, 1));
    camera_pan_by(&model->camera,
                  MAX(cursor_box.x1 - mapping.viewport.x1, 0) + MIN(cursor_box.x0 - mapping.viewport.x0, 0),
                  MAX(cursor_box.y1 - mapping.viewport.y1, 0) + MIN(cursor_box.y0 - mapping.viewport.y0, 0));
}

/* An area that is not drawn has no box, so its tile substitutes. */
static struct rect get_subject_box(const struct explanation *explanation)
{
    const struct world *world = &explanation->composed->world;
    struct atom atom;
    if (!rect_is_empty(explanation->box) || !world->traits.has_fixed_positions ||
        !world_get_atom(world, explanation->path.atom, &atom) || atom.status != ATOM_STATUS_NO_LOCATION)
        return explanation->box;
    const int32_t *size = world->settings.map.icon_size, *camera = world->settings.screen.camera;
    return rect_from_size(fixed_floor_to_int(atom.x) - camera[0], fixed_floor_to_int(atom.y) + 1 - size[1] - camera[1],
                          size[0], size[1]);
}

void navigate_reveal_selection(struct view_model *model)
{
    const struct explanation *explanation = view_model_get_explanation(model);
    const struct rect box =
        explanation ? rect_intersect(get_subject_box(explanation), model->camera.screen) : (struct rect){};
    if (rect_is_empty(box))
        return;
    if (!rect_overlaps(box, camera_get_mapping(&model->camera).area))
        camera_set_center(&model->camera, box_get_center(box), model->camera.step);
    const struct rect visible_area = camera_get_mapping(&model->camera).area;
    const bool is_listed = model->composed && rect_overlaps(box, model->composed->area);
    if (!is_listed || !rect_contains_point(visible_area, model->cursor.x, model->cursor.y))
        model->cursor = box_clamp_point(visible_area, box_get_center(box));
}

const struct explanation *navigate_require_explanation(struct view_model *model, GError **error)
{
    const struct explanation *explanation = view_model_get_explanation(model);
    if (!explanation)
        error_set(error, model->selection ? "the selection is not in this frame" : "nothing is selected");
    return explanation;
}

bool navigate_zoom_to_selection(struct view_model *model, GError **error)
{
    const struct explanation *explanation = navigate_require_explanation(model, error);
    if (!explanation)
        return false;
    const struct rect box = rect_intersect(explanation->box, model->camera.screen);
    if (rect_is_empty(box))
        return error_set(error, "the selection has no position on the screen");
    camera_fit_box(&model->camera, box);
    model->cursor = box_get_center(box);
    return true;
}

void navigate_jump_to_id(struct view_model *model, const char *id)
{
    if (model->selection)
        g_ptr_array_add(model->selection_history, g_strdup(model->selection));
    view_model_select_id(model, id);
    navigate_reveal_selection(model);
}

void navigate_jump_to_sprite(struct view_model *model, const struct composed_frame *composed, sprite_id sprite)
{
    g_autoptr(GString) id = g_string_new(nullptr);
    render_list_format_id(composed->list, sprite, id);
    navigate_jump_to_id(model, id->str);
}

bool navigate_jump_back(struct view_model *model, GError **error)
{
    if (model->selection_history->len == 0)
        return error_set(error, "there is no jump to go back from");
    g_autofree char *id = g_ptr_array_steal_index(model->selection_history, model->selection_history->len - 1);
    view_model_select_id(model, id);
    navigate_reveal_selection(model);
    return true;
}

const struct cause *navigate_find_external_cause(const struct explanation *explanation)
{
    for (guint i = 0; i < explanation->causes->len; i++) {
        const struct cause *cause = &g_array_index(explanation->causes, struct cause, i);
        if (cause->is_from_background ||
            (cause->cause_sprite != NO_SPRITE && cause->cause_sprite != explanation->subject))
            return cause;
    }
    return nullptr;
}

bool navigate_to_cause_sprite(struct view_model *model, GError **error)
{
    const struct explanation *explanation = navigate_require_explanation(model, error);
    if (!explanation)
        return false;
    const struct cause *cause = navigate_find_external_cause(explanation);
    if (!cause)
        return error_set(error, "no other sprite hides the selection");
    if (cause->is_from_background) {
        model->mode = model->mode == SCREEN_MODE_VISUAL ? SCREEN_MODE_PRIORITY : model->mode;
        navigate_move_cursor(model, cause->deciding_pixel);
    } else {
        navigate_jump_to_sprite(model, explanation->composed, cause->cause_sprite);
    }
    return true;
}

static guint choose_pixel_write(struct view_model *model, const GArray *writes, bool from_top)
{
    guint top = writes->len - 1;
    while (top > 0 && (!g_array_index(writes, struct pixel_write, top).is_drawn ||
                       g_array_index(writes, struct pixel_write, top).role != WRITE_ROLE_ICON))
        top--;
    for (guint i = 0; i < writes->len && !from_top; i++)
        if (view_model_is_selected(model, g_array_index(writes, struct pixel_write, i).sprite))
            return (i + writes->len - 1) % writes->len;
    return top;
}

bool navigate_pick_sprite(struct view_model *model, bool from_top, GError **error)
{
    struct composed_frame *composed = view_model_get_composed_frame(model);
    if (!composed)
        return error_set(error, "%s", model->compose_error->message);
    const struct point pixel = box_clamp_point(composed->area, model->cursor);
    struct pixel_history history = pixel_history_create(composed, pixel.x, pixel.y);
    for (guint i = history.writes->len; i-- > 0;)
        if (g_array_index(history.writes, struct pixel_write, i).role == WRITE_ROLE_PLANE_MASTER)
            g_array_remove_index(history.writes, i);
    const bool has_sprite = history.writes->len > 0;
    if (has_sprite) {
        const guint index = choose_pixel_write(model, history.writes, from_top);
        view_model_select_sprite(model, composed, g_array_index(history.writes, struct pixel_write, index).sprite);
    }
    pixel_history_destroy(&history);
    return has_sprite || error_set(error, "no sprite touches pixel %d,%d", pixel.x, pixel.y);
}
