#include "engine/source/agi/interpreter/collision.h"

#include "engine/raster/priority_screen.h"

enum control_value { WALL, BARRIER, SIGNAL, WATER };

static bool baselines_collide(const struct agi_object *a, const struct agi_object *b)
{
    if (a->x + a->width < b->x || a->x > b->x + b->width)
        return false;
    return a->y == b->y || (a->y > b->y && a->previous_y < b->previous_y) ||
           (a->y < b->y && a->previous_y > b->previous_y);
}

static bool collides_with_any_object(const struct agi_state *state, const struct agi_object *object)
{
    for (int i = 0; !(object->flags & AGI_IGNORES_OBJECTS) && i < state->object_count; i++) {
        const struct agi_object *other = &state->objects[i];
        if (other != object && (other->flags & (AGI_VISIBLE | AGI_IGNORES_OBJECTS)) == AGI_VISIBLE &&
            baselines_collide(object, other))
            return true;
    }
    return false;
}

static unsigned test_baseline(const struct agi_planes *planes, const struct agi_object *object)
{
    const uint8_t *row = &planes->priority[object->y * AGI_WIDTH + object->x];
    unsigned collisions = AGI_COLLISION_WATER;
    for (int i = 0; i < object->width; i++) {
        if (row[i] == WALL)
            return collisions | AGI_COLLISION_WALL;
        if (row[i] != WATER)
            collisions &= ~(unsigned)AGI_COLLISION_WATER;
        if (row[i] == BARRIER && !(object->flags & AGI_IGNORES_BLOCKS))
            return collisions | AGI_COLLISION_BARRIER;
        if (row[i] == SIGNAL)
            collisions |= AGI_COLLISION_SIGNAL;
    }
    const bool is_wrong_terrain =
        object->flags & (collisions & AGI_COLLISION_WATER ? AGI_REQUIRES_LAND : AGI_REQUIRES_WATER);
    return is_wrong_terrain ? collisions | AGI_COLLISION_TERRAIN : collisions;
}

static bool is_above_horizon(const struct agi_state *state, const struct agi_object *object)
{
    return !(object->flags & AGI_IGNORES_HORIZON) && object->y <= state->horizon;
}

static unsigned get_crossed_edges(const struct agi_state *state, const struct agi_object *object)
{
    const unsigned side = object->x < 0                           ? AGI_COLLISION_LEFT
                          : object->x + object->width > AGI_WIDTH ? AGI_COLLISION_RIGHT
                                                                  : 0;
    if (object->y < MAX(object->height - 1, 0))
        return side | AGI_COLLISION_TOP;
    if (object->y >= AGI_HEIGHT)
        return side | AGI_COLLISION_BOTTOM;
    return is_above_horizon(state, object) ? side | AGI_COLLISION_HORIZON : side;
}

unsigned agi_clamp_position(const struct agi_state *state, struct agi_object *object)
{
    const unsigned collisions = get_crossed_edges(state, object);
    object->x = (int16_t)CLAMP(object->x, 0, AGI_WIDTH - object->width);
    if (collisions & AGI_COLLISION_HORIZON)
        object->y = (int16_t)(state->horizon + 1);
    object->y = (int16_t)CLAMP(object->y, MAX(object->height - 1, 0), AGI_HEIGHT - 1);
    return collisions;
}

unsigned agi_test_collision(struct agi_interpreter *interpreter, struct agi_object *object,
                            const struct agi_planes *planes)
{
    struct agi_state *state = &interpreter->state;
    if (collides_with_any_object(state, object))
        return AGI_COLLISION_OBJECT;
    if (!(object->flags & AGI_FIXED_PRIORITY))
        object->priority = (uint8_t)priority_from_row(object->y, state->priority_base);
    const unsigned collisions = object->priority == PRIORITY_MAX ? 0 : test_baseline(planes, object);
    object->collisions =
        (uint16_t)((object->collisions & ~AGI_COLLISION_NON_BLOCKING) | (collisions & AGI_COLLISION_NON_BLOCKING));
    if (object == &state->objects[AGI_EGO]) {
        state->flags[F_EGO_ON_WATER] = collisions & AGI_COLLISION_WATER;
        state->flags[F_EGO_ON_SIGNAL] = collisions & AGI_COLLISION_SIGNAL;
    }
    return collisions & ~(unsigned)AGI_COLLISION_NON_BLOCKING;
}

static unsigned test_position(struct agi_interpreter *interpreter, struct agi_object *object,
                              const struct agi_planes *planes)
{
    const unsigned edges = get_crossed_edges(&interpreter->state, object);
    interpreter->instruction_cost += edges ? 1 : 1 + (interpreter->state.object_count + object->width) / 4;
    return edges ? edges : agi_test_collision(interpreter, object, planes);
}

/* Searches west 1, south 1, east 2, north 2 and so on, until the segments span the entire
 * screen. */
static bool search_in_spiral(struct agi_interpreter *interpreter, struct agi_object *object,
                             const struct agi_planes *planes)
{
    enum { MAX_SEGMENTS = 4 * AGI_ID_COUNT };
    static const struct point DIRECTIONS[] = {{-1, 0}, {0, 1}, {1, 0}, {0, -1}};
    for (int segment = 0; segment < MAX_SEGMENTS && !agi_check_cycle_budget(interpreter); segment++)
        for (int i = 0; i <= segment / 2; i++) {
            object->x = (int16_t)(object->x + DIRECTIONS[segment % 4].x);
            object->y = (int16_t)(object->y + DIRECTIONS[segment % 4].y);
            if (!test_position(interpreter, object, planes))
                return true;
        }
    return false;
}

static void record_correction(struct agi_object *object, struct agi_position_correction correction)
{
    if (correction.collisions)
        object->correction = correction;
    object->collisions |= correction.collisions;
}

void agi_find_valid_position(struct agi_interpreter *interpreter, struct agi_object *object,
                             const struct agi_planes *planes)
{
    struct agi_position_correction correction = {object->x, object->y, 0};
    if (is_above_horizon(&interpreter->state, object)) {
        object->y = (int16_t)(interpreter->state.horizon + 1);
        correction.collisions = AGI_COLLISION_HORIZON;
    }
    const unsigned collisions = test_position(interpreter, object, planes);
    correction.collisions |= collisions;
    record_correction(object, correction);
    if (!collisions || search_in_spiral(interpreter, object, planes))
        return;
    object->x = correction.x;
    object->y = correction.y;
    error_set(agi_get_error_slot(interpreter),
              "o%d has no valid position on the screen, and Sierra's interpreter would search forever",
              agi_get_object_number(interpreter, object));
}

void agi_set_loop_and_cel(struct agi_interpreter *interpreter, struct agi_object *object, int loop, int cel)
{
    const struct agi_view *view = interpreter->views[object->view];
    object->loop = (uint8_t)(loop < view->loop_count ? loop : 0);
    object->cel = (uint8_t)(cel < view->loops[object->loop].cel_count ? cel : 0);
    const struct agi_cel *selected_cel = &view->loops[object->loop].cels[object->cel];
    struct agi_position_correction correction = {object->x, object->y, 0};
    object->width = (uint8_t)selected_cel->width;
    object->height = (uint8_t)selected_cel->height;
    if (object->x + object->width > AGI_WIDTH) {
        object->x = (int16_t)(AGI_WIDTH - object->width);
        correction.collisions |= AGI_COLLISION_RIGHT;
    }
    if (object->y < object->height - 1) {
        object->y = (int16_t)(object->height - 1);
        if (is_above_horizon(&interpreter->state, object))
            object->y = (int16_t)(interpreter->state.horizon + 1);
        correction.collisions |= AGI_COLLISION_TOP;
    }
    if (correction.collisions)
        object->flags |= AGI_REPOSITIONED;
    if (object->flags & AGI_DRAWN)
        record_correction(object, correction);
}
