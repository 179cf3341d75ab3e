/* Progress and cancellation of the work on one thread. Long loops poll the calling thread's current task, which another
 * thread may read and cancel. Without a current task, as in a batch command, every function has no effect. */
#pragma once

#include "engine/base/error.h"

#include <stdatomic.h>

/* Initialize to zero. */
struct task {
    /* Any thread may access these. The strings are never freed, and may be null. */
    const char *_Atomic label; /* see task_set_label */
    const char *_Atomic step;  /* what a source is loading or starting */
    atomic_int percent;
    atomic_bool is_cancel_requested;
    atomic_bool is_cancel_explicit; /* the request is not merely a key that was typed ahead */
    /* Only the thread that does the work may access these. */
    const char *canceled_label; /* `label` when the work last noticed the request; or null */
    gint64 start_us;            /* monotonic */
    double stage_start, stage_end;
};

/* Makes `task`, which may be null, the current task of the calling thread, and resets its progress. */
void task_set_current(struct task *task);

/* A non-null `label` describes the following work and makes it cancelable: once task_is_canceled returns true, a
 * function that can fail does so, and any other may return an incomplete result, which the caller must discard. Returns
 * the previous label. */
const char *task_set_label(const char *label);
bool task_is_canceled(void);
/* Returns false and sets `error` if task_is_canceled. */
bool task_check_canceled(GError **error);
/* Returns whether cancellation is requested, even without a label. For work that may correctly stop early. */
bool task_should_yield(void);
/* Returns and clears `canceled_label`. */
const char *task_pop_canceled_label(void);

/* Sets the progress to `start`, and maps later fractions from 0 to 1 onto the range from `start` to `end`. */
void task_set_stage(double start, double end);
void task_set_progress(double fraction);

/* These implement on_progress and should_interrupt of struct open_context; `context` is unused. An interrupted project
 * must run again from its start, so unless it is starting, its code is interrupted only after the task has lasted a
 * second, or five without `is_cancel_explicit`. */
void task_report_step(void *context, const char *file, double fraction);
bool task_should_interrupt(void *context);
