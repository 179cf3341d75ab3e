/* Hooks for the renderer's fills, points, lines and triangles. */
#define _GNU_SOURCE
#include "engine/capture/sdl2/renderer.h"

#include <math.h>

/* The state of one call that draws any number of shapes. */
struct shape_call {
    struct render_state state;
    struct draw draw; /* the members that its draws have in common */
};

/* Runs the following statement as WHILE_CAPTURING does, with `call` set up for shapes named `name`. */
#define WHILE_DRAWING(call, name)                                                                   \
    WHILE_CAPTURING ()                                                                              \
        for (struct shape_call call = begin_call(renderer, name, HOOK_CALLER); (call).state.target; \
             (call).state.target = nullptr)

static struct shape_call begin_call(SDL_Renderer *renderer, const char *name, void *caller)
{
    struct shape_call call = {get_render_state(renderer),
                              {.name = g_intern_static_string(name), .stack = call_stack_capture(caller)}};
    SDL_Color *color = &call.draw.color;
    if (call.state.target) {
        SDL_GetRenderDrawColor(renderer, &color->r, &color->g, &color->b, &color->a);
        SDL_GetRenderDrawBlendMode(renderer, &call.draw.blend_mode);
    }
    return call;
}

/* A null `rect` is the viewport. */
static void add_fill(const struct shape_call *call, const SDL_FRect *rect)
{
    struct draw draw = call->draw;
    draw.destination = convert_to_pixels(&call->state, rect);
    image_add_draw(call->state.target, nullptr, draw, call->state.clip);
}

/* The line includes both ends, unless `omits_end`. A diagonal line is a rotated fill. */
static void add_line(const struct shape_call *call, SDL_FPoint start, SDL_FPoint end, bool omits_end)
{
    start = (SDL_FPoint){truncf(start.x), truncf(start.y)};
    float width = truncf(end.x) - start.x, height = truncf(end.y) - start.y;
    const float step_count = fmaxf(fabsf(width), fabsf(height));
    if (omits_end) {
        if (step_count == 0)
            return;
        width -= width / step_count;
        height -= height / step_count;
    }
    if (width == 0 || height == 0) {
        add_fill(call, &(SDL_FRect){start.x + fminf(width, 0), start.y + fminf(height, 0), fabsf(width) + 1,
                                    fabsf(height) + 1});
        return;
    }
    /* This thickness gives one pixel for each step along the major axis. */
    const float length = hypotf(width, height), thickness = fmaxf(fabsf(width), fabsf(height)) / length;
    struct render_state state = call->state;
    struct draw draw = call->draw;
    state.truncates_coordinates = false;
    draw.destination =
        convert_to_pixels(&state, &(SDL_FRect){start.x + (width - length) / 2, start.y + (height + 1 - thickness) / 2,
                                               length + 1, thickness});
    draw.angle = atan2f(height, width) * 180 / G_PI;
    image_add_draw(state.target, nullptr, draw, state.clip);
}

/* A null `rect` is the viewport. */
static void add_outline(const struct shape_call *call, const SDL_FRect *rect)
{
    const struct render_state *state = &call->state;
    const SDL_FRect box =
        rect ? *rect
             : (SDL_FRect){0, 0, (float)state->viewport.w / state->scale.x, (float)state->viewport.h / state->scale.y};
    const float right = box.x + box.w - 1, bottom = box.y + box.h - 1;
    const SDL_FPoint corners[] = {{box.x, box.y}, {right, box.y}, {right, bottom}, {box.x, bottom}};
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++)
        add_line(call, corners[i], corners[(i + 1) % G_N_ELEMENTS(corners)], true);
}

#define CONVERT_POINT(point) ((SDL_FPoint){(float)(point).x, (float)(point).y})
#define CONVERT_RECT(rect) (&(SDL_FRect){(float)(rect).x, (float)(rect).y, (float)(rect).w, (float)(rect).h})

/* Defines the hooks of the functions with `suffix`, whose coordinates have the type `number`. */
#define DEFINE_SHAPE_HOOKS(suffix, number)                                                                      \
    HOOK int SDL_RenderFillRect##suffix(SDL_Renderer *renderer, const SDL_##suffix##Rect *rect)                 \
    {                                                                                                           \
        WHILE_DRAWING(call, "fill")                                                                             \
        add_fill(&call, CONVERT_OPTIONAL_RECT(rect));                                                           \
        return NEXT(SDL_RenderFillRect##suffix)(renderer, rect);                                                \
    }                                                                                                           \
    HOOK int SDL_RenderFillRects##suffix(SDL_Renderer *renderer, const SDL_##suffix##Rect *rects, int count)    \
    {                                                                                                           \
        WHILE_DRAWING(call, "fill")                                                                             \
        for (int i = 0; rects && i < count; i++)                                                                \
            add_fill(&call, CONVERT_RECT(rects[i]));                                                            \
        return NEXT(SDL_RenderFillRects##suffix)(renderer, rects, count);                                       \
    }                                                                                                           \
    HOOK int SDL_RenderDrawRect##suffix(SDL_Renderer *renderer, const SDL_##suffix##Rect *rect)                 \
    {                                                                                                           \
        WHILE_DRAWING(call, "line")                                                                             \
        add_outline(&call, CONVERT_OPTIONAL_RECT(rect));                                                        \
        return NEXT(SDL_RenderDrawRect##suffix)(renderer, rect);                                                \
    }                                                                                                           \
    HOOK int SDL_RenderDrawRects##suffix(SDL_Renderer *renderer, const SDL_##suffix##Rect *rects, int count)    \
    {                                                                                                           \
        WHILE_DRAWING(call, "line")                                                                             \
        for (int i = 0; rects && i < count; i++)                                                                \
            add_outline(&call, CONVERT_RECT(rects[i]));                                                         \
        return NEXT(SDL_RenderDrawRects##suffix)(renderer, rects, count);                                       \
    }                                                                                                           \
    HOOK int SDL_RenderDrawPoint##suffix(SDL_Renderer *renderer, number x, number y)                            \
    {                                                                                                           \
        WHILE_DRAWING(call, "point")                                                                            \
        add_fill(&call, &(SDL_FRect){(float)x, (float)y, 1, 1});                                                \
        return NEXT(SDL_RenderDrawPoint##suffix)(renderer, x, y);                                               \
    }                                                                                                           \
    HOOK int SDL_RenderDrawPoints##suffix(SDL_Renderer *renderer, const SDL_##suffix##Point *points, int count) \
    {                                                                                                           \
        WHILE_DRAWING(call, "point")                                                                            \
        for (int i = 0; points && i < count; i++)                                                               \
            add_fill(&call, &(SDL_FRect){(float)points[i].x, (float)points[i].y, 1, 1});                        \
        return NEXT(SDL_RenderDrawPoints##suffix)(renderer, points, count);                                     \
    }                                                                                                           \
    HOOK int SDL_RenderDrawLine##suffix(SDL_Renderer *renderer, number x1, number y1, number x2, number y2)     \
    {                                                                                                           \
        WHILE_DRAWING(call, "line")                                                                             \
        add_line(&call, (SDL_FPoint){(float)x1, (float)y1}, (SDL_FPoint){(float)x2, (float)y2}, false);         \
        return NEXT(SDL_RenderDrawLine##suffix)(renderer, x1, y1, x2, y2);                                      \
    }                                                                                                           \
    HOOK int SDL_RenderDrawLines##suffix(SDL_Renderer *renderer, const SDL_##suffix##Point *points, int count)  \
    {                                                                                                           \
        WHILE_DRAWING(call, "line")                                                                             \
        for (int i = 1; points && i < count; i++)                                                               \
            add_line(&call, CONVERT_POINT(points[i - 1]), CONVERT_POINT(points[i]),                             \
                     i + 1 < count || (i > 1 && points[i].x == points[0].x && points[i].y == points[0].y));     \
        return NEXT(SDL_RenderDrawLines##suffix)(renderer, points, count);                                      \
    }

DEFINE_SHAPE_HOOKS(, int)
DEFINE_SHAPE_HOOKS(F, float)

enum { QUAD_VERTEX_COUNT = 6 };

static bool is_same_point(SDL_FPoint a, SDL_FPoint b)
{
    return a.x == b.x && a.y == b.y;
}

/* Finds the top-left and bottom-right corners of two triangles. Returns false unless they form an axis-aligned
 * rectangle that has one color and shows an axis-aligned part of the texture. */
static bool find_quad_corners(const SDL_Vertex vertices[static QUAD_VERTEX_COUNT], SDL_Vertex *first, SDL_Vertex *last)
{
    *first = *last = vertices[0];
    for (const SDL_Vertex *vertex = vertices; vertex < vertices + QUAD_VERTEX_COUNT; vertex++) {
        if (vertex->position.x <= first->position.x && vertex->position.y <= first->position.y)
            *first = *vertex;
        if (vertex->position.x >= last->position.x && vertex->position.y >= last->position.y)
            *last = *vertex;
    }
    unsigned corner_sets[2] = {}; /* of each triangle */
    for (int i = 0; i < QUAD_VERTEX_COUNT; i++) {
        const SDL_Vertex *vertex = &vertices[i];
        const SDL_Vertex *column = vertex->position.x == first->position.x ? first : last;
        const SDL_Vertex *row = vertex->position.y == first->position.y ? first : last;
        if (!is_same_point(vertex->position, (SDL_FPoint){column->position.x, row->position.y}) ||
            !is_same_point(vertex->tex_coord, (SDL_FPoint){column->tex_coord.x, row->tex_coord.y}) ||
            memcmp(&vertex->color, &first->color, sizeof first->color) != 0)
            return false;
        corner_sets[i / 3] |= 1U << ((column == last) + 2 * (row == last));
    }
    const unsigned unshared_corners = corner_sets[0] ^ corner_sets[1];
    return (corner_sets[0] | corner_sets[1]) == 0b1111 && (unshared_corners == 0b1001 || unshared_corners == 0b0110);
}

/* Adds two triangles as a copy or a fill. Returns false if they are neither. */
static bool add_quad(const struct shape_call *call, struct image *texture,
                     const SDL_Vertex vertices[static QUAD_VERTEX_COUNT])
{
    SDL_Vertex first, last;
    if (!find_quad_corners(vertices, &first, &last))
        return false;
    struct draw draw = call->draw;
    draw.name = nullptr;
    draw.color = first.color;
    draw.destination = convert_to_pixels(&call->state, &(SDL_FRect){first.position.x, first.position.y,
                                                                    last.position.x - first.position.x,
                                                                    last.position.y - first.position.y});
    if (texture) {
        const SDL_FPoint a = first.tex_coord, b = last.tex_coord;
        const float width = (float)texture->width, height = (float)texture->height;
        const SDL_Rect source = {(int)(fminf(a.x, b.x) * width), (int)(fminf(a.y, b.y) * height),
                                 (int)lrintf(fabsf(b.x - a.x) * width), (int)lrintf(fabsf(b.y - a.y) * height)};
        const SDL_Rect whole = image_get_rect(texture);
        if (!SDL_IntersectRect(&source, &whole, &draw.source))
            return false;
        draw.flip = (b.x < a.x ? SDL_FLIP_HORIZONTAL : 0) | (b.y < a.y ? SDL_FLIP_VERTICAL : 0);
    }
    image_add_draw(call->state.target, texture, draw, call->state.clip);
    return true;
}

static void add_mesh(const struct shape_call *call, const struct image *texture, const SDL_Vertex *vertices, int count)
{
    const struct render_state *state = &call->state;
    g_autofree SDL_Point *positions = g_new(SDL_Point, (size_t)count);
    for (int i = 0; i < count; i++) {
        const float x = vertices[i].position.x * state->scale.x, y = vertices[i].position.y * state->scale.y;
        if (!(fabsf(x) < MAX_COORDINATE && fabsf(y) < MAX_COORDINATE))
            return;
        positions[i] = (SDL_Point){(int)x + state->viewport.x, (int)y + state->viewport.y};
    }
    /* A mesh may be far larger than its target, so only the part near the target is rasterized. */
    const SDL_Rect limit = {-state->target->width / 2, -state->target->height / 2, 2 * state->target->width,
                            2 * state->target->height};
    SDL_Rect box;
    if (!SDL_EnclosePoints(positions, count, nullptr, &box) || !SDL_IntersectRect(&box, &limit, &box))
        return;
    /* The draws of a render target cannot be sampled. */
    if (texture && !texture->art) {
        state->target->needs_flattening = true;
        return;
    }
    struct draw draw = call->draw;
    draw.name = texture ? image_get_name(texture) : draw.name;
    draw.color = (SDL_Color){255, 255, 255, 255};
    draw.source = (SDL_Rect){0, 0, box.w, box.h};
    draw.destination = convert_rect(box);
    draw.mesh = mesh_create(texture ? texture->art : nullptr, count);
    for (int i = 0; i < count; i++) {
        draw.mesh->vertices[i] = vertices[i];
        draw.mesh->vertices[i].position =
            (SDL_FPoint){(float)(positions[i].x - box.x), (float)(positions[i].y - box.y)};
        if (!texture && draw.blend_mode == SDL_BLENDMODE_NONE)
            draw.mesh->vertices[i].color.a = SDL_ALPHA_OPAQUE;
    }
    image_add_draw(state->target, nullptr, draw, state->clip);
}

/* Returns whether the triangle at `vertices` shares a corner with the previous one. */
static bool is_connected_triangle(const SDL_Vertex *vertices)
{
    for (int i = 0; i < 3 * 3; i++)
        if (is_same_point(vertices[i % 3].position, vertices[i / 3 - 3].position))
            return true;
    return false;
}

/* The arguments of SDL_RenderGeometryRaw. */
struct geometry {
    SDL_Texture *texture;
    const void *positions, *colors, *tex_coords, *indices;
    int position_stride, color_stride, tex_coord_stride, vertex_count, index_count, index_size;
};

static SDL_Vertex get_vertex(const struct geometry *geometry, int position)
{
    ptrdiff_t index = position;
    if (geometry->indices)
        index = geometry->index_size == 1   ? ((const Uint8 *)geometry->indices)[position]
                : geometry->index_size == 2 ? ((const Uint16 *)geometry->indices)[position]
                                            : ((const int *)geometry->indices)[position];
    SDL_Vertex vertex = {};
    memcpy(&vertex.position, (const char *)geometry->positions + index * geometry->position_stride,
           sizeof vertex.position);
    memcpy(&vertex.color, (const char *)geometry->colors + index * geometry->color_stride, sizeof vertex.color);
    if (geometry->texture)
        memcpy(&vertex.tex_coord, (const char *)geometry->tex_coords + index * geometry->tex_coord_stride,
               sizeof vertex.tex_coord);
    return vertex;
}

/* Each rectangle is a sprite, and so is each run of other triangles that are connected. SDL must have accepted
 * `geometry`, which validates its indices. */
static void add_geometry(struct shape_call *call, const struct geometry *geometry)
{
    struct image *texture = image_find(geometry->texture);
    const int count = geometry->indices ? geometry->index_count : geometry->vertex_count;
    if (geometry->vertex_count < 3 || count < 3 ||
        (geometry->texture && (!texture || SDL_GetTextureBlendMode(geometry->texture, &call->draw.blend_mode) != 0)))
        return;
    g_autofree SDL_Vertex *vertices = g_new(SDL_Vertex, (size_t)count);
    for (int i = 0; i < count; i++)
        vertices[i] = get_vertex(geometry, i);
    for (int start = 0, end; start + 3 <= count; start = end) {
        end = start + QUAD_VERTEX_COUNT;
        if (end <= count && add_quad(call, texture, &vertices[start]))
            continue;
        for (end = start + 3; end + 3 <= count && is_connected_triangle(&vertices[end]);)
            end += 3;
        add_mesh(call, texture, &vertices[start], end - start);
    }
}

HOOK int SDL_RenderGeometry(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Vertex *vertices, int num_vertices,
                            const int *indices, int num_indices)
{
    const int status = NEXT(SDL_RenderGeometry)(renderer, texture, vertices, num_vertices, indices, num_indices);
    if (status == 0)
        WHILE_DRAWING(call, "triangles")
    add_geometry(&call, &(struct geometry){texture, &vertices->position, &vertices->color, &vertices->tex_coord,
                                           indices, sizeof *vertices, sizeof *vertices, sizeof *vertices, num_vertices,
                                           num_indices, sizeof *indices});
    return status;
}

HOOK int SDL_RenderGeometryRaw(SDL_Renderer *renderer, SDL_Texture *texture, const float *xy, int xy_stride,
                               const SDL_Color *color, int color_stride, const float *uv, int uv_stride,
                               int num_vertices, const void *indices, int num_indices, int size_indices)
{
    const int status = NEXT(SDL_RenderGeometryRaw)(renderer, texture, xy, xy_stride, color, color_stride, uv, uv_stride,
                                                   num_vertices, indices, num_indices, size_indices);
    if (status == 0)
        WHILE_DRAWING(call, "triangles")
    add_geometry(&call, &(struct geometry){texture, xy, color, uv, indices, xy_stride, color_stride, uv_stride,
                                           num_vertices, num_indices, size_indices});
    return status;
}
