#include "tests/limits/resource_limits.h"

#include <string.h>

/* AddressSanitizer reserves terabytes of address space, and is several times slower. */
bool is_sanitized(void)
{
    static int cached_result = -1;
    if (cached_result < 0)
        cached_result =
            strstr(program_run_with_prefix("ASAN_OPTIONS=help=1", "--version").err, "AddressSanitizer") != nullptr;
    return cached_result;
}

struct process_result run_with_memory_limit(int megabytes, const char *arguments)
{
    g_autofree char *ulimit_commands =
        is_sanitized() ? g_strdup("ulimit -t 60;") : g_strdup_printf("ulimit -t 5; ulimit -v %d;", megabytes << 10);
    return program_run_with_prefix(ulimit_commands, arguments);
}

void check_command_fails(int megabytes, const char *arguments, const char *pattern)
{
    const struct process_result result = run_with_memory_limit(megabytes, arguments);
    CHECK_INT(result.status, 2);
    CHECK_REGEX(result.err, pattern);
}

void check_file_rejected(const char *name, const char *text, const char *pattern)
{
    g_autofree char *arguments = g_strconcat("list ", name, nullptr);
    harness_write_file(name, text, -1);
    check_command_fails(400, arguments, pattern);
}

const char *repeat_text(const char *prefix, const char *pattern_text, int count, const char *suffix)
{
    static GString *text;
    text = text ? g_string_assign(text, prefix) : g_string_new(prefix);
    for (int i = 0; i < count; i++)
        for (const char *cursor = pattern_text; *cursor; cursor++)
            if (*cursor == '$' || *cursor == '^')
                g_string_append_printf(text, "%d", i + (*cursor == '^'));
            else
                g_string_append_c(text, *cursor);
    return g_string_append(text, suffix)->str;
}
