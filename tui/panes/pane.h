/* A pane presents one aspect of the view model. The pane draws its content, and the debugger draws
 * its border. */
#pragma once

#include "tui/term/canvas.h"
#include "tui/term/terminal_event.h"
#include "tui/view_model/view_model.h"

enum cursor_motion {
    MOTION_UP,
    MOTION_DOWN,
    MOTION_LEFT,
    MOTION_RIGHT,
    MOTION_PAGE_UP,
    MOTION_PAGE_DOWN,
    MOTION_FIRST,
    MOTION_LAST,
};

/* A window of `visible_count` lines, starting at `top`, out of `count` lines. */
struct scroll_state {
    int top, visible_count, count;
};

/* The information that a pane displays on its border. */
struct pane_decoration {
    GString *detail; /* after the title */
    GString *footer;
    struct scroll_state scroll;
    bool is_incomplete; /* another draw will show more content */
    /* The remaining fields are inputs to the pane. */
    bool is_table_in_focus;
    /* Returns the key or command that runs `action`. */
    const char *(*get_key_name)(const void *keymap, const char *action);
    const void *keymap;
};

struct pane;

struct pane_ops {
    void (*draw)(struct pane *pane, struct canvas_view region, struct pane_decoration *decoration);
    void (*move_cursor)(struct pane *pane, enum cursor_motion motion);
    /* Handles a mouse event, whose position is relative to the content's top left. A drag may leave
     * the pane. */
    bool (*handle_mouse)(struct pane *pane, const struct terminal_event *event, GError **error);
    /* The remaining callbacks may be null. */
    bool (*activate)(struct pane *pane, GError **error); /* called for Enter */
    /* Called when the size or the view model may have changed. */
    void (*update_layout)(struct pane *pane);
    /* Gets the screen pixel at `cell`, which is relative to the content. Returns false outside the picture. */
    bool (*find_pixel)(const struct pane *pane, struct point cell, struct point *pixel);
    void (*release)(struct pane *pane);
    int (*count_lines)(struct pane *pane); /* returns the number of content lines; with 0, only the title is shown */
};

/* The base struct, which is the first member of every pane type. */
struct pane {
    const struct pane_ops *ops;
    const char *title, *short_title;
    struct view_model *model;
    struct point size; /* of the content area, when last visible */
    bool has_focus;
};

/* Allocates `size` zeroed bytes, and copies `base` to their start. */
void *pane_create(size_t size, struct pane base);
void pane_destroy(struct pane *pane);

/* Both functions prepend text to the footer. A hint shows the key of `action`, followed by
 * `effect`. */
void pane_decoration_add_message(struct pane_decoration *decoration, const char *text);
void pane_decoration_add_hint(struct pane_decoration *decoration, const char *action, const char *effect);

/* Returns the line reached by applying `motion` to `line`. */
int scroll_apply_motion(const struct scroll_state *scroll, int line, enum cursor_motion motion);
void scroll_set_top(struct scroll_state *scroll, int top);
/* Scrolls until `line` is visible, with a small margin. */
void scroll_reveal_line(struct scroll_state *scroll, int line);
/* Returns false if `event` is not a wheel event. */
bool scroll_handle_wheel(struct scroll_state *scroll, const struct terminal_event *event);
