#include "tests/bench/pty.h"

#include "tests/bench/bench.h"
#include "tests/bench/measure.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* A screen is computed before it is written, so a gap this long in the output marks its end. */
    OUTPUT_GAP_MS = 3,
    IDLE_TIMEOUT_MS = 100,
    /* Larger than the terminal setup sequences, and smaller than any screen. */
    FIRST_SCREEN_BYTES = 2000,
};

static bool is_readable(int fd, int timeout_ms)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, timeout_ms) > 0;
}

/* Reads until there is no output for `gap_ms`, and returns the byte count. Sets `last_read_ms` to
 * the time of the last read. */
static size_t drain_output(const struct pty *pty, int gap_ms, double *last_read_ms)
{
    char bytes[1 << 16];
    size_t total = 0;
    while (is_readable(pty->master_fd, gap_ms)) {
        const ssize_t count = read(pty->master_fd, bytes, sizeof bytes);
        if (count <= 0)
            bench_fail("the terminal has closed");
        total += (size_t)count;
        *last_read_ms = measure_get_time_ms();
    }
    if (waitpid(pty->child, nullptr, WNOHANG) != 0)
        bench_fail("the debugger has ended");
    return total;
}

static double get_cpu_time_ms(const struct pty *pty)
{
    struct timespec cpu_time = {};
    clock_gettime(pty->child_clock, &cpu_time);
    return (double)cpu_time.tv_sec * 1e3 + (double)cpu_time.tv_nsec / 1e6;
}

[[noreturn]] static void exec_program(const struct pty *pty, const char *const *argv, const char *config_directory)
{
    setsid();
    ioctl(pty->slave_fd, TIOCSCTTY, 0);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(pty->slave_fd, fd);
    close(pty->master_fd);
    g_autofree char *config = g_strconcat("XDG_CONFIG_HOME=", config_directory, nullptr);
    const char *const environment[] = {"TERM=xterm-256color", "COLORTERM=truecolor", "LC_ALL=C.UTF-8", config, nullptr};
    execve(argv[0], (char *const *)(uintptr_t)argv, (char *const *)(uintptr_t)environment);
    _exit(EXIT_FAILURE);
}

double pty_start(struct pty *pty, const char *const *argv, const char *config_directory)
{
    pty->master_fd = posix_openpt(O_RDWR | O_NOCTTY);
    if (pty->master_fd < 0 || grantpt(pty->master_fd) != 0 || unlockpt(pty->master_fd) != 0)
        bench_fail("a terminal cannot be opened");
    pty->slave_fd = open(ptsname(pty->master_fd), O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (pty->slave_fd < 0)
        bench_fail("a terminal cannot be opened");
    ioctl(pty->master_fd, TIOCSWINSZ, &(struct winsize){.ws_row = 50, .ws_col = 200});
    const double start = measure_get_time_ms();
    pty->child = fork();
    if (pty->child == 0)
        exec_program(pty, argv, config_directory);
    if (pty->child < 0 || clock_getcpuclockid(pty->child, &pty->child_clock) != 0)
        bench_fail("%s cannot be started", argv[0]);
    double last_read_ms = start;
    while (drain_output(pty, OUTPUT_GAP_MS, &last_read_ms) < FIRST_SCREEN_BYTES)
        is_readable(pty->master_fd, IDLE_TIMEOUT_MS);
    return last_read_ms - start;
}

void pty_stop(struct pty *pty)
{
    kill(pty->child, SIGKILL);
    waitpid(pty->child, nullptr, 0);
    close(pty->master_fd);
    close(pty->slave_fd);
}

/* Returns false if the program becomes idle without output. */
static bool wait_for_output(const struct pty *pty)
{
    for (double cpu_time = get_cpu_time_ms(pty); !is_readable(pty->master_fd, IDLE_TIMEOUT_MS);) {
        const double before = cpu_time;
        cpu_time = get_cpu_time_ms(pty);
        if (cpu_time == before)
            return false;
    }
    return true;
}

double pty_send_keys(const struct pty *pty, const char *keys)
{
    double last_read_ms;
    drain_output(pty, 0, &last_read_ms);
    const double start = measure_get_time_ms();
    if (write(pty->master_fd, keys, strlen(keys)) < 0)
        bench_fail("a key cannot be sent");
    /* Output written before the program has read the keys is not a response to them. */
    while (is_readable(pty->slave_fd, 0)) {
        drain_output(pty, 0, &last_read_ms);
        g_usleep(20);
    }
    if (!wait_for_output(pty))
        return -1;
    drain_output(pty, OUTPUT_GAP_MS, &last_read_ms);
    return last_read_ms - start;
}

double pty_drain_for(const struct pty *pty, double duration_ms)
{
    const double cpu_time = get_cpu_time_ms(pty), end = measure_get_time_ms() + duration_ms;
    for (double last_read_ms; measure_get_time_ms() < end;)
        if (is_readable(pty->master_fd, (int)MAX(end - measure_get_time_ms(), 0) + 1))
            drain_output(pty, 0, &last_read_ms);
    return get_cpu_time_ms(pty) - cpu_time;
}
