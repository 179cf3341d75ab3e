/* One run of a project, from its start-up to the last tick that has been needed. */
#pragma once

#include "engine/source/byond/runtime/frames/frame_log.h"
#include "engine/source/byond/runtime/map/map_loader.h"
#include "engine/source/byond/runtime/preset/preset.h"

/* Statements to run after login. */
struct startup_script {
    char *text;
    const char *file; /* its name in locations; interned */
};

/* What every run of a project starts from. */
struct run_config {
    struct source *source;
    struct dm_program *program;
    struct compiled_maps *maps;
    GArray *scripts;       /* struct startup_script */
    struct preset *preset; /* or null */
    char *hook_arguments;  /* the DM argument list of the preset's hooks */
    struct open_context context;
    uint32_t seed;
    /* If a limit stops a preset's start-up, that is a warning, and frame 0 has the atoms that exist. */
    bool shows_partial_startup;
};

struct project_run {
    struct runtime runtime;
    const struct run_config *config;
    struct dm_files *files;
    struct map_loader *map_loader;
    GPtrArray *unfinished_scripts;    /* struct dm_script, whose variables may still change */
    struct input_log *consumed_input; /* of the logged frames */
    GError *eval_error;               /* of an `eval=` entry of the last tick that did not compile; or null */
    double max_instructions;          /* until `has_logged_in` */
    int startup_tick_count;
    bool has_logged_in;
    bool is_interrupted;
};

/* The modules whose preludes the program must be loaded with; null-terminated. */
extern const struct dm_module *const RUNTIME_MODULES[];

/* Borrows `config`. It runs no DM code. */
struct project_run *project_run_create(const struct run_config *config);
void project_run_destroy(struct project_run *run);
/* Performs start-up, and logs frame 0. */
bool project_run_start(struct project_run *run, GError **error);
/* Runs one tick with `input`, and logs it as the next frame. `world` must show the frame before it. */
bool project_run_advance(struct project_run *run, const struct world *world, struct input_span input, GError **error);
/* Implements source_ops.check_input. */
bool project_run_check_input(const struct run_config *config, const char *text, GError **error);
