#include "tui/panes/pane.h"

void *pane_create(size_t size, struct pane base)
{
    struct pane *pane = g_malloc0(size);
    *pane = base;
    return pane;
}

void pane_destroy(struct pane *pane)
{
    if (pane->ops->release)
        pane->ops->release(pane);
    g_free(pane);
}

void pane_decoration_add_message(struct pane_decoration *decoration, const char *text)
{
    g_string_prepend(decoration->footer, decoration->footer->len > 0 ? " · " : "");
    g_string_prepend(decoration->footer, text);
}

void pane_decoration_add_hint(struct pane_decoration *decoration, const char *action, const char *effect)
{
    g_autofree char *hint = g_strdup_printf("%s: %s", decoration->get_key_name(decoration->keymap, action), effect);
    pane_decoration_add_message(decoration, hint);
}

int scroll_apply_motion(const struct scroll_state *scroll, int line, enum cursor_motion motion)
{
    const int page = MAX(scroll->visible_count - 1, 1);
    const int distances[] = {
        [MOTION_UP] = -1,          [MOTION_DOWN] = 1,      [MOTION_PAGE_UP] = -page,
        [MOTION_PAGE_DOWN] = page, [MOTION_FIRST] = -line, [MOTION_LAST] = scroll->count,
    };
    return MAX(MIN(line + distances[motion], scroll->count - 1), 0);
}

void scroll_set_top(struct scroll_state *scroll, int top)
{
    scroll->top = MAX(MIN(top, scroll->count - scroll->visible_count), 0);
}

void scroll_reveal_line(struct scroll_state *scroll, int line)
{
    const int margin = scroll->visible_count > 4;
    if (line < scroll->top - 1 || line > scroll->top + scroll->visible_count)
        scroll_set_top(scroll, line - (scroll->visible_count - 1) / 2);
    else
        scroll_set_top(scroll, MIN(MAX(scroll->top, line + margin + 1 - scroll->visible_count), line - margin));
}

bool scroll_handle_wheel(struct scroll_state *scroll, const struct terminal_event *event)
{
    if (event->kind != EVENT_WHEEL_UP && event->kind != EVENT_WHEEL_DOWN)
        return false;
    const int lines = CLAMP(scroll->visible_count / 2, 1, 3);
    scroll_set_top(scroll, scroll->top + (event->kind == EVENT_WHEEL_UP ? -lines : lines));
    return true;
}
