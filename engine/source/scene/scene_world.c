#include "engine/source/scene/scene_world.h"

#include "engine/base/spelling_match.h"
#include "engine/sim/sim_event.h"
#include "engine/source/atom_name.h"
#include "engine/world/hud_border.h"

#include <string.h>

enum { MAX_LISTED_ABSENT_ATOMS = 1000 };

/* A traversal of an atom's appearance and, recursively, its underlays and overlays. */
struct appearance_traversal {
    /* Returns true to stop the traversal, leaving `path` at that appearance. */
    bool (*visit)(struct appearance_traversal *traversal, const struct appearance *appearance,
                  const struct debug_info *debug_info);
    const char *text;
    struct appearance_path path;
    struct name_matches *matches;
    struct spelling_match spelling;
};

static const struct atom *get_slot_atom(const struct scene_world *world, atom_id slot)
{
    return &g_array_index(world->atoms, struct atom, slot);
}

static bool traverse_appearance(struct appearance_traversal *traversal, const struct appearance *appearance,
                                const struct debug_info *debug_info)
{
    if (traversal->visit(traversal, appearance, debug_info))
        return true;
    for (enum child_list list = CHILD_UNDERLAYS; list <= CHILD_OVERLAYS; list++) {
        const struct appearance_list *children = appearance_get_layer_list(appearance, list);
        for (uint32_t i = 0; children && i < children->count; i++) {
            traversal->path.steps[traversal->path.depth++] = (struct appearance_path_step){list, i};
            if (traverse_appearance(traversal, children->items[i], debug_info_get_child(debug_info, list, i)))
                return true;
            traversal->path.depth--;
        }
    }
    return false;
}

static bool traverse_atom(struct appearance_traversal *traversal, const struct scene_world *world, atom_id slot)
{
    traversal->path.atom = slot;
    return traverse_appearance(traversal, get_slot_atom(world, slot)->appearance,
                               get_slot_atom(world, slot)->debug_info);
}

static bool has_id(struct appearance_traversal *traversal, [[maybe_unused]] const struct appearance *appearance,
                   const struct debug_info *debug_info)
{
    return debug_info_get_id(debug_info) == traversal->text;
}

bool scene_world_locate_id(const struct scene_world *world, const struct id_symbol *symbol, atom_id owner,
                           struct appearance_path *path)
{
    struct appearance_traversal traversal = {.visit = has_id, .text = symbol->id};
    if (owner == NO_ATOM || !traverse_atom(&traversal, world, owner))
        return false;
    *path = traversal.path;
    return true;
}

/* Ranks the owners of an id: a live one is preferred, then the last one removed, then the next to
 * spawn. */
static int64_t get_owner_rank(const struct atom *owner)
{
    if (!atom_is_absent(owner))
        return INT64_MAX;
    return owner->status == ATOM_STATUS_NOT_SPAWNED ? -(int64_t)owner->status_frame - 1 : owner->status_frame;
}

static bool find_id(const struct scene_world *world, const struct id_symbol *symbol, struct appearance_path *path)
{
    const guint previous_owner_count = symbol->previous_owners ? symbol->previous_owners->len : 0;
    int64_t best_rank = INT64_MIN;
    for (guint i = 0; symbol->owner != NO_ATOM && i <= previous_owner_count; i++) {
        const atom_id owner =
            i < previous_owner_count ? g_array_index(symbol->previous_owners, atom_id, i) : symbol->owner;
        const int64_t rank = get_owner_rank(get_slot_atom(world, owner));
        if (rank >= best_rank && scene_world_locate_id(world, symbol, owner, path))
            best_rank = rank;
    }
    return best_rank > INT64_MIN || scene_world_locate_id(world, symbol, symbol->placeholder, path);
}

static void add_id_candidates(const struct scene_world *world, struct spelling_match *spelling)
{
    for (guint i = 0; i < world->symbols->ids->len; i++) {
        const struct id_symbol *symbol = g_ptr_array_index(world->symbols->ids, i);
        if (symbol->owner != NO_ATOM)
            spelling_match_add_candidate(spelling, symbol->id);
    }
}

const char *scene_world_suggest_id(const struct scene_world *world, const char *text)
{
    struct spelling_match spelling = {.word = text};
    add_id_candidates(world, &spelling);
    return spelling.best;
}

static bool match_name(struct appearance_traversal *traversal, const struct appearance *appearance,
                       [[maybe_unused]] const struct debug_info *debug_info)
{
    if (appearance->name && strcmp(appearance->name, traversal->text) == 0)
        name_matches_add(traversal->matches, &traversal->path);
    else if (appearance->name)
        spelling_match_add_candidate(&traversal->spelling, appearance->name);
    return false;
}

/* Returns the type path in the id of the atom in `slot`, such as /obj/pen@12,34,1 or /obj/pen#7, and stores its tile in
 * `suffix`. Returns null if the id has another form. Free with g_free. */
static char *split_type_path_id(const struct scene_world *world, atom_id slot, struct tile_suffix *suffix)
{
    const struct atom_slot_info *info = scene_symbols_get_slot(world->symbols, slot);
    if (info->kind != SLOT_ROOT || info->name[0] != '/' || !world->owner || !world->owner->traits.has_type_path_ids)
        return nullptr;
    return g_strdelimit(atom_name_split(info->name, suffix), "#", '\0');
}

static bool identify_atom(void *context, atom_id id, struct atom_identity *identity)
{
    const struct scene_world *world = context;
    const char *declared_type =
        world->owner && id < world->atoms->len ? scene_symbols_get_slot(world->symbols, id)->type : nullptr;
    if (declared_type) {
        const struct atom *atom = get_slot_atom(world, id);
        const struct point tile = settings_pixel_to_tile(
            &world->owner->settings, (struct point){fixed_floor_to_int(atom->x), fixed_floor_to_int(atom->y)});
        *identity = (struct atom_identity){declared_type, tile.x, tile.y, 1};
        return true;
    }
    struct tile_suffix suffix;
    g_autofree char *type = id < world->atoms->len ? split_type_path_id(world, id, &suffix) : nullptr;
    if (type)
        *identity = (struct atom_identity){intern_string(world->owner->vars.pool, type), suffix.x, suffix.y, suffix.z};
    return type != nullptr;
}

/* Matches `text` of the form TYPE_OR_NAME or TYPE_OR_NAME@X,Y. */
static void find_by_type(const struct scene_world *world, const char *text, struct name_matches *matches)
{
    struct tile_suffix requested, tile;
    g_autofree char *type_or_name = atom_name_split(text, &requested);
    for (atom_id slot = 0; slot < world->atoms->len; slot++) {
        g_autofree char *type = split_type_path_id(world, slot, &tile);
        const struct atom *atom = get_slot_atom(world, slot);
        if (type && !atom_is_absent(atom) &&
            (!requested.x ||
             (requested.x == tile.x && requested.y == tile.y && (!requested.z || requested.z == tile.z))) &&
            (!*type_or_name || type_path_has_segments(type, type_or_name) ||
             g_strcmp0(atom->appearance->name, type_or_name) == 0))
            name_matches_add(matches, &(struct appearance_path){.atom = slot});
    }
}

static void find_by_name(const struct scene_world *world, const char *text, struct name_matches *matches)
{
    struct appearance_traversal traversal = {match_name, text, .matches = matches, .spelling = {.word = text}};
    for (atom_id slot = 0; slot < world->atoms->len; slot++)
        if (scene_symbols_get_slot(world->symbols, slot)->kind != SLOT_PLACEHOLDER)
            traverse_atom(&traversal, world, slot);
    if (matches->count == 0)
        find_by_type(world, text, matches);
    if (matches->count > 0)
        return;
    add_id_candidates(world, &traversal.spelling);
    g_free(matches->suggestion);
    matches->suggestion = g_strdup(traversal.spelling.best);
}

static bool has_equal_id(struct appearance_traversal *traversal, [[maybe_unused]] const struct appearance *appearance,
                         const struct debug_info *debug_info)
{
    return g_strcmp0(debug_info_get_id(debug_info), traversal->text) == 0;
}

/* Finds an id whose slot a later id has reused. Of several atoms that have had it, prefers one that exists. */
static bool scan_for_id(const struct scene_world *world, const char *id, struct appearance_path *path)
{
    struct appearance_traversal traversal = {.visit = has_equal_id, .text = id};
    int64_t best_rank = INT64_MIN;
    for (atom_id slot = 0; slot < world->atoms->len; slot++) {
        traversal.path.depth = 0;
        if (get_owner_rank(get_slot_atom(world, slot)) > best_rank && traverse_atom(&traversal, world, slot)) {
            best_rank = get_owner_rank(get_slot_atom(world, slot));
            *path = traversal.path;
        }
    }
    return best_rank > INT64_MIN;
}

static void find_atoms(void *context, const char *text, struct name_matches *matches)
{
    const struct scene_world *world = context;
    const bool is_usr = world->symbols->usr_id && strcmp(text, "usr") == 0;
    const struct id_symbol *symbol = scene_symbols_find(world->symbols, is_usr ? world->symbols->usr_id : text);
    struct appearance_path path;
    bool is_found = symbol && find_id(world, symbol, &path);
    if (world->symbols->has_recycled_slots && !world->by_id_only &&
        (!is_found || atom_is_absent(get_slot_atom(world, path.atom))))
        is_found |= scan_for_id(world, text, &path);
    if (is_found)
        name_matches_add(matches, &path);
    else if (!world->by_id_only)
        find_by_name(world, text, matches);
}

static bool get_atom(void *context, atom_id id, struct atom *atom)
{
    const struct scene_world *world = context;
    if (id >= world->atoms->len)
        return false;
    *atom = *get_slot_atom(world, id);
    return true;
}

static int compare_root_indices(const void *a, const void *b, void *context)
{
    const struct scene_world *world = context;
    const uint32_t first = scene_symbols_get_slot(world->symbols, *(const atom_id *)a)->root_index;
    const uint32_t second = scene_symbols_get_slot(world->symbols, *(const atom_id *)b)->root_index;
    return (first > second) - (first < second);
}

/* Slots are in generation order, unless `vis_contents` referred to a root before it was
 * declared. */
static void query_live_roots(void *context, GArray *roots)
{
    const struct scene_world *world = context;
    const guint first = roots->len;
    atom_store_list_live_slots(world->store, roots);
    atom_id *slots = (void *)roots->data;
    guint end = first;
    bool is_sorted = true;
    for (guint i = first; i < roots->len; i++) {
        if (scene_symbols_get_slot(world->symbols, slots[i])->kind != SLOT_ROOT)
            continue;
        is_sorted &= end == first || compare_root_indices(&slots[end - 1], &slots[i], context) < 0;
        slots[end++] = slots[i];
    }
    if (!is_sorted)
        g_qsort_with_data(slots + first, (int)(end - first), sizeof *slots, compare_root_indices, context);
    g_array_set_size(roots, end);
}

static void query_roots(void *context, [[maybe_unused]] struct rect area, unsigned filter, GArray *roots)
{
    const struct scene_world *world = context;
    if (filter & ROOT_FILTER_HUD && !world->symbols->has_screen_loc)
        return;
    if (filter & ROOT_FILTER_LIVE ||
        (world->omits_absent_atoms && atom_store_count_absent(world->store) > MAX_LISTED_ABSENT_ATOMS))
        query_live_roots(context, roots);
    else
        g_array_append_vals(roots, world->symbols->roots->data, world->symbols->roots->len);
}

void scene_world_append_name(const struct scene_world *world, atom_id id, GString *out)
{
    const struct atom_slot_info *slot = scene_symbols_get_slot(world->symbols, id);
    if (slot->prefix != NO_ATOM)
        scene_world_append_name(world, slot->prefix, out);
    g_string_append(out, slot->name);
}

static void format_name(void *context, atom_id id, GString *out)
{
    scene_world_append_name(context, id, out);
}

const struct world_ops scene_world_ops = {
    .get_atom = get_atom,
    .query_roots = query_roots,
    .format_name = format_name,
    .find_by_name = find_atoms,
    .identify_atom = identify_atom,
};
