/* Reads a line of text on the status line, with history and completion. */
#pragma once

#include "tui/debugger/input/completion.h"
#include "tui/debugger/status_line.h"
#include "tui/term/canvas.h"
#include "tui/term/terminal_event.h"

struct prompt;

/* The strings must outlive the prompt's use of the request. */
struct prompt_request {
    const char *name; /* the action that receives the text; also selects the history */
    const char *label;
    completion_func *complete; /* may be null */
    bool accepts_empty;
};

enum prompt_result { PROMPT_KEY_UNUSED, PROMPT_KEY_USED, PROMPT_SUBMITTED };

struct prompt *prompt_create(struct view_model *model, struct status_line *status);
void prompt_destroy(struct prompt *prompt);
/* Returns the entries described in prompt_history.h. They may be modified while the prompt is
 * closed. */
GArray *prompt_get_history(const struct prompt *prompt);

/* Opens the prompt, with `text` as its initial input. */
void prompt_open(struct prompt *prompt, struct prompt_request request, const char *text);
bool prompt_is_open(const struct prompt *prompt);
/* Both remain valid after PROMPT_SUBMITTED, until the prompt opens again. */
const char *prompt_get_name(const struct prompt *prompt);
const char *prompt_get_text(const struct prompt *prompt);

/* This function and prompt_draw require an open prompt. */
enum prompt_result prompt_handle_key(struct prompt *prompt, const struct terminal_event *event);
/* `line` is the status line. Completion candidates are drawn on the line above it. */
void prompt_draw(const struct prompt *prompt, struct canvas_view root_view, struct rect line);
