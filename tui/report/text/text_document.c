#include "tui/report/text/text_document.h"

static void destroy_line(void *data)
{
    struct document_line *line = data;
    styled_text_destroy(&line->styled);
    g_free(line);
}

struct text_document *text_document_create(enum charset charset)
{
    struct text_document *document = g_new(struct text_document, 1);
    *document = (struct text_document){g_ptr_array_new_with_free_func(destroy_line), charset};
    return document;
}

void text_document_destroy(struct text_document *document)
{
    if (!document)
        return;
    g_ptr_array_unref(document->lines);
    g_free(document);
}

struct document_line *text_document_add_line(struct text_document *document, int indent)
{
    struct document_line *line = g_new(struct document_line, 1);
    *line =
        (struct document_line){.styled = styled_text_create(document->charset), .indent = indent, .sprite = NO_SPRITE};
    g_ptr_array_add(document->lines, line);
    return line;
}

struct origin text_document_find_origin(const struct text_document *document, guint index)
{
    struct document_line *const *lines = (struct document_line *const *)document->lines->pdata;
    for (guint i = index; i < document->lines->len && (i == index || lines[i]->indent > lines[index]->indent); i++)
        if (lines[i]->origin.kind != ORIGIN_DEFAULT)
            return lines[i]->origin;
    return (struct origin){};
}
