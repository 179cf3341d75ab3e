/* Caches the images of one frame at display resolution until the camera moves. */
#pragma once

#include "tui/view_model/camera.h"
#include "tui/view_model/downscale.h"

struct viewport_cache;

struct viewport_image {
    struct surface surface; /* covers the mapping's `display_box` */
    bool is_complete;       /* if false, another request paints more of the image */
    const GArray *depths;   /* for PICTURE_DEPTH */
};

/* Takes ownership of `overrides`. */
struct viewport_cache *viewport_cache_create(struct resolved_overrides *overrides);
void viewport_cache_destroy(struct viewport_cache *cache);

/* Returns the image of `kind` within a few milliseconds, whatever the visible area. `composed` may
 * cover any area of the frame. The result is valid until the next call with the same `kind`. */
const struct viewport_image *viewport_cache_get_image(struct viewport_cache *cache, struct composed_frame *composed,
                                                      enum picture_kind kind, const struct viewport_mapping *mapping);
/* Returns whether the image of `kind` has been requested and is complete. */
bool viewport_cache_has_image(const struct viewport_cache *cache, enum picture_kind kind);
/* Paints an incomplete image for a few more milliseconds. Returns false if no work was pending. */
bool viewport_cache_continue_painting(struct viewport_cache *cache, struct composed_frame *composed);
