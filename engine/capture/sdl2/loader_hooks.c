/* Hooks that open image files and create surfaces, which give sprites their names. */
#define _GNU_SOURCE
#include "engine/capture/sdl2/image.h"

#include <errno.h>
#include <link.h>
#include <stdio.h>

enum { MAX_NAME_LENGTH = 48 };

/* The image file that this thread opened last, which names the next surface that it creates. */
static thread_local const char *pending_name;

const char *take_pending_name(void)
{
    return g_steal_pointer(&pending_name);
}

static void note_opened_file(const char *path)
{
    static const char *const extensions[] = {"png", "bmp", "jpg", "jpeg", "gif", "tga",  "webp",
                                             "pcx", "xpm", "svg", "qoi",  "tif", "tiff", nullptr};
    g_autofree char *name = g_filename_display_basename(path);
    char *dot = strrchr(name, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot + 1 : "", -1);
    if (!dot || dot == name || !g_strv_contains(extensions, extension))
        return;
    *dot = '\0';
    if (g_utf8_strlen(name, -1) > MAX_NAME_LENGTH)
        *g_utf8_offset_to_pointer(name, MAX_NAME_LENGTH) = '\0';
    for (char *character = name; *character; character++)
        if ((guchar)*character < 0x80 && !g_ascii_isalnum(*character) && *character != '-')
            *character = '_';
    /* These ids would name settings in an event. */
    static const char *const reserved_names[] = {"screen", "map", "viewer", "windows", "gravity", nullptr};
    g_autofree char *lowercase_name = g_ascii_strdown(name, -1);
    g_autofree char *id = g_strconcat(name, g_strv_contains(reserved_names, lowercase_name) ? "_" : "", nullptr);
    pending_name = g_intern_string(id);
}

HOOK SDL_RWops *SDL_RWFromFile(const char *file, const char *mode)
{
    SDL_RWops *stream = NEXT(SDL_RWFromFile)(file, mode);
    WHILE_CAPTURING ()
        if (stream && mode[0] == 'r') {
            pending_name = nullptr;
            note_opened_file(file);
        }
    return stream;
}

/* Decoders such as stb_image and libpng read a FILE. */
static FILE *note_opened_stream(FILE *stream, const char *path, const char *mode)
{
    if (!stream || mode[0] != 'r')
        return stream;
    const int saved_errno = errno;
    WHILE_CAPTURING ()
        note_opened_file(path);
    errno = saved_errno;
    return stream;
}

HOOK FILE *fopen(const char *restrict filename, const char *restrict modes)
{
    return note_opened_stream(NEXT(fopen)(filename, modes), filename, modes);
}

HOOK FILE *fopen64(const char *restrict filename, const char *restrict modes)
{
    return note_opened_stream(NEXT(fopen64)(filename, modes), filename, modes);
}

void *PHYSFS_openRead(const char *path)
{
    typeof(&PHYSFS_openRead) open_file = NEXT(PHYSFS_openRead);
    /* A plug-in's dependencies are not in the global scope. */
    void *library = open_file ? nullptr : dlopen("libphysfs.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (library)
        open_file = (void *(*)(const char *))dlsym(library, "PHYSFS_openRead");
    void *file = open_file ? open_file(path) : nullptr;
    WHILE_CAPTURING ()
        if (file)
            note_opened_file(path);
    return file;
}

static bool is_in_font_library(void *address)
{
    struct dl_find_object object;
    return _dl_find_object(address, &object) == 0 && strstr(object.dlfo_link_map->l_name, "SDL2_ttf");
}

static gboolean has_pixel_address(void *, void *value, void *address)
{
    const struct image *image = value;
    return image->name && image->pixels &&
           (uintptr_t)address - (uintptr_t)image->pixels < (uintptr_t)image->pitch * (uintptr_t)image->height;
}

static const char *find_surface_name(const SDL_Surface *surface, const SDL_Surface *original, void *caller)
{
    if (!original && is_in_font_library(caller))
        return g_intern_static_string("text");
    /* A game may cut a sprite out of a sheet by pointing a new surface at its pixels. */
    const struct image *image = original ? image_find(original)
                                : surface->flags & SDL_PREALLOC && !pending_name
                                    ? image_find_matching(has_pixel_address, surface->pixels)
                                    : nullptr;
    return image ? image->name : original ? nullptr : take_pending_name();
}

/* `original` is the surface that was converted, or null. */
static SDL_Surface *register_surface(SDL_Surface *surface, const SDL_Surface *original, void *caller)
{
    WHILE_CAPTURING ()
        if (surface) {
            const char *name = find_surface_name(surface, original, caller);
            image_remove(surface);
            struct image *image = image_get(surface, surface->w, surface->h);
            image->name = name;
            image->pixels = surface->pixels;
            image->pitch = surface->pitch;
        }
    return surface;
}

HOOK SDL_Surface *SDL_CreateRGBSurface(Uint32 flags, int width, int height, int depth, Uint32 Rmask, Uint32 Gmask,
                                       Uint32 Bmask, Uint32 Amask)
{
    return register_surface(NEXT(SDL_CreateRGBSurface)(flags, width, height, depth, Rmask, Gmask, Bmask, Amask),
                            nullptr, HOOK_CALLER);
}

HOOK SDL_Surface *SDL_CreateRGBSurfaceWithFormat(Uint32 flags, int width, int height, int depth, Uint32 format)
{
    return register_surface(NEXT(SDL_CreateRGBSurfaceWithFormat)(flags, width, height, depth, format), nullptr,
                            HOOK_CALLER);
}

HOOK SDL_Surface *SDL_CreateRGBSurfaceWithFormatFrom(void *pixels, int width, int height, int depth, int pitch,
                                                     Uint32 format)
{
    return register_surface(NEXT(SDL_CreateRGBSurfaceWithFormatFrom)(pixels, width, height, depth, pitch, format),
                            nullptr, HOOK_CALLER);
}

HOOK SDL_Surface *SDL_LoadBMP_RW(SDL_RWops *src, int freesrc)
{
    return register_surface(NEXT(SDL_LoadBMP_RW)(src, freesrc), nullptr, HOOK_CALLER);
}

HOOK SDL_Surface *SDL_ConvertSurface(SDL_Surface *src, const SDL_PixelFormat *fmt, Uint32 flags)
{
    return register_surface(NEXT(SDL_ConvertSurface)(src, fmt, flags), src, HOOK_CALLER);
}

HOOK SDL_Surface *SDL_ConvertSurfaceFormat(SDL_Surface *src, Uint32 pixel_format, Uint32 flags)
{
    return register_surface(NEXT(SDL_ConvertSurfaceFormat)(src, pixel_format, flags), src, HOOK_CALLER);
}

HOOK SDL_Surface *SDL_DuplicateSurface(SDL_Surface *surface)
{
    return register_surface(NEXT(SDL_DuplicateSurface)(surface), surface, HOOK_CALLER);
}

HOOK SDL_Surface *SDL_CreateRGBSurfaceFrom(void *pixels, int width, int height, int depth, int pitch, Uint32 Rmask,
                                           Uint32 Gmask, Uint32 Bmask, Uint32 Amask)
{
    return register_surface(
        NEXT(SDL_CreateRGBSurfaceFrom)(pixels, width, height, depth, pitch, Rmask, Gmask, Bmask, Amask), nullptr,
        HOOK_CALLER);
}
