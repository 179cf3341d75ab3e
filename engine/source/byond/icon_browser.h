/* A single .dmi file as a source: its states in a grid, with the directions of each side by side.
 * Its frames play the animations. */
#pragma once

#include "engine/source/source.h"

struct source *icon_browser_open(const char *path, const struct source_options *options, GError **error);
