#include "engine/source/scene/animation_events.h"

#include "engine/source/field_values.h"
#include "engine/source/scene/settings_parser.h"
#include "engine/world/animation/animation.h"
#include "engine/world/vars/var_type.h"

enum { MAX_TIME_FRAMES = 1000000000 };

/* An appearance that a call is modifying. */
struct appearance_editor {
    struct scene_parser *parser;
    const struct appearance_path *path; /* null for the viewer */
    struct atom atom;
    struct appearance appearance;
    const struct debug_info *debug_info;
    const char *origin_override;
    GError **error;
};

void scene_set_state_start_time(struct appearance *appearance, const struct appearance *previous, double time)
{
    const bool is_unchanged =
        previous && previous->icon == appearance->icon && previous->icon_state == appearance->icon_state;
    appearance->state_start_ds = is_unchanged ? previous->state_start_ds : (float)time;
}

static bool begin_edit(struct appearance_editor *editor, const struct document_value *map)
{
    if (editor->path) {
        const struct appearance *appearance = nullptr;
        editor->atom = *scene_parser_get_atom(editor->parser, editor->path->atom);
        appearance_path_resolve(editor->path, &editor->atom, &appearance, &editor->debug_info);
        editor->appearance = *appearance;
    } else {
        editor->appearance = settings_get_viewer_appearance(&editor->parser->settings);
        editor->debug_info = editor->parser->settings.debug_info;
    }
    return scene_parser_parse_origin_key(editor->parser, map, &editor->origin_override, editor->error);
}

static void commit_edit(struct appearance_editor *editor, const struct animation *animation)
{
    struct intern_pool *pool = editor->parser->source->pool;
    editor->appearance.animation = animation;
    if (!editor->path) {
        settings_set_viewer_appearance(&editor->parser->settings, &editor->appearance);
        editor->parser->settings.debug_info = editor->debug_info;
        scene_commit_settings(editor->parser);
        return;
    }
    appearance_path_replace(pool, editor->path, &editor->atom, appearance_intern(pool, &editor->appearance),
                            editor->debug_info);
    scene_parser_commit_change(
        editor->parser,
        (struct sim_event){.kind = SIM_EVENT_SET_VARS, .slot = editor->path->atom, .atom = editor->atom});
}

/* parse_time, parse_loop_count, parse_flags and parse_easing leave their output unchanged if the
 * key is absent. */

static bool parse_time(const struct document_value *map, const char *key, bool may_be_negative, double *time,
                       GError **error)
{
    const struct value_parser parser = {.field_name = key, .error = error};
    const struct document_value *value = value_find_non_null(map, key);
    if (!value)
        return true;
    if (!value_parser_read_number(&parser, value, time))
        return false;
    return (*time <= MAX_TIME_FRAMES && *time >= (may_be_negative ? -MAX_TIME_FRAMES : 0)) ||
           value_parser_reject(&parser, value,
                               may_be_negative ? "a number of frames, from minus a billion to a billion"
                                               : "a number of frames, from 0 to a billion");
}

static bool parse_loop_count(const struct appearance_editor *editor, const struct document_value *map, int *loop_count)
{
    const struct document_value *value = value_find_non_null(map, "loop");
    int32_t count = 1;
    if (!value)
        return true;
    if (!value_parser_read_integer(&(struct value_parser){.field_name = "loop", .error = editor->error}, value, -1,
                                   INT32_MAX, &count))
        return false;
    if (value->text && g_ascii_strcasecmp(value->text, "true") == 0)
        warnings_add(editor->parser->source->warnings, "suspicious animations", value->location,
                     "loop is a number of plays, so true plays it once; -1 loops forever");
    *loop_count = count < 0 ? LOOP_FOREVER : MAX(count, 1);
    return true;
}

static bool parse_flags(const struct document_value *map, int32_t *flags, GError **error)
{
    const struct document_value *value = value_find_non_null(map, "flags");
    return !value || var_parse_flags(&(struct value_parser){.field_name = "flags", .error = error}, value,
                                     animation_flag_constants, "ANIMATION_", flags);
}

/* The curves are enumerated values rather than flags, so combining two yields a third. */
static bool has_multiple_curves(const struct document_value *value)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    document_value_format(text, value);
    return g_string_replace(g_string_ascii_up(text), "_EASING", "", 0) > 1;
}

static bool parse_easing(const struct appearance_editor *editor, const struct document_value *map, int32_t *easing)
{
    const struct value_parser parser = {.field_name = "easing", .error = editor->error};
    const struct document_value *value = value_find_non_null(map, "easing");
    if (!value)
        return true;
    if (has_multiple_curves(value))
        warnings_add_problem(editor->parser->source->warnings, LOAD_BAD_VALUE, "easing", value->location,
                             "easing accepts one curve; two do not combine, and may equal a third curve's value");
    return var_parse_flags(&parser, value, easing_constants, nullptr, easing) &&
           ((*easing & ~(EASE_IN | EASE_OUT)) <= JUMP_EASING ||
            value_parser_reject(&parser, value, "one curve, with EASE_IN, EASE_OUT or both"));
}

static bool report_unanimatable_var(const struct document_value *key, GError **error)
{
    const enum var var = var_find(SCOPE_ATOM, key->text);
    if (var == VAR_X || var == VAR_Y || var == VAR_TILE)
        return error_set_at(error, key->location,
                            "\"%s\" cannot be animated; animate pixel_x and pixel_y, or give the atom "
                            "a glide_size and set its position",
                            key->text);
    return error_set_at(error, key->location, "\"%s\" cannot be animated; change it with `set`", key->text);
}

static bool assign_target_var(struct appearance_editor *editor, enum var var, const struct document_value *value,
                              bool is_relative, struct var_set *changed)
{
    const struct var_context *context = &editor->parser->source->world.vars;
    const struct appearance base = editor->appearance;
    const struct var_target target = {.appearance = &editor->appearance,
                                      .atom = !editor->path || editor->path->depth ? nullptr : &editor->atom};
    if (!is_relative || !animation_is_additive_var(var)) {
        if (!var_assign(context, &target, var, value, changed, editor->error))
            return false;
        if (is_relative)
            animation_multiply_var(context->pool, &editor->appearance, var, &base);
        return true;
    }
    double delta = 0;
    if (!value_parser_read_number(&(struct value_parser){.field_name = var_get_name(var), .error = editor->error},
                                  value, &delta))
        return false;
    animation_add_to_var(&editor->appearance, var, delta);
    var_set_add(changed, var);
    return true;
}

static bool parse_targets(struct appearance_editor *editor, const struct document_value *map, bool is_relative)
{
    struct var_set seen = {};
    if (!value_check_is_map(map, "to", editor->error))
        return false;
    for (uint32_t i = 0; i < map->count; i++) {
        const struct document_value *key = &map->keys[i];
        const struct origin origin = scene_parser_make_origin(editor->parser, key->location, editor->origin_override);
        struct var_set changed = {};
        enum var var;
        if (!scene_parser_resolve_var(SCOPE_ATOM, key, &seen, &var, editor->error))
            return false;
        if (editor->path ? !animation_supports_var(var) : scene_find_viewer_var(var) == VAR_NONE)
            return report_unanimatable_var(key, editor->error);
        if (!assign_target_var(editor, var, &map->items[i], is_relative, &changed))
            return false;
        if (!editor->path) {
            changed = (struct var_set){};
            var_set_add(&changed, scene_find_viewer_var(var));
        }
        editor->debug_info = debug_info_set_origin(editor->parser->source->pool, editor->debug_info, &changed, &origin);
    }
    return true;
}

/* The values that a step has unless it overrides them, and its start time. */
struct step_defaults {
    double duration, start_time;
    int32_t easing, flags;
};

static bool parse_step(struct appearance_editor *editor, const struct document_value *map,
                       struct step_defaults *defaults, struct animation_step *step)
{
    const struct document_value *targets = value_find_non_null(map, "to");
    const struct appearance previous = editor->appearance;
    struct step_defaults effective = *defaults;
    if (!parse_time(map, "time", false, &effective.duration, editor->error) ||
        !parse_easing(editor, map, &effective.easing) || !parse_flags(map, &effective.flags, editor->error))
        return false;
    effective.flags |= defaults->flags;
    if (targets && !parse_targets(editor, targets, effective.flags & ANIMATION_RELATIVE))
        return false;
    scene_set_state_start_time(&editor->appearance, &previous, defaults->start_time);
    if (editor->appearance.dir != previous.dir && settings_has_byond_rules(&editor->parser->settings))
        appearance_update_cardinal_dir(&editor->appearance, &previous);
    defaults->start_time += effective.duration;
    *step = (struct animation_step){appearance_intern(editor->parser->source->pool, &editor->appearance),
                                    (float)effective.duration, (uint16_t)effective.easing,
                                    effective.flags & ANIMATION_LINEAR_TRANSFORM};
    return true;
}

static bool parse_steps(struct appearance_editor *editor, const struct document_value *map,
                        struct step_defaults defaults, GArray *steps)
{
    static const char *const keys[] = {"to", "time", "easing", "flags", nullptr};
    const struct document_value *list = value_find_non_null(map, "steps");
    if (list && value_find_non_null(map, "to"))
        return error_set_at(editor->error, list->location, "specify either \"to\" or \"steps\", not both");
    const struct value_span entries =
        list ? value_to_span(list) : (struct value_span){map, value_find_non_null(map, "to") || defaults.duration > 0};
    if (entries.count > ANIMATION_MAX_STEPS)
        return error_set_code(editor->error, ERROR_LIMIT_EXCEEDED, map->location, "an animation has at most %d steps",
                              ANIMATION_MAX_STEPS);
    g_array_set_size(steps, entries.count);
    for (uint32_t i = 0; i < entries.count; i++)
        if ((list && !document_value_check_keys(&entries.items[i], keys, "a step", editor->error)) ||
            !parse_step(editor, &entries.items[i], &defaults, &g_array_index(steps, struct animation_step, i)))
            return false;
    return true;
}

static bool parse_slice(struct appearance_editor *editor, const struct document_value *map,
                        const struct animation_call *call)
{
    double length = 0;
    if (value_find_non_null(map, "to") || value_find_non_null(map, "steps"))
        return error_set_at(editor->error, map->location,
                            "ANIMATION_SLICE shows a part of what is running, so it changes no vars");
    if (!parse_time(map, "time", true, &length, editor->error))
        return false;
    const struct animation_slice slice = {call->time_ds, call->delay_ds, (float)length, call->loop_count};
    commit_edit(editor, animation_set_slice(editor->parser->source->pool, editor->appearance.animation, &slice));
    return true;
}

static bool parse_sequence(struct appearance_editor *editor, const struct document_value *map,
                           struct animation_call call)
{
    const struct animation *running = editor->appearance.animation;
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(struct animation_step));
    struct step_defaults defaults = {.start_time = call.time_ds + call.delay_ds, .flags = call.flags};
    editor->appearance.animation = nullptr;
    const struct appearance from = editor->appearance;
    if (!parse_time(map, "time", false, &defaults.duration, editor->error) ||
        !parse_easing(editor, map, &defaults.easing) || !parse_steps(editor, map, defaults, steps))
        return false;
    if (steps->len == 1 && call.loop_count != 1)
        warnings_add(editor->parser->source->warnings, "single-step loops", map->location,
                     "each iteration after the first starts from the last step, so a loop of one "
                     "step moves only once; add a step that returns to the start");
    call.from = &from;
    call.steps = (const void *)steps->data;
    call.step_count = steps->len;
    commit_edit(editor, animation_begin(editor->parser->source->pool, running, &call));
    return true;
}

bool scene_parse_animate(struct scene_parser *parser, const struct appearance_path *path,
                         const struct document_value *map, GError **error)
{
    static const char *const keys[] = {"id",   "to",    "steps", "time",   "easing",
                                       "loop", "delay", "flags", "origin", nullptr};
    struct appearance_editor editor = {.parser = parser, .path = path, .error = error};
    struct animation_call call = {.time_ds = parser->frame, .loop_count = 1};
    if (!document_value_check_keys(map, keys, "animate", error) || !begin_edit(&editor, map) ||
        !parse_flags(map, &call.flags, error) || !parse_loop_count(&editor, map, &call.loop_count) ||
        !parse_time(map, "delay", true, &call.delay_ds, error))
        return false;
    return call.flags & ANIMATION_SLICE ? parse_slice(&editor, map, &call) : parse_sequence(&editor, map, call);
}

/* An overlay that sets only a state inherits the icon of its nearest ancestor that has one. */
static struct icon *get_effective_icon(const struct appearance_editor *editor)
{
    struct appearance_path ancestor_path = *editor->path;
    const struct appearance *appearance = &editor->appearance;
    while (!appearance->icon && ancestor_path.depth-- > 0)
        appearance_path_resolve(&ancestor_path, &editor->atom, &appearance, nullptr);
    return appearance->icon;
}

static bool parse_flick_appearance(const struct appearance_editor *editor, const struct document_value *map,
                                   struct appearance *flick_appearance)
{
    const struct var_context *context = &editor->parser->source->world.vars;
    const struct var_target target = {.appearance = flick_appearance};
    const struct document_value *icon = value_find_non_null(map, "icon"),
                                *state = value_find_non_null(map, "icon_state");
    if (!icon && !state)
        return error_set_at(editor->error, map->location, "flick needs an icon_state, an icon or both");
    return (!icon || var_assign(context, &target, VAR_ICON, icon, nullptr, editor->error)) &&
           (!state || var_assign(context, &target, VAR_ICON_STATE, state, nullptr, editor->error));
}

bool scene_parse_flick(struct scene_parser *parser, const struct appearance_path *path,
                       const struct document_value *map, GError **error)
{
    static const char *const keys[] = {"id", "icon", "icon_state", "origin", nullptr};
    struct appearance_editor editor = {.parser = parser, .path = path, .error = error};
    struct appearance flick_appearance = {};
    if (!document_value_check_keys(map, keys, "flick", error) || !begin_edit(&editor, map) ||
        !parse_flick_appearance(&editor, map, &flick_appearance))
        return false;
    struct icon *icon = flick_appearance.icon ? flick_appearance.icon : get_effective_icon(&editor);
    const char *name = flick_appearance.icon_state ? flick_appearance.icon_state : editor.appearance.icon_state;
    const struct icon_state *state = icon ? icon_find_state(icon, name, false) : nullptr;
    if (!state) {
        warnings_add_problem(parser->source->warnings, LOAD_MISSING_STATE, nullptr, map->location,
                             "there is no state \"%s\" to flick", name ? name : "");
        return true;
    }
    const struct origin origin = scene_parser_make_origin(parser, map->location, editor.origin_override);
    const struct flick flick = {flick_appearance.icon, flick_appearance.icon_state, parser->frame,
                                parser->frame + icon_state_get_duration(state),
                                intern_bytes(parser->source->pool, &origin, sizeof origin)};
    commit_edit(&editor, animation_add_flick(parser->source->pool, editor.appearance.animation, &flick));
    return true;
}
