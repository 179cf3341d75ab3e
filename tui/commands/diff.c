/* Selects and opens the sources that `diff` compares. */
#include "engine/base/limits.h"
#include "engine/base/path.h"
#include "engine/base/text.h"
#include "engine/dm/load.h"
#include "engine/source/project_diff.h"
#include "tui/commands/diff_run.h"
#include "tui/commands/git_revision.h"

#include <string.h>

/* The earlier or the later version of the source. */
struct source_version {
    const char *path;
    const char *revision;           /* null for the working tree */
    struct command_options options; /* a shallow copy */
    /* The source that was opened last. It stays open, so that the next map shares its project. */
    struct timeline *timeline;
};

static struct vfs *get_vfs(const struct source_version *version)
{
    return version->options.source.context.vfs;
}

static bool has_file(const struct source_version *version, const char *path)
{
    return vfs_get_file_kind(get_vfs(version), path) != FILE_MISSING;
}

/* Opens `path` as `version->timeline`, sharing the project of `shared`, which may be null. */
static bool open_version(struct source_version *version, const char *path, const struct timeline *shared,
                         GError **error)
{
    version->options.source.context.shared_project_source = shared ? timeline_get_source(shared) : nullptr;
    struct timeline *timeline = open_timeline(path, &version->options, error);
    if (!timeline && version->revision)
        g_prefix_error(error, "%s:", version->revision);
    if (!timeline)
        return false;
    timeline_destroy(version->timeline);
    version->timeline = timeline;
    return true;
}

/* Returns the .dme that the source at `path` is or belongs to, or null. Free with g_free. */
static char *find_project(const char *path)
{
    g_autofree char *directory = g_path_get_dirname(path);
    if (path_has_extension(path, ".dme"))
        return g_strdup(path);
    return is_map_path(path) ? source_find_project(directory) : nullptr;
}

/* Gives a map that is outside any project the project of the other version. Returns that path, or null. Free with
 * g_free. */
static char *borrow_project(struct source_version *before, struct source_version *after)
{
    g_autofree char *before_project = find_project(before->path);
    g_autofree char *after_project = find_project(after->path);
    struct source_version *borrower = before_project ? after : before;
    if (before->options.source.map.project || !before_project == !after_project || !is_map_path(borrower->path))
        return nullptr;
    char *project = before_project ? g_steal_pointer(&before_project) : g_steal_pointer(&after_project);
    borrower->options.source.map.project = project;
    borrower->options.source.map.name = nullptr;
    return project;
}

static struct diff_side get_current_side(struct timeline *timeline)
{
    return (struct diff_side){timeline, timeline ? timeline_get_world(timeline)->frame : 0};
}

static bool open_frames(struct source_version *version, struct source_pair *pair, GError **error)
{
    const bool has_target_frame = options_has(&version->options, OPTION_TO);
    if (!open_version(version, version->path, nullptr, error))
        return false;
    pair->before = get_current_side(version->timeline);
    pair->after =
        (struct diff_side){version->timeline, has_target_frame ? version->options.to_frame : pair->before.frame + 1};
    const struct source *source = timeline_get_source(version->timeline);
    return has_target_frame || source->frame_count > 1 ||
           set_usage_error(error, "%s has one frame; name a second source or a git --revision to compare it with",
                           source->path);
}

static bool open_versions(struct source_version *before, struct source_version *after, struct source_pair *pair,
                          GError **error)
{
    /* A map that only the revision or only the working tree has was removed or added. */
    const bool may_be_missing =
        before->revision && is_map_path(before->path) && has_file(before, before->path) != has_file(after, after->path);
    if ((!may_be_missing || has_file(before, before->path)) && !open_version(before, before->path, nullptr, error))
        return false;
    pair->before = get_current_side(before->timeline);
    struct command_options *options = &after->options;
    /* Two feeds may number their first frames differently. */
    const bool has_frame =
        options_has(options, OPTION_TO) || options_has(options, OPTION_FRAME) || options_has(options, OPTION_AT);
    const int frame = options_has(options, OPTION_TO) ? options->to_frame : pair->before.frame;
    options->frame = has_frame ? frame : 0;
    if ((!may_be_missing || has_file(after, after->path)) && !open_version(after, after->path, before->timeline, error))
        return false;
    pair->after = get_current_side(after->timeline);
    pair->after.frame = has_frame ? frame : pair->after.frame;
    return true;
}

static bool compare_one_pair(struct diff_run *run, struct source_version *before, struct source_version *after,
                             GError **error)
{
    struct source_pair pair = {};
    g_autofree char *borrowed_project = after->path ? borrow_project(before, after) : nullptr;
    return (after->path ? open_versions(before, after, &pair, error) : open_frames(before, &pair, error)) &&
           diff_run_compare(run, &pair, error) && diff_run_finish(run, &pair, error);
}

/* Opens the project of `version`, and adds the paths of its maps from its directory to the set `names`. */
static bool list_maps(struct source_version *version, GHashTable *names, GError **error)
{
    g_autoptr(GError) open_error = nullptr;
    open_version(version, version->path, nullptr, &open_error);
    g_autoptr(GPtrArray) maps = source_list_project_maps(
        version->path, version->timeline ? timeline_get_source(version->timeline) : nullptr, &version->options.source);
    if (!maps) {
        g_propagate_error(error, g_steal_pointer(&open_error));
        return false;
    }
    g_autofree char *directory = g_path_get_dirname(version->path);
    for (guint i = 0; i < maps->len; i++)
        g_hash_table_add(names, path_make_relative(maps->pdata[i], directory));
    version->options.source.map.project = version->path;
    return true;
}

/* Free with g_free. */
static char *get_map_path(const struct source_version *version, const char *name)
{
    g_autofree char *directory = g_path_get_dirname(version->path);
    return strcmp(directory, ".") == 0 ? g_strdup(name) : g_build_filename(directory, name, nullptr);
}

static bool has_same_text(const struct source_version *before, const struct source_version *after, const char *name)
{
    g_autofree char *before_path = get_map_path(before, name);
    g_autofree char *after_path = get_map_path(after, name);
    g_autoptr(GBytes) old = vfs_load_file(get_vfs(before), before_path, LIMIT_TEXT_BYTES);
    g_autoptr(GBytes) new = vfs_load_file(get_vfs(after), after_path, LIMIT_TEXT_BYTES);
    return old && new && g_bytes_equal(old, new);
}

/* Sets `side` to the map `name`, or leaves it empty if `version` has no such file. */
static bool open_map(struct source_version *version, const char *name, struct diff_side *side, GError **error)
{
    g_autofree char *path = get_map_path(version, name);
    if (!has_file(version, path))
        return true;
    if (!open_version(version, path, version->timeline, error))
        return false;
    *side = get_current_side(version->timeline);
    return true;
}

/* A map that is unreadable in the same way in both versions is not a failure of this comparison. */
static void compare_map(struct diff_run *run, struct source_version *before, struct source_version *after,
                        const char *name, bool is_same_text)
{
    g_autoptr(GError) error = nullptr;
    struct source_pair pair = {.has_same_text = is_same_text};
    const bool is_open = open_map(after, name, &pair.after, &error) && open_map(before, name, &pair.before, &error);
    if (is_open && ((!pair.before.timeline && !pair.after.timeline) || diff_run_compare(run, &pair, &error)))
        return;
    progress_line_clear(run->context->progress);
    print_error(error);
    run->failed_map_count++;
    if (is_open || !is_same_text)
        command_raise_exit_status(run->context, EXIT_BAD_INPUT);
}

static bool compare_projects(struct diff_run *run, struct source_version *before, struct source_version *after,
                             GError **error)
{
    g_autoptr(GHashTable) name_set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    if (!list_maps(after, name_set, error) || !list_maps(before, name_set, error))
        return false;
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(name_set, &run->map_count);
    qsort(names, run->map_count, sizeof *names, text_compare_indirect);
    /* The maps that were edited come first, so that the limit on pictures does not omit them. */
    g_autoptr(GPtrArray) unedited = g_ptr_array_new();
    for (guint i = 0; i < run->map_count; i++) {
        if (has_same_text(before, after, names[i]))
            g_ptr_array_add(unedited, (void *)(uintptr_t)names[i]);
        else
            compare_map(run, before, after, names[i], false);
    }
    g_autoptr(project_diff_type) code_diff =
        before->timeline && after->timeline
            ? project_diff_create(timeline_get_source(before->timeline), timeline_get_source(after->timeline))
            : nullptr;
    for (guint i = 0; i < unedited->len; i++) {
        progress_line_report(run->context->progress, "comparing", (double)i / unedited->len);
        if (!code_diff || project_diff_may_affect_map(code_diff, unedited->pdata[i]))
            compare_map(run, before, after, unedited->pdata[i], true);
    }
    if (after->timeline)
        diff_run_note_unread_code(run, timeline_get_source(after->timeline));
    return diff_run_finish(run, nullptr, error);
}

/* Returns whether both versions are projects that are not run, and no option names one of their maps. */
static bool are_whole_projects(const struct source_version *before, const struct source_version *after)
{
    const struct source_options *options = &before->options.source;
    return after->path && path_has_extension(before->path, ".dme") && path_has_extension(after->path, ".dme") &&
           !options->map.name && !options->run.is_requested && !options->run.evals && !options->run.scripts;
}

/* Returns the .dme that is directly in the directory `path`, or else a copy of `path`. Free with g_free. */
static char *resolve_project_directory(const char *path)
{
    g_autofree char *project = path && g_file_test(path, G_FILE_TEST_IS_DIR) ? source_find_project(path) : nullptr;
    g_autofree char *name = project ? path_make_relative(project, path) : nullptr;
    return name && !strchr(name, '/') ? g_build_filename(path, name, nullptr) : g_strdup(path);
}

/* The warnings about a revision or a project's earlier version are no longer of use. */
static void print_version_warnings(const struct source_version *before, const struct source_version *after,
                                   bool compares_all_maps)
{
    if (after->timeline)
        print_warnings(after->timeline, &after->options);
    if (before->timeline && !before->revision && !compares_all_maps &&
        (!after->timeline ||
         timeline_get_source(before->timeline)->warnings != timeline_get_source(after->timeline)->warnings))
        print_warnings(before->timeline, &before->options);
}

static bool run_diff(const struct command_context *context, GError **error)
{
    const char *revision = options_get_value(context->options, OPTION_REVISION);
    if (revision && context->sources[1])
        return set_usage_error(error, "--revision compares one SOURCE with its earlier version; omit SOURCE2");
    g_autofree char *first_path = resolve_project_directory(context->sources[0]);
    g_autofree char *second_path = resolve_project_directory(context->sources[1]);
    struct source_version before = {first_path, revision, *context->options, nullptr};
    struct source_version after = {revision ? first_path : second_path, nullptr, *context->options, nullptr};
    g_autoptr(vfs_type) revision_vfs = revision ? git_revision_create_vfs(before.path, revision, error) : nullptr;
    if (revision && !revision_vfs)
        return false;
    before.options.source.context.vfs = revision_vfs;
    const bool compares_all_maps = are_whole_projects(&before, &after) && !options_select_one_map(context->options) &&
                                   !context->options->source.view.level;
    struct diff_run run;
    const bool succeeded = diff_run_init(&run, context, compares_all_maps, error) &&
                           (compares_all_maps ? compare_projects : compare_one_pair)(&run, &before, &after, error) &&
                           output_close(context->output, error);
    progress_line_clear(context->progress);
    if (succeeded && !compares_all_maps && are_whole_projects(&before, &after)) {
        const struct source *source = timeline_get_source(after.timeline);
        warnings_add(source->warnings, "omitted maps", (struct source_location){.file = source->map_file_name},
                     "--level, --around, --eye and --set apply to one map, so only this one was compared; --map "
                     "selects another");
    }
    print_version_warnings(&before, &after, compares_all_maps);
    if (succeeded && before.timeline && timeline_get_world(before.timeline)->frame == 0)
        print_frame_hint(before.timeline, context->options);
    diff_run_clear(&run);
    timeline_destroy(after.timeline);
    timeline_destroy(before.timeline);
    return succeeded;
}

const struct command DIFF_COMMAND = {
    .name = "diff",
    .sources = SOURCES_ONE_OR_TWO,
    .summary = "what changed between frames, maps or git revisions",
    .details = "Compares --frame with --to (default: the next frame), SOURCE with SOURCE2, or\n"
               "a git --revision with the working tree. For maps it also lists the added,\n"
               "removed and changed atoms, and a .dme selects all its maps. -o DIR writes\n"
               "before, after and difference pictures. Exits with 1 if anything differs.\n\n"
               "    spritescope diff tour --frame 0 --to 40\n"
               "    spritescope diff old/station.dmm station.dmm\n"
               "    spritescope diff game.dme --revision main --preset ss13 -o review\n",
    .options = OPTIONS_RANGE | OPTIONS_REPORT | OPTIONS_DIFF | OPTIONS_OUTPUT,
    .opens_sources = true,
    .run = run_diff,
};
