/* The procs and operators of /icon, and the global procs for icons. */
#include "engine/source/byond/runtime/icon/icon_private.h"

#include "engine/base/limits.h"
#include "engine/dm/library/library.h"
#include "engine/source/byond/runtime/appearance/visual.h"

#include <math.h>

enum { MATRIX_LENGTH = 20 };

struct icon_sheet *peek_icon_sheet(struct dm_vm *vm, dm_value value)
{
    struct dm_object *object = dm_as_instance(value, get_icon_context(vm)->icon_type);
    return object ? dm_object_get_state(object) : nullptr;
}

static struct icon_sheet *get_source_sheet(const struct dm_arguments *arguments)
{
    return dm_object_get_state(dm_as_object(arguments->src));
}

/* Returns `fallback` for a null argument, and 0 for one that is not a number. */
static int get_integer(const struct dm_arguments *arguments, uint32_t index, int fallback)
{
    const dm_value value = dm_peek_argument(arguments, index);
    const float number = dm_to_number(value);
    if (dm_is_null(value))
        return fallback;
    return isnan(number) ? 0 : (int)CLAMP(number, -LIMIT_COORDINATE / 4.0F, LIMIT_COORDINATE / 4.0F);
}

/* Reads the arguments icon_state, dir, frame and moving, which start at `index`. */
static struct icon_selector get_selector(const struct dm_arguments *arguments, uint32_t index)
{
    const int frame = get_integer(arguments, index + 2, 0), movement = get_integer(arguments, index + 3, -1);
    return (struct icon_selector){dm_peek_argument(arguments, index), get_integer(arguments, index + 1, 0),
                                  MAX(frame, 0), CLAMP(movement, -1, 1)};
}

/* An atom or an image stands for its icon. Raises an error for a value that is neither null nor an icon. */
static void load_argument(struct dm_vm *vm, struct icon_sheet *sheet, dm_value value)
{
    const struct runtime_types *types = &runtime_from_vm(vm)->types;
    if (dm_as_instance(value, types->atom) || dm_as_instance(value, types->image))
        value = visual_peek_var(vm, dm_as_object(value), VISUAL_ICON);
    if (icon_sheet_load(vm, sheet, value) || !dm_is_true(value))
        return;
    g_autoptr(GString) text = g_string_new(nullptr);
    dm_append_text(vm, text, value);
    if (dm_get_kind(value) == DM_KIND_FILE || dm_as_string(value))
        warnings_add_problem(runtime_from_vm(vm)->source->warnings, LOAD_MISSING_ICON, text->str,
                             dm_trace_get_frame(dm_capture_trace(vm)).location, "icon '%s' was not found", text->str);
    else
        dm_raise(vm, "bad icon operation: %s is not an icon", text->str);
}

static dm_value initialize_icon(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct icon_selector selector = get_selector(arguments, 1);
    load_argument(vm, get_source_sheet(arguments), dm_peek_argument(arguments, 0));
    icon_sheet_extract(vm, get_source_sheet(arguments), &selector);
    return (dm_value){};
}

static dm_value create_icon(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    enum { ICON_STATE = 1, STATE_ALIAS = 5 };
    dm_value values[STATE_ALIAS];
    for (uint32_t i = 0; i < STATE_ALIAS; i++)
        values[i] = dm_peek_argument(arguments, i);
    if (dm_is_null(values[ICON_STATE]))
        values[ICON_STATE] = dm_peek_argument(arguments, STATE_ALIAS);
    return dm_instantiate(vm, dm_from_pointer(DM_KIND_TYPE, get_icon_context(vm)->icon_type),
                          &(struct dm_arguments){.usr = arguments->usr, .values = values, .count = STATE_ALIAS});
}

static void blend_value(struct dm_vm *vm, struct icon_sheet *sheet, dm_value value, int mode, struct point offset)
{
    uint32_t color = 0;
    if (mode < ICON_ADD || mode > ICON_UNDERLAY) {
        dm_raise(vm, "bad icon operation: %d is not a blend function such as ICON_ADD", mode);
    } else if (dm_get_color(value, &color, nullptr)) {
        icon_sheet_blend_color(vm, sheet, color, (enum icon_blend)mode);
    } else {
        struct icon_sheet other = {};
        load_argument(vm, &other, value);
        icon_sheet_blend(vm, sheet, &other, (enum icon_blend)mode, offset);
        icon_sheet_clear(vm, &other);
    }
}

static dm_value blend_icon(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    blend_value(vm, get_source_sheet(arguments), dm_peek_argument(arguments, 0), get_integer(arguments, 1, ICON_ADD),
                (struct point){get_integer(arguments, 2, 1) - 1, get_integer(arguments, 3, 1) - 1});
    return (dm_value){};
}

static dm_value insert_icon(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct icon_selector selector = get_selector(arguments, 1);
    const float delay_ds = dm_to_number(dm_peek_argument(arguments, 5));
    struct icon_sheet other = {};
    load_argument(vm, &other, dm_peek_argument(arguments, 0));
    icon_sheet_insert(vm, get_source_sheet(arguments), &other, &selector, isfinite(delay_ds) ? delay_ds : 0);
    icon_sheet_clear(vm, &other);
    return (dm_value){};
}

/* Returns the box between the two 1-based corners at `index`, in pixels from the top left. */
static struct rect get_box(const struct dm_arguments *arguments, uint32_t index)
{
    const int height = get_source_sheet(arguments)->size.y;
    const int x1 = get_integer(arguments, index, 0), y1 = get_integer(arguments, index + 1, 0);
    const int x2 = get_integer(arguments, index + 2, x1), y2 = get_integer(arguments, index + 3, y1);
    return (struct rect){MIN(x1, x2) - 1, height - MAX(y1, y2), MAX(x1, x2), height - MIN(y1, y2) + 1};
}

/* `matrix` maps a position in the result to one in the icon. A zero `size` keeps the size. */
static dm_value resample_icon(struct dm_vm *vm, struct icon_sheet *sheet, struct affine matrix, struct point size,
                              bool wraps)
{
    icon_sheet_apply(vm, sheet,
                     (struct cel_operation){CEL_RESAMPLE, size, .parameter_count = 7,
                                            .parameters = {(float)matrix.a, (float)matrix.b, (float)matrix.c,
                                                           (float)matrix.d, (float)matrix.e, (float)matrix.f, wraps}});
    return (dm_value){};
}

static dm_value crop_icon(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct rect box = get_box(arguments, 0);
    const struct point size = {rect_get_width(box), rect_get_height(box)};
    if (!icon_sheet_check_size(vm, size))
        return (dm_value){};
    return resample_icon(vm, get_source_sheet(arguments), (struct affine){1, 0, box.x0, 0, 1, box.y0}, size, false);
}

static dm_value shift_icon(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const int dir = get_integer(arguments, 0, 0), offset = get_integer(arguments, 1, 0);
    if (get_dir_slot_index(dir) < 0 || offset == 0)
        return (dm_value){};
    const int x = (dir & DIR_WEST ? offset : 0) - (dir & DIR_EAST ? offset : 0);
    const int y = (dir & DIR_NORTH ? offset : 0) - (dir & DIR_SOUTH ? offset : 0);
    return resample_icon(vm, get_source_sheet(arguments), (struct affine){1, 0, x, 0, 1, y}, (struct point){},
                         get_integer(arguments, 2, 0) != 0);
}

static dm_value flip_icon(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct icon_sheet *sheet = get_source_sheet(arguments);
    const int slot = get_dir_slot_index(get_integer(arguments, 0, 0));
    const double width = sheet->size.x, height = sheet->size.y;
    const struct affine vertical = {1, 0, 0, 0, -1, height}, horizontal = {-1, 0, width, 0, 1, 0};
    const struct affine rising = {0, -1, width, -1, 0, height}, falling = {0, 1, 0, 1, 0, 0};
    const struct affine reflections[] = {vertical, vertical, horizontal, horizontal, rising, falling, falling, rising};
    if (slot < 0 || (slot >= 4 && width != height))
        return (dm_value){};
    return resample_icon(vm, sheet, reflections[slot], (struct point){}, false);
}

static dm_value turn_icon(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct icon_sheet *sheet = get_source_sheet(arguments);
    const double angle = fmod(dm_to_number(dm_peek_argument(arguments, 0)), 360) * G_PI / 180;
    if (sheet->size.x != sheet->size.y || angle == 0 || isnan(angle))
        return (dm_value){};
    const double cosine = cos(angle), sine = sin(angle), center = sheet->size.x / 2.0;
    return resample_icon(
        vm, sheet,
        (struct affine){cosine, sine, center * (1 - cosine - sine), -sine, cosine, center * (1 + sine - cosine)},
        (struct point){}, false);
}

static dm_value scale_icon(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    icon_sheet_scale(vm, get_source_sheet(arguments),
                     (struct point){get_integer(arguments, 0, 0), get_integer(arguments, 1, 0)});
    return (dm_value){};
}

/* Stores the argument at `index` as two parameters, and returns whether it has an alpha component. Null is
 * transparent. */
static bool get_color_parameters(struct dm_vm *vm, const struct dm_arguments *arguments, uint32_t index,
                                 float parameters[static 2])
{
    const dm_value value = dm_peek_argument(arguments, index);
    uint32_t color = 0;
    bool has_alpha = true;
    if (!dm_get_color(value, &color, &has_alpha) && dm_is_true(value))
        dm_raise(vm, "bad icon operation: argument %u is not a color", index + 1);
    parameters[0] = (float)(color & RGB_BITS);
    parameters[1] = (float)color_get_alpha(color);
    return has_alpha;
}

static dm_value draw_box(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct rect box = get_box(arguments, 1);
    struct cel_operation operation = {CEL_DRAW_BOX, .parameter_count = 6,
                                      .parameters = {0, 0, (float)box.x0, (float)box.y0, (float)box.x1, (float)box.y1}};
    get_color_parameters(vm, arguments, 0, operation.parameters);
    if (!vm->has_error)
        icon_sheet_apply(vm, get_source_sheet(arguments), operation);
    return (dm_value){};
}

static dm_value swap_color(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct cel_operation operation = {CEL_SWAP_COLOR, .parameter_count = 5};
    operation.parameters[4] = get_color_parameters(vm, arguments, 0, operation.parameters);
    get_color_parameters(vm, arguments, 1, operation.parameters + 2);
    if (!vm->has_error)
        icon_sheet_apply(vm, get_source_sheet(arguments), operation);
    return (dm_value){};
}

void map_icon_colors(struct dm_vm *vm, struct icon_sheet *sheet, const dm_value *values, uint32_t count)
{
    static const int shifts[] = {16, 8, 0, 24};
    struct cel_operation operation = {CEL_MAP_COLORS, .parameter_count = MATRIX_LENGTH};
    const bool has_color_rows = count <= 5;
    const uint32_t column_count = count == 5 || count > 12 ? 4 : 3;
    if (column_count == 3)
        operation.parameters[15] = 1;
    for (uint32_t i = 0; i < MIN(has_color_rows ? count * column_count : count, MATRIX_LENGTH); i++) {
        const uint32_t row = i / column_count, column = i % column_count;
        uint32_t color = 0;
        if (has_color_rows)
            dm_get_color(values[row], &color, nullptr);
        const float number = has_color_rows ? (float)(color >> shifts[column] & 0xff) / 255 : dm_to_number(values[i]);
        operation.parameters[4 * (row == column_count ? 4 : row) + column] = isfinite(number) ? number : 0;
    }
    icon_sheet_apply(vm, sheet, operation);
}

static dm_value map_colors(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    map_icon_colors(vm, get_source_sheet(arguments), arguments->values, arguments->count);
    return (dm_value){};
}

/* A negative factor leaves its channel unchanged. */
static void multiply_channels(struct dm_vm *vm, struct icon_sheet *sheet, const float factors[static 3])
{
    dm_value matrix[9] = {};
    for (size_t i = 0; i < 3; i++)
        matrix[4 * i] = dm_from_number(factors[i] < 0 ? 1 : factors[i]);
    map_icon_colors(vm, sheet, matrix, G_N_ELEMENTS(matrix));
}

static dm_value set_intensity(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    float factors[3];
    for (uint32_t i = 0; i < 3; i++)
        factors[i] = dm_to_number(dm_peek_argument(arguments, dm_is_null(dm_peek_argument(arguments, i)) ? 0 : i));
    multiply_channels(vm, get_source_sheet(arguments), factors);
    return (dm_value){};
}

static dm_value get_pixel(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct icon_sheet *sheet = get_source_sheet(arguments);
    const struct icon_selector selector = get_selector(arguments, 2);
    const int x = get_integer(arguments, 0, 0) - 1, y = sheet->size.y - get_integer(arguments, 1, 0);
    const struct dm_string *name = dm_as_string(selector.state);
    int64_t index = icon_sheet_find_state(sheet, name ? name->text : "", selector.movement);
    if (index < 0 && !(name && name->length) && icon_sheet_get_state_count(sheet) > 0)
        index = 0;
    if (index < 0 || x < 0 || x >= sheet->size.x || y < 0 || y >= sheet->size.y)
        return (dm_value){};
    const struct state_view view = get_state_view(icon_sheet_peek_state(vm, sheet, (uint32_t)index));
    const int slot = selector.dir ? get_dir_slot_index(selector.dir) : 0, frame = MAX(selector.frame - 1, 0);
    if (slot < 0 || slot >= view.dir_count || frame >= view.frame_count)
        return (dm_value){};
    const uint32_t *pixels = cel_graph_evaluate(vm, view.cels[frame * view.dir_count + slot]);
    const uint32_t color = pixels ? pixels[(size_t)y * sheet->size.x + x] : 0;
    return color_get_alpha(color) ? dm_create_color(vm, color, color_get_alpha(color) < 255) : (dm_value){};
}

/* The variant is the axis. An empty icon has the size of a tile. */
static dm_value get_icon_size(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct point size = get_source_sheet(arguments)->size;
    const int length = arguments->variant ? size.y : size.x;
    return dm_from_number((float)(length ? length : runtime_from_vm(vm)->icon_size[arguments->variant]));
}

/* The variant is 1 for the proc of /icon. */
static dm_value list_icon_states(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value value = arguments->variant ? arguments->src : dm_peek_argument(arguments, 0);
    const struct icon_sheet *sheet = peek_icon_sheet(vm, value);
    struct icon_sheet loaded = {};
    if (!sheet && !icon_sheet_load(vm, &loaded, value))
        return (dm_value){};
    sheet = sheet ? sheet : &loaded;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    struct dm_list *names = dm_list_create(vm, icon_sheet_get_state_count(sheet));
    for (uint32_t i = 0; i < icon_sheet_get_state_count(sheet); i++) {
        const char *name = icon_sheet_get_state_name(sheet, i);
        if (g_hash_table_add(seen, (void *)(uintptr_t)name))
            dm_list_append_owned(vm, names, dm_create_string(vm, name));
    }
    icon_sheet_clear(vm, &loaded);
    return dm_from_list(names);
}

static dm_value copy_to_resource(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value resource = icon_value_to_resource(vm, dm_peek_argument(arguments, 0));
    return dm_is_null(resource) ? dm_copy_to_resource(vm, dm_peek_argument(arguments, 0)) : resource;
}

/* Returns -1 if `operator` does not apply to icons. */
static int get_operator_blend(enum dm_operator operator)
{
    switch (operator) {
    case DM_OP_ADD:
        return ICON_ADD;
    case DM_OP_SUBTRACT:
        return ICON_SUBTRACT;
    case DM_OP_MULTIPLY:
        return ICON_MULTIPLY;
    case DM_OP_BIT_AND:
        return ICON_AND;
    case DM_OP_BIT_OR:
        return ICON_OR;
    default:
        return -1;
    }
}

/* A compound operator changes an /icon in place. */
static bool apply_icon_operator(struct dm_vm *vm, enum dm_operator operator, bool is_compound, dm_value left,
                                dm_value right, dm_value *result)
{
    const bool scales = dm_is_number(right) && (operator == DM_OP_MULTIPLY || operator == DM_OP_DIVIDE);
    if ((!scales && get_operator_blend(operator) < 0) || !peek_icon_sheet(vm, left))
        return false;
    *result = is_compound ? dm_retain(left) : dm_from_object(dm_object_allocate(vm, get_icon_context(vm)->icon_type));
    struct icon_sheet *sheet = peek_icon_sheet(vm, *result);
    if (result->bits != left.bits)
        icon_sheet_load(vm, sheet, left);
    const float factor = scales && operator == DM_OP_DIVIDE ? 1 / dm_to_number(right) : dm_to_number(right);
    if (scales)
        multiply_channels(vm, sheet, (float[]){factor, factor, factor});
    else
        blend_value(vm, sheet, right, get_operator_blend(operator), (struct point){});
    return true;
}

static dm_value get_icon_var(struct dm_vm *vm, struct dm_object *object, int)
{
    return icon_sheet_to_resource(vm, dm_object_get_state(object), (dm_value){});
}

static void set_icon_var(struct dm_vm *vm, struct dm_object *object, int, dm_value value)
{
    load_argument(vm, dm_object_get_state(object), value);
}

static void destroy_icon(struct dm_vm *vm, struct dm_object *object)
{
    icon_sheet_clear(vm, dm_object_get_state(object));
}

static const struct dm_native_proc icon_procs[] = {
    {"New", initialize_icon, .parameters = "icon,icon_state,dir,frame,moving"},
    {"Blend", blend_icon, .parameters = "icon,function,x,y"},
    {"Crop", crop_icon, .parameters = "x1,y1,x2,y2"},
    {"DrawBox", draw_box, .parameters = "rgb,x1,y1,x2,y2"},
    {"Flip", flip_icon, .parameters = "dir"},
    {"GetPixel", get_pixel, .parameters = "x,y,icon_state,dir,frame,moving"},
    {"Height", get_icon_size, .variant = 1},
    {"IconStates", list_icon_states, "mode", .variant = 1},
    {"Insert", insert_icon, .parameters = "new_icon,icon_state,dir,frame,moving,delay"},
    {"MapColors", .function = map_colors},
    {"Scale", scale_icon, .parameters = "width,height"},
    {"SetIntensity", set_intensity, .parameters = "r,g,b"},
    {"Shift", shift_icon, .parameters = "dir,offset,wrap"},
    {"SwapColor", swap_color, .parameters = "old_rgb,new_rgb"},
    {"Turn", turn_icon, .parameters = "angle"},
    {"Width", get_icon_size, .variant = 0},
    {},
};

static const struct dm_native_var icon_vars[] = {{"icon", get_icon_var, set_icon_var, 0}, {}};

static const struct dm_native_class classes[] = {
    {"/icon", icon_procs, icon_vars, sizeof(struct icon_sheet), .destroy = destroy_icon,
     .apply_operator = apply_icon_operator},
    {},
};

static const struct dm_native_proc procs[] = {
    {"fcopy_rsc", copy_to_resource, .parameters = "File"},
    {"icon", create_icon, .parameters = "icon,icon_state,dir,frame,moving,state"},
    {"icon_states", list_icon_states, .parameters = "Icon,mode"},
    {},
};

static const char prelude[] = {
#embed "icon.dm" suffix(, )
    '\0'};

const struct dm_module icon_module = {"<icon>", prelude, procs, classes};
