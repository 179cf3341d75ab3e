/* The limit on one run of idle work. */
#pragma once

#include <glib.h>

struct time_slice {
    gint64 deadline_us;               /* monotonic */
    bool (*has_input)(void *context); /* ends the slice early; may be null */
    void *context;
};

/* Poll it between small units of work. */
static inline bool time_slice_has_ended(const struct time_slice *slice)
{
    return g_get_monotonic_time() >= slice->deadline_us || (slice->has_input && slice->has_input(slice->context));
}
