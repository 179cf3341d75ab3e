/* Generators of inputs of any size. Each workload scales one dimension of a source. */
#pragma once

#include <glib.h>
#include <stdio.h>

struct workload {
    const char *name;
    const char *file_name; /* of the generated source */
    int base_size;
    /* The size is the frame count, and the last frame is the one inspected. */
    bool is_long;
    bool has_missing_icons; /* so that a `find` without a match is inconclusive, and exits with 2 */
    bool is_seek_only;      /* too long to inspect every frame */
    /* Writes the source to `out`, and any files that it depends on to the working directory. */
    void (*write)(FILE *out, int size);
    /* Replaces `write` for an AGI game. */
    void (*write_game)(const char *directory, int size);
    /* Adds the options to pass to every batch command; may be null. */
    void (*add_options)(GStrvBuilder *options, int size);
};

/* The number of frames inspected in a workload without `is_long`. */
enum { SHORT_FRAME_COUNT = 20 };

/* Every source except an AGI game has sprites with these two names. */
#define SUBJECT "hero"
#define OTHER_SPRITE "roof"

/* A workload at a specific size, written to the working directory. */
struct workload_instance {
    const struct workload *workload;
    int size;
};

static inline const char *workload_get_subject(const struct workload_instance *instance)
{
    return instance->workload->write_game ? "ego" : SUBJECT;
}

static inline const char *workload_get_other_sprite(const struct workload_instance *instance)
{
    return instance->workload->write_game ? "o1" : OTHER_SPRITE;
}

/* Returns the last frame to inspect. An AGI game has no end, and is run up to this frame. */
static inline int workload_get_last_frame(const struct workload_instance *instance)
{
    return (instance->workload->is_long ? instance->size : SHORT_FRAME_COUNT) - 1;
}

/* Each array is terminated by an entry with a null name. */
extern const struct workload SCENE_WORKLOADS[], TIME_WORKLOADS[], MAP_WORKLOADS[], AGI_WORKLOADS[], ROUND_WORKLOADS[];

/* The keys that scenes share: the screen and the icons `box`, `dot` and `ring`. The text is JSON
 * without its braces. */
#define SCENE_START                                               \
    "\"screen\": {\"width\": 640, \"height\": 480}, \"icons\": {" \
    "\"box\": {\"size\": [32, 32], \"fill\": \"#aa5500\"}, "      \
    "\"dot\": {\"size\": [4, 4], \"fill\": \"#55aaff\"}, "        \
    "\"ring\": {\"palette\": {\"y\": \"#ffd75f\"}, \"pixels\": [\"yyyy\", \"y..y\", \"yyyy\"]}}"

/* Return pseudo-random coordinates distributed over the screen. */
static inline int compute_scatter_x(int index)
{
    return (int)(index * 7919LL % 631);
}

static inline int compute_scatter_y(int index)
{
    return 4 + (int)(index * 104729LL % 467);
}
