#include "tests/scale/subprocess_measure.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_CPU_SECONDS = 10, MAX_MEMORY_MIB = 2048 };

static struct resource_usage resource_usage_from_rusage(const struct rusage *system_usage)
{
    return (struct resource_usage){(double)(system_usage->ru_utime.tv_sec + system_usage->ru_stime.tv_sec) * 1e3 +
                                       (double)(system_usage->ru_utime.tv_usec + system_usage->ru_stime.tv_usec) / 1e3,
                                   (double)system_usage->ru_maxrss / 1024, .is_complete = true};
}

struct resource_usage resource_usage_get_current(void)
{
    struct rusage system_usage;
    getrusage(RUSAGE_SELF, &system_usage);
    return resource_usage_from_rusage(&system_usage);
}

struct resource_usage resource_usage_get_since(struct resource_usage start)
{
    struct resource_usage usage = resource_usage_get_current();
    usage.cpu_time_ms -= start.cpu_time_ms;
    return usage;
}

static pid_t start_child(int output_fd)
{
    fflush(stdout);
    const pid_t child = fork();
    if (child < 0)
        g_error("cannot start a process");
    if (child == 0) {
        const rlim_t bytes = (rlim_t)MAX_MEMORY_MIB << 20;
        setrlimit(RLIMIT_CPU, &(struct rlimit){MAX_CPU_SECONDS, MAX_CPU_SECONDS});
        setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
        dup2(output_fd, STDOUT_FILENO);
    }
    return child;
}

static double drain_and_count(int input_fd)
{
    char bytes[1 << 16];
    double count = 0;
    for (ssize_t length; (length = read(input_fd, bytes, sizeof bytes)) > 0;)
        count += (double)length;
    close(input_fd);
    return count;
}

struct resource_usage subprocess_measure_program(char *const *arguments)
{
    int pipe_fds[2];
    if (pipe(pipe_fds) != 0)
        g_error("cannot create a pipe");
    const pid_t child = start_child(pipe_fds[1]);
    if (child == 0) {
        execv(arguments[0], arguments);
        _exit(2);
    }
    close(pipe_fds[1]);
    const double output_bytes = drain_and_count(pipe_fds[0]);
    int status = 0;
    struct rusage system_usage = {};
    wait4(child, &status, 0, &system_usage);
    struct resource_usage usage = resource_usage_from_rusage(&system_usage);
    usage.output_bytes = output_bytes;
    usage.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    usage.is_complete = WIFEXITED(status) && WEXITSTATUS(status) <= 1;
    return usage;
}

void subprocess_measure_steps(void (*run_steps)(const void *context, struct resource_usage *usages),
                              const void *context, struct resource_usage *usages, size_t count)
{
    const size_t bytes = count * sizeof *usages;
    struct resource_usage *shared = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        g_error("out of memory");
    const pid_t child = start_child(STDOUT_FILENO);
    if (child == 0) {
        run_steps(context, shared);
        _exit(0);
    }
    waitpid(child, nullptr, 0);
    memcpy(usages, shared, bytes);
    munmap(shared, bytes);
}
