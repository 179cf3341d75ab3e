#include "engine/base/parallel.h"
#include "tests/support/harness.h"

enum { ITEM_COUNT = 1000 };

static void count_call(void *context, size_t index)
{
    ((int *)context)[index]++;
}

static int count_items_run_once(size_t count)
{
    int calls[ITEM_COUNT] = {};
    parallel_for(count, count_call, calls);
    int run_once_count = 0;
    for (size_t i = 0; i < ITEM_COUNT; i++)
        run_once_count += calls[i] == 1;
    return run_once_count;
}

TEST(parallel_for_runs_each_index_once)
{
    CHECK_INT(count_items_run_once(0), 0);
    CHECK_INT(count_items_run_once(1), 1);
    CHECK_INT(count_items_run_once(ITEM_COUNT), ITEM_COUNT);
}

static void run_inner_loop(void *context, size_t index)
{
    ((int *)context)[index] = count_items_run_once(ITEM_COUNT);
}

TEST(nested_loops_complete)
{
    int counts[20] = {};
    parallel_for(G_N_ELEMENTS(counts), run_inner_loop, counts);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        CHECK_INT(counts[i], ITEM_COUNT);
}

static void wait_for_item(void *queue)
{
    g_async_queue_pop(queue);
}

TEST(loop_completes_while_every_worker_is_blocked)
{
    g_autoptr(GAsyncQueue) queue = g_async_queue_new();
    struct parallel_task *tasks[16];
    for (size_t i = 0; i < G_N_ELEMENTS(tasks); i++)
        tasks[i] = parallel_start_task(wait_for_item, queue);
    CHECK_INT(count_items_run_once(ITEM_COUNT), ITEM_COUNT);
    for (size_t i = 0; i < G_N_ELEMENTS(tasks); i++)
        g_async_queue_push(queue, queue);
    for (size_t i = 0; i < G_N_ELEMENTS(tasks); i++)
        parallel_finish_task(tasks[i]);
    CHECK_INT(g_async_queue_length(queue), 0);
}
