#include "engine/source/round/round.h"

#include "engine/base/decompress.h"
#include "engine/base/path.h"
#include "engine/source/output_guard.h"
#include "engine/source/round/formats/demo_readers.h"
#include "engine/source/round/round_private.h"

#include <string.h>

enum round_format { FORMAT_NONE, FORMAT_BINARY, FORMAT_TEXT };
enum { MAGIC_SIZE = sizeof TEXT_DEMO_BOM TEXT_DEMO_MAGIC };

static enum round_format detect_format(const uint8_t *bytes, size_t length)
{
    char start[MAGIC_SIZE] = "";
    memcpy(start, bytes, MIN(length, sizeof start - 1));
    if ((uint8_t)start[0] == BINARY_DEMO_MAGIC)
        return FORMAT_BINARY;
    return g_str_has_prefix(start, TEXT_DEMO_MAGIC) || g_str_has_prefix(start, TEXT_DEMO_BOM TEXT_DEMO_MAGIC)
               ? FORMAT_TEXT
               : FORMAT_NONE;
}

bool is_round_file(struct vfs *vfs, const char *path)
{
    g_autoptr(GBytes) compressed = vfs_load_file(vfs, path, LIMIT_ROUND_BYTES);
    if (!compressed)
        return false;
    uint8_t start[MAGIC_SIZE] = {};
    struct decompress_buffers buffers = {.output = start, .output_remaining = sizeof start};
    buffers.input = g_bytes_get_data(compressed, &buffers.input_remaining);
    struct decompressor *decompressor = decompressor_create();
    decompressor_run(decompressor, &buffers, nullptr);
    decompressor_destroy(decompressor);
    return detect_format(start, sizeof start) != FORMAT_NONE;
}

static bool read_detected_format(const struct round *round, struct decompress_stream *stream, GError **error)
{
    const char *path = round->source.path;
    size_t available;
    const uint8_t *start = decompress_stream_peek(stream, MAGIC_SIZE, &available);
    const enum round_format format = detect_format(start, available);
    if (format == FORMAT_NONE)
        return error_set_at(error, (struct source_location){.file = path},
                            "byte 0: the file is not a round, which starts with the byte CB or with "
                            "'" TEXT_DEMO_MAGIC "1' in UTF-8");
    return (format == FORMAT_BINARY ? binary_demo_read : text_demo_read)(round->demo, stream, path, error);
}

static bool read_stream(const struct round *round, struct decompress_stream *stream, GError **error)
{
    const struct source_location file = {.file = round->source.path};
    g_autoptr(GError) read_error = nullptr;
    const bool succeeded = read_detected_format(round, stream, &read_error);
    const size_t end = decompress_stream_get_offset(stream);
    size_t remaining;
    decompress_stream_peek(stream, 0, &remaining);
    if (decompress_stream_get_error(stream))
        return error_set_at(error, file, "%s", decompress_stream_get_error(stream));
    if (!succeeded) {
        g_propagate_error(error, g_steal_pointer(&read_error));
        return false;
    }
    if (round->demo->level_count == 0)
        return error_set_at(error, file, "byte %zu: the round ends before the map size is set", end);
    if (decompress_stream_is_truncated(stream) || remaining > 0)
        warnings_add_problem(round->source.warnings, LOAD_TRUNCATED, "round", file,
                             "the round is truncated; it is shown up to byte %zu, in frame %d", end,
                             round->demo->frame);
    return true;
}

static bool read_file(const struct round *round, GError **error)
{
    g_autoptr(GBytes) compressed = vfs_read_file(round->source.vfs, round->source.path, LIMIT_ROUND_BYTES, error);
    if (!compressed)
        return false;
    struct decompress_stream *stream = decompress_stream_open(compressed);
    const bool succeeded = read_stream(round, stream, error);
    decompress_stream_close(stream);
    return succeeded;
}

static bool seek_round(struct source *source, int frame, [[maybe_unused]] GError **error)
{
    struct round *round = (struct round *)source;
    demo_seek(round->demo, frame);
    round_update_camera(round);
    return true;
}

static void limit_view(struct source *source, bool is_limited)
{
    struct round *round = (struct round *)source;
    round->is_view_limited = is_limited;
    round_update_camera(round);
}

static int find_frame_at_time(const struct source *source, double time)
{
    return demo_find_frame_at_time(((const struct round *)source)->demo, time);
}

static void close_round(struct source *source)
{
    struct round *round = (struct round *)source;
    client_clear(&round->client);
    appearance_cache_destroy(round->appearance_cache);
    g_clear_pointer(&round->masters, g_array_unref);
    g_array_unref(round->screen);
    g_hash_table_unref(round->child_list_cache);
    demo_destroy(round->demo);
}

static bool references_image(const struct source *source, const char *path)
{
    const GPtrArray *resources = ((const struct round *)source)->demo->resources;
    for (guint i = 0; i < resources->len; i++) {
        const struct demo_resource *resource = resources->pdata[i];
        if (resource && resource->path && path_has_extension(resource->path, ".png") &&
            source_is_icon_at_path(source, resource->path, nullptr, path))
            return true;
    }
    return false;
}

static const struct source_ops source_ops = {.close = close_round,
                                             .seek = seek_round,
                                             .references_image = references_image,
                                             .option_group = OPTION_GROUP_ROUND,
                                             .limit_view = limit_view,
                                             .get_frame_at_time = find_frame_at_time};

static const struct world_ops world_ops = {.get_atom = round_get_atom,
                                           .query_roots = round_query_roots,
                                           .query_turf_contents = round_query_turf_contents,

                                           .format_name = round_append_name,
                                           .find_by_name = round_find_atoms,
                                           .get_origin = round_find_origin,
                                           .get_notes = round_add_notes};

static struct round *round_create(const char *path, struct vfs *vfs)
{
    g_autofree char *absolute_path = g_canonicalize_filename(path, nullptr);
    g_autofree char *directory = g_path_get_dirname(absolute_path);
    g_autofree char *name = g_path_get_basename(absolute_path);
    struct source *source = source_create(sizeof(struct round), &source_ops, path, directory, vfs);
    struct round *round = (struct round *)source;
    round->file_name = intern_string(source->pool, name);
    round->demo = demo_create(source->pool);
    round->screen = g_array_new(FALSE, FALSE, sizeof(atom_id));
    round->child_list_cache = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    source->frame_duration_ds = source->world.settings.map.tick_lag = 0.5F;
    source->world.ops = &world_ops;
    source->world.context = round;
    source->world.vars.is_lenient = true;
    source->world.traits = ROUND_TRAITS;
    return round;
}

static bool choose_icon_directory(const struct source *source, const char *directory, GError **error)
{
    if (directory && vfs_get_file_kind(source->vfs, directory) != FILE_DIRECTORY)
        return error_set_at(error, (struct source_location){.file = directory},
                            "is not a directory; --icons expects the directory that contains the game's icons/");
    icon_cache_add_directory(source->icons, directory ? directory : source->directory);
    g_autofree char *adjacent_icons = g_build_filename(source->directory, "icons", nullptr);
    if (!directory && vfs_get_file_kind(source->vfs, adjacent_icons) != FILE_DIRECTORY)
        warnings_add(source->warnings, "icon warnings", (struct source_location){.file = source->path},
                     "a round contains few of its icons; specify the game's directory with --icons");
    return true;
}

static bool load_round(struct round *round, const struct source_options *options, GError **error)
{
    struct source *source = &round->source;
    if (!choose_icon_directory(source, options->round.icons, error))
        return false;
    round->masters = plane_masters_read(source, options->round.masters, error);
    if (!round->masters || !read_file(round, error))
        return false;
    round->appearance_cache = appearance_cache_create(source, round->demo, round->masters);
    source->frame_count = demo_get_frame_count(round->demo);
    source->level_count = round->demo->level_count;
    return round_init_viewer(round, options, error);
}

struct source *round_open(const char *path, const struct source_options *options, GError **error)
{
    struct round *round = round_create(path, options->context.vfs);
    if (load_round(round, options, error))
        return &round->source;
    source_close(&round->source);
    return nullptr;
}

bool source_is_round(const struct source *source)
{
    return source->ops == &source_ops;
}
