/* A large frame does not fit in the CPU cache, so each pass prefetches the data of later
 * iterations. */
#pragma once

#include "engine/render_list/render_list.h"

enum { PREFETCH_AHEAD = 16 };

/* Prefetches `appearance`, which may be null. It need not be aligned to a cache line, so its last
 * byte is prefetched too. Unless this function is inlined, GCC treats it as having no effect and
 * removes its calls. */
[[gnu::always_inline]] static inline void prefetch_appearance(const struct appearance *appearance)
{
    enum { CACHE_LINE = 64 };
    for (size_t offset = 0; appearance && offset < sizeof *appearance + CACHE_LINE - 1; offset += CACHE_LINE)
        __builtin_prefetch((const char *)appearance + MIN(offset, sizeof *appearance - 1));
}

/* Returns the sprite to prefetch when a pass over the entire list is at `id`. */
static inline const struct sprite *prefetch_get_sprite_ahead(const struct render_list *list, sprite_id id)
{
    return &list->sprites[MIN(id + PREFETCH_AHEAD, list->sprite_count - 1)];
}

/* Returns the sprite to prefetch when a pass over `members` is at `index`. Draw order accesses the
 * list non-sequentially. */
static inline const struct sprite *prefetch_get_member_ahead(const struct render_list *list,
                                                             const struct sprite_array *members, uint32_t index)
{
    return &list->sprites[members->items[MIN(index + PREFETCH_AHEAD, members->count - 1)]];
}
