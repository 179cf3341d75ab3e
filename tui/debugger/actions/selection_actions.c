/* Actions that move the cursor and the selection. */
#include "tui/debugger/actions/handlers.h"
#include "tui/view_model/hidden_search.h"
#include "tui/view_model/navigate.h"
#include "tui/view_model/sprite_search.h"

bool require_selection(const struct action_context *context)
{
    return navigate_require_explanation(context->model, context->error) != nullptr;
}

enum reaction action_move_cursor(const struct action_context *context)
{
    const enum cursor_motion motion = (enum cursor_motion)context->parameter;
    /* Horizontal motion has no effect in a text pane, so it focuses the screen pane. */
    if (!context->workspace->popup && (motion == MOTION_LEFT || motion == MOTION_RIGHT) &&
        !rect_is_empty(context->workspace->layout.panes[PANE_SCREEN]))
        workspace_focus_pane(context->workspace, PANE_SCREEN);
    struct pane *pane = context->workspace->popup ? context->workspace->popup
                                                  : context->workspace->panes[context->workspace->layout_request.focus];
    pane->ops->move_cursor(pane, motion);
    return REACTION_NONE;
}

enum reaction action_activate(const struct action_context *context)
{
    struct pane *popup = g_steal_pointer(&context->workspace->popup);
    struct pane *pane = popup ? popup : context->workspace->panes[context->workspace->layout_request.focus];
    if (pane->ops->activate)
        pane->ops->activate(pane, context->error);
    g_clear_pointer(&popup, pane_destroy);
    return REACTION_NONE;
}

enum reaction action_jump_back(const struct action_context *context)
{
    navigate_jump_back(context->model, context->error);
    return REACTION_NONE;
}

enum reaction action_select_hidden(const struct action_context *context)
{
    hidden_search_select(context->model, context->parameter, context->parameter > 0, context->error);
    return REACTION_NONE;
}

static void show_match(const struct action_context *context, guint match)
{
    context->model->match_index = match;
    view_model_select_id(context->model, context->model->matches->pdata[match]);
    navigate_reveal_selection(context->model);
    const guint count = context->model->matches->len;
    const bool is_truncated = count == SPRITE_SEARCH_MAX_LEVEL_RESULTS &&
                              timeline_get_world(context->model->timeline)->traits.has_spatial_index;
    if (count > 1)
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "match %u of %s%u; %s is the next", match + 1,
                         is_truncated ? "the nearest " : "", count, status_line_get_key_name(context->status, "next"));
}

enum reaction action_search_sprites(const struct action_context *context)
{
    g_clear_pointer(&context->model->matches, g_ptr_array_unref);
    context->model->matches = sprite_search_find_ids(context->model, context->argument, context->error);
    if (context->model->matches)
        show_match(context, 0);
    return REACTION_NONE;
}

enum reaction action_cycle_matches(const struct action_context *context)
{
    if (!context->model->matches) {
        error_set(context->error, "there are no matches; %s searches",
                  status_line_get_key_name(context->status, "search"));
        return REACTION_NONE;
    }
    const int64_t count = context->model->matches->len;
    show_match(context, (guint)((count + context->model->match_index + context->parameter) % count));
    return REACTION_NONE;
}
