/* A game's files, and the numbered resources in them. */
#pragma once

#include "engine/base/arena.h"
#include "engine/source/agi/resources/game_files.h"

enum agi_resource_kind { AGI_LOGIC, AGI_PICTURE, AGI_VIEW, AGI_SOUND, AGI_KIND_COUNT };

/* The number of variables, flags, objects, and resources of each kind. */
enum { AGI_ID_COUNT = 256 };

struct agi_bytes {
    const uint8_t *data; /* null if absent */
    size_t size;
    bool was_compressed;
};

enum { AGI_VOLUME_COUNT = 16 };

struct agi_resources {
    struct arena *arena; /* for decoded data */
    struct agi_files *files;
    GPtrArray *file_contents; /* GBytes */
    const char *prefix;       /* of version 3 file names; empty in version 2 */
    bool is_version_3;
    int version;                   /* of the interpreter, without its dots: 2917 or 3002149 */
    struct agi_bytes words, items; /* WORDS.TOK and OBJECT, which may be absent */
    struct agi_bytes directories[AGI_KIND_COUNT], volumes[AGI_VOLUME_COUNT], decompressed[AGI_KIND_COUNT][AGI_ID_COUNT];
};

/* Reads every file of the game in `directory`, which may be a zip archive. Each
 * resource is validated on first use. */
struct agi_resources *agi_resources_open(struct vfs *vfs, const char *directory, GError **error);
void agi_resources_close(struct agi_resources *resources);

bool agi_resource_exists(const struct agi_resources *resources, enum agi_resource_kind kind, uint8_t number);
/* Returns the decompressed resource, or null if it is missing or corrupt. Error messages start with
 * the resource's name. */
const struct agi_bytes *agi_get_resource(struct agi_resources *resources, enum agi_resource_kind kind, uint8_t number,
                                         GError **error);

/* Returns the length of the longest voice of sound `number`, in sixtieths of a second; 0 if the
 * sound is missing or corrupt. */
int64_t agi_get_sound_duration(struct agi_resources *resources, uint8_t number);

/* Encrypts or decrypts messages and item names in place; the XOR cipher is its own inverse. */
void agi_apply_cipher(uint8_t *bytes, size_t size);

static inline unsigned agi_read_u16(const uint8_t *bytes)
{
    return bytes[0] | (unsigned)bytes[1] << 8;
}
