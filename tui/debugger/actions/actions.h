/* The table of actions, from which the keys, the : commands, the help and the manual's list are
 * derived. */
#pragma once

#include "tui/debugger/input/keymap.h"
#include "tui/debugger/input/prompt.h"
#include "tui/debugger/playback/playback.h"
#include "tui/debugger/playback/recording_control.h"
#include "tui/debugger/reload/reload.h"
#include "tui/debugger/workspace.h"

/* What a handler asks of its caller; a set of flags. */
enum reaction {
    REACTION_NONE = 0,
    REACTION_QUIT = 1,
    REACTION_SUSPEND = 2,
    REACTION_REDRAW = 4,
    REACTION_RUN_EDITOR = 8,
};

/* The parts that a handler may use, and the arguments of one invocation. */
struct action_context {
    struct view_model *model;
    struct status_line *status;
    struct workspace *workspace;
    struct keymap *keymap;
    struct prompt *prompt;
    struct playback *playback;
    struct recording_control *recording;
    struct reloader *reloader;
    struct play_mode *play_mode;

    int parameter;        /* copied from the action */
    const char *argument; /* empty only if the action has `accepts_empty` */
    GError **error;       /* an error set here is shown on the status line */
};

typedef enum reaction action_func(const struct action_context *context);

#define ACTION(name_, keys_, help_, ...) {.name = name_, .keys = keys_, .help = help_, __VA_ARGS__}

struct action {
    const char *name; /* the name of the : command */
    const char *keys; /* space-separated key names; the space bar is "Space" */
    const char *help;
    action_func *run;
    /* May be null. Returns false and sets the context's error if the action does not apply to the
     * source, in which case no argument is prompted for. */
    bool (*precondition)(const struct action_context *context);
    const char *busy_message; /* the label of the task, for an action that a key can cancel; see task.h */
    const char *argument;     /* the argument's name, or null; a key press prompts for it */
    const char *prompt;
    completion_func *complete; /* completes the argument; may be null */
    unsigned panes;            /* PANE_BITs of the panes whose help lists the action */
    int parameter;
    bool preserves_popup; /* other actions close the popup first */
    bool accepts_empty;   /* Enter on an empty prompt runs the action */
};

struct action_group {
    const char *title;
    const struct action *actions; /* terminated by an entry with a null name */
};

/* Terminated by an entry with a null title. */
extern const struct action_group action_groups[];

/* Returns the actions of `group`, including those of every kind of source. Free with
 * g_ptr_array_unref. */
GPtrArray *action_list_by_group(const struct action_group *group);

/* Both functions return null if there is no match. They use the default keys; see keymap.h for the
 * user's bindings. */
const struct action *action_get_by_name(const char *name);
const struct action *action_get_by_key(const char *key);
/* Returns the action whose name equals `text` or is the only one to start with it. On failure,
 * `error` suggests the most similar name. */
const struct action *action_resolve_name(const char *text, GError **error);
/* Returns the actions whose names start with `prefix`. Free with g_ptr_array_unref. */
GPtrArray *action_list_by_prefix(const char *prefix);

/* Runs `action`, or opens the prompt if it requires an argument and `argument` is null. */
enum reaction action_run(const struct action_context *context, const struct action *action, const char *argument);
/* Runs `line`: an action name or unique prefix, followed by any argument. A bare number seeks to
 * that frame. */
enum reaction action_run_line(const struct action_context *context, const char *line);
/* Prompts for the argument of `action`, starting with `text`. */
void action_open_prompt(const struct action_context *context, const struct action *action, const char *text);

/* Returns the origin at the cursor of the popup or the Why pane, or else the declaration of the selection or
 * of its nearest ancestor that has one. */
struct origin get_cursor_origin(const struct action_context *context);

/* Completes a command line in the format of action_run_line. */
void complete_command(struct completion *completion);
