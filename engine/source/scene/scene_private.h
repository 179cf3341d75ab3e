/* The internals of a scene, for a source that extends one. */
#pragma once

#include "engine/source/scene/scene_parser.h"

struct scene {
    struct source source;
    struct scene_symbols symbols;
    struct scene_world world;
    struct sim *sim;
    struct arena *arena;
    struct scene_project *project; /* may be null */
};

/* Initializes `scene`, whose source must be newly created by source_create. */
void scene_init(struct scene *scene, const struct source_options *options);
void scene_clear(struct scene *scene);

/* Parses the document `root`. The caller must call scene_ids_validate after the last event. */
bool scene_parse_document(struct scene *scene, struct scene_parser *parser, const struct document_value *root,
                          GError **error);
