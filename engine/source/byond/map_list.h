/* The maps of a project. */
#pragma once

#include "engine/source/byond/project.h"

/* Returns absolute paths: first the maps that the code includes, in source order, then by name the
 * other maps under the project directory, which a game may load at run time. Free with
 * g_ptr_array_unref. */
GPtrArray *map_list_create(const struct dm_project *project);

/* Like map_list_create, but omits the maps that the code does not include and that have a .dme
 * nearer to them. */
GPtrArray *map_list_create_own(const struct dm_project *project);

/* Returns the path of the first map if `name` is null. Otherwise returns the map whose path ends
 * with `name`, case-insensitively and with or without the extension, or else the map whose path
 * contains `name`. Free with g_free. */
char *map_list_choose(const struct dm_project *project, const char *name, GError **error);
