/* Tracks the image files of a live feed. A file that is saved again becomes a new icon of the same
 * name from the frame that is being read, so earlier frames keep the pixels that they had. */
#pragma once

#include "engine/source/scene/scene_private.h"

struct live_art;

/* Borrows `scene`, which has been read from `header`, the feed's first line. If a recording
 * contains the feed, versions come from its art history, and null means that the history is
 * invalid. */
struct live_art *live_art_create(struct scene *scene, const struct document_value *header, GError **error);
void live_art_destroy(struct live_art *art);

/* Reads each file that was newly named, or that has changed or appeared since the last call. A file
 * that was deleted keeps its last contents, as it does in the game's memory. Commits a change to
 * `parser` for each atom that used a replaced icon. `line_number` is of the feed's last line that
 * was read. Returns whether any icon was replaced. */
bool live_art_poll(struct live_art *art, struct scene_parser *parser, uint32_t line_number);

/* Returns the interned `appearance` with each replaced icon at its newest version, at any depth. */
const struct appearance *live_art_update_appearance(struct live_art *art, const struct appearance *appearance);

/* Returns the scene's `picture` as it was in `frame`, or null if the scene has none. */
const struct background_image *live_art_get_picture(const struct live_art *art, int frame);
