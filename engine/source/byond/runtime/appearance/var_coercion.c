/* Converts the values that DM code assigns to the form in which an appearance stores them. */
#include "engine/source/byond/runtime/appearance/appearance_private.h"

#include "engine/dm/library/library.h"
#include "engine/source/byond/runtime/icon/icon_value.h"
#include "engine/world/vars/var_type.h"

enum { TRANSFORM_LENGTH = 6, COLOR_MATRIX_LENGTH = 20, MAX_FROZEN_DEPTH = 2, MAX_FROZEN_LENGTH = 256 };

struct affine get_stored_transform(dm_value value)
{
    const struct tuple *tuple = as_tuple(value);
    if (!tuple || tuple->count != TRANSFORM_LENGTH)
        return AFFINE_IDENTITY;
    const dm_value *items = tuple->items;
    return (struct affine){dm_to_number(items[0]), dm_to_number(items[1]), dm_to_number(items[2]),
                           dm_to_number(items[3]), dm_to_number(items[4]), dm_to_number(items[5])};
}

dm_value store_transform(struct dm_vm *vm, const struct affine *transform)
{
    const float numbers[] = {(float)transform->a, (float)transform->b, (float)transform->c,
                             (float)transform->d, (float)transform->e, (float)transform->f};
    return affine_is_identity(transform) ? (dm_value){} : tuple_create_numbers(vm, numbers, TRANSFORM_LENGTH);
}

static dm_value coerce_transform(struct dm_vm *vm, dm_value value)
{
    struct affine transform = AFFINE_IDENTITY;
    if (dm_as_list(value)) {
        const dm_value frozen = freeze_value(vm, value);
        transform = get_stored_transform(frozen);
        dm_release(vm, frozen);
    } else if (!dm_get_matrix(vm, value, &transform)) {
        return (dm_value){};
    }
    return store_transform(vm, &transform);
}

struct color_matrix get_stored_color_matrix(dm_value value)
{
    uint32_t color = COLOR_WHITE;
    const struct tuple *tuple = as_tuple(value);
    if (!tuple)
        dm_get_color(value, &color, nullptr);
    struct color_matrix matrix = color_matrix_from_color(color);
    for (uint32_t i = 0; tuple && i < COLOR_MATRIX_LENGTH; i++)
        matrix.m[i / 4][i % 4] = dm_to_number(tuple->items[i]);
    return matrix;
}

static dm_value store_rgb(struct dm_vm *vm, uint32_t color)
{
    return (color | ALPHA_BITS) == COLOR_WHITE ? (dm_value){} : dm_create_color(vm, color | ALPHA_BITS, false);
}

/* As in BYOND, a matrix that only multiplies by a color is stored as that color. */
dm_value store_color_matrix(struct dm_vm *vm, const struct color_matrix *matrix, int *alpha)
{
    float numbers[COLOR_MATRIX_LENGTH];
    bool is_color = true;
    for (int i = 0; i < COLOR_MATRIX_LENGTH; i++) {
        numbers[i] = matrix->m[i / 4][i % 4];
        is_color &= i / 4 == i % 4 ? numbers[i] >= 0 && numbers[i] <= 1 : numbers[i] == 0;
    }
    if (!is_color)
        return tuple_create_numbers(vm, numbers, COLOR_MATRIX_LENGTH);
    uint32_t color = 0;
    for (int i = 0; i < 3; i++)
        color = color << 8 | (uint32_t)lroundf(matrix->m[i][i] * 255);
    if (matrix->m[3][3] < 1)
        *alpha = (int)lroundf(matrix->m[3][3] * 255);
    return store_rgb(vm, color);
}

static dm_value coerce_color_list(struct dm_vm *vm, struct dm_list *list, int *alpha)
{
    const uint32_t count = dm_list_get_length(vm, list);
    if (count == 0)
        return (dm_value){};
    struct document_value items[COLOR_MATRIX_LENGTH] = {};
    for (uint32_t i = 0; i < MIN(count, COLOR_MATRIX_LENGTH); i++) {
        const struct dm_string *text = dm_as_string(list->items[i]);
        if (text)
            items[i] = (struct document_value){.kind = VALUE_TEXT, .text = text->text};
        else if (count <= 5 && list->items[i].bits == dm_from_number(0).bits)
            items[i] = (struct document_value){.kind = VALUE_TEXT, .text = "#0000"};
        else if (count > 5 || dm_is_number(list->items[i])) /* any other row is the default row, as null is */
            items[i] = var_make_number_value(dm_to_number(make_canonical_number(dm_to_number(list->items[i]))));
    }
    const struct document_value rows = {.kind = VALUE_LIST, .count = MIN(count, COLOR_MATRIX_LENGTH), .items = items};
    g_autoptr(GError) error = nullptr;
    struct color_matrix matrix;
    if (!var_parse_matrix(&(struct value_parser){"color", .is_lenient = true, &error}, &rows, &matrix))
        return dm_raise(vm, "%s", error->message);
    return store_color_matrix(vm, &matrix, alpha);
}

static dm_value coerce_color(struct dm_vm *vm, dm_value value, int *alpha)
{
    if (dm_as_list(value))
        return coerce_color_list(vm, dm_as_list(value), alpha);
    uint32_t color = 0;
    bool has_alpha = false;
    if (!dm_get_color(value, &color, &has_alpha))
        return (dm_value){};
    if (has_alpha)
        *alpha = (int)color_get_alpha(color);
    return store_rgb(vm, color);
}

static dm_value coerce_integer(dm_value value, int min, int max)
{
    const float number = dm_to_number(value);
    return dm_from_number(isnan(number) ? 0 : (float)(int)CLAMP(number, (float)min, (float)max));
}

static dm_value coerce_gender(struct dm_vm *vm, dm_value value)
{
    static const char *const genders[] = {"male", "female", "plural", nullptr};
    const struct dm_string *text = dm_as_string(value);
    return text && g_strv_contains(genders, text->text) ? dm_retain(value) : dm_create_string(vm, "neuter");
}

static dm_value coerce_icon(struct dm_vm *vm, dm_value value)
{
    struct dm_object *object = as_visual_object(vm, value);
    return object ? dm_retain(visual_peek_var(vm, object, VISUAL_ICON)) : icon_value_to_resource(vm, value);
}

dm_value coerce_var(struct dm_vm *vm, enum visual_var var, dm_value value, int *alpha)
{
    switch (var) {
    case VISUAL_ICON:
        return coerce_icon(vm, value);
    case VISUAL_COLOR:
        return coerce_color(vm, value, alpha);
    case VISUAL_TRANSFORM:
        return coerce_transform(vm, value);
    case VISUAL_GENDER:
        return coerce_gender(vm, value);
    case VISUAL_NAME:
    case VISUAL_ICON_STATE:
    case VISUAL_MAPTEXT:
    case VISUAL_RENDER_TARGET:
    case VISUAL_RENDER_SOURCE:
    case VISUAL_SCREEN_LOC:
    case VISUAL_DESC:
    case VISUAL_SUFFIX:
    case VISUAL_TEXT:
        return dm_as_string(value) ? dm_retain(value) : (dm_value){};
    case VISUAL_LAYER:
    case VISUAL_GLIDE_SIZE:
        return make_canonical_number(dm_to_number(value));
    case VISUAL_OPACITY:
    case VISUAL_OVERRIDE:
    case VISUAL_DENSITY:
    case VISUAL_MOUSE_DROP_ZONE:
        return dm_from_number(dm_is_true(value));
    case VISUAL_ALPHA:
        return coerce_integer(dm_from_number(dm_to_number(value) + 0.5F), 0, UINT8_MAX);
    case VISUAL_DIR:
    case VISUAL_BLEND_MODE:
    case VISUAL_ANIMATE_MOVEMENT:
    case VISUAL_MOUSE_OPACITY:
        return coerce_integer(value, 0, UINT8_MAX);
    case VISUAL_INVISIBILITY:
    case VISUAL_LUMINOSITY:
    case VISUAL_INFRA_LUMINOSITY:
        return coerce_integer(value, 0, INT8_MAX);
    case VISUAL_APPEARANCE_FLAGS:
    case VISUAL_VIS_FLAGS:
        return coerce_integer(value, 0, (1 << 24) - 1);
    case VISUAL_PLANE:
        return coerce_integer(value, 2 * FLOAT_PLANE, -FLOAT_PLANE);
    case VISUAL_MOUSE_OVER_POINTER:
    case VISUAL_MOUSE_DRAG_POINTER:
    case VISUAL_MOUSE_DROP_POINTER:
        return dm_as_object(value) || dm_as_list(value) ? coerce_icon(vm, value) : dm_retain(value);
    default:
        return coerce_integer(value, INT16_MIN, INT16_MAX);
    }
}

static dm_value freeze_nested_value(struct dm_vm *vm, dm_value value, int depth);

static dm_value freeze_list(struct dm_vm *vm, struct dm_list *list, int depth)
{
    const uint32_t count = dm_list_get_length(vm, list);
    if (depth == MAX_FROZEN_DEPTH || count > MAX_FROZEN_LENGTH)
        return (dm_value){};
    dm_value items[MAX_FROZEN_LENGTH];
    for (uint32_t i = 0; i < count; i++) {
        const struct dm_string *text = dm_as_string(list->items[i]);
        if (text && strcmp(text->text, "space") == 0 && dm_list_is_associative(list)) {
            const dm_value space = dm_list_get_associated(vm, list, list->items[i]);
            items[i] = tuple_create(vm, (dm_value[]){list->items[i], make_canonical_number(dm_to_number(space))}, 2);
            dm_release(vm, space);
        } else {
            items[i] = freeze_nested_value(vm, list->items[i], depth + 1);
        }
    }
    const dm_value tuple = tuple_create(vm, items, count);
    release_values(vm, items, count);
    return tuple;
}

static dm_value freeze_nested_value(struct dm_vm *vm, dm_value value, int depth)
{
    if (dm_is_number(value))
        return make_canonical_number(dm_to_number(value));
    if (dm_is_null(value) || dm_as_string(value))
        return dm_retain(value);
    struct dm_list *list = dm_as_list(value) ? dm_as_list(value) : dm_peek_generator_arguments(vm, value);
    if (list)
        return freeze_list(vm, list, depth);
    struct affine transform;
    struct dm_vector vector;
    if (dm_get_matrix(vm, value, &transform))
        return store_transform(vm, &transform);
    if (dm_get_vector(vm, value, &vector))
        return tuple_create_numbers(vm, vector.components, vector.length);
    return icon_value_to_resource(vm, value);
}

dm_value freeze_value(struct dm_vm *vm, dm_value value)
{
    return freeze_nested_value(vm, value, 0);
}
