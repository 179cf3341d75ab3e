#include "engine/world/world.h"

#include <fnmatch.h>
#include <string.h>

void name_matches_add(struct name_matches *matches, const struct appearance_path *path)
{
    if (matches->count < MAX_STORED_MATCHES)
        matches->paths[matches->count] = *path;
    matches->count++;
}

static bool matches_type(const char *pattern, const char *type)
{
    for (; *pattern && *pattern == *type; pattern++)
        type++;
    if (*pattern != '*')
        return !*pattern && (!*type || *type == '/');
    g_autofree char *subtype_pattern = g_strconcat(pattern, "/*", nullptr);
    return fnmatch(pattern, type, 0) == 0 || fnmatch(subtype_pattern, type, 0) == 0;
}

const struct type_pattern *type_pattern_find_match(const struct type_pattern *patterns, const char *type)
{
    while (patterns && !matches_type(patterns->path, type))
        patterns = patterns->next;
    return patterns;
}

const struct type_pattern *world_find_hidden_type(const struct world *world, atom_id id)
{
    struct atom_identity identity;
    return world->hidden_types && world_identify_atom(world, id, &identity)
               ? type_pattern_find_match(world->hidden_types, identity.type)
               : nullptr;
}

static inline bool get_edited_atom(const struct world *world, atom_id id, struct atom *atom)
{
    if (G_UNLIKELY(id == BLACKNESS_ATOM)) {
        /* Its layer is above every other sprite of the map on plane 0, and below the HUD. */
        static const struct appearance appearance = {
            .layer = TOPDOWN_LAYER + EFFECTS_LAYER - 1, .alpha = 255, .shown = 1};
        *atom = atom_make_default(&appearance);
        atom->kind = ATOM_TURF;
        atom->status = ATOM_STATUS_PLACED;
        return true;
    }
    const struct atom *edited =
        world->edited_atoms ? g_hash_table_lookup(world->edited_atoms, GUINT_TO_POINTER(id)) : nullptr;
    if (!edited)
        return world->ops->get_atom(world->context, id, atom);
    *atom = *edited;
    return true;
}

bool world_get_atom(const struct world *world, atom_id id, struct atom *atom)
{
    if (G_LIKELY(!world->hidden_types))
        return get_edited_atom(world, id, atom);
    if (!get_edited_atom(world, id, atom))
        return false;
    if (world_find_hidden_type(world, id))
        atom->status = ATOM_STATUS_DELETED;
    return true;
}

static void remove_hidden_roots(const struct world *world, GArray *roots, guint first_index)
{
    guint count = first_index;
    for (guint i = first_index; i < roots->len; i++)
        if (!world_find_hidden_type(world, g_array_index(roots, atom_id, i)))
            g_array_index(roots, atom_id, count++) = g_array_index(roots, atom_id, i);
    g_array_set_size(roots, count);
}

static bool is_root(const struct atom *atom)
{
    return atom->status == ATOM_STATUS_PLACED ||
           (atom->status == ATOM_STATUS_NO_LOCATION && atom->appearance->screen_loc);
}

/* A source without a spatial index has already returned every atom that it considers a root. */
static bool may_be_omitted(const struct world *world, atom_id id, const struct atom *edited)
{
    struct atom unedited;
    return is_root(edited) && (world->traits.has_spatial_index ||
                               (world->ops->get_atom(world->context, id, &unedited) && !is_root(&unedited)));
}

/* Sources number their roots in generation order. */
static void insert_root(GArray *roots, guint first_index, atom_id id)
{
    guint insert_index = roots->len;
    for (guint i = roots->len; i-- > first_index;) {
        const atom_id other = g_array_index(roots, atom_id, i);
        if (other == id)
            return;
        if (other > id)
            insert_index = i;
    }
    g_array_insert_val(roots, insert_index, id);
}

static void query_roots(const struct world *world, struct rect area, unsigned filter, GArray *roots)
{
    const guint first_index = roots->len;
    world->ops->query_roots(world->context, area, world->root_filter | filter, roots);
    if (world->hidden_types)
        remove_hidden_roots(world, roots, first_index);
    if (!world->edited_atoms)
        return;
    GHashTableIter iterator;
    gpointer id = nullptr, atom = nullptr;
    g_hash_table_iter_init(&iterator, world->edited_atoms);
    while (g_hash_table_iter_next(&iterator, &id, &atom))
        if (may_be_omitted(world, GPOINTER_TO_UINT(id), atom))
            insert_root(roots, first_index, GPOINTER_TO_UINT(id));
}

void world_query_roots(const struct world *world, struct rect area, GArray *roots)
{
    query_roots(world, area, 0, roots);
}

void world_query_sight_roots(const struct world *world, struct rect area, GArray *roots)
{
    query_roots(world, area, ROOT_FILTER_SIGHT, roots);
}

bool world_identify_atom(const struct world *world, atom_id id, struct atom_identity *identity)
{
    return world->ops->identify_atom && world->ops->identify_atom(world->context, id, identity);
}

const struct load_problem *const *world_get_atom_problems(const struct world *world, atom_id id)
{
    return world->ops->get_atom_problems ? world->ops->get_atom_problems(world->context, id) : nullptr;
}

atom_id world_find_first_duplicate(const struct world *world, atom_id id)
{
    return world->ops->find_first_duplicate ? world->ops->find_first_duplicate(world->context, id) : NO_ATOM;
}

bool world_supports_var(const struct world *world, enum var var)
{
    return !world->ops->supports_var || world->ops->supports_var(var);
}

/* A list of deeply nested appearances has millions of steps, for which a library call per step is too slow. */
static void append_steps(GString *out, const struct appearance_path_step *steps, uint32_t count)
{
    char text[LIMIT_NESTING * sizeof ":underlay4294967295"];
    char *start = text + sizeof text;
    const char *const list_names[] = {child_list_get_name(CHILD_UNDERLAYS), child_list_get_name(CHILD_OVERLAYS)};
    const size_t name_lengths[] = {strlen(list_names[0]), strlen(list_names[1])};
    for (uint32_t i = count; i-- > 0;) {
        for (uint32_t number = steps[i].index + 1U; number > 0; number /= 10)
            *--start = (char)('0' + number % 10);
        start -= name_lengths[steps[i].list];
        memcpy(start, list_names[steps[i].list], name_lengths[steps[i].list]);
        *--start = ':';
    }
    g_string_append_len(out, start, text + sizeof text - start);
}

void world_format_name(const struct world *world, const struct appearance_path *path, GString *out)
{
    struct atom atom;
    const struct debug_info *debug_info = world_get_atom(world, path->atom, &atom) ? atom.debug_info : nullptr;
    const char *id = path->atom == BLACKNESS_ATOM ? "blackness" : debug_info_get_id(debug_info);
    uint32_t named_depth = 0;
    for (uint32_t i = 0; i < path->depth; i++) {
        debug_info = debug_info_get_child(debug_info, path->steps[i].list, path->steps[i].index);
        if (debug_info_get_id(debug_info)) {
            id = debug_info_get_id(debug_info);
            named_depth = i + 1;
        }
    }
    if (id)
        g_string_append(out, id);
    else
        world->ops->format_name(world->context, path->atom, out);
    if (named_depth < path->depth)
        append_steps(out, path->steps + named_depth, path->depth - named_depth);
    if (path->component != COMPONENT_ALL)
        g_string_append_printf(out, ":%s", sprite_component_get_name(path->component));
}

const struct appearance *world_evaluate_appearance(const struct world *world, const struct appearance_path *path,
                                                   struct animated_appearance *storage)
{
    struct atom atom;
    const struct appearance *appearance = nullptr;
    if (!world_get_atom(world, path->atom, &atom) || !appearance_path_resolve(path, &atom, &appearance, nullptr))
        return nullptr;
    return animation_evaluate(appearance, world->time_ds, storage);
}

static const struct origin *get_flick_origin(const struct appearance *appearance, enum var var, double time_ds)
{
    const struct flick *flick = appearance ? animation_get_flick(appearance->animation, time_ds) : nullptr;
    const bool is_overridden = flick && ((var == VAR_ICON && flick->icon) || (var == VAR_ICON_STATE && flick->state));
    return is_overridden ? flick->origin : nullptr;
}

static bool has_default_value(const struct appearance *appearance, enum var var)
{
    if (!appearance || var == VAR_NONE)
        return !appearance;
    struct appearance copy = *appearance, defaults = appearance_make_default(FLOAT_LAYER);
    return var_get_scope(var) != SCOPE_APPEARANCE ||
           var_equal(&(struct var_target){.appearance = &copy}, &(struct var_target){.appearance = &defaults}, var);
}

struct origin world_get_origin(const struct world *world, const struct appearance_path *path, enum var var)
{
    if (path->atom == BLACKNESS_ATOM)
        return world_get_setting_origin(world, VAR_VIEWER_SIGHT);
    struct atom atom;
    const struct appearance *appearance = nullptr;
    const struct debug_info *debug_info = nullptr;
    if (world_get_atom(world, path->atom, &atom))
        appearance_path_resolve(path, &atom, &appearance, &debug_info);
    const struct origin *flick_origin = get_flick_origin(appearance, var, world->time_ds);
    const struct origin *recorded = flick_origin ? flick_origin : debug_info_get_origin(debug_info, var);
    struct origin origin = recorded ? *recorded : (struct origin){};
    if (origin.frame == ORIGIN_DEFERRED)
        world->ops->get_origin(world->context, path->atom, var, &origin);
    if (recorded || !world->ops->get_origin || (path->depth > 0 && has_default_value(appearance, var)))
        return origin;
    /* An underlay or overlay is immutable, so its vars have the origin of the list that contains
     * it. */
    if (path->depth > 0)
        var = path->steps[0].list == CHILD_UNDERLAYS ? VAR_UNDERLAYS : VAR_OVERLAYS;
    return world->ops->get_origin(world->context, path->atom, var, &origin) ? origin : (struct origin){};
}

struct origin world_get_setting_origin(const struct world *world, enum var var)
{
    const struct origin *recorded = debug_info_get_origin(world->settings.debug_info, var);
    return recorded ? *recorded : (struct origin){};
}
