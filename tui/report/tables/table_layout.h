/* Fits a table's columns into a width, and formats its rows as lines. */
#pragma once

#include "tui/report/tables/table.h"

struct table_layout {
    const struct table_kind *kind;
    int widths[TABLE_MAX_COLUMNS]; /* 0 for an omitted column */
    bool allows_overflow;
    bool has_labels; /* the rows are in CHARSET_PANE */
};

/* Creates an empty layout. Measure the rows to be shown, then fit the layout if the width is
 * bounded. A column that is empty in every measured row is omitted. */
struct table_layout table_layout_create(const struct table *table);
void table_layout_measure_row(struct table_layout *layout, const struct table_row *row);
void table_layout_fit_width(struct table_layout *layout, int width);
/* Alternative to fitting, for an unbounded width: a very long cell overflows its column instead of
 * padding every row. */
void table_layout_enable_overflow(struct table_layout *layout);

/* Both functions replace the text of `line`. No line exceeds the fitted width or has trailing
 * spaces. */
void table_layout_format_header(const struct table_layout *layout, struct styled_text *line);
void table_layout_format_row(const struct table_layout *layout, const struct table_row *row, struct styled_text *line);
