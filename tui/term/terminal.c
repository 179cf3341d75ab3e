#include "tui/term/terminal.h"

#include "tui/term/graphics/image_layer.h"
#include "tui/term/pixel_layer.h"
#include "tui/term/signals.h"
#include "tui/term/terminal_input.h"
#include "tui/term/text_layer.h"

#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Images are encoded for this long after input was last polled. */
enum { SLICE_US = 7000 };

struct terminal {
    struct text_layer *text;
    struct pixel_layer *pixels;
    struct image_layer *images;
    struct terminal_input *input;
    struct terminal_options options;
    struct point size, cell_size; /* `size` is in cells; `cell_size` is in pixels, or 0 */
    struct graphics_config graphics;
    bool has_responded;
    gint64 wake_time_us; /* monotonic: when the last wait ended */
    GString *bytes;      /* to be sent after the text */
    int exit_signal;
};

static void send_bytes(struct terminal *terminal)
{
    fwrite(terminal->bytes->str, 1, terminal->bytes->len, stdout);
    fflush(stdout);
    g_string_truncate(terminal->bytes, 0);
}

static void invalidate_images(struct terminal *terminal)
{
    image_layer_invalidate(terminal->images, terminal->bytes);
    send_bytes(terminal);
}

static bool is_in_multiplexer(void)
{
    return g_regex_match_simple("^(tmux|screen)", g_getenv("TERM"), 0, 0) || g_getenv("TMUX");
}

struct terminal *terminal_open(const struct terminal_options *options, GError **error)
{
    if (!signals_prepare(error))
        return nullptr;
    setlocale(LC_CTYPE, "");
    const bool is_utf8 = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    struct terminal *terminal = g_new0(struct terminal, 1);
    terminal->options = *options;
    terminal->bytes = g_string_new(nullptr);
    terminal->images = image_layer_create();
    /* ncurses starts first and stops last, so that it restores the shell's modes. */
    terminal->text = text_layer_open(options->color, is_utf8, error);
    terminal->input = terminal->text ? terminal_input_open(is_utf8, error) : nullptr;
    if (!terminal->input) {
        terminal_close(terminal);
        return nullptr;
    }
    terminal->pixels = pixel_layer_create(text_layer_get_color_depth(terminal->text), is_utf8);
    /* libtickit's signal watches can confuse one signal with another. */
    terminal_input_watch_fd(terminal->input, signals_install_handlers());
    text_layer_set_theme(terminal->text, &options->theme, false);
    /* Without color, no capability query is needed. */
    const enum color_depth depth = text_layer_get_color_depth(terminal->text);
    if (depth == COLOR_DEPTH_NONE && options->protocol == PROTOCOL_AUTO)
        terminal->options.protocol = PROTOCOL_BLOCKS;
    text_layer_resume();
    if (terminal->options.protocol != PROTOCOL_BLOCKS || depth != COLOR_DEPTH_NONE)
        terminal_input_send_queries(terminal->input, capabilities_get_queries(is_in_multiplexer()));
    terminal_refresh(terminal);
    return terminal;
}

void terminal_close(struct terminal *terminal)
{
    invalidate_images(terminal);
    image_layer_destroy(terminal->images);
    g_string_free(terminal->bytes, TRUE);
    g_clear_pointer(&terminal->pixels, pixel_layer_destroy);
    g_clear_pointer(&terminal->input, terminal_input_close);
    g_clear_pointer(&terminal->text, text_layer_close);
    signals_restore_handlers();
    g_free(terminal);
}

struct point terminal_get_size(const struct terminal *terminal)
{
    return terminal->size;
}

struct point terminal_get_cell_resolution(const struct terminal *terminal)
{
    return terminal->graphics.cell_resolution;
}

bool terminal_has_few_colors(const struct terminal *terminal)
{
    return terminal->graphics.protocol == PROTOCOL_BLOCKS &&
           text_layer_get_color_depth(terminal->text) < COLOR_DEPTH_256;
}

bool terminal_has_palette_cells(const struct terminal *terminal)
{
    return terminal->graphics.protocol != PROTOCOL_BLOCKS &&
           text_layer_get_color_depth(terminal->text) < COLOR_DEPTH_TRUE;
}

static void clear_screen(struct terminal *terminal)
{
    text_layer_restart(terminal->size.x, terminal->size.y);
    pixel_layer_invalidate(terminal->pixels);
}

/* Sends the text of `canvas`, unless it is null, and some image tiles. Returns true if no tile
 * remains pending. */
static bool send_slice(struct terminal *terminal, const struct canvas *canvas)
{
    const gint64 start_us = canvas ? terminal->wake_time_us : g_get_monotonic_time();
    /* Encode first, to minimize the time that the filler cells are visible. */
    const bool is_complete = image_layer_send(terminal->images, start_us + SLICE_US, terminal->bytes);
    /* A terminal that supports synchronized output shows the text and the images atomically. */
    if (terminal->graphics.protocol != PROTOCOL_BLOCKS && terminal->bytes->len > 0) {
        fputs("\033[?2026h", stdout);
        fflush(stdout);
        g_string_append(terminal->bytes, "\033[?2026l");
    }
    if (canvas)
        text_layer_show(terminal->text, canvas);
    send_bytes(terminal);
    return is_complete;
}

void terminal_show_canvas(struct terminal *terminal, const struct canvas *canvas)
{
    if (image_layer_update(terminal->images, canvas, terminal->graphics, terminal->bytes))
        clear_screen(terminal);
    pixel_layer_update(terminal->pixels, canvas, terminal->bytes);
    bool is_complete = send_slice(terminal, canvas);
    while (!is_complete && !terminal_input_has_event(terminal->input))
        is_complete = send_slice(terminal, nullptr);
}

/* tmux reports sixel support if it was built with it, even if the outer terminal has none. */
static bool tmux_supports_sixel(void)
{
    g_autofree char *features = nullptr;
    g_autofree char *error_output = nullptr;
    return g_spawn_command_line_sync("tmux display-message -p '#{client_termfeatures}'", &features, &error_output,
                                     nullptr, nullptr) &&
           strstr(features, "sixel");
}

static struct graphics_config choose_graphics(const struct terminal *terminal)
{
    struct terminal_capabilities capabilities = *terminal_input_get_capabilities(terminal->input);
    capabilities.is_multiplexer = is_in_multiplexer();
    if (capabilities.has_sixel && terminal->options.protocol == PROTOCOL_AUTO && g_getenv("TMUX"))
        capabilities.has_sixel = tmux_supports_sixel();
    return graphics_choose_config(&capabilities, terminal->options.protocol, terminal->cell_size);
}

/* Returns true only on the first call after the last response has arrived. */
static bool apply_responses(struct terminal *terminal)
{
    const struct terminal_capabilities *capabilities = terminal_input_get_capabilities(terminal->input);
    if (terminal->has_responded || capabilities->is_response_pending)
        return false;
    terminal->has_responded = true;
    if (capabilities->has_light_background)
        text_layer_set_theme(terminal->text, &terminal->options.theme, true);
    if (capabilities->has_light_background || choose_graphics(terminal).protocol != PROTOCOL_BLOCKS)
        terminal_refresh(terminal);
    return true;
}

void terminal_wait(struct terminal *terminal, int timeout_ms, const int *fds, size_t fd_count)
{
    terminal_input_wait(terminal->input, apply_responses(terminal) ? 0 : timeout_ms, fds, fd_count);
    apply_responses(terminal);
    for (int signal_number = signals_pop_pending(); signal_number; signal_number = signals_pop_pending()) {
        if (signal_number == SIGWINCH || signal_number == SIGCONT)
            terminal_refresh(terminal);
        else if (signal_number == SIGTSTP)
            terminal_suspend(terminal);
        else
            terminal->exit_signal = signal_number;
    }
    if (terminal_input_has_ended(terminal->input))
        terminal->exit_signal = SIGHUP;
    terminal->wake_time_us = g_get_monotonic_time();
}

bool terminal_has_event(struct terminal *terminal)
{
    return terminal_input_has_event(terminal->input);
}

bool terminal_pop_event(struct terminal *terminal, struct terminal_event *event)
{
    return terminal_input_pop_event(terminal->input, event);
}

int terminal_get_exit_signal(const struct terminal *terminal)
{
    return terminal->exit_signal;
}

void terminal_refresh(struct terminal *terminal)
{
    struct winsize size = {};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    /* A serial line does not report its size. */
    terminal->size = (struct point){size.ws_col ? size.ws_col : 80, size.ws_row ? size.ws_row : 24};
    terminal->cell_size = (struct point){size.ws_xpixel / terminal->size.x, size.ws_ypixel / terminal->size.y};
    terminal->graphics = choose_graphics(terminal);
    invalidate_images(terminal);
    clear_screen(terminal);
}

void terminal_pause(struct terminal *terminal)
{
    invalidate_images(terminal);
    terminal_input_pause(terminal->input);
    text_layer_pause();
}

void terminal_resume(struct terminal *terminal)
{
    text_layer_resume();
    terminal_input_resume(terminal->input);
    terminal_refresh(terminal);
}

void terminal_suspend(struct terminal *terminal)
{
    terminal_pause(terminal);
    signals_stop_process_group();
    terminal_resume(terminal);
}
