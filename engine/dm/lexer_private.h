/* The scanners that lexer.c and lexer_skip.c share. A scanner starts at the first byte of its construct, and leaves
 * lexer->cursor after it. One that returns a string returns an error message, or null on success. */
#pragma once

#include "engine/dm/lexer.h"

enum { STOPS_FAST_SKIP = 1, STOPS_STRING = 2, STOPS_BOTH = 3 };

static const uint8_t stop_flags[256] = {
    ['\0'] = STOPS_BOTH,      ['\n'] = STOPS_BOTH,     ['"'] = STOPS_BOTH,      ['\\'] = STOPS_BOTH,
    ['['] = STOPS_BOTH,       [']'] = STOPS_FAST_SKIP, ['('] = STOPS_FAST_SKIP, [')'] = STOPS_FAST_SKIP,
    ['{'] = STOPS_FAST_SKIP,  ['}'] = STOPS_FAST_SKIP, [';'] = STOPS_FAST_SKIP, ['/'] = STOPS_FAST_SKIP,
    ['\''] = STOPS_FAST_SKIP, ['@'] = STOPS_FAST_SKIP, ['#'] = STOPS_FAST_SKIP,
};

void lexer_scan_line_comment(struct lexer *lexer);
const char *lexer_scan_resource(struct lexer *lexer);
/* `depth` is the number of strings that enclose this one. */
const char *lexer_scan_string(struct lexer *lexer, int depth);

static inline void skip_byte(struct lexer *lexer)
{
    const char byte = *lexer->cursor++;
    if (byte == '\n') {
        lexer->line++;
        lexer->column_origin = lexer->cursor;
        lexer->column_offset = 0;
    } else if (((uint8_t)byte & 0xc0) == 0x80) {
        lexer->column_origin++;
    }
}

static inline bool is_string_start(const char *p)
{
    return p[0] == '"' || p[0] == '@' || (p[0] == '{' && p[1] == '"');
}

static inline const char *skip_indentation(const char *p)
{
    while (*p == '\t' || *p == ' ')
        p++;
    return p;
}
