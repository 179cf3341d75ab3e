/* A scene that is extended line by line, with events and full frames. */
#pragma once

#include "engine/base/document/jsonl_reader.h"
#include "engine/source/source.h"

/* Takes ownership of `line_reader`, from which `first_line` has been read. Reads all remaining
 * lines, unless `options` specifies a live or followed session. */
struct source *feed_open(const char *path, struct jsonl_reader *line_reader, const struct jsonl_line *first_line,
                         const struct source_options *options, GError **error);
