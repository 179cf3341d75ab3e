#include "engine/base/parallel.h"

#include <glib.h>
#include <stdatomic.h>

enum { MAX_THREAD_COUNT = 8 };

struct parallel_task {
    void (*callback)(void *context);
    void *context;
    bool is_done;
};

/* GThreadPool cannot withdraw a job, so tasks wait in `pending_tasks`, and a job only makes a
 * worker run the first of them. */
static struct {
    GMutex mutex; /* guards the other fields and each task's is_done */
    GCond task_done;
    GQueue pending_tasks;
    GThreadPool *pool;
} scheduler;

static size_t get_thread_count(void)
{
    static atomic_size_t thread_count;
    if (thread_count == 0) {
        const size_t core_count = g_get_num_processors();
        thread_count = MIN(core_count, MAX_THREAD_COUNT);
    }
    return thread_count;
}

static void run_pending_task(gpointer, gpointer)
{
    g_mutex_lock(&scheduler.mutex);
    struct parallel_task *task = g_queue_pop_head(&scheduler.pending_tasks);
    g_mutex_unlock(&scheduler.mutex);
    if (!task)
        return;
    task->callback(task->context);
    g_mutex_lock(&scheduler.mutex);
    task->is_done = true;
    g_cond_broadcast(&scheduler.task_done);
    g_mutex_unlock(&scheduler.mutex);
}

struct parallel_task *parallel_start_task(void (*callback)(void *context), void *context)
{
    struct parallel_task *task = g_new(struct parallel_task, 1);
    *task = (struct parallel_task){.callback = callback, .context = context};
    g_mutex_lock(&scheduler.mutex);
    if (!scheduler.pool)
        scheduler.pool = g_thread_pool_new(run_pending_task, nullptr, (int)get_thread_count(), true, nullptr);
    GThreadPool *pool = scheduler.pool;
    g_queue_push_tail(&scheduler.pending_tasks, task);
    g_mutex_unlock(&scheduler.mutex);
    if (pool && g_thread_pool_get_num_threads(pool) > 0)
        g_thread_pool_push(pool, &scheduler, nullptr);
    return task;
}

void parallel_finish_task(struct parallel_task *task)
{
    g_mutex_lock(&scheduler.mutex);
    const bool was_pending = g_queue_remove(&scheduler.pending_tasks, task);
    while (!was_pending && !task->is_done)
        g_cond_wait(&scheduler.task_done, &scheduler.mutex);
    g_mutex_unlock(&scheduler.mutex);
    if (was_pending)
        task->callback(task->context);
    g_free(task);
}

struct parallel_loop {
    size_t count;
    atomic_size_t next_index;
    void (*callback)(void *context, size_t index);
    void *context;
};

static void run_iterations(void *data)
{
    struct parallel_loop *loop = data;
    for (size_t index = loop->next_index++; index < loop->count; index = loop->next_index++)
        loop->callback(loop->context, index);
}

void parallel_for(size_t count, void (*callback)(void *context, size_t index), void *context)
{
    struct parallel_loop loop = {.count = count, .callback = callback, .context = context};
    struct parallel_task *tasks[MAX_THREAD_COUNT];
    const size_t task_count = count > 1 ? MIN(count, get_thread_count()) - 1 : 0;
    for (size_t i = 0; i < task_count; i++)
        tasks[i] = parallel_start_task(run_iterations, &loop);
    run_iterations(&loop);
    for (size_t i = 0; i < task_count; i++)
        parallel_finish_task(tasks[i]);
}
