/* The operators and indexing on operands of any kind. */
#include "engine/dm/arithmetic.h"
#include "engine/dm/heap/heap_private.h"
#include "engine/dm/library/library.h"

static bool is_numeric(dm_value value)
{
    return dm_get_kind(value) <= DM_KIND_NUMBER;
}

static dm_value raise_operator_error(struct dm_vm *vm, enum dm_operator operator, dm_value left, dm_value right)
{
    static const char *const symbols[DM_OP_COUNT] = {
        [DM_OP_ADD] = "+",    [DM_OP_SUBTRACT] = "-",      [DM_OP_MULTIPLY] = "*",    [DM_OP_DIVIDE] = "/",
        [DM_OP_MODULO] = "%", [DM_OP_FLOAT_MODULO] = "%%", [DM_OP_POWER] = "**",      [DM_OP_BIT_AND] = "&",
        [DM_OP_BIT_OR] = "|", [DM_OP_BIT_XOR] = "^",       [DM_OP_SHIFT_LEFT] = "<<", [DM_OP_SHIFT_RIGHT] = ">>",
    };
    const bool is_comparison = !symbols[operator];
    const bool is_undefined = operator >= DM_OP_MULTIPLY && operator <= DM_OP_POWER;
    g_autoptr(GString) message = g_string_new(is_undefined ? "Undefined operation: " : "type mismatch: ");
    g_string_append(message, is_comparison ? "cannot compare " : "");
    dm_append_repr(vm, message, left);
    g_string_append_printf(message, " %s ", is_comparison ? "to" : symbols[operator]);
    dm_append_repr(vm, message, right);
    return dm_raise(vm, "%s", message->str);
}

/* Tries the native classes of `operand`, the most derived first. */
static bool apply_class_operator(struct dm_vm *vm, dm_value operand, enum dm_operator operator, bool is_compound,
                                 const dm_value operands[static 2], dm_value *result)
{
    const struct dm_object *object = dm_as_object(operand);
    if (!object || !object->class->details->has_operators || object->is_deleted)
        return false;
    const struct dm_native_class *const *natives = object->class->natives, *const *native = natives;
    while (*native)
        native++;
    while (native > natives)
        if ((*--native)->apply_operator &&
            (*native)->apply_operator(vm, operator, is_compound, operands[0], operands[1], result))
            return true;
    return false;
}

static bool apply_native_operator(struct dm_vm *vm, enum dm_operator operator, bool is_compound, dm_value left,
                                  dm_value right, dm_value *result)
{
    const dm_value operands[] = {left, right};
    return apply_class_operator(vm, left, operator, is_compound, operands, result) ||
           apply_class_operator(vm, right, operator, is_compound, operands, result);
}

dm_value dm_apply_unary(struct dm_vm *vm, enum dm_operator operator, dm_value operand)
{
    dm_value result = {};
    if (operator == DM_OP_NOT)
        return dm_from_number(!dm_is_true(operand));
    if (apply_native_operator(vm, operator, false, operand, (dm_value){}, &result))
        return result;
    if (operator == DM_OP_INCREMENT || operator == DM_OP_DECREMENT)
        return dm_from_number(dm_to_number(operand) + (operator == DM_OP_INCREMENT ? 1.0F : -1.0F));
    return dm_from_number(dm_compute_unary(operator, dm_to_number(operand)));
}

static dm_value compute_numbers(struct dm_vm *vm, enum dm_operator operator, dm_value left, dm_value right)
{
    if (dm_is_division_by_zero(operator, dm_to_number(right)))
        return dm_raise(vm, "Division by zero");
    return dm_from_number(dm_compute_binary(operator, dm_to_number(left), dm_to_number(right)));
}

static dm_value compare_values(struct dm_vm *vm, enum dm_operator operator, dm_value left, dm_value right)
{
    if (is_numeric(left) && is_numeric(right))
        return compute_numbers(vm, operator, left, right);
    const struct dm_string *left_text = dm_as_string(left), *right_text = dm_as_string(right);
    if ((left_text || dm_is_null(left)) && (right_text || dm_is_null(right))) {
        const int order = strcmp(left_text ? left_text->text : "", right_text ? right_text->text : "");
        return dm_from_number(dm_compute_binary(operator, (float)order, 0));
    }
    /* BYOND leaves the left operand as the result if the right one has no order. */
    if (!is_numeric(right) && !right_text)
        return dm_retain(left);
    return raise_operator_error(vm, operator, left, right);
}

static bool are_equivalent(struct dm_vm *vm, dm_value left, dm_value right)
{
    dm_value result = {};
    if (apply_native_operator(vm, DM_OP_EQUIVALENT, false, left, right, &result))
        return dm_is_true(result);
    if (dm_as_list(left) && dm_as_list(right))
        return dm_lists_are_equivalent(vm, dm_as_list(left), dm_as_list(right));
    return dm_are_equal(left, right);
}

/* Implements `target << value` for anything but a number. A list sends `value` to each of its items. */
static void send_output(struct dm_vm *vm, dm_value target, dm_value value, bool is_item)
{
    dm_value result = {};
    if (dm_is_null(target))
        return;
    if (target.bits == vm->heap->log_stream.bits) {
        dm_output_to_log(vm, value);
    } else if (dm_get_kind(target) == DM_KIND_FILE) {
        dm_output_to_file(vm, target, value);
    } else if (dm_as_list(target) && !is_item) {
        struct dm_list *targets = dm_list_copy(vm, dm_as_list(target));
        for (uint32_t i = 0; i < targets->length && !vm->has_error; i++)
            send_output(vm, targets->items[i], value, true);
        dm_release(vm, dm_from_list(targets));
    } else if (apply_class_operator(vm, target, DM_OP_SHIFT_LEFT, false, (dm_value[]){target, value}, &result)) {
        dm_release(vm, result);
    }
}

/* Arithmetic on an icon file works on an /icon that is made from it. */
static dm_value apply_to_icon_file(struct dm_vm *vm, enum dm_operator operator, dm_value left, dm_value right)
{
    const dm_value type = dm_from_pointer(DM_KIND_TYPE, vm->heap->types[DM_TYPE_ICON]);
    const dm_value icon = dm_instantiate(vm, type, &(struct dm_arguments){.values = &left, .count = 1});
    const dm_value result = vm->has_error ? (dm_value){} : dm_apply_compound(vm, operator, icon, right);
    dm_release(vm, icon);
    return result;
}

bool dm_is_icon_file(dm_value value)
{
    static const char *const extensions[] = {".dmi", ".png", ".bmp", ".gif", ".jpg", ".jpeg"};
    if (dm_get_kind(value) != DM_KIND_RESOURCE && dm_get_kind(value) != DM_KIND_FILE)
        return dm_as_handle(value) && dm_as_handle(value)->class->ref_type == DM_GENERATED_ICON_REF_TYPE;
    const char *extension = strrchr(((const struct dm_string *)dm_get_pointer(value))->text, '.');
    for (size_t i = 0; extension && i < G_N_ELEMENTS(extensions); i++)
        if (g_ascii_strcasecmp(extension, extensions[i]) == 0)
            return true;
    return false;
}

/* Returns whether `operator` treats its operands as numbers, of which any other value is zero. */
static bool accepts_as_numbers(enum dm_operator operator, dm_value left, dm_value right)
{
    switch (operator) {
    case DM_OP_MULTIPLY:
    case DM_OP_POWER:
    case DM_OP_SHIFT_LEFT:
    case DM_OP_SHIFT_RIGHT:
        return is_numeric(left);
    case DM_OP_BIT_AND:
        return !dm_as_object(left);
    case DM_OP_DIVIDE:
        return dm_is_number(left) && dm_is_number(right);
    default:
        return is_numeric(left) && is_numeric(right);
    }
}

/* Applies an `operator` from DM_OP_ADD to DM_OP_SHIFT_RIGHT, where no native class implements it. */
static dm_value apply_arithmetic(struct dm_vm *vm, enum dm_operator operator, dm_value left, dm_value right)
{
    if (dm_is_null(left) &&
        (operator == DM_OP_ADD || (!is_numeric(right) && (operator == DM_OP_BIT_OR || operator == DM_OP_BIT_XOR))))
        return dm_retain(right);
    if (dm_is_null(left) && operator == DM_OP_DIVIDE)
        return dm_from_number(0);
    if (operator == DM_OP_ADD && dm_as_string(left) && dm_as_string(right))
        return dm_concatenate_strings(vm, dm_as_string(left), dm_as_string(right));
    if (operator == DM_OP_ADD && dm_as_string(left) && dm_is_null(right))
        return dm_retain(left);
    if (dm_is_icon_file(left) && vm->heap->types[DM_TYPE_ICON])
        return apply_to_icon_file(vm, operator, left, right);
    if (accepts_as_numbers(operator, left, right))
        return compute_numbers(vm, operator, left, right);
    return raise_operator_error(vm, operator, left, right);
}

static dm_value apply_to_list(struct dm_vm *vm, enum dm_operator operator, bool is_compound, dm_value left,
                              dm_value right)
{
    const dm_value result = is_compound ? dm_retain(left) : dm_from_list(dm_list_copy(vm, dm_as_list(left)));
    if (dm_list_apply_operator(vm, dm_as_list(result), operator, right))
        return result;
    dm_release(vm, result);
    return raise_operator_error(vm, operator, left, right);
}

static dm_value apply_operator(struct dm_vm *vm, enum dm_operator operator, bool is_compound, dm_value left,
                               dm_value right)
{
    dm_value result = {};
    if (operator == DM_OP_SHIFT_LEFT && !is_numeric(left) && !dm_as_object(left)) {
        send_output(vm, left, right, false);
        return result;
    }
    if (dm_as_list(left) && operator <= DM_OP_SHIFT_RIGHT)
        return apply_to_list(vm, operator, is_compound, left, right);
    const bool is_null_sum = dm_is_null(left) && operator == DM_OP_ADD;
    if (!is_null_sum && apply_native_operator(vm, operator, is_compound, left, right, &result))
        return result;
    if (operator == DM_OP_SHIFT_LEFT && dm_as_object(left))
        return result;
    return operator <= DM_OP_SHIFT_RIGHT ? apply_arithmetic(vm, operator, left, right)
                                         : compare_values(vm, operator, left, right);
}

dm_value dm_apply_binary(struct dm_vm *vm, enum dm_operator operator, dm_value left, dm_value right)
{
    switch (operator) {
    case DM_OP_EQUAL:
    case DM_OP_NOT_EQUAL:
        return dm_from_number(dm_are_equal(left, right) == (operator == DM_OP_EQUAL));
    case DM_OP_EQUIVALENT:
    case DM_OP_NOT_EQUIVALENT:
        return dm_from_number(are_equivalent(vm, left, right) == (operator == DM_OP_EQUIVALENT));
    case DM_OP_IN: {
        struct dm_list *list = dm_peek_iterable(vm, right);
        return dm_from_number(list && dm_list_contains(vm, list, left));
    }
    case DM_OP_AND:
    case DM_OP_OR:
        return dm_retain(dm_is_true(left) == (operator == DM_OP_AND) ? right : left);
    case DM_OP_ASSIGN_INTO:
        return dm_retain(right);
    default:
        return apply_operator(vm, operator, false, left, right);
    }
}

dm_value dm_apply_compound(struct dm_vm *vm, enum dm_operator operator, dm_value left, dm_value right)
{
    return operator <= DM_OP_SHIFT_RIGHT ? apply_operator(vm, operator, true, left, right)
                                         : dm_apply_binary(vm, operator, left, right);
}

/* Converts the DM `index` to one from 0. Raises an error and returns false if it is out of bounds. */
static bool resolve_index(struct dm_vm *vm, dm_value index, uint32_t length, uint32_t *resolved)
{
    *resolved = (uint32_t)dm_heap_to_index(index) - 1;
    if (*resolved >= length)
        dm_raise(vm, "list index out of bounds");
    return *resolved < length;
}

/* Returns the character that starts at the byte `index`. */
static dm_value get_character(struct dm_vm *vm, const struct dm_string *string, dm_value index)
{
    uint32_t start;
    if (!dm_is_number(index))
        return dm_raise(vm, "bad index");
    if (!resolve_index(vm, index, string->length, &start))
        return (dm_value){};
    uint32_t end = start + 1;
    while ((string->text[end] & 0xc0) == 0x80)
        end++;
    return dm_create_string_len(vm, string->text + start, end - start);
}

/* Returns the most derived native class of `container` that can be indexed, or null. */
static const struct dm_native_class *find_indexable_class(dm_value container)
{
    const struct dm_object *object = dm_as_object(container);
    const struct dm_native_class *found = nullptr;
    if (object && !object->is_deleted)
        for (const struct dm_native_class *const *native = object->class->natives; *native; native++)
            found = (*native)->get_index ? *native : found;
    return found;
}

dm_value dm_get_index(struct dm_vm *vm, dm_value container, dm_value index)
{
    struct dm_list *list = dm_as_list(container);
    if (!list) {
        if (dm_as_string(container))
            return get_character(vm, dm_as_string(container), index);
        const struct dm_native_class *native = find_indexable_class(container);
        if (native)
            return native->get_index(vm, dm_as_object(container), index);
        list = dm_peek_iterable(vm, container);
        if (!list)
            return dm_raise(vm, dm_is_number(index) ? "cannot read from list" : "bad index");
    }
    if (!dm_is_number(index) || list->is_alist)
        return dm_list_get_associated(vm, list, index);
    uint32_t resolved;
    return resolve_index(vm, index, dm_list_get_length(vm, list), &resolved) ? dm_retain(list->items[resolved])
                                                                             : (dm_value){};
}

void dm_set_index(struct dm_vm *vm, dm_value container, dm_value index, dm_value value)
{
    struct dm_list *list = dm_as_list(container);
    uint32_t resolved;
    if (!list) {
        const struct dm_native_class *native = find_indexable_class(container);
        if (native && native->set_index)
            native->set_index(vm, dm_as_object(container), index, value);
        else
            dm_raise(vm, dm_is_number(index) ? "cannot write to indexed value in this type of list" : "bad index");
    } else if (!dm_is_number(index) || list->is_alist) {
        dm_list_set_associated(vm, list, index, value);
    } else if (resolve_index(vm, index, dm_list_get_length(vm, list), &resolved)) {
        dm_list_set_item(vm, list, resolved, value);
    }
}
