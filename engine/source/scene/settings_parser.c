#include "engine/source/scene/settings_parser.h"

#include "engine/source/field_values.h"
#include "engine/world/vars/value_parser.h"

/* Returns SCOPE_ATOM if `key` does not name a scope. */
static enum var_scope get_section_scope(const struct document_value *key)
{
    for (enum var_scope scope = SCOPE_SCREEN; scope <= SCOPE_WINDOWS; scope++)
        if (value_key_equals(key, var_scope_get_name(scope)))
            return scope;
    return SCOPE_ATOM;
}

bool scene_is_section_key(const struct document_value *key)
{
    return get_section_scope(key) != SCOPE_ATOM || value_key_equals(key, "gravity");
}

bool scene_is_section_value(const struct document_value *key, const struct document_value *value)
{
    if (value_key_equals(key, "gravity"))
        return value->kind != VALUE_MAP;
    return value->kind == VALUE_MAP && value->count > 0 &&
           var_find(get_section_scope(key), value->keys[0].text) != VAR_NONE;
}

static bool parse_gravity(struct settings *settings, const struct document_value *value, GError **error)
{
    const struct value_parser parser = {.field_name = "gravity", .error = error};
    double acceleration[2] = {};
    if (value->kind != VALUE_NULL && !value_parser_read_numbers(&parser, value, 2, "[x, y]", acceleration))
        return false;
    settings->gravity[0] = fixed_from_double(acceleration[0]);
    settings->gravity[1] = fixed_from_double(acceleration[1]);
    return true;
}

/* Atoms past the limit are clamped to it, so a screen that reaches the limit shows them wrongly. */
static void report_distant_camera(struct scene_parser *parser, struct source_location location)
{
    const struct rect limits =
        rect_inflate((struct rect){-MAX_DIMENSION, -MAX_DIMENSION, MAX_DIMENSION, MAX_DIMENSION}, -1);
    const struct screen_settings *screen = &parser->settings.screen;
    if (parser->has_distant_camera || (screen->camera[0] == 0 && screen->camera[1] == 0) ||
        rect_contains_rect(limits, rect_from_size(screen->camera[0], screen->camera[1], screen->width, screen->height)))
        return;
    parser->has_distant_camera = true;
    warnings_add_problem(parser->source->warnings, LOAD_BAD_VALUE, "camera", location,
                         "the screen reaches past the coordinates -%d to %d, to which positions "
                         "are clamped; subtract the camera from the positions",
                         MAX_DIMENSION, MAX_DIMENSION);
}

enum var scene_find_viewer_var(enum var var)
{
    return var == VAR_DIR || !animation_supports_var(var) ? VAR_NONE : var_find(SCOPE_VIEWER, var_get_name(var));
}

/* Setting a var of the viewer ends its animation. */
static void release_viewer_var(struct scene_parser *parser, enum var var)
{
    const enum var appearance_var = var_find(SCOPE_APPEARANCE, var_get_name(var));
    struct var_set vars = {};
    if (appearance_var == VAR_NONE || scene_find_viewer_var(appearance_var) != var)
        return;
    var_set_add(&vars, appearance_var);
    struct viewer_settings *viewer = &parser->settings.viewer;
    viewer->animation = animation_release_vars(parser->source->pool, viewer->animation, &vars, false);
}

static bool parse_section_vars(struct scene_parser *parser, enum var_scope scope, const struct document_value *map,
                               GError **error)
{
    struct settings *settings = &parser->settings;
    const struct var_target target = {.settings = settings};
    struct var_set seen = {};
    if (!value_check_is_map(map, var_scope_get_name(scope), error))
        return false;
    for (uint32_t i = 0; i < map->count; i++) {
        const struct origin origin = scene_parser_make_origin(parser, map->keys[i].location, parser->origin_override);
        struct var_set changed = {};
        enum var var;
        if (!scene_parser_resolve_var(scope, &map->keys[i], &seen, &var, error) ||
            !scene_parser_assign_var(parser, &target, var, &map->items[i], &changed, error))
            return false;
        settings->debug_info = debug_info_set_origin(parser->source->pool, settings->debug_info, &changed, &origin);
        if (settings->viewer.animation)
            release_viewer_var(parser, var);
    }
    if (scope == SCOPE_SCREEN)
        report_distant_camera(parser, map->location);
    return true;
}

void scene_commit_settings(struct scene_parser *parser)
{
    scene_parser_update_tiling(parser);
    const struct settings *interned = intern_bytes(parser->source->pool, &parser->settings, sizeof parser->settings);
    scene_parser_commit_change(parser, (struct sim_event){.kind = SIM_EVENT_SET_SETTINGS, .settings = interned});
}

bool scene_parse_section(struct scene_parser *parser, const struct document_value *key,
                         const struct document_value *value, GError **error)
{
    if (value_key_equals(key, "gravity") ? !parse_gravity(&parser->settings, value, error)
                                         : !parse_section_vars(parser, get_section_scope(key), value, error))
        return false;
    scene_commit_settings(parser);
    return true;
}

bool scene_parse_settings(struct scene_parser *parser, const struct document_value *root, GError **error)
{
    const struct document_value *rules = value_find_non_null(root, "rules");
    const struct document_value map = {
        .kind = VALUE_MAP, .count = 1, .keys = rules ? value_get_item_key(root, rules) : nullptr, .items = rules};
    if (rules && !parse_section_vars(parser, SCOPE_MAP, &map, error))
        return false;
    if (rules || !settings_has_byond_rules(&parser->settings))
        scene_commit_settings(parser);
    for (uint32_t i = 0; i < root->count; i++)
        if (scene_is_section_key(&root->keys[i]) &&
            !scene_parse_section(parser, &root->keys[i], &root->items[i], error))
            return false;
    return true;
}
