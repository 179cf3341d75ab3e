/* A BYOND map as a source, with its types read from the project's DM code. */
#pragma once

#include "engine/source/byond/project.h"

struct source *map_open(const char *path, const struct source_options *options, GError **error);
/* Opens the map that `options` names in the .dme at `path`, or its first map. */
struct source *map_open_project(const char *path, const struct source_options *options, GError **error);
/* Opens the generated map `text` in `project`, which has a .dme. */
struct source *map_open_text(struct dm_project *project, const char *text, GError **error);

/* Returns the project of `source`, or null if `source` is not a map. */
struct dm_project *map_get_project(const struct source *source);
