/* Hooks that create and update textures. */
#define _GNU_SOURCE
#include "engine/capture/sdl2/image.h"

static struct image *register_texture(SDL_Texture *texture)
{
    Uint32 format;
    int width, height;
    image_remove(texture);
    SDL_QueryTexture(texture, &format, nullptr, &width, &height);
    struct image *image = image_get(texture, width, height);
    image->has_alpha = SDL_ISPIXELFORMAT_ALPHA(format);
    return image;
}

HOOK SDL_Texture *SDL_CreateTexture(SDL_Renderer *renderer, Uint32 format, int access, int w, int h)
{
    SDL_Texture *texture = NEXT(SDL_CreateTexture)(renderer, format, access, w, h);
    WHILE_CAPTURING ()
        if (texture)
            register_texture(texture)->name = access == SDL_TEXTUREACCESS_TARGET ? nullptr : take_pending_name();
    return texture;
}

HOOK SDL_Texture *SDL_CreateTextureFromSurface(SDL_Renderer *renderer, SDL_Surface *surface)
{
    SDL_Texture *texture = NEXT(SDL_CreateTextureFromSurface)(renderer, surface);
    WHILE_CAPTURING ()
        if (texture) {
            image_get(surface, surface->w, surface->h)->verified_frame = 0;
            image_copy_contents(register_texture(texture), get_surface_image(surface, HOOK_CALLER));
        }
    return texture;
}

HOOK void SDL_DestroyTexture(SDL_Texture *texture)
{
    WHILE_CAPTURING ()
        image_remove(texture);
    NEXT(SDL_DestroyTexture)(texture);
}

/* A null `rect` is the entire texture. */
static void update_texture(SDL_Texture *texture, const SDL_Rect *rect, const void *pixels, int pitch, void *caller)
{
    struct image *image = image_find(texture);
    if (!image || !pixels)
        return;
    const SDL_Rect whole = image_get_rect(image);
    struct texture_update update = {pixels, whole, .pitch = pitch};
    if (SDL_QueryTexture(texture, &update.format, nullptr, nullptr, nullptr) != 0 ||
        (rect && !SDL_IntersectRect(rect, &whole, &update.area)))
        return;
    const SDL_Rect area = update.area;
    const bool is_whole = SDL_RectEquals(&area, &whole);
    struct image *surface_image = is_whole ? find_uploaded_surface(update, caller) : nullptr;
    if (surface_image) {
        image_copy_contents(image, surface_image);
        return;
    }
    if (image->draws && !is_whole) {
        struct art *patch = art_create(area.w, area.h);
        SDL_ConvertPixels(area.w, area.h, update.format, pixels, pitch, SDL_PIXELFORMAT_ARGB8888, patch->pixels,
                          area.w * (int)sizeof *patch->pixels);
        image_add_patch(image, patch, area, SDL_BLENDMODE_NONE, caller);
        return;
    }
    if (!image->art || image->art->is_shared) {
        struct art *art = art_create(image->width, image->height);
        if (image->art && !is_whole)
            memcpy(art->pixels, image->art->pixels, sizeof *art->pixels * (size_t)art->width * (size_t)art->height);
        image_set_art(image, art);
    }
    uint32_t *first_pixel = image->art->pixels + (size_t)area.y * (size_t)image->width + area.x;
    SDL_ConvertPixels(area.w, area.h, update.format, pixels, pitch, SDL_PIXELFORMAT_ARGB8888, first_pixel,
                      image->width * (int)sizeof *first_pixel);
}

struct plane {
    const Uint8 *bytes; /* null if the format lacks the plane */
    int pitch;
};

/* SDL converts only contiguous planes. `planes` are Y, U and V, or Y and interleaved chroma. */
static void update_planar_texture(SDL_Texture *texture, const SDL_Rect *rect, const struct plane planes[static 3],
                                  void *caller)
{
    const struct image *image = image_find(texture);
    Uint32 format;
    if (!image || SDL_QueryTexture(texture, &format, nullptr, nullptr, nullptr) != 0)
        return;
    SDL_Rect area = image_get_rect(image);
    if (rect && !SDL_IntersectRect(rect, &area, &area))
        return;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (int i = 0; i < 3 && planes[i].bytes; i++) {
        const struct plane plane = planes[i > 0 && format == SDL_PIXELFORMAT_YV12 ? 3 - i : i];
        const int row_size = i == 0 ? area.w : (area.w + 1) / 2 * (planes[2].bytes ? 1 : 2);
        for (ptrdiff_t y = 0; y < (i == 0 ? area.h : (area.h + 1) / 2); y++)
            g_byte_array_append(bytes, plane.bytes + y * plane.pitch, (guint)row_size);
    }
    update_texture(texture, &area, bytes->data, area.w, caller);
}

HOOK int SDL_UpdateTexture(SDL_Texture *texture, const SDL_Rect *rect, const void *pixels, int pitch)
{
    const int status = NEXT(SDL_UpdateTexture)(texture, rect, pixels, pitch);
    WHILE_CAPTURING ()
        if (status == 0)
            update_texture(texture, rect, pixels, pitch, HOOK_CALLER);
    return status;
}

HOOK int SDL_UpdateYUVTexture(SDL_Texture *texture, const SDL_Rect *rect, const Uint8 *Yplane, int Ypitch,
                              const Uint8 *Uplane, int Upitch, const Uint8 *Vplane, int Vpitch)
{
    const int status = NEXT(SDL_UpdateYUVTexture)(texture, rect, Yplane, Ypitch, Uplane, Upitch, Vplane, Vpitch);
    const struct plane planes[] = {{Yplane, Ypitch}, {Uplane, Upitch}, {Vplane, Vpitch}};
    WHILE_CAPTURING ()
        if (status == 0)
            update_planar_texture(texture, rect, planes, HOOK_CALLER);
    return status;
}

HOOK int SDL_UpdateNVTexture(SDL_Texture *texture, const SDL_Rect *rect, const Uint8 *Yplane, int Ypitch,
                             const Uint8 *UVplane, int UVpitch)
{
    const int status = NEXT(SDL_UpdateNVTexture)(texture, rect, Yplane, Ypitch, UVplane, UVpitch);
    const struct plane planes[] = {{Yplane, Ypitch}, {UVplane, UVpitch}, {}};
    WHILE_CAPTURING ()
        if (status == 0)
            update_planar_texture(texture, rect, planes, HOOK_CALLER);
    return status;
}

static void record_lock(const SDL_Texture *texture, const SDL_Rect *rect, const void *pixels, int pitch)
{
    struct image *image = image_find(texture);
    if (!image)
        return;
    image->pixels = pixels;
    image->pitch = pitch;
    image->locked_rect = rect ? *rect : image_get_rect(image);
}

HOOK int SDL_LockTexture(SDL_Texture *texture, const SDL_Rect *rect, void **pixels, int *pitch)
{
    const int status = NEXT(SDL_LockTexture)(texture, rect, pixels, pitch);
    WHILE_CAPTURING ()
        if (status == 0)
            record_lock(texture, rect, *pixels, *pitch);
    return status;
}

HOOK int SDL_LockTextureToSurface(SDL_Texture *texture, const SDL_Rect *rect, SDL_Surface **surface)
{
    const int status = NEXT(SDL_LockTextureToSurface)(texture, rect, surface);
    WHILE_CAPTURING ()
        if (status == 0)
            record_lock(texture, rect, (*surface)->pixels, (*surface)->pitch);
    return status;
}

HOOK void SDL_UnlockTexture(SDL_Texture *texture)
{
    WHILE_CAPTURING () {
        struct image *image = image_find(texture);
        if (image)
            update_texture(texture, &image->locked_rect, g_steal_pointer(&image->pixels), image->pitch, HOOK_CALLER);
    }
    NEXT(SDL_UnlockTexture)(texture);
}
