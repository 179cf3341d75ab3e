#include "tui/panes/draw_text.h"

static const unsigned role_styles[TEXT_ROLE_COUNT] = {
    [TEXT_ROLE_DIM] = COLOR_ROLE_DIM,
    [TEXT_ROLE_HEADING] = STYLE_BOLD,
    [TEXT_ROLE_NAME] = STYLE_BOLD,
    [TEXT_ROLE_VALUE] = COLOR_ROLE_ACCENT,
    [TEXT_ROLE_ORIGIN] = COLOR_ROLE_DIM,
    [TEXT_ROLE_VISIBLE] = COLOR_ROLE_GOOD,
    [TEXT_ROLE_PARTIAL] = COLOR_ROLE_WARNING,
    [TEXT_ROLE_HIDDEN] = COLOR_ROLE_BAD,
    [TEXT_ROLE_NOTE] = COLOR_ROLE_WARNING,
    [TEXT_ROLE_SHORT_ID] = COLOR_ROLE_DIM,
};

int draw_styled_text(struct canvas_view region, int x, int y, const struct styled_text *styled)
{
    for (guint i = 0; i < styled->runs->len; i++) {
        const struct style_run *run = &g_array_index(styled->runs, struct style_run, i);
        g_autofree char *text = g_strndup(styled->text->str + run->start, run->length);
        x = canvas_view_draw_text(region, x, y, role_styles[run->role], text);
    }
    return x;
}

void draw_placeholder_text(struct canvas_view region, enum text_role role, const char *text)
{
    struct text_document *document = text_document_create(CHARSET_UTF8);
    styled_text_append(&text_document_add_line(document, 0)->styled, role, text);
    g_autoptr(GArray) wrapped_lines = wrap_text_document(document, rect_get_width(region.box));
    draw_wrapped_lines(region, document, wrapped_lines, 0);
    text_document_destroy(document);
}

GArray *wrap_text_document(const struct text_document *document, int width)
{
    GArray *wrapped_lines = g_array_new(FALSE, FALSE, sizeof(struct wrapped_line));
    struct styled_text text = styled_text_create(document->charset);
    for (guint i = 0; i < document->lines->len; i++) {
        const struct document_line *line = document->lines->pdata[i];
        const int indent_width = MIN(2 * line->indent, MAX(width - 2, 0) / 4);
        size_t next_start = 0;
        do {
            const size_t start = next_start;
            styled_text_clear(&text);
            styled_text_append_wrapped(&text, &line->styled, &next_start, MAX(width - 2 - indent_width, 2));
            const struct wrapped_line wrapped = {i, indent_width, start, start + text.text->len};
            g_array_append_val(wrapped_lines, wrapped);
        } while (next_start < line->styled.text->len);
    }
    styled_text_destroy(&text);
    return wrapped_lines;
}

void draw_wrapped_lines(struct canvas_view region, const struct text_document *document, const GArray *wrapped_lines,
                        int top)
{
    struct styled_text text = styled_text_create(document->charset);
    for (int y = 0; y < rect_get_height(region.box) && top + y < (int)wrapped_lines->len; y++) {
        const struct wrapped_line *wrapped = &g_array_index(wrapped_lines, struct wrapped_line, top + y);
        const struct document_line *line = document->lines->pdata[wrapped->line_index];
        styled_text_clear(&text);
        styled_text_append_slice(&text, &line->styled, wrapped->start, wrapped->end);
        draw_styled_text(region, 1 + wrapped->indent_width, y, &text);
    }
    styled_text_destroy(&text);
}
