#include "tui/term/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>

static const struct {
    int number;
    bool is_deferred;
} handled_signals[] = {
    {SIGWINCH, true}, {SIGTSTP, true},  {SIGCONT, true},  {SIGINT, true},  {SIGTERM, true},
    {SIGHUP, true},   {SIGQUIT, false}, {SIGSEGV, false}, {SIGBUS, false}, {SIGFPE, false},
    {SIGILL, false},  {SIGABRT, false}, {SIGTRAP, false},
};

/* Global, because signal handlers receive no context. */
static struct sigaction previous_actions[G_N_ELEMENTS(handled_signals)];
static stack_t previous_stack;
static struct termios shell_modes;
static int pipe_fds[2];
static volatile sig_atomic_t is_terminating;

static void restore_actions(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(handled_signals); i++)
        sigaction(handled_signals[i].number, &previous_actions[i], nullptr);
}

static void handle_fatal_signal(int signal_number)
{
    /* Terminate any open sequence, then reset synchronized output, attributes, mouse, keypad and
     * cursor, and leave the alternate screen. Images belong to that screen. */
    static const char reset[] = "\030\033\\\033[?2026l"
                                "\033[m\033[?1002l\033[?1006l\033[?1l\033>\033[?25h\033[?1049l";
    [[maybe_unused]] const ssize_t byte_count = write(STDOUT_FILENO, reset, sizeof reset - 1);
    tcsetattr(STDIN_FILENO, TCSANOW, &shell_modes);
    restore_actions();
    raise(signal_number);
}

static void handle_deferred_signal(int signal_number)
{
    const int saved_errno = errno;
    if (signal_number == SIGINT || signal_number == SIGTERM || signal_number == SIGHUP) {
        if (is_terminating)
            handle_fatal_signal(signal_number);
        is_terminating = 1;
    }
    const unsigned char byte = (unsigned char)signal_number;
    [[maybe_unused]] const ssize_t byte_count = write(pipe_fds[1], &byte, 1);
    errno = saved_errno;
}

bool signals_prepare(GError **error)
{
    if (!g_unix_open_pipe(pipe_fds, FD_CLOEXEC, error))
        return false;
    g_unix_set_fd_nonblocking(pipe_fds[0], TRUE, nullptr);
    g_unix_set_fd_nonblocking(pipe_fds[1], TRUE, nullptr);
    is_terminating = 0;
    tcgetattr(STDIN_FILENO, &shell_modes);
    for (size_t i = 0; i < G_N_ELEMENTS(handled_signals); i++)
        sigaction(handled_signals[i].number, nullptr, &previous_actions[i]);
    /* After a stack overflow the handler cannot run on the main stack. */
    static char alternate_stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = alternate_stack, .ss_size = sizeof alternate_stack}, &previous_stack);
    return true;
}

int signals_install_handlers(void)
{
    sigset_t signal_set;
    sigemptyset(&signal_set);
    for (size_t i = 0; i < G_N_ELEMENTS(handled_signals); i++) {
        struct sigaction action = {.sa_handler =
                                       handled_signals[i].is_deferred ? handle_deferred_signal : handle_fatal_signal,
                                   .sa_flags = SA_RESTART | SA_ONSTACK};
        if (previous_actions[i].sa_handler == SIG_IGN)
            action.sa_handler = SIG_IGN;
        sigaction(handled_signals[i].number, &action, nullptr);
        sigaddset(&signal_set, handled_signals[i].number);
    }
    sigprocmask(SIG_UNBLOCK, &signal_set, nullptr);
    return pipe_fds[0];
}

void signals_restore_handlers(void)
{
    restore_actions();
    sigaltstack(&previous_stack, nullptr);
    close(pipe_fds[0]);
    close(pipe_fds[1]);
}

int signals_pop_pending(void)
{
    unsigned char byte = 0;
    return read(pipe_fds[0], &byte, 1) == 1 ? byte : 0;
}

void signals_stop_process_group(void)
{
    struct sigaction saved_action;
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &saved_action);
    kill(0, SIGTSTP);
    sigaction(SIGTSTP, &saved_action, nullptr);
}
