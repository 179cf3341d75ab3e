/* Splits the line of a full frame into one span per atom, so that only changed atoms need to be
 * parsed. */
#pragma once

#include "engine/base/arena.h"
#include "engine/base/document/document_value.h"

/* An entry of `atoms`. Its brackets and quotes are balanced, but it may not be valid JSON. */
struct atom_json_span {
    const char *start, *end;
    struct source_location location;
    bool has_id; /* may also be false if the key is spelled differently */
    /* The values of its own `x` and `y` if they are simple decimals; otherwise both pointers are
     * null. */
    struct json_span {
        const char *start, *end;
    } coordinates[2];
};

/* A jsonl_line_parser. Returns the map of `line` with an empty `atoms` list, and stores a struct
 * atom_json_span for each entry in the GArray `atoms`. Returns null if the line has no such list or
 * cannot be split. */
const struct document_value *frame_split_atoms(void *atoms, struct arena *arena, const char *line, size_t length,
                                               struct source_location location);
