/* An append-only JSON Lines file. Flushed lines persist if the program terminates. */
#pragma once

#include "engine/base/error.h"

#include <jansson.h>

struct jsonl_writer;

/* "-" is standard output. An existing file is refused unless `may_overwrite`; a pipe or a device is
 * not. A file that is overwritten stays as it is until jsonl_writer_close succeeds: the lines go to
 * NAME.partial-XXXXXX.EXTENSION in its directory. */
struct jsonl_writer *jsonl_writer_create(const char *path, bool may_overwrite, GError **error);
/* Takes ownership of `line`. */
void jsonl_writer_append(struct jsonl_writer *writer, json_t *line);
/* Writes the buffered lines. After a write has failed nothing more is written, since it would
 * follow a truncated line. */
bool jsonl_writer_flush(struct jsonl_writer *writer, GError **error);
/* Flushes the lines so far, and records that they make a file that opens. */
void jsonl_writer_mark_usable(struct jsonl_writer *writer);
/* Flushes, waits for the disk, and frees `writer` even on failure. A file that never became
 * usable is deleted, and replaces nothing. */
bool jsonl_writer_close(struct jsonl_writer *writer, GError **error);
