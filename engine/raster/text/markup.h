/* Parses the subset of HTML and CSS that maptext uses. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Each value is the number of halves of the free space that precede the text. */
enum text_alignment { ALIGN_START, ALIGN_CENTER, ALIGN_END };

struct text_style {
    uint32_t color, outline_color; /* straight alpha; 0 means no outline */
    enum text_alignment horizontal_alignment, vertical_alignment;
    bool is_bold, is_underlined;
};

struct styled_char {
    gunichar character; /* a newline ends a line, and a space allows a line break */
    struct text_style style;
};

/* Parses `text` into an array of struct styled_char. Accepts arbitrary bytes. */
GArray *markup_parse(const char *text);
