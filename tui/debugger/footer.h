/* Draws the lines below the panes: the timeline bar, and a prompt, a message or key hints. */
#pragma once

#include "tui/debugger/actions/actions.h"

/* `root_view` covers the entire canvas. */
void footer_draw(const struct action_context *context, struct canvas_view root_view);
