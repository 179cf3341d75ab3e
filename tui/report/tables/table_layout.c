#include "tui/report/tables/table_layout.h"

#include <string.h>

enum {
    COLUMN_GAP = 2,
    INDENT_WIDTH = 2,
    MAX_INDENT_LEVELS = 8, /* deeper indentation would leave no space for names */
    /* A column is dropped before another shrinks below these widths. */
    MIN_READABLE_WIDTH = 12,
    MIN_READABLE_NAME_WIDTH = 22,
    MIN_READABLE_LABEL_WIDTH = 40, /* of a name and an icon state */
    /* With overflow enabled, a longer cell does not widen its column; it shifts the remainder of
     * its own row. */
    MAX_PADDED_WIDTH = 48,
};

struct table_layout table_layout_create(const struct table *table)
{
    return (struct table_layout){.kind = table->kind};
}

static int get_indent_width(const struct table_layout *layout, const struct table_row *row, int column)
{
    return column == layout->kind->indented_column ? INDENT_WIDTH * MIN(row->indent, MAX_INDENT_LEVELS) : 0;
}

void table_layout_measure_row(struct table_layout *layout, const struct table_row *row)
{
    layout->has_labels = row->cells[0].charset == CHARSET_PANE;
    for (int i = 0; i < layout->kind->column_count; i++) {
        if (row->cells[i].text->len == 0)
            continue;
        const int width = get_indent_width(layout, row, i) + styled_text_get_width(&row->cells[i]);
        const int title_width = (int)strlen(layout->kind->columns[i].title);
        layout->widths[i] = MAX(layout->widths[i], MAX(width, title_width));
    }
}

static int get_capped_width(const struct table_layout *layout, int column, int max_width)
{
    const int width = layout->widths[column];
    return layout->kind->columns[column].ellipsize_mode == ELLIPSIZE_NONE ? width : MIN(width, max_width);
}

/* Returns the table width with every shrinkable column limited to `max_width`. */
static int get_total_width(const struct table_layout *layout, int max_width)
{
    int total = -COLUMN_GAP;
    for (int i = 0; i < layout->kind->column_count; i++)
        if (layout->widths[i] > 0)
            total += get_capped_width(layout, i, max_width) + COLUMN_GAP;
    return total;
}

static bool drop_column(struct table_layout *layout)
{
    const struct table_column *columns = layout->kind->columns;
    int dropped = -1;
    for (int i = 0; i < layout->kind->column_count; i++)
        if (layout->widths[i] > 0 && columns[i].drop_priority > (dropped < 0 ? 0 : columns[dropped].drop_priority))
            dropped = i;
    if (dropped >= 0)
        layout->widths[dropped] = 0;
    return dropped >= 0;
}

static int get_min_readable_width(const struct table_layout *layout)
{
    const int name_column = layout->kind->indented_column;
    return get_total_width(layout, MIN_READABLE_WIDTH) - get_capped_width(layout, name_column, MIN_READABLE_WIDTH) +
           get_capped_width(layout, name_column,
                            layout->has_labels ? MIN_READABLE_LABEL_WIDTH : MIN_READABLE_NAME_WIDTH);
}

void table_layout_fit_width(struct table_layout *layout, int width)
{
    while (get_min_readable_width(layout) > width && drop_column(layout))
        continue;
    int max_width = MAX(width, 1);
    while (max_width > 1 && get_total_width(layout, max_width) > width)
        max_width--;
    int available_width = width;
    for (int i = 0; i < layout->kind->column_count; i++) {
        layout->widths[i] = MIN(get_capped_width(layout, i, max_width), MAX(available_width, 0));
        if (layout->widths[i] > 0)
            available_width -= layout->widths[i] + COLUMN_GAP;
    }
}

void table_layout_enable_overflow(struct table_layout *layout)
{
    layout->allows_overflow = true;
    for (int i = 0; i < layout->kind->column_count; i++)
        if (layout->kind->columns[i].ellipsize_mode == ELLIPSIZE_END)
            layout->widths[i] = MIN(layout->widths[i], MAX_PADDED_WIDTH);
}

void table_layout_format_row(const struct table_layout *layout, const struct table_row *row, struct styled_text *line)
{
    int pending_spaces = 0; /* appended only when text follows */
    styled_text_clear(line);
    for (int i = 0; i < layout->kind->column_count; i++) {
        const struct table_column *column = &layout->kind->columns[i];
        const struct styled_text *cell = &row->cells[i];
        int available_width = layout->widths[i];
        if (available_width == 0)
            continue;
        if (layout->allows_overflow && column->ellipsize_mode == ELLIPSIZE_END)
            available_width = MAX(available_width, get_indent_width(layout, row, i) + styled_text_get_width(cell));
        if (cell->text->len > 0) {
            const int left_padding = column->alignment == ALIGN_RIGHT
                                         ? MAX(available_width - styled_text_get_width(cell), 0)
                                         : MIN(get_indent_width(layout, row, i), available_width - 1);
            styled_text_append_spaces(line, pending_spaces + left_padding);
            available_width -=
                left_padding +
                styled_text_append_ellipsized(line, cell, available_width - left_padding,
                                              i == row->end_ellipsized_cell ? ELLIPSIZE_END : column->ellipsize_mode);
            pending_spaces = 0;
        }
        pending_spaces += available_width + COLUMN_GAP;
    }
}

void table_layout_format_header(const struct table_layout *layout, struct styled_text *line)
{
    struct table_row titles = table_row_create(line->charset);
    for (int i = 0; i < layout->kind->column_count; i++)
        styled_text_append(&titles.cells[i], TEXT_ROLE_HEADING, layout->kind->columns[i].title);
    table_layout_format_row(layout, &titles, line);
    table_row_destroy(&titles);
}
