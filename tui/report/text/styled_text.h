/* One line of text, divided into runs with semantic roles. Each front end chooses the colors. */
#pragma once

#include <glib.h>

/* A role only emphasizes what the text or a symbol already conveys. */
enum text_role {
    TEXT_ROLE_DEFAULT,
    TEXT_ROLE_DIM,
    TEXT_ROLE_HEADING,
    TEXT_ROLE_NAME,   /* a sprite's id */
    TEXT_ROLE_VALUE,  /* a value that determined the result */
    TEXT_ROLE_ORIGIN, /* where a value was set */
    TEXT_ROLE_VISIBLE,
    TEXT_ROLE_PARTIAL,
    TEXT_ROLE_HIDDEN,
    TEXT_ROLE_NOTE,
    TEXT_ROLE_QUALIFIER, /* beside a sprite's name: its icon state, or the name of its owner */
    TEXT_ROLE_SHORT_ID,  /* the abbreviated id after a sprite's name */
    TEXT_ROLE_COUNT,
};

enum text_symbol {
    TEXT_SYMBOL_VISIBLE,
    TEXT_SYMBOL_PARTIAL,
    TEXT_SYMBOL_HIDDEN,
    TEXT_SYMBOL_GROUP,
    TEXT_SYMBOL_GROUP_EXIT,
    TEXT_SYMBOL_ARROW,
    TEXT_SYMBOL_EMPTY,
    TEXT_SYMBOL_ELLIPSIS,
};

enum charset {
    CHARSET_UTF8,
    CHARSET_ASCII,
    CHARSET_PANE, /* UTF-8 for the debugger, in which sprites go by name, and ids and paths are abbreviated */
};

/* A byte range of a styled text. The runs are ordered and cover the entire text. */
struct style_run {
    enum text_role role;
    size_t start, length;
};

/* `text` is always printable UTF-8 or printable ASCII, whatever bytes were appended. */
struct styled_text {
    GString *text;
    GArray *runs; /* struct style_run */
    enum charset charset;
};

struct styled_text styled_text_create(enum charset charset);
void styled_text_destroy(struct styled_text *styled);
void styled_text_clear(struct styled_text *styled);

/* styled_text_serialize appends a compact encoding of `styled` to `bytes`. styled_text_deserialize
 * replaces the contents of `styled` with one such encoding, and returns a pointer past its end. */
void styled_text_serialize(const struct styled_text *styled, GString *bytes);
const char *styled_text_deserialize(struct styled_text *styled, const char *bytes);

/* Appends `text`, which may contain arbitrary bytes. */
void styled_text_append(struct styled_text *styled, enum text_role role, const char *text);
void styled_text_printf(struct styled_text *styled, enum text_role role, const char *format, ...) G_GNUC_PRINTF(3, 4);
void styled_text_append_symbol(struct styled_text *styled, enum text_role role, enum text_symbol symbol);
void styled_text_append_spaces(struct styled_text *styled, int count);
/* Appends the bytes of `other` from `start` to `end` (exclusive), preserving their roles. */
void styled_text_append_slice(struct styled_text *styled, const struct styled_text *other, size_t start, size_t end);

/* Returns the width in terminal cells. */
int styled_text_get_width(const struct styled_text *styled);

enum ellipsize_mode {
    ELLIPSIZE_NONE,  /* the column is shown in full or omitted */
    ELLIPSIZE_START, /* truncates the start, as for ids; in CHARSET_PANE, shortens each part of a label */
    ELLIPSIZE_END,
};

/* Appends at most `width` cells of `other`, replacing truncated text with an ellipsis. Returns the
 * number of cells appended. */
int styled_text_append_ellipsized(struct styled_text *styled, const struct styled_text *other, int width,
                                  enum ellipsize_mode mode);

/* Appends the next word-wrapped line of `other`, at most `width` cells from byte offset `*start`,
 * and advances `*start` past it. Returns false if no text remains. */
bool styled_text_append_wrapped(struct styled_text *styled, const struct styled_text *other, size_t *start, int width);
