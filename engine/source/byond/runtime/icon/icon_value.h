/* Icons as DM values: /icon objects, and the resources that they become in an appearance. */
#pragma once

#include "engine/dm/vm/vm.h"
#include "engine/image/icon_cache.h"

struct icon_context;

/* Borrows `cache`, which must outlive the VM. The life cycle is that of the appearance context. */
struct icon_context *icon_context_create(struct dm_vm *vm, struct icon_cache *cache);
void icon_context_release_values(struct icon_context *context);
void icon_context_destroy(struct icon_context *context);

/* Returns the immutable resource for an /icon, a resource, a file() or a path in text, and otherwise null. */
dm_value icon_value_to_resource(struct dm_vm *vm, dm_value value);
/* Returns the engine's icon for `resource`, which the cache also finds by its name, or null if `resource` is null. A
 * missing file adds a warning at `location`. */
struct icon *icon_value_open(struct dm_vm *vm, dm_value resource, struct source_location location);
