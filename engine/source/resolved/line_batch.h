/* Collects lines, and writes a large batch as one compressed line, {"xz": BASE64}. */
#pragma once

#include "engine/source/resolved_frames.h"

struct line_batch;

struct line_batch *line_batch_create(struct line_sink output);
/* Discards the lines that have not been flushed. */
void line_batch_destroy(struct line_batch *batch);

/* Takes ownership of `line`. May flush. */
void line_batch_add(struct line_batch *batch, json_t *line);
void line_batch_flush(struct line_batch *batch);
