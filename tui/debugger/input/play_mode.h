/* Play mode, which sends the keyboard input to a running game and records the session. The game's
 * part is the `play` member of its source_ui. */
#pragma once

#include "tui/debugger/actions/actions.h"

/* Free with g_free. */
struct play_mode *play_mode_create(void);

bool require_running_game(const struct action_context *context);
action_func action_play_game;
action_func action_send_input;

/* Queues the input `entry` for the next frame and, outside play mode, steps to that frame. Reports a failure through
 * `context`, and then leaves the input unchanged. */
bool play_mode_submit_input(const struct action_context *context, const char *entry);
/* Like play_mode_submit_input, but always steps, and first discards the input after the current frame. The step
 * also fails if `check_step` does. */
bool play_mode_start_future(const struct action_context *context, const char *entry,
                            bool (*check_step)(const struct action_context *context));

/* Asks any question of the game. Exits play mode if playback has stopped, such as at a breakpoint or an error, or if
 * the game has quit. */
void play_mode_update(const struct action_context *context);
/* Returns false outside play mode, while a prompt or a popup is open, and for a key that is reserved for the debugger.
 */
bool play_mode_handle_key(const struct action_context *context, const struct terminal_event *event);
/* Sends a click in the screen pane to the game. Returns false outside play mode and outside that pane. */
bool play_mode_handle_mouse(const struct action_context *context, const struct terminal_event *event);
/* Draws the status line. Returns false, drawing nothing, outside play mode. */
bool play_mode_draw_status(const struct action_context *context, struct canvas_view line);
