/* Incrementally decodes a PNG image in any pixel format, only about as far as the last requested
 * row. */
#pragma once

#include "engine/base/error.h"
#include "engine/image/cel.h"

struct png_decoder;

/* Reads the chunks before the pixel data, and retains a reference to `bytes`. Returns null on
 * error. */
struct png_decoder *png_decoder_open(GBytes *bytes, GError **error);
void png_decoder_destroy(struct png_decoder *decoder);

/* Returns whether the PNG file in `bytes` is a DMI icon, even a damaged one. It decodes no pixels.
 */
bool png_has_dmi_metadata(GBytes *bytes);

struct point png_decoder_get_size(const struct png_decoder *decoder);
/* Returns the text chunk whose keyword is "Description", or null. It is valid until
 * png_decoder_decode_cel is called. */
const char *png_decoder_get_description(const struct png_decoder *decoder);

/* Decodes `area`, which must be inside the image. Returns null if the pixel data is corrupt, after
 * which nothing more may be decoded from `decoder`. */
const struct cel *png_decoder_decode_cel(struct png_decoder *decoder, struct rect area, struct arena *arena,
                                         GError **error);
