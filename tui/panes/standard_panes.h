/* Constructors of the panes. Free each pane with pane_destroy before its view model. */
#pragma once

#include "tui/panes/pane.h"

struct pane *screen_pane_create(struct view_model *model);
struct pane *list_pane_create(struct view_model *model);
struct pane *trace_pane_create(struct view_model *model);
struct pane *groups_pane_create(struct view_model *model);
struct pane *windows_pane_create(struct view_model *model);
struct pane *why_pane_create(struct view_model *model);

/* Returns the origin at the cursor, or ORIGIN_DEFAULT. */
struct origin why_pane_get_origin(struct pane *pane);

/* Paints guides on the opaque `image`, below the selection's outline. */
typedef void guide_paint_func(const struct view_model *model, struct surface *image);
void screen_pane_set_guides(struct pane *pane, guide_paint_func *paint_guides);
