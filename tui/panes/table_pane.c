#include "tui/panes/table_pane.h"

#include "engine/base/task.h"
#include "tui/panes/draw_text.h"
#include "tui/report/tables/table_layout.h"
#include "tui/view_model/navigate.h"

struct table_pane {
    struct pane pane;
    const struct table_pane_kind *kind;
    struct row_filter *filter; /* may be null */
    GArray *rows;              /* guint: the table row index of each line */
    struct scroll_state scroll;
    int cursor;
    /* If false, `cursor` is only the starting point for the next motion. */
    bool is_on_selection;
    unsigned revision; /* the view model's revision when the cursor was last positioned */
    /* Columns only widen while the same area is listed, so that they do not jitter. */
    struct table_layout measured_layout;
    struct rect measured_area;
};

static size_t get_row_index(const struct table_pane *self, int line)
{
    return g_array_index(self->rows, guint, line);
}

static void choose_rows(struct table_pane *self, const struct table *table)
{
    g_array_set_size(self->rows, 0);
    for (guint i = 0; i < table_get_row_count(table); i++) {
        const sprite_id sprite = table_get_row_key(table, i)->sprite;
        if (!self->filter || (sprite != NO_SPRITE && row_filter_matches(self->filter, table->composed, sprite)))
            g_array_append_val(self->rows, i);
    }
}

static void find_selection(struct table_pane *self, const struct table *table)
{
    const sprite_id selected = view_model_get_selected_sprite(self->pane.model);
    const size_t row = selected == NO_SPRITE ? NO_ROW : table_find_row(table, selected);
    for (int line = 0; line < self->scroll.count && !self->is_on_selection; line++) {
        self->is_on_selection = get_row_index(self, line) == row;
        self->cursor = self->is_on_selection ? line : self->cursor;
    }
}

/* Returns the table, after moving the cursor to the selection's row if it has one. Returns null if
 * there is no composed frame. */
static const struct table *update_table(struct table_pane *self)
{
    struct view_model *model = self->pane.model;
    const struct table *table = view_model_get_table(model, self->kind->create_table);
    if (!table)
        return nullptr;
    const int visible_count = MAX(self->pane.size.y - 1, 1);
    if (self->revision == model->revision && self->scroll.visible_count == visible_count)
        return table;
    self->revision = model->revision;
    choose_rows(self, table);
    const int count = (int)self->rows->len;
    self->scroll = (struct scroll_state){self->scroll.top, visible_count, count};
    self->cursor = MAX(MIN(self->cursor, count - 1), 0);
    self->is_on_selection =
        count > 0 && view_model_is_selected(model, table_get_row_key(table, get_row_index(self, self->cursor))->sprite);
    if (!self->is_on_selection)
        find_selection(self, table);
    scroll_set_top(&self->scroll, self->scroll.top);
    if (self->is_on_selection)
        scroll_reveal_line(&self->scroll, self->cursor);
    return table;
}

static void draw_cursor(const struct table_pane *self, struct canvas_view region, int y)
{
    const struct rect line = rect_from_size(0, y, rect_get_width(region.box), 1);
    canvas_view_draw_text(region, 0, y, COLOR_ROLE_ACCENT, "▸");
    canvas_view_set_style(region, line, COLOR_ROLE_ACCENT | (self->pane.has_focus ? STYLE_REVERSE : STYLE_BOLD));
}

static void draw_rows(struct table_pane *self, const struct table *table, struct canvas_view region)
{
    const int count = MIN(self->scroll.visible_count, self->scroll.count - self->scroll.top);
    g_autofree struct table_row *rows = g_new(struct table_row, count);
    if (!self->measured_layout.kind || !rect_equal(self->measured_area, table->composed->area))
        self->measured_layout = table_layout_create(table);
    self->measured_area = table->composed->area;
    for (int i = 0; i < count; i++) {
        rows[i] = table_row_create(CHARSET_PANE);
        /* A key is waiting, and another redraw follows it. */
        rows[i].skips_slow_cells = task_should_yield();
        table_fill_row(table, get_row_index(self, self->scroll.top + i), &rows[i]);
        table_layout_measure_row(&self->measured_layout, &rows[i]);
    }
    struct table_layout layout = self->measured_layout;
    table_layout_fit_width(&layout, MAX(rect_get_width(region.box) - 1, 1));

    struct styled_text line = styled_text_create(CHARSET_PANE);
    const int first_y = rect_get_height(region.box) > 1;
    if (first_y) {
        table_layout_format_header(&layout, &line);
        canvas_view_draw_text(region, 1, 0, COLOR_ROLE_DIM, line.text->str);
    }
    for (int i = 0; i < count; i++) {
        table_layout_format_row(&layout, &rows[i], &line);
        draw_styled_text(region, 1, first_y + i, &line);
        if (self->is_on_selection && self->scroll.top + i == self->cursor)
            draw_cursor(self, region, first_y + i);
        table_row_destroy(&rows[i]);
    }
    styled_text_destroy(&line);
}

static void draw_empty_filter_message(struct canvas_view region, const struct pane_decoration *decoration)
{
    g_autofree char *text = g_strdup_printf("No row matches the filter; %s lists all.",
                                            decoration->get_key_name(decoration->keymap, "only-hidden"));
    draw_placeholder_text(region, TEXT_ROLE_DIM, text);
}

static void draw_pane(struct pane *pane, struct canvas_view region, struct pane_decoration *decoration)
{
    struct table_pane *self = (struct table_pane *)pane;
    const struct table *table = update_table(self);
    if (!table)
        return;
    if (self->filter)
        g_string_printf(decoration->detail, "%s: %d of ", row_filter_get_text(self->filter), self->scroll.count);
    if (self->kind->describe)
        self->kind->describe(table, decoration->detail);
    if (rect_is_empty(region.box))
        g_string_assign(decoration->detail, self->scroll.count > 0 ? "" : table->kind->empty_message);
    else if (self->scroll.count > 0)
        draw_rows(self, table, region);
    else if (self->filter)
        draw_empty_filter_message(region, decoration);
    else
        draw_placeholder_text(region, TEXT_ROLE_DIM, table->kind->empty_message);
    decoration->scroll = self->scroll;
}

static void select_row(struct table_pane *self, const struct table *table, int row)
{
    struct view_model *model = self->pane.model;
    const sprite_id sprite = table_get_row_key(table, get_row_index(self, row))->sprite;
    self->cursor = row;
    if (sprite == NO_SPRITE)
        return;
    view_model_select_sprite(model, table->composed, sprite);
    /* On a map every listed sprite is already visible, and panning would change the rows. */
    if (!table->composed->world.traits.has_spatial_index && !model->camera.is_fitted)
        navigate_reveal_selection(model);
}

static void move_cursor(struct pane *pane, enum cursor_motion motion)
{
    struct table_pane *self = (struct table_pane *)pane;
    const struct table *table = update_table(self);
    if (!table || self->scroll.count == 0 || motion == MOTION_LEFT || motion == MOTION_RIGHT)
        return;
    if (self->is_on_selection || motion == MOTION_FIRST || motion == MOTION_LAST)
        select_row(self, table, scroll_apply_motion(&self->scroll, self->cursor, motion));
    else
        select_row(self, table, self->scroll.top);
}

static bool open_row(struct pane *pane, GError **error)
{
    struct table_pane *self = (struct table_pane *)pane;
    const struct table *table = update_table(self);
    if (!table || !self->is_on_selection || self->kind->jumps_to_cause)
        return navigate_to_cause_sprite(pane->model, error);
    struct table_row row = table_row_create(CHARSET_PANE);
    table_fill_row(table, get_row_index(self, self->cursor), &row);
    const sprite_id target = row.cause_sprite == row.sprite ? NO_SPRITE : row.cause_sprite;
    table_row_destroy(&row);
    if (target == NO_SPRITE)
        return navigate_to_cause_sprite(pane->model, error);
    navigate_jump_to_sprite(pane->model, table->composed, target);
    return true;
}

static bool handle_mouse(struct pane *pane, const struct terminal_event *event, [[maybe_unused]] GError **error)
{
    struct table_pane *self = (struct table_pane *)pane;
    const struct table *table = update_table(self);
    const int line = event->position.y - (pane->size.y > 1);
    const int top = self->scroll.top;
    if (!table || scroll_handle_wheel(&self->scroll, event) || event->kind != EVENT_PRESS || line < 0 ||
        top + line >= self->scroll.count)
        return true;
    select_row(self, table, top + line);
    /* Restore the scroll position, so that the row stays under the pointer. */
    update_table(self);
    scroll_set_top(&self->scroll, top);
    return true;
}

static int count_lines(struct pane *pane)
{
    const struct table *table = view_model_get_table(pane->model, ((struct table_pane *)pane)->kind->create_table);
    return table && table_get_row_count(table) > 0 ? 1 + (int)table_get_row_count(table) : 0;
}

static void release_pane(struct pane *pane)
{
    struct table_pane *self = (struct table_pane *)pane;
    g_clear_pointer(&self->filter, row_filter_destroy);
    g_array_unref(self->rows);
}

bool table_pane_set_filter(struct pane *pane, const char *text, GError **error)
{
    struct table_pane *self = (struct table_pane *)pane;
    struct row_filter *filter = *text ? row_filter_create(text, error) : nullptr;
    if (*text && !filter)
        return false;
    g_clear_pointer(&self->filter, row_filter_destroy);
    self->filter = filter;
    self->scroll = (struct scroll_state){};
    return true;
}

bool table_pane_is_filtered(const struct pane *pane)
{
    return ((const struct table_pane *)pane)->filter != nullptr;
}

struct pane *table_pane_create(const struct table_pane_kind *kind, struct view_model *model)
{
    static const struct pane_ops ops = {.draw = draw_pane,
                                        .move_cursor = move_cursor,
                                        .handle_mouse = handle_mouse,
                                        .activate = open_row,
                                        .release = release_pane,
                                        .count_lines = count_lines};
    const struct pane base = {.ops = &ops, .title = kind->title, .short_title = kind->short_title, .model = model};
    struct table_pane *self = pane_create(sizeof *self, base);
    self->kind = kind;
    self->rows = g_array_new(FALSE, FALSE, sizeof(guint));
    return &self->pane;
}
