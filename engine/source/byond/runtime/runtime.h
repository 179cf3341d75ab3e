/* A source that runs a DM project. Frame 0 is the end of start-up, and each later frame is one tick.
 *
 * An entry of its input log is one of:
 *   KEY, press=KEY, release=KEY       a key such as right or ctrl-s; the first form releases it in the next tick
 *   click=X,Y  double-click=X,Y  hover=X,Y  drag=X,Y,X,Y
 *                                     in screen pixels, and then any of right, middle, shift, ctrl and alt
 *   verb=NAME ARGUMENTS               a command, as a player types it
 *   prompts=wait, prompts=default     whether input() and alert() wait for an answer; initially they do not
 *   answer=TEXT                       the text of the pending prompt's answer, or the number of a choice
 *   eval=CODE                         DM statements */
#pragma once

#include "engine/source/source.h"

struct dm_runtime_error;
struct dm_vm;

/* Returns whether `options` ask for the map or the project at `path` to be run. */
bool runtime_is_requested(const char *path, const struct source_options *options);
/* Opens and starts the .dm, .dme or map file at `path`. Compile errors are warnings. */
struct source *runtime_open(const char *path, const struct source_options *options, GError **error);
bool source_is_running_project(const struct source *source);
/* Implements source_list_movable_types. */
char **runtime_list_movable_types(const struct source *source, const char *path, GError **error);

/* runtime_open in three steps, for a caller that treats compile errors as fatal, or that needs the log of a
 * start-up that fails. The source has no frame until runtime_start has succeeded. */
struct source *runtime_load(const char *path, const struct source_options *options, GError **error);
/* Compiles every proc. Returns the located message of each error, including those of loading. Free with
 * g_strfreev. */
char **runtime_compile_all(struct source *source);
bool runtime_start(struct source *source, GError **error);

/* Text that the client was sent. */
struct client_message {
    char *text;
    size_t log_line_count; /* the lines of world.log that precede it */
};

/* A call of input() or alert(). The strings are interned. */
struct client_prompt {
    const char *message;        /* null if there is no prompt */
    const char *const *choices; /* null-terminated; empty if the answer is typed */
};

/* What the code has written. The arrays are valid until the source steps. */
struct runtime_output {
    const char *const *log_lines;
    const struct client_message *messages;
    /* One for each site and message, in order of first occurrence. Their counts are those of the last frame
     * that has run. */
    const struct dm_runtime_error *const *errors;
    size_t log_line_count, message_count, error_count;
    struct client_prompt prompt; /* waiting for an answer */
};

/* Returns the output up to the end of `frame`. For a frame that has not run, returns all of it. */
struct runtime_output runtime_get_output(const struct source *source, int frame);
/* Returns the VM, for its files and traces. Input at an earlier frame replaces it. */
struct dm_vm *runtime_get_vm(const struct source *source);
/* Returns the compile error of an `eval=` entry of the last tick that has run, or null. */
const GError *runtime_get_eval_error(const struct source *source);
/* Returns where `error` was raised, with its call stack. */
struct origin runtime_get_error_origin(const struct source *source, const struct dm_runtime_error *error);
/* Returns the innermost frame of the stack of `error` that is in the project's code. */
struct source_location runtime_locate_error(const struct dm_runtime_error *error);
