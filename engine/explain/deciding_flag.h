/* Finds the inheritance flag that makes a var resolve to something other than it would without. */
#pragma once

#include "engine/render_list/render_list.h"

struct deciding_flag {
    const char *name;   /* such as "RESET_ALPHA" */
    enum var flags_var; /* VAR_VIS_FLAGS or VAR_APPEARANCE_FLAGS */
    int32_t bit;
};

/* Returns the flag of sprite `id` that changes how its `var` is drawn, or null. A VIS_INHERIT flag
 * counts if it replaces a value of the sprite's own, and a RESET flag if the owner has a value to
 * inherit. The result is static. */
const struct deciding_flag *deciding_flag_find(const struct render_list *list, sprite_id id, enum var var);
