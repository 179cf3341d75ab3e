#include "engine/timeline/recording/recorder.h"

#include "engine/source/output_guard.h"
#include "engine/source/resolved_frames.h"
#include "engine/timeline/recording/digest.h"
#include "engine/timeline/recording/file_writer.h"
#include "engine/timeline/recording/jsonl_writer.h"
#include "engine/timeline/recording/recorded_options.h"
#include "engine/timeline/recording/recording.h"

#include <string.h>

struct recorder {
    struct timeline *timeline;
    struct source *source;
    struct jsonl_writer *writer;
    struct frame_hasher *hasher;
    struct redactor *redactor;
    /* Exactly one of these two is set. */
    struct file_writer *files;
    struct resolved_writer *resolved;

    /* What has been written so far. */
    GPtrArray *edit_texts;
    json_t *edits;
    struct input_log *input_log;
    int frame_count, branch;
};

static void add_line(void *writer, json_t *line)
{
    jsonl_writer_append(writer, line);
}

/* Returns the statements of the scripts and the evals of `options` in the order in which they run, or null if there
 * are none. They are input, so a recording has the text of a script rather than its path. Free with g_strfreev. */
static char **list_statements(const struct source *source, const struct run_options *options)
{
    if (source->ops->option_group != OPTION_GROUP_RUN || (!options->scripts && !options->evals))
        return nullptr;
    g_autoptr(GStrvBuilder) statements = g_strv_builder_new();
    for (char *const *path = options->scripts; path && *path; path++) {
        size_t length;
        g_autofree char *text = vfs_read_text(source->vfs, *path, &length, nullptr);
        if (text)
            g_strv_builder_add(statements, text);
    }
    for (char *const *code = options->evals; code && *code; code++)
        g_strv_builder_add(statements, *code);
    return g_strv_builder_end(statements);
}

static void add_header(struct recorder *recorder, const struct source_options *options)
{
    const struct source *source = recorder->source;
    const struct recording *recording = timeline_get_recording(recorder->timeline);
    const char *path = recording ? recording->path : source->path;
    g_autofree char *name = g_path_get_basename(path);
    const char *key = source->world.traits.records_resolved_frames ? "resolved"
                      : source->ops->stream                        ? "feed"
                                                                   : "source";
    json_t *value =
        strcmp(key, "source") == 0 ? file_writer_encode_path(recorder->files, path) : recorded_text_encode(name);
    g_auto(GStrv) statements = list_statements(source, &options->run);
    struct source_options recorded_options = recording ? recording->options : *options;
    if (!recording)
        recorded_options.run =
            (struct run_options){.evals = statements, .is_requested = source->ops->option_group == OPTION_GROUP_RUN};
    jsonl_writer_append(recorder->writer,
                        json_pack("{si si so so}", "spritescope", 1, "recording", RECORDING_VERSION, key, value,
                                  "options", recorded_options_encode(&recorded_options, recorder->redactor)));
}

static void add_changed_edits(struct recorder *recorder)
{
    const struct edits *edits = recorder->source->edits;
    GPtrArray *texts = recorder->edit_texts;
    guint common_count = 0;
    while (common_count < MIN(texts->len, edits_get_count(edits)) &&
           strcmp(texts->pdata[common_count], edits_get_text(edits, common_count)) == 0)
        common_count++;
    if (common_count == texts->len && common_count == edits_get_count(edits))
        return;
    g_ptr_array_set_size(texts, (int)common_count);
    while (json_array_size(recorder->edits) > common_count)
        json_array_remove(recorder->edits, common_count);
    if (recorder->resolved)
        resolved_writer_add_edit_data(recorder->resolved, timeline_get_world(recorder->timeline));
    for (size_t i = common_count; i < edits_get_count(edits); i++) {
        g_autofree char *redacted = redactor_replace_in_text(recorder->redactor, edits_get_text(edits, i));
        g_ptr_array_add(texts, g_strdup(edits_get_text(edits, i)));
        json_array_append_new(recorder->edits, json_pack("{so si}", "set", recorded_text_encode(redacted), "at",
                                                         timeline_get_edit_frame(recorder->timeline, i)));
    }
    jsonl_writer_append(recorder->writer, json_pack("{sO}", "edits", recorder->edits));
}

/* Returns the first frame whose input differs from the recorded input, or at least frame_count if
 * there is none. */
static int find_first_changed_input(const struct recorder *recorder)
{
    const struct input_span recorded = input_log_get_entries(recorder->input_log);
    const struct input_span current = input_log_get_entries(recorder->source->input_log);
    size_t common_count = 0;
    while (common_count < MIN(recorded.count, current.count) &&
           recorded.items[common_count].frame == current.items[common_count].frame &&
           strcmp(recorded.items[common_count].text, current.items[common_count].text) == 0)
        common_count++;
    return MIN(common_count < recorded.count ? recorded.items[common_count].frame : INT_MAX,
               common_count < current.count ? current.items[common_count].frame : INT_MAX);
}

static void start_branch_if_changed(struct recorder *recorder)
{
    const int frame = find_first_changed_input(recorder);
    if (frame >= recorder->frame_count)
        return;
    jsonl_writer_append(recorder->writer, json_pack("{si}", "fork", frame));
    input_log_truncate(recorder->input_log, frame);
    recorder->frame_count = frame;
    recorder->branch++;
}

static void add_frame(struct recorder *recorder)
{
    const int frame = recorder->frame_count;
    const struct frame_digest digest =
        frame_hasher_compute_digest(recorder->hasher, timeline_get_world(recorder->timeline));
    const struct input_span entries = input_log_get_frame_entries(recorder->source->input_log, frame);
    json_t *texts = entries.count ? json_array() : nullptr;
    for (size_t i = 0; i < entries.count; i++) {
        json_array_append_new(texts, recorder->resolved
                                         ? recorded_code_encode(recorder->redactor, entries.items[i].text)
                                         : recorded_text_encode(entries.items[i].text));
        input_log_add(recorder->input_log, frame, entries.items[i].text);
    }
    if (recorder->files)
        file_writer_sync(recorder->files);
    else
        resolved_writer_add_frame(recorder->resolved, timeline_get_world(recorder->timeline));
    jsonl_writer_append(recorder->writer, json_pack("{si so* ss ss}", "frame", frame, "input", texts, "digest",
                                                    digest.text, "parts", digest.components_text));
    jsonl_writer_mark_usable(recorder->writer);
    recorder->frame_count++;
}

bool recorder_sync(struct recorder *recorder, GError **error)
{
    const struct source *source = recorder->source;
    const int current = source->world.frame;
    const int last = MIN(current, timeline_get_complete_frame_count(recorder->timeline) - 1);
    if (recorder->files)
        file_writer_sync(recorder->files);
    start_branch_if_changed(recorder);
    add_changed_edits(recorder);
    bool succeeded = jsonl_writer_flush(recorder->writer, error);
    const bool has_new_frames = recorder->frame_count <= last;
    if (has_new_frames)
        timeline_limit_view(recorder->timeline, true);
    while (succeeded && recorder->frame_count <= last) {
        succeeded = timeline_seek(recorder->timeline, recorder->frame_count, error);
        if (succeeded)
            add_frame(recorder);
        succeeded = succeeded && jsonl_writer_flush(recorder->writer, error);
    }
    if (has_new_frames)
        timeline_limit_view(recorder->timeline, false);
    return timeline_seek(recorder->timeline, current, succeeded ? error : nullptr) && succeeded;
}

static bool check_output(const struct source *source, const char *path, GError **error)
{
    const struct source_location location = {.file = path};
    if (!source->vfs)
        return error_set(error, "the source was not opened for recording");
    if (source->ops->stream && source->ops->stream->is_capture_truncated(source))
        return error_set_code(error, ERROR_LIMIT_EXCEEDED, NO_LOCATION,
                              "this feed was too long to buffer; use spritescope record");
    if (g_str_has_suffix(path, ".gz") || g_str_has_suffix(path, ".xz"))
        return error_set_at(error, location,
                            "a recording is written uncompressed, so that it is readable if truncated; "
                            "compress it afterwards");
    return output_guard_check_path(source, path, OUTPUT_FORMAT_RECORDING, error);
}

struct recorder *recorder_create(const char *path, bool may_overwrite, struct timeline *timeline,
                                 const struct source_options *options, GError **error)
{
    struct source *source = timeline_get_source(timeline);
    struct jsonl_writer *writer =
        check_output(source, path, error) ? jsonl_writer_create(path, may_overwrite, error) : nullptr;
    if (!writer)
        return nullptr;
    struct recorder *recorder = g_new(struct recorder, 1);
    *recorder = (struct recorder){.timeline = timeline,
                                  .source = source,
                                  .writer = writer,
                                  .hasher = frame_hasher_create(RECORDING_VERSION),
                                  .redactor = redactor_create(source->directory),
                                  .edit_texts = g_ptr_array_new_with_free_func(g_free),
                                  .edits = json_array(),
                                  .input_log = input_log_create(),
                                  .branch = 1};
    if (!source->world.traits.records_resolved_frames)
        recorder->files = file_writer_create(source, writer, recorder->redactor);
    add_header(recorder, options);
    if (!recorder->files)
        recorder->resolved = resolved_writer_create(source, (struct line_sink){add_line, writer}, recorder->redactor);
    return recorder;
}

int recorder_get_frame_count(const struct recorder *recorder)
{
    return recorder->frame_count;
}

int recorder_get_branch(const struct recorder *recorder)
{
    return recorder->branch;
}

char *recorder_describe_contents(const struct recorder *recorder)
{
    if (recorder->files)
        return file_writer_describe(recorder->files);
    const size_t count = resolved_writer_get_state_count(recorder->resolved);
    const struct source *source = recorder->source;
    g_autofree char *extent = source->world.traits.is_screen_entire_level && source->level_count > 1
                                  ? g_strdup_printf(" on level %d of %d", source->level, source->level_count)
                                  : g_strdup("");
    return g_strdup_printf("the atoms in view%s, their origins and the pixels of %zu icon state%s, "
                           "but no source code",
                           extent, count, count == 1 ? "" : "s");
}

bool recorder_close(struct recorder *recorder, GError **error)
{
    const bool succeeded = jsonl_writer_close(recorder->writer, error);
    frame_hasher_destroy(recorder->hasher);
    file_writer_destroy(recorder->files);
    resolved_writer_destroy(recorder->resolved);
    redactor_destroy(recorder->redactor);
    g_ptr_array_unref(recorder->edit_texts);
    json_decref(recorder->edits);
    input_log_destroy(recorder->input_log);
    g_free(recorder);
    return succeeded;
}
