/* The notes about masks: what a subject does as a mask, and which masks alter it. */
#pragma once

#include "engine/explain/explanation.h"
#include "engine/explain/subject.h"

/* Adds the notes NOTE_MASK and NOTE_MASKED_BY. */
void explanation_add_mask_notes(struct explanation *explanation, const struct subject *subject);
