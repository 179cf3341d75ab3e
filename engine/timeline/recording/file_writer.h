/* Writes the files that a source has read into a recording, with no absolute path. */
#pragma once

#include "engine/source/recorded_text.h"
#include "engine/source/source.h"
#include "engine/timeline/recording/jsonl_writer.h"

struct file_writer;

/* Borrows its three arguments. */
struct file_writer *file_writer_create(const struct source *source, struct jsonl_writer *output,
                                       struct redactor *redactor);
void file_writer_destroy(struct file_writer *writer);

/* Writes the files and links that the source has captured since the last call. */
void file_writer_sync(struct file_writer *writer);

/* Returns `path` as the recording names it: relative to the source's directory. */
json_t *file_writer_encode_path(const struct file_writer *writer, const char *path);

/* Returns a phrase that names the files whose contents were written. Free with g_free. */
char *file_writer_describe(const struct file_writer *writer);
