/* Where a value was set. */
#pragma once

#include "engine/base/error.h"

enum origin_kind {
    ORIGIN_DEFAULT,
    ORIGIN_FILE,  /* on the object itself, in a scene or a map */
    ORIGIN_TYPE,  /* in DM source; `detail` is the type that set it */
    ORIGIN_EVENT, /* by the event of `frame` */
    /* `detail` is the full description: an `origin` key, or an AGI logic and offset. */
    ORIGIN_CUSTOM,
    ORIGIN_EDIT, /* by --set or in the debugger, unless `detail` names another option */
    ORIGIN_CODE, /* by running DM code; `detail` is the proc, or null */
};

/* A value for an origin's `frame`. A session's debug info omits the frame and line, so that many
 * frames can share it; world_get_origin asks the source to fill them in. */
enum { ORIGIN_DEFERRED = -1 };

/* Strings are interned, and the struct has no padding. The file is relative to the source's
 * directory. */
struct origin {
    struct source_location location;
    const char *detail;
    /* The name by which the value was written, or null. For an alpha that may have been meant as
     * a fraction of 1, that number. */
    const char *constant;
    /* For ORIGIN_CODE, the innermost frame of the call stack that set the value; the `stack` of a frame is its
     * caller. Frames are interned. Null if it is unknown, as in a recording. */
    const struct origin *stack;
    /* A list, linked by this field, of other lines that determine the value: the assignments that it passed through,
     * and the definitions of its constants. The `constant` of each describes its line. Interned, or null. */
    const struct origin *related;
    enum origin_kind kind;
    int32_t frame;
};

/* Appends the short form, for scripts: "room.yaml:14", "default", "--set". */
void origin_format_short(GString *out, const struct origin *origin);
/* Appends the human-readable form: "TABLE_LAYER, code/tables.dm:21, by /obj/table", "room.yaml:40,
 * at frame 10", "-HAT_LAYER, hats.dm:41 in /mob/proc/update_hat". */
void origin_format_long(GString *out, const struct origin *origin);
