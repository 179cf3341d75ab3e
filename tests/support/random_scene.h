/* Seeded scenes that mix the renderer's features, for property tests. */
#pragma once

#include <glib.h>

enum random_feature {
    RANDOM_BLENDS = 1, /* blend modes that read the destination */
    RANDOM_PRIORITIES = 2,
    RANDOM_TRANSFORMS = 4,
    RANDOM_RENDER_TARGETS = 8,
    RANDOM_FILTERS = 16,
    RANDOM_ALL_FEATURES = 31,
    RANDOM_NESTED_GROUPS = 32, /* more deeply nested groups than the default */
};

/* Returns a YAML scene whose appearances have the ids s0, s1, ..., and stores their number in
 * `count`. Free with g_free. */
char *random_scene_generate(guint32 seed, unsigned features, int *count);
