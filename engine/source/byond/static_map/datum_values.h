/* Reads the types other than atoms that affect a map's rendering: /particles and /client. */
#pragma once

#include "engine/source/byond/static_map/atom_index.h"

/* If `text` is an expression such as `new /particles/smoke`, returns the vars of that type as a
 * value for the `particles` var. Otherwise returns null. */
const struct document_value *datum_read_particles(struct static_map *map, const char *text);

/* Sets the viewer's style sheet from the `script` of /client. */
void datum_read_client(struct static_map *map);
