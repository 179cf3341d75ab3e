/* Var types for colors. */
#include "engine/world/vars/var_type.h"

enum { ROW_COUNT = 5, COLUMN_COUNT = 4, ALPHA_COLUMN = 3, CONSTANT_ROW = 4 };

/* With three numbers per row, both the alpha row and the alpha column are omitted. */
static bool parse_matrix_numbers(const struct value_parser *parser, const struct document_value *list,
                                 struct color_matrix *matrix)
{
    const uint32_t column_count = list->count >= 16 ? COLUMN_COUNT : COLUMN_COUNT - 1;
    for (uint32_t i = 0; i < list->count; i++) {
        double number = 0;
        if (!value_parser_read_number(parser, &list->items[i], &number))
            return false;
        const uint32_t row = i / column_count;
        matrix->m[row == column_count ? CONSTANT_ROW : row][i % column_count] = (float)number;
    }
    return true;
}

static bool parse_matrix_colors(const struct value_parser *parser, const struct document_value *list,
                                struct color_matrix *matrix)
{
    static const int shifts[COLUMN_COUNT] = {16, 8, 0, 24};
    for (uint32_t row = 0; row < list->count; row++) {
        uint32_t color = 0;
        bool has_alpha = false;
        if (list->items[row].kind == VALUE_NULL)
            continue;
        if (!value_parser_read_color(parser, &list->items[row], &color, &has_alpha))
            return false;
        for (int column = 0; column < (has_alpha ? COLUMN_COUNT : ALPHA_COLUMN); column++)
            matrix->m[row][column] = (float)(color >> shifts[column] & 0xff) / 255;
    }
    return true;
}

bool var_parse_matrix(const struct value_parser *parser, const struct document_value *list, struct color_matrix *matrix)
{
    const uint32_t count = list->count;
    *matrix = color_matrix_from_color(COLOR_WHITE);
    if (count >= 3 && count <= ROW_COUNT)
        return parse_matrix_colors(parser, list, matrix);
    if ((count >= 9 && count <= 12) || (count >= 16 && count <= ROW_COUNT * COLUMN_COUNT))
        return parse_matrix_numbers(parser, list, matrix);
    return value_parser_reject(parser, list, "a matrix of 9, 12, 16 or 20 numbers, or 3 to 5 colors");
}

static bool parse_color(const struct var_field *field, const struct var_parse_input *input)
{
    struct document_value value = *input->value;
    if (document_value_is_text(&value) && !*value.text) {
        *(const struct color **)field->data = nullptr;
        return true;
    }
    g_autoptr(arena_type) arena = arena_create();
    struct color color = {.rgb = COLOR_WHITE};
    struct color_matrix matrix;
    bool has_alpha = false;
    if (!value_parser_evaluate_call(&input->parser, arena, &value))
        return false;
    const bool is_matrix = value.kind == VALUE_LIST && !value_parser_is_rgba_list(&input->parser, &value);
    if (!(is_matrix ? var_parse_matrix(&input->parser, &value, &matrix)
                    : value_parser_read_color(&input->parser, &value, &color.rgb, &has_alpha)))
        return false;
    if (has_alpha && field->descriptor->scope == SCOPE_APPEARANCE) {
        field->target->appearance->alpha = (int32_t)color_get_alpha(color.rgb);
        var_set_add(input->changed_vars, VAR_ALPHA);
    }
    char text[COLOR_TEXT_SIZE];
    if (value.kind == VALUE_LIST && !is_matrix) {
        color_format(color.rgb, text);
        text[has_alpha ? sizeof "#rrggbbaa" - 1 : sizeof "#rrggbb" - 1] = '\0';
        value.text = text;
    }
    if (is_matrix)
        color.matrix = intern_bytes(input->context->pool, &matrix, sizeof matrix);
    else
        color.text = intern_string(input->context->pool, value.text);
    color.rgb |= COLOR_BLACK;
    *(const struct color **)field->data = intern_bytes(input->context->pool, &color, sizeof color);
    return true;
}

struct document_value var_make_color_value(struct arena *arena, uint32_t pixel)
{
    char text[COLOR_TEXT_SIZE];
    color_format(pixel, text);
    if (color_get_alpha(pixel) == 255)
        text[sizeof "#rrggbb" - 1] = '\0';
    return var_make_text_value(arena, text);
}

struct document_value var_make_matrix_value(struct arena *arena, const struct color_matrix *matrix)
{
    double numbers[ROW_COUNT * COLUMN_COUNT];
    for (int i = 0; i < ROW_COUNT * COLUMN_COUNT; i++)
        numbers[i] = matrix->m[i / COLUMN_COUNT][i % COLUMN_COUNT];
    return var_make_list_value(arena, numbers, G_N_ELEMENTS(numbers));
}

static struct document_value read_color(const struct var_field *field, struct arena *arena)
{
    const struct color *color = *(const struct color **)field->data;
    if (!color)
        return (struct document_value){};
    if (!color->matrix)
        return color->text ? var_make_text_value(arena, color->text) : var_make_color_value(arena, color->rgb);
    return var_make_matrix_value(arena, color->matrix);
}

const struct var_type var_type_color = {sizeof(struct color *), parse_color, read_color, nullptr};

static bool parse_rgba(const struct var_field *field, const struct var_parse_input *input)
{
    uint32_t pixel = 0;
    if (!value_parser_read_color(&input->parser, input->value, &pixel, nullptr))
        return false;
    *(uint32_t *)field->data = pixel;
    return true;
}

static struct document_value read_rgba(const struct var_field *field, struct arena *arena)
{
    return var_make_color_value(arena, *(const uint32_t *)field->data);
}

const struct var_type var_type_rgba = {sizeof(uint32_t), parse_rgba, read_rgba, nullptr};
