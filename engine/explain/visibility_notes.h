/* The notes about a subject that is not hidden: why it can be seen, or that it has no effect. */
#pragma once

#include "engine/explain/explanation.h"
#include "engine/explain/subject.h"

/* Requires the notes of explanation_add_overlaps. */
void explanation_add_visibility_notes(struct explanation *explanation, const struct subject *subject);
