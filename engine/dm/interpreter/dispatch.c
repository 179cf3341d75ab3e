/* The fast paths of the interpreter. Each handler ends with a tail call of the next one. A handler
 * that finds an uncommon case changes nothing, and defers to dm_run_operation. */
#include "engine/dm/interpreter/interpreter.h"

#include "engine/dm/arithmetic.h"

#define HANDLER(name) \
    static bool name(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
typedef bool handler(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers);
static handler *const handlers[DM_CODE_COUNT];

#define CONTINUE_IN(function) __attribute__((musttail)) return function(interpreter, pc, registers)
#define ADVANCE(offset)                    \
    do {                                   \
        pc += (offset);                    \
        CONTINUE_IN(handlers[pc->opcode]); \
    } while (0)
#define DEFER() CONTINUE_IN(defer)

/* A backward jump counts the instructions of its loop. */
#define JUMP()                                              \
    do {                                                    \
        if (pc->jump <= 0) {                                \
            interpreter->budget += pc->jump - 1;            \
            if (G_UNLIKELY(interpreter->budget < 0)) {      \
                interpreter->frame->pc = pc + pc->jump - 1; \
                return false;                               \
            }                                               \
        }                                                   \
        ADVANCE(pc->jump);                                  \
    } while (0)

#define BRANCH(condition)                                 \
    do {                                                  \
        if ((condition) != !!(pc->flags & DM_IS_NEGATED)) \
            JUMP();                                       \
        ADVANCE(1);                                       \
    } while (0)

/* Stores the owned `value` at `address`, and goes to the next instruction. */
#define STORE(address, value)                                  \
    do {                                                       \
        if (G_UNLIKELY(exchange(interpreter, address, value))) \
            CONTINUE_IN(free_garbage);                         \
        ADVANCE(1);                                            \
    } while (0)

#define INLINE [[gnu::always_inline]] static inline

INLINE struct dm_header *get_header(dm_value value)
{
    return dm_get_pointer(value);
}

INLINE float get_number(dm_value value)
{
    const uint32_t bits = (uint32_t)value.bits;
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* Returns true, having set `garbage`, if the previous value at `address` must be freed. */
INLINE bool exchange(struct dm_interpreter *interpreter, dm_value *address, dm_value value)
{
    const dm_value previous = *address;
    *address = value;
    if (!dm_is_counted(previous) || --get_header(previous)->ref_count)
        return false;
    interpreter->garbage = previous;
    return true;
}

/* Clears `operand` if `pc` has `flag`. Returns false, having done nothing, if that would free its value. */
INLINE bool try_consume(const struct dm_instruction *pc, uint8_t flag, dm_value *operand)
{
    if (!(pc->flags & flag) || !dm_is_counted(*operand))
        return true;
    if (get_header(*operand)->ref_count == 1)
        return false;
    get_header(*operand)->ref_count--;
    *operand = (dm_value){};
    return true;
}

/* Returns a new reference to `operand`, which is cleared if `pc` has `flag`. */
INLINE dm_value take_operand(const struct dm_instruction *pc, uint8_t flag, dm_value *operand)
{
    const dm_value value = *operand;
    if (!(pc->flags & flag))
        return dm_retain(value);
    *operand = (dm_value){};
    return value;
}

INLINE void consume(struct dm_interpreter *interpreter, const struct dm_instruction *pc, uint8_t flag,
                    dm_value *operand)
{
    if (pc->flags & flag)
        dm_store_owned(interpreter->vm, operand, (dm_value){});
}

static bool defer(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *)
{
    interpreter->frame->pc = pc;
    return true;
}

[[gnu::noinline]] HANDLER(free_garbage)
{
    interpreter->frame->pc = pc;
    dm_free_value(interpreter->vm, interpreter->garbage);
    if (*interpreter->has_pending_deletions)
        return false;
    ADVANCE(1);
}

HANDLER(run_move)
{
    STORE(&registers[pc->a], take_operand(pc, DM_CONSUMES_B, &registers[pc->b]));
}

HANDLER(run_load)
{
    STORE(&registers[pc->a], dm_retain(pc->constant));
}

HANDLER(run_get_global)
{
    STORE(&registers[pc->a], dm_retain(*pc->global));
}

HANDLER(run_set_global)
{
    STORE(pc->global, take_operand(pc, DM_CONSUMES_A, &registers[pc->a]));
}

/* Returns the object in `value` if `binding` applies to it. */
INLINE struct dm_object *match_binding(dm_value value, const struct dm_binding *binding)
{
    if (dm_get_kind(value) != DM_KIND_OBJECT)
        return nullptr;
    struct dm_object *object = dm_get_pointer(value);
    return object->class->type->index - binding->first_type <= binding->subtype_count ? object : nullptr;
}

HANDLER(run_length)
{
    const struct dm_list *list = dm_as_list(registers[pc->b]);
    const bool is_null = dm_is_null(registers[pc->b]) && pc->opcode == DM_CODE_LENGTH;
    if ((!is_null && (!list || list->is_stale)) || !try_consume(pc, DM_CONSUMES_B, &registers[pc->b]))
        DEFER();
    STORE(&registers[pc->a], dm_from_number(list ? (float)list->length : 0));
}

HANDLER(run_get_var)
{
    const struct dm_binding *binding = pc->binding;
    const struct dm_object *object = match_binding(registers[pc->b], binding);
    if (G_UNLIKELY(!object)) {
        if (binding->is_length)
            CONTINUE_IN(run_length);
        DEFER();
    }
    const uint16_t index = object->class->storage[binding->slot];
    if (index == DM_STORAGE_NATIVE || !try_consume(pc, DM_CONSUMES_B, &registers[pc->b]))
        DEFER();
    const dm_value value = index < object->value_count ? object->values[index] : object->class->defaults[binding->slot];
    STORE(&registers[pc->a], dm_retain(value));
}

HANDLER(run_set_var)
{
    const struct dm_object *object = match_binding(registers[pc->b], pc->binding);
    if (G_UNLIKELY(!object))
        DEFER();
    const uint16_t index = object->class->storage[pc->binding->slot];
    if (index >= object->value_count || !try_consume(pc, DM_CONSUMES_B, &registers[pc->b]))
        DEFER();
    STORE(&object->values[index], take_operand(pc, DM_CONSUMES_A, &registers[pc->a]));
}

/* Returns the item of `list` at the DM index `index`, or null if it is out of bounds. */
INLINE dm_value *find_item(const struct dm_list *list, dm_value index)
{
    const float number = get_number(index);
    if (!(number >= 1 && number < 0x1p30F) || (uint32_t)(int32_t)number > list->length)
        return nullptr;
    return &list->items[(int32_t)number - 1];
}

[[gnu::noinline]] HANDLER(run_get_associated)
{
    struct dm_list *list = dm_get_pointer(registers[pc->b]);
    if (list->ops)
        DEFER();
    const dm_value value = dm_list_get_associated(interpreter->vm, list, registers[pc->c]);
    consume(interpreter, pc, DM_CONSUMES_B, &registers[pc->b]);
    consume(interpreter, pc, DM_CONSUMES_C, &registers[pc->c]);
    STORE(&registers[pc->a], value);
}

HANDLER(run_get_index)
{
    const struct dm_list *list = dm_as_list(registers[pc->b]);
    if (G_UNLIKELY(!list))
        DEFER();
    if (!dm_is_number(registers[pc->c]) || list->is_alist)
        CONTINUE_IN(run_get_associated);
    const dm_value *item = find_item(list, registers[pc->c]);
    if (!item || list->is_stale || !try_consume(pc, DM_CONSUMES_B, &registers[pc->b]))
        DEFER();
    STORE(&registers[pc->a], dm_retain(*item));
}

/* Goes to the next instruction after a call into the heap, which may have raised an error. */
HANDLER(finish_heap_call)
{
    if (G_UNLIKELY(interpreter->vm->has_error || *interpreter->has_pending_deletions))
        return false;
    ADVANCE(1);
}

[[gnu::noinline]] HANDLER(run_set_associated)
{
    interpreter->frame->pc = pc;
    dm_list_set_associated(interpreter->vm, dm_get_pointer(registers[pc->b]), registers[pc->c], registers[pc->a]);
    if (pc->flags & (DM_CONSUMES_A | DM_CONSUMES_B | DM_CONSUMES_C))
        dm_consume_operands(interpreter->vm, pc, registers);
    CONTINUE_IN(finish_heap_call);
}

HANDLER(run_set_index)
{
    const struct dm_list *list = dm_as_list(registers[pc->b]);
    if (!list || list->ops)
        DEFER();
    if (!dm_is_number(registers[pc->c]))
        CONTINUE_IN(run_set_associated);
    if (list->associations)
        DEFER();
    dm_value *item = find_item(list, registers[pc->c]);
    if (!item || !try_consume(pc, DM_CONSUMES_B, &registers[pc->b]))
        DEFER();
    STORE(item, take_operand(pc, DM_CONSUMES_A, &registers[pc->a]));
}

HANDLER(run_jump)
{
    JUMP();
}

HANDLER(run_jump_if)
{
    const bool is_true = dm_is_true(registers[pc->b]);
    if (!try_consume(pc, DM_CONSUMES_B, &registers[pc->b]))
        DEFER();
    BRANCH(is_true);
}

HANDLER(run_jump_if_null)
{
    const bool is_null = dm_is_null(registers[pc->b]);
    if (!try_consume(pc, DM_CONSUMES_B, &registers[pc->b]))
        DEFER();
    BRANCH(is_null);
}

INLINE bool has_type(const struct dm_interpreter *interpreter, const struct dm_object *object, uint32_t type_index)
{
    return object->class->type->index - type_index <= interpreter->subtype_counts[type_index];
}

HANDLER(run_jump_if_type)
{
    const dm_value value = registers[pc->b];
    const enum dm_kind kind = dm_get_kind(value);
    bool is_match = false;
    if (kind == DM_KIND_OBJECT)
        is_match = has_type(interpreter, dm_get_pointer(value), pc->type_index);
    else if (kind == DM_KIND_LIST && pc->type_index == interpreter->list_type->index)
        is_match = true;
    else if (kind > DM_KIND_STRING)
        DEFER();
    if (!try_consume(pc, DM_CONSUMES_B, &registers[pc->b]))
        DEFER();
    BRANCH(is_match);
}

HANDLER(run_range_next)
{
    dm_value *state = &registers[pc->b];
    const float number = get_number(state[0]), end = get_number(state[1]), step = get_number(state[2]);
    if (!(step >= 0 ? number <= end : number >= end))
        ADVANCE(1);
    if (G_UNLIKELY(dm_is_counted(registers[pc->a])))
        DEFER();
    registers[pc->a] = state[0];
    state[0] = dm_from_number(number + step);
    JUMP();
}

HANDLER(run_iterate_next)
{
    dm_value *state = &registers[pc->b];
    const struct dm_list *list = dm_as_list(state[0]);
    const dm_value previous = registers[pc->a];
    if (!list || pc->c || (dm_is_counted(previous) && get_header(previous)->ref_count == 1))
        DEFER();
    dm_value item = {};
    uint32_t index = (uint32_t)state[1].bits;
    for (; index < list->length; index++) {
        item = list->items[index];
        if (pc->type_index == DM_NO_TYPE)
            break;
        if (dm_get_kind(item) != DM_KIND_OBJECT) {
            state[1] = dm_from_cursor(index);
            DEFER();
        }
        if (has_type(interpreter, dm_get_pointer(item), pc->type_index))
            break;
    }
    if (dm_is_counted(previous))
        get_header(previous)->ref_count--;
    if (index >= list->length) {
        registers[pc->a] = (dm_value){};
        ADVANCE(1);
    }
    registers[pc->a] = dm_retain(item);
    state[1] = dm_from_cursor(index + 1);
    JUMP();
}

/* Pushes a frame for `code`, and returns its registers, or null unless this is a plain call. */
INLINE dm_value *try_enter(struct dm_interpreter *interpreter, struct dm_instruction *pc, struct dm_code *code,
                           int32_t argument_count)
{
    struct dm_frame *frame = interpreter->free_frames[code->size_class], *caller = interpreter->frame;
    if (G_UNLIKELY(argument_count > code->argument_capacity || !frame || interpreter->budget < 0 ||
                   caller->depth >= DM_MAX_CALL_DEPTH || pc->flags & DM_IS_IRREGULAR))
        return nullptr;
    interpreter->free_frames[code->size_class] = frame->caller;
    caller->pc = pc;
    return dm_frame_enter(interpreter, frame, code, (uint32_t)argument_count,
                          pc->flags & DM_IS_DISCARDED ? DM_RETURN_DISCARD : DM_RETURN_STORE);
}

INLINE void move_arguments(const struct dm_instruction *pc, dm_value *registers, dm_value *callee_registers)
{
    dm_value *arguments = &registers[pc->b];
    callee_registers[DM_REGISTER_USR] = dm_retain(registers[DM_REGISTER_USR]);
    for (int i = pc->c; i-- > 0;) {
        callee_registers[i] = arguments[i];
        arguments[i] = (dm_value){};
    }
}

#define START(code, callee_registers)   \
    do {                                \
        registers = (callee_registers); \
        pc = (code)->instructions;      \
        ADVANCE(1);                     \
    } while (0)

HANDLER(run_call_proc)
{
    struct dm_code *code = pc->call->code;
    dm_value *callee_registers = try_enter(interpreter, pc, code, pc->c);
    if (!callee_registers)
        DEFER();
    if (pc->flags & DM_HAS_SRC)
        callee_registers[DM_REGISTER_SRC] = dm_retain(registers[DM_REGISTER_SRC]);
    move_arguments(pc, registers, callee_registers);
    START(code, callee_registers);
}

HANDLER(run_call_forward)
{
    struct dm_code *code = pc->call->code;
    if (code->is_empty) {
        if (pc->flags & DM_IS_DISCARDED)
            ADVANCE(1);
        STORE(&registers[pc->a], (dm_value){});
    }
    const int32_t count = (int32_t)interpreter->frame->argument_count;
    dm_value *callee_registers = try_enter(interpreter, pc, code, count);
    if (!callee_registers)
        DEFER();
    for (int i = DM_REGISTER_USR; i < count; i++)
        callee_registers[i] = dm_retain(registers[i]);
    START(code, callee_registers);
}

HANDLER(run_call_method)
{
    struct dm_call *call = pc->call;
    dm_value *receiver = &registers[call->receiver];
    const struct dm_object *object = dm_as_object(*receiver);
    if (G_UNLIKELY(!object))
        DEFER();
    if (G_UNLIKELY(object->class != call->class)) {
        const struct dm_method_cache_entry *entry =
            dm_get_method_cache_entry(interpreter, object->class->type, call->name);
        if (entry->type != object->class->type || entry->name != call->name || !entry->code)
            DEFER();
        call->class = object->class;
        call->code = entry->code;
    }
    struct dm_code *code = call->code;
    dm_value *callee_registers = try_enter(interpreter, pc, code, pc->c);
    if (!callee_registers)
        DEFER();
    callee_registers[DM_REGISTER_SRC] = take_operand(pc, DM_CONSUMES_C, receiver);
    move_arguments(pc, registers, callee_registers);
    START(code, callee_registers);
}

[[gnu::noinline]] static dm_value call_native(struct dm_vm *vm, const struct dm_instruction *pc, dm_value *registers)
{
    const struct dm_native_proc *native = pc->call->native;
    const struct dm_arguments arguments = {.usr = registers[DM_REGISTER_USR],
                                           .values = &registers[pc->b],
                                           .count = (uint32_t)pc->c,
                                           .variant = native->variant};
    const dm_value result = native->function(vm, &arguments);
    dm_clear_registers(vm, &registers[pc->b], pc->c);
    return result;
}

HANDLER(run_call_native)
{
    if (pc->flags & DM_IS_IRREGULAR)
        DEFER();
    interpreter->frame->pc = pc;
    interpreter->budget -= DM_NATIVE_CALL_COST;
    const dm_value result = call_native(interpreter->vm, pc, registers);
    if (pc->flags & DM_IS_DISCARDED || interpreter->vm->has_error)
        dm_release(interpreter->vm, result);
    else
        dm_store_owned(interpreter->vm, &registers[pc->a], result);
    if (G_UNLIKELY(interpreter->frame->is_terminated))
        return false;
    CONTINUE_IN(finish_heap_call);
}

/* Implements `list += item`. */
[[gnu::noinline]] HANDLER(run_append)
{
    struct dm_list *list = dm_as_list(registers[pc->b]);
    if (!list || list->ops || list->is_alist || pc->opcode != DM_CODE_BINARY + DM_OP_ADD ||
        !(pc->flags & DM_IS_COMPOUND) || dm_as_list(registers[pc->c]))
        DEFER();
    interpreter->frame->pc = pc;
    dm_list_append(interpreter->vm, list, registers[pc->c]);
    consume(interpreter, pc, DM_CONSUMES_C, &registers[pc->c]);
    CONTINUE_IN(finish_heap_call);
}

HANDLER(run_return)
{
    struct dm_frame *frame = interpreter->frame, *caller = frame->caller;
    const enum dm_return_mode mode = frame->return_mode;
    if (G_UNLIKELY(mode > DM_RETURN_DISCARD || frame->needs_cleanup))
        DEFER();
    dm_value result = {};
    if (mode == DM_RETURN_STORE) {
        result = registers[pc->b];
        registers[pc->b] = (dm_value){};
    }
    interpreter->frame = caller;
    dm_frame_free(interpreter, frame);
    pc = caller->pc;
    registers = caller->registers;
    if (mode == DM_RETURN_STORE)
        dm_store_owned(interpreter->vm, &registers[pc->a], result);
    if (G_UNLIKELY(caller->is_terminated || *interpreter->has_pending_deletions))
        return false;
    ADVANCE(1);
}

#define DEFINE_OPERATOR_HANDLERS(name, suffix, is_right_number, right)                                            \
    HANDLER(run_binary_##name##suffix)                                                                            \
    {                                                                                                             \
        const dm_value left = registers[pc->b];                                                                   \
        if (G_UNLIKELY(!dm_is_number(left) || !(is_right_number) || dm_is_division_by_zero(DM_OP_##name, right))) \
            CONTINUE_IN((DM_OP_##name == DM_OP_ADD ? run_append : defer));                                        \
        STORE(&registers[pc->a], dm_from_number(dm_compute_binary(DM_OP_##name, get_number(left), right)));       \
    }

#define DEFINE_COMPARISON_HANDLERS(name, suffix, is_right_number, right, fallback) \
    HANDLER(run_compare_##name##suffix)                                            \
    {                                                                              \
        const dm_value left = registers[pc->b];                                    \
        if (G_UNLIKELY(!dm_is_number(left) || !(is_right_number)))                 \
            CONTINUE_IN(fallback);                                                 \
        BRANCH(test_numbers(DM_OP_##name, get_number(left), right));               \
    }

INLINE bool test_numbers(enum dm_operator operator, float left, float right)
{
    switch (operator) {
    case DM_OP_EQUAL:
        return left == right;
    case DM_OP_NOT_EQUAL:
        return left != right;
    case DM_OP_LESS:
        return left < right;
    case DM_OP_LESS_EQUAL:
        return left <= right;
    case DM_OP_GREATER:
        return left > right;
    case DM_OP_GREATER_EQUAL:
        return left >= right;
    default:
        return dm_number_to_bits(left) & dm_number_to_bits(right);
    }
}

/* Implements == and != unless both operands are numbers. */
[[gnu::noinline]] HANDLER(run_compare_identity)
{
    const bool has_number = pc->opcode >= DM_CODE_COMPARE_NUMBER;
    const bool is_equal = !has_number && registers[pc->b].bits == registers[pc->c].bits;
    const bool is_equality = pc->opcode - (has_number ? DM_CODE_COMPARE_NUMBER : DM_CODE_COMPARE) == DM_OP_EQUAL;
    consume(interpreter, pc, DM_CONSUMES_B, &registers[pc->b]);
    consume(interpreter, pc, DM_CONSUMES_C, &registers[pc->c]);
    BRANCH(is_equal == is_equality);
}

// clang-format off
#define BINARY_OPERATORS(X) \
    X(ADD) X(SUBTRACT) X(MULTIPLY) X(DIVIDE) X(MODULO) X(FLOAT_MODULO) X(POWER) X(BIT_AND) X(BIT_OR) X(BIT_XOR) \
    X(SHIFT_LEFT) X(SHIFT_RIGHT) X(EQUAL) X(NOT_EQUAL) X(LESS) X(LESS_EQUAL) X(GREATER) X(GREATER_EQUAL) X(COMPARE) \
    X(EQUIVALENT) X(NOT_EQUIVALENT)
#define COMPARISONS(X) \
    X(EQUAL, run_compare_identity) X(NOT_EQUAL, run_compare_identity) X(LESS, defer) X(LESS_EQUAL, defer) \
    X(GREATER, defer) X(GREATER_EQUAL, defer) X(BIT_AND, defer)
// clang-format on

#define DEFINE_BINARY(name)                                                                        \
    DEFINE_OPERATOR_HANDLERS(name, , dm_is_number(registers[pc->c]), get_number(registers[pc->c])) \
    DEFINE_OPERATOR_HANDLERS(name, _number, true, pc->number)
#define DEFINE_COMPARISON(name, fallback)                                                                      \
    DEFINE_COMPARISON_HANDLERS(name, , dm_is_number(registers[pc->c]), get_number(registers[pc->c]), fallback) \
    DEFINE_COMPARISON_HANDLERS(name, _number, true, pc->number, fallback)
BINARY_OPERATORS(DEFINE_BINARY)
COMPARISONS(DEFINE_COMPARISON)

#define LIST_BINARY(name)                                \
    [DM_CODE_BINARY + DM_OP_##name] = run_binary_##name, \
                      [DM_CODE_BINARY_NUMBER + DM_OP_##name] = run_binary_##name##_number,
#define LIST_COMPARISON(name, fallback)                    \
    [DM_CODE_COMPARE + DM_OP_##name] = run_compare_##name, \
                       [DM_CODE_COMPARE_NUMBER + DM_OP_##name] = run_compare_##name##_number,

// clang-format off
static handler *const handlers[DM_CODE_COUNT] = {
    [DM_CODE_MOVE] = run_move,
    [DM_CODE_LOAD] = run_load,
    [DM_CODE_GET_GLOBAL] = run_get_global,
    [DM_CODE_SET_GLOBAL] = run_set_global,
    [DM_CODE_GET_VAR] = run_get_var,
    [DM_CODE_SET_VAR] = run_set_var,
    [DM_CODE_GET_INDEX] = run_get_index,
    [DM_CODE_SET_INDEX] = run_set_index,
    [DM_CODE_LENGTH] = run_length,
    [DM_CODE_JUMP] = run_jump,
    [DM_CODE_JUMP_IF] = run_jump_if,
    [DM_CODE_JUMP_IF_NULL] = run_jump_if_null,
    [DM_CODE_JUMP_IF_TYPE] = run_jump_if_type,
    [DM_CODE_RANGE_NEXT] = run_range_next,
    [DM_CODE_ITERATE_NEXT] = run_iterate_next,
    [DM_CODE_CALL_PROC] = run_call_proc,
    [DM_CODE_CALL_FORWARD] = run_call_forward,
    [DM_CODE_CALL_METHOD] = run_call_method,
    [DM_CODE_RETURN] = run_return,
    [DM_CODE_CALL_NATIVE] = run_call_native,
    [DM_CODE_CALL_DYNAMIC ... DM_CODE_DELETE] = defer,
    BINARY_OPERATORS(LIST_BINARY)
    COMPARISONS(LIST_COMPARISON)
};
// clang-format on

bool dm_dispatch(struct dm_interpreter *interpreter)
{
    struct dm_instruction *pc = interpreter->frame->pc + 1;
    return handlers[pc->opcode](interpreter, pc, interpreter->frame->registers);
}
