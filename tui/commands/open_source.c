#include "tui/commands/open_source.h"

#include "engine/base/spelling_match.h"
#include "engine/query/project_edits.h"
#include "fixtures/tour.h"
#include "tui/commands/source_kinds.h"

#include <glib/gstdio.h>
#include <string.h>

enum { SHORT_FEED_BYTES = 1 << 20, LONG_FEED_BYTES = 32 << 20 };

bool is_tour_path(const char *path)
{
    return !path || (strcmp(path, "tour") == 0 && !g_file_test(path, G_FILE_TEST_IS_REGULAR));
}

static bool hide_types(struct timeline *timeline, const char *names, GError **error)
{
    g_autofree char *edit = hidden_types_format_edit(timeline, names, error);
    if (edit && timeline_add_edit(timeline, edit, error))
        return true;
    g_prefix_error(error, "--hide %s: ", names);
    return false;
}

static bool apply_hidden_types(struct timeline *timeline, const struct command_options *options, GError **error)
{
    for (char **names = options->values[OPTION_HIDE]; names && *names; names++)
        if (!hide_types(timeline, *names, error))
            return false;
    return !options_has(options, OPTION_PRESET) || options->uses_preset_as_rules ||
           !hidden_types_are_supported(timeline) ||
           hide_types(timeline, options_get_value(options, OPTION_PRESET), error);
}

static bool check_macro_overrides(const struct timeline *timeline, const char *overrides, GError **error)
{
    const int length = overrides ? (int)strcspn(overrides, "\n") : 0;
    return !overrides || timeline_has_project_code(timeline) ||
           error_set(error, "--set %.*s: '%.*s' is not of the form SPRITE.VAR=VALUE, and this source has no macros",
                     length, overrides, length, overrides);
}

static bool apply_edits(struct timeline *timeline, const struct command_options *options, GError **error)
{
    g_autofree char *eye =
        g_strdup_printf(EYE_EDIT_OPTION " %d,%d", options->source.view.eye.tile.x, options->source.view.eye.tile.y);
    if (options->source.view.eye.is_set && !timeline_add_edit(timeline, eye, error)) {
        g_prefix_error(error, "--eye: ");
        return false;
    }
    const char *const *edits = (const char *const *)options->values[OPTION_SET];
    size_t applied_count;
    if (!edits || timeline_add_edits(timeline, edits, &applied_count, error))
        return true;
    if (edits[applied_count])
        g_prefix_error(error, "--set %s: ", edits[applied_count]);
    return false;
}

/* A file is read completely if an option may refer to its later contents, or if it is small. */
static bool should_open_live(const struct command_options *options, const char *path, enum open_mode mode)
{
    GStatBuf file_status;
    if (is_tour_path(path) || g_stat(path, &file_status) != 0 || !S_ISREG(file_status.st_mode))
        return true;
    return !options_has(options, OPTION_SET) && !options_has(options, OPTION_SELECT) &&
           (mode == OPEN_MODE_RECORD || file_status.st_size > SHORT_FEED_BYTES);
}

void prepare_source_options(struct command_options *options, const char *path, enum open_mode mode)
{
    options->source.feed.as_session = mode == OPEN_MODE_SESSION;
    options->is_debugger = mode == OPEN_MODE_DEBUG;
    options->uses_initial_frame = options->is_debugger;
    options->source.scene.omits_absent_atoms = options->is_debugger;
    options->source.feed.limits_capture = options->is_debugger;
    GStatBuf file_status;
    if (mode == OPEN_MODE_FRAME && g_stat(path, &file_status) == 0)
        options->source.feed.is_live = S_ISREG(file_status.st_mode) && file_status.st_size > LONG_FEED_BYTES;
    if (mode != OPEN_MODE_RECORD && mode != OPEN_MODE_DEBUG)
        return;
    options->source.context.vfs = vfs_create();
    options->source.feed.is_live = should_open_live(options, path, mode);
}

static struct timeline *open_tour(const struct source_options *options, GError **error)
{
    g_autoptr(GBytes) text = g_bytes_new_static(tour_text, tour_length);
    if (options->context.vfs)
        vfs_add_file(options->context.vfs, TOUR_NAME, text);
    struct source *source = options->context.vfs ? source_open(TOUR_NAME, options, error)
                                                 : source_open_text(TOUR_NAME, tour_text, tour_length, error);
    if (!source)
        return nullptr;
    source->is_built_in = true;
    return timeline_create(source);
}

static int find_initial_frame(const struct timeline *timeline)
{
    const struct source *source = timeline_get_source(timeline);
    return source->ops->find_initial_frame ? source->ops->find_initial_frame(source, timeline_get_frame_count(timeline))
                                           : source->initial_frame;
}

/* Reads a live feed as far as its first frame, and seeks to it. */
static bool seek_to_first_feed_frame(struct timeline *timeline, GError **error)
{
    const struct source *source = timeline_get_source(timeline);
    while (source_is_streaming(source) && source->frame_count == 1 &&
           !world_get_atom(&source->world, 0, &(struct atom){}))
        if (!timeline_read_more(timeline, true, error))
            return false;
    return timeline_seek(timeline, source->initial_frame, error);
}

static bool seek_to_start_frame(struct timeline *timeline, const struct command_options *options, GError **error)
{
    const struct source *source = timeline_get_source(timeline);
    const bool is_feed = source->ops->stream != nullptr;
    if (is_feed && !seek_to_first_feed_frame(timeline, error))
        return false;
    const bool is_frame_specified =
        options_has(options, OPTION_FRAME) || options->frame > 0 || !(options->uses_initial_frame || is_feed);
    const int frame = is_frame_specified ? options->frame : find_initial_frame(timeline);
    if (!options_has(options, OPTION_AT))
        return timeline_wait_for_frame(timeline, frame, error) && timeline_seek(timeline, frame, error);
    return timeline_wait_for_frame(timeline, (int)MIN(options->time_ds / source->frame_duration_ds, INT_MAX), error) &&
           timeline_seek(timeline, timeline_get_frame_at_time(timeline, options->time_ds), error);
}

/* Returns a spelling suggestion for the nonexistent `path`, or null. Free with g_free. */
static char *suggest_file(const char *path)
{
    g_autofree char *directory = g_path_get_dirname(path);
    const char *slash = strrchr(path, '/');
    struct spelling_match match = {.word = slash ? slash + 1 : path};
    g_auto(GStrv) names = vfs_list_directory(nullptr, directory);
    for (char **name = names; *name; name++)
        spelling_match_add_candidate(&match, *name);
    if (!slash)
        spelling_match_add_candidate(&match, "tour");
    return match.best ? g_strdup_printf("did you mean %.*s%s?", (int)(match.word - path), path, match.best) : nullptr;
}

/* A directory opens as an AGI game, but the user may have meant a BYOND project. Free the result
 * with g_free. */
static char *suggest_project(const char *directory)
{
    g_autofree char *project = source_find_project(directory);
    return project ? g_strconcat("for the BYOND project, name ", project, nullptr) : nullptr;
}

/* Appends a suggestion to the `error` of a source that failed to open. */
static void append_hint(const char *path, const struct command_options *options, GError *error)
{
    g_autofree char *hint = nullptr;
    if (is_tour_path(path) || strcmp(path, "-") == 0)
        return;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        hint = suggest_file(path);
    else if (options->source.feed.as_session && !is_session_path(path))
        hint = g_strdup("replay takes a session, which `spritescope record` writes");
    else if (g_file_test(path, G_FILE_TEST_IS_DIR))
        hint = suggest_project(path);
    if (!hint)
        return;
    g_autofree char *message = error->message;
    error->message = g_strconcat(message, "; ", hint, nullptr);
}

struct timeline *open_timeline(const char *path, const struct command_options *options, GError **error)
{
    g_autoptr(timeline_type) timeline =
        is_tour_path(path) ? open_tour(&options->source, error) : timeline_open(path, &options->source, error);
    if (!timeline) {
        append_hint(path, options, *error);
        return nullptr;
    }
    const struct source *source = timeline_get_source(timeline);
    warn_about_ignored_options(source->warnings, timeline, options);
    timeline_set_progress_callback(timeline, &options->source);
    /* Apply the edits after seeking, because they may name atoms that exist only at that frame. */
    if (!seek_to_start_frame(timeline, options, error) ||
        !check_macro_overrides(timeline, options->source.map.macro_overrides, error) ||
        !apply_edits(timeline, options, error) || !apply_hidden_types(timeline, options, error))
        return nullptr;
    /* The debugger displays progress itself. */
    if (options->is_debugger)
        timeline_set_progress_callback(timeline, nullptr);
    return g_steal_pointer(&timeline);
}

int get_level_count(const struct timeline *timeline, const struct command_options *options)
{
    const struct source *source = timeline_get_source(timeline);
    return source->ops->set_level && !options->source.view.level ? source->level_count : 0;
}

bool select_level(struct timeline *timeline, int level, GError **error)
{
    struct source *source = timeline_get_source(timeline);
    /* Retaining all the edits reapplies them on the new level. */
    return level == 0 || level == source->level ||
           (source->ops->set_level(source, level, error) &&
            timeline_undo_edits(timeline, edits_get_count(source->edits), error));
}

void report_unrecorded_levels(const struct timeline *timeline, const struct command_options *options)
{
    const struct source *source = timeline_get_source(timeline);
    if (source->level_count > 1 && source->world.traits.is_screen_entire_level && !source->ops->set_level &&
        !options->source.view.level)
        warnings_add_problem(source->warnings, LOAD_TRUNCATED, "levels", (struct source_location){.file = source->path},
                             "the recording contains only level %d of %d; --level %d selects that level alone",
                             source->level, source->level_count, source->level);
}
