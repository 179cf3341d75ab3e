/* Renders maptext and particles. */
#pragma once

#include "engine/render_list/render_list.h"

/* Renders the cel of each attachment (maptext or particles), after the entire frame is generated.
 * Fails before rendering any if their area would exceed LIMIT_PIXELS, or their particle count
 * LIMIT_SPRITES. */
bool render_list_render_attachments(struct render_list *list, GError **error);
