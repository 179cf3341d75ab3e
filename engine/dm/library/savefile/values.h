/* Converts values to and from their text in a savefile. An object has a directory of its own, which
 * its Write() or Read() proc fills or reads. */
#pragma once

#include "engine/dm/library/savefile/tree.h"

/* One read or write of `savefile`, which may be nested in another. It keeps `tree` open even if DM
 * code deletes the /savefile. */
struct savefile_operation {
    struct dm_vm *vm;
    struct dm_object *savefile;
    struct savefile_tree *tree;
    char *path; /* of the directory whose buffer is read or written */
};

/* `path` is relative to the current directory. Returns false, having raised an error, on failure;
 * savefile_end_operation is then not called. */
bool savefile_begin_operation(struct dm_vm *vm, dm_value savefile, const char *path,
                              struct savefile_operation *operation);
void savefile_end_operation(struct savefile_operation *operation);
/* Records that the operation's directory holds `object`, unless it is known already. */
void savefile_register_object(const struct savefile_operation *operation, const char *path, struct dm_object *object);

/* Stores `value` at `index` of the buffer, and discards the values after it. */
void savefile_write_value(const struct savefile_operation *operation, uint32_t index, dm_value value);
/* Returns null past the end of the buffer. */
dm_value savefile_read_value(const struct savefile_operation *operation, uint32_t index);

/* Marks the `dir` list of `savefile` as stale. */
void savefile_invalidate_list(struct dm_object *savefile);
