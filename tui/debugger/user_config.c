#include "tui/debugger/user_config.h"

#include "engine/base/text.h"
#include "tui/debugger/actions/actions.h"

#include <string.h>

enum section { SECTION_NONE, SECTION_KEYS, SECTION_COLORS, SECTION_PICTURE, SECTION_COUNT };

struct config_parser {
    struct keymap *keymap;
    struct terminal_options *terminal;
    enum section section;
};

char *config_get_path(void)
{
    return g_build_filename(g_get_user_config_dir(), "spritescope", "config.ini", nullptr);
}

static bool enter_section(struct config_parser *parser, const char *name, GError **error)
{
    static const char *const names[] = {"", "keys", "colors", "picture"};
    for (parser->section = SECTION_KEYS; parser->section < SECTION_COUNT; parser->section++)
        if (g_ascii_strcasecmp(name, names[parser->section]) == 0)
            return true;
    return error_set(error, "unknown section [%s]; expected [keys], [colors] or [picture]", name);
}

static bool apply_setting(struct config_parser *parser, const char *name, const char *value, GError **error)
{
    if (parser->section == SECTION_NONE)
        return error_set(error, "a setting must follow [keys], [colors] or [picture]");
    if (parser->section == SECTION_COLORS)
        return theme_set_color(&parser->terminal->theme, name, value, error);
    if (parser->section == SECTION_KEYS) {
        const struct action *action = action_resolve_name(name, error);
        return action && keymap_bind_keys(parser->keymap, action, value, error);
    }
    if (g_ascii_strcasecmp(name, "graphics") != 0)
        return error_set(error, "unknown setting \"%s\"; expected graphics", name);
    return protocol_from_name(value, &parser->terminal->protocol) ||
           error_set(error, "graphics takes " GRAPHICS_VALUES);
}

/* GKeyFile reports no line numbers, so each line is parsed as a separate file. */
static bool read_line(struct config_parser *parser, const char *line, GError **error)
{
    const bool is_heading = *line == '[';
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autofree char *text = g_strconcat(is_heading ? "" : "[line]\n", line, nullptr);
    if (!g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_KEEP_TRANSLATIONS, nullptr))
        return error_set(error, "expected [section], name = value, or a comment after #");
    g_autofree char *group = g_key_file_get_start_group(file);
    if (is_heading)
        return enter_section(parser, group, error);
    g_auto(GStrv) names = g_key_file_get_keys(file, group, nullptr, nullptr);
    g_autofree char *value = *names ? g_key_file_get_value(file, group, *names, nullptr) : nullptr;
    return !value || apply_setting(parser, *names, value, error);
}

/* Returns `line` in NFC, as a keyboard sends it, with all whitespace converted to spaces. Returns
 * null if it is not UTF-8. Free with g_free. */
static char *normalize_line(const char *line)
{
    g_autofree char *composed =
        g_utf8_validate(line, -1, nullptr) ? g_utf8_normalize(line, -1, G_NORMALIZE_NFC) : nullptr;
    if (!composed)
        return nullptr;
    GString *normalized = g_string_new(nullptr);
    for (const char *cursor = composed; *cursor; cursor = text_skip_character(cursor))
        g_string_append_unichar(normalized, g_unichar_isspace(g_utf8_get_char(cursor)) ? ' ' : g_utf8_get_char(cursor));
    return g_strstrip(g_string_free(normalized, FALSE));
}

bool config_read_file(const char *path, struct keymap *keymap, struct terminal_options *terminal, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    size_t length = 0;
    g_autofree char *text = vfs_read_text(nullptr, path, &length, error);
    if (!text)
        return false;
    if (strlen(text) < length)
        return error_set_at(error, source_location_from_offset(path, text, strlen(text)), "a NUL byte is not text");
    g_auto(GStrv) lines = g_regex_split_simple("\r\n|\r|\n", text, G_REGEX_RAW, 0);
    struct config_parser parser = {keymap, terminal, SECTION_NONE};
    for (uint32_t i = 0; lines[i]; i++) {
        g_autoptr(GError) line_error = nullptr;
        const struct source_location at = {path, i + 1, 1 + (uint32_t)strspn(lines[i], " \t")};
        if (lines[i][at.column - 1] == '#')
            continue;
        g_autofree char *line = normalize_line(lines[i]);
        if (!line)
            return error_set_at(error, at, "this line is not UTF-8");
        if (!read_line(&parser, line, &line_error))
            return error_set_at(error, at, "%s%s", line_error->message,
                                strstr(line, " # ") ? "; a comment must be on its own line" : "");
    }
    return true;
}
