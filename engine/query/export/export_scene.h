/* Writes selected roots of a frame as a single-frame scene. */
#pragma once

#include "engine/render_list/render_list.h"

struct export_selection {
    const struct render_list *list;
    bool *is_selected;           /* for each root */
    struct settings settings;    /* the settings to write */
    struct rect background_area; /* the part of the background to write, in world pixels */
};

/* Appends the scene to `out`. Roots that a selected root shows as visual contents must be selected
 * too. */
void export_scene(const struct export_selection *selection, GString *out);
