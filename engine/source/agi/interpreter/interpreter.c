#include "engine/source/agi/interpreter/interpreter.h"

#include "engine/raster/priority_screen.h"
#include "engine/source/agi/code/source_map.h"
#include "engine/source/agi/ops/opcodes.h"
#include "engine/source/agi/resources/agi_picture.h"

#include <string.h>

enum {
    BYTES_PER_COST_UNIT = 64, /* for copying or clearing memory */
    /* A limit is needed because every directory entry may refer to the same large view. */
    MAX_VIEW_PIXELS = 1 << 26,
};

/* Preserves the UI configuration and the host state. */
static void reset_game_state(struct agi_interpreter *interpreter)
{
    enum { FREE_PAGES = 127 };
    struct agi_state *state = &interpreter->state;
    const size_t preserved_size = offsetof(struct agi_state, variables);
    const size_t cleared_size = offsetof(struct agi_state, objects) + sizeof *state->objects - preserved_size;
    memset((char *)state + preserved_size, 0, cleared_size);
    interpreter->instruction_cost += (int64_t)cleared_size / BYTES_PER_COST_UNIT;
    memcpy(state->item_rooms, interpreter->items.rooms, sizeof state->item_rooms);
    state->variables[V_FREE_PAGES] = FREE_PAGES;
    state->variables[V_SOUND_CHANNELS] = 1;
    state->variables[V_INPUT_LENGTH] = AGI_LINE_SIZE;
    state->flags[F_NEW_ROOM] = state->flags[F_SOUND_ON] = true;
    state->loaded[0] = 1 << AGI_LOGIC;
    state->horizon = AGI_DEFAULT_HORIZON;
    state->priority_base = PRIORITY_BASE;
    state->object_count = 1;
}

void agi_interpreter_start(struct agi_interpreter *interpreter, uint16_t seed)
{
    enum { INPUT_ROW = 22 };
    interpreter->state.host = (struct agi_host_state){.seed = seed};
    interpreter->state.ui = (struct agi_ui_config){.picture_row = 1, .input_row = INPUT_ROW, .foreground = AGI_WHITE};
    reset_game_state(interpreter);
    interpreter->state.flags[F_SOUND_ON] = !interpreter->options.is_sound_off;
}

void agi_enable_menu(struct agi_ui_config *ui)
{
    for (int i = 0; i < ui->menu_count; i++)
        ui->menu[i].is_disabled = false;
}

void agi_restart_game(struct agi_interpreter *interpreter)
{
    const bool has_sound = interpreter->state.flags[F_SOUND_ON];
    agi_stop_sound(&interpreter->state);
    reset_game_state(interpreter);
    interpreter->state.flags[F_SOUND_ON] = has_sound;
    interpreter->state.flags[F_RESTARTED] = true;
    agi_enable_menu(&interpreter->state.ui);
}

void agi_interpreter_restore(struct agi_interpreter *interpreter, const struct agi_state *state)
{
    memcpy(&interpreter->state, state, agi_state_get_size(state));
    interpreter->instruction_cost += (int64_t)agi_state_get_size(state) / BYTES_PER_COST_UNIT;
}

void agi_format_location(const struct agi_interpreter *interpreter, struct agi_code_location location, GString *out)
{
    if (location.opcode >= AGI_USER_ROOM_CHANGE) {
        g_string_append(out, location.opcode == AGI_USER_CHANGE ? "a one-time change" : "your change of room");
        return;
    }
    const struct source_location line =
        agi_source_map_get_line(interpreter->source_map, location.logic, location.offset);
    const struct source_location mismatch = agi_source_map_get_mismatch(interpreter->source_map, location.logic);
    if (line.file)
        g_string_append_printf(out, "%s:%u, ", line.file, line.line);
    g_string_append_printf(out, "logic %d, byte %d", location.logic, location.offset);
    if (location.opcode && location.opcode < AGI_OPCODE_COUNT)
        g_string_append_printf(out, ", %s", interpreter->opcodes[location.opcode]->name);
    if (mismatch.file)
        g_string_append_printf(out, "; %s does not match the bytecode", mismatch.file);
}

void agi_add_warning(struct agi_interpreter *interpreter, const char *format, ...)
{
    enum { WARNING_COST = 100 };
    g_autoptr(GString) text = g_string_new(nullptr);
    va_list arguments;
    if (interpreter->location.opcode) {
        agi_format_location(interpreter, interpreter->location, text);
        g_string_append(text, ": ");
    }
    va_start(arguments, format);
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
    interpreter->instruction_cost += WARNING_COST;
    warnings_add(interpreter->warnings, "errors in the game's logic",
                 (struct source_location){.file = interpreter->directory}, "%s", text->str);
}

const struct agi_logic *agi_get_logic(struct agi_interpreter *interpreter, uint8_t number)
{
    if (!interpreter->logics[number])
        interpreter->logics[number] = agi_logic_read(interpreter->resources, number, agi_get_error_slot(interpreter));
    return interpreter->logics[number];
}

const struct agi_view *agi_get_view(struct agi_interpreter *interpreter, uint8_t number)
{
    if (interpreter->views[number])
        return interpreter->views[number];
    if (interpreter->view_pixel_count >= MAX_VIEW_PIXELS) {
        error_set_code(agi_get_error_slot(interpreter), ERROR_LIMIT_EXCEEDED, NO_LOCATION,
                       "view %d cannot be loaded: the game's views would exceed the limit of %d "
                       "pixels",
                       number, MAX_VIEW_PIXELS);
        return nullptr;
    }
    const struct agi_view *view = agi_view_read(interpreter->resources, number, agi_get_error_slot(interpreter));
    interpreter->view_pixel_count += view ? view->pixel_count : 0;
    return interpreter->views[number] = view;
}

struct agi_object *agi_get_object(struct agi_interpreter *interpreter, uint8_t number)
{
    struct agi_state *state = &interpreter->state;
    /* An object that has never been referenced has the values that new.room sets. */
    const uint8_t initial_value = state->has_entered_room;
    while (state->object_count <= number)
        state->objects[state->object_count++] = (struct agi_object){.step_size = initial_value,
                                                                    .step_time = initial_value,
                                                                    .step_count = initial_value,
                                                                    .cycle_time = initial_value,
                                                                    .cycle_count = initial_value};
    return &state->objects[number];
}

void agi_set_position(struct agi_interpreter *interpreter, struct agi_object *object, int x, int y)
{
    object->x = (int16_t)x;
    object->y = (int16_t)y;
    object->position_origin = interpreter->location;
    object->correction.collisions = 0;
    object->has_walked = false;
}

void agi_unanimate_object(const struct agi_interpreter *interpreter, struct agi_object *object)
{
    if (object->flags & AGI_VISIBLE)
        object->draw_origin = interpreter->location;
    object->flags &= ~AGI_VISIBLE;
}

uint8_t agi_generate_random(struct agi_interpreter *interpreter)
{
    enum { MULTIPLIER = 0x7C4D };
    uint16_t *seed = &interpreter->state.host.seed;
    *seed = (uint16_t)(*seed * (unsigned)MULTIPLIER + 1);
    return (uint8_t)(*seed ^ *seed >> 8);
}
