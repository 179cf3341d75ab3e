#include "tests/support/test_png.h"

#include "tests/support/harness.h"

#include <png.h>
#include <string.h>
#include <zlib.h>

enum {
    NATIVE_FORMAT = G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_FORMAT_BGRA : PNG_FORMAT_ARGB,
    END_OF_HEADER = 33,
};

static void append_uint32(GByteArray *file, uLong number)
{
    const guint32 bytes = GUINT32_TO_BE((guint32)number);
    g_byte_array_append(file, (const guint8 *)&bytes, sizeof bytes);
}

void test_png_append_chunk(GByteArray *file, const char *type, const void *data, size_t size)
{
    append_uint32(file, size);
    const guint start = file->len;
    g_byte_array_append(file, (const guint8 *)type, 4);
    g_byte_array_append(file, data, (guint)size);
    append_uint32(file, crc32(0, file->data + start, file->len - start));
}

static void append_description(GByteArray *file, const char *description)
{
    static const char prefix[] = "Description\0"; /* its second NUL is the compression method */
    uLongf size = compressBound(strlen(description));
    g_autofree uint8_t *data = g_malloc(sizeof prefix + size);
    memcpy(data, prefix, sizeof prefix);
    REQUIRE(compress(data + sizeof prefix, &size, (const Bytef *)description, strlen(description)) == Z_OK);
    test_png_append_chunk(file, "zTXt", data, sizeof prefix + size);
}

GBytes *test_png_encode(const uint32_t *pixels, int width, int height, const char *description)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = NATIVE_FORMAT};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_autofree uint8_t *png = g_malloc(size);
    REQUIRE(png_image_write_to_memory(&image, png, &size, 0, pixels, 0, nullptr));

    GByteArray *file = g_byte_array_new();
    g_byte_array_append(file, png, END_OF_HEADER);
    if (description)
        append_description(file, description);
    g_byte_array_append(file, png + END_OF_HEADER, (guint)size - END_OF_HEADER);
    return g_byte_array_free_to_bytes(file);
}

const char *test_png_write(const char *name, const uint32_t *pixels, int width, int height, const char *description)
{
    g_autoptr(GBytes) file = test_png_encode(pixels, width, height, description);
    return harness_write_file(name, g_bytes_get_data(file, nullptr), (gssize)g_bytes_get_size(file));
}

const char *test_png_write_dmi(const char *name, int cell_size, const uint32_t *colors, int cell_count,
                               const char *states)
{
    const int width = cell_size * cell_count;
    g_autofree uint32_t *pixels = g_new(uint32_t, (size_t)width *cell_size);
    for (int i = 0; i < width * cell_size; i++)
        pixels[i] = colors[i % width / cell_size];
    g_autofree char *description = g_strdup_printf(
        "# BEGIN DMI\nversion = 4.0\n\twidth = %d\n\theight = %d\n%s\n# END DMI\n", cell_size, cell_size, states);
    return test_png_write(name, pixels, width, cell_size, description);
}

uint32_t *test_png_read(const char *path, int *width, int *height)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path))
        return nullptr;
    image.format = NATIVE_FORMAT;
    *width = (int)image.width;
    *height = (int)image.height;
    g_autofree uint32_t *pixels = g_new(uint32_t, (size_t)image.width *image.height);
    if (!png_image_finish_read(&image, nullptr, pixels, 0, nullptr) || image.warning_or_error)
        return nullptr;
    return g_steal_pointer(&pixels);
}
