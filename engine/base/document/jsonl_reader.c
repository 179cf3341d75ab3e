#include "engine/base/document/jsonl_reader.h"

#include "engine/base/decompress.h"
#include "engine/base/document/document.h"
#include "engine/base/limits.h"

#include <string.h>

enum { DECOMPRESS_CHUNK_SIZE = 64 << 10, MAX_BANNER_LINES = 1000 };

struct jsonl_reader {
    struct async_reader *input;
    char *path;
    GBytes *chunk;
    struct decompressor *decompressor;
    struct decompress_buffers buffers; /* its input is the remainder of `chunk` */
    GError *deferred_error;            /* reported after the preceding lines have been returned */

    GString *text;
    /* Ascending offsets into `text`: the end of the returned lines, the end of the blank lines
     * after them, and the end of the bytes known to contain no line terminator. */
    size_t consumed_end, line_start, scanned_end;
    uint32_t line_number; /* of the line at `line_start` */
    struct arena *arena;
    jsonl_line_parser *line_parser; /* may be null */
    void *line_parser_context;
    bool is_truncated;
};

struct jsonl_reader *jsonl_reader_from_input(const char *path, struct async_reader *input)
{
    struct jsonl_reader *reader = g_new(struct jsonl_reader, 1);
    *reader = (struct jsonl_reader){.input = input,
                                    .path = g_strdup(path),
                                    .decompressor = decompressor_create(),
                                    .buffers.output_remaining = DECOMPRESS_CHUNK_SIZE,
                                    .text = g_string_new(nullptr),
                                    .line_number = 1};
    return reader;
}

static void set_input_chunk(struct jsonl_reader *reader, GBytes *chunk)
{
    g_bytes_unref(reader->chunk);
    reader->chunk = chunk;
    reader->buffers.input = g_bytes_get_data(chunk, &reader->buffers.input_remaining);
}

struct jsonl_reader *jsonl_reader_from_bytes(const char *path, GBytes *bytes)
{
    struct jsonl_reader *reader = jsonl_reader_from_input(path, nullptr);
    set_input_chunk(reader, bytes);
    return reader;
}

void jsonl_reader_close(struct jsonl_reader *reader)
{
    if (!reader)
        return;
    async_reader_close(reader->input);
    g_bytes_unref(reader->chunk);
    decompressor_destroy(reader->decompressor);
    g_clear_error(&reader->deferred_error);
    g_string_free(reader->text, TRUE);
    arena_destroy(reader->arena);
    g_free(reader->path);
    g_free(reader);
}

struct async_reader *jsonl_reader_get_input(const struct jsonl_reader *reader)
{
    return reader->input;
}

void jsonl_reader_set_line_parser(struct jsonl_reader *reader, jsonl_line_parser *parser, void *context)
{
    reader->line_parser = parser;
    reader->line_parser_context = context;
}

static struct source_location get_line_location(const struct jsonl_reader *reader, uint32_t column)
{
    return (struct source_location){reader->path, reader->line_number, column};
}

static void decompress_more(struct jsonl_reader *reader)
{
    GString *text = reader->text;
    g_string_erase(text, 0, (gssize)reader->consumed_end);
    reader->line_start -= reader->consumed_end;
    reader->scanned_end -= reader->consumed_end;
    reader->consumed_end = 0;
    g_string_set_size(text, text->len + DECOMPRESS_CHUNK_SIZE);
    reader->buffers.output = (uint8_t *)text->str + text->len - DECOMPRESS_CHUNK_SIZE;
    reader->buffers.output_remaining = DECOMPRESS_CHUNK_SIZE;
    decompressor_run(reader->decompressor, &reader->buffers, &reader->deferred_error);
    g_string_truncate(text, text->len - reader->buffers.output_remaining);
}

static enum read_status fill_buffer(struct jsonl_reader *reader, bool should_block, GError **error)
{
    enum read_status status = READ_STATUS_READY;
    if (reader->text->len - reader->consumed_end > LIMIT_TEXT_BYTES && !reader->deferred_error)
        error_set_code(&reader->deferred_error, ERROR_LIMIT_EXCEEDED, NO_LOCATION,
                       "the line is longer than the limit of %d MiB", LIMIT_TEXT_BYTES >> 20);
    if (!reader->deferred_error && !reader->buffers.input_remaining && reader->buffers.output_remaining) {
        GBytes *chunk = nullptr;
        status = reader->input ? async_reader_pop_chunk(reader->input, should_block, &chunk, &reader->deferred_error)
                               : READ_STATUS_ENDED;
        if (chunk)
            set_input_chunk(reader, chunk);
    }
    if (reader->deferred_error) {
        error_set_code(error, (enum error_code)reader->deferred_error->code, get_line_location(reader, 0), "%s",
                       reader->deferred_error->message);
        return READ_STATUS_FAILED;
    }
    if (status == READ_STATUS_READY)
        decompress_more(reader);
    return status;
}

/* Advances `scanned_end` past the terminator of the next nonblank line. Returns false if there is
 * none. */
static bool find_line_end(struct jsonl_reader *reader)
{
    const GString *text = reader->text;
    if (reader->line_number == 1 && reader->line_start == 0 && g_str_has_prefix(text->str, "\xef\xbb\xbf"))
        reader->line_start = reader->scanned_end = 3;
    for (const char *end; (end = memchr(text->str + reader->scanned_end, '\n', text->len - reader->scanned_end));) {
        reader->scanned_end = (size_t)(end + 1 - text->str);
        if (text->str[reader->line_start + strspn(text->str + reader->line_start, " \t\r")] != '\n')
            return true;
        reader->line_start = reader->scanned_end;
        reader->line_number++;
    }
    reader->scanned_end = text->len;
    return false;
}

static bool parse_line(struct jsonl_reader *reader, struct jsonl_line *line, GError **error)
{
    const char *start = reader->text->str + reader->line_start;
    size_t length = reader->scanned_end - reader->line_start;
    if (g_str_has_prefix(start, "\xff\xfe") || g_str_has_prefix(start, "\xfe\xff"))
        return error_set_at(error, get_line_location(reader, 1), "the input is UTF-16; write a session as UTF-8");
    if (!reader->arena && g_strstr_len(start, (gssize)length, "}\r{"))
        return error_set_at(error, get_line_location(reader, 1), "its lines end in CR alone; save it with LF or CRLF");
    const bool has_newline = start[length - 1] == '\n';
    const struct source_location location = get_line_location(reader, 1);
    arena_destroy(reader->arena);
    line->arena = reader->arena = arena_create();
    /* An unterminated line is parsed in full, to determine whether it is truncated. */
    line->map = reader->line_parser && has_newline
                    ? reader->line_parser(reader->line_parser_context, reader->arena, start, length, location)
                    : nullptr;
    line->is_custom_parsed = line->map != nullptr;
    if (!line->map)
        line->map = document_parse_json(reader->arena, start, length - has_newline, location, error);
    if (!line->map)
        return false;
    if (line->map->kind != VALUE_MAP)
        return error_set_at(error, line->map->location, "each line of a session must be one JSON object");
    line->text = reader->text->str + reader->consumed_end;
    line->length = reader->scanned_end - reader->consumed_end;
    reader->consumed_end = reader->line_start = reader->scanned_end;
    reader->line_number++;
    return true;
}

/* A complete last line needs no terminator. If it is also the first line, a parse failure is an
 * error rather than truncation. */
static enum read_status parse_last_line(struct jsonl_reader *reader, struct jsonl_line *line, GError **error)
{
    const bool is_first = !reader->arena;
    reader->is_truncated |= !decompressor_is_complete(reader->decompressor);
    if (reader->line_start + strspn(reader->text->str + reader->line_start, " \t\r\n") >= reader->text->len)
        return READ_STATUS_ENDED;
    if (parse_line(reader, line, is_first ? error : nullptr))
        return READ_STATUS_READY;
    reader->is_truncated = true;
    return is_first ? READ_STATUS_FAILED : READ_STATUS_ENDED;
}

enum read_status jsonl_reader_read_line(struct jsonl_reader *reader, bool should_block, struct jsonl_line *line,
                                        GError **error)
{
    while (!find_line_end(reader)) {
        const enum read_status status = fill_buffer(reader, should_block, error);
        if (status != READ_STATUS_READY)
            return status == READ_STATUS_ENDED ? parse_last_line(reader, line, error) : status;
    }
    return parse_line(reader, line, error) ? READ_STATUS_READY : READ_STATUS_FAILED;
}

enum read_status jsonl_reader_read_header(struct jsonl_reader *reader, struct jsonl_line *line, GError **error)
{
    for (enum read_status status = READ_STATUS_READY;
         status == READ_STATUS_READY && reader->line_number <= MAX_BANNER_LINES + 1;) {
        const bool is_terminated = find_line_end(reader);
        const char *start = reader->text->str + reader->line_start;
        if (start[strspn(start, " \t\r")] == '{') {
            reader->scanned_end = reader->line_start;
            return jsonl_reader_read_line(reader, true, line, error);
        }
        if (is_terminated) {
            reader->line_start = reader->scanned_end;
            reader->line_number++;
        } else {
            status = fill_buffer(reader, true, nullptr);
        }
    }
    /* Without a header, the first line gives the most useful error. */
    reader->line_start = reader->scanned_end = 0;
    reader->line_number = 1;
    return jsonl_reader_read_line(reader, true, line, error);
}

bool jsonl_reader_is_truncated(const struct jsonl_reader *reader)
{
    return reader->is_truncated;
}

void jsonl_reader_warn_if_truncated(const struct jsonl_reader *reader, int last_frame, struct warnings *warnings)
{
    if (reader->is_truncated)
        warnings_add_problem(warnings, LOAD_TRUNCATED, "session", get_line_location(reader, 0),
                             "the session is truncated; the last complete frame is %d", last_frame);
}
