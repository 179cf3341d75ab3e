/* An icon file, in the format that its signature identifies. Error messages are predicates that
 * follow the icon's name, such as "is empty". */
#pragma once

#include "engine/base/vfs.h"
#include "engine/image/icon_metadata.h"

struct icon_file;

/* Returns the contents of the regular file `path`. The file is read in full, so that a later save
 * by an editor cannot combine new pixels with old states. */
GBytes *icon_file_load(struct vfs *vfs, const char *path, GError **error);

/* Fills `metadata`, which must be empty, and retains a reference to `bytes`. Returns null on
 * error. */
struct icon_file *icon_file_open(GBytes *bytes, struct icon_metadata *metadata, GError **error);
void icon_file_destroy(struct icon_file *file);

/* Decodes the cell at `cell_index`. Returns null if the pixel data is corrupt, after which nothing
 * more may be decoded from `file`. */
const struct cel *icon_file_decode_cel(struct icon_file *file, size_t cell_index, struct arena *arena, GError **error);
