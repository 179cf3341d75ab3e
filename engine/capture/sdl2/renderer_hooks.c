/* Hooks for the renderer. */
#define _GNU_SOURCE
#include "engine/capture/sdl2/feed_writer.h"
#include "engine/capture/sdl2/renderer.h"

#include <math.h>

static struct image *get_render_target(SDL_Renderer *renderer)
{
    int width = 0, height = 0;
    if (!renderer || SDL_GetRendererOutputSize(renderer, &width, &height) != 0 || width <= 0 || height <= 0)
        return nullptr;
    const SDL_Texture *texture = SDL_GetRenderTarget(renderer);
    return image_get(texture ? (const void *)texture : renderer, width, height);
}

struct render_state get_render_state(SDL_Renderer *renderer)
{
    struct render_state state = {.target = get_render_target(renderer)};
    SDL_RendererInfo info;
    if (!state.target || SDL_GetRendererInfo(renderer, &info) != 0)
        return (struct render_state){};
    state.truncates_coordinates = info.flags & SDL_RENDERER_SOFTWARE;
    /* SDL divides these rectangles by the scale and truncates them. */
    SDL_RenderGetScale(renderer, &state.scale.x, &state.scale.y);
    SDL_RenderSetScale(renderer, 1, 1);
    SDL_RenderGetViewport(renderer, &state.viewport);
    SDL_RenderGetClipRect(renderer, &state.clip);
    SDL_RenderSetScale(renderer, state.scale.x, state.scale.y);
    state.clip.x += state.viewport.x;
    state.clip.y += state.viewport.y;
    if (!SDL_RenderIsClipEnabled(renderer))
        state.clip = state.viewport;
    else if (!SDL_IntersectRect(&state.clip, &state.viewport, &state.clip))
        state.clip = (SDL_Rect){};
    return state;
}

SDL_FRect convert_to_pixels(const struct render_state *state, const SDL_FRect *rect)
{
    if (!rect)
        return convert_rect(state->viewport);
    SDL_FRect box = {rect->x * state->scale.x, rect->y * state->scale.y, rect->w * state->scale.x,
                     rect->h * state->scale.y};
    if (state->truncates_coordinates)
        box = (SDL_FRect){truncf(box.x), truncf(box.y), truncf(box.w), truncf(box.h)};
    box.x += (float)state->viewport.x;
    box.y += (float)state->viewport.y;
    return box;
}

/* Returns the pixels of the viewport at their position in the target. */
static struct art *read_render_target(SDL_Renderer *renderer, const struct image *target)
{
    struct art *art = art_create(target->width, target->height);
    SDL_RenderReadPixels(renderer, &(SDL_Rect){0, 0, art->width, art->height}, SDL_PIXELFORMAT_ARGB8888, art->pixels,
                         art->width * (int)sizeof *art->pixels);
    return art;
}

HOOK int SDL_SetRenderTarget(SDL_Renderer *renderer, SDL_Texture *texture)
{
    WHILE_CAPTURING () {
        struct image *target = get_render_target(renderer);
        const SDL_Texture *previous = target ? SDL_GetRenderTarget(renderer) : nullptr;
        /* Changing the target resets the viewport anyway. */
        if (previous && previous != texture && target->needs_flattening &&
            SDL_RenderSetViewport(renderer, nullptr) == 0)
            image_set_art(target, read_render_target(renderer, target));
    }
    return NEXT(SDL_SetRenderTarget)(renderer, texture);
}

/* A null `caller` removes the origin. */
static void record_clip_call(SDL_Renderer *renderer, bool is_viewport, void *caller)
{
    WHILE_CAPTURING () {
        struct image *target = get_render_target(renderer);
        if (target)
            *(is_viewport ? &target->viewport_stack : &target->clip_stack) =
                caller ? call_stack_capture(caller) : (struct call_stack){};
    }
}

HOOK int SDL_RenderSetClipRect(SDL_Renderer *renderer, const SDL_Rect *rect)
{
    record_clip_call(renderer, false, rect ? HOOK_CALLER : nullptr);
    return NEXT(SDL_RenderSetClipRect)(renderer, rect);
}

HOOK int SDL_RenderSetViewport(SDL_Renderer *renderer, const SDL_Rect *rect)
{
    record_clip_call(renderer, true, HOOK_CALLER);
    return NEXT(SDL_RenderSetViewport)(renderer, rect);
}

HOOK int SDL_RenderSetLogicalSize(SDL_Renderer *renderer, int w, int h)
{
    record_clip_call(renderer, true, HOOK_CALLER);
    return NEXT(SDL_RenderSetLogicalSize)(renderer, w, h);
}

/* The arguments of SDL_RenderCopyExF. */
struct copy {
    SDL_Texture *texture;
    const SDL_Rect *source;
    const SDL_FRect *destination;
    double angle;
    const SDL_FPoint *center;
    SDL_RendererFlip flip;
};

static void add_copy(const struct render_state *state, const struct copy *copy, void *caller)
{
    struct image *image = image_find(copy->texture);
    if (!image || !state->target)
        return;
    struct draw draw = {.source = {0, 0, image->width, image->height},
                        .destination = convert_to_pixels(state, copy->destination),
                        .angle = fmod(copy->angle, 360),
                        .flip = copy->flip,
                        .stack = call_stack_capture(caller)};
    SDL_ScaleMode scale_mode;
    if ((copy->source && !SDL_IntersectRect(copy->source, &draw.source, &draw.source)) ||
        SDL_GetTextureScaleMode(copy->texture, &scale_mode) != 0)
        return;
    draw.is_smooth = scale_mode != SDL_ScaleModeNearest;
    SDL_GetTextureColorMod(copy->texture, &draw.color.r, &draw.color.g, &draw.color.b);
    SDL_GetTextureAlphaMod(copy->texture, &draw.color.a);
    SDL_GetTextureBlendMode(copy->texture, &draw.blend_mode);
    if (copy->center && draw.angle != 0) {
        const double x = draw.destination.w / 2 - copy->center->x * state->scale.x;
        const double y = draw.destination.h / 2 - copy->center->y * state->scale.y;
        const double sine = sin(draw.angle * G_PI / 180), cosine = cos(draw.angle * G_PI / 180);
        draw.destination.x += (float)(x * cosine - y * sine - x);
        draw.destination.y += (float)(x * sine + y * cosine - y);
    }
    image_add_draw(state->target, image, draw, state->clip);
}

static void record_copy(SDL_Renderer *renderer, struct copy copy, void *caller)
{
    WHILE_CAPTURING () {
        const struct render_state state = get_render_state(renderer);
        add_copy(&state, &copy, caller);
    }
}

HOOK int SDL_RenderCopy(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *srcrect, const SDL_Rect *dstrect)
{
    record_copy(renderer, (struct copy){texture, srcrect, .destination = CONVERT_OPTIONAL_RECT(dstrect)}, HOOK_CALLER);
    return NEXT(SDL_RenderCopy)(renderer, texture, srcrect, dstrect);
}

HOOK int SDL_RenderCopyF(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *srcrect,
                         const SDL_FRect *dstrect)
{
    record_copy(renderer, (struct copy){texture, srcrect, .destination = dstrect}, HOOK_CALLER);
    return NEXT(SDL_RenderCopyF)(renderer, texture, srcrect, dstrect);
}

HOOK int SDL_RenderCopyEx(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *srcrect,
                          const SDL_Rect *dstrect, const double angle, const SDL_Point *center,
                          const SDL_RendererFlip flip)
{
    const SDL_FPoint *float_center = center ? &(SDL_FPoint){(float)center->x, (float)center->y} : nullptr;
    record_copy(renderer, (struct copy){texture, srcrect, CONVERT_OPTIONAL_RECT(dstrect), angle, float_center, flip},
                HOOK_CALLER);
    return NEXT(SDL_RenderCopyEx)(renderer, texture, srcrect, dstrect, angle, center, flip);
}

HOOK int SDL_RenderCopyExF(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *srcrect,
                           const SDL_FRect *dstrect, const double angle, const SDL_FPoint *center,
                           const SDL_RendererFlip flip)
{
    record_copy(renderer, (struct copy){texture, srcrect, dstrect, angle, center, flip}, HOOK_CALLER);
    return NEXT(SDL_RenderCopyExF)(renderer, texture, srcrect, dstrect, angle, center, flip);
}

/* A clear that follows other draws of its frame is a sprite, since it hides them. */
static void record_clear(SDL_Renderer *renderer, struct image *target, void *caller)
{
    struct draw draw = {.name = g_intern_static_string("clear"),
                        .destination = convert_rect(image_get_rect(target)),
                        .stack = call_stack_capture(caller)};
    SDL_GetRenderDrawColor(renderer, &draw.color.r, &draw.color.g, &draw.color.b, &draw.color.a);
    const bool is_screen = !SDL_GetRenderTarget(renderer);
    const bool hides_draws = target->draws && target->draws->len > target->shown_count && !target->needs_flattening;
    if (!hides_draws)
        image_set_art(target, nullptr);
    if (hides_draws || !is_screen)
        image_add_draw(target, nullptr, draw, image_get_rect(target));
    if (is_screen)
        target->background = draw.color;
}

HOOK int SDL_RenderClear(SDL_Renderer *renderer)
{
    WHILE_CAPTURING () {
        struct image *target = get_render_target(renderer);
        if (target)
            record_clear(renderer, target, HOOK_CALLER);
    }
    return NEXT(SDL_RenderClear)(renderer);
}

/* SDL reads only the viewport, so the rest is assumed to have the color of the last clear. */
static struct art *take_screenshot(SDL_Renderer *renderer, const struct render_state *state)
{
    struct art *art = read_render_target(renderer, state->target);
    const SDL_Color color = state->target->background;
    for (int y = 0; y < art->height; y++)
        for (int x = 0; x < art->width; x++)
            if (!SDL_PointInRect(&(SDL_Point){x, y}, &state->viewport))
                art->pixels[y * art->width + x] = (uint32_t)(color.r << 16 | color.g << 8 | color.b);
    for (int i = 0; i < art->width * art->height; i++)
        art->pixels[i] |= (uint32_t)SDL_ALPHA_OPAQUE << 24;
    return art;
}

HOOK void SDL_RenderPresent(SDL_Renderer *renderer)
{
    WHILE_CAPTURING () {
        const struct render_state state = get_render_state(renderer);
        if (state.target && !SDL_GetRenderTarget(renderer)) {
            /* Many games rely on the back buffer being preserved, so its draws are too. */
            if (image_should_flatten(state.target))
                image_set_art(state.target, take_screenshot(renderer, &state));
            image_present(state.target, feed_writer_needs_screenshots() ? take_screenshot(renderer, &state) : nullptr,
                          HOOK_CALLER);
        }
    }
    NEXT(SDL_RenderPresent)(renderer);
}

HOOK void SDL_DestroyRenderer(SDL_Renderer *renderer)
{
    WHILE_CAPTURING ()
        image_remove(renderer);
    NEXT(SDL_DestroyRenderer)(renderer);
}

HOOK SDL_Window *SDL_CreateWindow(const char *title, int x, int y, int w, int h, Uint32 flags)
{
    WHILE_CAPTURING ()
        if (flags & SDL_WINDOW_OPENGL)
            feed_writer_report_opengl(false);
    return NEXT(SDL_CreateWindow)(title, x, y, w, h, flags);
}

HOOK void SDL_GL_SwapWindow(SDL_Window *window)
{
    WHILE_CAPTURING ()
        feed_writer_report_opengl(true);
    NEXT(SDL_GL_SwapWindow)(window);
}
