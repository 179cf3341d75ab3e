#include "tests/bench/measure.h"

#include "tests/bench/bench.h"

#include <math.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

double measure_get_time_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double get_peak_memory_mib(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return (double)usage.ru_maxrss / 1024;
}

double measure_get_peak_memory_mib(void)
{
    return get_peak_memory_mib(RUSAGE_SELF);
}

static struct program_measurement run_repeatedly(const char *const *argv, int run_count)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char *const *argument = argv; *argument; argument++)
        g_strv_builder_add(builder, *argument);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    const GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    double min_ms = INFINITY;
    for (int run = 0; run < run_count; run++) {
        int status;
        const double start = measure_get_time_ms();
        if (!g_spawn_sync(nullptr, command, nullptr, flags, nullptr, nullptr, nullptr, nullptr, &status, nullptr) ||
            status != 0)
            bench_fail("command failed: %s", g_strjoinv(" ", command));
        min_ms = fmin(min_ms, measure_get_time_ms() - start);
    }
    return (struct program_measurement){min_ms, get_peak_memory_mib(RUSAGE_CHILDREN)};
}

/* The kernel tracks one peak for all children of a process, so each program gets its own parent
 * process. */
struct program_measurement measure_program_runs(const char *const *argv, int run_count)
{
    struct program_measurement measurement;
    int pipe_fds[2];
    const pid_t parent = pipe(pipe_fds) == 0 ? fork() : -1;
    if (parent < 0)
        bench_fail("cannot start a process");
    if (parent == 0) {
        measurement = run_repeatedly(argv, run_count);
        _exit(write(pipe_fds[1], &measurement, sizeof measurement) < 0);
    }
    close(pipe_fds[1]);
    if (read(pipe_fds[0], &measurement, sizeof measurement) != sizeof measurement)
        bench_fail("%s was not measured", argv[0]);
    close(pipe_fds[0]);
    waitpid(parent, nullptr, 0);
    return measurement;
}

struct program_measurement measure_program(const char *const *argv)
{
    enum { RUN_COUNT = 5 };
    return measure_program_runs(argv, RUN_COUNT);
}

GArray *samples_create(void)
{
    return g_array_new(FALSE, FALSE, sizeof(double));
}

void samples_add(GArray *samples, double value)
{
    g_array_append_val(samples, value);
}

static gint compare_samples(gconstpointer first, gconstpointer second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

double samples_get_percentile(GArray *samples, unsigned percent)
{
    if (samples->len == 0)
        bench_fail("nothing was measured");
    g_array_sort(samples, compare_samples);
    return g_array_index(samples, double, MAX((samples->len * percent + 99) / 100, 1) - 1);
}
