#include "engine/sim/axis_motion.h"

#include <glib.h>
#include <stdlib.h>

/* A box that has just wrapped is entirely outside the opposite edge, so a box that moves inward
 * does not wrap. Otherwise a slow atom would oscillate between the edges. */
static int get_wrap_distance(struct interval window, struct interval box, fixed velocity)
{
    const int period = (window.max - window.min) + (box.max - box.min);
    if (box.min >= window.max && velocity >= 0)
        return -period;
    return box.max <= window.min && velocity <= 0 ? period : 0;
}

int axis_apply_attention(enum attention_action attention, struct interval window, struct interval box, fixed *velocity)
{
    if (attention == ATTENTION_WRAP)
        return get_wrap_distance(window, box, *velocity);
    const bool is_moving_outward = *velocity < 0 ? box.min < window.min : box.max > window.max;
    if (is_moving_outward)
        *velocity = attention == ATTENTION_BOUNCE ? -*velocity : 0;
    return 0;
}

static bool axis_state_equal(struct axis_state a, struct axis_state b)
{
    return a.position == b.position && a.velocity == b.velocity;
}

/* Returns false if the step kills the atom. */
static bool step_axis(const struct axis_rules *rules, struct axis_state *state)
{
    state->position = fixed_add(state->position, state->velocity);
    state->velocity = fixed_add(state->velocity, rules->gravity);
    const int position = fixed_floor_to_int(state->position);
    const struct interval box = {position + rules->box.min, position + rules->box.max};
    const int distance = rules->attention == ATTENTION_NONE
                             ? 0
                             : axis_apply_attention(rules->attention, rules->game_window, box, &state->velocity);
    state->position = fixed_saturate(state->position + (int64_t)distance * FIXED_ONE);
    return !rules->uses_kill_window ||
           MAX(box.min + distance, rules->kill_window.min) < MIN(box.max + distance, rules->kill_window.max);
}

/* Returns `state` after `frame_count` frames without a collision, in which the velocity must not saturate. */
static struct axis_state extrapolate_state(const struct axis_rules *rules, struct axis_state state, int64_t frame_count)
{
    const int64_t distance = frame_count * state.velocity + frame_count * rules->gravity * (frame_count - 1) / 2;
    return (struct axis_state){fixed_saturate(state.position + distance),
                               (fixed)(state.velocity + frame_count * rules->gravity)};
}

/* Returns whether step number `step` from `start` is like the first: in the same direction, and without a collision.
 * If the first step is free, the free steps are consecutive. */
static bool is_step_free(const struct axis_rules *rules, struct axis_state start, int64_t step)
{
    const int64_t velocity = start.velocity + step * rules->gravity;
    if (llabs(velocity) > INT32_MAX || (start.velocity > 0 ? velocity <= 0 : velocity >= 0) || start.velocity == 0)
        return false;
    struct axis_state state = extrapolate_state(rules, start, step - 1);
    return step_axis(rules, &state) && axis_state_equal(state, extrapolate_state(rules, start, step));
}

/* An exponential search, and then a binary search. */
static int count_free_steps(const struct axis_rules *rules, struct axis_state start, int max_count)
{
    int64_t count = 0, stride = 1;
    for (; count + stride <= max_count && is_step_free(rules, start, count + stride); stride *= 2)
        count += stride;
    for (stride /= 2; stride > 0; stride /= 2)
        if (count + stride <= max_count && is_step_free(rules, start, count + stride))
            count += stride;
    return (int)count;
}

/* Wrapping at a constant velocity is modular arithmetic, although its cycle may be very long. Returns false if `state`
 * does not move that way. */
static bool advance_wrapping(const struct axis_rules *rules, struct axis_state *state, int frame_count)
{
    /* The box wraps when it has moved entirely past the edge ahead of it. */
    const int64_t min = (int64_t)(rules->game_window.min - rules->box.max + (state->velocity < 0)) * FIXED_ONE;
    const int64_t period =
        (int64_t)(rules->game_window.max - rules->game_window.min + rules->box.max - rules->box.min) * FIXED_ONE;
    const int64_t offset = state->position - min;
    if (rules->attention != ATTENTION_WRAP || rules->gravity != 0 || rules->uses_kill_window || offset < 0 ||
        offset >= period || llabs(state->velocity) > period || llabs(min) + 2 * period > INT32_MAX)
        return false;
    state->position = (fixed)(min + ((offset + (int64_t)frame_count * state->velocity) % period + period) % period);
    return true;
}

int axis_advance_frames(const struct axis_rules *rules, struct axis_state *state, int frame_count, int max_collisions)
{
    /* Brent's cycle detection, over the states after each collision. */
    struct axis_state saved_state = *state;
    int frame = 0, saved_frame = 0;
    for (int collision = 1; collision <= max_collisions; collision++) {
        if (advance_wrapping(rules, state, frame_count - frame))
            return frame_count;
        const int free_count = count_free_steps(rules, *state, frame_count - frame);
        struct axis_state next = *state = extrapolate_state(rules, *state, free_count);
        frame += free_count;
        if (frame == frame_count || !step_axis(rules, &next))
            break;
        *state = next;
        frame++;
        if (axis_state_equal(next, saved_state))
            frame = frame_count - (frame_count - frame) % (frame - saved_frame);
        if ((collision & (collision - 1)) == 0 || axis_state_equal(next, saved_state)) {
            saved_state = next;
            saved_frame = frame;
        }
    }
    return frame;
}
