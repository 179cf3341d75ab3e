/* Writes parts of escape sequences. An image needs tens of thousands, too many for printf. */
#pragma once

#include <glib.h>

/* These enclose output that bypasses ncurses, and preserve its cursor and text attributes. */
#define SEQUENCE_SAVE "\0337\033[m"
#define SEQUENCE_RESTORE "\033[m\0338"

/* Writes the digits of `number`, at most ten, at `next`. Returns a pointer past the last digit. */
static inline char *sequence_write_number(char *next, unsigned number)
{
    for (unsigned remaining = number; remaining >= 10; remaining /= 10)
        next++;
    char *const end = next + 1;
    for (; number >= 10; number /= 10)
        *next-- = (char)('0' + number % 10);
    *next = (char)('0' + number);
    return end;
}

static inline void sequence_append_number(GString *out, unsigned number)
{
    char digits[10];
    const char *end = sequence_write_number(digits, number);
    for (const char *digit = digits; digit < end; digit++)
        g_string_append_c(out, *digit);
}

/* Appends a cursor movement to the zero-based column `x` and row `y`. */
static inline void sequence_append_move(GString *out, int x, int y)
{
    g_string_append(out, "\033[");
    sequence_append_number(out, (unsigned)y + 1);
    g_string_append_c(out, ';');
    sequence_append_number(out, (unsigned)x + 1);
    g_string_append_c(out, 'H');
}
