/* Parses the header and chunks of the binary format. */
#include "engine/base/limits.h"
#include "engine/source/round/formats/binary_appearances.h"
#include "engine/source/round/formats/demo_readers.h"

enum chunk_type {
    CHUNK_TIME,
    CHUNK_SIZE,
    CHUNK_TURFS,
    CHUNK_OBJS,
    CHUNK_MOBS,
    CHUNK_IMAGES,
    CHUNK_ANIMATIONS = 7,
    CHUNK_CHAT,
    CHUNK_CLIENT,
    CHUNK_RESOURCE,
    CHUNK_SOUND,
};

enum update_flag {
    UPDATE_APPEARANCE = 0x01,
    UPDATE_LOC = 0x02,
    UPDATE_VIS_CONTENTS = 0x04,
    UPDATE_STEP = 0x08,
    UPDATE_SAME_LOC = 0x10,
    UPDATE_SIGHT = 0x40,
    UPDATE_INVALID = 0x80,
};

enum client_flag {
    CLIENT_JOINS = 0x01,
    CLIENT_LEAVES = 0x02,
    CLIENT_MOB = 0x04,
    CLIENT_VIEW = 0x08,
    CLIENT_EYE = 0x10,
    CLIENT_HAS_LISTS = 0x20,
};

enum { AUDIENCE_CLIENTS = 0x01, AUDIENCE_TURFS = 0x08 };
enum { CALL_ENDS_NOW = 1, CALL_PARALLEL = 2, STEP_LINEAR = 1 };
enum { MAX_HEADER_SIZE = 1 << 16, MAX_CHUNK_HEADER_SIZE = 6 };

struct binary_reader {
    struct binary_tables tables;
    struct decompress_stream *stream;
    const char *path;
    GHashTable *clients;                /* maps a client id to its current player */
    uint32_t last_loc[DEMO_KIND_COUNT]; /* as encoded in the file */
};

/* A word with its top bit set is relative to the index of `own_ref`. */
static atom_id decode_ref(uint32_t word, atom_id own_ref)
{
    return word >> 31 ? ref_make(ref_get_kind(word) & 0x7f, ref_get_index(word + own_ref)) : word;
}

static struct index_range read_refs(struct binary_tables *tables, atom_id own_ref)
{
    const struct index_range range = {tables->demo->index_pool->len, byte_reader_read_count(&tables->input, 4)};
    for (uint32_t i = 0; i < range.count; i++) {
        const atom_id ref = decode_ref(byte_reader_read_u32(&tables->input), own_ref);
        demo_append_indices(tables->demo, &ref, 1);
    }
    return range;
}

static uint32_t read_vis_contents(struct binary_tables *tables, atom_id own_ref)
{
    const uint32_t count_index = demo_append_indices(tables->demo, &(uint32_t){}, 1).first;
    const uint32_t count = read_refs(tables, own_ref).count;
    g_array_index(tables->demo->index_pool, uint32_t, count_index) = count;
    return count ? count_index : 0;
}

static void read_update(struct binary_reader *reader, atom_id ref)
{
    struct binary_tables *tables = &reader->tables;
    struct byte_reader *input = &tables->input;
    struct demo_atom_state state = *demo_get_state(tables->demo, ref);
    const uint8_t flags = byte_reader_read_u8(input);
    if (flags & UPDATE_INVALID)
        byte_reader_set_error(input, "an atom's update has an invalid flag");
    if (flags & UPDATE_APPEARANCE)
        state.appearance = binary_read_appearance(tables);
    if (flags & UPDATE_LOC)
        reader->last_loc[ref_get_kind(ref)] = byte_reader_read_u32(input);
    if (flags & (UPDATE_LOC | UPDATE_SAME_LOC) && ref_get_kind(ref) != REF_TURF)
        state.loc = decode_ref(reader->last_loc[ref_get_kind(ref)], ref);
    if (flags & UPDATE_VIS_CONTENTS)
        state.vis_contents = read_vis_contents(tables, ref);
    for (int axis = 0; axis < 2 && flags & UPDATE_STEP; axis++)
        state.step[axis] = byte_reader_read_i16(input);
    if (flags & UPDATE_SIGHT) {
        state.sight = byte_reader_read_u16(input);
        state.see_invisible = byte_reader_read_u8(input);
        state.has_sight = true;
    }
    if (flags)
        demo_set_state(tables->demo, ref, &state);
}

static void read_updates(struct binary_reader *reader, enum ref_kind kind)
{
    struct byte_reader *input = &reader->tables.input;
    uint64_t index = 0;
    uint32_t gap = byte_reader_read_vlq(input);
    do {
        const uint32_t count = byte_reader_read_count(input, 1);
        index += gap;
        if (index + count > REF_INDEX_LIMIT)
            byte_reader_set_error(input, "an atom's index is too large");
        for (uint32_t i = 0; i < count && !input->error_message; i++)
            read_update(reader, ref_make(kind, (uint32_t)index++));
        gap = byte_reader_read_vlq(input);
    } while (gap);
}

static void read_steps(struct binary_tables *tables, struct animate_call_record *call)
{
    enum { MIN_STEP_SIZE = 10 };
    struct byte_reader *input = &tables->input;
    struct animate_step_record step = {.to = call->from};
    call->first_step = tables->demo->animate_steps->len;
    call->step_count = byte_reader_read_count(input, MIN_STEP_SIZE);
    for (uint32_t i = 0; i < call->step_count && !input->error_message; i++) {
        const appearance_record_id to = binary_read_appearance(tables);
        step.to = to ? to : step.to;
        step.duration_ds = byte_reader_read_f32(input);
        step.easing = byte_reader_read_u8(input);
        step.is_linear = byte_reader_read_u8(input) & STEP_LINEAR;
        g_array_append_val(tables->demo->animate_steps, step);
    }
}

static void read_animation(struct binary_tables *tables)
{
    struct demo *demo = tables->demo;
    const atom_id ref = byte_reader_read_u32(&tables->input);
    struct demo_atom_state state = *demo_get_state(demo, ref);
    struct animate_call_record call = {.time_ds = demo_get_time(demo, demo->frame),
                                       .from = binary_read_appearance(tables),
                                       .previous = state.last_animate_call};
    const uint8_t flags = byte_reader_read_u8(&tables->input);
    call.ends_now = flags & CALL_ENDS_NOW;
    call.is_parallel = flags & CALL_PARALLEL;
    call.loop_count = byte_reader_read_u16(&tables->input);
    read_steps(tables, &call);
    state.last_animate_call = demo->animate_calls->len;
    g_array_append_val(demo->animate_calls, call);
    demo_set_state(demo, ref, &state);
}

static void skip_list(struct byte_reader *input, size_t item_size)
{
    byte_reader_skip(input, byte_reader_read_count(input, item_size) * item_size);
}

/* Chat and sound are not displayed, but they may define ids that later appearances use. */
static void read_chat(struct binary_tables *tables)
{
    const uint8_t audience = byte_reader_read_u8(&tables->input);
    if (audience & AUDIENCE_CLIENTS)
        skip_list(&tables->input, 2);
    if (audience & AUDIENCE_TURFS)
        skip_list(&tables->input, 4);
    binary_read_string(tables);
}

static void read_sound(struct binary_tables *tables)
{
    if (byte_reader_read_u8(&tables->input) & AUDIENCE_CLIENTS)
        skip_list(&tables->input, 2);
    for (uint32_t remaining = byte_reader_read_count(&tables->input, 1); remaining; remaining--)
        binary_read_resource(tables);
}

static void add_event(const struct binary_reader *reader, gconstpointer id, struct client_event event)
{
    const struct demo_player *player = g_hash_table_lookup(reader->clients, id);
    event.frame = reader->tables.demo->frame;
    if (player)
        g_array_append_val(player->events, event);
}

static void read_client(struct binary_reader *reader)
{
    struct binary_tables *tables = &reader->tables;
    struct byte_reader *input = &tables->input;
    gpointer id = GUINT_TO_POINTER(byte_reader_read_u16(input));
    const uint8_t flags = byte_reader_read_u8(input);
    struct client_event event = {
        .joins = flags & CLIENT_JOINS, .sets_mob = flags & CLIENT_MOB, .sets_eye = flags & (CLIENT_MOB | CLIENT_EYE)};
    if (flags & CLIENT_LEAVES) {
        add_event(reader, id, (struct client_event){.leaves = true});
        g_hash_table_remove(reader->clients, id);
    }
    if (event.joins) {
        struct demo_player *player = demo_get_or_add_player(tables->demo, binary_read_string(tables));
        player->key = binary_read_string(tables);
        g_hash_table_insert(reader->clients, id, player);
    }
    if (event.sets_mob)
        event.mob = byte_reader_read_u32(input);
    for (int axis = 0; axis < 2 && flags & CLIENT_VIEW; axis++)
        event.view[axis] = byte_reader_read_u8(input);
    event.eye = flags & CLIENT_EYE ? byte_reader_read_u32(input) : event.mob;
    for (int list = 0; list < CLIENT_LIST_COUNT && flags & CLIENT_HAS_LISTS; list++)
        event.lists[list] = read_refs(tables, 0);
    add_event(reader, id, event);
}

static void read_embedded_resource(struct binary_tables *tables)
{
    struct demo_resource *resource = binary_get_resource_by_id(tables, byte_reader_read_u32(&tables->input));
    g_bytes_unref(resource->embedded);
    resource->embedded = g_bytes_new(tables->input.next, byte_reader_get_remaining(&tables->input));
}

static void read_map_size(struct binary_tables *tables)
{
    const int width = byte_reader_read_u16(&tables->input);
    const int height = byte_reader_read_u16(&tables->input);
    const int level_count = byte_reader_read_u16(&tables->input);
    byte_reader_set_error(&tables->input, demo_set_size(tables->demo, width, height, level_count));
}

static void read_payload(struct binary_reader *reader, uint8_t type)
{
    static const enum ref_kind kinds[] = {REF_TURF, REF_OBJ, REF_MOB, REF_IMAGE};
    struct binary_tables *tables = &reader->tables;
    if (type == CHUNK_TIME)
        byte_reader_set_error(&tables->input, demo_begin_frame(tables->demo, byte_reader_read_f32(&tables->input)));
    else if (type == CHUNK_SIZE)
        read_map_size(tables);
    else if (type <= CHUNK_IMAGES)
        read_updates(reader, kinds[type - CHUNK_TURFS]);
    else if (type == CHUNK_CHAT)
        read_chat(tables);
    else if (type == CHUNK_CLIENT)
        read_client(reader);
    else if (type == CHUNK_RESOURCE)
        read_embedded_resource(tables);
    else if (type == CHUNK_SOUND)
        read_sound(tables);
    while (type == CHUNK_ANIMATIONS && byte_reader_get_remaining(&tables->input))
        read_animation(tables);
}

static struct byte_reader peek_bytes(const struct binary_reader *reader, size_t byte_count)
{
    size_t available;
    const uint8_t *bytes = decompress_stream_peek(reader->stream, byte_count, &available);
    return (struct byte_reader){.next = bytes, .end = bytes + MIN(available, byte_count)};
}

/* `offset` is relative to the current position of the stream. */
static bool report_error_at_offset(const struct binary_reader *reader, ptrdiff_t offset, const char *message,
                                   GError **error)
{
    return error_set_at(error, (struct source_location){.file = reader->path}, "byte %zu: %s",
                        decompress_stream_get_offset(reader->stream) + (size_t)offset, message);
}

static bool read_header(const struct binary_reader *reader, GError **error)
{
    struct byte_reader input = peek_bytes(reader, MAX_HEADER_SIZE);
    const uint8_t *start = input.next;
    byte_reader_skip(&input, 1);
    if (byte_reader_read_u16(&input) != 0)
        return report_error_at_offset(reader, 1, "only version 0 of the binary format is supported", error);
    byte_reader_read_string(&input); /* the revision */
    byte_reader_skip(&input, 4);     /* the end offset of the snapshot */
    if (input.error_message)
        return report_error_at_offset(reader, input.error_position - start, "the header is unterminated", error);
    decompress_stream_skip(reader->stream, (size_t)(input.next - start));
    return true;
}

static bool read_chunks(struct binary_reader *reader, GError **error)
{
    struct byte_reader *input = &reader->tables.input;
    for (;;) {
        struct byte_reader header = peek_bytes(reader, MAX_CHUNK_HEADER_SIZE);
        const size_t available = byte_reader_get_remaining(&header);
        const uint8_t type = byte_reader_read_u8(&header);
        const size_t length = byte_reader_read_vlq(&header);
        if (header.error_message && available < MAX_CHUNK_HEADER_SIZE)
            return true;
        if (header.error_message || length > LIMIT_TEXT_BYTES)
            return report_error_at_offset(reader, 1, "a chunk is too long (the limit is 256 MiB)", error);
        const size_t chunk_size = available - byte_reader_get_remaining(&header) + length;
        *input = peek_bytes(reader, chunk_size);
        const uint8_t *start = input->next;
        if (byte_reader_get_remaining(input) < chunk_size)
            return true;
        byte_reader_skip(input, chunk_size - length);
        read_payload(reader, type);
        if (input->error_message)
            return report_error_at_offset(reader, input->error_position - start, input->error_message, error);
        decompress_stream_skip(reader->stream, chunk_size);
    }
}

bool binary_demo_read(struct demo *demo, struct decompress_stream *stream, const char *path, GError **error)
{
    struct binary_reader reader = {.tables = binary_tables_create(demo),
                                   .stream = stream,
                                   .path = path,
                                   .clients = g_hash_table_new(nullptr, nullptr)};
    const bool succeeded = read_header(&reader, error) && read_chunks(&reader, error);
    g_hash_table_unref(reader.clients);
    binary_tables_clear(&reader.tables);
    return succeeded;
}
