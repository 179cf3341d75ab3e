/* Datums. An object stores only the vars that some instance of its type has changed. */
#pragma once

#include "engine/dm/vm/native.h"

/* Values of dm_class.storage that are not an index. */
enum : uint16_t { DM_STORAGE_NATIVE = UINT16_MAX - 1, DM_STORAGE_NONE = UINT16_MAX };

/* The run-time state of a type, created when it is first used. The arrays are indexed by slot. */
struct dm_class {
    const struct dm_type *type;
    uint16_t *storage;  /* the index in dm_object.values, assigned at the var's first write */
    dm_value *defaults; /* the constant initial values; also of native vars */
    /* The native classes of the type and its ancestors, base first, and null-terminated. */
    const struct dm_native_class *const *natives;
    void *native_cache[2];            /* for native classes, such as the type's default appearance */
    struct dm_class_details *details; /* private to the heap */
    uint16_t stored_count;
};

/* The native state follows this struct in the same allocation: see dm_native_class.state_size. */
struct dm_object {
    struct dm_header header;
    struct dm_class *class;
    dm_value *values;
    uint16_t value_count;
    bool is_deleted;  /* by del, while C code still has a reference */
    bool is_deleting; /* its Del() is queued or running */
    bool has_tag, has_vars_list;
};

/* A type with overrides: /obj/item{name = "x"}, or a map's prefab. */
struct dm_modified_type {
    const struct dm_type *type;
    const struct dm_node *node; /* a DM_NODE_MODIFIED_TYPE */
    void *compiled;             /* owned by the interpreter */
};

static inline dm_value dm_from_object(const struct dm_object *object)
{
    return dm_from_pointer(DM_KIND_OBJECT, object);
}

static inline void *dm_object_get_state(struct dm_object *object)
{
    return object + 1;
}

/* Returns `value` if it is an instance of `type`, and otherwise null. */
static inline struct dm_object *dm_as_instance(dm_value value, const struct dm_type *type)
{
    struct dm_object *object = dm_as_object(value);
    return object && dm_type_is_subtype(object->class->type, type) ? object : nullptr;
}

/* `slot` must not be that of a native var. */
static inline dm_value dm_object_peek_slot(const struct dm_object *object, uint32_t slot)
{
    const uint16_t index = object->class->storage[slot];
    return index < object->value_count ? object->values[index] : object->class->defaults[slot];
}

struct dm_class *dm_get_class(struct dm_vm *vm, const struct dm_type *type);
/* Creates an instance with its constant initial values. It runs no DM code. */
struct dm_object *dm_object_allocate(struct dm_vm *vm, const struct dm_type *type);
/* Makes `object` a new instance of `type` in place, as replacing a turf does. It runs the `destroy`
 * hooks, releases the vars and the tag, changes the class, and runs the `create` hooks. The native
 * state is not zeroed, and must have the same size in both types. Del() can be called again. */
void dm_object_reset(struct dm_vm *vm, struct dm_object *object, const struct dm_type *type);
/* These two also handle native vars. */
dm_value dm_object_get_slot(struct dm_vm *vm, struct dm_object *object, uint32_t slot);
void dm_object_set_slot(struct dm_vm *vm, struct dm_object *object, uint32_t slot, dm_value value);

/* Implement `value.name` on any value; `name` is interned. They raise an error if there is no such var. */
dm_value dm_get_var(struct dm_vm *vm, dm_value value, const char *name);
void dm_set_var(struct dm_vm *vm, dm_value target, const char *name, dm_value value);
/* Implements initial(value.name), for an object or a type. */
dm_value dm_get_initial_var(struct dm_vm *vm, dm_value value, const char *name);

/* What the built-in Del() does: runs the native `destroy` hooks, and sets every reference to `value`
 * to null. The search visits the running procs first, and stops when none is left. */
void dm_destroy(struct dm_vm *vm, dm_value value);
/* Calls Del() on the objects whose count has reached zero. */
void dm_run_pending_deletions(struct dm_vm *vm);

/* Appends the \ref of `value`, such as [0x2000001]. */
void dm_append_ref(struct dm_vm *vm, GString *out, dm_value value);
/* Returns the value that has the ref or the tag `text`, or null. */
dm_value dm_locate_text(struct dm_vm *vm, const char *text);
/* Appends to `out` every live instance of `type`, in order of id. */
void dm_list_instances(struct dm_vm *vm, const struct dm_type *type, struct dm_list *out);
