/* Runs through an entire timeline, then seeks to visited frames. */
#pragma once

#include "tests/scale/subprocess_measure.h"

enum { SEEK_OPEN, SEEK_RUN, SEEK_WORST, SEEK_BACK, SEEK_STEP_COUNT };

const char *seek_steps_get_name(int step);
/* Callback for `subprocess_measure_steps`; `context` is a `struct workload_instance`. SEEK_WORST is
 * the slowest of 200 random seeks, and SEEK_BACK is up to 1,000 steps back from the last frame. */
void seek_steps_run(const void *context, struct resource_usage *usages);
