/* Maps a game's bytecode to the lines and names of its source code, if it has any. A logic's source
 * is read on first use, and is used only if it matches the bytecode. */
#pragma once

#include "engine/source/agi/code/disassembler.h"

/* Borrows `interpreter`. */
struct agi_source_map *agi_source_map_create(const struct agi_interpreter *interpreter);
void agi_source_map_destroy(struct agi_source_map *map);

/* Returns the line of the instruction at `offset`. Its file, which is relative to the game, is null
 * if the logic has no matching source. */
struct source_location agi_source_map_get_line(struct agi_source_map *map, uint8_t logic, uint16_t offset);
/* Returns the first line at which the logic's source differs from its bytecode. Its file is null if
 * the source matches or does not exist. */
struct source_location agi_source_map_get_mismatch(struct agi_source_map *map, uint8_t logic);

/* Names are those of the current room's logic, or else of logic 0. `letter` is o, v or f. */
/* Returns the name that is defined as `letter` `number`, or null. */
const char *agi_source_map_get_name(struct agi_source_map *map, char letter, int number);
/* Returns the definition of `name`, such as "v30", or else `name` itself. */
const char *agi_source_map_resolve_name(struct agi_source_map *map, const char *name);

/* Like agi_disassemble_logic, with the names of the logic's source. */
GArray *agi_source_map_disassemble(struct agi_source_map *map, uint8_t logic, GError **error);
