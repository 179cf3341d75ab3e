/* What-if edits in the terms of a BYOND project: its macros and its types. */
#pragma once

#include "engine/timeline/timeline.h"

/* Returns whether opening the source read DM code, to which `map_options` apply. */
bool timeline_has_project_code(const struct timeline *timeline);

/* Returns whether the atoms of `timeline` have type paths. */
bool hidden_types_are_supported(const struct timeline *timeline);

/* Returns the text of the edit that hides `names`: type paths and preset names, separated by commas. Fails if the
 * source has no types, or if its project lacks one of the paths. Free with g_free. */
char *hidden_types_format_edit(const struct timeline *timeline, const char *names, GError **error);
