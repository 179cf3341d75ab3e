/* Exercises every pane of the debugger on a screen of 200 by 50 cells, without a terminal. */
#pragma once

#include "tests/scale/subprocess_measure.h"

enum { PANE_STEP_COUNT = 16 };

const char *pane_steps_get_name(int step);
/* Callback for `subprocess_measure_steps`; `context` is a `struct workload_instance`. A step's
 * usage covers handling its keys and drawing the complete screen after each. */
void pane_steps_run(const void *context, struct resource_usage *usages);
