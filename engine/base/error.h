/* Errors with a source location, reported as GError. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Lines and columns are 1-based; 0 means unknown. `file` is borrowed and may be null. */
struct source_location {
    const char *file;
    uint32_t line, column;
};

#define NO_LOCATION ((struct source_location){})

#define ENGINE_ERROR (g_quark_from_static_string("spritescope"))

/* The codes of the ENGINE_ERROR domain. */
enum error_code {
    ERROR_INVALID_INPUT,
    ERROR_IO,             /* a file or stream cannot be opened, read or written */
    ERROR_LIMIT_EXCEEDED, /* the input may be valid, but exceeds a limit of this program */
};

/* Sets `error` to `code` and "file:line:column: message", omitting the unknown fields of
 * `location`. The message is one line, escaped by text_escape_unprintable. Always returns false. */
bool error_set_code(GError **error, enum error_code code, struct source_location location, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Like error_set_code, with ERROR_INVALID_INPUT. */
bool error_set_at(GError **error, struct source_location location, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Like error_set_at, but for an error that has no source location. */
bool error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Returns the location of the byte at `offset` in `text`. Columns count characters. Takes time
 * linear in `offset`. */
struct source_location source_location_from_offset(const char *file, const char *text, size_t offset);

/* Returns the location after `length` bytes of `text`, which begins at `start`. An unknown line
 * remains unknown. */
struct source_location source_location_advance(struct source_location start, const char *text, size_t length);

/* Appends "file:line:column: " to `out`, omitting the unknown fields of `location`. */
void source_location_append_prefix(GString *out, struct source_location location);
