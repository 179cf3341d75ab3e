#include "tui/debugger/workspace.h"

#include "tui/term/unicode_width.h"

#include "tui/panes/draw_text.h"
#include <string.h>

static struct pane *(*const pane_constructors[PANE_COUNT])(struct view_model *model) = {
    [PANE_SCREEN] = screen_pane_create, [PANE_LIST] = list_pane_create,       [PANE_TRACE] = trace_pane_create,
    [PANE_GROUPS] = groups_pane_create, [PANE_WINDOWS] = windows_pane_create, [PANE_WHY] = why_pane_create,
};

struct workspace *workspace_create(struct view_model *model, const struct status_line *status, void *popup_context)
{
    struct workspace *workspace = g_new(struct workspace, 1);
    *workspace = (struct workspace){.model = model,
                                    .status = status,
                                    .popup_context = popup_context,
                                    .layout_request = {.focus = PANE_LIST, .active_table = PANE_LIST}};
    for (int i = 0; i < PANE_COUNT; i++)
        workspace->panes[i] = pane_constructors[i](model);
    return workspace;
}

void workspace_destroy(struct workspace *workspace)
{
    for (int i = 0; i < PANE_COUNT; i++)
        pane_destroy(workspace->panes[i]);
    workspace_close_popup(workspace);
    g_strfreev(workspace->editor_arguments);
    g_free(workspace);
}

void workspace_close_popup(struct workspace *workspace)
{
    g_clear_pointer(&workspace->popup, pane_destroy);
}

/* An invisible pane retains its size, so that the camera's viewport is unchanged. */
static void update_pane(struct pane *pane, struct rect box, bool has_focus)
{
    if (!rect_is_empty(box))
        pane->size = (struct point){MAX(rect_get_width(box) - 2, 0), MAX(rect_get_height(box) - 2, 0)};
    else if (pane->size.x == 0)
        pane->size = (struct point){40, 14};
    pane->has_focus = has_focus;
    if (pane->ops->update_layout)
        pane->ops->update_layout(pane);
}

/* Returns the cells of the picture that show the selection, or the middle of a large one, and the pixel cursor. */
static struct rect find_selection_cells(const struct workspace *workspace)
{
    struct view_model *model = workspace->model;
    const struct explanation *explanation = view_model_get_explanation(model);
    const struct viewport_mapping mapping = camera_get_mapping(&model->camera);
    struct rect pixels = explanation ? rect_intersect(explanation->box, mapping.area) : (struct rect){};
    const struct point center = box_get_center(pixels),
                       radius = {rect_get_width(mapping.area) / 5 + 1, rect_get_height(mapping.area) / 5 + 1};
    pixels =
        rect_intersect(pixels, rect_from_size(center.x - radius.x, center.y - radius.y, 2 * radius.x, 2 * radius.y));
    if (model->shows_cursor)
        pixels = rect_union(pixels, rect_from_size(model->cursor.x, model->cursor.y, 1, 1));
    if (rect_is_empty(pixels))
        return pixels;
    const struct rect box =
        rect_translate(viewport_mapping_map_box(&mapping, pixels), -mapping.viewport.x0, -mapping.viewport.y0);
    const struct rect pane = workspace->layout.panes[PANE_SCREEN];
    return rect_intersect(
        pane, rect_translate(rect_inflate(downscale_box(box, model->camera.cell_size), 1), pane.x0 + 1, pane.y0 + 1));
}

void workspace_update_layout(struct workspace *workspace)
{
    view_model_refresh(workspace->model);
    workspace->layout_request.has_frames = timeline_get_frame_count(workspace->model->timeline) > 1;
    workspace->layout = pane_layout_compute(&workspace->layout_request);
    for (enum pane_id i = 0; i < PANE_COUNT; i++)
        update_pane(workspace->panes[i], workspace->layout.panes[i],
                    i == workspace->layout_request.focus && !workspace->popup);
    if (workspace->popup) {
        workspace->popup_box = pane_layout_get_popup_box(
            &workspace->layout, workspace->popup_text_size,
            workspace->is_popup_about_selection ? find_selection_cells(workspace) : (struct rect){});
        update_pane(workspace->popup, workspace->popup_box, true);
    }
}

void workspace_focus_pane(struct workspace *workspace, enum pane_id pane)
{
    workspace->layout_request.focus = pane;
    workspace->layout_request.hidden_panes &= ~PANE_BIT(pane);
    if (pane_is_table(pane))
        workspace->layout_request.active_table = pane;
}

static int get_max_popup_width(const struct workspace *workspace)
{
    return CLAMP(workspace->layout_request.size.x - 2, 2, 116);
}

static void open_popup(struct workspace *workspace, const struct list_popup_kind *kind, struct list_popup_items items,
                       int min_width)
{
    int width = min_width;
    for (guint i = 0; i < items.document->lines->len; i++) {
        const struct document_line *line = items.document->lines->pdata[i];
        width = MAX(width, styled_text_get_width(&line->styled) + 2 * line->indent + 2);
    }
    width = MIN(width, get_max_popup_width(workspace));
    g_autoptr(GArray) wrapped_lines = wrap_text_document(items.document, width);
    workspace_close_popup(workspace);
    workspace->popup = list_popup_create(kind, workspace->popup_context, items);
    workspace->popup_text_size = (struct point){width, (int)wrapped_lines->len};
    workspace->is_popup_about_selection = kind->is_about_selection;
}

void workspace_open_text_popup(struct workspace *workspace, const char *title, struct text_document *document)
{
    struct list_popup_items items = list_popup_items_create();
    list_popup_items_add_document(&items, document, nullptr, nullptr);
    items.first_selectable = items.values->len;
    open_popup(workspace, &(struct list_popup_kind){.title = title}, items, 0);
}

const char *get_pane_key_name(const struct status_line *status, enum pane_id pane)
{
    static const char *const actions[PANE_COUNT] = {"screen", "list", "trace", "groups", "windows", "why"};
    return status_line_get_key_name(status, actions[pane]);
}

void workspace_open_list_popup(struct workspace *workspace, const struct list_popup_kind *kind,
                               struct list_popup_items items)
{
    enum { MIN_WIDTH_FOR_HINTS = 50 };
    open_popup(workspace, kind, items, MIN_WIDTH_FOR_HINTS);
}

int workspace_get_popup_text_width(const struct workspace *workspace)
{
    return MAX(get_max_popup_width(workspace) - 2, 1);
}

static unsigned get_frame_style(const struct pane *pane)
{
    return pane->has_focus ? COLOR_ROLE_ACCENT : COLOR_ROLE_DIM;
}

static void draw_frame(struct canvas_view region, unsigned style)
{
    const int right = rect_get_width(region.box) - 1;
    const int bottom = rect_get_height(region.box) - 1;
    canvas_view_fill(region, (struct rect){1, 0, right, 1}, style, "─");
    canvas_view_fill(region, (struct rect){1, bottom, right, bottom + 1}, style, "─");
    canvas_view_fill(region, (struct rect){0, 1, 1, bottom}, style, "│");
    canvas_view_fill(region, (struct rect){right, 1, right + 1, bottom}, style, "│");
    canvas_view_draw_text(region, 0, bottom, style, "└");
    canvas_view_draw_text(region, right, bottom, style, "┘");
    canvas_view_draw_text(region, 0, 0, style, "┌");
    canvas_view_draw_text(region, right, 0, style, "┐");
}

static void draw_scroll_bar(struct canvas_view region, unsigned style, struct scroll_state scroll)
{
    const int64_t track_length = rect_get_height(region.box) - 2;
    if (scroll.count <= scroll.visible_count || track_length < 2)
        return;
    const int length = (int)MAX(track_length * scroll.visible_count / scroll.count, 1);
    const int64_t max_top = scroll.count - scroll.visible_count;
    const int top = (int)(((track_length - length) * scroll.top + max_top / 2) / max_top);
    canvas_view_fill(region, rect_from_size(rect_get_width(region.box) - 1, 1 + top, 1, length), style, "┃");
}

/* Draws `text` on a frame edge, with a space on each side. Returns the column after it. */
static int draw_label(struct canvas_view edge, int x, unsigned style, const char *text)
{
    if (!*text || x + 2 >= rect_get_width(edge.box))
        return x;
    x = canvas_view_draw_text(edge, x, 0, style, " ");
    x = canvas_view_draw_ellipsized(edge, x, 0, rect_get_width(edge.box) - x - 1, style, text);
    return canvas_view_draw_text(edge, x, 0, style, " ");
}

static struct canvas_view get_frame_edge(struct canvas_view frame, int y)
{
    return canvas_view_clip(frame, (struct rect){1, y, rect_get_width(frame.box) - 1, y + 1});
}

static unsigned get_title_style(const struct pane *pane)
{
    return pane->has_focus ? COLOR_ROLE_ACCENT | STYLE_REVERSE | STYLE_BOLD : STYLE_BOLD;
}

static void draw_tabs(struct workspace *workspace, struct canvas_view edge)
{
    int x = 0;
    for (enum pane_id i = PANE_LIST; pane_is_table(i); i++) {
        const struct pane *pane = workspace->panes[i];
        const bool is_shown = i == workspace->layout_request.active_table;
        const bool is_named = is_shown || rect_get_width(edge.box) >= 38;
        g_autofree char *label = g_strdup_printf("%s%s%s", get_pane_key_name(workspace->status, i), is_named ? " " : "",
                                                 is_named ? pane->short_title : "");
        const int end = draw_label(edge, x, is_shown ? get_title_style(pane) : COLOR_ROLE_DIM, label);
        workspace->tabs[i] = canvas_view_clip(edge, (struct rect){x, 0, end, 1}).box;
        x = end;
    }
}

/* `id` is PANE_COUNT for the popup. */
static void draw_decoration(struct workspace *workspace, struct canvas_view frame, const struct pane *pane,
                            enum pane_id id, const struct pane_decoration *decoration)
{
    const struct canvas_view top = get_frame_edge(frame, 0);
    const struct canvas_view bottom = get_frame_edge(frame, rect_get_height(frame.box) - 1);
    const char *footer = decoration->footer->str;
    if (workspace->layout.has_tabs && pane_is_table(id)) {
        draw_tabs(workspace, top);
        footer = *footer ? footer : decoration->detail->str;
    } else {
        g_autofree char *title = id == PANE_COUNT
                                     ? g_strdup(pane->title)
                                     : g_strdup_printf("%s %s", get_pane_key_name(workspace->status, id), pane->title);
        draw_label(top, draw_label(top, 0, get_title_style(pane), title), COLOR_ROLE_DEFAULT, decoration->detail->str);
    }
    if (rect_get_height(frame.box) > 1)
        draw_label(bottom, MAX(rect_get_width(bottom.box) - glyphs_get_width(footer) - 3, 0), COLOR_ROLE_DIM, footer);
}

static void draw_pane(struct workspace *workspace, struct canvas_view frame, struct pane *pane, enum pane_id id)
{
    if (rect_is_empty(frame.box))
        return;
    g_autoptr(GString) detail = g_string_new(nullptr);
    g_autoptr(GString) footer = g_string_new(nullptr);
    struct pane_decoration decoration = {.detail = detail,
                                         .footer = footer,
                                         .is_table_in_focus =
                                             pane_is_table(workspace->layout_request.focus) && !workspace->popup,
                                         .get_key_name = workspace->status->get_key_name,
                                         .keymap = workspace->status->keymap};
    if (id == PANE_COUNT)
        pane_decoration_add_hint(&decoration, "close", "close");
    const struct canvas_view content = canvas_view_clip(frame, rect_from_size(1, 1, pane->size.x, pane->size.y));
    if (rect_get_height(frame.box) == 1)
        canvas_view_fill(frame, rect_from_size(0, 0, rect_get_width(frame.box), 1), get_frame_style(pane), "─");
    else
        draw_frame(frame, get_frame_style(pane));
    if (!rect_is_empty(content.box) || (rect_get_height(frame.box) == 1 && pane->ops->count_lines))
        pane->ops->draw(pane, content, &decoration);
    draw_scroll_bar(frame, get_frame_style(pane), decoration.scroll);
    draw_decoration(workspace, frame, pane, id, &decoration);
    workspace->is_incomplete |= decoration.is_incomplete;
}

/* A line count only increases, or becomes 0 while paused; otherwise the panes would resize continually. */
static void update_line_counts(struct workspace *workspace)
{
    for (int i = 0; i < PANE_COUNT; i++) {
        struct pane *pane = workspace->panes[i];
        const int lines = pane->ops->count_lines ? pane->ops->count_lines(pane) : 0;
        workspace->layout_request.line_counts[i] =
            lines == 0 && !workspace->is_playing ? 0 : MAX(workspace->layout_request.line_counts[i], lines);
    }
    workspace_update_layout(workspace);
}

void workspace_draw(struct workspace *workspace, struct canvas *canvas)
{
    update_line_counts(workspace);
    canvas_reset(canvas, workspace->layout_request.size.x, workspace->layout_request.size.y);
    canvas->cell_resolution = workspace->model->camera.cell_size;
    const struct canvas_view root_view = canvas_get_view(canvas);
    workspace->is_incomplete = false;
    memset(workspace->tabs, 0, sizeof workspace->tabs);
    for (enum pane_id i = 0; i < PANE_COUNT; i++)
        draw_pane(workspace, canvas_view_clip(root_view, workspace->layout.panes[i]), workspace->panes[i], i);
    if (workspace->popup) {
        canvas_view_fill(root_view, workspace->popup_box, COLOR_ROLE_DEFAULT, " ");
        draw_pane(workspace, canvas_view_clip(root_view, workspace->popup_box), workspace->popup, PANE_COUNT);
    }
}

bool workspace_continue_painting(struct workspace *workspace, const struct time_slice *slice)
{
    while (workspace->is_incomplete && !time_slice_has_ended(slice) && view_model_continue_painting(workspace->model))
        continue;
    return workspace->is_incomplete;
}
