#include "engine/capture/sdl2/draw.h"

#include <math.h>

static _Atomic size_t allocated_bytes;

struct art *art_create(int width, int height)
{
    const size_t pixel_count = (size_t)width * (size_t)height;
    struct art *art = g_atomic_rc_box_new(struct art);
    *art = (struct art){.width = width, .height = height, .pixels = g_new0(uint32_t, pixel_count)};
    allocated_bytes += pixel_count * sizeof *art->pixels;
    return art;
}

static void clear_art(void *data)
{
    struct art *art = data;
    g_free(art->pixels);
    g_clear_pointer(&art->file_names, g_hash_table_unref);
}

struct art *art_share(struct art *art)
{
    if (art && !art->is_shared) {
        uint32_t common_bits = UINT32_MAX, any_bits = 0;
        for (size_t i = 0; i < (size_t)art->width * (size_t)art->height; i++) {
            common_bits &= art->pixels[i];
            any_bits |= art->pixels[i];
        }
        art->is_opaque = common_bits >> 24 == SDL_ALPHA_OPAQUE;
        art->is_uniform = common_bits == any_bits;
        art->is_shared = true;
    }
    return art ? g_atomic_rc_box_acquire(art) : nullptr;
}

void art_release(struct art *art)
{
    if (art)
        g_atomic_rc_box_release_full(art, clear_art);
}

size_t art_take_allocated_bytes(void)
{
    const size_t byte_count = allocated_bytes;
    allocated_bytes -= byte_count;
    return byte_count;
}

struct mesh *mesh_create(struct art *texture, int vertex_count)
{
    const size_t size = sizeof(struct mesh) + (size_t)vertex_count * sizeof(SDL_Vertex);
    struct mesh *mesh = g_atomic_rc_box_alloc(size);
    *mesh = (struct mesh){art_share(texture), .vertex_count = vertex_count};
    allocated_bytes += size;
    return mesh;
}

static void clear_mesh(void *data)
{
    const struct mesh *mesh = data;
    art_release(mesh->texture);
    art_release(mesh->raster);
}

void draw_clear(void *data)
{
    const struct draw *draw = data;
    if (draw->mesh)
        g_atomic_rc_box_release_full(draw->mesh, clear_mesh);
    art_release(draw->art);
    if (draw->members)
        g_array_unref(draw->members);
}

GArray *draw_list_create(void)
{
    GArray *draws = g_array_new(FALSE, FALSE, sizeof(struct draw));
    g_array_set_clear_func(draws, draw_clear);
    return draws;
}

void draw_list_append(GArray *draws, const struct draw *draw)
{
    if (draw->art)
        g_atomic_rc_box_acquire(draw->art);
    if (draw->mesh)
        g_atomic_rc_box_acquire(draw->mesh);
    if (draw->members)
        g_array_ref(draw->members);
    g_array_append_vals(draws, draw, 1);
}

SDL_Rect draw_get_bounds(const struct draw *draw)
{
    SDL_FRect box = draw->destination;
    if (draw->angle != 0) {
        const float diagonal = hypotf(box.w, box.h);
        box = (SDL_FRect){box.x + (box.w - diagonal) / 2, box.y + (box.h - diagonal) / 2, diagonal, diagonal};
    }
    const int left = (int)floorf(box.x), top = (int)floorf(box.y);
    return (SDL_Rect){left, top, (int)ceilf(box.x + box.w) - left, (int)ceilf(box.y + box.h) - top};
}

bool draw_has_opaque_source(const struct draw *draw)
{
    const struct art *art = draw->art;
    if (draw->color.a != SDL_ALPHA_OPAQUE || draw->members || draw->mesh)
        return false;
    if (!art || art->is_opaque || !draw->is_cropped)
        return !art || art->is_opaque;
    uint32_t common_bits = UINT32_MAX;
    for (int y = draw->source.y; y < draw->source.y + draw->source.h && common_bits >> 24 == SDL_ALPHA_OPAQUE; y++) {
        const uint32_t *row = art->pixels + (size_t)y * (size_t)art->width + draw->source.x;
        for (int x = 0; x < draw->source.w; x++)
            common_bits &= row[x];
    }
    return common_bits >> 24 == SDL_ALPHA_OPAQUE;
}

bool is_rect_inside(SDL_Rect inner, SDL_Rect outer)
{
    return inner.x >= outer.x && inner.y >= outer.y && inner.x + inner.w <= outer.x + outer.w &&
           inner.y + inner.h <= outer.y + outer.h;
}
