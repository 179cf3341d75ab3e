/* Finds the sprites that a subject covers, and those that dim or tint its visible pixels. */
#pragma once

#include "engine/explain/explanation.h"
#include "engine/explain/subject.h"

/* Fills explanation->occluded_sprites, and adds the notes about what dims or tints `subject`. */
void explanation_add_overlaps(struct explanation *explanation, const struct subject *subject);
