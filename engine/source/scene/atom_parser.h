/* Parses atoms and appearances: complete declarations, and changes to them. */
#pragma once

#include "engine/source/scene/scene_parser.h"

/* Parses the list under `atoms` or `spawn`. `list` may be null, and must have passed
 * limit_checker_check_values. */
bool scene_parse_roots(struct scene_parser *parser, const struct document_value *list, GError **error);

struct declared_root {
    const char *id;
    struct sim_event put_change; /* as passed to scene_parser_put_atom */
    bool has_number;             /* set explicitly, rather than from its index in the list */
};

/* Parses one entry of an `atoms` or `spawn` list into `root`. */
bool scene_parse_root(struct scene_parser *parser, const struct document_value *map, struct declared_root *root,
                      GError **error);

/* Sets the vars in `map` on the appearance at `path` in the parser's current state. `name` is how
 * the event referred to it. */
bool scene_parse_set_vars(struct scene_parser *parser, const struct appearance_path *path, const char *name,
                          const struct document_value *map, GError **error);
