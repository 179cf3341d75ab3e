#include "engine/sim/sim_event.h"

#include <string.h>

void atom_copy_motion(struct atom *target, const struct atom *source)
{
    target->x = source->x;
    target->y = source->y;
    memcpy(target->velocity, source->velocity, sizeof target->velocity);
    target->status = source->status;
    target->status_frame = source->status_frame;
    target->flags = source->flags;
    target->glide = source->glide;
}

/* A killed atom retains its last position, but events still update its appearance, because that is
 * the appearance that was checked for cycles and in which later events look up overlays. */
static void set_vars(const struct sim_event *event, struct atom *atom)
{
    struct atom updated = event->atom;
    atom_copy_motion(&updated, atom);
    if (!atom_is_absent(atom)) {
        updated.status = event->atom.status;
        if (var_set_contains(&event->vars, VAR_X))
            updated.x = event->atom.x;
        if (var_set_contains(&event->vars, VAR_Y))
            updated.y = event->atom.y;
        if (var_set_contains(&event->vars, VAR_VELOCITY))
            memcpy(updated.velocity, event->atom.velocity, sizeof updated.velocity);
    }
    *atom = updated;
}

void sim_event_apply(const struct sim_event *event, struct atom *atom)
{
    if (event->kind == SIM_EVENT_SET_ATOM) {
        *atom = event->atom;
    } else if (event->kind == SIM_EVENT_SET_VARS) {
        set_vars(event, atom);
    } else if (!atom_is_absent(atom)) {
        atom->debug_info = event->atom.debug_info;
        atom->status = ATOM_STATUS_DELETED;
        atom->status_frame = event->frame;
    }
}

void sim_event_remap_tiles(struct sim_event *event, const struct settings *settings)
{
    struct atom *atom = &event->atom;
    const struct point tile = settings_pixel_to_tile(
        event->tile_settings, (struct point){fixed_floor_to_int(atom->x), fixed_floor_to_int(atom->y)});
    const struct rect box = settings_get_tile_box(settings, tile.x, tile.y);
    if (event->is_tile_coordinate[0])
        atom->x = fixed_from_int(box.x0);
    if (event->is_tile_coordinate[1])
        atom->y = fixed_from_int(settings->screen.anchor == ANCHOR_TOP_LEFT ? box.y0 : box.y1 - 1);
}
