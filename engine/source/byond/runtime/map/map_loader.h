/* Creates the atoms of the maps that are compiled into a project. */
#pragma once

#include "engine/source/byond/runtime/map/map.h"

/* The parsed map files, from which any number of runs can start. */
struct compiled_maps;

/* Reads the null-terminated `paths`. Each map is placed above the levels of the one before it. */
struct compiled_maps *compiled_maps_read(const struct dm_program *program, const struct source *source,
                                         const char *const *paths, GError **error);
void compiled_maps_destroy(struct compiled_maps *maps);
/* Returns the first level of the map at `index`. */
int compiled_maps_get_first_level(const struct compiled_maps *maps, guint index);

/* The atoms of one run's maps, until each has had New(). */
struct map_loader;

/* Sizes the map, and creates its areas and turfs. It runs no DM code. */
struct map_loader *map_loader_create(struct dm_vm *vm, const struct compiled_maps *maps);
/* Creates the movables, and runs the var initializers and map edits of every atom. */
void map_loader_initialize_atoms(struct map_loader *loader);
/* Calls New() on the areas, then the turfs, then the movables. */
void map_loader_call_new(struct map_loader *loader);
/* Call it after the VM is destroyed, since compiled code refers to the modified types. */
void map_loader_destroy(struct map_loader *loader);
