/* Opens the source that the command line names, at the requested frame and with the requested
 * edits. */
#pragma once

#include "engine/timeline/timeline.h"
#include "tui/commands/command_options.h"

/* Returns true if `path` means the built-in tour: it is null, or it is "tour" and no such file
 * exists. */
bool is_tour_path(const char *path);

enum open_mode {
    OPEN_MODE_DEFAULT,
    OPEN_MODE_FRAME,   /* reads a very long feed only as far as the requested frame */
    OPEN_MODE_SESSION, /* opens a session regardless of the file name */
    OPEN_MODE_RECORD,  /* captures the source's files, and reads a feed incrementally */
    OPEN_MODE_DEBUG,   /* like OPEN_MODE_RECORD, but reads a short feed completely */
};

/* Configures the source options for `mode`. options_release frees what it allocates. */
void prepare_source_options(struct command_options *options, const char *path, enum open_mode mode);

/* Opens `path` at --frame or --at, and applies --set, --hide and --preset. `error` must not be null. */
struct timeline *open_timeline(const char *path, const struct command_options *options, GError **error);

/* Returns the number of levels to process; 0 if the source cannot change level or --level selects
 * one. */
int get_level_count(const struct timeline *timeline, const struct command_options *options);
/* Makes `level` current. A `level` of 0 means the current level. */
bool select_level(struct timeline *timeline, int level, GError **error);
/* Adds a load problem if the source is a recording of one level of a map that has several, unless
 * --level selects that level. */
void report_unrecorded_levels(const struct timeline *timeline, const struct command_options *options);
