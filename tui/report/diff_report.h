/* Reports the result of `diff`, as text and as JSON. */
#pragma once

#include "engine/query/diff/diff.h"
#include "tui/report/text/text_document.h"

#include <jansson.h>

/* Returns a new document with a sentence for each difference and its reasons indented below it. For
 * a `diff` from diff_create_for_sprite, it describes the changes of one sprite. The lines have
 * origins but no sprite ids. */
struct text_document *diff_report_create_document(const struct diff *diff, enum charset charset);
/* Returns a new document that describes one `difference` and its reasons. */
struct text_document *diff_report_describe_difference(const struct difference *difference, enum charset charset);

/* Returns a new JSON array. */
json_t *diff_report_create_json(const struct diff *diff);
