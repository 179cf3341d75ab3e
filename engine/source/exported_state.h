/* An atom's `frozen` key: state that results from its history or from a source's own rules, and
 * that no var can express. Exports include it, since they start from their source's current
 * state. */
#pragma once

#include "engine/base/document/document_value.h"
#include "engine/world/atom.h"

#define EXPORTED_STATE_KEY "frozen"

bool exported_state_parse(const struct document_value *map, struct atom *atom, GError **error);
/* Appends the key's value to `out` as YAML. Returns false if `atom` needs no such key. */
bool exported_state_append_yaml(GString *out, const struct atom *atom);
