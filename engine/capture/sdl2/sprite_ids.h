/* Numbers the sprites of each name, so that a sprite keeps its id from frame to frame. */
#pragma once

#include "engine/capture/sdl2/draw.h"

struct sprite {
    const char *name;    /* interned */
    uint64_t stack_hash; /* of the name and the call stack */
    SDL_Point position;
    unsigned index;  /* in drawing order */
    unsigned number; /* from 1 among the sprites of one name; 0 until assigned */
};

/* Assigns the number of each struct sprite in `sprites`. A sprite inherits the number of the nearest one that the same
 * call stack drew in the previous frame, or else gets the lowest free number. `previous` is the state between frames,
 * initially an empty array of struct sprite. */
void sprite_ids_assign(GArray *sprites, GArray *previous);
