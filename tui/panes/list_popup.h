/* A popup list with a cursor. Each entry is a document line plus the lines indented under it. */
#pragma once

#include "tui/panes/pane.h"
#include "tui/report/text/text_document.h"

/* The items borrow from no composed frame, so they remain valid when the frame changes. */
struct list_popup_items {
    struct text_document *document;
    GPtrArray *values;      /* for each line, the value that Enter activates, or null */
    guint first_selectable; /* earlier lines are headings; if all are, there is no cursor */
    guint cursor;           /* the initial line */
};

struct list_popup_items list_popup_items_create(void);
/* Appends an empty line and returns it. `value` is copied, and may be null. */
struct document_line *list_popup_items_add_line(struct list_popup_items *items, int indent, const char *value);
/* Appends the lines of `document`, and takes ownership of it. The value of a line that links to a
 * sprite of `composed` (which may be null) is the sprite's id; the other lines get `value`. */
void list_popup_items_add_document(struct list_popup_items *items, struct text_document *document,
                                   const struct composed_frame *composed, const char *value);
/* Appends the header and the rows of `table`, fitted to `width`. The value of a row is the id of
 * its sprite. */
void list_popup_items_add_table(struct list_popup_items *items, const struct table *table, int width);

struct list_popup_kind {
    const char *title;
    const char *hint; /* describes the effect of Enter */
    bool (*activate)(void *context, const char *value, GError **error);
    bool is_about_selection; /* the popup avoids covering the selection in the picture */
};

/* Takes ownership of `items`, which must have at least one line. Copies `kind`. */
struct pane *list_popup_create(const struct list_popup_kind *kind, void *context, struct list_popup_items items);

/* Returns the origin at the cursor, or ORIGIN_DEFAULT. */
struct origin list_popup_get_origin(const struct pane *pane);
