/* An untyped value parsed from YAML, JSON, DM or the command line, before conversion to a var's
 * type. */
#pragma once

#include "engine/base/error.h"

enum document_value_kind {
    VALUE_NULL,
    VALUE_NUMBER,
    VALUE_TEXT,
    VALUE_BARE,     /* unquoted: text, a boolean or an expression, depending on the var */
    VALUE_RESOURCE, /* DM's 'file' */
    VALUE_PATH,     /* DM's /type/path */
    VALUE_LIST,
    VALUE_MAP,
};

/* Immutable, and owned by the arena that it was parsed into. Subtrees may be shared. */
struct document_value {
    enum document_value_kind kind;
    uint32_t count; /* the number of items */
    double number;
    const char *text;                   /* also set for a number or null that was parsed from text */
    const struct document_value *items; /* lists and maps */
    const struct document_value *keys;  /* maps: one for each item */
    struct source_location location;
};

/* Returns the item of `map` whose key matches `key` case-insensitively, or null. */
const struct document_value *document_value_lookup(const struct document_value *map, const char *key);

/* Rejects a key of `map` that is not in the null-terminated `known_keys`, suggesting the nearest
 * one, and rejects case-insensitive duplicates. `map_description` identifies the map in the error
 * message. */
bool document_value_check_keys(const struct document_value *map, const char *const *known_keys,
                               const char *map_description, GError **error);

/* Appends `value` to `out` on one line, in a form that `--set` can parse. */
void document_value_format(GString *out, const struct document_value *value);
