/* Runs the real program on a pty of 200 by 50 cells, and consumes all of its output. */
#pragma once

#include <sys/types.h>
#include <time.h>

struct pty {
    int master_fd, slave_fd;
    pid_t child;
    clockid_t child_clock;
};

/* Starts the null-terminated `argv`, and returns the milliseconds until the first screen is
 * complete. The program searches only `config_directory` for a key file. */
double pty_start(struct pty *pty, const char *const *argv, const char *config_directory);
void pty_stop(struct pty *pty);

/* Sends `keys` and returns the milliseconds until the resulting screen is complete, or a negative
 * value if the program becomes idle without output. */
double pty_send_keys(const struct pty *pty, const char *keys);
/* Consumes output for `duration_ms`, and returns the CPU milliseconds that the program used
 * meanwhile. */
double pty_drain_for(const struct pty *pty, double duration_ms);
