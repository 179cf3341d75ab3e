/* Reads the source of a logic, as AGI Studio and WinAGI write it, just far enough to align it with
 * its bytecode. */
#pragma once

#include "engine/base/intern_pool.h"
#include "engine/source/agi/resources/game_files.h"

enum agi_statement_kind { AGI_STATEMENT_IF, AGI_STATEMENT_COMMAND, AGI_STATEMENT_ASSIGNMENT };

/* A statement that compiles to one instruction. Jumps are omitted. Strings are interned. */
struct agi_statement {
    enum agi_statement_kind kind;
    const char *command;
    struct source_location location; /* the file is relative to the game */
    GArray *operands;                /* int, or AGI_UNKNOWN_OPERAND */
};

struct agi_logic_source {
    GArray *statements; /* struct agi_statement */
    /* Interned: each #define's name to its value, and each value to its last name. */
    GHashTable *values, *names;
};

/* Parses the file at `relative_path` with its includes, after `globals_path`, which may be null.
 * Unreadable files and unparsable text are skipped, which causes a mismatch with the bytecode. */
struct agi_logic_source agi_parse_logic_source(const struct agi_files *files, struct intern_pool *pool,
                                               const char *relative_path, const char *globals_path);
void agi_logic_source_clear(struct agi_logic_source *source);
