/* Samples values from particle generators and gradients. */
#pragma once

#include "engine/world/particles.h"

/* A number, a vector or a color, in the same layout as a generator's endpoints. */
struct generator_value {
    double components[4];
};

/* Returns a random value of `generator`, and advances `rng_state`. */
struct generator_value generator_sample_value(const struct generator *generator, uint64_t *rng_state);
/* Returns the midpoint of the range of `generator`. */
struct generator_value generator_get_midpoint(const struct generator *generator);

/* Both functions return a color with straight alpha. */
uint32_t generator_value_to_color(struct generator_value value);
uint32_t gradient_get_color(const struct gradient *gradient, double position);
