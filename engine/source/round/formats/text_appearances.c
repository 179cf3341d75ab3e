#include "engine/source/round/formats/text_appearances.h"

#include "engine/base/limits.h"

#include <jansson.h>
#include <math.h>

enum appearance_field {
    FIELD_ICON,
    FIELD_ICON_STATE,
    FIELD_NAME,
    FIELD_FLAGS,
    FIELD_LAYER,
    FIELD_PLANE,
    FIELD_DIR,
    FIELD_COLOR,
    FIELD_ALPHA,
    FIELD_PIXEL_X,
    FIELD_PIXEL_Y,
    FIELD_BLEND_MODE,
    FIELD_TRANSFORM,
    FIELD_INVISIBILITY,
    FIELD_PIXEL_W,
    FIELD_PIXEL_Z,
    FIELD_OVERLAYS,
    FIELD_UNDERLAYS,
    FIELD_COUNT,
};

enum { SPACE_PLANE = -95 };

static void free_array(gpointer array)
{
    g_ptr_array_unref(array);
}

struct text_tables text_tables_create(struct demo *demo)
{
    return (struct text_tables){.demo = demo,
                                .icons = g_ptr_array_new(),
                                .names = g_ptr_array_new(),
                                .states = g_hash_table_new_full(nullptr, nullptr, nullptr, free_array),
                                .resources = g_hash_table_new(nullptr, nullptr)};
}

void text_tables_clear(struct text_tables *tables)
{
    g_ptr_array_unref(tables->icons);
    g_ptr_array_unref(tables->names);
    g_hash_table_unref(tables->states);
    g_hash_table_unref(tables->resources);
}

char text_demo_peek_char(const struct byte_reader *input)
{
    return (char)(byte_reader_get_remaining(input) ? *input->next : 0);
}

bool text_demo_accept(struct byte_reader *input, const char *literal)
{
    const size_t length = strlen(literal);
    if (byte_reader_get_remaining(input) < length || memcmp(input->next, literal, length) != 0)
        return false;
    input->next += length;
    return true;
}

void text_demo_expect(struct byte_reader *input, const char *literal, const char *error_message)
{
    if (!text_demo_accept(input, literal))
        byte_reader_set_error(input, error_message);
}

float text_demo_read_number(struct byte_reader *input)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE] = "";
    for (size_t i = 0; i < MIN(byte_reader_get_remaining(input), sizeof digits - 1); i++) {
        if (!g_ascii_isdigit(input->next[i]) && !strchr("+-.eE", input->next[i]))
            break;
        digits[i] = (char)input->next[i];
    }
    char *end = nullptr;
    const double number = g_ascii_strtod(digits, &end);
    input->next += end - digits;
    if (end == digits)
        byte_reader_set_error(input, "expected a number");
    return (float)CLAMP(number, -LIMIT_COORDINATE, LIMIT_COORDINATE);
}

int text_demo_read_integer(struct byte_reader *input, int min_value, int max_value)
{
    const long number = lroundf(text_demo_read_number(input));
    return (int)CLAMP(number, min_value, max_value);
}

/* Reads a JSON string, which may contain BYOND's text macros as raw bytes. */
static const char *read_string(struct text_tables *tables)
{
    struct byte_reader *input = &tables->input;
    size_t length = 1;
    while (length < byte_reader_get_remaining(input) && input->next[length] != '"')
        length += input->next[length] == '\\' ? 2 : 1;
    length = MIN(length + 1, byte_reader_get_remaining(input));
    json_t *string =
        json_loads(demo_intern_text(tables->demo, (const char *)input->next, length), JSON_DECODE_ANY, nullptr);
    const char *text = intern_string(tables->demo->pool, json_string_value(string));
    json_decref(string);
    if (text)
        input->next += length;
    else
        byte_reader_set_error(input, "expected a JSON string");
    return text;
}

/* Reads a literal, which is appended to `table`, or the number of an earlier entry. */
static const char *read_table_string(struct text_tables *tables, GPtrArray *table)
{
    struct byte_reader *input = &tables->input;
    if (text_demo_peek_char(input) == '"' || text_demo_peek_char(input) == 'n') {
        const char *text = text_demo_accept(input, "null") ? nullptr : read_string(tables);
        g_ptr_array_add(table, GSIZE_TO_POINTER((gsize)text));
        return text;
    }
    const int number = text_demo_read_integer(input, 0, INT32_MAX);
    if (number >= 1 && (guint)number <= table->len)
        return table->pdata[number - 1];
    byte_reader_set_error(input, "no earlier icon, state or name has this number");
    return nullptr;
}

static struct demo_resource *get_or_add_resource(struct text_tables *tables, const char *path)
{
    if (!path || !*path)
        return nullptr;
    struct demo_resource *resource = g_hash_table_lookup(tables->resources, path);
    if (!resource) {
        resource = demo_add_resource(tables->demo, tables->demo->resources->len);
        resource->path = path;
        g_hash_table_insert(tables->resources, GSIZE_TO_POINTER((gsize)path), resource);
    }
    return resource;
}

static GPtrArray *get_state_table(const struct text_tables *tables, struct demo_resource *icon)
{
    if (!g_hash_table_contains(tables->states, icon))
        g_hash_table_insert(tables->states, icon, g_ptr_array_new());
    return g_hash_table_lookup(tables->states, icon);
}

static const struct color_matrix *read_matrix(struct text_tables *tables)
{
    struct color_matrix matrix = color_matrix_from_color(COLOR_WHITE);
    int count = 0;
    do
        matrix.m[count / 4][count % 4] = text_demo_read_number(&tables->input) / 255;
    while (++count < 20 && text_demo_accept(&tables->input, ","));
    return intern_bytes(tables->demo->pool, &matrix, sizeof matrix);
}

static void read_color(struct text_tables *tables, struct appearance_record *appearance)
{
    struct byte_reader *input = &tables->input;
    uint32_t color = COLOR_WHITE;
    appearance->matrix = nullptr;
    if (text_demo_peek_char(input) == '#') {
        size_t length = 1;
        while (length < byte_reader_get_remaining(input) && g_ascii_isxdigit(input->next[length]))
            length++;
        g_autofree char *text = g_strndup((const char *)input->next, length);
        if (color_parse(text, &color, nullptr))
            input->next += length;
        else
            byte_reader_set_error(input, "expected a color such as #ff8000");
    } else if (!text_demo_accept(input, "w")) {
        appearance->matrix = read_matrix(tables);
    }
    appearance->color = (appearance->color & COLOR_BLACK) | (color & ~COLOR_BLACK);
}

static const struct affine *read_transform(struct text_tables *tables)
{
    double elements[6];
    if (text_demo_accept(&tables->input, "i"))
        return nullptr;
    for (int i = 0; i < 6; i++) {
        text_demo_expect(&tables->input, i ? "," : "", "a transform needs six numbers");
        elements[i] = text_demo_read_number(&tables->input);
    }
    const struct affine transform = {elements[0], elements[1], elements[2], elements[3], elements[4], elements[5]};
    return intern_bytes(tables->demo->pool, &transform, sizeof transform);
}

static appearance_record_id add_appearance(struct text_tables *tables, const struct appearance_record *appearance)
{
    appearance_record_id id = NO_APPEARANCE;
    byte_reader_set_error(&tables->input, demo_add_appearance(tables->demo, appearance, &id));
    return id;
}

static appearance_record_id read_appearance(struct text_tables *tables, const struct appearance_record *base,
                                            int depth);

static struct index_range read_children(struct text_tables *tables, const struct appearance_record *owner, int depth)
{
    g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(appearance_record_id));
    struct appearance_record base = *owner;
    base.overlays = base.underlays = (struct index_range){};
    text_demo_expect(&tables->input, "[", "expected [");
    if (text_demo_accept(&tables->input, "]"))
        return (struct index_range){};
    do {
        const appearance_record_id child = read_appearance(tables, &base, depth + 1);
        if (child)
            g_array_append_val(children, child);
    } while (text_demo_accept(&tables->input, ","));
    text_demo_expect(&tables->input, "]", "expected a comma or ]");
    return demo_append_indices(tables->demo, (const void *)children->data, children->len);
}

static void read_numeric_field(struct byte_reader *input, enum appearance_field field,
                               struct appearance_record *appearance)
{
    int16_t *const i16_fields[FIELD_COUNT] = {[FIELD_PLANE] = &appearance->plane,
                                              [FIELD_PIXEL_X] = &appearance->pixel_x,
                                              [FIELD_PIXEL_Y] = &appearance->pixel_y,
                                              [FIELD_PIXEL_W] = &appearance->pixel_w,
                                              [FIELD_PIXEL_Z] = &appearance->pixel_z};
    uint8_t *const u8_fields[FIELD_COUNT] = {[FIELD_DIR] = &appearance->dir,
                                             [FIELD_BLEND_MODE] = &appearance->blend_mode,
                                             [FIELD_INVISIBILITY] = &appearance->invisibility};
    if (i16_fields[field])
        *i16_fields[field] = (int16_t)text_demo_read_integer(input, INT16_MIN, INT16_MAX);
    else if (u8_fields[field])
        *u8_fields[field] = (uint8_t)text_demo_read_integer(input, 0, UINT8_MAX);
    else if (field == FIELD_FLAGS)
        appearance->appearance_flags = (uint16_t)text_demo_read_integer(input, 0, UINT16_MAX);
    else if (field == FIELD_ALPHA)
        appearance->color = (uint32_t)text_demo_read_integer(input, 0, 255) << 24 | (appearance->color & ~COLOR_BLACK);
    else
        appearance->layer = text_demo_read_number(input);
}

static void read_field(struct text_tables *tables, enum appearance_field field, struct appearance_record *appearance,
                       int depth)
{
    if (field == FIELD_ICON)
        appearance->icon = get_or_add_resource(tables, read_table_string(tables, tables->icons));
    else if (field == FIELD_ICON_STATE)
        appearance->icon_state = read_table_string(tables, get_state_table(tables, appearance->icon));
    else if (field == FIELD_NAME)
        appearance->name = read_table_string(tables, tables->names);
    else if (field == FIELD_COLOR)
        read_color(tables, appearance);
    else if (field == FIELD_TRANSFORM)
        appearance->transform = read_transform(tables);
    else if (field == FIELD_OVERLAYS)
        appearance->overlays = read_children(tables, appearance, depth);
    else if (field == FIELD_UNDERLAYS)
        appearance->underlays = read_children(tables, appearance, depth);
    else
        read_numeric_field(&tables->input, field, appearance);
}

static struct appearance_record make_default_record(const struct text_tables *tables)
{
    struct appearance_record appearance = *demo_get_appearance(tables->demo, NO_APPEARANCE);
    appearance.layer = TURF_LAYER;
    appearance.has_own_dir = true;
    appearance.animate_movement = FORWARD_STEPS;
    appearance.mouse_opacity = MOUSE_ICON_PIXELS;
    return appearance;
}

static struct appearance_record make_space_record(struct text_tables *tables, const char *state)
{
    struct intern_pool *pool = tables->demo->pool;
    struct appearance_record appearance = make_default_record(tables);
    appearance.icon = get_or_add_resource(tables, intern_string(pool, "icons/turf/space.dmi"));
    appearance.icon_state = intern_string(pool, state);
    appearance.name = intern_string(pool, "space");
    appearance.layer = 1.8F;
    appearance.plane = SPACE_PLANE;
    return appearance;
}

appearance_record_id text_demo_get_space_appearance(struct text_tables *tables, int state)
{
    if (!tables->space_appearances[state]) {
        g_autofree char *name = g_strdup_printf("%d", state);
        const struct appearance_record appearance = make_space_record(tables, name);
        tables->space_appearances[state] = add_appearance(tables, &appearance);
    }
    return tables->space_appearances[state];
}

static appearance_record_id read_transit_space(struct text_tables *tables)
{
    static const struct affine rotations[] = {
        [DIR_NORTH] = {-1, 0, 0, 0, -1, 0}, [DIR_EAST] = {0, -1, 0, 1, 0, 0}, [DIR_WEST] = {0, 1, 0, -1, 0, 0}};
    struct appearance_record appearance = make_space_record(tables, "speedspace_ns_1");
    appearance.dir = (uint8_t)text_demo_read_integer(&tables->input, 0, UINT8_MAX);
    if (appearance.dir == DIR_NORTH || appearance.dir == DIR_EAST || appearance.dir == DIR_WEST)
        appearance.transform = intern_bytes(tables->demo->pool, &rotations[appearance.dir], sizeof *rotations);
    return add_appearance(tables, &appearance);
}

static appearance_record_id read_appearance(struct text_tables *tables, const struct appearance_record *base, int depth)
{
    struct byte_reader *input = &tables->input;
    if (depth > LIMIT_NESTING)
        byte_reader_set_error(input, DEMO_NESTING_ERROR);
    if (text_demo_accept(input, "n"))
        return NO_APPEARANCE;
    if (text_demo_accept(input, "="))
        return add_appearance(tables, base);
    if (text_demo_accept(input, "s"))
        return text_demo_get_space_appearance(tables, 1);
    if (text_demo_accept(input, "t"))
        return read_transit_space(tables);
    struct appearance_record appearance = text_demo_accept(input, "~") ? *base : make_default_record(tables);
    text_demo_expect(input, "{", "expected an appearance");
    enum appearance_field field = FIELD_ICON;
    do
        if (text_demo_peek_char(input) != ';' && text_demo_peek_char(input) != '}')
            read_field(tables, field, &appearance, depth);
    while (++field < FIELD_COUNT && text_demo_accept(input, ";"));
    text_demo_expect(input, "}", "expected ; or }");
    appearance.has_own_dir = appearance.dir != 0;
    return add_appearance(tables, &appearance);
}

appearance_record_id text_demo_read_appearance(struct text_tables *tables, appearance_record_id base)
{
    if (text_demo_accept(&tables->input, "="))
        return base;
    const struct appearance_record record =
        base ? *demo_get_appearance(tables->demo, base) : make_default_record(tables);
    return read_appearance(tables, &record, 0);
}
