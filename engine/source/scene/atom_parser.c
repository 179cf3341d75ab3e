#include "engine/source/scene/atom_parser.h"

#include "engine/source/byond/scene_project.h"
#include "engine/source/exported_state.h"
#include "engine/source/field_values.h"
#include "engine/source/scene/animation_events.h"
#include "engine/source/scene/limit_checker.h"
#include "engine/source/scene/scene_ids.h"
#include "engine/world/animation/animation.h"
#include "engine/world/vars/value_parser.h"

/* An appearance whose keys are being parsed. */
struct appearance_builder {
    const struct appearance_builder *owner; /* null for the top-level appearance */
    enum child_list list;                   /* with `index`, its position in `owner` */
    uint32_t index;
    const char *name;   /* its id, or the name that an event used for it; may be null */
    atom_id owner_slot; /* its own slot, or for an overlay the slot of its atom */
    bool is_atom;
    unsigned depth;

    enum var_scope scope;
    const char *origin_override;
    const struct appearance *previous; /* the appearance that it replaces, or null */
    struct appearance appearance;
    struct atom atom;
    struct var_set assigned_vars;
    bool is_tiled[2];                                 /* as in struct sim_event */
    GPtrArray *layer_debug_infos[CHILD_OVERLAYS + 1]; /* for the lists that were specified */
    GArray *origins;                                  /* struct var_origin */
};

static void clear_builder(struct appearance_builder *builder)
{
    g_clear_pointer(&builder->layer_debug_infos[CHILD_UNDERLAYS], g_ptr_array_unref);
    g_clear_pointer(&builder->layer_debug_infos[CHILD_OVERLAYS], g_ptr_array_unref);
    g_clear_pointer(&builder->origins, g_array_unref);
}

typedef struct appearance_builder scoped_builder;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(scoped_builder, clear_builder)

static struct appearance_builder create_child_builder(const struct appearance_builder *owner, enum child_list list,
                                                      uint32_t index)
{
    const bool is_content = list == CHILD_VIS_CONTENTS;
    const struct appearance_list *replaced =
        owner->previous && list <= CHILD_OVERLAYS ? appearance_get_layer_list(owner->previous, list) : nullptr;
    struct atom atom = atom_make_default(nullptr);
    atom.kind = is_content ? ATOM_OBJ : ATOM_IMAGE;
    return (struct appearance_builder){
        .owner = owner,
        .list = list,
        .index = index,
        .owner_slot = owner->owner_slot,
        .is_atom = list >= CHILD_IMAGES,
        .depth = owner->depth + 1,
        .scope = is_content ? SCOPE_ATOM : SCOPE_APPEARANCE,
        .previous = replaced && index < replaced->count ? replaced->items[index] : nullptr,
        .appearance = appearance_make_default(is_content ? OBJ_LAYER : FLOAT_LAYER),
        .atom = atom,
    };
}

static void add_origin(struct appearance_builder *builder, enum var var, const struct origin *origin)
{
    const struct var_origin entry = {*origin, var};
    if (!builder->origins)
        builder->origins = g_array_sized_new(FALSE, FALSE, sizeof entry, 16);
    g_array_append_val(builder->origins, entry);
    if (var != VAR_NONE)
        var_set_add(&builder->assigned_vars, var);
}

static struct appearance_ref finish_appearance(const struct scene_parser *parser,
                                               const struct appearance_builder *builder,
                                               const struct debug_info *debug_info)
{
    struct intern_pool *pool = parser->source->pool;
    for (enum child_list list = CHILD_UNDERLAYS; list <= CHILD_OVERLAYS; list++) {
        const GPtrArray *debug_infos = builder->layer_debug_infos[list];
        if (debug_infos)
            debug_info =
                debug_info_set_children(parser->debug_pool, debug_info, list,
                                        (const struct debug_info *const *)debug_infos->pdata, debug_infos->len);
    }
    struct appearance appearance = builder->appearance;
    appearance.animation = animation_release_vars(pool, appearance.animation, &builder->assigned_vars, false);
    scene_set_state_start_time(&appearance, builder->previous,
                               parser->frame ? parser->frame : 0 - parser->server_time_ds);
    if (builder->previous && settings_has_byond_rules(&parser->settings) &&
        !var_set_contains(&builder->assigned_vars, VAR_CARDINAL_DIR))
        appearance_update_cardinal_dir(&appearance, builder->previous);
    return (struct appearance_ref){appearance_intern(pool, &appearance), debug_info};
}

static bool parse_keys(struct scene_parser *parser, struct appearance_builder *builder,
                       const struct document_value *map, GError **error);

/* Starts `builder` from the type that the `type` key of `map` names, if it has one. */
static bool parse_type(struct scene_parser *parser, struct appearance_builder *builder,
                       const struct document_value *map, GError **error)
{
    const struct document_value *value = value_find_non_null(map, "type");
    const char *path;
    if (!value)
        return true;
    if (!parser->project)
        return error_set_at(error, value->location,
                            "`type` needs a scene with a BYOND project; name its .dme with --project");
    const struct type_template *template = value_parse_nonempty_text(value, "type", &path, error)
                                               ? scene_project_get_type(parser->project, path, value->location, error)
                                               : nullptr;
    if (!template)
        return false;
    builder->appearance = *template->atom.appearance;
    /* As on a map, the screen_loc of its type does not move an atom that has a position. */
    if (document_value_lookup(map, "tile") || document_value_lookup(map, "x") || document_value_lookup(map, "y"))
        builder->appearance.screen_loc = nullptr;
    for (enum var var = 0; var < VAR_COUNT; var++)
        if (template->origins[var].kind != ORIGIN_DEFAULT)
            add_origin(builder, var, &template->origins[var]);
    if (builder->scope != SCOPE_ATOM)
        return true;
    scene_symbols_get_slot(parser->symbols, builder->owner_slot)->type = template->path;
    builder->atom.kind = template->atom.kind;
    for (int axis = 0; axis < 2; axis++) {
        builder->atom.bounds[axis] = template->atom.bounds[axis];
        builder->atom.bound_offset[axis] = template->atom.bound_offset[axis];
    }
    return true;
}

static bool parse_appearance(struct scene_parser *parser, struct appearance_builder *builder,
                             const struct document_value *map, struct appearance_ref *ref, GError **error)
{
    if (!parse_type(parser, builder, map, error) || !parse_keys(parser, builder, map, error))
        return false;
    const struct origin declaration = scene_parser_make_origin(parser, map->location, builder->origin_override);
    add_origin(builder, VAR_NONE, &declaration);
    const struct var_origin *origins = &g_array_index(builder->origins, struct var_origin, 0);
    *ref = finish_appearance(parser, builder,
                             debug_info_create(parser->debug_pool, builder->name, origins, builder->origins->len));
    return true;
}

/* Begins a declaration. Sets `symbol` to the symbol for the id in `map`, or else for `default_id`,
 * which may be null. */
static bool declare_id(struct scene_parser *parser, struct appearance_builder *builder,
                       const struct document_value *map, const char *default_id, struct id_symbol **symbol,
                       GError **error)
{
    const struct document_value *id = document_value_lookup(map, "id");
    const char *text = default_id;
    *symbol = nullptr;
    if (map->kind != VALUE_MAP)
        return error_set_at(error, map->location, "%s must be a map of vars, such as {icon: crate}",
                            builder->scope == SCOPE_ATOM ? "an atom" : "an overlay, underlay or image");
    if (id && !value_parse_nonempty_text(id, "an id", &text, error))
        return false;
    if (!text)
        return true;
    *symbol = scene_ids_get_symbol(parser, text, !builder->owner);
    builder->name = (*symbol)->id;
    return scene_ids_acquire(parser, *symbol, id ? id->location : map->location, error);
}

/* A layer that contains no id and no atom is identical wherever a YAML alias uses it, so it is
 * parsed once. */
static bool parse_layer(struct scene_parser *parser, struct appearance_builder *builder,
                        const struct document_value *map, struct appearance_ref *ref, GError **error)
{
    const bool is_cacheable = map->kind == VALUE_MAP && map->count > 0;
    const struct appearance_ref *cached = is_cacheable ? g_hash_table_lookup(parser->alias_cache, map->items) : nullptr;
    if (cached) {
        *ref = *cached;
        return true;
    }
    const size_t declaration_count = parser->declaration_count;
    struct id_symbol *symbol;
    if (!declare_id(parser, builder, map, nullptr, &symbol, error))
        return false;
    if (symbol) {
        parser->declaration_count++;
        id_symbol_set_owner(symbol, builder->owner_slot);
    }
    if (!parse_appearance(parser, builder, map, ref, error))
        return false;
    if (symbol && parser->in_event && symbol->placeholder == NO_ATOM)
        scene_ids_set_placeholder(parser, symbol, *ref, ATOM_STATUS_NOT_SPAWNED);
    if (is_cacheable && declaration_count == parser->declaration_count)
        g_hash_table_insert(parser->alias_cache, (void *)(uintptr_t)map->items, g_memdup2(ref, sizeof *ref));
    return true;
}

static bool parse_layers(struct scene_parser *parser, struct appearance_builder *owner, enum child_list list,
                         struct value_span entries, GError **error)
{
    g_autofree const struct appearance **appearances = g_new(const struct appearance *, entries.count);
    owner->layer_debug_infos[list] = g_ptr_array_sized_new(entries.count);
    for (uint32_t i = 0; i < entries.count; i++) {
        g_auto(scoped_builder) builder = create_child_builder(owner, list, i);
        struct appearance_ref ref;
        if (!parse_layer(parser, &builder, &entries.items[i], &ref, error))
            return false;
        appearances[i] = ref.appearance;
        g_ptr_array_add(owner->layer_debug_infos[list], (void *)(uintptr_t)ref.debug_info);
    }
    *(list == CHILD_UNDERLAYS ? &owner->appearance.underlays : &owner->appearance.overlays) =
        appearance_list_intern(parser->source->pool, appearances, entries.count);
    return true;
}

/* Appends to `out` the path to `builder` from its nearest named ancestor. Returns the unnamed atom
 * at which that path starts, or NO_ATOM. */
static atom_id append_child_path(const struct appearance_builder *builder, GString *out)
{
    const struct appearance_builder *owner = builder->owner;
    atom_id prefix = NO_ATOM;
    g_assert(owner); /* a top-level appearance always has a name */
    if (owner->name)
        g_string_append(out, owner->name);
    else
        prefix = owner->is_atom ? owner->owner_slot : append_child_path(owner, out);
    g_string_append_printf(out, ":%s%u", child_list_get_name(builder->list), builder->index + 1);
    return prefix;
}

static atom_id add_unnamed_slot(struct scene_parser *parser, const struct appearance_builder *builder,
                                struct source_location location)
{
    g_autoptr(GString) child_path = g_string_new(nullptr);
    const atom_id prefix = append_child_path(builder, child_path);
    const char *name = intern_string(parser->source->pool, child_path->str);
    /* Across full frames, inline atoms at the same path are the same atom. */
    const uintptr_t key_fields[] = {(uintptr_t)name, prefix};
    const void *key = parser->replaced ? intern_bytes(parser->source->pool, key_fields, sizeof key_fields) : nullptr;
    void *existing_slot;
    if (key && g_hash_table_lookup_extended(parser->unnamed_slots, key, nullptr, &existing_slot))
        return GPOINTER_TO_UINT(existing_slot);
    const atom_id slot = scene_parser_add_slot(parser, SLOT_INLINE, name, location);
    scene_symbols_get_slot(parser->symbols, slot)->prefix = prefix;
    if (key)
        g_hash_table_insert(parser->unnamed_slots, (void *)(uintptr_t)key, GUINT_TO_POINTER(slot));
    return slot;
}

/* An inline atom is never a root, so a position would be misleading. */
static void discard_inline_position(const struct scene_parser *parser, struct appearance_builder *builder,
                                    struct source_location location)
{
    if (scene_symbols_get_slot(parser->symbols, builder->owner_slot)->kind != SLOT_INLINE ||
        builder->atom.status != ATOM_STATUS_PLACED)
        return;
    builder->atom.status = ATOM_STATUS_NO_LOCATION;
    warnings_add_problem(parser->source->warnings, LOAD_BAD_VALUE, "position", location,
                         "inline visual contents have their owner's position; offset them with pixel_x "
                         "and pixel_y, or move this one to `atoms` and reference it by id");
}

static struct sim_event make_put_change(const struct scene_parser *parser, const struct appearance_builder *builder)
{
    const bool *is_tiled = builder->is_tiled;
    return (struct sim_event){.kind = SIM_EVENT_SET_ATOM,
                              .slot = builder->owner_slot,
                              .is_tile_coordinate = {is_tiled[0], is_tiled[1]},
                              .tile_settings = is_tiled[0] || is_tiled[1] ? parser->tiling : nullptr,
                              .atom = builder->atom};
}

/* `default_id` is the id for a root that has none. */
static bool parse_atom(struct scene_parser *parser, struct appearance_builder *builder,
                       const struct document_value *map, const char *default_id, GError **error)
{
    const atom_id parent_slot = builder->owner_slot;
    struct id_symbol *symbol;
    struct appearance_ref ref;
    if (parser->atoms->len >= LIMIT_SPRITES)
        return error_set_code(error, ERROR_LIMIT_EXCEEDED, map->location, "more than %d atoms in one scene",
                              LIMIT_SPRITES);
    if (!declare_id(parser, builder, map, default_id, &symbol, error))
        return false;
    builder->owner_slot =
        symbol ? scene_ids_assign_slot(parser, symbol, builder->owner ? SLOT_INLINE : SLOT_ROOT, map->location)
               : add_unnamed_slot(parser, builder, map->location);
    scene_symbols_get_slot(parser->symbols, builder->owner_slot)->parent_slot = parent_slot;
    scene_symbols_get_slot(parser->symbols, builder->owner_slot)->depth = builder->depth;
    parser->declaration_count++;
    if (!atom_is_absent(scene_parser_get_atom(parser, builder->owner_slot)))
        builder->previous = scene_parser_get_atom(parser, builder->owner_slot)->appearance;
    if (!parse_appearance(parser, builder, map, &ref, error))
        return false;
    discard_inline_position(parser, builder, map->location);
    builder->atom.appearance = ref.appearance;
    builder->atom.debug_info = ref.debug_info;
    scene_parser_put_atom(parser, make_put_change(parser, builder), !builder->owner);
    return true;
}

static bool parse_child_atom(struct scene_parser *parser, struct appearance_builder *builder,
                             const struct document_value *entry, GError **error)
{
    const char *id;
    if (builder->list == CHILD_IMAGES || entry->kind == VALUE_MAP)
        return parse_atom(parser, builder, entry, nullptr, error);
    if (!value_parse_nonempty_text(entry, "an id in vis_contents", &id, error))
        return false;
    builder->owner_slot = scene_ids_resolve_reference(parser, id, entry->location);
    return true;
}

static bool parse_child_atoms(struct scene_parser *parser, struct appearance_builder *owner, enum child_list list,
                              struct value_span entries, GError **error)
{
    g_autofree atom_id *slots = g_new(atom_id, entries.count);
    for (uint32_t i = 0; i < entries.count; i++) {
        g_auto(scoped_builder) builder = create_child_builder(owner, list, i);
        if (!parse_child_atom(parser, &builder, &entries.items[i], error))
            return false;
        slots[i] = builder.owner_slot;
    }
    *(list == CHILD_IMAGES ? &owner->appearance.images : &owner->appearance.vis_contents) =
        atom_list_intern(parser->source->pool, slots, entries.count);
    return true;
}

static bool parse_children(struct scene_parser *parser, struct appearance_builder *owner, enum child_list list,
                           const struct document_value *value, GError **error)
{
    if (!owner->owner || owner->is_atom) {
        scene_symbols_get_slot(parser->symbols, owner->owner_slot)->location = value->location;
        limit_checker_mark_dirty(parser->limit_checker, owner->owner_slot);
    }
    return (list <= CHILD_OVERLAYS ? parse_layers : parse_child_atoms)(parser, owner, list, value_to_span(value),
                                                                       error);
}

static bool is_list_var(enum var var)
{
    return var >= VAR_UNDERLAYS && var <= VAR_VIS_CONTENTS;
}

/* Returns an alpha that may have been meant as a fraction of 1, as interned text, or else null. Two
 * significant digits bound the number of distinct debug infos that a fade creates. */
static const char *format_fractional_alpha(const struct scene_parser *parser, const struct document_value *value)
{
    double alpha = 0;
    if (!value_parser_read_number(&(struct value_parser){.field_name = "alpha"}, value, &alpha) || alpha <= 0 ||
        alpha > 1 || (alpha == 1 && settings_has_byond_rules(&parser->settings)))
        return nullptr;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return intern_string(parser->source->pool, g_ascii_formatd(text, sizeof text, "%.2g", alpha));
}

/* Returns the constant's name for a layer or plane, which is more informative than its number, or
 * null. */
static const char *get_constant_name(const struct scene_parser *parser, enum var var,
                                     const struct document_value *value)
{
    if (var == VAR_ALPHA)
        return format_fractional_alpha(parser, value);
    const bool is_named = (var == VAR_LAYER || var == VAR_PLANE) && value->kind != VALUE_NULL && value->text &&
                          g_ascii_isalpha(value->text[0]);
    return is_named ? intern_string(parser->source->pool, value->text) : nullptr;
}

/* The atom is off the screen either way, unless the camera is reported as a load problem. */
static void warn_if_clamped(struct scene_parser *parser, const struct atom *atom, struct source_location location)
{
    if (parser->has_clamped_position || (ABS(atom->x) < INT32_MAX && ABS(atom->y) < INT32_MAX))
        return;
    parser->has_clamped_position = true;
    warnings_add(parser->source->warnings, "clamped positions", location,
                 "this position, and any other outside -%d to %d, is clamped to that range", MAX_DIMENSION,
                 MAX_DIMENSION);
}

/* Handles the form {rect: [...], origin: TEXT} of `clip`, by replacing `value` and updating `origin`. */
static bool unwrap_clip(const struct scene_parser *parser, const struct document_value **value, struct origin *origin,
                        GError **error)
{
    static const char *const keys[] = {"rect", "origin", nullptr};
    const struct document_value *map = *value;
    if (!document_value_check_keys(map, keys, "clip", error))
        return false;
    *value = document_value_lookup(map, "rect");
    if (!*value)
        return error_set_at(error, map->location, "clip needs rect: [min x, min y, max x, max y]");
    if (!value_find_non_null(map, "origin"))
        return true;
    origin->kind = ORIGIN_CUSTOM;
    return scene_parser_parse_origin_key(parser, map, &origin->detail, error);
}

static void warn_if_fractional_color(struct scene_parser *parser, const struct document_value *value)
{
    const struct value_parser quiet_parser = {.field_name = "color"};
    double max_component = 0;
    if (parser->has_fractional_color || !value_parser_is_rgba_list(&quiet_parser, value))
        return;
    for (uint32_t i = 0; i < value->count; i++) {
        double component = 0;
        value_parser_read_number(&quiet_parser, &value->items[i], &component);
        max_component = MAX(max_component, component);
    }
    parser->has_fractional_color = max_component > 0 && max_component <= 1;
    if (parser->has_fractional_color)
        warnings_add(parser->source->warnings, "fractional colors", value->location,
                     "this color is almost black, because its components run from 0 to 255, not from 0 to 1");
}

static bool parse_var(struct scene_parser *parser, struct appearance_builder *builder, enum var var,
                      const struct document_value *key, const struct document_value *value, GError **error)
{
    struct origin origin = scene_parser_make_origin(parser, key->location, builder->origin_override);
    origin.constant = get_constant_name(parser, var, value);
    if (parser->sink.receive && parser->in_event && (var == VAR_X || var == VAR_Y))
        scene_parser_defer_origin(&origin);
    if (var == VAR_CLIP && value->kind == VALUE_MAP && !unwrap_clip(parser, &value, &origin, error))
        return false;
    if (var == VAR_COLOR)
        warn_if_fractional_color(parser, value);
    if (is_list_var(var)) {
        add_origin(builder, var, &origin);
        return parse_children(parser, builder, (enum child_list)(var - VAR_UNDERLAYS), value, error);
    }
    const struct var_target target = {&builder->appearance, builder->scope == SCOPE_ATOM ? &builder->atom : nullptr,
                                      &parser->settings};
    struct var_set changed = {};
    if (!scene_parser_assign_var(parser, &target, var, value, &changed, error))
        return false;
    for (enum var changed_var = 0; (changed_var = var_set_find_next(&changed, changed_var)) < VAR_COUNT; changed_var++)
        add_origin(builder, changed_var, &origin);
    if (var == VAR_TILE)
        builder->is_tiled[0] = builder->is_tiled[1] = value->kind != VALUE_NULL;
    else if (var == VAR_X || var == VAR_Y)
        builder->is_tiled[var == VAR_Y] = false;
    if (var == VAR_X || var == VAR_Y || var == VAR_TILE)
        warn_if_clamped(parser, &builder->atom, value->location);
    return true;
}

/* In BYOND the later of `alpha` and a color's alpha part wins. The key order of a JSON encoder is
 * arbitrary, so under the generic rules they are multiplied. `map` has both keys. */
static bool multiply_alphas(struct scene_parser *parser, struct appearance_builder *builder,
                            const struct document_value *map, GError **error)
{
    const struct color *color = builder->appearance.color;
    if (settings_has_byond_rules(&parser->settings) || !color || !color->text)
        return true;
    const struct document_value text = {.kind = VALUE_TEXT, .text = color->text};
    const struct document_value *alpha = document_value_lookup(map, "alpha");
    uint32_t pixel = COLOR_WHITE;
    if (!value_parser_read_color(&(struct value_parser){.field_name = "color", .error = error}, &text, &pixel,
                                 nullptr) ||
        !parse_var(parser, builder, VAR_ALPHA, value_get_item_key(map, alpha), alpha, error))
        return false;
    builder->appearance.alpha = (builder->appearance.alpha * (int32_t)color_get_alpha(pixel) + 127) / 255;
    return true;
}

static bool parse_keys(struct scene_parser *parser, struct appearance_builder *builder,
                       const struct document_value *map, GError **error)
{
    struct var_set seen = {};
    if (!scene_parser_parse_origin_key(parser, map, &builder->origin_override, error))
        return false;
    for (uint32_t i = 0; i < map->count; i++) {
        const struct document_value *key = &map->keys[i];
        enum var var;
        if (value_key_equals(key, "id") || value_key_equals(key, "origin") || value_key_equals(key, "type")) {
            if (document_value_lookup(map, key->text) != &map->items[i])
                return error_set_at(error, key->location, "the key \"%s\" is repeated", key->text);
        } else if (builder->is_atom && value_key_equals(key, EXPORTED_STATE_KEY)) {
            /* Existing scenes may repeat this key in a different case, and must still open. */
            if (document_value_lookup(map, key->text) != &map->items[i])
                warnings_add(parser->source->warnings, "repeated keys", key->location,
                             "the key \"%s\" is repeated, and both are read", key->text);
            if (!exported_state_parse(&map->items[i], &builder->atom, error))
                return false;
        } else if (!scene_parser_resolve_var(builder->scope, key, &seen, &var, error) ||
                   !parse_var(parser, builder, var, key, &map->items[i], error)) {
            return false;
        }
    }
    return !var_set_contains(&seen, VAR_ALPHA) || !var_set_contains(&seen, VAR_COLOR) ||
           multiply_alphas(parser, builder, map, error);
}

bool scene_parse_root(struct scene_parser *parser, const struct document_value *map, struct declared_root *root,
                      GError **error)
{
    g_auto(scoped_builder) builder = {
        .owner_slot = NO_ATOM,
        .is_atom = true,
        .scope = SCOPE_ATOM,
        .appearance = appearance_make_default(OBJ_LAYER),
        .atom = atom_make_default(nullptr),
    };
    char id[sizeof "atom" + 10];
    builder.atom.number = parser->root_count++;
    const bool has_id = document_value_lookup(map, "id") != nullptr;
    if (!has_id)
        g_snprintf(id, sizeof id, "atom%d", parser->root_count);
    if (!parse_atom(parser, &builder, map, has_id ? nullptr : id, error))
        return false;
    *root = (struct declared_root){builder.name, make_put_change(parser, &builder),
                                   var_set_contains(&builder.assigned_vars, VAR_NUMBER)};
    return true;
}

/* In a full frame, an id alone redeclares its atom unchanged. */
static bool redeclare_root(struct scene_parser *parser, const struct document_value *id, GError **error)
{
    struct id_symbol *symbol = scene_symbols_find(parser->symbols, id->text);
    if (!symbol || symbol->atom == NO_ATOM ||
        scene_symbols_get_slot(parser->symbols, symbol->atom)->kind != SLOT_ROOT ||
        atom_is_absent(scene_parser_get_atom(parser, symbol->atom)))
        return error_set_at(error, id->location,
                            "\"%s\" is not an atom of the previous frame, so it needs a map of vars", id->text);
    if (!scene_ids_acquire(parser, symbol, id->location, error))
        return false;
    parser->root_count++;
    scene_symbols_get_slot(parser->symbols, symbol->atom)->full_frame_serial = parser->full_frame_serial;
    g_array_append_val(parser->roots, symbol->atom);
    scene_parser_commit_change(parser, (struct sim_event){.kind = SIM_EVENT_SET_VARS,
                                                          .slot = symbol->atom,
                                                          .atom = *scene_parser_get_atom(parser, symbol->atom)});
    return true;
}

bool scene_parse_roots(struct scene_parser *parser, const struct document_value *list, GError **error)
{
    const struct value_span entries = value_to_span(list);
    struct declared_root root;
    for (uint32_t i = 0; i < entries.count; i++)
        if (parser->replaced && entries.items[i].kind == VALUE_TEXT
                ? !redeclare_root(parser, &entries.items[i], error)
                : !scene_parse_root(parser, &entries.items[i], &root, error))
            return false;
    return true;
}

/* Releases the ids in all the replaced lists first, so that an id can move between them. */
static bool prepare_lists(struct scene_parser *parser, const struct appearance_builder *builder,
                          struct appearance_ref old, const struct document_value *map, GError **error)
{
    int64_t total = 0;
    for (enum child_list list = CHILD_UNDERLAYS; list <= CHILD_VIS_CONTENTS; list++) {
        const struct document_value *value = document_value_lookup(map, var_get_name((enum var)(VAR_UNDERLAYS + list)));
        if (!limit_checker_check_values(parser->limit_checker, value, builder->depth + 1, &total, error))
            return false;
        if (value)
            scene_ids_release_list(parser, builder->owner_slot, old, list);
    }
    return true;
}

static const struct debug_info *merge_origins(const struct scene_parser *parser,
                                              const struct appearance_builder *builder,
                                              const struct debug_info *debug_info)
{
    for (guint i = 0; builder->origins && i < builder->origins->len; i++) {
        const struct var_origin *entry = &g_array_index(builder->origins, struct var_origin, i);
        struct var_set vars = {};
        var_set_add(&vars, (enum var)entry->var);
        debug_info = debug_info_set_origin(parser->debug_pool, debug_info, &vars, &entry->origin);
    }
    return debug_info;
}

bool scene_parse_set_vars(struct scene_parser *parser, const struct appearance_path *path, const char *name,
                          const struct document_value *map, GError **error)
{
    const struct document_value *id = document_value_lookup(map, "id");
    if (id)
        return error_set_at(error, value_get_item_key(map, id)->location, "an id cannot be changed");
    const struct document_value *type = document_value_lookup(map, "type");
    if (type)
        return error_set_at(error, value_get_item_key(map, type)->location, "a type cannot be changed");
    struct appearance_ref old;
    appearance_path_resolve(path, scene_parser_get_atom(parser, path->atom), &old.appearance, &old.debug_info);
    g_auto(scoped_builder) builder = {
        .name = name,
        .owner_slot = path->atom,
        .depth = scene_symbols_get_slot(parser->symbols, path->atom)->depth + path->depth,
        .scope = path->depth == 0 ? SCOPE_ATOM : SCOPE_APPEARANCE,
        .previous = old.appearance,
        .appearance = *old.appearance,
        .atom = *scene_parser_get_atom(parser, path->atom),
    };
    if (!prepare_lists(parser, &builder, old, map, error) || !parse_keys(parser, &builder, map, error))
        return false;
    discard_inline_position(parser, &builder, map->location);
    const struct appearance_ref ref =
        finish_appearance(parser, &builder, merge_origins(parser, &builder, old.debug_info));
    appearance_path_replace(parser->source->pool, path, &builder.atom, ref.appearance, ref.debug_info);
    struct sim_event change = make_put_change(parser, &builder);
    change.kind = SIM_EVENT_SET_VARS;
    change.vars = builder.assigned_vars;
    scene_parser_commit_change(parser, change);
    return true;
}
