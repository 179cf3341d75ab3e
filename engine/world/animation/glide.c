#include "engine/world/animation/glide.h"

#include <math.h>

/* Returns the fraction of the distance that remains, from 1 down to 0. */
static double get_remaining_fraction(const struct atom *atom, const struct settings *settings, double time_ds)
{
    const struct glide *glide = &atom->glide;
    if ((!glide->offset[0] && !glide->offset[1]) || !(atom->appearance->glide_size > 0) ||
        atom->appearance->animate_movement == NO_STEPS)
        return 0;
    const double distance_x = fabs(fixed_to_double(glide->offset[0]));
    const double distance_y = fabs(fixed_to_double(glide->offset[1]));
    const double distance =
        atom->appearance->appearance_flags & LONG_GLIDE ? fmax(distance_x, distance_y) : hypot(distance_x, distance_y);
    const double traveled = (time_ds - glide->start_ds) / settings->map.tick_lag * atom->appearance->glide_size;
    return CLAMP(1 - traveled / distance, 0, 1);
}

bool glide_is_running(const struct atom *atom, const struct settings *settings, double time_ds)
{
    return get_remaining_fraction(atom, settings, time_ds) > 0;
}

struct point glide_get_offset(const struct atom *atom, const struct settings *settings, double time_ds)
{
    const double remaining_fraction = get_remaining_fraction(atom, settings, time_ds);
    if (remaining_fraction == 0)
        return (struct point){0, 0};
    return (struct point){(int)lround(remaining_fraction * fixed_to_double(atom->glide.offset[0])),
                          (int)lround(remaining_fraction * fixed_to_double(atom->glide.offset[1]))};
}

struct glide glide_begin(const struct atom *previous, fixed x, fixed y, const struct settings *settings, double time_ds)
{
    const double remaining_fraction = get_remaining_fraction(previous, settings, time_ds);
    const fixed *previous_offset = previous->glide.offset;
    return (struct glide){{fixed_saturate((int64_t)previous->x - x + llround(remaining_fraction * previous_offset[0])),
                           fixed_saturate((int64_t)previous->y - y + llround(remaining_fraction * previous_offset[1]))},
                          (float)time_ds};
}
