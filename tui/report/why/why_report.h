/* Reports the result of `why`, as text and as JSON. */
#pragma once

#include "engine/explain/explanation.h"
#include "engine/query/fix/fix.h"
#include "tui/report/text/text_document.h"

#include <jansson.h>

/* Returns a new document with the verdict, each cause with its reasons, `fixes` (which may be null)
 * and the notes. Causes after the first `max_causes` are only counted. The sprite ids of the lines
 * refer to the composed frame of `explanation`; render_list_get_path and render_list_find_sprite
 * map an id to another frame. */
struct text_document *why_create_document(const struct explanation *explanation, const struct fix_list *fixes,
                                          guint max_causes, enum charset charset);

/* Returns a new JSON reference. */
json_t *why_create_json(const struct explanation *explanation);
