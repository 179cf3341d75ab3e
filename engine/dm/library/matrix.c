/* /matrix. Its six coefficients are ordinary vars. */
#include "engine/base/affine_interpolation.h"
#include "engine/dm/library/formulas.h"
#include "engine/dm/library/natives.h"

/* The values of the MATRIX_ macros. */
enum matrix_operation {
    OPERATION_COPY,
    OPERATION_MULTIPLY,
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_INVERT,
    OPERATION_ROTATE,
    OPERATION_SCALE,
    OPERATION_TRANSLATE,
    OPERATION_INTERPOLATE,
    OPERATION_MODIFY = 128,
};

static void store_matrix(struct dm_vm *vm, struct dm_object *object, const struct affine *matrix)
{
    const double coefficients[] = {matrix->a, matrix->b, matrix->c, matrix->d, matrix->e, matrix->f};
    for (int i = 0; i < MATRIX_VAR_COUNT; i++) {
        const dm_value value = dm_from_number((float)coefficients[i] + 0.0F);
        if (dm_object_peek_slot(object, vm->library->matrix_slots[i]).bits != value.bits)
            dm_object_set_slot(vm, object, vm->library->matrix_slots[i], value);
    }
}

dm_value dm_create_matrix(struct dm_vm *vm, const struct affine *matrix)
{
    struct dm_object *object = dm_object_allocate(vm, vm->library->matrix_type);
    store_matrix(vm, object, matrix);
    return dm_from_object(object);
}

static struct affine convert_coefficients(const dm_value values[static MATRIX_VAR_COUNT])
{
    return (struct affine){dm_to_number(values[0]), dm_to_number(values[1]), dm_to_number(values[2]),
                           dm_to_number(values[3]), dm_to_number(values[4]), dm_to_number(values[5])};
}

bool dm_get_matrix(struct dm_vm *vm, dm_value value, struct affine *matrix)
{
    const struct dm_object *object = library_as_instance(value, vm->library->matrix_type);
    if (!object)
        return false;
    dm_value values[MATRIX_VAR_COUNT];
    for (int i = 0; i < MATRIX_VAR_COUNT; i++)
        values[i] = dm_object_peek_slot(object, vm->library->matrix_slots[i]);
    *matrix = convert_coefficients(values);
    return true;
}

/* Null stands for the identity. */
static bool read_operand(struct dm_vm *vm, dm_value value, struct affine *matrix)
{
    *matrix = AFFINE_IDENTITY;
    if (!dm_is_null(value) && !dm_get_matrix(vm, value, matrix))
        dm_raise(vm, "the operand is not a /matrix");
    return !vm->has_error;
}

static void add_matrix(struct affine *sum, const struct affine *term, double factor)
{
    *sum = (struct affine){sum->a + factor * term->a, sum->b + factor * term->b, sum->c + factor * term->c,
                           sum->d + factor * term->d, sum->e + factor * term->e, sum->f + factor * term->f};
}

/* Returns the matrix that `operation` multiplies by. */
static struct affine get_factor(struct dm_vm *vm, enum matrix_operation operation, dm_value first, dm_value second)
{
    const struct dm_vector *vector = library_as_vector(vm, first);
    const double x = vector ? vector->components[0] : dm_to_number(first);
    const double y = vector ? vector->components[1] : dm_is_null(second) ? x : dm_to_number(second);
    if (operation == OPERATION_ROTATE)
        return dm_get_rotation(x);
    if (operation == OPERATION_TRANSLATE)
        return (struct affine){1, 0, x, 0, 1, y};
    struct affine factor = {x, 0, 0, 0, y, 0};
    if (operation == OPERATION_MULTIPLY && dm_is_null(first))
        return AFFINE_IDENTITY;
    if (operation == OPERATION_MULTIPLY)
        dm_get_matrix(vm, first, &factor);
    return factor;
}

/* Applies `operation` with up to two operands to `matrix`. Returns false after raising an error. */
static bool transform_matrix(struct dm_vm *vm, struct affine *matrix, int64_t operation, dm_value first,
                             dm_value second)
{
    struct affine other;
    switch (operation) {
    case OPERATION_COPY:
        break;
    case OPERATION_ADD:
    case OPERATION_SUBTRACT:
        if (read_operand(vm, first, &other))
            add_matrix(matrix, &other, operation == OPERATION_ADD ? 1 : -1);
        break;
    case OPERATION_INVERT:
        if (affine_invert(matrix, &other))
            *matrix = other;
        break;
    case OPERATION_INTERPOLATE:
        if (read_operand(vm, first, &other))
            *matrix = affine_interpolate(matrix, &other, dm_to_number(second));
        break;
    case OPERATION_MULTIPLY:
    case OPERATION_ROTATE:
    case OPERATION_SCALE:
    case OPERATION_TRANSLATE:
        other = get_factor(vm, (enum matrix_operation)operation, first, second);
        *matrix = affine_multiply(matrix, &other);
        break;
    default:
        dm_raise(vm, "matrix(): %" PRId64 " is not a MATRIX_ operation", operation);
    }
    return !vm->has_error;
}

/* Returns `matrix` in `target` if `should_modify`, and otherwise in a new object. */
static dm_value return_matrix(struct dm_vm *vm, const struct affine *matrix, dm_value target, bool should_modify)
{
    if (!should_modify)
        return dm_create_matrix(vm, matrix);
    store_matrix(vm, dm_as_object(target), matrix);
    return dm_retain(target);
}

static dm_value apply_operation(struct dm_vm *vm, dm_value target, int64_t operation, dm_value first, dm_value second)
{
    struct affine matrix = AFFINE_IDENTITY;
    const bool is_matrix = dm_get_matrix(vm, target, &matrix);
    if (!transform_matrix(vm, &matrix, operation & ~OPERATION_MODIFY, first, second))
        return (dm_value){};
    return return_matrix(vm, &matrix, target, is_matrix && (operation & OPERATION_MODIFY));
}

dm_value library_interpolate_matrices(struct dm_vm *vm, dm_value from, dm_value to, double fraction)
{
    return apply_operation(vm, from, OPERATION_INTERPOLATE, to, dm_from_number((float)fraction));
}

dm_value library_turn_matrix(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return apply_operation(vm, arguments->values[0], OPERATION_ROTATE, dm_peek_argument(arguments, 1), (dm_value){});
}

/* Reads nothing, six coefficients, a list of them, or a matrix to copy. */
static bool read_coefficients(struct dm_vm *vm, const struct dm_arguments *arguments, struct affine *matrix)
{
    struct dm_list *list = dm_as_list(dm_peek_argument(arguments, 0));
    if (arguments->count >= MATRIX_VAR_COUNT)
        *matrix = convert_coefficients(arguments->values);
    else if (list && dm_list_get_length(vm, list) == MATRIX_VAR_COUNT)
        *matrix = convert_coefficients(list->items);
    else
        return read_operand(vm, dm_peek_argument(arguments, 0), matrix);
    return true;
}

dm_value library_construct_matrix(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct affine matrix;
    if (arguments->count < 2 || arguments->count >= MATRIX_VAR_COUNT)
        return read_coefficients(vm, arguments, &matrix) ? dm_create_matrix(vm, &matrix) : (dm_value){};
    /* The form is matrix(optional matrix, operands..., operation). */
    const struct dm_arguments operands = {.values = arguments->values, .count = arguments->count - 1};
    const uint32_t first =
        dm_get_matrix(vm, arguments->values[0], &matrix) || (dm_is_null(arguments->values[0]) && arguments->count > 3);
    return apply_operation(vm, arguments->values[0], library_get_integer(arguments, operands.count, -1),
                           dm_peek_argument(&operands, first), dm_peek_argument(&operands, first + 1));
}

static dm_value initialize_matrix(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    if (arguments->count == 0)
        return (dm_value){};
    const dm_value source = library_construct_matrix(vm, arguments);
    struct affine matrix;
    if (dm_get_matrix(vm, source, &matrix))
        store_matrix(vm, dm_as_object(arguments->src), &matrix);
    dm_release(vm, source);
    return (dm_value){};
}

static dm_value call_method(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return apply_operation(vm, arguments->src, arguments->variant, dm_peek_argument(arguments, 0),
                           dm_peek_argument(arguments, 1));
}

const struct dm_native_proc library_matrix_procs[] = {
    {.name = "New", .function = initialize_matrix},
    {"Add", call_method, "m", OPERATION_ADD | OPERATION_MODIFY, false},
    {"Subtract", call_method, "m", OPERATION_SUBTRACT | OPERATION_MODIFY, false},
    {"Multiply", call_method, "m", OPERATION_MULTIPLY | OPERATION_MODIFY, false},
    {"Invert", call_method, nullptr, OPERATION_INVERT | OPERATION_MODIFY, false},
    {"Turn", call_method, "angle", OPERATION_ROTATE | OPERATION_MODIFY, false},
    {"Scale", call_method, "x,y", OPERATION_SCALE | OPERATION_MODIFY, false},
    {"Translate", call_method, "x,y", OPERATION_TRANSLATE | OPERATION_MODIFY, false},
    {"Interpolate", call_method, "m,t", OPERATION_INTERPOLATE, false},
    {},
};

static dm_value divide_matrix(struct dm_vm *vm, dm_value dividend, dm_value divisor, bool should_modify)
{
    struct affine matrix = {};
    struct affine factor = {dm_to_number(divisor), 0, 0, 0, dm_to_number(divisor), 0};
    struct affine inverse;
    dm_get_matrix(vm, dividend, &matrix);
    dm_get_matrix(vm, divisor, &factor);
    if (!affine_invert(&factor, &inverse))
        return dm_raise(vm, "Division by zero: the divisor of a /matrix is zero or has no inverse");
    matrix = affine_multiply(&matrix, &inverse);
    return return_matrix(vm, &matrix, dividend, should_modify);
}

static bool is_equivalent(struct dm_vm *vm, dm_value left, dm_value right)
{
    struct affine p;
    struct affine q;
    return dm_get_matrix(vm, left, &p) && dm_get_matrix(vm, right, &q) && p.a == q.a && p.b == q.b && p.c == q.c &&
           p.d == q.d && p.e == q.e && p.f == q.f;
}

bool library_apply_matrix_operator(struct dm_vm *vm, enum dm_operator operation, bool is_compound, dm_value left,
                                   dm_value right, dm_value *result)
{
    const int modifier = is_compound ? OPERATION_MODIFY : 0;
    if (operation == DM_OP_EQUIVALENT || operation == DM_OP_NOT_EQUIVALENT)
        *result = dm_from_number(is_equivalent(vm, left, right) == (operation == DM_OP_EQUIVALENT));
    else if (operation == DM_OP_MULTIPLY && dm_is_number(left))
        *result = apply_operation(vm, right, OPERATION_MULTIPLY, left, (dm_value){});
    else if (!library_as_instance(left, vm->library->matrix_type) ||
             (operation > DM_OP_DIVIDE && operation != DM_OP_BIT_NOT))
        return false;
    else if (operation == DM_OP_ADD || operation == DM_OP_SUBTRACT)
        *result = apply_operation(vm, left, (operation == DM_OP_ADD ? OPERATION_ADD : OPERATION_SUBTRACT) | modifier,
                                  right, (dm_value){});
    else if (operation == DM_OP_MULTIPLY)
        *result = apply_operation(vm, left, OPERATION_MULTIPLY | modifier, right, (dm_value){});
    else if (operation == DM_OP_DIVIDE)
        *result = divide_matrix(vm, left, right, is_compound);
    else
        *result = apply_operation(vm, left, OPERATION_INVERT, (dm_value){}, (dm_value){});
    return true;
}
