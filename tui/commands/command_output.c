#include "tui/commands/command_output.h"

#include "tui/report/json_encode.h"
#include "tui/report/tables/table_layout.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { DOCUMENT_INDENT = 2 };

/* Uses only the first eight colors, which follow the user's theme on both light and dark
 * backgrounds. */
static const char *const STYLES[TEXT_ROLE_COUNT] = {
    [TEXT_ROLE_DIM] = "2",        [TEXT_ROLE_HEADING] = "4",   [TEXT_ROLE_NAME] = "1",
    [TEXT_ROLE_VALUE] = "36",     [TEXT_ROLE_ORIGIN] = "35",   [TEXT_ROLE_VISIBLE] = "32",
    [TEXT_ROLE_PARTIAL] = "1;33", [TEXT_ROLE_HIDDEN] = "1;31", [TEXT_ROLE_NOTE] = "33",
};

static bool should_use_color(const char *color, bool is_terminal)
{
    if (color && strcmp(color, "auto") != 0)
        return strcmp(color, "never") != 0;
    const char *no_color = g_getenv("NO_COLOR");
    return is_terminal && !(no_color && *no_color) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

struct command_output output_open(const char *color)
{
    const bool is_terminal = isatty(STDOUT_FILENO);
    struct command_output output = {.is_colored = should_use_color(color, is_terminal)};
    struct winsize size;
    signal(SIGPIPE, SIG_IGN);
    if (!is_terminal)
        return output;
    setlocale(LC_CTYPE, "");
    output.charset = g_get_charset(nullptr) ? CHARSET_UTF8 : CHARSET_ASCII;
    output.width = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
    return output;
}

bool output_close(struct command_output *output, GError **error)
{
    if (fflush(stdout) != 0 && !output->write_errno)
        output->write_errno = errno;
    return !output->write_errno || output->write_errno == EPIPE ||
           error_set(error, "spritescope: cannot write the output: %s", g_strerror(output->write_errno));
}

static void write_bytes(struct command_output *output, const char *bytes, size_t length)
{
    if (!output->write_errno && fwrite(bytes, 1, length, stdout) < length)
        output->write_errno = errno;
}

static void write_text(struct command_output *output, const char *text)
{
    write_bytes(output, text, strlen(text));
}

void output_printf(struct command_output *output, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    write_text(output, text);
}

static void write_colored_line(struct command_output *output, const struct styled_text *line)
{
    for (guint i = 0; i < line->runs->len; i++) {
        const struct style_run *run = &g_array_index(line->runs, struct style_run, i);
        if (STYLES[run->role])
            output_printf(output, "\033[%sm", STYLES[run->role]);
        write_bytes(output, line->text->str + run->start, run->length);
        if (STYLES[run->role])
            write_text(output, "\033[m");
    }
}

void output_write_line(struct command_output *output, const struct styled_text *line)
{
    if (output->is_colored)
        write_colored_line(output, line);
    else
        write_bytes(output, line->text->str, line->text->len);
    write_text(output, "\n");
}

void output_write_document(struct command_output *output, struct text_document *document)
{
    struct styled_text wrapped = styled_text_create(output->charset);
    for (guint i = 0; i < document->lines->len; i++) {
        const struct document_line *line = document->lines->pdata[i];
        const int indent = line->indent * DOCUMENT_INDENT;
        const int available_width = output->width ? output->width - indent : G_MAXINT;
        for (size_t start = 0; start < line->styled.text->len;) {
            styled_text_clear(&wrapped);
            styled_text_append_spaces(&wrapped, indent);
            styled_text_append_wrapped(&wrapped, &line->styled, &start, available_width);
            output_write_line(output, &wrapped);
        }
    }
    styled_text_destroy(&wrapped);
    text_document_destroy(document);
}

/* Rows cannot be aligned until all are measured, so they are buffered in serialized form. */
static void write_rows(struct command_output *output, const struct table *table, struct styled_text *line)
{
    struct table_layout layout = table_layout_create(table);
    struct table_row row = table_row_create(output->charset);
    g_autoptr(GString) serialized = g_string_new(nullptr);
    for (size_t i = 0; i < table_get_row_count(table); i++) {
        table_fill_row(table, i, &row);
        table_layout_measure_row(&layout, &row);
        for (int column = 0; column < table->kind->column_count; column++)
            styled_text_serialize(&row.cells[column], serialized);
    }
    if (output->width)
        table_layout_fit_width(&layout, output->width);
    else
        table_layout_enable_overflow(&layout);
    table_layout_format_header(&layout, line);
    output_write_line(output, line);
    const char *next = serialized->str;
    for (size_t i = 0; i < table_get_row_count(table) && !output->write_errno; i++) {
        for (int column = 0; column < table->kind->column_count; column++)
            next = styled_text_deserialize(&row.cells[column], next);
        row.indent = table_get_row_key(table, i)->indent;
        table_layout_format_row(&layout, &row, line);
        output_write_line(output, line);
    }
    table_row_destroy(&row);
}

void output_write_table(struct command_output *output, const struct table *table)
{
    struct styled_text line = styled_text_create(output->charset);
    if (table_get_row_count(table) > 0) {
        write_rows(output, table, &line);
    } else {
        styled_text_append(&line, TEXT_ROLE_DIM, table->kind->empty_message);
        output_write_line(output, &line);
    }
    styled_text_destroy(&line);
}

/* Writes `prefix`, then `value` without its last `omitted_length` bytes. Takes ownership of `value`. */
static void write_json_value(struct command_output *output, const char *prefix, json_t *value, size_t omitted_length)
{
    g_autofree char *text = json_dumps(value, ENCODE_DUMP_FLAGS);
    write_text(output, prefix);
    if (text)
        write_bytes(output, text, strlen(text) - omitted_length);
    json_decref(value);
}

void output_write_json(struct command_output *output, json_t *object)
{
    write_json_value(output, "", object, 0);
    write_text(output, "\n");
}

void output_write_json_table(struct command_output *output, json_t *object, const struct table *table)
{
    if (table->kind->add_json_fields)
        table->kind->add_json_fields(table, object);
    write_json_value(output, "", object, strlen("}"));
    output_printf(output, ", \"%s\": [", table->kind->json_key);
    const char *separator = "\n ";
    for (size_t i = 0; i < table_get_row_count(table) && !output->write_errno; i++) {
        json_t *row = table_encode_row(table, i);
        if (!row)
            continue;
        write_json_value(output, separator, row, 0);
        separator = ",\n ";
    }
    write_text(output, "]}\n");
}
