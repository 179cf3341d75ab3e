#include "engine/world/vars/vars.h"

#include "engine/base/document/document.h"
#include "engine/base/spelling_match.h"
#include "engine/base/text.h"
#include "engine/world/particles.h"
#include "engine/world/vars/var_type.h"

#include <math.h>
#include <string.h>

static const struct constant window_enumerators[] = {
    {"game", 1 << WINDOW_GAME}, {"plot", 1 << WINDOW_PLOT}, {"kill", 1 << WINDOW_KILL}, {0}};
static const struct constant attention_enumerators[] = {
    {"none", ATTENTION_NONE}, {"bounce", ATTENTION_BOUNCE}, {"stop", ATTENTION_STOP}, {"wrap", ATTENTION_WRAP}, {0}};
static const struct constant kind_enumerators[] = {{"obj", ATOM_OBJ},   {"mob", ATOM_MOB},     {"turf", ATOM_TURF},
                                                   {"area", ATOM_AREA}, {"image", ATOM_IMAGE}, {0}};
static const struct constant anchor_enumerators[] = {
    {"bottom-left", ANCHOR_BOTTOM_LEFT}, {"top-left", ANCHOR_TOP_LEFT}, {0}};
static const struct constant format_enumerators[] = {
    {"topdown", MAP_TOPDOWN}, {"side", MAP_SIDE}, {"isometric", MAP_ISOMETRIC}, {0}};
static const struct constant depth_enumerators[] = {{"manual", DEPTH_MANUAL}, {"sierra", DEPTH_SIERRA}, {0}};
static const struct constant rules_enumerators[] = {{"byond", RULES_BYOND}, {"generic", RULES_GENERIC}, {0}};
static const struct constant cardinal_enumerators[] = {
    {"NORTH", DIR_NORTH}, {"SOUTH", DIR_SOUTH}, {"EAST", DIR_EAST}, {"WEST", DIR_WEST}, {0}};
static const struct constant movement_enumerators[] = {{"NO_STEPS", NO_STEPS},
                                                       {"FORWARD_STEPS", FORWARD_STEPS},
                                                       {"SLIDE_STEPS", SLIDE_STEPS},
                                                       {"SYNC_STEPS", SYNC_STEPS},
                                                       {0}};

#define ROW(row_name, row_scope, owner, field, var_type) \
    .name = (row_name), .scope = (row_scope), .type = &var_type_##var_type, .offset = offsetof(struct owner, field)
#define APPEARANCE(field, type) ROW(#field, SCOPE_APPEARANCE, appearance, field, type)
#define ATOM(field, type) ROW(#field, SCOPE_ATOM, atom, field, type)
#define SETTING(name, scope, field, type) ROW(name, SCOPE_##scope, settings, field, type)

/* The defaults are those of appearance_make_default, atom_make_default and settings_make_default. */
static const struct var_descriptor descriptors[VAR_COUNT] = {
    [VAR_NAME] = {APPEARANCE(name, text)},
    [VAR_ICON] = {APPEARANCE(icon, icon)},
    [VAR_ICON_STATE] = {APPEARANCE(icon_state, text)},
    [VAR_RECT] = {APPEARANCE(rect, rect)},
    [VAR_DIR] = {APPEARANCE(dir, dir), .enumerators = dir_constants, .max = UINT8_MAX},
    [VAR_CARDINAL_DIR] = {APPEARANCE(cardinal_dir, enumeration), .enumerators = cardinal_enumerators, .max = DIR_WEST},
    [VAR_LAYER] = {APPEARANCE(layer, layer)},
    [VAR_PLANE] = {APPEARANCE(plane, plane), .min = 2 * FLOAT_PLANE, .max = -FLOAT_PLANE},
    [VAR_COLOR] = {APPEARANCE(color, color)},
    [VAR_ALPHA] = {APPEARANCE(alpha, rounded_integer), .max = 255},
    [VAR_TRANSFORM] = {APPEARANCE(transform, transform)},
    [VAR_SIZE] = {APPEARANCE(size, float_pair)},
    [VAR_SCALE] = {APPEARANCE(scale, float_pair)},
    [VAR_ROTATION] = {APPEARANCE(rotation, offset)},
    [VAR_FLIP] = {APPEARANCE(flip, flip)},
    [VAR_CLIP] = {APPEARANCE(clip, rect)},
    [VAR_BLEND_MODE] = {APPEARANCE(blend_mode, enumeration), .enumerators = blend_mode_constants, .prefix = "BLEND_",
                        .max = BLEND_INSET_OVERLAY},
    [VAR_APPEARANCE_FLAGS] = {APPEARANCE(appearance_flags, flags), .enumerators = appearance_flag_constants},
    [VAR_VIS_FLAGS] = {APPEARANCE(vis_flags, flags), .enumerators = vis_flag_constants, .prefix = "VIS_"},
    [VAR_INVISIBILITY] = {APPEARANCE(invisibility, integer), .max = 101},
    [VAR_OPACITY] = {APPEARANCE(opacity, boolean)},
    [VAR_LUMINOSITY] = {APPEARANCE(luminosity, integer), .max = INT8_MAX},
    [VAR_INFRA_LUMINOSITY] = {APPEARANCE(infra_luminosity, integer), .max = INT8_MAX},
    [VAR_MOUSE_OPACITY] = {APPEARANCE(mouse_opacity, integer), .max = MOUSE_ICON_BOX},
    [VAR_PIXEL_X] = {APPEARANCE(pixel_x, offset)},
    [VAR_PIXEL_Y] = {APPEARANCE(pixel_y, offset)},
    [VAR_PIXEL_W] = {APPEARANCE(pixel_w, offset)},
    [VAR_PIXEL_Z] = {APPEARANCE(pixel_z, offset)},
    [VAR_ICON_W] = {APPEARANCE(icon_w, offset)},
    [VAR_ICON_Z] = {APPEARANCE(icon_z, offset)},
    [VAR_ANIMATE_MOVEMENT] = {APPEARANCE(animate_movement, enumeration), .enumerators = movement_enumerators,
                              .max = SYNC_STEPS},
    [VAR_FILTERS] = {APPEARANCE(filters, filters)},
    [VAR_MAPTEXT] = {APPEARANCE(maptext, nonempty_text)},
    [VAR_MAPTEXT_X] = {APPEARANCE(maptext_x, integer), .min = -MAX_DIMENSION, .max = MAX_DIMENSION},
    [VAR_MAPTEXT_Y] = {APPEARANCE(maptext_y, integer), .min = -MAX_DIMENSION, .max = MAX_DIMENSION},
    [VAR_MAPTEXT_WIDTH] = {APPEARANCE(maptext_width, integer), .max = MAX_CANVAS_SIZE},
    [VAR_MAPTEXT_HEIGHT] = {APPEARANCE(maptext_height, integer), .max = MAX_CANVAS_SIZE},
    [VAR_PARTICLES] = {APPEARANCE(particles, particles)},
    [VAR_GLIDE_SIZE] = {APPEARANCE(glide_size, offset)},
    [VAR_RENDER_TARGET] = {APPEARANCE(render_target, nonempty_text)},
    [VAR_RENDER_SOURCE] = {APPEARANCE(render_source, nonempty_text)},
    [VAR_SCREEN_LOC] = {APPEARANCE(screen_loc, screen_loc)},
    [VAR_OVERRIDE] = {APPEARANCE(override, boolean)},
    [VAR_SHOWN] = {APPEARANCE(shown, boolean)},
    [VAR_UNDERLAYS] = {APPEARANCE(underlays, children)},
    [VAR_OVERLAYS] = {APPEARANCE(overlays, children)},
    [VAR_IMAGES] = {APPEARANCE(images, children)},
    [VAR_VIS_CONTENTS] = {APPEARANCE(vis_contents, children)},

    [VAR_X] = {ATOM(x, position)},
    [VAR_Y] = {ATOM(y, position)},
    [VAR_TILE] = {ROW("tile", SCOPE_ATOM, atom, x, tile)},
    [VAR_BOUNDS] = {ATOM(bounds, size)},
    [VAR_VELOCITY] = {ATOM(velocity, velocity)},
    [VAR_GRAVITY] = {ATOM(gravity, boolean)},
    [VAR_WINDOWS] = {ATOM(windows, flags), .enumerators = window_enumerators},
    [VAR_ON_ATTENTION] = {ATOM(on_attention, enumeration), .enumerators = attention_enumerators},
    [VAR_PRIORITY] = {ATOM(priority, priority), .max = PRIORITY_MAX},
    [VAR_NUMBER] = {ATOM(number, integer), .min = -INT32_MAX, .max = INT32_MAX},
    [VAR_STOPPED] = {ROW("stopped", SCOPE_ATOM, atom, is_stopped, boolean)},
    [VAR_KIND] = {ATOM(kind, enumeration), .enumerators = kind_enumerators},

    [VAR_SCREEN_WIDTH] = {SETTING("width", SCREEN, screen.width, integer), .min = 1, .max = MAX_DIMENSION},
    [VAR_SCREEN_HEIGHT] = {SETTING("height", SCREEN, screen.height, integer), .min = 1, .max = MAX_DIMENSION},
    [VAR_SCREEN_BACKGROUND] = {SETTING("background", SCREEN, screen.background, rgba)},
    [VAR_SCREEN_CAMERA] = {SETTING("camera", SCREEN, screen.camera, point)},
    [VAR_SCREEN_PIXEL_ASPECT] = {SETTING("pixel_aspect", SCREEN, screen.pixel_aspect, ratio), .max = 16},
    [VAR_SCREEN_ANCHOR] = {SETTING("anchor", SCREEN, screen.anchor, enumeration), .enumerators = anchor_enumerators},
    [VAR_SCREEN_CONTROL] = {SETTING("control", SCREEN, screen.control, nonempty_text)},
    [VAR_MAP_FORMAT] = {SETTING("format", MAP, map.format, enumeration), .enumerators = format_enumerators,
                        .max = MAP_SIDE},
    [VAR_MAP_ICON_SIZE] = {SETTING("icon_size", MAP, map.icon_size, size)},
    [VAR_MAP_DEPTH_ORDER] = {SETTING("depth_order", MAP, map.depth_order, enumeration),
                             .enumerators = depth_enumerators},
    [VAR_MAP_RULES] = {SETTING("rules", MAP, map.rules, enumeration), .enumerators = rules_enumerators},
    [VAR_VIEWER_SEE_INVISIBLE] = {SETTING("see_invisible", VIEWER, viewer.see_invisible, integer), .max = INT8_MAX},
    [VAR_MAP_TICK_LAG] = {SETTING("tick_lag", MAP, map.tick_lag, ratio), .max = 100},
    [VAR_MAP_DARK] = {SETTING("dark", MAP, map.is_dark, boolean)},
    [VAR_MAP_TILED_ICONS] = {SETTING("tiled_icons", MAP, map.has_tiled_icons, boolean)},
    [VAR_VIEWER_EYE] = {SETTING("eye", VIEWER, viewer.eye, eye)},
    [VAR_VIEWER_VIEW] = {SETTING("view", VIEWER, viewer.view, view)},
    [VAR_VIEWER_SIGHT] = {SETTING("sight", VIEWER, viewer.sight, flags), .enumerators = sight_constants},
    [VAR_VIEWER_SEE_IN_DARK] = {SETTING("see_in_dark", VIEWER, viewer.see_in_dark, integer), .max = MAX_DIMENSION},
    [VAR_VIEWER_COLOR] = {SETTING("color", VIEWER, viewer.color, color)},
    [VAR_VIEWER_DIR] = {SETTING("dir", VIEWER, viewer.dir, enumeration), .enumerators = cardinal_enumerators,
                        .max = DIR_WEST},
    [VAR_VIEWER_PIXEL_X] = {SETTING("pixel_x", VIEWER, viewer.pixel_x, offset)},
    [VAR_VIEWER_PIXEL_Y] = {SETTING("pixel_y", VIEWER, viewer.pixel_y, offset)},
    [VAR_VIEWER_PIXEL_W] = {SETTING("pixel_w", VIEWER, viewer.pixel_w, offset)},
    [VAR_VIEWER_PIXEL_Z] = {SETTING("pixel_z", VIEWER, viewer.pixel_z, offset)},
    [VAR_VIEWER_STYLE_SHEET] = {SETTING("style_sheet", VIEWER, viewer.style_sheet, nonempty_text)},
    [VAR_WINDOWS_GAME] = {SETTING("game", WINDOWS, windows[WINDOW_GAME], window)},
    [VAR_WINDOWS_PLOT] = {SETTING("plot", WINDOWS, windows[WINDOW_PLOT], window)},
    [VAR_WINDOWS_KILL] = {SETTING("kill", WINDOWS, windows[WINDOW_KILL], window)},
};

void var_set_add(struct var_set *set, enum var var)
{
    set->bits[var / 64] |= UINT64_C(1) << var % 64;
}

bool var_set_contains(const struct var_set *set, enum var var)
{
    return set->bits[var / 64] >> var % 64 & 1;
}

enum var var_set_find_next(const struct var_set *set, enum var from)
{
    for (unsigned var = from; var < VAR_COUNT; var = (var | 63) + 1) {
        const uint64_t remaining_bits = set->bits[var / 64] >> var % 64;
        if (remaining_bits)
            return (enum var)MIN(var + (unsigned)__builtin_ctzll(remaining_bits), VAR_COUNT);
    }
    return VAR_COUNT;
}

const char *var_get_name(enum var var)
{
    return descriptors[var].name;
}

enum var_scope var_get_scope(enum var var)
{
    return descriptors[var].scope;
}

const char *var_scope_get_name(enum var_scope scope)
{
    static const char *const names[] = {
        [SCOPE_SCREEN] = "screen", [SCOPE_MAP] = "map", [SCOPE_VIEWER] = "viewer", [SCOPE_WINDOWS] = "windows"};
    return names[scope];
}

enum var_scope var_scope_from_name(const char *name)
{
    for (enum var_scope scope = SCOPE_SCREEN; scope <= SCOPE_WINDOWS; scope++)
        if (g_ascii_strcasecmp(name, var_scope_get_name(scope)) == 0)
            return scope;
    return SCOPE_ATOM;
}

bool var_affects_step(enum var var)
{
    switch (var) {
    /* These vars select the cel, whose box the windows test. */
    case VAR_ICON:
    case VAR_ICON_STATE:
    case VAR_RECT:
    case VAR_DIR:
    case VAR_MAP_ICON_SIZE:
    case VAR_MAP_TILED_ICONS:
    case VAR_SCREEN_ANCHOR:
    /* An unset window defaults to the screen. */
    case VAR_SCREEN_WIDTH:
    case VAR_SCREEN_HEIGHT:
    case VAR_SCREEN_CAMERA:
    case VAR_X:
    case VAR_Y:
    case VAR_TILE:
    case VAR_VELOCITY:
    case VAR_GRAVITY:
    case VAR_WINDOWS:
    case VAR_ON_ATTENTION:
    /* These vars determine the duration of a glide. */
    case VAR_GLIDE_SIZE:
    case VAR_ANIMATE_MOVEMENT:
    case VAR_MAP_TICK_LAG:
        return true;
    default:
        return var_get_scope(var) == SCOPE_WINDOWS;
    }
}

static bool is_in_scope(enum var var, enum var_scope scope)
{
    return descriptors[var].scope == scope || (scope == SCOPE_ATOM && descriptors[var].scope == SCOPE_APPEARANCE);
}

enum var var_find(enum var_scope scope, const char *name)
{
    const char initial = g_ascii_tolower(*name);
    for (enum var var = 0; var < VAR_COUNT; var++)
        if (*descriptors[var].name == initial && is_in_scope(var, scope) &&
            g_ascii_strcasecmp(descriptors[var].name, name) == 0)
            return var;
    return VAR_NONE;
}

const char *var_suggest_name(enum var_scope scope, const char *name)
{
    struct spelling_match match = {.word = name};
    for (enum var var = 0; var < VAR_COUNT; var++)
        if (is_in_scope(var, scope))
            spelling_match_add_candidate(&match, descriptors[var].name);
    return match.best;
}

/* Returns the struct that contains `var`, or null if `target` does not have it. */
static char *get_owner(const struct var_target *target, enum var var)
{
    if (descriptors[var].scope == SCOPE_APPEARANCE)
        return (char *)target->appearance;
    return descriptors[var].scope == SCOPE_ATOM ? (char *)target->atom : (char *)target->settings;
}

static struct var_field get_field(const struct var_target *target, enum var var)
{
    return (struct var_field){&descriptors[var], target, get_owner(target, var) + descriptors[var].offset};
}

static void reset_field(const struct var_field *field, enum var var)
{
    const struct atom *owner = field->target->atom;
    struct appearance appearance =
        appearance_make_default(owner && owner->kind != ATOM_IMAGE ? OBJ_LAYER : FLOAT_LAYER);
    struct atom atom = atom_make_default(nullptr);
    struct settings settings = settings_make_default();
    const struct var_target defaults = {&appearance, &atom, &settings};
    memcpy(field->data, get_field(&defaults, var).data, field->descriptor->type->size);
}

bool var_assign(const struct var_context *context, const struct var_target *target, enum var var,
                const struct document_value *value, struct var_set *changed_vars, GError **error)
{
    if (!get_owner(target, var))
        return error_set_at(error, value->location, "%s is a var of atoms, not of their underlays, overlays or images",
                            var_get_name(var));
    struct var_set unused_changed_vars = {};
    const struct var_field field = get_field(target, var);
    const struct var_parse_input input = {value,
                                          context,
                                          {var_get_name(var), context->constants, context->is_lenient, error},
                                          changed_vars ? changed_vars : &unused_changed_vars};
    if (value->kind == VALUE_NULL)
        reset_field(&field, var);
    else if (!field.descriptor->type->parse(&field, &input))
        return false;
    var_set_add(input.changed_vars, var);
    if (var == VAR_TILE) {
        var_set_add(input.changed_vars, VAR_X);
        var_set_add(input.changed_vars, VAR_Y);
    }
    return true;
}

void var_copy(const struct var_target *to, const struct var_target *from, enum var var)
{
    memmove(get_field(to, var).data, get_field(from, var).data, descriptors[var].type->size);
}

bool var_equal(const struct var_target *a, const struct var_target *b, enum var var)
{
    return memcmp(get_field(a, var).data, get_field(b, var).data, descriptors[var].type->size) == 0;
}

struct document_value var_read(struct arena *arena, const struct var_target *target, enum var var)
{
    const struct var_field field = get_field(target, var);
    return field.descriptor->type->read(&field, arena);
}

static bool is_yaml_start(const char *text)
{
    return *text && strchr("[{\"'", *text);
}

const struct document_value *var_parse_user_text(struct arena *arena, const char *text, GError **error)
{
    if (is_yaml_start(text))
        return document_parse_yaml(arena, text, strlen(text), (struct source_location){}, error);
    const bool is_null = !*text || strcmp(text, "null") == 0;
    const struct document_value value = {.kind = is_null ? VALUE_NULL : VALUE_BARE, .text = text};
    return arena_memdup(arena, &value, sizeof value);
}

/* Returns whether `--set` would parse the unquoted `text` as the same string. */
static bool can_omit_quotes(const char *text)
{
    return *text && *text != ' ' && !is_yaml_start(text) && !g_str_has_suffix(text, " ") &&
           !strpbrk(text, "\t\n\v\f\r") && strcmp(text, "null") != 0;
}

static void append_number(GString *out, double number)
{
    char text[TEXT_NUMBER_SIZE];
    if (number == trunc(number) && fabs(number) <= INT32_MAX)
        g_string_append_printf(out, "%d", (int)number);
    else
        g_string_append(out, text_from_float((float)number, text));
}

static void append_value(GString *out, const struct document_value *value)
{
    if (value->kind == VALUE_NUMBER) {
        append_number(out, value->number);
    } else if (value->kind == VALUE_TEXT && can_omit_quotes(value->text)) {
        g_string_append(out, value->text);
    } else if (value->kind == VALUE_LIST) {
        g_string_append_c(out, '[');
        for (uint32_t i = 0; i < value->count; i++)
            append_value(g_string_append(out, i ? ", " : ""), &value->items[i]);
        g_string_append_c(out, ']');
    } else {
        document_value_format(out, value);
    }
}

void var_format(GString *out, const struct var_target *target, enum var var)
{
    const struct var_field field = get_field(target, var);
    if (field.descriptor->type->format && field.descriptor->type->format(&field, out))
        return;
    g_autoptr(arena_type) arena = arena_create();
    const struct document_value value = var_read(arena, target, var);
    append_value(out, &value);
}
