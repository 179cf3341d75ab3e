#include "engine/source/scene/feed/feed.h"

#include "engine/source/scene/event_parser.h"
#include "engine/source/scene/feed/art_history.h"
#include "engine/source/scene/feed/atom_parse_cache.h"
#include "engine/source/scene/feed/atom_revisions.h"
#include "engine/source/scene/feed/frame_differences.h"
#include "engine/source/scene/feed/frame_splitter.h"
#include "engine/source/scene/feed/live_art.h"
#include "engine/source/scene/limit_checker.h"
#include "engine/source/scene/scene_ids.h"
#include "engine/source/scene/scene_private.h"

#include <string.h>
#include <unistd.h>

/* Reading this much text takes a few milliseconds, after which control returns to the debugger. */
enum { MAX_BYTES_PER_READ = 128 << 10 };
enum { DEFAULT_CAPTURE_MEMORY_MIB = 2048 };

/* How many deleted atoms keep their slots. The debugger also has checkpoints of each slot. */
enum { MAX_DELETED_IN_DEBUGGER = 10'000, MAX_DELETED_IN_BATCH = 250'000 };

struct feed {
    struct scene scene;
    struct world_ops world_ops;
    struct jsonl_reader *line_reader;     /* null after the input ends */
    struct scene_parser *parser;          /* null after the input ends */
    struct atom_parse_cache *parse_cache; /* null after the input ends */
    struct change_log *log;
    struct atom_revisions *revisions;
    struct live_art *art; /* null unless image files may change during the feed */
    GBytes *differences;  /* from frame_differences_load */

    struct jsonl_line line; /* the line being parsed */
    GArray *atom_spans;     /* struct atom_json_span: the unparsed atoms of `line` */
    uint32_t line_number;   /* of the last line that was read */
    /* struct feed_log_entry: the line's changes, buffered until all of it is valid. */
    GArray *pending;
    atom_id declared_slot_count; /* the number of slots declared to the simulation */
    int scene_frame_count;       /* as set by the first line */
    bool has_frame_count;        /* from a `frames` key, rather than the default */
    bool has_first_frame;        /* `initial_frame` is set */
    GString *uncaptured_text;    /* not yet passed to the vfs; null if the vfs is not capturing */
    size_t captured_size;
    uint64_t max_memory_mib; /* of the process, above which reading stops; 0 for no limit */
    bool is_capture_truncated;
};

static struct feed *feed_from_world(void *world)
{
    return (struct feed *)((char *)world - offsetof(struct feed, scene.world));
}

static void query_roots(void *context, struct rect area, unsigned filter, GArray *roots)
{
    const guint first_index = roots->len;
    /* Every frame of an animation is a sprite of its own, so most draw calls that a game has made are absent. */
    const struct scene *scene = &feed_from_world(context)->scene;
    if (scene->source.world.traits.has_draw_calls && scene->world.omits_absent_atoms)
        filter |= ROOT_FILTER_LIVE;
    scene_world_ops.query_roots(context, area, filter, roots);
    if (roots->len > first_index)
        atom_revisions_sort_roots(feed_from_world(context)->revisions, &g_array_index(roots, atom_id, first_index),
                                  roots->len - first_index);
}

static bool complete_origin(void *context, atom_id id, enum var var, struct origin *origin)
{
    if (origin->frame != ORIGIN_DEFERRED)
        return false;
    atom_revisions_complete_origin(feed_from_world(context)->revisions, id, var, origin);
    return true;
}

static void append_notes(void *context, [[maybe_unused]] atom_id id, GArray *notes)
{
    const struct feed *feed = feed_from_world(context);
    const struct source_note note = {"differs", frame_differences_find(&feed->scene.source, feed->differences)};
    if (note.text)
        g_array_append_val(notes, note);
}

static const struct sim_event *provide_event(void *context)
{
    struct feed *feed = context;
    const struct feed_log_entry *entry = change_log_read_next(feed->log);
    if (entry)
        atom_revisions_apply_entry(feed->revisions, entry);
    return entry ? &entry->change : nullptr;
}

static void select_picture(struct feed *feed)
{
    struct world *world = &feed->scene.source.world;
    if (feed->art)
        world->background = live_art_get_picture(feed->art, world->frame);
}

static bool rewind_feed(struct source *source, [[maybe_unused]] GError **error)
{
    struct feed *feed = (struct feed *)source;
    atom_revisions_rewind(feed->revisions);
    change_log_seek(feed->log, 0);
    sim_rewind(feed->scene.sim);
    select_picture(feed);
    return true;
}

static bool step_feed(struct source *source, [[maybe_unused]] GError **error)
{
    struct feed *feed = (struct feed *)source;
    change_log_seek(feed->log, source->world.frame + 1);
    sim_step(feed->scene.sim);
    select_picture(feed);
    return true;
}

static void skip_idle_frames(struct source *source, int last_frame)
{
    struct feed *feed = (struct feed *)source;
    change_log_seek(feed->log, source->world.frame + 1);
    sim_skip_idle_frames(feed->scene.sim, MIN(last_frame, change_log_peek_frame(feed->log) - 1));
    select_picture(feed);
}

static size_t get_shared_snapshot_size(const struct source *source)
{
    const struct feed *feed = (const struct feed *)source;
    return sim_get_snapshot_bytes(feed->scene.sim) + atom_revisions_get_saved_size(feed->revisions);
}

static GBytes *save_feed(const struct source *source)
{
    const struct feed *feed = (const struct feed *)source;
    return atom_revisions_save(feed->revisions, sim_save(feed->scene.sim));
}

static void restore_feed(struct source *source, GBytes *saved)
{
    struct feed *feed = (struct feed *)source;
    sim_restore(feed->scene.sim, atom_revisions_restore(feed->revisions, saved));
    select_picture(feed);
}

static void queue_change(void *context, const struct sim_event *change)
{
    struct feed *feed = context;
    struct feed_log_entry entry = {*change, feed->line_number, feed->parser->defers_origins};
    /* A reused slot takes its position in the generation order, and its origins, from its new atom. */
    if (change->kind == SIM_EVENT_SET_ATOM && change->slot == feed->parser->recycled_slot) {
        entry.is_redeclared = true;
        feed->parser->recycled_slot = NO_ATOM;
    }
    /* Another spelling of a file's name still opens its first version. */
    if (feed->art && (change->kind == SIM_EVENT_SET_ATOM || change->kind == SIM_EVENT_SET_VARS))
        entry.change.atom.appearance = live_art_update_appearance(feed->art, change->atom.appearance);
    g_array_append_val(feed->pending, entry);
}

static void declare_slot(struct feed *feed, const struct feed_log_entry *entry)
{
    sim_declare_atom(feed->scene.sim, &entry->change);
    atom_revisions_declare_slot(feed->revisions, entry);
}

/* A slot that is only forward-declared, or was created by an invalid line, must still contain an
 * atom. */
static void fill_new_slots(struct feed *feed)
{
    const struct appearance blank = appearance_make_default(OBJ_LAYER);
    for (; feed->declared_slot_count < feed->scene.symbols.slots->len; feed->declared_slot_count++) {
        const struct sim_event put_change = {.frame = feed->parser->frame,
                                             .slot = feed->declared_slot_count,
                                             .atom =
                                                 atom_make_default(appearance_intern(feed->scene.source.pool, &blank))};
        declare_slot(feed, &(struct feed_log_entry){.change = put_change});
    }
}

static void log_pending_changes(struct feed *feed)
{
    for (guint i = 0; i < feed->pending->len; i++) {
        const struct feed_log_entry *entry = &g_array_index(feed->pending, struct feed_log_entry, i);
        if (entry->change.kind == SIM_EVENT_SET_ATOM && !atom_revisions_has_slot(feed->revisions, entry->change.slot))
            declare_slot(feed, entry);
        change_log_append(feed->log, entry);
    }
    g_array_set_size(feed->pending, 0);
}

static void poll_art(struct feed *feed)
{
    if (feed->art && live_art_poll(feed->art, feed->parser, feed->line_number))
        log_pending_changes(feed);
}

/* Commits the line's changes if `succeeded` is true, and returns `succeeded`. */
static bool finish_line(struct feed *feed, bool succeeded)
{
    fill_new_slots(feed);
    if (!succeeded)
        g_array_set_size(feed->pending, 0);
    log_pending_changes(feed);
    if (succeeded)
        feed->scene.source.frame_count = MIN(feed->parser->frame, SOURCE_UNBOUNDED_FRAME_COUNT - 2) + 1;
    if (succeeded && feed->uncaptured_text)
        g_string_append_len(feed->uncaptured_text, feed->line.text, (gssize)feed->line.length);
    return succeeded;
}

/* Captures the text as a file in the source's directory, even if the feed is not a file there. */
static void capture_text(struct feed *feed)
{
    const struct source *source = &feed->scene.source;
    if (!feed->uncaptured_text || !feed->uncaptured_text->len)
        return;
    g_autofree char *name = g_path_get_basename(source->path);
    g_autofree char *path = g_build_filename(source->directory, name, nullptr);
    g_autoptr(GBytes) chunk = g_bytes_new(feed->uncaptured_text->str, feed->uncaptured_text->len);
    vfs_add_chunk(source->vfs, path, chunk);
    feed->captured_size += feed->uncaptured_text->len;
    g_string_truncate(feed->uncaptured_text, 0);
}

/* An id may be referred to before the line that declares it, and truncation may have removed that
 * line. */
static bool check_ids(struct feed *feed, GError **error)
{
    const bool may_be_truncated =
        jsonl_reader_is_truncated(feed->line_reader) || !jsonl_reader_get_input(feed->line_reader);
    return scene_ids_validate(feed->parser, may_be_truncated ? nullptr : error) || may_be_truncated;
}

static bool finish_feed(struct feed *feed, GError **error)
{
    struct source *source = &feed->scene.source;
    jsonl_reader_warn_if_truncated(feed->line_reader, source->frame_count - 1, source->warnings);
    if (!jsonl_reader_is_truncated(feed->line_reader) && (feed->has_frame_count || !feed->parser->full_frame_serial))
        source->frame_count = MAX(source->frame_count, feed->scene_frame_count);
    return check_ids(feed, error) && limit_checker_check_roots(feed->parser->limit_checker, error);
}

static void stop_reading(struct feed *feed)
{
    g_clear_pointer(&feed->line_reader, jsonl_reader_close);
    g_clear_pointer(&feed->parse_cache, atom_parse_cache_destroy);
    g_clear_pointer(&feed->parser, scene_parser_destroy);
}

static bool parse_deferred_roots(void *context, GError **error)
{
    const struct feed *feed = context;
    return atom_parse_cache_parse_roots(feed->parse_cache, feed->line.arena, feed->atom_spans, error);
}

static bool parse_line(struct feed *feed, GError **error)
{
    feed->line_number = feed->line.map->location.line;
    const struct document_value *icons = document_value_lookup(feed->line.map, "icons");
    if (icons && icons->count > 0)
        atom_parse_cache_clear(feed->parse_cache);
    feed->parser->deferred_roots =
        (struct root_parser){feed->line.is_custom_parsed ? parse_deferred_roots : nullptr, feed};
    if (!finish_line(feed, scene_parse_feed_line(feed->parser, feed->line.map, error)))
        return false;
    if (!feed->has_first_frame)
        feed->scene.source.initial_frame = feed->parser->frame;
    feed->has_first_frame = true;
    return true;
}

static uint64_t get_capture_memory_limit_mib(void)
{
    const char *text = g_getenv("SPRITESCOPE_CAPTURE_MEMORY");
    const uint64_t limit_mib = text ? g_ascii_strtoull(text, nullptr, 10) : 0;
    return limit_mib ? limit_mib : DEFAULT_CAPTURE_MEMORY_MIB;
}

/* Every frame stays in memory, and a game may run indefinitely. */
static bool check_memory(const struct feed *feed, GError **error)
{
    g_autofree char *statistics = nullptr;
    if (!feed->max_memory_mib || !feed->has_first_frame ||
        !g_file_get_contents("/proc/self/statm", &statistics, nullptr, nullptr))
        return true;
    const uint64_t resident_pages = g_ascii_strtoull(statistics + strcspn(statistics, " "), nullptr, 10);
    return resident_pages * (uint64_t)sysconf(_SC_PAGESIZE) >> 20 < feed->max_memory_mib ||
           error_set_code(error, ERROR_LIMIT_EXCEEDED, NO_LOCATION,
                          "the capture stopped after frame %d, at the memory limit of %" G_GUINT64_FORMAT
                          " MiB; SPRITESCOPE_CAPTURE_MEMORY sets it",
                          feed->scene.source.frame_count - 1, feed->max_memory_mib);
}

static bool read_more(struct source *source, bool should_block, int *first_changed_frame, GError **error)
{
    struct feed *feed = (struct feed *)source;
    enum read_status status = READ_STATUS_READY;
    size_t line_count = 0;
    for (size_t bytes_read = 0; bytes_read < MAX_BYTES_PER_READ; bytes_read += feed->line.length) {
        status = jsonl_reader_read_line(feed->line_reader, should_block && bytes_read == 0, &feed->line, error);
        if (status != READ_STATUS_READY)
            break;
        if (!parse_line(feed, error)) {
            status = READ_STATUS_FAILED;
            break;
        }
        *first_changed_frame = MIN(*first_changed_frame, feed->parser->frame);
        /* Polling the disk after each line would slow down a backlog, so only its first and last
         * lines poll. */
        if (++line_count == 1 || vfs_is_in_memory(source->vfs))
            poll_art(feed);
    }
    if (line_count > 1 && status != READ_STATUS_FAILED)
        poll_art(feed);
    capture_text(feed);
    if ((status == READ_STATUS_READY || status == READ_STATUS_WAITING) && line_count > 0 && !check_memory(feed, error))
        status = READ_STATUS_FAILED;
    if (status == READ_STATUS_READY || status == READ_STATUS_WAITING)
        return true;
    const bool succeeded = status == READ_STATUS_ENDED && finish_feed(feed, error);
    stop_reading(feed);
    return succeeded;
}

static bool is_streaming(const struct source *source)
{
    return ((const struct feed *)source)->line_reader != nullptr;
}

static int get_poll_fd(const struct source *source)
{
    struct async_reader *input = jsonl_reader_get_input(((const struct feed *)source)->line_reader);
    return input ? async_reader_get_fd(input) : -1;
}

static bool is_capture_truncated(const struct source *source)
{
    return ((const struct feed *)source)->is_capture_truncated;
}

static void close_feed(struct source *source)
{
    struct feed *feed = (struct feed *)source;
    stop_reading(feed);
    change_log_destroy(feed->log);
    atom_revisions_destroy(feed->revisions);
    g_clear_pointer(&feed->art, live_art_destroy);
    g_bytes_unref(feed->differences);
    g_array_unref(feed->pending);
    g_array_unref(feed->atom_spans);
    if (feed->uncaptured_text)
        g_string_free(feed->uncaptured_text, TRUE);
    scene_clear(&feed->scene);
}

/* /dev/stdin and a shell's <(game) have no directory that could contain icons. */
static char *get_base_directory(const char *path)
{
    const bool is_descriptor =
        g_str_has_prefix(path, "/dev/fd/") || g_str_has_prefix(path, "/proc/") || !strcmp(path, "/dev/stdin");
    return is_descriptor ? g_strdup(".") : g_path_get_dirname(path);
}

static struct feed *create_feed(const char *path, struct jsonl_reader *line_reader,
                                const struct source_options *options)
{
    static const struct stream_ops stream_ops = {is_streaming, get_poll_fd, read_more, is_capture_truncated,
                                                 frame_differences_append};
    static const struct source_ops ops = {.close = close_feed,
                                          .rewind = rewind_feed,
                                          .step = step_feed,
                                          .save = save_feed,
                                          .restore = restore_feed,
                                          .skip_idle_frames = skip_idle_frames,
                                          .get_shared_snapshot_size = get_shared_snapshot_size,
                                          .stream = &stream_ops};
    struct vfs *vfs = options->context.vfs;
    g_autofree char *directory = get_base_directory(path);
    struct source *source = source_create(sizeof(struct feed), &ops, path, directory, vfs);
    struct feed *feed = (struct feed *)source;
    scene_init(&feed->scene, options);
    sim_set_event_provider(feed->scene.sim, provide_event, feed);
    feed->world_ops = scene_world_ops;
    feed->world_ops.query_roots = query_roots;
    feed->world_ops.get_origin = complete_origin;
    feed->world_ops.get_notes = append_notes;
    feed->differences = frame_differences_load(source);
    source->world.ops = &feed->world_ops;
    feed->line_reader = line_reader;
    feed->max_memory_mib = options->feed.is_capture ? get_capture_memory_limit_mib() : 0;
    feed->scene.symbols.feed_pool = intern_pool_create_bounded();
    feed->parser = scene_parser_create(source, &feed->scene.symbols, feed->scene.sim);
    feed->parser->max_deleted_roots =
        options->scene.omits_absent_atoms ? MAX_DELETED_IN_DEBUGGER : MAX_DELETED_IN_BATCH;
    feed->parser->settings.map.rules = options->feed.uses_byond_rules ? RULES_BYOND : RULES_GENERIC;
    feed->parser->sink = (struct change_sink){queue_change, feed};
    feed->parse_cache = atom_parse_cache_create(feed->parser);
    feed->atom_spans = g_array_new(FALSE, FALSE, sizeof(struct atom_json_span));
    jsonl_reader_set_line_parser(line_reader, frame_split_atoms, feed->atom_spans);
    feed->log = change_log_create();
    feed->revisions = atom_revisions_create();
    feed->pending = g_array_new(FALSE, FALSE, sizeof(struct feed_log_entry));
    feed->uncaptured_text = vfs && !vfs_is_in_memory(vfs) ? g_string_new(nullptr) : nullptr;
    return feed;
}

static const struct document_value *copy_without_item(struct arena *arena, const struct document_value *values,
                                                      size_t count, ptrdiff_t index)
{
    struct document_value *copies = arena_memdup(arena, values, count * sizeof *values);
    memmove(copies + index, copies + index + 1, (count - (size_t)index - 1) * sizeof *values);
    return copies;
}

/* Parses the scene in `line`, after removing the key that only a feed has. */
static bool parse_header(struct feed *feed, const struct jsonl_line *line, GError **error)
{
    struct document_value map = *line->map;
    const struct document_value *immediate = document_value_lookup(&map, "immediate");
    if (immediate) {
        if (g_strcmp0(immediate->text, "true") != 0 && g_strcmp0(immediate->text, "false") != 0)
            return error_set_at(error, immediate->location, "immediate must be true or false");
        feed->scene.source.world.traits.has_draw_calls = g_str_equal(immediate->text, "true");
        map.keys = copy_without_item(line->arena, map.keys, map.count, immediate - map.items);
        map.items = copy_without_item(line->arena, map.items, map.count, immediate - map.items);
        map.count--;
    }
    return scene_parse_document(&feed->scene, feed->parser, &map, error);
}

static bool parse_first_line(struct feed *feed, const struct jsonl_line *line, GError **error)
{
    if (document_value_lookup(line->map, "frame"))
        return error_set_at(error, line->map->location,
                            "the first line of a session is a scene, such as {\"spritescope\": 1}; "
                            "frames come after it");
    feed->line = *line;
    feed->line_number = line->map->location.line;
    feed->has_frame_count = document_value_lookup(line->map, "frames") != nullptr;
    const bool succeeded = parse_header(feed, line, error);
    feed->scene_frame_count = feed->scene.source.frame_count;
    feed->has_first_frame = feed->scene.symbols.slots->len > 0;
    return finish_line(feed, succeeded);
}

static bool read_to_end(struct feed *feed, bool limits_capture, GError **error)
{
    struct source *source = &feed->scene.source;
    for (int first_changed_frame = 0; feed->line_reader;) {
        if (!read_more(source, true, &first_changed_frame, error))
            return false;
        feed->is_capture_truncated = limits_capture && feed->captured_size > SESSION_MAX_CAPTURED_BYTES;
        if (feed->is_capture_truncated)
            vfs_release_chunks(source->vfs);
    }
    return true;
}

static bool has_changing_art(const struct source *source, bool is_followed)
{
    if (vfs_is_in_memory(source->vfs))
        return art_history_is_embedded(source);
    const char *path = strcmp(source->path, "-") == 0 ? "/dev/stdin" : source->path;
    return is_followed || vfs_get_file_kind(nullptr, path) != FILE_REGULAR;
}

struct source *feed_open(const char *path, struct jsonl_reader *line_reader, const struct jsonl_line *first_line,
                         const struct source_options *options, GError **error)
{
    struct feed *feed = create_feed(path, line_reader, options);
    struct source *source = &feed->scene.source;
    bool succeeded = parse_first_line(feed, first_line, error);
    if (succeeded && !options->feed.is_capture && has_changing_art(source, options->feed.follow)) {
        feed->art = live_art_create(&feed->scene, first_line->map, error);
        succeeded = feed->art != nullptr;
    }
    poll_art(feed);
    capture_text(feed);
    if (succeeded && !options->feed.is_live && !options->feed.follow)
        succeeded = read_to_end(feed, options->feed.limits_capture, error);
    if (succeeded && rewind_feed(source, error))
        return source;
    source_close(source);
    return nullptr;
}
