/* A list of atom ids that changes from frame to frame, stored as differences. An item of a
 * difference is [index, count] for a run that is copied from the previous list, or else an id, less
 * the last id that was given in that way. */
#pragma once

#include "engine/world/world.h"

#include <jansson.h>

/* Returns the difference from `previous` to `ids`, which are arrays of atom_id. */
json_t *id_list_encode(const GArray *previous, const GArray *ids);
/* Orders two atom_ids, for sorting. */
int id_list_compare_ids(const void *first, const void *second);

/* The list of each frame, from 0. */
struct id_list_history;

struct id_list_history *id_list_history_create(void);
void id_list_history_destroy(struct id_list_history *history);
/* Reads the `difference` of the next frame. */
bool id_list_history_append(struct id_list_history *history, const struct document_value *difference, GError **error);
/* Returns the atom_ids of `frame`, valid until the next call. */
const GArray *id_list_history_get(struct id_list_history *history, int frame);
