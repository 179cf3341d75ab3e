/* Accumulates the causes of one subject, each with the pixels that it hides. */
#pragma once

#include "engine/explain/attribution/overlap_scan.h"
#include "engine/explain/coverage/traced_pixels.h"
#include "engine/explain/explanation.h"

struct cause_accumulator {
    const struct subject *subject;
    GPtrArray *entries;
    GHashTable *entries_by_cause;
    size_t max_occluders; /* as in attribute_subject */
    size_t test_count;    /* draw calls tested as occluders so far */
    /* The placed masks whose occluders are still to be found, or null. */
    struct overlap_scan *deferred_scan;
    struct sparse_mask priority_failed; /* in the consecutive draw calls up to `last_tested` */
    struct traced_pixels traced;
    draw_call_id last_tested;
    sprite_id current_sprite; /* the subject's sprite that is being traced */
    sprite_id offset_relay;   /* the last relay on the traced path that moves its plane, or NO_SPRITE */
    /* A cause that is only added while this is set accounts for just the pixels that have no other cause. */
    bool is_path_secondary;
    /* The traced pixels that a filter reads as a map, on the screen, and the first such filter. */
    struct sparse_mask map_pixels;
    struct cause map_cause;
};

void cause_accumulator_init(struct cause_accumulator *accumulator, const struct subject *subject, size_t max_occluders);
/* Appends to `causes` those that account for hidden pixels, by descending pixel count and then in
 * draw order. Frees the contents of `accumulator`. */
void cause_accumulator_finish(struct cause_accumulator *accumulator, GArray *causes);

/* Returns a cause of `kind` with no sprite and no var set. */
struct cause cause_from_kind(enum cause_kind kind);
/* Sets the `var`, `defining_sprite` and `origin` of `cause` from where `var` of `sprite` was
 * declared. */
void cause_set_origin(struct cause *cause, const struct render_list *list, sprite_id sprite, enum var var);

/* Attributes `mask`, in the coordinates of a pass, to `cause`. If the cause is new, returns it for
 * the caller to fill in the details; otherwise returns null. */
struct cause *cause_accumulator_add(struct cause_accumulator *accumulator, const struct cause *cause,
                                    render_pass_id pass_id, const struct mask *mask);
