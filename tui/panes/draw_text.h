/* Draws styled text and text documents on a canvas. */
#pragma once

#include "tui/panes/pane.h"
#include "tui/report/text/text_document.h"

/* Returns the column after the drawn text. */
int draw_styled_text(struct canvas_view region, int x, int y, const struct styled_text *styled);
/* Draws word-wrapped `text` instead of a pane's contents. */
void draw_placeholder_text(struct canvas_view region, enum text_role role, const char *text);

/* One displayed row of a word-wrapped document line. */
struct wrapped_line {
    guint line_index;
    int indent_width;
    size_t start, end; /* byte offsets within the document line */
};

/* Wraps `document` for a pane of `width` columns, which include a one-column margin on each side. Returns an array of
 * struct wrapped_line. Free with g_array_unref. */
GArray *wrap_text_document(const struct text_document *document, int width);
/* Draws the `wrapped_lines` of `document` from index `top` until `region` is full. */
void draw_wrapped_lines(struct canvas_view region, const struct text_document *document, const GArray *wrapped_lines,
                        int top);
