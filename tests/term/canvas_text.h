/* Converts a canvas to text for comparison in tests. */
#pragma once

#include "tui/term/canvas.h"

/* Returns the rows of `canvas` as lines without trailing spaces, with pixels as shade characters.
 * Free with g_free. */
char *canvas_to_text(const struct canvas *canvas);
