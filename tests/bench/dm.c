/* Measures the VM against Lua 5.4, and the compiler, start-up and steps of a large project. */
#include "tests/bench/bench.h"
#include "tests/bench/measure.h"
#include "tests/bench/report.h"

#include <math.h>

enum { MAX_COMPILE_TIME_MS = 3000, MAX_COMPILE_MEMORY_MIB = 400 };

static const char dm_source[] = {
#embed "programs.dm" suffix(, )
    '\0'};
static const char lua_source[] = {
#embed "programs.lua" suffix(, )
    '\0'};

/* Returns the standard output of the null-terminated `argv`. Free with g_free. */
static char *capture_output(const char *const *argv)
{
    g_auto(GStrv) command = g_strdupv((char **)(uintptr_t)argv);
    char *output = nullptr;
    if (!g_spawn_sync(nullptr, command, nullptr, G_SPAWN_SEARCH_PATH, nullptr, nullptr, &output, nullptr, nullptr,
                      nullptr))
        bench_fail("cannot run %s; `./bootstrap tools` installs what the benchmark needs", argv[0]);
    return output;
}

static void compare_with_lua(const struct bench *bench)
{
    static const char *const names[] = {"calls", "vars", "lists", "associations", "text", "arithmetic"};
    const size_t program_count = G_N_ELEMENTS(names);
    g_autofree char *dm_path = bench_write_file(bench, "programs.dm", dm_source);
    g_autofree char *lua_path = bench_write_file(bench, "programs.lua", lua_source);
    double ratio_product = 1;
    for (size_t i = 0; i < program_count; i++) {
        g_autofree char *code = g_strdup_printf("world.log << run_%s()", names[i]);
        const char *const dm_command[] = {bench->program, "run", dm_path, "--eval", code, nullptr};
        const char *const lua_command[] = {"lua5.4", lua_path, names[i], nullptr};
        g_autofree char *dm_output = capture_output(dm_command), *lua_output = capture_output(lua_command);
        if (!g_str_equal(dm_output, lua_output))
            bench_fail("the program %s prints %s in DM and %s in Lua", names[i], dm_output, lua_output);
        const double dm_ms = measure_program(dm_command).time_ms, lua_ms = measure_program(lua_command).time_ms;
        g_autofree char *row_name = g_strdup_printf("The program `%s`", names[i]);
        report_speedup(row_name, dm_ms, "Lua 5.4", lua_ms, 0);
        ratio_product *= dm_ms / lua_ms;
    }
    report_with_upper_bound("The geometric mean of their times", pow(ratio_product, 1.0 / (double)program_count), "×",
                            "Lua 5.4", 1);
}

static void measure_compiler(const struct bench *bench)
{
    static const char row_name[] = "Compile every proc of tgKarashitSandbox";
    if (!bench->large_project) {
        report_skipped_row(row_name, "SPRITESCOPE_CHECKOUTS");
        return;
    }
    const struct program_measurement measurement =
        measure_program((const char *[]){bench->program, "run", bench->large_project, "--compile-only", nullptr});
    report_with_upper_bound(row_name, measurement.time_ms, "ms", nullptr, MAX_COMPILE_TIME_MS);
    report_with_upper_bound("The compiler's peak memory", measurement.memory_mib, "MiB", nullptr,
                            MAX_COMPILE_MEMORY_MIB);
}

/* `file` is relative to the project's directory. */
static void measure_station(const struct bench *bench, const char *name, const char *file, double max_time_ms,
                            double max_memory_mib)
{
    enum { RUN_COUNT = 2 };
    g_autofree char *row_name = g_strdup_printf("The first frame on %s", name);
    if (!bench->large_project) {
        report_skipped_row(row_name, "SPRITESCOPE_CHECKOUTS");
        return;
    }
    g_autofree char *directory = g_path_get_dirname(bench->large_project);
    g_autofree char *path = g_build_filename(directory, file, nullptr);
    g_autofree char *image_path = g_build_filename(bench->temp_directory, "station.png", nullptr);
    const struct program_measurement measurement = measure_program_runs(
        (const char *[]){bench->program, "render", path, "--run", "-o", image_path, nullptr}, RUN_COUNT);
    report_with_upper_bound(row_name, measurement.time_ms, "ms", nullptr, max_time_ms);
    g_autofree char *memory_row_name = g_strdup_printf("The peak memory on %s", name);
    report_with_upper_bound(memory_row_name, measurement.memory_mib, "MiB", nullptr, max_memory_mib);
    bench_measure_steps(bench, name, (const char *[]){bench->program, path, "--run", nullptr});
}

void bench_run_dm(const struct bench *bench)
{
    compare_with_lua(bench);
    measure_compiler(bench);
    measure_station(bench, "the debug map", "tgstation.dme", 8000, 1024);
    measure_station(bench, "MetaStation", "_maps/map_files/MetaStation/MetaStation.dmm", 20000, 2048);
}
