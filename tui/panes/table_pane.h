/* A pane that shows a table of the view model's composed frame, with a cursor that tracks the
 * selection. */
#pragma once

#include "tui/panes/pane.h"
#include "tui/panes/row_filter.h"

struct table_pane_kind {
    const char *title, *short_title;
    table_factory *create_table;
    void (*describe)(const struct table *table, GString *detail); /* may be null */
    /* If true, Enter jumps to the sprite that hides the selection, instead of the row's linked
     * sprite. */
    bool jumps_to_cause;
};

/* Borrows `kind`. */
struct pane *table_pane_create(const struct table_pane_kind *kind, struct view_model *model);

/* Lists only the rows that match the filter `text`, or all rows if `text` is empty. */
bool table_pane_set_filter(struct pane *pane, const char *text, GError **error);
bool table_pane_is_filtered(const struct pane *pane);
