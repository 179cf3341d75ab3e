#include "engine/query/export/yaml_writer.h"

#include "engine/base/text.h"
#include "engine/query/export/export_paths.h"

#include <string.h>

static bool is_plain_scalar(const char *text)
{
    const bool is_word = g_ascii_isalnum(*text) || *text == '/' || *text == '_';
    if (!is_word && !(*text == '-' && g_ascii_isdigit(text[1])))
        return false;
    for (const char *cursor = text; *cursor; cursor++)
        if (!g_ascii_isalnum(*cursor) && !strchr("_./+-|", *cursor))
            return false;
    return g_ascii_strcasecmp(text, "null") != 0;
}

void yaml_writer_append_string(GString *out, const char *text)
{
    if (is_plain_scalar(text))
        g_string_append(out, text);
    else
        document_value_format(out, &(struct document_value){.kind = VALUE_TEXT, .text = text});
}

void yaml_writer_begin_key(struct yaml_writer *writer, const char *key)
{
    g_string_append_printf(writer->out, "%*s", writer->indent, writer->opens_item ? "- " : "");
    writer->opens_item = false;
    yaml_writer_append_string(writer->out, key);
    g_string_append_c(writer->out, ':');
}

void yaml_writer_begin_block(struct yaml_writer *writer, const char *key)
{
    yaml_writer_begin_key(writer, key);
    yaml_writer_end_line(writer, nullptr);
    writer->indent += 2;
}

void yaml_writer_end_block(struct yaml_writer *writer)
{
    writer->indent -= 2;
}

void yaml_writer_write_line(struct yaml_writer *writer, const char *key, const char *format, ...)
{
    yaml_writer_begin_key(writer, key);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(g_string_append_c(writer->out, ' '), format, arguments);
    va_end(arguments);
    yaml_writer_end_line(writer, nullptr);
}

void yaml_writer_end_line(struct yaml_writer *writer, const struct origin *origin)
{
    if (origin && origin->kind != ORIGIN_DEFAULT) {
        g_autoptr(GString) description = g_string_new(nullptr);
        export_append_origin(description, origin);
        g_autofree char *printable = text_escape_unprintable(description->str);
        g_string_append_printf(writer->out, "  # %s", printable);
    }
    g_string_append_c(writer->out, '\n');
}

void yaml_writer_write_var(struct yaml_writer *writer, const struct var_target *target, enum var var,
                           const struct origin *origin)
{
    g_autoptr(GString) value = g_string_new(nullptr);
    var_format(value, target, var);
    yaml_writer_begin_key(writer, var_get_name(var));
    g_string_append_c(writer->out, ' ');
    if (strchr("[{\"'", value->str[0]) || strcmp(value->str, "null") == 0)
        g_string_append(writer->out, value->str);
    else
        yaml_writer_append_string(writer->out, value->str);
    yaml_writer_end_line(writer, origin);
}

void yaml_writer_append_color(GString *out, uint32_t color)
{
    char text[COLOR_TEXT_SIZE];
    color_format(color, text);
    g_string_append_printf(out, "\"%.*s\"", color_get_alpha(color) == 255 ? 7 : 9, text);
}

void yaml_writer_finish(struct yaml_writer *writer)
{
    static const gunichar escaped_characters[] = {0x2028, 0x2029, 0xfeff, 0xfffe, 0xffff};
    for (size_t i = 0; i < G_N_ELEMENTS(escaped_characters); i++) {
        char character[7] = {}, escape[7];
        g_unichar_to_utf8(escaped_characters[i], character);
        g_snprintf(escape, sizeof escape, "\\u%04x", escaped_characters[i]);
        g_string_replace(writer->out, character, escape, 0);
    }
}
