/* Acquires and releases ids while a scene is parsed. */
#pragma once

#include "engine/source/scene/scene_parser.h"

/* An appearance with its debug info: its id and origins. */
struct appearance_ref {
    const struct appearance *appearance;
    const struct debug_info *debug_info;
};

/* Returns the symbol for a declaration of `id`. If `is_root`, a new id may reuse the symbol and the slot of a root that
 * was deleted long ago. */
struct id_symbol *scene_ids_get_symbol(struct scene_parser *parser, const char *id, bool is_root);
/* Marks `symbol` as declared at `location`. Fails if the id is already in use. */
bool scene_ids_acquire(struct scene_parser *parser, struct id_symbol *symbol, struct source_location location,
                       GError **error);
/* Returns the slot for an atom with `symbol` and `kind`, reusing its previous slot if that is
 * compatible. */
atom_id scene_ids_assign_slot(struct scene_parser *parser, struct id_symbol *symbol, enum atom_slot_kind kind,
                              struct source_location location);
/* Returns the slot that `id` refers to in `vis_contents`, even if it is declared only later. */
atom_id scene_ids_resolve_reference(struct scene_parser *parser, const char *id, struct source_location location);

/* Makes the placeholder atom for an overlay's id report `status` from the current frame on. */
void scene_ids_set_placeholder(struct scene_parser *parser, struct id_symbol *symbol, struct appearance_ref ref,
                               enum atom_status status);

/* These two functions release the ids declared inside `owner`, when it is replaced or deleted. */
void scene_ids_release_list(struct scene_parser *parser, atom_id owner, struct appearance_ref ref,
                            enum child_list list);
void scene_ids_release_overlay(struct scene_parser *parser, atom_id owner, struct appearance_ref ref);
/* Deletes the atom in `slot`, and releases its id and the ids inside it. */
void scene_ids_delete_atom(struct scene_parser *parser, atom_id slot);

/* Records that an event refers to `id` while nothing has it in the current frame. */
void scene_ids_add_unresolved(struct scene_parser *parser, const char *id, struct source_location location);
/* Call after the last event. Fails for an id that was never declared, and warns about the other
 * unresolved ids. */
bool scene_ids_validate(struct scene_parser *parser, GError **error);
