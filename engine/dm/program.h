/* The declarations of a DM project: its type tree, vars and procs. A program is immutable once it
 * is loaded. Every name and path is interned in its pool, and can be compared by pointer. */
#pragma once

#include "engine/base/arena.h"
#include "engine/base/intern_pool.h"
#include "engine/dm/ast.h"

struct dm_program;
struct dm_proc_body;
struct dm_type;

/* One `var/name = value` or `name = value` on a type, or a static var in a proc. */
struct dm_var {
    const char *name;
    const struct dm_type *owner;
    const struct dm_var *declaration; /* the `var/` that this overrides; itself for a declaration */
    const struct dm_var *next;        /* on the same type, in source order */
    const struct dm_proc *proc;       /* for a static var in a proc; otherwise null */
    const struct dm_node *node;       /* a DM_NODE_VAR with the type, value, sizes and flags */
    /* For an instance var, its index among the vars of `owner`, which is the same in every subtype.
     * For a global or static var, its index in dm_program_get_global. */
    uint32_t slot;
};

/* One definition of a proc or a verb. */
struct dm_proc {
    const char *name;
    const char *path;                  /* such as /mob/proc/update_hat, or /mob/hero/update_hat for an override */
    const struct dm_type *owner;       /* the root for a global proc */
    const struct dm_proc *overridden;  /* what ..() calls, on the same type or an ancestor; or null */
    const struct dm_proc *declaration; /* the first definition, with proc/ or verb/ */
    const struct dm_proc *next;        /* on the same type, in source order */
    const struct dm_node *parameters;  /* a DM_NODE_DECLARATIONS */
    const struct dm_proc_body *body;
    struct source_location location;
    uint32_t index; /* in dm_program_get_proc */
    bool is_verb;
    bool is_built_in; /* defined in a prelude */
};

struct dm_type {
    const char *path;                /* "" for the root, which has the global vars and procs */
    const struct dm_type *parent;    /* by parent_type; null for the root and for types without one */
    const struct dm_var *vars;       /* those that this type declares or overrides */
    const struct dm_proc *procs;     /* those that this type defines */
    struct source_location location; /* of its first mention */
    /* Types are numbered in preorder of inheritance, siblings by first mention. The subtypes of a
     * type are the `subtype_count` types that follow it. */
    uint32_t index, subtype_count;
    uint32_t slot_count; /* instance vars, including the inherited ones */
};

/* Returns whether `type` is `ancestor` or inherits from it. */
static inline bool dm_type_is_subtype(const struct dm_type *type, const struct dm_type *ancestor)
{
    return type->index - ancestor->index <= ancestor->subtype_count;
}

/* Returns the most derived declaration or override of the interned `name` for `type`, or null. */
const struct dm_var *dm_type_find_var(const struct dm_program *program, const struct dm_type *type, const char *name);
/* Returns the definition of the interned `name` that a call on `type` runs, or null. Only the root has the global
 * procs. */
const struct dm_proc *dm_type_find_proc(const struct dm_program *program, const struct dm_type *type, const char *name);

struct intern_pool *dm_program_get_pool(const struct dm_program *program);
/* Returns the type at the absolute `path`, which need not be interned, or null. */
const struct dm_type *dm_program_find_type(const struct dm_program *program, const char *path);
uint32_t dm_program_get_type_count(const struct dm_program *program);
const struct dm_type *dm_program_get_type(const struct dm_program *program, uint32_t index);
uint32_t dm_program_get_proc_count(const struct dm_program *program);
const struct dm_proc *dm_program_get_proc(const struct dm_program *program, uint32_t index);
/* The global and static vars, including those in procs, in the order of their initialization. */
uint32_t dm_program_get_global_count(const struct dm_program *program);
const struct dm_var *dm_program_get_global(const struct dm_program *program, uint32_t index);

/* Returns the body of `proc` as a DM_NODE_BLOCK in `arena`, or null and a located error. The n-th
 * static DM_NODE_VAR in it is the n-th global whose `proc` is `proc`. */
const struct dm_node *dm_program_parse_body(const struct dm_program *program, const struct dm_proc *proc,
                                            struct arena *arena, GError **error);
/* Parses the statements in `text` with the macros in force at the end of the project. `file` names
 * the text in locations. */
const struct dm_node *dm_program_parse_statements(const struct dm_program *program, const char *text, const char *file,
                                                  struct arena *arena, GError **error);
