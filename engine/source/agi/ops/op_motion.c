/* Opcode handlers for object motion and cel cycling. */
#include "engine/source/agi/interpreter/object_motion.h"
#include "engine/source/agi/ops/opcodes.h"

static void set_cycling(const struct agi_call *call)
{
    call->object->cycling = (uint8_t)call->parameter;
    call->object->flags |= AGI_CYCLING;
}

static void start_single_cycle(const struct agi_call *call)
{
    set_cycling(call);
    call->object->flags |= AGI_UPDATING | AGI_SKIPS_CEL;
    call->object->arguments[AGI_LOOP_FLAG] = call->operands[1];
    call->state->flags[call->operands[1]] = false;
}

static void set_cycle_time(const struct agi_call *call)
{
    call->object->cycle_time = call->object->cycle_count = call->operands[1];
}

static void set_step_time(const struct agi_call *call)
{
    call->object->step_time = call->object->step_count = call->operands[1];
}

static void set_step_size(const struct agi_call *call)
{
    call->object->step_size = call->operands[1];
}

static void set_direction(const struct agi_call *call)
{
    call->object->direction = call->operands[1];
}

static void set_normal_motion(const struct agi_call *call)
{
    call->object->motion = AGI_MOVE_NORMAL;
}

static void set_motion_stopped(const struct agi_call *call)
{
    const bool should_stop = call->parameter;
    set_normal_motion(call);
    if (should_stop)
        call->object->direction = 0;
    if (call->operands[0] == AGI_EGO) {
        call->state->variables[V_EGO_DIRECTION] = 0;
        call->state->is_program_control = should_stop;
    }
}

static void begin_motion(const struct agi_call *call)
{
    call->object->motion = (uint8_t)call->parameter;
    call->object->flags |= AGI_UPDATING;
    if (call->operands[0] == AGI_EGO && call->parameter != AGI_MOVE_FOLLOW)
        call->state->is_program_control = true;
}

static void start_move_to_target(const struct agi_call *call)
{
    struct agi_object *object = call->object;
    begin_motion(call);
    object->arguments[AGI_TARGET_X] = call->operands[1];
    object->arguments[AGI_TARGET_Y] = call->operands[2];
    object->arguments[AGI_SAVED_STEP_SIZE] = object->step_size;
    object->arguments[AGI_TARGET_FLAG] = call->operands[4];
    if (call->operands[3])
        object->step_size = call->operands[3];
    call->state->flags[call->operands[4]] = false;
    agi_steer_to_target(call->interpreter, object);
}

static void start_following_ego(const struct agi_call *call)
{
    struct agi_object *object = call->object;
    begin_motion(call);
    object->arguments[AGI_FOLLOW_DISTANCE] = MAX(call->operands[1], object->step_size);
    object->arguments[AGI_FOLLOW_FLAG] = call->operands[2];
    object->arguments[AGI_FOLLOW_DETOUR] = AGI_FIRST_UPDATE;
    call->state->flags[call->operands[2]] = false;
}

static void set_program_control(const struct agi_call *call)
{
    call->state->is_program_control = call->parameter;
    if (!call->parameter)
        call->state->objects[AGI_EGO].motion = AGI_MOVE_NORMAL;
}

const struct agi_opcode AGI_MOTION_OPCODES[] = {
    AGI_OPCODE_WITH_PARAMETER(72, "normal.cycle", "o", set_cycling, AGI_CYCLE_FORWARD),
    AGI_OPCODE_WITH_PARAMETER(73, "end.of.loop", "of", start_single_cycle, AGI_CYCLE_TO_END),
    AGI_OPCODE_WITH_PARAMETER(74, "reverse.cycle", "o", set_cycling, AGI_CYCLE_BACKWARD),
    AGI_OPCODE_WITH_PARAMETER(75, "reverse.loop", "of", start_single_cycle, AGI_CYCLE_TO_START),
    AGI_OPCODE(76, "cycle.time", "ov", set_cycle_time),
    AGI_OPCODE_WITH_PARAMETER(77, "stop.motion", "o", set_motion_stopped, true),
    AGI_OPCODE_WITH_PARAMETER(78, "start.motion", "o", set_motion_stopped, false),
    AGI_OPCODE(79, "step.size", "ov", set_step_size),
    AGI_OPCODE(80, "step.time", "ov", set_step_time),
    AGI_OPCODE_WITH_PARAMETER(81, "move.obj", "onnnf", start_move_to_target, AGI_MOVE_TO),
    AGI_OPCODE_WITH_PARAMETER(82, "move.obj.v", "ovvvf", start_move_to_target, AGI_MOVE_TO),
    AGI_OPCODE_WITH_PARAMETER(83, "follow.ego", "onf", start_following_ego, AGI_MOVE_FOLLOW),
    AGI_OPCODE_WITH_PARAMETER(84, "wander", "o", begin_motion, AGI_MOVE_WANDER),
    AGI_OPCODE(85, "normal.motion", "o", set_normal_motion),
    AGI_OPCODE(86, "set.dir", "ov", set_direction),
    AGI_OPCODE_WITH_PARAMETER(131, "program.control", "", set_program_control, true),
    AGI_OPCODE_WITH_PARAMETER(132, "player.control", "", set_program_control, false),
    {0},
};
