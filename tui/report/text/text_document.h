/* Lines of styled text, each of which may link to a sprite and to a source location. */
#pragma once

#include "engine/render_list/render_list.h"
#include "tui/report/text/styled_text.h"

/* One unwrapped line; see styled_text_append_wrapped. */
struct document_line {
    struct styled_text styled;
    int indent;           /* in levels */
    sprite_id sprite;     /* the sprite responsible for the cause, or NO_SPRITE */
    struct origin origin; /* of the deciding value; ORIGIN_DEFAULT if there is none */
};

struct text_document {
    GPtrArray *lines; /* struct document_line */
    enum charset charset;
};

struct text_document *text_document_create(enum charset charset);
void text_document_destroy(struct text_document *document);
/* Appends an empty line and returns it. The line is owned by `document`. */
struct document_line *text_document_add_line(struct text_document *document, int indent);

/* Returns the first origin among line `index` and the lines indented under it, or ORIGIN_DEFAULT. */
struct origin text_document_find_origin(const struct text_document *document, guint index);
