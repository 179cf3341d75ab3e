#include "tests/fuzz/targets.h"

#include "engine/dm/load.h"
#include "engine/query/search/frame_search.h"
#include "tests/fuzz/dm_program.h"
#include "tests/fuzz/pipeline.h"

#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define BASE_DIRECTORY "/base/"

struct fuzz_context {
    const struct fuzz_target *target;
    GHashTable *base_files;
    struct vfs *vfs;
    GString *input;
    unsigned selector;
};

struct fuzz_target {
    const char *name;
    const char *file;   /* the base file that the input replaces */
    const char *source; /* the file to open */
    bool (*run)(struct fuzz_context *context);
};

const char *const FUZZ_AGI_FILES[] = {"game2/vol.0",   "game2/LOGDIR", "game2/Words.Tok", "game2/object", "game3/tgDIR",
                                      "game3/TGvol.0", nullptr};

/* If `name` is added more than once, its first contents are retained. */
static void add_file(struct fuzz_context *context, const char *name, GBytes *bytes)
{
    g_autofree char *path = g_strconcat(BASE_DIRECTORY, name, nullptr);
    vfs_add_file(context->vfs, path, bytes);
}

static void add_text(struct fuzz_context *context, const char *name, const GString *text)
{
    g_autoptr(GBytes) bytes = g_bytes_new_take(g_memdup2(text->str, text->len + 1), text->len);
    add_file(context, name, bytes);
}

static struct timeline *open_timeline(struct fuzz_context *context, const char *name, const char *keys)
{
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, context->base_files);
    for (void *file, *bytes; g_hash_table_iter_next(&entries, &file, &bytes);)
        add_file(context, file, bytes);
    GError *error = nullptr;
    g_autofree char *path = g_strconcat(BASE_DIRECTORY, name, nullptr);
    struct source *source =
        source_open(path, &(struct source_options){.context.vfs = context->vfs, .keys = keys}, &error);
    return pipeline_check_result(source, &error) ? timeline_create(source) : nullptr;
}

/* Takes ownership of `timeline`, which may be null. */
static bool run_timeline(const struct fuzz_context *context, struct timeline *timeline)
{
    if (!timeline)
        return false;
    pipeline_run(timeline, context->selector);
    timeline_destroy(timeline);
    return true;
}

static bool run_file(struct fuzz_context *context)
{
    add_text(context, context->target->file, context->input);
    return run_timeline(context, open_timeline(context, context->target->source, nullptr));
}

/* A recording cannot be opened from an in-memory VFS, so it is written to a temporary file. */
static bool run_session(struct fuzz_context *context)
{
    if (!g_strstr_len(context->input->str, -1, "\"recording\""))
        return run_file(context);
    GError *error = nullptr;
    g_autofree char *path = nullptr;
    const int descriptor = g_file_open_tmp("spritescope-fuzz-XXXXXX.session", &path, nullptr);
    const ssize_t written_size = write(descriptor, context->input->str, context->input->len);
    g_assert_true(written_size == (ssize_t)context->input->len);
    close(descriptor);
    struct timeline *timeline = timeline_open_unedited(path, &(struct source_options){}, &error);
    unlink(path);
    if (error && strcmp(context->target->name, "resolved") == 0)
        g_assert_true(g_str_has_prefix(error->message, path));
    return pipeline_check_result(timeline, &error) && run_timeline(context, timeline);
}

/* Without this, a mutated chunk would be rejected at its checksum. */
static void recompute_checksums(GString *png)
{
    enum { SIGNATURE_SIZE = 8, FIELD_SIZE = 4, CHUNK_OVERHEAD = 3 * FIELD_SIZE };
    for (size_t offset = SIGNATURE_SIZE; offset + CHUNK_OVERHEAD <= png->len;) {
        guint32 field;
        memcpy(&field, png->str + offset, FIELD_SIZE);
        const size_t length = GUINT32_FROM_BE(field);
        if (length > png->len - offset - CHUNK_OVERHEAD)
            return;
        field = GUINT32_TO_BE(crc32_z(0, (const Bytef *)png->str + offset + FIELD_SIZE, FIELD_SIZE + length));
        offset += CHUNK_OVERHEAD + length;
        memcpy(png->str + offset - FIELD_SIZE, &field, FIELD_SIZE);
    }
}

static bool run_icon(struct fuzz_context *context)
{
    if (g_str_has_prefix(context->input->str, "\x89PNG"))
        recompute_checksums(context->input);
    return run_file(context);
}

/* Stores resource 1 of `kind` alone in a second volume, so that it may have any length. */
static void add_resource(struct fuzz_context *context, unsigned kind)
{
    static const char *const DIRECTORIES[] = {"game2/LOGDIR", "game2/picdir", "game2/ViewDir"};
    enum { ENTRY_SIZE = 3 };
    const size_t length = MIN(context->input->len, UINT16_MAX);
    const char header[] = {0x12, 0x34, 1, (char)length, (char)(length >> 8)};
    add_text(context, "game2/vol.1", g_string_prepend_len(context->input, header, sizeof header));
    size_t size;
    const char *entries = g_bytes_get_data(g_hash_table_lookup(context->base_files, DIRECTORIES[kind]), &size);
    g_autoptr(GString) directory = g_string_new_len(entries, (gssize)size);
    add_text(context, DIRECTORIES[kind], g_string_overwrite_len(directory, ENTRY_SIZE, "\x10\0\0", ENTRY_SIZE));
}

static bool run_agi(struct fuzz_context *context)
{
    const unsigned part = (uint8_t)context->input->str[0] % (FUZZ_AGI_FILE + G_N_ELEMENTS(FUZZ_AGI_FILES) - 1);
    const char *file = part < FUZZ_AGI_FILE ? "game2/" : FUZZ_AGI_FILES[part - FUZZ_AGI_FILE];
    g_string_erase(context->input, 0, context->input->len > 0);
    if (part < FUZZ_AGI_FILE)
        add_resource(context, part);
    else
        add_text(context, file, context->input);
    g_autofree char *game = g_path_get_dirname(file);
    return run_timeline(context, open_timeline(context, game, "2:right,3:\"look the tree\",4:f3"));
}

static bool run_frame_search(struct timeline *timeline, const char *text)
{
    GError *error = nullptr;
    g_autoptr(watch_condition_type) condition = watch_condition_parse(timeline_get_world(timeline), text, &error);
    if (!pipeline_check_result(condition, &error))
        return false;
    struct frame_search *search = frame_search_create(timeline, condition, 0, 2);
    enum search_status status = SEARCH_RUNNING;
    while (status == SEARCH_RUNNING)
        status = frame_search_step(search, &error);
    frame_search_destroy(search);
    return pipeline_check_result(status != SEARCH_FAILED, &error);
}

/* The first line is a condition; each other line is an edit in the syntax of --set. */
static bool run_condition(struct fuzz_context *context)
{
    enum { MAX_LINES = 5 };
    g_auto(GStrv) lines = g_strsplit(context->input->str, "\n", MAX_LINES);
    if (!lines[0])
        return false;
    struct timeline *timeline = open_timeline(context, context->target->source, nullptr);
    g_assert_nonnull(timeline);
    bool is_accepted = true;
    for (char **edit = lines + 1; *edit; edit++) {
        GError *error = nullptr;
        is_accepted &= pipeline_check_result(timeline_add_edit(timeline, *edit, &error), &error);
    }
    if (lines[1] && is_accepted)
        pipeline_run(timeline, context->selector);
    is_accepted &= run_frame_search(timeline, lines[0]);
    timeline_destroy(timeline);
    return is_accepted;
}

/* Parses every declaration and every body. */
static bool run_parser(struct fuzz_context *context)
{
    add_text(context, context->target->file, context->input);
    GError *error = nullptr;
    g_autoptr(warnings_type) warnings = warnings_create();
    g_autoptr(arena_type) arena = arena_create();
    g_autofree char *path = g_strconcat(BASE_DIRECTORY, context->target->file, nullptr);
    g_autoptr(dm_program_type) program =
        dm_program_load(&(struct dm_load_options){.path = path, .vfs = context->vfs, .warnings = warnings}, &error);
    if (!pipeline_check_result(program, &error))
        return false;
    bool is_accepted = !dm_program_get_errors(program)[0];
    for (uint32_t i = 0; i < dm_program_get_proc_count(program); i++)
        is_accepted &= pipeline_check_result(
            dm_program_parse_body(program, dm_program_get_proc(program, i), arena, &error), &error);
    return is_accepted;
}

static bool run_dm_program(struct fuzz_context *context, bool should_run)
{
    add_text(context, context->target->file, context->input);
    g_autofree char *path = g_strconcat(BASE_DIRECTORY, context->target->file, nullptr);
    return fuzz_run_dm_program(context->vfs, path, should_run);
}

static bool run_compiler(struct fuzz_context *context)
{
    return run_dm_program(context, false);
}

static bool run_vm(struct fuzz_context *context)
{
    return run_dm_program(context, true);
}

static const struct fuzz_target TARGETS[] = {
    {"yaml", "scene.yaml", "scene.yaml", run_file},
    {"json", "scene.json", "scene.json", run_file},
    {"session", "feed.session", "feed.session", run_session},
    {"resolved", "feed.session", "feed.session", run_session},
    {"dm", "types.dm", "level.dmm", run_file},
    {"parser", "syntax.dm", nullptr, run_parser},
    {"compiler", "program.dm", nullptr, run_compiler},
    {"vm", "program.dm", nullptr, run_vm},
    {"map", "level.dmm", "level.dmm", run_file},
    {"icon", "art.dmi", "art.dmi", run_icon},
    {"agi", nullptr, nullptr, run_agi},
    {"round", "round.demo", "round.demo", run_file},
    {"condition", nullptr, "scene.yaml", run_condition},
};

const struct fuzz_target *fuzz_target_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TARGETS); i++)
        if (g_strcmp0(TARGETS[i].name, name) == 0)
            return &TARGETS[i];
    return nullptr;
}

static void read_recursively(const char *root, const char *directory, GHashTable *table)
{
    g_autofree char *directory_path = g_build_filename(root, directory, nullptr);
    g_auto(GStrv) names = vfs_list_directory(nullptr, directory_path);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(directory_path, *name, nullptr);
        g_autofree char *key = g_build_filename(directory, *name, nullptr);
        if (vfs_get_file_kind(nullptr, path) == FILE_DIRECTORY)
            read_recursively(root, key, table);
        else
            g_hash_table_insert(table, g_steal_pointer(&key), vfs_load_file(nullptr, path, LIMIT_TEXT_BYTES));
    }
}

GHashTable *fuzz_read_directory(const char *directory)
{
    GHashTable *table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    read_recursively(directory, "", table);
    return table;
}

bool fuzz_run_input(const struct fuzz_target *target, GHashTable *base_files, const uint8_t *data, size_t size)
{
    g_autoptr(GString) input = g_string_new_len((const char *)data, (gssize)size);
    struct fuzz_context context = {.target = target,
                                   .base_files = base_files,
                                   .vfs = vfs_create_in_memory(),
                                   .input = input,
                                   .selector = (unsigned)crc32_z(0, data, size)};
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    const bool is_accepted = target->run(&context);
    vfs_unref(context.vfs);
    return is_accepted;
}
