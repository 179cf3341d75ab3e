/* /vector. The third component of a vector of length 2 is always zero. */
#include "engine/dm/arithmetic.h"
#include "engine/dm/library/formulas.h"
#include "engine/dm/library/natives.h"

static struct dm_vector *get_vector(struct dm_object *object)
{
    return &((struct vector_state *)dm_object_get_state(object))->vector;
}

struct dm_vector *library_as_vector(struct dm_vm *vm, dm_value value)
{
    struct dm_object *object = library_as_instance(value, vm->library->vector_type);
    return object ? get_vector(object) : nullptr;
}

dm_value dm_create_vector(struct dm_vm *vm, const struct dm_vector *vector)
{
    struct dm_object *object = dm_object_allocate(vm, vm->library->vector_type);
    *get_vector(object) = (struct dm_vector){
        {vector->components[0], vector->components[1], vector->length > 2 ? vector->components[2] : 0}, vector->length};
    return dm_from_object(object);
}

static struct dm_vector convert_components(const dm_value *values, uint32_t count)
{
    struct dm_vector vector = {.length = count > 2 && !dm_is_null(values[2]) ? 3 : 2};
    for (uint32_t i = 0; i < MIN(count, vector.length); i++)
        vector.components[i] = dm_to_number(values[i]);
    return vector;
}

bool dm_get_vector(struct dm_vm *vm, dm_value value, struct dm_vector *vector)
{
    struct dm_list *list = dm_as_list(value);
    const uint32_t length = list ? dm_list_get_length(vm, list) : 0;
    if (length == 2 || length == 3)
        *vector = convert_components(list->items, length);
    else if (library_as_vector(vm, value))
        *vector = *library_as_vector(vm, value);
    else
        return false;
    return true;
}

/* Parses numbers that are separated by commas or by the letter x. */
static struct dm_vector parse_vector(const char *text)
{
    g_auto(GStrv) parts = g_strsplit_set(text, ",x", 3);
    struct dm_vector vector = {.length = MAX(g_strv_length(parts), 2)};
    for (size_t i = 0; parts[i]; i++)
        vector.components[i] = (float)g_ascii_strtod(parts[i], nullptr);
    return vector;
}

static bool read_arguments(struct dm_vm *vm, const struct dm_arguments *arguments, struct dm_vector *vector)
{
    const dm_value first = dm_peek_argument(arguments, 0);
    if (dm_get_kind(first) <= DM_KIND_NUMBER)
        *vector = convert_components(arguments->values, arguments->count);
    else if (dm_as_string(first))
        *vector = parse_vector(dm_as_string(first)->text);
    else if (!dm_get_vector(vm, first, vector))
        dm_raise(vm, "vector() takes two or three numbers, as arguments, a list, a text or a vector");
    return !vm->has_error;
}

dm_value library_construct_vector(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_vector vector = {};
    return read_arguments(vm, arguments, &vector) ? dm_create_vector(vm, &vector) : (dm_value){};
}

static dm_value initialize_from_arguments(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    read_arguments(vm, arguments, library_as_vector(vm, arguments->src));
    return (dm_value){};
}

static bool read_operand(struct dm_vm *vm, dm_value value, struct dm_vector *vector)
{
    if (dm_get_vector(vm, value, vector))
        return true;
    dm_raise(vm, "the operand is not a /vector");
    return false;
}

static double compute_dot_product(const struct dm_vector *left, const struct dm_vector *right)
{
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += (double)left->components[i] * right->components[i];
    return sum;
}

static struct dm_vector compute_cross_product(const struct dm_vector *left, const struct dm_vector *right)
{
    struct dm_vector product = {.length = 3};
    for (int i = 0; i < 3; i++)
        product.components[i] = left->components[(i + 1) % 3] * right->components[(i + 2) % 3] -
                                left->components[(i + 2) % 3] * right->components[(i + 1) % 3];
    return product;
}

static float compute_size(const struct dm_vector *vector)
{
    return (float)sqrt(compute_dot_product(vector, vector));
}

static void resize_vector(struct dm_vector *vector, float size)
{
    const float previous = compute_size(vector);
    for (uint32_t i = 0; previous > 0 && i < vector->length; i++)
        vector->components[i] = vector->components[i] * size / previous;
}

/* Rotates about the vector `angle`, whose size is in degrees, by the right-hand rule if `sign` is 1.
 * A number is an angle in the plane, clockwise if `sign` is 1. */
static void rotate_vector(struct dm_vm *vm, struct dm_vector *vector, dm_value angle, float sign)
{
    const struct dm_vector *rotation = library_as_vector(vm, angle);
    struct dm_vector axis = rotation ? *rotation : (struct dm_vector){{0, 0, -1}, 3};
    const double degrees = sign * (rotation ? compute_size(rotation) : dm_to_number(angle));
    resize_vector(&axis, 1);
    const struct dm_vector cross = compute_cross_product(&axis, vector);
    const double cosine = dm_cos_degrees(degrees);
    const double axial = compute_dot_product(&axis, vector) * (1 - cosine);
    vector->length = rotation ? 3 : vector->length;
    for (uint32_t i = 0; i < vector->length; i++)
        vector->components[i] = (float)(vector->components[i] * cosine + cross.components[i] * dm_sin_degrees(degrees) +
                                        axis.components[i] * axial + 0.0);
}

dm_value library_turn_vector(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_vector vector = *library_as_vector(vm, arguments->values[0]);
    rotate_vector(vm, &vector, dm_peek_argument(arguments, 1), -1);
    return dm_create_vector(vm, &vector);
}

dm_value library_interpolate_vectors(struct dm_vm *vm, dm_value from, dm_value to, float fraction)
{
    struct dm_vector result = *library_as_vector(vm, from);
    struct dm_vector target;
    if (!read_operand(vm, to, &target))
        return (dm_value){};
    result.length = MAX(result.length, target.length);
    for (uint32_t i = 0; i < result.length; i++)
        result.components[i] = fraction == 1
                                   ? target.components[i]
                                   : result.components[i] + (target.components[i] - result.components[i]) * fraction;
    return dm_create_vector(vm, &result);
}

static dm_value interpolate_source(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return library_interpolate_vectors(vm, arguments->src, dm_peek_argument(arguments, 0),
                                       library_get_number(arguments, 1));
}

/* The variant is true for the cross product. */
static dm_value multiply_source(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct dm_vector *left = library_as_vector(vm, arguments->src);
    struct dm_vector right;
    if (!read_operand(vm, dm_peek_argument(arguments, 0), &right))
        return (dm_value){};
    if (!arguments->variant)
        return dm_from_number((float)compute_dot_product(left, &right));
    const struct dm_vector product = compute_cross_product(left, &right);
    return dm_create_vector(vm, &product);
}

static dm_value normalize_source(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    resize_vector(library_as_vector(vm, arguments->src), 1);
    return dm_retain(arguments->src);
}

static dm_value turn_source(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    rotate_vector(vm, library_as_vector(vm, arguments->src), dm_peek_argument(arguments, 0), 1);
    return dm_retain(arguments->src);
}

const struct dm_native_proc library_vector_procs[] = {
    {"New", initialize_from_arguments, "x,y,z", 0, false},
    {"Dot", multiply_source, "B", false, false},
    {"Cross", multiply_source, "B", true, false},
    {"Interpolate", interpolate_source, "B,t", 0, false},
    {"Normalize", normalize_source, nullptr, 0, false},
    {"Turn", turn_source, "angle", 0, false},
    {},
};

/* The variants of the vars, after those of the three components. */
enum { VAR_LENGTH = 3, VAR_SIZE };

static dm_value get_var(struct dm_vm *, struct dm_object *object, int variant)
{
    const struct dm_vector *vector = get_vector(object);
    return dm_from_number(variant == VAR_LENGTH ? (float)vector->length
                          : variant == VAR_SIZE ? compute_size(vector)
                                                : vector->components[variant]);
}

static void set_var(struct dm_vm *vm, struct dm_object *object, int variant, dm_value value)
{
    struct dm_vector *vector = get_vector(object);
    const float number = dm_to_number(value);
    if (variant == VAR_SIZE) {
        resize_vector(vector, number);
    } else if (variant != VAR_LENGTH) {
        vector->components[variant] = number;
        vector->length = MAX(vector->length, (uint32_t)variant + 1);
    } else if (number == 2 || number == 3) {
        vector->length = (uint32_t)number;
        vector->components[2] = number == 3 ? vector->components[2] : 0;
    } else {
        dm_raise(vm, "the len of a /vector must be 2 or 3, not %g", number);
    }
}

const struct dm_native_var library_vector_vars[] = {
    {"x", get_var, set_var, 0},           {"y", get_var, set_var, 1},
    {"z", get_var, set_var, 2},           {"len", get_var, set_var, VAR_LENGTH},
    {"size", get_var, set_var, VAR_SIZE}, {},
};

static bool check_index(struct dm_vm *vm, struct dm_object *object, dm_value index)
{
    if (dm_to_number(index) >= 1 && dm_to_number(index) < (float)get_vector(object)->length + 1)
        return true;
    dm_raise(vm, "the index %g of a /vector is out of bounds", dm_to_number(index));
    return false;
}

dm_value library_get_vector_component(struct dm_vm *vm, struct dm_object *object, dm_value index)
{
    return check_index(vm, object, index) ? get_var(vm, object, (int)dm_to_number(index) - 1) : (dm_value){};
}

void library_set_vector_component(struct dm_vm *vm, struct dm_object *object, dm_value index, dm_value value)
{
    if (check_index(vm, object, index))
        set_var(vm, object, (int)dm_to_number(index) - 1, value);
}

void library_initialize_vector(struct dm_vm *, struct dm_object *object)
{
    get_vector(object)->length = 2;
}

void library_destroy_vector(struct dm_vm *vm, struct dm_object *object)
{
    dm_store_owned(vm, &((struct vector_state *)dm_object_get_state(object))->contents, (dm_value){});
}

void library_visit_vector(struct dm_vm *vm, struct dm_object *object, dm_value_visitor *visit, void *context)
{
    visit(vm, &((struct vector_state *)dm_object_get_state(object))->contents, context);
}

struct dm_list *library_peek_vector_contents(struct dm_vm *vm, struct dm_object *object)
{
    struct vector_state *state = dm_object_get_state(object);
    struct dm_list *list = dm_list_create(vm, state->vector.length);
    for (uint32_t i = 0; i < state->vector.length; i++)
        dm_list_append(vm, list, dm_from_number(state->vector.components[i]));
    dm_store_owned(vm, &state->contents, dm_from_list(list));
    return list;
}

void library_append_vector_text(struct dm_vm *vm, struct dm_object *object, GString *out)
{
    const struct dm_vector *vector = get_vector(object);
    for (uint32_t i = 0; i < vector->length; i++)
        dm_append_text(vm, g_string_append(out, i ? "," : "vector("), dm_from_number(vector->components[i]));
    g_string_append_c(out, ')');
}

/* A number applies to every component that the other operand has, and null is a zero. */
static bool read_arithmetic_operand(struct dm_vm *vm, dm_value value, struct dm_vector *vector)
{
    const float number = dm_to_number(value);
    *vector = (struct dm_vector){{number, number, number}, 2};
    return dm_get_kind(value) <= DM_KIND_NUMBER || dm_get_vector(vm, value, vector);
}

/* Returns false if the operands do not support `operation`. */
static bool compute_arithmetic(struct dm_vm *vm, enum dm_operator operation, dm_value left, dm_value right,
                               struct dm_vector *result)
{
    struct dm_vector operand;
    struct affine m;
    if (!read_arithmetic_operand(vm, left, result))
        return false;
    if (operation == DM_OP_MULTIPLY && dm_get_matrix(vm, right, &m)) {
        const double x = result->components[0];
        const double y = result->components[1];
        result->components[0] = (float)(m.a * x + m.b * y + m.c);
        result->components[1] = (float)(m.d * x + m.e * y + m.f);
        return true;
    }
    if (operation < DM_OP_ADD || operation > DM_OP_FLOAT_MODULO || !read_arithmetic_operand(vm, right, &operand))
        return false;
    result->length = MAX(result->length, operand.length);
    for (uint32_t i = 0; i < 3 && !vm->has_error; i++) {
        if (i < result->length && !dm_is_division_by_zero(operation, operand.components[i]))
            result->components[i] = dm_compute_binary(operation, result->components[i], operand.components[i]);
        else if (i < operand.length)
            dm_raise(vm, "Division by zero");
        else
            result->components[i] = 0;
    }
    return true;
}

static bool is_equivalent(const struct dm_vector *left, const struct dm_vector *right)
{
    return left && right && left->components[0] == right->components[0] &&
           left->components[1] == right->components[1] && left->components[2] == right->components[2];
}

bool library_apply_vector_operator(struct dm_vm *vm, enum dm_operator operation, bool is_compound, dm_value left,
                                   dm_value right, dm_value *result)
{
    struct dm_vector *target = library_as_vector(vm, left);
    if (operation == DM_OP_EQUIVALENT || operation == DM_OP_NOT_EQUIVALENT) {
        *result =
            dm_from_number(is_equivalent(target, library_as_vector(vm, right)) == (operation == DM_OP_EQUIVALENT));
        return true;
    }
    struct dm_vector vector;
    if (dm_as_list(left) ||
        !(operation == DM_OP_NEGATE ? compute_arithmetic(vm, DM_OP_SUBTRACT, (dm_value){}, left, &vector)
                                    : compute_arithmetic(vm, operation, left, right, &vector)))
        return false;
    if (vm->has_error) {
        *result = (dm_value){};
    } else if (is_compound && target) {
        *target = vector;
        *result = dm_retain(left);
    } else {
        *result = dm_create_vector(vm, &vector);
    }
    return true;
}
