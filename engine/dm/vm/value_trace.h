/* Finds the code that chose a value. A value is traced backward from its use through locals, parameters, negation,
 * `||`, `?:` and additions of zero; where there is a choice, the operand that has the value is followed. */
#pragma once

#include "engine/dm/vm/vm.h"

/* The path of one value to its use. It is interned, and valid until the VM is destroyed. */
struct dm_value_trace;

/* Borrows the value of the native `var` of `object`, and sets `write` to its trace, or to null if it is the initial
 * value. Returns false if the host does not trace `var`. */
typedef bool dm_native_var_reader(struct dm_vm *vm, struct dm_object *object, const struct dm_native_var *var,
                                  dm_value *value, const struct dm_value_trace **write);

struct dm_value_query {
    dm_value value;
    /* Without a value, only copies of parameters are followed, and the trace has no steps. */
    bool has_value;
    /* The value is the running call's argument that is named `argument_name` or is at `argument_index`. Otherwise it is
     * the one that the running instruction assigns. */
    bool is_argument;
    int argument_index;
    const char *argument_name;             /* interned, or null */
    dm_native_var_reader *read_native_var; /* may be null */
};

/* Traces a value that the running proc uses. Returns null if no proc is running. */
const struct dm_value_trace *dm_trace_value(struct dm_vm *vm, const struct dm_value_query *query);

/* An expression that determines a value. */
struct dm_value_step {
    struct source_location location;
    const struct dm_proc *proc; /* null outside a proc */
    const struct dm_type *type; /* that of an initializer; otherwise null */
    const char *name;           /* of the var or the parameter that receives the value, or null */
    const char *constant;       /* the named constants in the value, such as "-HAT_LAYER", or null */
};

/* Returns the call stack at which the value is used. */
const struct dm_trace *dm_value_trace_get_stack(const struct dm_value_trace *trace);
/* Returns the position in the innermost frame that chose the value. That is never in a prelude, or in a proc that only
 * passes on a parameter or its default. */
struct dm_value_step dm_value_trace_get_origin(const struct dm_value_trace *trace);
/* Appends to `steps` a struct dm_value_step for each assignment or argument from which the origin has the value,
 * nearest first. */
void dm_value_trace_list_steps(struct dm_vm *vm, const struct dm_value_trace *trace, GArray *steps);
/* Returns whether the value is a copy of the var `name`, which is interned, of an instance of exactly `type`. */
bool dm_value_trace_is_copy(const struct dm_value_trace *trace, const struct dm_type *type, const char *name);

/* Appends to `steps` the assignment that gave the var `name` of `object` its value, and the steps that precede it.
 * Appends nothing if `object` has no such ordinary var, or if the write was not traced: see dm_vm_options.traced_vars.
 */
void dm_object_list_var_steps(struct dm_vm *vm, struct dm_object *object, const char *name, GArray *steps);
/* Returns the initializer of `var` as a step. */
struct dm_value_step dm_var_get_initializer_step(struct dm_vm *vm, const struct dm_var *var);
