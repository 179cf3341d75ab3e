#include "engine/source/agi/resources/resources.h"

#include "engine/source/agi/resources/compression.h"

#include <string.h>

enum {
    ENTRY_SIZE = 3,
    COMPRESSED_PICTURE_FLAG = 0x80,
    DEFAULT_VERSION_2 = 2917,
    DEFAULT_VERSION_3 = 3002149,
};

static const struct {
    const char *name, *directory_file;
} KINDS[AGI_KIND_COUNT] = {{"logic", "LOGDIR"}, {"picture", "PICDIR"}, {"view", "VIEWDIR"}, {"sound", "SNDDIR"}};

struct resource_loader {
    struct agi_resources *resources;
    const char *directory;
    char **file_names; /* sorted */
    GError **error;
};

void agi_apply_cipher(uint8_t *bytes, size_t size)
{
    static const char key[] = "Avis Durgan";
    for (size_t i = 0; i < size; i++)
        bytes[i] ^= (uint8_t)key[i % (sizeof key - 1)];
}

static const char *find_file_name(const struct resource_loader *loader, const char *prefix, const char *suffix)
{
    g_autofree char *file_name = g_strconcat(prefix, suffix, nullptr);
    for (guint i = 0; loader->file_names[i]; i++)
        if (g_ascii_strcasecmp(loader->file_names[i], file_name) == 0)
            return loader->file_names[i];
    return nullptr;
}

/* A missing file is not an error, and leaves `bytes` empty. */
static bool read_file(const struct resource_loader *loader, const char *prefix, const char *suffix,
                      struct agi_bytes *bytes)
{
    const char *name = find_file_name(loader, prefix, suffix);
    if (!name)
        return true;
    GBytes *file = agi_files_read_resource(loader->resources->files, name, loader->error);
    if (!file)
        return false;
    g_ptr_array_add(loader->resources->file_contents, file);
    bytes->data = g_bytes_get_data(file, &bytes->size);
    return true;
}

/* Version 3 has one directory file, with the same prefix as its first volume: KQ4DIR and
 * KQ4VOL.0. */
static const char *find_prefix(const struct resource_loader *loader)
{
    for (guint i = 0; loader->file_names[i]; i++) {
        g_autofree char *name = g_ascii_strup(loader->file_names[i], -1);
        if (!g_str_has_suffix(name, "DIR"))
            continue;
        name[strlen(name) - strlen("DIR")] = '\0';
        if (find_file_name(loader, name, "VOL.0"))
            return arena_strndup(loader->resources->arena, name, strlen(name));
    }
    return nullptr;
}

static bool read_combined_directory(const struct resource_loader *loader)
{
    struct agi_resources *resources = loader->resources;
    struct agi_bytes contents = {};
    if (!read_file(loader, resources->prefix, "DIR", &contents))
        return false;
    for (size_t kind = 0; kind < AGI_KIND_COUNT; kind++) {
        const bool has_header = contents.size >= sizeof(uint16_t) * AGI_KIND_COUNT;
        const size_t start = has_header ? agi_read_u16(contents.data + 2 * kind) : SIZE_MAX;
        const size_t end = has_header && kind != AGI_SOUND ? agi_read_u16(contents.data + 2 * kind + 2) : contents.size;
        if (start > end || end > contents.size)
            return error_set_at(loader->error, (struct source_location){.file = loader->directory},
                                "%sDIR is corrupt: its %s table is outside the file", resources->prefix,
                                KINDS[kind].name);
        resources->directories[kind] = (struct agi_bytes){.data = contents.data + start, .size = end - start};
    }
    return true;
}

static bool read_directories(const struct resource_loader *loader)
{
    struct agi_resources *resources = loader->resources;
    bool has_directory = false;
    resources->prefix = find_prefix(loader);
    resources->is_version_3 = resources->prefix != nullptr;
    if (resources->is_version_3)
        return read_combined_directory(loader);
    resources->prefix = "";
    for (int kind = 0; kind < AGI_KIND_COUNT; kind++) {
        if (!read_file(loader, "", KINDS[kind].directory_file, &resources->directories[kind]))
            return false;
        has_directory |= resources->directories[kind].data != nullptr;
    }
    return has_directory || error_set_at(loader->error, (struct source_location){.file = loader->directory},
                                         "is a directory, but not an AGI game: it has neither LOGDIR and PICDIR "
                                         "nor a pair such as KQ4DIR and KQ4VOL.0");
}

static bool read_volumes(const struct resource_loader *loader)
{
    for (int i = 0; i < AGI_VOLUME_COUNT; i++) {
        g_autofree char *name = g_strdup_printf("VOL.%d", i);
        if (!read_file(loader, loader->resources->prefix, name, &loader->resources->volumes[i]))
            return false;
    }
    return true;
}

/* Reads the version from AGIDATA.OVL, if the game includes Sierra's interpreter. */
static bool read_version(const struct resource_loader *loader)
{
    struct agi_resources *resources = loader->resources;
    struct agi_bytes overlay = {};
    resources->version = resources->is_version_3 ? DEFAULT_VERSION_3 : DEFAULT_VERSION_2;
    if (!read_file(loader, "", "AGIDATA.OVL", &overlay))
        return false;
    g_autoptr(GRegex) pattern = g_regex_new(
        resources->is_version_3 ? "Version \\K3\\.002\\.\\d{3}" : "Version \\K2\\.\\d{3}", G_REGEX_RAW, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    if (!overlay.data ||
        !g_regex_match_full(pattern, (const char *)overlay.data, (gssize)overlay.size, 0, 0, &match, nullptr))
        return true;
    g_autofree char *text = g_match_info_fetch(match, 0);
    resources->version = 0;
    for (const char *cursor = text; *cursor; cursor++)
        if (*cursor != '.')
            resources->version = resources->version * 10 + g_ascii_digit_value(*cursor);
    return true;
}

struct agi_resources *agi_resources_open(struct vfs *vfs, const char *directory, GError **error)
{
    struct agi_files *files = agi_files_open(vfs, directory, error);
    if (!files)
        return nullptr;
    struct agi_resources *resources = g_new0(struct agi_resources, 1);
    g_auto(GStrv) names = agi_files_list(files, "");
    const struct resource_loader loader = {resources, directory, names, error};
    resources->files = files;
    resources->arena = arena_create();
    resources->file_contents = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    if (read_directories(&loader) && read_volumes(&loader) && read_version(&loader) &&
        read_file(&loader, "", "WORDS.TOK", &resources->words) && read_file(&loader, "", "OBJECT", &resources->items))
        return resources;
    agi_resources_close(resources);
    return nullptr;
}

void agi_resources_close(struct agi_resources *resources)
{
    if (!resources)
        return;
    agi_files_close(resources->files);
    arena_destroy(resources->arena);
    g_ptr_array_unref(resources->file_contents);
    g_free(resources);
}

static const uint8_t *find_entry(const struct agi_resources *resources, enum agi_resource_kind kind, size_t number)
{
    const struct agi_bytes *directory = &resources->directories[kind];
    if ((number + 1) * ENTRY_SIZE > directory->size)
        return nullptr;
    const uint8_t *entry = directory->data + number * ENTRY_SIZE;
    const bool is_absent =
        resources->is_version_3 ? (entry[0] & entry[1] & entry[2]) == UINT8_MAX : entry[0] >> 4 == AGI_VOLUME_COUNT - 1;
    return is_absent ? nullptr : entry;
}

bool agi_resource_exists(const struct agi_resources *resources, enum agi_resource_kind kind, uint8_t number)
{
    return find_entry(resources, kind, number) != nullptr;
}

/* Returns an error message, or null on success. */
static const char *read_record(struct agi_resources *resources, const struct agi_bytes *volume, size_t offset,
                               struct agi_bytes *out)
{
    enum { SIGNATURE = 0x3412 };
    const size_t start = offset + (resources->is_version_3 ? 7 : 5);
    if (!volume->data)
        return "is in a file that is missing";
    if (start > volume->size)
        return "is past the end of the file";
    if (agi_read_u16(volume->data + offset) != SIGNATURE)
        return "does not begin with 12 34";
    const struct agi_bytes stored = {.data = volume->data + start, .size = agi_read_u16(volume->data + start - 2)};
    if (start + stored.size > volume->size)
        return "extends past the end of the file";
    size_t size = agi_read_u16(volume->data + offset + 3);
    const bool is_picture = resources->is_version_3 && (volume->data[offset + 2] & COMPRESSED_PICTURE_FLAG);
    uint8_t *data = is_picture || size != stored.size ? arena_alloc(resources->arena, size + 1) : nullptr;
    if (is_picture)
        size = agi_decompress_picture(stored.data, stored.size, data, size);
    else if (data && !agi_decompress_lzw(stored.data, stored.size, data, size))
        return "has invalid LZW codes";
    *out = data ? (struct agi_bytes){data, size, true} : stored;
    return nullptr;
}

const struct agi_bytes *agi_get_resource(struct agi_resources *resources, enum agi_resource_kind kind, uint8_t number,
                                         GError **error)
{
    struct agi_bytes *bytes = &resources->decompressed[kind][number];
    const uint8_t *entry = find_entry(resources, kind, number);
    if (bytes->data)
        return bytes;
    if (!entry) {
        error_set(error, "%s %d is not in the game", KINDS[kind].name, number);
        return nullptr;
    }
    const int volume = entry[0] >> 4;
    const size_t offset = (entry[0] & 0xFU) << 16 | (unsigned)entry[1] << 8 | entry[2];
    const char *error_message = read_record(resources, &resources->volumes[volume], offset, bytes);
    if (error_message)
        error_set(error, "%s %d (%sVOL.%d, byte %zu) %s", KINDS[kind].name, number, resources->prefix, volume, offset,
                  error_message);
    return error_message ? nullptr : bytes;
}

int64_t agi_get_sound_duration(struct agi_resources *resources, uint8_t number)
{
    enum { VOICE_COUNT = 4, NOTE_SIZE = 5, END_OF_VOICE = 0xFFFF };
    const struct agi_bytes *sound = agi_get_resource(resources, AGI_SOUND, number, nullptr);
    int64_t max_duration = 0;
    for (size_t voice = 0; sound && sound->size >= sizeof(uint16_t) * VOICE_COUNT && voice < VOICE_COUNT; voice++) {
        int64_t duration = 0;
        for (size_t offset = agi_read_u16(sound->data + 2 * voice);
             offset + NOTE_SIZE <= sound->size && agi_read_u16(sound->data + offset) != END_OF_VOICE;
             offset += NOTE_SIZE)
            duration += agi_read_u16(sound->data + offset);
        max_duration = MAX(max_duration, duration);
    }
    return max_duration;
}
