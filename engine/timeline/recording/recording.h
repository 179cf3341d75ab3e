/* An open recording: a source, and the input, edits and digests that were recorded with it.
 * docs/sessions.md describes the format. */
#pragma once

#include "engine/base/arena.h"
#include "engine/base/document/jsonl_reader.h"
#include "engine/source/source.h"

enum { RECORDING_VERSION = 2 };

struct recorded_edit {
    const char *text;
    int frame; /* a frame in which its sprite can be resolved */
};

struct recorded_edits {
    size_t count;
    struct recorded_edit items[];
};

struct recorded_frame {
    const char *digest, *component_digests;
    const struct recorded_edits *edits; /* the edits in effect when the digest was computed */
    uint32_t line;
};

struct recording {
    struct source *source; /* owned; its `path` is that of the recording */
    struct arena *arena;
    const char *path; /* of the source, among the embedded files */
    /* The source's path while it was read; the source may still point to this string. */
    char *original_path;
    int version;
    /* The options that `source` was opened with. */
    struct source_options options;
    GArray *frames; /* struct recorded_frame, from frame 0; never empty */
    struct input_log *inputs;
    const struct recorded_edits *edits; /* the last edits in effect */
    int branch, branch_count;           /* `branch` is the open one, 1-based */
};

/* Reads the lines after `header`, and opens the source that they contain, at frame 0 and without
 * the recorded edits. `options` are the user's, and override the recorded options. */
struct recording *recording_open(const char *path, const struct recording_header *header,
                                 const struct source_options *options, GError **error);
void recording_destroy(struct recording *recording);

/* Fails if `options` specify input, which would conflict with the input of a recording. */
bool recording_check_options(const struct source_options *options, GError **error);
/* Replaces the input log of `source` with the input of `recording`. */
bool recording_copy_inputs(const struct recording *recording, struct source *source, GError **error);
