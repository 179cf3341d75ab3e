/* Reads the JSON Lines of a session as values, from uncompressed, gzip or xz input. */
#pragma once

#include "engine/base/document/async_reader.h"
#include "engine/base/document/document_value.h"
#include "engine/base/warnings.h"

struct jsonl_reader;

/* Both constructors take ownership of their second argument, and use `path` in source locations. */
struct jsonl_reader *jsonl_reader_from_input(const char *path, struct async_reader *input);
struct jsonl_reader *jsonl_reader_from_bytes(const char *path, GBytes *bytes);
void jsonl_reader_close(struct jsonl_reader *reader);
/* Returns the input of `reader`, or null if it was created from bytes. */
struct async_reader *jsonl_reader_get_input(const struct jsonl_reader *reader);

/* Valid until the next line is read. */
struct jsonl_line {
    const struct document_value *map;
    const char *text; /* including the preceding blank lines and the line terminator */
    size_t length;
    struct arena *arena;   /* owns `map` */
    bool is_custom_parsed; /* `map` is the result of the jsonl_line_parser */
};

/* Returns the map of the `length` bytes at `text`, which end in LF, allocated in `arena`. Returns
 * null to leave the line to the JSON parser. */
typedef const struct document_value *jsonl_line_parser(void *context, struct arena *arena, const char *text,
                                                       size_t length, struct source_location location);

/* Offers each terminated line to `parser` first, from the next line on. */
void jsonl_reader_set_line_parser(struct jsonl_reader *reader, jsonl_line_parser *parser, void *context);

/* Reads the next `line`. A truncated last line is not an error: the input ends before it. */
enum read_status jsonl_reader_read_line(struct jsonl_reader *reader, bool should_block, struct jsonl_line *line,
                                        GError **error);

/* After the input has ended, returns true if it ended within a line or within compressed data. */
bool jsonl_reader_is_truncated(const struct jsonl_reader *reader);
void jsonl_reader_warn_if_truncated(const struct jsonl_reader *reader, int last_frame, struct warnings *warnings);

/* Like a first, blocking jsonl_reader_read_line, but skips up to 1,000 lines that do not start with
 * "{", such as an engine's banner. */
enum read_status jsonl_reader_read_header(struct jsonl_reader *reader, struct jsonl_line *line, GError **error);
