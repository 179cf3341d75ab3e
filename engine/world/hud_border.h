/* The border that the screen grows for screen objects outside the view. */
#pragma once

#include "engine/world/world.h"

/* A screen object that needs a wider border, in pixels, is off the screen instead. */
enum { MAX_HUD_BORDER = 1024 };

/* Sets settings.screen.border of `world` from its screen objects on the displayed map control. */
void hud_border_update(struct world *world);
