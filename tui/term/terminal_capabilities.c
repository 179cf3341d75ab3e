#include "tui/term/terminal_capabilities.h"

#include "tui/term/canvas.h"
#include "tui/term/graphics/image_protocols.h"

#include <string.h>

enum { MIN_SIXEL_COLORS = 64, MIN_CELL_SIZE = 4, MAX_CELL_SIZE = 128 };

#define QUERY_KITTY "\033_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\033\\"
/* Queries the background color, the cell size, the sixel register count and finally the device
 * attributes, to which every terminal responds. */
#define QUERY_COMMON "\033]11;?\033\\\033[16t\033[?1;1;0S\033[c"

static const char response_pattern[] = "\\e(?:\\[\\?[0-9;]{0,200}[cS]|\\[6;[0-9;]{0,20}t|"
                                       "(?:_G|\\]11;)[ -~]{0,200}(?:\\a|\\e\\\\))";

bool protocol_from_name(const char *name, enum graphics_protocol *protocol)
{
    g_auto(GStrv) names = g_regex_split_simple(", | or ", GRAPHICS_VALUES, 0, 0);
    for (*protocol = PROTOCOL_AUTO; names[*protocol]; ++*protocol)
        if (g_ascii_strcasecmp(name, names[*protocol]) == 0)
            return true;
    return false;
}

const char *capabilities_get_queries(bool is_multiplexer)
{
    /* tmux and screen would interpret the kitty query as a new window title. */
    return is_multiplexer ? QUERY_COMMON : QUERY_KITTY QUERY_COMMON;
}

static int parse_field(char *const *fields, guint index)
{
    const bool is_present = index < g_strv_length((char **)(uintptr_t)fields);
    const guint64 number = is_present ? g_ascii_strtoull(fields[index], nullptr, 10) : 0;
    return (int)MIN(number, G_MAXINT);
}

/* `color` has a form such as ffff/ffff/dddd, with one to four digits per channel. */
static bool is_light_color(const char *color)
{
    g_auto(GStrv) channels = g_strsplit(color, "/", 3);
    int sum = 0;
    for (char **channel = channels; *channel; channel++)
        sum += g_ascii_xdigit_value(**channel);
    return sum >= 3 * 8;
}

/* `response` excludes the initial escape character. */
static void parse_response(struct terminal_capabilities *capabilities, const char *response)
{
    const char last = response[strlen(response) - 1];
    g_auto(GStrv) fields = g_strsplit(response, ";", 0);
    if (*response == '_') {
        capabilities->has_kitty = g_str_has_prefix(response, "_Gi=31;OK");
    } else if (*response == ']') {
        capabilities->has_light_background = strchr(response, ':') && is_light_color(strchr(response, ':') + 1);
    } else if (last == 't') {
        capabilities->cell_size = (struct point){parse_field(fields, 2), parse_field(fields, 1)};
    } else if (last == 'S') {
        capabilities->sixel_colors = parse_field(fields, 1) == 0 ? parse_field(fields, 2) : 0;
    } else {
        for (guint i = 1; fields[i]; i++)
            capabilities->has_sixel |= parse_field(fields, i) == 4;
        capabilities->is_response_pending = false;
    }
}

size_t capabilities_consume_responses(struct terminal_capabilities *capabilities, GString *bytes)
{
    if (!capabilities->is_response_pending)
        return bytes->len;
    g_autoptr(GRegex) regex = g_regex_new(response_pattern, G_REGEX_RAW, G_REGEX_MATCH_ANCHORED, nullptr);
    for (size_t offset = 0; offset < bytes->len && capabilities->is_response_pending;) {
        g_autoptr(GMatchInfo) match = nullptr;
        if (g_regex_match_full(regex, bytes->str + offset, (gssize)(bytes->len - offset), 0, G_REGEX_MATCH_PARTIAL_HARD,
                               &match, nullptr)) {
            g_autofree char *response = g_match_info_fetch(match, 0);
            parse_response(capabilities, response + 1);
            g_string_erase(bytes, (gssize)offset, (gssize)strlen(response));
        } else if (g_match_info_is_partial_match(match)) {
            return offset;
        } else {
            offset++;
        }
    }
    return bytes->len;
}

static bool is_valid_cell_size(struct point cell_size)
{
    return MIN(cell_size.x, cell_size.y) >= MIN_CELL_SIZE && MAX(cell_size.x, cell_size.y) <= MAX_CELL_SIZE;
}

struct graphics_config graphics_choose_config(const struct terminal_capabilities *capabilities,
                                              enum graphics_protocol requested, struct point cell_size)
{
    struct graphics_config graphics = {requested, is_valid_cell_size(cell_size) ? cell_size : capabilities->cell_size,
                                       capabilities->sixel_colors ? capabilities->sixel_colors : SIXEL_MAX_COLORS,
                                       /* tmux retains only its last few sixel images for redrawing. */
                                       capabilities->is_multiplexer};
    if (requested == PROTOCOL_AUTO && capabilities->has_kitty)
        graphics.protocol = PROTOCOL_KITTY;
    else if (requested == PROTOCOL_AUTO && capabilities->has_sixel && graphics.sixel_colors >= MIN_SIXEL_COLORS)
        graphics.protocol = PROTOCOL_SIXEL;
    const bool is_blocked_by_multiplexer =
        capabilities->is_multiplexer && !(graphics.protocol == PROTOCOL_SIXEL && capabilities->has_sixel);
    if (graphics.protocol <= PROTOCOL_BLOCKS || is_blocked_by_multiplexer ||
        !is_valid_cell_size(graphics.cell_resolution))
        return (struct graphics_config){.protocol = PROTOCOL_BLOCKS, .cell_resolution = HALF_BLOCK_RESOLUTION};
    return graphics;
}
