/* The functions of rust-g, the native library of Space Station 13, except those for icons. Each takes
 * and returns text. */
#pragma once

#include "engine/dm/library/library_private.h"

#include <jansson.h>

extern const struct dm_native_proc rust_g_functions[];

dm_value rust_g_format_json(struct dm_vm *vm, const json_t *value);

/* noise.c */
dm_native_function rust_g_generate_cellular_noise, rust_g_generate_perlin_grid, rust_g_sample_perlin_noise;

/* sound_length.c */
dm_native_function rust_g_measure_sound, rust_g_measure_sounds;

/* Returns the number in the text or number argument at `index`, or 0. */
static inline double rust_g_parse_number(const struct dm_arguments *arguments, uint32_t index)
{
    return library_get_number(arguments, index) + g_ascii_strtod(library_get_text(arguments, index).data, nullptr);
}
