/* A virtual machine that runs one DM program. It is deterministic: time is virtual, and a run
 * depends only on the program, the seed and the calls that the host makes. Not thread-safe. */
#pragma once

#include "engine/dm/vm/object.h"

struct dm_files;
struct dm_interpreter;
struct dm_heap;

/* The state that natives share. The heap and the interpreter keep the rest to themselves. */
struct dm_vm {
    const struct dm_program *program;
    const struct dm_module *const *modules; /* null-terminated */
    struct dm_heap *heap;
    struct dm_interpreter *interpreter;
    struct dm_files *files;     /* the sandboxed file system */
    struct dm_library *library; /* the state of the built-in procs, such as the random numbers */
    void *host;                 /* the state of the modules outside engine/dm */
    dm_value world;
    dm_value *globals; /* by dm_var.slot */
    GPtrArray *log;    /* the lines written to world.log, as char * */
    GPtrArray *errors; /* struct dm_runtime_error, one for each site and message */
    bool has_error;    /* an exception is pending, or a limit was exceeded */
};

/* A call stack, interned: one proc's position, and the stack of its caller. It is valid until the
 * VM is destroyed. */
struct dm_trace {
    const struct dm_trace *caller;
    const struct dm_site *site; /* opaque: see dm_trace_get_frame */
};

struct dm_trace_frame {
    const struct dm_proc *proc; /* null in an initializer or a script */
    struct source_location location;
};

struct dm_runtime_error {
    char *message;
    const struct dm_trace *trace;
    uint32_t count;
};

struct dm_vm_options {
    const struct dm_module *const *modules; /* those whose preludes the program was loaded with */
    struct dm_files *files;
    void *host;
    /* The names of instance vars whose writes are traced, in addition to those that end in _layer or _plane; null or
     * null-terminated. */
    const char *const *traced_vars;
    uint32_t seed;
    /* Zero selects the default limit. */
    size_t max_memory;
    uint64_t max_instructions; /* between two sleeps */
    /* Optional. Polled about every millisecond; returning true ends the run with an error. */
    bool (*should_interrupt)(void *context);
    /* Optional. Called for an uncaught error with each object that is `src` or an argument on its stack. */
    void (*report_error_object)(struct dm_vm *vm, struct dm_object *object, const struct dm_runtime_error *error);
    void *context;
};

/* Borrows `program`. Creates `world`, but runs no DM code. */
struct dm_vm *dm_vm_create(const struct dm_program *program, const struct dm_vm_options *options);
void dm_vm_destroy(struct dm_vm *vm);
/* Runs the initializers of the global and static vars. */
void dm_vm_initialize_globals(struct dm_vm *vm);
/* Advances world.time by one tick, and resumes the procs that are due, until all sleep again. */
void dm_vm_run_tick(struct dm_vm *vm);
/* Resumes the procs that are due in the current tick, such as those of spawn(0). */
void dm_vm_run_ready(struct dm_vm *vm);
/* Returns the error that stopped the VM, with the DM stack in its message, or null. After a limit
 * is exceeded or the run is interrupted, no more DM code runs. */
const GError *dm_vm_get_fatal_error(const struct dm_vm *vm);
double dm_vm_get_time_ds(const struct dm_vm *vm);
/* Includes the work of natives. */
uint64_t dm_vm_get_instruction_count(const struct dm_vm *vm);
/* Returns the virtual processor time since the start, which is derived from the instruction count. */
double dm_vm_get_cpu_time_ds(const struct dm_vm *vm);
/* Returns the fraction of the current tick's virtual processor time that has been used. */
double dm_vm_get_tick_usage(const struct dm_vm *vm);
/* Compiles every proc, and appends a located GError to `errors` for each one that fails. */
void dm_vm_compile_all(struct dm_vm *vm, GPtrArray *errors);

/* Raises a runtime error in the running proc, and returns null. The caller then returns promptly. */
dm_value dm_raise(struct dm_vm *vm, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Stops the VM because a limit was exceeded, and returns null. */
dm_value dm_raise_fatal(struct dm_vm *vm, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Counts `size` bytes, negative when they are freed, against the memory limit. Call it before a large
 * allocation. Returns false, having stopped the VM, if the limit is exceeded. */
bool dm_account_memory(struct dm_vm *vm, int64_t size);
/* Counts native work against the limit between two sleeps, as `count` instructions. */
void dm_account_work(struct dm_vm *vm, uint64_t count);

/* Calls from C. Each runs until the proc returns or first sleeps, as if it had `set waitfor = 0`.
 * An error in the proc is handled as in a call from DM. `arguments` may be null. */
dm_value dm_call_proc(struct dm_vm *vm, const struct dm_proc *proc, const struct dm_arguments *arguments);
/* Calls the proc `name`, which need not be interned, on `arguments->src`. */
dm_value dm_call_method(struct dm_vm *vm, const char *name, const struct dm_arguments *arguments);
/* Implements `new`; `type` may be a modified type. */
dm_value dm_instantiate(struct dm_vm *vm, dm_value type, const struct dm_arguments *arguments);
/* Runs the non-constant var initializers of `object`, and the overrides of `modified`, which may be null. */
void dm_run_initializers(struct dm_vm *vm, struct dm_object *object, struct dm_modified_type *modified);
/* Returns the constant initial value of `var`. Sets `is_constant` to false if code must run for it. */
dm_value dm_evaluate_initial_value(struct dm_vm *vm, const struct dm_var *var, bool *is_constant);
/* Calls `visit` on every value in the running proc and its callers. */
void dm_visit_stack_values(struct dm_vm *vm, dm_value_visitor *visit, void *context);

/* Returns the value of `set name = value` in `proc` or in a definition that it overrides, or null.
 * `name` need not be interned. The default of "name" is the proc's name, with spaces for underscores. */
dm_value dm_get_proc_setting(struct dm_vm *vm, const struct dm_proc *proc, const char *name);

/* A verb's `set src`. */
struct dm_verb_source {
    const char *name; /* the last name in it, such as "view", "usr" or "loc"; null if it is not set */
    float distance;   /* the argument of view() and the like, or -1 */
    bool is_implicit; /* `=` rather than `in` */
};
struct dm_verb_source dm_get_verb_source(struct dm_vm *vm, const struct dm_proc *proc);

/* Statements that the host runs. The VM owns a script. */
struct dm_script;
/* Compiles `text` and runs it until it ends or sleeps. Returns null for a compile error. */
struct dm_script *dm_script_start(struct dm_vm *vm, const char *text, const char *file, dm_value usr, GError **error);
bool dm_script_is_finished(const struct dm_script *script);
/* Returns the name of the script's top-level var at `index` and borrows its value; null past the last. */
const char *dm_script_peek_var(const struct dm_script *script, uint32_t index, dm_value *value);

/* Returns the current stack, in amortized constant time; null if no proc is running. */
const struct dm_trace *dm_capture_trace(struct dm_vm *vm);
struct dm_trace_frame dm_trace_get_frame(const struct dm_trace *trace);
