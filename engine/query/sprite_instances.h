/* An atom that is drawn several times has several sprites, which share one verdict. */
#pragma once

#include "engine/explain/explanation.h"

struct sprite_instances {
    struct composed_frame *composed;
    sprite_id *first, *next;     /* for each sprite; the `next` chain ends with NO_SPRITE */
    sprite_id *primary_instance; /* the first instance that is not culled; otherwise the first instance */
};

struct sprite_instances sprite_instances_create(struct composed_frame *composed);
void sprite_instances_destroy(struct sprite_instances *instances);

struct verdict sprite_instances_get_verdict(const struct sprite_instances *instances, sprite_id sprite);

/* Every occluder of each of many overlapping sprites would take quadratic time and memory. */
enum { MAX_LISTED_OCCLUDERS = 48 };

/* Replaces the contents of `causes` with those that `why` reports for `sprite`. Some causes after the first may be
 * omitted, as attribute_subject describes for `max_occluders`. */
void sprite_instances_get_causes(const struct sprite_instances *instances, sprite_id sprite, size_t max_occluders,
                                 GArray *causes);
