#include "tui/debugger/actions/actions.h"

#include "engine/base/task.h"

#include <string.h>

void action_open_prompt(const struct action_context *context, const struct action *action, const char *text)
{
    prompt_open(context->prompt,
                (struct prompt_request){action->name, action->prompt, action->complete, action->accepts_empty}, text);
}

static enum reaction start_action(const struct action *action, const struct action_context *context)
{
    if (action->precondition && !action->precondition(context))
        return REACTION_NONE;
    if (action->argument && !(context->argument && (*context->argument || action->accepts_empty))) {
        action_open_prompt(context, action, "");
        return REACTION_NONE;
    }
    if (action->busy_message)
        playback_pause(context->playback);
    const char *previous_label = task_set_label(action->busy_message);
    const enum reaction reaction = action->run(context);
    task_set_label(previous_label);
    return reaction;
}

enum reaction action_run(const struct action_context *context, const struct action *action, const char *argument)
{
    if (!action->preserves_popup)
        workspace_close_popup(context->workspace);
    g_autoptr(GError) error = nullptr;
    struct action_context invocation = *context;
    invocation.parameter = action->parameter;
    invocation.argument = argument;
    invocation.error = &error;
    const enum reaction reaction = start_action(action, &invocation);
    if (error)
        status_line_show(context->status, COLOR_ROLE_BAD, "%s", error->message);
    return reaction;
}

enum reaction action_run_line(const struct action_context *context, const char *line)
{
    const bool is_frame = g_ascii_isdigit(*line);
    const size_t length = is_frame ? 0 : strcspn(line, " ");
    g_autofree char *name = is_frame ? g_strdup("frame") : g_strndup(line, length);
    const char *argument = line + length + strspn(line + length, " ");
    g_autoptr(GError) error = nullptr;
    const struct action *action = action_resolve_name(name, &error);
    if (!action)
        status_line_show(context->status, COLOR_ROLE_BAD, "%s", error->message);
    else if (*argument && !action->argument)
        status_line_show(context->status, COLOR_ROLE_BAD, "%s takes no argument", action->name);
    else
        return action_run(context, action, argument);
    return REACTION_NONE;
}
