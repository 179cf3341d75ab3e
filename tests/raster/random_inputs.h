/* Seeded random images and blits for the raster tests, and functions that compare their output. */
#pragma once

#include "engine/image/cel.h"
#include "engine/raster/kernels.h"

#include <glib.h>

enum alpha_mode { ALPHA_MODE_OPAQUE, ALPHA_MODE_BINARY, ALPHA_MODE_ANY, ALPHA_MODE_COUNT };

/* Owns every object that is generated from it. */
struct random_inputs {
    GRand *random;
    struct arena *arena;
};

struct random_inputs random_inputs_create(uint32_t seed);
void random_inputs_destroy(struct random_inputs *inputs);

/* Returns an integer from `min` to `max`, inclusive. */
int generate_int(struct random_inputs *inputs, int min, int max);
struct rect generate_rect(struct random_inputs *inputs, int max_offset, int max_size);
/* Unless `alpha_mode` is opaque, the cel may have a transparent border. Transparent pixels have
 * nonzero RGB. */
const struct cel *generate_cel(struct random_inputs *inputs, int width, int height, enum alpha_mode alpha_mode);
struct surface generate_surface(struct random_inputs *inputs, struct rect box, enum alpha_mode alpha_mode);
struct surface allocate_test_surface(struct random_inputs *inputs, struct rect box);
struct surface copy_test_surface(struct random_inputs *inputs, const struct surface *surface);
/* Returns a blit with a random source, tint and blend mode, and a small offset. */
struct blit generate_blit(struct random_inputs *inputs);
/* Like generate_blit, but with a random transform and sampling mode. */
struct blit generate_transformed_blit(struct random_inputs *inputs);

struct blit make_default_blit(const struct cel *cel);

/* Returns the null-terminated array of the kernel sets that this CPU supports. */
const struct kernels *const *get_supported_kernels(void);

/* Returns the maximum difference in any channel over the intersection of `a` and `b`. */
int get_max_channel_difference(const struct surface *a, const struct surface *b);
