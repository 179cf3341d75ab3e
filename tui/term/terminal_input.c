#include "tui/term/terminal_input.h"

#include "engine/base/error.h"

#include <errno.h>
#include <string.h>
#include <tickit.h>
#include <unistd.h>

/* Timeouts for the remainder of a response: after a lone escape, after further bytes, and on
 * exit. */
enum { ESCAPE_TIMEOUT_MS = 30, RESPONSE_TIMEOUT_MS = 1000, EXIT_TIMEOUT_MS = 300 };

struct terminal_input {
    Tickit *loop;
    /* Separate from the loop's terminal, which would parse responses as keys. */
    TickitTerm *term;
    struct terminal_capabilities capabilities;
    gint64 query_time_us;
    GString *pending_bytes; /* bytes that may start a response */
    void *escape_timer;
    GQueue events;
    void *timer;
    bool is_output_enabled, has_ended;
};

static const char *override_terminfo(const char *name, const char *value, [[maybe_unused]] void *data)
{
    /* With ESC [ < as key_mouse, libtermkey 0.22 misparses SGR mouse reports and delivers them as
     * keys. */
    if (strcmp(name, "key_mouse") == 0)
        return value ? "\033[M" : nullptr;
    /* libtickit aborts if drawing capabilities are missing, although they are never used here. */
    return value || g_str_has_prefix(name, "key") ? value : "";
}

/* Drops the probes that libtickit sends at startup, because nothing reads their responses. */
static void write_output([[maybe_unused]] TickitTerm *term, const char *bytes, size_t length, void *data)
{
    const struct terminal_input *input = data;
    if (bytes && input->is_output_enabled) {
        fwrite(bytes, 1, length, stdout);
        fflush(stdout);
    }
}

static void add_event(struct terminal_input *input, const struct terminal_event *event)
{
    g_queue_push_tail(&input->events, g_memdup2(event, sizeof *event));
}

static int handle_key(TickitTerm *term, TickitEventFlags flags, void *info, void *data)
{
    (void)term, (void)flags;
    const TickitKeyEventInfo *key = info;
    struct terminal_event event = {.kind = key->type == TICKIT_KEYEV_TEXT ? EVENT_TEXT : EVENT_KEY};
    g_strlcpy(event.key, key->str, sizeof event.key);
    add_event(data, &event);
    return 1;
}

static int handle_mouse(TickitTerm *term, TickitEventFlags flags, void *info, void *data)
{
    (void)term, (void)flags;
    const TickitMouseEventInfo *mouse = info;
    struct terminal_event event = {.position = {mouse->col, mouse->line}};
    if (mouse->type == TICKIT_MOUSEEV_WHEEL && mouse->button <= TICKIT_MOUSEWHEEL_DOWN)
        event.kind = mouse->button == TICKIT_MOUSEWHEEL_UP ? EVENT_WHEEL_UP : EVENT_WHEEL_DOWN;
    else if (mouse->button != 1)
        return 1;
    else if (mouse->type == TICKIT_MOUSEEV_PRESS)
        event.kind = EVENT_PRESS;
    else
        event.kind = mouse->type == TICKIT_MOUSEEV_DRAG ? EVENT_DRAG : EVENT_RELEASE;
    add_event(data, &event);
    return 1;
}

static int handle_fd_ready(Tickit *loop, TickitEventFlags flags, void *info, void *data)
{
    (void)loop, (void)flags, (void)info, (void)data;
    return 1;
}

static void forward_key_bytes(struct terminal_input *input, size_t count);

/* No bytes followed the start of a sequence, so it was a key. */
static int handle_escape_timeout(Tickit *loop, TickitEventFlags flags, void *info, void *data)
{
    (void)loop, (void)flags, (void)info;
    struct terminal_input *input = data;
    input->escape_timer = nullptr;
    forward_key_bytes(input, input->pending_bytes->len);
    return 1;
}

static void forward_key_bytes(struct terminal_input *input, size_t count)
{
    /* libtermkey drops bytes that do not fit in its small buffer. */
    for (size_t i = 0; i < count; i++)
        tickit_term_input_push_bytes(input->term, input->pending_bytes->str + i, 1);
    const size_t remaining = g_string_erase(input->pending_bytes, 0, (gssize)count)->len;
    int delay_ms = tickit_term_input_check_timeout_msec(input->term);
    if (remaining > 0)
        delay_ms = remaining > 2 ? RESPONSE_TIMEOUT_MS : ESCAPE_TIMEOUT_MS;
    if (input->escape_timer)
        tickit_watch_cancel(input->loop, g_steal_pointer(&input->escape_timer));
    if (delay_ms >= 0)
        input->escape_timer = tickit_watch_timer_after_msec(input->loop, delay_ms, 0, handle_escape_timeout, input);
}

static int handle_terminal_ready(Tickit *loop, TickitEventFlags flags, void *info, void *data)
{
    (void)loop, (void)flags, (void)info;
    struct terminal_input *input = data;
    char bytes[1024];
    const ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    input->has_ended |= count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
    g_string_append_len(input->pending_bytes, bytes, MAX(count, 0));
    forward_key_bytes(input, capabilities_consume_responses(&input->capabilities, input->pending_bytes));
    return 1;
}

static int handle_wait_timeout(Tickit *loop, TickitEventFlags flags, void *info, void *data)
{
    (void)loop, (void)flags, (void)info;
    struct terminal_input *input = data;
    input->timer = nullptr;
    return 1;
}

struct terminal_input *terminal_input_open(bool is_utf8, GError **error)
{
    static const struct TickitTerminfoHook hook = {.getstr = override_terminfo};
    struct terminal_input *input = g_new0(struct terminal_input, 1);
    input->term = tickit_term_build(&(struct TickitTermBuilder){.open = TICKIT_OPEN_FDS,
                                                                .input_fd = STDIN_FILENO,
                                                                .output_fd = -1,
                                                                .output_func = write_output,
                                                                .output_func_user = input,
                                                                .ti_hook = &hook});
    if (!input->term) {
        error_set(error, "the debugger cannot read keys from this terminal");
        g_free(input);
        return nullptr;
    }
    input->is_output_enabled = true;
    input->pending_bytes = g_string_new(nullptr);
    input->loop = tickit_new_for_term(tickit_term_build(&(struct TickitTermBuilder){.termtype = "xterm"}));
    tickit_term_set_utf8(input->term, is_utf8);
    tickit_term_bind_event(input->term, TICKIT_TERM_ON_KEY, 0, handle_key, input);
    tickit_term_bind_event(input->term, TICKIT_TERM_ON_MOUSE, 0, handle_mouse, input);
    tickit_term_setctl_int(input->term, TICKIT_TERMCTL_MOUSE, TICKIT_TERM_MOUSEMODE_DRAG);
    tickit_watch_io(input->loop, STDIN_FILENO, TICKIT_IO_IN | TICKIT_IO_HUP, 0, handle_terminal_ready, input);
    return input;
}

void terminal_input_send_queries(struct terminal_input *input, const char *queries)
{
    input->capabilities.is_response_pending = true;
    input->query_time_us = g_get_monotonic_time();
    write_output(input->term, queries, strlen(queries), input);
}

const struct terminal_capabilities *terminal_input_get_capabilities(const struct terminal_input *input)
{
    return &input->capabilities;
}

/* Responses that arrive after exit would become input to the shell. */
static void wait_for_responses(struct terminal_input *input)
{
    while (input->capabilities.is_response_pending && !input->has_ended) {
        const gint64 elapsed_ms = (g_get_monotonic_time() - input->query_time_us) / 1000;
        if (elapsed_ms >= EXIT_TIMEOUT_MS)
            return;
        g_queue_clear_full(&input->events, g_free);
        terminal_input_wait(input, EXIT_TIMEOUT_MS - (int)elapsed_ms, nullptr, 0);
    }
}

void terminal_input_close(struct terminal_input *input)
{
    wait_for_responses(input);
    tickit_unref(input->loop);
    tickit_term_unref(input->term);
    g_string_free(input->pending_bytes, TRUE);
    g_queue_clear_full(&input->events, g_free);
    g_free(input);
}

void terminal_input_watch_fd(struct terminal_input *input, int fd)
{
    tickit_watch_io(input->loop, fd, TICKIT_IO_IN, 0, handle_fd_ready, input);
}

void terminal_input_wait(struct terminal_input *input, int timeout_ms, const int *fds, size_t fd_count)
{
    if (timeout_ms == 0 || !g_queue_is_empty(&input->events)) {
        tickit_tick(input->loop, TICKIT_RUN_NOHANG | TICKIT_RUN_NOSETUP);
        return;
    }
    if (timeout_ms > 0)
        input->timer = tickit_watch_timer_after_msec(input->loop, timeout_ms, 0, handle_wait_timeout, input);
    g_autofree void **watches = g_new(void *, fd_count);
    for (size_t i = 0; i < fd_count; i++)
        watches[i] = tickit_watch_io(input->loop, fds[i], TICKIT_IO_IN, 0, handle_fd_ready, input);
    tickit_tick(input->loop, TICKIT_RUN_ONCE | TICKIT_RUN_NOSETUP);
    for (size_t i = 0; i < fd_count; i++)
        tickit_watch_cancel(input->loop, watches[i]);
    if (input->timer)
        tickit_watch_cancel(input->loop, g_steal_pointer(&input->timer));
}

bool terminal_input_has_event(struct terminal_input *input)
{
    if (g_queue_is_empty(&input->events))
        terminal_input_wait(input, 0, nullptr, 0);
    return !g_queue_is_empty(&input->events);
}

bool terminal_input_pop_event(struct terminal_input *input, struct terminal_event *event)
{
    if (!terminal_input_has_event(input))
        return false;
    g_autofree struct terminal_event *next = g_queue_pop_head(&input->events);
    *event = *next;
    return true;
}

bool terminal_input_has_ended(const struct terminal_input *input)
{
    return input->has_ended;
}

void terminal_input_pause(struct terminal_input *input)
{
    wait_for_responses(input);
    tickit_term_pause(input->term);
    tickit_term_flush(input->term);
}

void terminal_input_resume(struct terminal_input *input)
{
    tickit_term_resume(input->term);
    tickit_term_flush(input->term);
}
