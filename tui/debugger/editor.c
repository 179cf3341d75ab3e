#include "tui/debugger/editor.h"

#include <signal.h>

static const char *get_editor_name(void)
{
    const char *visual = g_getenv("VISUAL"), *editor = g_getenv("EDITOR");
    return visual && *visual ? visual : editor && *editor ? editor : "vi";
}

static void add_location_arguments(GStrvBuilder *builder, const char *program, struct source_location location)
{
    static const char *const with_goto[] = {"code", "code-insiders", "codium", nullptr};
    static const char *const with_colon[] = {"subl", "zed", "hx", "helix", nullptr};
    g_autofree char *name = g_path_get_basename(program);
    g_autofree char *joined = g_strdup_printf("%s:%u", location.file, location.line);
    g_autofree char *line = g_strdup_printf("+%u", location.line);
    if (g_strv_contains(with_goto, name))
        g_strv_builder_add_many(builder, "--goto", joined, nullptr);
    else if (g_strv_contains(with_colon, name))
        g_strv_builder_add(builder, joined);
    else
        g_strv_builder_add_many(builder, line, location.file, nullptr);
}

char **editor_build_command(struct source_location location, GError **error)
{
    g_auto(GStrv) arguments = nullptr;
    if (!g_shell_parse_argv(get_editor_name(), nullptr, &arguments, nullptr)) {
        error_set(error, "the editor \"%s\" is not a command; set $VISUAL", get_editor_name());
        return nullptr;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **argument = arguments; *argument; argument++)
        g_strv_builder_add(builder, *argument);
    add_location_arguments(builder, arguments[0], location);
    return g_strv_builder_end(builder);
}

/* Unlike SIG_IGN, a handler is not inherited by the editor. */
static void ignore_signal([[maybe_unused]] int signal_number)
{
}

/* SIGINT and SIGQUIT affect only the editor. SIGTSTP stops both the editor and the debugger. */
bool editor_run(char **command, GError **error)
{
    static const int signal_numbers[] = {SIGINT, SIGQUIT, SIGTSTP};
    struct sigaction saved_actions[G_N_ELEMENTS(signal_numbers)];
    for (size_t i = 0; i < G_N_ELEMENTS(signal_numbers); i++) {
        const struct sigaction temporary_action = {.sa_handler = signal_numbers[i] == SIGTSTP ? SIG_DFL : ignore_signal,
                                                   .sa_flags = SA_RESTART};
        sigaction(signal_numbers[i], &temporary_action, &saved_actions[i]);
    }
    g_autoptr(GError) spawn_error = nullptr;
    int status = 0;
    const bool has_run = g_spawn_sync(nullptr, command, nullptr, G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN,
                                      nullptr, nullptr, nullptr, nullptr, &status, &spawn_error);
    for (size_t i = 0; i < G_N_ELEMENTS(signal_numbers); i++)
        sigaction(signal_numbers[i], &saved_actions[i], nullptr);
    if (!has_run)
        return error_set(error, "cannot run %s; set $VISUAL or $EDITOR", command[0]);
    return g_spawn_check_wait_status(status, &spawn_error) ||
           error_set(error, "%s: %s", command[0], spawn_error->message);
}
