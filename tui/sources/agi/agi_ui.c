/* The debugger's panes, actions and keys for an AGI game. */
#include "engine/source/agi/agi_source.h"
#include "engine/source/agi/interpreter/agi_input.h"
#include "tui/sources/agi/agi_guides.h"
#include "tui/sources/agi/agi_panes.h"
#include "tui/sources/agi/disassembly.h"
#include "tui/sources/source_ui.h"

#include <string.h>

/* Indexed by AGI direction. The keys correspond to a numeric keypad. */
static const struct {
    const char *key, *entry;
} DIRECTIONS[] = {
    {"Begin", "stop"}, {"Up", "up"},         {"PageUp", "up-right"}, {"Right", "right"},  {"PageDown", "down-right"},
    {"Down", "down"},  {"End", "down-left"}, {"Left", "left"},       {"Home", "up-left"},
};

static struct agi_interpreter *get_interpreter(const struct view_model *model)
{
    return agi_get_interpreter(timeline_get_world(model->timeline));
}

static bool is_agi_game(const struct view_model *model)
{
    return get_interpreter(model) != nullptr;
}

static bool require_agi_game(const struct action_context *context)
{
    return is_agi_game(context->model) || error_set(context->error, "this source is not an AGI game");
}

static void set_up_panes(struct workspace *workspace)
{
    const struct agi_interpreter *interpreter = get_interpreter(workspace->model);
    struct pane **panes = workspace->panes;
    screen_pane_set_guides(panes[PANE_SCREEN], agi_guides_paint);
    panes[PANE_SCREEN] = agi_screen_pane_create(panes[PANE_SCREEN]);
    pane_destroy(panes[PANE_GROUPS]);
    panes[PANE_GROUPS] = agi_variables_pane_create(workspace->model);
    panes[PANE_LIST]->title = "Draw order";
    panes[PANE_TRACE]->title = "Priorities";
    panes[PANE_TRACE]->short_title = "Priority";
    panes[PANE_WINDOWS]->title = panes[PANE_WINDOWS]->short_title = "Hits";
    if (interpreter->state.objects[AGI_EGO].flags & AGI_ANIMATED)
        view_model_select_id(workspace->model, "o0");
}

static enum reaction action_cycle_guides(const struct action_context *context)
{
    static const char *const LEGENDS[GUIDES_COUNT] = {
        [GUIDES_NONE] = "no guides",
        [GUIDES_LINES] = "red wall, blue barrier, green signal, yellow horizon",
        [GUIDES_OCCLUSION] = "magenta: with its feet there, none of ego would show",
    };
    struct view_model *model = context->model;
    model->guides = (model->guides + 1) % GUIDES_COUNT;
    status_line_show(context->status, COLOR_ROLE_DEFAULT, "%s", LEGENDS[model->guides]);
    return REACTION_NONE;
}

static enum reaction action_toggle_game_text(const struct action_context *context)
{
    struct view_model *model = context->model;
    model->hides_text = !model->hides_text;
    status_line_show(context->status, COLOR_ROLE_DEFAULT, "the game's text is %s",
                     model->hides_text ? "hidden" : "shown");
    return REACTION_NONE;
}

static bool open_disassembly(const struct action_context *context, const char *resource, GError **error)
{
    static const struct list_popup_kind kind = {.title = "Disassembly"};
    struct disassembly disassembly;
    if (!disassembly_load(&disassembly, timeline_get_world(context->model->timeline), resource, error))
        return false;
    struct list_popup_items items = list_popup_items_create();
    disassembly_append_heading(&disassembly, &list_popup_items_add_line(&items, 0, nullptr)->styled);
    items.first_selectable = disassembly.instructions->len > 0;
    items.cursor = items.first_selectable + disassembly.target_index;
    for (guint i = 0; i < disassembly.instructions->len; i++) {
        struct document_line *line = list_popup_items_add_line(&items, 0, nullptr);
        const struct source_location location = disassembly_get_line(&disassembly, i);
        disassembly_append_instruction(&disassembly, i, &line->styled);
        line->origin = (struct origin){.location = location, .kind = location.file ? ORIGIN_FILE : ORIGIN_DEFAULT};
    }
    disassembly_clear(&disassembly);
    workspace_open_list_popup(context->workspace, &kind, items);
    return true;
}

static bool show_origin(const struct action_context *context, const struct origin *origin)
{
    return origin->detail && open_disassembly(context, origin->detail, nullptr);
}

static enum reaction action_disassemble(const struct action_context *context)
{
    const struct origin origin = get_cursor_origin(context);
    g_autofree char *room = g_strdup_printf("%d", get_interpreter(context->model)->state.variables[V_ROOM]);
    if (!show_origin(context, &origin))
        open_disassembly(context, room, context->error);
    return REACTION_NONE;
}

static bool check_running(const struct view_model *model, GError **error)
{
    return timeline_get_source(model->timeline)->ops->step ||
           error_set(error, "--picture runs no logic; open the game without it");
}

static bool has_quit(const struct view_model *model)
{
    return get_interpreter(model)->state.wait == AGI_WAIT_ENDED;
}

/* An opened recording ends at its last frame until it receives new input. */
static bool prepare_play(struct view_model *model, GError **error)
{
    return (get_interpreter(model)->state.host.windows_wait &&
            timeline_get_frame_count(model->timeline) == SOURCE_UNBOUNDED_FRAME_COUNT) ||
           view_model_queue_input(model, AGI_WINDOWS_WAIT, error);
}

/* In AGI a second press of an arrow key stops ego, so the terminal's key repeats must be
 * ignored. */
static bool is_redundant_repeat(const struct view_model *model, struct held_key *held, int direction)
{
    enum { MAX_REPEAT_INTERVAL_DS = 1 };

    const struct world *world = timeline_get_world(model->timeline);
    const struct agi_state *state = &get_interpreter(model)->state;
    const bool is_held = direction == held->key && world->time_ds - held->time_ds <= MAX_REPEAT_INTERVAL_DS;
    const bool is_pending = world->frame == held->frame;
    held->key = direction;
    held->time_ds = world->time_ds;
    if (is_held && state->wait == AGI_WAIT_NONE && (is_pending || state->objects[AGI_EGO].direction == direction))
        return true;
    held->frame = world->frame;
    return false;
}

static bool send_key(struct view_model *model, const struct terminal_event *event, struct held_key *held,
                     GError **error)
{
    const char *key = event->key;
    for (size_t i = 0; i < G_N_ELEMENTS(DIRECTIONS); i++) {
        if (strcmp(key, DIRECTIONS[i].key) != 0)
            continue;
        if (!is_redundant_repeat(model, held, (int)i))
            view_model_queue_input(model, DIRECTIONS[i].entry, nullptr);
        return true;
    }
    g_autofree char *entry = g_str_has_prefix(key, "C-")   ? g_strconcat("ctrl-", key + 2, nullptr)
                             : g_str_has_prefix(key, "M-") ? g_strconcat("alt-", key + 2, nullptr)
                             : event->kind == EVENT_KEY    ? g_ascii_strdown(key, -1)
                                                           : g_strdup(key);
    return view_model_queue_input(model, entry, nullptr) || error_set(error, "AGI has no key %s", key);
}

static const struct action ACTIONS[] = {
    ACTION("disassemble", "K", "the AGI commands at an origin", .run = action_disassemble,
           .precondition = require_agi_game, .preserves_popup = true),
    ACTION("guides", "t", "bands and control lines, then where ego hides", .run = action_cycle_guides,
           .precondition = require_agi_game, .panes = PANE_BIT(PANE_SCREEN)),
    ACTION("text", "T", "hide or show a game's text", .run = action_toggle_game_text, .precondition = require_agi_game),
    {0},
};

static const struct pane_help PANE_HELPS[PANE_COUNT] = {
    [PANE_TRACE] = {"each object's priority: fixed, or the band of its row", "select the next object",
                    "go to what hides it"},
    [PANE_GROUPS] = {"those that this cycle changed come first", "scroll", nullptr},
    [PANE_WINDOWS] = {"what each object ran into or stood on", "select the next object", "go to what hides it"},
};

static const struct key_hint HINTS[] = {{"play-game", "play game", true}, {"guides", "guides", false}, {}};

static const struct play_ops PLAY_OPS = {
    .check_running = check_running, .has_quit = has_quit, .prepare = prepare_play, .send_key = send_key};

const struct source_ui AGI_UI = {
    .matches = is_agi_game,
    .action_group = "Games and rounds",
    .actions = ACTIONS,
    .set_up_panes = set_up_panes,
    .pane_helps = PANE_HELPS,
    .hints = HINTS,
    .starts_fitted = true,
    .show_origin = show_origin,
    .play = &PLAY_OPS,
};
