/* Reports the findings of `check` as text, as JSON and as GitHub annotations. */
#pragma once

#include "engine/query/check/check.h"
#include "engine/source/source.h"
#include "tui/report/text/text_document.h"

#include <jansson.h>

/* Caches the last resolved path, because resolving one requires system calls. Initialize with
 * {.source = ...}. */
struct path_cache {
    const struct source *source;
    const char *file, *path;
};

/* Returns the path of `file` as finding_get_location does. `file` is the path stored in an origin,
 * or null for the source itself. */
const char *source_get_display_path(const struct source *source, const char *file);

/* Returns the location of the finding's load problem or else of its sprite; if neither has one, the source's path with
 * no line. The path is interned in the source's pool, and is relative to the working directory unless the source's
 * path is absolute and outside it. */
struct source_location finding_get_location(struct path_cache *cache, const struct composed_frame *composed,
                                            const struct finding *finding);

/* Returns a new document with one sentence and any reasons below it. `location`, which may be null,
 * prefixes the first line. */
struct text_document *finding_create_document(struct composed_frame *composed, const struct finding *finding,
                                              const struct source_location *location, enum charset charset);

/* Returns a new JSON reference. */
json_t *finding_to_json(const struct composed_frame *composed, const struct finding *finding,
                        const struct source_location *location);

/* Formats `finding` as a one-line GitHub Actions workflow command. Free with g_free. */
char *finding_format_annotation(struct composed_frame *composed, const struct finding *finding,
                                const struct source_location *location, bool is_error);
/* Formats `message` as a one-line GitHub Actions workflow command. `location` may be null. Free
 * with g_free. */
char *github_format_annotation(bool is_error, const struct source_location *location, const char *title,
                               const char *message);
/* Returns the lines of `document` as indented plain text. Free with g_free. */
char *format_document_text(const struct text_document *document);
