#include "engine/source/byond/code/type_tree.h"

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/dm/preprocessor/macro_expansion.h"

#include <string.h>

struct dm_type_tree {
    const struct dm_program *program;
    struct arena *arena;
    struct warnings *warnings;
    struct macro_table *macros;
    /* Maps "/type:CONSTANT", and "/type::member" once it is used, to struct dm_var_override. */
    GHashTable *constants;
    GHashTable *vars;      /* maps a name to its enum map_var + 1 */
    GHashTable *overrides; /* maps a type to its latest struct dm_var_override; filled on demand */
    /* Maps a suffix to an array of struct named_number; filled on demand. */
    GHashTable *numbers_by_suffix;
    const struct dm_type *root;
    struct symbol_resolver global_resolver;
    /* Accumulated, so that many aliases of one huge macro fail quickly. */
    size_t large_expansion_cost;
    int depth; /* nesting depth of constant evaluation */
};

static const char *const other_var_names[DM_NONE] = {
    [DM_STEP_X] = "step_x",
    [DM_STEP_Y] = "step_y",
    [DM_ICON_W] = "icon_w",
    [DM_ICON_Z] = "icon_z",
    [DM_BOUND_X] = "bound_x",
    [DM_BOUND_Y] = "bound_y",
    [DM_BOUNDS] = "bounds",
    [DM_BOUND_WIDTH] = "bound_width",
    [DM_BOUND_HEIGHT] = "bound_height",
    [DM_UNDERLAYS] = "underlays",
    [DM_OVERLAYS] = "overlays",
    [DM_PARENT_TYPE] = "parent_type",
    [DM_ICON_SIZE] = "icon_size",
    [DM_MAP_FORMAT] = "map_format",
    [DM_VIEW] = "view",
    [DM_TURF] = "turf",
    [DM_AREA] = "area",
};

const char *map_var_get_name(int var)
{
    return var < DM_STEP_X ? var_get_name((enum var)var) : other_var_names[var];
}

void type_tree_destroy(struct dm_type_tree *types)
{
    if (!types)
        return;
    g_hash_table_unref(types->vars);
    g_hash_table_unref(types->constants);
    g_hash_table_unref(types->numbers_by_suffix);
    g_hash_table_unref(types->overrides);
    arena_destroy(types->arena);
    g_free(types);
}

enum map_var type_tree_find_var(const struct dm_type_tree *types, const char *name)
{
    const int found = GPOINTER_TO_INT(g_hash_table_lookup(types->vars, name));
    return found ? (enum map_var)(found - 1) : DM_NONE;
}

static struct dm_var_override *create_override(struct dm_type_tree *types, const struct dm_type *owner,
                                               enum map_var var, const struct dm_var_source *source)
{
    const struct dm_var_override assignment = {.owner = owner,
                                               .text = dm_program_read_value(types->program, source, types->arena),
                                               .macro_name = source->is_deferred ? nullptr : source->macro_name,
                                               .location = source->location,
                                               .var = var};
    return arena_memdup(types->arena, &assignment, sizeof assignment);
}

struct dm_var_override *type_tree_get_overrides(struct dm_type_tree *types, const struct dm_type *type)
{
    void *cached = nullptr;
    if (type == types->root || g_hash_table_lookup_extended(types->overrides, type, nullptr, &cached))
        return cached;
    struct dm_var_override *latest = nullptr;
    struct dm_var_override **link = &latest;
    bool is_assigned[DM_NONE + 1] = {[DM_NONE] = true};
    dm_program_unpack_members(types->program, type);
    for (const struct dm_var_source *source = dm_type_get_var_sources(type); source; source = source->previous) {
        const enum map_var var = source->is_deferred ? DM_NONE : type_tree_find_var(types, source->name);
        /* An atom has the built-in vars, so a declaration of one of their names cannot replace it. */
        if (is_assigned[var] || source->is_const || (source->is_declaration && dm_type_descends_from(type, "/atom")))
            continue;
        is_assigned[var] = true;
        *link = create_override(types, type, var, source);
        link = &(*link)->previous;
    }
    g_hash_table_insert(types->overrides, (void *)(uintptr_t)type, latest);
    return latest;
}

const struct dm_type *type_tree_find_type(const struct dm_type_tree *types, const char *path)
{
    return dm_program_find_type(types->program, path);
}

const struct dm_type *type_tree_find_nearest(const struct dm_type_tree *types, const char *path)
{
    g_autofree char *prefix = g_strdup(path);
    const struct dm_type *nearest = types->root;
    for (char *end = prefix; *end;) {
        end += 1 + strcspn(end + 1, "/");
        const char saved_char = *end;
        *end = '\0';
        const struct dm_type *type = type_tree_find_type(types, prefix);
        *end = saved_char;
        if (!type)
            break;
        nearest = type;
    }
    return nearest;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp((*(struct dm_type *const *)a)->path, (*(struct dm_type *const *)b)->path);
}

GPtrArray *type_tree_list_atom_types(const struct dm_type_tree *types)
{
    GPtrArray *atoms = g_ptr_array_new();
    const struct dm_type *atom = type_tree_find_type(types, "/atom");
    for (uint32_t i = 0; i <= atom->subtype_count; i++)
        g_ptr_array_add(atoms, (void *)(uintptr_t)dm_program_get_type(types->program, atom->index + i));
    g_ptr_array_sort(atoms, compare_paths);
    return atoms;
}

struct dm_var_override *type_tree_find_override(struct dm_type_tree *types, const struct dm_type *type,
                                                enum map_var var)
{
    struct dm_var_override *assignment = type_tree_get_overrides(types, type);
    while (assignment && assignment->var != var)
        assignment = assignment->previous;
    return assignment;
}

bool dm_type_descends_from(const struct dm_type *type, const char *path)
{
    while (type && strcmp(type->path, path) != 0)
        type = type->parent;
    return type != nullptr;
}

enum dm_atom_kind dm_type_get_kind(const struct dm_type *type)
{
    if (dm_type_descends_from(type, "/turf"))
        return KIND_TURF;
    return dm_type_descends_from(type, "/area") ? KIND_AREA : KIND_MOVABLE;
}

float dm_type_get_default_layer(const struct dm_type *type)
{
    static const float layers[KIND_COUNT] = {TURF_LAYER, OBJ_LAYER, AREA_LAYER};
    return dm_type_descends_from(type, "/mob") ? MOB_LAYER : layers[dm_type_get_kind(type)];
}

char *dm_type_get_default_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return g_strdelimit(g_strdup(slash ? slash + 1 : path), "_", ' ');
}

static bool is_identifier(const char *text)
{
    if (g_ascii_isdigit(text[0]) || strcmp(text, "null") == 0)
        return false;
    return text[strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")] == '\0';
}

struct origin dm_var_override_get_origin(struct intern_pool *pool, const struct dm_var_override *assignment)
{
    const char *name = assignment->macro_name;
    if (!name && is_identifier(assignment->text))
        name = assignment->text;
    return (struct origin){
        .location = assignment->location,
        .detail = assignment->owner ? intern_string(pool, assignment->owner->path) : nullptr,
        .constant = intern_string(pool, name),
        .kind = assignment->owner ? ORIGIN_TYPE : ORIGIN_FILE,
    };
}

enum { LARGE_EXPANSION_COST = 64 << 10 };

/* The scope in which names in the code are resolved. */
struct lookup_scope {
    struct dm_type_tree *types;
    const struct dm_type *scope_type;
};

static const struct document_value *find_constant(struct dm_type_tree *types, const struct dm_type *type,
                                                  const char *name)
{
    for (; type; type = type->parent || type == types->root ? type->parent : types->root) {
        g_autofree char *key = g_strconcat(type->path, ":", name, nullptr);
        struct dm_var_override *constant = g_hash_table_lookup(types->constants, key);
        if (constant)
            return type_tree_evaluate_override(types, constant);
    }
    return nullptr;
}

/* Returns the initial value of any var or constant `name` of `type`, or null. */
static const struct document_value *find_initial_value(struct dm_type_tree *types, const struct dm_type *type,
                                                       const char *name)
{
    for (; type; type = type->parent) {
        g_autofree char *key = g_strconcat(type->path, "::", name, nullptr);
        struct dm_var_override *member = g_hash_table_lookup(types->constants, key);
        dm_program_unpack_members(types->program, type);
        for (const struct dm_var_source *source = dm_type_get_var_sources(type); source && !member;
             source = source->previous) {
            if (strcmp(source->name, name) != 0)
                continue;
            member = create_override(types, type, DM_NONE, source);
            g_hash_table_insert(types->constants, g_steal_pointer(&key), member);
        }
        if (member)
            return type_tree_evaluate_override(types, member);
    }
    return nullptr;
}

struct document_value type_tree_get_appearance_var(struct dm_type_tree *types, const struct dm_type *type, enum var var,
                                                   struct arena *arena)
{
    const struct document_value *value = type_tree_get_inherited_value(types, type, (enum map_var)var);
    if (value)
        return *value;
    struct appearance appearance = appearance_make_default(dm_type_get_default_layer(type));
    g_autofree char *name = dm_type_get_default_name(type->path);
    appearance.plane = 0;
    appearance.name = arena_strndup(arena, name, strlen(name));
    return var_read(arena, &(struct var_target){.appearance = &appearance}, var);
}

static bool inherits_ignored_value(struct dm_type_tree *types, const struct dm_type *type, enum map_var var)
{
    while (type && !type_tree_find_override(types, type, var))
        type = type->parent;
    struct dm_var_override *assignment = type ? type_tree_find_override(types, type, var) : nullptr;
    return assignment && !type_tree_evaluate_override(types, assignment) && assignment->problem;
}

/* Resolves `owner::var`, where the owner is a path, `type`, `parent_type`, or empty for a
 * global. */
static const struct document_value *find_member(const struct lookup_scope *lookup, const char *text, const char *colons,
                                                struct arena *arena)
{
    struct dm_type_tree *types = lookup->types;
    g_autofree char *owner = g_strndup(text, (size_t)(colons - text));
    const struct dm_type *type = strcmp(owner, "type") == 0 ? lookup->scope_type
                                 : strcmp(owner, "parent_type") == 0
                                     ? (lookup->scope_type ? lookup->scope_type->parent : nullptr)
                                     : type_tree_find_type(types, owner);
    const enum map_var var = type_tree_find_var(types, colons + 2);
    if (var == DM_NONE || type == types->root) {
        const struct document_value *member = find_initial_value(types, type, colons + 2);
        return member ? member : find_constant(types, type, colons + 2);
    }
    if (inherits_ignored_value(types, type, var))
        return nullptr;
    if (!type || var >= DM_STEP_X)
        return type_tree_get_inherited_value(types, type, var);
    const struct document_value value = type_tree_get_appearance_var(types, type, (enum var)var, arena);
    return arena_memdup(arena, &value, sizeof value);
}

static bool resolve_in_scope(void *context, const char *name, struct arena *arena, struct document_value *value)
{
    const struct lookup_scope *lookup = context;
    const char *colons = strstr(name, "::");
    const struct document_value *found =
        colons ? find_member(lookup, name, colons, arena) : find_constant(lookup->types, lookup->scope_type, name);
    if (found)
        *value = *found;
    return found != nullptr;
}

/* `scope_type` is null for a value in a map, whose macros have not been expanded. */
static bool evaluate_text(struct dm_type_tree *types, const struct dm_type *scope_type, const char *text,
                          struct arena *arena, struct document_value *value, GError **error)
{
    if (types->depth >= LIMIT_NESTING)
        return error_set_code(error, ERROR_LIMIT_EXCEEDED, NO_LOCATION, "constants nest more than %d deep",
                              LIMIT_NESTING);
    struct lookup_scope lookup = {types, scope_type};
    const struct symbol_resolver resolver = {.find_symbol = resolve_in_scope, .context = &lookup};
    types->depth++;
    const bool is_constant = expression_evaluate(arena, text, strlen(text), (struct source_location){},
                                                 scope_type ? &resolver : &types->global_resolver, value, error);
    types->depth--;
    return is_constant;
}

static bool evaluate_macro(struct dm_type_tree *types, const char *name, struct arena *arena,
                           struct document_value *value)
{
    const struct token identifier = {.text = name, .length = (uint32_t)strlen(name), .kind = TOKEN_IDENTIFIER};
    const struct macro *macro = macro_table_find(types->macros, &identifier);
    if (!macro || macro->has_parameters)
        return false;
    struct macro_expander expander = {.macros = types->macros,
                                      .warnings = types->warnings,
                                      .arena = arena,
                                      .ignores_undef = macro->is_undefined,
                                      .cost = types->large_expansion_cost};
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(struct token));
    g_autoptr(GString) text = g_string_new(nullptr);
    const bool is_expanded = macro_expand_tokens(&expander, &identifier, 1, tokens, nullptr);
    if (expander.cost - types->large_expansion_cost > LARGE_EXPANSION_COST)
        types->large_expansion_cost = expander.cost;
    if (!is_expanded)
        return false;
    for (guint i = 0; i < tokens->len; i++)
        token_append_text(text, &g_array_index(tokens, struct token, i));
    return evaluate_text(types, types->root, text->str, arena, value, nullptr);
}

static bool resolve_global(void *context, const char *name, struct arena *arena, struct document_value *value)
{
    struct dm_type_tree *types = context;
    return resolve_in_scope(&(struct lookup_scope){types, types->root}, name, arena, value) ||
           evaluate_macro(types, name, arena, value);
}

static GArray *find_numbers(struct dm_type_tree *types, const char *suffix)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(struct named_number));
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(const char *));
    GHashTableIter iterator;
    macro_table_list_names(types->macros, names);
    g_hash_table_iter_init(&iterator, types->constants);
    for (void *key, *constant; g_hash_table_iter_next(&iterator, &key, &constant);) {
        const char *name = (const char *)key + 1;
        const char *file = ((const struct dm_var_override *)constant)->location.file;
        if (name[-1] == ':' && name[0] != ':' && strcmp(file, DM_STDDEF_NAME) != 0)
            g_array_append_val(names, name);
    }
    guint match_count = 0;
    for (guint i = 0; i < names->len; i++) {
        if (g_str_has_suffix(g_array_index(names, const char *, i), suffix))
            g_array_index(names, const char *, match_count++) = g_array_index(names, const char *, i);
    }
    g_array_sort(g_array_set_size(names, match_count), text_compare_indirect);
    g_autoptr(arena_type) arena = arena_create();
    for (guint i = 0; i < names->len; i++) {
        const char *name = g_array_index(names, const char *, i);
        struct document_value value = {};
        if (resolve_global(types, name, arena, &value) && value.kind == VALUE_NUMBER)
            g_array_append_vals(numbers, &(struct named_number){name, value.number}, 1);
    }
    return numbers;
}

/* Results are cached, since a fix search calls this many times and a project has thousands of
 * names. */
static void list_numbers(void *context, const char *suffix, GArray *numbers)
{
    struct dm_type_tree *types = context;
    GArray *found = g_hash_table_lookup(types->numbers_by_suffix, suffix);
    if (!found) {
        found = find_numbers(types, suffix);
        g_hash_table_insert(types->numbers_by_suffix, g_strdup(suffix), found);
    }
    g_array_append_vals(numbers, found->data, found->len);
}

/* Indexes the constants of `type`, and reports its parent_type if the program ignored it. */
static void add_type(struct dm_type_tree *types, const struct dm_type *type)
{
    for (const struct dm_var_source *source = dm_type_get_var_sources(type); source; source = source->previous) {
        g_autofree char *key = source->is_const ? g_strconcat(type->path, ":", source->name, nullptr) : nullptr;
        if (key && !g_hash_table_contains(types->constants, key))
            g_hash_table_insert(types->constants, g_steal_pointer(&key), create_override(types, type, DM_NONE, source));
    }
    const char *reason = dm_type_get_parent_error(type);
    struct dm_var_override *assignment = reason ? type_tree_find_override(types, type, DM_PARENT_TYPE) : nullptr;
    if (assignment) {
        assignment->is_evaluated = true;
        type_tree_reject_override(types, assignment, reason);
    }
}

struct dm_type_tree *type_tree_create(const struct dm_program *program, struct warnings *warnings)
{
    struct dm_type_tree *types = g_new0(struct dm_type_tree, 1);
    types->program = program;
    types->arena = arena_create();
    types->warnings = warnings;
    types->numbers_by_suffix = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    types->constants = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    types->vars = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    types->overrides = g_hash_table_new(nullptr, nullptr);
    types->root = dm_program_find_type(program, "");
    types->macros = dm_program_get_macros(program);
    types->global_resolver =
        (struct symbol_resolver){.find_symbol = resolve_global, .context = types, .list_numbers = list_numbers};
    /* DM lacks `rect` and the vars from `size` to `clip`. */
    for (int var = 0; var < DM_NONE; var++)
        if (var != VAR_RECT && (var < VAR_SIZE || var > VAR_CLIP))
            g_hash_table_insert(types->vars, g_strdup(map_var_get_name(var)), GINT_TO_POINTER(var + 1));
    for (uint32_t i = 0; i < dm_program_get_type_count(program); i++)
        add_type(types, dm_program_get_type(program, i));
    return types;
}

const struct symbol_resolver *type_tree_get_global_resolver(const struct dm_type_tree *types)
{
    return &types->global_resolver;
}

const struct document_value *type_tree_evaluate_override(struct dm_type_tree *types, struct dm_var_override *assignment)
{
    if (assignment->is_evaluated)
        return assignment->value;
    g_autoptr(GError) error = nullptr;
    struct document_value value;
    assignment->is_evaluated = true;
    /* As underlays or overlays, new instances have the same appearances as their types. */
    const bool is_newlist = (assignment->var == DM_UNDERLAYS || assignment->var == DM_OVERLAYS) &&
                            g_str_has_prefix(assignment->text, "newlist");
    const char *text = assignment->text + (is_newlist ? strlen("new") : 0);
    if (evaluate_text(types, assignment->owner, text, types->arena, &value, &error)) {
        value.location = assignment->location;
        assignment->value = arena_memdup(types->arena, &value, sizeof value);
    } else {
        type_tree_reject_override(types, assignment, error->message);
    }
    return assignment->value;
}

const struct document_value *type_tree_get_inherited_value(struct dm_type_tree *types, const struct dm_type *type,
                                                           enum map_var var)
{
    const struct document_value *value = nullptr;
    for (; type && !value; type = type->parent) {
        struct dm_var_override *assignment = type_tree_find_override(types, type, var);
        value = assignment ? type_tree_evaluate_override(types, assignment) : nullptr;
    }
    return value;
}

void type_tree_reject_override(struct dm_type_tree *types, struct dm_var_override *assignment, const char *reason)
{
    const char *subject = assignment->var == DM_NONE ? "constant" : map_var_get_name(assignment->var);
    g_autofree char *message = g_strdup_printf("this %s is ignored: %s", subject, reason);
    const struct load_problem problem = {LOAD_BAD_VALUE, assignment->location, subject,
                                         arena_strndup(types->arena, message, strlen(message))};
    assignment->problem = arena_memdup(types->arena, &problem, sizeof problem);
    /* A var of /world affects every map. Any other is a problem only of the atoms that use it. */
    if (assignment->var > DM_PARENT_TYPE && assignment->var != DM_NONE)
        warnings_add_problem(types->warnings, LOAD_BAD_VALUE, subject, assignment->location, "%s", message);
    else
        warnings_add(types->warnings, "values that were ignored", assignment->location, "%s", message);
    assignment->value = nullptr;
}
