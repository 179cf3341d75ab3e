#include "engine/source/scene/scene_parser.h"

#include "engine/base/spelling_match.h"
#include "engine/source/agi/scene_import.h"
#include "engine/source/field_values.h"
#include "engine/source/scene/limit_checker.h"
#include "engine/world/inline_icon.h"

struct scene_parser *scene_parser_create(struct source *source, struct scene_symbols *symbols, struct sim *sim)
{
    g_autofree char *file = g_path_get_basename(source->path);
    struct scene_parser *parser = g_new(struct scene_parser, 1);
    *parser = (struct scene_parser){
        .source = source,
        .symbols = symbols,
        .sim = sim,
        .debug_pool = symbols->feed_pool ? symbols->feed_pool : source->pool,
        .recycled_slot = NO_ATOM,
        .file_name = intern_string(source->pool, file),
        .atoms = g_array_new(FALSE, FALSE, sizeof(struct atom)),
        .settings = settings_make_default(),
        .unresolved_ids = g_array_new(FALSE, FALSE, sizeof(struct unresolved_id)),
        .roots = g_array_new(FALSE, FALSE, sizeof(atom_id)),
        .unnamed_slots = g_hash_table_new(nullptr, nullptr),
        .alias_cache = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free),
    };
    parser->world = (struct scene_world){symbols, parser->atoms, .by_id_only = true};
    scene_parser_update_tiling(parser);
    parser->limit_checker = limit_checker_create(&parser->world);
    return parser;
}

void scene_parser_destroy(struct scene_parser *parser)
{
    limit_checker_destroy(parser->limit_checker);
    g_hash_table_unref(parser->unnamed_slots);
    g_array_unref(parser->roots);
    g_queue_clear(&parser->deleted_roots);
    g_hash_table_unref(parser->alias_cache);
    g_array_unref(parser->unresolved_ids);
    g_array_unref(parser->atoms);
    g_free(parser);
}

void scene_parser_update_tiling(struct scene_parser *parser)
{
    const struct settings *settings = &parser->settings;
    const struct settings tiling = {.screen = {.height = settings->screen.height, .anchor = settings->screen.anchor},
                                    .map.icon_size = {settings->map.icon_size[0], settings->map.icon_size[1]}};
    parser->tiling = intern_bytes(parser->source->pool, &tiling, sizeof tiling);
}

atom_id scene_parser_add_slot(struct scene_parser *parser, enum atom_slot_kind kind, const char *name,
                              struct source_location location)
{
    const struct atom_slot_info slot = {kind, NO_ATOM, name, location, .parent_slot = NO_ATOM};
    const struct appearance blank = appearance_make_default(OBJ_LAYER);
    struct atom atom = atom_make_default(appearance_intern(parser->source->pool, &blank));
    atom.status = ATOM_STATUS_NOT_SPAWNED;
    g_array_append_val(parser->symbols->slots, slot);
    g_array_append_val(parser->atoms, atom);
    return parser->atoms->len - 1;
}

void scene_parser_commit_change(struct scene_parser *parser, struct sim_event change)
{
    change.frame = parser->frame;
    if (parser->sink.receive)
        parser->sink.receive(parser->sink.context, &change);
    else
        sim_add_event(parser->sim, &change);
    if (change.kind == SIM_EVENT_SET_SETTINGS)
        return;
    struct atom *atom = scene_parser_get_atom(parser, change.slot);
    struct atom_slot_info *slot = scene_symbols_get_slot(parser->symbols, change.slot);
    sim_event_apply(&change, atom);
    parser->symbols->has_screen_loc |= atom->appearance && atom->appearance->screen_loc;
    if (change.kind == SIM_EVENT_SET_ATOM)
        slot->first_killable_frame = 0;
    if (!slot->first_killable_frame && atom->windows & 1 << WINDOW_KILL)
        slot->first_killable_frame = MAX(parser->frame, 1);
}

void scene_parser_put_atom(struct scene_parser *parser, struct sim_event put_change, bool is_root)
{
    const struct atom *old = scene_parser_get_atom(parser, put_change.slot);
    struct atom_slot_info *slot = scene_symbols_get_slot(parser->symbols, put_change.slot);
    const bool is_redeclared = parser->replaced && !atom_is_absent(old);
    slot->full_frame_serial = parser->full_frame_serial;
    if (is_root)
        g_array_append_val(parser->roots, put_change.slot);
    if (is_redeclared)
        g_array_append_vals(parser->replaced,
                            &(struct replaced_atom){put_change.slot, old->appearance, old->debug_info}, 1);
    if (is_redeclared && put_change.atom.appearance->glide_size > 0 && !slot->first_killable_frame) {
        put_change.kind = SIM_EVENT_SET_VARS;
        var_set_add(&put_change.vars, VAR_X);
        var_set_add(&put_change.vars, VAR_Y);
        var_set_add(&put_change.vars, VAR_VELOCITY);
    }
    scene_parser_commit_change(parser, put_change);
}

void scene_parser_defer_origin(struct origin *origin)
{
    origin->location.line = origin->location.column = 0;
    origin->frame = ORIGIN_DEFERRED;
}

struct origin scene_parser_make_origin(const struct scene_parser *parser, struct source_location location,
                                       const char *origin_override)
{
    const enum origin_kind kind = parser->in_event ? ORIGIN_EVENT : ORIGIN_FILE;
    struct origin origin = {
        .location = {parser->file_name, location.line, location.column},
        .detail = origin_override,
        .kind = origin_override ? ORIGIN_CUSTOM : kind,
        .frame = parser->frame,
    };
    if (parser->defers_origins)
        scene_parser_defer_origin(&origin);
    return origin;
}

bool scene_parser_parse_origin_key(const struct scene_parser *parser, const struct document_value *map,
                                   const char **origin_override, GError **error)
{
    const struct document_value *origin = value_find_non_null(map, "origin");
    const char *text = parser->origin_override;
    if (origin && !value_parse_nonempty_text(origin, "origin", &text, error))
        return false;
    *origin_override = intern_string(parser->source->pool, text);
    return true;
}

bool scene_parser_assign_var(const struct scene_parser *parser, const struct var_target *target, enum var var,
                             const struct document_value *value, struct var_set *changed_vars, GError **error)
{
    const struct var_context *context = &parser->source->world.vars;
    if (!context->is_lenient)
        return var_assign(context, target, var, value, changed_vars, error);
    g_autoptr(GError) value_error = nullptr;
    if (!var_assign(context, target, var, value, changed_vars, &value_error))
        warnings_add_problem(parser->source->warnings, LOAD_BAD_VALUE, var_get_name(var), NO_LOCATION, "%s",
                             value_error->message);
    return true;
}

static bool report_unknown_key(enum var_scope scope, const struct document_value *key, GError **error)
{
    const char *section = var_scope_get_name(scope);
    if (scope == SCOPE_APPEARANCE && var_find(SCOPE_ATOM, key->text) != VAR_NONE)
        return error_set_at(error, key->location,
                            "only an atom has \"%s\"; an underlay, overlay or image follows its owner, "
                            "offset by pixel_x and pixel_y",
                            key->text);
    struct spelling_match spelling = {.word = key->text, .should_find_closest = true};
    for (enum var var = 0; var < VAR_COUNT; var++)
        if (var_find(scope, var_get_name(var)) == var)
            spelling_match_add_candidate(&spelling, var_get_name(var));
    if (!section) {
        spelling_match_add_candidate(&spelling, "id");
        spelling_match_add_candidate(&spelling, "origin");
        spelling_match_add_candidate(&spelling, "type");
    }
    return error_set_at(error, key->location,
                        spelling.best ? "unknown key \"%s\"%s%s; did you mean \"%s\"?"
                                      : "unknown key \"%s\"%s%s; the nearest known key is \"%s\"",
                        key->text, section ? " in " : "", section ? section : "", spelling.closest);
}

bool scene_parser_resolve_var(enum var_scope scope, const struct document_value *key, struct var_set *seen,
                              enum var *var, GError **error)
{
    *var = var_find(scope, key->text);
    if (*var == VAR_NONE)
        return report_unknown_key(scope, key, error);
    if (var_set_contains(seen, *var))
        return error_set_at(error, key->location, "the key \"%s\" is repeated", key->text);
    var_set_add(seen, *var);
    return true;
}

static const struct document_value *find_agi_view(const struct document_value *icon)
{
    return icon->kind == VALUE_MAP ? document_value_lookup(icon, "agi") : nullptr;
}

static struct icon *parse_icon(const struct source *source, const char *name, const struct document_value *map,
                               GError **error)
{
    static const char *const keys[] = {"agi", nullptr};
    const struct document_value *view = find_agi_view(map);
    if (!view)
        return inline_icon_draw(name, map);
    return document_value_check_keys(map, keys, "an icon from an AGI game", error)
               ? agi_import_icon(source, view, name, error)
               : nullptr;
}

bool scene_parse_icons(struct source *source, const struct document_value *map, GError **error)
{
    if (map && !value_check_is_map(map, "icons", error))
        return false;
    for (uint32_t i = 0; map && i < map->count; i++)
        if (!find_agi_view(&map->items[i]) && !inline_icon_check(source->icons, &map->items[i], error))
            return false;
    for (uint32_t i = 0; map && i < map->count; i++) {
        struct icon *icon = parse_icon(source, map->keys[i].text, &map->items[i], error);
        if (!icon)
            return false;
        icon_cache_insert(source->icons, icon, true);
    }
    return true;
}
