#include "engine/source/agi/interpreter/execute.h"

#include "engine/source/agi/interpreter/agi_condition.h"
#include "engine/source/agi/interpreter/agi_screen.h"

/* A loop that has polled this many times is suspended until the next frame. */
enum { MAX_POLLS = 300 };

void agi_call_logic(struct agi_interpreter *interpreter, uint8_t number)
{
    struct agi_state *state = &interpreter->state;
    if (state->call_depth == AGI_MAX_CALL_DEPTH) {
        error_set_code(agi_get_error_slot(interpreter), ERROR_LIMIT_EXCEEDED, NO_LOCATION,
                       "logic calls are nested more than %d deep", AGI_MAX_CALL_DEPTH);
        return;
    }
    if (!agi_resource_exists(interpreter->resources, AGI_LOGIC, number) && state->has_entered_room &&
        number == state->variables[V_ROOM]) {
        interpreter->location = state->room_origin;
        error_set(agi_get_error_slot(interpreter), "the game enters room %d, but logic %d is not in the game", number,
                  number);
    }
    if (!agi_get_logic(interpreter, number))
        return;
    const bool is_temporary = !(state->loaded[number] & 1 << AGI_LOGIC);
    agi_load_resource(interpreter, AGI_LOGIC, number);
    state->calls[state->call_depth++] =
        (struct agi_call_frame){MAX(state->scan_starts[number], AGI_CODE_START), number, is_temporary};
}

void agi_return_from_logic(const struct agi_call *call)
{
    const struct agi_call_frame *frame = &call->state->calls[--call->state->call_depth];
    if (!frame->is_temporary)
        return;
    call->state->loaded[frame->logic] &= ~(1 << AGI_LOGIC);
    agi_screen_redraw_sprites(call->interpreter, AGI_PASS_STOPPED);
}

static void execute_opcode(struct agi_interpreter *interpreter, struct agi_call_frame *frame, const uint8_t *bytes)
{
    const struct agi_opcode *descriptor = interpreter->opcodes[*bytes++];
    struct agi_call call = {
        .interpreter = interpreter, .state = &interpreter->state, .parameter = descriptor->parameter};
    int operand_count = 0;
    for (; descriptor->operand_types[operand_count]; operand_count++) {
        const char kind = descriptor->operand_types[operand_count];
        call.operands[operand_count] =
            kind == 'v' ? agi_read_variable(interpreter, bytes[operand_count]) : bytes[operand_count];
        if (kind == 'o') {
            struct agi_object *object = agi_get_object(interpreter, bytes[operand_count]);
            call.object = call.object ? call.object : object;
        }
    }
    frame->next_offset += 1 + operand_count;
    if (descriptor->handler)
        descriptor->handler(&call);
}

static void execute_branch(struct agi_interpreter *interpreter, struct agi_call_frame *frame,
                           const struct agi_logic *logic)
{
    size_t offset = frame->next_offset + 1U;
    const bool is_goto = logic->bytes[frame->next_offset] == AGI_OPCODE_GOTO;
    const bool is_taken = is_goto || !agi_evaluate_condition(interpreter, logic, &offset);
    if (interpreter->error)
        return;
    const uint16_t target = (uint16_t)(offset + 2 + (is_taken ? agi_read_u16(logic->bytes + offset) : 0));
    if (target < AGI_CODE_START || target > logic->end)
        error_set(agi_get_error_slot(interpreter), "a jump target is outside the logic");
    if (target <= frame->next_offset && interpreter->poll_count > MAX_POLLS)
        interpreter->state.wait = AGI_WAIT_LOOP;
    frame->next_offset = target;
}

/* Executes one instruction and returns its opcode, which is AGI_OPCODE_RETURN past the end of the code. */
static uint8_t execute_instruction(struct agi_interpreter *interpreter)
{
    struct agi_call_frame *frame = &interpreter->state.calls[interpreter->state.call_depth - 1];
    const struct agi_logic *logic = interpreter->logics[frame->logic];
    const uint8_t opcode = logic->bytes[frame->next_offset];
    interpreter->location =
        (struct agi_code_location){frame->next_offset, frame->logic, opcode < AGI_OPCODE_COUNT ? opcode : 0};
    interpreter->instruction_cost++;
    if (agi_check_cycle_budget(interpreter))
        return opcode;
    if (opcode >= AGI_OPCODE_GOTO)
        execute_branch(interpreter, frame, logic);
    else if (opcode < AGI_OPCODE_COUNT)
        execute_opcode(interpreter, frame, logic->bytes + frame->next_offset);
    else
        error_set(agi_get_error_slot(interpreter), "unknown command opcode %d", opcode);
    return opcode;
}

bool agi_execute_logic(struct agi_interpreter *interpreter)
{
    struct agi_state *state = &interpreter->state;
    if (state->call_depth == 0)
        agi_call_logic(interpreter, 0);
    while (!interpreter->error && state->wait == AGI_WAIT_NONE) {
        const uint8_t opcode = execute_instruction(interpreter);
        if (state->call_depth > 0)
            continue;
        if (opcode == AGI_OPCODE_RETURN)
            return true;
        state->variables[V_EDGE_OBJECT] = state->variables[V_OBJECT_EDGE] = 0;
        state->variables[V_UNKNOWN_WORD] = 0;
        state->flags[F_LINE_ENTERED] = false;
        /* A title screen may enter its room again whenever its music ends, which is immediately if the sound is off. */
        if (interpreter->poll_count > MAX_POLLS && !interpreter->options.uses_version_1_rules)
            state->wait = AGI_WAIT_LOOP;
        agi_call_logic(interpreter, 0);
    }
    return false;
}
