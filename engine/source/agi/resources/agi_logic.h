/* LOGIC resources: bytecode and its messages. */
#pragma once

#include "engine/source/agi/resources/resources.h"

enum { AGI_CODE_START = 2 }; /* offsets are relative to the start of the resource */

struct agi_logic {
    /* Zero-padded after `end`, so that no instruction starting before `end` reads out of bounds. */
    const uint8_t *bytes;
    size_t end;
    const char *messages[AGI_ID_COUNT]; /* null for an undefined message */
};

/* Decodes logic `number` into the arena of `resources`. Returns null if it is missing or
 * corrupt. */
const struct agi_logic *agi_logic_read(struct agi_resources *resources, uint8_t number, GError **error);
