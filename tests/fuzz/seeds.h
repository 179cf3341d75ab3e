/* What the fuzz targets start from: our own fixtures, and what the other tests' writers make. */
#ifndef TESTS_FUZZ_SEEDS_H
#define TESTS_FUZZ_SEEDS_H

#include <glib.h>

/* Writes the ground in the running test's own folder, and returns it as fuzz_read_folder does. */
GHashTable *seeds_write_ground(void);

/* Inputs that the target takes, as GBytes. */
GPtrArray *seeds_of(const char *target, GHashTable *ground);

#endif
