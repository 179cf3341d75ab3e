/* Runs code in a child process with resource limits, and measures its resource usage. */
#pragma once

#include <stddef.h>

struct resource_usage {
    double cpu_time_ms;     /* summed over all threads */
    double peak_memory_mib; /* resident */
    double output_bytes;    /* standard output of a program */
    int exit_status;        /* of a program that exited */
    bool is_complete;       /* no error, and no limit exceeded */
};

/* Returns the cumulative usage of this process. */
struct resource_usage resource_usage_get_current(void);
/* Like `resource_usage_get_current`, but subtracts the CPU time of `start`. */
struct resource_usage resource_usage_get_since(struct resource_usage start);

/* Runs `arguments`; standard output is counted and discarded. Exit status 1 is a negative result,
 * and counts as complete. */
struct resource_usage subprocess_measure_program(char *const *arguments);

/* Calls `run_steps` in a child process. It fills in as many of the `count` elements of `usages` as
 * it completes. */
void subprocess_measure_steps(void (*run_steps)(const void *context, struct resource_usage *usages),
                              const void *context, struct resource_usage *usages, size_t count);
