#include "tests/scale/workloads.h"

#define HERO_AND_ROOF                                                 \
    "{\"id\": \"hero\", \"x\": 100, \"y\": 100, \"icon\": \"box\"}, " \
    "{\"id\": \"roof\", \"x\": 100, \"y\": 100, \"icon\": \"box\", \"layer\": 9}"

enum { ATOM_COUNT = 100, LARGE_ATOM_COUNT = 1000 };

/* Does not close the `atoms` array. */
static void write_header(FILE *out, int frame_count, int atom_count, const char *vars)
{
    fprintf(out, "{" SCENE_START ", \"frames\": %d, \"atoms\": [" HERO_AND_ROOF, frame_count);
    for (int i = 0; i < atom_count; i++)
        fprintf(out, ", {\"id\": \"a%d\", \"x\": %d, \"y\": %d, \"icon\": \"dot\"%s}", i, compute_scatter_x(i),
                compute_scatter_y(i), vars);
}

static void write_motion(FILE *out, int size)
{
    write_header(out, size, LARGE_ATOM_COUNT,
                 ", \"velocity\": [1.5, 0.75], \"windows\": [\"game\"], \"on_attention\": \"bounce\"");
    fputs("]}\n", out);
}

static void write_move_event(FILE *out, int frame)
{
    fprintf(out, "{\"frame\": %d, \"set\": {\"a%d\": {\"x\": %d, \"alpha\": %d}}}", frame, frame % ATOM_COUNT,
            compute_scatter_x(frame), frame % 256);
}

/* Each spawned atom is deleted ten frames later. */
static void write_spawn_event(FILE *out, int frame)
{
    fprintf(out, "{\"frame\": %d, \"spawn\": {\"id\": \"s%d\", \"x\": %d, \"y\": 9, ", frame, frame,
            compute_scatter_x(frame));
    fputs("\"icon\": \"dot\"}", out);
    if (frame >= 10)
        fprintf(out, ", \"delete\": \"s%d\"", frame - 10);
    fputs("}", out);
}

static void write_fade_event(FILE *out, int frame)
{
    fprintf(out, "{\"frame\": %d, \"animate\": {\"id\": \"a%d\", \"time\": 150, ", frame, frame % ATOM_COUNT);
    fprintf(out, "\"to\": {\"alpha\": %d}}}", frame % 256);
}

static void write_scene(FILE *out, int size, void (*write_event)(FILE *, int frame))
{
    write_header(out, size, ATOM_COUNT, "");
    fputs("], events: [\n", out);
    for (int frame = 0; frame < size; frame++) {
        write_event(out, frame);
        fputs(",\n", out);
    }
    fputs("]}\n", out);
}

static void write_session(FILE *out, int size, int atom_count, void (*write_line)(FILE *, int frame))
{
    write_header(out, size, atom_count, "");
    fputs("]}\n", out);
    for (int frame = 0; frame < size; frame++) {
        write_line(out, frame);
        fputs("\n", out);
    }
}

static void write_frame_atoms(FILE *out, int frame, int atom_count)
{
    fprintf(out, "{\"frame\": %d, \"atoms\": [" HERO_AND_ROOF, frame);
    for (int i = 0; i < atom_count; i++)
        fprintf(out,
                ", {\"id\": \"a%d\", \"x\": %d, \"y\": %d, \"icon\": \"dot\", \"layer\": 4, "
                "\"origin\": \"main.lua:88\"}",
                i, (compute_scatter_x(i) + frame) % 640, compute_scatter_y(i));
    fputs("]}", out);
}

static void write_full_frame(FILE *out, int frame)
{
    write_frame_atoms(out, frame, ATOM_COUNT);
}

static void write_large_frame(FILE *out, int frame)
{
    write_frame_atoms(out, frame, LARGE_ATOM_COUNT);
}

static void write_events(FILE *out, int size)
{
    write_scene(out, size, write_move_event);
}

static void write_spawns(FILE *out, int size)
{
    write_scene(out, size, write_spawn_event);
}

static void write_animations(FILE *out, int size)
{
    write_scene(out, size, write_fade_event);
}

static void write_session_events(FILE *out, int size)
{
    write_session(out, size, ATOM_COUNT, write_move_event);
}

static void write_session_spawns(FILE *out, int size)
{
    write_session(out, size, ATOM_COUNT, write_spawn_event);
}

static void write_session_frames(FILE *out, int size)
{
    write_session(out, size, 0, write_full_frame);
}

static void write_session_large_frames(FILE *out, int size)
{
    write_session(out, size, 0, write_large_frame);
}

const struct workload TIME_WORKLOADS[] = {
    {"motion", "scene.yaml", 100, .write = write_motion, .is_long = true},
    {"events", "scene.yaml", 500, .write = write_events, .is_long = true},
    {"spawns", "scene.yaml", 500, .write = write_spawns, .is_long = true},
    {"animations", "scene.yaml", 500, .write = write_animations, .is_long = true},
    {"session-events", "run.session", 500, .write = write_session_events, .is_long = true},
    {"session-spawns", "run.session", 500, .write = write_session_spawns, .is_long = true},
    {"session-frames", "run.session", 50, .write = write_session_frames, .is_long = true},
    {"long-scene", "scene.yaml", 10000, .write = write_motion, .is_long = true, .is_seek_only = true},
    {"long-session", "run.session", 10000, .write = write_motion, .is_long = true, .is_seek_only = true},
    {"many-spawns", "scene.yaml", 10000, .write = write_spawns, .is_long = true, .is_seek_only = true},
    {"many-feed-spawns", "run.session", 10000, .write = write_session_spawns, .is_long = true, .is_seek_only = true},
    {"session-many-atoms", "run.session", 100, .write = write_session_large_frames, .is_long = true,
     .is_seek_only = true},
    {0},
};
