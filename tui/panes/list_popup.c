#include "tui/panes/list_popup.h"

#include "engine/render_list/sprite_lookup.h"
#include "tui/panes/draw_text.h"
#include "tui/report/tables/table_layout.h"

struct list_popup {
    struct pane pane;
    struct list_popup_kind kind;
    void *context;
    struct list_popup_items items;
    GArray *wrapped_lines; /* struct wrapped_line */
    int wrapped_width;
    struct scroll_state scroll; /* over `wrapped_lines` */
};

struct list_popup_items list_popup_items_create(void)
{
    return (struct list_popup_items){.document = text_document_create(CHARSET_PANE),
                                     .values = g_ptr_array_new_with_free_func(g_free)};
}

struct document_line *list_popup_items_add_line(struct list_popup_items *items, int indent, const char *value)
{
    g_ptr_array_add(items->values, g_strdup(value));
    return text_document_add_line(items->document, indent);
}

static char *format_id_or_default(const struct composed_frame *composed, sprite_id sprite, const char *fallback)
{
    if (!composed || sprite == NO_SPRITE)
        return g_strdup(fallback);
    GString *id = g_string_new(nullptr);
    render_list_format_id(composed->list, sprite, id);
    return g_string_free(id, FALSE);
}

void list_popup_items_add_document(struct list_popup_items *items, struct text_document *document,
                                   const struct composed_frame *composed, const char *value)
{
    for (guint i = 0; i < document->lines->len; i++) {
        const struct document_line *line = document->lines->pdata[i];
        g_ptr_array_add(items->values, format_id_or_default(composed, line->sprite, value));
    }
    g_ptr_array_extend_and_steal(items->document->lines, document->lines);
    g_free(document);
}

void list_popup_items_add_table(struct list_popup_items *items, const struct table *table, int width)
{
    struct table_layout layout = table_layout_create(table);
    struct table_row row = table_row_create(CHARSET_PANE);
    for (size_t i = 0; i < table_get_row_count(table); i++) {
        table_fill_row(table, i, &row);
        table_layout_measure_row(&layout, &row);
    }
    table_layout_fit_width(&layout, width);
    table_layout_format_header(&layout, &list_popup_items_add_line(items, 0, nullptr)->styled);
    items->first_selectable = items->values->len;
    for (size_t i = 0; i < table_get_row_count(table); i++) {
        table_fill_row(table, i, &row);
        g_autofree char *id = format_id_or_default(table->composed, row.sprite, nullptr);
        struct document_line *line = list_popup_items_add_line(items, 0, id);
        table_layout_format_row(&layout, &row, &line->styled);
        line->origin = render_list_get_origin(table->composed->list, row.sprite, VAR_NONE);
    }
    table_row_destroy(&row);
}

static const struct wrapped_line *get_wrapped_line(const struct list_popup *self, int index)
{
    return &g_array_index(self->wrapped_lines, struct wrapped_line, index);
}

static void scroll_to_cursor(struct list_popup *self)
{
    const guint cursor = self->items.cursor;
    for (int i = self->scroll.count - 1; i >= 0; i--)
        if (get_wrapped_line(self, i)->line_index == cursor ||
            (cursor == self->items.first_selectable && i == 0 && (int)cursor < self->scroll.visible_count))
            scroll_reveal_line(&self->scroll, i);
}

static void update_layout(struct pane *pane)
{
    struct list_popup *self = (struct list_popup *)pane;
    if (pane->size.x == self->wrapped_width && self->scroll.visible_count == pane->size.y)
        return;
    self->wrapped_width = pane->size.x;
    g_array_unref(self->wrapped_lines);
    self->wrapped_lines = wrap_text_document(self->items.document, pane->size.x);
    self->scroll = (struct scroll_state){0, pane->size.y, (int)self->wrapped_lines->len};
    scroll_to_cursor(self);
}

static bool has_cursor(const struct list_popup *self)
{
    return self->items.cursor < self->items.values->len;
}

static const char *get_cursor_value(const struct list_popup *self)
{
    return has_cursor(self) ? self->items.values->pdata[self->items.cursor] : nullptr;
}

static void draw_pane(struct pane *pane, struct canvas_view region, struct pane_decoration *decoration)
{
    const struct list_popup *self = (struct list_popup *)pane;
    draw_wrapped_lines(region, self->items.document, self->wrapped_lines, self->scroll.top);
    for (int y = 0; y < self->scroll.visible_count && self->scroll.top + y < self->scroll.count; y++) {
        const struct wrapped_line *wrapped = get_wrapped_line(self, self->scroll.top + y);
        if (wrapped->line_index == self->items.cursor)
            canvas_view_draw_text(region, 0, y, COLOR_ROLE_ACCENT, wrapped->start == 0 ? "▸" : "│");
    }
    if (list_popup_get_origin(pane).location.file)
        pane_decoration_add_hint(decoration, "editor", "edit");
    if (get_cursor_value(self))
        pane_decoration_add_hint(decoration, "open", self->kind.hint);
    decoration->scroll = self->scroll;
}

static void move_cursor(struct pane *pane, enum cursor_motion motion)
{
    struct list_popup *self = (struct list_popup *)pane;
    struct list_popup_items *items = &self->items;
    if (!has_cursor(self)) {
        scroll_set_top(&self->scroll, scroll_apply_motion(&self->scroll, self->scroll.top, motion));
        return;
    }
    const int page = self->scroll.visible_count * (int)items->values->len / MAX(self->scroll.count, 1);
    const struct scroll_state lines = {0, page, (int)items->values->len};
    items->cursor = MAX((guint)scroll_apply_motion(&lines, (int)items->cursor, motion), items->first_selectable);
    scroll_to_cursor(self);
}

static bool open_line(struct pane *pane, GError **error)
{
    const struct list_popup *self = (struct list_popup *)pane;
    const char *value = get_cursor_value(self);
    return !value || self->kind.activate(self->context, value, error);
}

static bool handle_mouse(struct pane *pane, const struct terminal_event *event, [[maybe_unused]] GError **error)
{
    struct list_popup *self = (struct list_popup *)pane;
    const int index = self->scroll.top + event->position.y;
    if (!scroll_handle_wheel(&self->scroll, event) && event->kind == EVENT_PRESS && index >= 0 &&
        index < self->scroll.count)
        self->items.cursor = MAX(get_wrapped_line(self, index)->line_index, self->items.first_selectable);
    return true;
}

static void release_pane(struct pane *pane)
{
    struct list_popup *self = (struct list_popup *)pane;
    text_document_destroy(self->items.document);
    g_ptr_array_unref(self->items.values);
    g_array_unref(self->wrapped_lines);
}

struct origin list_popup_get_origin(const struct pane *pane)
{
    const struct list_popup *self = (const struct list_popup *)pane;
    return text_document_find_origin(self->items.document, self->items.cursor);
}

struct pane *list_popup_create(const struct list_popup_kind *kind, void *context, struct list_popup_items items)
{
    static const struct pane_ops ops = {.draw = draw_pane,
                                        .move_cursor = move_cursor,
                                        .handle_mouse = handle_mouse,
                                        .activate = open_line,
                                        .update_layout = update_layout,
                                        .release = release_pane};
    struct list_popup *self = pane_create(sizeof *self, (struct pane){.ops = &ops, .title = kind->title});
    self->kind = *kind;
    self->context = context;
    self->items = items;
    self->items.cursor = MAX(MIN(items.cursor, items.values->len - 1), items.first_selectable);
    self->wrapped_lines = g_array_new(FALSE, FALSE, sizeof(struct wrapped_line));
    return &self->pane;
}
