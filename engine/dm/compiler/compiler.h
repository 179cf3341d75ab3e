/* Compiles the procs, initializers and scripts of one VM. The compiler owns the code that it returns.
 * Code that has a compile error raises it when it runs. */
#pragma once

#include "engine/dm/compiler/bytecode.h"

struct dm_compiler;

/* Borrows `traced_vars`, which is as in struct dm_vm_options. */
struct dm_compiler *dm_compiler_create(struct dm_vm *vm, const char *const *traced_vars);
void dm_compiler_destroy(struct dm_compiler *compiler);

/* Returns the code of `proc`, which may not have been compiled yet. */
struct dm_code *dm_compiler_get_code(struct dm_compiler *compiler, const struct dm_proc *proc);
/* Sets the instructions of `code`, which is that of a proc that is not native. */
void dm_compile_proc(struct dm_compiler *compiler, struct dm_code *code);
/* Returns the code that sets the non-constant vars of a new `src` of `type`, or null if it has none. */
struct dm_code *dm_compile_initializer(struct dm_compiler *compiler, const struct dm_type *type);
/* Returns the code that sets the vars of `src` that `modified` overrides. */
struct dm_code *dm_compile_overrides(struct dm_compiler *compiler, struct dm_modified_type *modified);
/* Returns the code that initializes the global or static `var`. */
struct dm_code *dm_compile_global(struct dm_compiler *compiler, const struct dm_var *var);
/* Returns the code that returns the value of `expression` in the scope of `proc`, or null for an error. */
struct dm_code *dm_compile_expression(struct dm_compiler *compiler, const struct dm_proc *proc,
                                      const struct dm_node *expression);
/* Returns a proc with the code of `proc`, whose `name` and `desc` settings are the arguments that are text. Equal
 * arguments give the same result. */
const struct dm_proc *dm_compiler_rename_verb(struct dm_compiler *compiler, const struct dm_proc *proc, dm_value name,
                                              dm_value description);
/* Returns null for an error. */
struct dm_code *dm_compile_script(struct dm_compiler *compiler, const char *text, const char *file, GError **error);
/* Compiles every proc and initializer, keeps no code, and appends a GError to `errors` for each failure. */
void dm_compile_everything(struct dm_compiler *compiler, GPtrArray *errors);

/* Returns whether the initial value of `var` is constant. If so, sets `value`, which the compiler keeps alive. */
bool dm_compiler_evaluate_var(struct dm_compiler *compiler, const struct dm_var *var, dm_value *value);
/* Returns the initial value of `var` as text if it is arithmetic on named constants, and otherwise null. */
const char *dm_compiler_describe_initializer(struct dm_compiler *compiler, const struct dm_var *var);
/* Returns whether a constant is being evaluated, in which case a runtime error only means that it is not one. */
bool dm_compiler_is_folding(const struct dm_compiler *compiler);
/* Returns the inline cache of the instance var `var`. */
const struct dm_binding *dm_compiler_bind_var(struct dm_compiler *compiler, const struct dm_var *var);

/* Returns whether `proc`, or a definition that it overrides, has `set name = constant`, and if so sets
 * `value`, which the compiler keeps alive. `name` is interned. */
bool dm_compiler_find_setting(struct dm_compiler *compiler, const struct dm_proc *proc, const char *name,
                              dm_value *value);
struct dm_verb_source dm_compiler_get_verb_source(struct dm_compiler *compiler, const struct dm_proc *proc);
