#include "engine/base/error.h"

#include "engine/base/text.h"

void source_location_append_prefix(GString *out, struct source_location location)
{
    if (location.file)
        g_string_append_printf(out, "%s:", location.file);
    if (location.line)
        g_string_append_printf(out, "%u:", location.line);
    if (location.line && location.column)
        g_string_append_printf(out, "%u:", location.column);
    if (location.file || location.line)
        g_string_append_c(out, ' ');
}

G_GNUC_PRINTF(4, 0)
static void set_message(GError **error, enum error_code code, struct source_location location, const char *format,
                        va_list arguments)
{
    if (!error)
        return;
    g_autoptr(GString) message = g_string_new(nullptr);
    source_location_append_prefix(message, location);
    g_string_append_vprintf(message, format, arguments);
    g_autofree char *printable = text_escape_unprintable(message->str);
    g_set_error_literal(error, ENGINE_ERROR, (int)code, printable);
}

bool error_set_code(GError **error, enum error_code code, struct source_location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(error, code, location, format, arguments);
    va_end(arguments);
    return false;
}

bool error_set_at(GError **error, struct source_location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(error, ERROR_INVALID_INPUT, location, format, arguments);
    va_end(arguments);
    return false;
}

bool error_set(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(error, ERROR_INVALID_INPUT, NO_LOCATION, format, arguments);
    va_end(arguments);
    return false;
}

struct source_location source_location_advance(struct source_location start, const char *text, size_t length)
{
    struct source_location location = start;
    for (size_t i = 0; location.line && i < length; i++) {
        if (text[i] == '\n' && i > 0 && text[i - 1] == '\r')
            continue;
        if (text[i] == '\n' || text[i] == '\r')
            location = (struct source_location){location.file, location.line + 1, 1};
        else if (location.column && (text[i] & 0xc0) != 0x80)
            location.column++;
    }
    return location;
}

struct source_location source_location_from_offset(const char *file, const char *text, size_t offset)
{
    return source_location_advance((struct source_location){file, 1, 1}, text, offset);
}
