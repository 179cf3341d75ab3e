/* The state of a program, and the functions that build it. */
#pragma once

#include "engine/dm/load.h"
#include "engine/dm/preprocessor/macro_table.h"

struct dm_proc_body {
    const uint8_t *tokens;      /* see packed_tokens.h; null if bodies are skipped */
    const struct dm_node *node; /* not null if it was parsed during loading, for its static vars */
    uint32_t indent;            /* of the proc's header */
};

/* A static var or a subtype by path, in the order in which the project first mentions it. */
struct init_entry {
    struct init_entry *next;
    struct dm_var *var;
    struct type_node *subtype;
};

struct type_node {
    struct dm_type type;
    struct type_node *path_parent; /* null for the root */
    struct type_node *parent;      /* like type.parent */
    struct type_node *first_child, *next_sibling;
    struct dm_var *last_var;
    struct dm_proc *last_proc;
    const struct dm_var_source *sources;     /* latest first */
    const struct member_run *packed_members; /* latest first; see members.c */
    const char *parent_error;
    uint64_t var_filter, proc_filter; /* Bloom filters of the names of its own members; see get_name_filter */
    struct init_entry *first_entry, *last_entry;
    struct init_entry *last_global_entry; /* only for the root */
    bool is_mentioned;                    /* by the project, and not only by a prelude */
};

/* Returns the bits that the interned `name` sets in a filter. They save a hash table lookup in most ancestors. */
static inline uint64_t get_name_filter(const char *name)
{
    const uint64_t hash = (uintptr_t)name * UINT64_C(0x9e3779b97f4a7c15);
    return UINT64_C(1) << (hash >> 58) | UINT64_C(1) << (hash >> 52 & 63);
}

/* One `parent_type = value`. */
struct parent_assignment {
    struct type_node *type;
    const struct dm_node *value;
};

/* The packed members that are not yet linked to their type. */
struct member_buffer {
    struct type_node *type;
    const char *file;
    GString *bytes;
};

struct dm_program {
    struct arena *arena;
    struct intern_pool *pool;
    struct macro_table *macros;
    struct vfs *vfs;
    char *directory;
    struct type_node *root;
    GHashTable *types_by_path;
    /* Sets of the latest struct dm_var and struct dm_proc for each owner and name. */
    GHashTable *vars_by_name, *procs_by_name;
    GPtrArray *types; /* by first mention until the program is linked, and then by index */
    GPtrArray *procs, *globals;
    GPtrArray *maps, *file_dirs, *skins, *errors; /* of strings */
    bool skips_bodies;

    /* These are used only during loading. */
    struct warnings *warnings;
    GPtrArray *vars;
    struct member_buffer member_buffer;
    GArray *parent_assignments;
    GHashTable *built_in_vars; /* a set */
    GHashTable *stored_names;  /* a set of interned names; see dm_load_options.stored_vars */
    bool is_in_prelude;
};

struct dm_program *program_create(const char *directory, const struct dm_load_options *options);
/* Returns the type at `path`, creating it and its ancestors at `location` if needed. */
struct type_node *program_declare_type(struct dm_program *program, const char *path, struct source_location location);
/* Adds the DM_NODE_VAR `node` to `type`, or to `proc` unless that is null. */
void program_add_var(struct dm_program *program, struct type_node *type, const struct dm_proc *proc,
                     const struct dm_node *node, bool is_declaration);
/* Adds and returns a proc that has no parameters or body yet. `keyword` is "proc", "verb", or null for an
 * override. */
struct dm_proc *program_add_proc(const struct dm_program *program, struct type_node *type, const char *name,
                                 const char *keyword, struct source_location location);
/* Applies every parent_type, numbers the types and the vars, and links each override to what it
 * overrides. */
void program_link(struct dm_program *program);

/* members.c */

/* Adds a copy of `header` to `type`, with the value `text`, which is empty if it is deferred. */
void program_add_var_source(struct dm_program *program, struct type_node *type, const struct dm_var_source *header,
                            const char *text);
/* Adds a proc whose body is skipped. */
void program_add_skipped_proc(struct dm_program *program, struct type_node *type, const char *name,
                              struct source_location location);
/* Call it after the last member is added. */
void program_flush_members(struct dm_program *program);
