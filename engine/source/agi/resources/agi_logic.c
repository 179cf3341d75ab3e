#include "engine/source/agi/resources/agi_logic.h"

#include <string.h>

enum { MAX_INSTRUCTION_SIZE = 2 + 2 * UINT8_MAX }; /* a `said` test */

/* `section` starts with the message count, and offsets are relative to the byte after the count. */
static void read_messages(struct agi_logic *logic, uint8_t *section, size_t size, bool is_encrypted)
{
    const size_t message_count = size ? section[0] : 0, text_offset = 3 + 2 * message_count;
    if (text_offset > size)
        return;
    if (is_encrypted)
        agi_apply_cipher(section + text_offset, size - text_offset);
    for (size_t i = 1; i <= message_count; i++) {
        const size_t start = agi_read_u16(section + 1 + 2 * i) + 1;
        if (start >= text_offset && start < size)
            logic->messages[i] = (const char *)section + start;
    }
}

const struct agi_logic *agi_logic_read(struct agi_resources *resources, uint8_t number, GError **error)
{
    const struct agi_bytes *bytes = agi_get_resource(resources, AGI_LOGIC, number, error);
    if (!bytes)
        return nullptr;
    const size_t end = AGI_CODE_START + (bytes->size >= AGI_CODE_START ? agi_read_u16(bytes->data) : 0);
    if (end > bytes->size || end > UINT16_MAX) {
        error_set(error, "logic %d is corrupt: the bytecode extends past the end of the resource", number);
        return nullptr;
    }
    struct arena *arena = resources->arena;
    struct agi_logic *logic = arena_alloc(arena, sizeof *logic);
    logic->bytes = memcpy(arena_alloc(arena, end + MAX_INSTRUCTION_SIZE), bytes->data, end);
    logic->end = end;
    read_messages(logic, (uint8_t *)arena_strndup(arena, (const char *)bytes->data + end, bytes->size - end),
                  bytes->size - end, !bytes->was_compressed);
    return logic;
}
