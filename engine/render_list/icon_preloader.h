/* Decodes in parallel the icons that a frame uses for the first time. This is only an optimization:
 * any icon that it omits is decoded on demand. */
#pragma once

#include "engine/world/appearance.h"

/* Initialize to zero. */
struct icon_preloader {
    GHashTable *queued;        /* a set of appearances */
    GHashTable *batch_by_icon; /* maps an icon to an element of `batches` */
    GPtrArray *batches;        /* for each icon, a GPtrArray of its appearances */
    double time_ds;
};

/* Queues a root's `appearance` with its underlays and overlays, which must be within the limits. */
void icon_preloader_add_tree(struct icon_preloader *preloader, const struct appearance *appearance);
/* Queues `appearance` without its children, even if its icon has been used before. */
void icon_preloader_add_appearance(struct icon_preloader *preloader, const struct appearance *appearance);
/* Decodes the cels that the queued appearances show at `time_ds`, and resets `preloader` to
 * zero. */
void icon_preloader_run(struct icon_preloader *preloader, double time_ds);
