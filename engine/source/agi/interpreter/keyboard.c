#include "engine/source/agi/interpreter/keyboard.h"

#include "engine/source/agi/interpreter/agi_menu.h"
#include "engine/source/agi/interpreter/agi_message.h"

#include <string.h>

void agi_enqueue_key(struct agi_state *state, uint16_t key)
{
    if (state->host.key_count < AGI_MAX_KEYS)
        state->host.keys[state->host.key_count++] = key;
}

uint16_t agi_dequeue_key(struct agi_state *state)
{
    struct agi_host_state *host = &state->host;
    if (host->key_count == 0)
        return 0;
    const uint16_t key = host->keys[0];
    memmove(host->keys, host->keys + 1, --host->key_count * sizeof key);
    return key;
}

static void edit_line(char line[static AGI_LINE_SIZE], uint16_t key, int max_length)
{
    const int length = (int)strlen(line);
    if (key == AGI_KEY_BACKSPACE && length > 0) {
        line[length - 1] = '\0';
    } else if (key >= ' ' && key <= UINT8_MAX && length < MIN(max_length, AGI_COLUMNS)) {
        line[length] = (char)key;
        line[length + 1] = '\0';
    }
}

void agi_submit_line(struct agi_interpreter *interpreter, const char *line)
{
    struct agi_state *state = &interpreter->state;
    state->sentence = agi_parse_sentence(interpreter->dictionary, interpreter->pool, line);
    interpreter->instruction_cost += AGI_ID_COUNT;
    if (state->sentence.has_unknown)
        state->variables[V_UNKNOWN_WORD] = state->sentence.count;
    state->flags[F_LINE_ENTERED] = state->sentence.count > 0;
    state->flags[F_SAID_MATCHED] = false;
}

static void handle_input_line_key(struct agi_interpreter *interpreter, uint16_t key)
{
    struct agi_state *state = &interpreter->state;
    const int available_length = AGI_COLUMNS - (int)strlen(state->ui.strings[0]) - (state->ui.cursor != 0);
    edit_line(state->line, key, MIN(available_length, state->variables[V_INPUT_LENGTH]));
    if (key != AGI_KEY_ENTER || !state->line[0])
        return;
    memcpy(state->last_line, state->line, sizeof state->line);
    agi_submit_line(interpreter, state->line);
    state->line[0] = '\0';
}

static bool trigger_controller(struct agi_state *state, uint16_t key)
{
    for (int i = 0; i < state->ui.binding_count; i++)
        if (state->ui.bindings[i].key == key) {
            state->controllers[state->ui.bindings[i].controller] = true;
            return true;
        }
    return false;
}

static void steer_ego(struct agi_state *state, uint8_t direction)
{
    struct agi_object *ego = &state->objects[AGI_EGO];
    state->variables[V_EGO_DIRECTION] = direction == ego->direction ? 0 : direction;
    if (!state->is_program_control)
        ego->motion = AGI_MOVE_NORMAL;
}

void agi_keyboard_poll(struct agi_interpreter *interpreter)
{
    struct agi_state *state = &interpreter->state;
    /* Keys after a submitted line stay queued for the next cycle; otherwise the logic would never
     * see that line. */
    for (uint16_t key; !state->flags[F_LINE_ENTERED] && (key = agi_dequeue_key(state));) {
        if (key >= AGI_KEY_DIRECTION) {
            steer_ego(state, (uint8_t)key);
        } else if (!trigger_controller(state, key)) {
            state->variables[V_KEY] = (uint8_t)key;
            if (state->ui.accepts_input)
                handle_input_line_key(interpreter, key);
        }
    }
}

int agi_get_inventory_items(const struct agi_interpreter *interpreter, uint8_t items[static AGI_ID_COUNT])
{
    int count = 0;
    for (int i = 0; i < interpreter->items.count; i++)
        if (interpreter->state.item_rooms[i] == AGI_INVENTORY_ROOM)
            items[count++] = (uint8_t)i;
    return count;
}

/* Each handle_*_key function below returns true if `key` ends the wait. */

static bool handle_inventory_key(struct agi_interpreter *interpreter, uint16_t key)
{
    struct agi_state *state = &interpreter->state;
    uint8_t items[AGI_ID_COUNT];
    const int count = agi_get_inventory_items(interpreter, items);
    const int next_item = state->selected_item + (key == AGI_KEY_RIGHT) - (key == AGI_KEY_LEFT) +
                          2 * ((key == AGI_KEY_DOWN) - (key == AGI_KEY_UP));
    if (!state->flags[F_ITEMS_SELECTABLE])
        return true;
    if (next_item >= 0 && next_item < count)
        state->selected_item = (uint8_t)next_item;
    if (key != AGI_KEY_ENTER && key != AGI_KEY_ESCAPE)
        return false;
    state->variables[V_SELECTED_ITEM] =
        key == AGI_KEY_ENTER && state->selected_item < count ? items[state->selected_item] : UINT8_MAX;
    return true;
}

static bool handle_prompt_key(struct agi_state *state, uint16_t key)
{
    struct agi_prompt *prompt = &state->prompt;
    if (state->wait == AGI_WAIT_STRING || key < ' ' || (key >= '0' && key <= '9'))
        edit_line(prompt->input_text, key, prompt->max_length);
    if (key == AGI_KEY_ESCAPE)
        prompt->input_text[0] = '\0';
    else if (key != AGI_KEY_ENTER)
        return false;
    if (state->wait == AGI_WAIT_NUMBER) {
        state->variables[prompt->target] = (uint8_t)g_ascii_strtoull(prompt->input_text, nullptr, 10);
        return true;
    }
    if (prompt->target < AGI_STRING_COUNT)
        memcpy(state->ui.strings[prompt->target], prompt->input_text, sizeof prompt->input_text);
    const struct point position = {prompt->column, prompt->row};
    agi_write_text(state->cells, agi_write_text(state->cells, position, agi_get_text_attribute(state), prompt->text),
                   agi_get_text_attribute(state), prompt->input_text);
    return true;
}

static bool handle_modal_key(struct agi_interpreter *interpreter, uint16_t key)
{
    switch (interpreter->state.wait) {
    case AGI_WAIT_PRIORITY_SCREEN:
        return true;
    case AGI_WAIT_INVENTORY:
        return handle_inventory_key(interpreter, key);
    case AGI_WAIT_STRING:
    case AGI_WAIT_NUMBER:
        return handle_prompt_key(&interpreter->state, key);
    case AGI_WAIT_MENU:
        return agi_menu_handle_key(&interpreter->state, key);
    default:
        return key == AGI_KEY_ENTER || key == AGI_KEY_ESCAPE;
    }
}

static void end_wait(struct agi_interpreter *interpreter, uint16_t key)
{
    struct agi_state *state = &interpreter->state;
    const enum agi_wait wait = state->wait;
    state->wait = wait == AGI_WAIT_QUIT && key == AGI_KEY_ENTER ? AGI_WAIT_ENDED : AGI_WAIT_NONE;
    if (wait <= AGI_WAIT_RESTART)
        state->window = (struct agi_window){};
    if (wait == AGI_WAIT_RESTART && key == AGI_KEY_ENTER)
        agi_restart_game(interpreter);
}

/* Returns the key that dismisses the current wait automatically, or 0 if the game must wait for
 * input. */
static uint16_t get_auto_dismiss_key(const struct agi_state *state)
{
    if (state->host.windows_wait || state->wait > AGI_WAIT_INVENTORY)
        return 0;
    return state->wait == AGI_WAIT_INVENTORY ? AGI_KEY_ESCAPE : AGI_KEY_ENTER;
}

void agi_wait_handle_keys(struct agi_interpreter *interpreter)
{
    struct agi_state *state = &interpreter->state;
    if (state->wait == AGI_WAIT_LOOP || (state->wait == AGI_WAIT_WINDOW && state->window.deadline_ticks &&
                                         state->host.elapsed_ticks >= state->window.deadline_ticks))
        end_wait(interpreter, 0);
    while (state->wait != AGI_WAIT_NONE && state->wait != AGI_WAIT_ENDED) {
        const uint16_t key = get_auto_dismiss_key(state) ? get_auto_dismiss_key(state) : agi_dequeue_key(state);
        if (!key)
            return;
        if (handle_modal_key(interpreter, key))
            end_wait(interpreter, key);
    }
}

void agi_wait_begin(struct agi_interpreter *interpreter, enum agi_wait wait)
{
    enum { WINDOW_COST = 50 };
    interpreter->instruction_cost += WINDOW_COST;
    interpreter->state.wait = wait;
    agi_wait_handle_keys(interpreter);
}

void agi_show_alert(struct agi_interpreter *interpreter, enum agi_wait wait, const char *text)
{
    interpreter->state.window = (struct agi_window){.text = intern_string(interpreter->pool, text)};
    agi_wait_begin(interpreter, wait);
}
