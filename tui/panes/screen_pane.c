#include "engine/explain/pixel_history.h"
#include "tui/panes/draw_text.h"
#include "tui/panes/legend.h"
#include "tui/panes/selection_overlay.h"
#include "tui/panes/standard_panes.h"
#include "tui/view_model/navigate.h"

#include <math.h>

struct screen_pane {
    struct pane pane;
    guide_paint_func *paint_guides; /* may be null */
    bool has_picked;                /* at the cursor's pixel, so the next pick selects the sprite below */
};

/* The boxes of the pane's contents, in cells. Both pictures have the same size. */
struct screen_layout {
    struct rect pictures[2], legend;
    int picture_count;
};

static struct screen_layout compute_layout(const struct pane *pane)
{
    const struct view_model *model = pane->model;
    const int width = pane->size.x;
    const int legend = model->mode == SCREEN_MODE_VISUAL ? 0 : MIN(pane->size.y / 8, 2);
    const int height = pane->size.y - legend;
    struct screen_layout layout = {{{0, 0, width, height}}, {0, height, width, pane->size.y}, 1};
    if (model->mode != SCREEN_MODE_BOTH)
        return layout;
    /* Choose the orientation that yields larger pictures. */
    const double aspect_ratio = model->camera.screen.x1 * model->camera.aspect / model->camera.screen.y1;
    const bool is_side_by_side = MIN(width / 2.0, 2 * height * aspect_ratio) >= MIN(width, height * aspect_ratio);
    const struct rect half = {0, 0, is_side_by_side ? MAX(width - 1, 0) / 2 : width,
                              is_side_by_side ? height : height / 2};
    layout.pictures[0] = half;
    layout.pictures[1] = rect_translate(half, width - half.x1, height - half.y1);
    layout.picture_count = 2;
    return layout;
}

static void update_layout(struct pane *pane)
{
    const struct rect box = compute_layout(pane).pictures[0];
    struct camera *camera = &pane->model->camera;
    camera_set_viewport_size(camera, (struct point){box.x1 * camera->cell_size.x, box.y1 * camera->cell_size.y});
}

/* Composites a pixel over a gray checkerboard, which shows through transparent areas. */
static uint32_t blend_over_checkerboard(uint32_t premultiplied, int x, int y)
{
    const uint32_t gray = (x / 4 + y / 4) % 2 ? 0x30 : 0x20;
    return (premultiplied | COLOR_BLACK) + color_scale_channel(gray, 255 - color_get_alpha(premultiplied)) * 0x010101;
}

/* Most pixels are opaque, so eight are tested at once. */
static void blend_row_over_checkerboard(uint32_t *row, struct rect box, int y, int line_width)
{
    enum { STRIDE = 8 };
    const int width = rect_get_width(box);
    for (int x = 0; x < width; x += STRIDE) {
        uint32_t common = x + STRIDE <= width ? COLOR_BLACK : 0;
        for (int i = 0; i < STRIDE && x + STRIDE <= width; i++)
            common &= row[x + i];
        for (int i = x; common != COLOR_BLACK && i < MIN(x + STRIDE, width); i++)
            row[i] = blend_over_checkerboard(row[i], (box.x0 + i) / line_width, y / line_width);
    }
}

/* `legend` is null for the visual screen. */
static struct surface make_opaque(const struct surface *source, const struct legend *legend, int line_width)
{
    struct surface image = surface_create(source->box);
    const struct rect box = image.box;
    surface_copy(&image, source);
    for (int y = box.y0; y < box.y1; y++) {
        if (legend)
            legend_apply_colors(legend, surface_get_pixel(&image, box.x0, y), rect_get_width(box));
        else
            blend_row_over_checkerboard(surface_get_pixel(&image, box.x0, y), box, y, line_width);
    }
    return image;
}

static void draw_picture(const struct screen_pane *screen, struct canvas_view region, const struct surface *source,
                         const struct legend *legend)
{
    struct view_model *model = screen->pane.model;
    const struct viewport_mapping mapping = camera_get_mapping(&model->camera);
    struct surface image = make_opaque(source, legend, mapping.line_width);
    const struct rect listed_area = view_model_get_composed_frame(model)->area;
    if (!rect_contains_rect(listed_area, mapping.area))
        overlay_draw_corners(&image, &mapping, listed_area);
    if (screen->paint_guides)
        screen->paint_guides(model, &image);
    /* With draw overrides active, hatching would obscure the pixels that they reveal. */
    const unsigned overlay_flags = (draw_overrides_is_empty(&model->overrides) ? OVERLAY_HATCHED : 0) |
                                   (model->has_few_colors ? OVERLAY_SOLID : 0);
    if (view_model_get_explanation(model))
        overlay_draw_selection(&image, &mapping, view_model_get_explanation(model), overlay_flags);
    if (model->shows_cursor)
        overlay_draw_crosshair(&image, &mapping, model->cursor);
    canvas_view_draw_image(region, &image, (struct point){mapping.viewport.x0, mapping.viewport.y0});
}

static void describe_zoom(const struct camera *camera, GString *detail)
{
    g_string_append_printf(detail, " · %s%ld:%ld", camera->is_fitted ? "fit " : "", MAX(lround(1 / camera->step), 1),
                           MAX(lround(camera->step), 1));
}

/* These come first in the title, so that a narrow pane does not truncate them. */
static void describe_modifications(struct view_model *model, GString *detail)
{
    const size_t edits = edits_get_count(timeline_get_source(model->timeline)->edits);
    if (model->is_stale)
        g_string_append(detail, "not reloaded · ");
    if (edits > 0)
        g_string_append_printf(detail, "%zu edit%s · ", edits, edits == 1 ? "" : "s");
    draw_overrides_describe(&model->overrides, view_model_get_explanation(model), detail);
}

static void describe_cursor(const struct view_model *model, struct composed_frame *composed, GString *footer)
{
    const struct point pixel = box_clamp_point(composed->area, model->cursor);
    struct pixel_history history = pixel_history_create(composed, pixel.x, pixel.y);
    char color[COLOR_TEXT_SIZE];
    color_format(history.color, color);
    g_string_printf(footer, "%d,%d %.*s", pixel.x, pixel.y, color_get_alpha(history.color) == 255 ? 7 : 9, color);
    if (composed_frame_has_priorities(composed))
        g_string_append_printf(footer, " · priority %d", history.priority);
    g_string_append_printf(footer, " · %u sprite%s", history.writes->len, history.writes->len == 1 ? "" : "s");
    pixel_history_destroy(&history);
}

static void draw_pane(struct pane *pane, struct canvas_view region, struct pane_decoration *decoration)
{
    static const char *const names[] = {"visual", "priority", "depth"};
    struct view_model *model = pane->model;
    struct composed_frame *composed = view_model_get_composed_frame(model);
    if (!composed) {
        draw_placeholder_text(region, TEXT_ROLE_HIDDEN, model->compose_error->message);
        return;
    }
    describe_modifications(model, decoration->detail);
    const bool is_modified =
        !draw_overrides_is_empty(&model->overrides) || edits_get_count(timeline_get_source(model->timeline)->edits) > 0;
    const struct screen_layout layout = compute_layout(pane);
    const enum picture_kind secondary_kind = composed_frame_has_priorities(composed) ? PICTURE_PRIORITY : PICTURE_DEPTH;
    for (int i = 0; i < layout.picture_count; i++) {
        const enum picture_kind kind = i > 0 || model->mode == SCREEN_MODE_PRIORITY ? secondary_kind : PICTURE_VISUAL;
        const struct viewport_image *image = view_model_get_image(model, kind);
        struct legend *legend = kind == PICTURE_VISUAL ? nullptr : legend_create(kind, image, model->has_palette_cells);
        draw_picture((struct screen_pane *)pane, canvas_view_clip(region, layout.pictures[i]), &image->surface, legend);
        if (legend) {
            legend_draw(legend, canvas_view_clip(region, layout.legend));
            legend_destroy(legend);
        }
        g_string_append_printf(decoration->detail, "%s%s", i > 0 ? " and " : "", names[kind]);
        decoration->is_incomplete |= !image->is_complete;
    }
    describe_zoom(&model->camera, decoration->detail);
    if (decoration->is_incomplete)
        pane_decoration_add_message(decoration, "painting…");
    else if (model->shows_cursor)
        describe_cursor(model, composed, decoration->footer);
    else if (is_modified)
        pane_decoration_add_hint(decoration, "reset", "reset the picture");
    else if (!model->camera.is_fitted)
        pane_decoration_add_hint(decoration, "fit", "show all");
}

/* The cursor moves by one screen pixel or one display pixel, whichever is larger. */
static void move_cursor(struct pane *pane, enum cursor_motion motion)
{
    struct view_model *model = pane->model;
    const struct viewport_mapping mapping = camera_get_mapping(&model->camera);
    const int step_x = (int)ceil(mapping.step_x);
    const int step_y = (int)ceil(mapping.step_y);
    const struct point page = {MAX(rect_get_width(mapping.area) / 2, 1), MAX(rect_get_height(mapping.area) / 2, 1)};
    const struct point distances[] = {
        [MOTION_UP] = {0, -step_y},    [MOTION_DOWN] = {0, step_y},     [MOTION_LEFT] = {-step_x, 0},
        [MOTION_RIGHT] = {step_x, 0},  [MOTION_PAGE_UP] = {0, -page.y}, [MOTION_PAGE_DOWN] = {0, page.y},
        [MOTION_FIRST] = {-page.x, 0}, [MOTION_LAST] = {page.x, 0},
    };
    navigate_move_cursor(model,
                         (struct point){model->cursor.x + distances[motion].x, model->cursor.y + distances[motion].y});
    ((struct screen_pane *)pane)->has_picked = false;
}

static bool pick_sprite(struct pane *pane, GError **error)
{
    struct screen_pane *screen = (struct screen_pane *)pane;
    const bool from_top = !screen->has_picked;
    screen->has_picked = true;
    pane->model->shows_cursor = true;
    return navigate_pick_sprite(pane->model, from_top, error);
}

/* Returns false if `cell` shows no part of the screen. */
static bool find_pixel_at_cell(const struct pane *pane, struct point cell, struct point *pixel)
{
    const struct screen_layout layout = compute_layout(pane);
    const struct viewport_mapping mapping = camera_get_mapping(&pane->model->camera);
    const struct point cell_size = pane->model->camera.cell_size;
    for (int i = 0; i < layout.picture_count; i++) {
        const struct rect box = layout.pictures[i];
        const struct rect cell_box =
            rect_intersect(mapping.display_box, rect_from_size(mapping.viewport.x0 + cell_size.x * (cell.x - box.x0),
                                                               mapping.viewport.y0 + cell_size.y * (cell.y - box.y0),
                                                               cell_size.x, cell_size.y));
        if (rect_contains_point(box, cell.x, cell.y) && !rect_is_empty(cell_box)) {
            *pixel = box_clamp_point(mapping.area, viewport_mapping_get_screen_pixel(
                                                       &mapping, (struct point){(cell_box.x0 + cell_box.x1 - 1) / 2,
                                                                                (cell_box.y0 + cell_box.y1 - 1) / 2}));
            return true;
        }
    }
    return false;
}

/* Drag events and their releases are not delivered here; the debugger uses them to pan. */
static bool handle_mouse(struct pane *pane, const struct terminal_event *event, GError **error)
{
    struct screen_pane *screen = (struct screen_pane *)pane;
    struct view_model *model = pane->model;
    struct point pixel;
    if (event->kind == EVENT_PRESS || !find_pixel_at_cell(pane, event->position, &pixel))
        return true;
    if (event->kind != EVENT_RELEASE) {
        model->cursor = pixel;
        camera_zoom_step(&model->camera, event->kind == EVENT_WHEEL_UP ? 1 : -1, pixel);
        return true;
    }
    screen->has_picked &= pixel.x == model->cursor.x && pixel.y == model->cursor.y;
    model->cursor = pixel;
    return pick_sprite(pane, error);
}

void screen_pane_set_guides(struct pane *pane, guide_paint_func *paint_guides)
{
    ((struct screen_pane *)pane)->paint_guides = paint_guides;
}

struct pane *screen_pane_create(struct view_model *model)
{
    static const struct pane_ops ops = {.draw = draw_pane,
                                        .move_cursor = move_cursor,
                                        .handle_mouse = handle_mouse,
                                        .activate = pick_sprite,
                                        .find_pixel = find_pixel_at_cell,
                                        .update_layout = update_layout};
    const struct pane base = {.ops = &ops, .title = "Screen", .short_title = "Screen", .model = model};
    return pane_create(sizeof(struct screen_pane), base);
}
