/* Finds the maps that cannot look different in two versions of a project, without opening them. */
#pragma once

#include "engine/base/autoptr.h"
#include "engine/source/source.h"

struct project_diff;

/* `before` and `after` are static maps, one of each version. They may be closed before the result. */
struct project_diff *project_diff_create(const struct source *before, const struct source *after);
void project_diff_destroy(struct project_diff *diff);
DEFINE_AUTOPTR(project_diff, project_diff_destroy)

/* Returns false only if both versions agree on every type, icon and constant that a map uses. `name` is the path of the
 * map from the project directory, and the map has the same text in both versions. */
bool project_diff_may_affect_map(struct project_diff *diff, const char *name);
