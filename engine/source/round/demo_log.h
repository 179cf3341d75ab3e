/* The element types of a demo's `frames` and `changes`, private to demo.c and demo_log.c. */
#pragma once

#include "engine/source/round/demo.h"

struct demo_frame_start {
    float time_ds;
    change_id first_change;
};

/* `swapped_state` is the state that the atom does not currently have: the old one once the change
 * is applied, otherwise the new one. Applying and undoing a change are therefore the same swap. */
struct demo_log_entry {
    atom_id ref;
    struct demo_atom_state swapped_state;
};
