/* Loads DM code, and formats its syntax trees as S-expressions. Returned strings are valid until
 * the program exits. */
#pragma once

#include "engine/dm/load.h"
#include "tests/support/harness.h"

/* Loads `code` as test.dm, with the other fields of `options`. The caller owns the result. */
struct dm_program *load_code(const char *code, struct dm_load_options options);
/* A null child is _, and a text macro is its number in angle brackets. */
const char *format_tree(const struct dm_node *node);
/* Returns the statements of the global proc `name`, or its error message. */
const char *format_body(const struct dm_program *program, const char *name);
/* Returns the errors from loading, joined by newlines. */
const char *format_errors(const struct dm_program *program);
