/* Groups the changes of one or more maps by type and by the line that changed, and reports each group once. */
#pragma once

#include "engine/query/diff/diff.h"
#include "engine/source/atom_changes.h"
#include "tui/report/text/text_document.h"

#include <jansson.h>

struct change_groups;

/* With `names_maps`, each group says which maps it is in. `revision`, which is borrowed and may be null, prefixes the
 * locations in the earlier version. */
struct change_groups *change_groups_create(enum charset charset, bool names_maps, const char *revision);
void change_groups_destroy(struct change_groups *groups);
DEFINE_AUTOPTR(change_groups, change_groups_destroy)

/* These two copy what they need. `map` is the display path of the map, and every location has a display path. */
void change_groups_add_atoms(struct change_groups *groups, const struct atom_change *change, const char *map);
/* `location` is the line to annotate. With `is_from_code`, differences are grouped regardless of their types. */
void change_groups_add_difference(struct change_groups *groups, const struct difference *difference,
                                  struct source_location location, bool is_from_code, const char *map);

bool change_groups_is_empty(const struct change_groups *groups);

/* Takes ownership of `document`. `title` is "atom" or "visibility", and `location` is in the later version. */
typedef void change_group_visitor(void *context, const char *title, struct source_location location,
                                  struct text_document *document);

/* Visits the groups of atoms, sorted by type, and then those of differences. With `has_headings`, the first group of
 * each type has a heading and each line has its location; otherwise each group stands alone. Call it at most once. */
void change_groups_visit(struct change_groups *groups, bool has_headings, change_group_visitor *visit, void *context);
/* Appends each group of atoms to the JSON `array`. */
void change_groups_encode_atoms(struct change_groups *groups, json_t *array);
