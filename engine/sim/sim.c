#include "engine/sim/sim.h"

#include "engine/sim/axis_motion.h"
#include "engine/world/animation/glide.h"
#include "engine/world/settings.h"

#include <string.h>

/* Amnesia's game, plot and kill windows. */
struct sim_windows {
    struct rect boxes[WINDOW_COUNT];
    int frame; /* in frame 0 the windows only set flags */
};

/* Returns the atom's resulting box. */
static struct rect apply_game_window(const struct sim_windows *windows, struct atom *atom, struct rect box)
{
    const struct rect game = windows->boxes[WINDOW_GAME];
    const int flags = (box.x0 < game.x0 || box.x1 > game.x1 ? ATOM_HORIZONTAL : 0) |
                      (box.y0 < game.y0 || box.y1 > game.y1 ? ATOM_VERTICAL : 0);
    atom->flags |= flags;
    if (!flags || atom->on_attention == ATTENTION_NONE || windows->frame == 0)
        return box;
    const int dx = axis_apply_attention(atom->on_attention, (struct interval){game.x0, game.x1},
                                        (struct interval){box.x0, box.x1}, &atom->velocity[0]);
    const int dy = axis_apply_attention(atom->on_attention, (struct interval){game.y0, game.y1},
                                        (struct interval){box.y0, box.y1}, &atom->velocity[1]);
    atom->x = fixed_saturate(atom->x + (int64_t)dx * FIXED_ONE);
    atom->y = fixed_saturate(atom->y + (int64_t)dy * FIXED_ONE);
    return rect_translate(box, dx, dy);
}

static bool uses_window(const struct atom *atom, enum window_kind window)
{
    return atom->windows >> window & 1;
}

/* Sets the flags of the windows that `atom` uses, then bounces, stops, wraps or kills it. */
static void apply_windows(const struct sim_windows *windows, struct atom *atom, struct rect box)
{
    if (uses_window(atom, WINDOW_GAME))
        box = apply_game_window(windows, atom, box);
    if (uses_window(atom, WINDOW_PLOT) && !rect_overlaps(box, windows->boxes[WINDOW_PLOT]))
        atom->flags |= ATOM_UNPLOTTED;
    if (uses_window(atom, WINDOW_KILL) && windows->frame > 0 && !rect_overlaps(box, windows->boxes[WINDOW_KILL])) {
        atom->status = ATOM_STATUS_KILLED;
        atom->status_frame = windows->frame;
    }
}

struct sim {
    struct world *world;
    const struct edits *edits;
    GArray *events; /* struct sim_event */
    guint next_event, declared_count;
    const struct sim_event *(*provider)(void *context);
    void *provider_context;
    GArray *tile_spawn_events; /* struct sim_event: the declared spawns that are positioned by tile */
    struct atom_store store;
};

struct sim_snapshot {
    struct cow_array *cow_array;
    struct cow_snapshot *atoms;
    int frame;
    guint next_event;
    struct settings settings;
};

struct sim *sim_create(struct world *world, const struct edits *edits)
{
    struct sim *sim = g_new0(struct sim, 1);
    sim->world = world;
    sim->edits = edits;
    sim->events = g_array_new(FALSE, FALSE, sizeof(struct sim_event));
    sim->tile_spawn_events = g_array_new(FALSE, FALSE, sizeof(struct sim_event));
    sim->store = atom_store_create();
    return sim;
}

void sim_destroy(struct sim *sim)
{
    atom_store_release(&sim->store);
    g_array_unref(sim->events);
    g_array_unref(sim->tile_spawn_events);
    g_free(sim);
}

const struct atom_store *sim_get_atom_store(const struct sim *sim)
{
    return &sim->store;
}

static struct atom *get_atom(const struct sim *sim, atom_id slot)
{
    return atom_store_get_atom(&sim->store, slot);
}

void sim_set_event_provider(struct sim *sim, const struct sim_event *(*provider)(void *context), void *context)
{
    sim->provider = provider;
    sim->provider_context = context;
}

/* Returns `event` as it would be if the edits had been made in its file. The result may be stored
 * in `storage`. */
static const struct sim_event *apply_tile_edits(const struct sim *sim, const struct sim_event *event,
                                                struct sim_event *storage)
{
    if (!event->tile_settings)
        return event;
    struct settings settings = *event->tile_settings;
    if (!edits_apply_tile_edits(sim->edits, &settings))
        return event;
    *storage = *event;
    sim_event_remap_tiles(storage, &settings);
    return storage;
}

static void set_initial_atom(struct sim *sim, const struct sim_event *event)
{
    struct sim_event storage;
    struct atom initial_atom = apply_tile_edits(sim, event, &storage)->atom;
    initial_atom.status = ATOM_STATUS_NOT_SPAWNED;
    initial_atom.status_frame = event->frame;
    atom_store_declare(&sim->store, event->slot, &initial_atom);
}

void sim_declare_atom(struct sim *sim, const struct sim_event *event)
{
    if (event->tile_settings && event->frame > 0)
        g_array_append_vals(sim->tile_spawn_events, event, 1);
    set_initial_atom(sim, event);
}

void sim_add_event(struct sim *sim, const struct sim_event *event)
{
    g_array_append_vals(sim->events, event, 1);
}

/* Deferred until the file has been parsed and freed, to reduce peak memory use. */
static void declare_atoms(struct sim *sim)
{
    for (; sim->declared_count < sim->events->len; sim->declared_count++) {
        const struct sim_event *event = &g_array_index(sim->events, struct sim_event, sim->declared_count);
        if (event->kind == SIM_EVENT_SET_ATOM &&
            (event->slot >= sim->store.atoms->len || !get_atom(sim, event->slot)->appearance))
            sim_declare_atom(sim, event);
    }
}

/* Preserves the seed, which the user chooses, not the scene. */
static void set_settings(struct sim *sim, struct settings settings)
{
    settings.seed = sim->world->settings.seed;
    sim->world->settings = settings;
}

/* Every move starts a glide. Without a glide_size, which an edit may set later, the glide ends
 * immediately. */
static void apply_to_atom(const struct sim *sim, const struct sim_event *event)
{
    struct atom *atom = get_atom(sim, event->slot);
    const struct atom previous = *atom;
    struct sim_event storage;
    sim_event_apply(apply_tile_edits(sim, event, &storage), atom);
    if (event->kind == SIM_EVENT_SET_VARS && previous.status == ATOM_STATUS_PLACED &&
        (atom->x != previous.x || atom->y != previous.y))
        atom->glide = glide_begin(&previous, atom->x, atom->y, &sim->world->settings, sim->world->time_ds);
}

static const struct sim_event *pop_pending_event(struct sim *sim)
{
    if (sim->provider)
        return sim->provider(sim->provider_context);
    if (sim->next_event == sim->events->len ||
        g_array_index(sim->events, struct sim_event, sim->next_event).frame > sim->world->frame)
        return nullptr;
    return &g_array_index(sim->events, struct sim_event, sim->next_event++);
}

static void apply_events(struct sim *sim)
{
    for (const struct sim_event *event; (event = pop_pending_event(sim));) {
        if (event->kind == SIM_EVENT_SET_SETTINGS) {
            set_settings(sim, *event->settings);
        } else {
            apply_to_atom(sim, event);
            atom_store_activate(&sim->store, event->slot);
        }
    }
}

static void move_atoms(struct sim *sim, const struct settings *settings)
{
    for (guint i = 0; i < sim->store.active->len; i++) {
        struct atom *atom = get_atom(sim, atom_store_get_active_slot(&sim->store, i));
        if (atom->status != ATOM_STATUS_PLACED)
            continue;
        atom->x = fixed_add(atom->x, atom->velocity[0]);
        atom->y = fixed_add(atom->y, atom->velocity[1]);
        if (atom->gravity) {
            atom->velocity[0] = fixed_add(atom->velocity[0], settings->gravity[0]);
            atom->velocity[1] = fixed_add(atom->velocity[1], settings->gravity[1]);
        }
    }
}

static void update_atom_flags(struct sim *sim, atom_id slot, const struct settings *settings,
                              const struct sim_windows *windows)
{
    struct atom *atom = get_atom(sim, slot);
    if (atom_is_absent(atom))
        return;
    atom->flags = 0;
    if (atom_has_glide(atom) && !glide_is_running(atom, settings, sim->world->time_ds))
        atom->glide = (struct glide){};
    if (atom->windows && atom->status == ATOM_STATUS_PLACED) {
        const struct cel *cel = cached_bounds_get_cel(atom_store_get_bounds(&sim->store, slot), atom->appearance,
                                                      atom_is_moving(atom), sim->world->time_ds);
        apply_windows(windows, atom, settings_get_atom_box(settings, atom, cel));
    }
    if (atom_is_moving(atom))
        atom->flags |= ATOM_MOVING;
}

static void update_active_atoms(struct sim *sim, const struct settings *settings)
{
    struct sim_windows windows = {.frame = sim->world->frame};
    for (enum window_kind window = 0; window < WINDOW_COUNT; window++)
        windows.boxes[window] = settings_get_window_box(settings, window);
    for (guint i = 0; i < sim->store.active->len; i++)
        update_atom_flags(sim, atom_store_get_active_slot(&sim->store, i), settings, &windows);
    atom_store_end_frame(&sim->store, sim->world->frame);
}

struct original_atom {
    atom_id slot;
    struct atom atom;
};

/* Stores the edited atoms in their slots, and returns the original atoms. */
static GArray *swap_in_edited(struct sim *sim, const struct world *edited)
{
    GArray *originals = g_array_new(FALSE, FALSE, sizeof(struct original_atom));
    if (!edited->edited_atoms)
        return originals;
    GHashTableIter entries;
    void *key, *atom;
    g_hash_table_iter_init(&entries, edited->edited_atoms);
    while (g_hash_table_iter_next(&entries, &key, &atom)) {
        const atom_id slot = GPOINTER_TO_UINT(key);
        const struct original_atom original = {slot, *get_atom(sim, slot)};
        g_array_append_val(originals, original);
        *get_atom(sim, slot) = *(const struct atom *)atom;
        atom_store_activate(&sim->store, slot);
    }
    return originals;
}

/* Retains only the motion, since other edits may be undone without rewinding to frame 0. */
static void swap_out_edited(struct sim *sim, const GArray *originals)
{
    for (guint i = 0; i < originals->len; i++) {
        struct original_atom original = g_array_index(originals, struct original_atom, i);
        atom_copy_motion(&original.atom, get_atom(sim, original.slot));
        *get_atom(sim, original.slot) = original.atom;
    }
}

/* The edits are reapplied for each pass, so that the windows test the edited position itself rather
 * than the position one step later. */
static void run_pass(struct sim *sim, void (*pass)(struct sim *, const struct settings *))
{
    if (!edits_affect_step(sim->edits, 0)) {
        pass(sim, &sim->world->settings);
        return;
    }
    struct world edited = edits_apply(sim->edits, sim->world);
    g_autoptr(GArray) originals = swap_in_edited(sim, &edited);
    pass(sim, &edited.settings);
    swap_out_edited(sim, originals);
    edits_release(&edited);
}

bool edits_affect_step(const struct edits *edits, size_t first_index)
{
    for (size_t i = first_index; i < edits_get_count(edits); i++)
        if (edits_get_var(edits, i) != VAR_NONE && var_affects_step(edits_get_var(edits, i)))
            return true;
    return false;
}

static void set_frame(struct sim *sim, int frame)
{
    sim->world->frame = frame;
    sim->world->time_ds = frame;
}

void sim_rewind(struct sim *sim)
{
    declare_atoms(sim);
    atom_store_restore(&sim->store, nullptr, 0);
    for (guint i = 0; i < sim->tile_spawn_events->len; i++)
        set_initial_atom(sim, &g_array_index(sim->tile_spawn_events, struct sim_event, i));
    sim->next_event = 0;
    set_settings(sim, settings_make_default());
    set_frame(sim, 0);
    apply_events(sim);
    run_pass(sim, update_active_atoms);
}

void sim_step(struct sim *sim)
{
    set_frame(sim, sim->world->frame + 1);
    apply_events(sim);
    run_pass(sim, move_atoms);
    run_pass(sim, update_active_atoms);
}

/* Sets `box` to the box that the windows test, relative to the position. Returns false if it may change without an
 * event. */
static bool get_constant_box(const struct sim *sim, const struct settings *settings, const struct atom *atom,
                             struct rect *box)
{
    struct rect boxes[2];
    for (int is_moving = false; is_moving <= true; is_moving++) {
        struct cached_bounds bounds = {};
        const struct cel *cel =
            atom->windows ? cached_bounds_get_cel(&bounds, atom->appearance, is_moving, sim->world->time_ds) : nullptr;
        if (cached_bounds_may_change(&bounds, sim->world->time_ds))
            return false;
        boxes[is_moving] = settings_get_atom_box(settings, &(struct atom){}, cel);
    }
    *box = boxes[atom_is_moving(atom)];
    return rect_equal(boxes[0], boxes[1]) || !(atom->gravity || atom->on_attention == ATTENTION_STOP);
}

/* Sets `rules`, one for each axis, and returns whether they determine the steps of `atom`. */
static bool get_axis_rules(const struct sim *sim, const struct settings *settings, const struct atom *atom,
                           struct axis_rules rules[static 2])
{
    struct rect box;
    if (atom_has_glide(atom) || atom_is_absent(atom) || !get_constant_box(sim, settings, atom, &box))
        return false;
    const struct rect game = settings_get_window_box(settings, WINDOW_GAME),
                      kill = settings_get_window_box(settings, WINDOW_KILL);
    const enum attention_action attention = uses_window(atom, WINDOW_GAME) ? atom->on_attention : ATTENTION_NONE;
    rules[0] = (struct axis_rules){atom->gravity ? settings->gravity[0] : 0,
                                   {box.x0, box.x1},
                                   attention,
                                   {game.x0, game.x1},
                                   {kill.x0, kill.x1},
                                   uses_window(atom, WINDOW_KILL)};
    rules[1] = (struct axis_rules){atom->gravity ? settings->gravity[1] : 0,
                                   {box.y0, box.y1},
                                   attention,
                                   {game.y0, game.y1},
                                   {kill.y0, kill.y1},
                                   uses_window(atom, WINDOW_KILL)};
    return true;
}

/* Advances each active atom by up to `frame_count` frames, into `states`. `previous` has the active atoms before the
 * last step. Returns the smallest number of frames by which any atom could be advanced. */
static int advance_atoms(const struct sim *sim, const struct world *edited, const GArray *previous,
                         struct axis_state (*states)[2], int frame_count)
{
    /* A seek must save checkpoints at intervals that are quick to replay. */
    enum { MAX_COLLISIONS = 16 };
    for (guint i = 0; i < previous->len && frame_count > 0; i++) {
        const atom_id slot = atom_store_get_active_slot(&sim->store, i);
        const struct atom *atom = get_atom(sim, slot);
        const struct atom *edited_atom =
            edited->edited_atoms ? g_hash_table_lookup(edited->edited_atoms, GUINT_TO_POINTER(slot)) : nullptr;
        const bool is_idle = memcmp((const char *)atom, previous->data + i * sizeof *atom, sizeof *atom) == 0;
        struct axis_rules rules[2];
        if (!get_axis_rules(sim, &edited->settings, edited_atom ? edited_atom : atom, rules) ||
            (edited_atom && !is_idle))
            return 0;
        states[i][0] = (struct axis_state){atom->x, atom->velocity[0]};
        states[i][1] = (struct axis_state){atom->y, atom->velocity[1]};
        for (size_t axis = 0; axis < 2 && !is_idle; axis++)
            frame_count = axis_advance_frames(&rules[axis], &states[i][axis], frame_count, MAX_COLLISIONS);
    }
    return frame_count;
}

static GArray *copy_active_atoms(const struct sim *sim)
{
    GArray *copies = g_array_sized_new(FALSE, FALSE, sizeof(struct atom), sim->store.active->len + 1);
    for (guint i = 0; i < sim->store.active->len; i++)
        g_array_append_vals(copies, get_atom(sim, atom_store_get_active_slot(&sim->store, i)), 1);
    return copies;
}

void sim_skip_idle_frames(struct sim *sim, int last_frame)
{
    enum { MIN_SKIPPED_FRAMES = 128 }; /* fewer are faster to step */
    if (sim->next_event < sim->events->len)
        last_frame = MIN(last_frame, g_array_index(sim->events, struct sim_event, sim->next_event).frame - 1);
    if (last_frame - sim->world->frame < MIN_SKIPPED_FRAMES) {
        sim_step(sim);
        return;
    }
    g_autoptr(GArray) previous = copy_active_atoms(sim);
    sim_step(sim);
    if (sim->store.active->len != previous->len)
        return;
    const bool has_edits = edits_affect_step(sim->edits, 0);
    struct world edited =
        has_edits ? edits_apply(sim->edits, sim->world) : (struct world){.settings = sim->world->settings};
    g_autofree struct axis_state(*states)[2] = g_malloc_n(previous->len, sizeof *states);
    int frame_count = last_frame - sim->world->frame - 1;
    for (int count; (count = advance_atoms(sim, &edited, previous, states, frame_count)) < frame_count;)
        frame_count = count;
    if (has_edits)
        edits_release(&edited);
    for (guint i = 0; frame_count > 0 && i < previous->len; i++) {
        struct atom *atom = get_atom(sim, atom_store_get_active_slot(&sim->store, i));
        atom->x = states[i][0].position;
        atom->y = states[i][1].position;
        atom->velocity[0] = states[i][0].velocity;
        atom->velocity[1] = states[i][1].velocity;
    }
    /* An ordinary step sets the flags. */
    set_frame(sim, sim->world->frame + frame_count);
    sim_step(sim);
}

static void release_snapshot(void *data)
{
    struct sim_snapshot *snapshot = data;
    cow_array_release_snapshot(snapshot->cow_array, snapshot->atoms);
    g_free(snapshot);
}

GBytes *sim_save(struct sim *sim)
{
    struct sim_snapshot *snapshot = g_new(struct sim_snapshot, 1);
    *snapshot = (struct sim_snapshot){sim->store.cow_array, atom_store_save(&sim->store), sim->world->frame,
                                      sim->next_event, sim->world->settings};
    return g_bytes_new_with_free_func(snapshot, sizeof *snapshot, release_snapshot, snapshot);
}

void sim_restore(struct sim *sim, GBytes *snapshot_bytes)
{
    const struct sim_snapshot *snapshot = g_bytes_get_data(snapshot_bytes, nullptr);
    set_frame(sim, snapshot->frame);
    atom_store_restore(&sim->store, snapshot->atoms, snapshot->frame);
    sim->next_event = snapshot->next_event;
    sim->world->settings = snapshot->settings;
}

size_t sim_get_snapshot_bytes(const struct sim *sim)
{
    return cow_array_get_snapshot_bytes(sim->store.cow_array);
}
