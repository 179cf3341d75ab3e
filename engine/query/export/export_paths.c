#include "engine/query/export/export_paths.h"

#include "engine/base/document/document_value.h"

#include <string.h>

/* POSIX, home-relative, drive and UNC paths. A relative path through the root directory
 * reveals the same directory names. */
#define ROOT_PATTERN "(?:~?[/\\\\]|[A-Za-z]:[/\\\\]|\\.\\./\\.\\./)"

static bool is_absolute_path(const char *path)
{
    return path && strpbrk(path, "/\\") && g_regex_match_simple(ROOT_PATTERN, path, G_REGEX_RAW | G_REGEX_ANCHORED, 0);
}

static const char *get_base_name(const char *path)
{
    const char *base_name = path + strlen(path);
    while (base_name > path && !strchr("/\\", base_name[-1]))
        base_name--;
    return base_name;
}

/* A citation is free text. A file's name has an extension or a line number, unlike a type path. */
static char *remove_cited_directories(const char *citation)
{
    if (!strpbrk(citation, "/\\"))
        return g_strdup(citation);
    g_autoptr(GRegex) regex = g_regex_new(
        "(?<![\\w./\\\\\\x80-\\xff])" ROOT_PATTERN "(?:.*[/\\\\])?(?=[^/\\\\]*[.:]\\w)", G_REGEX_RAW, 0, nullptr);
    char *result = g_regex_replace_literal(regex, citation, -1, 0, "", 0, nullptr);
    return result ? result : g_strdup(get_base_name(citation));
}

void export_append_origin(GString *out, const struct origin *origin)
{
    struct origin shortened = *origin;
    g_autofree char *citation =
        origin->kind == ORIGIN_CUSTOM && origin->detail ? remove_cited_directories(origin->detail) : nullptr;
    if (is_absolute_path(origin->location.file))
        shortened.location.file = get_base_name(origin->location.file);
    if (citation)
        shortened.detail = citation;
    origin_format_long(out, &shortened);
}

/* Returns `name` as it is written between quotes. Free with g_free. */
static char *escape_name(const char *name)
{
    g_autoptr(GString) quoted = g_string_new(nullptr);
    document_value_format(quoted, &(struct document_value){.kind = VALUE_TEXT, .text = name});
    return g_strndup(quoted->str + 1, quoted->len - 2);
}

/* Returns a name with the base name of `path` that `text` does not contain. Free with g_free. */
static char *create_unique_name(const GString *text, const char *path)
{
    g_autofree char *base_name = escape_name(get_base_name(path));
    char *name = g_strconcat("external/", base_name, nullptr);
    for (int number = 2; strstr(text->str, name); number++) {
        g_free(name);
        name = g_strdup_printf("external-%d/%s", number, base_name);
    }
    return name;
}

static void rename_icon(GString *text, const char *path)
{
    g_autofree char *old_name = escape_name(path);
    g_autofree char *new_name = create_unique_name(text, path);
    const size_t old_length = strlen(old_name);
    size_t offset = 1;
    for (const char *match; (match = strstr(text->str + offset, old_name));) {
        offset = (size_t)(match - text->str);
        /* A variant of the icon has a suffix such as +2. */
        if (strchr(" \"'", match[-1]) && strchr(" \"':+\n", match[old_length])) {
            g_string_erase(text, (gssize)offset, (gssize)old_length);
            g_string_insert(text, (gssize)offset, new_name);
        }
        offset++;
    }
}

void export_rename_absolute_icons(GString *text, const struct icon_cache *icons)
{
    for (size_t i = 0; i < icon_cache_get_count(icons); i++) {
        const struct icon *icon = icon_cache_get_icon(icons, i);
        const char *name = icon_get_name(icon);
        if (is_absolute_path(name) && (icon_get_path(icon) || strchr(get_base_name(name), '.')))
            rename_icon(text, name);
    }
}
