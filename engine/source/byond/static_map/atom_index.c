#include "engine/source/byond/static_map/atom_index.h"

#include "engine/source/byond/static_map/open_space.h"

#include <string.h>

enum { TILES_PER_RUN = 4 };

/* Adds the prefab for world.turf or world.area, used on tiles for which the map specifies none. */
static const struct prefab *add_default_prefab(struct static_map *map, enum map_var var, const char *path)
{
    struct dm_type_tree *types = map->project->types;
    struct dm_var_override *assignment = type_tree_find_override(types, type_tree_find_type(types, "/world"), var);
    const struct document_value *value = assignment ? type_tree_evaluate_override(types, assignment) : nullptr;
    if (value && value->kind == VALUE_PATH)
        return dmm_add_prefab(map->dmm, value->text, assignment->location);
    return dmm_add_prefab(map->dmm, path, (struct source_location){.file = map->file_name});
}

static struct prefab_type resolve_prefab_type(const struct static_map *map, const struct prefab *prefab,
                                              bool warn_if_missing)
{
    const struct dm_type *type = type_tree_find_nearest(map->project->types, prefab->path);
    struct prefab_type prefab_type = {.type = type, .kind = dm_type_get_kind(type)};
    if (prefab_type.kind == KIND_TURF)
        prefab_type.transparency = open_space_classify_turf(prefab->path);
    if (!warn_if_missing || strcmp(type->path, prefab->path) == 0)
        return prefab_type;
    g_autofree char *message = g_strdup_printf("the project has no type %s; it is shown as %s", prefab->path,
                                               *type->path ? type->path : "a generic object");
    warnings_add(map->source.warnings, "missing types", prefab->location, "%s", message);
    const struct load_problem problem = {LOAD_MISSING_TYPE, prefab->location, prefab->path,
                                         arena_strndup(map->dmm->arena, message, strlen(message))};
    prefab_type.missing_type = arena_memdup(map->dmm->arena, &problem, sizeof problem);
    return prefab_type;
}

static void resolve_prefab_types(struct static_map *map, bool warn_missing_types)
{
    const GPtrArray *prefabs = map->dmm->prefabs;
    map->prefab_types = g_new(struct prefab_type, prefabs->len);
    for (guint i = 0; i < prefabs->len; i++) {
        const struct prefab *prefab = prefabs->pdata[i];
        map->prefab_types[i] = prefab->first_of_type == i ? resolve_prefab_type(map, prefab, warn_missing_types)
                                                          : map->prefab_types[prefab->first_of_type];
    }
}

/* `type_counts` has one counter per prefab, which is 0 on entry and on return. */
static void number_duplicates(const struct dmm_key_entry *entry, uint32_t *type_counts)
{
    for (uint32_t i = 0; i < entry->count; i++)
        entry->atoms[i].duplicate_index = ++type_counts[entry->atoms[i].prefab->first_of_type];
    for (uint32_t i = 0; i < entry->count; i++)
        type_counts[entry->atoms[i].prefab->first_of_type] = 0;
}

static void normalize_entry(struct static_map *map, struct dmm_key_entry *entry,
                            const struct prefab *const defaults[KIND_COUNT])
{
    struct dmm_atom *atoms = arena_alloc(map->dmm->arena, (entry->count + 2) * sizeof *atoms);
    uint32_t count = 0;
    for (enum dm_atom_kind kind = 0; kind < KIND_COUNT; kind++) {
        const uint32_t previous_count = count;
        for (uint32_t i = 0; i < entry->count; i++) {
            if (map->prefab_types[entry->atoms[i].prefab->index].kind == kind)
                atoms[count++] = entry->atoms[i];
        }
        if (count == previous_count && defaults[kind])
            atoms[count++] = (struct dmm_atom){.prefab = defaults[kind]};
    }
    *entry = (struct dmm_key_entry){atoms, count};
}

/* Gives `atom` a copy of its prefab, and returns the copy's type information. */
static struct prefab_type *detach_prefab(struct static_map *map, struct dmm_atom *atom)
{
    struct prefab *copy = arena_memdup(map->dmm->arena, atom->prefab, sizeof *copy);
    copy->index = map->dmm->prefabs->len;
    g_ptr_array_add(map->dmm->prefabs, copy);
    map->prefab_types = g_renew(struct prefab_type, map->prefab_types, copy->index + 1);
    map->prefab_types[copy->index] = map->prefab_types[atom->prefab->index];
    atom->prefab = copy;
    return &map->prefab_types[copy->index];
}

/* `entry` is normalized, so its turfs come first and its areas last. */
static void stack_turfs(struct static_map *map, const struct dmm_key_entry *entry)
{
    uint32_t count = 0;
    for (; map->prefab_types[entry->atoms[count + 1].prefab->index].kind == KIND_TURF; count++)
        detach_prefab(map, &entry->atoms[count])->is_underlay = true;
    if (count == 0)
        return;
    struct prefab_type *last = detach_prefab(map, &entry->atoms[count]);
    last->underlays = entry->atoms;
    last->underlay_count = count;
}

/* Makes the map dark if the area `prefab` has luminosity 0. Other areas then light their tiles. */
static void check_area_luminosity(struct static_map *map, const struct prefab *prefab)
{
    struct settings *settings = &map->source.world.settings;
    struct dm_var_override *assignment = prefab->edits;
    while (assignment && (int)assignment->var != VAR_LUMINOSITY)
        assignment = assignment->previous;
    for (const struct dm_type *type = map->prefab_types[prefab->index].type; !assignment && type; type = type->parent)
        assignment = type_tree_find_override(map->project->types, type, (enum map_var)VAR_LUMINOSITY);
    const struct document_value *value =
        assignment ? type_tree_evaluate_override(map->project->types, assignment) : nullptr;
    if (!value || value->kind != VALUE_NUMBER || value->number != 0)
        return;
    const struct origin origin = dm_var_override_get_origin(map->source.pool, assignment);
    struct var_set vars = {};
    var_set_add(&vars, VAR_MAP_DARK);
    settings->map.is_dark = true;
    settings->debug_info = debug_info_set_origin(map->source.pool, settings->debug_info, &vars, &origin);
}

static size_t count_runs(const struct static_map *map)
{
    return (dmm_get_tile_count(map->dmm) + TILES_PER_RUN - 1) / TILES_PER_RUN;
}

/* The block count is close to the run count, so a block usually intersects one or two runs. */
static void index_runs(struct static_map *map)
{
    const size_t run_count = count_runs(map);
    map->block_bits = (int)g_bit_storage(map->atom_count / MAX(run_count, 1)) - 1;
    const size_t block_count = ((size_t)map->atom_count >> map->block_bits) + 2;
    map->block_runs = g_new(uint32_t, block_count);
    for (size_t block = 0, run = 0; block < block_count; block++) {
        while (run + 1 < run_count && map->run_first_ids[run + 1] <= block << map->block_bits)
            run++;
        map->block_runs[block] = (uint32_t)run;
    }
}

static bool assign_atom_ids(struct static_map *map, GError **error)
{
    const size_t tile_count = dmm_get_tile_count(map->dmm);
    uint64_t count = 0;
    map->run_first_ids = g_new0(atom_id, count_runs(map));
    for (uint32_t tile = 0; tile < tile_count; tile++) {
        if (tile % TILES_PER_RUN == 0)
            map->run_first_ids[tile / TILES_PER_RUN] = (atom_id)count;
        count += dmm_get_tile_entry(map->dmm, tile)->count;
    }
    if (count >= BLACKNESS_ATOM)
        return error_set_code(error, ERROR_LIMIT_EXCEEDED, (struct source_location){.file = map->source.path},
                              "the map has %" G_GUINT64_FORMAT " atoms; the limit is %u", count, BLACKNESS_ATOM - 1);
    map->atom_count = (atom_id)count;
    index_runs(map);
    return true;
}

bool atom_index_build(struct static_map *map, bool warn_missing_types, GError **error)
{
    const struct prefab *defaults[KIND_COUNT] = {};
    defaults[KIND_TURF] = add_default_prefab(map, DM_TURF, "/turf");
    defaults[KIND_AREA] = add_default_prefab(map, DM_AREA, "/area");
    resolve_prefab_types(map, warn_missing_types);
    g_autofree uint32_t *type_counts = g_new0(uint32_t, map->dmm->prefabs->len);
    for (guint i = 0; i < map->dmm->entries->len; i++) {
        struct dmm_key_entry *entry = &g_array_index(map->dmm->entries, struct dmm_key_entry, i);
        normalize_entry(map, entry, defaults);
        number_duplicates(entry, type_counts);
        stack_turfs(map, entry);
    }
    for (guint i = 0; i < map->dmm->prefabs->len && !map->source.world.settings.map.is_dark; i++)
        if (map->prefab_types[i].kind == KIND_AREA)
            check_area_luminosity(map, map->dmm->prefabs->pdata[i]);
    return assign_atom_ids(map, error);
}

atom_id atom_index_get_first_id(const struct static_map *map, uint32_t tile_index)
{
    atom_id id = map->run_first_ids[tile_index / TILES_PER_RUN];
    for (uint32_t tile = tile_index - tile_index % TILES_PER_RUN; tile < tile_index; tile++)
        id += dmm_get_tile_entry(map->dmm, tile)->count;
    return id;
}

bool atom_index_locate(const struct static_map *map, atom_id id, struct atom_location *location)
{
    if (id >= map->atom_count)
        return false;
    const uint32_t *block = &map->block_runs[id >> map->block_bits];
    size_t run = block[0];
    for (size_t remaining = block[1] - run + 1; remaining > 1; remaining -= remaining / 2)
        run += map->run_first_ids[run + remaining / 2] <= id ? remaining / 2 : 0;
    uint32_t tile = (uint32_t)run * TILES_PER_RUN;
    uint32_t slot = id - map->run_first_ids[run];
    while (slot >= dmm_get_tile_entry(map->dmm, tile)->count)
        slot -= dmm_get_tile_entry(map->dmm, tile++)->count;
    *location = (struct atom_location){dmm_index_to_tile(map->dmm, tile), dmm_get_tile_entry(map->dmm, tile), slot};
    return true;
}
