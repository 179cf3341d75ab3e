#include "engine/world/animation/easing.h"
#include "tests/support/harness.h"

#include <math.h>

TEST(easing_curves_match_known_values)
{
    static const struct {
        int easing;
        double fraction, value;
    } points[] = {
        {LINEAR_EASING | EASE_IN, 0.3, 0.3},
        {SINE_EASING, 0.25, 0.146447},
        {SINE_EASING | EASE_OUT, 0.5, 0.707107},
        {CIRCULAR_EASING | EASE_IN, 0.6, 0.2},
        {CUBIC_EASING, 0.75, 0.9375},
        {QUAD_EASING | EASE_IN, 0.5, 0.25},
        {BOUNCE_EASING, 0.2, 0.3025},
        {BOUNCE_EASING, 0.5, 0.765625},
        {BOUNCE_EASING, 0.8, 0.94},
        {BOUNCE_EASING, 0.96, 0.9846},
        {ELASTIC_EASING, 0.15, 1.353553},
        {BACK_EASING | EASE_OUT, 0.5, 1.087697},
        {BACK_EASING, 0.25, -0.099682},
        {JUMP_EASING, 0.99, 0},
        {JUMP_EASING | EASE_IN, 0.01, 1},
        {JUMP_EASING | EASE_IN | EASE_OUT, 0.5, 0},
        {JUMP_EASING | EASE_IN | EASE_OUT, 0.51, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
        CHECK_INT(lround(1e5 * easing_apply(points[i].easing, points[i].fraction)), lround(1e5 * points[i].value));
}

TEST(easing_curves_start_at_zero_and_end_at_one)
{
    for (int curve = LINEAR_EASING; curve <= JUMP_EASING; curve++)
        for (int ease_flags = 0; ease_flags <= (EASE_IN | EASE_OUT); ease_flags += EASE_IN) {
            CHECK_FLOAT(easing_apply(curve | ease_flags, 0), 0);
            CHECK_FLOAT(easing_apply(curve | ease_flags, 1), 1);
        }
}
