/* All that the debugger does differently for one kind of source. */
#pragma once

#include "tui/debugger/actions/actions.h"

/* The purpose of a pane, and the effects of the "down" and "open" actions in it. `open_help` may be
 * null. */
struct pane_help {
    const char *purpose, *down_help, *open_help;
};

struct key_hint {
    const char *action, *label;
    bool needs_frames;
};

/* The last key that a game may treat as held; zeroed on entering play mode. */
struct held_key {
    int key, frame;
    double time_ds;
};

/* The operations of a game that the user can play; see play_mode.h. */
struct play_ops {
    /* Fails if the game, as it was opened, takes no input. This and `has_quit` are optional. */
    bool (*check_running)(const struct view_model *model, GError **error);
    bool (*has_quit)(const struct view_model *model);
    /* Called before entering play mode. */
    bool (*prepare)(struct view_model *model, GError **error);
    /* Adds the input entry for `event`, if any. Fails if the game has no such key. */
    bool (*send_key)(struct view_model *model, const struct terminal_event *event, struct held_key *held,
                     GError **error);

    /* The remaining members are optional. */
    /* Returns whether the game waits for an answer that has not been queued. */
    bool (*has_question)(const struct view_model *model);
    /* Opens a prompt or a popup for that answer. */
    void (*ask_question)(const struct action_context *context);
    const char *command_action; /* the action that Ctrl-E runs in play mode */
};

struct source_ui {
    bool (*matches)(const struct view_model *model);
    /* The actions, terminated by a null name, are listed last in the group with this title. They
     * exist for every source, so each needs a precondition. */
    const char *action_group;
    const struct action *actions;

    /* The remaining members are optional. */
    void (*set_up_panes)(struct workspace *workspace);
    const struct pane_help *pane_helps; /* by pane_id; an entry without a purpose is the default */
    const struct key_hint *hints;       /* terminated by a null action */
    bool starts_fitted;                 /* the initial camera shows the whole screen */
    /* Replaces the visible level; `level` is from 1 to the level count. */
    bool (*open_level)(const struct action_context *context, int level);
    /* Called for a pan at the edge of the screen. Returns true if the screen has grown. */
    bool (*extend_screen)(const struct action_context *context);
    /* Shows `origin`, which is not on a line of a file on disk. Returns false if it cannot. */
    bool (*show_origin)(const struct action_context *context, const struct origin *origin);
    const struct play_ops *play;
};

extern const struct source_ui AGI_UI, MAP_UI, ROUND_UI, RUNTIME_UI;
/* Terminated by null. */
extern const struct source_ui *const SOURCE_UIS[];

/* Returns the table for the source of `model`, which is empty for a kind that has none. */
const struct source_ui *source_ui_get(const struct view_model *model);
