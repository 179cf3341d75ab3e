/* Parses the types, vars and procs in DM code. */
#pragma once

#include "engine/dm/preprocessor/token_stream.h"
#include "engine/dm/program_private.h"

/* Adds the declarations up to the end of `stream` to `program`. An error is a warning, and skips the
 * declaration that has it. */
void dm_parse_declarations(struct dm_program *program, struct token_stream *stream);
