/* A reader of TOML 1.0. */
#pragma once

#include "engine/base/error.h"

#include <jansson.h>

/* Returns the root table of `text`, or null and a located error. A date or a time becomes a string,
 * and an infinity or a NaN becomes null. `file` names the text in errors. */
json_t *toml_parse(const char *text, const char *file, GError **error);
