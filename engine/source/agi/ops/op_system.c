/* Opcode handlers for calls, sounds, saved games and the interpreter's built-in screens, and no-op
 * opcodes that only concern the original hardware. */
#include "engine/source/agi/interpreter/agi_screen.h"
#include "engine/source/agi/interpreter/execute.h"
#include "engine/source/agi/interpreter/keyboard.h"
#include "engine/source/agi/ops/opcodes.h"

#include <string.h>

static void call_logic(const struct agi_call *call)
{
    agi_call_logic(call->interpreter, call->operands[0]);
}

static void set_scan_start(const struct agi_call *call)
{
    const struct agi_call_frame *frame = &call->state->calls[call->state->call_depth - 1];
    call->state->scan_starts[frame->logic] = call->parameter ? frame->next_offset : 0;
}

/* Plays no audio, but sets the completion flag when the sound would end. */
static void play_sound(const struct agi_call *call)
{
    enum { SOUND_UNITS_PER_TICK = 3 };
    struct agi_interpreter *interpreter = call->interpreter;
    struct agi_state *state = call->state;
    const bool has_timing = !interpreter->options.uses_version_1_rules;
    const int64_t duration =
        has_timing && state->flags[F_SOUND_ON] ? agi_get_sound_duration(interpreter->resources, call->operands[0]) : 0;
    agi_stop_sound(state);
    interpreter->poll_count += has_timing;
    state->flags[call->operands[1]] = duration == 0;
    state->host.sound_flag = call->operands[1];
    if (duration > 0)
        state->host.sound_end_ticks =
            state->host.elapsed_ticks + (duration + SOUND_UNITS_PER_TICK - 1) / SOUND_UNITS_PER_TICK;
}

static void stop_sound(const struct agi_call *call)
{
    agi_stop_sound(call->state);
}

static void show_screen(const struct agi_call *call)
{
    call->state->selected_item = 0;
    agi_wait_begin(call->interpreter, call->parameter);
}

static void show_object(const struct agi_call *call)
{
    const struct agi_view *view = agi_get_view(call->interpreter, call->operands[0]);
    if (!view)
        return;
    call->state->window = (struct agi_window){.text = view->description, .view = call->operands[0], .has_view = true};
    agi_wait_begin(call->interpreter, AGI_WAIT_WINDOW);
}

static void show_object_status(const struct agi_call *call)
{
    const struct agi_object *object = agi_get_object(call->interpreter, call->operands[0]);
    g_autofree char *text =
        g_strdup_printf("Object %d\nx %d, y %d\nsize %d by %d\npriority %d\nstep size %d", call->operands[0], object->x,
                        object->y, object->width, object->height, object->priority, object->step_size);
    agi_show_alert(call->interpreter, AGI_WAIT_WINDOW, text);
}

enum notice { NOTICE_MEMORY, NOTICE_PAUSE, NOTICE_VERSION };

static void show_notice(const struct agi_call *call)
{
    static const char *const MESSAGES[] = {"Memory does not run short here.", "Paused. Enter goes on.",
                                           "The AGI interpreter of spritescope"};
    agi_show_alert(call->interpreter, AGI_WAIT_WINDOW, MESSAGES[call->parameter]);
}

static void save_game(const struct agi_call *call)
{
    struct agi_state *state = call->state;
    const struct agi_host_state host = state->host;
    /* Excluding the host state lets identical saved games intern to one copy. */
    state->host = (struct agi_host_state){};
    const struct agi_state *saved = intern_bytes(call->interpreter->pool, state, agi_state_get_size(state));
    state->host = host;
    state->host.saved_game = saved;
    call->interpreter->instruction_cost += (int64_t)agi_state_get_size(state);
}

static void restore_game(const struct agi_call *call)
{
    struct agi_state *state = call->state;
    const struct agi_host_state host = state->host;
    if (!host.saved_game) {
        agi_show_alert(call->interpreter, AGI_WAIT_WINDOW, "No game has been saved.");
        return;
    }
    agi_interpreter_restore(call->interpreter, host.saved_game);
    state->host = host;
    state->host.sound_end_ticks = 0;
    state->flags[F_RESTORED] = true;
    state->call_depth = 0;
    memset(state->controllers, 0, sizeof state->controllers);
    agi_enable_menu(&state->ui);
    agi_screen_redraw_sprites(call->interpreter, AGI_PASS_STOPPED);
}

static void restart_game(const struct agi_call *call)
{
    if (call->state->flags[F_SKIP_RESTART_PROMPT])
        agi_restart_game(call->interpreter);
    else
        agi_show_alert(call->interpreter, AGI_WAIT_RESTART, "Enter restarts the game.\nEsc goes on with it.");
}

static void quit_game(const struct agi_call *call)
{
    if (call->operands[0] == 1 || call->interpreter->resources->version == AGI_VERSION_2_089)
        call->state->wait = AGI_WAIT_ENDED;
    else
        agi_show_alert(call->interpreter, AGI_WAIT_QUIT, "Enter ends the game.\nEsc goes on with it.");
}

static void get_mouse_position(const struct agi_call *call)
{
    *agi_get_operand_variable(call, 0) = call->state->host.mouse_x;
    *agi_get_operand_variable(call, 1) = call->state->host.mouse_y;
}

/* The AGI Mouse interpreter uses this opcode to read the mouse. Before the first click it does
 * nothing, since other games use these variables for their own purposes. */
static void read_mouse(const struct agi_call *call)
{
    struct agi_host_state *host = &call->state->host;
    call->interpreter->poll_count += !call->interpreter->options.uses_version_1_rules;
    if (!host->has_clicked)
        return;
    call->state->variables[V_MOUSE_BUTTON] = host->mouse_button;
    call->state->variables[V_MOUSE_X] = host->mouse_x;
    call->state->variables[V_MOUSE_Y] = host->mouse_y;
    host->mouse_button = 0;
}

const struct agi_opcode AGI_SYSTEM_OPCODES[] = {
    AGI_OPCODE(0, "return", "", agi_return_from_logic),
    AGI_OPCODE(22, "call", "n", call_logic),
    AGI_OPCODE(23, "call.v", "v", call_logic),
    AGI_OPCODE_WITH_PARAMETER(29, "show.pri.screen", "", show_screen, AGI_WAIT_PRIORITY_SCREEN),
    AGI_OPCODE(99, "sound", "nf", play_sound),
    AGI_OPCODE(100, "stop.sound", "", stop_sound),
    AGI_OPCODE(110, "shake.screen", "n", nullptr),
    AGI_OPCODE_WITH_PARAMETER(124, "status", "", show_screen, AGI_WAIT_INVENTORY),
    AGI_OPCODE(125, "save.game", "", save_game),
    AGI_OPCODE(126, "restore.game", "", restore_game),
    AGI_OPCODE(127, "init.disk", "", nullptr),
    AGI_OPCODE(128, "restart.game", "", restart_game),
    AGI_OPCODE(129, "show.obj", "n", show_object),
    AGI_OPCODE(133, "obj.status.v", "v", show_object_status),
    AGI_OPCODE(134, "quit", "n", quit_game),
    {134, 0, "quit", "", quit_game, AGI_VERSION_2_089},
    AGI_OPCODE_WITH_PARAMETER(135, "show.mem", "", show_notice, NOTICE_MEMORY),
    AGI_OPCODE_WITH_PARAMETER(136, "pause", "", show_notice, NOTICE_PAUSE),
    AGI_OPCODE(139, "init.joy", "", nullptr),
    AGI_OPCODE(140, "toggle.monitor", "", nullptr),
    AGI_OPCODE_WITH_PARAMETER(141, "version", "", show_notice, NOTICE_VERSION),
    AGI_OPCODE(142, "script.size", "n", nullptr),
    AGI_OPCODE(143, "set.game.id", "m", nullptr),
    AGI_OPCODE(144, "log", "m", nullptr),
    AGI_OPCODE_WITH_PARAMETER(145, "set.scan.start", "", set_scan_start, true),
    AGI_OPCODE_WITH_PARAMETER(146, "reset.scan.start", "", set_scan_start, false),
    AGI_OPCODE(149, "trace.on", "", nullptr),
    AGI_OPCODE(150, "trace.info", "nnn", nullptr),
    AGI_OPCODE(155, "set.upper.left", "nn", nullptr),
    AGI_OPCODE(162, "show.obj.v", "v", show_object),
    AGI_OPCODE(163, "open.dialogue", "", nullptr),
    AGI_OPCODE(164, "close.dialogue", "", nullptr),
    AGI_OPCODE(171, "push.script", "", read_mouse),
    AGI_OPCODE(172, "pop.script", "", nullptr),
    AGI_OPCODE(173, "hold.key", "", nullptr),
    AGI_OPCODE(176, "hide.mouse", "", nullptr),
    {176, 0, "hide.mouse", "n", nullptr, AGI_VERSION_3_086},
    AGI_OPCODE(178, "show.mouse", "", nullptr),
    AGI_OPCODE(179, "fence.mouse", "nnnn", nullptr),
    AGI_OPCODE(180, "mouse.posn", "VV", get_mouse_position),
    AGI_OPCODE(181, "release.key", "", nullptr),
    AGI_OPCODE(182, "adj.ego.move.to.xy", "", nullptr),
    {0},
};
