/* Measures how time and memory scale: every command and pane, on each workload, at its base size
 * and at ten times that size.
 * Usage: scale PROGRAM DIRECTORY [PATTERN]
 * The generated inputs remain in DIRECTORY. PATTERN is a regular expression that selects rows by
 * their first two columns, such as "overlap why". The exit status is 1 if any row is flagged. */
#include "tests/scale/pane_steps.h"
#include "tests/scale/seek_steps.h"
#include "tests/scale/workloads.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
    SIZE_FACTOR = 10,
    /* Allows for sorting and cache misses. */
    TOLERANCE_FACTOR = 2,
    /* Smaller measurements are too noisy to compare. */
    MIN_TIME_MS = 50,
    MIN_BYTES = 1 << 16,
};

/* In `arguments`, FRAME expands to the frame to inspect, and LAST to the frame or map to compare
 * with. END and LENGTH expand to the frame limit of an AGI game. */
static const struct {
    const char *name, *arguments;
} COMMANDS[] = {
    {"why", "why SOURCE SUBJECT FRAME"},
    {"why-json", "why SOURCE SUBJECT FRAME --json"},
    {"why-occluder", "why SOURCE OCCLUDER FRAME"},
    {"against", "why SOURCE SUBJECT --against OCCLUDER FRAME"},
    {"list", "list SOURCE FRAME"},
    {"list-json", "list SOURCE --all --json FRAME"},
    {"trace", "trace SOURCE FRAME"},
    {"groups", "groups SOURCE FRAME"},
    {"windows", "windows SOURCE FRAME"},
    {"pixel", "pixel SOURCE 102,98 FRAME"},
    {"show", "show SOURCE SUBJECT FRAME"},
    {"render", "render SOURCE -o out.png FRAME"},
    {"find", "find SOURCE CONDITION END"},
    {"diff", "diff SOURCE LAST"},
    {"check", "check SOURCE FRAME"},
    {"export", "export SOURCE SUBJECT -o out.yaml --force FRAME"},
    {"record", "record SOURCE -o out.session --force LENGTH"},
    {"replay", "replay out.session --verify"},
    {"types", "types game.dme --json"},
};

struct scale_run {
    const char *program, *directory;
    GRegex *pattern;
    int flagged_count;
};

static bool is_map(const struct workload *workload)
{
    return g_str_has_suffix(workload->file_name, ".dmm");
}

static bool is_round(const struct workload *workload)
{
    return g_str_has_suffix(workload->file_name, ".demo");
}

enum {
    FIRST_PANE_ROW = G_N_ELEMENTS(COMMANDS),
    FIRST_SEEK_ROW = FIRST_PANE_ROW + PANE_STEP_COUNT,
    ROW_COUNT = FIRST_SEEK_ROW + SEEK_STEP_COUNT,
};

static const char *get_row_name(int row)
{
    if (row >= FIRST_SEEK_ROW)
        return seek_steps_get_name(row - FIRST_SEEK_ROW);
    return row < FIRST_PANE_ROW ? COMMANDS[row].name : pane_steps_get_name(row - FIRST_PANE_ROW);
}

static bool is_row_applicable(const struct workload *workload, int row)
{
    if (row >= FIRST_SEEK_ROW)
        return workload->is_long;
    return !workload->is_seek_only && (is_map(workload) || strcmp(get_row_name(row), "types") != 0);
}

static bool is_row_selected(const struct scale_run *run, const struct workload *workload, int row)
{
    g_autofree char *name = g_strdup_printf("%s %s", workload->name, get_row_name(row));
    return is_row_applicable(workload, row) && g_regex_match(run->pattern, name, 0, nullptr);
}

static void render_icon(const struct scale_run *run)
{
    g_file_set_contents("art.yaml", "screen: {width: 32, height: 32, background: gray}", -1, nullptr);
    g_auto(GStrv) argv = g_strsplit("- render art.yaml -o art.png", " ", 0);
    g_free(argv[0]);
    argv[0] = g_strdup(run->program);
    subprocess_measure_program(argv);
}

/* Writes the input to its own directory, which becomes the working directory. */
static void write_input(const struct scale_run *run, const struct workload_instance *instance)
{
    const struct workload *workload = instance->workload;
    g_autofree char *directory = g_strdup_printf("%s/%s-%d", run->directory, workload->name, instance->size);
    if (g_mkdir_with_parents(directory, 0777) != 0 || g_chdir(directory) != 0)
        g_error("cannot create %s", directory);
    if (workload->write_game) {
        workload->write_game(workload->file_name, instance->size);
        return;
    }
    FILE *out = fopen(workload->file_name, "w");
    if (!out)
        g_error("cannot write in %s", directory);
    if (is_map(workload) || is_round(workload) || g_str_has_suffix(workload->file_name, ".dm"))
        render_icon(run);
    if (is_round(workload))
        g_mkdir("icons", 0777); /* otherwise each command requires --icons */
    workload->write(out, instance->size);
    fclose(out);
}

/* Returns the expansion of `token`, or null if it expands to no argument. */
static char *expand_placeholder(const char *token, const struct workload_instance *instance)
{
    const struct workload *workload = instance->workload;
    const bool is_game = workload->write_game;
    const int last_frame = workload_get_last_frame(instance);
    if (strcmp(token, "SOURCE") == 0)
        return g_strdup(workload->file_name);
    if (strcmp(token, "SUBJECT") == 0)
        return g_strdup(workload_get_subject(instance));
    if (strcmp(token, "OCCLUDER") == 0)
        return g_strdup(workload_get_other_sprite(instance));
    if (strcmp(token, "CONDITION") == 0)
        return g_strconcat(workload_get_subject(instance), " is killed", nullptr);
    if (strcmp(token, "FRAME") == 0)
        return g_strdup_printf("--frame=%d", workload->is_long || is_game ? last_frame : 0);
    if (strcmp(token, "LAST") == 0)
        return is_map(workload) ? g_strdup(workload->file_name) : g_strdup_printf("--to=%d", last_frame);
    if (strcmp(token, "END") == 0)
        return is_game ? g_strdup_printf("--to=%d", last_frame) : nullptr;
    if (strcmp(token, "LENGTH") == 0)
        return is_game ? g_strdup_printf("--frames=%d", last_frame + 1) : nullptr;
    return g_strdup(token);
}

static struct resource_usage run_command(const struct scale_run *run, const struct workload_instance *instance,
                                         const char *text)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) tokens = g_strsplit(text, " ", 0);
    g_strv_builder_add(builder, run->program);
    for (char **token = tokens; *token; token++) {
        g_autofree char *argument = expand_placeholder(*token, instance);
        if (argument)
            g_strv_builder_add(builder, argument);
    }
    if (instance->workload->add_options && strstr(text, "SOURCE"))
        instance->workload->add_options(builder, instance->size);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return subprocess_measure_program(arguments);
}

static bool has_selected_row(const struct scale_run *run, const struct workload *workload, int first, int end)
{
    for (int row = first; row < end; row++)
        if (is_row_selected(run, workload, row))
            return true;
    return false;
}

/* `diff` prints little, but it formats every sprite's id in order to match sprites, as `list`
 * does. */
static struct resource_usage measure_command(const struct scale_run *run, const struct workload_instance *instance,
                                             int row)
{
    struct resource_usage usage = run_command(run, instance, COMMANDS[row].arguments);
    if (strcmp(get_row_name(row), "find") == 0 && instance->workload->has_missing_icons)
        usage.is_complete |= usage.exit_status == 2;
    if (strcmp(get_row_name(row), "diff") == 0)
        usage.output_bytes += run_command(run, instance, "list SOURCE FRAME").output_bytes;
    return usage;
}

static void measure_workload(const struct scale_run *run, const struct workload *workload, int size,
                             struct resource_usage *usages)
{
    const struct workload_instance instance = {workload, size};
    write_input(run, &instance);
    for (int row = 0; row < FIRST_PANE_ROW; row++)
        if (is_row_selected(run, workload, row))
            usages[row] = measure_command(run, &instance, row);
    if (has_selected_row(run, workload, FIRST_PANE_ROW, FIRST_SEEK_ROW))
        subprocess_measure_steps(pane_steps_run, &instance, usages + FIRST_PANE_ROW, PANE_STEP_COUNT);
    if (has_selected_row(run, workload, FIRST_SEEK_ROW, ROW_COUNT))
        subprocess_measure_steps(seek_steps_run, &instance, usages + FIRST_SEEK_ROW, SEEK_STEP_COUNT);
}

static const char *get_growth_flag(struct resource_usage base, struct resource_usage scaled)
{
    if (!base.is_complete || !scaled.is_complete)
        return "  incomplete";
    /* The output size raises the expected growth: the length of a nested sprite's id is
     * proportional to its depth. */
    const double expected_factor = MAX(SIZE_FACTOR, scaled.output_bytes / MAX(base.output_bytes, MIN_BYTES));
    const bool is_slow =
        scaled.cpu_time_ms > MIN_TIME_MS && scaled.cpu_time_ms > TOLERANCE_FACTOR * expected_factor * base.cpu_time_ms;
    return is_slow || scaled.peak_memory_mib > TOLERANCE_FACTOR * SIZE_FACTOR * base.peak_memory_mib ? "  superlinear"
                                                                                                     : "";
}

static void run_workload(struct scale_run *run, const struct workload *workload)
{
    struct resource_usage base[ROW_COUNT] = {}, scaled[ROW_COUNT] = {};
    measure_workload(run, workload, workload->base_size, base);
    measure_workload(run, workload, workload->base_size * SIZE_FACTOR, scaled);
    for (int row = 0; row < ROW_COUNT; row++) {
        if (!is_row_selected(run, workload, row))
            continue;
        const char *flag = get_growth_flag(base[row], scaled[row]);
        run->flagged_count += *flag != '\0';
        printf("%-20s %-16s %5d %8.1f %8.1f %6.1f %6.0f %6.0f %6.1f%s\n", workload->name, get_row_name(row),
               workload->base_size, base[row].cpu_time_ms, scaled[row].cpu_time_ms,
               scaled[row].cpu_time_ms / MAX(base[row].cpu_time_ms, 0.1), base[row].peak_memory_mib,
               scaled[row].peak_memory_mib, scaled[row].peak_memory_mib / MAX(base[row].peak_memory_mib, 1), flag);
    }
}

int main(int argc, char **argv)
{
    g_autoptr(GRegex) pattern = g_regex_new(argc > 3 ? argv[3] : "", 0, 0, nullptr);
    if (argc < 3 || argc > 4 || !pattern) {
        fputs("usage: scale PROGRAM DIRECTORY [PATTERN]\n", stderr);
        return 2;
    }
    g_autofree char *program = g_canonicalize_filename(argv[1], nullptr);
    g_autofree char *directory = g_canonicalize_filename(argv[2], nullptr);
    struct scale_run run = {program, directory, pattern, 0};
    printf("%-20s %-16s %5s %8s %8s %6s %6s %6s %6s\n", "workload", "operation", "size", "ms", "ms x10", "ratio", "MiB",
           "x10", "ratio");
    const struct workload *const tables[] = {SCENE_WORKLOADS, TIME_WORKLOADS, MAP_WORKLOADS, AGI_WORKLOADS,
                                             ROUND_WORKLOADS};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const struct workload *workload = tables[i]; workload->name; workload++)
            if (has_selected_row(&run, workload, 0, ROW_COUNT))
                run_workload(&run, workload);
    return run.flagged_count > 0;
}
