/* One fuzz target per parser. Each substitutes its input for one of the base files, an in-memory
 * directory of valid files, and opens a source from that directory. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The first byte of an input of the target `agi` selects what the remaining bytes replace: one of
 * these resources or, from FUZZ_AGI_FILE on, an entry of FUZZ_AGI_FILES. */
enum { FUZZ_AGI_LOGIC, FUZZ_AGI_PICTURE, FUZZ_AGI_VIEW, FUZZ_AGI_FILE };
/* Null-terminated. */
extern const char *const FUZZ_AGI_FILES[];

struct fuzz_target;

/* Returns the target called `name`, or null if there is none. */
const struct fuzz_target *fuzz_target_find(const char *name);

/* Reads the files under `directory` recursively. Returns a table from relative path to GBytes. */
GHashTable *fuzz_read_directory(const char *directory);

/* Returns whether the parser accepted the input. */
bool fuzz_run_input(const struct fuzz_target *target, GHashTable *base_files, const uint8_t *data, size_t size);
