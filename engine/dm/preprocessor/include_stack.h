/* The stack of project files being read: the .dme and each open #include. */
#pragma once

#include "engine/base/limits.h"
#include "engine/dm/lexer.h"
#include "engine/dm/preprocessor/preprocessor_host.h"

struct include_frame {
    char *text;
    char *directory;
    char *absolute_path; /* null for text that is not in a file */
    struct lexer lexer;
    /* Already lexed, but follows the file that the last directive included. */
    struct token lookahead;
    bool has_lookahead;
    bool is_inline; /* its #include was indented, so it may be inside a statement */
};

struct include_stack {
    const struct preprocessor_host *host;
    struct path_resolver *resolver;
    GHashTable *included_paths; /* absolute paths */
    GPtrArray *popped_texts;    /* tokens may still point into these */
    size_t root_length;
    int depth;
    struct include_frame frames[LIMIT_NESTING + 1];
};

/* Creates an empty stack. Borrows `host`. */
struct include_stack *include_stack_create(const struct preprocessor_host *host);
void include_stack_destroy(struct include_stack *includes);

/* Pushes the file at `path` on the empty stack, unless it was already included. Fails if the file
 * cannot be read. */
bool include_stack_push_root(struct include_stack *includes, const char *path, GError **error);
/* Pushes a copy of `text` on the empty stack. Borrows `name`. */
void include_stack_push_text(struct include_stack *includes, const char *name, const char *text);
/* Allows the innermost file to be included again. */
void include_stack_allow_repeat(struct include_stack *includes);

/* Pushes the code file `include_path` unless it was already included, or the host takes it as a
 * resource. A missing file is a warning; only exceeding the nesting limit is an error. */
bool include_stack_push(struct include_stack *includes, const char *include_path, struct source_location location,
                        GError **error);
void include_stack_pop(struct include_stack *includes);
/* Frees the text of the files that were popped. */
void include_stack_free_popped(struct include_stack *includes);

/* Resolves `include_path` as written in the innermost file. Returns null if it is not found. Free
 * with g_free. */
char *include_stack_resolve_path(const struct include_stack *includes, const char *include_path);

static inline struct include_frame *include_stack_get_top(struct include_stack *includes)
{
    return &includes->frames[includes->depth - 1];
}
