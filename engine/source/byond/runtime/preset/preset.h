/* A preset: the macros and the DM code that start one family of codebases. docs/ss13.md describes its files. */
#pragma once

#include "engine/base/rect.h"
#include "engine/dm/load.h"

/* The procs with which `check --types` displays a type. */
extern const struct dm_prelude SAMPLE_PRELUDE;

struct preset {
    char **defines, **ignored_macros; /* null-terminated */
    /* These are null-terminated too. `traced_vars` has the last name of each of `blocker_vars`, such as "limbs.blocks".
     */
    char **blocker_vars, **traced_vars;
    char *ignore_preset;    /* of `check`, or null */
    char *blocker_advice;   /* or null */
    struct dm_prelude code; /* loaded after the project; its name is static */
    char *code_text;        /* owns `code.text` */
};

/* Sets `preset` to the one that applies to the project at `project_path`, or to null if none does. Files beside
 * the project replace the built-in ones. Returns false if one of those is invalid. */
bool preset_find(struct vfs *vfs, const char *project_path, struct preset **preset, GError **error);
/* Accepts null. */
void preset_destroy(struct preset *preset);
/* Returns the defines of `preset`, which may be null, except those that the null-terminated `user_defines` name,
 * followed by `user_defines`. Free with g_strfreev. */
char **preset_merge_defines(const struct preset *preset, char *const *user_defines);
/* Returns the DM argument list of a preset's hooks. `map_path` may be null. Free with g_free. */
char *preset_format_arguments(const char *map_path, struct point tile, int level);
