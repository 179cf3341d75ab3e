/* Parses the lines of the text format. */
#include "engine/base/limits.h"
#include "engine/source/round/formats/demo_readers.h"
#include "engine/source/round/formats/text_appearances.h"

struct text_reader {
    struct text_tables tables;
    int snapshot_level_count, snapshot_lines_read;
    int64_t snapshot_tile_count; /* total of all snapshots, since a few bytes can fill a level */
};

static atom_id read_ref(struct byte_reader *input)
{
    static const char message[] = "expected a ref such as [0x2000001]";
    text_demo_expect(input, "[", message);
    const bool is_hex = text_demo_accept(input, "0x");
    const int base = is_hex ? 16 : 10;
    const uint8_t *first = input->next;
    uint64_t number = 0;
    for (int digit;
         (digit = g_ascii_xdigit_value(text_demo_peek_char(input))) >= 0 && digit < base && number <= UINT32_MAX;
         input->next++)
        number = number * (uint64_t)base + (uint64_t)digit;
    if (input->next == first || number >= (is_hex ? UINT32_MAX : REF_INDEX_LIMIT))
        byte_reader_set_error(input, message);
    text_demo_expect(input, "]", message);
    return is_hex ? (atom_id)number : ref_make(REF_OBJ, (uint32_t)number);
}

static struct demo_tile read_coordinates(struct byte_reader *input, const char *separator)
{
    int numbers[3];
    for (int i = 0; i < 3; i++) {
        text_demo_expect(input, i ? separator : "", "expected three numbers");
        numbers[i] = text_demo_read_integer(input, 0, LIMIT_COORDINATE);
    }
    return (struct demo_tile){numbers[0], numbers[1], numbers[2]};
}

/* Games add levels at run time, and the format has no command for that. */
static atom_id read_turf(struct text_tables *tables)
{
    struct demo *demo = tables->demo;
    const struct demo_tile tile = read_coordinates(&tables->input, ",");
    if (demo->level_count && tile.z > demo->level_count)
        byte_reader_set_error(&tables->input, demo_set_size(demo, demo->width, demo->height, tile.z));
    const atom_id turf = demo_tile_to_turf(demo, tile);
    if (!turf)
        byte_reader_set_error(&tables->input, "this tile is not on the map");
    return turf;
}

static atom_id read_loc(struct text_tables *tables, atom_id unchanged)
{
    enum { NULLSPACE_INDEX = 0xffff };
    if (text_demo_accept(&tables->input, "="))
        return unchanged;
    if (text_demo_accept(&tables->input, "null"))
        return 0;
    if (text_demo_peek_char(&tables->input) != '[')
        return read_turf(tables);
    const atom_id loc = read_ref(&tables->input);
    return ref_get_index(loc) == NULLSPACE_INDEX ? 0 : loc;
}

static void store_atom(const struct text_tables *tables, atom_id ref, atom_id loc, appearance_record_id appearance)
{
    if (!tables->input.error_message)
        demo_set_state(
            tables->demo, ref,
            &(struct demo_atom_state){.appearance = appearance, .loc = ref_get_kind(ref) == REF_TURF ? 0 : loc});
}

static atom_id get_first_turf(const struct demo *demo, int level)
{
    return demo_tile_to_turf(demo, (struct demo_tile){1, 1, level});
}

static appearance_record_id get_space_appearance(struct text_tables *tables, atom_id turf)
{
    const struct demo_tile tile = demo_turf_to_tile(tables->demo, turf);
    const int state = ((tile.x + tile.y) ^ (~(tile.x * tile.y) + tile.z)) % SPACE_STATE_COUNT;
    return text_demo_get_space_appearance(tables, (state + SPACE_STATE_COUNT) % SPACE_STATE_COUNT);
}

static void read_turf_line(struct text_tables *tables, int level)
{
    struct byte_reader *input = &tables->input;
    atom_id turf = get_first_turf(tables->demo, level);
    const atom_id end = turf + (atom_id)(tables->demo->width * tables->demo->height);
    appearance_record_id appearance = level > 1 ? demo_get_state(tables->demo, turf - 1)->appearance : NO_APPEARANCE;
    bool is_space = false;
    do {
        int count = 1;
        if (g_ascii_isdigit(text_demo_peek_char(input))) {
            count = text_demo_read_integer(input, 1, LIMIT_COORDINATE) - 1;
        } else {
            is_space = text_demo_peek_char(input) == 's' || (is_space && text_demo_peek_char(input) == '=');
            appearance = text_demo_read_appearance(tables, appearance);
        }
        if ((atom_id)count > end - turf)
            byte_reader_set_error(input, "there are more turfs than the level has tiles");
        for (; count > 0 && !input->error_message; count--, turf++) {
            appearance = is_space ? get_space_appearance(tables, turf) : appearance;
            store_atom(tables, turf, 0, appearance);
        }
    } while (text_demo_accept(input, ","));
    if (turf != end && !byte_reader_get_remaining(input))
        byte_reader_set_error(input, "there are fewer turfs than the level has tiles");
}

static void read_object(struct text_tables *tables, atom_id loc, int depth)
{
    struct byte_reader *input = &tables->input;
    if (depth > LIMIT_NESTING)
        byte_reader_set_error(input, "contents are nested too deeply (the limit is 256)");
    const atom_id ref = read_ref(input);
    text_demo_expect(input, "=", "expected =");
    store_atom(tables, ref, loc, text_demo_read_appearance(tables, NO_APPEARANCE));
    if (!text_demo_accept(input, "(") || text_demo_accept(input, ")"))
        return;
    do
        read_object(tables, ref, depth + 1);
    while (text_demo_accept(input, ","));
    text_demo_expect(input, ")", "expected a comma or )");
}

/* Level 0 is nullspace. */
static void read_object_line(struct text_tables *tables, int level)
{
    struct byte_reader *input = &tables->input;
    const int tile_count = tables->demo->width * tables->demo->height;
    int tile = 0;
    if (!byte_reader_get_remaining(input))
        return;
    do {
        if (level && g_ascii_isdigit(text_demo_peek_char(input)))
            tile += text_demo_read_integer(input, 0, tile_count - tile);
        else if (tile == tile_count)
            byte_reader_set_error(input, "this index is past the level's last tile");
        else
            read_object(tables, level ? get_first_turf(tables->demo, level) + (atom_id)tile : 0, 0);
    } while (text_demo_accept(input, ","));
}

static void read_move(struct text_tables *tables, bool is_new)
{
    const atom_id ref = read_ref(&tables->input);
    const struct demo_atom_state *state = demo_get_state(tables->demo, ref);
    text_demo_expect(&tables->input, " ", "expected a space and a location");
    const atom_id loc = read_loc(tables, state->loc);
    text_demo_expect(&tables->input, " ", "expected a space and an appearance");
    store_atom(tables, ref, loc, text_demo_read_appearance(tables, is_new ? NO_APPEARANCE : state->appearance));
}

static void read_new_command(struct text_reader *reader)
{
    read_move(&reader->tables, true);
}

static void read_update_command(struct text_reader *reader)
{
    read_move(&reader->tables, false);
}

static void read_del_command(struct text_reader *reader)
{
    store_atom(&reader->tables, read_ref(&reader->tables.input), 0, NO_APPEARANCE);
}

static void read_turf_change(struct text_reader *reader)
{
    struct text_tables *tables = &reader->tables;
    text_demo_expect(&tables->input, "(", "expected (");
    const atom_id turf = read_turf(tables);
    text_demo_expect(&tables->input, ")=", "expected )=");
    store_atom(tables, turf, 0, text_demo_read_appearance(tables, demo_get_state(tables->demo, turf)->appearance));
}

static void read_init_command(struct text_reader *reader)
{
    struct byte_reader *input = &reader->tables.input;
    const struct demo_tile size = read_coordinates(input, " ");
    byte_reader_set_error(input, demo_set_size(reader->tables.demo, size.x, size.y, size.z));
    reader->snapshot_tile_count += input->error_message ? 0 : size.x * size.y * size.z;
    if (reader->snapshot_tile_count > REF_INDEX_LIMIT)
        byte_reader_set_error(input, "its snapshots have too many tiles (the limit is 16777216 in total)");
    reader->snapshot_level_count = size.z;
    reader->snapshot_lines_read = 0;
}

static void read_time_command(struct text_reader *reader)
{
    struct byte_reader *input = &reader->tables.input;
    const float time = text_demo_read_number(input);
    if (!input->error_message)
        byte_reader_set_error(input, demo_begin_frame(reader->tables.demo, time));
}

/* Reads a ckey, and a mob after it if the event sets one. */
static void read_event(struct text_tables *tables, struct client_event event)
{
    struct byte_reader *input = &tables->input;
    const char *start = (const char *)input->next;
    while (text_demo_peek_char(input) && text_demo_peek_char(input) != ' ')
        input->next++;
    const char *ckey = demo_intern_text(tables->demo, start, (size_t)((const char *)input->next - start));
    if (event.sets_mob) {
        text_demo_expect(input, " ", "expected a space and a mob");
        event.eye = event.mob = read_ref(input);
    }
    event.frame = tables->demo->frame;
    if (!input->error_message)
        g_array_append_val(demo_get_or_add_player(tables->demo, ckey)->events, event);
}

static void read_login(struct text_reader *reader)
{
    read_event(&reader->tables, (struct client_event){});
}

static void read_logout(struct text_reader *reader)
{
    read_event(&reader->tables, (struct client_event){.leaves = true});
}

static void read_setmob(struct text_reader *reader)
{
    read_event(&reader->tables, (struct client_event){.sets_mob = true, .sets_eye = true});
}

static void read_command(struct text_reader *reader)
{
    static const struct {
        const char *keyword;
        void (*parse)(struct text_reader *reader);
        bool is_list;
    } commands[] = {
        {"time ", read_time_command, false}, {"update ", read_update_command, true},
        {"new ", read_new_command, true},    {"del ", read_del_command, true},
        {"turf ", read_turf_change, true},   {"init ", read_init_command, false},
        {"login ", read_login, false},       {"logout ", read_logout, false},
        {"setmob ", read_setmob, false},
    };
    struct byte_reader *input = &reader->tables.input;
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (!text_demo_accept(input, commands[i].keyword))
            continue;
        do
            commands[i].parse(reader);
        while (commands[i].is_list && text_demo_accept(input, ","));
        return;
    }
    input->next = input->end;
}

static void read_version(struct byte_reader *input)
{
    text_demo_accept(input, TEXT_DEMO_BOM);
    text_demo_expect(input, TEXT_DEMO_MAGIC "1", "only version 1 of the text format is supported");
    text_demo_accept(input, ".1");
    if (text_demo_peek_char(input) == '\r')
        byte_reader_set_error(input, "its lines end in CR alone; save it with LF or CRLF");
    if (byte_reader_get_remaining(input))
        byte_reader_set_error(input, "only version 1 of the text format is supported");
}

/* The snapshot has a line of turfs for each level, then one of objects, then nullspace. */
static void read_line(struct text_reader *reader)
{
    const int level_count = reader->snapshot_level_count;
    if (level_count == 0 || reader->snapshot_lines_read > 2 * level_count)
        read_command(reader);
    else if (++reader->snapshot_lines_read <= level_count)
        read_turf_line(&reader->tables, reader->snapshot_lines_read);
    else
        read_object_line(&reader->tables, (reader->snapshot_lines_read - level_count) % (level_count + 1));
    if (byte_reader_get_remaining(&reader->tables.input))
        byte_reader_set_error(&reader->tables.input, "expected a comma or the end of the line");
}

/* Returns the length of the next line, including its LF if any. Stops scanning past
 * LIMIT_TEXT_BYTES. */
static size_t peek_line(struct decompress_stream *stream, const uint8_t **line)
{
    for (size_t scanned_length = 0, available;; scanned_length = available) {
        *line = decompress_stream_peek(stream, scanned_length + 1, &available);
        const uint8_t *end = memchr(*line + scanned_length, '\n', available - scanned_length);
        if (end)
            return (size_t)(end - *line) + 1;
        if (available == scanned_length || available > LIMIT_TEXT_BYTES)
            return available;
    }
}

static bool read_lines(struct text_reader *reader, struct decompress_stream *stream, struct source_location location,
                       GError **error)
{
    struct byte_reader *input = &reader->tables.input;
    const uint8_t *line;
    for (size_t length; (length = peek_line(stream, &line)) > 0; location.line++) {
        const bool may_be_truncated = line[length - 1] != '\n' && location.line > 1;
        if (length > LIMIT_TEXT_BYTES)
            return error_set_code(error, ERROR_LIMIT_EXCEEDED, location, "the line is too long (the limit is 256 MiB)");
        if (may_be_truncated && decompress_stream_is_truncated(stream))
            return true;
        *input = (struct byte_reader){.next = line, .end = line + length};
        while (byte_reader_get_remaining(input) && g_ascii_isspace(input->end[-1]))
            input->end--;
        if (location.line == 1)
            read_version(input);
        else
            read_line(reader);
        if (input->error_message)
            return may_be_truncated || error_set_at(error,
                                                    source_location_advance(location, (const char *)line,
                                                                            (size_t)(input->error_position - line)),
                                                    "%s", input->error_message);
        decompress_stream_skip(stream, length);
    }
    return true;
}

bool text_demo_read(struct demo *demo, struct decompress_stream *stream, const char *path, GError **error)
{
    struct text_reader reader = {.tables = text_tables_create(demo)};
    const bool succeeded = read_lines(&reader, stream, (struct source_location){path, 1, 1}, error);
    text_tables_clear(&reader.tables);
    return succeeded;
}
