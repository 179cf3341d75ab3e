/* The procs of arithmetic, most of which also apply to each component of a vector. */
#include "engine/dm/library/formulas.h"
#include "engine/dm/library/natives.h"

static constexpr double DEGREES_PER_RADIAN = 180 / G_PI;

static double compute_function(enum math_function function, double number)
{
    switch (function) {
    case MATH_ABS:
        return fabs(number);
    case MATH_FLOOR:
        return floor(number);
    case MATH_CEIL:
        return ceil(number);
    case MATH_TRUNC:
        return trunc(number);
    case MATH_FRACT:
        return modf(number, &(double){});
    case MATH_SIGN:
        return (number > 0) - (number < 0);
    case MATH_SIN:
        return dm_sin_degrees(number);
    case MATH_COS:
        return dm_cos_degrees(number);
    case MATH_TAN:
        return dm_tan_degrees(number);
    case MATH_ARCSIN:
        return asin(number) * DEGREES_PER_RADIAN;
    case MATH_ARCCOS:
        return acos(number) * DEGREES_PER_RADIAN;
    case MATH_SQRT:
        return sqrt(number);
    case MATH_IS_NAN:
        return isnan(number) != 0;
    default:
        return isinf(number) != 0;
    }
}

/* Adding zero converts a negative zero, which would print with its sign. */
static float narrow_result(double number)
{
    return (float)number + 0.0F;
}

static dm_value apply_function(struct dm_vm *vm, enum math_function function, dm_value value)
{
    const struct dm_vector *vector = function <= MATH_FRACT ? library_as_vector(vm, value) : nullptr;
    if (vector) {
        struct dm_vector result = *vector;
        for (uint32_t i = 0; i < result.length; i++)
            result.components[i] = narrow_result(compute_function(function, result.components[i]));
        return dm_create_vector(vm, &result);
    }
    const float number = dm_to_number(value);
    if (function == MATH_SQRT && number < 0)
        return dm_raise(vm, "illegal: sqrt(%g)", number);
    if ((function == MATH_ARCSIN || function == MATH_ARCCOS) && fabsf(number) > 1)
        return dm_raise(vm, "illegal: %s(%g)", function == MATH_ARCSIN ? "arcsin" : "arccos", number);
    return dm_from_number(narrow_result(compute_function(function, number)));
}

dm_value library_apply_math(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return apply_function(vm, arguments->variant, dm_peek_argument(arguments, 0));
}

dm_value library_compute_arctangent(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct dm_vector *vector = library_as_vector(vm, dm_peek_argument(arguments, 0));
    const double x = vector ? vector->components[0] : library_get_number(arguments, 0);
    const double y = vector ? vector->components[1] : library_get_number(arguments, 1);
    const double radians = vector || arguments->count > 1 ? atan2(y + 0.0, x + 0.0) : atan(x);
    return dm_from_number(narrow_result(radians * DEGREES_PER_RADIAN));
}

dm_value library_compute_logarithm(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const bool has_base = arguments->count > 1;
    const double base = has_base ? library_get_number(arguments, 0) : G_E;
    const double number = library_get_number(arguments, has_base);
    if (number <= 0 || base <= 0 || base == 1)
        return dm_raise(vm, "the logarithm of %g in base %g is not computable", number, base);
    return dm_from_number(narrow_result(log(number) / log(base)));
}

dm_value library_round_value(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value value = dm_peek_argument(arguments, 0);
    if (arguments->count < 2)
        return apply_function(vm, MATH_FLOOR, value);
    const float step = library_get_number(arguments, 1);
    if (!library_as_vector(vm, value))
        return dm_from_number(narrow_result(dm_round_to_multiple(dm_to_number(value), step)));
    struct dm_vector result = *library_as_vector(vm, value);
    const struct dm_vector *steps = library_as_vector(vm, arguments->values[1]);
    for (uint32_t i = 0; i < result.length; i++)
        result.components[i] =
            narrow_result(dm_round_to_multiple(result.components[i], steps ? steps->components[i] : step));
    return dm_create_vector(vm, &result);
}

static dm_value select_components(struct dm_vm *vm, const struct dm_vector *left, const struct dm_vector *right,
                                  int sign)
{
    struct dm_vector result = {.length = MAX(left->length, right->length)};
    for (uint32_t i = 0; i < result.length; i++)
        result.components[i] = (sign > 0 ? fmaxf : fminf)(left->components[i], right->components[i]);
    return dm_create_vector(vm, &result);
}

/* Returns the greater of two values if `sign` is 1, and the lesser if it is -1; `right` if they are equal. */
static dm_value select_extreme(struct dm_vm *vm, dm_value left, dm_value right, int sign)
{
    if (dm_get_kind(left) <= DM_KIND_NUMBER && dm_get_kind(right) <= DM_KIND_NUMBER)
        return (float)sign * dm_to_number(left) > (float)sign * dm_to_number(right) ? left : right;
    if (dm_as_string(left) && dm_as_string(right))
        return dm_retain((strcmp(dm_as_string(left)->text, dm_as_string(right)->text) > 0) == (sign > 0) ? left
                                                                                                         : right);
    if ((dm_as_string(left) && dm_is_null(right)) || (dm_is_null(left) && dm_as_string(right)))
        return dm_retain(dm_is_null(right) == (sign > 0) ? left : right);
    const struct dm_vector *left_vector = library_as_vector(vm, left);
    const struct dm_vector *right_vector = library_as_vector(vm, right);
    if (left_vector && right_vector)
        return select_components(vm, left_vector, right_vector, sign);
    g_autoptr(GString) operands = g_string_new(nullptr);
    dm_append_text(vm, operands, left);
    dm_append_text(vm, g_string_append(operands, " to "), right);
    return dm_raise(vm, "type mismatch: cannot compare %s", operands->str);
}

dm_value library_find_extreme(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_list *list = arguments->count == 1 ? dm_as_list(arguments->values[0]) : nullptr;
    const uint32_t count = list ? dm_list_get_length(vm, list) : arguments->count;
    const dm_value *values = list ? list->items : arguments->values;
    dm_value extreme = count ? dm_retain(values[0]) : (dm_value){};
    for (uint32_t i = 1; i < count && !vm->has_error; i++)
        dm_store_owned(vm, &extreme, select_extreme(vm, extreme, values[i], arguments->variant));
    if (list)
        dm_account_work(vm, count);
    return extreme;
}

static dm_value clamp_scalar(struct dm_vm *vm, dm_value value, dm_value low, dm_value high)
{
    const dm_value raised = select_extreme(vm, low, dm_is_null(value) ? dm_from_number(0) : value, 1);
    const dm_value result = vm->has_error ? (dm_value){} : select_extreme(vm, high, raised, -1);
    dm_release(vm, raised);
    return dm_is_null(result) ? dm_from_number(0) : result;
}

dm_value library_clamp_value(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value value = dm_peek_argument(arguments, 0);
    const dm_value first_bound = dm_peek_argument(arguments, 1);
    const dm_value second_bound = dm_peek_argument(arguments, 2);
    const dm_value low = select_extreme(vm, first_bound, second_bound, -1);
    if (vm->has_error)
        return low;
    const dm_value high = select_extreme(vm, first_bound, second_bound, 1);
    struct dm_list *list = dm_as_list(value);
    for (uint32_t i = 0; list && i < dm_list_get_length(vm, list) && !vm->has_error; i++) {
        const dm_value clamped = clamp_scalar(vm, list->items[i], low, high);
        if (!vm->has_error)
            dm_set_index(vm, value, dm_from_number((float)(i + 1)), clamped);
        dm_release(vm, clamped);
    }
    const dm_value result = list ? dm_retain(value) : clamp_scalar(vm, value, low, high);
    dm_release(vm, low);
    dm_release(vm, high);
    return result;
}

dm_value library_interpolate_values(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value from = dm_peek_argument(arguments, 0);
    const dm_value to = dm_peek_argument(arguments, 1);
    const float fraction = library_get_number(arguments, 2);
    if (library_as_instance(from, vm->library->matrix_type))
        return library_interpolate_matrices(vm, from, to, fraction);
    if (library_as_vector(vm, from))
        return library_interpolate_vectors(vm, from, to, fraction);
    if (dm_get_kind(from) > DM_KIND_NUMBER || dm_get_kind(to) > DM_KIND_NUMBER)
        return dm_raise(vm, "lerp(): A and B must be two numbers, two matrices or two vectors");
    return dm_from_number(fraction == 1 ? dm_to_number(to)
                                        : dm_to_number(from) + (dm_to_number(to) - dm_to_number(from)) * fraction);
}

static dm_value turn_direction(struct dm_vm *vm, int64_t direction, float degrees)
{
    static const uint8_t counterclockwise[] = {1, 9, 8, 10, 2, 6, 4, 5};
    enum { COUNT = G_N_ELEMENTS(counterclockwise), VERTICAL_BITS = 16 | 32 };
    const int64_t step_count = library_to_integer(degrees / 45);
    if (step_count == 0)
        return dm_from_number((float)direction);
    const uint8_t *found = memchr(counterclockwise, (int)(direction & 15), COUNT);
    const int64_t index =
        found ? (found - counterclockwise + step_count) & (COUNT - 1) : dm_get_random_index(vm, COUNT);
    return dm_from_number((float)(counterclockwise[index] | (found ? direction & VERTICAL_BITS : 0)));
}

dm_value library_turn_value(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value value = dm_peek_argument(arguments, 0);
    if (dm_get_kind(value) <= DM_KIND_NUMBER)
        return turn_direction(vm, library_to_integer(dm_to_number(value)), library_get_number(arguments, 1));
    if (library_as_instance(value, vm->library->matrix_type))
        return library_turn_matrix(vm, arguments);
    if (library_as_vector(vm, value))
        return library_turn_vector(vm, arguments);
    const char *name = intern_string(dm_program_get_pool(vm->program), "_turn_object");
    return dm_call_proc(vm, dm_type_find_proc(vm->program, dm_program_find_type(vm->program, ""), name), arguments);
}
