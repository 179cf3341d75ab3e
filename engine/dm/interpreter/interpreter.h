/* The state and the functions that the files of the interpreter share.
 *
 * dispatch.c runs the common cases of the common instructions. It returns to dm_run_frames for any
 * other, and whenever the run needs attention: an error, a limit, or an object to delete. */
#pragma once

#include "engine/dm/compiler/compiler.h"

enum {
    DM_SIZE_CLASS_COUNT = 32,
    DM_METHOD_CACHE_SIZE = 1 << 14,
    DM_MAX_CALL_DEPTH = 10000,
    /* Calls from natives nest on the C stack. */
    DM_MAX_NATIVE_DEPTH = 200,
    DM_NATIVE_CALL_COST = 16,
};

/* What happens to the result of a frame. */
enum dm_return_mode : uint8_t {
    DM_RETURN_STORE, /* in the register `a` of the caller's instruction */
    DM_RETURN_DISCARD,
    DM_RETURN_STORE_OR_SRC, /* like DM_RETURN_STORE, with src in place of null */
    /* With these two, the caller does not wait for a sleep. */
    DM_RETURN_TO_HOST,
    DM_RETURN_DETACHED,
};

struct dm_frame {
    struct dm_frame *caller; /* also links the free frames */
    struct dm_code *code;
    struct dm_instruction *pc; /* the frame resumes after this instruction */
    dm_value *registers;       /* register 0 */
    const struct dm_trace *caller_trace;
    struct dm_list *arguments; /* `args`, once it has been used */
    struct dm_callee *callee;  /* `callee`, once it has been used */
    uint32_t argument_count;   /* at least the number of parameters */
    uint32_t depth;
    uint8_t size_class; /* `storage` has 2 to this power elements, which are null in a free frame */
    enum dm_return_mode return_mode;
    bool has_caller_trace;
    bool needs_cleanup; /* it has `arguments` or `callee`, or is a deletion */
    bool is_deletion;
    bool is_terminated; /* its src was deleted */
    dm_value storage[];
};

/* A reference to a frame, for /callee, for pointers to locals and for scripts. */
struct dm_callee {
    struct dm_handle handle;
    struct dm_frame *frame; /* null once the proc has ended */
    /* If `keeps_registers`, the list of the frame's last values, in which `register_count` precede register 0. */
    dm_value saved_registers;
    uint32_t register_count;
    bool keeps_registers;
};

/* What `new` does for a type. */
struct dm_constructor {
    struct dm_code *initializer, *new_proc; /* either may be null */
    struct dm_class *class;
    bool has_construct_hook, has_reuse_hook;
};

struct dm_method_cache_entry {
    const struct dm_type *type;
    const char *name;
    struct dm_code *code;
};

struct dm_interpreter {
    struct dm_vm *vm;
    struct dm_frame *frame; /* the running one, or null */
    int64_t budget;         /* the instructions until the limits are next checked */
    const bool *has_pending_deletions;
    dm_value garbage; /* passes a value between two handlers of dispatch.c */
    dm_value result;  /* of the last frame with DM_RETURN_TO_HOST */
    struct dm_frame *free_frames[DM_SIZE_CLASS_COUNT];
    uint32_t *subtype_counts; /* by type index */
    struct dm_compiler *compiler;
    struct dm_vm_options options;
    struct arena *arena;
    const struct dm_type *list_type, *alist_type, *exception_type, *savefile_type;
    struct dm_constructor *constructors;        /* by type index */
    GHashTable *native_parameters;              /* dm_native_proc -> GPtrArray of interned names */
    const char *operator_names[DM_OP_COUNT][2]; /* the second is that of `op=` */
    const char *get_index_name, *set_index_name, *new_name, *waitfor_name, *background_name;
    uint32_t native_depth;

    /* scheduler.c */
    GSequence *sleepers;
    uint64_t tick, sleep_count;
    uint64_t last_visited_tick, last_visited_order; /* of the sleeper that finished dm_visit_sleeper_values */
    double time_ds;
    /* Instruction counts: at the last poll, at the start of the tick, and when the running proc woke. */
    uint64_t polled_count, tick_start_count, wake_count;

    /* errors.c */
    dm_value exception;  /* what was thrown, unless `error_message` is set */
    char *error_message; /* of the pending runtime error */
    GError *fatal_error;
    GHashTable *error_index;
    int64_t memory_size;
    bool is_in_error_proc;

    GHashTable *traces, *value_traces, *var_writes;
    struct dm_method_cache_entry method_cache[DM_METHOD_CACHE_SIZE];
};

/* Returns where the method `name` of `type` would be cached. */
static inline struct dm_method_cache_entry *dm_get_method_cache_entry(struct dm_interpreter *interpreter,
                                                                      const struct dm_type *type, const char *name)
{
    return &interpreter->method_cache[((uintptr_t)name / 8 + (uintptr_t)type->index * 7919) % DM_METHOD_CACHE_SIZE];
}

static inline struct dm_site *dm_frame_get_site(const struct dm_frame *frame)
{
    return frame->code->sites[frame->pc - frame->code->instructions];
}

/* Makes the free `frame` the running one. The caller then sets src, usr and the arguments. */
static inline dm_value *dm_frame_enter(struct dm_interpreter *interpreter, struct dm_frame *frame, struct dm_code *code,
                                       uint32_t argument_count, enum dm_return_mode return_mode)
{
    struct dm_frame *caller = interpreter->frame;
    frame->caller = caller;
    frame->code = code;
    frame->pc = code->instructions;
    frame->argument_count = MAX(argument_count, code->parameter_count);
    frame->depth = caller ? caller->depth + 1 : 0;
    frame->return_mode = return_mode;
    frame->has_caller_trace = frame->is_terminated = false;
    interpreter->frame = frame;
    interpreter->budget -= code->cost;
    return frame->registers = frame->storage + code->register_count;
}

/* Releases the registers of `frame`, which needs no cleanup, and frees it. */
static inline void dm_frame_free(struct dm_interpreter *interpreter, struct dm_frame *frame)
{
    const dm_value *end = frame->registers + frame->argument_count;
    for (dm_value *value = frame->storage; value < end; value++)
        dm_store_owned(interpreter->vm, value, (dm_value){});
    frame->caller = interpreter->free_frames[frame->size_class];
    interpreter->free_frames[frame->size_class] = frame;
}

static inline void dm_clear_registers(struct dm_vm *vm, dm_value *first, int count)
{
    for (int i = 0; i < count; i++)
        if (dm_is_counted(first[i]))
            dm_store_owned(vm, &first[i], (dm_value){});
}

/* The cursor of a loop over a list is an integer in the bits of a number. */
static inline dm_value dm_from_cursor(uint32_t index)
{
    return (dm_value){(uint64_t)DM_KIND_NUMBER << DM_KIND_SHIFT | index};
}

/* Runs the instruction `pc` of the running frame, whose registers are `registers`. */
typedef void dm_operation(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers);

/* dispatch.c */

/* Resumes the running frame. Returns true if the instruction at the `pc` of the frame that is then
 * running must be passed to dm_run_operation, and false if it is complete. */
bool dm_dispatch(struct dm_interpreter *interpreter);

/* operations.c and operators.c */

dm_operation dm_run_operation, dm_run_binary, dm_run_comparison, dm_run_unary, dm_run_assign_into, dm_run_get_index,
    dm_run_set_index, dm_run_output_index;
/* Clears the operands that `pc` consumes. */
void dm_consume_operands(struct dm_vm *vm, const struct dm_instruction *pc, dm_value *registers);
/* Consumes the operands of `pc`, and stores `result` in its register `a` unless there is an error. */
void dm_complete_owned(struct dm_vm *vm, const struct dm_instruction *pc, dm_value *registers, dm_value result);
/* Takes the jump of `pc` if `condition` holds, or if it does not and `pc` is negated. */
void dm_branch(struct dm_interpreter *interpreter, struct dm_instruction *pc, bool condition);

/* calls.c */

dm_operation dm_run_call, dm_run_allocate, dm_run_construct;
/* Returns the definition of the interned `name` for `type`, or null. */
struct dm_code *dm_find_method(struct dm_interpreter *interpreter, const struct dm_type *type, const char *name);
/* Starts a call of `code`. Returns true if it has pushed a frame. Otherwise the call has ended, or
 * failed, and its result is in `result`. */
bool dm_begin_call(struct dm_interpreter *interpreter, struct dm_code *code, const struct dm_arguments *arguments,
                   enum dm_return_mode return_mode, dm_value *result);
/* Runs `code` until it returns or sleeps. */
dm_value dm_call_code(struct dm_interpreter *interpreter, struct dm_code *code, const struct dm_arguments *arguments);

/* frames.c */

dm_operation dm_run_get_special, dm_run_address, dm_run_load_pointer, dm_run_store_pointer;
/* Pushes a frame whose registers are null. Returns null if a limit is exceeded. */
struct dm_frame *dm_push_frame(struct dm_interpreter *interpreter, struct dm_code *code, uint32_t argument_count,
                               enum dm_return_mode return_mode);
/* Frees `frame`, which is no longer running or sleeping. */
void dm_frame_destroy(struct dm_interpreter *interpreter, struct dm_frame *frame);
/* Makes the caller of `frame` the running frame, and gives it `result`. */
void dm_leave_frame_owned(struct dm_interpreter *interpreter, struct dm_frame *frame, dm_value result);
/* Ends the running frame with the value of its register `result`. */
void dm_return_from_frame(struct dm_interpreter *interpreter, dm_register result);
/* The result is borrowed from `frame`. */
struct dm_callee *dm_frame_peek_callee(struct dm_vm *vm, struct dm_frame *frame);
/* Returns the register `index` of the frame of `callee`, which keeps its registers. */
dm_value *dm_callee_get_register(const struct dm_callee *callee, dm_register index);

/* scheduler.c */

dm_operation dm_run_sleep, dm_run_spawn;
/* Runs until `base`, which may be null, is the running frame again. */
void dm_run_frames(struct dm_interpreter *interpreter, struct dm_frame *base);
/* Prepares for a call from C. Returns false if no DM code may run. */
bool dm_prepare_host_call(struct dm_interpreter *interpreter);
void dm_scheduler_create(struct dm_interpreter *interpreter);
/* Ends every sleeping proc. */
void dm_scheduler_clear(struct dm_interpreter *interpreter);

/* errors.c */

void dm_throw(struct dm_vm *vm, dm_value exception);
/* Unwinds to the handler of the pending error, or ends the running proc. Returns false if it has
 * unwound to `base`, and the error is still pending. */
bool dm_handle_error(struct dm_interpreter *interpreter, struct dm_frame *base);
void dm_runtime_error_free(void *error);

/* trace.c */

GHashTable *dm_trace_table_create(void);
/* Fixes the stack below `frame`, which is about to lose its caller. */
void dm_frame_save_caller_trace(struct dm_interpreter *interpreter, struct dm_frame *frame);

/* value_trace.c */

void dm_create_value_trace_tables(struct dm_interpreter *interpreter);
/* Records that the running instruction assigns `value` to the var `name` of `object`. */
void dm_trace_var_write(struct dm_vm *vm, const struct dm_object *object, const char *name, dm_value value);
