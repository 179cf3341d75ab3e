#include "engine/world/origin.h"

void origin_format_short(GString *out, const struct origin *origin)
{
    if (origin->kind == ORIGIN_EDIT)
        g_string_append(out, origin->detail ? origin->detail : "--set");
    else if (origin->kind == ORIGIN_CUSTOM && origin->detail)
        g_string_append(out, origin->detail);
    else if (origin->kind == ORIGIN_DEFAULT || !origin->location.file)
        g_string_append(out, "default");
    else if (origin->location.line)
        g_string_append_printf(out, "%s:%u", origin->location.file, origin->location.line);
    else
        g_string_append(out, origin->location.file);
}

void origin_format_long(GString *out, const struct origin *origin)
{
    if (origin->constant)
        g_string_append_printf(out, "%s, ", origin->constant);
    origin_format_short(out, origin);
    if (origin->kind == ORIGIN_TYPE && origin->detail)
        g_string_append_printf(out, ", by %s", origin->detail);
    if (origin->kind == ORIGIN_CODE && origin->detail)
        g_string_append_printf(out, " in %s", origin->detail);
    if (origin->kind == ORIGIN_EVENT)
        g_string_append_printf(out, ", at frame %d", origin->frame);
}
