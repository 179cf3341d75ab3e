/* Chooses the debugger's initial selection and camera. */
#pragma once

#include "tui/view_model/view_model.h"

/* Preserves an existing selection. Otherwise selects a hidden sprite or, if there is none, the top
 * sprite. Centers a map on its densest area. The camera's viewport size must be set. */
void initial_view_choose(struct view_model *model);
