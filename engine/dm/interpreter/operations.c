/* The general case of each instruction. */
#include "engine/dm/interpreter/interpreter.h"

#include "engine/dm/library/library.h"

#include <math.h>
#include <stdlib.h>

enum { OPERATION_COST = 4 };

#define OPERATION(name) \
    static void name(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)

void dm_consume_operands(struct dm_vm *vm, const struct dm_instruction *pc, dm_value *registers)
{
    if (pc->flags & DM_CONSUMES_A)
        dm_store_owned(vm, &registers[pc->a], (dm_value){});
    if (pc->flags & DM_CONSUMES_B)
        dm_store_owned(vm, &registers[pc->b], (dm_value){});
    if (pc->flags & DM_CONSUMES_C)
        dm_store_owned(vm, &registers[pc->c], (dm_value){});
}

void dm_complete_owned(struct dm_vm *vm, const struct dm_instruction *pc, dm_value *registers, dm_value result)
{
    dm_consume_operands(vm, pc, registers);
    if (vm->has_error)
        dm_release(vm, result);
    else
        dm_store_owned(vm, &registers[pc->a], result);
}

static void jump(struct dm_interpreter *interpreter, struct dm_instruction *pc, int32_t offset)
{
    interpreter->frame->pc = pc + offset - 1;
    interpreter->budget += MIN(offset, 0);
}

void dm_branch(struct dm_interpreter *interpreter, struct dm_instruction *pc, bool condition)
{
    if (condition != ((pc->flags & DM_IS_NEGATED) != 0))
        jump(interpreter, pc, pc->jump);
}

/* Returns the object in the register `b` of `pc` if the inline cache of `pc` applies to it, after updating it. */
static struct dm_object *bind_var(struct dm_interpreter *interpreter, struct dm_instruction *pc,
                                  const dm_value *registers)
{
    struct dm_object *object = dm_as_object(registers[pc->b]);
    if (!object || object->is_deleted)
        return nullptr;
    const struct dm_type *type = object->class->type;
    if (type->index - pc->binding->first_type <= pc->binding->subtype_count)
        return object;
    const struct dm_var *var = dm_type_find_var(interpreter->vm->program, type, pc->binding->name);
    if (!var || !*var->declaration->owner->path || var->declaration->node->flags & (DM_FLAG_STATIC | DM_FLAG_CONST))
        return nullptr;
    pc->binding = dm_compiler_bind_var(interpreter->compiler, var);
    return object;
}

OPERATION(run_get_var)
{
    struct dm_vm *vm = interpreter->vm;
    struct dm_object *object = bind_var(interpreter, pc, registers);
    dm_complete_owned(vm, pc, registers,
                      object ? dm_object_get_slot(vm, object, pc->binding->slot)
                             : dm_get_var(vm, registers[pc->b], pc->binding->name));
}

OPERATION(run_set_var)
{
    struct dm_vm *vm = interpreter->vm;
    struct dm_object *object = bind_var(interpreter, pc, registers);
    const dm_value value = registers[pc->a];
    /* `overlays += x` has already changed the special list in place. */
    const bool is_stored = pc->flags & DM_IS_COMPOUND && dm_as_list(value) && dm_as_list(value)->ops &&
                           (!object || object->class->storage[pc->binding->slot] == DM_STORAGE_NATIVE);
    if (!is_stored && object)
        dm_object_set_slot(vm, object, pc->binding->slot, value);
    else if (!is_stored)
        dm_set_var(vm, registers[pc->b], pc->binding->name, value);
    dm_consume_operands(vm, pc, registers);
}

OPERATION(run_set_traced_var)
{
    const struct dm_object *object = dm_as_object(registers[pc->b]);
    if (object)
        dm_trace_var_write(interpreter->vm, object, pc->binding->name, registers[pc->a]);
    run_set_var(interpreter, pc, registers);
}

OPERATION(run_length)
{
    const struct dm_arguments arguments = {.values = &registers[pc->b], .count = 1, .variant = pc->native->variant};
    dm_complete_owned(interpreter->vm, pc, registers, pc->native->function(interpreter->vm, &arguments));
}

OPERATION(run_test)
{
    struct dm_vm *vm = interpreter->vm;
    const dm_value value = registers[pc->b];
    if (pc->opcode == DM_CODE_JUMP_IF_TYPE)
        dm_branch(interpreter, pc, dm_is_instance(vm, value, dm_program_get_type(vm->program, pc->type_index)));
    else
        dm_branch(interpreter, pc, pc->opcode == DM_CODE_JUMP_IF ? dm_is_true(value) : dm_is_null(value));
    dm_consume_operands(vm, pc, registers);
}

static int compare_case(const void *key, const void *element)
{
    const uint64_t left = *(const uint64_t *)key, right = ((const struct dm_case *)element)->bits;
    return (left > right) - (left < right);
}

OPERATION(run_switch)
{
    const uint64_t bits = dm_get_case_bits(registers[pc->b]);
    const struct dm_case *found = bsearch(&bits, pc->table->cases, pc->table->count, sizeof *found, compare_case);
    if (found)
        jump(interpreter, pc, found->jump);
    dm_consume_operands(interpreter->vm, pc, registers);
}

OPERATION(run_range_begin)
{
    for (dm_value *bound = &registers[pc->b]; bound < &registers[pc->b + 3]; bound++) {
        if (dm_is_null(*bound))
            *bound = dm_from_number(0);
        if (!dm_is_number(*bound)) {
            dm_raise(interpreter->vm, "the start, end and step of a loop must be numbers");
            return;
        }
    }
    jump(interpreter, pc, pc->jump);
}

/* The fast path defers only to have the loop's var released. */
OPERATION(run_range_next)
{
    dm_store_owned(interpreter->vm, &registers[pc->a], (dm_value){});
    jump(interpreter, pc, 0);
}

OPERATION(run_iterate_begin)
{
    struct dm_vm *vm = interpreter->vm;
    dm_value *state = &registers[pc->b];
    struct dm_list *list = dm_peek_iterable(vm, state[0]), *copy = nullptr;
    if (list && list == dm_as_list(state[0]) && list->header.ref_count == 1 && !list->ops) {
        copy = dm_as_list(dm_retain(state[0]));
    } else if (list && pc->flags & DM_HAS_VALUES) {
        copy = dm_list_copy(vm, list);
    } else if (list && list->length) {
        copy = dm_list_create(vm, list->length);
        for (const uint32_t length = MIN(list->length, copy->capacity); copy->length < length; copy->length++)
            copy->items[copy->length] = dm_retain(list->items[copy->length]);
        interpreter->budget -= copy->length;
    }
    dm_store_owned(vm, &state[0], dm_from_list(copy));
    dm_store_owned(vm, &state[1], dm_from_cursor(0));
    jump(interpreter, pc, pc->jump);
}

static bool matches_as_flags(struct dm_vm *vm, dm_value value, uint16_t flags)
{
    static const uint16_t flags_by_kind[DM_KIND_HANDLE + 1] = {
        [DM_KIND_NULL] = DM_AS_NULL,
        [DM_KIND_NUMBER] = DM_AS_NUM,
        [DM_KIND_STRING] = DM_AS_TEXT | DM_AS_MESSAGE | DM_AS_KEY | DM_AS_COLOR,
        [DM_KIND_RESOURCE] = DM_AS_FILE | DM_AS_ICON | DM_AS_SOUND,
        [DM_KIND_FILE] = DM_AS_FILE,
    };
    static const struct {
        const char *path;
        uint16_t flag;
    } atom_flags[] = {{"/mob", DM_AS_MOB}, {"/obj", DM_AS_OBJ}, {"/turf", DM_AS_TURF}, {"/area", DM_AS_AREA}};
    for (size_t i = 0; dm_as_object(value) && i < G_N_ELEMENTS(atom_flags); i++) {
        const struct dm_type *type =
            flags & atom_flags[i].flag ? dm_program_find_type(vm->program, atom_flags[i].path) : nullptr;
        if (type && dm_as_instance(value, type))
            return true;
    }
    return flags & flags_by_kind[dm_get_kind(value)];
}

OPERATION(run_iterate_next)
{
    struct dm_vm *vm = interpreter->vm;
    dm_value *state = &registers[pc->b];
    const struct dm_list *list = dm_as_list(state[0]);
    const struct dm_type *type =
        pc->type_index == DM_NO_TYPE ? nullptr : dm_program_get_type(vm->program, pc->type_index);
    for (uint32_t index = (uint32_t)state[1].bits; list && index < list->length; index++) {
        const dm_value item = list->items[index];
        if (type ? dm_is_instance(vm, item, type) : !pc->c || matches_as_flags(vm, item, (uint16_t)pc->c)) {
            state[1] = dm_from_cursor(index + 1);
            dm_store_owned(vm, &registers[pc->a], dm_retain(item));
            jump(interpreter, pc, pc->jump);
            return;
        }
    }
    dm_store_owned(vm, &registers[pc->a], (dm_value){});
}

OPERATION(run_iterate_value)
{
    struct dm_list *list = dm_as_list(registers[pc->b]);
    const uint32_t index = (uint32_t)registers[pc->b + 1].bits - 1;
    dm_complete_owned(interpreter->vm, pc, registers,
                      list && index < list->length ? dm_list_get_associated(interpreter->vm, list, list->items[index])
                                                   : (dm_value){});
}

static void run_return(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *)
{
    dm_return_from_frame(interpreter, pc->b);
}

OPERATION(run_to_number)
{
    const dm_value value = registers[pc->b];
    const bool is_numeric = dm_is_number(value) || dm_is_null(value);
    dm_complete_owned(interpreter->vm, pc, registers, dm_from_number(is_numeric ? dm_to_number(value) : NAN));
}

OPERATION(run_in)
{
    struct dm_vm *vm = interpreter->vm;
    dm_complete_owned(vm, pc, registers, dm_apply_binary(vm, DM_OP_IN, registers[pc->b], registers[pc->c]));
}

OPERATION(run_format)
{
    struct dm_vm *vm = interpreter->vm;
    const dm_value text = dm_format_text(vm, pc->text, &registers[pc->b], (uint32_t)pc->c);
    dm_clear_registers(vm, &registers[pc->b], pc->c);
    dm_complete_owned(vm, pc, registers, text);
}

OPERATION(run_list)
{
    struct dm_vm *vm = interpreter->vm;
    struct dm_list *list = pc->flags & DM_IS_ALIST ? dm_alist_create(vm) : dm_list_create(vm, (uint32_t)pc->c);
    for (dm_value *item = &registers[pc->b]; item < &registers[pc->b + pc->c]; item++) {
        list->items[list->length++] = *item;
        *item = (dm_value){};
    }
    dm_complete_owned(vm, pc, registers, dm_from_list(list));
}

OPERATION(run_append)
{
    struct dm_vm *vm = interpreter->vm;
    struct dm_list *list = dm_as_list(registers[pc->a]);
    /* In a list, a number cannot be a key: `1 = x` sets an item. */
    if (list && pc->opcode == DM_CODE_APPEND)
        dm_list_append(vm, list, registers[pc->b]);
    else if (list && dm_is_number(registers[pc->b]) && dm_to_number(registers[pc->b]) == (float)list->length + 1 &&
             !list->is_alist)
        dm_list_append(vm, list, registers[pc->c]);
    else
        dm_set_index(vm, registers[pc->a], registers[pc->b], registers[pc->c]);
    dm_consume_operands(vm, pc, registers);
}

OPERATION(run_instances)
{
    struct dm_vm *vm = interpreter->vm;
    const struct dm_type *type = dm_program_get_type(vm->program, pc->type_index);
    /* Start-up code depends on the order of world.contents, in which the turfs are last. */
    struct dm_list *contents = g_str_equal(type->path, "/atom") ? dm_peek_iterable(vm, vm->world) : nullptr;
    struct dm_list *list = contents ? dm_list_copy(vm, contents) : dm_list_create(vm, 0);
    /* BYOND does not enumerate images. */
    const struct dm_type *image_type = dm_program_find_type(vm->program, "/image");
    if (!contents && !(image_type && dm_type_is_subtype(type, image_type)))
        dm_list_instances(vm, type, list);
    dm_complete_owned(vm, pc, registers, dm_from_list(list));
}

OPERATION(run_locate)
{
    struct dm_vm *vm = interpreter->vm;
    const dm_value container = pc->flags & DM_HAS_SRC ? registers[pc->c] : (dm_value){};
    const bool is_empty = pc->flags & DM_HAS_SRC && dm_is_null(container);
    dm_complete_owned(vm, pc, registers, is_empty ? container : dm_locate_in(vm, registers[pc->b], container));
}

OPERATION(run_pick)
{
    struct dm_vm *vm = interpreter->vm;
    dm_value value = registers[pc->b];
    if (pc->flags & DM_IS_SPREAD && dm_as_list(value) && dm_list_get_length(vm, dm_as_list(value)) == 1)
        value = dm_as_list(value)->items[0];
    struct dm_list *list = dm_as_list(value);
    if (list && dm_list_get_length(vm, list) == 0)
        dm_raise(vm, "pick() from empty list");
    else if (list)
        value = list->items[dm_get_random_index(vm, list->length)];
    dm_complete_owned(vm, pc, registers, dm_retain(value));
}

OPERATION(run_pick_index)
{
    const dm_value *weights = &registers[pc->b];
    double total = 0;
    for (int i = 0; i < pc->c; i++)
        total += fmax(dm_to_number(weights[i]), 0);
    double remainder = total * dm_get_random_fraction(interpreter->vm);
    int index = 0;
    for (; index < pc->c - 1; index++) {
        remainder -= fmax(dm_to_number(weights[index]), 0);
        if (remainder < 0)
            break;
    }
    dm_clear_registers(interpreter->vm, &registers[pc->b], pc->c);
    dm_complete_owned(interpreter->vm, pc, registers, dm_from_number((float)index));
}

OPERATION(run_var_query)
{
    struct dm_vm *vm = interpreter->vm;
    struct dm_string *text = dm_as_string(registers[pc->c]);
    dm_value result;
    if (!text)
        result = dm_raise(vm, "bad index");
    else if (pc->opcode == DM_CODE_INITIAL)
        result = dm_get_initial_var(vm, registers[pc->b], dm_string_get_name(vm, text));
    else
        result = dm_from_number(dm_is_saved_var(vm, registers[pc->b], dm_string_get_name(vm, text)));
    dm_complete_owned(vm, pc, registers, result);
}

OPERATION(run_throw)
{
    dm_throw(interpreter->vm, registers[pc->b]);
    dm_consume_operands(interpreter->vm, pc, registers);
}

OPERATION(run_crash)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    g_autoptr(GString) message = g_string_new(nullptr);
    dm_append_text(interpreter->vm, text, registers[pc->b]);
    dm_append_plain_text(message, text->str);
    dm_raise(interpreter->vm, "%s", message->str);
    dm_consume_operands(interpreter->vm, pc, registers);
}

OPERATION(run_delete)
{
    struct dm_vm *vm = interpreter->vm;
    const dm_value value = dm_retain(registers[pc->b]);
    struct dm_object *object = dm_as_object(value);
    const struct dm_proc *proc = object ? dm_begin_deletion(vm, object) : nullptr;
    dm_consume_operands(vm, pc, registers);
    if (proc) {
        const struct dm_arguments arguments = {.src = value, .usr = registers[DM_REGISTER_USR]};
        dm_value result;
        if (dm_begin_call(interpreter, dm_compiler_get_code(interpreter->compiler, proc), &arguments, DM_RETURN_DISCARD,
                          &result))
            interpreter->frame->is_deletion = interpreter->frame->needs_cleanup = true;
        else
            dm_end_deletion(object);
        dm_release(vm, result);
        dm_release(vm, value);
    } else if (dm_is_counted(value) && ((struct dm_header *)dm_get_pointer(value))->ref_count == 1) {
        dm_destroy(vm, value);
        dm_release(vm, value);
    } else {
        /* The search for references ends early only if it can find them all. */
        dm_release(vm, value);
        dm_destroy(vm, value);
    }
}

void dm_run_operation(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
{
    static dm_operation *const operations[DM_CODE_COUNT] = {
        [DM_CODE_GET_VAR] = run_get_var,
        [DM_CODE_SET_VAR] = run_set_var,
        [DM_CODE_GET_INDEX] = dm_run_get_index,
        [DM_CODE_SET_INDEX] = dm_run_set_index,
        [DM_CODE_LENGTH] = run_length,
        [DM_CODE_JUMP_IF... DM_CODE_JUMP_IF_TYPE] = run_test,
        [DM_CODE_RANGE_NEXT] = run_range_next,
        [DM_CODE_ITERATE_NEXT] = run_iterate_next,
        [DM_CODE_RETURN] = run_return,
        [DM_CODE_CALL_PROC... DM_CODE_CALL_DYNAMIC] = dm_run_call,
        [DM_CODE_CONSTRUCT] = dm_run_construct,
        [DM_CODE_SWITCH] = run_switch,
        [DM_CODE_RANGE_BEGIN] = run_range_begin,
        [DM_CODE_ITERATE_BEGIN] = run_iterate_begin,
        [DM_CODE_ITERATE_VALUE] = run_iterate_value,
        [DM_CODE_ALLOCATE] = dm_run_allocate,
        [DM_CODE_UNARY] = dm_run_unary,
        [DM_CODE_TO_NUMBER] = run_to_number,
        [DM_CODE_IN] = run_in,
        [DM_CODE_ASSIGN_INTO] = dm_run_assign_into,
        [DM_CODE_OUTPUT_INDEX] = dm_run_output_index,
        [DM_CODE_FORMAT] = run_format,
        [DM_CODE_LIST] = run_list,
        [DM_CODE_APPEND] = run_append,
        [DM_CODE_ASSOCIATE] = run_append,
        [DM_CODE_INSTANCES] = run_instances,
        [DM_CODE_LOCATE] = run_locate,
        [DM_CODE_PICK] = run_pick,
        [DM_CODE_PICK_INDEX] = run_pick_index,
        [DM_CODE_INITIAL] = run_var_query,
        [DM_CODE_IS_SAVED] = run_var_query,
        [DM_CODE_GET_SPECIAL] = dm_run_get_special,
        [DM_CODE_ADDRESS] = dm_run_address,
        [DM_CODE_LOAD_POINTER] = dm_run_load_pointer,
        [DM_CODE_STORE_POINTER] = dm_run_store_pointer,
        [DM_CODE_SLEEP] = dm_run_sleep,
        [DM_CODE_SPAWN] = dm_run_spawn,
        [DM_CODE_SET_TRACED_VAR] = run_set_traced_var,
        [DM_CODE_THROW] = run_throw,
        [DM_CODE_CRASH] = run_crash,
        [DM_CODE_DELETE] = run_delete,
        [DM_CODE_BINARY... DM_CODE_COMPARE - 1] = dm_run_binary,
        [DM_CODE_COMPARE... DM_CODE_COUNT - 1] = dm_run_comparison,
    };
    interpreter->budget -= OPERATION_COST;
    operations[pc->opcode](interpreter, pc, registers);
}
