#include "engine/world/expression/expression.h"

#include "engine/dm/const_eval.h"
#include "engine/dm/parser/literal.h"
#include "engine/world/expression/constants.h"

#include <string.h>

/* `context` points to a pointer to the struct symbol_resolver, which may be null. */
static bool resolve_name(void *context, const char *name, struct arena *arena, struct document_value *value)
{
    const struct symbol_resolver *resolver = *(const struct symbol_resolver **)context;
    if (resolver && resolver->find_symbol(resolver->context, name, arena, value))
        return true;
    const struct constant *constant = constant_find(name);
    *value = constant ? (struct document_value){.kind = VALUE_NUMBER, .number = constant->value}
                      : (struct document_value){.kind = VALUE_NULL};
    return constant || g_ascii_strcasecmp(name, "null") == 0;
}

static bool report_unknown_name(const char *name, struct source_location location, GError **error)
{
    const char *suggestion = error ? constant_suggest_name(name) : nullptr;
    if (suggestion)
        return error_set_at(error, location, "'%s' is not a known constant; did you mean '%s'?", name, suggestion);
    return error_set_at(error, location, "'%s' is not a known constant", name);
}

bool expression_evaluate(struct arena *arena, const char *text, size_t length, struct source_location location,
                         const struct symbol_resolver *resolver, struct document_value *value, GError **error)
{
    struct const_evaluator evaluator = {
        .arena = arena, .resolve_name = resolve_name, .context = (void *)&resolver, .location = location};
    g_autofree char *copy = g_strndup(text, length);
    struct document_value result;
    if (strlen(copy) < length)
        return error_set_at(error, location, "cannot evaluate a value that contains a NUL character");
    if (!const_eval(&evaluator, copy, &result))
        return evaluator.unknown_name ? report_unknown_name(evaluator.unknown_name, location, error)
                                      : const_report_error(&evaluator, copy, error);
    result.location = location;
    *value = result;
    return true;
}

bool expression_parse_number(const char *text, size_t length, double *number)
{
    enum { SHORT_LENGTH = 31 };
    const bool is_negative = length > 0 && text[0] == '-';
    if (length == is_negative || (!g_ascii_isdigit(text[is_negative]) && text[is_negative] != '.'))
        return false;
    char buffer[SHORT_LENGTH + 1] = {};
    g_autofree char *long_copy = length > SHORT_LENGTH ? g_strndup(text, length) : nullptr;
    const char *copy = long_copy ? long_copy : memcpy(buffer, text, length);
    double magnitude = 0;
    if (strlen(copy) < length || !dm_parse_number(copy + is_negative, false, &magnitude))
        return false;
    *number = is_negative ? 0 - magnitude : magnitude;
    return true;
}
