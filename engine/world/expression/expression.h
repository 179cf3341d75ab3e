/* Evaluates DM constant expressions, in scenes, maps, DM source and command-line arguments. */
#pragma once

#include "engine/base/arena.h"
#include "engine/base/document/document_value.h"

struct named_number {
    const char *name; /* owned by the resolver */
    double number;
};

/* Resolves names in addition to BYOND's built-in constants, which it may shadow. */
struct symbol_resolver {
    /* Returns false if `name` is undefined. `name` may have the form `/type/path::var`. */
    bool (*find_symbol)(void *context, const char *name, struct arena *arena, struct document_value *value);
    void *context;
    /* Optional. Appends a struct named_number for each numeric symbol that ends in `suffix`, sorted
     * by name. */
    void (*list_numbers)(void *context, const char *suffix, GArray *numbers);
};

/* Evaluates all `length` bytes of `text`. Supports numbers, strings, 'resources', /type/paths,
 * null, names, DM's arithmetic, bitwise, comparison and logical operators, ?:, and the procs of
 * const_procs.h. A matrix is a list of six numbers; a list with keys is a map. Arithmetic uses 32-bit
 * floats, but a single literal retains double precision. Built-in names match case-insensitively.
 * Anything else is an error at `location`, which is also stored in the result. `resolver` may be
 * null. */
bool expression_evaluate(struct arena *arena, const char *text, size_t length, struct source_location location,
                         const struct symbol_resolver *resolver, struct document_value *value, GError **error);

/* Parses `text` if it is a single, optionally signed number. Faster than expression_evaluate. */
bool expression_parse_number(const char *text, size_t length, double *number);
