/* Presents a logged frame as a struct world. Its functions implement world_ops, whose context is the view. */
#pragma once

#include "engine/source/byond/runtime/frames/frame_log.h"
#include "engine/source/byond/static_map/tile_projection.h"

struct preset;

struct frame_view {
    struct source *source;
    struct frame_log *log;
    const struct preset *preset; /* or null */
    struct view_options options;
    struct logged_frame frame;
    struct tile_projection projection;
    struct rect tiles; /* those on the screen */
    int level;         /* 0 if the eye is not on the map */
    /* The level to show if the eye is below it, and otherwise 0. */
    int map_level;
    /* A preset puts the viewer at `options.around`, so the camera follows the eye if that is there in frame 0. */
    bool follows_eye_from_around;
    GHashTable *screen_ids, *image_ids; /* the sets of `frame.screen` and `frame.images` */
    GHashTable *margins;                /* maps an appearance to how far it draws beyond its tile, plus one */
    /* The results of recent lookups by name, the latest first, and `log->variable_count` at that time. */
    atom_id found_ids[4];
    uint32_t found_variable_count;
};

extern const struct world_ops frame_view_ops;

void frame_view_init(struct frame_view *view, struct source *source, const struct view_options *options);
void frame_view_clear(struct frame_view *view);
/* Makes the logged `frame` the world of the source. */
void frame_view_show(struct frame_view *view, int frame);

bool frame_view_get_atom(void *context, atom_id id, struct atom *atom);
void frame_view_query_roots(void *context, struct rect area, unsigned filter, GArray *roots);
/* Appends the ids of the images whose loc is `id`, or of the movables, in the order in which they arrived. */
void frame_view_list_children(const struct frame_view *view, atom_id id, bool lists_images, GArray *children);
/* Returns whether the atom is drawn on the HUD. */
bool frame_view_is_on_hud(const struct frame_view *view, const struct atom_revision *revision);
/* Returns the revision that describes `id` in the current frame, even if it is deleted or not yet spawned; or
 * null. */
const struct atom_revision *frame_view_get_revision(const struct frame_view *view, atom_id id);

void frame_view_append_name(void *context, atom_id id, GString *out);
void frame_view_find_atoms(void *context, const char *text, struct name_matches *matches);
