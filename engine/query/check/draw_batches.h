/* Engines draw tiles, particles and list rows in loops, and leave it to the renderer to discard those that are off the
 * screen or covered. The sprites of one loop are recognized by their `origin` key and their art. */
#pragma once

#include "engine/query/sprite_instances.h"

/* Returns the number of visible sprites in each batch, for draw_batches_is_routine. */
GHashTable *draw_batches_find_visible(const struct sprite_instances *instances);

/* Returns whether it is normal that `cause` hides `sprite`: other sprites of its batch are in `visible_batches`, or it
 * is the first draw and fills the screen. */
bool draw_batches_is_routine(GHashTable *visible_batches, const struct render_list *list, sprite_id sprite,
                             enum cause_kind cause);

/* Returns a key that is equal for the hidden sprites that are reported as one finding. Free with g_free. */
char *draw_batches_format_group_key(const struct render_list *list, sprite_id sprite, enum cause_kind cause);
