/* Composes the atoms of a running project without their surroundings, so that their art can be checked: each type alone
 * and then worn, or the atoms that are off the screen. */
#pragma once

#include "engine/query/check/check.h"

/* Receives a frame, and for each of its sprites whether it is art of the sample that should be checked. */
typedef void sample_visitor(void *context, struct composed_frame *composed, const bool *selected_sprites);

/* Visits the samples of the type `path` and of its subtypes, in frames that it adds to `timeline`. Art that is hidden
 * in some directions only is not selected. Fails if no sample could be displayed. */
bool visit_type_samples(struct timeline *timeline, const char *path, sample_visitor *visit, void *context,
                        GError **error);
/* Visits the missing art of the atoms that are off the screen, on `level` or on every level if that is 0. Each icon and
 * state is selected once for a type. Does nothing unless the source of `timeline` is a running project. */
bool visit_missing_art(struct timeline *timeline, int level, sample_visitor *visit, void *context, GError **error);
