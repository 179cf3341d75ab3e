/* Runs the program on a pty and emulates the terminal. Its output must decode to the images of an
 * in-process debugger that receives the same keys. */
#include "tests/screen/debugger_driver.h"
#include "tests/screen/emulator.h"
#include "tests/support/harness.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_TIMEOUT_MS = 30000 };

static const struct point cell_size = {9, 17};

struct pty_session {
    int master_fd;
    GPid child;
    GString *output;
    bool reports_pixel_size; /* through TIOCSWINSZ */
    int tolerance;
    struct debugger_driver reference;
};

static void set_size(const struct pty_session *session, struct point size)
{
    const struct winsize window = {(uint16_t)size.y, (uint16_t)size.x,
                                   (uint16_t)(size.x * cell_size.x * session->reports_pixel_size),
                                   (uint16_t)(size.y * cell_size.y * session->reports_pixel_size)};
    REQUIRE(ioctl(session->master_fd, TIOCSWINSZ, &window) == 0);
}

static bool read_output(struct pty_session *session)
{
    char bytes[1 << 14];
    if (poll(&(struct pollfd){session->master_fd, POLLIN, 0}, 1, READ_TIMEOUT_MS) != 1)
        return false;
    const ssize_t count = read(session->master_fd, bytes, sizeof bytes);
    g_string_append_len(session->output, bytes, MAX(count, 0));
    return count > 0;
}

static void wait_for_text(struct pty_session *session, const char *text)
{
    while (!strstr(session->output->str, text))
        REQUIRE(read_output(session));
}

/* Writes one byte at a time, to simulate a slow connection. The start of an escape sequence is written
 * at once, because the program takes a pause there for the Escape key. */
static void send_input(const struct pty_session *session, const char *bytes)
{
    enum { SEQUENCE_PREFIX_LENGTH = 3 };
    while (*bytes) {
        const size_t length = *bytes == '\033' ? strnlen(bytes, SEQUENCE_PREFIX_LENGTH) : 1;
        const bool is_terminator = g_str_has_prefix(bytes, "\033\\");
        const ssize_t written_count = write(session->master_fd, bytes, is_terminator ? 2 : length);
        REQUIRE(written_count > 0);
        bytes += written_count;
    }
}

/* Returns after the first screen, which the program draws without waiting for query responses. */
static void start_session(struct pty_session *session, const char *option)
{
    const struct point size = {120, 36};
    g_autofree char *scene_path = g_strdup(harness_get_source_path("tests/screen/room.yaml"));
    g_autofree char *lsan_options = g_strconcat("LSAN_OPTIONS=print_suppressions=0:suppressions=",
                                                harness_write_file("leaks", "leak:libtickit.so\n", -1), nullptr);
    const char *const argv[] = {g_getenv("SPRITESCOPE"), scene_path, option, nullptr};
    const char *const environment[] = {"TERM=xterm-256color", "LC_ALL=C.UTF-8", "XDG_CONFIG_HOME=/nonexistent",
                                       lsan_options, nullptr};
    session->master_fd = posix_openpt(O_RDWR | O_NOCTTY);
    REQUIRE(argv[0]);
    REQUIRE(session->master_fd >= 0);
    REQUIRE(!grantpt(session->master_fd));
    REQUIRE(!unlockpt(session->master_fd));
    set_size(session, size);
    const int slave_fd = open(ptsname(session->master_fd), O_RDWR | O_NOCTTY);
    REQUIRE(g_spawn_async_with_pipes_and_fds(nullptr, argv, environment, G_SPAWN_DO_NOT_REAP_CHILD, nullptr, nullptr,
                                             slave_fd, slave_fd, -1, nullptr, nullptr, 0, &session->child, nullptr,
                                             nullptr, nullptr, nullptr));
    close(slave_fd);
    session->output = g_string_new(nullptr);
    wait_for_text(session, "\033[c");
    wait_for_text(session, "quit");
    debugger_driver_open(&session->reference, scene_path, nullptr, size);
    debugger_set_cell_resolution(session->reference.debugger, cell_size);
    session->reference.parts->model->has_palette_cells = true;
    debugger_driver_draw(&session->reference);
}

static struct surface get_expected_pixels(const struct canvas *canvas)
{
    struct surface expected =
        surface_create(canvas_cells_to_pixels(canvas, rect_from_size(0, 0, canvas->width, canvas->height)));
    for (guint i = 0; i < canvas->images->len; i++)
        surface_copy(&expected, &g_array_index(canvas->images, struct surface, i));
    for (int y = 0; y < expected.box.y1; y++)
        for (int x = 0; x < expected.box.x1; x++)
            if (canvas_get_cell(canvas, x / cell_size.x, y / cell_size.y)->kind != CELL_IMAGE)
                *surface_get_pixel(&expected, x, y) = 0;
    return expected;
}

static bool screen_matches(const struct pty_session *session, const struct surface *expected)
{
    struct surface actual = emulator_render_images(session->output->str, (struct point){2000, 1000}, cell_size);
    bool is_equal = true;
    for (int y = 0; y < actual.box.y1 && is_equal; y++) {
        for (int x = 0; x < actual.box.x1; x++) {
            const uint32_t a = rect_contains_point(expected->box, x, y) ? *surface_get_pixel(expected, x, y) : 0;
            const uint32_t b = *surface_get_pixel(&actual, x, y);
            for (int shift = 0; a != b && shift < 32; shift += 8)
                is_equal &= abs((int)(a >> shift & 255) - (int)(b >> shift & 255)) <= session->tolerance;
        }
    }
    surface_destroy(&actual);
    return is_equal;
}

static void wait_for_image(struct pty_session *session)
{
    struct surface expected = get_expected_pixels(&session->reference.canvas);
    for (bool is_shown = false; !is_shown;) {
        static const char end_sequence[] = "\033[?2026l";
        const size_t search_offset = session->output->len - strlen(end_sequence);
        REQUIRE(read_output(session));
        is_shown = strstr(session->output->str + search_offset, end_sequence) && screen_matches(session, &expected);
    }
    surface_destroy(&expected);
}

static void finish_session(struct pty_session *session)
{
    int status = -1;
    send_input(session, "Q");
    while (read_output(session))
        continue;
    close(session->master_fd);
    CHECK(waitpid(session->child, &status, 0) == session->child);
    CHECK_INT(status, 0);
    debugger_driver_close(&session->reference);
}

static void check_image_updates(struct pty_session *session)
{
    REQUIRE(session->reference.canvas.images->len == 1);
    wait_for_image(session);
    for (const char *key = "h??zDvvf\\+2O"; *key; key++) {
        const char line[] = {'t', 'y', 'p', 'e', ' ', *key, '\0'};
        struct surface before = get_expected_pixels(&session->reference.canvas);
        debugger_driver_send(&session->reference, line);
        send_input(session, line + strlen("type "));
        struct surface after = get_expected_pixels(&session->reference.canvas);
        if (memcmp(before.pixels, after.pixels, (size_t)rect_get_area(after.box) * 4) != 0 &&
            session->reference.canvas.images->len > 0)
            wait_for_image(session);
        surface_destroy(&before);
        surface_destroy(&after);
    }
    send_input(session, "|");
    debugger_driver_send(&session->reference, "keys |");
    wait_for_image(session);
    set_size(session, (struct point){80, 24});
    kill(session->child, SIGWINCH);
    debugger_driver_send(&session->reference, "size 80 24");
    wait_for_image(session);
}

TEST(kitty_output_matches_canvas_and_is_deleted_on_exit)
{
    struct pty_session session = {.reports_pixel_size = true};
    start_session(&session, nullptr);
    send_input(&session, "\033_Gi=31;OK\033\\\033]11;rgb:0000/0000/0000\033\\\033[?62;4c");
    check_image_updates(&session);
    finish_session(&session);
    CHECK(screen_matches(&session, &(struct surface){}));
    g_string_free(session.output, TRUE);
}

TEST(sixel_output_matches_canvas_at_reported_cell_size)
{
    struct pty_session session = {.tolerance = 9};
    start_session(&session, nullptr);
    send_input(&session, "\033[6;17;9t\033[?1;0;256S\033[?63;1;4;22c");
    check_image_updates(&session);
    finish_session(&session);
    g_string_free(session.output, TRUE);
}

TEST(half_blocks_are_used_unless_graphics_are_supported_and_enabled)
{
    static const char *const cases[][2] = {
        {nullptr, "\033[?64;14;22c"},
        {nullptr, "\033_Gi=31;ENOTSUPPORTED:no\033\\\033[?1;0;16S\033[?63;4c"},
        {"--graphics=blocks", "\033_Gi=31;OK\033\\\033[?63;4c"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct pty_session session = {.reports_pixel_size = true};
        start_session(&session, cases[i][0]);
        send_input(&session, "\033]11;rgb:ffff/ffff/dddd\a");
        send_input(&session, cases[i][1]);
        wait_for_text(&session, "\033[38;5;25m"); /* the accent color for a light background */
        finish_session(&session);
        CHECK(strstr(session.output->str, "▀"));
        CHECK(!strstr(session.output->str, "\033P"));
        CHECK(!strstr(session.output->str, "a=T"));
        g_string_free(session.output, TRUE);
    }
}
