/* The in-memory frames of a resolved source. */
#pragma once

#include "engine/source/resolved/decoder.h"
#include "engine/source/resolved/id_list.h"
#include "engine/source/source.h"

/* The state of one atom from `frame` until its next version. */
struct atom_version {
    atom_id id;
    int frame;
    fixed x, y;
    const struct atom_template *template; /* null while the atom is not in the recording */
    const char *name_suffix;              /* follows the template's name_prefix */
};

struct resolved_frame {
    double time;
    const struct settings *settings;
    const struct rect *area; /* the area of the query for the roots */
    int level;
};

struct resolved_source {
    struct source source;
    struct arena *arena;
    struct object_decoder *decoder; /* null after resolved_finish */
    GArray *versions;               /* struct atom_version; sorted by id and frame in resolved_finish */
    GArray *frames;                 /* struct resolved_frame */
    /* The index in `frames` of each frame of the open future. They differ after a fork, since `frames` has those of
     * every future in the order of recording. The `frame` of a version is such an index. */
    GArray *frame_indices; /* int */
    int frame_index;       /* of the current frame */
    struct id_list_history *roots, *occluders;
    GTree *constants; /* struct document_value, by name */
    struct symbol_resolver constant_scope;

    GHashTable *margins; /* by appearance: how many pixels from its atom it may draw, plus 1 */
    GArray *root_boxes;  /* struct rect, for each root of the current frame; empty until needed */
};

/* Returns the version of atom `id` in the current frame, or null if the atom is not in that frame.
 */
const struct atom_version *resolved_get_version(const struct resolved_source *resolved, atom_id id);

/* Implements world_ops.find_by_name, with a struct resolved_source as `context`. */
void resolved_find_atoms(void *context, const char *text, struct name_matches *matches);
