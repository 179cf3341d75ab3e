/* Interning: equal byte sequences map to the same pointer, which is valid until the pool is
 * destroyed. */
#pragma once

#include "engine/base/autoptr.h"

#include <stddef.h>

struct intern_pool;

struct intern_pool *intern_pool_create(void);
/* Creates a pool with bounded resident memory, on a file-backed arena. It finds only recently added values, so equal
 * values may have different pointers. */
struct intern_pool *intern_pool_create_bounded(void);
void intern_pool_destroy(struct intern_pool *pool);
DEFINE_AUTOPTR(intern_pool, intern_pool_destroy)

/* Interns `size` bytes. Every byte is compared, so an interned struct must have no padding. */
const void *intern_bytes(struct intern_pool *pool, const void *bytes, size_t size);
/* Interns `text`. Returns null if `text` is null. */
const char *intern_string(struct intern_pool *pool, const char *text);
/* Interns `length` bytes of `text`, which need not be NUL-terminated. The result is NUL-terminated,
 * and is the pointer that intern_string returns for the same string. */
const char *intern_string_len(struct intern_pool *pool, const char *text, size_t length);
