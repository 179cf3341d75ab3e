/* Opens, seeks and inspects a timeline of any source kind. On failure, these functions abort the
 * test with the error message. Returned strings are valid until the program exits. */
#pragma once

#include "engine/timeline/timeline.h"

/* `options` may be null. The caller owns the timeline. */
struct timeline *test_timeline_open(const char *path, const struct source_options *options);
/* Returns the error message from opening `path`, or "" if it opens. `options` may be null. */
const char *test_timeline_get_open_error(const char *path, const struct source_options *options);

/* Opens the scene `yaml`. Origins and errors name the file "scene.yaml", and relative paths resolve
 * to files written by harness_write_file. */
struct timeline *test_scene_open(const char *yaml);
/* Returns the error message from opening `yaml`, or null if it opens. Free with g_free. */
char *test_scene_get_open_error(const char *yaml);

/* Seeks to `frame` and returns the timeline's world. */
const struct world *test_timeline_seek(struct timeline *timeline, int frame);
void test_timeline_apply_edit(struct timeline *timeline, const char *edit);
struct appearance_path test_timeline_find_sprite(const struct timeline *timeline, const char *id);
/* Returns the atom with that `id`, or the atom that contains the overlay with that `id`. */
struct atom test_timeline_get_atom(const struct timeline *timeline, const char *id);
const struct appearance *test_timeline_get_appearance(const struct timeline *timeline, const char *id);
/* Returns the origin of the value of `var` in the sprite `id`. */
struct origin test_timeline_get_origin(const struct timeline *timeline, const char *id, enum var var);
/* Returns the source's warnings, one per line. */
const char *test_timeline_get_warnings(const struct timeline *timeline);
