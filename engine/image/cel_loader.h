/* Icons whose cels are computed when they are first used. */
#pragma once

#include "engine/image/icon.h"

/* Returns the cel at `cell` of the icon's states, made in icon_get_arena, or null if it is unavailable. */
typedef const struct cel *cel_loader(void *context, struct icon *icon, size_t cell);

/* icon_get_cel calls `loader` for each cel that `icon` lacks. A null `loader` ends that. */
void icon_set_cel_loader(struct icon *icon, cel_loader *loader, void *context);
