#include "tests/scale/pane_steps.h"

#include "tests/scale/workloads.h"
#include "tui/debugger/debugger.h"

#include <stdio.h>

static const struct {
    const char *name, *keys;
    bool runs_idle_tasks; /* the work that the debugger does while there is no input */
} STEPS[PANE_STEP_COUNT] = {
    {"key:open", .keys = ""},    {"key:list", .keys = "2"},     {"key:trace", .keys = "3"},
    {"key:groups", .keys = "4"}, {"key:windows", .keys = "5"},  {"key:why", .keys = "6"},
    {"key:pan", .keys = "1D"},   {"key:step", .keys = "."},     {"key:back", .keys = ","},
    {"key:end", .keys = "$"},    {"key:end-back", .keys = ","}, {"key:fixes", "", true},
    {"key:vars", "Iq", true},    {"key:check", "cq", true},     {"key:only-hidden", .keys = "2o"},
    {"key:hidden", .keys = "h"},
};

const char *pane_steps_get_name(int step)
{
    return STEPS[step].name;
}

static void run_until_idle(struct debugger *debugger, struct canvas *canvas, bool runs_idle_tasks)
{
    const struct action_context *parts = debugger_get_context(debugger);
    struct idle_request request = {.groups = runs_idle_tasks ? IDLE_ACTIONS : 0, .now_us = g_get_monotonic_time()};
    for (int delay_ms = 0; delay_ms >= 0; request.now_us += delay_ms * G_TIME_SPAN_MILLISECOND) {
        while (view_model_continue_painting(parts->model))
            continue;
        if (delay_ms > 0 || parts->workspace->is_incomplete)
            debugger_draw(debugger, canvas);
        delay_ms = debugger_run_idle_slice(debugger, request) ? 0 : debugger_get_timeout_ms(debugger, request);
        delay_ms = parts->workspace->is_incomplete ? MAX(delay_ms, 0) : delay_ms;
    }
}

static void send_step_keys(struct debugger *debugger, struct canvas *canvas, int step)
{
    const char *key = STEPS[step].keys;
    do {
        if (*key)
            debugger_handle_event(debugger, &(struct terminal_event){.kind = EVENT_TEXT, .key = {*key}});
        while (playback_run_seek_slice(debugger_get_context(debugger)->playback,
                                       &(struct time_slice){.deadline_us = G_MAXINT64}))
            continue;
        debugger_draw(debugger, canvas);
        run_until_idle(debugger, canvas, STEPS[step].runs_idle_tasks);
    } while (*key && *++key);
}

void pane_steps_run(const void *context, struct resource_usage *usages)
{
    const struct workload_instance *instance = context;
    const struct source_options source = {.context.vfs = vfs_create(), .scene.omits_absent_atoms = true};
    const struct debugger_options options = {.initial_selection = workload_get_subject(instance), .source = &source};
    g_autoptr(GError) error = nullptr;
    struct timeline *timeline = timeline_open(instance->workload->file_name, &source, &error);
    if (timeline && instance->workload->write_game)
        timeline_seek(timeline, 1, nullptr);
    struct debugger *debugger = timeline ? debugger_create(timeline, &options, &error) : nullptr;
    if (!debugger) {
        fprintf(stderr, "%s\n", error->message);
        return;
    }
    debugger_resize(debugger, (struct point){200, 50});
    if (instance->workload->write_game)
        playback_mark_frame_shown(debugger_get_context(debugger)->playback, workload_get_last_frame(instance));
    struct canvas canvas = {};
    for (int step = 0; step < PANE_STEP_COUNT; step++) {
        const struct resource_usage start = step ? resource_usage_get_current() : (struct resource_usage){};
        send_step_keys(debugger, &canvas, step);
        usages[step] = resource_usage_get_since(start);
    }
}
