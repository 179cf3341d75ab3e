#include "engine/query/search/sprite_tracker.h"

#include "engine/query/search/child_identity.h"
#include <string.h>

struct sprite_tracker sprite_tracker_copy(const struct sprite_tracker *tracker)
{
    return (struct sprite_tracker){.id = g_strdup(tracker->id),
                                   .child = tracker->child ? g_rc_box_acquire(tracker->child) : nullptr,
                                   .path = tracker->path};
}

void sprite_tracker_clear(struct sprite_tracker *tracker)
{
    g_clear_pointer(&tracker->id, g_free);
    g_clear_pointer(&tracker->child, child_identity_unref);
}

static char *format_id(const struct world *world, const struct appearance_path *path)
{
    GString *id = g_string_new(nullptr);
    world_format_name(world, path, id);
    return g_string_free(id, false);
}

/* A name lookup may scan all the atoms, so the previous path is tried first. */
static bool is_cached_path_valid(const struct sprite_tracker *tracker, const struct world *world)
{
    struct atom atom;
    /* An overlay that is added later has an unspawned placeholder atom until then. */
    if (tracker->path.atom == NO_ATOM || !world_get_atom(world, tracker->path.atom, &atom) ||
        atom.status >= ATOM_STATUS_NOT_SPAWNED || !appearance_path_resolve(&tracker->path, &atom, nullptr, nullptr))
        return false;
    g_autofree char *id = format_id(world, &tracker->path);
    return strcmp(id, tracker->id) == 0;
}

bool sprite_tracker_resolve(struct sprite_tracker *tracker, const struct world *world, GError **error)
{
    if (tracker->child) {
        if (!child_identity_find(tracker->child, world, &tracker->path, error))
            return false;
        g_free(tracker->id);
        tracker->id = format_id(world, &tracker->path);
        return true;
    }
    if (tracker->id && is_cached_path_valid(tracker, world))
        return true;
    struct appearance_path resolved_path;
    if (!world_find_sprite(world, tracker->id ? tracker->id : tracker->name, &resolved_path, error))
        return false;
    g_autofree char *id = format_id(world, &resolved_path);
    /* An id can also abbreviate the name of another sprite, which is not the tracked one. */
    if (tracker->id && strcmp(id, tracker->id) != 0)
        return error_set(error, "there is no %s in this frame", tracker->id);
    tracker->path = resolved_path;
    tracker->child = child_identity_create(world, &resolved_path);
    if (!tracker->id)
        tracker->id = g_steal_pointer(&id);
    return true;
}
