/* The options for opening a source. Zero is the default of every member. */
#pragma once

#include "engine/world/settings.h"

struct source;
struct vfs;

/* The environment in which a source is read. It does not affect the frames. */
struct open_context {
    /* The reader opens every file through this; null is the real file system. */
    struct vfs *vfs;
    /* An open source. If it has the same project, the two sources share its code, intern pool,
     * icons and warnings, and nothing is read twice. They may be closed in either order. */
    const struct source *shared_project_source;
    /* Called for each file of a long load, and with a null `file` at the end. `fraction` is the
     * part completed, from 0 to 1. */
    void (*on_progress)(void *context, const char *file, double fraction);
    void *progress_context;
    /* Polled while a project's code runs. Returning true ends the run with an error. */
    bool (*should_interrupt)(void *context);
    void *interrupt_context;
};

struct integer_option {
    bool is_set;
    int value;
};

struct tile_option {
    bool is_set;
    struct point tile;
    int radius; /* only for OPTION_TYPE_REGION */
};

struct map_options {
    const char *project;
    const char *name;     /* selects one of a .dme's maps */
    char *const *defines; /* NAME or NAME=VALUE, null-terminated */
    /* Lines of NAME=VALUE that replace the values of #define. The last line for a name applies. May be null. */
    const char *macro_overrides;
    bool areas;
};

/* The part of a map or a round that is on the screen. */
struct view_options {
    int level;
    struct tile_option around;
    struct tile_option eye; /* centers a round's viewport; the eye itself is an edit */
    bool editor;
};

struct round_options {
    const char *icons, *viewer, *masters;
};

struct agi_options {
    struct integer_option room, picture;
    const char *sound; /* "on", "off" or null */
    /* As in a version 1 recording: sounds end at once, and AGI256 bitmaps are not drawn. */
    bool uses_version_1_rules;
};

/* Each array is null-terminated, or null. Either implies `is_requested`. */
struct run_options {
    char *const *evals;   /* DM statements */
    char *const *scripts; /* the paths of files of DM statements, which run before `evals` */
    bool is_requested;
};

struct scene_options {
    bool omits_absent_atoms; /* from the frames in which there are very many */
};

/* The debugger retains this much of a feed's text, in case a recording is started later. */
enum { SESSION_MAX_CAPTURED_BYTES = 64 << 20 };

struct feed_options {
    bool as_session; /* open as a session regardless of the file name */
    bool follow;     /* the file is still being written; implies `is_live` */
    bool is_live;    /* open as soon as the first line is read, and stream from there */
    /* While opening, discard the captured text if it exceeds SESSION_MAX_CAPTURED_BYTES. */
    bool limits_capture;
    bool is_capture;       /* from the capture library, so its image files never change, and its memory is limited */
    bool uses_byond_rules; /* if the first line has no `rules`, as in a version 1 recording */
};

struct source_options {
    struct open_context context;
    struct map_options map;
    struct view_options view;
    struct round_options round;
    struct agi_options agi;
    struct run_options run;
    struct scene_options scene;
    struct feed_options feed;
    const char *keys; /* the input of an AGI game or a running project: FRAME:ENTRY,... */
    struct integer_option seed;
    int branch; /* one-based index of a recording's branch; 0 is the last */
};

/* The sources to which an option applies. Bits from 15 up are left to the front end. */
enum {
    OPTIONS_COMMON = 1 << 0,
    OPTIONS_MAP = 1 << 1,
    OPTIONS_LEVEL = 1 << 2, /* maps and rounds */
    OPTIONS_ROUND = 1 << 3,
    OPTIONS_AGI = 1 << 4,
    OPTIONS_FEED = 1 << 5,
    OPTIONS_RECORDING = 1 << 6,
    OPTIONS_RUN = 1 << 7,
    OPTIONS_INPUT = 1 << 8, /* AGI games and running projects */
};

/* The type of the member that stores an option. */
enum option_type {
    OPTION_TYPE_NONE,             /* no member */
    OPTION_TYPE_FLAG,             /* bool */
    OPTION_TYPE_INTEGER,          /* int */
    OPTION_TYPE_OPTIONAL_INTEGER, /* struct integer_option */
    OPTION_TYPE_TILE,             /* struct tile_option, without a radius */
    OPTION_TYPE_REGION,           /* struct tile_option */
    OPTION_TYPE_TEXT,             /* const char * */
    OPTION_TYPE_PATH,             /* const char * */
    OPTION_TYPE_TEXT_LIST,        /* char *const *, null-terminated */
};

enum option_recording {
    OPTION_NOT_RECORDED,
    OPTION_RECORDED,
    /* Recorded, and selects the atoms, so that a recording of resolved frames rejects a change. */
    OPTION_RECORDED_FIXED,
};

struct option_spec {
    const char *name; /* on the command line, and the key in a recording */
    char short_name;
    unsigned set;            /* one OPTIONS_ bit */
    const char *placeholder; /* null for a flag; shells complete FILE and DIR */
    const char *summary;
    const char *choices; /* the accepted values, as "a, b or c"; or null */
    size_t offset;       /* of the member */
    enum option_type type;
    int min_value, max_value; /* of an integer or a radius */
    enum option_recording recording;
};

enum { SOURCE_OPTION_COUNT = 21 };

/* The command-line options that set members of struct source_options, in --help order. Parsing,
 * help, completion and recording all derive from these rows. */
extern const struct option_spec SOURCE_OPTION_SPECS[SOURCE_OPTION_COUNT];
