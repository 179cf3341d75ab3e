/* Computes the pane layout for a terminal of any size. */
#pragma once

#include "engine/base/rect.h"

/* In the order of their number keys. */
enum pane_id { PANE_SCREEN, PANE_LIST, PANE_TRACE, PANE_GROUPS, PANE_WINDOWS, PANE_WHY, PANE_COUNT };

#define PANE_BIT(pane) (1U << (pane))
#define ALL_PANES (PANE_BIT(PANE_COUNT) - 1)
#define TABLE_PANES (PANE_BIT(PANE_WINDOWS + 1) - PANE_BIT(PANE_LIST))

struct layout_request {
    struct point size;
    enum pane_id focus;
    enum pane_id active_table; /* the table shown when the four tables are tabs */
    bool is_maximized, has_frames;
    unsigned hidden_panes;         /* PANE_BITs; never includes the focused pane */
    int border_offset[PANE_COUNT]; /* how far each border has been moved up or left */
    int line_counts[PANE_COUNT];   /* the number of content lines of each secondary table; 0 if it is empty */
};

/* The movable border between a pane and those above it. For the list pane, the border between all
 * the tables and the picture. */
struct pane_border {
    struct rect box; /* the two adjacent frame edges; empty if there is no border */
    bool is_vertical;
    int offset; /* the requested offset, clamped to the available space */
};

struct pane_layout {
    struct pane_border borders[PANE_COUNT];
    /* Including frames; empty for a pane that is not visible. */
    struct rect panes[PANE_COUNT];
    bool has_tabs;            /* the tables share one box, as tabs */
    struct rect timeline_bar; /* may be the same line as `status_line` */
    struct rect status_line;
};

struct pane_layout pane_layout_compute(const struct layout_request *request);
/* Returns the border that resizes `pane` along one axis: its own, or else a neighbor's. Returns
 * PANE_COUNT if there is none. */
enum pane_id pane_layout_find_border(const struct pane_layout *layout, enum pane_id pane, bool is_vertical);
/* Returns a framed box for text of `text_size` cells. It is centered over the panes, or else beside, above or below
 * `subject`, a box of cells that it avoids if there is space. */
struct rect pane_layout_get_popup_box(const struct pane_layout *layout, struct point text_size, struct rect subject);

static inline bool pane_is_table(enum pane_id pane)
{
    return pane >= PANE_LIST && pane <= PANE_WINDOWS;
}
