/* How C code adds built-in procs, vars and types to the VM.
 *
 * A prelude in DM declares every built-in type and var, and defines the built-in procs that call
 * overridable procs or sleep. A module's tables bind the rest by name. */
#pragma once

#include "engine/dm/vm/list.h"

struct dm_class;
struct dm_object;

struct dm_arguments {
    dm_value src, usr;
    const dm_value *values;
    /* Null if no argument is named, or if the proc has `parameters`, to whose positions the names
     * have been mapped. Otherwise each argument's interned name, or null. */
    const char *const *names;
    uint32_t count;
    int variant; /* from the table row, so that one function can serve several procs */
};

/* Returns null for an argument that was not passed. */
static inline dm_value dm_peek_argument(const struct dm_arguments *arguments, uint32_t index)
{
    return index < arguments->count ? arguments->values[index] : (dm_value){};
}

typedef dm_value dm_native_function(struct dm_vm *vm, const struct dm_arguments *arguments);

struct dm_native_proc {
    const char *name;
    dm_native_function *function;
    const char *parameters; /* comma-separated names, or null */
    int variant;
    bool is_pure; /* may be evaluated in a constant expression */
};

struct dm_native_var {
    const char *name;
    dm_value (*get)(struct dm_vm *vm, struct dm_object *object, int variant);
    /* Null for a read-only var. */
    void (*set)(struct dm_vm *vm, struct dm_object *object, int variant, dm_value value);
    int variant;
};

/* Calls `visit` with the address of each counted value that native state owns, so that del can clear it. */
typedef void dm_value_visitor(struct dm_vm *vm, dm_value *value, void *context);

/* The native part of a built-in type, which its subtypes inherit. Several rows may have the same
 * `path`. Tables end with a row whose name is null. Every field but `path` is optional. */
struct dm_native_class {
    const char *path;
    const struct dm_native_proc *procs; /* each is the body of the prelude's empty proc of its name */
    const struct dm_native_var *vars;
    size_t state_size; /* an object gets the largest of its native classes' sizes, zeroed */
    uint8_t ref_type;  /* the first byte of a \ref */
    /* Called first by `new`. Returns a new reference to an existing object that it has passed to
     * dm_object_reset, which `new` then initializes instead of allocating one; or null. It may raise an error. */
    struct dm_object *(*reuse)(struct dm_vm *vm, const struct dm_type *type, const struct dm_arguments *arguments);
    /* Called first by dm_destroy. Returns true if `object` and the references to it remain, as a turf's do. */
    bool (*intercept_deletion)(struct dm_vm *vm, struct dm_object *object);
    /* Called once for each class, to replace those of its `defaults` that depend on the type. The class keeps the
     * references of the new values, and does not own those of the old ones. */
    void (*derive_defaults)(struct dm_vm *vm, struct dm_class *class);
    /* Returns the initial `appearance` of the class, which is not among its `defaults`. */
    dm_value (*get_initial_appearance)(struct dm_vm *vm, const struct dm_class *class);
    void (*create)(struct dm_vm *vm, struct dm_object *object);
    /* Called with the arguments of `new`, after the var initializers and before New(). */
    void (*construct)(struct dm_vm *vm, struct dm_object *object, const struct dm_arguments *arguments);
    /* Called once, when the object is deleted or freed, or when the VM is destroyed. */
    void (*destroy)(struct dm_vm *vm, struct dm_object *object);
    void (*visit_values)(struct dm_vm *vm, struct dm_object *object, dm_value_visitor *visit, void *context);
    void (*append_text)(struct dm_vm *vm, struct dm_object *object, GString *out);
    /* Returns the list that stands for the object in `in`, for() and length(); borrowed. */
    struct dm_list *(*peek_contents)(struct dm_vm *vm, struct dm_object *object);
    /* Returns false if it does not implement `operator` for these operands. Either may be the object. */
    bool (*apply_operator)(struct dm_vm *vm, enum dm_operator operator, bool is_compound, dm_value left, dm_value right,
                           dm_value *result);
    dm_value (*get_index)(struct dm_vm *vm, struct dm_object *object, dm_value index);
    void (*set_index)(struct dm_vm *vm, struct dm_object *object, dm_value index, dm_value value);
};

struct dm_handle_class {
    const char *type_path; /* what istype() accepts it as, or null */
    uint8_t ref_type;
    void (*destroy)(struct dm_vm *vm, struct dm_handle *handle); /* must not free `handle` itself */
    /* The rest are optional. `name` is interned. The accessors return false for an unknown var. */
    bool (*get_var)(struct dm_vm *vm, struct dm_handle *handle, const char *name, dm_value *value);
    bool (*set_var)(struct dm_vm *vm, struct dm_handle *handle, const char *name, dm_value value);
    void (*append_text)(struct dm_vm *vm, struct dm_handle *handle, GString *out);
    void (*visit_values)(struct dm_vm *vm, struct dm_handle *handle, dm_value_visitor *visit, void *context);
    const struct dm_native_proc *procs; /* its methods */
    /* Returns the id in the handle's \ref, if that must be stable for longer than the handle lives. */
    uint32_t (*get_ref_id)(const struct dm_handle *handle);
};

/* The `ref_type` of a handle that is a generated icon in the resource cache, for isfile() and isicon(). */
enum { DM_GENERATED_ICON_REF_TYPE = 0x0c };

/* Returns `size` zeroed bytes that begin with a handle. The caller owns the one reference. */
void *dm_handle_create(struct dm_vm *vm, const struct dm_handle_class *class, size_t size);

/* A group of built-ins. A later module's proc replaces an earlier one's of the same name. */
struct dm_module {
    const char *name;                      /* the prelude's file name in locations */
    const char *prelude;                   /* DM source text, or null */
    const struct dm_native_proc *procs;    /* global procs, which need no declaration in the prelude */
    const struct dm_native_class *classes; /* ends with a row whose path is null */
};
