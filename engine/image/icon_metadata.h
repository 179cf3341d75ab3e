/* The states and cell size of an icon file, available before any pixel is decoded. */
#pragma once

#include "engine/image/icon.h"

enum {
    ICON_DEFAULT_SIZE = 32,
    ICON_MAX_CELLS = 1 << 20,
};

/* States occupy consecutive cells, in order. */
struct icon_metadata {
    struct arena *arena; /* for names and delays */
    GArray *states;      /* of struct icon_state, without first_cell */
    size_t cell_count;
    struct point cell_size;
};

static inline bool icon_metadata_is_valid_dir_count(int dir_count)
{
    return dir_count == 1 || dir_count == 4 || dir_count == 8;
}

static inline bool icon_metadata_add_state(struct icon_metadata *metadata, const struct icon_state *state,
                                           GError **error)
{
    metadata->cell_count += (size_t)state->dir_count * (size_t)state->frame_count;
    g_array_append_vals(metadata->states, state, 1);
    return metadata->cell_count <= ICON_MAX_CELLS ||
           error_set_code(error, ERROR_LIMIT_EXCEEDED, NO_LOCATION, "has more than the limit of %d cells",
                          ICON_MAX_CELLS);
}
