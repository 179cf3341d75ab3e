/* The key queue and its consumers: the input line, windows and prompts. */
#pragma once

#include "engine/source/agi/interpreter/interpreter.h"

/* A key code is a character, a scan code << 8, or AGI_KEY_DIRECTION ORed with a direction. */
enum {
    AGI_KEY_BACKSPACE = 8,
    AGI_KEY_ENTER = 13,
    AGI_KEY_ESCAPE = 27,
    AGI_KEY_DIRECTION = 0xFF00,
    AGI_KEY_UP = AGI_KEY_DIRECTION | 1,
    AGI_KEY_RIGHT = AGI_KEY_DIRECTION | 3,
    AGI_KEY_DOWN = AGI_KEY_DIRECTION | 5,
    AGI_KEY_LEFT = AGI_KEY_DIRECTION | 7,
};

/* Appends `key` to the queue, or drops it if the queue is full. */
void agi_enqueue_key(struct agi_state *state, uint16_t key);
/* Removes and returns the oldest key, or returns 0 if the queue is empty. */
uint16_t agi_dequeue_key(struct agi_state *state);

/* Processes the queued keys at the start of a cycle. */
void agi_keyboard_poll(struct agi_interpreter *interpreter);
/* Parses `line` into the sentence that `said` tests. */
void agi_submit_line(struct agi_interpreter *interpreter, const char *line);

/* Suspends the game in state `wait`, unless queued keys or automatic dismissal end the wait
 * immediately. */
void agi_wait_begin(struct agi_interpreter *interpreter, enum agi_wait wait);
/* Dispatches the queued keys to the window, prompt or menu that the game is waiting on. */
void agi_wait_handle_keys(struct agi_interpreter *interpreter);
/* Opens a window with `text` at the default size and position, and waits on it. */
void agi_show_alert(struct agi_interpreter *interpreter, enum agi_wait wait, const char *text);

/* Stores the numbers of the items in the inventory in `items`, in order, and returns their
 * count. */
int agi_get_inventory_items(const struct agi_interpreter *interpreter, uint8_t items[static AGI_ID_COUNT]);
