#include "engine/source/round/formats/binary_appearances.h"

#include "engine/base/limits.h"

#include <math.h>

enum { TAG_DEFINES = 1, SLOT_DEFINES = 1 << 24, SLOT_NULL = 0xffff };

/* Bits of an appearance's first word. */
enum appearance_bit {
    BIT_OPACITY = 3,
    BIT_OWN_DIR = 7,
    BIT_NAME,
    BIT_DESC,
    BIT_SCREEN_LOC,
    BIT_MAPTEXT,
    BIT_OVERLAYS,
    BIT_LAYER,
    BIT_INVISIBILITY,
    BIT_GLIDE_SIZE,
    BIT_PIXEL_XY,
    BIT_PIXEL_WZ,
    BIT_PLANE,
    BIT_TRANSFORM,
    BIT_COLOR,
    BIT_MATRIX,
    BIT_MOVEMENT,
    BIT_BLEND_MODE = 24,
    BIT_MOUSE_OPACITY = 27,
    BIT_FILTERS = 29,
    BIT_OVERRIDE,
    BIT_VIS_FLAGS,
};

enum matrix_flag {
    MATRIX_FLOATS = 0x01,
    MATRIX_CONSTANTS = 0x02,
    MATRIX_CONSTANT_ALPHA = 0x04,
    MATRIX_OPAQUE = 0x08,
    MATRIX_ALPHA_ROW = 0x10,
    MATRIX_ALPHA_SCALE = 0x20,
    MATRIX_ALPHA_COLUMN = 0x40,
    MATRIX_COLORED = 0x80,
};

struct binary_tables binary_tables_create(struct demo *demo)
{
    return (struct binary_tables){.demo = demo,
                                  .strings = g_hash_table_new(nullptr, nullptr),
                                  .resources = g_hash_table_new(nullptr, nullptr),
                                  .filters = g_hash_table_new(nullptr, nullptr),
                                  .appearances = g_array_new(FALSE, TRUE, sizeof(appearance_record_id)),
                                  .stack = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
}

void binary_tables_clear(struct binary_tables *tables)
{
    g_hash_table_unref(tables->strings);
    g_hash_table_unref(tables->resources);
    g_hash_table_unref(tables->filters);
    g_array_unref(tables->appearances);
    g_array_unref(tables->stack);
}

static int get_id_size(uint8_t tag)
{
    return tag >> 1 & 3;
}

static uint32_t read_id(struct byte_reader *input, uint8_t tag)
{
    uint32_t id = 0;
    for (int i = 0; i < get_id_size(tag); i++)
        id = id << 8 | byte_reader_read_u8(input);
    return id;
}

static const char *read_text(struct binary_tables *tables)
{
    const char *text = byte_reader_read_string(&tables->input);
    return demo_intern_text(tables->demo, text, strlen(text));
}

static const char *empty_to_null(const char *text)
{
    return *text ? text : nullptr;
}

const char *binary_read_string(struct binary_tables *tables)
{
    const uint8_t tag = byte_reader_read_u8(&tables->input);
    gpointer id = GUINT_TO_POINTER(read_id(&tables->input, tag));
    const char *text = tag & TAG_DEFINES ? read_text(tables) : g_hash_table_lookup(tables->strings, id);
    if (tag & TAG_DEFINES)
        g_hash_table_insert(tables->strings, id, GSIZE_TO_POINTER((gsize)text));
    else if (!text && id)
        byte_reader_set_error(&tables->input, "a string is used before it is defined");
    return text ? text : intern_string(tables->demo->pool, "");
}

struct demo_resource *binary_get_resource_by_id(struct binary_tables *tables, uint32_t id)
{
    struct demo_resource *resource = g_hash_table_lookup(tables->resources, GUINT_TO_POINTER(id));
    if (!resource) {
        resource = demo_add_resource(tables->demo, id);
        g_hash_table_insert(tables->resources, GUINT_TO_POINTER(id), resource);
    }
    return resource;
}

struct demo_resource *binary_read_resource(struct binary_tables *tables)
{
    const uint8_t tag = byte_reader_read_u8(&tables->input);
    if (get_id_size(tag) == 0)
        return nullptr;
    struct demo_resource *resource = binary_get_resource_by_id(tables, read_id(&tables->input, tag));
    if (tag & TAG_DEFINES)
        resource->path = empty_to_null(read_text(tables));
    return resource;
}

/* A game can set a var to infinity or NaN. */
static float read_number(struct byte_reader *input)
{
    const float number = byte_reader_read_f32(input);
    return isnan(number) ? 0 : CLAMP(number, -LIMIT_COORDINATE, LIMIT_COORDINATE);
}

static uint32_t read_color(struct byte_reader *input)
{
    /* In an unoptimized build, GUINT32_SWAP_LE_BE evaluates its argument four times. */
    const uint32_t red_first = byte_reader_read_u32(input);
    const uint32_t red_last = GUINT32_SWAP_LE_BE(red_first);
    return red_last << 24 | red_last >> 8;
}

static float read_matrix_element(struct byte_reader *input, uint8_t flags)
{
    return flags & MATRIX_FLOATS ? read_number(input) : (float)byte_reader_read_u8(input) / 255;
}

static void read_matrix_row(struct byte_reader *input, uint8_t flags, float *row)
{
    for (int i = 0; i < 3; i++)
        row[i] = i == 0 || flags & MATRIX_COLORED ? read_matrix_element(input, flags) : row[0];
}

static const struct color_matrix *read_matrix(struct binary_tables *tables)
{
    struct byte_reader *input = &tables->input;
    const uint8_t flags = byte_reader_read_u8(input);
    struct color_matrix *matrix = arena_alloc(tables->demo->arena, sizeof *matrix);
    for (int row = 0; row < 3; row++) {
        read_matrix_row(input, flags, matrix->m[row]);
        matrix->m[row][3] = flags & MATRIX_ALPHA_COLUMN ? read_matrix_element(input, flags) : 0;
    }
    if (flags & MATRIX_ALPHA_ROW)
        read_matrix_row(input, flags, matrix->m[3]);
    matrix->m[3][3] = flags & MATRIX_ALPHA_SCALE ? read_matrix_element(input, flags) : 1;
    if (flags & MATRIX_CONSTANTS)
        read_matrix_row(input, flags | MATRIX_COLORED, matrix->m[4]);
    matrix->m[4][3] =
        flags & MATRIX_CONSTANT_ALPHA ? read_matrix_element(input, flags) : (float)((flags & MATRIX_OPAQUE) != 0);
    return matrix;
}

/* Four zero bytes represent no matrix. */
static const struct color_matrix *read_filter_matrix(struct binary_tables *tables)
{
    struct byte_reader lookahead = tables->input;
    const bool is_none = byte_reader_read_u32(&lookahead) == 0;
    const struct color_matrix *matrix = read_matrix(tables);
    return is_none ? nullptr : intern_bytes(tables->demo->pool, matrix, sizeof *matrix);
}

static const struct affine *read_transform(struct binary_tables *tables)
{
    double elements[6];
    for (int i = 0; i < 6; i++)
        elements[i] = read_number(&tables->input);
    const struct affine transform = {elements[0], elements[1], elements[2], elements[3], elements[4], elements[5]};
    return affine_is_identity(&transform) ? nullptr : intern_bytes(tables->demo->pool, &transform, sizeof transform);
}

static void read_filter_field(struct binary_tables *tables, char field, struct filter_record *record)
{
    static const char number_fields[] = "xysodtfrRF";
    struct filter *filter = &record->filter;
    float *const numbers[] = {&filter->x,         &filter->y,      &filter->size,   &filter->offset, &filter->density,
                              &filter->threshold, &filter->factor, &filter->repeat, &filter->radius, &filter->falloff};
    if (field == 'c')
        filter->color = read_color(&tables->input);
    else if (field == 'i')
        record->icon = binary_read_resource(tables);
    else if (field == 'n')
        filter->render_source = empty_to_null(read_text(tables));
    else if (field == 'm')
        filter->matrix = read_filter_matrix(tables);
    else if (field == 'T')
        filter->transform = read_transform(tables);
    else if (field == 'g')
        filter->flags = byte_reader_read_u8(&tables->input);
    else if (field == 'p')
        filter->space = byte_reader_read_u8(&tables->input);
    else if (field == 'b')
        filter->blend_mode = byte_reader_read_u8(&tables->input);
    else
        *numbers[strchr(number_fields, field) - number_fields] = read_number(&tables->input);
}

/* Reads a filter definition. Returns its index in the demo's `filters`, or 0 for an unknown
 * type. */
static uint32_t define_filter(struct binary_tables *tables)
{
    /* Indexed by the file's type number; each letter is a `field` of read_filter_field. */
    static const struct {
        enum filter_type type;
        const char *fields;
    } layouts[] = {
        [1] = {FILTER_BLUR, "xys"},         [2] = {FILTER_OUTLINE, "scg"},       [3] = {FILTER_DROP_SHADOW, "xysoc"},
        [4] = {FILTER_MOTION_BLUR, "xy"},   [5] = {FILTER_WAVE, "xysog"},        [6] = {FILTER_RIPPLE, "xysrRFg"},
        [7] = {FILTER_ALPHA, "xyin"},       [8] = {FILTER_DISPLACE, "xysin"},    [9] = {FILTER_COLOR, "mp"},
        [10] = {FILTER_RADIAL_BLUR, "xys"}, [11] = {FILTER_ANGULAR_BLUR, "xys"}, [12] = {FILTER_RAYS, "xyscodtfg"},
        [13] = {FILTER_LAYER, "xynigmTb"},  [14] = {FILTER_BLOOM, "cso"},
    };
    const uint8_t type = byte_reader_read_u8(&tables->input);
    byte_reader_skip(&tables->input, 1);
    if (type >= G_N_ELEMENTS(layouts) || !layouts[type].fields)
        return 0;
    struct filter_record record = {.filter = filter_make_default(layouts[type].type)};
    for (const char *field = layouts[type].fields; *field; field++)
        read_filter_field(tables, *field, &record);
    g_array_append_val(tables->demo->filters, record);
    return tables->demo->filters->len - 1;
}

static uint32_t read_slot(struct byte_reader *input)
{
    const uint32_t slot = byte_reader_read_u32(input);
    if (slot >= 2 * SLOT_DEFINES)
        byte_reader_set_error(input, "an appearance or a filter has an invalid id");
    return input->error_message ? SLOT_NULL : slot;
}

static uint32_t read_filter(struct binary_tables *tables)
{
    const uint32_t slot = read_slot(&tables->input);
    gpointer id = GUINT_TO_POINTER(slot % SLOT_DEFINES);
    gpointer index = nullptr;
    if (slot & SLOT_DEFINES) {
        index = GUINT_TO_POINTER(define_filter(tables));
        g_hash_table_insert(tables->filters, id, index);
    } else if (slot != SLOT_NULL && !g_hash_table_lookup_extended(tables->filters, id, nullptr, &index)) {
        byte_reader_set_error(&tables->input, "a filter is used before it is defined");
    }
    return GPOINTER_TO_UINT(index);
}

static appearance_record_id read_appearance(struct binary_tables *tables, int depth);

/* Reads a list of filters if `is_filter_list`, or else of appearances at `depth`. Null items are
 * dropped. */
static struct index_range read_list(struct binary_tables *tables, bool is_filter_list, int depth)
{
    GArray *stack = tables->stack;
    const guint base = stack->len;
    for (uint32_t remaining = byte_reader_read_count(&tables->input, 4); remaining && !tables->input.error_message;
         remaining--) {
        const uint32_t item = is_filter_list ? read_filter(tables) : read_appearance(tables, depth);
        if (item)
            g_array_append_val(stack, item);
    }
    if (stack->len == base)
        return (struct index_range){};
    const struct index_range range =
        demo_append_indices(tables->demo, &g_array_index(stack, uint32_t, base), stack->len - base);
    g_array_set_size(stack, base);
    return range;
}

static bool has_bit(uint32_t bits, enum appearance_bit bit)
{
    return bits >> bit & 1;
}

static void read_i16_pair(struct byte_reader *input, int16_t *first, int16_t *second)
{
    *first = byte_reader_read_i16(input);
    *second = byte_reader_read_i16(input);
}

static void read_text_vars(struct binary_tables *tables, uint32_t bits, struct appearance_record *appearance)
{
    if (has_bit(bits, BIT_NAME))
        appearance->name = binary_read_string(tables);
    if (has_bit(bits, BIT_DESC))
        binary_read_string(tables);
    if (has_bit(bits, BIT_SCREEN_LOC))
        appearance->screen_loc = empty_to_null(binary_read_string(tables));
    appearance->icon = binary_read_resource(tables);
    appearance->icon_state = binary_read_string(tables);
    if (has_bit(bits, BIT_MAPTEXT)) {
        struct maptext_record *maptext = arena_alloc(tables->demo->arena, sizeof *maptext);
        maptext->text = empty_to_null(binary_read_string(tables));
        read_i16_pair(&tables->input, &maptext->x, &maptext->y);
        read_i16_pair(&tables->input, &maptext->width, &maptext->height);
        appearance->maptext = maptext;
    }
}

static void read_numeric_vars(struct binary_tables *tables, uint32_t bits, struct appearance_record *appearance)
{
    struct byte_reader *input = &tables->input;
    if (has_bit(bits, BIT_INVISIBILITY))
        appearance->invisibility = byte_reader_read_u8(input);
    if (has_bit(bits, BIT_PIXEL_XY))
        read_i16_pair(input, &appearance->pixel_x, &appearance->pixel_y);
    if (has_bit(bits, BIT_PIXEL_WZ))
        read_i16_pair(input, &appearance->pixel_w, &appearance->pixel_z);
    if (has_bit(bits, BIT_GLIDE_SIZE))
        appearance->glide_size = read_number(input);
    if (has_bit(bits, BIT_LAYER))
        appearance->layer = read_number(input);
    if (has_bit(bits, BIT_PLANE))
        appearance->plane = byte_reader_read_i16(input);
    if (has_bit(bits, BIT_TRANSFORM))
        appearance->transform = read_transform(tables);
    if (has_bit(bits, BIT_COLOR))
        appearance->color = read_color(input);
    if (has_bit(bits, BIT_MATRIX))
        appearance->matrix = read_matrix(tables);
}

static appearance_record_id define_appearance(struct binary_tables *tables, int depth)
{
    static const uint8_t dirs[] = {2, 1, 4, 8, 6, 10, 5, 9};
    const uint32_t bits = byte_reader_read_u32(&tables->input);
    struct appearance_record appearance = *demo_get_appearance(tables->demo, NO_APPEARANCE);
    appearance.dir = dirs[bits & 7];
    appearance.is_opaque = has_bit(bits, BIT_OPACITY);
    appearance.has_own_dir = has_bit(bits, BIT_OWN_DIR);
    appearance.animate_movement = bits >> BIT_MOVEMENT & 3;
    appearance.mouse_opacity = MIN(bits >> BIT_MOUSE_OPACITY & 3, MOUSE_ICON_BOX);
    appearance.blend_mode = bits >> BIT_BLEND_MODE & 7;
    appearance.overrides = has_bit(bits, BIT_OVERRIDE);
    appearance.appearance_flags = byte_reader_read_u16(&tables->input);
    read_text_vars(tables, bits, &appearance);
    if (has_bit(bits, BIT_OVERLAYS)) {
        appearance.overlays = read_list(tables, false, depth + 1);
        appearance.underlays = read_list(tables, false, depth + 1);
    }
    read_numeric_vars(tables, bits, &appearance);
    if (has_bit(bits, BIT_FILTERS))
        appearance.filters = read_list(tables, true, depth);
    if (has_bit(bits, BIT_VIS_FLAGS))
        appearance.vis_flags = byte_reader_read_u8(&tables->input);
    appearance_record_id id = NO_APPEARANCE;
    byte_reader_set_error(&tables->input, demo_add_appearance(tables->demo, &appearance, &id));
    return id;
}

static appearance_record_id read_appearance(struct binary_tables *tables, int depth)
{
    if (depth > LIMIT_NESTING)
        byte_reader_set_error(&tables->input, DEMO_NESTING_ERROR);
    const uint32_t slot = read_slot(&tables->input);
    const uint32_t id = slot % SLOT_DEFINES;
    if (slot == SLOT_NULL)
        return NO_APPEARANCE;
    if (slot & SLOT_DEFINES) {
        const appearance_record_id defined = define_appearance(tables, depth);
        if (id >= tables->appearances->len)
            g_array_set_size(tables->appearances, id + 1);
        g_array_index(tables->appearances, appearance_record_id, id) = defined;
    }
    const appearance_record_id appearance =
        id < tables->appearances->len ? g_array_index(tables->appearances, appearance_record_id, id) : 0;
    if (!appearance)
        byte_reader_set_error(&tables->input, "an appearance is used before it is defined");
    return appearance;
}

appearance_record_id binary_read_appearance(struct binary_tables *tables)
{
    return read_appearance(tables, 0);
}
