/* What the interpreter needs from the heap, besides value.h, list.h and object.h. */
#pragma once

#include "engine/dm/vm/vm.h"

/* The prelude with /datum, /list, /alist, /world, /exception and /callee, and the procs of the
 * language itself. It must be the first module. The interpreter implements what needs a frame or
 * syntax: list(), alist(), newlist(), call(), arglist(), initial(), issaved(), nameof(), CRASH(),
 * ASSERT(), sleep(), pick(), and the one-argument istype(), astype() and locate(). */
extern const struct dm_module dm_core_module;

/* Sets vm->heap, and binds the natives of vm->modules to vm->program. It runs no DM code, and does
 * not create `world`: use dm_object_allocate with /world once dm_evaluate_initial_value works. */
void dm_heap_create(struct dm_vm *vm);
/* Destroying takes two calls. The first runs the native `destroy` hook of every live object, and
 * stops Del() from being queued. The second frees every value, whatever its count, so the
 * interpreter need not release its own; the hooks have released the values that they own. */
void dm_heap_run_destructors(struct dm_vm *vm);
void dm_heap_destroy(struct dm_vm *vm);

/* Returns the native body of the prelude's `proc`, or null. Takes constant time. */
const struct dm_native_proc *dm_find_native_proc(const struct dm_vm *vm, const struct dm_proc *proc);
/* Returns the global built-in proc with the interned `name`, or null. */
const struct dm_native_proc *dm_find_global_native(const struct dm_vm *vm, const char *name);
/* Returns the method with the interned `name` of a list or a handle, or null. Call it with `value`
 * as `src`. Every list and alist has the same methods, so the result may be cached by kind. */
const struct dm_native_proc *dm_find_value_method(const struct dm_vm *vm, dm_value value, const char *name);

/* Implements istype(value, type), including lists, handles and files. */
bool dm_is_instance(struct dm_vm *vm, dm_value value, const struct dm_type *type);
/* Implements `new /list(sizes...)`, `var/L[2][3]` and `new /alist`; `type` is /list or /alist. */
dm_value dm_instantiate_list(struct dm_vm *vm, const struct dm_type *type, const struct dm_arguments *arguments);
/* The caller owns the one reference. Add entries with dm_list_set_associated. */
struct dm_list *dm_alist_create(struct dm_vm *vm);
/* Returns the list that `in` and for() use for `value`: the list itself, or an object's contents.
 * Returns null if there is none. The result is borrowed, and is not stale. */
struct dm_list *dm_peek_iterable(struct dm_vm *vm, dm_value value);
/* Implements `==`. Equal bits are always equal, except for NaN. */
static inline bool dm_are_equal(dm_value left, dm_value right)
{
    return dm_is_number(left) && dm_is_number(right) ? dm_to_number(left) == dm_to_number(right)
                                                     : left.bits == right.bits;
}

/* Implements issaved(value.name); `name` is interned. */
bool dm_is_saved_var(struct dm_vm *vm, dm_value value, const char *name);
/* Starts the del statement. Returns the Del() to call on `object`, after which the caller calls
 * dm_end_deletion; the object survives unless the call reaches the built-in Del(). Returns null if
 * the caller must call dm_destroy instead: Del() is not overridden, or is already running. */
const struct dm_proc *dm_begin_deletion(struct dm_vm *vm, struct dm_object *object);
static inline void dm_end_deletion(struct dm_object *object)
{
    object->is_deleting = false;
}
/* Returns the address of a flag that is true while dm_run_pending_deletions has work. The
 * interpreter tests it after statements that release values, and after calls. */
const bool *dm_get_pending_deletion_flag(const struct dm_vm *vm);

/* Returns the slot's var if it is native, and otherwise null. */
const struct dm_native_var *dm_class_find_native_var(const struct dm_class *class, uint32_t slot);
/* Returns a value that the heap keeps until it is destroyed: the text of the interned `name`. */
dm_value dm_peek_name_string(struct dm_vm *vm, const char *name);

/* Implements `*variable += suffix`, where both are strings. It takes amortized time in proportion to
 * the length of `suffix` if `variable` has the only reference. */
void dm_append_to_string(struct dm_vm *vm, dm_value *variable, const struct dm_string *suffix);
/* Implements `locate(target) in container` for a type, a tag or a ref. A null `container` selects
 * every object. */
dm_value dm_locate_in(struct dm_vm *vm, dm_value target, dm_value container);
/* Marks `object` as deleted, runs its `destroy` hooks, and releases its vars. Unlike dm_destroy, it does
 * not search the heap for references to it. */
void dm_object_finalize(struct dm_vm *vm, struct dm_object *object);
/* Returns global.vars. */
dm_value dm_get_global_vars(struct dm_vm *vm);
/* Returns the type or the proc at the absolute `path`, or null. For a group of procs, such as
 * /mob/verb, it returns the text of the path. */
dm_value dm_find_path(struct dm_vm *vm, const char *path);
/* Returns world.tick_lag. */
double dm_get_tick_lag_ds(const struct dm_vm *vm);

/* Implemented by the interpreter. Calls `visit` on the values of one sleeping stack after another, in no particular
 * order, until `is_finished` returns true. Both receive `context`. */
void dm_visit_sleeper_values(struct dm_vm *vm, dm_value_visitor *visit, bool (*is_finished)(const void *context),
                             void *context);
