/* Creates and destroys the VM, and runs its global initializers and scripts. */
#include "engine/dm/interpreter/interpreter.h"

#include "engine/dm/library/library.h"
#include "engine/dm/vm/verb.h"

struct dm_script {
    const struct dm_code *code;
    struct dm_callee *callee;
};

static void intern_names(struct dm_interpreter *interpreter)
{
    static const char *const symbols[DM_OP_COUNT] = {
        [DM_OP_ADD] = "+",
        [DM_OP_SUBTRACT] = "-",
        [DM_OP_MULTIPLY] = "*",
        [DM_OP_DIVIDE] = "/",
        [DM_OP_MODULO] = "%",
        [DM_OP_FLOAT_MODULO] = "%%",
        [DM_OP_POWER] = "**",
        [DM_OP_BIT_AND] = "&",
        [DM_OP_BIT_OR] = "|",
        [DM_OP_BIT_XOR] = "^",
        [DM_OP_SHIFT_LEFT] = "<<",
        [DM_OP_SHIFT_RIGHT] = ">>",
        [DM_OP_LESS] = "<",
        [DM_OP_LESS_EQUAL] = "<=",
        [DM_OP_GREATER] = ">",
        [DM_OP_GREATER_EQUAL] = ">=",
        [DM_OP_COMPARE] = "<=>",
        [DM_OP_EQUIVALENT] = "~=",
        [DM_OP_NOT_EQUIVALENT] = "~!",
        [DM_OP_ASSIGN_INTO] = ":=",
        [DM_OP_NEGATE] = "-",
        [DM_OP_BIT_NOT] = "~",
        [DM_OP_INCREMENT] = "++",
        [DM_OP_DECREMENT] = "--",
    };
    struct intern_pool *pool = dm_program_get_pool(interpreter->vm->program);
    for (int i = 0; i < DM_OP_COUNT; i++) {
        for (int is_compound = 0; symbols[i] && is_compound <= (i <= DM_OP_SHIFT_RIGHT); is_compound++) {
            g_autofree char *name = g_strconcat("operator", symbols[i], is_compound ? "=" : "", nullptr);
            interpreter->operator_names[i][is_compound] = intern_string(pool, name);
        }
    }
    interpreter->get_index_name = intern_string(pool, "operator[]");
    interpreter->set_index_name = intern_string(pool, "operator[]=");
    interpreter->new_name = intern_string(pool, "New");
    interpreter->waitfor_name = intern_string(pool, "waitfor");
    interpreter->background_name = intern_string(pool, "background");
}

static void create_interpreter(struct dm_vm *vm, const struct dm_vm_options *options)
{
    const struct dm_program *program = vm->program;
    const uint32_t type_count = dm_program_get_type_count(program);
    struct dm_interpreter *interpreter = vm->interpreter = g_new0(struct dm_interpreter, 1);
    interpreter->vm = vm;
    interpreter->options = *options;
    interpreter->arena = arena_create();
    interpreter->compiler = dm_compiler_create(vm, options->traced_vars);
    interpreter->list_type = dm_program_find_type(program, "/list");
    interpreter->alist_type = dm_program_find_type(program, "/alist");
    interpreter->exception_type = dm_program_find_type(program, "/exception");
    interpreter->savefile_type = dm_program_find_type(program, "/savefile");
    interpreter->constructors = arena_alloc(interpreter->arena, type_count * sizeof *interpreter->constructors);
    interpreter->subtype_counts = arena_alloc(interpreter->arena, type_count * sizeof *interpreter->subtype_counts);
    for (uint32_t i = 0; i < type_count; i++)
        interpreter->subtype_counts[i] = dm_program_get_type(program, i)->subtype_count;
    interpreter->native_parameters =
        g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_ptr_array_unref);
    interpreter->error_index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    interpreter->traces = dm_trace_table_create();
    dm_create_value_trace_tables(interpreter);
    intern_names(interpreter);
    dm_scheduler_create(interpreter);
}

struct dm_vm *dm_vm_create(const struct dm_program *program, const struct dm_vm_options *options)
{
    struct dm_vm *vm = g_new(struct dm_vm, 1);
    *vm = (struct dm_vm){
        .program = program,
        .modules = options->modules,
        .files = options->files,
        .host = options->host,
        .globals = g_new0(dm_value, dm_program_get_global_count(program) + 1),
        .log = g_ptr_array_new_with_free_func(g_free),
        .errors = g_ptr_array_new_with_free_func(dm_runtime_error_free),
    };
    create_interpreter(vm, options);
    dm_heap_create(vm);
    vm->interpreter->has_pending_deletions = dm_get_pending_deletion_flag(vm);
    dm_library_create(vm, options->seed);
    vm->world = dm_from_object(dm_object_allocate(vm, dm_program_find_type(program, "/world")));
    return vm;
}

static void destroy_interpreter(struct dm_interpreter *interpreter)
{
    for (int i = 0; i < DM_SIZE_CLASS_COUNT; i++) {
        while (interpreter->free_frames[i]) {
            struct dm_frame *frame = interpreter->free_frames[i];
            interpreter->free_frames[i] = frame->caller;
            g_free(frame);
        }
    }
    dm_compiler_destroy(interpreter->compiler);
    g_sequence_free(interpreter->sleepers);
    g_hash_table_unref(interpreter->native_parameters);
    g_hash_table_unref(interpreter->error_index);
    g_hash_table_unref(interpreter->traces);
    g_hash_table_unref(interpreter->value_traces);
    g_hash_table_unref(interpreter->var_writes);
    g_clear_error(&interpreter->fatal_error);
    g_free(interpreter->error_message);
    arena_destroy(interpreter->arena);
    g_free(interpreter);
}

void dm_vm_destroy(struct dm_vm *vm)
{
    if (!vm)
        return;
    dm_scheduler_clear(vm->interpreter);
    dm_heap_run_destructors(vm);
    dm_heap_destroy(vm);
    dm_library_destroy(vm);
    destroy_interpreter(vm->interpreter);
    g_ptr_array_unref(vm->log);
    g_ptr_array_unref(vm->errors);
    g_free(vm->globals);
    g_free(vm);
}

dm_value dm_evaluate_initial_value(struct dm_vm *vm, const struct dm_var *var, bool *is_constant)
{
    dm_value value;
    *is_constant = dm_compiler_evaluate_var(vm->interpreter->compiler, var, &value);
    return dm_retain(value);
}

void dm_vm_compile_all(struct dm_vm *vm, GPtrArray *errors)
{
    dm_compile_everything(vm->interpreter->compiler, errors);
}

dm_value dm_get_proc_setting(struct dm_vm *vm, const struct dm_proc *proc, const char *name)
{
    dm_value value;
    if (dm_compiler_find_setting(vm->interpreter->compiler, proc, intern_string(dm_program_get_pool(vm->program), name),
                                 &value) ||
        !g_str_equal(name, "name"))
        return dm_retain(value);
    g_autofree char *spaced = g_strdelimit(g_strdup(proc->name), "_", ' ');
    return dm_create_string(vm, spaced);
}

struct dm_verb_source dm_get_verb_source(struct dm_vm *vm, const struct dm_proc *proc)
{
    return dm_compiler_get_verb_source(vm->interpreter->compiler, proc);
}

dm_value dm_evaluate_verb_choices(struct dm_vm *vm, const struct dm_proc *verb, uint32_t index,
                                  const struct dm_arguments *arguments)
{
    const struct dm_node *parameter = verb->parameters->children[index];
    const struct dm_node *choices = parameter->child_count > 2 ? parameter->children[2] : nullptr;
    struct dm_code *code = choices ? dm_compile_expression(vm->interpreter->compiler, verb, choices) : nullptr;
    return code ? dm_call_code(vm->interpreter, code, arguments) : (dm_value){};
}

struct dm_script *dm_script_start(struct dm_vm *vm, const char *text, const char *file, dm_value usr, GError **error)
{
    struct dm_interpreter *interpreter = vm->interpreter;
    struct dm_code *code = dm_compile_script(interpreter->compiler, text, file, error);
    if (!code)
        return nullptr;
    struct dm_script *script = arena_alloc(interpreter->arena, sizeof *script);
    script->code = code;
    struct dm_frame *base = interpreter->frame;
    struct dm_frame *frame =
        dm_prepare_host_call(interpreter) ? dm_push_frame(interpreter, code, 0, DM_RETURN_DETACHED) : nullptr;
    if (!frame)
        return script;
    frame->registers[DM_REGISTER_USR] = dm_retain(usr);
    script->callee = dm_frame_peek_callee(vm, frame);
    script->callee->keeps_registers = true;
    dm_retain(dm_from_pointer(DM_KIND_HANDLE, script->callee));
    dm_run_frames(interpreter, base);
    return script;
}

bool dm_script_is_finished(const struct dm_script *script)
{
    return !script->callee || !script->callee->frame;
}

const char *dm_script_peek_var(const struct dm_script *script, uint32_t index, dm_value *value)
{
    if (!script->callee || index >= script->code->script_var_count)
        return nullptr;
    *value = *dm_callee_get_register(script->callee, script->code->script_vars[index].index);
    return script->code->script_vars[index].name;
}
