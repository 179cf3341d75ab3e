/* The common interface of everything that can be opened. */
#pragma once

#include "engine/source/input_log.h"
#include "engine/source/source_options.h"
#include "engine/world/edits.h"

/* The operations of a source whose frames arrive over time. */
struct stream_ops {
    /* Returns whether the last frame may still change, and more frames may follow. */
    bool (*is_streaming)(const struct source *source);
    /* While streaming: returns a descriptor that is readable whenever `read_more` has input. */
    int (*get_poll_fd)(const struct source *source);
    /* While streaming: reads more input, and lowers `first_changed_frame` to the first frame that
     * this changes. With `should_block`, blocks until input is available. After an error the source
     * keeps its frames and stops streaming. */
    bool (*read_more)(struct source *source, bool should_block, int *first_changed_frame, GError **error);
    /* Returns whether the input was too long to retain, and so cannot be recorded. */
    bool (*is_capture_truncated)(const struct source *source);
    /* Stores `text`, which says how `frame` differs from the game's own pixels, for a recording's answers. */
    void (*add_difference)(const struct source *source, int frame, const char *text);
};

/* The member of struct source_options, besides `map` and `feed`, that a source reads. */
enum source_option_group { OPTION_GROUP_NONE, OPTION_GROUP_ROUND, OPTION_GROUP_AGI, OPTION_GROUP_RUN };

struct source_ops {
    /* Frees the members that the source type adds to struct source. */
    void (*close)(struct source *source);
    /* The remaining operations are null for a single-frame source. Each updates `world`. */
    /* Resets to frame 0, with the current edits. */
    bool (*rewind)(struct source *source, GError **error);
    bool (*step)(struct source *source, GError **error);
    /* `save` returns a snapshot of all the state that stepping changes, and `restore` restores one.
     * The source must outlive the snapshot. */
    GBytes *(*save)(const struct source *source);
    void (*restore)(struct source *source, GBytes *snapshot);
    /* Seeks to any frame. Replaces rewind, step, save and restore for a source that stores its own
     * history. */
    bool (*seek)(struct source *source, int frame, GError **error);

    /* The remaining operations are optional. */
    /* Steps once, then skips at no cost the following steps that would change nothing, up to the
     * given frame. */
    void (*skip_idle_frames)(struct source *source, int last_frame);
    /* With `is_limited`, a frame that shows a whole level only because its viewer is absent shows
     * a region of a viewer's size instead. Recordings are made and verified in this mode. */
    void (*limit_view)(struct source *source, bool is_limited);
    /* Returns the bytes that all snapshots use together, in addition to their own sizes. */
    size_t (*get_shared_snapshot_size)(const struct source *source);
    /* For frames of variable duration: returns the last frame at or before `time_ds`. */
    int (*get_frame_at_time)(const struct source *source, double time_ds);
    /* Returns whether `text` is a valid input log entry. A source without this operation accepts no
     * input. */
    bool (*check_input)(const struct source *source, const char *text, GError **error);
    /* Makes `level` the current level, for a source whose levels are checked one at a time. */
    bool (*set_level)(struct source *source, int level, GError **error);
    /* Returns a better frame to display first than `initial_frame`, below `frame_count`. */
    int (*find_initial_frame)(const struct source *source, int frame_count);
    /* Returns whether the source names the image at `path`, even if it has not read it. */
    bool (*references_image)(const struct source *source, const char *path);
    enum source_option_group option_group;
    const struct stream_ops *stream;
};

/* The frame_count of a source that runs for as long as it is stepped. */
enum { SOURCE_UNBOUNDED_FRAME_COUNT = INT32_MAX };

/* The first member of each source type's struct. */
struct source {
    const struct source_ops *ops;
    char *path;      /* as the user specified it */
    char *directory; /* the base directory of the file names in origins */
    /* The file of a static map, relative to `directory`; null for other sources. */
    const char *map_file_name;
    struct vfs *vfs; /* from the options; read every file through it */
    struct intern_pool *pool;
    struct icon_cache *icons;
    struct warnings *warnings;
    struct edits *edits;         /* a step applies the edits that affect it */
    struct input_log *input_log; /* a step consumes the entries of the frame that it produces */
    struct world world;          /* the current frame, without the edits */
    int frame_count;             /* increases for a live feed */
    int initial_frame;           /* the debugger's default start frame */
    double frame_duration_ds;    /* for frames of constant duration; 1 by default */
    int level, level_count;      /* 0 for a source without levels */
    bool is_built_in;            /* `path` is only a name, even if a file with that name exists */
};

/* Opens `path` with the reader that the path selects, and leaves the source at frame 0. Fails for a
 * recording, which timeline_open reads. */
struct source *source_open(const char *path, const struct source_options *options, GError **error);

/* A recording of which only the first line has been read. */
struct recording_header {
    struct jsonl_reader *reader;
    const struct document_value *map;
};

/* Like source_open, but for a recording fills `header` and returns null without an error. The
 * caller then owns `header->reader`; a pipe could not be opened a second time. */
struct source *source_open_or_detect_recording(const char *path, const struct source_options *options,
                                               struct recording_header *header, GError **error);
/* Returns whether `path` is "-", or ends in .session, .jsonl or .ndjson and perhaps .gz or .xz. */
bool is_session_path(const char *path);

/* Opens the scene in `text`. `path` names it in errors, and is the base for its relative paths. */
struct source *source_open_text(const char *path, const char *text, size_t length, GError **error);
/* Returns the path of the project file in or above `directory`, or null. Free with g_free. */
char *source_find_project(const char *directory);
/* Returns the absolute paths of the maps that belong to the project at `path`, or null if its code
 * cannot be read. `open_map` is an open map of the project, whose code is reused, or null. */
GPtrArray *source_list_project_maps(const char *path, const struct source *open_map,
                                    const struct source_options *options);

/* Fails if `source` is a static map whose project has no atom type `path`. */
bool source_check_type(const struct source *source, const char *path, GError **error);

void source_close(struct source *source);

/* Returns whether the last frame of `source` may still change, and more frames may follow. */
bool source_is_streaming(const struct source *source);
/* Returns a descriptor that is readable whenever `source` has input, or -1 unless it is
 * streaming. */
int source_get_poll_fd(const struct source *source);

/* Validates the entries of `list`, which is null or of the form FRAME:ENTRY,..., and adds them to the input log of
 * `source`. Frame 0 means frame 1. An entry may contain commas. */
bool source_add_input_list(struct source *source, const char *list, GError **error);
/* Parses the X,Y at the start of `text`, as in the entry click=X,Y. Returns the remaining text, which is empty or
 * starts with a comma, or null on failure. */
const char *source_parse_input_point(const char *text, struct point *point);

/* Returns whether writing to `path` would overwrite a file that `source` is read from. */
bool source_uses_file(const struct source *source, const char *path);

/* For readers: allocates `size` zeroed bytes that begin with a single-frame source with default
 * settings, and initializes its intern pool, icons, warnings, edits and world.vars. */
struct source *source_create(size_t size, const struct source_ops *ops, const char *path, const char *directory,
                             struct vfs *vfs);
