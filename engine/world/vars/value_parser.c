#include "engine/world/vars/value_parser.h"

#include "engine/base/color.h"

#include <float.h>
#include <math.h>
#include <string.h>

bool value_parser_reject(const struct value_parser *parser, const struct document_value *value, const char *expected)
{
    if (value->kind == VALUE_LIST)
        return error_set_at(parser->error, value->location, "%s must be %s, not a list of %u", parser->field_name,
                            expected, value->count);
    if (value->kind == VALUE_MAP || value->kind == VALUE_NULL)
        return error_set_at(parser->error, value->location, "%s must be %s, not %s", parser->field_name, expected,
                            value->kind == VALUE_MAP ? "a map" : "empty");
    g_autoptr(GString) source_text = g_string_new(value->text);
    if (!value->text)
        document_value_format(source_text, value);
    return error_set_at(parser->error, value->location, "%s must be %s, not '%s'", parser->field_name, expected,
                        source_text->str);
}

bool document_value_is_text(const struct document_value *value)
{
    return value->kind == VALUE_BARE || value->kind == VALUE_TEXT;
}

static bool evaluate_text(const struct value_parser *parser, struct arena *arena, struct document_value *value)
{
    return expression_evaluate(arena, value->text, strlen(value->text), value->location, parser->constants, value,
                               parser->error);
}

bool value_parser_evaluate_call(const struct value_parser *parser, struct arena *arena, struct document_value *value)
{
    return !document_value_is_text(value) || !strchr(value->text, '(') || evaluate_text(parser, arena, value);
}

bool value_parser_read_number(const struct value_parser *parser, const struct document_value *value, double *number)
{
    struct document_value result = *value;
    if (document_value_is_text(value)) {
        result.kind = VALUE_NUMBER;
        if (!expression_parse_number(value->text, strlen(value->text), &result.number)) {
            g_autoptr(arena_type) arena = arena_create();
            if (!evaluate_text(parser, arena, &result))
                return false;
        }
    }
    *number = result.kind == VALUE_NUMBER ? result.number + 0.0 : 0; /* never -0 */
    if (result.kind != VALUE_NUMBER && (result.kind != VALUE_NULL || !parser->is_lenient))
        return value_parser_reject(parser, value, "a number");
    return fabs(*number) <= FLT_MAX || value_parser_reject(parser, value, "a finite number");
}

bool value_parser_read_numbers(const struct value_parser *parser, const struct document_value *value, size_t count,
                               const char *expected_form, double *numbers)
{
    if (value->kind != VALUE_LIST || value->count != count)
        return value_parser_reject(parser, value, expected_form);
    for (size_t i = 0; i < count; i++)
        if (!value_parser_read_number(parser, &value->items[i], &numbers[i]))
            return false;
    return true;
}

bool value_parser_read_integer(const struct value_parser *parser, const struct document_value *value, int32_t min,
                               int32_t max, int32_t *integer)
{
    double number = 0;
    if (!value_parser_read_number(parser, value, &number))
        return false;
    const double rounded = round(CLAMP(number, min, max));
    if (rounded != number && !parser->is_lenient) {
        g_autofree char *expected = g_strdup_printf("an integer from %d to %d", min, max);
        return value_parser_reject(parser, value, expected);
    }
    *integer = (int32_t)rounded;
    return true;
}

bool value_parser_read_boolean(const struct value_parser *parser, const struct document_value *value, bool *boolean)
{
    static const struct constant enumerators[] = {{"true", 1}, {"false", 0}, {"yes", 1}, {"no", 0},
                                                  {"on", 1},   {"off", 0},   {0}};
    const struct constant *enumerator =
        document_value_is_text(value) ? constant_find_enumerator(enumerators, value->text) : nullptr;
    struct value_parser quiet_parser = *parser;
    quiet_parser.error = nullptr;
    double number = enumerator ? enumerator->value : 0;
    if (!enumerator && (!value_parser_read_number(&quiet_parser, value, &number) ||
                        (number != 0 && number != 1 && !parser->is_lenient)))
        return value_parser_reject(parser, value, "true or false");
    *boolean = number != 0;
    return true;
}

static bool split_size(const char *text, struct document_value dimensions[static 2])
{
    g_auto(GStrv) parts = g_strsplit_set(text, "xX", 3);
    for (int i = 0; i < 2; i++) {
        dimensions[i].kind = VALUE_NUMBER;
        dimensions[i].text = nullptr;
        if (g_strv_length(parts) != 2 || *parts[0] == '0')
            return false;
        const char *digits = g_strstrip(parts[i]);
        if (!expression_parse_number(digits, strlen(digits), &dimensions[i].number))
            return false;
    }
    return true;
}

bool value_parser_read_size(const struct value_parser *parser, const struct document_value *value,
                            int32_t size[static 2])
{
    struct document_value split[2] = {*value, *value};
    const struct document_value square[2] = {*value, *value};
    const struct document_value *dimensions = square;
    if (value->kind == VALUE_LIST && value->count == 2)
        dimensions = value->items;
    else if (value->kind == VALUE_LIST || value->kind == VALUE_MAP)
        return value_parser_reject(parser, value, "a number, [width, height] or \"WxH\"");
    else if (document_value_is_text(value) && split_size(value->text, split))
        dimensions = split;
    return value_parser_read_integer(parser, &dimensions[0], 1, MAX_DIMENSION, &size[0]) &&
           value_parser_read_integer(parser, &dimensions[1], 1, MAX_DIMENSION, &size[1]);
}

static bool parse_color(const struct document_value *value, uint32_t *color, bool *has_alpha)
{
    return document_value_is_text(value) && color_parse(value->text, color, has_alpha);
}

bool value_parser_is_rgba_list(const struct value_parser *parser, const struct document_value *value)
{
    if (parser->is_lenient || value->kind != VALUE_LIST || (value->count != 3 && value->count != 4))
        return false;
    const struct document_value *first = value->items;
    double number;
    return first->kind == VALUE_NUMBER ||
           (first->kind == VALUE_BARE && expression_parse_number(first->text, strlen(first->text), &number));
}

static bool read_rgba_list(const struct value_parser *parser, const struct document_value *list, uint32_t *color)
{
    static const int shifts[] = {16, 8, 0, 24};
    uint32_t pixel = list->count == 3 ? ALPHA_BITS : 0;
    for (uint32_t i = 0; i < list->count && i < G_N_ELEMENTS(shifts); i++) {
        double component = 0;
        if (!value_parser_read_number(parser, &list->items[i], &component))
            return false;
        if (component < 0 || component > UINT8_MAX)
            return value_parser_reject(parser, &list->items[i], "a list of components from 0 to 255");
        pixel |= (uint32_t)lround(component) << shifts[i];
    }
    *color = pixel;
    return true;
}

bool value_parser_read_color(const struct value_parser *parser, const struct document_value *value, uint32_t *color,
                             bool *has_alpha)
{
    if (value_parser_is_rgba_list(parser, value)) {
        if (has_alpha)
            *has_alpha = value->count == 4;
        return read_rgba_list(parser, value, color);
    }
    if (parse_color(value, color, has_alpha))
        return true;
    g_autoptr(arena_type) arena = arena_create();
    struct document_value result = *value;
    return value_parser_evaluate_call(parser, arena, &result) &&
           (parse_color(&result, color, has_alpha) ||
            value_parser_reject(parser, value, "a color such as \"#ff8800\" or red"));
}

static bool matches_enumerator(const char *text, const char *enumerator)
{
    for (;; text++, enumerator++) {
        text += strspn(text, "-_ ");
        enumerator += strspn(enumerator, "-_");
        if (g_ascii_tolower(*text) != g_ascii_tolower(*enumerator))
            return false;
        if (!*text)
            return true;
    }
}

const struct constant *constant_find_enumerator(const struct constant *enumerators, const char *text)
{
    for (; g_ascii_isalpha(*text) && enumerators->name; enumerators++)
        if (matches_enumerator(text, enumerators->name))
            return enumerators;
    return nullptr;
}
