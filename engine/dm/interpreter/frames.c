/* The lifetime of frames, and the values that refer to one: `args`, /callee and pointers. */
#include "engine/dm/interpreter/interpreter.h"

enum { MIN_SIZE_CLASS = 4, SPARE_ARGUMENT_COUNT = 2, REF_TYPE_POINTER = 0x3C };

struct pointer {
    struct dm_handle handle;
    dm_value owner, key;
    enum dm_pointer_kind kind;
    dm_register index;
};

static uint32_t get_size_class(uint32_t register_count)
{
    return MAX(g_bit_storage(register_count - 1), (uint32_t)MIN_SIZE_CLASS);
}

struct dm_frame *dm_push_frame(struct dm_interpreter *interpreter, struct dm_code *code, uint32_t argument_count,
                               enum dm_return_mode return_mode)
{
    if (interpreter->frame && interpreter->frame->depth >= DM_MAX_CALL_DEPTH) {
        dm_raise_fatal(interpreter->vm, "the recursion exceeds the limit of %d calls", DM_MAX_CALL_DEPTH);
        return nullptr;
    }
    if (code->argument_capacity < 0) {
        code->size_class = get_size_class(code->register_count + code->parameter_count + SPARE_ARGUMENT_COUNT);
        code->argument_capacity = (int32_t)((1U << code->size_class) - code->register_count);
    }
    const uint32_t size_class = MAX(code->size_class, get_size_class(code->register_count + argument_count));
    struct dm_frame *frame = interpreter->free_frames[size_class];
    if (frame) {
        interpreter->free_frames[size_class] = frame->caller;
    } else {
        const size_t size = sizeof *frame + (sizeof(dm_value) << size_class);
        if (!dm_account_memory(interpreter->vm, (int64_t)size))
            return nullptr;
        frame = g_malloc0(size);
        frame->size_class = (uint8_t)size_class;
    }
    dm_frame_enter(interpreter, frame, code, argument_count, return_mode);
    return frame;
}

/* While `args` has an owner, its items are the registers of that frame. */

static void copy_argument_items(struct dm_vm *vm, struct dm_list *list)
{
    const dm_value *items = list->items;
    const uint32_t length = list->length;
    list->items = nullptr;
    list->length = 0;
    list->owner = nullptr;
    for (uint32_t i = 0; i < length; i++)
        dm_list_raw_insert(vm, list, DM_LIST_END, items[i]);
}

static void insert_argument(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value value)
{
    struct dm_frame *frame = list->owner;
    if (frame && frame->code->register_count + list->length == 1U << frame->size_class)
        copy_argument_items(vm, list);
    if (!list->owner) {
        dm_list_raw_insert(vm, list, index, value);
        return;
    }
    index = MIN(index, list->length);
    /* A parameter that was cut from the list may have been assigned since. */
    const dm_value displaced = list->items[list->length];
    memmove(list->items + index + 1, list->items + index, (list->length++ - index) * sizeof(dm_value));
    list->items[index] = dm_retain(value);
    frame->argument_count = MAX(frame->argument_count, list->length);
    dm_release(vm, displaced);
}

static void remove_arguments(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end)
{
    struct dm_frame *frame = list->owner;
    if (!frame) {
        dm_list_raw_remove(vm, list, start, end);
        return;
    }
    const uint32_t count = end - start;
    dm_clear_registers(vm, list->items + start, (int)count);
    memmove(list->items + start, list->items + end, (list->length - end) * sizeof(dm_value));
    list->length -= count;
    memset(list->items + list->length, 0, count * sizeof(dm_value));
    frame->argument_count = MAX(frame->code->parameter_count, list->length);
}

/* A parameter's name is a key of `args`. */
static dm_value *find_named_argument(struct dm_vm *vm, const struct dm_list *list, dm_value key)
{
    const struct dm_frame *frame = list->owner;
    const char *name = dm_as_string(key) ? dm_string_get_name(vm, dm_as_string(key)) : nullptr;
    for (uint32_t i = 0; frame && name && i < frame->code->parameter_count; i++)
        if (frame->code->parameters[i].name == name)
            return &frame->registers[i];
    return nullptr;
}

static void set_named_argument(struct dm_vm *vm, struct dm_list *list, dm_value key, dm_value value)
{
    dm_value *argument = find_named_argument(vm, list, key);
    if (argument)
        dm_store_owned(vm, argument, dm_retain(value));
    else
        dm_raise(vm, "bad index: the proc has no such parameter");
}

static struct dm_list *peek_arguments(struct dm_vm *vm, struct dm_frame *frame)
{
    static const struct dm_list_ops ops = {
        .insert = insert_argument, .remove = remove_arguments, .set_associated = set_named_argument};
    if (!frame->arguments) {
        frame->arguments = dm_list_create_special(vm, &ops, frame);
        frame->arguments->items = frame->registers;
        frame->arguments->length = frame->argument_count;
        frame->needs_cleanup = true;
    }
    return frame->arguments;
}

static void detach_arguments(struct dm_vm *vm, struct dm_list *list)
{
    if (list->owner) {
        if (list->header.ref_count == 1)
            list->length = 0;
        copy_argument_items(vm, list);
    }
    list->ops = nullptr;
    dm_release(vm, dm_from_list(list));
}

static dm_value from_callee(const struct dm_callee *callee)
{
    return dm_from_pointer(DM_KIND_HANDLE, callee);
}

static void detach_callee(struct dm_vm *vm, struct dm_callee *callee)
{
    const struct dm_frame *frame = g_steal_pointer(&callee->frame);
    if (callee->keeps_registers) {
        const uint32_t count = callee->register_count + frame->argument_count;
        struct dm_list *saved = dm_list_create(vm, count);
        /* A script's registers live as long as the VM, so its `usr` could never be collected. */
        const dm_value *omitted = frame->code->proc ? nullptr : &frame->registers[DM_REGISTER_USR];
        for (uint32_t i = 0; i < count; i++)
            dm_list_append(vm, saved, &frame->storage[i] == omitted ? (dm_value){} : frame->storage[i]);
        callee->saved_registers = dm_from_list(saved);
    }
    dm_release(vm, from_callee(callee));
}

void dm_frame_destroy(struct dm_interpreter *interpreter, struct dm_frame *frame)
{
    struct dm_object *src = dm_as_object(frame->registers[DM_REGISTER_SRC]);
    if (frame->is_deletion && src)
        dm_end_deletion(src);
    if (frame->arguments)
        detach_arguments(interpreter->vm, g_steal_pointer(&frame->arguments));
    if (frame->callee)
        detach_callee(interpreter->vm, g_steal_pointer(&frame->callee));
    frame->needs_cleanup = frame->is_deletion = false;
    dm_frame_free(interpreter, frame);
}

void dm_leave_frame_owned(struct dm_interpreter *interpreter, struct dm_frame *frame, dm_value result)
{
    struct dm_frame *caller = frame->caller;
    const enum dm_return_mode mode = frame->return_mode;
    interpreter->frame = caller;
    if (mode == DM_RETURN_STORE_OR_SRC && dm_is_null(result))
        result = dm_retain(frame->registers[DM_REGISTER_SRC]);
    if (mode == DM_RETURN_STORE || mode == DM_RETURN_STORE_OR_SRC)
        dm_store_owned(interpreter->vm, &caller->registers[caller->pc->a], result);
    else if (mode == DM_RETURN_TO_HOST)
        dm_store_owned(interpreter->vm, &interpreter->result, result);
    else
        dm_release(interpreter->vm, result);
}

void dm_return_from_frame(struct dm_interpreter *interpreter, dm_register result)
{
    struct dm_frame *frame = interpreter->frame;
    dm_leave_frame_owned(interpreter, frame, dm_retain(frame->registers[result]));
    dm_frame_destroy(interpreter, frame);
}

/* Returns the frame that DM code sees as the caller: initializers and scripts are not procs. */
static dm_value get_caller(struct dm_vm *vm, const struct dm_frame *frame)
{
    struct dm_frame *caller = frame->caller;
    while (caller && !caller->code->proc)
        caller = caller->caller;
    return dm_retain(from_callee(caller ? dm_frame_peek_callee(vm, caller) : nullptr));
}

static bool get_callee_var(struct dm_vm *vm, struct dm_handle *handle, const char *name, dm_value *value)
{
    struct dm_frame *frame = ((struct dm_callee *)handle)->frame;
    if (g_str_equal(name, "type")) {
        *value = dm_find_path(vm, handle->class->type_path);
        return true;
    }
    if (!frame) {
        dm_raise(vm, "Cannot read callee.%s: the proc has ended", name);
        return false;
    }
    const struct source_location location = dm_frame_get_site(frame)->location;
    const struct dm_proc *proc = frame->code->proc;
    if (g_str_equal(name, "args"))
        *value = dm_retain(dm_from_list(peek_arguments(vm, frame)));
    else if (g_str_equal(name, "caller"))
        *value = get_caller(vm, frame);
    else if (g_str_equal(name, "file"))
        *value = dm_create_string(vm, location.file ? location.file : "");
    else if (g_str_equal(name, "line"))
        *value = dm_from_number((float)location.line);
    else if (g_str_equal(name, "proc"))
        *value = dm_from_pointer(DM_KIND_PROC, proc);
    else if (g_str_equal(name, "src") || g_str_equal(name, "usr"))
        *value = dm_retain(frame->registers[*name == 's' ? DM_REGISTER_SRC : DM_REGISTER_USR]);
    else if (g_str_equal(name, "name") || g_str_equal(name, "desc") || g_str_equal(name, "category"))
        *value = proc ? dm_get_proc_setting(vm, proc, name) : (dm_value){};
    else
        return false;
    return true;
}

static void destroy_callee(struct dm_vm *vm, struct dm_handle *handle)
{
    dm_store_owned(vm, &((struct dm_callee *)handle)->saved_registers, (dm_value){});
}

struct dm_callee *dm_frame_peek_callee(struct dm_vm *vm, struct dm_frame *frame)
{
    static const struct dm_handle_class class = {"/callee", .destroy = destroy_callee, .get_var = get_callee_var};
    if (!frame->callee) {
        frame->callee = dm_handle_create(vm, &class, sizeof *frame->callee);
        frame->callee->frame = frame;
        frame->callee->register_count = frame->code->register_count;
        frame->needs_cleanup = true;
    }
    return frame->callee;
}

dm_value *dm_callee_get_register(const struct dm_callee *callee, dm_register index)
{
    if (callee->frame)
        return &callee->frame->registers[index];
    return &dm_as_list(callee->saved_registers)->items[(int)callee->register_count + index];
}

void dm_run_get_special(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
{
    struct dm_vm *vm = interpreter->vm;
    dm_value value;
    if (pc->c == DM_SPECIAL_ARGS)
        value = dm_retain(dm_from_list(peek_arguments(vm, interpreter->frame)));
    else if (pc->c == DM_SPECIAL_CALLEE)
        value = dm_retain(from_callee(dm_frame_peek_callee(vm, interpreter->frame)));
    else if (pc->c == DM_SPECIAL_CALLER)
        value = get_caller(vm, interpreter->frame);
    else
        value = dm_get_global_vars(vm);
    dm_complete_owned(vm, pc, registers, value);
}

static void visit_pointer(struct dm_vm *vm, struct dm_handle *handle, dm_value_visitor *visit, void *context)
{
    struct pointer *pointer = (struct pointer *)handle;
    visit(vm, &pointer->owner, context);
    visit(vm, &pointer->key, context);
}

static void destroy_pointer(struct dm_vm *vm, struct dm_handle *handle)
{
    struct pointer *pointer = (struct pointer *)handle;
    dm_store_owned(vm, &pointer->owner, (dm_value){});
    dm_store_owned(vm, &pointer->key, (dm_value){});
}

static const struct dm_handle_class pointer_class = {
    .ref_type = REF_TYPE_POINTER, .destroy = destroy_pointer, .visit_values = visit_pointer};

void dm_run_address(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
{
    struct dm_vm *vm = interpreter->vm;
    struct pointer *pointer = dm_handle_create(vm, &pointer_class, sizeof *pointer);
    pointer->kind = pc->variant;
    if (pointer->kind == DM_POINTER_REGISTER) {
        struct dm_callee *callee = dm_frame_peek_callee(vm, interpreter->frame);
        callee->keeps_registers = true;
        pointer->owner = dm_retain(from_callee(callee));
        pointer->index = pc->b;
    } else {
        pointer->owner = pointer->kind == DM_POINTER_GLOBAL ? (dm_value){} : dm_retain(registers[pc->b]);
        pointer->key = dm_retain(registers[pc->c]);
    }
    dm_complete_owned(vm, pc, registers, dm_from_pointer(DM_KIND_HANDLE, pointer));
}

static const struct pointer *as_pointer(dm_value value)
{
    const struct dm_handle *handle = dm_get_kind(value) == DM_KIND_HANDLE ? dm_get_pointer(value) : nullptr;
    return handle && handle->class == &pointer_class ? (const struct pointer *)handle : nullptr;
}

/* Returns where the value of a local or a global is, and null for any other `pointer`. */
static dm_value *find_pointer_target(struct dm_vm *vm, const struct pointer *pointer)
{
    if (pointer->kind == DM_POINTER_REGISTER)
        return dm_callee_get_register(dm_get_pointer(pointer->owner), pointer->index);
    return pointer->kind == DM_POINTER_GLOBAL ? &vm->globals[(uint32_t)dm_to_number(pointer->key)] : nullptr;
}

void dm_run_load_pointer(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
{
    struct dm_vm *vm = interpreter->vm;
    const struct pointer *pointer = as_pointer(registers[pc->b]);
    const dm_value *target = pointer ? find_pointer_target(vm, pointer) : &registers[pc->b];
    dm_value value;
    if (target)
        value = dm_retain(*target);
    else if (pointer->kind == DM_POINTER_VAR)
        value = dm_get_var(vm, pointer->owner, dm_string_get_name(vm, dm_as_string(pointer->key)));
    else
        value = dm_get_index(vm, pointer->owner, pointer->key);
    dm_complete_owned(vm, pc, registers, value);
}

void dm_run_store_pointer(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
{
    struct dm_vm *vm = interpreter->vm;
    const struct pointer *pointer = as_pointer(registers[pc->b]);
    dm_value *target = pointer ? find_pointer_target(vm, pointer) : nullptr;
    if (!pointer)
        dm_raise(vm, "cannot assign through a value that is not a pointer");
    else if (target)
        dm_store_owned(vm, target, dm_retain(registers[pc->a]));
    else if (pointer->kind == DM_POINTER_VAR)
        dm_set_var(vm, pointer->owner, dm_string_get_name(vm, dm_as_string(pointer->key)), registers[pc->a]);
    else
        dm_set_index(vm, pointer->owner, pointer->key, registers[pc->a]);
    dm_consume_operands(vm, pc, registers);
}
