/* Scenes, in YAML or JSON. docs/scenes.md describes the format. */
#pragma once

#include "engine/source/source.h"

struct source *scene_open(const char *path, const struct source_options *options, GError **error);
