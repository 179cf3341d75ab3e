/* Opcode handlers for an object's view, position, priority and visibility. */
#include "engine/source/agi/interpreter/object_motion.h"
#include "engine/source/agi/ops/opcodes.h"

#include <stdlib.h>

static void animate_object(const struct agi_call *call)
{
    struct agi_object *object = call->object;
    if (object->flags & AGI_ANIMATED)
        return;
    object->flags = (object->flags & AGI_HAS_VIEW) | AGI_ANIMATED | AGI_UPDATING | AGI_CYCLING;
    object->motion = AGI_MOVE_NORMAL;
    object->cycling = AGI_CYCLE_FORWARD;
    object->direction = 0;
    object->draw_origin = call->interpreter->location;
    object->priority_origin = object->update_origin = (struct agi_code_location){};
}

static void unanimate_all_objects(const struct agi_call *call)
{
    for (int i = 0; i < call->state->object_count; i++)
        agi_unanimate_object(call->interpreter, &call->state->objects[i]);
    agi_screen_redraw_sprites(call->interpreter, AGI_PASS_STOPPED);
}

static const struct agi_view *get_object_view(const struct agi_call *call)
{
    if (call->object->flags & AGI_HAS_VIEW)
        return call->interpreter->views[call->object->view];
    agi_add_warning(call->interpreter, "o%d has no view, so the command was skipped", call->operands[0]);
    return nullptr;
}

static void move_to_valid_position(const struct agi_call *call)
{
    agi_find_valid_position(call->interpreter, call->object,
                            agi_screen_get_planes(call->interpreter, AGI_PASS_UPDATING));
}

static void draw_object(const struct agi_call *call)
{
    struct agi_object *object = call->object;
    if ((object->flags & AGI_DRAWN) || !get_object_view(call))
        return;
    object->flags |= AGI_UPDATING;
    move_to_valid_position(call);
    object->previous_x = object->x;
    object->previous_y = object->y;
    object->flags = (object->flags | AGI_DRAWN) & ~AGI_SKIPS_CEL;
    object->draw_origin = call->interpreter->location;
    agi_screen_redraw_sprites(call->interpreter, AGI_PASS_UPDATING);
}

static void erase_object(const struct agi_call *call)
{
    struct agi_object *object = call->object;
    if (!(object->flags & AGI_DRAWN))
        return;
    object->flags &= ~AGI_DRAWN;
    object->draw_origin = call->interpreter->location;
    agi_screen_redraw_sprites(call->interpreter, object->flags & AGI_UPDATING ? AGI_PASS_UPDATING : AGI_PASS_STOPPED);
}

static void position_object(const struct agi_call *call)
{
    agi_set_position(call->interpreter, call->object, call->operands[1], call->operands[2]);
    call->object->previous_x = call->object->x;
    call->object->previous_y = call->object->y;
}

static void reposition_object(const struct agi_call *call)
{
    struct agi_object *object = call->object;
    const bool is_relative = call->parameter;
    const uint8_t x = call->operands[1], y = call->operands[2];
    agi_set_position(call->interpreter, object, is_relative ? (uint8_t)MAX(object->x + (int8_t)x, 0) : x,
                     is_relative ? (uint8_t)MAX(object->y + (int8_t)y, 0) : y);
    object->flags |= AGI_REPOSITIONED;
    move_to_valid_position(call);
}

static void get_position(const struct agi_call *call)
{
    *agi_get_operand_variable(call, 1) = (uint8_t)call->object->x;
    *agi_get_operand_variable(call, 2) = (uint8_t)call->object->y;
}

static void set_view(const struct agi_call *call)
{
    struct agi_object *object = call->object;
    if (!agi_get_view(call->interpreter, call->operands[1]))
        return;
    object->view = call->operands[1];
    object->flags |= AGI_HAS_VIEW;
    object->view_origin = call->interpreter->location;
    agi_set_loop_and_cel(call->interpreter, object, object->loop, object->cel);
}

static void set_loop(const struct agi_call *call)
{
    const struct agi_view *view = get_object_view(call);
    if (!view)
        return;
    if (call->operands[1] >= view->loop_count)
        agi_add_warning(call->interpreter, "view %d has no loop %d, so its last was used", call->object->view,
                        call->operands[1]);
    agi_set_loop_and_cel(call->interpreter, call->object, MIN(call->operands[1], view->loop_count - 1),
                         call->object->cel);
}

static void set_cel(const struct agi_call *call)
{
    struct agi_object *object = call->object;
    const struct agi_view *view = get_object_view(call);
    if (!view)
        return;
    const int last_cel = view->loops[object->loop].cel_count - 1;
    if (call->operands[1] > last_cel)
        agi_add_warning(call->interpreter, "loop %d of view %d has no cel %d, so its last was used", object->loop,
                        object->view, call->operands[1]);
    agi_set_loop_and_cel(call->interpreter, object, object->loop, MIN(call->operands[1], last_cel));
    object->flags &= ~AGI_SKIPS_CEL;
}

static void get_last_cel(const struct agi_call *call)
{
    const struct agi_view *view = get_object_view(call);
    if (view)
        *agi_get_operand_variable(call, 1) = (uint8_t)(view->loops[call->object->loop].cel_count - 1);
}

static void get_loop_count(const struct agi_call *call)
{
    const struct agi_view *view = get_object_view(call);
    if (view)
        *agi_get_operand_variable(call, 1) = (uint8_t)view->loop_count;
}

static void get_object_field(const struct agi_call *call)
{
    *agi_get_operand_variable(call, 1) = ((const uint8_t *)call->object)[call->parameter];
}
#define GETTER_OPCODE(opcode, name, member) \
    AGI_OPCODE_WITH_PARAMETER(opcode, name, "oV", get_object_field, offsetof(struct agi_object, member))

static void set_flags(const struct agi_call *call)
{
    call->object->flags |= call->parameter;
}

static void clear_flags(const struct agi_call *call)
{
    call->object->flags &= ~call->parameter;
}

static void set_priority(const struct agi_call *call)
{
    call->object->flags |= AGI_FIXED_PRIORITY;
    call->object->priority = call->operands[1];
    call->object->priority_origin = call->interpreter->location;
}

static void release_priority(const struct agi_call *call)
{
    call->object->flags &= ~AGI_FIXED_PRIORITY;
    call->object->priority_origin = call->interpreter->location;
}

static void set_updating(const struct agi_call *call)
{
    if ((call->object->flags & AGI_UPDATING) == call->parameter)
        return;
    call->object->flags ^= AGI_UPDATING;
    call->object->update_origin = call->interpreter->location;
    agi_screen_redraw_sprites(call->interpreter, AGI_PASS_STOPPED);
}

static void force_update(const struct agi_call *call)
{
    agi_screen_redraw_sprites(call->interpreter, AGI_PASS_STOPPED);
    agi_screen_present_sprites(call->interpreter, AGI_PASS_STOPPED);
}

static void get_distance(const struct agi_call *call)
{
    const struct agi_object *other = &call->state->objects[call->operands[1]];
    const struct point a = agi_get_baseline_center(call->object), b = agi_get_baseline_center(other);
    *agi_get_operand_variable(call, 2) = call->object->flags & other->flags & AGI_DRAWN
                                             ? (uint8_t)MIN(abs(a.x - b.x) + abs(a.y - b.y), UINT8_MAX - 1)
                                             : UINT8_MAX;
}

const struct agi_opcode AGI_OBJECT_OPCODES[] = {
    AGI_OPCODE(33, "animate.obj", "o", animate_object),
    AGI_OPCODE(34, "unanimate.all", "", unanimate_all_objects),
    AGI_OPCODE(35, "draw", "o", draw_object),
    AGI_OPCODE(36, "erase", "o", erase_object),
    AGI_OPCODE(37, "position", "onn", position_object),
    AGI_OPCODE(38, "position.v", "ovv", position_object),
    AGI_OPCODE(39, "get.posn", "oVV", get_position),
    AGI_OPCODE_WITH_PARAMETER(40, "reposition", "ovv", reposition_object, true),
    AGI_OPCODE(41, "set.view", "on", set_view),
    AGI_OPCODE(42, "set.view.v", "ov", set_view),
    AGI_OPCODE(43, "set.loop", "on", set_loop),
    AGI_OPCODE(44, "set.loop.v", "ov", set_loop),
    AGI_OPCODE_WITH_PARAMETER(45, "fix.loop", "o", set_flags, AGI_FIXED_LOOP),
    AGI_OPCODE_WITH_PARAMETER(46, "release.loop", "o", clear_flags, AGI_FIXED_LOOP),
    AGI_OPCODE(47, "set.cel", "on", set_cel),
    AGI_OPCODE(48, "set.cel.v", "ov", set_cel),
    AGI_OPCODE(49, "last.cel", "oV", get_last_cel),
    GETTER_OPCODE(50, "current.cel", cel),
    GETTER_OPCODE(51, "current.loop", loop),
    GETTER_OPCODE(52, "current.view", view),
    AGI_OPCODE(53, "number.of.loops", "oV", get_loop_count),
    AGI_OPCODE(54, "set.priority", "on", set_priority),
    AGI_OPCODE(55, "set.priority.v", "ov", set_priority),
    AGI_OPCODE(56, "release.priority", "o", release_priority),
    GETTER_OPCODE(57, "get.priority", priority),
    AGI_OPCODE_WITH_PARAMETER(58, "stop.update", "o", set_updating, 0),
    AGI_OPCODE_WITH_PARAMETER(59, "start.update", "o", set_updating, AGI_UPDATING),
    AGI_OPCODE(60, "force.update", "n", force_update),
    AGI_OPCODE_WITH_PARAMETER(61, "ignore.horizon", "o", set_flags, AGI_IGNORES_HORIZON),
    AGI_OPCODE_WITH_PARAMETER(62, "observe.horizon", "o", clear_flags, AGI_IGNORES_HORIZON),
    AGI_OPCODE_WITH_PARAMETER(64, "object.on.water", "o", set_flags, AGI_REQUIRES_WATER),
    AGI_OPCODE_WITH_PARAMETER(65, "object.on.land", "o", set_flags, AGI_REQUIRES_LAND),
    AGI_OPCODE_WITH_PARAMETER(66, "object.on.anything", "o", clear_flags, AGI_REQUIRES_WATER | AGI_REQUIRES_LAND),
    AGI_OPCODE_WITH_PARAMETER(67, "ignore.objs", "o", set_flags, AGI_IGNORES_OBJECTS),
    AGI_OPCODE_WITH_PARAMETER(68, "observe.objs", "o", clear_flags, AGI_IGNORES_OBJECTS),
    AGI_OPCODE(69, "distance", "ooV", get_distance),
    AGI_OPCODE_WITH_PARAMETER(70, "stop.cycling", "o", clear_flags, AGI_CYCLING),
    AGI_OPCODE_WITH_PARAMETER(71, "start.cycling", "o", set_flags, AGI_CYCLING),
    GETTER_OPCODE(87, "get.dir", direction),
    AGI_OPCODE_WITH_PARAMETER(88, "ignore.blocks", "o", set_flags, AGI_IGNORES_BLOCKS),
    AGI_OPCODE_WITH_PARAMETER(89, "observe.blocks", "o", clear_flags, AGI_IGNORES_BLOCKS),
    AGI_OPCODE(147, "reposition.to", "onn", reposition_object),
    AGI_OPCODE(148, "reposition.to.v", "ovv", reposition_object),
    {0},
};
