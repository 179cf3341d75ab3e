#include "engine/source/byond/runtime/map/map_loader.h"

#include "engine/base/path.h"
#include "engine/dm/load.h"
#include "engine/dm/vm/heap.h"

struct compiled_map {
    struct dmm *dmm;
    /* By prefab index. The type is null if the project lacks it, and the node if there are no edits. */
    struct dm_modified_type *prefabs;
    int level_offset;
};

struct compiled_maps {
    struct arena *arena;
    GArray *items; /* struct compiled_map */
    int size[3];
};

/* Returns `node` without the edits of vars that `type` lacks. */
static const struct dm_node *remove_unknown_edits(const struct dm_program *program, const struct source *source,
                                                  const struct dm_type *type, const struct dm_node *node,
                                                  struct arena *arena)
{
    struct dm_node *copy = arena_memdup(arena, node, sizeof *node + node->child_count * sizeof(struct dm_node *));
    copy->child_count = 1;
    for (uint32_t i = 1; i < node->child_count; i++) {
        const struct dm_node *target = node->children[i]->children[0];
        if (dm_type_find_var(program, type, target->text))
            copy->children[copy->child_count++] = node->children[i];
        else
            warnings_add(source->warnings, "errors in the map", target->location,
                         "%s has no var named %s, so the value is ignored", type->path, target->text);
    }
    return copy;
}

static struct dm_modified_type resolve_prefab(const struct dm_program *program, const struct source *source,
                                              const struct prefab *prefab, struct arena *arena)
{
    const struct dm_type *type = dm_program_find_type(program, prefab->path);
    if (!type || !dm_type_is_subtype(type, dm_program_find_type(program, "/atom"))) {
        warnings_add_problem(source->warnings, LOAD_MISSING_TYPE, prefab->path, prefab->location,
                             "the project has no atom of type %s", prefab->path);
        return (struct dm_modified_type){};
    }
    if (!prefab->text || !strchr(prefab->text, '='))
        return (struct dm_modified_type){.type = type};
    g_autoptr(GError) error = nullptr;
    const struct dm_node *node =
        dm_program_parse_expression(program, prefab->text, prefab->location, false, arena, &error);
    if (node && node->kind == DM_NODE_MODIFIED_TYPE)
        return (struct dm_modified_type){.type = type,
                                         .node = remove_unknown_edits(program, source, type, node, arena)};
    warnings_add_problem(source->warnings, LOAD_BAD_VALUE, prefab->path, prefab->location,
                         "the vars of this %s are ignored: %s", prefab->path, error ? error->message : "bad syntax");
    return (struct dm_modified_type){.type = type};
}

static bool read_map(struct compiled_maps *maps, const struct dm_program *program, const struct source *source,
                     const char *path, GError **error)
{
    g_autofree char *name = path_make_relative(path, source->directory);
    struct dm_project *project = project_create_empty(path, source->vfs);
    struct compiled_map map = {.dmm = dmm_read(project, path, intern_string(source->pool, name), error),
                               .level_offset = maps->size[2]};
    project_release(project);
    if (!map.dmm)
        return false;
    map.prefabs = arena_alloc(maps->arena, map.dmm->prefabs->len * sizeof *map.prefabs);
    for (guint i = 0; i < map.dmm->prefabs->len; i++)
        map.prefabs[i] = resolve_prefab(program, source, map.dmm->prefabs->pdata[i], maps->arena);
    g_array_append_val(maps->items, map);
    maps->size[0] = MAX(maps->size[0], map.dmm->width);
    maps->size[1] = MAX(maps->size[1], map.dmm->height);
    maps->size[2] += map.dmm->level_count;
    return true;
}

struct compiled_maps *compiled_maps_read(const struct dm_program *program, const struct source *source,
                                         const char *const *paths, GError **error)
{
    struct compiled_maps *maps = g_new(struct compiled_maps, 1);
    *maps = (struct compiled_maps){.arena = arena_create(),
                                   .items = g_array_new(FALSE, FALSE, sizeof(struct compiled_map))};
    for (; *paths && maps; paths++)
        if (!read_map(maps, program, source, *paths, error))
            g_clear_pointer(&maps, compiled_maps_destroy);
    return maps;
}

void compiled_maps_destroy(struct compiled_maps *maps)
{
    if (!maps)
        return;
    for (guint i = 0; i < maps->items->len; i++)
        dmm_destroy(g_array_index(maps->items, struct compiled_map, i).dmm);
    g_array_unref(maps->items);
    arena_destroy(maps->arena);
    g_free(maps);
}

int compiled_maps_get_first_level(const struct compiled_maps *maps, guint index)
{
    return g_array_index(maps->items, struct compiled_map, index).level_offset + 1;
}

struct map_loader {
    struct dm_vm *vm;
    const struct compiled_maps *maps;
    GPtrArray *prefabs; /* for each map, this run's copy of compiled_map.prefabs */
    struct dm_list *areas, *turfs, *movables;
    GHashTable *initialized_areas;
    GHashTable *survivors; /* during world.Repop(), the format_identity of each movable that exists */
};

/* The atoms that a map file has on one tile. */
struct mapped_tile {
    struct tile_coordinates tile;
    const struct dmm_key_entry *entry;
    struct dm_modified_type *prefabs;
};

typedef void tile_visitor(struct map_loader *loader, const struct mapped_tile *tile);

static void visit_mapped_tiles(struct map_loader *loader, tile_visitor *visit)
{
    for (guint i = 0; i < loader->maps->items->len; i++) {
        const struct compiled_map *map = &g_array_index(loader->maps->items, struct compiled_map, i);
        const struct dmm *dmm = map->dmm;
        for (int index = 0; index < (int)dmm_get_tile_count(dmm) && !loader->vm->has_error; index++) {
            const int row = index / dmm->width;
            const struct tile_coordinates tile = {index % dmm->width + 1, row % dmm->height + 1, row / dmm->height + 1};
            visit(loader, &(struct mapped_tile){{tile.x, tile.y, tile.z + map->level_offset},
                                                dmm_get_tile_entry(dmm, dmm_tile_to_index(dmm, tile)),
                                                loader->prefabs->pdata[i]});
        }
    }
}

/* Returns the prefab in `slot` if it is a subtype of `base`, and otherwise null. */
static struct dm_modified_type *get_prefab(const struct mapped_tile *tile, uint32_t slot, const struct dm_type *base)
{
    struct dm_modified_type *prefab = &tile->prefabs[tile->entry->atoms[slot].prefab->index];
    return prefab->type && dm_type_is_subtype(prefab->type, base) ? prefab : nullptr;
}

static struct dm_modified_type *find_last_prefab(const struct mapped_tile *tile, const struct dm_type *base)
{
    for (uint32_t slot = tile->entry->count; slot-- > 0;)
        if (get_prefab(tile, slot, base))
            return get_prefab(tile, slot, base);
    return nullptr;
}

static void create_turf(struct map_loader *loader, const struct mapped_tile *tile)
{
    struct dm_vm *vm = loader->vm;
    const struct dm_modified_type *turf = find_last_prefab(tile, runtime_from_vm(vm)->types.turf);
    const struct dm_modified_type *area = find_last_prefab(tile, runtime_from_vm(vm)->types.area);
    map_add_turf(vm, turf ? turf->type : map_get_default_turf_type(vm), tile->tile,
                 map_peek_area(vm, area ? area->type : nullptr, loader->areas));
}

static void read_initial_size(const struct map_loader *loader, int size[static 3])
{
    static const char *const names[] = {"maxx", "maxy", "maxz"};
    for (int axis = 0; axis < 3; axis++)
        size[axis] = MAX(loader->maps->size[axis], runtime_get_initial_world_integer(loader->vm, names[axis]));
    for (int axis = 0; axis < 3; axis++)
        size[axis] = MAX(size[axis], size[0] || size[1] || size[2]);
}

struct map_loader *map_loader_create(struct dm_vm *vm, const struct compiled_maps *maps)
{
    struct map_loader *loader = g_new(struct map_loader, 1);
    *loader = (struct map_loader){.vm = vm,
                                  .maps = maps,
                                  .prefabs = g_ptr_array_new_with_free_func(g_free),
                                  .areas = dm_list_create(vm, 0),
                                  .turfs = dm_list_create(vm, 0),
                                  .movables = dm_list_create(vm, 0),
                                  .initialized_areas = g_hash_table_new(nullptr, nullptr)};
    for (guint i = 0; i < maps->items->len; i++) {
        const struct compiled_map *map = &g_array_index(maps->items, struct compiled_map, i);
        g_ptr_array_add(loader->prefabs, g_memdup2(map->prefabs, map->dmm->prefabs->len * sizeof *map->prefabs));
    }
    int size[3];
    read_initial_size(loader, size);
    if (map_set_size(vm, size)) {
        visit_mapped_tiles(loader, create_turf);
        map_add_default_turfs(vm, loader->turfs);
    }
    return loader;
}

static void initialize_atom(struct dm_vm *vm, struct dm_object *atom, struct dm_modified_type *prefab)
{
    dm_run_initializers(vm, atom, prefab && prefab->node ? prefab : nullptr);
}

/* A turf below the last one of a tile becomes its underlay. */
static void add_underlay(struct dm_vm *vm, struct dm_object *turf, struct dm_modified_type *prefab)
{
    struct dm_object *lower = dm_object_allocate(vm, prefab->type);
    initialize_atom(vm, lower, prefab);
    const dm_value underlays = dm_get_var(vm, dm_from_object(turf), runtime_intern_name(vm, "underlays"));
    if (dm_as_list(underlays))
        dm_list_append(vm, dm_as_list(underlays), dm_from_object(lower));
    dm_release(vm, underlays);
    dm_object_finalize(vm, lower);
    dm_release(vm, dm_from_object(lower));
}

static uint16_t get_duplicate_index(const struct mapped_tile *tile, uint32_t slot)
{
    const struct dmm_atom *atoms = tile->entry->atoms;
    uint16_t index = 0;
    for (uint32_t i = 0; i <= slot; i++)
        index += atoms[i].prefab->first_of_type == atoms[slot].prefab->first_of_type;
    return index;
}

static void add_movable(struct map_loader *loader, const struct mapped_tile *tile, uint32_t slot,
                        struct dm_object *turf)
{
    const struct dmm_atom *atoms = tile->entry->atoms;
    struct dm_modified_type *prefab = &tile->prefabs[atoms[slot].prefab->index];
    struct dm_object *movable = dm_object_allocate(loader->vm, prefab->type);
    struct atom_state *state = atom_get_state(movable);
    memcpy(state->tile, atom_get_state(turf)->tile, sizeof state->tile);
    state->needs_new_call = true;
    state->duplicate_index = get_duplicate_index(tile, slot);
    initialize_atom(loader->vm, movable, prefab);
    movable_set_loc(loader->vm, movable, turf);
    dm_list_append_owned(loader->vm, loader->movables, dm_from_object(movable));
}

static void initialize_tile(struct map_loader *loader, const struct mapped_tile *tile)
{
    struct dm_vm *vm = loader->vm;
    const struct runtime_types *types = &runtime_from_vm(vm)->types;
    struct dm_object *turf = map_peek_turf(runtime_from_vm(vm)->map, tile->tile);
    if (!turf)
        return;
    struct dm_modified_type *turf_prefab = find_last_prefab(tile, types->turf);
    struct dm_object *area = atom_get_state(turf)->loc;
    if (atom_get_state(area)->needs_new_call && g_hash_table_add(loader->initialized_areas, area))
        initialize_atom(vm, area, find_last_prefab(tile, area->class->type));
    if (atom_get_state(turf)->needs_new_call)
        initialize_atom(vm, turf, turf_prefab);
    for (uint32_t slot = 0; slot < tile->entry->count; slot++) {
        struct dm_modified_type *lower = get_prefab(tile, slot, types->turf);
        if (lower && lower != turf_prefab)
            add_underlay(vm, turf, lower);
        else if (get_prefab(tile, slot, types->movable))
            add_movable(loader, tile, slot, turf);
    }
}

void map_loader_initialize_atoms(struct map_loader *loader)
{
    struct dm_vm *vm = loader->vm;
    const struct map_state *map = runtime_from_vm(vm)->map;
    for (uint32_t i = 0; i < loader->turfs->length && !vm->has_error; i++) {
        struct dm_object *atom = dm_as_object(loader->turfs->items[i]);
        if (!atom || !atom_get_state(atom)->needs_new_call)
            continue;
        initialize_atom(vm, atom, nullptr);
        if (!atom_is_turf(atom))
            dm_list_append(vm, loader->areas, dm_from_object(atom));
    }
    visit_mapped_tiles(loader, initialize_tile);
    dm_list_cut(vm, loader->turfs, 0, loader->turfs->length);
    for (uint32_t i = 0; i < map_get_turf_count(map); i++)
        dm_list_append(vm, loader->turfs, dm_from_object(map->turfs[i]));
}

void map_loader_call_new(struct map_loader *loader)
{
    struct dm_list **const groups[] = {&loader->areas, &loader->turfs, &loader->movables};
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        map_call_new(loader->vm, *groups[i]);
        dm_release(loader->vm, dm_from_list(g_steal_pointer(groups[i])));
    }
    runtime_from_vm(loader->vm)->map->loader = loader;
}

static char *format_identity(const struct dm_type *type, const uint16_t tile[static 3], uint16_t duplicate_index)
{
    return g_strdup_printf("%s@%d,%d,%d~%d", type->path, tile[0], tile[1], tile[2], duplicate_index);
}

static void repopulate_tile(struct map_loader *loader, const struct mapped_tile *tile)
{
    const struct runtime *runtime = runtime_from_vm(loader->vm);
    struct dm_object *turf = map_peek_turf(runtime->map, tile->tile);
    dm_account_work(loader->vm, tile->entry->count);
    for (uint32_t slot = 0; turf && slot < tile->entry->count; slot++) {
        const struct dm_modified_type *prefab = get_prefab(tile, slot, runtime->types.movable);
        if (!prefab)
            continue;
        g_autofree char *identity =
            format_identity(prefab->type, atom_get_state(turf)->tile, get_duplicate_index(tile, slot));
        if (!g_hash_table_contains(loader->survivors, identity))
            add_movable(loader, tile, slot, turf);
    }
}

dm_value call_repopulate(struct dm_vm *vm, [[maybe_unused]] const struct dm_arguments *arguments)
{
    const struct map_loader *initial_loader = runtime_from_vm(vm)->map->loader;
    if (!initial_loader)
        return (dm_value){};
    /* A copy, since an initializer may call world.Repop() again. */
    struct map_loader loader = *initial_loader;
    loader.survivors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    loader.movables = dm_list_create(vm, 0);
    const dm_value contents = dm_get_var(vm, vm->world, runtime_intern_name(vm, "contents"));
    struct dm_list *atoms = dm_as_list(contents);
    for (uint32_t i = 0, count = dm_list_get_length(vm, atoms); i < count; i++) {
        struct dm_object *movable = runtime_as_movable(vm, atoms->items[i]);
        const struct atom_state *state = movable ? atom_get_state(movable) : nullptr;
        if (state && state->duplicate_index)
            g_hash_table_add(loader.survivors,
                             format_identity(movable->class->type, state->tile, state->duplicate_index));
    }
    dm_release(vm, contents);
    visit_mapped_tiles(&loader, repopulate_tile);
    g_hash_table_unref(loader.survivors);
    map_call_new(vm, loader.movables);
    dm_release(vm, dm_from_list(loader.movables));
    return (dm_value){};
}

void map_loader_destroy(struct map_loader *loader)
{
    if (!loader)
        return;
    g_hash_table_unref(loader->initialized_areas);
    g_ptr_array_unref(loader->prefabs);
    g_free(loader);
}
