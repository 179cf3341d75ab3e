/* Helpers for the fields of a scene or a recording that are not vars. `description` names the value
 * in error messages. */
#pragma once

#include "engine/base/document/document_value.h"

struct value_span {
    const struct document_value *items;
    uint32_t count;
};

/* Returns the items of a list. A null pointer or a null value has no items, and any other value is
 * a list of one. */
struct value_span value_to_span(const struct document_value *value);

bool value_key_equals(const struct document_value *key, const char *name);
/* Like document_value_lookup, but also returns null if the value is null. */
const struct document_value *value_find_non_null(const struct document_value *map, const char *key);
/* Returns the item of `map` at `key`, or else a null value with the location of `map`. */
struct document_value value_get_field(const struct document_value *map, const char *key);
/* Returns the key of `item` in `map`. */
const struct document_value *value_get_item_key(const struct document_value *map, const struct document_value *item);

/* Fails unless `value` is a map. A null value counts as an empty map. */
bool value_check_is_map(const struct document_value *value, const char *description, GError **error);

/* Stores the verbatim text of `value` in `text`. Fails if it is empty. */
bool value_parse_nonempty_text(const struct document_value *value, const char *description, const char **text,
                               GError **error);
bool value_parse_bounded_integer(const struct document_value *value, const char *description, int min_value,
                                 int max_value, int *number, GError **error);
