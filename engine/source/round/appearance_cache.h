/* Converts a demo's records to the engine's appearances and animations, each on first use. */
#pragma once

#include "engine/render_list/icon_preloader.h"
#include "engine/source/round/demo.h"
#include "engine/source/source.h"

struct appearance_cache;

/* Borrows `source`, `demo` and `masters`. `demo` must have been read completely. */
struct appearance_cache *appearance_cache_create(const struct source *source, const struct demo *demo,
                                                 const GArray *masters);
void appearance_cache_destroy(struct appearance_cache *cache);

/* Returns record `id` as an atom's own appearance, which always has a dir. */
const struct appearance *appearance_cache_get_for_atom(struct appearance_cache *cache, appearance_record_id id);
/* Returns record `id` as an overlay, underlay or image, which may inherit its owner's dir. */
const struct appearance *appearance_cache_get_for_child(struct appearance_cache *cache, appearance_record_id id);
/* Returns the animation that is running after `call`, or null if `call` is 0. */
const struct animation *appearance_cache_get_animation(struct appearance_cache *cache, uint32_t call);

/* Adds appearance `id`, its overlays and its underlays to `preload`, each only on the first
 * request. */
void appearance_cache_preload(struct appearance_cache *cache, appearance_record_id id, struct icon_preloader *preload);

/* Returns an upper bound on how many pixels appearance `id`, with its overlays, draws beyond its
 * tile on any side. */
int appearance_cache_get_margin(struct appearance_cache *cache, appearance_record_id id);
