/* The panes, their layout and the popup. */
#pragma once

#include "tui/debugger/pane_layout.h"
#include "tui/debugger/status_line.h"
#include "tui/debugger/time_slice.h"
#include "tui/panes/list_popup.h"
#include "tui/panes/standard_panes.h"

struct workspace {
    struct view_model *model;
    const struct status_line *status;
    struct pane *panes[PANE_COUNT];
    struct layout_request layout_request;
    struct pane_layout layout;
    struct pane *popup; /* may be null */
    struct point popup_text_size;
    struct rect popup_box;
    bool is_popup_about_selection;
    bool is_playing;         /* frames advance without input, so no pane shrinks */
    void *popup_context;     /* passed to the callbacks of list popups */
    char **editor_arguments; /* the command for REACTION_RUN_EDITOR */

    /* The results of the last draw. */
    struct rect timeline_bar_box, tabs[PANE_COUNT];
    bool is_incomplete; /* another draw will show more content */
};

struct workspace *workspace_create(struct view_model *model, const struct status_line *status, void *popup_context);
void workspace_destroy(struct workspace *workspace);

/* Recomputes the layout. Call it whenever the layout request or the view model may have changed. */
void workspace_update_layout(struct workspace *workspace);
void workspace_focus_pane(struct workspace *workspace, enum pane_id pane);
/* Returns the key or command that focuses `pane`. */
const char *get_pane_key_name(const struct status_line *status, enum pane_id pane);

/* Opens a scrollable popup, which takes ownership of `document`. */
void workspace_open_text_popup(struct workspace *workspace, const char *title, struct text_document *document);
/* Opens a list popup, which takes ownership of `items`. */
void workspace_open_list_popup(struct workspace *workspace, const struct list_popup_kind *kind,
                               struct list_popup_items items);
/* Does nothing if no popup is open. */
void workspace_close_popup(struct workspace *workspace);
/* Returns the maximum line width that a popup shows without wrapping. */
int workspace_get_popup_text_width(const struct workspace *workspace);

/* Paints an incomplete picture until `slice` ends. Returns false if the last draw was complete. */
bool workspace_continue_painting(struct workspace *workspace, const struct time_slice *slice);
/* Resizes `canvas` to the requested size, and draws the framed panes and the popup on it. */
void workspace_draw(struct workspace *workspace, struct canvas *canvas);
