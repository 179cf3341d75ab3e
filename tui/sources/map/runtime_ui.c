/* The debugger's actions and keys for a running DM project. */
#include "engine/dm/vm/vm.h"
#include "engine/source/byond/runtime/runtime.h"
#include "tui/debugger/input/play_mode.h"
#include "tui/sources/map/runtime_popups.h"
#include "tui/sources/source_ui.h"

#include <string.h>

#define PROMPTS_WAIT "prompts=wait"

static const struct source *get_source(const struct view_model *model)
{
    return timeline_get_source(model->timeline);
}

static struct runtime_output get_output(const struct view_model *model)
{
    return runtime_get_output(get_source(model), view_model_get_frame(model));
}

static bool is_running_project(const struct view_model *model)
{
    return source_is_running_project(get_source(model));
}

static bool require_running_project(const struct action_context *context)
{
    return is_running_project(context->model) ||
           error_set(context->error, "this source is not a running DM project; --run runs a project or its map");
}

static bool check_eval_compiled(const struct action_context *context)
{
    const GError *error = runtime_get_eval_error(get_source(context->model));
    return !error || error_set(context->error, "%s", error->message);
}

/* Shows the first new runtime error, or else the last line that the tick wrote. */
static void report_eval(const struct action_context *context)
{
    const int frame = view_model_get_frame(context->model);
    const struct runtime_output before = runtime_get_output(get_source(context->model), frame - 1);
    const struct runtime_output after = get_output(context->model);
    const char *text = after.log_line_count > before.log_line_count ? after.log_lines[after.log_line_count - 1]
                       : after.message_count > before.message_count ? after.messages[after.message_count - 1].text
                                                                    : "the code has run";
    if (after.error_count > before.error_count)
        status_line_show(context->status, COLOR_ROLE_BAD, "frame %d: runtime error: %s", frame,
                         after.errors[before.error_count]->message);
    else
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "frame %d: %s", frame, text);
}

static enum reaction action_evaluate_code(const struct action_context *context)
{
    g_autofree char *entry = g_strconcat("eval=", context->argument, nullptr);
    if (play_mode_start_future(context, entry, check_eval_compiled))
        report_eval(context);
    return REACTION_NONE;
}

static enum reaction action_run_verb(const struct action_context *context)
{
    g_autofree char *entry = g_strconcat("verb=", context->argument, nullptr);
    play_mode_submit_input(context, entry);
    return REACTION_NONE;
}

/* Returns whether an input entry of the next frame starts with `prefix`. */
static bool is_queued(const struct view_model *model, const char *prefix)
{
    const struct input_span entries =
        input_log_get_frame_entries(get_source(model)->input_log, view_model_get_frame(model) + 1);
    for (size_t i = 0; i < entries.count; i++)
        if (g_str_has_prefix(entries.items[i].text, prefix))
            return true;
    return false;
}

static bool has_question(const struct view_model *model)
{
    return get_output(model).prompt.message && !is_queued(model, "answer=");
}

static bool require_question(const struct action_context *context)
{
    return require_running_project(context) &&
           (get_output(context->model).prompt.message ||
            error_set(context->error, "no call of input() or alert() is waiting for an answer"));
}

static enum reaction action_answer_question(const struct action_context *context)
{
    g_autofree char *entry = g_strconcat("answer=", context->argument, nullptr);
    play_mode_submit_input(context, entry);
    return REACTION_NONE;
}

static bool answer_with_choice(void *context, const char *choice, [[maybe_unused]] GError **error)
{
    action_run(context, action_get_by_name("answer"), choice);
    return true;
}

static void ask_question(const struct action_context *context)
{
    static const struct list_popup_kind kind = {"Question", "answer", answer_with_choice, false};
    const struct client_prompt question = get_output(context->model).prompt;
    if (!question.choices[0]) {
        g_autofree char *message = g_strconcat(*question.message ? question.message : "Answer:", " ", nullptr);
        const char *label = g_intern_string(g_strdelimit(message, "\t\n", ' '));
        prompt_open(context->prompt, (struct prompt_request){"answer", label, .accepts_empty = true}, "");
        return;
    }
    struct list_popup_items items = list_popup_items_create();
    styled_text_append(&list_popup_items_add_line(&items, 0, nullptr)->styled, TEXT_ROLE_HEADING, question.message);
    items.first_selectable = 1;
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (int i = 0; question.choices[i]; i++) {
        /* An answer selects the first choice with that text in any letter case, so a repeated text needs its number. */
        const bool is_first = g_hash_table_add(texts, g_ascii_strdown(question.choices[i], -1));
        g_autofree char *answer = is_first ? g_strdup(question.choices[i]) : g_strdup_printf("%d", i + 1);
        styled_text_append(&list_popup_items_add_line(&items, 0, answer)->styled, TEXT_ROLE_DEFAULT,
                           question.choices[i]);
    }
    workspace_open_list_popup(context->workspace, &kind, items);
}

static bool prepare_play(struct view_model *model, GError **error)
{
    const struct input_span entries = input_log_get_entries(get_source(model)->input_log);
    bool waits_for_answers = false;
    for (size_t i = 0; i < entries.count; i++)
        if (g_str_has_prefix(entries.items[i].text, "prompts="))
            waits_for_answers = strcmp(entries.items[i].text, PROMPTS_WAIT) == 0;
    return waits_for_answers || view_model_queue_input(model, PROMPTS_WAIT, error);
}

/* Returns the input entry for the libtermkey name `key`. Free with g_free. */
static char *format_key_entry(const char *key)
{
    static const char *const modifiers[][2] = {{"M-", "alt-"}, {"C-", "ctrl-"}, {"S-", "shift-"}};
    GString *entry = g_string_new(nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++) {
        if (g_str_has_prefix(key, modifiers[i][0])) {
            g_string_append(entry, modifiers[i][1]);
            key += strlen(modifiers[i][0]);
        }
    }
    if (g_ascii_isupper(key[0]) && !key[1])
        g_string_append(entry, "shift-");
    g_string_append(entry, strcmp(key, " ") == 0 ? "space" : strcmp(key, "Begin") == 0 ? "center" : key);
    return g_string_free(g_string_ascii_down(entry), FALSE);
}

/* A terminal may repeat a held key several times in one tick, whereas BYOND repeats it once. */
static bool send_key(struct view_model *model, const struct terminal_event *event, struct held_key *held,
                     GError **error)
{
    g_autofree char *entry = format_key_entry(event->key);
    const struct held_key key = {.key = (int)g_str_hash(entry), .frame = view_model_get_frame(model)};
    if (key.key == held->key && key.frame == held->frame)
        return true;
    *held = key;
    return view_model_queue_input(model, entry, nullptr) || error_set(error, "BYOND has no key %s", event->key);
}

static const struct action ACTIONS[] = {
    ACTION("eval", "!", "run DM statements, in a new future", .run = action_evaluate_code,
           .precondition = require_running_project, .argument = "CODE", .prompt = "DM statements: "),
    ACTION("verb", "", "run a verb of a DM project", .run = action_run_verb, .precondition = require_running_project,
           .argument = "COMMAND", .prompt = "Verb: "),
    ACTION("answer", "", "answer a pending input() or alert()", .run = action_answer_question,
           .precondition = require_question, .argument = "TEXT", .prompt = "Answer: ", .accepts_empty = true),
    ACTION("log", "l", "a DM project's log and runtime errors", .run = action_show_log,
           .precondition = require_running_project),
    ACTION("stack", "C", "the call stack behind an origin", .run = action_show_stack,
           .precondition = require_running_project, .preserves_popup = true),
    {0},
};

static const struct key_hint HINTS[] = {
    {"play-game", "play game", true}, {"log", "log", false}, {"stack", "stack", false}, {"eval", "eval", false}, {}};

static const struct play_ops PLAY_OPS = {.prepare = prepare_play,
                                         .send_key = send_key,
                                         .has_question = has_question,
                                         .ask_question = ask_question,
                                         .command_action = "verb"};

const struct source_ui RUNTIME_UI = {
    .matches = is_running_project,
    .action_group = "Games and rounds",
    .actions = ACTIONS,
    .hints = HINTS,
    .starts_fitted = true,
    .play = &PLAY_OPS,
};
