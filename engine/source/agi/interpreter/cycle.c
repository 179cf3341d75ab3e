#include "engine/source/agi/interpreter/cycle.h"

#include "engine/source/agi/code/source_map.h"
#include "engine/source/agi/interpreter/agi_input.h"
#include "engine/source/agi/interpreter/agi_screen.h"
#include "engine/source/agi/interpreter/execute.h"
#include "engine/source/agi/interpreter/keyboard.h"
#include "engine/source/agi/interpreter/object_motion.h"

#include <string.h>

static void bind_opcodes(struct agi_interpreter *interpreter)
{
    const struct agi_opcode *const tables[] = {AGI_DATA_OPCODES, AGI_OBJECT_OPCODES, AGI_MOTION_OPCODES,
                                               AGI_ROOM_OPCODES, AGI_TEXT_OPCODES,   AGI_SYSTEM_OPCODES};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const struct agi_opcode *descriptor = tables[i]; descriptor->name; descriptor++)
            if (!descriptor->version || descriptor->version == interpreter->resources->version)
                interpreter->opcodes[descriptor->code] = descriptor;
}

struct agi_interpreter *agi_interpreter_create(const struct source *source, GError **error)
{
    struct agi_resources *resources = agi_resources_open(source->vfs, source->directory, error);
    if (!resources)
        return nullptr;
    struct agi_interpreter *interpreter = g_new0(struct agi_interpreter, 1);
    interpreter->directory = source->directory;
    interpreter->pool = source->pool;
    interpreter->warnings = source->warnings;
    interpreter->resources = resources;
    interpreter->dictionary = agi_dictionary_read(resources->words);
    interpreter->screen = agi_screen_create();
    interpreter->source_map = agi_source_map_create(interpreter);
    bind_opcodes(interpreter);
    if (agi_items_read(resources, &interpreter->items, error))
        return interpreter;
    g_prefix_error(error, "%s: ", source->directory);
    agi_interpreter_destroy(interpreter);
    return nullptr;
}

void agi_interpreter_destroy(struct agi_interpreter *interpreter)
{
    if (!interpreter)
        return;
    g_clear_error(&interpreter->error);
    agi_source_map_destroy(interpreter->source_map);
    agi_screen_destroy(interpreter->screen);
    g_hash_table_unref(interpreter->dictionary);
    agi_resources_close(interpreter->resources);
    g_free(interpreter);
}

static void add_second(uint8_t *variables)
{
    static const uint8_t UNIT_LIMITS[] = {60, 60, 24};
    size_t unit = 0;
    for (; unit < G_N_ELEMENTS(UNIT_LIMITS) && ++variables[V_SECONDS + unit] >= UNIT_LIMITS[unit]; unit++)
        variables[V_SECONDS + unit] = 0;
    variables[V_DAYS] += unit == G_N_ELEMENTS(UNIT_LIMITS);
}

static void advance_clock(struct agi_state *state)
{
    enum { TICKS_PER_SECOND = 20 };
    const int delay_ticks = MAX(state->variables[V_CYCLE_DELAY], 1);
    int ticks = state->clock_ticks + delay_ticks;
    for (; ticks >= TICKS_PER_SECOND; ticks -= TICKS_PER_SECOND)
        add_second(state->variables);
    state->clock_ticks = (uint8_t)ticks;
    state->host.elapsed_ticks += delay_ticks;
    state->host.frame++;
    if (state->host.elapsed_ticks >= state->host.sound_end_ticks || !state->flags[F_SOUND_ON])
        agi_stop_sound(state);
}

static void clear_input(struct agi_state *state)
{
    memset(state->controllers, 0, sizeof state->controllers);
    state->flags[F_LINE_ENTERED] = state->flags[F_SAID_MATCHED] = false;
    state->variables[V_UNKNOWN_WORD] = 0;
}

/* Performs the work that precedes logic 0. Returns false while the menu is open. */
static bool begin_cycle(struct agi_interpreter *interpreter)
{
    struct agi_state *state = &interpreter->state;
    struct agi_object *ego = &state->objects[AGI_EGO];
    if (state->is_menu_requested) {
        state->is_menu_requested = false;
        agi_wait_begin(interpreter, AGI_WAIT_MENU);
    }
    if (state->wait != AGI_WAIT_NONE)
        return false;
    agi_keyboard_poll(interpreter);
    if (state->is_program_control)
        state->variables[V_EGO_DIRECTION] = ego->direction;
    else
        ego->direction = state->variables[V_EGO_DIRECTION];
    agi_steer_objects(interpreter);
    return true;
}

static void end_cycle(struct agi_interpreter *interpreter)
{
    struct agi_state *state = &interpreter->state;
    state->objects[AGI_EGO].direction = state->variables[V_EGO_DIRECTION];
    state->variables[V_EDGE_OBJECT] = state->variables[V_OBJECT_EDGE] = 0;
    state->variables[V_KEY] = 0;
    state->flags[F_NEW_ROOM] = state->flags[F_RESTARTED] = state->flags[F_RESTORED] = false;
    interpreter->location = (struct agi_code_location){};
    if (!state->is_text_mode)
        agi_advance_objects(interpreter);
}

static bool report_error(struct agi_interpreter *interpreter, GError **error)
{
    g_autoptr(GString) prefix = g_string_new(nullptr);
    g_autoptr(GError) pending_error = g_steal_pointer(&interpreter->error);
    g_string_printf(prefix, "cycle %d: ", interpreter->state.host.frame);
    if (interpreter->location.offset) {
        agi_format_location(interpreter, interpreter->location, prefix);
        g_string_append(prefix, ": ");
    }
    return error_set_code(error, (enum error_code)pending_error->code,
                          (struct source_location){.file = interpreter->directory}, "%s%s", prefix->str,
                          pending_error->message);
}

bool agi_run_cycle(struct agi_interpreter *interpreter, struct input_span inputs, GError **error)
{
    struct agi_state *state = &interpreter->state;
    interpreter->poll_count = 0;
    interpreter->instruction_cost = 0;
    memcpy(state->host.previous_variables, state->variables, sizeof state->variables);
    memcpy(state->host.previous_flags, state->flags, sizeof state->flags);
    advance_clock(state);
    if (state->call_depth == 0)
        clear_input(state);
    for (size_t i = 0; i < inputs.count; i++)
        agi_input_apply(interpreter, inputs.items[i].text);
    interpreter->location = (struct agi_code_location){};
    agi_wait_handle_keys(interpreter);
    if ((state->call_depth > 0 || begin_cycle(interpreter)) && agi_execute_logic(interpreter))
        end_cycle(interpreter);
    return !interpreter->error || report_error(interpreter, error);
}
