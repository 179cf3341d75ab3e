/* Non-fatal errors from loading, collected for the front end to display. */
#pragma once

#include "engine/base/autoptr.h"
#include "engine/base/error.h"

struct warnings;

enum load_problem_kind {
    LOAD_MISSING_ICON,
    LOAD_MISSING_STATE,
    LOAD_MISSING_TYPE,
    LOAD_BAD_VALUE,
    LOAD_BAD_SYNTAX,
    /* From here on, an unknown part of the source was not read. */
    LOAD_MISSING_PROJECT,
    LOAD_AMBIGUOUS_PROJECT,
    LOAD_MISSING_INCLUDE,
    LOAD_TRUNCATED,
    LOAD_PROBLEM_KIND_COUNT,
};

/* Input that was skipped or replaced, so that a picture may differ from the one that it describes.
 */
struct load_problem {
    enum load_problem_kind kind;
    struct source_location at;
    const char *subject; /* what was not read, with no line number: a file, a type or a var */
    const char *message;
};

static inline bool load_problem_is_unbounded(const struct load_problem *problem)
{
    return problem->kind >= LOAD_MISSING_PROJECT;
}

struct warnings *warnings_create(void);
void warnings_destroy(struct warnings *warnings);
DEFINE_AUTOPTR(warnings, warnings_destroy)

/* Adds a warning unless it is a duplicate. `kind` is a static plural noun phrase, such as "missing
 * icons", that groups warnings in the summary. */
void warnings_add(struct warnings *warnings, const char *kind, struct source_location location, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* A warning that is also a load problem. A null `subject` stands for the message. The strings are
 * copied. */
void warnings_add_problem(struct warnings *warnings, enum load_problem_kind kind, const char *subject,
                          struct source_location location, const char *format, ...) G_GNUC_PRINTF(5, 6);
/* The load problems in the order of their warnings; null past the last. Each lasts as long as
 * `warnings`. */
const struct load_problem *warnings_get_problem(const struct warnings *warnings, size_t index);

size_t warnings_get_count(const struct warnings *warnings);

/* Returns lines of the form "file:line:column: warning: message": at most `max_per_kind` of each
 * kind, followed by a line with the remaining count. Free with g_strfreev. */
char **warnings_format_summary(const struct warnings *warnings, size_t max_per_kind);
