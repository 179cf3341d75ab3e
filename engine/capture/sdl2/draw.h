/* The data that the game's threads pass to the writer thread. Art, meshes and draw lists are immutable once shared. */
#pragma once

#include "engine/capture/sdl2/call_stack.h"

#include <SDL2/SDL.h>
#include <glib.h>

/* The pixels of a texture or surface at one time. */
struct art {
    int width, height;
    uint32_t *pixels;           /* ARGB8888, not premultiplied */
    GHashTable *file_names;     /* of its variants; owned by the writer thread, and null until one is written */
    bool is_shared;             /* a draw refers to it, so it must be copied before a change */
    bool is_opaque, is_uniform; /* valid once it is shared */
};

/* Triangles that the writer thread rasterizes. */
struct mesh {
    struct art *texture; /* may be null */
    struct art *raster;  /* owned by the writer thread; null until rasterized */
    int vertex_count;
    SDL_Vertex vertices[]; /* three for each triangle, relative to the draw's destination */
};

/* A fill if it has no `art`, `members` or `mesh`. */
struct draw {
    const char *name; /* interned */
    struct art *art;
    GArray *members; /* struct draw: the draws into the source texture or surface */
    struct mesh *mesh;
    struct call_stack stack, clip_stack;
    double angle; /* in degrees, clockwise */
    SDL_Rect source;
    SDL_FRect destination; /* in the target's pixels, before rotation about its center */
    SDL_RendererFlip flip;
    SDL_Color color;
    SDL_BlendMode blend_mode;
    SDL_Rect clip;
    unsigned frame;
    unsigned nesting_depth, nested_draw_count; /* of `members`, recursively */
    bool has_clip, is_smooth, ignores_alpha;
    bool is_premultiplied; /* its colors are multiplied by its alpha before they are blended */
    bool is_cropped;       /* `source` is not the entire image */
};

struct frame {
    int width, height;
    SDL_Color background;
    GArray *draws;
    struct art *screenshot; /* null unless pixels are compared */
    size_t byte_count;      /* the memory that the frame keeps allocated */
};

static inline uint64_t mix_hash(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

static inline SDL_FRect convert_rect(SDL_Rect rect)
{
    return (SDL_FRect){(float)rect.x, (float)rect.y, (float)rect.w, (float)rect.h};
}

/* Returns transparent art. */
struct art *art_create(int width, int height);
/* Makes `art` immutable, and returns a new reference to it. Both functions accept null. */
struct art *art_share(struct art *art);
void art_release(struct art *art);
/* Returns the size of the art and meshes created since the last call. */
size_t art_take_allocated_bytes(void);

/* Returns a mesh whose vertices are uninitialized. It shares `texture`. */
struct mesh *mesh_create(struct art *texture, int vertex_count);
/* Returns the triangles of `mesh` as art of the given size, which the mesh owns. For the writer thread only. */
struct art *mesh_rasterize(struct mesh *mesh, int width, int height);

/* Releases the references of a struct draw. */
void draw_clear(void *data);
/* Returns an empty array of struct draw, which owns its draws' references. */
GArray *draw_list_create(void);
/* Appends a copy of `draw`, with references of its own. */
void draw_list_append(GArray *draws, const struct draw *draw);
/* Returns a rectangle that contains the pixels of `draw` before clipping. */
SDL_Rect draw_get_bounds(const struct draw *draw);
/* Returns whether `draw` is a fill or art whose pixels all have alpha 255. */
bool draw_has_opaque_source(const struct draw *draw);
bool is_rect_inside(SDL_Rect inner, SDL_Rect outer);
