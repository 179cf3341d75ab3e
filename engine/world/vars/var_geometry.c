/* Var types for positions, sizes, rectangles and transforms, and for the viewer's eye and view. */
#include "engine/base/limits.h"
#include "engine/world/vars/var_type.h"

#include <math.h>
#include <string.h>

/* Reports no error. */
static const struct value_parser QUIET_PARSER = {.field_name = ""};

static void mark_placed(struct atom *atom)
{
    atom->glide = (struct glide){};
    if (atom->status == ATOM_STATUS_NO_LOCATION)
        atom->status = ATOM_STATUS_PLACED;
}

/* Uses the fewest decimals that parse back to the same fixed-point value; four always suffice. */
static void append_fixed(GString *out, fixed value)
{
    static const char *const formats[] = {"%.0f", "%.1f", "%.2f", "%.3f", "%.4f"};
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_ascii_formatd(text, sizeof text, formats[i], fixed_to_double(value));
        if (fixed_from_double(g_ascii_strtod(text, nullptr)) == value)
            break;
    }
    g_string_append(out, text);
}

static bool parse_position(const struct var_field *field, const struct var_parse_input *input)
{
    double number = 0;
    if (!value_parser_read_number(&input->parser, input->value, &number))
        return false;
    *(fixed *)field->data = fixed_from_double(number);
    mark_placed(field->target->atom);
    return true;
}

static struct document_value read_position(const struct var_field *field, struct arena *)
{
    return var_make_number_value(fixed_to_double(*(const fixed *)field->data));
}

static bool append_position(const struct var_field *field, GString *out)
{
    append_fixed(out, *(const fixed *)field->data);
    return true;
}

const struct var_type var_type_position = {sizeof(fixed), parse_position, read_position, append_position};

static bool parse_tile(const struct var_field *field, const struct var_parse_input *input)
{
    const struct document_value *value = input->value;
    if (value->kind != VALUE_LIST || value->count != 2)
        return value_parser_reject(&input->parser, value, "[x, y]");
    int32_t tile[2];
    for (int i = 0; i < 2; i++)
        if (!value_parser_read_integer(&input->parser, &value->items[i], -MAX_DIMENSION, MAX_DIMENSION, &tile[i]))
            return false;
    const struct settings *settings = field->target->settings;
    const struct rect box = settings_get_tile_box(settings, tile[0], tile[1]);
    struct atom *atom = field->target->atom;
    atom->x = fixed_from_int(box.x0);
    atom->y = fixed_from_int(settings->screen.anchor == ANCHOR_TOP_LEFT ? box.y0 : box.y1 - 1);
    mark_placed(atom);
    return true;
}

static struct document_value read_tile(const struct var_field *field, struct arena *arena)
{
    const struct atom *atom = field->target->atom;
    const struct point tile = settings_pixel_to_tile(
        field->target->settings, (struct point){fixed_floor_to_int(atom->x), fixed_floor_to_int(atom->y)});
    return var_make_list_value(arena, (double[]){tile.x, tile.y}, 2);
}

G_STATIC_ASSERT(offsetof(struct atom, y) == offsetof(struct atom, x) + sizeof(fixed));
const struct var_type var_type_tile = {2 * sizeof(fixed), parse_tile, read_tile, nullptr};

static bool parse_velocity(const struct var_field *field, const struct var_parse_input *input)
{
    double numbers[2];
    if (!value_parser_read_numbers(&input->parser, input->value, 2, "[x, y]", numbers))
        return false;
    for (int i = 0; i < 2; i++)
        ((fixed *)field->data)[i] = fixed_from_double(numbers[i]);
    return true;
}

static struct document_value read_velocity(const struct var_field *field, struct arena *arena)
{
    const fixed *pair = field->data;
    return var_make_list_value(arena, (double[]){fixed_to_double(pair[0]), fixed_to_double(pair[1])}, 2);
}

static bool append_velocity(const struct var_field *field, GString *out)
{
    const fixed *pair = field->data;
    append_fixed(g_string_append_c(out, '['), pair[0]);
    append_fixed(g_string_append(out, ", "), pair[1]);
    g_string_append_c(out, ']');
    return true;
}

const struct var_type var_type_velocity = {2 * sizeof(fixed), parse_velocity, read_velocity, append_velocity};

/* Saturates and rounds down, like a position. */
static int32_t floor_to_pixel(double number, int32_t limit)
{
    return (int32_t)floor(CLAMP(number, -limit, limit));
}

static bool parse_point(const struct var_field *field, const struct var_parse_input *input)
{
    double numbers[2];
    if (!value_parser_read_numbers(&input->parser, input->value, 2, "[x, y]", numbers))
        return false;
    for (int i = 0; i < 2; i++)
        ((int32_t *)field->data)[i] = floor_to_pixel(numbers[i], MAX_DIMENSION);
    return true;
}

static struct document_value read_point(const struct var_field *field, struct arena *arena)
{
    const int32_t *pair = field->data;
    return var_make_list_value(arena, (double[]){pair[0], pair[1]}, 2);
}

const struct var_type var_type_point = {2 * sizeof(int32_t), parse_point, read_point, nullptr};

static bool parse_size(const struct var_field *field, const struct var_parse_input *input)
{
    int32_t size[2];
    if (!value_parser_read_size(&input->parser, input->value, size))
        return false;
    memcpy(field->data, size, sizeof size);
    return true;
}

static struct document_value read_size(const struct var_field *field, struct arena *arena)
{
    return *(const int32_t *)field->data ? read_point(field, arena) : (struct document_value){};
}

const struct var_type var_type_size = {2 * sizeof(int32_t), parse_size, read_size, nullptr};

static bool parse_float_pair(const struct var_field *field, const struct var_parse_input *input)
{
    const struct document_value *value = input->value;
    double numbers[2] = {};
    int32_t size[2];
    if (value->kind == VALUE_LIST || value->kind == VALUE_MAP) {
        if (!value_parser_read_numbers(&input->parser, value, 2, "a number or [x, y]", numbers))
            return false;
    } else if (value->text && strpbrk(value->text, "xX") && value_parser_read_size(&QUIET_PARSER, value, size)) {
        numbers[0] = size[0];
        numbers[1] = size[1];
    } else {
        if (!value_parser_read_number(&input->parser, value, &numbers[0]))
            return false;
        numbers[1] = numbers[0];
    }
    const struct float_pair pair = {(float)CLAMP(numbers[0], -MAX_DIMENSION, MAX_DIMENSION),
                                    (float)CLAMP(numbers[1], -MAX_DIMENSION, MAX_DIMENSION)};
    *(const struct float_pair **)field->data = intern_bytes(input->context->pool, &pair, sizeof pair);
    return true;
}

static struct document_value read_float_pair(const struct var_field *field, struct arena *arena)
{
    const struct float_pair *pair = *(const struct float_pair **)field->data;
    return pair ? var_make_list_value(arena, (double[]){pair->x, pair->y}, 2) : (struct document_value){};
}

const struct var_type var_type_float_pair = {sizeof(struct float_pair *), parse_float_pair, read_float_pair, nullptr};

/* The first four entries are indexed by their value. */
static const struct constant flip_enumerators[] = {{"none", 0},
                                                   {"x", FLIP_X},
                                                   {"y", FLIP_Y},
                                                   {"both", FLIP_X | FLIP_Y},
                                                   {"horizontal", FLIP_X},
                                                   {"vertical", FLIP_Y},
                                                   {"xy", FLIP_X | FLIP_Y},
                                                   {"h", FLIP_X},
                                                   {"v", FLIP_Y},
                                                   {0}};

/* An item is a name, or a boolean for the axis `flag`. */
static bool add_flip_item(const struct document_value *item, int32_t flag, int32_t *flip)
{
    const struct constant *enumerator =
        document_value_is_text(item) ? constant_find_enumerator(flip_enumerators, item->text) : nullptr;
    bool is_flipped = false;
    if (!enumerator && !value_parser_read_boolean(&QUIET_PARSER, item, &is_flipped))
        return false;
    *flip |= enumerator ? (int32_t)enumerator->value : flag * is_flipped;
    return true;
}

static bool parse_flip(const struct var_field *field, const struct var_parse_input *input)
{
    const struct document_value *value = input->value;
    const bool is_list = value->kind == VALUE_LIST;
    int32_t flip = 0;
    /* A number has the bits of SDL_RendererFlip. */
    bool is_valid = !is_list && (add_flip_item(value, FLIP_X, &flip) ||
                                 value_parser_read_integer(&QUIET_PARSER, value, 0, FLIP_X | FLIP_Y, &flip));
    if (is_list && value->count <= 2)
        is_valid = (value->count < 1 || add_flip_item(&value->items[0], FLIP_X, &flip)) &&
                   (value->count < 2 || add_flip_item(&value->items[1], FLIP_Y, &flip));
    if (!is_valid)
        return value_parser_reject(&input->parser, value, "x, y, both, none, or two booleans");
    *(int32_t *)field->data = flip;
    return true;
}

static struct document_value read_flip(const struct var_field *field, struct arena *arena)
{
    return var_make_text_value(arena, flip_enumerators[*(const int32_t *)field->data].name);
}

const struct var_type var_type_flip = {sizeof(int32_t), parse_flip, read_flip, nullptr};

static bool parse_box(const struct var_parse_input *input, struct rect *box)
{
    double edges[4];
    if (!value_parser_read_numbers(&input->parser, input->value, 4, "[min x, min y, max x, max y]", edges))
        return false;
    if (edges[2] < edges[0] || edges[3] < edges[1])
        return error_set_at(input->parser.error, input->value->location,
                            "%s is [min x, min y, max x, max y], but a maximum is below its minimum",
                            input->parser.field_name);
    *box = (struct rect){floor_to_pixel(edges[0], LIMIT_COORDINATE), floor_to_pixel(edges[1], LIMIT_COORDINATE),
                         floor_to_pixel(edges[2], LIMIT_COORDINATE), floor_to_pixel(edges[3], LIMIT_COORDINATE)};
    return true;
}

static struct document_value make_box_value(struct arena *arena, const struct rect *box)
{
    if (!box)
        return (struct document_value){};
    return var_make_list_value(arena, (double[]){box->x0, box->y0, box->x1, box->y1}, 4);
}

static bool parse_rect(const struct var_field *field, const struct var_parse_input *input)
{
    struct rect box;
    if (!parse_box(input, &box))
        return false;
    *(const struct rect **)field->data = intern_bytes(input->context->pool, &box, sizeof box);
    return true;
}

static struct document_value read_rect(const struct var_field *field, struct arena *arena)
{
    return make_box_value(arena, *(const struct rect **)field->data);
}

const struct var_type var_type_rect = {sizeof(struct rect *), parse_rect, read_rect, nullptr};

static bool parse_window(const struct var_field *field, const struct var_parse_input *input)
{
    struct window_setting *window = field->data;
    if (!parse_box(input, &window->box))
        return false;
    window->is_set = true;
    return true;
}

static struct document_value read_window(const struct var_field *field, struct arena *arena)
{
    const struct window_setting *window = field->data;
    return make_box_value(arena, window->is_set ? &window->box : nullptr);
}

const struct var_type var_type_window = {sizeof(struct window_setting), parse_window, read_window, nullptr};

static bool parse_transform(const struct var_field *field, const struct var_parse_input *input)
{
    g_autoptr(arena_type) arena = arena_create();
    struct document_value value = *input->value;
    double coefficients[6];
    if (!value_parser_evaluate_call(&input->parser, arena, &value) ||
        !value_parser_read_numbers(&input->parser, &value, 6, "six numbers, [a, b, c, d, e, f]", coefficients))
        return false;
    const struct affine transform = {coefficients[0], coefficients[1], coefficients[2],
                                     coefficients[3], coefficients[4], coefficients[5]};
    *(const struct affine **)field->data =
        affine_is_identity(&transform) ? nullptr : intern_bytes(input->context->pool, &transform, sizeof transform);
    return true;
}

static struct document_value read_transform(const struct var_field *field, struct arena *arena)
{
    const struct affine *t = *(const struct affine **)field->data;
    if (!t)
        return (struct document_value){};
    return var_make_list_value(arena, (double[]){t->a, t->b, t->c, t->d, t->e, t->f}, 6);
}

const struct var_type var_type_transform = {sizeof(struct affine *), parse_transform, read_transform, nullptr};

static bool parse_eye(const struct var_field *field, const struct var_parse_input *input)
{
    const struct document_value *value = input->value;
    struct eye eye = {.self = NO_ATOM, .is_tile = value->kind == VALUE_LIST};
    if (eye.is_tile ? value->count != 2 : value->kind == VALUE_MAP || !value->text)
        return value_parser_reject(&input->parser, value, "an atom's id, or a tile as [x, y]");
    for (int i = 0; eye.is_tile && i < 2; i++)
        if (!value_parser_read_integer(&input->parser, &value->items[i], -MAX_DIMENSION, MAX_DIMENSION, &eye.tile[i]))
            return false;
    if (!eye.is_tile && *value->text)
        eye.name = intern_string(input->context->pool, value->text);
    *(struct eye *)field->data = eye;
    return true;
}

static struct document_value read_eye(const struct var_field *field, struct arena *arena)
{
    const struct eye *eye = field->data;
    if (!eye->is_tile)
        return var_make_text_value(arena, eye->name);
    return var_make_list_value(arena, (double[]){eye->tile[0], eye->tile[1]}, 2);
}

const struct var_type var_type_eye = {sizeof(struct eye), parse_eye, read_eye, nullptr};

/* A single number is a radius around the eye, and -1 displays no map, as in BYOND. */
static bool parse_view(const struct var_field *field, const struct var_parse_input *input)
{
    struct value_parser quiet_parser = input->parser;
    quiet_parser.error = nullptr;
    int32_t size[2], radius = 0;
    double number = 0;
    const bool is_radius = value_parser_read_number(&quiet_parser, input->value, &number);
    const bool is_valid =
        is_radius ? value_parser_read_integer(&quiet_parser, input->value, -1, MAX_VIEW_SIZE / 2, &radius)
                  : value_parser_read_size(&quiet_parser, input->value, size) && MAX(size[0], size[1]) <= MAX_VIEW_SIZE;
    if (is_radius)
        size[0] = size[1] = MAX(2 * radius + 1, 0);
    if (!is_valid)
        return value_parser_reject(&input->parser, input->value,
                                   "a range from -1 to 127, or a size in tiles up to \"255x255\"");
    memcpy(field->data, size, sizeof size);
    return true;
}

static struct document_value read_view(const struct var_field *field, struct arena *arena)
{
    const int32_t *size = field->data;
    if (size[0] == size[1] && (size[0] % 2 || size[0] == 0))
        return var_make_number_value(size[0] ? size[0] >> 1 : -1);
    g_autofree char *text = g_strdup_printf("%dx%d", size[0], size[1]);
    return var_make_text_value(arena, text);
}

const struct var_type var_type_view = {2 * sizeof(int32_t), parse_view, read_view, nullptr};
