/* Calls of every kind, with named arguments and arglist(), and `new`. */
#include "engine/dm/interpreter/interpreter.h"

#include "engine/dm/library/library.h"

enum { INLINE_ARGUMENT_COUNT = 16, MAX_NATIVE_PARAMETER_COUNT = 32 };

/* The arguments of a call instruction. If it has arglist(), they are a copy that this owns. */
struct argument_buffer {
    struct dm_arguments arguments;
    dm_value *values;
    const char **names;
    dm_value inline_values[INLINE_ARGUMENT_COUNT];
    const char *inline_names[INLINE_ARGUMENT_COUNT];
};

struct dm_code *dm_find_method(struct dm_interpreter *interpreter, const struct dm_type *type, const char *name)
{
    struct dm_method_cache_entry *entry = dm_get_method_cache_entry(interpreter, type, name);
    if (entry->type != type || entry->name != name) {
        const struct dm_proc *proc = dm_type_find_proc(interpreter->vm->program, type, name);
        *entry = (struct dm_method_cache_entry){type, name,
                                                proc ? dm_compiler_get_code(interpreter->compiler, proc) : nullptr};
    }
    return entry->code;
}

static const GPtrArray *get_native_parameters(struct dm_interpreter *interpreter, const struct dm_native_proc *native)
{
    GPtrArray *names = g_hash_table_lookup(interpreter->native_parameters, native);
    if (names)
        return names;
    names = g_ptr_array_new();
    g_auto(GStrv) words = g_strsplit(native->parameters, ",", MAX_NATIVE_PARAMETER_COUNT);
    for (char **word = words; *word; word++) {
        const char *name = intern_string(dm_program_get_pool(interpreter->vm->program), g_strstrip(*word));
        g_ptr_array_add(names, (void *)(uintptr_t)name);
    }
    g_hash_table_insert(interpreter->native_parameters, (void *)(uintptr_t)native, names);
    return names;
}

static dm_value call_native_by_names(struct dm_interpreter *interpreter, const struct dm_native_proc *native,
                                     struct dm_arguments arguments)
{
    const GPtrArray *parameters = get_native_parameters(interpreter, native);
    dm_value values[MAX_NATIVE_PARAMETER_COUNT] = {};
    uint32_t count = 0;
    for (uint32_t i = 0; i < arguments.count; i++) {
        uint32_t position = arguments.names[i] ? 0 : i;
        while (arguments.names[i] && position < parameters->len && parameters->pdata[position] != arguments.names[i])
            position++;
        if (arguments.names[i] && position == parameters->len)
            return dm_raise(interpreter->vm, "bad arg name '%s' in %s()", arguments.names[i], native->name);
        if (position >= MAX_NATIVE_PARAMETER_COUNT)
            return dm_raise(interpreter->vm, "too many arguments for %s()", native->name);
        values[position] = arguments.values[i];
        count = MAX(count, position + 1);
    }
    arguments.values = values;
    arguments.names = nullptr;
    arguments.count = count;
    return native->function(interpreter->vm, &arguments);
}

static dm_value call_native(struct dm_interpreter *interpreter, const struct dm_native_proc *native,
                            const struct dm_arguments *given)
{
    struct dm_arguments arguments = *given;
    arguments.variant = native->variant;
    interpreter->budget -= DM_NATIVE_CALL_COST;
    if (arguments.names && native->parameters)
        return call_native_by_names(interpreter, native, arguments);
    return native->function(interpreter->vm, &arguments);
}

static uint32_t find_parameter(const struct dm_code *code, const char *name)
{
    uint32_t index = 0;
    while (index < code->parameter_count && code->parameters[index].name != name)
        index++;
    return index;
}

/* Returns how many registers `arguments` need, or -1 if one has a name that `code` lacks. */
static int64_t count_argument_registers(struct dm_vm *vm, const struct dm_code *code,
                                        const struct dm_arguments *arguments)
{
    if (!arguments->names)
        return arguments->count;
    /* A built-in constructor has already used the named arguments of `new`. */
    const struct dm_object *src = dm_as_object(arguments->src);
    const bool accepts_any_name = src && code->proc && code->proc->name == vm->interpreter->new_name &&
                                  vm->interpreter->constructors[src->class->type->index].has_construct_hook;
    uint32_t count = 0;
    for (uint32_t i = 0; i < arguments->count; i++) {
        if (!arguments->names[i]) {
            count = i + 1;
        } else if (!accepts_any_name && find_parameter(code, arguments->names[i]) == code->parameter_count) {
            dm_raise(vm, "bad arg name '%s' in %s", arguments->names[i], code->proc ? code->proc->path : "a call");
            return -1;
        }
    }
    return count;
}

bool dm_begin_call(struct dm_interpreter *interpreter, struct dm_code *code, const struct dm_arguments *arguments,
                   enum dm_return_mode return_mode, dm_value *result)
{
    struct dm_vm *vm = interpreter->vm;
    if (code->native) {
        /* `..()` may pass a src that has been deleted or replaced. */
        const struct dm_type *owner = code->proc->owner;
        const bool has_valid_src = !*owner->path || dm_is_instance(vm, arguments->src, owner);
        *result = has_valid_src ? call_native(interpreter, code->native, arguments) : (dm_value){};
        return false;
    }
    *result = (dm_value){};
    if (!code->instructions)
        dm_compile_proc(interpreter->compiler, code);
    if (code->is_empty && code->is_built_in)
        return false;
    const int64_t count = count_argument_registers(vm, code, arguments);
    const struct dm_frame *frame = count < 0 ? nullptr : dm_push_frame(interpreter, code, (uint32_t)count, return_mode);
    if (!frame)
        return false;
    frame->registers[DM_REGISTER_SRC] = dm_retain(arguments->src);
    frame->registers[DM_REGISTER_USR] = dm_retain(arguments->usr);
    for (uint32_t i = 0; i < arguments->count; i++) {
        const char *name = arguments->names ? arguments->names[i] : nullptr;
        const uint32_t position = name ? find_parameter(code, name) : i;
        if (!name || position < code->parameter_count)
            dm_store_owned(vm, &frame->registers[position], dm_retain(arguments->values[i]));
    }
    return true;
}

dm_value dm_call_code(struct dm_interpreter *interpreter, struct dm_code *code, const struct dm_arguments *arguments)
{
    struct dm_frame *base = interpreter->frame;
    dm_value result = {};
    if (!dm_prepare_host_call(interpreter))
        return result;
    /* Deletions may run more calls after this one has returned, and each has its own result. */
    const dm_value outer_result = interpreter->result;
    interpreter->result = (dm_value){};
    interpreter->native_depth++;
    if (dm_begin_call(interpreter, code, arguments ? arguments : &(struct dm_arguments){}, DM_RETURN_TO_HOST,
                      &result)) {
        dm_run_frames(interpreter, base);
        result = interpreter->result;
    }
    interpreter->native_depth--;
    interpreter->result = outer_result;
    return result;
}

dm_value dm_call_proc(struct dm_vm *vm, const struct dm_proc *proc, const struct dm_arguments *arguments)
{
    return dm_call_code(vm->interpreter, dm_compiler_get_code(vm->interpreter->compiler, proc), arguments);
}

/* What a method call runs: one of the two, or neither after an error. */
struct method {
    struct dm_code *code;
    const struct dm_native_proc *native;
};

static struct method resolve_method(struct dm_interpreter *interpreter, dm_value receiver, const char *name)
{
    struct dm_vm *vm = interpreter->vm;
    const struct dm_object *object = dm_as_object(receiver);
    struct method method = {};
    if (object)
        method.code = dm_find_method(interpreter, object->class->type, name);
    else
        method.native = dm_find_value_method(vm, receiver, name);
    if (!method.native && dm_as_list(receiver))
        method.code = dm_find_method(interpreter, interpreter->list_type, name);
    if (method.code || method.native)
        return method;
    g_autoptr(GString) shown = g_string_new(object ? object->class->type->path : "");
    if (!object)
        dm_append_repr(vm, shown, receiver);
    if (object || dm_as_list(receiver))
        dm_raise(vm, "undefined proc or verb %s/%s()", shown->str, name);
    else
        dm_raise(vm, "Cannot execute %s.%s().", shown->str, name);
    return method;
}

dm_value dm_call_method(struct dm_vm *vm, const char *name, const struct dm_arguments *arguments)
{
    if (!dm_prepare_host_call(vm->interpreter))
        return (dm_value){};
    const struct method method =
        resolve_method(vm->interpreter, arguments->src, intern_string(dm_program_get_pool(vm->program), name));
    if (method.native)
        return call_native(vm->interpreter, method.native, arguments);
    return method.code ? dm_call_code(vm->interpreter, method.code, arguments) : (dm_value){};
}

/* Replaces the last argument in `buffer` with the items of its list. */
static void spread_arguments(struct dm_vm *vm, struct argument_buffer *buffer)
{
    struct dm_arguments *arguments = &buffer->arguments;
    const uint32_t leading_count = arguments->count - 1;
    struct dm_list *list = dm_as_list(arguments->values[leading_count]);
    if (!list && !dm_is_null(arguments->values[leading_count]))
        dm_raise(vm, "the argument of arglist() is not a list");
    const uint32_t count = leading_count + (list ? dm_list_get_length(vm, list) : 0);
    const bool is_inline = count <= INLINE_ARGUMENT_COUNT;
    buffer->values = is_inline ? buffer->inline_values : g_new(dm_value, count);
    buffer->names = is_inline ? buffer->inline_names : g_new(const char *, count);
    for (uint32_t i = 0; i < count; i++) {
        const dm_value item = i < leading_count ? arguments->values[i] : list->items[i - leading_count];
        const bool is_named = i >= leading_count && dm_as_string(item) && dm_list_has_associated(list, item);
        buffer->values[i] = is_named ? dm_list_get_associated(vm, list, item) : dm_retain(item);
        buffer->names[i] = is_named ? dm_string_get_name(vm, dm_as_string(item)) : nullptr;
        if (is_named)
            arguments->names = buffer->names;
    }
    arguments->values = buffer->values;
    arguments->count = count;
    vm->interpreter->budget -= count;
}

static void gather_arguments(struct dm_interpreter *interpreter, const struct dm_instruction *pc,
                             const dm_value *registers, struct argument_buffer *buffer)
{
    buffer->values = nullptr;
    buffer->arguments = (struct dm_arguments){.usr = registers[DM_REGISTER_USR],
                                              .values = &registers[pc->b],
                                              .names = pc->call->names,
                                              .count = (uint32_t)pc->c};
    if (pc->opcode == DM_CODE_CALL_FORWARD) {
        buffer->arguments.values = registers;
        buffer->arguments.count = interpreter->frame->argument_count;
    } else if (pc->flags & DM_IS_SPREAD) {
        spread_arguments(interpreter->vm, buffer);
    }
}

static void clear_arguments(struct dm_vm *vm, struct argument_buffer *buffer)
{
    if (!buffer->values)
        return;
    dm_clear_registers(vm, buffer->values, (int)buffer->arguments.count);
    if (buffer->values != buffer->inline_values) {
        g_free(buffer->values);
        g_free(buffer->names);
    }
}

/* Resolves call(src, selector), where `selector` is a proc or a name. */
static struct method resolve_dynamic_method(struct dm_interpreter *interpreter, dm_value src, dm_value selector)
{
    struct dm_vm *vm = interpreter->vm;
    const struct dm_proc *proc = dm_get_kind(selector) == DM_KIND_PROC ? dm_get_pointer(selector) : nullptr;
    /* The path of a declaration stands for its overrides too. */
    if (proc && dm_as_object(src) && (proc->declaration->owner != proc->owner || !*proc->owner->path))
        return (struct method){.code = dm_compiler_get_code(interpreter->compiler, proc)};
    if (proc)
        return resolve_method(interpreter, src, proc->name);
    struct dm_string *text = dm_as_string(selector);
    if (!text) {
        dm_raise(vm, "bad proc: call() needs a proc or its name");
        return (struct method){};
    }
    const char *name = dm_string_get_name(vm, text);
    if (!name || strchr(text->text, ' ')) {
        g_autofree char *identifier = g_strdelimit(g_strdup(text->text), " ", '_');
        name = intern_string(dm_program_get_pool(vm->program), identifier);
    }
    return resolve_method(interpreter, src, name);
}

/* Resolves call(selector). */
static struct method resolve_dynamic_proc(struct dm_interpreter *interpreter, dm_value selector)
{
    const struct dm_string *path = dm_as_string(selector);
    const dm_value proc = path ? dm_find_path(interpreter->vm, path->text) : dm_retain(selector);
    if (dm_get_kind(proc) == DM_KIND_PROC)
        return (struct method){.code = dm_compiler_get_code(interpreter->compiler, dm_get_pointer(proc))};
    dm_release(interpreter->vm, proc);
    dm_raise(interpreter->vm, "bad proc: call() needs a proc");
    return (struct method){};
}

/* Sets `src`, and returns what the call instruction `pc` runs. */
static struct method resolve_call(struct dm_interpreter *interpreter, const struct dm_instruction *pc,
                                  const dm_value *registers, dm_value *src)
{
    struct dm_call *call = pc->call;
    const dm_value receiver =
        registers[pc->opcode == DM_CODE_CALL_METHOD || pc->opcode == DM_CODE_CALL_DYNAMIC ? call->receiver
                                                                                          : DM_REGISTER_SRC];
    if (pc->opcode == DM_CODE_CALL_METHOD || pc->flags & DM_HAS_SRC)
        *src = receiver;
    if (pc->opcode == DM_CODE_CALL_DYNAMIC)
        return pc->flags & DM_HAS_SRC ? resolve_dynamic_method(interpreter, receiver, registers[call->receiver + 1])
                                      : resolve_dynamic_proc(interpreter, receiver);
    if (pc->opcode != DM_CODE_CALL_METHOD)
        return (struct method){call->code, call->native};
    if (!dm_as_list(receiver))
        return resolve_method(interpreter, receiver, call->name);
    if (call->native)
        return (struct method){.native = call->native};
    const struct method method = resolve_method(interpreter, receiver, call->name);
    call->native = method.native;
    return method;
}

static bool is_external_call(const struct dm_instruction *pc, const dm_value *registers)
{
    if (pc->opcode != DM_CODE_CALL_DYNAMIC)
        return false;
    const enum dm_kind kind = dm_get_kind(registers[pc->call->receiver]);
    return pc->flags & DM_IS_EXTERNAL || (pc->flags & DM_HAS_SRC && kind >= DM_KIND_STRING && kind <= DM_KIND_FILE);
}

void dm_run_call(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
{
    struct dm_vm *vm = interpreter->vm;
    dm_value *receiver = &registers[pc->call->receiver];
    struct argument_buffer buffer;
    gather_arguments(interpreter, pc, registers, &buffer);
    const bool is_discarded = pc->flags & DM_IS_DISCARDED;
    bool has_frame = false;
    dm_value result = {};
    if (is_external_call(pc, registers)) {
        result = dm_call_external(vm, receiver[0], receiver[1], &buffer.arguments);
    } else if (!vm->has_error) {
        const struct method method = resolve_call(interpreter, pc, registers, &buffer.arguments.src);
        if (method.native)
            result = call_native(interpreter, method.native, &buffer.arguments);
        else if (method.code)
            has_frame = dm_begin_call(interpreter, method.code, &buffer.arguments,
                                      is_discarded ? DM_RETURN_DISCARD : DM_RETURN_STORE, &result);
    }
    clear_arguments(vm, &buffer);
    dm_clear_registers(vm, &registers[pc->b], pc->c);
    dm_clear_registers(vm, receiver, pc->opcode == DM_CODE_CALL_DYNAMIC ? 2 : (pc->flags & DM_CONSUMES_C) != 0);
    if (has_frame || is_discarded || vm->has_error)
        dm_release(vm, result);
    else
        dm_store_owned(vm, &registers[pc->a], result);
}

static const struct dm_constructor *get_constructor(struct dm_interpreter *interpreter, const struct dm_type *type)
{
    struct dm_constructor *constructor = &interpreter->constructors[type->index];
    if (constructor->class)
        return constructor;
    struct dm_class *class = dm_get_class(interpreter->vm, type);
    for (const struct dm_native_class *const *native = class->natives; *native; native++) {
        constructor->has_construct_hook |= (*native)->construct != nullptr;
        constructor->has_reuse_hook |= (*native)->reuse != nullptr;
    }
    constructor->initializer = dm_compile_initializer(interpreter->compiler, type);
    constructor->new_proc = dm_find_method(interpreter, type, interpreter->new_name);
    constructor->class = class;
    return constructor;
}

static struct dm_modified_type *as_modified_type(dm_value value)
{
    return dm_get_kind(value) == DM_KIND_MODIFIED_TYPE ? dm_get_pointer(value) : nullptr;
}

/* Returns the type that `new` instantiates for `value`, or raises an error. */
static const struct dm_type *get_instance_type(struct dm_vm *vm, dm_value value)
{
    const struct dm_type *type = dm_get_kind(value) == DM_KIND_TYPE ? dm_get_pointer(value) : nullptr;
    if (as_modified_type(value))
        type = as_modified_type(value)->type;
    else if (dm_as_string(value))
        type = dm_program_find_type(vm->program, dm_as_string(value)->text);
    if (type && *type->path && type != dm_as_object(vm->world)->class->type)
        return type;
    g_autoptr(GString) shown = g_string_new(nullptr);
    dm_append_repr(vm, shown, value);
    dm_raise(vm, "Cannot create objects of type %s.", shown->str);
    return nullptr;
}

static bool is_list_type(const struct dm_interpreter *interpreter, const struct dm_type *type)
{
    return dm_type_is_subtype(type, interpreter->list_type) || type == interpreter->alist_type;
}

/* Returns null after an error. `arguments` is only read if `constructor` has a reuse hook. */
static struct dm_object *allocate_object(struct dm_vm *vm, const struct dm_constructor *constructor,
                                         const struct dm_arguments *arguments)
{
    const struct dm_class *class = constructor->class;
    struct dm_object *object = nullptr;
    for (const struct dm_native_class *const *native = class->natives; constructor->has_reuse_hook && *native; native++)
        if ((*native)->reuse && !object && !vm->has_error)
            object = (*native)->reuse(vm, class->type, arguments);
    return object || vm->has_error ? object : dm_object_allocate(vm, class->type);
}

static void run_construct_hooks(struct dm_vm *vm, struct dm_object *object, const struct dm_arguments *arguments)
{
    for (const struct dm_native_class *const *native = object->class->natives; *native; native++)
        if ((*native)->construct && !vm->has_error && !object->is_deleted)
            (*native)->construct(vm, object, arguments);
}

void dm_run_allocate(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
{
    struct dm_vm *vm = interpreter->vm;
    struct dm_modified_type *modified = as_modified_type(registers[pc->a]);
    if (dm_get_kind(registers[pc->a]) == DM_KIND_PROC)
        return;
    const struct dm_type *type = get_instance_type(vm, registers[pc->a]);
    if (!type || is_list_type(interpreter, type)) {
        dm_store_owned(vm, &registers[pc->a], dm_from_pointer(DM_KIND_TYPE, type));
        return;
    }
    const struct dm_constructor *constructor = get_constructor(interpreter, type);
    struct argument_buffer buffer;
    buffer.values = nullptr;
    if (constructor->has_reuse_hook)
        gather_arguments(interpreter, pc + 1, registers, &buffer);
    const dm_value object = dm_from_object(allocate_object(vm, constructor, &buffer.arguments));
    clear_arguments(vm, &buffer);
    dm_store_owned(vm, &registers[pc->a], object);
    if (vm->has_error)
        return;
    /* The frame that is pushed last runs first. */
    const struct dm_arguments arguments = {.src = object, .usr = registers[DM_REGISTER_USR]};
    dm_value result;
    if (modified)
        dm_begin_call(interpreter, dm_compile_overrides(interpreter->compiler, modified), &arguments, DM_RETURN_DISCARD,
                      &result);
    if (constructor->initializer)
        dm_begin_call(interpreter, constructor->initializer, &arguments, DM_RETURN_DISCARD, &result);
}

/* Implements `new /mob/proc/name(destination, name, desc)`, which adds a verb. */
static void add_verb(struct dm_vm *vm, dm_value proc, dm_value destination)
{
    if (dm_is_null(destination))
        return;
    const dm_value verbs = dm_get_var(vm, destination, intern_string(dm_program_get_pool(vm->program), "verbs"));
    if (dm_as_list(verbs))
        dm_list_append(vm, dm_as_list(verbs), proc);
    dm_release(vm, verbs);
}

void dm_run_construct(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
{
    struct dm_vm *vm = interpreter->vm;
    dm_value *target = &registers[pc->a];
    struct dm_object *object = dm_as_object(*target);
    struct argument_buffer buffer;
    gather_arguments(interpreter, pc, registers, &buffer);
    buffer.arguments.src = *target;
    if (object) {
        const struct dm_constructor *constructor = get_constructor(interpreter, object->class->type);
        dm_value result = {};
        dm_retain(*target);
        if (constructor->has_construct_hook)
            run_construct_hooks(vm, object, &buffer.arguments);
        if (constructor->new_proc && !vm->has_error && !object->is_deleted)
            dm_begin_call(interpreter, constructor->new_proc, &buffer.arguments, DM_RETURN_DISCARD, &result);
        dm_release(vm, result);
        dm_release(vm, buffer.arguments.src);
    } else if (dm_get_kind(*target) == DM_KIND_TYPE) {
        *target = dm_instantiate_list(vm, dm_get_pointer(*target), &buffer.arguments);
    } else if (dm_get_kind(*target) == DM_KIND_PROC) {
        *target = dm_from_pointer(DM_KIND_PROC, dm_compiler_rename_verb(interpreter->compiler, dm_get_pointer(*target),
                                                                        dm_peek_argument(&buffer.arguments, 1),
                                                                        dm_peek_argument(&buffer.arguments, 2)));
        add_verb(vm, *target, dm_peek_argument(&buffer.arguments, 0));
    }
    clear_arguments(vm, &buffer);
    dm_clear_registers(vm, &registers[pc->b], pc->c);
}

void dm_run_initializers(struct dm_vm *vm, struct dm_object *object, struct dm_modified_type *modified)
{
    struct dm_interpreter *interpreter = vm->interpreter;
    struct dm_code *initializer = get_constructor(interpreter, object->class->type)->initializer;
    const struct dm_arguments arguments = {.src = dm_from_object(object)};
    if (initializer)
        dm_release(vm, dm_call_code(interpreter, initializer, &arguments));
    if (modified)
        dm_release(vm, dm_call_code(interpreter, dm_compile_overrides(interpreter->compiler, modified), &arguments));
}

dm_value dm_instantiate(struct dm_vm *vm, dm_value type, const struct dm_arguments *arguments)
{
    struct dm_interpreter *interpreter = vm->interpreter;
    const struct dm_type *instance_type = dm_prepare_host_call(interpreter) ? get_instance_type(vm, type) : nullptr;
    if (!instance_type)
        return (dm_value){};
    if (is_list_type(interpreter, instance_type))
        return dm_instantiate_list(vm, instance_type, arguments);
    struct dm_arguments own_arguments = arguments ? *arguments : (struct dm_arguments){};
    const struct dm_constructor *constructor = get_constructor(interpreter, instance_type);
    struct dm_object *object = allocate_object(vm, constructor, &own_arguments);
    if (!object)
        return (dm_value){};
    own_arguments.src = dm_from_object(object);
    dm_run_initializers(vm, object, as_modified_type(type));
    run_construct_hooks(vm, object, &own_arguments);
    if (constructor->new_proc && !vm->has_error && !object->is_deleted)
        dm_release(vm, dm_call_code(interpreter, constructor->new_proc, &own_arguments));
    if (!object->is_deleted)
        return own_arguments.src;
    dm_release(vm, own_arguments.src);
    return (dm_value){};
}
