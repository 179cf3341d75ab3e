#include "engine/raster/text/style_sheet.h"

#include <string.h>

enum { MAX_RULES = 1024 };

char *style_sheet_prepend(const char *script, const char *maptext)
{
    if (!script)
        return g_strdup(maptext);
    g_autofree char *lowercase = g_ascii_strdown(script, -1);
    if (!strstr(lowercase, "<style"))
        return g_strconcat("<style>", lowercase, "</style>", maptext, nullptr);
    GString *text = g_string_new(nullptr);
    for (const char *start = lowercase, *end; (start = strstr(start, "<style")); start = end) {
        end = strstr(start, "</style");
        end = end ? end : start + strlen(start);
        g_string_append(g_string_append_len(text, start, end - start), "</style>");
    }
    return g_string_free(g_string_append(text, maptext), FALSE);
}

static void clear_rule(void *data)
{
    const struct style_rule *rule = data;
    g_strfreev(rule->selector);
    g_free(rule->declarations);
}

GArray *style_sheet_create(void)
{
    GArray *rules = g_array_new(FALSE, FALSE, sizeof(struct style_rule));
    g_array_set_clear_func(rules, clear_rule);
    return rules;
}

static void blank_comments(char *css)
{
    for (char *start = css; (start = strstr(start, "/*"));) {
        const char *end = strstr(start + 2, "*/");
        const size_t length = end ? (size_t)(end + 2 - start) : strlen(start);
        memset(start, ' ', length);
        start += length;
    }
}

static int get_specificity(const struct style_rule *rule)
{
    return 2 * (int)g_strv_length(rule->selector) + (*rule->selector[0] != '\0');
}

static int compare_rules(const void *first, const void *second)
{
    return get_specificity(first) - get_specificity(second);
}

void style_sheet_parse(GArray *rules, const char *css)
{
    g_autofree char *text = g_strdup(css);
    blank_comments(text);
    g_auto(GStrv) blocks = g_strsplit(text, "}", -1);
    for (char **block = blocks; *block; block++) {
        char *brace = strchr(*block, '{');
        if (!brace)
            continue;
        *brace = '\0';
        g_auto(GStrv) selectors = g_strsplit(*block, ",", -1);
        for (char **selector = selectors; *selector && rules->len < MAX_RULES; selector++)
            if (*g_strstrip(*selector))
                g_array_append_vals(rules, &(struct style_rule){g_strsplit(*selector, ".", -1), g_strdup(brace + 1)},
                                    1);
    }
    g_array_sort(rules, compare_rules); /* stable */
}

bool style_rule_matches(const struct style_rule *rule, const char *tag, const char *const *classes)
{
    if (*rule->selector[0] && strcmp(rule->selector[0], tag) != 0)
        return false;
    for (char *const *name = rule->selector + 1; *name; name++)
        if (!g_strv_contains(classes, *name))
            return false;
    return true;
}
