/* Icons that are defined inline in a scene's text.
 *     icon      a state, {states: {NAME: state}}, or an image file as {base64: text} or a data URL
 *     state     a sequence, or {dirs: {south: sequence, north: sequence, ...}}; plus the optional
 *               keys delay, loop, rewind and moving (a state)
 *     sequence  a cel, a list of cels, or {frames: [cel, ...]}
 *     cel       a list of rows, {pixels: rows}, {fill: color} or {rgba: base64 text}
 * Any of these maps may have a `palette` and a `size`, which apply to everything nested in it. */
#pragma once

#include "engine/base/document/document_value.h"
#include "engine/image/icon_cache.h"

/* Returns whether `value` is text of the form data:TYPE;base64,DATA. */
bool inline_icon_is_data_url(const struct document_value *value);

/* Validates `value` without drawing it, and reserves its pixels in `cache`, whose inline icons are
 * limited to LIMIT_PIXELS in total. */
bool inline_icon_check(struct icon_cache *cache, const struct document_value *value, GError **error);
/* Creates the icon for `value`, which must have passed inline_icon_check. The caller owns the
 * icon. */
struct icon *inline_icon_draw(const char *name, const struct document_value *value);

/* Validates and draws `value`. The icon is owned by `cache`, and is named by a hash of its content
 * so that it is created only once. */
struct icon *inline_icon_intern(struct icon_cache *cache, const struct document_value *value, GError **error);
