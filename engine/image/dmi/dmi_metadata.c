#include "engine/image/dmi/dmi_metadata.h"

#include <float.h>
#include <string.h>

struct parser {
    struct icon_metadata *metadata;
    int line;
    struct icon_state state; /* the state being parsed, if it has a name */
    GArray *delays;          /* of float: the delays of `state`, independent of its frame count */
    GError **error;
};

static bool report_invalid_value(const struct parser *parser, const char *key, const char *expected)
{
    return error_set(parser->error, "has invalid DMI metadata: on line %d, %s must be %s", parser->line, key, expected);
}

static bool read_integer(const struct parser *parser, const char *key, const char *value, int min_value, int *count)
{
    gint64 number = 0;
    if (!g_ascii_string_to_signed(value, 10, min_value, INT32_MAX, &number, nullptr))
        return report_invalid_value(parser, key, min_value == 1 ? "a positive integer" : "an integer");
    *count = (int)number;
    return true;
}

static bool read_flag(const struct parser *parser, const char *key, const char *value, bool *flag)
{
    int number = 0;
    if (!read_integer(parser, key, value, INT32_MIN, &number))
        return false;
    *flag = number != 0;
    return true;
}

static bool read_delays(struct parser *parser, const char *value)
{
    g_array_set_size(parser->delays, 0);
    while (*value) {
        char *end = nullptr;
        const double number = g_ascii_strtod(value, &end);
        if (end == value)
            return report_invalid_value(parser, "delay", "a list of numbers");
        const float delay = number > 0 ? (float)MIN(number, FLT_MAX) : 0;
        g_array_append_val(parser->delays, delay);
        value = end + strspn(end, ", \t");
    }
    return true;
}

static const float *copy_delays(const struct parser *parser)
{
    const size_t frame_count = (size_t)parser->state.frame_count;
    if (parser->delays->len == 0 || frame_count > ICON_MAX_CELLS)
        return nullptr;
    float *delays = arena_alloc(parser->metadata->arena, frame_count * sizeof *delays);
    for (size_t i = 0; i < frame_count; i++)
        delays[i] = i < parser->delays->len ? g_array_index(parser->delays, float, i) : 1;
    return delays;
}

static bool finish_state(struct parser *parser)
{
    if (!parser->state.name)
        return true;
    parser->state.delays_ds = copy_delays(parser);
    return icon_metadata_add_state(parser->metadata, &parser->state, parser->error);
}

/* Only quotes and backslashes are escaped; any other backslash is literal. */
static const char *unquote_name(struct arena *arena, const char *value)
{
    const size_t length = strlen(value);
    if (length < 2 || value[0] != '"' || value[length - 1] != '"')
        return arena_strndup(arena, value, length);
    char *name = arena_strndup(arena, value + 1, length - 2);
    char *out = name;
    for (const char *in = name; *in; in++) {
        if (in[0] == '\\' && (in[1] == '"' || in[1] == '\\'))
            in++;
        *out++ = *in;
    }
    *out = '\0';
    return name;
}

static bool begin_state(struct parser *parser, const char *value)
{
    if (!finish_state(parser))
        return false;
    parser->state =
        (struct icon_state){.name = unquote_name(parser->metadata->arena, value), .dir_count = 1, .frame_count = 1};
    g_array_set_size(parser->delays, 0);
    return true;
}

static bool read_dirs(struct parser *parser, const char *value)
{
    parser->state.dir_count = value[0] && !value[1] ? g_ascii_digit_value(value[0]) : 0;
    return icon_metadata_is_valid_dir_count(parser->state.dir_count) ||
           report_invalid_value(parser, "dirs", "1, 4 or 8");
}

/* Skips keys that do not affect rendering, such as `hotspot`. */
static bool read_key(struct parser *parser, const char *key, const char *value)
{
    if (g_str_equal(key, "state"))
        return begin_state(parser, value);
    if (g_str_equal(key, "dirs"))
        return read_dirs(parser, value);
    if (g_str_equal(key, "frames"))
        return read_integer(parser, key, value, 1, &parser->state.frame_count);
    if (g_str_equal(key, "delay"))
        return read_delays(parser, value);
    if (g_str_equal(key, "loop"))
        return read_integer(parser, key, value, INT32_MIN, &parser->state.loop_count);
    if (g_str_equal(key, "rewind"))
        return read_flag(parser, key, value, &parser->state.rewind);
    if (g_str_equal(key, "movement"))
        return read_flag(parser, key, value, &parser->state.movement);
    if (g_str_equal(key, "width"))
        return read_integer(parser, key, value, 1, &parser->metadata->cell_size.x);
    if (g_str_equal(key, "height"))
        return read_integer(parser, key, value, 1, &parser->metadata->cell_size.y);
    return true;
}

static bool read_lines(const char *text, struct icon_metadata *metadata, GError **error)
{
    g_autofree char *copy = g_strdup(text);
    g_autoptr(GArray) delays = g_array_new(false, false, sizeof(float));
    struct parser parser = {.metadata = metadata, .delays = delays, .error = error};
    for (char *line = copy, *next = nullptr; line; line = next) {
        next = strchr(line, '\n');
        if (next)
            *next++ = '\0';
        parser.line++;
        if (g_str_equal(g_strstrip(line), "# END DMI"))
            break;
        if (line[0] == '\0' || line[0] == '#')
            continue;
        char *equals = strchr(line, '=');
        if (!equals)
            return report_invalid_value(&parser, "the text", "`key = value`");
        *equals = '\0';
        if (!read_key(&parser, g_strchomp(line), g_strchug(equals + 1)))
            return false;
    }
    return finish_state(&parser);
}

/* Old files declare no cell size, and have all their cells in one row. */
static struct point infer_cell_size(const struct icon_metadata *metadata, struct point image_size)
{
    const struct point declared_size = metadata->cell_size;
    const int cell_count = (int)metadata->cell_count;
    if (!declared_size.x && !declared_size.y && cell_count > 0 && image_size.x % cell_count == 0)
        return (struct point){image_size.x / cell_count, image_size.y};
    return (struct point){declared_size.x ? declared_size.x : ICON_DEFAULT_SIZE,
                          declared_size.y ? declared_size.y : ICON_DEFAULT_SIZE};
}

bool dmi_metadata_parse(const char *text, struct point image_size, struct icon_metadata *metadata, GError **error)
{
    const char *start = text ? strstr(text, "# BEGIN DMI") : nullptr;
    if (!start) {
        metadata->cell_size = image_size;
        return icon_metadata_add_state(metadata, &(struct icon_state){.name = "", .dir_count = 1, .frame_count = 1},
                                       error);
    }
    if (!read_lines(start, metadata, error))
        return false;
    const struct point cell = metadata->cell_size = infer_cell_size(metadata, image_size);
    const size_t cell_capacity = (size_t)(image_size.x / cell.x) * (size_t)(image_size.y / cell.y);
    return metadata->cell_count <= cell_capacity ||
           error_set(error, "describes %zu cells of %dx%d, but its %dx%d image contains %zu", metadata->cell_count,
                     cell.x, cell.y, image_size.x, image_size.y, cell_capacity);
}
