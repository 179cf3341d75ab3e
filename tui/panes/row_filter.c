#include "tui/panes/row_filter.h"

#include "tui/view_model/sprite_search.h"

#include <string.h>

enum term_kind { TERM_TEXT, TERM_VERDICT, TERM_PLANE };

struct filter_term {
    enum term_kind kind;
    bool is_negated;
    gint64 number;
    const char *text;
};

struct row_filter {
    char *text;
    GStrv tokens;
    GArray *terms;
};

static bool parse_term(const char *token, struct filter_term *term, GError **error)
{
    static const char plane[] = "plane=";
    const bool is_negated = token[0] == '!' && token[1];
    *term = (struct filter_term){TERM_TEXT, is_negated, 0, token + is_negated};
    for (enum verdict_kind kind = 0; kind <= VERDICT_VISIBLE; kind++)
        if (g_ascii_strcasecmp(term->text, verdict_get_name(kind)) == 0)
            *term = (struct filter_term){TERM_VERDICT, is_negated, kind, term->text};
    if (term->kind == TERM_VERDICT || g_ascii_strncasecmp(term->text, plane, strlen(plane)) != 0)
        return true;
    term->kind = TERM_PLANE;
    return g_ascii_string_to_signed(term->text + strlen(plane), 10, INT32_MIN, INT32_MAX, &term->number, nullptr) ||
           error_set(error, "a plane must be an integer, as in plane=-1");
}

struct row_filter *row_filter_create(const char *text, GError **error)
{
    g_autoptr(GRegex) separator = g_regex_new("(?<=plane) *(?:[=:]| (?=-?\\d)) *", G_REGEX_CASELESS, 0, nullptr);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *joined = g_regex_replace_literal(separator, valid, -1, 0, "=", 0, nullptr);
    struct row_filter *filter = g_new(struct row_filter, 1);
    *filter = (struct row_filter){g_strdup(joined), g_strsplit(joined, " ", 0),
                                  g_array_new(FALSE, FALSE, sizeof(struct filter_term))};
    for (char **token = filter->tokens; *token; token++) {
        struct filter_term term;
        if (!parse_term(*token, &term, error)) {
            row_filter_destroy(filter);
            return nullptr;
        }
        if (**token)
            g_array_append_val(filter->terms, term);
    }
    return filter;
}

void row_filter_destroy(struct row_filter *filter)
{
    g_array_unref(filter->terms);
    g_strfreev(filter->tokens);
    g_free(filter->text);
    g_free(filter);
}

const char *row_filter_get_text(const struct row_filter *filter)
{
    return filter->text;
}

static bool term_matches(const struct filter_term *term, struct composed_frame *composed, sprite_id sprite)
{
    if (term->kind == TERM_VERDICT)
        return composed_frame_get_verdict(composed, sprite).kind == term->number;
    if (term->kind == TERM_PLANE)
        return composed->list->sprites[sprite].plane == term->number;
    return sprite_search_matches(composed, sprite, term->text);
}

bool row_filter_matches(const struct row_filter *filter, struct composed_frame *composed, sprite_id sprite)
{
    unsigned required_kinds = 0;
    unsigned matched_kinds = 0;
    for (guint i = 0; i < filter->terms->len; i++) {
        const struct filter_term *term = &g_array_index(filter->terms, struct filter_term, i);
        const bool is_match = term_matches(term, composed, sprite);
        if (term->is_negated ? is_match : !is_match && term->kind == TERM_TEXT)
            return false;
        required_kinds |= (unsigned)!term->is_negated << term->kind;
        matched_kinds |= (unsigned)is_match << term->kind;
    }
    return matched_kinds == required_kinds;
}
