#include "tui/sources/source_ui.h"

const struct source_ui *const SOURCE_UIS[] = {&AGI_UI, &MAP_UI, &ROUND_UI, &RUNTIME_UI, nullptr};

static void set_up_draw_call_panes(struct workspace *workspace)
{
    workspace->panes[PANE_LIST]->title = "Draw calls";
    workspace->panes[PANE_TRACE]->title = workspace->panes[PANE_TRACE]->short_title = "Order";
    workspace->panes[PANE_GROUPS]->title = workspace->panes[PANE_GROUPS]->short_title = "Targets";
}

const struct source_ui *source_ui_get(const struct view_model *model)
{
    static const struct source_ui DEFAULT_UI = {}, DRAW_CALL_UI = {.set_up_panes = set_up_draw_call_panes};
    for (const struct source_ui *const *ui = SOURCE_UIS; *ui; ui++)
        if ((*ui)->matches(model))
            return *ui;
    return timeline_get_world(model->timeline)->traits.has_draw_calls ? &DRAW_CALL_UI : &DEFAULT_UI;
}
