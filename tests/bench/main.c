/* Prints the table of docs/speed.md. Usage: bench PROGRAM [SECTION...] */
#include "engine/base/malloc_tuning.h"
#include "tests/bench/bench.h"
#include "tests/bench/measure.h"
#include "tests/bench/report.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct section {
    const char *name, *heading;
    void (*run)(const struct bench *bench);
} sections[] = {
    {"sprites", "20,000 sprites of 32×32 on 672×480", bench_run_sprites},
    {"project", "KeplerStation", bench_run_project},
    {"questions", "Queries on BoxStation", bench_run_queries},
    {"round", "The recorded round", bench_run_round},
    {"history", "1,000 moving atoms over 100,000 frames", bench_run_timeline},
    {"game", "An AGI game: Buddhies", bench_run_agi},
    {"dm", "The DM compiler and virtual machine", bench_run_dm},
    {"debugger", "The debugger at 200×50", bench_run_debugger},
    {"filters", "Filters of size 4 on 672×480, and downsampling", bench_run_filters},
};

void bench_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_printerr("bench: %s\n", g_strdup_vprintf(format, arguments));
    va_end(arguments);
    exit(EXIT_FAILURE);
}

struct timeline *bench_open_timeline(const char *path, const struct source_options *options)
{
    GError *error = nullptr;
    struct timeline *timeline = timeline_open(path, options, &error);
    if (!timeline)
        bench_fail("%s", error->message);
    return timeline;
}

struct composed_frame *bench_compose_frame(const struct timeline *timeline)
{
    GError *error = nullptr;
    const struct world *world = timeline_get_world(timeline);
    struct composed_frame *composed = composed_frame_create(world, settings_get_screen_box(&world->settings), &error);
    if (!composed)
        bench_fail("%s", error->message);
    return composed;
}

char *bench_write_file(const struct bench *bench, const char *name, const char *text)
{
    GError *error = nullptr;
    char *path = g_build_filename(bench->temp_directory, name, nullptr);
    if (!g_file_set_contents(path, text, -1, &error))
        bench_fail("%s", error->message);
    return path;
}

double bench_time_seek(struct timeline *timeline, int frame)
{
    GError *error = nullptr;
    const double start = measure_get_time_ms();
    if (!timeline_seek(timeline, frame, &error))
        bench_fail("%s", error->message);
    return measure_get_time_ms() - start;
}

void bench_render_frame(const struct timeline *timeline, struct surface *screen)
{
    struct composed_frame *composed = bench_compose_frame(timeline);
    composed_frame_get_coverage(composed);
    for (sprite_id id = 0; id < composed->list->sprite_count; id++)
        composed_frame_get_verdict(composed, id);
    composed_frame_paint(composed, SCREEN_VISUAL, screen);
    composed_frame_unref(composed);
}

static char *find_data(const char *variable, const char *name)
{
    const char *directory = g_getenv(variable);
    g_autofree char *path = directory ? g_build_filename(directory, name, nullptr) : nullptr;
    return path && g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : nullptr;
}

static void find_all_data(struct bench *bench)
{
    static const char data[] = "SPRITESCOPE_DATA", checkouts[] = "SPRITESCOPE_CHECKOUTS";
    bench->round = find_data(data, "round/round.demo.xz");
    bench->round_icons = find_data(data, "round/art");
    bench->project = find_data(checkouts, "kepler/tgstation.dme");
    bench->station = find_data(checkouts, "kepler/_maps/map_files/BoxStation/BoxStation.dmm");
    bench->shuttle = find_data(checkouts, "kepler/_maps/shuttles/emergency_box.dmm");
    bench->large_project = find_data(checkouts, "tgKarashitSandbox/tgstation.dme");
    bench->game = find_data(checkouts, "buddhies");
}

static void measure_unit(struct bench *bench)
{
    static const char row_name[] = "U, the time of `xz -t` on the recorded round";
    if (!bench->round) {
        report_skipped_row(row_name, "SPRITESCOPE_DATA");
        return;
    }
    bench->unit_ms = measure_program((const char *[]){"xz", "-t", bench->round, nullptr}).time_ms;
    report_value(row_name, bench->unit_ms, "ms");
}

/* Runs `section` in a child process, so that it does not inherit another section's heap or peak
 * memory. */
static bool run_section(const struct bench *bench, const struct section *section)
{
    report_print_section(section->heading);
    const pid_t child = fork();
    if (child == 0) {
        section->run(bench);
        _exit(EXIT_SUCCESS);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static void remove_temp_directory(const char *temp_directory)
{
    g_auto(GStrv) names = vfs_list_directory(nullptr, temp_directory);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(temp_directory, *name, nullptr);
        g_remove(path);
    }
    g_rmdir(temp_directory);
}

static void check_section_name(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (g_str_equal(name, sections[i].name))
            return;
    bench_fail("there is no section named %s", name);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        bench_fail("usage: bench PROGRAM [SECTION...]");
    for (int i = 2; i < argc; i++)
        check_section_name(argv[i]);
    g_autofree char *temp_directory = g_dir_make_tmp("spritescope-bench-XXXXXX", nullptr);
    if (!temp_directory)
        bench_fail("cannot create a temporary directory");
    malloc_tuning_retain_freed_memory();
    static struct bench bench;
    bench = (struct bench){.program = argv[1], .temp_directory = temp_directory};
    find_all_data(&bench);
    report_print_header();
    measure_unit(&bench);
    bool has_failed = false;
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (argc == 2 || g_strv_contains((const char *const *)argv + 2, sections[i].name))
            has_failed |= !run_section(&bench, &sections[i]);
    remove_temp_directory(temp_directory);
    return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
