/* The popups of a running DM project. */
#pragma once

#include "tui/debugger/actions/actions.h"

/* Lists the output and the runtime errors up to the current frame. */
action_func action_show_log;
/* Lists the call stack of the origin at the cursor. */
action_func action_show_stack;
