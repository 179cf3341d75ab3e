/* The notes that accompany an explanation's causes: unexpected behavior, and the unverified rules
 * that it depends on. */
#pragma once

#include "engine/explain/explanation.h"
#include "engine/explain/subject.h"

/* Adds `note`, unless it is a duplicate or the limit for its kind is reached. */
void explanation_add_note(struct explanation *explanation, struct note note);
void explanation_collect_notes(struct explanation *explanation, const struct subject *subject);
/* Returns whether sprite `id` falls back to the only state of an icon that code generated, as that code intends. */
bool is_generated_fallback(const struct render_list *list, sprite_id id);
/* Returns whether sprite `id` draws the unnamed state of an icon file because its named state is missing. */
bool is_unintended_fallback(const struct render_list *list, sprite_id id);
