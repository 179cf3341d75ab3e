/* The reasons why a sprite is not visible. */
#pragma once

#include <stdint.h>

enum cause_kind : uint8_t {
    CAUSE_NONE,
    /* These causes remove an entire appearance. The first that applies is reported. */
    CAUSE_ABSENT,
    CAUSE_KILLED,
    CAUSE_ERASED,
    CAUSE_INVISIBLE,
    CAUSE_OUT_OF_SIGHT,
    CAUSE_PLOT_WINDOW,
    CAUSE_OTHER_VIEWER,
    CAUSE_VIS_HIDE,
    CAUSE_OVERRIDDEN,
    /* These causes remove one icon, and do not affect its children. */
    CAUSE_PLANE_MASTER,
    CAUSE_NO_ICON,
    CAUSE_MISSING_ICON,
    CAUSE_MISSING_STATE,
    CAUSE_BAD_RECT,
    CAUSE_EMPTY_ICON,
    CAUSE_MISSING_SOURCE,
    CAUSE_CYCLE,
    /* These causes remove individual pixels. */
    CAUSE_OFF_SCREEN,
    CAUSE_ALPHA,
    CAUSE_TRANSFORM,
    CAUSE_BLEND,
    CAUSE_MASKED,
    CAUSE_RENDER_TARGET,
    CAUSE_PRIORITY,
    CAUSE_COVERED,
    CAUSE_DARKENED,
    CAUSE_CLIPPED,
    CAUSE_KIND_COUNT,
};

static inline bool cause_is_per_pixel(enum cause_kind kind)
{
    return kind >= CAUSE_OFF_SCREEN;
}

/* Returns the user-visible name of `kind`, such as "off-screen", or null for CAUSE_NONE. */
const char *cause_get_name(enum cause_kind kind);
