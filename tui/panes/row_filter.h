/* Selects the sprites that a table lists. A filter consists of space-separated terms. A sprite must
 * match one of the verdict terms and one of the `plane=N` terms, and its id, name or icon state
 * must contain every other term. A `!` prefix negates a term. */
#pragma once

#include "engine/explain/composed_frame.h"

struct row_filter;

struct row_filter *row_filter_create(const char *text, GError **error);
void row_filter_destroy(struct row_filter *filter);

const char *row_filter_get_text(const struct row_filter *filter);
bool row_filter_matches(const struct row_filter *filter, struct composed_frame *composed, sprite_id sprite);
