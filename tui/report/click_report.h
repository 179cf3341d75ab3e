/* Reports which atom a click at one pixel reaches, as text and as JSON. */
#pragma once

#include "engine/explain/composed_frame.h"
#include "tui/report/text/text_document.h"

#include <jansson.h>

/* Both functions test `pixel`, which must be inside the area of `composed`. They return a new
 * document or JSON reference. The document is empty for a source without `mouse_opacity`. */
struct text_document *click_report_create_document(const struct composed_frame *composed, struct point pixel,
                                                   enum charset charset);
json_t *click_report_create_json(const struct composed_frame *composed, struct point pixel);
