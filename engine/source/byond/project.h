/* A DM project: its location, and the declarations in its code. */
#pragma once

#include "engine/source/byond/code/startup_scanner.h"
#include "engine/source/byond/code/type_tree.h"
#include "engine/source/source.h"

/* Reference-counted by the open maps, which borrow its intern pool, warnings and icons. */
struct dm_project {
    char *path;      /* of the .dme, as specified by the user; null if there is none */
    char *directory; /* absolute */
    /* The .dme's absolute path and the options that set macros, which determine all other fields. */
    char *cache_key;
    struct intern_pool *pool;
    struct warnings *warnings;
    struct icon_cache *icons;
    struct dm_program *program; /* without the bodies of procs */
    struct dm_type_tree *types;
    struct startup_scanner *startup_scanner;
    struct vfs *vfs;
    GHashTable *icon_checksums; /* maps an icon to the uint64_t checksum of its file; filled on demand */
    GPtrArray *maps;            /* absolute paths of the maps that the code includes */
};

/* Parses the project at `path`, or returns a new reference to `loaded`, which may be null, if it is
 * the same project. */
struct dm_project *project_open(const char *path, struct dm_project *loaded, const struct source_options *options,
                                GError **error);
/* Creates a project with only BYOND's built-in types, for a map that has no .dme. */
struct dm_project *project_create_empty(const char *map_path, struct vfs *vfs);
void project_release(struct dm_project *project);

/* Makes the new `source` use the intern pool, icons, warnings and constants of `project` instead of its own. */
void project_attach_source(struct dm_project *project, struct source *source);
/* Call it as an attached `source` closes. Releases one reference to `project`. */
void project_detach_source(struct dm_project *project, struct source *source);

/* Returns the .dme in the nearest directory at or above `map_path`, or null. Among several, prefers
 * the one named after its directory, then the shortest name, and counts the others in
 * `other_project_count`. Free with g_free. */
char *project_find_dme(const struct vfs *vfs, const char *map_path, int *other_project_count);

/* Like project_find_dme, but searches only `directory`, and adds to `other_project_count`. */
char *project_find_dme_in(const struct vfs *vfs, const char *directory, int *other_project_count);

/* Returns whether the .dme of `project`, which must have one, has the name of its directory,
 * ignoring case. */
bool project_is_named_after_directory(const struct dm_project *project);

/* Fails at `location`, with a suggestion, unless `path` is a declared type of atom. */
bool project_check_type(const struct dm_project *project, const char *path, struct source_location location,
                        GError **error);

/* Returns a checksum of the file of `icon`, which belongs to `project`, or 0 if it has no readable file. */
uint64_t project_get_icon_checksum(const struct dm_project *project, struct icon *icon);

/* Returns `absolute_path` as it appears in origins: relative to the project directory, and
 * interned. */
const char *project_get_relative_name(const struct dm_project *project, const char *absolute_path);
