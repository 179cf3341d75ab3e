#include "tui/commands/diff_run.h"

#include "engine/query/check/unread_input.h"
#include "engine/query/diff/diff_filter.h"
#include "tui/report/check_report.h"
#include "tui/report/diff_report.h"
#include "tui/report/json_encode.h"

#include <errno.h>
#include <string.h>

/* A change to a common type alters every map of a project. */
enum { MAX_PICTURE_REGIONS = 200 };

/* The comparison of one source_pair. */
struct pair_run {
    struct diff_run *run;
    const struct source_pair *pair;
    const struct source *sources[2]; /* before and after; one may be null */
    const struct source *latest;     /* the last of `sources` that is not null */
    const char *path;                /* the display path of its map, or of the source */
    struct change_groups *groups;    /* null unless both sources are static maps */
    struct text_document *picture_lines;
    int level; /* 0 means the current level */
};

static enum charset get_charset(const struct diff_run *run)
{
    return run->format == FORMAT_TEXT ? run->context->output->charset : CHARSET_UTF8;
}

static struct change_groups *create_groups(const struct diff_run *run, bool names_maps)
{
    return change_groups_create(get_charset(run), names_maps,
                                options_get_value(run->context->options, OPTION_REVISION));
}

bool diff_run_init(struct diff_run *run, const struct command_context *context, bool compares_all_maps, GError **error)
{
    *run = (struct diff_run){.context = context,
                             .rules = read_ignore_rule_options(context->options, nullptr, error),
                             .changes = json_array(),
                             .atoms = json_array(),
                             .maps = json_array(),
                             .pictures = json_array(),
                             .summary_entries = g_ptr_array_new_with_free_func(g_free)};
    if (!run->rules || !read_report_format(context, &run->format, error))
        return false;
    run->code_groups = compares_all_maps ? create_groups(run, true) : nullptr;
    const char *directory = options_get_value(context->options, OPTION_OUTPUT);
    if (directory && (strcmp(directory, "-") == 0 ||
                      g_regex_match_simple("\\.(png|json|txt)$", directory, G_REGEX_RAW | G_REGEX_CASELESS, 0)))
        return set_usage_error(error, "diff writes several pictures, so -o takes a directory, not \"%s\"", directory);
    return true;
}

void diff_run_clear(struct diff_run *run)
{
    g_clear_pointer(&run->code_groups, change_groups_destroy);
    json_decref(run->changes);
    json_decref(run->atoms);
    json_decref(run->maps);
    json_decref(run->pictures);
    g_ptr_array_unref(run->summary_entries);
    g_clear_error(&run->unread_input);
    check_rules_destroy(run->rules);
}

/* Prints `document` as text or as an annotation, and takes ownership of it. */
static void print_change(void *context, const char *title, struct source_location location,
                         struct text_document *document)
{
    struct diff_run *run = context;
    progress_line_clear(run->context->progress);
    if (run->format == FORMAT_TEXT) {
        output_write_document(run->context->output, document);
        return;
    }
    g_autofree char *message = format_document_text(document);
    g_ptr_array_add(run->summary_entries, g_strdup(message));
    g_autofree char *line = github_format_annotation(false, &location, title, g_strchomp(message));
    output_printf(run->context->output, "%s\n", line);
    text_document_destroy(document);
}

static struct text_document *create_heading(const struct diff_run *run, const char *text)
{
    struct text_document *document = text_document_create(get_charset(run));
    styled_text_printf(&text_document_add_line(document, 0)->styled, TEXT_ROLE_HEADING, "== %s", text);
    return document;
}

/* JSON lists every change under its own map. */
static struct change_groups *select_groups(const struct pair_run *state, bool is_from_code)
{
    return is_from_code && state->run->code_groups && state->run->format != FORMAT_JSON ? state->run->code_groups
                                                                                        : state->groups;
}

static void add_atom_change(void *context, const struct atom_change *change)
{
    const struct pair_run *state = context;
    struct atom_change displayed = *change;
    displayed.location.file =
        source_get_display_path(state->sources[!change->is_location_before], change->location.file);
    state->run->change_count += change->ids->len;
    change_groups_add_atoms(select_groups(state, change->is_in_code), &displayed, state->path);
}

static bool is_from_code(const struct pair_run *state, const struct difference *difference)
{
    bool is_from_types = difference->reason_count > 0;
    for (uint32_t i = 0; i < difference->reason_count; i++) {
        const struct diff_reason *reason = &difference->reasons[i];
        is_from_types &= reason->kind == REASON_VAR && reason->before_origin.kind != ORIGIN_FILE &&
                         reason->after_origin.kind != ORIGIN_FILE;
    }
    return is_from_types || state->pair->has_same_text;
}

/* GitHub can annotate only the lines of the later version, so any other location becomes the later file. */
static struct source_location get_annotated_location(const struct pair_run *state, const struct difference *difference)
{
    const struct source_location location = difference->origin.location;
    if (difference->kind == DIFFERENCE_DISAPPEARED || !location.file)
        return (struct source_location){.file = state->path};
    return (struct source_location){source_get_display_path(state->latest, location.file), location.line,
                                    location.column};
}

static void encode_differences(const struct pair_run *state, const struct diff *diff)
{
    json_t *changes = diff_report_create_json(diff);
    for (size_t i = 0; state->groups && i < json_array_size(changes); i++)
        encode_set_field(json_array_get(changes, i), "map", encode_string(state->path));
    json_array_extend(state->run->changes, changes);
    json_decref(changes);
}

static void report_differences(const struct pair_run *state, struct diff *diff)
{
    struct diff_run *run = state->run;
    run->ignored_count += diff_remove_ignored(diff, run->rules, state->latest->path);
    if (state->groups && run->format != FORMAT_JSON)
        diff_remove_redundant(diff);
    run->change_count += diff->differences->len;
    if (run->format == FORMAT_JSON) {
        encode_differences(state, diff);
        return;
    }
    for (guint i = 0; i < diff->differences->len; i++) {
        const struct difference *difference = &g_array_index(diff->differences, struct difference, i);
        const struct source_location location = state->groups || run->format == FORMAT_GITHUB
                                                    ? get_annotated_location(state, difference)
                                                    : (struct source_location){};
        if (state->groups) {
            const bool is_code_change = is_from_code(state, difference);
            change_groups_add_difference(select_groups(state, is_code_change), difference, location, is_code_change,
                                         state->path);
        } else {
            print_change(run, "visibility", location, diff_report_describe_difference(difference, get_charset(run)));
        }
    }
}

/* A level that exists only in the other map is treated as empty. */
static bool has_level(struct diff_side side, int level)
{
    return side.timeline && level <= timeline_get_source(side.timeline)->level_count;
}

static bool seek_frame_and_level(struct diff_side side, int level, GError **error)
{
    return !has_level(side, level) ||
           (timeline_seek(side.timeline, side.frame, error) && select_level(side.timeline, level, error));
}

static struct snapshot *create_snapshot(struct diff_side side, struct diff_side other, int level, GError **error)
{
    if (!seek_frame_and_level(side, level, error))
        return nullptr;
    /* A change that is seen through open space is reported only on its own level. */
    struct world world = *timeline_get_world(side.timeline);
    world.root_filter |= ROOT_FILTER_LEVEL;
    if (!has_level(side, level))
        return snapshot_create_empty(&world);
    return side.timeline == other.timeline
               ? snapshot_create_for_screen(&world, error)
               : snapshot_create_for_diff(&world, timeline_get_world(other.timeline), error);
}

static void note_unread_input(struct diff_run *run, const struct load_problem *problem)
{
    if (problem && !run->unread_input)
        error_set_at(&run->unread_input, problem->at, "%s; a change may therefore be undetected", problem->message);
}

static void find_unread_input(const struct pair_run *state)
{
    const struct load_problem *problem = unread_input_find(state->pair->before.timeline, true);
    if (!problem)
        problem = unread_input_find(state->pair->after.timeline, true);
    if (!problem)
        problem = unread_input_find_near_change(state->sources[0], state->sources[1]);
    note_unread_input(state->run, problem);
}

void diff_run_note_unread_code(struct diff_run *run, const struct source *source)
{
    const struct load_problem *problem;
    for (size_t i = 0; (problem = warnings_get_problem(source->warnings, i)); i++)
        if (load_problem_is_unbounded(problem))
            note_unread_input(run, problem);
}

static bool compare_sprites(struct pair_run *state, GError **error)
{
    const struct source_pair *pair = state->pair;
    g_autoptr(snapshot_type) before = create_snapshot(pair->before, pair->after, state->level, error);
    g_autoptr(snapshot_type) after = before ? create_snapshot(pair->after, pair->before, state->level, error) : nullptr;
    if (!after)
        return false;
    if (state->groups)
        source_visit_atom_changes(&before->world, &after->world, state->level ? state->level : state->latest->level,
                                  add_atom_change, state);
    struct diff *diff = diff_create(before, after);
    report_differences(state, diff);
    diff_destroy(diff);
    if (state->run->change_count == 0 && !state->run->unread_input && !pair->has_same_text)
        find_unread_input(state);
    return true;
}

/* Returns the tiles of `region` with inclusive maxima, or its pixels if the source is not a top-down map. */
static struct rect convert_region(const struct world *world, struct rect region, bool is_in_tiles)
{
    if (!is_in_tiles)
        return (struct rect){region.x0, region.y0, region.x1 - 1, region.y1 - 1};
    region = rect_translate(region, world->settings.screen.camera[0], world->settings.screen.camera[1]);
    const struct point first = settings_pixel_to_tile(&world->settings, (struct point){region.x0, region.y1 - 1});
    const struct point last = settings_pixel_to_tile(&world->settings, (struct point){region.x1 - 1, region.y0});
    return (struct rect){first.x, first.y, last.x, last.y};
}

static void report_pictures(const struct pair_run *state, const struct world *world, struct rect region,
                            char *const paths[static PICTURE_COUNT])
{
    const bool is_in_tiles = world->traits.has_fixed_positions && world->settings.map.format != MAP_ISOMETRIC;
    const struct rect range = convert_region(world, region, is_in_tiles);
    const int level = state->level ? state->level : state->latest->level;
    json_array_append_new(state->run->pictures,
                          json_pack("{so si s[iiii] so so so}", "map", encode_string(state->path), "level", level,
                                    is_in_tiles ? "tiles" : "pixels", range.x0, range.y0, range.x1, range.y1, "before",
                                    encode_string(paths[PICTURE_BEFORE]), "after", encode_string(paths[PICTURE_AFTER]),
                                    "difference", encode_string(paths[PICTURE_DIFFERENCE])));
    struct styled_text *line = &text_document_add_line(state->picture_lines, 0)->styled;
    styled_text_printf(line, TEXT_ROLE_DEFAULT, "Pictures of %s %d,%d to %d,%d", is_in_tiles ? "tiles" : "pixels",
                       range.x0, range.y0, range.x1, range.y1);
    if (state->latest->level_count > 1)
        styled_text_printf(line, TEXT_ROLE_DEFAULT, " on level %d", level);
    styled_text_append(line, TEXT_ROLE_DEFAULT, ":");
    for (int i = 0; i < PICTURE_COUNT; i++)
        if (paths[i])
            styled_text_printf(line, TEXT_ROLE_ORIGIN, " %s", paths[i]);
}

/* A region that exists on only one side has only that side's picture. */
static bool write_region(const struct pair_run *state, const struct diff_side sides[static 2], struct rect region,
                         GError **error)
{
    static const char *const SUFFIXES[PICTURE_COUNT] = {"before", "after", "difference"};
    const char *directory = options_get_value(state->run->context->options, OPTION_OUTPUT);
    if (g_mkdir_with_parents(directory, 0777) != 0)
        return error_set_at(error, (struct source_location){.file = directory}, "the directory cannot be created: %s",
                            g_strerror(errno));
    g_autofree char *stem = g_path_get_basename(state->path);
    stem[strcspn(stem, ".")] = '\0';
    char *paths[PICTURE_COUNT] = {};
    bool succeeded = true;
    for (int i = 0; i < PICTURE_COUNT; i++) {
        if (i == PICTURE_DIFFERENCE ? !sides[0].timeline || !sides[1].timeline : !sides[i].timeline)
            continue;
        g_autofree char *name = g_strdup_printf("%03u-%s-%s.png", state->run->region_count, stem, SUFFIXES[i]);
        paths[i] = g_build_filename(directory, name, nullptr);
        succeeded = succeeded && output_guard_check_path(state->latest, paths[i], OUTPUT_FORMAT_PNG, error);
    }
    succeeded = succeeded && diff_write_pictures(sides[0], sides[1], region, paths, error);
    if (succeeded)
        report_pictures(state, timeline_get_world(sides[sides[1].timeline != nullptr].timeline), region, paths);
    for (int i = 0; i < PICTURE_COUNT; i++)
        g_free(paths[i]);
    return succeeded;
}

static bool write_pictures(const struct pair_run *state, GError **error)
{
    struct diff_side sides[] = {state->pair->before, state->pair->after};
    if (!options_has(state->run->context->options, OPTION_OUTPUT) || state->run->region_count > MAX_PICTURE_REGIONS)
        return true;
    for (int i = 0; i < 2; i++)
        sides[i].timeline = has_level(sides[i], state->level) ? sides[i].timeline : nullptr;
    g_autoptr(GArray) regions = diff_find_picture_regions(sides[0], sides[1], error);
    for (guint i = 0; regions && i < regions->len && ++state->run->region_count <= MAX_PICTURE_REGIONS; i++)
        if (!write_region(state, sides, g_array_index(regions, struct rect, i), error))
            return false;
    return regions != nullptr;
}

/* Returns whether the current levels of two maps are known to look the same. */
static bool is_level_unchanged(const struct source_pair *pair)
{
    const struct world *before = timeline_get_world(pair->before.timeline);
    g_autoptr(GArray) boxes = g_array_new(false, false, sizeof(struct rect));
    return before->ops->find_changed_regions(before, timeline_get_world(pair->after.timeline), boxes) &&
           boxes->len == 0;
}

static bool compare_levels(struct pair_run *state, GError **error)
{
    const struct source_pair *pair = state->pair;
    const struct command_options *options = state->run->context->options;
    struct timeline *first = pair->before.timeline ? pair->before.timeline : pair->after.timeline;
    struct timeline *second = pair->after.timeline ? pair->after.timeline : first;
    const int first_count = get_level_count(first, options), second_count = get_level_count(second, options);
    const int count = first_count > 0 && second_count > 0 ? MAX(first_count, second_count) : 0;
    report_unrecorded_levels(first, options);
    report_unrecorded_levels(second, options);
    for (state->level = MIN(count, 1); state->level <= count; state->level++) {
        if (!seek_frame_and_level(pair->after, state->level, error) ||
            !seek_frame_and_level(pair->before, state->level, error))
            return false;
        if (pair->has_same_text && is_level_unchanged(pair))
            continue;
        if ((state->sources[0] && state->sources[1] && !compare_sprites(state, error)) || !write_pictures(state, error))
            return false;
    }
    return true;
}

/* Prints the heading of a map's section, or for a map that was added or removed, its only change. */
static void report_map(const struct pair_run *state, bool has_own_lines)
{
    struct diff_run *run = state->run;
    const char *kind = !state->sources[0] ? "added" : state->sources[1] ? "changed" : "removed";
    const bool is_paired = state->sources[0] && state->sources[1];
    run->changed_map_count++;
    json_array_append_new(run->maps, json_pack("{so ss}", "map", encode_string(state->path), "change", kind));
    if (is_paired ? run->format != FORMAT_TEXT || !run->code_groups || !has_own_lines : run->format == FORMAT_JSON)
        return;
    g_autofree char *text = is_paired ? g_strdup(state->path) : g_strdup_printf("%s was %s", state->path, kind);
    print_change(run, "map", (struct source_location){.file = state->path}, create_heading(run, text));
}

bool diff_run_compare(struct diff_run *run, const struct source_pair *pair, GError **error)
{
    struct pair_run state = {.run = run,
                             .pair = pair,
                             .sources = {pair->before.timeline ? timeline_get_source(pair->before.timeline) : nullptr,
                                         pair->after.timeline ? timeline_get_source(pair->after.timeline) : nullptr}};
    const bool is_paired = state.sources[0] && state.sources[1];
    state.latest = timeline_get_source(pair->after.timeline ? pair->after.timeline : pair->before.timeline);
    state.path = source_get_display_path(state.latest, state.latest->map_file_name);
    g_autoptr(change_groups_type) groups =
        is_paired && state.sources[0]->map_file_name && state.sources[1]->map_file_name ? create_groups(run, false)
                                                                                        : nullptr;
    state.groups = groups;
    state.picture_lines = text_document_create(run->context->output->charset);
    const guint previous_count = run->change_count;
    run->change_count += !is_paired;
    const bool succeeded = compare_levels(&state, error);
    if ((groups || !is_paired) && (run->change_count > previous_count || state.picture_lines->lines->len > 0))
        report_map(&state, state.picture_lines->lines->len > 0 || (groups && !change_groups_is_empty(groups)));
    if (groups && run->format == FORMAT_JSON)
        change_groups_encode_atoms(groups, run->atoms);
    else if (groups)
        change_groups_visit(groups, run->format == FORMAT_TEXT, print_change, run);
    if (run->format == FORMAT_JSON)
        text_document_destroy(state.picture_lines);
    else
        output_write_document(run->context->output, state.picture_lines);
    return succeeded;
}

static void print_summary(const struct diff_run *run, const struct source_pair *pair)
{
    struct command_output *output = run->context->output;
    if (run->region_count > MAX_PICTURE_REGIONS)
        output_printf(output, "Only the first %d regions have pictures.\n", MAX_PICTURE_REGIONS);
    if (run->change_count > 0)
        output_printf(output, "%u change%s", run->change_count, run->change_count == 1 ? "" : "s");
    else
        output_printf(output, pair ? "No verdict or order changed" : "No changes");
    if (!pair && run->change_count > 0)
        output_printf(output, " in %u of", run->changed_map_count);
    if (!pair)
        output_printf(output, "%s %u map%s", run->change_count > 0 ? "" : " in", run->map_count,
                      run->map_count == 1 ? "" : "s");
    else if (pair->before.timeline == pair->after.timeline || pair->before.frame != pair->after.frame)
        output_printf(output, " from frame %d to frame %d", pair->before.frame, pair->after.frame);
    if (run->ignored_count > 0)
        output_printf(output, "; %u ignored by rules", run->ignored_count);
    if (run->failed_map_count > 0)
        output_printf(output, "; %u could not be compared", run->failed_map_count);
    output_printf(output, ".\n");
}

bool diff_run_finish(struct diff_run *run, const struct source_pair *pair, GError **error)
{
    progress_line_clear(run->context->progress);
    if (run->change_count == 0 && run->unread_input) {
        g_propagate_error(error, g_steal_pointer(&run->unread_input));
        return false;
    }
    if (run->code_groups && !change_groups_is_empty(run->code_groups)) {
        if (run->format == FORMAT_TEXT)
            output_write_document(run->context->output, create_heading(run, "Changes from the code and the icons"));
        change_groups_visit(run->code_groups, run->format == FORMAT_TEXT, print_change, run);
    }
    if (!step_summary_append("diff", run->summary_entries, error))
        return false;
    if (run->change_count > 0)
        command_raise_exit_status(run->context, EXIT_NEGATIVE);
    if (run->format == FORMAT_JSON)
        output_write_json(run->context->output,
                          json_pack("{si si sO sO si sO sO}", "frame", pair ? pair->before.frame : 0, "to",
                                    pair ? pair->after.frame : 0, "changes", run->changes, "atoms", run->atoms,
                                    "ignored", (int)run->ignored_count, "maps", run->maps, "pictures", run->pictures));
    else
        print_summary(run, pair);
    return true;
}
