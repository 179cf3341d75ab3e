/* Ids may contain spaces, dots and operators, so a condition is split where both sides are
 * valid. */
#include "engine/base/spelling_match.h"
#include "engine/query/search/watch_condition.h"

#include <string.h>

#define CONDITION_FORMS "SPRITE is hidden, SPRITE changes, SPRITE.VAR changes, SPRITE.VAR > 100 or pixel X,Y changes"

static const struct operator_spec {
    const char *symbol;
    enum comparison_op op;
} OPERATORS[] = {
    {"==", COMPARISON_EQUAL},         {"!=", COMPARISON_NOT_EQUAL}, {"<=", COMPARISON_LESS_EQUAL},
    {">=", COMPARISON_GREATER_EQUAL}, {"<", COMPARISON_LESS},       {">", COMPARISON_GREATER},
    {"=", COMPARISON_EQUAL},
};

struct condition_parser {
    const struct world *world;
    struct watch_condition *condition;
    GError **error;
};

static char *copy_trimmed(const struct condition_parser *parser, const char *start, size_t length)
{
    return g_strstrip(arena_strndup(parser->condition->arena, start, length));
}

static bool is_sprite(const struct condition_parser *parser, const char *name)
{
    struct appearance_path path;
    return world_find_sprite(parser->world, name, &path, nullptr);
}

/* Matches `pattern` against the raw bytes of `text`, case-insensitively. Returns the capture
 * groups, or null if it does not match. */
static char **match_regex(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_DOTALL, 0, nullptr);
    g_autoptr(GMatchInfo) match_info = nullptr;
    return g_regex_match(regex, text, 0, &match_info) ? g_match_info_fetch_all(match_info) : nullptr;
}

static bool try_parse_pixel(const struct condition_parser *parser, const char *text)
{
    g_auto(GStrv) groups = match_regex("^pixel\\s+(-?\\d{1,9})\\s*,\\s*(-?\\d{1,9})$", text);
    if (!groups)
        return false;
    parser->condition->kind = WATCH_PIXEL;
    parser->condition->pixel = (struct point){(int32_t)g_ascii_strtoll(groups[1], nullptr, 10),
                                              (int32_t)g_ascii_strtoll(groups[2], nullptr, 10)};
    return true;
}

static bool try_parse_named_number(const struct condition_parser *parser, const char *text)
{
    const struct world *world = parser->world;
    double number;
    if (!world->ops->get_number || !world->ops->get_number(world->context, text, &number))
        return false;
    parser->condition->kind = WATCH_NUMBER;
    parser->condition->number_name = text;
    return true;
}

static bool try_parse_var(const struct condition_parser *parser, const char *text)
{
    const char *dot = strrchr(text, '.');
    if (!dot)
        return false;
    const char *owner = copy_trimmed(parser, text, (size_t)(dot - text));
    const enum var setting = var_find(var_scope_from_name(owner), dot + 1);
    const enum var var = setting != VAR_NONE ? setting : var_find(SCOPE_ATOM, dot + 1);
    if (var == VAR_NONE || (setting == VAR_NONE && !is_sprite(parser, owner)))
        return false;
    parser->condition->kind = WATCH_VAR;
    parser->condition->var = var;
    parser->condition->sprite.name = var_scope_get_name(var_get_scope(var)) ? nullptr : owner;
    return true;
}

static bool try_parse_operand(const struct condition_parser *parser, const char *text)
{
    return try_parse_pixel(parser, text) || try_parse_named_number(parser, text) || try_parse_var(parser, text);
}

static bool set_unknown_var_error(const struct condition_parser *parser, const char *text)
{
    const char *dot = strrchr(text, '.');
    const char *owner = copy_trimmed(parser, text, (size_t)(dot - text));
    const char *suggestion = var_suggest_name(var_scope_from_name(owner), dot + 1);
    if (suggestion)
        return error_set(parser->error, "unknown var \"%s\"; did you mean %s.%s?", dot + 1, owner, suggestion);
    return error_set(parser->error, "unknown var \"%s\"; `show` lists a sprite's vars", dot + 1);
}

static bool set_operand_error(const struct condition_parser *parser, const char *text)
{
    if (g_ascii_strncasecmp(text, "pixel ", strlen("pixel ")) == 0)
        return error_set(parser->error, "expected a pixel such as `pixel 12,34`, not \"%s\"", text);
    if (strchr(text, '.'))
        return set_unknown_var_error(parser, text);
    return error_set(parser->error, "expected SPRITE.VAR%s before the comparison, not \"%s\"",
                     parser->world->ops->get_number ? ", pixel X,Y or a game variable" : " or pixel X,Y", text);
}

static bool read_number(const struct condition_parser *parser, const char *text, GError **error)
{
    struct document_value *operand = &parser->condition->operand;
    return (expression_evaluate(parser->condition->arena, text, strlen(text), (struct source_location){},
                                parser->world->vars.constants, operand, nullptr) &&
            operand->kind == VALUE_NUMBER) ||
           error_set(error, "expected a number, not \"%s\"", text);
}

/* The value is assigned to the var and read back, so that it is rounded and formatted like the
 * var's own value. */
static bool read_var_value(const struct condition_parser *parser, const char *text)
{
    struct watch_condition *condition = parser->condition;
    struct appearance appearance = appearance_make_default(OBJ_LAYER);
    struct atom atom = atom_make_default(&appearance);
    struct settings settings = parser->world->settings;
    const struct var_target target = {&appearance, &atom, &settings};
    struct var_context context = parser->world->vars;
    context.is_lenient = false;
    const struct document_value *parsed = var_parse_user_text(parser->condition->arena, text, parser->error);
    g_autoptr(GError) assign_error = nullptr;
    if (!parsed)
        return false;
    const bool is_assigned = var_assign(&context, &target, condition->var, parsed, nullptr, &assign_error);
    condition->operand = var_read(condition->arena, &target, condition->var);
    condition->color = condition->var == VAR_COLOR ? appearance.color : settings.viewer.color;
    /* A bound, such as `alpha < 300` or `overlays > 2`, need not be an assignable value. */
    return is_assigned || (condition->operand.kind == VALUE_NUMBER && read_number(parser, text, nullptr)) ||
           error_set_code(parser->error, (enum error_code)assign_error->code, NO_LOCATION, "%s", assign_error->message);
}

static bool read_color(const struct condition_parser *parser, const char *text)
{
    const struct document_value *parsed = var_parse_user_text(parser->condition->arena, text, parser->error);
    uint32_t color;
    bool has_alpha;
    if (!parsed)
        return false;
    if (!parsed->text || !color_parse(parsed->text, &color, &has_alpha))
        return error_set(parser->error, "expected a color such as #ff0000, not \"%s\"", text);
    parser->condition->operand = (struct document_value){.kind = VALUE_NUMBER, .number = color};
    return true;
}

static bool is_ordered(const struct watch_condition *condition)
{
    const enum document_value_kind kind = condition->operand.kind;
    return condition->kind != WATCH_PIXEL && !watch_condition_is_color(condition) &&
           (kind == VALUE_NUMBER || kind == VALUE_TEXT);
}

static bool read_comparison(const struct condition_parser *parser, const struct operator_spec *comparison,
                            const char *remaining)
{
    struct watch_condition *condition = parser->condition;
    const char *text = copy_trimmed(parser, remaining, strlen(remaining));
    condition->op = comparison->op;
    if (!*text)
        return error_set(parser->error, "expected a value after %s", comparison->symbol);
    const bool is_read = condition->kind == WATCH_VAR     ? read_var_value(parser, text)
                         : condition->kind == WATCH_PIXEL ? read_color(parser, text)
                                                          : read_number(parser, text, parser->error);
    return is_read && (condition->op <= COMPARISON_NOT_EQUAL || is_ordered(condition) ||
                       error_set(parser->error, "%s is not an ordered value; expected == or !=, not %s", text,
                                 comparison->symbol));
}

static const struct operator_spec *find_operator_prefix(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(OPERATORS); i++)
        if (g_str_has_prefix(text, OPERATORS[i].symbol))
            return &OPERATORS[i];
    return nullptr;
}

static bool match_candidate(struct spelling_match *spelling, const char *word)
{
    spelling_match_add_candidate(spelling, word);
    return g_ascii_strcasecmp(spelling->word, word) == 0;
}

static bool try_parse_state(struct watch_condition *condition, struct spelling_match *spelling)
{
    condition->operand = (struct document_value){.kind = VALUE_NUMBER, .number = 1};
    condition->kind = WATCH_CAUSE;
    for (condition->cause = CAUSE_NONE + 1; condition->cause < CAUSE_KIND_COUNT; condition->cause++)
        if (match_candidate(spelling, cause_get_name(condition->cause)))
            return true;
    condition->kind = WATCH_FLAG;
    condition->flag = match_candidate(spelling, "horizontal") ? ATOM_HORIZONTAL : ATOM_VERTICAL;
    if (condition->flag == ATOM_HORIZONTAL || match_candidate(spelling, "vertical"))
        return true;
    condition->kind = WATCH_VERDICT;
    for (enum verdict_kind kind = VERDICT_HIDDEN; kind <= VERDICT_VISIBLE; kind++) {
        condition->operand.number = kind;
        if (match_candidate(spelling, verdict_get_name(kind)))
            return true;
    }
    return false;
}

static bool read_state(const struct condition_parser *parser, const char *name, bool is_negated, const char *word)
{
    struct spelling_match spelling = {.word = word};
    parser->condition->sprite.name = copy_trimmed(parser, name, strlen(name));
    parser->condition->op = is_negated ? COMPARISON_NOT_EQUAL : COMPARISON_EQUAL;
    if (try_parse_state(parser->condition, &spelling))
        return true;
    g_autofree char *hint = spelling.best ? g_strdup_printf("; did you mean %s?", spelling.best) : g_strdup("");
    return error_set(parser->error,
                     "expected hidden, partial, visible, horizontal, vertical or a cause such as "
                     "covered after \"is\", not \"%s\"%s",
                     word, hint);
}

static bool read_change(const struct condition_parser *parser, const char *source_text)
{
    const char *text = copy_trimmed(parser, source_text, strlen(source_text));
    const char *dot = strrchr(text, '.');
    const bool is_known = is_sprite(parser, text);
    if (is_known ? try_parse_named_number(parser, text) : try_parse_operand(parser, text))
        return true;
    if (!is_known && g_ascii_strncasecmp(text, "pixel ", strlen("pixel ")) == 0)
        return set_operand_error(parser, text);
    const char *owner = dot ? copy_trimmed(parser, text, (size_t)(dot - text)) : nullptr;
    if (!is_known && owner && (var_scope_from_name(owner) != SCOPE_ATOM || is_sprite(parser, owner)))
        return set_unknown_var_error(parser, text);
    parser->condition->sprite.name = text;
    return true;
}

static bool set_syntax_error(const struct condition_parser *parser, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (guint i = g_strv_length(words); i-- > 1;) {
        struct spelling_match spelling = {.word = words[i]};
        if (!match_candidate(&spelling, "changes") && spelling.best)
            return error_set(parser->error, "expected " CONDITION_FORMS "; did you mean \"changes\"?");
    }
    return error_set(parser->error, "expected " CONDITION_FORMS ", not \"%s\"", text);
}

static bool parse_condition(const struct condition_parser *parser, const char *text)
{
    const char *first_left = nullptr;
    for (const char *cursor = text; *cursor; cursor++) {
        const struct operator_spec *comparison = find_operator_prefix(cursor);
        const char *left = comparison ? copy_trimmed(parser, text, (size_t)(cursor - text)) : nullptr;
        if (left && try_parse_operand(parser, left))
            return read_comparison(parser, comparison, cursor + strlen(comparison->symbol));
        first_left = first_left ? first_left : left;
    }
    g_auto(GStrv) state = match_regex("^(.+)\\sis\\s+(not\\s+)?(\\S+)$", text);
    if (state && g_ascii_strcasecmp(state[3], "changes") != 0)
        return read_state(parser, state[1], *state[2] != '\0', state[3]);
    g_auto(GStrv) change = match_regex("^(.+)\\schanges$", text);
    if (change)
        return read_change(parser, change[1]);
    return first_left ? set_operand_error(parser, first_left) : set_syntax_error(parser, text);
}

static bool check_pixel(const struct condition_parser *parser)
{
    const struct point pixel = parser->condition->pixel;
    const struct rect screen = settings_get_screen_box(&parser->world->settings);
    return parser->condition->kind != WATCH_PIXEL || rect_contains_point(screen, pixel.x, pixel.y) ||
           error_set(parser->error, "pixel %d,%d is off the screen, which spans 0,0 to %d,%d", pixel.x, pixel.y,
                     screen.x1 - 1, screen.y1 - 1);
}

struct watch_condition *watch_condition_parse(const struct world *world, const char *text, GError **error)
{
    enum { MAX_LENGTH = 4096 };
    if (strlen(text) > MAX_LENGTH) {
        error_set_code(error, ERROR_LIMIT_EXCEEDED, NO_LOCATION, "a condition is limited to %d bytes", MAX_LENGTH);
        return nullptr;
    }
    g_autoptr(watch_condition_type) condition = g_new0(struct watch_condition, 1);
    const struct condition_parser parser = {world, condition, error};
    condition->arena = arena_create();
    condition->var = VAR_NONE;
    condition->text = copy_trimmed(&parser, text, strlen(text));
    return parse_condition(&parser, condition->text) && check_pixel(&parser) ? g_steal_pointer(&condition) : nullptr;
}
