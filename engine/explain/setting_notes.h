/* The notes that name a setting which decided how a subject, or what hides it, is drawn. */
#pragma once

#include "engine/explain/explanation.h"
#include "engine/explain/subject.h"

/* Adds NOTE_RELAY_OFFSET for each relay that moves the plane of `subject`, or of one of its masks. */
void explanation_add_relay_notes(struct explanation *explanation, const struct subject *subject);
/* Adds the notes about flags, colors, animations and icons. Requires the causes and the mask
 * notes. */
void explanation_add_setting_notes(struct explanation *explanation, const struct subject *subject);
