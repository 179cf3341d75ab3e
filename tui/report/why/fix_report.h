/* Reports the fixes of `why`, as text and as JSON. */
#pragma once

#include "engine/query/fix/fix.h"
#include "tui/report/text/text_document.h"

#include <jansson.h>

/* Appends a line for each fix to `document`, numbered from 1. A line's origin is that of the fix's
 * first edit. `explanation` is the one that `fixes` were found for. */
void fix_report_append_lines(struct text_document *document, const struct explanation *explanation,
                             const struct fix_list *fixes);

/* Returns a new JSON array. */
json_t *fix_report_create_json(const struct fix_list *fixes);
