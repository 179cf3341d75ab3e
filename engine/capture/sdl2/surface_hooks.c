/* Hooks for blits and the window surface, and the detection of direct writes to surfaces. */
#define _GNU_SOURCE
#include "engine/capture/sdl2/feed_writer.h"
#include "engine/capture/sdl2/image.h"

#include <math.h>

/* Until a surface has had a direct write, only this many of its draws check for one below them. */
enum { MAX_VERIFIED_DRAWS = 128 };

HOOK void SDL_FreeSurface(SDL_Surface *surface)
{
    WHILE_CAPTURING ()
        if (surface && surface->refcount <= 1)
            image_remove(surface);
    NEXT(SDL_FreeSurface)(surface);
}

HOOK void SDL_UnlockSurface(SDL_Surface *surface)
{
    WHILE_CAPTURING () {
        struct image *image = image_find(surface);
        if (image && SDL_MUSTLOCK(surface))
            image_set_art(image, nullptr);
        else if (image)
            image->verified_frame = 0;
    }
    NEXT(SDL_UnlockSurface)(surface);
}

HOOK int SDL_SetColorKey(SDL_Surface *surface, int flag, Uint32 key)
{
    WHILE_CAPTURING () {
        struct image *image = image_find(surface);
        Uint32 old_key = key;
        if (image && (SDL_HasColorKey(surface) ? !flag || SDL_GetColorKey(surface, &old_key) || old_key != key : flag))
            image_set_art(image, nullptr);
    }
    return NEXT(SDL_SetColorKey)(surface, flag, key);
}

/* Converting to a format with alpha makes the color key transparent. */
static struct art *read_surface(SDL_Surface *surface)
{
    SDL_Surface *converted = SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_ARGB8888, 0);
    struct art *art = converted && surface->w > 0 && surface->h > 0 ? art_create(surface->w, surface->h) : nullptr;
    if (art && SDL_LockSurface(converted) == 0)
        SDL_ConvertPixels(art->width, art->height, SDL_PIXELFORMAT_ARGB8888, converted->pixels, converted->pitch,
                          SDL_PIXELFORMAT_ARGB8888, art->pixels, art->width * (int)sizeof *art->pixels);
    SDL_FreeSurface(converted);
    return art;
}

static size_t get_byte_offset(const struct image *image, int x, int y)
{
    return (size_t)y * (size_t)image->pitch + (size_t)x * SDL_BYTESPERPIXEL(image->format);
}

/* `area` must be inside `image`, here and below. */
static void update_shadow(const struct image *image, SDL_Rect area)
{
    const size_t row_size = get_byte_offset(image, area.w, 0);
    size_t offset = get_byte_offset(image, area.x, area.y);
    for (int row = 0; row < area.h; row++, offset += (size_t)image->pitch)
        memcpy(image->shadow + offset, (const uint8_t *)image->pixels + offset, row_size);
}

static bool is_span_changed(const struct image *image, int x, int y, int width)
{
    const size_t offset = get_byte_offset(image, x, y);
    return memcmp(image->shadow + offset, (const uint8_t *)image->pixels + offset, get_byte_offset(image, width, 0)) !=
           0;
}

/* Returns the bounding box of the pixels of `area` that differ from the shadow. */
static SDL_Rect find_changed_area(const struct image *image, SDL_Rect area)
{
    int left = area.x + area.w, right = area.x, top = -1, bottom = -1;
    for (int y = area.y; y < area.y + area.h; y++) {
        if (!is_span_changed(image, area.x, y, area.w))
            continue;
        top = top < 0 ? y : top;
        bottom = y + 1;
        for (int x = area.x; x < left; x++)
            left = is_span_changed(image, x, y, 1) ? x : left;
        for (int x = area.x + area.w; x > right; x--)
            right = is_span_changed(image, x - 1, y, 1) ? x : right;
    }
    return top < 0 ? (SDL_Rect){} : (SDL_Rect){left, top, right - left, bottom - top};
}

/* Adds the pixels of `area` that the game wrote without SDL as a draw. `image` must have draws, and no palette. */
static void add_direct_writes(struct image *image, SDL_Rect area, void *caller)
{
    area = find_changed_area(image, area);
    if (SDL_RectEmpty(&area))
        return;
    struct art *patch = art_create(area.w, area.h);
    SDL_ConvertPixels(area.w, area.h, image->format,
                      (const uint8_t *)image->pixels + get_byte_offset(image, area.x, area.y), image->pitch,
                      SDL_PIXELFORMAT_ARGB8888, patch->pixels, area.w * (int)sizeof *patch->pixels);
    uint32_t *pixel = patch->pixels;
    bool is_translucent = false;
    for (int y = area.y; y < area.y + area.h; y++)
        for (int x = area.x; x < area.x + area.w; x++, pixel++)
            if (is_span_changed(image, x, y, 1))
                is_translucent |= *pixel >> 24 != SDL_ALPHA_OPAQUE;
            else
                *pixel = 0;
    update_shadow(image, area);
    image_add_patch(image, patch, area, SDL_BLENDMODE_BLEND, caller);
    image->needs_flattening |= is_translucent;
    image->has_direct_writes = true;
}

/* Compares `area` with the shadow. Returns false if the contents must be read from the surface again. */
static bool verify_area(struct image *image, SDL_Rect area, void *caller)
{
    if (image->draws && !SDL_ISPIXELFORMAT_INDEXED(image->format)) {
        add_direct_writes(image, area, caller);
        return true;
    }
    for (int y = area.y; y < area.y + area.h; y++)
        if (is_span_changed(image, area.x, y, area.w))
            return false;
    return true;
}

static Uint32 get_palette_version(const SDL_Surface *surface)
{
    return surface->format->palette ? surface->format->palette->version : 0;
}

/* A run-length encoded surface has no accessible pixels, and changes only while it is locked. */
static bool has_raw_pixels(const SDL_Surface *surface)
{
    return surface->pixels && !SDL_MUSTLOCK(surface) && surface->pitch > 0 && surface->w > 0 && surface->h > 0 &&
           surface->format->BitsPerPixel >= CHAR_BIT;
}

static void flatten_surface(struct image *image, SDL_Surface *surface)
{
    image_set_art(image, read_surface(surface));
    image->format = surface->format->format;
    image->pitch = surface->pitch;
    image->palette_version = get_palette_version(surface);
    image->pixels = surface->pixels;
    if (has_raw_pixels(surface)) {
        image->shadow = g_malloc(get_byte_offset(image, 0, image->height));
        update_shadow(image, image_get_rect(image));
    }
}

/* The entire surface is compared with its shadow once in each frame, and after each lock. */
static struct image *verify_surface(SDL_Surface *surface, void *caller)
{
    struct image *image = image_get(surface, surface->w, surface->h);
    image->has_alpha = surface->format->Amask != 0;
    image->pixels = surface->pixels;
    bool is_valid = (image->draws || image->art) && image->format == surface->format->format &&
                    image->pitch == surface->pitch && image->palette_version == get_palette_version(surface);
    if (is_valid && has_raw_pixels(surface) && image->verified_frame != get_current_frame())
        is_valid = image->shadow && verify_area(image, image_get_rect(image), caller);
    if (!is_valid)
        flatten_surface(image, surface);
    image->verified_frame = get_current_frame();
    return image;
}

/* Returns the name of the one image that all of `draws` show, if they overlap; otherwise null. Such a surface is that
 * image in another format, with padding, or with an outline. */
static const char *find_sole_image_name(const GArray *draws)
{
    const struct draw *items = (const void *)draws->data;
    for (guint i = 0; i < draws->len; i++) {
        const SDL_Rect first = draw_get_bounds(items), bounds = draw_get_bounds(&items[i]);
        if (!items[i].art || items[i].name != items->name || !SDL_RectEquals(&items[i].source, &items->source) ||
            !SDL_HasIntersection(&first, &bounds))
            return nullptr;
    }
    return draws->len ? items->name : nullptr;
}

struct image *get_surface_image(SDL_Surface *surface, void *caller)
{
    struct image *image = image_find(surface);
    if (image && image->draws && (image->shown_count != image->draws->len || image->draws->len == 0))
        image->verified_frame = 0;
    image = verify_surface(surface, caller);
    const char *name =
        image->has_alpha && image->draws && !image->is_draw_list_shared ? find_sole_image_name(image->draws) : nullptr;
    if (name && !image->name)
        image->name = name;
    if (image_should_flatten(image) || name)
        flatten_surface(image, surface);
    return image;
}

static gboolean is_uploaded_surface(void *, void *value, void *context)
{
    const struct image *image = value;
    const struct texture_update *update = context;
    if (!image->draws || !image->shadow || image->width != update->area.w || image->height != update->area.h ||
        SDL_BYTESPERPIXEL(image->format) != SDL_BYTESPERPIXEL(update->format) ||
        SDL_ISPIXELFORMAT_FOURCC(update->format) || SDL_ISPIXELFORMAT_INDEXED(image->format))
        return false;
    if (image->pixels == update->pixels && image->pitch == update->pitch)
        return true;
    for (int y = 0; y < image->height; y++)
        if (memcmp(image->shadow + get_byte_offset(image, 0, y),
                   (const uint8_t *)update->pixels + (ptrdiff_t)y * update->pitch,
                   get_byte_offset(image, image->width, 0)) != 0)
            return false;
    return true;
}

struct image *find_uploaded_surface(struct texture_update update, void *caller)
{
    struct image *image = image_find_matching(is_uploaded_surface, &update);
    if (!image)
        return nullptr;
    /* The surface may have been freed inside SDL, so only the pixels of `update` are safe to read. */
    if (image->pixels == update.pixels && image->pitch == update.pitch)
        add_direct_writes(image, update.area, caller);
    if (!image_should_flatten(image))
        return image;
    image_set_art(image, nullptr);
    return nullptr;
}

static bool has_same_palette(const SDL_Surface *a, const SDL_Surface *b)
{
    const SDL_Palette *first = a->format->palette, *second = b->format->palette;
    return first && second && first->ncolors <= second->ncolors &&
           memcmp(first->colors, second->colors, (size_t)first->ncolors * sizeof *first->colors) == 0;
}

/* Adds `draw` to `target`, before SDL performs it. `source` is null for a fill. Returns the area that it changes. */
static SDL_Rect add_surface_draw(SDL_Surface *target, SDL_Surface *source, struct draw draw, void *caller)
{
    SDL_Rect area = draw_get_bounds(&draw);
    /* Such a draw cannot be a sprite, so the surface is read again when it is used. */
    if (SDL_HasColorKey(target) || !has_raw_pixels(target) ||
        (source && target->format->palette && !has_same_palette(source, target))) {
        struct image *image = image_get(target, target->w, target->h);
        const struct image *source_image = image_find(source);
        image->name = image->name || !source_image || area.w < target->w / 2 ? image->name : source_image->name;
        image_set_art(image, nullptr);
        return (SDL_Rect){};
    }
    struct image *source_image = source ? get_surface_image(source, caller) : nullptr;
    if (!SDL_IntersectRect(&area, &target->clip_rect, &area))
        area = (SDL_Rect){};
    /* Direct writes do not matter if every pixel is replaced. */
    if (draw.blend_mode == SDL_BLENDMODE_NONE && area.w == target->w && area.h == target->h)
        image_get(target, target->w, target->h)->verified_frame = get_current_frame();
    struct image *image = verify_surface(target, caller);
    const bool should_verify = draw.blend_mode != SDL_BLENDMODE_NONE &&
                               (image->has_direct_writes || !image->draws || image->draws->len < MAX_VERIFIED_DRAWS);
    if (!image->shadow || (should_verify && !verify_area(image, area, caller)))
        flatten_surface(image, target);
    draw.stack = call_stack_capture(caller);
    image_add_draw(image, source_image, draw, target->clip_rect);
    return area;
}

/* Copies the result of a draw to the shadow of `target`, and returns `status`. */
static int finish_surface_draw(const SDL_Surface *target, SDL_Rect area, int status)
{
    WHILE_CAPTURING () {
        struct image *image = image_find(target);
        if (image && status != 0)
            image_set_art(image, nullptr);
        else if (image && image->shadow && has_raw_pixels(target))
            update_shadow(image, area);
    }
    return status;
}

static SDL_Rect add_blit(SDL_Surface *source, const SDL_Rect *source_rect, SDL_Surface *target,
                         const SDL_Rect *target_rect, bool is_scaled, void *caller)
{
    const SDL_Rect whole = {0, 0, source->w, source->h}, requested = source_rect ? *source_rect : whole;
    const SDL_Rect box = target_rect ? *target_rect : (SDL_Rect){0, 0, target->w, target->h};
    struct draw draw = {};
    if (!SDL_IntersectRect(&requested, &whole, &draw.source))
        return (SDL_Rect){};
    const float scale_x = is_scaled ? (float)box.w / (float)requested.w : 1;
    const float scale_y = is_scaled ? (float)box.h / (float)requested.h : 1;
    draw.destination = (SDL_FRect){(float)box.x + roundf((float)(draw.source.x - requested.x) * scale_x),
                                   (float)box.y + roundf((float)(draw.source.y - requested.y) * scale_y),
                                   roundf((float)draw.source.w * scale_x), roundf((float)draw.source.h * scale_y)};
    SDL_GetSurfaceColorMod(source, &draw.color.r, &draw.color.g, &draw.color.b);
    SDL_GetSurfaceAlphaMod(source, &draw.color.a);
    SDL_GetSurfaceBlendMode(source, &draw.blend_mode);
    if (draw.blend_mode == SDL_BLENDMODE_NONE && SDL_HasColorKey(source)) {
        draw.blend_mode = SDL_BLENDMODE_BLEND;
        draw.color.a = SDL_ALPHA_OPAQUE;
    }
    return add_surface_draw(target, source, draw, caller);
}

static int run_blit(typeof(&SDL_UpperBlit) blit, SDL_Surface *source, const SDL_Rect *source_rect, SDL_Surface *target,
                    SDL_Rect *target_rect, bool is_scaled, void *caller)
{
    SDL_Rect area = {};
    WHILE_CAPTURING ()
        if (source && target && !source->locked && !target->locked)
            area = add_blit(source, source_rect, target, target_rect, is_scaled, caller);
    return finish_surface_draw(target, area, blit(source, source_rect, target, target_rect));
}

HOOK int SDL_UpperBlit(SDL_Surface *src, const SDL_Rect *srcrect, SDL_Surface *dst, SDL_Rect *dstrect)
{
    return run_blit(NEXT(SDL_UpperBlit), src, srcrect, dst, dstrect, false, HOOK_CALLER);
}

HOOK int SDL_UpperBlitScaled(SDL_Surface *src, const SDL_Rect *srcrect, SDL_Surface *dst, SDL_Rect *dstrect)
{
    return run_blit(NEXT(SDL_UpperBlitScaled), src, srcrect, dst, dstrect, true, HOOK_CALLER);
}

HOOK int SDL_LowerBlit(SDL_Surface *src, SDL_Rect *srcrect, SDL_Surface *dst, SDL_Rect *dstrect)
{
    SDL_Rect area = {};
    WHILE_CAPTURING ()
        area = add_blit(src, srcrect, dst, dstrect, false, HOOK_CALLER);
    return finish_surface_draw(dst, area, NEXT(SDL_LowerBlit)(src, srcrect, dst, dstrect));
}

/* A null `rect` is the clip rectangle. */
static SDL_Rect record_fill(SDL_Surface *surface, const SDL_Rect *rect, Uint32 pixel, void *caller)
{
    SDL_Rect area = {};
    WHILE_CAPTURING ()
        if (surface) {
            struct draw draw = {.destination = convert_rect(rect ? *rect : surface->clip_rect)};
            SDL_GetRGBA(pixel, surface->format, &draw.color.r, &draw.color.g, &draw.color.b, &draw.color.a);
            area = add_surface_draw(surface, nullptr, draw, caller);
        }
    return area;
}

HOOK int SDL_FillRect(SDL_Surface *dst, const SDL_Rect *rect, Uint32 color)
{
    const SDL_Rect area = record_fill(dst, rect, color, HOOK_CALLER);
    return finish_surface_draw(dst, area, NEXT(SDL_FillRect)(dst, rect, color));
}

HOOK int SDL_FillRects(SDL_Surface *dst, const SDL_Rect *rects, int count, Uint32 color)
{
    SDL_Rect area = {};
    for (int i = 0; rects && i < count; i++) {
        const SDL_Rect filled = record_fill(dst, &rects[i], color, HOOK_CALLER);
        SDL_UnionRect(&area, &filled, &area);
    }
    return finish_surface_draw(dst, area, NEXT(SDL_FillRects)(dst, rects, count, color));
}

HOOK SDL_bool SDL_SetClipRect(SDL_Surface *surface, const SDL_Rect *rect)
{
    WHILE_CAPTURING ()
        if (surface)
            image_get(surface, surface->w, surface->h)->clip_stack = call_stack_capture(HOOK_CALLER);
    return NEXT(SDL_SetClipRect)(surface, rect);
}

/* `status` is the result of the update, which fails if the window has no surface. */
static int present_window_surface(SDL_Window *window, int status, void *caller)
{
    WHILE_CAPTURING () {
        SDL_Surface *surface = status == 0 ? SDL_GetWindowSurface(window) : nullptr;
        if (surface)
            image_present(get_surface_image(surface, caller),
                          feed_writer_needs_screenshots() ? read_surface(surface) : nullptr, caller);
    }
    return status;
}

HOOK int SDL_UpdateWindowSurface(SDL_Window *window)
{
    return present_window_surface(window, NEXT(SDL_UpdateWindowSurface)(window), HOOK_CALLER);
}

HOOK int SDL_UpdateWindowSurfaceRects(SDL_Window *window, const SDL_Rect *rects, int numrects)
{
    return present_window_surface(window, NEXT(SDL_UpdateWindowSurfaceRects)(window, rects, numrects), HOOK_CALLER);
}
