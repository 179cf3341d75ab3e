/* Follows a struct dm_origin through the running frames, at the time that its value is used. */
#include "engine/dm/vm/value_trace.h"

#include "engine/dm/interpreter/interpreter.h"

enum {
    MAX_MATCH_VISITS = 64, /* per trace; the assignments of a local form a graph with exponentially many paths */
    MAX_COPY_DEPTH = 3,    /* vars that copy each other would otherwise form an endless chain */
};

/* An expression in one frame of a stack. The struct has no padding. */
struct traced_expression {
    const struct dm_trace *trace;
    const struct dm_origin *constant; /* or null */
    /* The local whose assignment has the expression, or the parameter that receives it; null for the site of `trace`.
     */
    const struct dm_origin *destination;
    uint64_t is_negated;
};

/* The struct has no padding. */
struct dm_value_trace {
    const struct dm_trace *stack;
    struct traced_expression origin; /* without a `destination` */
    struct traced_expression source; /* where the search ended; zeroed if that adds nothing to `origin` */
    /* The instance var that `source` reads, or null. */
    const struct dm_type *var_type;
    const char *var_name;
    const struct dm_value_trace *var_write; /* null if the var has its initial value */
    uint32_t copy_depth;                    /* the length of the chain of `var_write` */
    uint32_t is_adjusted;                   /* the origin applies arithmetic to the source */
};

/* The last write to a traced var of an object. The object may have been freed since, and its address reused. */
struct var_write {
    const struct dm_object *object;
    const char *name;
    const struct dm_class *class;
    uint64_t value_bits;
    const struct dm_value_trace *trace;
};

struct search {
    struct dm_vm *vm;
    dm_native_var_reader *read_native_var;
    int remaining_visits;
};

struct cursor {
    const struct dm_trace *trace;
    const struct dm_frame *frame;   /* null if it has ended */
    const struct dm_origin *origin; /* null for an expression that is not followed */
    const struct dm_origin *destination;
    dm_value value;
    bool has_value, is_negated;
};

enum match { MATCH_NO, MATCH_UNKNOWN, MATCH_YES };

static guint hash_value_trace(const void *key)
{
    const struct dm_value_trace *trace = key;
    uintptr_t hash = (uintptr_t)trace->stack;
    const void *const fields[] = {trace->origin.trace, trace->origin.constant, trace->source.destination,
                                  trace->var_type, trace->var_write};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        hash = hash * 31 + (uintptr_t)fields[i];
    return (guint)(hash / 8);
}

static gboolean are_value_traces_equal(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct dm_value_trace)) == 0;
}

static guint hash_var_write(const void *key)
{
    const struct var_write *write = key;
    return (guint)(((uintptr_t)write->object * 31 + (uintptr_t)write->name) / 8);
}

static gboolean are_var_writes_equal(const void *left, const void *right)
{
    return memcmp(left, right, offsetof(struct var_write, class)) == 0;
}

void dm_create_value_trace_tables(struct dm_interpreter *interpreter)
{
    interpreter->value_traces = g_hash_table_new(hash_value_trace, are_value_traces_equal);
    interpreter->var_writes = g_hash_table_new(hash_var_write, are_var_writes_equal);
}

/* Returns the origin of the argument named `name` or at `index` of the call at `site`, or `fallback` if the call does
 * not pass it. */
static const struct dm_origin *find_argument(const struct dm_site *site, int index, const char *name,
                                             const struct dm_origin *fallback)
{
    const struct dm_call *call = site->call;
    if (!call)
        return site->value;
    if (call->is_forwarding)
        return index >= 0 && (uint32_t)index < site->code->parameter_count ? site->code->parameters[index].origin
                                                                           : fallback;
    for (int i = call->argument_count; i-- > 0;) {
        const char *argument_name = call->names ? call->names[i] : nullptr;
        if (argument_name ? name && g_str_equal(name, argument_name) : i == index)
            return call->origins ? call->origins[i] : nullptr;
    }
    return call->is_spread ? nullptr : fallback;
}

static void move_to_caller(struct cursor *cursor, const struct dm_origin *origin)
{
    const struct dm_frame *caller = cursor->frame ? cursor->frame->caller : nullptr;
    cursor->trace = cursor->trace->caller;
    cursor->frame = caller && dm_frame_get_site(caller) == cursor->trace->site ? caller : nullptr;
    cursor->origin = origin;
    cursor->destination = nullptr;
}

/* Moves `cursor` from a parameter to its argument. Returns false if a built-in passed that, or there is no caller. */
static bool move_to_argument(struct cursor *cursor)
{
    const struct dm_origin *parameter = cursor->origin;
    const struct dm_trace *caller = cursor->trace->caller;
    const struct dm_call *call = caller ? caller->site->call : nullptr;
    const struct dm_proc *proc = cursor->trace->site->code->proc;
    if (!call || !proc || (call->name && call->name != proc->name))
        return false;
    const bool has_constant_default = parameter->source && parameter->source->kind == DM_ORIGIN_CONSTANT;
    move_to_caller(cursor, find_argument(caller->site, parameter->index, parameter->name,
                                         has_constant_default ? parameter->source : nullptr));
    cursor->destination = parameter;
    return true;
}

static void move_through_negation(struct cursor *cursor)
{
    cursor->origin = cursor->origin->source;
    cursor->is_negated ^= true;
    cursor->has_value &= dm_is_number(cursor->value);
    cursor->value = dm_from_number(-dm_to_number(cursor->value));
}

/* Returns the trace of the write that gave the ordinary var `name` of `object` its `value`, or null. */
static const struct dm_value_trace *find_var_write(const struct dm_vm *vm, const struct dm_object *object,
                                                   const char *name, dm_value value)
{
    const struct var_write *write =
        g_hash_table_lookup(vm->interpreter->var_writes, &(struct var_write){.object = object, .name = name});
    return write && write->class == object->class && write->value_bits == value.bits ? write->trace : nullptr;
}

struct var_reading {
    const struct dm_object *object;
    dm_value value;
    const struct dm_value_trace *write;
    bool is_native;
};

/* Reads the var at `cursor`. Returns false if its value is not available. */
static bool read_var(const struct search *search, const struct cursor *cursor, struct var_reading *reading)
{
    const struct dm_binding *binding = cursor->origin->binding;
    struct dm_object *object = cursor->frame ? dm_as_object(cursor->frame->registers[cursor->origin->index]) : nullptr;
    if (!object || object->is_deleted || object->class->type->index - binding->first_type > binding->subtype_count)
        return false;
    *reading = (struct var_reading){object, .is_native = object->class->storage[binding->slot] == DM_STORAGE_NATIVE};
    if (reading->is_native)
        return search->read_native_var &&
               search->read_native_var(search->vm, object, dm_class_find_native_var(object->class, binding->slot),
                                       &reading->value, &reading->write);
    reading->value = dm_object_peek_slot(object, binding->slot);
    return true;
}

static enum match compare_value(const struct cursor *cursor, dm_value value)
{
    return dm_are_equal(cursor->value, value) ? MATCH_YES : MATCH_NO;
}

/* Returns whether `origin`, in the frame of `cursor`, has the value of `cursor`. */
static enum match match_origin(struct search *search, struct cursor cursor, const struct dm_origin *origin)
{
    if (!origin || !cursor.has_value || search->remaining_visits-- <= 0)
        return MATCH_UNKNOWN;
    cursor.origin = origin;
    struct var_reading reading;
    switch (origin->kind) {
    case DM_ORIGIN_CONSTANT:
        return origin->has_value ? compare_value(&cursor, origin->value) : MATCH_UNKNOWN;
    case DM_ORIGIN_VAR:
        return read_var(search, &cursor, &reading) ? compare_value(&cursor, reading.value) : MATCH_UNKNOWN;
    case DM_ORIGIN_PARAMETER:
        if (cursor.frame && !origin->is_reassigned)
            return compare_value(&cursor, cursor.frame->registers[origin->index]);
        return move_to_argument(&cursor) ? match_origin(search, cursor, cursor.origin) : MATCH_UNKNOWN;
    case DM_ORIGIN_NEGATION:
        move_through_negation(&cursor);
        return match_origin(search, cursor, cursor.origin);
    case DM_ORIGIN_ARITHMETIC:
        return match_origin(search, cursor, origin->source) == MATCH_YES ? MATCH_YES : MATCH_UNKNOWN;
    case DM_ORIGIN_DECLARATION:
        return match_origin(search, cursor, origin->source);
    default:
        const enum match first = match_origin(search, cursor, origin->source);
        const enum match second = first == MATCH_YES ? first : match_origin(search, cursor, origin->alternative);
        return MAX(first, second);
    }
}

/* Moves `cursor` to the operand or the assignment that has its value. Returns false if that is ambiguous. */
static bool move_through_choice(struct search *search, struct cursor *cursor)
{
    const struct dm_origin *choice = cursor->origin;
    const enum match first = match_origin(search, *cursor, choice->source);
    const enum match second = first == MATCH_YES ? MATCH_NO : match_origin(search, *cursor, choice->alternative);
    if (first == second)
        return false;
    cursor->origin = first > second ? choice->source : choice->alternative;
    if (first > second && choice->kind == DM_ORIGIN_ASSIGNMENT)
        cursor->destination = choice;
    return true;
}

static bool is_in_prelude(const struct cursor *cursor)
{
    return cursor->trace->site->code->is_built_in && cursor->trace->caller;
}

/* Moves `cursor` back to a constant, a var, or an expression that cannot be followed. Sets the `origin` of `result` if
 * arithmetic changes the value on the way. */
static void follow_origins(struct search *search, struct cursor *cursor, struct dm_value_trace *result)
{
    for (bool is_chosen = false; cursor->origin;) {
        const struct dm_origin *origin = cursor->origin;
        if (origin->kind == DM_ORIGIN_PARAMETER) {
            const bool may_be_changed = origin->is_reassigned && !is_chosen;
            if ((may_be_changed && match_origin(search, *cursor, origin) != MATCH_YES) || !move_to_argument(cursor))
                return;
            is_chosen = false;
        } else if (origin->kind == DM_ORIGIN_NEGATION) {
            move_through_negation(cursor);
        } else if (origin->kind == DM_ORIGIN_DECLARATION) {
            cursor->destination = origin;
            cursor->origin = origin->source;
        } else if (origin->kind == DM_ORIGIN_ARITHMETIC) {
            if (match_origin(search, *cursor, origin->source) != MATCH_YES) {
                if (!result->origin.trace && !is_in_prelude(cursor))
                    result->origin.trace = cursor->trace;
                cursor->has_value = cursor->is_negated = false;
            }
            cursor->origin = origin->source;
        } else if (origin->kind < DM_ORIGIN_ASSIGNMENT || !move_through_choice(search, cursor)) {
            return;
        } else {
            is_chosen = true;
        }
    }
}

static void record_var(const struct search *search, const struct cursor *cursor, struct dm_value_trace *result)
{
    struct var_reading reading;
    if (!read_var(search, cursor, &reading) || (cursor->has_value && !dm_are_equal(cursor->value, reading.value)))
        return;
    const struct dm_binding *binding = cursor->origin->binding;
    if (!reading.is_native)
        reading.write = find_var_write(search->vm, reading.object, binding->name, reading.value);
    const bool is_initial =
        reading.is_native || reading.value.bits == reading.object->class->defaults[binding->slot].bits;
    if (reading.write ? reading.write->copy_depth == MAX_COPY_DEPTH : !is_initial)
        return;
    result->var_type = reading.object->class->type;
    result->var_name = binding->name;
    result->var_write = reading.write;
    result->copy_depth = reading.write ? reading.write->copy_depth + 1 : 0;
}

static const struct dm_value_trace *intern_value_trace(struct dm_interpreter *interpreter,
                                                       const struct dm_value_trace *key)
{
    struct dm_site *site = (struct dm_site *)(uintptr_t)key->stack->site;
    if (site->last_value_trace && are_value_traces_equal(site->last_value_trace, key))
        return site->last_value_trace;
    struct dm_value_trace *trace = g_hash_table_lookup(interpreter->value_traces, key);
    if (!trace) {
        trace = arena_memdup(interpreter->arena, key, sizeof *key);
        g_hash_table_add(interpreter->value_traces, trace);
        dm_account_memory(interpreter->vm, sizeof *key);
    }
    return site->last_value_trace = trace;
}

const struct dm_value_trace *dm_trace_value(struct dm_vm *vm, const struct dm_value_query *query)
{
    struct dm_value_trace result = {.stack = dm_capture_trace(vm)};
    if (!result.stack)
        return nullptr;
    const struct dm_site *site = result.stack->site;
    struct search search = {vm, query->read_native_var, MAX_MATCH_VISITS};
    struct cursor cursor = {.trace = result.stack,
                            .frame = vm->interpreter->frame,
                            .origin = query->is_argument
                                          ? find_argument(site, query->argument_index, query->argument_name, nullptr)
                                          : site->value,
                            .value = query->value,
                            .has_value = query->has_value && !site->is_compound};
    follow_origins(&search, &cursor, &result);
    while (is_in_prelude(&cursor))
        move_to_caller(&cursor, nullptr);
    const struct dm_origin *last = cursor.origin;
    struct traced_expression end = {.trace = cursor.trace};
    if (last && last->kind == DM_ORIGIN_CONSTANT && last->name)
        end = (struct traced_expression){cursor.trace, last, .is_negated = cursor.is_negated};
    if (last && last->kind == DM_ORIGIN_VAR && query->has_value)
        record_var(&search, &cursor, &result);
    result.is_adjusted = result.origin.trace != nullptr;
    if (!result.is_adjusted)
        result.origin = end;
    const bool is_local = cursor.destination && cursor.destination->kind != DM_ORIGIN_PARAMETER;
    if (query->has_value && (result.is_adjusted || is_local))
        result.source = (struct traced_expression){end.trace, end.constant, cursor.destination, false};
    return intern_value_trace(vm->interpreter, &result);
}

void dm_trace_var_write(struct dm_vm *vm, const struct dm_object *object, const char *name, dm_value value)
{
    struct dm_interpreter *interpreter = vm->interpreter;
    const struct var_write key = {object, name, object->class, value.bits,
                                  dm_trace_value(vm, &(struct dm_value_query){.value = value, .has_value = true})};
    struct var_write *write = g_hash_table_lookup(interpreter->var_writes, &key);
    if (write) {
        *write = key;
        return;
    }
    g_hash_table_add(interpreter->var_writes, arena_memdup(interpreter->arena, &key, sizeof key));
    dm_account_memory(vm, sizeof key);
}

/* The result is interned. */
static const char *negate_constant(const char *constant)
{
    const bool is_compound = strchr(constant, ' ') != nullptr;
    g_autofree char *text = is_compound        ? g_strdup_printf("-(%s)", constant)
                            : *constant == '-' ? g_strdup(constant + 1)
                                               : g_strconcat("-", constant, nullptr);
    return g_intern_string(text);
}

static struct dm_value_step create_step(const struct traced_expression *expression)
{
    const struct dm_site *site = expression->trace->site;
    const struct dm_origin *destination = expression->destination;
    struct dm_value_step step = {site->location, site->code->proc, .name = destination ? destination->name : nullptr};
    if (destination && destination->kind != DM_ORIGIN_PARAMETER)
        step.location = (struct source_location){site->location.file, destination->line, 1};
    if (expression->constant)
        step.constant =
            expression->is_negated ? negate_constant(expression->constant->name) : expression->constant->name;
    return step;
}

const struct dm_trace *dm_value_trace_get_stack(const struct dm_value_trace *trace)
{
    return trace->stack;
}

struct dm_value_step dm_value_trace_get_origin(const struct dm_value_trace *trace)
{
    return create_step(&trace->origin);
}

bool dm_value_trace_is_copy(const struct dm_value_trace *trace, const struct dm_type *type, const char *name)
{
    return trace->var_name == name && trace->var_type == type && !trace->is_adjusted;
}

struct dm_value_step dm_var_get_initializer_step(struct dm_vm *vm, const struct dm_var *var)
{
    return (struct dm_value_step){.location = var->node->location,
                                  .type = var->owner,
                                  .name = var->name,
                                  .constant = dm_compiler_describe_initializer(vm->interpreter->compiler, var)};
}

/* A null `write` selects the initializer of the var `name` of `type`. */
static void list_write_steps(struct dm_vm *vm, const struct dm_type *type, const char *name,
                             const struct dm_value_trace *write, GArray *steps)
{
    struct dm_value_step step = write ? dm_value_trace_get_origin(write)
                                      : dm_var_get_initializer_step(vm, dm_type_find_var(vm->program, type, name));
    step.name = name;
    g_array_append_val(steps, step);
    if (write)
        dm_value_trace_list_steps(vm, write, steps);
}

void dm_value_trace_list_steps(struct dm_vm *vm, const struct dm_value_trace *trace, GArray *steps)
{
    if (trace->source.trace) {
        struct dm_value_step step = create_step(&trace->source);
        step.constant = step.constant ? step.constant : trace->var_name;
        g_array_append_val(steps, step);
    }
    if (trace->var_name)
        list_write_steps(vm, trace->var_type, trace->var_name, trace->var_write, steps);
}

void dm_object_list_var_steps(struct dm_vm *vm, struct dm_object *object, const char *name, GArray *steps)
{
    const struct dm_class *class = object->class;
    const struct dm_var *var = dm_type_find_var(vm->program, class->type, name);
    if (!var || var->declaration->node->flags & DM_FLAG_STATIC || class->storage[var->slot] == DM_STORAGE_NATIVE)
        return;
    const dm_value value = dm_object_peek_slot(object, var->slot);
    const struct dm_value_trace *write = find_var_write(vm, object, name, value);
    if (write || value.bits == class->defaults[var->slot].bits)
        list_write_steps(vm, class->type, name, write, steps);
}
