/* Writes the feed on a thread of its own, so that the game never waits for the reader. */
#pragma once

#include "engine/capture/sdl2/draw.h"

/* False outside `spritescope capture`, in a forked child, and after the reader has exited. */
bool feed_writer_is_active(void);
bool feed_writer_needs_screenshots(void);
/* Takes ownership of the members of `frame`, which is dropped if the queue is full. The capture
 * lock must be held, here and below. */
void feed_writer_submit_frame(struct frame frame);
/* Records that the game requested OpenGL. If it `has_presented` its first frame with it, the capture ends. */
void feed_writer_report_opengl(bool has_presented);
