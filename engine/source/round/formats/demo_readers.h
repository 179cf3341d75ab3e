/* The readers of the two round formats. Each reads a stream to its end, into an empty demo. */
#pragma once

#include "engine/source/round/demo.h"
#include "engine/source/round/formats/decompress_stream.h"

enum { BINARY_DEMO_MAGIC = 0xcb };
#define TEXT_DEMO_MAGIC "demo version "
#define TEXT_DEMO_BOM "\xef\xbb\xbf"

/* An incomplete last chunk or line is left in `stream`, and is not an error. */
bool binary_demo_read(struct demo *demo, struct decompress_stream *stream, const char *path, GError **error);
bool text_demo_read(struct demo *demo, struct decompress_stream *stream, const char *path, GError **error);
