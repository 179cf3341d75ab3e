#include "engine/source/atom_name.h"

#include <string.h>

/* Parses `prefix` followed by a positive number. If they are absent, returns 0 without advancing
 * `text`. */
static int parse_prefixed_number(const char **text, char prefix)
{
    if (**text != prefix)
        return 0;
    char *end = nullptr;
    const gint64 number = g_ascii_strtoll(*text + 1, &end, 10);
    if (number < 1 || number > INT32_MAX)
        return 0;
    *text = end;
    return (int)number;
}

bool atom_name_parse_suffix(const char *text, struct tile_suffix *suffix)
{
    struct tile_suffix parsed = {};
    parsed.x = parse_prefixed_number(&text, '@');
    parsed.y = parse_prefixed_number(&text, ',');
    parsed.z = parse_prefixed_number(&text, ',');
    parsed.duplicate_index = (uint32_t)parse_prefixed_number(&text, '~');
    if (*text != '\0' || parsed.x == 0 || parsed.y == 0)
        return false;
    *suffix = parsed;
    return true;
}

char *atom_name_split(const char *text, struct tile_suffix *suffix)
{
    const char *at_sign = strrchr(text, '@');
    *suffix = (struct tile_suffix){};
    return at_sign && atom_name_parse_suffix(at_sign, suffix) ? g_strndup(text, (size_t)(at_sign - text))
                                                              : g_strdup(text);
}

atom_id atom_name_parse_ref(const char *text)
{
    const size_t bracket_length = text[0] == '[' && g_str_has_suffix(text, "]");
    g_autofree char *unbracketed = g_strndup(text + bracket_length, strlen(text) - 2 * bracket_length);
    guint64 ref = 0;
    if (g_ascii_strncasecmp(unbracketed, "0x", 2) == 0)
        g_ascii_string_to_unsigned(unbracketed + 2, 16, 0, NO_ATOM - 1, &ref, nullptr);
    return (atom_id)ref;
}

bool type_path_has_segments(const char *path, const char *segments)
{
    const size_t length = strlen(segments);
    const bool is_rooted = segments[0] == '/';
    for (const char *slash = path; slash; slash = is_rooted ? nullptr : strchr(slash + 1, '/')) {
        const char *start = slash + !is_rooted;
        if (g_ascii_strncasecmp(start, segments, length) == 0 && (start[length] == '\0' || start[length] == '/'))
            return true;
    }
    return false;
}
