/* The directories of a savefile. A value is kept as the text that ExportText() shows, and a file has
 * that same format. Paths are absolute and canonical. */
#pragma once

#include "engine/dm/library/library_private.h"

struct savefile_directory {
    char *name;
    GPtrArray *values;   /* char * */
    GPtrArray *children; /* in order of creation */
    GHashTable *children_by_name;
    uint32_t object_count; /* the children .0, .1 and so on hold the objects in `values` */
};

struct savefile_tree {
    struct open_file file;
    struct dm_vm *vm;
    struct savefile_directory *root;
    /* During one read or write: the objects that it has met, so that each is stored or created once. */
    GHashTable *paths_by_object, *objects_by_path;
    uint32_t operation_depth;
};

extern const struct open_file_class savefile_class;

/* Returns `path` resolved against `directory`, which is null for the root. Raises an error and returns
 * null if it is too long. Free with g_free. */
char *savefile_resolve_path(struct dm_vm *vm, const char *directory, const char *path);
/* Returns null if `path` is missing and not `should_create`. */
struct savefile_directory *savefile_find_directory(struct savefile_tree *tree, const char *path, bool should_create);
void savefile_remove_child(struct savefile_tree *tree, struct savefile_directory *parent, const char *name);
/* Replaces any other child that has `new_name`. */
void savefile_rename_child(struct savefile_tree *tree, struct savefile_directory *parent, const char *name,
                           const char *new_name);
void savefile_append_value(struct savefile_tree *tree, struct savefile_directory *directory, const char *text,
                           size_t length);
/* Removes the values from `index` on. With all the values, their objects are removed too. */
void savefile_truncate_values(struct savefile_tree *tree, struct savefile_directory *directory, uint32_t index);

void savefile_export_text(const struct savefile_directory *directory, GString *out);
/* Returns the number of the first invalid line, or 0. */
uint32_t savefile_import_text(struct savefile_tree *tree, const char *path, const char *text);
