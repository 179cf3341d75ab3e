#include "tests/source/scene/feed/session_fixture.h"

const char *test_session_write_file(const char *name, const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    return harness_write_file(name, json, -1);
}

const char *test_session_format_origin(const struct timeline *timeline, const char *id, enum var var)
{
    const struct origin origin = test_timeline_get_origin(timeline, id, var);
    g_autoptr(GString) text = g_string_new(nullptr);
    origin_format_long(text, &origin);
    return g_intern_string(text->str);
}
