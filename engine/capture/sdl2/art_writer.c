#include "engine/capture/sdl2/art_writer.h"

#include <math.h>
#include <png.h>

enum {
    MAX_RESAMPLED_PIXELS = 4096 * 2160,
    /* The precision of SDL's software scaler. */
    POSITION_BITS = 16,
    WEIGHT_BITS = 7,
};

/* Two adjacent source pixels on one axis. */
struct sample {
    int first, second;
    uint32_t second_weight;
};

static SDL_Point get_destination_size(const struct draw *draw)
{
    return (SDL_Point){MAX((int)lrintf(draw->destination.w), 1), MAX((int)lrintf(draw->destination.h), 1)};
}

bool art_writer_resamples(const struct draw *draw)
{
    const SDL_Point size = get_destination_size(draw);
    return draw->art && draw->is_smooth && (size.x != draw->source.w || size.y != draw->source.h) &&
           (int64_t)size.x * size.y <= MAX_RESAMPLED_PIXELS;
}

static struct sample get_sample(int index, int start, int source_size, int destination_size)
{
    const int64_t step = ((int64_t)source_size << POSITION_BITS) / destination_size;
    const int64_t position = MAX(index * step + (step + 1) / 2 - (1 << (POSITION_BITS - 1)), 0);
    const int first = MIN((int)(position >> POSITION_BITS), source_size - 1);
    return (struct sample){start + first, start + MIN(first + 1, source_size - 1),
                           (uint32_t)(position >> (POSITION_BITS - WEIGHT_BITS)) % (1U << WEIGHT_BITS)};
}

static uint32_t interpolate_pixels(uint32_t first, uint32_t second, uint32_t second_weight)
{
    const uint32_t lanes = 0x00ff00ff, first_weight = (1U << WEIGHT_BITS) - second_weight;
    const uint32_t even = (first & lanes) * first_weight + (second & lanes) * second_weight;
    const uint32_t odd = (first >> 8 & lanes) * first_weight + (second >> 8 & lanes) * second_weight;
    return (even >> WEIGHT_BITS & lanes) | (odd >> WEIGHT_BITS & lanes) << 8;
}

static void resample_art(const struct art *art, SDL_Rect source, SDL_Point size, uint32_t *pixels)
{
    g_autofree struct sample *columns = g_new(struct sample, (size_t)size.x);
    for (int x = 0; x < size.x; x++)
        columns[x] = get_sample(x, source.x, source.w, size.x);
    for (int y = 0; y < size.y; y++) {
        const struct sample row = get_sample(y, source.y, source.h, size.y);
        const uint32_t *upper = art->pixels + (ptrdiff_t)row.first * art->width;
        const uint32_t *lower = art->pixels + (ptrdiff_t)row.second * art->width;
        for (const struct sample *column = columns; column < columns + size.x; column++)
            *pixels++ =
                interpolate_pixels(interpolate_pixels(upper[column->first], lower[column->first], row.second_weight),
                                   interpolate_pixels(upper[column->second], lower[column->second], row.second_weight),
                                   column->second_weight);
    }
}

static uint32_t apply_alpha_flags(uint32_t pixel, const struct draw *draw)
{
    uint32_t result = draw->is_premultiplied ? pixel & 0xff000000 : pixel;
    for (int shift = 0; draw->is_premultiplied && shift < 24; shift += 8)
        result |= (pixel >> shift & 0xff) * (pixel >> 24) / 255 << shift;
    return draw->ignores_alpha ? result | 0xff000000 : result;
}

const char *art_writer_write_file(const char *directory, const struct draw *draw)
{
    struct art *art = draw->mesh ? mesh_rasterize(draw->mesh, draw->source.w, draw->source.h) : draw->art;
    const bool resamples = art_writer_resamples(draw);
    const SDL_Point size = resamples ? get_destination_size(draw) : (SDL_Point){art->width, art->height};
    const int parameters[] = {draw->source.x, draw->source.y, draw->source.w, draw->source.h, size.x, size.y};
    uint64_t key = art->is_opaque ? 0 : draw->ignores_alpha + 2U * draw->is_premultiplied;
    for (size_t i = 0; resamples && i < G_N_ELEMENTS(parameters); i++)
        key = mix_hash(mix_hash(key, UINT32_MAX), (uint64_t)parameters[i]);
    if (!art->file_names)
        art->file_names = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    char *file_name = g_hash_table_lookup(art->file_names, &key);
    if (file_name)
        return file_name;

    const size_t pixel_count = (size_t)size.x * (size_t)size.y;
    g_autofree uint32_t *pixels = g_new0(uint32_t, pixel_count);
    if (resamples)
        resample_art(art, draw->source, size, pixels);
    uint64_t digest = 0;
    for (size_t i = 0; i < pixel_count; i++) {
        pixels[i] = GUINT32_TO_LE(apply_alpha_flags(resamples ? pixels[i] : art->pixels[i], draw));
        digest = mix_hash(digest + 1, pixels[i]);
    }
    file_name = g_strdup_printf("%s-%dx%d-%012" G_GINT64_MODIFIER "x.png", draw->name, size.x, size.y, digest >> 16);
    g_hash_table_insert(art->file_names, g_memdup2(&key, sizeof key), file_name);
    g_autofree char *path = g_build_filename(directory, file_name, nullptr);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)size.x,
                       .height = (png_uint_32)size.y,
                       .format = PNG_FORMAT_BGRA,
                       .flags = PNG_IMAGE_FLAG_FAST};
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        png_image_write_to_file(&image, path, false, pixels, 0, nullptr);
    return file_name;
}
