/* Runs independent tasks on all cores, in one thread pool per process. A caller never waits for a free thread, so
 * calls may nest and may come from any thread. */
#pragma once

#include <stddef.h>

/* Calls `callback` once for each index below `count`, in any order, and returns when all are done. */
void parallel_for(size_t count, void (*callback)(void *context, size_t index), void *context);

struct parallel_task;

/* Queues one call of `callback`. The result must be passed to parallel_finish_task. */
struct parallel_task *parallel_start_task(void (*callback)(void *context), void *context);
/* Waits for `task`, or runs it on this thread if no worker has started it, and then frees it. */
void parallel_finish_task(struct parallel_task *task);
