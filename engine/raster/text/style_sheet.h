/* The rules of a CSS style sheet whose selectors are a tag, classes or both, such as `p.big`. */
#pragma once

#include <glib.h>

struct style_rule {
    char **selector; /* the tag, which may be empty, and then the classes; lowercase */
    char *declarations;
};

/* Returns `maptext` preceded by a style element with the CSS of `script`, which is plain CSS, a
 * client script with style elements, or null. Free with g_free. */
char *style_sheet_prepend(const char *script, const char *maptext);

/* Returns an empty array of struct style_rule, which owns their strings. */
GArray *style_sheet_create(void);
/* Adds the rules of the lowercase `css` to `rules`, and sorts them by ascending specificity. */
void style_sheet_parse(GArray *rules, const char *css);
/* Returns whether `rule` applies to an element `tag` with the null-terminated `classes`. */
bool style_rule_matches(const struct style_rule *rule, const char *tag, const char *const *classes);
