/* Parses YAML and JSON text into a tree of values. */
#pragma once

#include "engine/base/arena.h"
#include "engine/base/document/document_value.h"

/* Parses `text`, whose first character is at `start` and which has no byte order mark
 * (vfs_read_text removes it). Both parsers reject duplicate keys and nesting deeper than
 * LIMIT_NESTING, and return null on error. Empty YAML is a null value. Every value and key has a
 * line and column, and every key has text.
 * In YAML a plain scalar is VALUE_BARE, or VALUE_NULL if it is `~`, `null` or empty; a quoted or
 * block scalar is VALUE_TEXT; an alias shares its anchor's items and location. In JSON, true and
 * false are VALUE_BARE, and a number retains its source text. Only an empty YAML value and JSON's
 * null have no text. */
const struct document_value *document_parse_yaml(struct arena *arena, const char *text, size_t length,
                                                 struct source_location start, GError **error);
const struct document_value *document_parse_json(struct arena *arena, const char *text, size_t length,
                                                 struct source_location start, GError **error);
