/* Names a sprite for a narrow pane, in which a type path or a ref is too long or too obscure to identify it. */
#pragma once

#include "engine/world/world.h"
#include "tui/report/text/styled_text.h"

/* Any member but `name` may be null. */
struct sprite_label {
    char *owner;    /* the name of the atom, if the sprite is an underlay or overlay without an id of its own */
    char *name;     /* the atom's name or user-assigned id; with `owner`, the icon state */
    char *state;    /* the icon state of an atom that goes by its name, or the name of one that goes by its id */
    char *short_id; /* what `name` omits of the id, such as "@12,34", "#7", "0x0300011d" or "overlay2" */
};

struct sprite_label sprite_label_create(const struct world *world, const struct appearance_path *path);
void sprite_label_clear(struct sprite_label *label);

/* Appends text such as `pen` or `Ann:helmet`. */
void sprite_label_append_name(const struct sprite_label *label, struct styled_text *styled, enum text_role role);
/* Appends the short id, if any, as a suffix of the name: `@12,34` or ` (overlay2)`. */
void sprite_label_append_id(const struct sprite_label *label, struct styled_text *styled);
