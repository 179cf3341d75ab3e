/* Queries the terminal's capabilities, and separates its responses from keyboard input. */
#pragma once

#include "engine/base/rect.h"

#include <glib.h>

#define GRAPHICS_VALUES "auto, blocks, kitty or sixel"
enum graphics_protocol { PROTOCOL_AUTO, PROTOCOL_BLOCKS, PROTOCOL_KITTY, PROTOCOL_SIXEL };

/* Zero-initialize before use. */
struct terminal_capabilities {
    bool is_response_pending; /* the queries were sent, and the last response has not arrived */
    bool is_multiplexer;      /* running inside tmux or screen */
    bool has_kitty, has_sixel, has_light_background;
    int sixel_colors;       /* 0 if not reported */
    struct point cell_size; /* in pixels; 0 if not reported */
};

/* How images are displayed. */
struct graphics_config {
    enum graphics_protocol protocol; /* never PROTOCOL_AUTO */
    struct point cell_resolution;
    int sixel_colors;
    bool resends_all_tiles; /* if any tile changed, all tiles are sent */
};

/* Returns false if `name` is not one of GRAPHICS_VALUES. */
bool protocol_from_name(const char *name, enum graphics_protocol *protocol);

/* Returns the query sequences. A terminal may print a query that it does not recognize, so clear
 * the screen after sending them. */
const char *capabilities_get_queries(bool is_multiplexer);
/* Parses and removes the responses in `bytes`. Returns how many of the remaining bytes are
 * certainly keyboard input; the bytes after those may start a response. */
size_t capabilities_consume_responses(struct terminal_capabilities *capabilities, GString *bytes);

/* `cell_size` is the size in pixels that the kernel reports, or 0. Falls back to half blocks if a
 * multiplexer does not support the `requested` protocol. */
struct graphics_config graphics_choose_config(const struct terminal_capabilities *capabilities,
                                              enum graphics_protocol requested, struct point cell_size);
