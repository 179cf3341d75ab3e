#include "engine/raster/particles/generator.h"

#include "engine/dm/library/formulas.h"
#include "engine/raster/noise.h"

#include <glib.h>
#include <math.h>

static const int channel_shifts[4] = {16, 8, 0, 24};

static double random_unit(uint64_t *rng_state)
{
    *rng_state = noise_mix_key(*rng_state, 0);
    return noise_to_unit_interval(*rng_state);
}

static double compute_signed_power(double number, double power)
{
    return copysign(pow(fabs(number), power), number);
}

static double sample_range(double low, double high, enum distribution distribution, uint64_t *rng_state)
{
    double fraction = random_unit(rng_state);
    for (int i = 2; distribution == NORMAL_RAND && i <= 3; i++)
        fraction += (random_unit(rng_state) - fraction) / i;
    if (distribution != LINEAR_RAND && distribution != SQUARE_RAND)
        return low + (high - low) * fraction;
    /* The probability density is proportional to the number's magnitude, or to its square. */
    const double power = distribution == LINEAR_RAND ? 2 : 3, first = compute_signed_power(low, power);
    return compute_signed_power(first + (compute_signed_power(high, power) - first) * fraction, 1 / power);
}

/* Returns a random point on the unit circle, sphere, square or cube. */
static struct generator_value sample_direction(enum generator_shape shape, uint64_t *rng_state)
{
    if (shape == GENERATOR_CIRCLE || shape == GENERATOR_SPHERE) {
        const double angle = 2 * G_PI * random_unit(rng_state);
        const double z = shape == GENERATOR_SPHERE ? 2 * random_unit(rng_state) - 1 : 0, xy_radius = sqrt(1 - z * z);
        return (struct generator_value){{xy_radius * cos(angle), xy_radius * sin(angle), z}};
    }
    const int axis_count = shape == GENERATOR_CUBE ? 3 : 2, face = (int)(random_unit(rng_state) * 2 * axis_count);
    struct generator_value point = {};
    for (int i = 0; i < axis_count; i++)
        point.components[i] = i == face / 2 ? face % 2 * 2 - 1 : 2 * random_unit(rng_state) - 1;
    return point;
}

struct generator_value generator_sample_value(const struct generator *generator, uint64_t *rng_state)
{
    const enum generator_shape shape = generator->shape;
    const float *low = generator->low, *high = generator->high;
    if (shape == GENERATOR_FIXED)
        return generator_get_midpoint(generator);
    const bool is_radial = shape >= GENERATOR_CIRCLE, is_number = is_radial || shape == GENERATOR_NUM;
    const double random_value =
        sample_range(is_number ? low[0] : 0, is_number ? high[0] : 1, generator->distribution, rng_state);
    struct generator_value value =
        is_radial ? sample_direction(shape, rng_state) : (struct generator_value){{1, 1, 1, 1}};
    for (int i = 0; i < 4; i++) {
        if (is_number)
            value.components[i] *= random_value;
        else if (shape == GENERATOR_BOX)
            value.components[i] = sample_range(low[i], high[i], generator->distribution, rng_state);
        else
            value.components[i] = low[i] + (high[i] - low[i]) * random_value;
    }
    return value;
}

struct generator_value generator_get_midpoint(const struct generator *generator)
{
    const float *other = generator->shape == GENERATOR_FIXED ? generator->low : generator->high;
    struct generator_value midpoint = {};
    for (int i = 0; i < 4 && generator->shape < GENERATOR_CIRCLE; i++)
        midpoint.components[i] = (generator->low[i] + other[i]) / 2.0;
    return midpoint;
}

uint32_t generator_value_to_color(struct generator_value value)
{
    uint32_t color = 0;
    for (int i = 0; i < 4; i++)
        color |= (uint32_t)lround(CLAMP(value.components[i], 0, 255)) << channel_shifts[i];
    return color;
}

static struct generator_value convert_color(enum dm_color_space space, uint32_t color)
{
    struct generator_value value;
    for (int i = 0; i < 4; i++)
        value.components[i] = color >> channel_shifts[i] & 0xff;
    dm_convert_from_rgb(space, value.components);
    return value;
}

/* A hue takes the shorter arc, and increases between opposite hues. A gray has the other color's
 * hue. */
static uint32_t interpolate_colors(enum dm_color_space space, uint32_t first, uint32_t second, double fraction)
{
    struct generator_value from = convert_color(space, first), to = convert_color(space, second);
    if (space != DM_COLOR_SPACE_RGB) {
        if (from.components[1] == 0)
            from.components[0] = to.components[0];
        const double difference = to.components[1] == 0 ? 0 : fmod(to.components[0] - from.components[0] + 360, 360);
        to.components[0] = from.components[0] + (difference > 180 ? difference - 360 : difference);
    }
    for (int i = 0; i < 4; i++)
        from.components[i] = from.components[i] * (1 - fraction) + to.components[i] * fraction;
    if (space != DM_COLOR_SPACE_RGB)
        from.components[0] = fmod(from.components[0] + 360, 360);
    dm_convert_to_rgb(space, from.components);
    return generator_value_to_color(from);
}

uint32_t gradient_get_color(const struct gradient *gradient, double position)
{
    const struct gradient_stop *stop = gradient->stops, *last = stop + gradient->count - 1;
    const double span = last->position - stop->position;
    if (gradient->is_looping && span > 0)
        position -= span * floor((position - stop->position) / span);
    while (stop < last && stop[1].position <= position)
        stop++;
    if (stop == last || position <= stop->position)
        return stop->color;
    const double fraction = (position - stop->position) / (stop[1].position - stop->position);
    return interpolate_colors((enum dm_color_space)gradient->space, stop->color, stop[1].color, fraction);
}
