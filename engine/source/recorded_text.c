#include "engine/source/recorded_text.h"

#include "engine/base/path.h"

#include <stdlib.h>
#include <string.h>

json_t *recorded_text_encode(const char *text)
{
    g_autofree char *escaped = g_uri_escape_string(text, " !\"#$&'()*+,/:;<=>?@[\\]^`{|}", TRUE);
    return json_string(escaped);
}

void recorded_line_append(GString *out, const json_t *line, size_t flags)
{
    g_autofree char *text = json_dumps(line, flags);
    g_string_append_c(g_string_append(out, text ? text : ""), '\n');
}

bool recorded_text_decode(struct arena *arena, const struct document_value *value, const char **text, GError **error)
{
    g_autofree char *unescaped = value->kind == VALUE_TEXT ? g_uri_unescape_string(value->text, nullptr) : nullptr;
    if (!unescaped) {
        error_set_at(error, value->location, "expected a string, in which %% begins an escape such as %%25");
        return false;
    }
    *text = arena_strndup(arena, unescaped, strlen(unescaped));
    return true;
}

struct redactor {
    char *directory;
    GHashTable *replacements; /* by path */
    GHashTable *directories;  /* the N of external-N, by absolute directory */
    GRegex *origin_pattern;
};

struct redactor *redactor_create(const char *directory)
{
    struct redactor *redactor = g_new0(struct redactor, 1);
    redactor->directory = g_canonicalize_filename(directory, nullptr);
    redactor->replacements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    redactor->directories = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    /* The match is the directory part of a path that ends in an extension, unlike a type path. */
    redactor->origin_pattern = g_regex_new("\\borigin[\"']?\\s*:\\s*[\"']?\\K(?:[A-Z]:)?\\\\*[/\\\\][^\"'\\n,}]*[/\\\\]"
                                           "(?=[^\"'\\n,}/\\\\]+\\.\\w)",
                                           G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, nullptr);
    return redactor;
}

void redactor_destroy(struct redactor *redactor)
{
    g_regex_unref(redactor->origin_pattern);
    g_hash_table_unref(redactor->directories);
    g_hash_table_unref(redactor->replacements);
    g_free(redactor->directory);
    g_free(redactor);
}

static bool is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' ||
           (g_ascii_isalpha(path[0]) && path[1] == ':' && (path[2] == '/' || path[2] == '\\'));
}

/* Such a relative path spells out an absolute one. */
static bool ascends_to_root(const struct redactor *redactor, const char *path)
{
    size_t length = 0;
    while (g_str_has_prefix(path + length, "../"))
        length += strlen("../");
    g_autofree char *ascent = g_strndup(path, length);
    g_autofree char *top = length ? g_canonicalize_filename(ascent, redactor->directory) : nullptr;
    return top && strcmp(top, "/") == 0;
}

static char *create_replacement(struct redactor *redactor, const char *path)
{
    g_autofree char *slashed = g_strdelimit(g_strdup(path), "\\", '/');
    g_autofree char *absolute = g_canonicalize_filename(slashed, is_absolute(path) ? "/" : redactor->directory);
    g_autofree char *relative = path_make_relative(absolute, redactor->directory);
    if (!g_str_has_prefix(relative, "../"))
        return g_steal_pointer(&relative);
    g_autofree char *parent = g_path_get_dirname(absolute);
    g_autofree char *name = g_path_get_basename(absolute);
    if (!g_hash_table_contains(redactor->directories, parent))
        g_hash_table_insert(redactor->directories, g_strdup(parent),
                            GUINT_TO_POINTER(g_hash_table_size(redactor->directories) + 1));
    return g_strdup_printf("../external-%u/%s", GPOINTER_TO_UINT(g_hash_table_lookup(redactor->directories, parent)),
                           name);
}

const char *redactor_replace_path(struct redactor *redactor, const char *path)
{
    if (!is_absolute(path) && !ascends_to_root(redactor, path))
        return path;
    char *replacement = g_hash_table_lookup(redactor->replacements, path);
    if (!replacement) {
        replacement = create_replacement(redactor, path);
        g_hash_table_insert(redactor->replacements, g_strdup(path), replacement);
    }
    return replacement;
}

static gboolean append_origin_directory(const GMatchInfo *match, GString *out, gpointer redactor)
{
    g_autofree char *directory = g_match_info_fetch(match, 0);
    g_autofree char *path = g_strconcat(directory, "x", nullptr);
    g_autofree char *replacement = create_replacement(redactor, path);
    g_string_append_len(out, replacement, (gssize)strlen(replacement) - 1);
    return FALSE;
}

static bool is_path_character(char character)
{
    return g_ascii_isalnum(character) || (character && strchr("._-/", character));
}

/* Skips an occurrence of `path` that is part of a longer path. */
static char *replace_occurrences(char *text, const char *path, const char *replacement)
{
    const char *match = strstr(text, path), *copied = text;
    if (!match)
        return text;
    GString *out = g_string_new(nullptr);
    for (; match; match = strstr(match + strlen(path), path)) {
        if ((match > text && is_path_character(match[-1])) || is_path_character(match[strlen(path)]))
            continue;
        g_string_append(g_string_append_len(out, copied, match - copied), replacement);
        copied = match + strlen(path);
    }
    g_string_append(out, copied);
    g_free(text);
    return g_string_free(out, FALSE);
}

/* `flags` are jansson's. Returns the text between the quotes, or null if `text` is not UTF-8. */
static char *escape_as_json(const char *text, size_t flags)
{
    json_auto_t *string = json_string(text);
    char *quoted = string ? json_dumps(string, JSON_ENCODE_ANY | flags) : nullptr;
    char *escaped = quoted ? g_strndup(quoted + 1, strlen(quoted) - 2) : nullptr;
    free(quoted);
    return escaped;
}

/* JSON writers differ in what they escape, and in the letter case of \u escapes. */
static char *replace_json_spellings(char *text, const char *path, const char *replacement)
{
    static const size_t styles[] = {0, JSON_ESCAPE_SLASH, JSON_ENSURE_ASCII, JSON_ENSURE_ASCII | JSON_ESCAPE_SLASH};
    for (size_t i = 0; i < G_N_ELEMENTS(styles); i++) {
        g_autofree char *spelling = escape_as_json(path, styles[i]);
        if (!spelling)
            break;
        text = replace_occurrences(text, spelling, replacement);
        for (char *escape = spelling; (escape = strstr(escape, "\\u")); escape += 2)
            for (size_t digit = 2; digit < 6 && escape[digit]; digit++)
                escape[digit] = g_ascii_tolower(escape[digit]);
        text = replace_occurrences(text, spelling, replacement);
    }
    return text;
}

char *redactor_replace_in_text(struct redactor *redactor, const char *text)
{
    char *result =
        g_regex_replace_eval(redactor->origin_pattern, text, -1, 0, 0, append_origin_directory, redactor, nullptr);
    const bool has_escapes = strchr(result, '\\') != nullptr;
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, redactor->replacements);
    for (void *path, *replacement; g_hash_table_iter_next(&entries, &path, &replacement);) {
        result = replace_occurrences(result, path, replacement);
        if (has_escapes)
            result = replace_json_spellings(result, path, replacement);
    }
    return result;
}

static gboolean append_replaced_path(const GMatchInfo *match, GString *out, gpointer redactor)
{
    g_autofree char *path = g_match_info_fetch(match, 0);
    g_string_append(out, redactor_replace_path(redactor, path));
    return FALSE;
}

json_t *recorded_code_encode(struct redactor *redactor, const char *code)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("(?<=[\"'])/[\\w.][^\"'\\n\\[(;]*/[^\"'\\n/]*\\.\\w+(?=[\"'])", G_REGEX_RAW, 0, nullptr);
    g_autofree char *redacted = g_regex_replace_eval(pattern, code, -1, 0, 0, append_replaced_path, redactor, nullptr);
    return recorded_text_encode(redacted);
}
