/* Traces each icon of a subject through the render graph, and attributes its hidden pixels to
 * causes. */
#pragma once

#include "engine/explain/attribution/cause_accumulator.h"

/* Appends to `causes` the causes that hide pixels of `subject` or, if it has no pixels, the reason
 * that `primary_instance` has none. Unless `max_occluders` is SIZE_MAX, duplicate sprites at one position may be
 * omitted, and so may the icons that cover a subject of one icon, beyond that number in each render pass. The first
 * cause does not depend on `max_occluders`. */
void attribute_subject(const struct subject *subject, sprite_id primary_instance, size_t max_occluders, GArray *causes);
/* Returns the first cause that attribute_subject would append, or a cause of kind CAUSE_NONE. */
struct cause attribute_first_cause(const struct subject *subject, sprite_id primary_instance);

/* Returns the cause for sprite `id`, which the render list removed entirely. */
struct cause cause_from_removed_sprite(const struct render_list *list, sprite_id id);

/* Adds the later draw calls of the same render pass that cover or darken `placed`. For a subject of
 * many sprites, this is deferred until attribute_deferred_occlusion. */
void attribute_occlusion(struct cause_accumulator *accumulator, const struct placed_mask *placed);
void attribute_deferred_occlusion(struct cause_accumulator *accumulator);
/* Sets the origin of `cause` to the var that decided its comparison: the later sprite's, unless
 * only the earlier sprite's was set. */
void cause_set_sort_rule_origin(struct cause *cause, const struct render_list *list);
/* Adds the background and the earlier sprites against which `placed` failed the priority test. */
void attribute_priority(struct cause_accumulator *accumulator, const struct placed_mask *placed,
                        const struct mask *priority_failed);
