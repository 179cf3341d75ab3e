/* Converts what-if edits of a static map to a patch of the map or of its project's code. */
#pragma once

#include "engine/source/source.h"

enum patch_target {
    PATCH_TARGET_MAP,  /* sets the var on the atom */
    PATCH_TARGET_CODE, /* sets the var on the atom's type, unless the map overrides it */
};

/* Returns a description and a unified diff that make the `count` `edits`, of the form SPRITE.VAR=VALUE, permanent. Its
 * paths are relative to the current directory if that contains the files, and otherwise to the project. Fails unless
 * `source` is a static map and every edit sets a var of an atom. Free with g_free. */
char *source_format_patch(struct source *source, const char *const *edits, size_t count, enum patch_target target,
                          GError **error);
