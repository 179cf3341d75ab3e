/* Converts text between encodings and to and from numbers, and escapes it for display. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Converts `text` from Windows-1252 to UTF-8. Returns null if `text` is already UTF-8 or is valid
 * in neither encoding. Free with g_free. */
char *text_from_windows_1252(const char *text);

/* Returns a pointer past the first UTF-8 character of `text`. GLib's equivalent macro casts away
 * const. */
static inline const char *text_skip_character(const char *text)
{
    return text + g_utf8_skip[(guchar)*text];
}

/* Compares two pointers to strings bytewise, for sorting an array of strings. */
int text_compare_indirect(const void *a, const void *b);

/* Returns `text` as valid UTF-8 with control characters escaped, including C1 and bidirectional
 * controls. Free with g_free. */
char *text_escape_unprintable(const char *text);

/* The buffer size for text_from_float, which writes the shortest decimal that parses to the same
 * float (3.6, not 3.5999999), independently of the locale. */
enum { TEXT_NUMBER_SIZE = 40 };
const char *text_from_float(float number, char text[static TEXT_NUMBER_SIZE]);

/* Parses forms such as 90, 90s, 1.5m, 1:30 and 1:02:03.5 into `time_ds`, in deciseconds. */
bool text_parse_duration(const char *text, double *time_ds);
