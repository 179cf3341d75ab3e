/* The atoms that were added, removed or changed between two versions of a static map. */
#pragma once

#include "engine/world/world.h"

enum atom_change_kind { ATOM_CHANGE_ADDED, ATOM_CHANGE_REMOVED, ATOM_CHANGE_MODIFIED };

/* The value of an appearance var is in the syntax of --set, and any other is DM source text. `before` is null for an
 * added atom, and `after` for a removed one. */
struct var_change {
    const char *name, *before, *after;
};

/* The atoms that one line changes in the same way. */
struct atom_change {
    const char *type; /* of the atoms; for a line of code, the type that contains it */
    /* Struct var_change. For an added or removed atom, the vars that the map sets. */
    GArray *vars;
    const char *redrawn_state; /* the icon state whose pixels changed, or null */
    GPtrArray *ids;
    struct source_location location; /* relative to the directory of its source */
    enum atom_change_kind kind;
    bool is_location_before; /* `location` is in the earlier version */
    bool is_in_code;         /* `location` is in the project's code or icons, not in the map */
};

/* `change` is valid only during the call. */
typedef void atom_change_visitor(void *context, const struct atom_change *change);

/* Visits the changes on `level` between the worlds of two sources that have a `map_file_name`. A map that lacks the
 * level counts as empty. Omits hidden types, and tiles outside both screens. */
void source_visit_atom_changes(const struct world *before, const struct world *after, int level,
                               atom_change_visitor *visit, void *context);
