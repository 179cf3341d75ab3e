/* Runs frames, and schedules those that sleep. Time is virtual: it comes from the tick and the instruction count. */
#include "engine/dm/interpreter/interpreter.h"

#include <math.h>

enum {
    POLL_INTERVAL = 200000,
    /* About twenty times the speed of BYOND, so that a loop that watches tick_usage seldom yields. */
    INSTRUCTIONS_PER_DS = 40000000,
    /* Makes an endless sleep(0) or spawn(0) use up its tick quickly. */
    SLEEP_COST = 4000,
};
static constexpr uint64_t DEFAULT_MAX_INSTRUCTIONS = 2000000000;
static constexpr double MAX_DELAY_TICKS = 1e15;

struct sleeper {
    uint64_t due_tick, order;
    struct dm_frame *frame; /* the innermost of its stack */
};

static uint64_t get_instruction_count(const struct dm_interpreter *interpreter)
{
    return interpreter->polled_count + (uint64_t)(POLL_INTERVAL - interpreter->budget);
}

uint64_t dm_vm_get_instruction_count(const struct dm_vm *vm)
{
    return get_instruction_count(vm->interpreter);
}

double dm_vm_get_time_ds(const struct dm_vm *vm)
{
    return vm->interpreter->time_ds;
}

double dm_vm_get_cpu_time_ds(const struct dm_vm *vm)
{
    return (double)get_instruction_count(vm->interpreter) / INSTRUCTIONS_PER_DS;
}

double dm_vm_get_tick_usage(const struct dm_vm *vm)
{
    const uint64_t count = get_instruction_count(vm->interpreter) - vm->interpreter->tick_start_count;
    return (double)count / (dm_get_tick_lag_ds(vm) * INSTRUCTIONS_PER_DS);
}

static bool is_tick_exhausted(const struct dm_interpreter *interpreter)
{
    return dm_vm_get_tick_usage(interpreter->vm) > 1;
}

static void poll_limits(struct dm_interpreter *interpreter)
{
    const struct dm_vm_options *options = &interpreter->options;
    const uint64_t limit = options->max_instructions ? options->max_instructions : DEFAULT_MAX_INSTRUCTIONS;
    interpreter->polled_count = get_instruction_count(interpreter);
    interpreter->budget = POLL_INTERVAL;
    if (interpreter->polled_count - interpreter->wake_count > limit)
        dm_raise_fatal(interpreter->vm,
                       "the code exceeds the limit of %" G_GUINT64_FORMAT " instructions without a sleep", limit);
    else if (options->should_interrupt && options->should_interrupt(options->context))
        dm_raise_fatal(interpreter->vm, "the run was interrupted");
}

void dm_account_work(struct dm_vm *vm, uint64_t count)
{
    vm->interpreter->budget -= (int64_t)MIN(count, (uint64_t)INT32_MAX);
    if (vm->interpreter->budget < 0 && !vm->interpreter->fatal_error)
        poll_limits(vm->interpreter);
}

static int compare_sleepers(const void *left, const void *right, void *)
{
    const struct sleeper *a = left, *b = right;
    if (a->due_tick != b->due_tick)
        return a->due_tick < b->due_tick ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void schedule_frame(struct dm_interpreter *interpreter, struct dm_frame *frame, float delay_ds)
{
    /* A delay of a whole number of ticks is not exact in a float. */
    const double tick_count = ceil(delay_ds / dm_get_tick_lag_ds(interpreter->vm) * (1 - 1e-6));
    interpreter->budget -= SLEEP_COST;
    struct sleeper *sleeper = g_new(struct sleeper, 1);
    *sleeper = (struct sleeper){
        .due_tick = interpreter->tick +
                    (delay_ds > 0 ? (uint64_t)fmin(tick_count, MAX_DELAY_TICKS) : is_tick_exhausted(interpreter)),
        .order = interpreter->sleep_count++,
        .frame = frame,
    };
    g_sequence_insert_sorted(interpreter->sleepers, sleeper, compare_sleepers, nullptr);
}

/* Returns the truth of the setting `name` of the proc of `frame`. */
static bool test_setting(struct dm_interpreter *interpreter, const struct dm_frame *frame, const char *name,
                         bool default_value)
{
    dm_value value;
    const struct dm_proc *proc = frame->code->proc;
    return proc && dm_compiler_find_setting(interpreter->compiler, proc, name, &value) ? dm_is_true(value)
                                                                                       : default_value;
}

/* Suspends the running frame and the callers that wait for it. */
static void suspend_stack(struct dm_interpreter *interpreter, float delay_ds)
{
    struct dm_frame *top = interpreter->frame, *bottom = top;
    while (bottom->return_mode < DM_RETURN_TO_HOST &&
           test_setting(interpreter, bottom, interpreter->waitfor_name, true))
        bottom = bottom->caller;
    if (bottom->caller)
        dm_frame_save_caller_trace(interpreter, bottom);
    dm_leave_frame_owned(interpreter, bottom, dm_retain(bottom->registers[DM_REGISTER_RESULT]));
    bottom->caller = nullptr;
    bottom->return_mode = DM_RETURN_DETACHED;
    for (struct dm_frame *frame = top; frame; frame = frame->caller)
        frame->depth -= bottom->depth;
    schedule_frame(interpreter, top, delay_ds);
}

void dm_run_sleep(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
{
    const float delay_ds = dm_to_number(registers[pc->b]);
    dm_consume_operands(interpreter->vm, pc, registers);
    if (!(delay_ds < 0) || is_tick_exhausted(interpreter))
        suspend_stack(interpreter, delay_ds);
}

void dm_run_spawn(struct dm_interpreter *interpreter, struct dm_instruction *pc, dm_value *registers)
{
    const float delay_ds = dm_to_number(registers[pc->b]);
    dm_consume_operands(interpreter->vm, pc, registers);
    struct dm_frame *original = interpreter->frame;
    dm_frame_save_caller_trace(interpreter, original);
    struct dm_frame *copy = dm_push_frame(interpreter, original->code, original->argument_count, DM_RETURN_DETACHED);
    if (!copy)
        return;
    for (uint32_t i = 0; i < original->code->register_count + original->argument_count; i++)
        copy->storage[i] = dm_retain(original->storage[i]);
    copy->pc = pc;
    copy->caller_trace = original->caller_trace;
    copy->has_caller_trace = true;
    original->pc = pc + pc->jump - 1;
    if (!(delay_ds < 0))
        suspend_stack(interpreter, delay_ds);
}

/* A background proc yields at the end of a loop's iteration, which is when a jump polls. */
static void poll_frame(struct dm_interpreter *interpreter)
{
    poll_limits(interpreter);
    if (!interpreter->vm->has_error && is_tick_exhausted(interpreter) &&
        test_setting(interpreter, interpreter->frame, interpreter->background_name, false))
        suspend_stack(interpreter, 0);
}

void dm_run_frames(struct dm_interpreter *interpreter, struct dm_frame *base)
{
    struct dm_vm *vm = interpreter->vm;
    while (interpreter->frame != base) {
        if (G_UNLIKELY(vm->has_error)) {
            if (!dm_handle_error(interpreter, base))
                return;
        } else if (G_UNLIKELY(interpreter->frame->is_terminated)) {
            dm_return_from_frame(interpreter, DM_REGISTER_RESULT);
        } else if (G_UNLIKELY(*interpreter->has_pending_deletions)) {
            dm_run_pending_deletions(vm);
        } else if (G_UNLIKELY(interpreter->budget < 0)) {
            poll_frame(interpreter);
        } else if (dm_dispatch(interpreter)) {
            dm_run_operation(interpreter, interpreter->frame->pc, interpreter->frame->registers);
        }
    }
    if (!base && *interpreter->has_pending_deletions)
        dm_run_pending_deletions(vm);
}

bool dm_prepare_host_call(struct dm_interpreter *interpreter)
{
    struct dm_vm *vm = interpreter->vm;
    if (interpreter->native_depth >= DM_MAX_NATIVE_DEPTH)
        dm_raise_fatal(vm, "the recursion through built-in procs exceeds the limit of %d calls", DM_MAX_NATIVE_DEPTH);
    /* With no proc running, an error has been recorded as soon as it was raised. */
    if (!interpreter->frame)
        vm->has_error = interpreter->fatal_error != nullptr;
    if (!interpreter->frame && interpreter->native_depth == 0)
        interpreter->wake_count = get_instruction_count(interpreter);
    return !vm->has_error;
}

void dm_vm_run_ready(struct dm_vm *vm)
{
    struct dm_interpreter *interpreter = vm->interpreter;
    if (interpreter->frame)
        return;
    if (dm_prepare_host_call(interpreter))
        dm_run_pending_deletions(vm);
    while (dm_prepare_host_call(interpreter) && !g_sequence_is_empty(interpreter->sleepers)) {
        GSequenceIter *first = g_sequence_get_begin_iter(interpreter->sleepers);
        const struct sleeper *sleeper = g_sequence_get(first);
        if (sleeper->due_tick > interpreter->tick)
            break;
        interpreter->frame = sleeper->frame;
        g_sequence_remove(first);
        dm_run_frames(interpreter, nullptr);
    }
}

void dm_vm_run_tick(struct dm_vm *vm)
{
    struct dm_interpreter *interpreter = vm->interpreter;
    interpreter->tick++;
    /* A tick is a whole number of milliseconds, so rounding keeps the sum exact. */
    interpreter->time_ds = round((interpreter->time_ds + dm_get_tick_lag_ds(vm)) * 100) / 100;
    interpreter->tick_start_count = get_instruction_count(interpreter);
    dm_vm_run_ready(vm);
}

static void visit_stack(struct dm_vm *vm, struct dm_frame *frame, dm_value_visitor *visit, void *context)
{
    for (; frame; frame = frame->caller) {
        const bool had_src = dm_as_object(frame->registers[DM_REGISTER_SRC]);
        for (dm_value *value = frame->storage; value < frame->registers + frame->argument_count; value++)
            if (dm_is_counted(*value))
                visit(vm, value, context);
        frame->is_terminated |= had_src && dm_is_null(frame->registers[DM_REGISTER_SRC]);
        vm->interpreter->budget -= frame->code->register_count;
    }
}

void dm_visit_stack_values(struct dm_vm *vm, dm_value_visitor *visit, void *context)
{
    visit_stack(vm, vm->interpreter->frame, visit, context);
}

void dm_visit_sleeper_values(struct dm_vm *vm, dm_value_visitor *visit, bool (*is_finished)(const void *context),
                             void *context)
{
    struct dm_interpreter *interpreter = vm->interpreter;
    if (is_finished(context))
        return;
    /* Objects are often deleted in the order of their sleepers, so the search resumes after the previous match. */
    struct sleeper previous = {.due_tick = interpreter->last_visited_tick, .order = interpreter->last_visited_order};
    GSequenceIter *position = g_sequence_search(interpreter->sleepers, &previous, compare_sleepers, nullptr);
    for (int count = g_sequence_get_length(interpreter->sleepers); count > 0; count--) {
        if (g_sequence_iter_is_end(position))
            position = g_sequence_get_begin_iter(interpreter->sleepers);
        const struct sleeper *sleeper = g_sequence_get(position);
        visit_stack(vm, sleeper->frame, visit, context);
        if (is_finished(context)) {
            interpreter->last_visited_tick = sleeper->due_tick;
            interpreter->last_visited_order = sleeper->order;
            return;
        }
        position = g_sequence_iter_next(position);
    }
}

void dm_scheduler_create(struct dm_interpreter *interpreter)
{
    interpreter->sleepers = g_sequence_new(g_free);
    interpreter->budget = POLL_INTERVAL;
}

void dm_scheduler_clear(struct dm_interpreter *interpreter)
{
    while (!g_sequence_is_empty(interpreter->sleepers)) {
        GSequenceIter *first = g_sequence_get_begin_iter(interpreter->sleepers);
        struct dm_frame *frame = ((struct sleeper *)g_sequence_get(first))->frame;
        g_sequence_remove(first);
        while (frame) {
            struct dm_frame *caller = frame->caller;
            dm_frame_destroy(interpreter, frame);
            frame = caller;
        }
    }
}
