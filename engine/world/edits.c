#include "engine/world/edits.h"

#include <string.h>

struct edit {
    struct arena *arena;
    const char *text;
    enum var var;
    const struct document_value *value;
    struct origin origin;
    struct appearance_path path;
    /* The sprite's id, used to find it again if its path changes; may be null. */
    const char *id;
    /* A type path whose other atoms are edited too; may be null. */
    const char *type;
    /* For HIDE_EDIT_OPTION, its types followed by those of the earlier edits; otherwise null. */
    const struct type_pattern *hidden_types;
    /* The value converted to its var's type, so that icons and colors are looked up only once. */
    struct appearance appearance;
    struct settings settings;
    struct var_set changed_vars;
    bool has_sprite; /* the name matches only the sprite at `path` */
};

struct edits {
    GPtrArray *list;
    GPtrArray *tile_edits; /* the edits that move tiles */
};

static void destroy_edit(gpointer data)
{
    const struct edit *edit = data;
    arena_destroy(edit->arena);
}

struct edits *edits_create(void)
{
    struct edits *edits = g_new(struct edits, 1);
    edits->list = g_ptr_array_new_with_free_func(destroy_edit);
    edits->tile_edits = g_ptr_array_new();
    return edits;
}

void edits_destroy(struct edits *edits)
{
    if (!edits)
        return;
    g_ptr_array_unref(edits->tile_edits);
    g_ptr_array_unref(edits->list);
    g_free(edits);
}

/* The three parts of SPRITE.VAR=VALUE. */
struct edit_clause {
    const char *sprite, *var, *value;
};

static char *copy_trimmed(struct arena *arena, const char *start, const char *end)
{
    return g_strstrip(arena_strndup(arena, start, (size_t)(end - start)));
}

static bool is_var_name(const char *start, const char *end)
{
    g_autofree char *name = g_strstrip(g_strndup(start, (size_t)(end - start)));
    for (enum var_scope scope = SCOPE_ATOM; scope <= SCOPE_WINDOWS; scope++)
        if (var_find(scope, name) != VAR_NONE)
            return true;
    return false;
}

/* Ids and values may both contain dots and equals signs, so the text is split at the first `.VAR=`.
 * If there is none, it is split at the first `.ANYTHING=`, to produce a useful error. */
static bool split_clause(struct arena *arena, const char *text, struct edit_clause *clause)
{
    const char *last_dot = nullptr, *dot = nullptr, *equals = nullptr;
    for (const char *cursor = text; *cursor; cursor++) {
        if (*cursor == '.')
            last_dot = cursor;
        if (*cursor != '=' || !last_dot)
            continue;
        const bool is_var = is_var_name(last_dot + 1, cursor);
        if (is_var || !equals) {
            dot = last_dot;
            equals = cursor;
        }
        if (is_var)
            break;
        last_dot = nullptr;
    }
    if (!equals)
        return false;
    *clause = (struct edit_clause){copy_trimmed(arena, text, dot), copy_trimmed(arena, dot + 1, equals),
                                   copy_trimmed(arena, equals + 1, equals + strlen(equals))};
    return true;
}

static bool report_unknown_var(const struct edit_clause *clause, enum var_scope scope, GError **error)
{
    const char *suggestion = var_suggest_name(scope, clause->var);
    if (!suggestion)
        return error_set(error, "'%s' has no var '%s'; %s", clause->sprite, clause->var,
                         scope == SCOPE_ATOM ? "`show` lists a sprite's vars" : "spritescope-scene(5) lists them");
    return error_set(error, "'%s' has no var '%s'; did you mean '%s'?", clause->sprite, clause->var, suggestion);
}

static bool is_setting(enum var var)
{
    return var_scope_get_name(var_get_scope(var)) != nullptr;
}

static bool is_subtype(const char *path, const char *type)
{
    return g_str_has_prefix(path, type) && (path[strlen(type)] == '\0' || path[strlen(type)] == '/');
}

static int score_subtype(const void *type, const char *path, const struct appearance *)
{
    return is_subtype(path, type);
}

/* Returns the atom_ids of `type` and its subtypes on the current level. Free with g_array_unref. */
static GArray *find_atoms_of_type(const struct world *world, const char *type)
{
    GArray *atoms = g_array_new(false, false, sizeof(atom_id));
    if (world->ops->search_atoms) {
        world->ops->search_atoms(world, score_subtype, type, "", atoms);
        return atoms;
    }
    /* A recording of a map has no index of types. */
    const int32_t *camera = world->settings.screen.camera;
    g_autoptr(GArray) roots = g_array_new(false, false, sizeof(atom_id));
    world_query_roots(world, rect_translate(settings_get_view_box(&world->settings), camera[0], camera[1]), roots);
    for (guint i = 0; i < roots->len; i++) {
        const atom_id id = g_array_index(roots, atom_id, i);
        struct atom_identity identity;
        if (world_identify_atom(world, id, &identity) && is_subtype(identity.type, type))
            g_array_append_val(atoms, id);
    }
    return atoms;
}

/* On a map or in a scene, a type path selects every atom of that type. Its path is then only a sample. */
static bool find_sprite_or_type(struct edit *edit, const struct world *world, const char *name, GError **error)
{
    g_autoptr(GError) lookup_error = nullptr;
    edit->has_sprite = world_find_sprite(world, name, &edit->path, &lookup_error);
    /* The id of one atom is a type path with a suffix, and must not cost a search of the level. */
    const bool is_type_path = name[0] == '/' && !strpbrk(name, "@:");
    const bool has_all_atoms = world->traits.has_fixed_positions || !world->traits.has_spatial_index;
    g_autoptr(GArray) atoms = is_type_path && has_all_atoms ? find_atoms_of_type(world, name) : nullptr;
    if (atoms && atoms->len > 0) {
        edit->type = name;
        if (!edit->has_sprite)
            edit->path = (struct appearance_path){.atom = g_array_index(atoms, atom_id, 0)};
    } else if (!edit->has_sprite) {
        g_propagate_error(error, g_steal_pointer(&lookup_error));
    }
    return edit->has_sprite || edit->type;
}

/* A sprite may be called `screen` or `map`; the var then disambiguates. */
static bool find_subject(struct edit *edit, const struct world *world, const struct edit_clause *clause, GError **error)
{
    const enum var_scope scope = var_scope_from_name(clause->sprite);
    const bool may_be_setting = scope != SCOPE_ATOM;
    edit->var = var_find(scope, clause->var);
    if (may_be_setting && edit->var != VAR_NONE)
        return true;
    if (!find_sprite_or_type(edit, world, clause->sprite, may_be_setting ? nullptr : error))
        return may_be_setting && report_unknown_var(clause, scope, error);
    edit->path.component = COMPONENT_ALL;
    edit->var = var_find(SCOPE_ATOM, clause->var);
    return edit->var != VAR_NONE || report_unknown_var(clause, scope, error);
}

/* User input is validated strictly, even if the source parses its own files leniently. */
static struct var_context make_strict_context(const struct world *world)
{
    struct var_context context = world->vars;
    context.is_lenient = false;
    return context;
}

static bool convert_value(struct edit *edit, const struct world *world, GError **error)
{
    struct atom atom;
    struct var_target target = {.settings = &edit->settings};
    edit->settings = world->settings;
    if (!is_setting(edit->var)) {
        const struct appearance *appearance = nullptr;
        const struct debug_info *debug_info = nullptr;
        if (!world_get_atom(world, edit->path.atom, &atom) ||
            !appearance_path_resolve(&edit->path, &atom, &appearance, &debug_info))
            return error_set(error, "that sprite is not in frame %d", world->frame);
        edit->id = debug_info_get_id(debug_info);
        edit->appearance = *appearance;
        target.appearance = &edit->appearance;
        target.atom = edit->path.depth ? nullptr : &atom;
    }
    const struct var_context context = make_strict_context(world);
    return var_assign(&context, &target, edit->var, edit->value, &edit->changed_vars, error);
}

static bool read_clause(struct edit *edit, struct edit_clause *clause, GError **error)
{
    edit->origin = (struct origin){.kind = ORIGIN_EDIT};
    const size_t prefix_length = g_str_has_prefix(edit->text, EDIT_KEEP_POSITIONS) ? strlen(EDIT_KEEP_POSITIONS) : 0;
    if (!g_str_has_prefix(edit->text, EYE_EDIT_OPTION " "))
        return split_clause(edit->arena, edit->text + prefix_length, clause) ||
               error_set(error, "'%s' is not of the form SPRITE.VAR=VALUE", edit->text);
    g_autofree char *tile = g_strconcat("[", edit->text + strlen(EYE_EDIT_OPTION), "]", nullptr);
    *clause = (struct edit_clause){var_scope_get_name(SCOPE_VIEWER), var_get_name(VAR_VIEWER_EYE),
                                   arena_strndup(edit->arena, tile, strlen(tile))};
    edit->origin.detail = EYE_EDIT_OPTION;
    return true;
}

static bool read_edit(struct edit *edit, const struct world *world, GError **error)
{
    struct edit_clause clause = {"", "", ""};
    if (!read_clause(edit, &clause, error) || !find_subject(edit, world, &clause, error))
        return false;
    edit->value = var_parse_user_text(edit->arena, clause.value, error);
    return edit->value && convert_value(edit, world, error);
}

static void append_edit(struct edits *edits, struct edit *edit)
{
    g_ptr_array_add(edits->list, edit);
    if ((edit->var == VAR_SCREEN_HEIGHT || edit->var == VAR_SCREEN_ANCHOR || edit->var == VAR_MAP_ICON_SIZE) &&
        !g_str_has_prefix(edit->text, EDIT_KEEP_POSITIONS))
        g_ptr_array_add(edits->tile_edits, edit);
}

static bool read_hidden_types(struct edit *edit, const struct edits *edits, GError **error)
{
    g_auto(GStrv) paths = g_strsplit(edit->text + strlen(HIDE_EDIT_OPTION), ",", -1);
    edit->var = VAR_NONE;
    for (guint i = edits->list->len; i-- > 0 && !edit->hidden_types;)
        edit->hidden_types = ((const struct edit *)edits->list->pdata[i])->hidden_types;
    for (char **path = paths; *path; path++) {
        if (!g_regex_match_simple("^(/[\\w*]+)+$", g_strstrip(*path), G_REGEX_RAW, 0))
            return error_set(error, "'%s' is not a type such as /obj/effect", *path);
        const struct type_pattern pattern = {arena_strndup(edit->arena, *path, strlen(*path)), edit->hidden_types};
        edit->hidden_types = arena_memdup(edit->arena, &pattern, sizeof pattern);
    }
    return true;
}

bool edit_lacks_sprite_name(const char *text)
{
    return text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_ ")] == '=';
}

bool edits_add(struct edits *edits, const struct world *world, const char *text, GError **error)
{
    struct arena *arena = arena_create();
    struct edit *edit = arena_alloc(arena, sizeof *edit);
    edit->arena = arena;
    edit->text = arena_strndup(arena, text, strlen(text));
    if (!(g_str_has_prefix(text, HIDE_EDIT_OPTION " ") ? read_hidden_types(edit, edits, error)
                                                       : read_edit(edit, world, error))) {
        arena_destroy(arena);
        return false;
    }
    append_edit(edits, edit);
    return true;
}

GPtrArray *edits_detach(struct edits *edits, size_t count)
{
    GPtrArray *removed = g_ptr_array_new_with_free_func(destroy_edit);
    while (count < edits->list->len) {
        struct edit *edit = g_ptr_array_steal_index(edits->list, edits->list->len - 1);
        g_ptr_array_remove(edits->tile_edits, edit);
        g_ptr_array_add(removed, edit);
    }
    return removed;
}

void edits_reattach(struct edits *edits, GPtrArray *removed)
{
    while (removed->len > 0)
        append_edit(edits, g_ptr_array_steal_index(removed, removed->len - 1));
}

void edits_truncate(struct edits *edits, size_t count)
{
    g_ptr_array_unref(edits_detach(edits, count));
}

size_t edits_get_count(const struct edits *edits)
{
    return edits->list->len;
}

static const struct edit *get_edit(const struct edits *edits, size_t index)
{
    return g_ptr_array_index(edits->list, index);
}

const char *edits_get_text(const struct edits *edits, size_t index)
{
    return get_edit(edits, index)->text;
}

enum var edits_get_var(const struct edits *edits, size_t index)
{
    return get_edit(edits, index)->var;
}

static void copy_changed_vars(const struct edit *edit, const struct var_target *to)
{
    struct appearance appearance = edit->appearance;
    struct settings settings = edit->settings;
    const struct var_target from = {.appearance = &appearance, .settings = &settings};
    for (enum var var = 0; (var = var_set_find_next(&edit->changed_vars, var)) < VAR_COUNT; var++)
        var_copy(to, &from, var);
}

bool edits_apply_tile_edits(const struct edits *edits, struct settings *settings)
{
    for (guint i = 0; i < edits->tile_edits->len; i++)
        copy_changed_vars(edits->tile_edits->pdata[i], &(struct var_target){.settings = settings});
    return edits->tile_edits->len > 0;
}

static const struct appearance *resolve_subject(const struct edit *edit, const struct world *world,
                                                const struct appearance_path *path, struct atom *atom)
{
    const struct appearance *appearance = nullptr;
    const struct debug_info *debug_info = nullptr;
    if (!world_get_atom(world, path->atom, atom) || !appearance_path_resolve(path, atom, &appearance, &debug_info))
        return nullptr;
    return !edit->id || g_strcmp0(debug_info_get_id(debug_info), edit->id) == 0 ? appearance : nullptr;
}

/* A GHFunc whose `context` is the world. */
static void store_edited_atom(gpointer id, gpointer atom, gpointer context)
{
    struct world *world = context;
    if (!world->edited_atoms)
        world->edited_atoms = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    g_hash_table_insert(world->edited_atoms, id, g_memdup2(atom, sizeof(struct atom)));
}

static void apply_to_sprite(const struct edits *edits, const struct edit *edit, struct appearance_path path,
                            struct world *world)
{
    struct atom atom;
    const struct appearance *previous = resolve_subject(edit, world, &path, &atom);
    const bool is_absent = !previous || atom.status >= ATOM_STATUS_NOT_SPAWNED;
    if (is_absent && edit->id && world_find_sprite(world, edit->id, &path, nullptr))
        previous = resolve_subject(edit, world, &path, &atom);
    if (!previous)
        return;
    if (var_get_scope(edit->var) == SCOPE_ATOM) {
        /* Parsed again, because `tile` depends on this frame's screen and a position gives an atom
         * a location. */
        const struct var_context context = make_strict_context(world);
        struct settings settings = world->settings;
        edits_apply_tile_edits(edits, &settings);
        appearance_path_assign_var(&context, &settings, &path, &atom, edit->var, edit->value, &edit->origin, nullptr);
    } else {
        struct appearance appearance = *previous;
        copy_changed_vars(edit, &(struct var_target){.appearance = &appearance});
        appearance_path_update(world->vars.pool, &path, &atom, &appearance, &edit->changed_vars, &edit->origin);
    }
    store_edited_atom(GUINT_TO_POINTER(path.atom), &atom, world);
}

/* As in the code, the value of a type does not replace one that a subtype or the map sets. */
static void apply_to_type(const struct edits *edits, const struct edit *edit, struct world *world)
{
    g_autoptr(GArray) atoms = find_atoms_of_type(world, edit->type);
    for (guint i = 0; i < atoms->len; i++) {
        const struct appearance_path path = {.atom = g_array_index(atoms, atom_id, i)};
        const struct origin origin = world_get_origin(world, &path, edit->var);
        const bool is_set_by_subtype = origin.kind == ORIGIN_TYPE && origin.detail &&
                                       is_subtype(origin.detail, edit->type) && strcmp(origin.detail, edit->type) != 0;
        if (origin.kind != ORIGIN_FILE && !is_set_by_subtype)
            apply_to_sprite(edits, edit, path, world);
    }
}

static void apply_edit(const struct edits *edits, size_t index, struct world *world)
{
    const struct edit *edit = get_edit(edits, index);
    if (edit->hidden_types) {
        world->hidden_types = edit->hidden_types;
    } else if (is_setting(edit->var)) {
        copy_changed_vars(edit, &(struct var_target){.settings = &world->settings});
        world->settings.debug_info =
            debug_info_set_origin(world->vars.pool, world->settings.debug_info, &edit->changed_vars, &edit->origin);
    }
    if (edit->type)
        apply_to_type(edits, edit, world);
    if (edit->has_sprite)
        apply_to_sprite(edits, edit, edit->path, world);
}

void edits_apply_last(const struct edits *edits, struct world *edited)
{
    apply_edit(edits, edits_get_count(edits) - 1, edited);
}

struct world edits_apply(const struct edits *edits, const struct world *world)
{
    struct world edited = *world;
    edited.edited_atoms = nullptr;
    if (world->edited_atoms)
        g_hash_table_foreach(world->edited_atoms, store_edited_atom, &edited);
    for (size_t i = 0; i < edits_get_count(edits); i++)
        apply_edit(edits, i, &edited);
    return edited;
}

void edits_release(struct world *edited)
{
    g_clear_pointer(&edited->edited_atoms, g_hash_table_unref);
}
