/* Converts a recorded atom state to the engine's struct atom. */
#include "engine/source/round/round_private.h"
#include "engine/world/animation/glide.h"

#include <stdlib.h>

enum {
    DEFAULT_GLIDE_SIZE = 8, /* substitutes for a glide_size of 0 */
    MAX_GLIDE_MOVES = 8,    /* the drawn position lags the atom by at most this many moves */
    MAX_DIR_CHANGES = 64,   /* the changes that are searched for an atom's last cardinal direction */
};

static void set_position_on_tile(const struct round *round, struct demo_tile tile, const struct demo_atom_state *state,
                                 struct atom *atom)
{
    const struct rect box = settings_get_tile_box(&round->source.world.settings, tile.x, tile.y);
    atom->x = fixed_from_int(box.x0) + state->step[0] * (FIXED_ONE / 256);
    atom->y = fixed_from_int(box.y1 - 1) - state->step[1] * (FIXED_ONE / 256);
}

static bool are_adjacent(struct demo_tile a, struct demo_tile b)
{
    return a.z && a.z == b.z && abs(a.x - b.x) <= 1 && abs(a.y - b.y) <= 1;
}

/* Sets the glide of `atom`, which is at the position in `state`, from the last `move_count` moves
 * that led there. */
static void reconstruct_glide(const struct round *round, const struct demo_atom_state *state, int move_count,
                              struct atom *atom)
{
    const struct demo *demo = round->demo;
    if (!state->last_move || move_count == 0)
        return;
    const struct demo_atom_state *previous_state = demo_get_logged_state(demo, state->last_move);
    const struct demo_tile from = demo_turf_to_tile(demo, previous_state->loc);
    if (!previous_state->appearance || !are_adjacent(from, demo_turf_to_tile(demo, state->loc)))
        return;
    struct atom previous_atom = atom_make_default(atom->appearance);
    set_position_on_tile(round, from, previous_state, &previous_atom);
    reconstruct_glide(round, previous_state, move_count - 1, &previous_atom);
    atom->glide = glide_begin(&previous_atom, atom->x, atom->y, &round->source.world.settings,
                              demo_get_time(demo, demo_get_change_frame(demo, state->last_move)));
}

static void set_glide(const struct round *round, const struct demo_atom_state *state, struct appearance *appearance,
                      struct atom *atom)
{
    const struct world *world = &round->source.world;
    struct appearance gliding = *appearance;
    struct atom moving = *atom;
    if (!(gliding.glide_size > 0))
        gliding.glide_size = DEFAULT_GLIDE_SIZE;
    moving.appearance = &gliding;
    reconstruct_glide(round, state, MAX_GLIDE_MOVES, &moving);
    if (glide_is_running(&moving, &world->settings, world->time_ds)) {
        atom->glide = moving.glide;
        appearance->glide_size = gliding.glide_size;
    }
}

static bool is_diagonal(int dir)
{
    return dir & (dir - 1);
}

/* Returns the cardinal_dir of `state`, from the last `change_count` changes that led there. */
static int reconstruct_cardinal_dir(const struct demo *demo, const struct demo_atom_state *state, int change_count)
{
    const int dir = demo_get_appearance(demo, state->appearance)->dir;
    if (!is_diagonal(dir) || !state->last_change || change_count == 0)
        return 0;
    const struct demo_atom_state *previous_state = demo_get_logged_state(demo, state->last_change);
    if (!previous_state->appearance)
        return 0;
    const int previous_cardinal_dir = reconstruct_cardinal_dir(demo, previous_state, change_count - 1);
    struct appearance current = {.dir = dir};
    appearance_update_cardinal_dir(
        &current, &(struct appearance){.dir = demo_get_appearance(demo, previous_state->appearance)->dir,
                                       .cardinal_dir = previous_cardinal_dir});
    return current.cardinal_dir;
}

static enum atom_status get_atom_status(const struct round *round, atom_id ref, atom_id loc, struct demo_tile tile)
{
    if (ref_get_kind(ref) == REF_IMAGE)
        return ATOM_STATUS_NO_LOCATION;
    if (tile.z)
        return tile.z == round->level ? ATOM_STATUS_PLACED : ATOM_STATUS_OTHER_LEVEL;
    return loc && ref_get_kind(loc) != REF_TURF ? ATOM_STATUS_CONTAINED : ATOM_STATUS_NO_LOCATION;
}

/* An atom retains its screen_loc after it leaves the screen, but the value then has no effect. */
static void resolve_screen_loc(const struct round *round, atom_id ref, struct appearance *appearance, struct atom *atom)
{
    if (client_has_on_screen(&round->client, ref))
        atom->status = ATOM_STATUS_NO_LOCATION;
    else if (atom->status == ATOM_STATUS_PLACED || atom->status == ATOM_STATUS_NO_LOCATION)
        appearance->screen_loc = nullptr;
}

static const struct atom_list *intern_refs(const struct round *round, const GArray *refs)
{
    return atom_list_intern(round->source.pool, (const void *)refs->data, refs->len);
}

static bool has_images(const struct demo *demo, atom_id ref)
{
    atom_id child = demo_get_first_child(demo, ref);
    while (child && ref_get_kind(child) != REF_IMAGE)
        child = demo_get_next_sibling(demo, child);
    return child != 0;
}

struct child_lists {
    const struct atom_list *images, *vis_contents;
};

static struct child_lists build_child_lists(const struct round *round, atom_id ref, bool includes_contents)
{
    const struct demo *demo = round->demo;
    const struct index_range contents = demo_get_vis_contents(demo, demo_get_state(demo, ref));
    g_autoptr(GArray) refs = g_array_new(FALSE, FALSE, sizeof(atom_id));
    demo_list_children(demo, ref, true, refs);
    const struct atom_list *images = intern_refs(round, refs);
    g_array_set_size(refs, 0);
    g_array_append_vals(refs, &g_array_index(demo->index_pool, atom_id, contents.first), contents.count);
    if (includes_contents)
        demo_list_children(demo, ref, false, refs);
    return (struct child_lists){images, intern_refs(round, refs)};
}

/* A turf on another level is drawn only as visual contents, and then includes its contents. The
 * lists are cached for the frame, since an atom may be requested once for each of its children. */
static void set_child_lists(const struct round *round, atom_id ref, bool includes_contents,
                            struct appearance *appearance)
{
    const struct demo *demo = round->demo;
    if (!demo_get_state(demo, ref)->vis_contents && !includes_contents && !has_images(demo, ref))
        return;
    struct child_lists *lists = g_hash_table_lookup(round->child_list_cache, GUINT_TO_POINTER(ref));
    if (!lists) {
        lists = g_new(struct child_lists, 1);
        *lists = build_child_lists(round, ref, includes_contents);
        g_hash_table_insert(round->child_list_cache, GUINT_TO_POINTER(ref), lists);
    }
    appearance->images = lists->images;
    appearance->vis_contents = lists->vis_contents;
}

static enum atom_category get_atom_category(atom_id ref)
{
    static const enum atom_category categories[DEMO_KIND_COUNT] = {
        [REF_TURF] = ATOM_TURF, [REF_OBJ] = ATOM_OBJ, [REF_MOB] = ATOM_MOB, [REF_IMAGE] = ATOM_IMAGE};
    return categories[ref_get_kind(ref)];
}

static const struct appearance *get_recorded_appearance(const struct round *round, atom_id ref, appearance_record_id id)
{
    return (ref_get_kind(ref) == REF_IMAGE ? appearance_cache_get_for_child
                                           : appearance_cache_get_for_atom)(round->appearance_cache, id);
}

static void make_live_atom(const struct round *round, atom_id ref, const struct demo_atom_state *state,
                           struct atom *atom)
{
    const bool is_turf = ref_get_kind(ref) == REF_TURF;
    const struct demo_tile tile = demo_turf_to_tile(round->demo, is_turf ? ref : state->loc);
    *atom = atom_make_default(get_recorded_appearance(round, ref, state->appearance));
    struct appearance appearance = *atom->appearance;
    atom->kind = get_atom_category(ref);
    atom->status = get_atom_status(round, ref, state->loc, tile);
    if (tile.z)
        set_position_on_tile(round, tile, state, atom);
    if (is_diagonal(appearance.dir))
        appearance.cardinal_dir = reconstruct_cardinal_dir(round->demo, state, MAX_DIR_CHANGES);
    if (appearance.screen_loc)
        resolve_screen_loc(round, ref, &appearance, atom);
    if (state->last_move && atom->status == ATOM_STATUS_PLACED && appearance.animate_movement != NO_STEPS)
        set_glide(round, state, &appearance, atom);
    if (atom->kind == ATOM_IMAGE)
        appearance.shown = client_has_image(&round->client, ref);
    const struct animation *animation =
        appearance_cache_get_animation(round->appearance_cache, state->last_animate_call);
    if (animation && !animation_is_finished(animation, round->source.world.time_ds))
        appearance.animation = animation;
    set_child_lists(round, ref, is_turf && atom->status == ATOM_STATUS_OTHER_LEVEL, &appearance);
    if (appearance.animation || appearance.images || appearance.vis_contents || !appearance.shown ||
        appearance.cardinal_dir || appearance.screen_loc != atom->appearance->screen_loc ||
        appearance.glide_size != atom->appearance->glide_size)
        atom->appearance = appearance_intern(round->source.pool, &appearance);
}

/* Uses the atom's last appearance. Returns false if `ref` has had no atom yet. */
static bool make_deleted_atom(const struct round *round, atom_id ref, const struct demo_atom_state *state,
                              struct atom *atom)
{
    change_id deletion = 0;
    for (; !state->appearance && state->last_change; state = demo_get_logged_state(round->demo, deletion))
        deletion = state->last_change;
    if (!state->appearance)
        return false;
    *atom = atom_make_default(get_recorded_appearance(round, ref, state->appearance));
    atom->kind = get_atom_category(ref);
    atom->status = ATOM_STATUS_DELETED;
    atom->status_frame = demo_get_change_frame(round->demo, deletion);
    return true;
}

/* Uses the appearance that the atom will spawn with. Returns false if `ref` never has an atom. */
static bool make_not_spawned_atom(const struct round *round, atom_id ref, struct atom *atom)
{
    const change_id spawn_change = demo_get_spawn_change(round->demo, ref);
    if (!spawn_change)
        return false;
    *atom = atom_make_default(
        get_recorded_appearance(round, ref, demo_get_logged_state(round->demo, spawn_change)->appearance));
    atom->kind = get_atom_category(ref);
    atom->status = ATOM_STATUS_NOT_SPAWNED;
    atom->status_frame = demo_get_change_frame(round->demo, spawn_change);
    return true;
}

/* A turf on another level already has its contents as visual contents. */
void round_query_turf_contents(void *context, atom_id turf, GArray *atoms)
{
    const struct round *round = context;
    if (demo_turf_to_tile(round->demo, turf).z == round->level)
        demo_list_children(round->demo, turf, false, atoms);
}

bool round_get_atom(void *context, atom_id id, struct atom *atom)
{
    const struct round *round = context;
    const struct demo_atom_state *state = demo_get_state(round->demo, id);
    if (state->appearance) {
        make_live_atom(round, id, state, atom);
        return true;
    }
    if (ref_get_kind(id) != REF_SYNTHETIC || ref_get_index(id) >= round->masters->len)
        return make_deleted_atom(round, id, state, atom) || make_not_spawned_atom(round, id, atom);
    const struct plane_master_defaults *master =
        &g_array_index(round->masters, struct plane_master_defaults, ref_get_index(id));
    *atom = atom_make_default(master->appearance);
    atom->debug_info = master->debug_info;
    return true;
}
