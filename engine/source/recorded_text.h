/* Text as a recording stores it: escaped, and without absolute paths. */
#pragma once

#include "engine/base/arena.h"
#include "engine/base/document/document_value.h"

#include <jansson.h>

/* Encodes any bytes as a JSON string, with % escapes for those that are not UTF-8. */
json_t *recorded_text_encode(const char *text);
/* Decodes a `value` that recorded_text_encode produced into `text`, allocated in `arena`. */
bool recorded_text_decode(struct arena *arena, const struct document_value *value, const char **text, GError **error);

/* Appends `line` and a line terminator to `out`. `flags` are those of json_dumps. */
void recorded_line_append(GString *out, const json_t *line, size_t flags);

/* Replaces absolute paths, which identify the user's machine. A path inside the source's directory
 * becomes relative, and any other becomes ../external-N/NAME. */
struct redactor;

/* `directory` is the source's. */
struct redactor *redactor_create(const char *directory);
void redactor_destroy(struct redactor *redactor);

/* Returns `path`, or its replacement if it is absolute or ascends to the root directory. Equal
 * paths give equal replacements, which live as long as the redactor. */
const char *redactor_replace_path(struct redactor *redactor, const char *path);

/* Returns a copy of `text` in which each path that redactor_replace_path has replaced is replaced
 * too, as is an absolute path in the value of an `origin` key. Free with g_free. */
char *redactor_replace_in_text(struct redactor *redactor, const char *text);
/* Like recorded_text_encode, for DM statements. Replaces each quoted absolute path that has a file extension. */
json_t *recorded_code_encode(struct redactor *redactor, const char *code);
