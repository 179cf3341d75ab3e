#include "engine/source/scene/event_parser.h"

#include "engine/source/field_values.h"
#include "engine/source/scene/animation_events.h"
#include "engine/source/scene/atom_parser.h"
#include "engine/source/scene/limit_checker.h"
#include "engine/source/scene/scene_ids.h"
#include "engine/source/scene/settings_parser.h"

#include <string.h>

struct scene_event {
    int frame;
    const struct document_value *map;
};

/* Finds a child that has no id of its own, such as `hero:overlay2`. */
static bool locate_child(struct scene_parser *parser, const struct document_value *id, struct appearance_path *path,
                         GError **error)
{
    const struct world current_world = {.ops = &scene_world_ops, .context = &parser->world};
    g_autoptr(GError) lookup_error = nullptr;
    if (!world_find_sprite(&current_world, id->text, path, &lookup_error))
        return error_set_at(error, id->location, "at frame %d, %s", parser->frame, lookup_error->message);
    return path->component == COMPONENT_ALL ||
           error_set_at(error, id->location, "\"%s\" is a part of an appearance; specify the top-level id", id->text);
}

/* Sets `path->atom` to NO_ATOM if nothing has `id` in the current frame. */
static bool locate_id(struct scene_parser *parser, const struct document_value *id, struct appearance_path *path,
                      GError **error)
{
    const char *text;
    if (!value_parse_nonempty_text(id, "an id", &text, error))
        return false;
    const struct id_symbol *symbol = scene_symbols_find(parser->symbols, text);
    bool is_found = symbol && scene_world_locate_id(&parser->world, symbol, symbol->owner, path);
    if (!symbol && strchr(text, ':')) {
        if (!locate_child(parser, id, path, error))
            return false;
        is_found = true;
    }
    if (!is_found || atom_is_absent(scene_parser_get_atom(parser, path->atom))) {
        scene_ids_add_unresolved(parser, text, id->location);
        path->atom = NO_ATOM;
    }
    return true;
}

/* Runs after the new atoms are parsed, so that a redeclared id is never released. */
static void remove_undeclared_atoms(struct scene_parser *parser, const GArray *old_roots)
{
    for (guint i = 0; i < parser->replaced->len; i++) {
        const struct replaced_atom old = g_array_index(parser->replaced, struct replaced_atom, i);
        for (enum child_list list = CHILD_UNDERLAYS; list <= CHILD_VIS_CONTENTS; list++)
            scene_ids_release_list(parser, old.slot, (struct appearance_ref){old.appearance, old.debug_info}, list);
    }
    for (guint i = 0; i < old_roots->len; i++) {
        const atom_id slot = g_array_index(old_roots, atom_id, i);
        if (!scene_parser_is_redeclared(parser, scene_symbols_get_slot(parser->symbols, slot)->full_frame_serial) &&
            !atom_is_absent(scene_parser_get_atom(parser, slot)))
            scene_ids_delete_atom(parser, slot);
    }
    /* A draw into a render target ends as any other draw does. */
    for (atom_id slot = 0; parser->source->world.traits.has_draw_calls && slot < parser->atoms->len; slot++) {
        const struct atom_slot_info *info = scene_symbols_get_slot(parser->symbols, slot);
        if (info->kind == SLOT_INLINE && !scene_parser_is_redeclared(parser, info->full_frame_serial) &&
            !atom_is_absent(scene_parser_get_atom(parser, slot)))
            scene_ids_delete_atom(parser, slot);
    }
}

/* A full frame replaces all atoms with those in `list`. An atom with an unchanged id retains its
 * identity. */
static bool parse_full_frame(struct scene_parser *parser, const struct document_value *list, GError **error)
{
    g_autoptr(GArray) old_roots = parser->roots;
    g_autoptr(GArray) replaced = g_array_new(FALSE, FALSE, sizeof(struct replaced_atom));
    parser->roots = g_array_new(FALSE, FALSE, sizeof(atom_id));
    parser->replaced = replaced;
    parser->full_frame_serial++;
    parser->root_count = 0;
    parser->defers_origins = true;
    const bool succeeded = parser->deferred_roots.parse
                               ? parser->deferred_roots.parse(parser->deferred_roots.context, error)
                               : scene_parse_roots(parser, list, error);
    parser->defers_origins = false;
    if (succeeded)
        remove_undeclared_atoms(parser, old_roots);
    parser->replaced = nullptr;
    return succeeded;
}

static bool parse_set_entry(struct scene_parser *parser, const struct document_value *key,
                            const struct document_value *value, GError **error)
{
    if (scene_is_section_key(key) &&
        (!scene_symbols_find(parser->symbols, key->text) || scene_is_section_value(key, value)))
        return scene_parse_section(parser, key, value, error);
    struct appearance_path path;
    if (!value_check_is_map(value, "the value set on an id", error) || !locate_id(parser, key, &path, error))
        return false;
    return path.atom == NO_ATOM || scene_parse_set_vars(parser, &path, key->text, value, error);
}

static bool parse_set(struct scene_parser *parser, const struct document_value *map, GError **error)
{
    if (!value_check_is_map(map, "set", error))
        return false;
    for (uint32_t i = 0; i < map->count; i++)
        if (!parse_set_entry(parser, &map->keys[i], &map->items[i], error))
            return false;
    return true;
}

static struct appearance_ref remove_layer(struct intern_pool *pool, struct appearance_ref owner,
                                          struct appearance_path_step step)
{
    const struct appearance_list *layers = appearance_get_layer_list(owner.appearance, step.list);
    const uint32_t count = layers->count - 1;
    g_autofree const struct appearance **appearances = g_new(const struct appearance *, count);
    g_autofree const struct debug_info **debug_infos = g_new(const struct debug_info *, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t source_index = i + (i >= step.index);
        appearances[i] = layers->items[source_index];
        debug_infos[i] = debug_info_get_child(owner.debug_info, step.list, source_index);
    }
    struct appearance appearance = *owner.appearance;
    *(step.list == CHILD_UNDERLAYS ? &appearance.underlays : &appearance.overlays) =
        appearance_list_intern(pool, appearances, count);
    return (struct appearance_ref){appearance_intern(pool, &appearance),
                                   debug_info_set_children(pool, owner.debug_info, step.list, debug_infos, count)};
}

static void delete_layer(struct scene_parser *parser, struct appearance_path *path)
{
    struct atom atom = *scene_parser_get_atom(parser, path->atom);
    struct appearance_ref ref;
    appearance_path_resolve(path, &atom, &ref.appearance, &ref.debug_info);
    scene_ids_release_overlay(parser, path->atom, ref);
    const struct appearance_path_step last_step = path->steps[--path->depth];
    appearance_path_resolve(path, &atom, &ref.appearance, &ref.debug_info);
    ref = remove_layer(parser->source->pool, ref, last_step);
    appearance_path_replace(parser->source->pool, path, &atom, ref.appearance, ref.debug_info);
    scene_parser_commit_change(parser,
                               (struct sim_event){.kind = SIM_EVENT_SET_VARS, .slot = path->atom, .atom = atom});
}

static bool parse_delete(struct scene_parser *parser, const struct document_value *list, GError **error)
{
    const struct value_span ids = value_to_span(list);
    for (uint32_t i = 0; i < ids.count; i++) {
        struct appearance_path path;
        if (!locate_id(parser, &ids.items[i], &path, error))
            return false;
        if (path.atom == NO_ATOM)
            continue;
        if (path.depth > 0)
            delete_layer(parser, &path);
        else
            scene_ids_delete_atom(parser, path.atom);
    }
    return true;
}

typedef bool call_parser(struct scene_parser *parser, const struct appearance_path *path,
                         const struct document_value *map, GError **error);

/* An atom whose id is `viewer` takes precedence over the settings. */
static bool is_viewer_id(const struct scene_parser *parser, const struct document_value *id)
{
    return id->text && var_scope_from_name(id->text) == SCOPE_VIEWER && !scene_symbols_find(parser->symbols, id->text);
}

/* Parses one call or a list of calls, each applied to the appearance that its `id` names. */
static bool parse_calls(struct scene_parser *parser, const struct document_value *list, const char *description,
                        call_parser *parse_call, GError **error)
{
    const struct value_span calls = value_to_span(list);
    for (uint32_t i = 0; i < calls.count; i++) {
        const struct document_value *call = &calls.items[i];
        const struct document_value *id = call->kind == VALUE_MAP ? document_value_lookup(call, "id") : nullptr;
        struct appearance_path path;
        if (!id)
            return error_set_at(error, call->location, "%s must be a map with an id, such as {id: hero, ...}",
                                description);
        if (parse_call == scene_parse_animate && is_viewer_id(parser, id)
                ? !parse_call(parser, nullptr, call, error)
                : !locate_id(parser, id, &path, error) ||
                      (path.atom != NO_ATOM && !parse_call(parser, &path, call, error)))
            return false;
    }
    return true;
}

static bool parse_animate(struct scene_parser *parser, const struct document_value *list, GError **error)
{
    return parse_calls(parser, list, "animate", scene_parse_animate, error);
}

static bool parse_flick(struct scene_parser *parser, const struct document_value *list, GError **error)
{
    return parse_calls(parser, list, "flick", scene_parse_flick, error);
}

static const struct {
    const char *key;
    bool (*parse)(struct scene_parser *parser, const struct document_value *value, GError **error);
} ACTIONS[] = {{"set", parse_set},         {"spawn", scene_parse_roots}, {"delete", parse_delete},
               {"animate", parse_animate}, {"flick", parse_flick},       {"atoms", parse_full_frame}};

static bool parse_event(struct scene_parser *parser, const struct scene_event *event, GError **error)
{
    const struct document_value *map = event->map;
    parser->frame = event->frame;
    parser->in_event = true;
    parser->event_location = map->location;
    parser->origin_override = nullptr;
    /* Cached appearances have the origins of an earlier event. */
    g_hash_table_remove_all(parser->alias_cache);
    if (!scene_parser_parse_origin_key(parser, map, &parser->origin_override, error))
        return false;
    for (uint32_t i = 0; i < map->count; i++)
        for (size_t action = 0; action < G_N_ELEMENTS(ACTIONS); action++)
            if (value_key_equals(&map->keys[i], ACTIONS[action].key) &&
                !ACTIONS[action].parse(parser, &map->items[i], error))
                return false;
    return true;
}

/* The first two keys are allowed only in a feed's line. */
static const char *const KEYS[] = {"atoms",  "icons",   "frame", "set",    "spawn",
                                   "delete", "animate", "flick", "origin", nullptr};

static bool parse_event_frame(const struct scene_parser *parser, struct scene_event *event, GError **error)
{
    const struct document_value *frame = document_value_lookup(event->map, "frame");
    if (!document_value_check_keys(event->map, KEYS + 2, "an event", error) ||
        (frame && !value_parse_bounded_integer(frame, "frame", 0, INT32_MAX, &event->frame, error)))
        return false;
    if (event->frame >= parser->source->frame_count && !parser->sink.receive)
        warnings_add(parser->source->warnings, "ineffective events", event->map->location,
                     "frame %d is never reached: the last is %d, unless `frames` is raised", event->frame,
                     parser->source->frame_count - 1);
    return true;
}

static int compare_frames(const void *a, const void *b)
{
    const struct scene_event *first = a, *second = b;
    return (first->frame > second->frame) - (first->frame < second->frame);
}

bool scene_parse_events(struct scene_parser *parser, const struct document_value *list, GError **error)
{
    const struct value_span entries = value_to_span(list);
    g_autoptr(GArray) events = g_array_sized_new(FALSE, FALSE, sizeof(struct scene_event), entries.count);
    for (uint32_t i = 0; i < entries.count; i++) {
        struct scene_event event = {.map = &entries.items[i]};
        if (!parse_event_frame(parser, &event, error))
            return false;
        g_array_append_val(events, event);
    }
    g_array_sort(events, compare_frames); /* stable */
    for (guint i = 0; i < events->len; i++) {
        const struct scene_event *event = &g_array_index(events, struct scene_event, i);
        /* Check only at the end of a frame, since within one frame two atoms may swap their
         * parent-child relationship. */
        const bool ends_frame = i + 1 == events->len || event[1].frame > event->frame;
        if (!parse_event(parser, event, error) ||
            (ends_frame && !limit_checker_check_dirty(parser->limit_checker, error)))
            return false;
    }
    return events->len == 0 || limit_checker_check_roots(parser->limit_checker, error);
}

bool scene_parse_feed_line(struct scene_parser *parser, const struct document_value *map, GError **error)
{
    const struct document_value *frame = document_value_lookup(map, "frame");
    struct scene_event event = {.map = map};
    int64_t sprite_count = 0;
    if (!document_value_check_keys(map, KEYS, "a session's line", error))
        return false;
    if (!frame)
        return error_set_at(error, map->location, "each line after the first needs a \"frame\"");
    if (!value_parse_bounded_integer(frame, "frame", 0, SOURCE_UNBOUNDED_FRAME_COUNT - 2, &event.frame, error))
        return false;
    if (event.frame < parser->frame)
        return error_set_at(error, frame->location, "frame %d comes after frame %d; frames must be in ascending order",
                            event.frame, parser->frame);
    limit_checker_clear_value_cache(parser->limit_checker);
    return scene_parse_icons(parser->source, document_value_lookup(map, "icons"), error) &&
           limit_checker_check_values(parser->limit_checker, document_value_lookup(map, "atoms"), 0, &sprite_count,
                                      error) &&
           limit_checker_check_values(parser->limit_checker, document_value_lookup(map, "spawn"), 0, &sprite_count,
                                      error) &&
           parse_event(parser, &event, error) && limit_checker_check_dirty(parser->limit_checker, error);
}
