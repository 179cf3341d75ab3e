#include "engine/timeline/recording/recording.h"

#include "engine/base/limits.h"
#include "engine/source/field_values.h"
#include "engine/source/resolved_frames.h"
#include "engine/timeline/recording/recorded_options.h"

#include <string.h>

enum { MAX_PATH_LENGTH = 4096 };

/* A file, a name or a link, buffered until it is known how far paths extend above the source's
 * directory. */
struct embedded_file {
    const char *path, *link_directory, *link_text;
    GString *bytes;
};

struct recording_parser {
    /* While lines are parsed, it has a `source` only if it contains resolved frames. */
    struct recording *recording;
    int requested_branch;
    bool is_feed;
    GArray *embedded_files; /* struct embedded_file */
    GHashTable *by_path;    /* maps a path to its contents */
    size_t max_parent_depth;
};

static bool is_past_requested_branch(const struct recording_parser *parser)
{
    return parser->recording->branch < parser->recording->branch_count;
}

static bool copy_text(struct recording *recording, const struct document_value *value, const char *description,
                      const char **text, GError **error)
{
    if (value->kind != VALUE_TEXT)
        return error_set_at(error, value->location, "%s must be text", description);
    *text = arena_strndup(recording->arena, value->text, strlen(value->text));
    return true;
}

static bool parse_path(struct recording_parser *parser, struct document_value text, const char **path, GError **error)
{
    if (!recorded_text_decode(parser->recording->arena, &text, path, error))
        return false;
    if (strlen(*path) > MAX_PATH_LENGTH)
        return error_set_code(error, ERROR_LIMIT_EXCEEDED, text.location, "the path is longer than %d bytes",
                              MAX_PATH_LENGTH);
    size_t parent_depth = 0;
    for (const char *remaining = *path; g_str_has_prefix(remaining, ".."); remaining += 3) {
        parent_depth++;
        if (remaining[2] != '/')
            break;
    }
    parser->max_parent_depth = MAX(parser->max_parent_depth, parent_depth);
    return parent_depth <= LIMIT_NESTING || error_set_code(error, ERROR_LIMIT_EXCEEDED, text.location,
                                                           "the path goes up more than %d directories", LIMIT_NESTING);
}

static bool append_contents(GString *bytes, const struct document_value *contents, bool is_base64, GError **error)
{
    if (contents->kind != VALUE_TEXT)
        return error_set_at(error, contents->location, "a file's contents must be text");
    gsize size = 0;
    g_autofree guchar *decoded = is_base64 ? g_base64_decode(contents->text, &size) : nullptr;
    g_string_append_len(bytes, is_base64 ? (const char *)decoded : contents->text, is_base64 ? (gssize)size : -1);
    return true;
}

static bool parse_file_line(struct recording_parser *parser, const struct document_value *map, GError **error)
{
    static const char *const keys[] = {"file", "text", "base64", nullptr};
    const struct document_value *base64 = document_value_lookup(map, "base64");
    const struct document_value *contents = base64 ? base64 : document_value_lookup(map, "text");
    struct embedded_file embedded = {};
    if (!document_value_check_keys(map, keys, "a file's line", error) ||
        !parse_path(parser, value_get_field(map, "file"), &embedded.path, error))
        return false;
    GString *bytes = g_hash_table_lookup(parser->by_path, embedded.path);
    if (!bytes && contents) {
        bytes = embedded.bytes = g_string_new(nullptr);
        g_hash_table_insert(parser->by_path, (void *)(uintptr_t)embedded.path, bytes);
    }
    if (embedded.bytes || !contents)
        g_array_append_val(parser->embedded_files, embedded);
    return !contents || append_contents(bytes, contents, base64, error);
}

static bool parse_link_line(struct recording_parser *parser, const struct document_value *map, GError **error)
{
    static const char *const keys[] = {"link", "from", "to", nullptr};
    const struct document_value link_text = value_get_field(map, "link");
    struct embedded_file embedded = {};
    if (!document_value_check_keys(map, keys, "a link's line", error) ||
        !recorded_text_decode(parser->recording->arena, &link_text, &embedded.link_text, error) ||
        !parse_path(parser, value_get_field(map, "from"), &embedded.link_directory, error) ||
        !parse_path(parser, value_get_field(map, "to"), &embedded.path, error))
        return false;
    g_array_append_val(parser->embedded_files, embedded);
    return true;
}

/* In version 1, an edit that changes the tile grid moves atoms only if it has `moves_tiles`. */
static void convert_version_1_edit(struct arena *arena, const struct document_value *entry, struct recorded_edit *edit)
{
    if (g_strcmp0(value_get_field(entry, "moves_tiles").text, "true") == 0 ||
        !g_regex_match_simple("^\\s*(screen\\s*\\.\\s*(height|anchor)|map\\s*\\.\\s*icon_size)\\s*=", edit->text,
                              G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return;
    g_autofree char *text = g_strconcat(EDIT_KEEP_POSITIONS, edit->text, nullptr);
    edit->text = arena_strndup(arena, text, strlen(text));
}

static bool parse_edits_line(struct recording_parser *parser, const struct document_value *map, GError **error)
{
    static const char *const keys[] = {"edits", nullptr};
    struct recording *recording = parser->recording;
    const char *const edit_keys[] = {"set", "at", recording->version == 1 ? "moves_tiles" : nullptr, nullptr};
    const struct value_span entries = value_to_span(document_value_lookup(map, "edits"));
    struct recorded_edits *edits =
        arena_alloc(recording->arena, sizeof *edits + entries.count * sizeof edits->items[0]);
    for (; edits->count < entries.count; edits->count++) {
        const struct document_value *entry = &entries.items[edits->count];
        struct recorded_edit *edit = &edits->items[edits->count];
        if (!document_value_check_keys(entry, edit_keys, "an edit", error))
            return false;
        const struct document_value text = value_get_field(entry, "set"), frame_value = value_get_field(entry, "at");
        if (!recorded_text_decode(recording->arena, &text, &edit->text, error) ||
            !value_parse_bounded_integer(&frame_value, "an edit's `at`", 0, INT32_MAX, &edit->frame, error))
            return false;
        if (recording->version == 1)
            convert_version_1_edit(recording->arena, entry, edit);
    }
    if (!is_past_requested_branch(parser))
        recording->edits = edits;
    return document_value_check_keys(map, keys, "a line of edits", error);
}

static bool parse_fork_line(struct recording_parser *parser, const struct document_value *map, GError **error)
{
    static const char *const keys[] = {"fork", nullptr};
    struct recording *recording = parser->recording;
    int frame;
    if (recording->branch_count++ == recording->branch && recording->branch != parser->requested_branch)
        recording->branch++;
    if (is_past_requested_branch(parser))
        return true;
    if (!document_value_check_keys(map, keys, "a fork's line", error) ||
        !value_parse_bounded_integer(document_value_lookup(map, "fork"), "fork", 1, (int)recording->frames->len, &frame,
                                     error))
        return false;
    g_array_set_size(recording->frames, (guint)frame);
    input_log_truncate(recording->inputs, frame);
    if (recording->source)
        resolved_truncate(recording->source, frame);
    return true;
}

static bool parse_input(struct recording *recording, const struct document_value *list, int frame, GError **error)
{
    const struct value_span entries = value_to_span(list);
    for (uint32_t i = 0; i < entries.count; i++) {
        const char *text;
        if (!recorded_text_decode(recording->arena, &entries.items[i], &text, error))
            return false;
        input_log_add(recording->inputs, frame, text);
    }
    return true;
}

static bool parse_frame_line(struct recording_parser *parser, const struct document_value *map, GError **error)
{
    static const char *const keys[] = {"frame", "input", "digest", "parts", nullptr};
    struct recording *recording = parser->recording;
    const struct document_value *number = document_value_lookup(map, "frame");
    const struct document_value digest = value_get_field(map, "digest"),
                                component_digests = value_get_field(map, "parts");
    struct recorded_frame frame = {.edits = recording->edits, .line = map->location.line};
    int index;
    if (is_past_requested_branch(parser))
        return true;
    if (!document_value_check_keys(map, keys, "a recorded frame", error) ||
        !value_parse_bounded_integer(number, "frame", 0, INT32_MAX - 1, &index, error) ||
        !copy_text(recording, &digest, "digest", &frame.digest, error) ||
        !copy_text(recording, &component_digests, "parts", &frame.component_digests, error))
        return false;
    if (index != (int)recording->frames->len)
        return error_set_at(error, number->location, "expected frame %u, not %d", recording->frames->len, index);
    g_array_append_val(recording->frames, frame);
    return parse_input(recording, document_value_lookup(map, "input"), index, error);
}

static bool parse_line(struct recording_parser *parser, const struct document_value *map, GError **error)
{
    static const struct {
        const char *key;
        bool (*parse)(struct recording_parser *parser, const struct document_value *map, GError **error);
    } handlers[] = {{"frame", parse_frame_line},
                    {"file", parse_file_line},
                    {"link", parse_link_line},
                    {"edits", parse_edits_line},
                    {"fork", parse_fork_line}};
    struct source *resolved = parser->recording->source;
    if (resolved && !document_value_lookup(map, "frame") && !document_value_lookup(map, "edits") &&
        !document_value_lookup(map, "fork"))
        return resolved_read_line(resolved, map, error);
    for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++)
        if (document_value_lookup(map, handlers[i].key))
            return handlers[i].parse(parser, map, error);
    return error_set_at(error, map->location, "a line of a recording must have frame, file, link, edits or fork");
}

static bool read_version(const struct document_value *map, const char *key, int newest, int *version, GError **error)
{
    const struct document_value number = value_get_field(map, key);
    return value_parse_bounded_integer(&number, "the format version", 1, INT32_MAX, version, error) &&
           (*version <= newest || error_set_at(error, number.location,
                                               "this recording is in format version %d, which needs a newer "
                                               "spritescope; this one reads up to version %d",
                                               *version, newest));
}

/* Checks the version before the keys, since a newer version would explain any unknown key. */
static bool parse_header(struct recording_parser *parser, const struct document_value *map, GError **error)
{
    struct recording *recording = parser->recording;
    const struct document_value *options = document_value_lookup(map, "options");
    int scene_version;
    if (!read_version(map, "spritescope", 1, &scene_version, error) ||
        !read_version(map, "recording", RECORDING_VERSION, &recording->version, error))
        return false;
    const bool is_resolved = recording->version > 1 && document_value_lookup(map, "resolved");
    parser->is_feed = document_value_lookup(map, "feed") != nullptr;
    recording->options.feed.uses_byond_rules = recording->options.agi.uses_version_1_rules = recording->version == 1;
    if (is_resolved)
        recording->source = resolved_create(map->location.file);
    const char *source_key = is_resolved ? "resolved" : parser->is_feed ? "feed" : "source";
    const char *const keys[] = {"spritescope", "recording", source_key, "options", nullptr};
    return document_value_check_keys(map, keys, "a recording's first line", error) &&
           parse_path(parser, value_get_field(map, source_key), &recording->path, error) &&
           (!options || recorded_options_decode(recording->arena, options, &recording->options, error));
}

static bool parse_lines(struct recording_parser *parser, struct jsonl_reader *reader, struct source_location file,
                        GError **error)
{
    const struct recording *recording = parser->recording;
    struct jsonl_line line;
    enum read_status status;
    while ((status = jsonl_reader_read_line(reader, true, &line, error)) == READ_STATUS_READY)
        if (!parse_line(parser, line.map, error))
            return false;
    if (status == READ_STATUS_FAILED)
        return false;
    if (recording->frames->len == 0)
        return error_set_at(error, file, "the recording is truncated before its first frame");
    return parser->requested_branch <= recording->branch_count ||
           error_set_at(error, file, "there is no future %d; the last is %d", parser->requested_branch,
                        recording->branch_count);
}

/* The directories above the source's need a name that no embedded path is likely to use. */
static const char *choose_directory(const struct recording_parser *parser, const char *path)
{
    g_autoptr(GString) directory = g_string_new(path);
    for (size_t i = 0; i < parser->max_parent_depth; i++)
        g_string_append(directory, "/(source)");
    return arena_strndup(parser->recording->arena, directory->str, directory->len);
}

static void add_to_vfs(struct embedded_file *embedded, struct vfs *vfs, const char *directory)
{
    g_autofree char *path = g_build_filename(directory, embedded->path, nullptr);
    g_autofree char *link_directory =
        embedded->link_directory ? g_build_filename(directory, embedded->link_directory, nullptr) : nullptr;
    g_autoptr(GBytes) bytes = embedded->bytes ? g_string_free_to_bytes(g_steal_pointer(&embedded->bytes)) : nullptr;
    if (link_directory)
        vfs_add_link(vfs, link_directory, embedded->link_text, path);
    else
        vfs_add_file(vfs, path, bytes);
}

static void clear_embedded_file(void *data)
{
    struct embedded_file *embedded = data;
    if (embedded->bytes)
        g_string_free(embedded->bytes, TRUE);
}

bool recording_check_options(const struct source_options *options, GError **error)
{
    return !options->keys || error_set(error, "--keys cannot be used with a recording, which has its own input");
}

bool recording_copy_inputs(const struct recording *recording, struct source *source, GError **error)
{
    const struct input_span inputs = input_log_get_entries(recording->inputs);
    input_log_truncate(source->input_log, 0);
    if (inputs.count && !source->ops->check_input)
        return error_set_at(error, (struct source_location){.file = source->path},
                            "the recording has input, but this source accepts none");
    for (size_t i = 0; i < inputs.count; i++) {
        if (!source->ops->check_input(source, inputs.items[i].text, error)) {
            g_prefix_error(error, "the recorded input of frame %d: ", inputs.items[i].frame);
            return false;
        }
        input_log_add(source->input_log, inputs.items[i].frame, inputs.items[i].text);
    }
    return true;
}

/* Fails if the user's `options` select other atoms than were recorded. */
static bool finish_resolved_source(const struct recording *recording, const struct source_options *options,
                                   GError **error)
{
    struct source *source = recording->source;
    if (!resolved_finish(source, (int)recording->frames->len, error))
        return false;
    /* The frames do not depend on the input, but a recording of them must retain it. */
    const struct input_span inputs = input_log_get_entries(recording->inputs);
    for (size_t i = 0; i < inputs.count; i++)
        input_log_add(source->input_log, inputs.items[i].frame, inputs.items[i].text);
    struct source_options recorded = recording->options;
    if (!recorded.view.level && source->world.traits.is_screen_entire_level)
        recorded.view.level = source->level;
    const char *option = recorded_options_find_conflict(&recorded, options);
    return !option || error_set_at(error, (struct source_location){.file = source->path},
                                   "the recording contains only what was drawn, so --%s cannot be changed; "
                                   "record the source with that option",
                                   option);
}

static bool open_embedded_source(const struct recording_parser *parser, const char *path, struct source_options options,
                                 GError **error)
{
    struct recording *recording = parser->recording;
    const char *directory = choose_directory(parser, path);
    options.context.vfs = vfs_create_in_memory();
    for (guint i = 0; i < parser->embedded_files->len; i++)
        add_to_vfs(&g_array_index(parser->embedded_files, struct embedded_file, i), options.context.vfs, directory);
    options.context.shared_project_source = nullptr;
    options.feed.follow = options.feed.is_live = false;
    options.feed.as_session = parser->is_feed;
    options.branch = 0;
    recorded_options_apply(recording->arena, &recording->options, directory, &options);
    recording->options = options;
    recording->path = recorded_path_resolve(recording->arena, directory, recording->path);
    recording->source = source_open(recording->path, &options, error);
    vfs_unref(options.context.vfs);
    return recording->source && recording_copy_inputs(recording, recording->source, error);
}

struct recording *recording_open(const char *path, const struct recording_header *header,
                                 const struct source_options *options, GError **error)
{
    const struct source_location file = {.file = path};
    g_autoptr(GArray) embedded_files = g_array_new(FALSE, FALSE, sizeof(struct embedded_file));
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    struct recording *recording = g_new(struct recording, 1);
    *recording = (struct recording){.arena = arena_create(),
                                    .frames = g_array_new(FALSE, FALSE, sizeof(struct recorded_frame)),
                                    .inputs = input_log_create(),
                                    .branch = 1,
                                    .branch_count = 1};
    recording->edits = arena_alloc(recording->arena, sizeof *recording->edits);
    struct recording_parser parser = {.recording = recording,
                                      .requested_branch = options->branch,
                                      .embedded_files = embedded_files,
                                      .by_path = by_path};
    g_array_set_clear_func(embedded_files, clear_embedded_file);
    async_reader_stop_following(jsonl_reader_get_input(header->reader));
    if (!parse_header(&parser, header->map, error) || !parse_lines(&parser, header->reader, file, error) ||
        !recording_check_options(options, error) ||
        !(recording->source ? finish_resolved_source(recording, options, error)
                            : open_embedded_source(&parser, path, *options, error))) {
        recording_destroy(recording);
        return nullptr;
    }
    struct source *source = recording->source;
    const int last_frame = MIN(source->frame_count, (int)recording->frames->len) - 1;
    recording->original_path = source->path;
    source->path = g_strdup(path);
    source->initial_frame = MIN(source->initial_frame, last_frame);
    if (recording->branch_count > 1)
        warnings_add(source->warnings, "other futures", file,
                     "this is future %d of the %d in the recording; --future opens another", recording->branch,
                     recording->branch_count);
    jsonl_reader_warn_if_truncated(header->reader, last_frame, source->warnings);
    return recording;
}

void recording_destroy(struct recording *recording)
{
    source_close(recording->source);
    g_free(recording->original_path);
    input_log_destroy(recording->inputs);
    g_array_unref(recording->frames);
    arena_destroy(recording->arena);
    g_free(recording);
}
