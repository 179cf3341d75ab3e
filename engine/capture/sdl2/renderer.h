/* The state of a renderer, shared by the hooks that draw with one. */
#pragma once

#include "engine/capture/sdl2/image.h"

#define CONVERT_OPTIONAL_RECT(rect) \
    ((rect) ? &(SDL_FRect){(float)(rect)->x, (float)(rect)->y, (float)(rect)->w, (float)(rect)->h} : nullptr)

/* The state that applies to every draw. Rectangles are in the target's pixels. */
struct render_state {
    struct image *target; /* null if the renderer is invalid */
    SDL_Rect viewport, clip;
    SDL_FPoint scale;
    bool truncates_coordinates;
};

struct render_state get_render_state(SDL_Renderer *renderer);
/* Converts `rect` from the game's coordinates to the target's pixels. A null `rect` is the viewport. */
SDL_FRect convert_to_pixels(const struct render_state *state, const SDL_FRect *rect);
