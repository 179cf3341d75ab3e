/* Parses the sections of a scene that contain settings: `screen`, `map`, `viewer`, `windows` and
 * `gravity`. */
#pragma once

#include "engine/source/scene/scene_parser.h"

bool scene_is_section_key(const struct document_value *key);
/* Returns true if `value` has the form of the section `key`. This disambiguates an atom whose id is
 * a section name, such as `map`. */
bool scene_is_section_value(const struct document_value *key, const struct document_value *value);

/* Parses the sections of the scene `root`, and its key `rules`, which is short for `map.rules` and defaults to the
 * parser's current rules. */
bool scene_parse_settings(struct scene_parser *parser, const struct document_value *root, GError **error);

/* Returns the viewer's var that corresponds to the appearance's `var` in
 * settings_get_viewer_appearance, or VAR_NONE. */
enum var scene_find_viewer_var(enum var var);
/* Makes the parser's settings take effect from its current frame on. */
void scene_commit_settings(struct scene_parser *parser);

/* Applies the section to the parser's settings, from its current frame on. */
bool scene_parse_section(struct scene_parser *parser, const struct document_value *key,
                         const struct document_value *value, GError **error);
