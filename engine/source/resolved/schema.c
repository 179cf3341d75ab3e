#include "engine/source/resolved/schema.h"

#include "engine/image/icon_metadata.h"
#include "engine/world/animation/animation_private.h"
#include "engine/world/filter.h"
#include "engine/world/particles.h"

#include <math.h>

/* No source of resolved frames sets `size`, `scale`, `rotation`, `flip` or `clip`, so they are not stored. */
static_assert(sizeof(struct appearance) == 20 * sizeof(void *) + 30 * sizeof(int32_t),
              "add the new field of struct appearance to APPEARANCE_FIELDS");
static_assert(sizeof(struct atom) == 2 * sizeof(void *) + 22 * sizeof(int32_t),
              "add the new field of struct atom to TEMPLATE_FIELDS");

#define AT(tag, member) offsetof(struct tag, member), sizeof(((struct tag *)nullptr)->member)
#define NUMBER(kind, low, high) .type = FIELD_##kind, .minimum = (low), .maximum = (high)
#define RANGE(low, high) NUMBER(INT32, low, high)
#define INT32 RANGE(INT32_MIN, INT32_MAX)
#define COORDINATE RANGE(-LIMIT_COORDINATE, LIMIT_COORDINATE)
#define UINT32 NUMBER(UINT32, 0, UINT32_MAX)
#define UINT16 NUMBER(UINT16, 0, UINT16_MAX)
#define BOOL NUMBER(BOOL, 0, 1)
#define FLOAT NUMBER(FLOAT, -INFINITY, INFINITY)
#define OFFSET NUMBER(FLOAT, -LIMIT_COORDINATE, LIMIT_COORDINATE)
#define POSITIVE NUMBER(FLOAT, G_MINFLOAT, 100)
#define DOUBLE NUMBER(DOUBLE, -INFINITY, INFINITY)
#define TEXT .type = FIELD_TEXT
#define REFERENCE(object) .type = FIELD_REFERENCE, .target = OBJECT_##object
#define REQUIRED(object) REFERENCE(object), .is_required = true
#define INLINE(object) .type = FIELD_INLINE, .target = OBJECT_##object

static const struct schema_field RECT_FIELDS[] = {
    {"x0", AT(rect, x0), COORDINATE},
    {"y0", AT(rect, y0), COORDINATE},
    {"x1", AT(rect, x1), COORDINATE},
    {"y1", AT(rect, y1), COORDINATE},
    {},
};

static const struct schema_field TRANSFORM_FIELDS[] = {
    {"a", AT(affine, a), DOUBLE},
    {"b", AT(affine, b), DOUBLE},
    {"c", AT(affine, c), DOUBLE},
    {"d", AT(affine, d), DOUBLE},
    {"e", AT(affine, e), DOUBLE},
    {"f", AT(affine, f), DOUBLE},
    {},
};

static const struct schema_field MATRIX_FIELDS[] = {
    {"rows", AT(color_matrix, m), FLOAT},
    {},
};

static const struct schema_field COLOR_FIELDS[] = {
    {"text", AT(color, text), TEXT},
    {"matrix", AT(color, matrix), REFERENCE(MATRIX)},
    {"rgb", AT(color, rgb), UINT32},
    {},
};

static const struct schema_field ORIGIN_FIELDS[] = {
    {"file", AT(origin, location.file), .type = FIELD_PATH},
    {"line", AT(origin, location.line), UINT32},
    {"column", AT(origin, location.column), UINT32},
    {"detail", AT(origin, detail), TEXT},
    {"constant", AT(origin, constant), TEXT},
    {"kind", AT(origin, kind), RANGE(0, ORIGIN_CODE)},
    {"frame", AT(origin, frame), RANGE(ORIGIN_DEFERRED, INT32_MAX)},
    {},
};

static const struct schema_field FILTER_FIELDS[] = {
    {"name", AT(filter, name), TEXT},
    {"render_source", AT(filter, render_source), TEXT},
    {"icon", AT(filter, icon), REFERENCE(ICON)},
    {"icon_state", AT(filter, icon_state), TEXT},
    {"transform", AT(filter, transform), REFERENCE(TRANSFORM)},
    {"matrix", AT(filter, matrix), REFERENCE(MATRIX)},
    {"color", AT(filter, color), UINT32},
    {"type", AT(filter, type), RANGE(0, FILTER_TYPE_COUNT - 1)},
    {"flags", AT(filter, flags), INT32},
    {"blend_mode", AT(filter, blend_mode), INT32},
    {"space", AT(filter, space), INT32},
    {"alpha", AT(filter, alpha), INT32},
    {"x", AT(filter, x), FLOAT},
    {"y", AT(filter, y), FLOAT},
    {"size", AT(filter, size), FLOAT},
    {"offset", AT(filter, offset), FLOAT},
    {"density", AT(filter, density), FLOAT},
    {"threshold", AT(filter, threshold), FLOAT},
    {"factor", AT(filter, factor), FLOAT},
    {"repeat", AT(filter, repeat), FLOAT},
    {"radius", AT(filter, radius), FLOAT},
    {"falloff", AT(filter, falloff), FLOAT},
    {},
};

static const struct schema_field GRADIENT_STOP_FIELDS[] = {
    {"at", AT(gradient_stop, position), FLOAT},
    {"color", AT(gradient_stop, color), UINT32},
    {},
};

static const struct schema_field GRADIENT_FIELDS[] = {
    {"count", AT(gradient, count), RANGE(1, MAX_GRADIENT_STOPS)},
    {"loops", AT(gradient, is_looping), INT32},
    {"space", AT(gradient, space), RANGE(0, COLORSPACE_HCY)},
    {"stops", AT(gradient, stops), INLINE(GRADIENT_STOP)},
    {},
};

static const struct schema_field GENERATOR_FIELDS[] = {
    {"shape", AT(generator, shape), RANGE(0, GENERATOR_CUBE)},
    {"distribution", AT(generator, distribution), RANGE(0, SQUARE_RAND)},
    {"width", AT(generator, component_count), RANGE(0, 4)},
    {"low", AT(generator, low), FLOAT},
    {"high", AT(generator, high), FLOAT},
    {},
};

static const struct schema_field PARTICLES_FIELDS[] = {
    {"icon", AT(particles, icon), REFERENCE(ICON)},
    {"icon_state", AT(particles, icon_state), TEXT},
    {"gradient", AT(particles, gradient), REFERENCE(GRADIENT)},
    {"transform", AT(particles, transform), REFERENCE(TRANSFORM)},
    {"width", AT(particles, width), RANGE(0, MAX_CANVAS_SIZE)},
    {"height", AT(particles, height), RANGE(0, MAX_CANVAS_SIZE)},
    {"count", AT(particles, count), RANGE(0, MAX_PARTICLES)},
    {"spawning", AT(particles, spawning), FLOAT},
    {"bound1", AT(particles, bound1), INLINE(GENERATOR)},
    {"bound2", AT(particles, bound2), INLINE(GENERATOR)},
    {"gravity", AT(particles, gravity), INLINE(GENERATOR)},
    {"lifespan", AT(particles, lifespan), INLINE(GENERATOR)},
    {"fade", AT(particles, fade), INLINE(GENERATOR)},
    {"fadein", AT(particles, fadein), INLINE(GENERATOR)},
    {"color", AT(particles, color), INLINE(GENERATOR)},
    {"color_change", AT(particles, color_change), INLINE(GENERATOR)},
    {"position", AT(particles, position), INLINE(GENERATOR)},
    {"velocity", AT(particles, velocity), INLINE(GENERATOR)},
    {"scale", AT(particles, scale), INLINE(GENERATOR)},
    {"grow", AT(particles, grow), INLINE(GENERATOR)},
    {"rotation", AT(particles, rotation), INLINE(GENERATOR)},
    {"spin", AT(particles, spin), INLINE(GENERATOR)},
    {"friction", AT(particles, friction), INLINE(GENERATOR)},
    {"drift", AT(particles, drift), INLINE(GENERATOR)},
    {},
};

static const struct schema_field STEP_FIELDS[] = {
    {"to", AT(animation_step, to), REQUIRED(APPEARANCE)},
    {"duration", AT(animation_step, duration_ds), FLOAT},
    {"easing", AT(animation_step, easing), UINT16},
    {"flags", AT(animation_step, flags), UINT16},
    {},
};

static const struct schema_field TRACK_FIELDS[] = {
    {"start", AT(animation_track, start_ds), DOUBLE},
    {"period", AT(animation_track, period_ds), DOUBLE},
    {"vars", AT(animation_track, vars), .type = FIELD_VAR_SET},
    {"from", AT(animation_track, from), REQUIRED(APPEARANCE)},
    {"loops", AT(animation_track, loop_count), INT32},
    {},
};

static const struct schema_field ANIMATION_FIELDS[] = {
    {"flick_icon", AT(animation, flick.icon), REFERENCE(ICON)},
    {"flick_state", AT(animation, flick.state), TEXT},
    {"flick_start", AT(animation, flick.start_ds), DOUBLE},
    {"flick_end", AT(animation, flick.end_ds), DOUBLE},
    {"flick_origin", AT(animation, flick.origin), REFERENCE(ORIGIN)},
    {"slice_start", AT(animation, slice.start_ds), DOUBLE},
    {"slice_skip", AT(animation, slice.offset_ds), DOUBLE},
    {"slice_length", AT(animation, slice.length_ds), FLOAT},
    {"slice_loops", AT(animation, slice.loop_count), INT32},
    {"sliced", AT(animation, is_sliced), RANGE(0, 1)},
    {},
};

static const struct schema_field APPEARANCE_FIELDS[] = {
    {"name", AT(appearance, name), TEXT},
    {"icon_state", AT(appearance, icon_state), TEXT},
    {"screen_loc", AT(appearance, screen_loc), TEXT},
    {"render_target", AT(appearance, render_target), TEXT},
    {"render_source", AT(appearance, render_source), TEXT},
    {"icon", AT(appearance, icon), REFERENCE(ICON)},
    {"rect", AT(appearance, rect), REFERENCE(RECT)},
    {"color", AT(appearance, color), REFERENCE(COLOR)},
    {"transform", AT(appearance, transform), REFERENCE(TRANSFORM)},
    {"underlays", AT(appearance, underlays), REFERENCE(APPEARANCE_LIST)},
    {"overlays", AT(appearance, overlays), REFERENCE(APPEARANCE_LIST)},
    {"images", AT(appearance, images), REFERENCE(ATOM_LIST)},
    {"vis_contents", AT(appearance, vis_contents), REFERENCE(ATOM_LIST)},
    {"filters", AT(appearance, filters), REFERENCE(FILTER_LIST)},
    {"particles", AT(appearance, particles), REFERENCE(PARTICLES)},
    {"maptext", AT(appearance, maptext), TEXT},
    {"maptext_x", AT(appearance, maptext_x), COORDINATE},
    {"maptext_y", AT(appearance, maptext_y), COORDINATE},
    {"maptext_width", AT(appearance, maptext_width), RANGE(0, MAX_CANVAS_SIZE)},
    {"maptext_height", AT(appearance, maptext_height), RANGE(0, MAX_CANVAS_SIZE)},
    {"animation", AT(appearance, animation), REFERENCE(ANIMATION)},
    {"state_since", AT(appearance, state_start_ds), FLOAT},
    {"glide_size", AT(appearance, glide_size), FLOAT},
    {"layer", AT(appearance, layer), FLOAT},
    {"pixel_x", AT(appearance, pixel_x), OFFSET},
    {"pixel_y", AT(appearance, pixel_y), OFFSET},
    {"pixel_w", AT(appearance, pixel_w), OFFSET},
    {"pixel_z", AT(appearance, pixel_z), OFFSET},
    {"plane", AT(appearance, plane), COORDINATE},
    {"dir", AT(appearance, dir), RANGE(0, UINT8_MAX)},
    {"alpha", AT(appearance, alpha), RANGE(0, UINT8_MAX)},
    {"blend_mode", AT(appearance, blend_mode), RANGE(0, BLEND_INSET_OVERLAY)},
    {"appearance_flags", AT(appearance, appearance_flags), INT32},
    {"vis_flags", AT(appearance, vis_flags), INT32},
    {"invisibility", AT(appearance, invisibility), INT32},
    {"opacity", AT(appearance, opacity), INT32},
    {"luminosity", AT(appearance, luminosity), RANGE(0, INT8_MAX)},
    {"infra_luminosity", AT(appearance, infra_luminosity), RANGE(0, INT8_MAX)},
    {"mouse_opacity", AT(appearance, mouse_opacity), RANGE(0, MOUSE_ICON_BOX), .default_value = MOUSE_ICON_PIXELS},
    {"animate_movement", AT(appearance, animate_movement), RANGE(0, SYNC_STEPS), .default_value = FORWARD_STEPS},
    {"cardinal_dir", AT(appearance, cardinal_dir), RANGE(0, DIR_WEST)},
    {"icon_w", AT(appearance, icon_w), OFFSET},
    {"icon_z", AT(appearance, icon_z), OFFSET},
    {"override", AT(appearance, override), INT32},
    {"shown", AT(appearance, shown), INT32},
    {},
};

static const struct schema_field NOTE_FIELDS[] = {
    {"kind", AT(source_note, kind), TEXT, .is_required = true},
    {"text", AT(source_note, text), TEXT, .is_required = true},
    {},
};

static const struct schema_field PROBLEM_FIELDS[] = {
    {"kind", AT(load_problem, kind), RANGE(0, LOAD_PROBLEM_KIND_COUNT - 1)},
    {"file", AT(load_problem, at.file), .type = FIELD_PATH},
    {"line", AT(load_problem, at.line), UINT32},
    {"column", AT(load_problem, at.column), UINT32},
    {"subject", AT(load_problem, subject), TEXT, .is_required = true},
    {"message", AT(load_problem, message), TEXT, .is_required = true},
    {},
};

static const struct schema_field TEMPLATE_FIELDS[] = {
    {"appearance", AT(atom_template, atom.appearance), REQUIRED(APPEARANCE)},
    {"label", AT(atom_template, atom.debug_info), REFERENCE(DEBUG_INFO)},
    {"velocity", AT(atom_template, atom.velocity), INT32},
    {"bounds", AT(atom_template, atom.bounds), COORDINATE},
    {"bound_offset", AT(atom_template, atom.bound_offset), COORDINATE},
    {"priority", AT(atom_template, atom.priority), RANGE(PRIORITY_AUTO, 15)},
    {"number", AT(atom_template, atom.number), INT32},
    {"stopped", AT(atom_template, atom.is_stopped), INT32},
    {"stale_priority", AT(atom_template, atom.stale_priority), RANGE(0, 15)},
    {"windows", AT(atom_template, atom.windows), INT32},
    {"on_attention", AT(atom_template, atom.on_attention), RANGE(0, ATTENTION_WRAP)},
    {"gravity", AT(atom_template, atom.gravity), INT32},
    {"presence", AT(atom_template, atom.status), RANGE(0, ATOM_STATUS_ERASED)},
    {"since", AT(atom_template, atom.status_frame), INT32},
    {"flags", AT(atom_template, atom.flags), INT32},
    {"kind", AT(atom_template, atom.kind), RANGE(0, ATOM_IMAGE)},
    {"glide_offset", AT(atom_template, atom.glide.offset), INT32},
    {"glide_start", AT(atom_template, atom.glide.start_ds), FLOAT},
    {"name", AT(atom_template, name_prefix), TEXT},
    {"origins", AT(atom_template, origins), REFERENCE(DEBUG_INFO)},
    {"remarks", AT(atom_template, notes), REFERENCE(NOTE_LIST)},
    {"problems", AT(atom_template, problems), REFERENCE(PROBLEM_LIST)},
    {"original", AT(atom_template, original_distance), UINT32},
    {},
};

static const struct schema_field WINDOW_FIELDS[] = {
    {"box", AT(window_setting, box), INLINE(RECT)},
    {"set", AT(window_setting, is_set), INT32},
    {},
};

static const struct schema_field SETTINGS_FIELDS[] = {
    {"eye_name", AT(settings, viewer.eye.name), TEXT},
    {"eye_tile", AT(settings, viewer.eye.tile), RANGE(-INT16_MAX, INT16_MAX)},
    {"eye_is_tile", AT(settings, viewer.eye.is_tile), INT32},
    {"eye_self", AT(settings, viewer.eye.self), UINT32},
    {"color", AT(settings, viewer.color), REFERENCE(COLOR)},
    {"view", AT(settings, viewer.view), RANGE(0, MAX_VIEW_SIZE)},
    {"sight", AT(settings, viewer.sight), INT32},
    {"see_in_dark", AT(settings, viewer.see_in_dark), COORDINATE},
    {"see_invisible", AT(settings, viewer.see_invisible), INT32},
    {"editor", AT(settings, viewer.is_editor), INT32},
    {"style_sheet", AT(settings, viewer.style_sheet), TEXT},
    {"animation", AT(settings, viewer.animation), REFERENCE(ANIMATION)},
    {"pixel_x", AT(settings, viewer.pixel_x), OFFSET},
    {"pixel_y", AT(settings, viewer.pixel_y), OFFSET},
    {"pixel_w", AT(settings, viewer.pixel_w), OFFSET},
    {"pixel_z", AT(settings, viewer.pixel_z), OFFSET},
    {"dir", AT(settings, viewer.dir), RANGE(0, DIR_WEST), .default_value = DIR_NORTH},
    {"control", AT(settings, screen.control), TEXT},
    {"width", AT(settings, screen.width), RANGE(1, LIMIT_COORDINATE)},
    {"height", AT(settings, screen.height), RANGE(1, LIMIT_COORDINATE)},
    {"background", AT(settings, screen.background), UINT32},
    {"camera", AT(settings, screen.camera), COORDINATE},
    {"pixel_aspect", AT(settings, screen.pixel_aspect), POSITIVE},
    {"anchor", AT(settings, screen.anchor), RANGE(0, ANCHOR_TOP_LEFT)},
    {"format", AT(settings, map.format), RANGE(0, MAP_SIDE)},
    {"depth_order", AT(settings, map.depth_order), RANGE(0, DEPTH_SIERRA)},
    {"rules", AT(settings, map.rules), RANGE(0, RULES_GENERIC)},
    {"icon_size", AT(settings, map.icon_size), RANGE(1, LIMIT_COORDINATE)},
    {"has_priority_base", AT(settings, map.has_priority_base), INT32},
    {"priority_base", AT(settings, map.priority_base), RANGE(0, UINT8_MAX)},
    {"tick_lag", AT(settings, map.tick_lag), POSITIVE},
    {"dark", AT(settings, map.is_dark), INT32},
    {"tiled_icons", AT(settings, map.has_tiled_icons), INT32},
    {"windows", AT(settings, windows), INLINE(WINDOW)},
    {"gravity", AT(settings, gravity), INT32},
    {"seed", AT(settings, seed), UINT32},
    {"label", AT(settings, debug_info), REFERENCE(DEBUG_INFO)},
    {},
};

static const struct schema_field ICON_STATE_FIELDS[] = {
    {"name", AT(icon_state, name), TEXT},
    {"movement", AT(icon_state, movement), BOOL},
    {"rewind", AT(icon_state, rewind), BOOL},
    {"dirs", AT(icon_state, dir_count), RANGE(1, 8)},
    {"frames", AT(icon_state, frame_count), RANGE(1, ICON_MAX_CELLS)},
    {"loop", AT(icon_state, loop_count), INT32},
    {},
};

static const struct schema_field NO_FIELDS[] = {{}};

#define WITH_ITEMS(tag, own_fields, array, count, ...)                                               \
    sizeof(struct tag), own_fields,                                                                  \
        {"items", offsetof(struct tag, array), sizeof(((struct tag *)nullptr)->count), __VA_ARGS__}, \
        offsetof(struct tag, count)

const struct object_schema OBJECT_SCHEMAS[OBJECT_TYPE_COUNT] = {
    [OBJECT_RECT] = {"rect", sizeof(struct rect), .fields = RECT_FIELDS},
    [OBJECT_TRANSFORM] = {"transform", sizeof(struct affine), .fields = TRANSFORM_FIELDS},
    [OBJECT_MATRIX] = {"matrix", sizeof(struct color_matrix), .fields = MATRIX_FIELDS},
    [OBJECT_COLOR] = {"color", sizeof(struct color), .fields = COLOR_FIELDS},
    [OBJECT_ORIGIN] = {"origin", sizeof(struct origin), .fields = ORIGIN_FIELDS},
    [OBJECT_FILTER] = {"filter", sizeof(struct filter), .fields = FILTER_FIELDS},
    [OBJECT_GRADIENT] = {"gradient", sizeof(struct gradient), .fields = GRADIENT_FIELDS},
    [OBJECT_PARTICLES] = {"particles", sizeof(struct particles), .fields = PARTICLES_FIELDS},
    [OBJECT_APPEARANCE] = {"appearance", sizeof(struct appearance), .fields = APPEARANCE_FIELDS},
    [OBJECT_TEMPLATE] = {"template", sizeof(struct atom_template), .fields = TEMPLATE_FIELDS},
    [OBJECT_SETTINGS] = {"settings", sizeof(struct settings), .fields = SETTINGS_FIELDS},
    [OBJECT_GENERATOR] = {"generator", sizeof(struct generator), .fields = GENERATOR_FIELDS},
    [OBJECT_GRADIENT_STOP] = {"stop", sizeof(struct gradient_stop), .fields = GRADIENT_STOP_FIELDS},
    [OBJECT_STEP] = {"step", sizeof(struct animation_step), .fields = STEP_FIELDS},
    [OBJECT_NOTE] = {"remark", sizeof(struct source_note), .fields = NOTE_FIELDS},
    [OBJECT_WINDOW] = {"window", sizeof(struct window_setting), .fields = WINDOW_FIELDS},
    [OBJECT_ICON_STATE] = {"state", sizeof(struct icon_state), .fields = ICON_STATE_FIELDS},
    [OBJECT_FILTER_LIST] = {"filter_list", WITH_ITEMS(filter_list, NO_FIELDS, items, count, REQUIRED(FILTER)), 1,
                            MAX_FILTERS},
    [OBJECT_TRACK] = {"track", WITH_ITEMS(animation_track, TRACK_FIELDS, steps, step_count, INLINE(STEP)), 1,
                      UINT32_MAX},
    [OBJECT_ANIMATION] = {"animation", WITH_ITEMS(animation, ANIMATION_FIELDS, tracks, track_count, REQUIRED(TRACK)), 0,
                          ANIMATION_MAX_TRACKS},
    [OBJECT_APPEARANCE_LIST] = {"appearance_list",
                                WITH_ITEMS(appearance_list, NO_FIELDS, items, count, REQUIRED(APPEARANCE)), 1,
                                UINT32_MAX},
    [OBJECT_ATOM_LIST] = {"atom_list", WITH_ITEMS(atom_list, NO_FIELDS, items, count, UINT32), 1, UINT32_MAX},
    [OBJECT_NOTE_LIST] = {"remarks", WITH_ITEMS(note_list, NO_FIELDS, items, count, INLINE(NOTE)), 1, UINT32_MAX},
    [OBJECT_PROBLEM] = {"problem", sizeof(struct load_problem), .fields = PROBLEM_FIELDS},
    [OBJECT_PROBLEM_LIST] = {"problem_list", WITH_ITEMS(problem_list, NO_FIELDS, items, count, REQUIRED(PROBLEM)), 1,
                             UINT32_MAX},
    [OBJECT_DEBUG_INFO] = {.name = "label"},
    [OBJECT_ICON] = {.name = "icon"},
};

size_t schema_get_element_size(const struct schema_field *field)
{
    switch (field->type) {
    case FIELD_BOOL:
        return sizeof(bool);
    case FIELD_UINT16:
        return sizeof(uint16_t);
    case FIELD_INT32:
    case FIELD_UINT32:
    case FIELD_FLOAT:
        return sizeof(int32_t);
    case FIELD_DOUBLE:
        return sizeof(double);
    case FIELD_VAR_SET:
        return sizeof(struct var_set);
    case FIELD_INLINE:
        return OBJECT_SCHEMAS[field->target].size;
    default:
        return sizeof(void *);
    }
}

const char *schema_get_var_key(enum var var)
{
    if (var == VAR_NONE)
        return "declaration";
    const char *scope = var_scope_get_name(var_get_scope(var));
    if (!scope)
        return var_get_name(var);
    g_autofree char *key = g_strconcat(scope, ".", var_get_name(var), nullptr);
    return g_intern_string(key);
}

char *note_format_tile(const struct settings *settings, fixed x, fixed y)
{
    const struct point tile =
        settings_pixel_to_tile(settings, (struct point){fixed_floor_to_int(x), fixed_floor_to_int(y)});
    return g_strdup_printf("%d,%d", tile.x, tile.y);
}

char *format_default_atom_name(atom_id id)
{
    return g_strdup_printf("0x%08x", id);
}
