/* Premultiplied pixels that cover a rectangle of some coordinate space. */
#pragma once

#include "engine/base/rect.h"

#include <stddef.h>

struct surface {
    struct rect box;
    size_t stride; /* in pixels */
    uint32_t *pixels;
};

static inline uint32_t *surface_get_pixel(const struct surface *surface, int x, int y)
{
    return surface->pixels + (size_t)(y - surface->box.y0) * surface->stride + (size_t)(x - surface->box.x0);
}

/* Returns a surface that shares the pixels of `surface`, with its box translated by (`dx`,
 * `dy`). */
static inline struct surface surface_translate(const struct surface *surface, int dx, int dy)
{
    return (struct surface){rect_translate(surface->box, dx, dy), surface->stride, surface->pixels};
}

/* Creates a transparent surface. The caller must limit the area of `box` to LIMIT_PIXELS. `box` may
 * be empty. */
struct surface surface_create(struct rect box);
void surface_destroy(struct surface *surface);
/* Returns the part of `surface` inside `box`, sharing its pixels. */
struct surface surface_subview(const struct surface *surface, struct rect box);
/* Copies `source` to `target` where their boxes intersect. */
void surface_copy(struct surface *target, const struct surface *source);
void surface_fill(struct surface *surface, uint32_t premultiplied);
