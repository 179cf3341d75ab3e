/* The contents of the game's textures, surfaces and screens, shared by the hooks. */
#pragma once

#include "engine/capture/sdl2/draw.h"

#include <dlfcn.h>
#include <stdatomic.h>

/* Marks a function that replaces the library function of its name. */
#define HOOK __attribute__((visibility("default")))
/* The function that a hook replaces. */
#define NEXT(function)                                                       \
    ({                                                                       \
        static typeof(&(function)) _Atomic next_address;                     \
        if (!next_address)                                                   \
            next_address = (typeof(&(function)))dlsym(RTLD_NEXT, #function); \
        atomic_load(&next_address);                                          \
    })
/* Runs the following statement with the capture lock held, if the capture is active. The statement
 * must not jump out. */
#define WHILE_CAPTURING() for (bool is_locked = capture_lock(); is_locked; is_locked = capture_unlock())
#define HOOK_CALLER __builtin_return_address(0)

/* Declared here so that the build does not need PhysicsFS, through which many games load images. */
HOOK void *PHYSFS_openRead(const char *path);

enum { MAX_COORDINATE = 1 << 18 };

/* Returns false, without locking, if the capture is inactive or this thread is already in a hook. */
bool capture_lock(void);
/* Returns false. */
bool capture_unlock(void);

/* Its contents are `draws` if that is not null, and otherwise `art`. */
struct image {
    const char *name; /* interned; null unless it came from a file or a font */
    struct art *art;
    GArray *draws;
    /* The raw pixels that the contents of a surface represent, by which direct writes are detected. */
    uint8_t *shadow;
    const void *pixels; /* of a surface when it was last drawn into, or of a locked texture */
    /* The calls that set the current clip rectangle and viewport. */
    struct call_stack clip_stack, viewport_stack;
    SDL_Rect locked_rect;
    int width, height;
    int pitch;                                 /* of `pixels` and `shadow` */
    Uint32 format, palette_version;            /* of a surface */
    unsigned nesting_depth, nested_draw_count; /* of `draws`, when it was last shown */
    unsigned shown_count;                      /* the leading draws that have been presented or copied */
    unsigned verified_frame;                   /* when `shadow` was last compared */
    SDL_Color background;                      /* of a renderer's screen */
    bool has_alpha, has_direct_writes;
    bool is_draw_list_shared;
    bool needs_flattening; /* `draws` is too long, or does not reproduce the pixels */
};

/* The arguments of SDL_UpdateTexture, and the texture's format. */
struct texture_update {
    const void *pixels;
    SDL_Rect area;
    int pitch;
    Uint32 format;
};

static inline SDL_Rect image_get_rect(const struct image *image)
{
    return (SDL_Rect){0, 0, image->width, image->height};
}

/* Returns the number of the frame being drawn, from 1. */
unsigned get_current_frame(void);

/* `handle` is a texture, surface or renderer. Returns null if it has no image. */
struct image *image_find(const void *handle);
/* Returns an image for which `predicate` is true, as g_hash_table_find does. */
struct image *image_find_matching(GHRFunc predicate, void *context);
/* Returns the image of `handle`, which is created if it is missing or has another size. */
struct image *image_get(const void *handle, int width, int height);
void image_remove(const void *handle);
/* Returns the interned name of the sprites that show `image`. */
const char *image_get_name(const struct image *image);

/* Replaces the contents with `art`, which may be null, and takes ownership of it. */
void image_set_art(struct image *image, struct art *art);
void image_copy_contents(struct image *image, struct image *source);
/* Returns whether the real pixels of `image` should replace its draws. Call it before `image` is shown. */
bool image_should_flatten(struct image *image);
/* Adds `draw`, and takes ownership of its references. It shows `source`, unless that is null. `clip` is in the target's
 * pixels. */
void image_add_draw(struct image *target, struct image *source, struct draw draw, SDL_Rect clip);
/* Adds a draw of `patch`, which the game wrote to `area` of `target` itself. Takes ownership of `patch`. */
void image_add_patch(struct image *target, struct art *patch, SDL_Rect area, SDL_BlendMode blend_mode, void *caller);
/* Submits the contents as a frame. Takes ownership of `screenshot`, which may be null. */
void image_present(struct image *image, struct art *screenshot, void *caller);

/* Returns the image of `surface`, with contents that are up to date. `caller` is cited for direct writes. */
struct image *get_surface_image(SDL_Surface *surface, void *caller);
/* Returns the image of a surface that has draws and whose pixels `update` copies, or null. */
struct image *find_uploaded_surface(struct texture_update update, void *caller);
/* Returns the name of the image file that this thread opened last, once; or null. */
const char *take_pending_name(void);
