/* The passes of render_list_create, in execution order. */
#pragma once

#include "engine/render_list/render_list.h"

/* Fills in the roots, and each sprite's tree indices, cel, box and removal cause. Sets `is_flat`,
 * so that later passes can skip their searches. Sets `resolved_count` to the length of the initial run of roots without
 * children. It resolves their floats and styles itself, while their appearances are in the CPU cache. */
bool render_list_generate(struct render_list *list, struct rect area, atom_id subject, uint32_t *resolved_count,
                          GError **error);
/* Resolves the floating layers and planes of the sprites from `first` on. */
void render_list_resolve_floats(struct render_list *list, sprite_id first);
/* Creates the groups, and assigns each sprite its group and style. In a flat list, skips the first `resolved_count`. */
void render_list_build_groups(struct render_list *list, uint32_t resolved_count);
/* Sorts every group's members, and the top level, into draw order. */
bool render_list_sort(struct render_list *list, GError **error);
/* Links each reader to its render target, unless the target is missing or depends on the reader. */
bool render_list_link_targets(struct render_list *list, GError **error);
/* Multiplies the viewer's color into the styles of everything drawn directly on the screen. */
void render_list_apply_viewer_color(struct render_list *list);
