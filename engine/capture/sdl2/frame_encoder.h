/* Converts captured frames to the lines of a feed, and writes their art as PNG files. */
#pragma once

#include "engine/capture/sdl2/draw.h"

/* `art_directory` must outlive the encoder. */
struct frame_encoder *frame_encoder_create(const char *art_directory);
void frame_encoder_destroy(struct frame_encoder *encoder);
/* Appends the line of `frame` to `text`, after the feed's header if `frame_number` is 0. */
void frame_encoder_encode(struct frame_encoder *encoder, const struct frame *frame, int frame_number, GString *text);
