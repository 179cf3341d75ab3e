/* An arena allocator: many small allocations that are freed together. */
#pragma once

#include "engine/base/autoptr.h"

#include <stddef.h>

struct arena;

struct arena *arena_create(void);
/* Creates an arena for data that accumulates and is seldom read. After its first few megabytes it allocates from an
 * unlinked temporary file, whose pages are resident only while they are in use. */
struct arena *arena_create_file_backed(void);
void arena_destroy(struct arena *arena);
DEFINE_AUTOPTR(arena, arena_destroy)

/* Returns `size` zeroed bytes, aligned for pointers and doubles. Never returns null. */
void *arena_alloc(struct arena *arena, size_t size);
void *arena_memdup(struct arena *arena, const void *bytes, size_t size);
/* Returns a NUL-terminated copy of the first `length` bytes of `text`. */
char *arena_strndup(struct arena *arena, const char *text, size_t length);
