#include "engine/dm/const_procs.h"

#include "engine/dm/const_eval.h"
#include "engine/dm/library/formulas.h"

#include <math.h>
#include <string.h>

static bool is_list_of_numbers(const struct document_value *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (!const_is_numeric(&list->items[i]))
            return false;
    return list->kind == VALUE_LIST;
}

/* Omitted arguments remain NAN. */
static bool read_rgb_arguments(const struct document_value *call, double arguments[DM_RGB_ARGUMENT_COUNT])
{
    for (uint32_t i = 0; i < call->count; i++) {
        const struct document_value *key = call->kind == VALUE_MAP ? &call->keys[i] : &call->items[i];
        const bool is_named = call->kind == VALUE_MAP && key->kind == VALUE_TEXT;
        const struct document_value *argument = is_named ? &call->items[i] : key;
        const int argument_index = is_named ? dm_find_rgb_argument(key->text, &arguments[DM_RGB_SPACE]) : (int)i;
        if (argument_index < 0 || argument_index >= DM_RGB_ARGUMENT_COUNT || !const_is_numeric(argument))
            return false;
        if (argument->kind == VALUE_NUMBER || argument_index < DM_RGB_ALPHA)
            arguments[argument_index] = argument->number;
    }
    return !isnan(arguments[0]) && !isnan(arguments[1]) && !isnan(arguments[2]);
}

static const char *call_rgb(struct arena *arena, struct document_value *value)
{
    double arguments[DM_RGB_ARGUMENT_COUNT] = {NAN, NAN, NAN, NAN, DM_COLOR_SPACE_RGB};
    char text[COLOR_TEXT_SIZE];
    if (!read_rgb_arguments(value, arguments))
        return "rgb() takes three or four numbers, and an optional color space";
    if (!dm_format_rgb(arguments, text))
        return "unknown color space";
    *value = (struct document_value){.kind = VALUE_TEXT, .text = arena_strndup(arena, text, strlen(text))};
    return nullptr;
}

/* matrix(angle, MATRIX_ROTATE), and matrix(x, y, MATRIX_SCALE or MATRIX_TRANSLATE). */
static bool apply_operation(const struct document_value *call, double matrix[6])
{
    if (call->count != 2 && call->count != 3)
        return false;
    const double operation = call->items[call->count - 1].number;
    const double x = call->items[0].number;
    const double y = call->items[call->count - 2].number;
    if (operation == MATRIX_ROTATE && call->count == 2) {
        matrix[0] = matrix[4] = dm_cos_degrees(x);
        matrix[1] = dm_sin_degrees(x);
        matrix[3] = 0 - dm_sin_degrees(x);
    } else if (operation == MATRIX_SCALE) {
        matrix[0] = x;
        matrix[4] = y;
    } else if (operation == MATRIX_TRANSLATE) {
        matrix[2] = x;
        matrix[5] = y;
    } else {
        return false;
    }
    return true;
}

static const char *call_matrix(struct arena *arena, struct document_value *value)
{
    double matrix[] = {1, 0, 0, 0, 1, 0};
    struct document_value items[G_N_ELEMENTS(matrix)];
    if (is_list_of_numbers(value) && value->count == G_N_ELEMENTS(matrix))
        return nullptr;
    if (!is_list_of_numbers(value) || (value->count > 0 && !apply_operation(value, matrix)))
        return "matrix() takes six numbers, or none, or one or two and then MATRIX_ROTATE, "
               "MATRIX_SCALE or MATRIX_TRANSLATE";
    for (size_t i = 0; i < G_N_ELEMENTS(matrix); i++)
        items[i] = const_from_number((float)matrix[i]);
    value->items = arena_memdup(arena, items, sizeof items);
    value->count = G_N_ELEMENTS(items);
    return nullptr;
}

static const char *call_arithmetic(const char *name, struct document_value *value)
{
    static const struct {
        const char *name;
        double (*unary)(double);
        double (*binary)(double, double); /* folded over all arguments */
    } procs[] = {
        {"abs", fabs, nullptr},           {"sqrt", sqrt, nullptr},
        {"sin", dm_sin_degrees, nullptr}, {"cos", dm_cos_degrees, nullptr},
        {"tan", dm_tan_degrees, nullptr}, {"floor", floor, nullptr},
        {"ceil", ceil, nullptr},          {"min", nullptr, fmin},
        {"max", nullptr, fmax},           {"round", floor, dm_round_to_multiple},
    };
    size_t i = 0;
    while (i < G_N_ELEMENTS(procs) && g_ascii_strcasecmp(name, procs[i].name) != 0)
        i++;
    if (i == G_N_ELEMENTS(procs))
        return "it calls a proc whose result is not constant";
    if (!is_list_of_numbers(value) || value->count == 0 || (value->count == 1 ? !procs[i].unary : !procs[i].binary))
        return "a call has invalid arguments";
    double result = value->items[0].number;
    for (uint32_t k = 1; k < value->count; k++)
        result = procs[i].binary(result, value->items[k].number);
    *value = const_from_number((float)(value->count == 1 ? procs[i].unary(result) : result));
    return nullptr;
}

const char *const_call_proc(struct arena *arena, const char *name, struct document_value *value)
{
    /* These procs return their argument list, which the receiving var parses. */
    static const char *const list_procs[] = {"list", "newlist", "filter", "generator"};
    for (size_t i = 0; i < G_N_ELEMENTS(list_procs); i++)
        if (g_ascii_strcasecmp(name, list_procs[i]) == 0)
            return nullptr;
    if (g_ascii_strcasecmp(name, "rgb") == 0)
        return call_rgb(arena, value);
    if (g_ascii_strcasecmp(name, "matrix") == 0)
        return call_matrix(arena, value);
    return call_arithmetic(name, value);
}
