/* The durations of Ogg Vorbis and WAV files, from their headers. */
#include "engine/dm/library/rust_g/rust_g.h"

static double read_little_endian(const uint8_t *bytes, int size)
{
    double number = 0;
    while (size > 0)
        number = 256 * number + bytes[--size];
    return number;
}

/* The last page's granule position is the number of samples. */
static double measure_vorbis_seconds(const uint8_t *data, size_t size)
{
    enum { PAGE_HEADER_SIZE = 27, GRANULE_OFFSET = 6, PACKET_OFFSET = 28, RATE_OFFSET = 40, MIN_SIZE = 58 };
    if (size < MIN_SIZE || memcmp(data, "OggS", 4) != 0 || memcmp(data + PACKET_OFFSET, "\1vorbis", 7) != 0)
        return NAN;
    size_t page = size - PAGE_HEADER_SIZE;
    while (page > 0 && memcmp(data + page, "OggS\0", 5) != 0)
        page--;
    return read_little_endian(data + page + GRANULE_OFFSET, 8) / read_little_endian(data + RATE_OFFSET, 4);
}

static double measure_wave_seconds(const uint8_t *data, size_t size)
{
    enum { FIRST_CHUNK = 12, CHUNK_HEADER_SIZE = 8, BYTE_RATE_OFFSET = 16 };
    double byte_rate = 0;
    for (size_t chunk = FIRST_CHUNK; chunk + CHUNK_HEADER_SIZE <= size && memcmp(data, "RIFF", 4) == 0;) {
        const size_t length = (size_t)read_little_endian(data + chunk + 4, 4);
        if (memcmp(data + chunk, "data", 4) == 0)
            return (double)length / byte_rate;
        if (memcmp(data + chunk, "fmt ", 4) == 0 && chunk + BYTE_RATE_OFFSET + 4 <= size)
            byte_rate = read_little_endian(data + chunk + BYTE_RATE_OFFSET, 4);
        chunk += CHUNK_HEADER_SIZE + length + length % 2;
    }
    return NAN;
}

/* Writes the duration in deciseconds. A sound that is missing or in another format lasts 0, since
 * copies of a project often lack their sounds, and no picture depends on them. */
static const char *measure_file(struct dm_vm *vm, dm_value path, char text[static G_ASCII_DTOSTR_BUF_SIZE])
{
    g_autoptr(GBytes) contents = dm_read_file_value(vm, path);
    size_t size = 0;
    const uint8_t *data = contents ? g_bytes_get_data(contents, &size) : nullptr;
    const double seconds = data ? fmax(measure_vorbis_seconds(data, size), measure_wave_seconds(data, size)) : 0;
    return g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, "%g", isfinite(seconds) ? 10 * seconds : 0);
}

dm_value rust_g_measure_sound(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return dm_create_string(vm, measure_file(vm, dm_peek_argument(arguments, 0), text));
}

dm_value rust_g_measure_sounds(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    json_auto_t *paths = json_loads(library_get_text(arguments, 0).data, 0, nullptr);
    json_auto_t *reply = json_pack("{s{}s{}}", "successes", "errors");
    for (size_t i = 0; i < json_array_size(paths) && !vm->has_error; i++) {
        const char *name = json_string_value(json_array_get(paths, i));
        if (!name)
            continue;
        const dm_value path = dm_create_string(vm, name);
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        json_object_set_new(json_object_get(reply, "successes"), name, json_string(measure_file(vm, path, text)));
        dm_release(vm, path);
    }
    return rust_g_format_json(vm, reply);
}
