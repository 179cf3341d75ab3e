/* Measures the latency from a key press to the complete screen in the real program. */
#include "tests/bench/bench.h"
#include "tests/bench/measure.h"
#include "tests/bench/pty.h"
#include "tests/bench/report.h"

#include <math.h>

enum { KEY_PRESS_COUNT = 40, KEY_REPEAT_MS = 33, IDLE_MS = 500 };

/* Each action's keys are pressed cyclically. */
static const struct key_sequence {
    const char *name, *keys;
    bool needs_frames;
} actions[] = {
    {"step", ".", true},          {"step back", ",", true}, {"pan", "DDSSAAWW", false}, {"select", "jjjjjkkkkk", false},
    {"why", "hhhhhHHHHH", false},
};

/* Waits until the program stops using CPU time, or for `timeout_s`. */
static void wait_until_idle(const struct pty *pty, int timeout_s)
{
    enum { POLL_INTERVAL_MS = 100 };
    const double deadline = measure_get_time_ms() + timeout_s * 1e3;
    while (pty_drain_for(pty, POLL_INTERVAL_MS) > 0 && measure_get_time_ms() < deadline)
        continue;
}

/* Presses keys at the key repeat rate. A key that does not change the screen is not sampled. */
static double measure_action(const struct pty *pty, const struct key_sequence *action, GArray *times)
{
    double max_ms = 0;
    const char *key = action->keys;
    for (int i = 0; i < KEY_PRESS_COUNT; i++, key = key[1] ? key + 1 : action->keys) {
        const double start = measure_get_time_ms();
        const double elapsed_ms = pty_send_keys(pty, (const char[]){*key, '\0'});
        if (elapsed_ms >= 0)
            samples_add(times, elapsed_ms);
        max_ms = fmax(max_ms, elapsed_ms);
        pty_drain_for(pty, start + KEY_REPEAT_MS - measure_get_time_ms());
    }
    return max_ms;
}

/* Reports key latency, and returns the CPU milliseconds that the program then uses while idle. */
static double measure_key_latency(const struct bench *bench, const char *name, bool has_frames, const char *const *argv)
{
    struct pty pty;
    pty_start(&pty, argv, bench->temp_directory);
    wait_until_idle(&pty, 1);
    pty_send_keys(&pty, "2++"); /* Focuses the list, and zooms in so that panning is possible. */
    g_autoptr(GArray) times = samples_create();
    const char *slowest_action = nullptr;
    double max_ms = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
        const double elapsed_ms = has_frames || !actions[i].needs_frames ? measure_action(&pty, &actions[i], times) : 0;
        slowest_action = elapsed_ms >= max_ms ? actions[i].name : slowest_action;
        max_ms = fmax(max_ms, elapsed_ms);
    }
    g_autofree char *row_name = g_strdup_printf("Keys on %s (slowest: %s)", name, slowest_action);
    report_percentile(row_name, times, 99, 16);
    /* Timeline markers are computed after an idle delay, and take a few seconds on a long
     * source. */
    pty_drain_for(&pty, 2 * IDLE_MS);
    wait_until_idle(&pty, 10);
    const double idle_cpu_ms = pty_drain_for(&pty, IDLE_MS);
    pty_stop(&pty);
    return idle_cpu_ms;
}

void bench_measure_steps(const struct bench *bench, const char *name, const char *const *argv)
{
    enum { STARTUP_TIMEOUT_S = 120 };
    struct pty pty;
    pty_start(&pty, argv, bench->temp_directory);
    wait_until_idle(&pty, STARTUP_TIMEOUT_S);
    g_autoptr(GArray) single_times = samples_create();
    for (int i = 0; i < KEY_PRESS_COUNT; i++) {
        samples_add(single_times, pty_send_keys(&pty, "."));
        wait_until_idle(&pty, 1);
    }
    g_autoptr(GArray) repeat_times = samples_create();
    measure_action(&pty, &actions[0], repeat_times);
    pty_stop(&pty);
    g_autofree char *single_name = g_strdup_printf("A step on %s", name);
    g_autofree char *repeat_name = g_strdup_printf("A step on %s, with the key held", name);
    report_percentile(single_name, single_times, 99, 16);
    report_percentile(repeat_name, repeat_times, 50, 16);
}

static double measure_startup(const struct bench *bench, const char *const *argv, int run_count)
{
    double min_ms = INFINITY;
    for (int run = 0; run < run_count; run++) {
        struct pty pty;
        min_ms = fmin(min_ms, pty_start(&pty, argv, bench->temp_directory));
        pty_stop(&pty);
    }
    return min_ms;
}

void bench_run_debugger(const struct bench *bench)
{
    const char *const tour[] = {bench->program, nullptr};
    const char *const station[] = {bench->program, bench->station, nullptr};
    const char *const round[] = {bench->program, bench->round, "--icons", bench->round_icons, nullptr};
    const char *const game[] = {bench->program, bench->game, "--keys", "20:enter,40:left", "--frame", "45", nullptr};
    report_with_upper_bound("Start to first screen: the tour", measure_startup(bench, tour, 5), "ms", nullptr, 50);
    double idle_cpu_ms = measure_key_latency(bench, "the tour", true, tour);
    if (bench->station) {
        report_value("Start to first screen: BoxStation", measure_startup(bench, station, 1), "ms");
        idle_cpu_ms += measure_key_latency(bench, "BoxStation", false, station);
    }
    if (bench->round && bench->round_icons) {
        report_value("Start to first screen: the round", measure_startup(bench, round, 1), "ms");
        idle_cpu_ms += measure_key_latency(bench, "the round", true, round);
    }
    if (bench->game)
        idle_cpu_ms += measure_key_latency(bench, "Buddhies", true, game);
    report_with_upper_bound("Idle CPU time in half a second on each", idle_cpu_ms, "ms", nullptr, 0);
}
