#include "engine/source/agi/agi_source.h"
#include "engine/source/agi/code/source_map.h"
#include "tui/sources/agi/agi_panes.h"

struct variables_pane {
    struct pane pane;
    struct scroll_state scroll;
};

struct variable_row {
    char letter;
    int number, value, previous;
    const char *description; /* the meaning of a reserved one, else its name in the source code, or null */
};

static const char *const VARIABLE_DESCRIPTIONS[AGI_ID_COUNT] = {
    "room",
    "previous room",
    "edge that ego touched",
    "score",
    "object at an edge",
    "edge that it touched",
    "ego's direction",
    "top score",
    "free memory pages",
    "unknown word",
    "cycle delay",
    "seconds",
    "minutes",
    "hours",
    "days",
    "double-click delay",
    "ego's view",
    "error code",
    "error detail",
    "key pressed",
    "computer",
    "window timer",
    "sound channels",
    "attenuation",
    "input length",
    "chosen item",
    "monitor",
};

static const char *const FLAG_DESCRIPTIONS[AGI_ID_COUNT] = {
    "ego on water",      "ego hidden",        "line entered",
    "ego on a signal",   "said matched",      "new room",
    "restarted",         "script buffer off", "double-click",
    "sound on",          "trace allowed",     "noise channel",
    "restored",          "items selectable",  "menu allowed",
    "windows stay open", "restart no prompt", [F_AUTO_LOOP_LARGE_VIEWS] = "big views turn",
};

/* `index` enumerates the variables and then the flags. */
static struct variable_row get_row(const struct agi_state *state, int index)
{
    const int n = index % AGI_ID_COUNT;
    if (index < AGI_ID_COUNT)
        return (struct variable_row){'v', n, state->variables[n], state->host.previous_variables[n],
                                     VARIABLE_DESCRIPTIONS[n]};
    return (struct variable_row){'f', n, state->flags[n], state->host.previous_flags[n], FLAG_DESCRIPTIONS[n]};
}

static bool has_changed(const struct agi_state *state, const struct variable_row *row)
{
    return state->host.frame > 0 && row->value != row->previous;
}

/* Returns the rows, of which the first `*changed_count` just changed. Free with g_array_unref. */
static GArray *list_rows(const struct pane *pane, guint *changed_count)
{
    const struct agi_interpreter *interpreter = agi_get_interpreter(timeline_get_world(pane->model->timeline));
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct variable_row));
    *changed_count = 0;
    for (int i = 0; interpreter && i < 2 * AGI_ID_COUNT; i++) {
        struct variable_row row = get_row(&interpreter->state, i);
        const bool is_listed = row.value || row.description;
        if (!row.description && (is_listed || has_changed(&interpreter->state, &row)))
            row.description = agi_source_map_get_name(interpreter->source_map, row.letter, row.number);
        if (has_changed(&interpreter->state, &row))
            g_array_insert_val(rows, (*changed_count)++, row);
        else if (is_listed)
            g_array_append_val(rows, row);
    }
    return rows;
}

static void draw_row(struct canvas_view region, int y, const struct variable_row *row, bool is_changed)
{
    g_autofree char *name = g_strdup_printf("%c%-3d", row->letter, row->number);
    g_autofree char *value = g_strdup_printf("%5d", row->value);
    g_autofree char *previous = is_changed ? g_strdup_printf("%3d", row->previous) : g_strdup("   ");
    int x = canvas_view_draw_text(region, 1, y, STYLE_BOLD, name);
    x = canvas_view_draw_text(region, x + 1, y, is_changed ? COLOR_ROLE_WARNING | STYLE_BOLD : COLOR_ROLE_DEFAULT,
                              value);
    x = canvas_view_draw_text(region, x + 2, y, COLOR_ROLE_DIM, previous) + 2;
    if (row->description)
        canvas_view_draw_ellipsized(region, x, y, rect_get_width(region.box) - x, COLOR_ROLE_DIM, row->description);
}

static void draw_pane(struct pane *pane, struct canvas_view region, struct pane_decoration *decoration)
{
    struct scroll_state *scroll = &((struct variables_pane *)pane)->scroll;
    guint changed_count;
    g_autoptr(GArray) rows = list_rows(pane, &changed_count);
    const int first_y = rect_get_height(region.box) > 1;
    *scroll = (struct scroll_state){scroll->top, rect_get_height(region.box) - first_y, (int)rows->len};
    scroll_set_top(scroll, scroll->top);
    if (first_y)
        canvas_view_draw_text(region, 1, 0, COLOR_ROLE_DIM, "name value  was  meaning");
    for (int i = scroll->top; i < MIN(scroll->top + scroll->visible_count, scroll->count); i++)
        draw_row(region, first_y + i - scroll->top, &g_array_index(rows, struct variable_row, i),
                 i < (int)changed_count);
    g_string_printf(decoration->detail, "%u changed", changed_count);
    decoration->scroll = *scroll;
}

static int count_lines(struct pane *pane)
{
    guint changed_count;
    g_autoptr(GArray) rows = list_rows(pane, &changed_count);
    return 1 + (int)rows->len;
}

/* Initializes the scroll state, because key events can precede the first draw. */
static void update_layout(struct pane *pane)
{
    struct scroll_state *scroll = &((struct variables_pane *)pane)->scroll;
    *scroll = (struct scroll_state){scroll->top, MAX(pane->size.y - 1, 1), count_lines(pane) - 1};
}

static void move_cursor(struct pane *pane, enum cursor_motion motion)
{
    struct scroll_state *scroll = &((struct variables_pane *)pane)->scroll;
    scroll_set_top(scroll, scroll_apply_motion(scroll, scroll->top, motion));
}

static bool handle_mouse(struct pane *pane, const struct terminal_event *event, [[maybe_unused]] GError **error)
{
    scroll_handle_wheel(&((struct variables_pane *)pane)->scroll, event);
    return true;
}

struct pane *agi_variables_pane_create(struct view_model *model)
{
    static const struct pane_ops ops = {.draw = draw_pane,
                                        .move_cursor = move_cursor,
                                        .handle_mouse = handle_mouse,
                                        .update_layout = update_layout,
                                        .count_lines = count_lines};
    const struct pane base = {.ops = &ops, .title = "Variables and flags", .short_title = "Vars", .model = model};
    return pane_create(sizeof(struct variables_pane), base);
}
