/* Reports the relative draw order of two sprites, as text and as JSON. */
#pragma once

#include "engine/explain/order_comparison.h"
#include "tui/report/text/text_document.h"

#include <jansson.h>

/* Returns a new document. The sprite ids of its lines refer to the composed frame of
 * `comparison`. */
struct text_document *order_report_create_document(const struct order_comparison *comparison, enum charset charset);
/* Returns a new JSON reference. */
json_t *order_report_create_json(const struct order_comparison *comparison);
