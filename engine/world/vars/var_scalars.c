/* Var types for single numbers, enums and flag sets, and the constructors of their values. */
#include "engine/world/vars/var_type.h"

#include "engine/base/spelling_match.h"

#include <math.h>
#include <string.h>

struct document_value var_make_number_value(double number)
{
    return (struct document_value){.kind = VALUE_NUMBER, .number = number};
}

struct document_value var_make_text_value(struct arena *arena, const char *text)
{
    if (!text)
        return (struct document_value){.kind = VALUE_NULL};
    return (struct document_value){.kind = VALUE_TEXT, .text = arena_strndup(arena, text, strlen(text))};
}

struct document_value var_make_list_value(struct arena *arena, const double *numbers, size_t count)
{
    struct document_value *items = arena_alloc(arena, count * sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = var_make_number_value(numbers[i]);
    return (struct document_value){.kind = VALUE_LIST, .count = (uint32_t)count, .items = items};
}

struct document_value var_read_integer(const struct var_field *field, struct arena *)
{
    return var_make_number_value(*(const int32_t *)field->data);
}

static bool parse_integer(const struct var_field *field, const struct var_parse_input *input)
{
    return value_parser_read_integer(&input->parser, input->value, field->descriptor->min, field->descriptor->max,
                                     field->data);
}

const struct var_type var_type_integer = {sizeof(int32_t), parse_integer, var_read_integer, nullptr};

/* An integer that users and engines often compute as a fraction, such as 255*0.3, so it is
 * rounded. */
static bool parse_rounded_integer(const struct var_field *field, const struct var_parse_input *input)
{
    double number = 0;
    if (!value_parser_read_number(&input->parser, input->value, &number))
        return false;
    const double clamped = CLAMP(number, field->descriptor->min, field->descriptor->max);
    if (clamped != number && !input->parser.is_lenient) {
        g_autofree char *expected = g_strdup_printf("from %d to %d", field->descriptor->min, field->descriptor->max);
        return value_parser_reject(&input->parser, input->value, expected);
    }
    *(int32_t *)field->data = (int32_t)round(clamped);
    return true;
}

const struct var_type var_type_rounded_integer = {sizeof(int32_t), parse_rounded_integer, var_read_integer, nullptr};

static bool parse_boolean(const struct var_field *field, const struct var_parse_input *input)
{
    bool boolean = false;
    if (!value_parser_read_boolean(&input->parser, input->value, &boolean))
        return false;
    *(int32_t *)field->data = boolean;
    return true;
}

static bool append_boolean(const struct var_field *field, GString *out)
{
    g_string_append(out, *(const int32_t *)field->data ? "true" : "false");
    return true;
}

const struct var_type var_type_boolean = {sizeof(int32_t), parse_boolean, var_read_integer, append_boolean};

static struct document_value read_float(const struct var_field *field, struct arena *)
{
    return var_make_number_value(*(const float *)field->data);
}

static bool parse_offset(const struct var_field *field, const struct var_parse_input *input)
{
    double number = 0;
    if (!value_parser_read_number(&input->parser, input->value, &number))
        return false;
    *(float *)field->data = (float)CLAMP(number, -MAX_DIMENSION, MAX_DIMENSION);
    return true;
}

const struct var_type var_type_offset = {sizeof(float), parse_offset, read_float, nullptr};

static bool parse_ratio(const struct var_field *field, const struct var_parse_input *input)
{
    const int max_ratio = field->descriptor->max;
    double number = 0;
    if (!value_parser_read_number(&input->parser, input->value, &number))
        return false;
    if (number > max_ratio || number * max_ratio < 1) {
        g_autofree char *expected = g_strdup_printf("from 1/%d to %d", max_ratio, max_ratio);
        return value_parser_reject(&input->parser, input->value, expected);
    }
    *(float *)field->data = (float)number;
    return true;
}

const struct var_type var_type_ratio = {sizeof(float), parse_ratio, read_float, nullptr};

static bool parse_layer(const struct var_field *field, const struct var_parse_input *input)
{
    double number = 0;
    if (!value_parser_read_number(&input->parser, input->value, &number))
        return false;
    *(float *)field->data = (float)number;
    return true;
}

/* Under the generic rules, an atom's negative layer or plane is a plain number. */
static bool is_generic_atom(const struct var_target *target)
{
    return target->atom && target->settings && !settings_has_byond_rules(target->settings);
}

static bool append_layer(const struct var_field *field, GString *out)
{
    if (*(const float *)field->data != FLOAT_LAYER || is_generic_atom(field->target))
        return false;
    g_string_append(out, "FLOAT_LAYER");
    return true;
}

const struct var_type var_type_layer = {sizeof(float), parse_layer, read_float, append_layer};

static bool append_plane(const struct var_field *field, GString *out)
{
    const int32_t plane = *(const int32_t *)field->data;
    if (plane >= MIN_PLANE || (plane != FLOAT_PLANE && is_generic_atom(field->target)))
        return false;
    g_string_append(out, "FLOAT_PLANE");
    if (plane != FLOAT_PLANE)
        g_string_append_printf(out, "%+d", plane - FLOAT_PLANE);
    return true;
}

const struct var_type var_type_plane = {sizeof(int32_t), parse_integer, var_read_integer, append_plane};

static bool parse_priority(const struct var_field *field, const struct var_parse_input *input)
{
    static const struct constant enumerators[] = {{"auto", PRIORITY_AUTO}, {"none", PRIORITY_NONE}, {0}};
    const struct constant *enumerator =
        document_value_is_text(input->value) ? constant_find_enumerator(enumerators, input->value->text) : nullptr;
    if (enumerator) {
        *(int32_t *)field->data = enumerator->value;
        return true;
    }
    struct var_parse_input quiet_input = *input;
    quiet_input.parser.error = nullptr;
    return parse_integer(field, &quiet_input) ||
           value_parser_reject(&input->parser, input->value, "auto, none or an integer from 0 to 15");
}

static struct document_value read_priority(const struct var_field *field, struct arena *arena)
{
    const int32_t priority = *(const int32_t *)field->data;
    if (priority >= 0)
        return var_make_number_value(priority);
    return var_make_text_value(arena, priority == PRIORITY_AUTO ? "auto" : nullptr);
}

const struct var_type var_type_priority = {sizeof(int32_t), parse_priority, read_priority, nullptr};

static const struct constant *find_enumerator(const struct var_descriptor *descriptor, const char *text)
{
    const struct constant *enumerator = constant_find_enumerator(descriptor->enumerators, text);
    if (enumerator || !descriptor->prefix)
        return enumerator;
    g_autofree char *prefixed = g_strconcat(descriptor->prefix, text, nullptr);
    return constant_find_enumerator(descriptor->enumerators, prefixed);
}

static const char *get_enumerator_name(const struct var_descriptor *descriptor, int32_t value)
{
    for (const struct constant *enumerator = descriptor->enumerators; enumerator->name; enumerator++)
        if (enumerator->value == value)
            return enumerator->name;
    return nullptr;
}

static bool reject_enumerator(const struct var_descriptor *descriptor, const struct value_parser *parser,
                              const struct document_value *value)
{
    struct spelling_match match = {.word = document_value_is_text(value) ? value->text : ""};
    g_autoptr(GString) expected = g_string_new(nullptr);
    for (const struct constant *enumerator = descriptor->enumerators; enumerator->name; enumerator++) {
        spelling_match_add_candidate(&match, enumerator->name);
        if (enumerator != descriptor->enumerators)
            g_string_append(expected, enumerator[1].name ? ", " : " or ");
        g_string_append(expected, enumerator->name);
    }
    if (match.best)
        return error_set_at(parser->error, value->location, "%s cannot be '%s'; did you mean '%s'?", parser->field_name,
                            value->text, match.best);
    return value_parser_reject(parser, value, expected->str);
}

/* A var whose descriptor has a range is numeric in BYOND, and so also accepts a number. */
bool var_parse_enumerator(const struct var_descriptor *descriptor, const struct value_parser *parser,
                          const struct document_value *value, int32_t *result)
{
    const struct constant *enumerator =
        document_value_is_text(value) ? find_enumerator(descriptor, value->text) : nullptr;
    int32_t choice = enumerator ? enumerator->value : 0;
    struct value_parser quiet_parser = *parser;
    quiet_parser.error = nullptr;
    if (!enumerator &&
        (!descriptor->max || !value_parser_read_integer(&quiet_parser, value, 0, descriptor->max, &choice) ||
         (choice && !get_enumerator_name(descriptor, choice) && !quiet_parser.is_lenient)))
        return reject_enumerator(descriptor, parser, value);
    *result = choice;
    return true;
}

static bool parse_enumeration(const struct var_field *field, const struct var_parse_input *input)
{
    return var_parse_enumerator(field->descriptor, &input->parser, input->value, field->data);
}

/* BYOND's constants are uppercase. This program's own enumerators have no user-visible numeric
 * value. */
static bool has_byond_constants(const struct var_descriptor *descriptor)
{
    return g_ascii_isupper(*descriptor->enumerators->name);
}

static struct document_value read_enumeration(const struct var_field *field, struct arena *arena)
{
    if (has_byond_constants(field->descriptor))
        return var_read_integer(field, arena);
    return var_make_text_value(arena, get_enumerator_name(field->descriptor, *(const int32_t *)field->data));
}

static bool append_enumerator(const struct var_descriptor *descriptor, int32_t value, GString *out)
{
    const char *enumerator = get_enumerator_name(descriptor, value);
    if (enumerator)
        g_string_append(out, enumerator);
    return enumerator != nullptr;
}

static bool append_enumeration(const struct var_field *field, GString *out)
{
    return append_enumerator(field->descriptor, *(const int32_t *)field->data, out);
}

const struct var_type var_type_enumeration = {sizeof(int32_t), parse_enumeration, read_enumeration, append_enumeration};

static int32_t get_effective_dir(const struct var_field *field)
{
    const int32_t dir = *(const int32_t *)field->data;
    return dir ? dir : DIR_SOUTH;
}

static struct document_value read_dir(const struct var_field *field, struct arena *)
{
    return var_make_number_value(get_effective_dir(field));
}

static bool append_dir(const struct var_field *field, GString *out)
{
    return append_enumerator(field->descriptor, get_effective_dir(field), out);
}

const struct var_type var_type_dir = {sizeof(int32_t), parse_enumeration, read_dir, append_dir};

static bool add_numeric_flags(const struct var_descriptor *descriptor, const struct value_parser *parser,
                              const struct document_value *value, int32_t *flags)
{
    int32_t combined_flags = 0, number = 0;
    for (const struct constant *enumerator = descriptor->enumerators; enumerator->name; enumerator++)
        combined_flags |= enumerator->value;
    if (!value_parser_read_integer(parser, value, 0, parser->is_lenient ? INT32_MAX : combined_flags, &number))
        return false;
    *flags |= number & combined_flags;
    return true;
}

/* Rejects another var's constant, whose numeric value would silently select a different flag. */
static bool add_term(const struct var_descriptor *descriptor, const struct value_parser *parser,
                     const struct document_value *term, int32_t *flags)
{
    const struct constant *enumerator = find_enumerator(descriptor, term->text);
    if (enumerator)
        *flags |= enumerator->value;
    if (enumerator || g_ascii_strcasecmp(term->text, "none") == 0)
        return true;
    struct value_parser quiet_parser = *parser;
    quiet_parser.error = nullptr;
    return (!constant_find(term->text) && add_numeric_flags(descriptor, &quiet_parser, term, flags)) ||
           reject_enumerator(descriptor, parser, term);
}

static bool add_flags(const struct var_descriptor *descriptor, const struct value_parser *parser,
                      const struct document_value *value, int32_t *flags)
{
    if (!document_value_is_text(value) || strchr(value->text, '('))
        return add_numeric_flags(descriptor, parser, value, flags);
    g_auto(GStrv) terms = g_strsplit_set(value->text, "|,", -1);
    for (char **text = terms; *text; text++) {
        const struct document_value term = {.kind = VALUE_BARE, .text = g_strstrip(*text), .location = value->location};
        if (!add_term(descriptor, parser, &term, flags))
            return false;
    }
    return true;
}

bool var_parse_flags(const struct value_parser *parser, const struct document_value *value,
                     const struct constant *enumerators, const char *prefix, int32_t *flags)
{
    const struct var_descriptor descriptor = {.enumerators = enumerators, .prefix = prefix};
    const bool is_list = value->kind == VALUE_LIST;
    const struct document_value *items = is_list ? value->items : value;
    int32_t combined_flags = 0;
    for (uint32_t i = 0; i < (is_list ? value->count : 1); i++)
        if (!add_flags(&descriptor, parser, &items[i], &combined_flags))
            return false;
    *flags = combined_flags;
    return true;
}

static bool parse_flags(const struct var_field *field, const struct var_parse_input *input)
{
    return var_parse_flags(&input->parser, input->value, field->descriptor->enumerators, field->descriptor->prefix,
                           field->data);
}

static bool append_flags(const struct var_field *field, GString *out)
{
    const size_t start = out->len;
    for (const struct constant *enumerator = field->descriptor->enumerators; enumerator->name; enumerator++)
        if (*(const int32_t *)field->data & enumerator->value)
            g_string_append_printf(out, "%s%s", out->len > start ? "|" : "", enumerator->name);
    if (out->len == start)
        g_string_append(out, has_byond_constants(field->descriptor) ? "0" : "none");
    return true;
}

static struct document_value read_flags(const struct var_field *field, struct arena *arena)
{
    if (has_byond_constants(field->descriptor))
        return var_read_integer(field, arena);
    g_autoptr(GString) formatted = g_string_new(nullptr);
    append_flags(field, formatted);
    return var_make_text_value(arena, formatted->str);
}

const struct var_type var_type_flags = {sizeof(int32_t), parse_flags, read_flags, append_flags};
