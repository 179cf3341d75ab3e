/* Runtime errors, exceptions and exceeded limits. */
#include "engine/dm/interpreter/interpreter.h"

enum { MAX_SHOWN_FRAME_COUNT = 12, ERROR_COST = 500 };
static constexpr size_t DEFAULT_MAX_MEMORY = (size_t)3 << 30;

void dm_runtime_error_free(void *error)
{
    g_free(((struct dm_runtime_error *)error)->message);
    g_free(error);
}

/* Returns the innermost frame that is not in a prelude, or else the running one. */
static const struct dm_frame *find_project_frame(const struct dm_interpreter *interpreter)
{
    for (const struct dm_frame *frame = interpreter->frame; frame; frame = frame->caller)
        if (!frame->code->is_built_in)
            return frame;
    return interpreter->frame;
}

static void report_error_objects(struct dm_interpreter *interpreter, const struct dm_runtime_error *error)
{
    for (const struct dm_frame *frame = interpreter->frame; frame; frame = frame->caller) {
        for (int i = DM_REGISTER_SRC; i < (int)frame->argument_count; i++) {
            struct dm_object *object = dm_as_object(frame->registers[i]);
            if (object)
                interpreter->options.report_error_object(interpreter->vm, object, error);
        }
    }
}

static void record_error(struct dm_interpreter *interpreter, const char *message)
{
    struct dm_vm *vm = interpreter->vm;
    const struct dm_frame *frame = find_project_frame(interpreter);
    g_autofree char *key = g_strdup_printf("%p %s", frame ? (void *)dm_frame_get_site(frame) : nullptr, message);
    struct dm_runtime_error *error = g_hash_table_lookup(interpreter->error_index, key);
    if (!error) {
        error = g_new(struct dm_runtime_error, 1);
        *error = (struct dm_runtime_error){.message = g_strdup(message), .trace = dm_capture_trace(vm)};
        g_ptr_array_add(vm->errors, error);
        dm_account_memory(vm, (int64_t)(2 * strlen(key) + 4 * sizeof *error));
        g_hash_table_insert(interpreter->error_index, g_steal_pointer(&key), error);
    }
    error->count++;
    if (interpreter->options.report_error_object)
        report_error_objects(interpreter, error);
}

dm_value dm_raise(struct dm_vm *vm, const char *format, ...)
{
    struct dm_interpreter *interpreter = vm->interpreter;
    const bool is_pending = vm->has_error && (interpreter->frame || interpreter->fatal_error);
    vm->has_error = true;
    if (is_pending || dm_compiler_is_folding(interpreter->compiler))
        return (dm_value){};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_clear_pointer(&interpreter->error_message, g_free);
    if (interpreter->frame)
        interpreter->error_message = g_steal_pointer(&message);
    else
        record_error(interpreter, message);
    return (dm_value){};
}

void dm_throw(struct dm_vm *vm, dm_value exception)
{
    g_clear_pointer(&vm->interpreter->error_message, g_free);
    dm_store_owned(vm, &vm->interpreter->exception, dm_retain(exception));
    vm->has_error = true;
}

/* Appends the running procs, innermost first. A recursive call is shown once. */
static void append_stack(GString *out, const struct dm_frame *frame)
{
    for (int shown_count = 0; frame && shown_count < MAX_SHOWN_FRAME_COUNT; shown_count++) {
        const struct dm_site *site = dm_frame_get_site(frame);
        g_string_append_printf(out, "%s %s at %s:%u", shown_count ? ", called from" : ", in",
                               frame->code->proc ? frame->code->proc->path : "code",
                               site->location.file ? site->location.file : "", site->location.line);
        uint32_t repeat_count = 0;
        for (; frame && dm_frame_get_site(frame) == site; frame = frame->caller)
            repeat_count++;
        if (repeat_count > 1)
            g_string_append_printf(out, " (%u times)", repeat_count);
    }
    if (frame)
        g_string_append_printf(out, ", and %u more calls", frame->depth + 1);
}

dm_value dm_raise_fatal(struct dm_vm *vm, const char *format, ...)
{
    struct dm_interpreter *interpreter = vm->interpreter;
    vm->has_error = true;
    if (interpreter->fatal_error)
        return (dm_value){};
    g_autoptr(GString) message = g_string_new(nullptr);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);
    append_stack(message, interpreter->frame);
    const struct dm_frame *frame = find_project_frame(interpreter);
    error_set_code(&interpreter->fatal_error, ERROR_LIMIT_EXCEEDED,
                   frame ? dm_frame_get_site(frame)->location : NO_LOCATION, "%s", message->str);
    return (dm_value){};
}

const GError *dm_vm_get_fatal_error(const struct dm_vm *vm)
{
    return vm->interpreter->fatal_error;
}

bool dm_account_memory(struct dm_vm *vm, int64_t size)
{
    struct dm_interpreter *interpreter = vm->interpreter;
    const size_t limit = interpreter->options.max_memory ? interpreter->options.max_memory : DEFAULT_MAX_MEMORY;
    interpreter->memory_size += size;
    if (size <= 0 || interpreter->memory_size <= (int64_t)limit)
        return true;
    dm_raise_fatal(vm, "the code exceeds the limit of %zu MiB of memory", limit >> 20);
    return false;
}

static const char *intern_name(const struct dm_vm *vm, const char *name)
{
    return intern_string(dm_program_get_pool(vm->program), name);
}

static void set_var_owned(struct dm_vm *vm, dm_value object, const char *name, dm_value value)
{
    dm_set_var(vm, object, intern_name(vm, name), value);
    dm_release(vm, value);
}

/* Returns what was thrown, or a new /exception for the runtime error, and clears the error. */
static dm_value take_exception(struct dm_interpreter *interpreter)
{
    struct dm_vm *vm = interpreter->vm;
    g_autofree char *message = g_steal_pointer(&interpreter->error_message);
    dm_value exception = interpreter->exception;
    interpreter->exception = (dm_value){};
    interpreter->budget -= ERROR_COST;
    vm->has_error = false;
    if (!message)
        return exception;
    const struct dm_frame *frame = find_project_frame(interpreter);
    const struct source_location location = dm_frame_get_site(frame)->location;
    g_autofree char *description =
        g_strdup_printf("proc name: %s\n  source file: %s,%u", frame->code->proc ? frame->code->proc->path : "",
                        location.file ? location.file : "", location.line);
    dm_store_owned(vm, &exception, dm_from_object(dm_object_allocate(vm, interpreter->exception_type)));
    set_var_owned(vm, exception, "name", dm_create_string(vm, message));
    set_var_owned(vm, exception, "desc", dm_create_string(vm, description));
    set_var_owned(vm, exception, "file", dm_create_string(vm, location.file ? location.file : ""));
    set_var_owned(vm, exception, "line", dm_from_number((float)location.line));
    return exception;
}

static const struct dm_handler *find_handler(const struct dm_frame *frame)
{
    const struct dm_code *code = frame->code;
    const uint32_t position = (uint32_t)(frame->pc - code->instructions);
    for (uint32_t i = 0; i < code->handler_count; i++)
        if (position >= code->handlers[i].start && position < code->handlers[i].end)
            return code->handlers[i].target ? &code->handlers[i] : nullptr;
    return nullptr;
}

/* Returns the innermost frame that is in a try block, or null. */
static struct dm_frame *find_catching_frame(const struct dm_interpreter *interpreter)
{
    for (struct dm_frame *frame = interpreter->frame; frame; frame = frame->caller) {
        if (!frame->is_terminated && find_handler(frame))
            return frame;
        if (frame->return_mode == DM_RETURN_DETACHED)
            break;
    }
    return nullptr;
}

static void report_uncaught(struct dm_interpreter *interpreter, dm_value exception)
{
    struct dm_vm *vm = interpreter->vm;
    const dm_value name = dm_as_instance(exception, interpreter->exception_type)
                              ? dm_get_var(vm, exception, intern_name(vm, "name"))
                              : dm_retain(exception);
    g_autoptr(GString) message = g_string_new(nullptr);
    if (dm_as_string(name))
        dm_append_plain_text(message, dm_as_string(name)->text);
    else
        dm_append_repr(vm, message, name);
    dm_release(vm, name);
    record_error(interpreter, message->str);
    if (interpreter->is_in_error_proc)
        return;
    const struct dm_arguments arguments = {vm->world, interpreter->frame->registers[DM_REGISTER_USR], &exception,
                                           .count = 1};
    interpreter->is_in_error_proc = true;
    dm_release(vm, dm_call_method(vm, "Error", &arguments));
    interpreter->is_in_error_proc = false;
}

bool dm_handle_error(struct dm_interpreter *interpreter, struct dm_frame *base)
{
    struct dm_vm *vm = interpreter->vm;
    struct dm_frame *catcher = nullptr;
    if (!interpreter->fatal_error) {
        const dm_value exception = take_exception(interpreter);
        catcher = find_catching_frame(interpreter);
        if (!catcher) {
            report_uncaught(interpreter, exception);
            dm_release(vm, exception);
            if (!vm->has_error)
                dm_return_from_frame(interpreter, DM_REGISTER_RESULT);
            return true;
        }
        interpreter->exception = exception;
        vm->has_error = true;
    }
    while (interpreter->frame != catcher && interpreter->frame != base) {
        struct dm_frame *frame = interpreter->frame;
        interpreter->frame = frame->caller;
        dm_frame_destroy(interpreter, frame);
    }
    if (!catcher || interpreter->frame == base || interpreter->fatal_error)
        return interpreter->frame != base;
    const struct dm_handler *handler = find_handler(catcher);
    /* The registers below the exception's belong to the try block. */
    dm_clear_registers(vm, catcher->storage, (int)catcher->code->register_count + handler->exception);
    dm_store_owned(vm, &catcher->registers[handler->exception], take_exception(interpreter));
    catcher->pc = catcher->code->instructions + handler->target - 1;
    return true;
}
