/* Everything that the preprocessor needs from the code that runs it. */
#pragma once

#include "engine/base/path.h"
#include "engine/base/vfs.h"
#include "engine/base/warnings.h"

/* All fields are borrowed, and no callback may be null. */
struct preprocessor_host {
    const char *directory;       /* absolute; the base of FILE_DIR, and the fallback base of #include */
    char *const *defines;        /* NAME or NAME=VALUE; a null-terminated array, or null */
    char *const *ignored_macros; /* names whose #define has no effect; like `defines` */
    GHashTable *macro_overrides; /* maps a name to the text that replaces its body; may be null */
    struct vfs *vfs;
    struct warnings *warnings;
    struct macro_table *macros; /* receives the definitions */
    /* A lexical error that does not extend to the end of its file is returned as a TOKEN_ERROR,
     * instead of being a warning. */
    bool returns_error_tokens;

    void *context;
    /* Returns the file name for source locations. It must outlive the tokens and the macros. */
    const char *(*get_file_name)(void *context, const char *absolute_path);
    /* Called before each included file is read, with an estimate from 0 to 1. */
    void (*report_progress)(void *context, const char *file_name, double fraction);
    /* Called once for each included file. Returns true if the file is not code, and must not be
     * read. */
    bool (*add_resource)(void *context, const char *absolute_path);
    /* Called for each FILE_DIR that exists. */
    void (*add_resource_directory)(void *context, const char *directory);
    /* Evaluates `text`, the expanded condition of an #if, in which an unknown name is 0. */
    bool (*evaluate_condition)(void *context, const char *text, bool *is_true, GError **error);
};

/* Returns true if `path` has the extension of a skin or a client script. */
static inline bool is_interface_path(const char *path)
{
    return path_has_extension(path, ".dmf") || path_has_extension(path, ".dms");
}
