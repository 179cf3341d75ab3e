#include "engine/base/task.h"

#include <string.h>

enum { EXPLICIT_INTERRUPT_DELAY_US = 1000000, INTERRUPT_DELAY_US = 5000000 };

static thread_local struct task *current_task;

void task_set_current(struct task *task)
{
    current_task = task;
    if (!task)
        return;
    task->start_us = g_get_monotonic_time();
    task->step = nullptr;
    task_set_stage(0, 1);
}

const char *task_set_label(const char *label)
{
    return current_task ? atomic_exchange(&current_task->label, label) : nullptr;
}

bool task_should_yield(void)
{
    return current_task && current_task->is_cancel_requested;
}

bool task_is_canceled(void)
{
    if (!task_should_yield() || !current_task->label)
        return false;
    current_task->canceled_label = current_task->label;
    return true;
}

bool task_check_canceled(GError **error)
{
    return !task_is_canceled() || error_set(error, "canceled");
}

const char *task_pop_canceled_label(void)
{
    return current_task ? g_steal_pointer(&current_task->canceled_label) : nullptr;
}

void task_set_stage(double start, double end)
{
    if (!current_task)
        return;
    current_task->stage_start = start;
    current_task->stage_end = end;
    task_set_progress(0);
}

void task_set_progress(double fraction)
{
    struct task *task = current_task;
    if (task)
        task->percent = (int)(99 * (task->stage_start + (task->stage_end - task->stage_start) * fraction));
}

void task_report_step([[maybe_unused]] void *context, const char *file, double fraction)
{
    if (!current_task)
        return;
    current_task->step =
        g_intern_string(file && strchr(file, '.') && strchr(file, '/') ? strrchr(file, '/') + 1 : file);
    task_set_progress(fraction);
}

bool task_should_interrupt([[maybe_unused]] void *context)
{
    if (!task_should_yield())
        return false;
    const gint64 delay_us = current_task->is_cancel_explicit ? EXPLICIT_INTERRUPT_DELAY_US : INTERRUPT_DELAY_US;
    return current_task->step || g_get_monotonic_time() - current_task->start_us > delay_us;
}
