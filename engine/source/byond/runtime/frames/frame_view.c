/* Converts revisions to the engine's struct atom. */
#include "engine/source/byond/runtime/frames/frame_view.h"

#include "engine/dm/vm/heap.h"
#include "engine/source/byond/runtime/preset/preset.h"
#include "engine/world/animation/glide.h"

#include <stdlib.h>

void frame_view_init(struct frame_view *view, struct source *source, const struct view_options *options)
{
    *view = (struct frame_view){.source = source,
                                .options = *options,
                                .screen_ids = g_hash_table_new(nullptr, nullptr),
                                .image_ids = g_hash_table_new(nullptr, nullptr),
                                .margins = g_hash_table_new(nullptr, nullptr)};
    source->world.ops = &frame_view_ops;
    source->world.context = view;
}

void frame_view_clear(struct frame_view *view)
{
    g_hash_table_unref(view->margins);
    g_hash_table_unref(view->image_ids);
    g_hash_table_unref(view->screen_ids);
}

const struct atom_revision *frame_view_get_revision(const struct frame_view *view, atom_id id)
{
    id = frame_log_resolve_area_tile(view->log, id);
    if (id >= view->log->records->len)
        return nullptr;
    const struct atom_record *record = frame_log_get_record(view->log, id);
    return frame_log_get_revision(view->log, record->current ? record->current : record->first);
}

static gint compare_arrivals(gconstpointer first, gconstpointer second, gpointer log)
{
    const struct atom_revision *left = frame_log_get_live_revision(log, *(const atom_id *)first);
    const struct atom_revision *right = frame_log_get_live_revision(log, *(const atom_id *)second);
    if (left->arrival != right->arrival)
        return left->arrival < right->arrival ? -1 : 1;
    return (left->id > right->id) - (left->id < right->id);
}

void frame_view_list_children(const struct frame_view *view, atom_id id, bool lists_images, GArray *children)
{
    const guint first_index = children->len;
    for (atom_id child = frame_log_get_record(view->log, id)->first_child; child;) {
        const struct atom_record *record = frame_log_get_record(view->log, child);
        if ((record->category == ATOM_IMAGE) == lists_images)
            g_array_append_val(children, child);
        child = record->next_sibling;
    }
    if (children->len - first_index > 1)
        g_qsort_with_data(&g_array_index(children, atom_id, first_index), (gint)(children->len - first_index),
                          sizeof(atom_id), compare_arrivals, view->log);
}

bool frame_view_is_on_hud(const struct frame_view *view, const struct atom_revision *revision)
{
    return dm_is_true(visual_state_peek_var(revision->state, VISUAL_SCREEN_LOC)) &&
           g_hash_table_contains(view->screen_ids, GUINT_TO_POINTER(revision->id));
}

static const struct atom_list *intern_images(const struct frame_view *view, atom_id id)
{
    atom_id child = frame_log_get_record(view->log, id)->first_child;
    while (child && frame_log_get_record(view->log, child)->category != ATOM_IMAGE)
        child = frame_log_get_record(view->log, child)->next_sibling;
    if (!child)
        return nullptr;
    g_autoptr(GArray) images = g_array_new(FALSE, FALSE, sizeof(atom_id));
    frame_view_list_children(view, id, true, images);
    return atom_list_intern(view->source->pool, (const void *)images->data, images->len);
}

static void project_offset(const struct frame_view *view, double east, double north, fixed offset[static 2])
{
    const struct map_settings *map = &view->source->world.settings.map;
    const struct point pixels = tile_projection_map_offset(map, (int)lround(east), (int)lround(north));
    offset[0] = fixed_from_int(pixels.x);
    offset[1] = fixed_from_int(pixels.y);
}

static void place_on_turf(const struct frame_view *view, const struct atom_revision *revision,
                          const struct atom_record *turf, struct atom *atom)
{
    const struct point corner = tile_projection_get_bottom_left(&view->projection, turf->tile[0], turf->tile[1]);
    fixed step[2];
    project_offset(view, revision->step[0], revision->step[1], step);
    atom->x = fixed_add(fixed_from_int(corner.x), step[0]);
    atom->y = fixed_add(fixed_from_int(corner.y - 1), step[1]);
    atom->status = turf->tile[2] == view->level ? ATOM_STATUS_PLACED : ATOM_STATUS_OTHER_LEVEL;
    for (int axis = 0; axis < 2; axis++) {
        const bool is_one_tile = revision->bound_size[axis] == view->source->world.settings.map.icon_size[axis];
        atom->bounds[axis] = is_one_tile ? 0 : revision->bound_size[axis];
        atom->bound_offset[axis] = revision->bound_offset[axis];
    }
}

static void set_location(const struct frame_view *view, atom_id id, const struct atom_revision *revision,
                         struct atom *atom)
{
    const bool is_tile = atom->kind == ATOM_TURF || (id & AREA_TILE_BIT);
    const struct atom_record *loc = frame_log_get_record(view->log, is_tile ? id & ~AREA_TILE_BIT : revision->loc);
    if (frame_view_is_on_hud(view, revision) || atom->kind == ATOM_IMAGE || (!is_tile && !revision->loc))
        atom->status = ATOM_STATUS_NO_LOCATION;
    else if (loc->category == ATOM_TURF)
        place_on_turf(view, revision, loc, atom);
    else
        atom->status = ATOM_STATUS_CONTAINED;
}

static void set_glide(const struct frame_view *view, const struct atom_revision *revision,
                      struct appearance *appearance, struct atom *atom)
{
    const struct world *world = &view->source->world;
    struct appearance gliding = *appearance;
    struct atom moving = {.appearance = &gliding, .glide.start_ds = revision->glide.start_ds};
    gliding.glide_size = revision->glide_size;
    project_offset(view, fixed_to_double(revision->glide.offset[0]), fixed_to_double(revision->glide.offset[1]),
                   moving.glide.offset);
    if (glide_is_running(&moving, &world->settings, world->time_ds)) {
        atom->glide = moving.glide;
        appearance->glide_size = gliding.glide_size;
    }
}

/* Applies what depends on the client and on other atoms. */
static void adjust_appearance(const struct frame_view *view, const struct atom_revision *revision, struct atom *atom)
{
    const struct appearance *original = atom->appearance;
    struct appearance appearance = *original;
    if (appearance.screen_loc && !frame_view_is_on_hud(view, revision))
        appearance.screen_loc = nullptr;
    if (atom->kind == ATOM_IMAGE)
        appearance.shown = g_hash_table_contains(view->image_ids, GUINT_TO_POINTER(revision->id)) || !revision->loc;
    if (revision->glide_size > 0 && atom->status == ATOM_STATUS_PLACED)
        set_glide(view, revision, &appearance, atom);
    appearance.images = intern_images(view, revision->id);
    if (appearance.images || appearance.shown != original->shown || appearance.screen_loc != original->screen_loc ||
        appearance.glide_size != original->glide_size)
        atom->appearance = appearance_intern(view->source->pool, &appearance);
}

bool frame_view_get_atom(void *context, atom_id id, struct atom *atom)
{
    const struct frame_view *view = context;
    const struct atom_revision *revision = frame_view_get_revision(view, id);
    if (!revision)
        return false;
    const struct atom_record *record = frame_log_get_record(view->log, revision->id);
    const struct converted_appearance converted = visual_state_convert(view->log->vm, revision->state);
    *atom = atom_make_default(converted.appearance);
    atom->debug_info = converted.debug_info;
    atom->kind = record->category;
    set_location(view, id, revision, atom);
    if (record->current && !revision->is_deleted) {
        adjust_appearance(view, revision, atom);
    } else {
        atom->status = record->current ? ATOM_STATUS_DELETED : ATOM_STATUS_NOT_SPAWNED;
        atom->status_frame = revision->frame;
    }
    return true;
}

static bool find_origin(void *context, atom_id id, enum var var, struct origin *origin)
{
    const struct frame_view *view = context;
    const struct atom_revision *revision = frame_view_get_revision(view, id);
    if (!revision || !revision->move_trace || (var != VAR_X && var != VAR_Y && var != VAR_TILE))
        return false;
    *origin = visual_convert_trace(view->log->vm, revision->move_trace);
    return true;
}

static void append_notes(void *context, atom_id id, GArray *notes)
{
    const struct frame_view *view = context;
    const GArray *errors =
        g_hash_table_lookup(view->log->atom_errors, GUINT_TO_POINTER(frame_log_resolve_area_tile(view->log, id)));
    for (guint i = 0; errors && i < errors->len; i++) {
        const struct atom_error *entry = &g_array_index(errors, struct atom_error, i);
        if (entry->frame > view->source->world.frame)
            break;
        const struct source_location location = runtime_locate_error(entry->error);
        g_autoptr(GString) text = g_string_new("A runtime error ended a proc that was working on ");
        frame_view_append_name(context, id, text);
        g_string_append_printf(text, ", at frame %d (%s:%u): %s.", entry->frame, location.file, location.line,
                               entry->error->message);
        const struct source_note note = {"runtime-error", intern_string(view->source->pool, text->str)};
        g_array_append_val(notes, note);
    }
}

/* `names` is a null-terminated path of vars from `value`. A list represents its items. */
static void list_path_origins(struct dm_vm *vm, dm_value value, char *const *names, GArray *origins)
{
    struct dm_list *list = dm_as_list(value);
    for (uint32_t i = 0; list && i < dm_list_get_length(vm, list); i++)
        if (dm_as_object(list->items[i]))
            list_path_origins(vm, list->items[i], names, origins);
    struct dm_object *object = dm_as_object(value);
    if (!object || object->is_deleted || !*names ||
        !dm_type_find_var(vm->program, object->class->type, runtime_intern_name(vm, *names)))
        return;
    if (!names[1]) {
        visual_list_var_origins(vm, object, *names, origins);
        return;
    }
    const dm_value next = dm_get_var(vm, value, runtime_intern_name(vm, *names));
    list_path_origins(vm, next, names + 1, origins);
    dm_release(vm, next);
}

/* The log has no ordinary vars, so these are from the last tick that has run. */
static const char *list_blocker_settings(void *context, atom_id id, GArray *origins)
{
    const struct frame_view *view = context;
    struct dm_object *object =
        view->preset && id < view->log->records->len ? frame_log_get_record(view->log, id)->object : nullptr;
    if (!object)
        return nullptr;
    for (char *const *path = view->preset->blocker_vars; *path; path++) {
        g_auto(GStrv) names = g_strsplit(*path, ".", -1);
        list_path_origins(view->log->vm, dm_from_object(object), names, origins);
    }
    return view->preset->blocker_advice;
}

static bool identify_atom(void *context, atom_id id, struct atom_identity *identity)
{
    const struct frame_view *view = context;
    const struct atom_revision *revision = frame_view_get_revision(view, id);
    if (!revision)
        return false;
    const uint16_t *tile = frame_log_get_record(view->log, frame_log_find_turf(view->log, id))->tile;
    *identity = (struct atom_identity){revision->type->path, tile[0], tile[1], tile[2]};
    return true;
}

static void query_turf_contents(void *context, atom_id turf, GArray *atoms)
{
    const struct frame_view *view = context;
    if (turf < view->log->records->len)
        frame_view_list_children(view, turf, false, atoms);
}

const struct world_ops frame_view_ops = {.get_atom = frame_view_get_atom,
                                         .query_roots = frame_view_query_roots,
                                         .query_turf_contents = query_turf_contents,
                                         .format_name = frame_view_append_name,
                                         .find_by_name = frame_view_find_atoms,
                                         .get_origin = find_origin,
                                         .get_notes = append_notes,
                                         .get_blocker_settings = list_blocker_settings,
                                         .identify_atom = identify_atom};
