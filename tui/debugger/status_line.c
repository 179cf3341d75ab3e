#include "tui/debugger/status_line.h"

void status_line_show(struct status_line *status, unsigned style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(status->message);
    status->message = g_strdup_vprintf(format, arguments);
    status->style = style;
    va_end(arguments);
}

void status_line_clear(struct status_line *status)
{
    g_clear_pointer(&status->message, g_free);
}

const char *status_line_get_key_name(const struct status_line *status, const char *action)
{
    return status->get_key_name(status->keymap, action);
}
