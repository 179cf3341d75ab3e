/* Helpers that create and inspect icons. */
#pragma once

#include "engine/image/icon.h"
#include "tests/support/harness.h"

static const int dirs_by_slot[8] = {2, 1, 4, 8, 6, 10, 5, 9};

static inline struct icon *create_icon_from_data(const void *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    return icon_create_from_bytes("test", bytes);
}

static inline const struct cel *require_cel(struct icon *icon, const char *name, int dir, int frame)
{
    const struct icon_state *state = icon_find_state(icon, name, false);
    REQUIRE(state);
    const struct cel *cel = icon_get_cel(icon, state, dir, frame);
    REQUIRE(cel);
    return cel;
}

/* Requests every cel of `icon`. Returns true if no error occurred. */
static inline bool decode_all_cels(struct icon *icon)
{
    bool is_complete = true;
    for (size_t i = 0; i < icon_get_state_count(icon); i++) {
        const struct icon_state *state = icon_get_state(icon, i);
        for (int cell = 0; cell < state->frame_count * state->dir_count; cell++)
            is_complete &= !!icon_get_cel(icon, state, dirs_by_slot[cell % state->dir_count], cell / state->dir_count);
    }
    CHECK(is_complete || icon_get_error(icon));
    return is_complete && !icon_get_error(icon);
}
