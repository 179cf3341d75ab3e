#include "engine/sim/cached_bounds.h"

#include "engine/world/animation/animation.h"
#include "engine/world/animation/animation_private.h"
#include "engine/world/cel_lookup.h"

/* All cels of an icon file have the same size, so only an inline icon can vary. */
static bool has_variable_frame_size(const struct cel_selector *selector, bool is_fallback)
{
    if (!selector->icon || icon_get_path(selector->icon))
        return false;
    const struct icon_state *state =
        icon_find_state(selector->icon, is_fallback ? nullptr : selector->state, selector->is_moving);
    const int dir = selector->dir ? selector->dir : DIR_SOUTH;
    for (int frame = 1; state && frame < state->frame_count; frame++) {
        const struct cel *previous = icon_get_cel(selector->icon, state, dir, frame - 1);
        const struct cel *cel = icon_get_cel(selector->icon, state, dir, frame);
        if (!previous || !cel || cel->width != previous->width || cel->height != previous->height)
            return true;
    }
    return false;
}

void cached_bounds_update(struct cached_bounds *bounds, const struct appearance *appearance, bool is_moving,
                          double time_ds)
{
    struct animated_appearance storage;
    const struct cel_selector selector =
        cel_selector_from_appearance(animation_evaluate(appearance, time_ds, &storage), is_moving);
    const struct cel_lookup lookup = cel_resolve(&selector, time_ds);
    if (bounds->appearance != appearance || bounds->is_moving != is_moving)
        bounds->is_variable = appearance->animation || has_variable_frame_size(&selector, lookup.is_fallback);
    bounds->appearance = appearance;
    bounds->is_moving = is_moving;
    bounds->cel = lookup.cel;
}

static bool selects_cels(const struct animation *animation)
{
    static const enum var vars[] = {VAR_ICON, VAR_ICON_STATE, VAR_DIR, VAR_RECT};
    for (uint32_t track = 0; track < animation->track_count; track++)
        for (size_t i = 0; i < G_N_ELEMENTS(vars); i++)
            if (var_set_contains(&animation->tracks[track]->vars, vars[i]))
                return true;
    return false;
}

bool cached_bounds_may_change(const struct cached_bounds *bounds, double time_ds)
{
    if (!bounds->is_variable)
        return false;
    struct animated_appearance storage;
    const struct animation *animation = bounds->appearance->animation;
    const struct cel_selector selector =
        cel_selector_from_appearance(animation_evaluate(bounds->appearance, time_ds, &storage), bounds->is_moving);
    return (animation && !animation_is_finished(animation, time_ds) &&
            (animation_get_flick(animation, time_ds) || selects_cels(animation))) ||
           has_variable_frame_size(&selector, cel_resolve(&selector, time_ds).is_fallback);
}
