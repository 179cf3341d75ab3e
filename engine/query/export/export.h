/* Exports an explanation's subject, and everything that affects it, as a small self-contained
 * scene. */
#pragma once

#include "engine/explain/explanation.h"

/* Returns YAML whose frame 0 has been reopened and verified to give the same verdict, pixel counts
 * and causes. `path` is where it will be saved. Free with g_free. */
char *export_to_yaml(const struct explanation *explanation, const char *path, GError **error);

/* Saves the result of export_to_yaml to `path` atomically. Fails if the file exists, unless
 * `may_replace`. */
bool export_save_file(const struct explanation *explanation, const char *path, bool may_replace, GError **error);
