/* The listing of an AGI logic or picture, which the `disassemble` command and the debugger share. */
#pragma once

#include "engine/source/agi/code/disassembler.h"
#include "tui/report/text/styled_text.h"

struct disassembly {
    struct agi_source_map *source_map; /* null for a picture */
    GArray *instructions;              /* struct agi_instruction */
    const char *kind;                  /* "logic" or "picture" */
    int number;
    guint target_index; /* of the instruction that contains the requested byte */
    bool has_target;
};

/* Disassembles the resource that `text` names: a logic's number, `picture 2`, or an origin such as
 * `logic 2, byte 28`. On success, free the result with disassembly_clear. */
bool disassembly_load(struct disassembly *disassembly, const struct world *world, const char *text, GError **error);
void disassembly_clear(struct disassembly *disassembly);

/* Returns the source line of the instruction at `index`; its file is null if there is none. */
struct source_location disassembly_get_line(const struct disassembly *disassembly, guint index);
/* Appends the resource's name, and where its source differs from the bytecode if it does. */
void disassembly_append_heading(const struct disassembly *disassembly, struct styled_text *out);
void disassembly_append_instruction(const struct disassembly *disassembly, guint index, struct styled_text *out);
