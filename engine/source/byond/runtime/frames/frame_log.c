#include "engine/source/byond/runtime/frames/frame_log.h"

#include "engine/world/animation/glide.h"

#include <stdlib.h>

/* The dirty index of an image that has no id, and so is not logged. */
static constexpr uint32_t NOT_LOGGED = UINT32_MAX;

struct frame_log *frame_log_create(struct dm_vm *vm)
{
    struct frame_log *log = g_new(struct frame_log, 1);
    *log = (struct frame_log){
        .vm = vm,
        .records = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(struct atom_record)), 1),
        .revisions = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(struct atom_revision)), 1),
        .frames = g_array_new(FALSE, FALSE, sizeof(struct logged_frame)),
        .dirty_objects = g_ptr_array_new(),
        .deleted_ids = g_array_new(FALSE, FALSE, sizeof(atom_id)),
        .atom_errors = g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_array_unref),
        .serial_counts = g_new0(uint32_t, dm_program_get_type_count(vm->program)),
        .applied_end = 1,
    };
    return log;
}

void frame_log_destroy(struct frame_log *log)
{
    for (uint32_t i = 1; i < log->revisions->len; i++)
        if (!frame_log_get_revision(log, i)->is_deleted)
            visual_state_release(log->vm, frame_log_get_revision(log, i)->state);
    for (size_t i = 0; i < G_N_ELEMENTS(log->turf_grids); i++)
        g_free(log->turf_grids[i]);
    g_free(log->serial_counts);
    g_hash_table_unref(log->atom_errors);
    g_array_unref(log->deleted_ids);
    g_ptr_array_unref(log->dirty_objects);
    g_array_unref(log->frames);
    g_array_unref(log->revisions);
    g_array_unref(log->records);
    g_free(log);
}

static struct log_entry_ref *get_entry_ref(struct dm_object *object)
{
    return dm_object_get_state(object);
}

static bool is_atom(const struct dm_vm *vm, const struct dm_object *object)
{
    return dm_type_is_subtype(object->class->type, runtime_from_vm(vm)->types.atom);
}

void runtime_add_dirty_object(struct dm_vm *vm, struct dm_object *object)
{
    const struct runtime *runtime = runtime_from_vm(vm);
    struct log_entry_ref *entry = get_entry_ref(object);
    entry->dirty_index = NOT_LOGGED;
    if (runtime->is_closing || (entry->id == 0 && !is_atom(vm, object)))
        return;
    g_ptr_array_add(runtime->log->dirty_objects, object);
    entry->dirty_index = runtime->log->dirty_objects->len;
}

atom_id runtime_get_atom_id(struct dm_vm *vm, struct dm_object *object)
{
    const struct frame_log *log = runtime_from_vm(vm)->log;
    struct log_entry_ref *entry = get_entry_ref(object);
    if (entry->id || object->is_deleted)
        return entry->id;
    struct atom_record record = {.object = object, .category = ATOM_IMAGE};
    if (is_atom(vm, object)) {
        const struct atom_state *state = atom_get_state(object);
        record.category = state->category;
        record.number = state->duplicate_index;
        memcpy(record.tile, state->tile, sizeof record.tile);
    }
    if (record.tile[2] == 0)
        record.number = ++log->serial_counts[object->class->type->index];
    entry->id = log->records->len;
    g_array_append_val(log->records, record);
    if (entry->dirty_index == NOT_LOGGED)
        runtime_add_dirty_object(vm, object);
    runtime_mark_dirty(vm, object);
    return entry->id;
}

struct dm_object *runtime_peek_object(struct dm_vm *vm, atom_id id)
{
    const struct frame_log *log = runtime_from_vm(vm)->log;
    return id < log->records->len ? frame_log_get_record(log, id)->object : nullptr;
}

void frame_log_forget_object(struct frame_log *log, struct dm_object *object)
{
    struct log_entry_ref *entry = get_entry_ref(object);
    if (entry->dirty_index == log->dirty_objects->len && entry->dirty_index > 0)
        g_ptr_array_set_size(log->dirty_objects, (gint)entry->dirty_index - 1);
    else if (entry->dirty_index && entry->dirty_index != NOT_LOGGED)
        log->dirty_objects->pdata[entry->dirty_index - 1] = nullptr;
    entry->dirty_index = NOT_LOGGED;
    if (entry->id == 0)
        return;
    frame_log_get_record(log, entry->id)->object = nullptr;
    g_array_append_val(log->deleted_ids, entry->id);
}

/* Returns 0 unless `value` is a live atom or image. */
static atom_id get_value_id(struct dm_vm *vm, dm_value value)
{
    struct dm_object *object = dm_as_object(value);
    const bool has_id = object && (is_atom(vm, object) || dm_as_instance(value, runtime_from_vm(vm)->types.image));
    return has_id ? runtime_get_atom_id(vm, object) : 0;
}

void frame_log_add_error(struct frame_log *log, struct dm_object *object, const struct dm_runtime_error *error)
{
    const atom_id id = get_value_id(log->vm, dm_from_object(object));
    if (id == 0)
        return;
    GArray *errors = g_hash_table_lookup(log->atom_errors, GUINT_TO_POINTER(id));
    if (!errors) {
        errors = g_array_new(FALSE, FALSE, sizeof(struct atom_error));
        g_hash_table_insert(log->atom_errors, GUINT_TO_POINTER(id), errors);
    }
    for (guint i = 0; i < errors->len; i++)
        if (g_array_index(errors, struct atom_error, i).error == error)
            return;
    const struct atom_error entry = {error, (int)log->frames->len};
    g_array_append_val(errors, entry);
}

void frame_log_name_value(struct frame_log *log, dm_value value, const char *name)
{
    const atom_id id = get_value_id(log->vm, value);
    if (id && !frame_log_get_record(log, id)->variable) {
        frame_log_get_record(log, id)->variable = intern_string(runtime_from_vm(log->vm)->source->pool, name);
        log->variable_count++;
    }
}

/* Without a glide_size, a glide lasts as long as the interval between the last two moves, within a minimum speed. */
static float choose_glide_size(const struct atom_revision *previous, const struct logged_frame *frame, float distance)
{
    enum { MIN_AUTOMATIC_GLIDE_SIZE = 4 };
    const float tick_count = ((float)frame->time_ds - previous->glide.start_ds) / frame->tick_lag;
    return fmaxf(MIN_AUTOMATIC_GLIDE_SIZE, previous->glide_size > 0 ? distance / fmaxf(tick_count, 1) : 0);
}

/* Only a move of whole tiles to an adjacent turf glides. */
static void set_glide(const struct frame_log *log, const struct logged_frame *frame,
                      const struct atom_revision *previous, struct atom_revision *revision)
{
    const struct atom_record *from = frame_log_get_record(log, previous->loc);
    const struct atom_record *to = frame_log_get_record(log, revision->loc);
    const int *tile_size = runtime_from_vm(log->vm)->icon_size;
    const int east = to->tile[0] - from->tile[0], north = to->tile[1] - from->tile[1];
    if (previous->step[0] != revision->step[0] || previous->step[1] != revision->step[1])
        return;
    if (from == to) {
        revision->glide = previous->glide;
        revision->glide_size = previous->glide_size;
        return;
    }
    if (from->category != ATOM_TURF || to->category != ATOM_TURF || from->tile[2] != to->tile[2] || abs(east) > 1 ||
        abs(north) > 1 || !dm_is_true(visual_state_peek_var(revision->state, VISUAL_ANIMATE_MOVEMENT)))
        return;
    const struct appearance gliding = {.glide_size = previous->glide_size};
    const struct atom start = {.appearance = &gliding, .glide = previous->glide};
    revision->glide = glide_begin(&start, fixed_from_int(east * tile_size[0]), fixed_from_int(north * tile_size[1]),
                                  &(struct settings){.map.tick_lag = frame->tick_lag}, frame->time_ds);
    revision->glide_size = dm_to_number(visual_state_peek_var(revision->state, VISUAL_GLIDE_SIZE));
    if (!(revision->glide_size > 0))
        revision->glide_size = choose_glide_size(
            previous, frame,
            (float)hypot(fixed_to_double(revision->glide.offset[0]), fixed_to_double(revision->glide.offset[1])));
}

static void append_revision(struct frame_log *log, struct atom_revision *revision)
{
    struct atom_record *record = frame_log_get_record(log, revision->id);
    revision->frame = (int32_t)log->frames->len;
    revision->previous = record->last;
    record->last = log->revisions->len;
    if (record->first == 0)
        record->first = record->last;
    g_array_append_vals(log->revisions, revision, 1);
}

static void capture_movable(struct dm_object *movable, struct atom_revision *revision)
{
    const struct movable_state *state = movable_get_state(movable);
    revision->move_trace = state->move_trace;
    revision->arrival = state->arrival;
    for (int axis = 0; axis < 2; axis++) {
        revision->step[axis] = state->bounds.step[axis];
        revision->bound_offset[axis] = (int16_t)state->bounds.offset[axis];
        revision->bound_size[axis] = (int16_t)state->bounds.size[axis];
    }
}

static void log_object(struct frame_log *log, const struct logged_frame *frame, struct dm_object *object)
{
    struct dm_vm *vm = log->vm;
    const struct runtime *runtime = runtime_from_vm(vm);
    struct dm_object *loc = is_atom(vm, object) ? atom_get_state(object)->loc : visual_peek_image_loc(object);
    struct atom_revision revision = {.type = object->class->type, .id = runtime_get_atom_id(vm, object)};
    revision.loc = loc ? runtime_get_atom_id(vm, loc) : 0;
    revision.state = visual_capture(vm, object);
    const dm_value tag = dm_object_get_slot(vm, object, runtime->tag_slot);
    if (dm_as_string(tag) && dm_is_true(tag))
        revision.tag = intern_string(runtime->source->pool, dm_as_string(tag)->text);
    dm_release(vm, tag);
    if (is_atom(vm, object) && atom_is_movable(object)) {
        const struct atom_revision *previous =
            frame_log_get_revision(log, frame_log_get_record(log, revision.id)->last);
        capture_movable(object, &revision);
        if (previous)
            set_glide(log, frame, previous, &revision);
    }
    append_revision(log, &revision);
    get_entry_ref(object)->dirty_index = 0;
}

static void log_deletions(struct frame_log *log)
{
    for (guint i = 0; i < log->deleted_ids->len; i++) {
        const struct atom_record *record = frame_log_get_record(log, g_array_index(log->deleted_ids, atom_id, i));
        if (record->last == 0)
            continue;
        struct atom_revision revision = *frame_log_get_revision(log, record->last);
        revision.is_deleted = true;
        append_revision(log, &revision);
    }
    g_array_set_size(log->deleted_ids, 0);
}

/* Returns, for each revision before `end`, whether it is obsolete in the frame that ends there. Free with g_free. */
static bool *find_obsolete_revisions(const struct frame_log *log, uint32_t end)
{
    bool *is_obsolete = g_new0(bool, end);
    for (uint32_t i = 1; i < end; i++) {
        const struct atom_revision *revision = frame_log_get_revision(log, i);
        is_obsolete[revision->previous] = true;
        is_obsolete[i] = revision->is_deleted;
    }
    return is_obsolete;
}

/* Discards the revisions that only the frames before `first_frame` need. */
static void discard_history(struct frame_log *log, int first_frame)
{
    frame_log_seek(log, (int)log->frames->len - 1);
    const uint32_t end = frame_log_get_frame(log, first_frame)->revision_end;
    g_autofree bool *is_obsolete = find_obsolete_revisions(log, end);
    for (uint32_t i = 1; i < log->revisions->len; i++) {
        struct atom_record *record = frame_log_get_record(log, frame_log_get_revision(log, i)->id);
        record->first = record->last = record->current = 0;
    }
    uint32_t count = 1;
    for (uint32_t i = 1; i < log->revisions->len; i++) {
        struct atom_revision revision = *frame_log_get_revision(log, i);
        if (i < end && is_obsolete[i]) {
            visual_state_release(log->vm, revision.is_deleted ? nullptr : revision.state);
            continue;
        }
        struct atom_record *record = frame_log_get_record(log, revision.id);
        revision.previous = record->last;
        record->first = record->first ? record->first : count;
        record->last = record->current = count;
        g_array_index(log->revisions, struct atom_revision, count++) = revision;
    }
    const uint32_t discarded_count = log->revisions->len - count;
    for (guint i = (guint)first_frame; i < log->frames->len; i++)
        g_array_index(log->frames, struct logged_frame, i).revision_end -= discarded_count;
    g_array_set_size(log->revisions, count);
    log->applied_end = count;
    log->first_frame = first_frame;
    dm_account_memory(log->vm, -(int64_t)(discarded_count * sizeof(struct atom_revision)));
}

/* Discards the older half of the history once it is long, both absolutely and relative to the size of the world. */
static void limit_history(struct frame_log *log)
{
    enum { MIN_HISTORY_REVISIONS = 1 << 18 };
    if (log->frames->len == 0)
        return;
    const uint32_t base_end = frame_log_get_frame(log, log->first_frame)->revision_end;
    const uint32_t history_count = log->revisions->len - base_end;
    if (history_count <= MAX(MIN_HISTORY_REVISIONS, 2 * base_end))
        return;
    discard_history(log, frame_log_get_revision(log, base_end + history_count / 2)->frame);
}

void frame_log_commit(struct frame_log *log)
{
    limit_history(log);
    struct dm_vm *vm = log->vm;
    const struct map_state *map = runtime_from_vm(vm)->map;
    const uint32_t first_revision = log->revisions->len;
    struct logged_frame frame = {.time_ds = dm_vm_get_time_ds(vm),
                                 .tick_lag = dm_to_number(runtime_peek_var(vm, vm->world, "tick_lag")),
                                 .map_size = {map->size[0], map->size[1]},
                                 .level_count = map->size[2],
                                 .log_line_count = vm->log->len,
                                 .error_count = vm->errors->len};
    /* Serial numbers follow the order of creation. */
    for (guint i = 0; i < log->dirty_objects->len; i++)
        if (log->dirty_objects->pdata[i])
            runtime_get_atom_id(vm, log->dirty_objects->pdata[i]);
    frame_capture_client(vm, &frame);
    log_deletions(log);
    /* Logging an object can give an image its id, which appends it. */
    for (guint i = 0; i < log->dirty_objects->len; i++)
        if (log->dirty_objects->pdata[i])
            log_object(log, &frame, log->dirty_objects->pdata[i]);
    g_ptr_array_set_size(log->dirty_objects, 0);
    frame.revision_end = log->revisions->len;
    g_array_append_val(log->frames, frame);
    dm_account_memory(vm,
                      (int64_t)((frame.revision_end - first_revision) * sizeof(struct atom_revision) + sizeof frame));
}

static size_t get_grid_index(int x, int y)
{
    return (size_t)(y - 1) * LIMIT_MAP_SIDE + (size_t)(x - 1);
}

atom_id frame_log_get_turf(const struct frame_log *log, struct tile_coordinates tile)
{
    const bool is_valid = rect_contains_point(rect_from_size(1, 1, LIMIT_MAP_SIDE, LIMIT_MAP_SIDE), tile.x, tile.y) &&
                          tile.z >= 1 && tile.z <= LIMIT_MAP_LEVELS && log->turf_grids[tile.z - 1];
    return is_valid ? log->turf_grids[tile.z - 1][get_grid_index(tile.x, tile.y)] : 0;
}

static void set_grid_entry(struct frame_log *log, const uint16_t tile[static 3], atom_id id)
{
    if (tile[2] == 0)
        return;
    atom_id **grid = &log->turf_grids[tile[2] - 1];
    if (!*grid)
        *grid = g_new0(atom_id, (size_t)LIMIT_MAP_SIDE * LIMIT_MAP_SIDE);
    (*grid)[get_grid_index(tile[0], tile[1])] = id;
}

/* Atoms with no loc are the children of the unused record 0. */
static void unlink_record(struct frame_log *log, const struct atom_revision *revision)
{
    const struct atom_record *record = frame_log_get_record(log, revision->id);
    if (record->category == ATOM_TURF) {
        set_grid_entry(log, record->tile, 0);
        return;
    }
    if (record->previous_sibling)
        frame_log_get_record(log, record->previous_sibling)->next_sibling = record->next_sibling;
    else
        frame_log_get_record(log, revision->loc)->first_child = record->next_sibling;
    frame_log_get_record(log, record->next_sibling)->previous_sibling = record->previous_sibling;
}

static void link_record(struct frame_log *log, const struct atom_revision *revision)
{
    struct atom_record *record = frame_log_get_record(log, revision->id);
    struct atom_record *parent = frame_log_get_record(log, revision->loc);
    if (record->category == ATOM_TURF) {
        set_grid_entry(log, record->tile, revision->id);
        return;
    }
    record->previous_sibling = 0;
    record->next_sibling = parent->first_child;
    frame_log_get_record(log, parent->first_child)->previous_sibling = revision->id;
    parent->first_child = revision->id;
}

static void set_current_revision(struct frame_log *log, atom_id id, uint32_t index)
{
    if (frame_log_get_live_revision(log, id))
        unlink_record(log, frame_log_get_live_revision(log, id));
    frame_log_get_record(log, id)->current = index;
    if (frame_log_get_live_revision(log, id))
        link_record(log, frame_log_get_live_revision(log, id));
}

void frame_log_seek(struct frame_log *log, int frame)
{
    const uint32_t end = frame_log_get_frame(log, frame)->revision_end;
    for (; log->applied_end < end; log->applied_end++)
        set_current_revision(log, frame_log_get_revision(log, log->applied_end)->id, log->applied_end);
    while (log->applied_end > end) {
        const struct atom_revision *revision = frame_log_get_revision(log, --log->applied_end);
        set_current_revision(log, revision->id, revision->previous);
    }
}

atom_id frame_log_find_turf(const struct frame_log *log, atom_id id)
{
    id &= ~AREA_TILE_BIT;
    for (const struct atom_revision *revision;
         id < log->records->len && (revision = frame_log_get_live_revision(log, id)); id = revision->loc)
        if (frame_log_get_record(log, id)->category == ATOM_TURF)
            return id;
    return 0;
}

atom_id frame_log_resolve_area_tile(const struct frame_log *log, atom_id id)
{
    if (!(id & AREA_TILE_BIT))
        return id;
    const atom_id turf = frame_log_find_turf(log, id);
    return turf && turf == (id & ~AREA_TILE_BIT) ? frame_log_get_live_revision(log, turf)->loc : 0;
}
