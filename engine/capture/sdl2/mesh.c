/* Rasterizes triangles as SDL's software renderer does: integer vertices, samples at pixel centers, the top-left fill
 * rule, and the nearest texel. */
#include "engine/capture/sdl2/draw.h"

/* Returns twice the signed area of the triangle from `a` to `b` to the point `x`, `y`. */
static double compute_edge_function(SDL_FPoint a, SDL_FPoint b, double x, double y)
{
    return ((double)b.x - a.x) * (y - a.y) - ((double)b.y - a.y) * (x - a.x);
}

/* Sets the barycentric `weights` of the center of a pixel. Returns false if it is outside the triangle. */
static bool compute_weights(const SDL_Vertex corners[static 3], double area, int x, int y, double weights[static 3])
{
    for (int i = 0; i < 3; i++) {
        const SDL_FPoint a = corners[(i + 1) % 3].position, b = corners[(i + 2) % 3].position;
        const bool is_top_or_left = a.y == b.y ? (a.x < b.x) == (area > 0) : (b.y < a.y) == (area > 0);
        weights[i] = compute_edge_function(a, b, x + 0.5, y + 0.5) / area;
        if (weights[i] < 0 || (weights[i] == 0 && !is_top_or_left))
            return false;
    }
    return true;
}

static int get_texel_index(float a, float b, float c, const double weights[static 3], int size)
{
    const float coordinates[] = {a, b, c}, maximum = MAX(MAX(a, b), c), minimum = MIN(MIN(a, b), c);
    double index = 0;
    for (int i = 0; i < 3; i++) /* the far edge is inclusive */
        index +=
            weights[i] * (SDL_trunc(coordinates[i] * (float)size) - (coordinates[i] == maximum && minimum < maximum));
    return index > 0 ? (int)MIN(index + 1e-6, size - 1) : 0;
}

/* Shades a pixel, and composites it over `*pixel`. */
static void shade_pixel(const struct art *texture, const SDL_Vertex corners[static 3], const double weights[static 3],
                        uint32_t *pixel)
{
    uint32_t texel = UINT32_MAX;
    if (texture) {
        const SDL_FPoint a = corners[0].tex_coord, b = corners[1].tex_coord, c = corners[2].tex_coord;
        texel =
            texture->pixels[(size_t)get_texel_index(a.y, b.y, c.y, weights, texture->height) * (size_t)texture->width +
                            (size_t)get_texel_index(a.x, b.x, c.x, weights, texture->width)];
    }
    double channels[4] = {}; /* blue, green, red and alpha */
    for (int i = 0; i < 3; i++) {
        const SDL_Color color = corners[i].color;
        const Uint8 values[] = {color.b, color.g, color.r, color.a};
        for (int channel = 0; channel < 4; channel++)
            channels[channel] += weights[i] * values[channel] * (texel >> 8 * channel & 0xff) / 255;
    }
    const double alpha_below = (*pixel >> 24) * (1 - channels[3] / 255), alpha = channels[3] + alpha_below;
    uint32_t result = (uint32_t)(alpha + 0.5) << 24;
    for (int channel = 0; channel < 3; channel++) {
        const double below = *pixel >> 8 * channel & 0xff;
        const double value =
            alpha_below > 0 ? (channels[channel] * channels[3] + below * alpha_below) / alpha : channels[channel];
        result |= (uint32_t)(value + 1e-6) << 8 * channel;
    }
    *pixel = result;
}

static void rasterize_triangle(const struct mesh *mesh, const SDL_Vertex corners[static 3])
{
    const SDL_FPoint a = corners[0].position, b = corners[1].position, c = corners[2].position;
    const double area = compute_edge_function(a, b, c.x, c.y);
    const struct art *art = mesh->raster;
    const int left = MAX((int)MIN(MIN(a.x, b.x), c.x), 0), right = MIN((int)MAX(MAX(a.x, b.x), c.x), art->width);
    const int top = MAX((int)MIN(MIN(a.y, b.y), c.y), 0), bottom = MIN((int)MAX(MAX(a.y, b.y), c.y), art->height);
    double weights[3];
    for (int y = top; area != 0 && y < bottom; y++)
        for (int x = left; x < right; x++)
            if (compute_weights(corners, area, x, y, weights))
                shade_pixel(mesh->texture, corners, weights, &art->pixels[(size_t)y * (size_t)art->width + (size_t)x]);
}

struct art *mesh_rasterize(struct mesh *mesh, int width, int height)
{
    if (!mesh->raster) {
        mesh->raster = art_create(width, height);
        for (int i = 0; i < mesh->vertex_count; i += 3)
            rasterize_triangle(mesh, &mesh->vertices[i]);
    }
    return mesh->raster;
}
