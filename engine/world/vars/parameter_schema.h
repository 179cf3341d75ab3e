/* Vars whose value is a map of parameters. Each parameter has a descriptor, and is typed like a
 * var. */
#pragma once

#include "engine/world/vars/var_type.h"

enum { MAX_PARAMETERS = 24 };

struct parameter_schema {
    const char *description;                                      /* identifies the map in error messages */
    const struct var_descriptor *descriptors[MAX_PARAMETERS + 1]; /* null-terminated */
    void *fields;
};

/* Sets the fields that have a non-null entry in `map`. After an error, some fields may already be
 * set. */
bool parameter_schema_parse(const struct parameter_schema *schema, const struct var_parse_input *input,
                            const struct document_value *map);
/* Returns a map of the fields that differ from `defaults`. */
struct document_value parameter_schema_read(const struct parameter_schema *schema, const void *defaults,
                                            struct arena *arena);
/* Returns a value for `text` that is formatted without quotes unless it needs them. */
struct document_value parameter_make_text_value(struct arena *arena, const char *text);
