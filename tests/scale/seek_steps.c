#include "tests/scale/seek_steps.h"

#include "engine/timeline/timeline.h"
#include "tests/scale/workloads.h"

enum { SEEK_COUNT = 200, BACK_STEP_COUNT = 1000 };

const char *seek_steps_get_name(int step)
{
    static const char *const names[SEEK_STEP_COUNT] = {"seek:open", "seek:run", "seek:worst", "seek:back"};
    return names[step];
}

static struct resource_usage measure_seek(struct timeline *timeline, int frame)
{
    const struct resource_usage start = resource_usage_get_current();
    const bool is_successful = timeline_seek(timeline, frame, nullptr);
    struct resource_usage usage = resource_usage_get_since(start);
    usage.is_complete = is_successful;
    return usage;
}

static struct resource_usage measure_slowest_seek(struct timeline *timeline, int frame_count)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(1);
    struct resource_usage worst = {};
    for (int i = 0; i < SEEK_COUNT; i++) {
        const struct resource_usage usage = measure_seek(timeline, g_rand_int_range(rng, 0, frame_count));
        if (!usage.is_complete)
            return usage;
        worst = usage.cpu_time_ms >= worst.cpu_time_ms ? usage : worst;
    }
    return worst;
}

void seek_steps_run(const void *context, struct resource_usage *usages)
{
    const struct workload_instance *instance = context;
    struct timeline *timeline = timeline_open(instance->workload->file_name, &(struct source_options){}, nullptr);
    if (!timeline)
        return;
    const int frame_count = workload_get_last_frame(instance) + 1;
    usages[SEEK_OPEN] = resource_usage_get_current();
    usages[SEEK_RUN] = measure_seek(timeline, frame_count - 1);
    usages[SEEK_WORST] = measure_slowest_seek(timeline, frame_count);
    measure_seek(timeline, frame_count - 1);
    const struct resource_usage start = resource_usage_get_current();
    for (int frame = frame_count - 2; frame >= MAX(frame_count - 1 - BACK_STEP_COUNT, 0); frame--)
        if (!timeline_seek(timeline, frame, nullptr))
            return;
    usages[SEEK_BACK] = resource_usage_get_since(start);
}
