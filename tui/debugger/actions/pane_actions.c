/* Actions that focus, resize, hide, filter and close panes. */
#include "tui/debugger/actions/handlers.h"
#include "tui/panes/table_pane.h"

#include <string.h>

static enum reaction move_border(const struct action_context *context, bool is_vertical)
{
    const struct pane_layout *layout = &context->workspace->layout;
    const enum pane_id id = pane_layout_find_border(layout, context->workspace->layout_request.focus, is_vertical);
    if (id == PANE_COUNT)
        error_set(context->error, "no pane is %s this one", is_vertical ? "beside" : "above or below");
    else
        context->workspace->layout_request.border_offset[id] = layout->borders[id].offset - context->parameter;
    return REACTION_NONE;
}

enum reaction action_move_border_right(const struct action_context *context)
{
    return move_border(context, true);
}

enum reaction action_move_border_down(const struct action_context *context)
{
    return move_border(context, false);
}

enum reaction action_hide_pane(const struct action_context *context)
{
    struct layout_request *request = &context->workspace->layout_request;
    const enum pane_id pane = request->focus;
    const bool is_tab = context->workspace->layout.has_tabs && pane_is_table(pane);
    const unsigned hidden = request->hidden_panes | (is_tab ? TABLE_PANES : PANE_BIT(pane));
    if (hidden == ALL_PANES) {
        error_set(context->error, "this is the last pane");
        return REACTION_NONE;
    }
    request->hidden_panes = hidden;
    request->is_maximized = false;
    action_run_line(context, "next-pane");
    status_line_show(context->status, COLOR_ROLE_DEFAULT, "%s shows it again",
                     get_pane_key_name(context->status, pane));
    return REACTION_NONE;
}

enum reaction action_reset_panes(const struct action_context *context)
{
    struct layout_request *request = &context->workspace->layout_request;
    memset(request->border_offset, 0, sizeof request->border_offset);
    request->hidden_panes = 0;
    request->is_maximized = false;
    return REACTION_NONE;
}

enum reaction action_set_filter(const struct action_context *context)
{
    if (table_pane_set_filter(context->workspace->panes[PANE_LIST], context->argument, context->error))
        workspace_focus_pane(context->workspace, PANE_LIST);
    return REACTION_NONE;
}

enum reaction action_toggle_hidden_filter(const struct action_context *context)
{
    const bool is_filtered = table_pane_is_filtered(context->workspace->panes[PANE_LIST]);
    return action_run(context, action_get_by_name("filter"), is_filtered ? "" : "hidden");
}

void complete_filter(struct completion *completion)
{
    const char *space = strrchr(completion->word, ' ');
    completion->word = space ? space + 1 : completion->word;
    completion->word += *completion->word == '!';
    for (enum verdict_kind kind = 0; kind <= VERDICT_VISIBLE; kind++)
        completion_add_candidate(completion, verdict_get_name(kind));
    const struct composed_frame *composed = view_model_get_composed_frame(completion->model);
    for (uint32_t i = 0; composed && i < composed->list->draw_order.count; i++) {
        g_autofree char *term =
            g_strdup_printf("plane=%d", composed->list->sprites[composed->list->draw_order.items[i]].plane);
        completion_add_candidate(completion, term);
    }
}

enum reaction action_cycle_panes(const struct action_context *context)
{
    const struct layout_request *request = &context->workspace->layout_request;
    int next = (int)request->focus;
    do
        next = (next + context->parameter + PANE_COUNT) % PANE_COUNT;
    while (request->hidden_panes & PANE_BIT(next));
    workspace_focus_pane(context->workspace, (enum pane_id)next);
    return REACTION_NONE;
}

enum reaction action_focus_pane(const struct action_context *context)
{
    workspace_focus_pane(context->workspace, (enum pane_id)context->parameter);
    return REACTION_NONE;
}

enum reaction action_toggle_maximized(const struct action_context *context)
{
    context->workspace->layout_request.is_maximized = !context->workspace->layout_request.is_maximized;
    return REACTION_NONE;
}

enum reaction action_run_command(const struct action_context *context)
{
    return action_run_line(context, context->argument);
}

/* Returns false if no popup was open and no pane was maximized. */
static bool close_topmost(const struct action_context *context)
{
    if (context->workspace->popup)
        workspace_close_popup(context->workspace);
    else if (context->workspace->layout_request.is_maximized)
        context->workspace->layout_request.is_maximized = false;
    else
        return false;
    return true;
}

enum reaction action_cancel(const struct action_context *context)
{
    if (!close_topmost(context) && !reloader_cancel(context->reloader))
        context->model->shows_cursor = false;
    return REACTION_NONE;
}

enum reaction action_close_or_quit(const struct action_context *context)
{
    return close_topmost(context) ? REACTION_NONE : REACTION_QUIT;
}

enum reaction action_return_reaction(const struct action_context *context)
{
    return (enum reaction)context->parameter;
}
