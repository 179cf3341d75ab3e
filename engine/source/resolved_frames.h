/* Resolved frames: the drawn atoms of any source, their origins and the icon states that they use.
 * Each frame stores only its changes. docs/sessions.md describes the format, and resolved/
 * implements it. */
#pragma once

#include "engine/source/recorded_text.h"
#include "engine/source/source.h"

/* Creates a source with no frames, for resolved_read_line. It reads no file. */
struct source *resolved_create(const char *path);
/* Adds the contents of a `line` that a resolved_writer produced to `source`. */
bool resolved_read_line(struct source *source, const struct document_value *line, GError **error);
/* Starts a new future: the next frame that is read follows the first `frame_count` frames. */
void resolved_truncate(struct source *source, int frame_count);
/* Ends reading, retains the first `frame_count` frames, and seeks to frame 0. */
bool resolved_finish(struct source *source, int frame_count, GError **error);

/* `add_line` takes ownership of `line`. */
struct line_sink {
    void (*add_line)(void *context, json_t *line);
    void *context;
};

struct resolved_writer;

/* Borrows `source` and `redactor`, and writes the lines that apply to all frames. */
struct resolved_writer *resolved_writer_create(const struct source *source, struct line_sink sink,
                                               struct redactor *redactor);
void resolved_writer_destroy(struct resolved_writer *writer);

/* Writes the source's current frame as the next one. `edited` is that frame with the source's edits
 * applied: it selects the atoms and the art, but the atoms are written without the edits. */
void resolved_writer_add_frame(struct resolved_writer *writer, const struct world *edited);

/* Writes the art and the constants that the source's edits need in `edited`. */
void resolved_writer_add_edit_data(struct resolved_writer *writer, const struct world *edited);

/* Returns the number of icon states whose pixels have been written. */
size_t resolved_writer_get_state_count(const struct resolved_writer *writer);
