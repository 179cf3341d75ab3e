/* Loads a DM project: preprocesses its files, and parses their declarations. */
#pragma once

#include "engine/base/vfs.h"
#include "engine/base/warnings.h"
#include "engine/dm/program.h"

struct macro_table;

/* DM code that is loaded before the project, and declares built-in types, vars, procs and macros. */
struct dm_prelude {
    const char *name; /* the file name in source locations */
    const char *text; /* NUL-terminated UTF-8 */
};

/* Every field is borrowed for the duration of dm_program_load. Only `warnings` is required. */
struct dm_load_options {
    const char *path; /* a .dme or .dm file; its directory is the project's */
    const struct dm_prelude *preludes;
    size_t prelude_count;
    const char *last_include; /* the path of a file to load after the project, unless the project includes it */
    /* Optional. Built-in code that is loaded last, and so can use the project's macros. */
    const struct dm_prelude *epilogue;
    char *const *defines;        /* NAME or NAME=VALUE; null-terminated */
    char *const *ignored_macros; /* names whose #define has no effect; null-terminated */
    /* Lines of NAME=VALUE. Each definition of the macro NAME gets the VALUE of its last line, unless that is empty.
     * Loading fails if there is no such macro. */
    const char *macro_overrides;
    struct vfs *vfs;
    /* Receives each problem that loading recovers from, such as a bad declaration or a missing
     * include. See also dm_program_get_errors. */
    struct warnings *warnings;
    /* Proc bodies are skipped without macro expansion, and values are not parsed, which is several
     * times faster. A type then has var sources instead of vars, and a proc has only a name, an
     * owner and a location. */
    bool skips_bodies;
    /* With `skips_bodies`, the null-terminated names of the vars whose values are stored. The values of
     * most others are deferred. */
    const char *const *stored_vars;

    void *context;
    /* Returns the name of a file in source locations, which must outlive the program. By default
     * it is the path relative to the project's directory, interned in the program's pool. */
    const char *(*get_file_name)(void *context, const char *absolute_path);
    /* Called before each included file is read, with an estimate from 0 to 1. */
    void (*report_progress)(void *context, const char *file_name, double fraction);
};

/* Returns null if a root file cannot be read or a limit is exceeded. Any other error in the code is
 * added to `options->warnings`, and the declaration that has it is skipped. */
struct dm_program *dm_program_load(const struct dm_load_options *options, GError **error);
void dm_program_destroy(struct dm_program *program);
DEFINE_AUTOPTR(dm_program, dm_program_destroy)

/* Returns the "file:line:column: message" of each problem from loading that BYOND would report as a
 * compile error, for a caller that treats them as fatal. The array is null-terminated. */
const char *const *dm_program_get_errors(const struct dm_program *program);

/* Returns the absolute path of the project's directory. */
const char *dm_program_get_directory(const struct dm_program *program);
/* These three return null-terminated arrays of absolute paths, in the order of the directives. */
const char *const *dm_program_get_maps(const struct dm_program *program);
const char *const *dm_program_get_file_dirs(const struct dm_program *program); /* each FILE_DIR that exists */
const char *const *dm_program_get_skins(const struct dm_program *program);     /* .dmf and .dms files */

/* Returns true if `path` has the extension of a map file. */
bool is_map_path(const char *path);

/* Returns the macros at the end of the project. */
struct macro_table *dm_program_get_macros(const struct dm_program *program);

/* One `name = value` in a program that was loaded with `skips_bodies`. */
struct dm_var_source {
    const struct dm_var_source *previous; /* on the same type */
    const char *name;                     /* interned */
    struct source_location location;      /* of the value; of the = if the value is deferred */
    union {
        const char *macro_name; /* the macro that made up the entire value, or null */
        uint32_t macro_version; /* of the macro table, if the value is deferred */
    };
    bool is_declaration, is_const;
    bool is_deferred; /* `text` is empty; see dm_program_read_value */
    char text[];      /* the value after macro expansion */
};

/* Returns the text of a project's file from `location` on, or "" if it cannot be read. Free with g_free. */
char *dm_program_read_from(const struct dm_program *program, struct source_location location);
/* Returns the text of the value of `source`. A deferred value is read from its file into `arena`, with the
 * macros that were in force there; it is "" if the file no longer has it. */
const char *dm_program_read_value(const struct dm_program *program, const struct dm_var_source *source,
                                  struct arena *arena);

/* With `skips_bodies`, a type has no procs, and a type other than the root has only the var sources of its constants,
 * until this is called for it. */
void dm_program_unpack_members(const struct dm_program *program, const struct dm_type *type);
/* Returns the latest var source of `type`, or null. */
const struct dm_var_source *dm_type_get_var_sources(const struct dm_type *type);

/* Returns why the parent_type of `type` was ignored, or null. With `skips_bodies`, it is not a warning. */
const char *dm_type_get_parent_error(const struct dm_type *type);

/* Parses the expression in `text`, such as the value of a var in a map. `location` is that of its
 * first character. If `expands_macros`, the project's macros apply. Returns null and a located error
 * on failure. */
const struct dm_node *dm_program_parse_expression(const struct dm_program *program, const char *text,
                                                  struct source_location location, bool expands_macros,
                                                  struct arena *arena, GError **error);
