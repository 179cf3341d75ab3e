#include "engine/source/agi/agi_source.h"
#include "engine/source/agi/resources/agi_picture.h"
#include "tui/sources/agi/agi_guides.h"
#include "tui/sources/agi/agi_panes.h"
#include "tui/sources/agi/agi_text_view.h"

struct agi_screen_pane {
    struct pane pane;
    struct pane *picture;
    struct rect picture_box;
};

static struct pane *get_picture_pane(const struct pane *pane)
{
    return ((const struct agi_screen_pane *)pane)->picture;
}

/* Returns null while the game's text is hidden. */
static const struct agi_interpreter *get_text_interpreter(const struct pane *pane)
{
    return pane->model->hides_text ? nullptr : agi_get_interpreter(timeline_get_world(pane->model->timeline));
}

static void update_layout(struct pane *pane)
{
    struct agi_screen_pane *self = (struct agi_screen_pane *)pane;
    const struct agi_interpreter *interpreter = get_text_interpreter(pane);
    self->picture_box = interpreter ? agi_text_view_get_picture_box(&interpreter->state, pane->size)
                                    : rect_from_size(0, 0, pane->size.x, pane->size.y);
    self->picture->size = (struct point){pane->size.x, rect_get_height(self->picture_box)};
    self->picture->has_focus = pane->has_focus;
    self->picture->ops->update_layout(self->picture);
}

/* Returns the cells of the pane that the entire picture covers, or an empty box unless it is the only
 * picture and is fitted to the pane. */
static struct rect get_picture_cells(const struct agi_screen_pane *self)
{
    const struct camera *camera = &self->pane.model->camera;
    const struct viewport_mapping mapping = camera_get_mapping(camera);
    const struct rect box = rect_translate(mapping.display_box, -mapping.viewport.x0, -mapping.viewport.y0);
    const struct point cell = camera->cell_size;
    if (!camera->is_fitted || self->pane.model->mode != SCREEN_MODE_VISUAL)
        return (struct rect){};
    return rect_translate((struct rect){(box.x0 + cell.x / 2) / cell.x, (box.y0 + cell.y / 2) / cell.y,
                                        (box.x1 + cell.x / 2) / cell.x, (box.y1 + cell.y / 2) / cell.y},
                          0, self->picture_box.y0);
}

static void draw_pane(struct pane *pane, struct canvas_view region, struct pane_decoration *decoration)
{
    const struct canvas_view inner = canvas_view_clip(region, ((struct agi_screen_pane *)pane)->picture_box);
    get_picture_pane(pane)->ops->draw(get_picture_pane(pane), inner, decoration);
    agi_guides_draw_band_numbers(pane->model, inner);
    if (get_text_interpreter(pane))
        agi_text_view_draw(get_text_interpreter(pane), region, get_picture_cells((struct agi_screen_pane *)pane));
}

static void move_cursor(struct pane *pane, enum cursor_motion motion)
{
    get_picture_pane(pane)->ops->move_cursor(get_picture_pane(pane), motion);
}

static bool handle_mouse(struct pane *pane, const struct terminal_event *event, GError **error)
{
    struct terminal_event translated = *event;
    translated.position.y -= ((struct agi_screen_pane *)pane)->picture_box.y0;
    return get_picture_pane(pane)->ops->handle_mouse(get_picture_pane(pane), &translated, error);
}

/* The text rows above and below the picture continue its coordinates. */
static bool find_pixel(const struct pane *pane, struct point cell, struct point *pixel)
{
    enum { HALF_ROW_HEIGHT = 4 };
    const struct rect box = ((const struct agi_screen_pane *)pane)->picture_box;
    const struct pane *picture = get_picture_pane(pane);
    if (rect_contains_point(box, cell.x, cell.y))
        return picture->ops->find_pixel(picture, (struct point){cell.x, cell.y - box.y0}, pixel);
    if (!picture->ops->find_pixel(picture, (struct point){cell.x, rect_get_height(box) / 2}, pixel))
        return false;
    pixel->y = cell.y < box.y0 ? -HALF_ROW_HEIGHT : AGI_HEIGHT + HALF_ROW_HEIGHT;
    return true;
}

static bool pick_sprite(struct pane *pane, GError **error)
{
    return get_picture_pane(pane)->ops->activate(get_picture_pane(pane), error);
}

static void release_pane(struct pane *pane)
{
    pane_destroy(get_picture_pane(pane));
}

struct pane *agi_screen_pane_create(struct pane *picture)
{
    static const struct pane_ops ops = {.draw = draw_pane,
                                        .move_cursor = move_cursor,
                                        .handle_mouse = handle_mouse,
                                        .activate = pick_sprite,
                                        .find_pixel = find_pixel,
                                        .update_layout = update_layout,
                                        .release = release_pane};
    struct agi_screen_pane *self = pane_create(sizeof *self, *picture);
    self->pane.ops = &ops;
    self->picture = picture;
    return &self->pane;
}
