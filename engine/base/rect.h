/* Pixel rectangles. y increases downward, and `x1` and `y1` are exclusive. */
#pragma once

#include <stdint.h>

struct rect {
    int32_t x0, y0, x1, y1;
};

struct point {
    int32_t x, y;
};

static inline struct rect rect_from_size(int x, int y, int width, int height)
{
    return (struct rect){x, y, x + width, y + height};
}

static inline int rect_get_width(struct rect r)
{
    return r.x1 - r.x0;
}

static inline int rect_get_height(struct rect r)
{
    return r.y1 - r.y0;
}

static inline bool rect_is_empty(struct rect r)
{
    return r.x1 <= r.x0 || r.y1 <= r.y0;
}

static inline int64_t rect_get_area(struct rect r)
{
    return rect_is_empty(r) ? 0 : (int64_t)rect_get_width(r) * rect_get_height(r);
}

static inline bool rect_equal(struct rect a, struct rect b)
{
    return a.x0 == b.x0 && a.y0 == b.y0 && a.x1 == b.x1 && a.y1 == b.y1;
}

static inline bool rect_contains_point(struct rect r, int x, int y)
{
    return x >= r.x0 && x < r.x1 && y >= r.y0 && y < r.y1;
}

static inline struct rect rect_translate(struct rect r, int dx, int dy)
{
    return (struct rect){r.x0 + dx, r.y0 + dy, r.x1 + dx, r.y1 + dy};
}

static inline struct rect rect_inflate(struct rect r, int margin)
{
    return (struct rect){r.x0 - margin, r.y0 - margin, r.x1 + margin, r.y1 + margin};
}

/* Returns a zeroed rectangle if `a` and `b` do not intersect. */
static inline struct rect rect_intersect(struct rect a, struct rect b)
{
    const struct rect r = {a.x0 > b.x0 ? a.x0 : b.x0, a.y0 > b.y0 ? a.y0 : b.y0, a.x1 < b.x1 ? a.x1 : b.x1,
                           a.y1 < b.y1 ? a.y1 : b.y1};
    return rect_is_empty(r) ? (struct rect){} : r;
}

static inline bool rect_overlaps(struct rect a, struct rect b)
{
    return !rect_is_empty(rect_intersect(a, b));
}

/* Returns the bounding box of `a` and `b`, ignoring an empty rectangle. */
static inline struct rect rect_union(struct rect a, struct rect b)
{
    if (rect_is_empty(a) || rect_is_empty(b))
        return rect_is_empty(a) ? b : a;
    return (struct rect){a.x0 < b.x0 ? a.x0 : b.x0, a.y0 < b.y0 ? a.y0 : b.y0, a.x1 > b.x1 ? a.x1 : b.x1,
                         a.y1 > b.y1 ? a.y1 : b.y1};
}

static inline bool rect_contains_rect(struct rect outer, struct rect inner)
{
    return rect_is_empty(inner) || rect_equal(rect_intersect(outer, inner), inner);
}
