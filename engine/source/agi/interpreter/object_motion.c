#include "engine/source/agi/interpreter/object_motion.h"

#include <stdlib.h>

enum { DIRECTION_COUNT = 9 };
enum screen_edge { EDGE_NONE, EDGE_TOP, EDGE_RIGHT, EDGE_BOTTOM, EDGE_LEFT };

static bool is_ego(const struct agi_interpreter *interpreter, const struct agi_object *object)
{
    return agi_get_object_number(interpreter, object) == AGI_EGO;
}

static void set_direction(struct agi_interpreter *interpreter, struct agi_object *object, int direction)
{
    object->direction = (uint8_t)direction;
    if (is_ego(interpreter, object))
        interpreter->state.variables[V_EGO_DIRECTION] = object->direction;
}

static struct point get_next_position(const struct agi_object *object)
{
    static const struct point STEPS[DIRECTION_COUNT] = {{0, 0}, {0, -1}, {1, -1}, {1, 0},  {1, 1},
                                                        {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}};
    const struct point delta = STEPS[object->direction < DIRECTION_COUNT ? object->direction : 0];
    return (struct point){object->x + delta.x * object->step_size, object->y + delta.y * object->step_size};
}

static int classify_offset(int offset, int threshold)
{
    return offset <= -threshold ? 0 : offset >= threshold ? 2 : 1;
}

static int compute_direction(struct point from, struct point to, int threshold)
{
    static const int DIRECTIONS[3][3] = {{8, 1, 2}, {7, 0, 3}, {6, 5, 4}};
    return DIRECTIONS[classify_offset(to.y - from.y, threshold)][classify_offset(to.x - from.x, threshold)];
}

static void finish_move_to_target(struct agi_interpreter *interpreter, struct agi_object *object)
{
    object->step_size = object->arguments[AGI_SAVED_STEP_SIZE];
    object->motion = AGI_MOVE_NORMAL;
    interpreter->state.flags[object->arguments[AGI_TARGET_FLAG]] = true;
    if (is_ego(interpreter, object)) {
        interpreter->state.is_program_control = false;
        interpreter->state.variables[V_EGO_DIRECTION] = 0;
    }
}

void agi_steer_to_target(struct agi_interpreter *interpreter, struct agi_object *object)
{
    const struct point target = {object->arguments[AGI_TARGET_X], object->arguments[AGI_TARGET_Y]};
    set_direction(interpreter, object,
                  compute_direction((struct point){object->x, object->y}, target, object->step_size));
    if (object->direction == 0)
        finish_move_to_target(interpreter, object);
}

static void update_wander(struct agi_interpreter *interpreter, struct agi_object *object)
{
    enum { MIN_STEP_COUNT = 6, MAX_STEP_COUNT = 50 };
    uint8_t *count = &object->arguments[AGI_WANDER_COUNT];
    if ((*count)-- != 0 && !(object->flags & AGI_MOTIONLESS))
        return;
    set_direction(interpreter, object, agi_generate_random(interpreter) % DIRECTION_COUNT);
    while (*count < MIN_STEP_COUNT)
        *count = agi_generate_random(interpreter) % (MAX_STEP_COUNT + 1);
}

static void start_detour(struct agi_interpreter *interpreter, struct agi_object *object, int distance)
{
    const int range = distance / 2 + 1;
    uint8_t *length = &object->arguments[AGI_FOLLOW_DETOUR];
    do
        object->direction = agi_generate_random(interpreter) % DIRECTION_COUNT;
    while (object->direction == 0);
    do
        *length = range <= object->step_size ? object->step_size : (uint8_t)(agi_generate_random(interpreter) % range);
    while (*length < object->step_size);
}

static void update_follow(struct agi_interpreter *interpreter, struct agi_object *object)
{
    const struct point from = agi_get_baseline_center(object),
                       to = agi_get_baseline_center(&interpreter->state.objects[AGI_EGO]);
    const int direction = compute_direction(from, to, object->arguments[AGI_FOLLOW_DISTANCE]);
    uint8_t *detour = &object->arguments[AGI_FOLLOW_DETOUR];
    if (direction == 0) {
        object->direction = 0;
        object->motion = AGI_MOVE_NORMAL;
        interpreter->state.flags[object->arguments[AGI_FOLLOW_FLAG]] = true;
    } else if (*detour != AGI_FIRST_UPDATE && (object->flags & AGI_MOTIONLESS)) {
        start_detour(interpreter, object, abs(to.x - from.x) + abs(to.y - from.y));
    } else if (*detour != AGI_FIRST_UPDATE && *detour != 0) {
        *detour = (uint8_t)MAX(*detour - object->step_size, 0);
    } else {
        *detour = 0;
        object->direction = (uint8_t)direction;
    }
}

static bool is_in_block(struct rect block, struct point point)
{
    return point.x > block.x0 && point.x < block.x1 && point.y > block.y0 && point.y < block.y1;
}

static void steer_object(struct agi_interpreter *interpreter, struct agi_object *object)
{
    const struct agi_state *state = &interpreter->state;
    if (object->motion == AGI_MOVE_WANDER)
        update_wander(interpreter, object);
    else if (object->motion == AGI_MOVE_FOLLOW)
        update_follow(interpreter, object);
    else if (object->motion == AGI_MOVE_TO)
        agi_steer_to_target(interpreter, object);
    if (state->has_block && !(object->flags & AGI_IGNORES_BLOCKS) &&
        is_in_block(state->block, (struct point){object->x, object->y}) !=
            is_in_block(state->block, get_next_position(object))) {
        set_direction(interpreter, object, 0);
        object->collisions |= AGI_COLLISION_BLOCK;
    }
}

void agi_steer_objects(struct agi_interpreter *interpreter)
{
    for (int i = 0; i < interpreter->state.object_count; i++) {
        struct agi_object *object = &interpreter->state.objects[i];
        object->collisions &= AGI_COLLISION_NON_BLOCKING;
        if (agi_object_has_flags(object, AGI_ACTIVE) && object->step_count == 1)
            steer_object(interpreter, object);
    }
}

static void select_direction_loop(struct agi_interpreter *interpreter, struct agi_object *object)
{
    enum { UNCHANGED = -1, DIRECTIONAL_LOOP_COUNT = 4 };
    static const int LOOPS[DIRECTION_COUNT] = {UNCHANGED, 3, 0, 0, 0, 2, 1, 1, 1};
    const int loop_count = interpreter->views[object->view]->loop_count;
    const int loop = object->direction < DIRECTION_COUNT ? LOOPS[object->direction] : UNCHANGED;
    const bool allows_extra_loops =
        interpreter->resources->version == AGI_VERSION_3_086 ||
        (interpreter->resources->version >= AGI_VERSION_3_098 && interpreter->state.flags[F_AUTO_LOOP_LARGE_VIEWS]);
    if (loop != UNCHANGED && loop != object->loop && loop_count > 1 &&
        (loop < 2 || loop_count >= DIRECTIONAL_LOOP_COUNT) &&
        (loop_count <= DIRECTIONAL_LOOP_COUNT || allows_extra_loops))
        agi_set_loop_and_cel(interpreter, object, loop, object->cel);
}

static void advance_cel(struct agi_interpreter *interpreter, struct agi_object *object)
{
    const int last_cel = interpreter->views[object->view]->loops[object->loop].cel_count - 1;
    int cel = object->cel;
    if (object->cycling == AGI_CYCLE_FORWARD || object->cycling == AGI_CYCLE_BACKWARD) {
        cel = (cel + (object->cycling == AGI_CYCLE_FORWARD ? 1 : last_cel)) % (last_cel + 1);
    } else {
        const int target = object->cycling == AGI_CYCLE_TO_END ? last_cel : 0;
        cel += (cel < target) - (cel > target);
        if (cel == target) {
            interpreter->state.flags[object->arguments[AGI_LOOP_FLAG]] = true;
            object->flags &= ~AGI_CYCLING;
            object->direction = 0;
            object->cycling = AGI_CYCLE_FORWARD;
        }
    }
    agi_set_loop_and_cel(interpreter, object, object->loop, cel);
}

static void animate_object(struct agi_interpreter *interpreter, struct agi_object *object)
{
    if (!(object->flags & AGI_FIXED_LOOP) && object->step_count == 1)
        select_direction_loop(interpreter, object);
    if (!(object->flags & AGI_CYCLING) || object->cycle_count == 0 || --object->cycle_count != 0)
        return;
    if (object->flags & AGI_SKIPS_CEL)
        object->flags &= ~AGI_SKIPS_CEL;
    else
        advance_cel(interpreter, object);
    object->cycle_count = object->cycle_time;
}

static void report_edge(struct agi_interpreter *interpreter, struct agi_object *object, unsigned collisions)
{
    uint8_t *variables = interpreter->state.variables;
    const enum screen_edge edge = collisions & (AGI_COLLISION_TOP | AGI_COLLISION_HORIZON) ? EDGE_TOP
                                  : collisions & AGI_COLLISION_BOTTOM                      ? EDGE_BOTTOM
                                  : collisions & AGI_COLLISION_RIGHT                       ? EDGE_RIGHT
                                                                                           : EDGE_LEFT;
    object->collisions |= collisions;
    if (is_ego(interpreter, object)) {
        variables[V_EGO_EDGE] = edge;
    } else {
        variables[V_EDGE_OBJECT] = (uint8_t)agi_get_object_number(interpreter, object);
        variables[V_OBJECT_EDGE] = edge;
    }
    if (object->motion == AGI_MOVE_TO)
        finish_move_to_target(interpreter, object);
}

static void step_object(struct agi_interpreter *interpreter, struct agi_object *object, const struct agi_planes *planes)
{
    const struct point from = {object->x, object->y};
    const struct point to = object->flags & AGI_REPOSITIONED ? from : get_next_position(object);
    object->x = (int16_t)to.x;
    object->y = (int16_t)to.y;
    unsigned edges = agi_clamp_position(&interpreter->state, object);
    if (interpreter->resources->version == AGI_VERSION_3_086 && object->x == 0)
        edges |= AGI_COLLISION_LEFT;
    const unsigned collisions = agi_test_collision(interpreter, object, planes);
    object->flags &= ~AGI_REPOSITIONED;
    if (collisions) {
        object->collisions |= collisions;
        object->x = (int16_t)from.x;
        object->y = (int16_t)from.y;
        agi_find_valid_position(interpreter, object, planes);
        return;
    }
    if (object->x != to.x || object->y != to.y)
        object->correction = (struct agi_position_correction){(int16_t)to.x, (int16_t)to.y, (uint16_t)edges};
    else if (to.x != from.x || to.y != from.y)
        object->correction.collisions = 0;
    object->has_walked |= to.x != from.x || to.y != from.y;
    if (edges)
        report_edge(interpreter, object, edges);
}

void agi_advance_objects(struct agi_interpreter *interpreter)
{
    struct agi_state *state = &interpreter->state;
    bool has_active_object = false;
    for (int i = 0; i < state->object_count; i++)
        if (agi_object_has_flags(&state->objects[i], AGI_ACTIVE)) {
            animate_object(interpreter, &state->objects[i]);
            has_active_object = true;
        }
    if (!has_active_object)
        return;
    const struct agi_planes *planes = agi_screen_get_planes(interpreter, AGI_PASS_STOPPED);
    state->variables[V_EGO_EDGE] = 0;
    for (int i = 0; i < state->object_count && !interpreter->error; i++) {
        struct agi_object *object = &state->objects[i];
        if (!agi_object_has_flags(object, AGI_ACTIVE) || (object->step_count && --object->step_count))
            continue;
        object->step_count = object->step_time;
        step_object(interpreter, object, planes);
    }
    agi_screen_redraw_sprites(interpreter, AGI_PASS_UPDATING);
    agi_screen_present_sprites(interpreter, AGI_PASS_UPDATING);
    state->objects[AGI_EGO].flags &= ~(AGI_REQUIRES_WATER | AGI_REQUIRES_LAND);
}
