#include "engine/query/check/unread_input.h"

#include "engine/timeline/recording/digest.h"
#include "engine/timeline/recording/recording.h"

#include <string.h>

static bool can_conceal_sprite(const struct timeline *timeline, const struct load_problem *problem,
                               bool depends_on_pixels)
{
    const struct source *source = timeline_get_source(timeline);
    if (problem->kind == LOAD_TRUNCATED)
        return source->world.frame == timeline_get_frame_count(timeline) - 1;
    /* The icon cache of a map or a round also has the icons of other maps and other views. */
    if (problem->kind == LOAD_MISSING_ICON)
        return depends_on_pixels && !source->world.traits.has_project_icons;
    /* Those of a map are attached to its atoms, and matter only for them. */
    if (problem->kind == LOAD_BAD_VALUE)
        return !source->world.traits.has_load_notes;
    return load_problem_is_unbounded(problem);
}

/* The first that is written in the map itself, on an atom of the screen. */
static const struct load_problem *find_ignored_map_value(const struct source *source)
{
    const struct world *world = &source->world;
    g_autoptr(GArray) roots = g_array_new(false, false, sizeof(atom_id));
    world_query_roots(world, settings_get_screen_box(&world->settings), roots);
    for (guint i = 0; i < roots->len; i++) {
        const struct load_problem *const *problems = world_get_atom_problems(world, g_array_index(roots, atom_id, i));
        for (; problems && *problems; problems++)
            if (g_strcmp0((*problems)->at.file, source->map_file_name) == 0)
                return *problems;
    }
    return nullptr;
}

const struct load_problem *unread_input_find(const struct timeline *timeline, bool depends_on_pixels)
{
    const struct source *source = timeline_get_source(timeline);
    icon_cache_report_errors(source->icons);
    const struct load_problem *problem;
    for (size_t i = 0; (problem = warnings_get_problem(source->warnings, i)); i++)
        if (can_conceal_sprite(timeline, problem, depends_on_pixels))
            return problem;
    const struct world *world = &source->world;
    problem = world->ops->find_missing_type ? world->ops->find_missing_type(world->context) : nullptr;
    return problem || !source->map_file_name ? problem : find_ignored_map_value(source);
}

/* Returns the first ignored value of atom `id`, or else the problem of its icon, or null. */
static const struct load_problem *find_atom_problem(const struct source *source, atom_id id, const struct atom *atom)
{
    const struct load_problem *const *problems = world_get_atom_problems(&source->world, id);
    if (problems && *problems)
        return *problems;
    struct icon *icon = atom->appearance->icon;
    if (!icon || !icon_get_error(icon))
        return nullptr;
    const struct load_problem *problem;
    for (size_t i = 0; (problem = warnings_get_problem(source->warnings, i)); i++)
        if (problem->kind == LOAD_MISSING_ICON && strcmp(problem->subject, icon_get_name(icon)) == 0)
            break;
    return problem;
}

struct tile_summary {
    uint64_t hash;                      /* of the tile's atoms, and of what they lack */
    const struct load_problem *problem; /* of one of the atoms, or null */
};

/* Packs a tile into a key, so that the keys of adjacent tiles differ by 1 or TILE_KEY_STRIDE. */
enum { TILE_KEY_STRIDE = 1 << 15 };

static void add_to_summary(struct tile_summary *summary, const struct source *source, const struct digest_atom *entry,
                           const struct atom *atom)
{
    const struct load_problem *problem = find_atom_problem(source, entry->id, atom);
    const struct load_problem *const *problems = world_get_atom_problems(&source->world, entry->id);
    summary->hash += entry->appearance_hash;
    for (; problems && *problems; problems++)
        summary->hash += g_str_hash((*problems)->message);
    if (!problem)
        return;
    summary->hash += g_str_hash(problem->subject);
    summary->problem = problem;
}

/* Returns a table of struct tile_summary, by tile key. */
static GHashTable *summarize_tiles(const struct source *source)
{
    const struct world *world = &source->world;
    GHashTable *tiles = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    struct frame_hasher *hasher = frame_hasher_create(RECORDING_VERSION);
    const struct frame_digest digest = frame_hasher_compute_digest(hasher, world);
    icon_cache_report_errors(source->icons);
    for (size_t i = 0; i < digest.atom_count; i++) {
        struct atom atom;
        world_get_atom(world, digest.atoms[i].id, &atom);
        const struct point tile = settings_pixel_to_tile(
            &world->settings, (struct point){fixed_floor_to_int(atom.x), fixed_floor_to_int(atom.y)});
        void *key = GUINT_TO_POINTER((guint)tile.y * TILE_KEY_STRIDE + (guint)tile.x);
        struct tile_summary *summary = g_hash_table_lookup(tiles, key);
        if (!summary)
            g_hash_table_insert(tiles, key, summary = g_new0(struct tile_summary, 1));
        add_to_summary(summary, source, &digest.atoms[i], &atom);
    }
    frame_hasher_destroy(hasher);
    return tiles;
}

static uint64_t get_tile_hash(GHashTable *tiles, guint key)
{
    const struct tile_summary *summary = g_hash_table_lookup(tiles, GUINT_TO_POINTER(key));
    return summary ? summary->hash : 0;
}

static const struct load_problem *find_problem_near_change(GHashTable *tiles, GHashTable *others)
{
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, tiles);
    for (void *key, *value; g_hash_table_iter_next(&entries, &key, &value);) {
        const struct tile_summary *summary = value;
        for (guint i = 0; summary->problem && i < 3 * 3; i++) {
            const guint neighbor = GPOINTER_TO_UINT(key) + (i / 3 - 1) * TILE_KEY_STRIDE + i % 3 - 1;
            if (get_tile_hash(tiles, neighbor) != get_tile_hash(others, neighbor))
                return summary->problem;
        }
    }
    return nullptr;
}

const struct load_problem *unread_input_find_near_change(const struct source *first, const struct source *second)
{
    if (first == second || !first->world.traits.has_type_path_ids || !second->world.traits.has_type_path_ids)
        return nullptr;
    g_autoptr(GHashTable) first_tiles = summarize_tiles(first);
    g_autoptr(GHashTable) second_tiles = summarize_tiles(second);
    const struct load_problem *problem = find_problem_near_change(second_tiles, first_tiles);
    return problem ? problem : find_problem_near_change(first_tiles, second_tiles);
}
