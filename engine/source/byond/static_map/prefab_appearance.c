#include "engine/source/byond/static_map/prefab_appearance.h"

#include "engine/base/limits.h"
#include "engine/source/byond/static_map/datum_values.h"
#include "engine/world/viewpoint.h"

#include <math.h>
#include <string.h>

enum { MAX_CHILD_DEPTH = 8 };

struct prefab_resolver {
    struct static_map *map;
    struct prefab_appearance *resolved;
    struct appearance appearance;
    /* Values of the vars that are not part of an appearance. */
    int32_t numbers[DM_ATOM_VAR_COUNT];
    GPtrArray *problems; /* struct load_problem */
    /* For CHILD_UNDERLAYS and CHILD_OVERLAYS: each child's struct appearance and struct debug_info. */
    GPtrArray *children[2], *child_debug_infos[2];
    struct rect child_bounds; /* of the listed children, relative to the atom's icon */
    int depth;                /* the number of types that have this one as an underlay or overlay */
};

static int32_t number_to_pixels(double number)
{
    return isnan(number) ? 0 : (int32_t)CLAMP(floor(number), -LIMIT_COORDINATE, LIMIT_COORDINATE);
}

static bool set_number(struct prefab_resolver *resolver, enum map_var var, const struct document_value *value,
                       GError **error)
{
    if (value->kind != VALUE_NUMBER && value->kind != VALUE_NULL)
        return error_set(error, "expected a number of pixels");
    resolver->numbers[var] = value->kind == VALUE_NUMBER ? number_to_pixels(value->number) : 0;
    return true;
}

/* Parses a size such as "16,16", or the 1-based first and last pixels, such as "9,1 to 24,16". */
static bool set_bounds(struct prefab_resolver *resolver, const struct dm_var_override *assignment,
                       const struct document_value *value, GError **error)
{
    g_auto(GStrv) captures = g_regex_split_simple("^ *(?:(-?\\d+) *, *(-?\\d+) +to +)?(-?\\d+) *, *(-?\\d+) *$",
                                                  value->kind == VALUE_TEXT ? value->text : "", G_REGEX_RAW, 0);
    if (g_strv_length(captures) < 5)
        return error_set(error, "expected a box such as \"9,1 to 24,16\"");
    for (int axis = 0; axis < 2; axis++) {
        const double offset = *captures[1] ? g_ascii_strtod(captures[1 + axis], nullptr) - 1 : 0;
        const double numbers[] = {offset, g_ascii_strtod(captures[3 + axis], nullptr) - offset};
        const int vars[] = {DM_BOUND_X + axis, DM_BOUND_WIDTH + axis};
        for (size_t i = 0; i < G_N_ELEMENTS(vars); i++) {
            if (resolver->resolved->assignments[vars[i]])
                continue;
            resolver->numbers[vars[i]] = number_to_pixels(numbers[i]);
            resolver->resolved->assignments[vars[i]] = assignment;
        }
    }
    return true;
}

/* `value` is that of `assignment`, or one of its items. `changed_vars` may be null. */
static bool assign_var(const struct static_map *map, struct appearance *appearance, enum var var,
                       const struct dm_var_override *assignment, const struct document_value *value,
                       struct var_set *changed_vars, GError **error)
{
    struct var_context context = map->source.world.vars;
    g_autofree char *directory = nullptr;
    struct document_value located_value = *value;
    /* The icon cache reports a missing file itself. For any other error, the warning adds the location. */
    located_value.location = var == VAR_ICON ? assignment->location : (struct source_location){};
    if (var == VAR_ICON) {
        g_autofree char *relative_directory = g_path_get_dirname(assignment->location.file);
        directory = g_build_filename(map->project->directory, relative_directory, nullptr);
        context.icon_directory = directory;
    }
    return var_assign(&context, &(struct var_target){.appearance = appearance}, var, &located_value, changed_vars,
                      error);
}

static bool set_appearance_var(struct prefab_resolver *resolver, const struct dm_var_override *assignment,
                               const struct document_value *value, GError **error)
{
    const int32_t alpha = resolver->appearance.alpha;
    struct var_set changed = {};
    if (!assign_var(resolver->map, &resolver->appearance, (enum var)assignment->var, assignment, value, &changed,
                    error))
        return false;
    /* An `alpha` assigned later overrides the alpha component of a color. */
    if (resolver->resolved->assignments[VAR_ALPHA])
        resolver->appearance.alpha = alpha;
    else if (var_set_contains(&changed, VAR_ALPHA))
        resolver->resolved->assignments[VAR_ALPHA] = assignment;
    return true;
}

static struct rect compute_transformed_bounds(const struct affine *transform, struct point size)
{
    const struct affine to_center = {1, 0, -size.x / 2.0, 0, -1, -size.y / 2.0};
    const struct affine from_center = {1, 0, size.x / 2.0, 0, -1, -size.y / 2.0};
    const struct affine centered = affine_multiply(&to_center, transform);
    const struct affine combined = affine_multiply(&centered, &from_center);
    /* Sampling spreads an edge by one pixel, both before and after the transform. */
    return rect_inflate(affine_transform_bounds(&combined, rect_inflate(rect_from_size(0, -size.y, size.x, size.y), 1)),
                        1);
}

static struct rect compute_draw_bounds(const struct static_map *map, const struct appearance *appearance,
                                       struct point offset)
{
    if (appearance->render_source || appearance->render_target || (appearance->appearance_flags & PLANE_MASTER) ||
        appearance->filters || appearance->maptext || appearance->particles)
        return rect_inflate((struct rect){}, LIMIT_COORDINATE);
    const int32_t *tile_size = map->source.world.settings.map.icon_size;
    struct point size = appearance->icon ? icon_get_cell_size(appearance->icon) : (struct point){};
    if (size.x <= 0 || size.y <= 0)
        size = (struct point){tile_size[0], tile_size[1]};
    struct rect box = rect_from_size(0, -size.y, size.x, size.y);
    if (appearance->transform)
        box = rect_union(box, compute_transformed_bounds(appearance->transform, size));
    const struct pixel_offset ground_offset = viewpoint_project_offset(
        &map->source.world.settings.map, (struct pixel_offset){appearance->pixel_x, appearance->pixel_y});
    const float offset_x = (float)ground_offset.x + appearance->pixel_w;
    const float offset_y = (float)ground_offset.y + appearance->pixel_z;
    box = rect_translate(box, offset.x + number_to_pixels(offset_x), offset.y - number_to_pixels(offset_y));
    /* Opacity and luminosity affect the atom's own tile, wherever its icon is drawn. */
    if (appearance->opacity || appearance->luminosity)
        box = rect_union(box, rect_from_size(0, -tile_size[1], tile_size[0], tile_size[1]));
    return offset_x == floorf(offset_x) && offset_y == floorf(offset_y) ? box : rect_inflate(box, 1);
}

static struct prefab_appearance *resolve_prefab(struct static_map *map, const struct prefab *prefab,
                                                const struct prefab_type *prefab_type, int depth);

/* Returns null if `type` is among its own underlays or overlays, or is nested too deeply. */
static const struct prefab_appearance *resolve_child_type(const struct prefab_resolver *resolver,
                                                          const struct dm_type *type)
{
    struct static_map *map = resolver->map;
    void *resolved = nullptr;
    if (!map->child_appearances)
        map->child_appearances = g_hash_table_new(nullptr, nullptr);
    if (g_hash_table_lookup_extended(map->child_appearances, type, nullptr, &resolved) ||
        resolver->depth >= MAX_CHILD_DEPTH)
        return resolved;
    g_hash_table_insert(map->child_appearances, (void *)(uintptr_t)type, nullptr);
    resolved = resolve_prefab(map, &(struct prefab){.path = type->path},
                              &(struct prefab_type){.type = type, .kind = dm_type_get_kind(type)}, resolver->depth + 1);
    g_hash_table_insert(map->child_appearances, (void *)(uintptr_t)type, resolved);
    return resolved;
}

/* Stores in `child` the appearance of `item`, which is an icon state, an icon file or a type, and in `origins` where
 * the type sets its vars. */
static bool read_child(struct prefab_resolver *resolver, const struct dm_var_override *assignment,
                       const struct document_value *item, struct appearance *child, GArray *origins, GError **error)
{
    struct static_map *map = resolver->map;
    if (item->kind == VALUE_TEXT || item->kind == VALUE_RESOURCE) {
        const enum var var = item->kind == VALUE_TEXT ? VAR_ICON_STATE : VAR_ICON;
        g_array_append_vals(origins,
                            &(struct var_origin){dm_var_override_get_origin(map->source.pool, assignment), var}, 1);
        if (!assign_var(map, child, var, assignment, item, nullptr, error))
            return false;
        resolver->child_bounds = rect_union(resolver->child_bounds, compute_draw_bounds(map, child, (struct point){}));
        return true;
    }
    const struct dm_type *type =
        item->kind == VALUE_PATH ? type_tree_find_type(map->project->types, item->text) : nullptr;
    if (!type || !dm_type_descends_from(type, "/atom"))
        return error_set(error, "expected a list of icon states, icon files and atom types");
    const struct prefab_appearance *resolved = resolve_child_type(resolver, type);
    if (!resolved)
        return error_set(error, "%s contains itself, or is nested more than %d deep", type->path, MAX_CHILD_DEPTH);
    *child = *resolved->appearance;
    for (int var = 0; var < DM_STEP_X; var++)
        if (resolved->assignments[var])
            g_array_append_vals(
                origins,
                &(struct var_origin){dm_var_override_get_origin(map->source.pool, resolved->assignments[var]), var}, 1);
    /* A child without an icon uses its owner's, whose size is not known yet. */
    resolver->child_bounds =
        rect_union(resolver->child_bounds, rect_inflate(resolved->draw_bounds, child->icon ? 0 : LIMIT_COORDINATE));
    return true;
}

static bool set_children(struct prefab_resolver *resolver, const struct dm_var_override *assignment,
                         const struct document_value *value, GError **error)
{
    struct intern_pool *pool = resolver->map->source.pool;
    const enum child_list list = assignment->var == DM_UNDERLAYS ? CHILD_UNDERLAYS : CHILD_OVERLAYS;
    const uint32_t count = value->kind == VALUE_LIST || value->kind == VALUE_NULL ? value->count : 1;
    for (uint32_t i = 0; i < count; i++) {
        struct appearance child = appearance_make_default(FLOAT_LAYER);
        g_autoptr(GArray) origins = g_array_new(false, false, sizeof(struct var_origin));
        g_array_append_vals(origins, &(struct var_origin){dm_var_override_get_origin(pool, assignment), VAR_NONE}, 1);
        if (!read_child(resolver, assignment, value->kind == VALUE_LIST ? &value->items[i] : value, &child, origins,
                        error)) {
            g_ptr_array_set_size(resolver->children[list], 0);
            g_ptr_array_set_size(resolver->child_debug_infos[list], 0);
            return false;
        }
        g_ptr_array_add(resolver->children[list], (void *)(uintptr_t)appearance_intern(pool, &child));
        g_ptr_array_add(resolver->child_debug_infos[list],
                        (void *)(uintptr_t)debug_info_create(pool, nullptr, (const void *)origins->data, origins->len));
    }
    return true;
}

static bool set_var(struct prefab_resolver *resolver, const struct dm_var_override *assignment,
                    const struct document_value *value, GError **error)
{
    const enum map_var var = assignment->var;
    if (var == DM_UNDERLAYS || var == DM_OVERLAYS)
        return set_children(resolver, assignment, value, error);
    return var < DM_STEP_X    ? set_appearance_var(resolver, assignment, value, error)
           : var == DM_BOUNDS ? set_bounds(resolver, assignment, value, error)
                              : set_number(resolver, var, value, error);
}

static void assign_value(struct prefab_resolver *resolver, struct dm_var_override *assignment)
{
    const enum map_var var = assignment->var;
    const struct document_value *value = (int)var == VAR_PARTICLES && !assignment->problem
                                             ? datum_read_particles(resolver->map, assignment->text)
                                             : nullptr;
    if (!value)
        value = type_tree_evaluate_override(resolver->map->project->types, assignment);
    if (!value)
        return;
    g_autoptr(GError) error = nullptr;
    if (set_var(resolver, assignment, value, &error))
        resolver->resolved->assignments[var] = assignment;
    else
        type_tree_reject_override(resolver->map->project->types, assignment, error->message);
}

/* Assignments are ordered latest first, so a var that already has a value is skipped. */
static void apply_assignments(struct prefab_resolver *resolver, struct dm_var_override *latest)
{
    for (struct dm_var_override *assignment = latest; assignment; assignment = assignment->previous) {
        const enum map_var var = assignment->var;
        const bool is_needed = var < DM_ATOM_VAR_COUNT && !resolver->resolved->assignments[var];
        if (is_needed)
            assign_value(resolver, assignment);
        /* A name is not drawn. */
        if (assignment->problem && (is_needed ? (int)var != VAR_NAME : var == DM_PARENT_TYPE))
            g_ptr_array_add(resolver->problems, assignment->problem);
    }
}

static enum atom_category get_atom_category(const struct prefab_type *prefab_type)
{
    if (prefab_type->kind != KIND_MOVABLE)
        return prefab_type->kind == KIND_TURF ? ATOM_TURF : ATOM_AREA;
    return dm_type_descends_from(prefab_type->type, "/mob") ? ATOM_MOB : ATOM_OBJ;
}

static void compute_offsets(const struct prefab_resolver *resolver)
{
    const struct map_settings *settings = &resolver->map->source.world.settings.map;
    const int32_t *numbers = resolver->numbers;
    struct prefab_appearance *resolved = resolver->resolved;
    const struct point step = tile_projection_map_offset(settings, numbers[DM_STEP_X], numbers[DM_STEP_Y]);
    resolved->offset = (struct point){step.x - numbers[DM_ICON_W], step.y + numbers[DM_ICON_Z]};
    resolved->bounds[0] = MAX(numbers[DM_BOUND_WIDTH], 0);
    resolved->bounds[1] = MAX(numbers[DM_BOUND_HEIGHT], 0);

    /* icon_w and icon_z move the icon but not the bounding box, whose near corner is the southeast
     * one. */
    const struct point box = tile_projection_map_offset(settings, numbers[DM_BOUND_X], numbers[DM_BOUND_Y]);
    const int extra_width = resolved->bounds[0] ? resolved->bounds[0] - settings->icon_size[0] : 0;
    resolved->bound_offset[0] = box.x + numbers[DM_ICON_W];
    resolved->bound_offset[1] = numbers[DM_ICON_Z] - box.y - tile_projection_map_offset(settings, extra_width, 0).y;
}

static const struct debug_info *create_underlay_debug_info(struct static_map *map, const struct dmm_atom *turf)
{
    struct var_origin origins[VAR_COUNT + 1];
    size_t origin_count = 0;
    for (enum var var = 0; var <= VAR_NONE; var++) {
        origins[origin_count] = (struct var_origin){.var = var};
        if ((var == VAR_NONE || var_get_scope(var) == SCOPE_APPEARANCE) &&
            prefab_find_origin(map, turf, var, &origins[origin_count].origin))
            origin_count++;
    }
    return debug_info_create(map->source.pool, nullptr, origins, origin_count);
}

/* Makes the turfs below the last one of a tile its underlays. */
static void add_turf_underlays(struct prefab_resolver *resolver, const struct prefab_type *prefab_type)
{
    struct static_map *map = resolver->map;
    for (uint32_t i = 0; i < prefab_type->underlay_count; i++) {
        const struct prefab_appearance *turf = prefab_get_appearance(map, prefab_type->underlays[i].prefab);
        struct appearance underlay = *turf->appearance;
        /* Each turf keeps its own direction and state. */
        underlay.dir = underlay.dir ? underlay.dir : DIR_SOUTH;
        underlay.icon_state =
            underlay.icon_state || !underlay.icon ? underlay.icon_state : intern_string(map->source.pool, "");
        g_ptr_array_add(resolver->children[CHILD_UNDERLAYS],
                        (void *)(uintptr_t)appearance_intern(map->source.pool, &underlay));
        g_ptr_array_add(resolver->child_debug_infos[CHILD_UNDERLAYS],
                        (void *)(uintptr_t)create_underlay_debug_info(map, &prefab_type->underlays[i]));
        resolver->child_bounds = rect_union(resolver->child_bounds, turf->draw_bounds);
        for (const struct load_problem *const *problem = turf->problems; problem && *problem; problem++)
            g_ptr_array_add(resolver->problems, (void *)(uintptr_t)*problem);
    }
}

/* Moves the children of `list` into the appearance and the debug info. */
static void store_children(struct prefab_resolver *resolver, enum child_list list)
{
    struct intern_pool *pool = resolver->map->source.pool;
    g_autoptr(GPtrArray) children = resolver->children[list];
    g_autoptr(GPtrArray) debug_infos = resolver->child_debug_infos[list];
    if (children->len == 0)
        return;
    *(list == CHILD_UNDERLAYS ? &resolver->appearance.underlays : &resolver->appearance.overlays) =
        appearance_list_intern(pool, (const void *)children->pdata, children->len);
    resolver->resolved->debug_info = debug_info_set_children(pool, resolver->resolved->debug_info, list,
                                                             (const void *)debug_infos->pdata, children->len);
}

static struct prefab_appearance *resolve_prefab(struct static_map *map, const struct prefab *prefab,
                                                const struct prefab_type *prefab_type, int depth)
{
    struct prefab_appearance *resolved = arena_alloc(map->dmm->arena, sizeof *resolved);
    g_autoptr(GPtrArray) problems = g_ptr_array_new_null_terminated(0, nullptr, true);
    struct prefab_resolver resolver = {.map = map,
                                       .resolved = resolved,
                                       .appearance =
                                           appearance_make_default(dm_type_get_default_layer(prefab_type->type)),
                                       .problems = problems,
                                       .children = {g_ptr_array_new(), g_ptr_array_new()},
                                       .child_debug_infos = {g_ptr_array_new(), g_ptr_array_new()},
                                       .depth = depth};
    if (prefab_type->missing_type)
        g_ptr_array_add(problems, prefab_type->missing_type);
    resolver.appearance.plane = 0;
    apply_assignments(&resolver, prefab->edits);
    for (const struct dm_type *type = prefab_type->type; type; type = type->parent)
        apply_assignments(&resolver, type_tree_get_overrides(map->project->types, type));
    if (!resolved->assignments[VAR_NAME]) {
        g_autofree char *name = dm_type_get_default_name(prefab->path);
        resolver.appearance.name = intern_string(map->source.pool, name);
    }
    if (prefab_type->kind == KIND_AREA && map->source.world.settings.map.is_dark &&
        !resolved->assignments[VAR_LUMINOSITY])
        resolver.appearance.luminosity = 1;
    add_turf_underlays(&resolver, prefab_type);
    store_children(&resolver, CHILD_UNDERLAYS);
    store_children(&resolver, CHILD_OVERLAYS);
    resolved->appearance = appearance_intern(map->source.pool, &resolver.appearance);
    if (problems->len > 0)
        resolved->problems = arena_memdup(map->dmm->arena, problems->pdata, (problems->len + 1) * sizeof(void *));
    resolved->kind = get_atom_category(prefab_type);
    compute_offsets(&resolver);
    const struct appearance *owner = resolved->appearance;
    resolved->draw_bounds = compute_draw_bounds(map, owner, resolved->offset);
    /* Children inherit offsets and transforms. */
    const bool is_displaced = owner->transform || owner->pixel_x != 0 || owner->pixel_y != 0 || owner->pixel_w != 0 ||
                              owner->pixel_z != 0 || resolved->offset.x != 0 || resolved->offset.y != 0;
    if (owner->underlays || owner->overlays)
        resolved->draw_bounds =
            rect_union(resolved->draw_bounds, rect_inflate(resolver.child_bounds, is_displaced ? LIMIT_COORDINATE : 0));
    return resolved;
}

const struct prefab_appearance *prefab_get_appearance(struct static_map *map, const struct prefab *prefab)
{
    struct prefab_type *prefab_type = &map->prefab_types[prefab->index];
    if (!prefab_type->resolved)
        prefab_type->resolved = resolve_prefab(map, prefab, prefab_type, 0);
    return prefab_type->resolved;
}

/* An edit's location is stored for the first use of its prefab. Every other use has identical text,
 * so the same offset applies. */
static struct source_location get_edit_location(const struct dmm_atom *atom, struct source_location location)
{
    const struct source_location first = atom->prefab->location;
    if (location.line == first.line)
        location.column += atom->column - first.column;
    location.line += atom->line - first.line;
    return location;
}

static const struct dm_var_override *find_assignment(const struct prefab_appearance *resolved, enum var var)
{
    const struct dm_var_override *const *assignments = resolved->assignments;
    if (var == VAR_BOUNDS)
        return assignments[DM_BOUND_WIDTH] ? assignments[DM_BOUND_WIDTH] : assignments[DM_BOUND_HEIGHT];
    if (var == VAR_UNDERLAYS || var == VAR_OVERLAYS)
        return assignments[var == VAR_UNDERLAYS ? DM_UNDERLAYS : DM_OVERLAYS];
    return (int)var < DM_STEP_X ? assignments[var] : nullptr;
}

bool prefab_find_origin(struct static_map *map, const struct dmm_atom *atom, enum var var, struct origin *origin)
{
    if (var == VAR_NONE || var == VAR_X || var == VAR_Y || var == VAR_TILE) {
        const struct source_location atom_location = {map->file_name, atom->line, atom->column};
        *origin = (struct origin){.location = atom->line ? atom_location : atom->prefab->location, .kind = ORIGIN_FILE};
        return true;
    }
    const struct dm_var_override *assignment = find_assignment(prefab_get_appearance(map, atom->prefab), var);
    if (!assignment)
        return false;
    *origin = dm_var_override_get_origin(map->source.pool, assignment);
    if (!assignment->owner)
        origin->location = get_edit_location(atom, origin->location);
    return true;
}
