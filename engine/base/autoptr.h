/* Scope-based cleanup for the engine's owned types. */
#pragma once

#include <glib.h>

/* Makes `g_autoptr(TAG_type)` declare a `struct TAG *` that is passed to `destroy` at the end of
 * its scope, unless it is null. */
#define DEFINE_AUTOPTR(tag, destroy) \
    typedef struct tag tag##_type;   \
    G_DEFINE_AUTOPTR_CLEANUP_FUNC(tag##_type, destroy)
