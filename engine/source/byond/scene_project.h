/* The types and constants of a BYOND project, for a scene. */
#pragma once

#include "engine/source/source.h"

struct scene_project;

/* Reads the .dme at `path`, and gives its icons, constants and map format to `scene`, which must be newly created. */
struct scene_project *scene_project_open(struct source *scene, const char *path, const struct source_options *options,
                                         GError **error);
/* Call it as the scene closes. */
void scene_project_close(struct scene_project *project);

/* An atom as its type declares it. */
struct type_template {
    const char *path; /* interned */
    struct atom atom;
    struct origin origins[VAR_COUNT]; /* of the appearance vars; their files are relative to the scene */
};

/* Returns the template of the type `path`, which is owned by `project`. Fails at `location` if there is none. */
const struct type_template *scene_project_get_type(struct scene_project *project, const char *path,
                                                   struct source_location location, GError **error);
