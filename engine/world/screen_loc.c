#include "engine/world/screen_loc.h"

#include "engine/base/limits.h"

#include <math.h>
#include <string.h>

/* A keyword's position along an axis, in units of half the screen. */
enum { AXIS_UNSPECIFIED = -1, AXIS_START, AXIS_CENTER, AXIS_END };

static const char SCREEN_PREFIX[] = "SCREEN_";

struct anchor_keyword {
    const char *name;
    int alignment[2];
    bool is_icon_aligned; /* aligns the icon itself rather than the tile in which the icon starts */
};

static const struct anchor_keyword anchor_keywords[] = {
    {"WEST", {AXIS_START, AXIS_UNSPECIFIED}, false},  {"EAST", {AXIS_END, AXIS_UNSPECIFIED}, false},
    {"SOUTH", {AXIS_UNSPECIFIED, AXIS_START}, false}, {"NORTH", {AXIS_UNSPECIFIED, AXIS_END}, false},
    {"SOUTHWEST", {AXIS_START, AXIS_START}, false},   {"SOUTHEAST", {AXIS_END, AXIS_START}, false},
    {"NORTHWEST", {AXIS_START, AXIS_END}, false},     {"NORTHEAST", {AXIS_END, AXIS_END}, false},
    {"CENTER", {AXIS_CENTER, AXIS_CENTER}, false},    {"MIDDLE", {AXIS_CENTER, AXIS_CENTER}, true},
    {"LEFT", {AXIS_START, AXIS_UNSPECIFIED}, true},   {"RIGHT", {AXIS_END, AXIS_UNSPECIFIED}, true},
    {"BOTTOM", {AXIS_UNSPECIFIED, AXIS_START}, true}, {"TOP", {AXIS_UNSPECIFIED, AXIS_END}, true},
    {"BOTTOMLEFT", {AXIS_START, AXIS_START}, true},   {"BOTTOMRIGHT", {AXIS_END, AXIS_START}, true},
    {"TOPLEFT", {AXIS_START, AXIS_END}, true},        {"TOPRIGHT", {AXIS_END, AXIS_END}, true},
};

struct coordinate {
    const struct anchor_keyword *keyword; /* may be null */
    double tiles, fraction, pixels;
    bool has_screen_prefix;
};

struct parsed_screen_loc {
    const char *control;               /* points into the text */
    size_t control_length;             /* 0 for the main map control */
    struct coordinate endpoints[2][2]; /* the two endpoints of a range, each as x and y */
};

static char peek_char(const char **cursor)
{
    while (g_ascii_isspace(**cursor))
        ++*cursor;
    return **cursor;
}

static bool accept_char(const char **cursor, char expected)
{
    if (peek_char(cursor) != expected)
        return false;
    ++*cursor;
    return true;
}

static size_t get_word_length(const char *cursor)
{
    return strspn(cursor, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
}

static bool accept_name(const char **cursor, const char *name)
{
    peek_char(cursor);
    const size_t length = strlen(name);
    if (g_ascii_strncasecmp(*cursor, name, length) != 0 || get_word_length(*cursor) != length)
        return false;
    *cursor += length;
    return true;
}

static bool starts_with_screen_prefix(const char *cursor)
{
    return peek_char(&cursor) && g_ascii_strncasecmp(cursor, SCREEN_PREFIX, strlen(SCREEN_PREFIX)) == 0;
}

static const struct anchor_keyword *parse_keyword(const char **cursor)
{
    if (!g_ascii_isalpha(peek_char(cursor)))
        return nullptr;
    const char *lookahead = *cursor;
    if (starts_with_screen_prefix(lookahead))
        lookahead += strlen(SCREEN_PREFIX);
    for (size_t i = 0; i < G_N_ELEMENTS(anchor_keywords); i++) {
        if (accept_name(&lookahead, anchor_keywords[i].name)) {
            *cursor = lookahead;
            return &anchor_keywords[i];
        }
    }
    return nullptr;
}

static bool is_at_sign(const char **cursor)
{
    return peek_char(cursor) == '+' || **cursor == '-';
}

static bool parse_number(const char **cursor, double *number)
{
    double sign = 1;
    while (is_at_sign(cursor))
        sign *= *(*cursor)++ == '-' ? -1 : 1;
    if (!g_ascii_isdigit(**cursor) && **cursor != '.')
        return false;
    char *end = nullptr;
    *number = sign * g_ascii_strtod(*cursor, &end);
    const bool is_number = end != *cursor && fabs(*number) <= LIMIT_COORDINATE;
    *cursor = end;
    return is_number;
}

static bool parse_coordinate(const char **cursor, struct coordinate *coordinate)
{
    *coordinate = (struct coordinate){.has_screen_prefix = starts_with_screen_prefix(*cursor)};
    coordinate->keyword = parse_keyword(cursor);
    double number = 0;
    for (bool is_first = !coordinate->keyword; is_first || is_at_sign(cursor); is_first = false) {
        if (!parse_number(cursor, &number))
            return false;
        if (accept_char(cursor, '%'))
            coordinate->fraction += number / 100;
        else
            coordinate->tiles += is_first ? number - 1 : number;
    }
    while (accept_char(cursor, ':') || is_at_sign(cursor)) {
        if (!parse_number(cursor, &number))
            return false;
        coordinate->pixels += number;
    }
    return true;
}

static bool is_valid_for_axis(const struct coordinate *coordinate, int axis)
{
    return !coordinate->keyword || coordinate->keyword->alignment[axis] != AXIS_UNSPECIFIED;
}

static bool parse_point(const char **cursor, struct coordinate point[static 2])
{
    struct coordinate first;
    struct coordinate second;
    if (!parse_coordinate(cursor, &first))
        return false;
    /* The comma between two keywords is optional. */
    const char *lookahead = *cursor;
    if (!accept_char(cursor, ',') && !(first.keyword && parse_keyword(&lookahead))) {
        for (int axis = 0; axis < 2; axis++)
            point[axis] =
                is_valid_for_axis(&first, axis)
                    ? first
                    : (struct coordinate){.keyword = first.keyword, .has_screen_prefix = first.has_screen_prefix};
        return first.keyword != nullptr;
    }
    if (!parse_coordinate(cursor, &second))
        return false;
    const bool is_swapped = !is_valid_for_axis(&first, 0) || !is_valid_for_axis(&second, 1);
    point[0] = is_swapped ? second : first;
    point[1] = is_swapped ? first : second;
    return is_valid_for_axis(&point[0], 0) && is_valid_for_axis(&point[1], 1);
}

static void parse_map_control(const char **cursor, struct parsed_screen_loc *parsed)
{
    peek_char(cursor);
    const char *lookahead = *cursor;
    if (parse_keyword(&lookahead) || (!g_ascii_isalpha(*lookahead) && *lookahead != '_'))
        return;
    lookahead += strcspn(lookahead, ":,");
    if (*lookahead != ':')
        return;
    parsed->control = *cursor;
    parsed->control_length = (size_t)(lookahead - *cursor);
    *cursor = lookahead + 1;
}

static bool is_icon_aligned(const struct coordinate *coordinate)
{
    return coordinate->keyword && coordinate->keyword->is_icon_aligned;
}

static bool parse_screen_loc(const char *text, struct parsed_screen_loc *parsed, GError **error)
{
    const char *cursor = text;
    parse_map_control(&cursor, parsed);
    bool is_valid = parse_point(&cursor, parsed->endpoints[0]);
    const bool is_range = is_valid && accept_name(&cursor, "to");
    if (is_range)
        is_valid = parse_point(&cursor, parsed->endpoints[1]);
    else if (is_valid)
        memcpy(parsed->endpoints[1], parsed->endpoints[0], sizeof parsed->endpoints[0]);
    if (!is_valid || peek_char(&cursor))
        return error_set(error,
                         "'%s' is not a screen_loc such as \"1,1\", \"EAST-1:4,NORTH\" or "
                         "\"1,1 to 3,2\"",
                         text);
    for (int end = 0; is_range && end < 2; end++)
        if (is_icon_aligned(&parsed->endpoints[end][0]) || is_icon_aligned(&parsed->endpoints[end][1]))
            return error_set(error,
                             "'%s' is a range, so it needs WEST, EAST, SOUTH or NORTH instead of "
                             "LEFT, RIGHT, BOTTOM or TOP",
                             text);
    return true;
}

bool screen_loc_check(const char *text, GError **error)
{
    struct parsed_screen_loc parsed = {};
    return parse_screen_loc(text, &parsed, error);
}

const char *screen_loc_get_control(struct intern_pool *pool, const char *text)
{
    struct parsed_screen_loc parsed = {};
    parse_map_control(&text, &parsed);
    g_autofree char *name = g_strndup(parsed.control, parsed.control_length);
    return intern_string(pool, name);
}

static bool is_on_displayed_control(const struct parsed_screen_loc *parsed, const struct settings *settings)
{
    const char *control = settings->screen.control;
    return control ? parsed->control && strlen(control) == parsed->control_length &&
                         g_ascii_strncasecmp(control, parsed->control, parsed->control_length) == 0
                   : !parsed->control;
}

static bool is_relative_to_border(const struct coordinate *coordinate)
{
    return coordinate->has_screen_prefix || is_icon_aligned(coordinate);
}

/* Returns the offset in pixels from the view's left or bottom edge. */
static int compute_axis_offset(const struct coordinate *coordinate, int axis, const struct settings *settings,
                               struct point icon_size)
{
    const struct rect box =
        is_relative_to_border(coordinate) ? settings_get_screen_box(settings) : settings_get_view_box(settings);
    const int screen_size = axis ? rect_get_height(box) : rect_get_width(box);
    const int icon_extent = axis ? icon_size.y : icon_size.x;
    const int tile_size = settings->map.icon_size[axis];
    /* 100% is the position of EAST, or of RIGHT. */
    const int available_size = screen_size - (is_icon_aligned(coordinate) ? icon_extent : tile_size);
    double offset = coordinate->tiles * tile_size + coordinate->fraction * available_size + coordinate->pixels;
    offset += axis ? settings->screen.height - box.y1 : box.x0;
    if (coordinate->keyword) {
        const int alignment = is_valid_for_axis(coordinate, axis) ? coordinate->keyword->alignment[axis] : AXIS_CENTER;
        offset += available_size / 2.0 * alignment;
    }
    const double epsilon = 1e-6; /* so that 70% of 320 is not 223 */
    return (int)floor(CLAMP(offset + epsilon, -LIMIT_COORDINATE, LIMIT_COORDINATE));
}

bool screen_loc_resolve(const char *text, const struct settings *settings, struct point icon_size,
                        struct screen_loc_result *result, GError **error)
{
    struct parsed_screen_loc parsed = {};
    if (!parse_screen_loc(text, &parsed, error))
        return false;
    if (!is_on_displayed_control(&parsed, settings))
        return error_set(error, "'%s' is on another map control", text);
    int start[2];
    int count[2];
    for (int axis = 0; axis < 2; axis++) {
        const int from = compute_axis_offset(&parsed.endpoints[0][axis], axis, settings, icon_size);
        const int to = compute_axis_offset(&parsed.endpoints[1][axis], axis, settings, icon_size);
        start[axis] = MIN(from, to);
        count[axis] = (MAX(from, to) - start[axis]) / settings->map.icon_size[axis] + 1;
    }
    *result = (struct screen_loc_result){{start[0], settings->screen.height - start[1]}, count[0], count[1]};
    return true;
}

static int round_up_to_tiles(int pixels, int tile_size)
{
    return (pixels + tile_size - 1) / tile_size * tile_size;
}

/* Widens `low` and `high`, the borders at the two ends of `axis`, to include `coordinate`. */
static void extend_border(struct coordinate coordinate, int axis, const struct settings *settings,
                          struct point icon_size, int32_t *low, int32_t *high)
{
    if (is_relative_to_border(&coordinate) || coordinate.fraction != 0)
        return;
    const int tile_size = settings->map.icon_size[axis];
    const int view_size = axis ? settings->screen.height : settings->screen.width;
    coordinate.pixels = 0;
    coordinate.tiles = trunc(coordinate.tiles); /* the fraction is a pixel offset */
    if (view_size < tile_size)
        coordinate.keyword = nullptr; /* every keyword refers to the only tile */
    const int start = compute_axis_offset(&coordinate, axis, settings, icon_size);
    const int end = start + (axis ? icon_size.y : icon_size.x);
    if (start < 0)
        *low = MAX(*low, round_up_to_tiles(-start, tile_size));
    if (end > round_up_to_tiles(view_size, tile_size))
        *high = MAX(*high, round_up_to_tiles(end, tile_size) - view_size);
}

struct screen_border screen_loc_get_border(const char *text, const struct settings *settings, struct point icon_size)
{
    struct parsed_screen_loc parsed = {};
    struct screen_border border = {};
    if (!parse_screen_loc(text, &parsed, nullptr) || !is_on_displayed_control(&parsed, settings))
        return border;
    for (int end = 0; end < 2; end++) {
        extend_border(parsed.endpoints[end][0], 0, settings, icon_size, &border.left, &border.right);
        extend_border(parsed.endpoints[end][1], 1, settings, icon_size, &border.bottom, &border.top);
    }
    return border;
}
