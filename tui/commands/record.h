/* The work of the `record` command, which `capture` shares. */
#pragma once

#include "tui/commands/command.h"

struct frame_observer {
    /* Called with the timeline at each frame, before that frame is written. */
    bool (*observe_frame)(void *context, GError **error);
    /* Returns an object whose members are added to the command's JSON. */
    json_t *(*encode_result)(void *context);
    void *context;
};

/* Records the timeline of `context` to its output file. `observer` may be null. */
bool record_timeline(const struct command_context *context, const struct frame_observer *observer, GError **error);
