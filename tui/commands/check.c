#include "engine/base/limits.h"
#include "engine/base/path.h"
#include "engine/query/check/baseline.h"
#include "engine/query/check/ignore_rules.h"
#include "engine/query/check/type_samples.h"
#include "engine/source/project_types.h"
#include "engine/timeline/recording/recording.h"
#include "tui/commands/command.h"
#include "tui/commands/report_options.h"
#include "tui/report/check_report.h"
#include "tui/report/json_encode.h"

#include <string.h>

struct check_run {
    const struct command_context *context;
    enum report_format format;
    finding_kinds failing_kinds;
    struct baseline *baseline; /* may be null */
    struct timeline *previous; /* kept open, so that the next map shares its project */
    int frame;                 /* of the last source; --at may select a different frame in each source */
    json_t *findings, *errors;
    GPtrArray *summary_entries;   /* for --format github: each finding and error as text */
    GHashTable *printed_problems; /* those with no sprite, which the maps of a project share */
    char *unread_input;           /* the message of the first problem that prevents writing a baseline */
    size_t finding_count, ignored_count, baseline_count, checked_sources, failed_source_count;
};

static bool read_failing_kinds(struct check_run *state, GError **error)
{
    char **lists = state->context->options->values[OPTION_FAIL_ON];
    g_autofree char *joined = lists ? g_strjoinv(",", lists) : g_strdup("any");
    g_auto(GStrv) names = g_strsplit(joined, ",", -1);
    g_autoptr(GError) local_error = nullptr;
    if (!*names)
        return set_usage_error(error, "--fail-on takes a kind of finding, such as hidden");
    for (char **name = names; *name; name++)
        if (!finding_kinds_add(&state->failing_kinds, g_strstrip(*name), (struct source_location){}, &local_error))
            return set_usage_error(error, "--fail-on: %s", local_error->message);
    return true;
}

static bool read_baseline(struct check_run *state, GError **error)
{
    const char *baseline_path = options_get_value(state->context->options, OPTION_BASELINE);
    const char *output_path = options_get_value(state->context->options, OPTION_WRITE_BASELINE);
    if (baseline_path && output_path)
        return set_usage_error(error, "specify --baseline or --write-baseline, not both");
    if (!baseline_path && !output_path)
        return true;
    state->baseline = baseline_read(baseline_path ? baseline_path : output_path, output_path != nullptr, error);
    return state->baseline != nullptr;
}

static bool read_options(struct check_run *state, GError **error)
{
    struct check_rules *rules = read_ignore_rule_options(state->context->options, nullptr, error);
    const bool has_rules = rules != nullptr;
    check_rules_destroy(rules);
    return has_rules && read_report_format(state->context, &state->format, error) && read_failing_kinds(state, error) &&
           read_baseline(state, error);
}

/* Returns false if another map of the project had the same problem. */
static bool register_problem(struct check_run *state, const struct load_problem *problem,
                             struct source_location location)
{
    g_autoptr(GError) text = nullptr;
    error_set_at(&text, location, "%s", problem->message);
    if (!state->unread_input && options_has(state->context->options, OPTION_WRITE_BASELINE))
        state->unread_input = g_strdup(text->message);
    return g_hash_table_add(state->printed_problems, g_strdup(text->message));
}

static void print_finding(struct check_run *state, struct path_cache *cache, struct composed_frame *composed,
                          const struct finding *finding)
{
    struct command_output *output = state->context->output;
    const struct source_location location = finding_get_location(cache, composed, finding);
    if (finding->sprite == NO_SPRITE && !register_problem(state, &finding->problem, location))
        return;
    state->finding_count++;
    const bool is_failing = state->failing_kinds & FINDING_BIT(finding->kind);
    if (is_failing)
        command_raise_exit_status(state->context, EXIT_NEGATIVE);
    if (state->format == FORMAT_JSON) {
        json_array_append_new(state->findings, finding_to_json(composed, finding, &location));
    } else if (state->format == FORMAT_GITHUB) {
        g_autofree char *line = finding_format_annotation(composed, finding, &location, is_failing);
        output_printf(output, "%s\n", line);
        struct text_document *document = finding_create_document(composed, finding, &location, CHARSET_UTF8);
        g_ptr_array_add(state->summary_entries, format_document_text(document));
        text_document_destroy(document);
    } else {
        output_write_document(output, finding_create_document(composed, finding, &location, output->charset));
    }
}

/* Frees the findings of `result`. */
static void print_result(struct check_run *state, struct check_result result)
{
    struct path_cache cache = {.source = timeline_get_source(state->previous)};
    for (guint i = 0; i < result.findings->len; i++)
        print_finding(state, &cache, findings_get_frame(result.findings, i, timeline_get_world(state->previous)),
                      &g_array_index(result.findings, struct finding, i));
    state->ignored_count += result.ignored_count;
    state->baseline_count += result.baseline_count;
    g_array_unref(result.findings);
}

/* With --types no sprite is selected, so only the load problems are reported. */
static bool check_screen(struct check_run *state, const struct timeline *timeline, struct check_options options,
                         GError **error)
{
    const struct world *world = timeline_get_world(timeline);
    struct check_result result = {};
    if (options_has(state->context->options, OPTION_TYPES)) {
        g_autoptr(composed_frame_type) composed =
            composed_frame_create(world, settings_get_screen_box(&world->settings), error);
        g_autofree bool *empty_selection = composed ? g_new0(bool, composed->list->sprite_count) : nullptr;
        options.selected_sprites = empty_selection;
        result = composed ? check_frame_for_findings(composed, &options) : result;
    } else {
        result = check_screen_for_findings(world, &options, error);
    }
    if (result.findings)
        print_result(state, result);
    return result.findings != nullptr;
}

struct sample_check {
    struct check_run *state;
    struct check_options options;
};

static void check_sample(void *context, struct composed_frame *composed, const bool *selected_sprites)
{
    struct sample_check *check = context;
    check->options.selected_sprites = selected_sprites;
    print_result(check->state, check_frame_for_findings(composed, &check->options));
}

/* Checks the types of --types, or else the atoms of a running project that are off the screen. */
static bool check_isolated_atoms(struct check_run *state, struct timeline *timeline,
                                 const struct check_options *options, GError **error)
{
    const struct view_options *view = &state->context->options->source.view;
    struct sample_check check = {state, *options};
    check.options.is_cropped = false;
    if (!options_has(state->context->options, OPTION_TYPES) && !view->around.is_set)
        return visit_missing_art(timeline, view->level, check_sample, &check, error);
    for (char **path = state->context->options->values[OPTION_TYPES]; path && *path; path++)
        if (!visit_type_samples(timeline, *path, check_sample, &check, error))
            return false;
    return true;
}

static bool check_levels(struct check_run *state, struct timeline *timeline, const struct check_options *options,
                         GError **error)
{
    const int count = get_level_count(timeline, state->context->options);
    report_unrecorded_levels(timeline, state->context->options);
    for (int level = MIN(count, 1); level <= count; level++) {
        struct check_options for_level = *options;
        for_level.source = level == count ? timeline_get_source(timeline) : nullptr;
        if (!select_level(timeline, level, error) || !check_screen(state, timeline, for_level, error))
            return false;
    }
    return true;
}

static bool should_report_ties(const struct check_run *state, const struct check_rules *rules)
{
    const bool fails_on_all = state->failing_kinds & FINDING_BIT(CAUSE_NONE);
    return options_has(state->context->options, OPTION_TIES) || check_rules_includes_ties(rules) ||
           (!fails_on_all && state->failing_kinds & FINDING_BIT(FINDING_TIE));
}

/* Maps of one project share their warnings, which are printed after the last of them is checked. */
static void replace_previous(struct check_run *state, struct timeline *timeline)
{
    if (state->previous &&
        (!timeline || timeline_get_source(timeline)->warnings != timeline_get_source(state->previous)->warnings))
        print_warnings(state->previous, state->context->options);
    timeline_destroy(state->previous);
    state->previous = timeline;
}

static bool has_run_option(const struct command_options *options)
{
    const struct run_options *run = &options->source.run;
    return run->is_requested || run->evals || run->scripts || options_has(options, OPTION_TYPES);
}

/* Returns the `variant` of baseline_open_section. Free with g_free. */
static char *format_baseline_variant(const struct command_options *options, int frame)
{
    static const char *const names[] = {"define", "viewer", "room",   "picture", "keys", "seed",
                                        "future", "eval",   "script", "types",   nullptr};
    GString *variant = g_string_new(options->source.view.editor ? " --editor" : "");
    if (has_run_option(options))
        g_string_append(variant, " --run");
    if (frame != 0 && (options_has(options, OPTION_FRAME) || options_has(options, OPTION_AT)))
        g_string_append_printf(variant, " --frame %d", frame);
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const char *name = option_get_spec(id)->name;
        char **values = g_strv_contains(names, name) ? options->values[id] : nullptr;
        for (; values && *values; values++)
            g_string_append_printf(variant, " --%s %s", name, *values);
    }
    return g_string_free(variant, false);
}

static struct baseline_section *open_baseline_section(const struct check_run *state, const struct source *source,
                                                      const struct check_options *check_options)
{
    const struct command_options *options = state->context->options;
    const struct source_options *view = &options->source;
    g_autofree char *variant = format_baseline_variant(options, source->world.frame);
    struct baseline_scope scope = {.is_partial = view->view.level || view->view.around.is_set,
                                   .level = view->view.level,
                                   .has_ties = check_options->include_ties,
                                   .has_areas = view->map.areas,
                                   .is_edited = view->view.eye.is_set || options_has(options, OPTION_SET) ||
                                                options_has(options, OPTION_HIDE) || view->map.macro_overrides};
    if (view->view.around.is_set && source->map_file_name)
        scope.tiles = rect_inflate(rect_from_size(view->view.around.tile.x, view->view.around.tile.y, 1, 1),
                                   CLAMP(view->view.around.radius, 0, LIMIT_MAP_SIDE));
    /* Stored baselines have the entries of a map that was opened by its .dme under the .dme. */
    baseline_move_section(state->baseline, source->path, check_options->file);
    return baseline_open_section(state->baseline, check_options->file, variant, &scope);
}

/* Takes ownership of `timeline`. `path` is that of the map, even if it was opened by a .dme. */
static bool check_timeline(struct check_run *state, struct timeline *timeline, const char *path, GError **error)
{
    const struct command_options *options = state->context->options;
    replace_previous(state, timeline);
    struct check_rules *rules = read_ignore_rule_options(options, path, error);
    /* The rules are about the map, and would also ignore art that its wearer hides. */
    const char *preset =
        options_has(options, OPTION_TYPES) ? nullptr : source_get_ignore_preset(timeline_get_source(timeline));
    if (!rules || (preset && !check_rules_add_preset(rules, preset, (struct source_location){.file = path}, error))) {
        check_rules_destroy(rules);
        return false;
    }
    const struct world *world = timeline_get_world(timeline);
    const struct recording *recording = timeline_get_recording(timeline);
    const bool has_around = options->source.view.around.is_set || (recording && recording->options.view.around.is_set);
    state->frame = world->frame;
    struct check_options check_options = {.rules = rules,
                                          .file = path,
                                          .include_ties = should_report_ties(state, rules),
                                          .is_cropped = world->traits.is_screen_map_region &&
                                                        (has_around || !world->traits.is_screen_entire_level)};
    if (state->baseline)
        check_options.baseline = open_baseline_section(state, timeline_get_source(timeline), &check_options);
    const bool is_checked = check_isolated_atoms(state, timeline, &check_options, error) &&
                            check_levels(state, timeline, &check_options, error);
    if (is_checked && check_options.baseline)
        baseline_close_section(check_options.baseline, timeline_get_world(timeline));
    state->checked_sources += is_checked;
    check_rules_destroy(rules);
    return is_checked;
}

/* `project` replaces --project, unless it is null. */
static struct timeline *open_source(const struct check_run *state, const char *path, const char *project,
                                    GError **error)
{
    struct command_options options = *state->context->options;
    options.source.context.shared_project_source = state->previous ? timeline_get_source(state->previous) : nullptr;
    options.source.run.is_requested = has_run_option(&options);
    if (project)
        options.source.map.project = project;
    /* An AGI game has drawn nothing at frame 0. */
    options.uses_initial_frame = g_file_test(path, G_FILE_TEST_IS_DIR);
    return open_timeline(path, &options, error);
}

static void report_failure(struct check_run *state, const GError *error)
{
    state->failed_source_count++;
    command_raise_exit_status(state->context, EXIT_BAD_INPUT);
    json_array_append_new(state->errors, encode_string(error->message));
    print_error(error);
    if (state->format == FORMAT_GITHUB) {
        g_autofree char *line = github_format_annotation(true, nullptr, "spritescope", error->message);
        output_printf(state->context->output, "%s\n", line);
        g_ptr_array_add(state->summary_entries, g_strdup(error->message));
    }
}

static void check_source(struct check_run *state, const char *path, const char *project)
{
    g_autoptr(GError) error = nullptr;
    struct timeline *timeline = open_source(state, path, project, &error);
    if (!timeline || !check_timeline(state, timeline, path, &error))
        report_failure(state, error);
}

/* Returns `absolute`, relative to the working directory unless `project_path` is absolute. Free with g_free. */
static char *format_map_path(const char *absolute, const char *project_path)
{
    return g_path_is_absolute(project_path) ? g_strdup(absolute) : path_make_relative(absolute, ".");
}

/* Returns whether the options name a map of a project, or a tile or an atom of one. */
static bool selects_one_map(const struct command_options *options)
{
    return options->source.map.name || options->source.view.around.is_set || options->source.view.eye.is_set ||
           options_has(options, OPTION_SET);
}

static void check_project(struct check_run *state, const char *path)
{
    g_autoptr(GError) error = nullptr;
    struct timeline *timeline = open_source(state, path, nullptr, &error);
    g_autoptr(GPtrArray) maps = selects_one_map(state->context->options)
                                    ? nullptr
                                    : source_list_project_maps(path, timeline ? timeline_get_source(timeline) : nullptr,
                                                               &state->context->options->source);
    g_autofree char *first = nullptr;
    if (timeline) {
        const struct source *source = timeline_get_source(timeline);
        first = g_canonicalize_filename(source->map_file_name, source->directory);
    } else if (maps && maps->len > 0) {
        first = g_strdup(maps->pdata[0]);
    }
    g_autofree char *first_path = timeline ? format_map_path(first, path) : nullptr;
    if (!timeline || !check_timeline(state, timeline, first_path, &error))
        report_failure(state, error);
    for (guint i = 0; maps && i < maps->len; i++) {
        g_autofree char *map_path = format_map_path(maps->pdata[i], path);
        if (g_strcmp0(maps->pdata[i], first) != 0)
            check_source(state, map_path, path);
    }
}

static void print_summary(const struct check_run *state)
{
    struct command_output *output = state->context->output;
    const size_t unmatched_count = state->baseline ? baseline_count_unmatched(state->baseline) : 0;
    if (options_has(state->context->options, OPTION_WRITE_BASELINE))
        output_printf(output, "Wrote %zu finding%s to the baseline", state->baseline_count,
                      state->baseline_count == 1 ? "" : "s");
    else if (state->finding_count == 0)
        output_printf(output, "No findings");
    else
        output_printf(output, "%zu finding%s", state->finding_count, state->finding_count == 1 ? "" : "s");
    if (state->ignored_count > 0)
        output_printf(output, "; %zu ignored by rules", state->ignored_count);
    if (options_has(state->context->options, OPTION_BASELINE))
        output_printf(output, "; %zu in the baseline", state->baseline_count);
    if (unmatched_count > 0)
        output_printf(output, ", and %zu of its entries not seen", unmatched_count);
    if (state->failed_source_count > 0)
        output_printf(output, "; %zu source%s could not be checked", state->failed_source_count,
                      state->failed_source_count == 1 ? "" : "s");
    output_printf(output, ".\n");
}

static bool write_baseline(const struct check_run *state, GError **error)
{
    if (state->failed_source_count > 0)
        return set_usage_error(error, "the baseline was not written, since a source is unchecked");
    if (state->unread_input)
        return set_usage_error(error, "the baseline was not written, since input is unread: %s", state->unread_input);
    return baseline_write(state->baseline, error);
}

static bool check_sources(struct check_run *state, GError **error)
{
    const struct command_context *context = state->context;
    for (char *const *path = context->sources; *path; path++) {
        if (path_has_extension(*path, ".dme") && !has_run_option(context->options) &&
            g_file_test(*path, G_FILE_TEST_IS_REGULAR))
            check_project(state, *path);
        else
            check_source(state, *path, nullptr);
    }
    replace_previous(state, nullptr);
    if (!step_summary_append("check", state->summary_entries, error) ||
        (options_has(context->options, OPTION_WRITE_BASELINE) && !write_baseline(state, error)))
        return false;
    if (state->checked_sources == 0)
        return true;
    if (state->format == FORMAT_JSON)
        output_write_json(context->output,
                          json_pack("{si sO sI sI sO}", "frame", state->frame, "findings", state->findings, "ignored",
                                    (json_int_t)state->ignored_count, "in_baseline", (json_int_t)state->baseline_count,
                                    "errors", state->errors));
    else
        print_summary(state);
    return true;
}

static bool run_check(const struct command_context *context, GError **error)
{
    struct check_run state = {.context = context,
                              .findings = json_array(),
                              .errors = json_array(),
                              .summary_entries = g_ptr_array_new_with_free_func(g_free),
                              .printed_problems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr)};
    const bool succeeded = read_options(&state, error) && check_sources(&state, error);
    baseline_destroy(state.baseline);
    json_decref(state.findings);
    json_decref(state.errors);
    g_ptr_array_unref(state.summary_entries);
    g_hash_table_unref(state.printed_problems);
    g_free(state.unread_input);
    return succeeded;
}

const struct command CHECK_COMMAND = {
    .name = "check",
    .sources = SOURCES_MANY,
    .summary = "hidden sprites, missing states, ties, cycles; for CI",
    .details = "Exits with 1 if it finds something, such as input that it could not read.\n"
               "A .dme selects all its maps. On a map it checks every level, adds\n"
               "duplicates, and omits ties. Ignore rules come from the nearest\n" CHECK_RULES_FILE
               " at or above each source.\n\n"
               "    spritescope check tour\n"
               "    spritescope check maps/*.dmm --preset ss13 --baseline known.json\n",
    .options = OPTIONS_CHECK | OPTIONS_REPORT,
    .run = run_check,
};
