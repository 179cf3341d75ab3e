/* Compares the atoms of two maps tile by tile. Each pair of map keys is compared once. */
#include "engine/dm/preprocessor/macro_table.h"
#include "engine/source/atom_changes.h"
#include "engine/source/byond/static_map/atom_ids.h"
#include "engine/source/byond/static_map/map_diff.h"

#include <string.h>

/* The value of a var that neither the map nor the code sets. */
static const char DEFAULT_VALUE[] = "default";

/* A change, and the atom of a key that it applies to. */
struct key_change {
    struct atom_change change;
    const struct dmm_key_entry *entry;
    uint32_t slot;
};

/* The changes between two keys, as a range of `change_finder.changes`. */
struct key_pair {
    gint64 entry_indices; /* the hash key */
    guint first, end;
};

struct change_finder {
    struct map_comparison comparison;
    const struct type_pattern *hidden_types;
    struct arena *arena;
    GHashTable *key_pairs; /* the set of struct key_pair */
    GArray *changes;       /* struct key_change */
};

/* One atom of a key in one version. */
struct atom_version {
    struct static_map *map;
    const struct dmm_key_entry *entry;
    const struct dmm_atom *atom;
    GArray *edits; /* struct dmm_edit; null until get_edits */
    bool is_matched;
};

static const GArray *get_edits(const struct change_finder *finder, struct atom_version *version)
{
    if (!version->edits)
        version->edits = dmm_list_edits(version->atom->prefab, finder->arena);
    return version->edits;
}

static const struct prefab_appearance *get_resolved(const struct atom_version *version)
{
    return prefab_get_appearance(version->map, version->atom->prefab);
}

static const char *copy_string(const struct change_finder *finder, const GString *text)
{
    return arena_strndup(finder->arena, text->str, text->len);
}

/* Returns a new change of the atom `version`, at its line. The result is valid until the next call. */
static struct atom_change *add_change(const struct change_finder *finder, const struct atom_version *version,
                                      enum atom_change_kind kind)
{
    const struct key_change added = {{.type = version->atom->prefab->path,
                                      .vars = g_array_new(false, false, sizeof(struct var_change)),
                                      .ids = g_ptr_array_new(),
                                      .location = {version->map->file_name, version->atom->line, 0},
                                      .kind = kind,
                                      .is_location_before = kind == ATOM_CHANGE_REMOVED},
                                     version->entry,
                                     (uint32_t)(version->atom - version->entry->atoms)};
    g_array_append_val(finder->changes, added);
    return &g_array_index(finder->changes, struct key_change, finder->changes->len - 1).change;
}

/* Returns the value of a var that static maps use. */
static const char *format_map_var(const struct change_finder *finder, const struct atom_version *version,
                                  enum map_var var)
{
    const struct prefab_appearance *resolved = get_resolved(version);
    if (var >= DM_STEP_X)
        return resolved->assignments[var] ? resolved->assignments[var]->text : DEFAULT_VALUE;
    map_comparison_format_var(&finder->comparison, resolved->appearance, resolved->appearance, (enum var)var);
    return copy_string(finder, finder->comparison.values[AFTER]);
}

/* Returns the source text of the initial value of any var `name` of the atom's type, or null if the code sets none. */
static const char *read_initial_text(const struct change_finder *finder, const struct atom_version *version,
                                     const char *name)
{
    const struct dm_program *program = version->map->project->program;
    for (const struct dm_type *type = version->map->prefab_types[version->atom->prefab->index].type;
         type && *type->path; type = type->parent) {
        dm_program_unpack_members(program, type);
        for (const struct dm_var_source *source = dm_type_get_var_sources(type); source; source = source->previous)
            if (strcmp(source->name, name) == 0)
                return dm_program_read_value(program, source, finder->arena);
    }
    return nullptr;
}

/* Returns the value of any var `name`, from the map or else from the code. */
static const char *format_value(const struct change_finder *finder, struct atom_version *version, const char *name)
{
    const struct dm_type_tree *types = version->map->project->types;
    const struct dmm_edit *edit = dmm_find_edit(get_edits(finder, version), name);
    const enum map_var var = type_tree_find_var(types, name);
    const struct dm_var_override *applied = var < DM_STEP_X ? get_resolved(version)->assignments[var] : nullptr;
    if (var < DM_STEP_X && (!edit || (applied && !applied->owner)))
        return format_map_var(finder, version, var);
    const char *text = edit ? edit->text : read_initial_text(finder, version, name);
    return text && *text ? text : DEFAULT_VALUE;
}

static void add_unmatched_atom(const struct change_finder *finder, struct atom_version *version,
                               enum atom_change_kind kind)
{
    const GArray *edits = get_edits(finder, version);
    GArray *vars = add_change(finder, version, kind)->vars;
    for (guint i = 0; i < edits->len; i++) {
        struct var_change var = {.name = g_array_index(edits, struct dmm_edit, i).name};
        *(kind == ATOM_CHANGE_ADDED ? &var.after : &var.before) = format_value(finder, version, var.name);
        g_array_append_val(vars, var);
    }
}

/* Adds one change with the vars that the map sets in either version, at the line of the first that differs. */
static void compare_edits(const struct change_finder *finder, struct atom_version *before, struct atom_version *after)
{
    struct atom_change *change = nullptr;
    const GArray *new_edits = get_edits(finder, after), *old_edits = get_edits(finder, before);
    for (guint i = 0; i < new_edits->len + old_edits->len; i++) {
        const bool is_new = i < new_edits->len;
        const struct dmm_edit *edit = is_new ? &g_array_index(new_edits, struct dmm_edit, i)
                                             : &g_array_index(old_edits, struct dmm_edit, i - new_edits->len);
        if (!is_new && dmm_find_edit(new_edits, edit->name))
            continue;
        const struct var_change var = {edit->name, format_value(finder, before, edit->name),
                                       format_value(finder, after, edit->name)};
        if (strcmp(var.before, var.after) == 0)
            continue;
        if (!change) {
            change = add_change(finder, after, ATOM_CHANGE_MODIFIED);
            change->location.line += is_new ? edit->line_offset : 0;
        }
        g_array_append_val(change->vars, var);
    }
}

static const struct macro *find_macro(const struct atom_version *version, const char *name)
{
    return macro_table_find(dm_program_get_macros(version->map->project->program),
                            &(struct token){.text = name, .length = (uint32_t)strlen(name), .kind = TOKEN_IDENTIFIER});
}

static bool has_equal_body(const struct macro *a, const struct macro *b)
{
    for (uint32_t i = 0; a->body_length == b->body_length && i < a->body_length; i++) {
        const struct token *old = &a->body[i].token, *new = &b->body[i].token;
        if (old->length != new->length || memcmp(old->text, new->text, old->length) != 0)
            return false;
    }
    return a->body_length == b->body_length;
}

/* Locates `change` at the line of code that changed `var`: an assignment that was removed, the definition of the macro
 * that both assignments use, or else the later assignment. */
static void locate_code_change(struct atom_change *change, const struct atom_version *before,
                               const struct atom_version *after, enum map_var var)
{
    const struct dm_var_override *old = get_resolved(before)->assignments[var],
                                 *new = get_resolved(after)->assignments[var];
    if (!old && !new)
        return;
    change->is_location_before = !new || (old && strcmp(old->owner->path, new->owner->path) != 0 &&
                                          dm_type_descends_from(old->owner, new->owner->path));
    const struct dm_var_override *assignment = change->is_location_before ? old : new;
    change->type = assignment->owner->path;
    change->location = assignment->location;
    change->is_in_code = true;
    if (!old || !new || !old->macro_name || g_strcmp0(old->macro_name, new->macro_name) != 0)
        return;
    const struct macro *old_macro = find_macro(before, old->macro_name),
                       *new_macro = find_macro(after, new->macro_name);
    if (old_macro && new_macro && !has_equal_body(old_macro, new_macro)) {
        change->location = new_macro->name.location;
        change->is_location_before = false;
    }
}

static bool is_set_by_map(const struct atom_version *version, enum map_var var)
{
    const struct dm_var_override *assignment = get_resolved(version)->assignments[var];
    return assignment && !assignment->owner;
}

/* Adds a change for each var that the code of the two projects sets differently, and one for the icon's pixels. */
static void compare_code(const struct change_finder *finder, const struct atom_version *before,
                         const struct atom_version *after)
{
    for (enum map_var var = 0; var < DM_ATOM_VAR_COUNT; var++) {
        if (is_set_by_map(before, var) || is_set_by_map(after, var) ||
            (!get_resolved(before)->assignments[var] && !get_resolved(after)->assignments[var]))
            continue;
        const struct var_change value = {map_var_get_name(var), format_map_var(finder, before, var),
                                         format_map_var(finder, after, var)};
        if (strcmp(value.before, value.after) == 0)
            continue;
        struct atom_change *change = add_change(finder, after, ATOM_CHANGE_MODIFIED);
        g_array_append_val(change->vars, value);
        locate_code_change(change, before, after, var);
    }
    /* The earlier icon is asked for the later state, so that only the icon file can cause a difference. */
    const struct appearance *new = get_resolved(after)->appearance;
    struct appearance old = *new;
    old.icon = get_resolved(before)->appearance->icon;
    if (!old.icon || !new->icon || strcmp(icon_get_name(old.icon), icon_get_name(new->icon)) != 0 ||
        map_comparison_has_equal_cels(&finder->comparison, &old, new))
        return;
    struct atom_change *change = add_change(finder, after, ATOM_CHANGE_MODIFIED);
    const char *path = icon_get_path(new->icon);
    change->redrawn_state = new->icon_state ? new->icon_state : "";
    change->location = (struct source_location){.file = path ? project_get_relative_name(after->map->project, path)
                                                             : icon_get_name(new->icon)};
    change->is_in_code = true;
}

static bool has_same_text(const struct atom_version *a, const struct atom_version *b)
{
    return g_strcmp0(a->atom->prefab->text, b->atom->prefab->text) == 0;
}

static bool has_same_edits(const struct change_finder *finder, struct atom_version *a, struct atom_version *b)
{
    if (has_same_text(a, b))
        return true;
    const GArray *edits = get_edits(finder, a);
    for (guint i = 0; i < edits->len; i++) {
        const struct dmm_edit *edit = &g_array_index(edits, struct dmm_edit, i);
        const struct dmm_edit *other = dmm_find_edit(get_edits(finder, b), edit->name);
        if (!other || strcmp(edit->text, other->text) != 0)
            return false;
    }
    return edits->len == get_edits(finder, b)->len;
}

static void compare_atoms(const struct change_finder *finder, struct atom_version *before, struct atom_version *after)
{
    const bool looks_equal =
        map_comparison_has_equal_prefabs(&finder->comparison, before->atom->prefab, after->atom->prefab);
    if (!looks_equal || !has_same_text(before, after))
        compare_edits(finder, before, after);
    if (!looks_equal && before->map->project != after->map->project)
        compare_code(finder, before, after);
}

/* Pairs each unmatched atom of `after` with the first unmatched atom of its type in `before`. */
static void match_atoms(const struct change_finder *finder, GArray *before, GArray *after, bool requires_same_edits)
{
    for (guint i = 0, first_unmatched = 0; i < after->len; i++) {
        struct atom_version *new = &g_array_index(after, struct atom_version, i);
        while (first_unmatched < before->len && g_array_index(before, struct atom_version, first_unmatched).is_matched)
            first_unmatched++;
        for (guint j = first_unmatched; j < before->len && !new->is_matched; j++) {
            struct atom_version *old = &g_array_index(before, struct atom_version, j);
            if (old->is_matched || strcmp(old->atom->prefab->path, new->atom->prefab->path) != 0 ||
                (requires_same_edits && !has_same_edits(finder, old, new)))
                continue;
            old->is_matched = new->is_matched = true;
            compare_atoms(finder, old, new);
        }
    }
}

static void clear_version(void *version)
{
    g_clear_pointer(&((struct atom_version *)version)->edits, g_array_unref);
}

/* Returns a struct atom_version for each atom of `entry`, which may be null, that is not hidden. */
static GArray *list_atoms(const struct change_finder *finder, struct static_map *map, const struct dmm_key_entry *entry)
{
    GArray *atoms = g_array_new(false, false, sizeof(struct atom_version));
    g_array_set_clear_func(atoms, clear_version);
    for (uint32_t i = 0; entry && i < entry->count; i++)
        if (!type_pattern_find_match(finder->hidden_types, entry->atoms[i].prefab->path))
            g_array_append_vals(atoms, &(struct atom_version){.map = map, .entry = entry, .atom = &entry->atoms[i]}, 1);
    return atoms;
}

/* An implicit turf or area has no line, and is not reported. */
static void add_unmatched_atoms(const struct change_finder *finder, GArray *atoms, enum atom_change_kind kind)
{
    for (guint i = 0; i < atoms->len; i++) {
        struct atom_version *version = &g_array_index(atoms, struct atom_version, i);
        if (!version->is_matched && version->atom->line > 0)
            add_unmatched_atom(finder, version, kind);
    }
}

/* Returns the key entry at `tile`, or null if the map lacks that tile. Adds the entry's index plus 1 to `index`. */
static const struct dmm_key_entry *find_entry(const struct static_map *map, struct tile_coordinates tile, gint64 *index)
{
    if (!dmm_has_tile(map->dmm, tile))
        return nullptr;
    const uint32_t tile_index = dmm_tile_to_index(map->dmm, tile);
    *index += map->dmm->tiles[tile_index] + 1;
    return dmm_get_tile_entry(map->dmm, tile_index);
}

static const struct key_pair *compare_tile(const struct change_finder *finder, struct tile_coordinates tile)
{
    struct static_map *const *maps = finder->comparison.maps;
    struct key_pair pair = {.first = finder->changes->len};
    const struct dmm_key_entry *old = find_entry(maps[BEFORE], tile, &pair.entry_indices);
    pair.entry_indices *= maps[AFTER]->dmm->entries->len + 1;
    const struct dmm_key_entry *new = find_entry(maps[AFTER], tile, &pair.entry_indices);
    struct key_pair *stored = g_hash_table_lookup(finder->key_pairs, &pair);
    if (stored)
        return stored;
    g_autoptr(GArray) before = list_atoms(finder, maps[BEFORE], old);
    g_autoptr(GArray) after = list_atoms(finder, maps[AFTER], new);
    match_atoms(finder, before, after, true);
    match_atoms(finder, before, after, false);
    add_unmatched_atoms(finder, before, ATOM_CHANGE_REMOVED);
    add_unmatched_atoms(finder, after, ATOM_CHANGE_ADDED);
    pair.end = finder->changes->len;
    stored = arena_memdup(finder->arena, &pair, sizeof pair);
    g_hash_table_add(finder->key_pairs, stored);
    return stored;
}

static bool is_on_screen(const struct world *world, struct tile_coordinates tile)
{
    const struct static_map *map = world->context;
    const struct point bottom_left = tile_projection_get_bottom_left(&map->projection, tile.x, tile.y);
    const int32_t *camera = world->settings.screen.camera;
    return rect_contains_point(settings_get_view_box(&world->settings), bottom_left.x - camera[0],
                               bottom_left.y - 1 - camera[1]);
}

static void add_tile(const struct change_finder *finder, struct tile_coordinates tile, GString *id)
{
    const struct key_pair *pair = compare_tile(finder, tile);
    for (guint i = pair->first; i < pair->end; i++) {
        const struct key_change *change = &g_array_index(finder->changes, struct key_change, i);
        atom_id_append(&(struct atom_location){tile, change->entry, change->slot}, g_string_truncate(id, 0));
        g_ptr_array_add(change->change.ids, arena_strndup(finder->arena, id->str, id->len));
    }
}

void source_visit_atom_changes(const struct world *before, const struct world *after, int level,
                               atom_change_visitor *visit, void *context)
{
    g_autoptr(arena_type) arena = arena_create();
    g_autoptr(GHashTable) key_pairs = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(struct key_change));
    g_autoptr(GString) id = g_string_new(nullptr);
    struct change_finder finder = {map_comparison_create(before, after), after->hidden_types, arena, key_pairs,
                                   changes};
    const struct dmm *old = finder.comparison.maps[BEFORE]->dmm, *new = finder.comparison.maps[AFTER]->dmm;
    for (struct tile_coordinates tile = {1, MAX(old->height, new->height), level}; tile.y >= 1; tile.y--)
        for (tile.x = 1; tile.x <= MAX(old->width, new->width); tile.x++)
            if (is_on_screen(after, tile) || is_on_screen(before, tile))
                add_tile(&finder, tile, id);
    for (guint i = 0; i < changes->len; i++) {
        const struct atom_change *change = &g_array_index(changes, struct key_change, i).change;
        visit(context, change);
        g_array_unref(change->vars);
        g_ptr_array_unref(change->ids);
    }
    map_comparison_clear(&finder.comparison);
}
