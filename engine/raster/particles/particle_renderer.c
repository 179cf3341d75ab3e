/* Particles are not simulated frame by frame. A set has a fixed number of slots, each reused by a
 * new particle at regular intervals, and a particle's position is computed from its age. */
#include "engine/raster/particles/particle_renderer.h"

#include "engine/raster/blit.h"
#include "engine/raster/noise.h"
#include "engine/raster/particles/generator.h"

#include <glib.h>
#include <math.h>

enum {
    AXIS_COUNT = 3,
    MAX_AGE_TICKS = 1 << 12,      /* after which even a particle with an infinite lifespan is replaced */
    MAX_PAINTED_PIXELS = 1 << 24, /* after which a set's remaining particles are skipped */
    /* Particles sampled to estimate how long they stay in bounds. */
    LIFETIME_SAMPLE_COUNT = 16,
};

struct particle {
    uint64_t rng_state;
    double age, lifespan;
    struct generator_value position, velocity, friction;
};

static double sample_number(const struct generator *generator, struct particle *particle)
{
    return generator_sample_value(generator, &particle->rng_state).components[0];
}

static struct particle spawn_particle(const struct particles *set, uint64_t rng_state)
{
    struct particle particle = {.rng_state = rng_state};
    particle.lifespan = sample_number(&set->lifespan, &particle);
    particle.position = generator_sample_value(&set->position, &particle.rng_state);
    particle.velocity = generator_sample_value(&set->velocity, &particle.rng_state);
    particle.friction = generator_sample_value(&set->friction, &particle.rng_state);
    return particle;
}

/* In each tick the velocity gains `acceleration` and is reduced by friction, and is then added to
 * the position. */
static void integrate_axis(struct particle *particle, int axis, double acceleration, double ticks)
{
    double *position = &particle->position.components[axis], *velocity = &particle->velocity.components[axis];
    const double friction = CLAMP(particle->friction.components[axis], 0, 1), retention = 1 - friction;
    if (friction < 1e-6) {
        *position += ticks * (*velocity + acceleration * (ticks + 1) / 2);
        *velocity += acceleration * ticks;
        return;
    }
    const double terminal_velocity = acceleration * retention / friction, decay = pow(retention, ticks);
    *position += terminal_velocity * ticks + (*velocity - terminal_velocity) * retention * (1 - decay) / friction;
    *velocity = terminal_velocity + (*velocity - terminal_velocity) * decay;
}

static bool is_in_bounds(const struct particles *set, const struct particle *particle)
{
    const struct generator_value low = generator_get_midpoint(&set->bound1),
                                 high = generator_get_midpoint(&set->bound2);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (particle->position.components[axis] < MIN(low.components[axis], high.components[axis]) ||
            particle->position.components[axis] > MAX(low.components[axis], high.components[axis]))
            return false;
    return true;
}

/* Advances `particle` to `age` in intervals of increasing length, each with one drift sample that
 * represents all of its ticks. Returns false if the particle leaves the bounds. */
static bool advance_particle(const struct particles *set, struct particle *particle, double age)
{
    const struct generator_value gravity = generator_get_midpoint(&set->gravity);
    const struct generator_value mean_drift = generator_get_midpoint(&set->drift);
    uint64_t rng_state = noise_mix_key(particle->rng_state, 1);
    while (particle->age < age && is_in_bounds(set, particle)) {
        const double interval_ticks = 1 + floor(particle->age / 2);
        const double ticks = MIN(interval_ticks, age - particle->age);
        const struct generator_value drift = generator_sample_value(&set->drift, &rng_state);
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            integrate_axis(particle, axis,
                           gravity.components[axis] + mean_drift.components[axis] +
                               (drift.components[axis] - mean_drift.components[axis]) / sqrt(interval_ticks),
                           ticks);
        particle->age = ticks < interval_ticks ? age : particle->age + ticks;
    }
    return is_in_bounds(set, particle);
}

/* Returns how long a slot must be reserved for one particle. */
static double estimate_max_lifetime(const struct particles *set, uint32_t seed)
{
    const double lifespan = MAX(set->lifespan.low[0], set->lifespan.high[0]);
    const double max_age = lifespan > 0 ? MIN(lifespan, MAX_AGE_TICKS) : MAX_AGE_TICKS;
    double max_lifetime = 1;
    for (uint64_t i = 0; i < LIFETIME_SAMPLE_COUNT; i++) {
        struct particle particle = spawn_particle(set, noise_mix_key(seed, i));
        advance_particle(set, &particle, max_age);
        max_lifetime = MAX(max_lifetime, particle.age);
    }
    return max_lifetime;
}

static uint32_t compute_color(const struct particles *set, struct particle *particle)
{
    const struct generator_value sampled = generator_sample_value(&set->color, &particle->rng_state);
    const double gradient_position =
        sampled.components[0] + particle->age * sample_number(&set->color_change, particle);
    uint32_t color = set->gradient ? gradient_get_color(set->gradient, gradient_position) : COLOR_WHITE;
    if (set->color.component_count == G_N_ELEMENTS(sampled.components))
        color = generator_value_to_color(sampled);
    const double fadein = sample_number(&set->fadein, particle);
    const double fade = sample_number(&set->fade, particle);
    double opacity = fadein > particle->age ? particle->age / fadein : 1;
    if (particle->lifespan > 0 && fade > particle->lifespan - particle->age)
        opacity *= (particle->lifespan - particle->age) / fade;
    return (color & ~COLOR_BLACK) | (uint32_t)lround(color_get_alpha(color) * opacity) << 24;
}

/* Returns the transform from `cel` to the canvas. A particle that is neither rotated nor scaled is
 * aligned to integer pixels. */
static struct affine compute_transform(const struct particles *set, struct particle *particle, const struct cel *cel)
{
    const struct affine *t = set->transform ? set->transform : &AFFINE_IDENTITY;
    const double *position = particle->position.components, age = particle->age;
    const double x = set->width / 2.0 + (t->a * position[0] + t->b * position[1] + t->c);
    const double y = set->height / 2.0 - (t->d * position[0] + t->e * position[1] + t->f);
    const struct generator_value scale = generator_sample_value(&set->scale, &particle->rng_state);
    const struct generator_value grow = generator_sample_value(&set->grow, &particle->rng_state);
    const double rotation = sample_number(&set->rotation, particle);
    const double angle = (rotation + age * sample_number(&set->spin, particle)) * G_PI / 180;
    const double scale_x = scale.components[0] + age * grow.components[0],
                 scale_y = scale.components[1] + age * grow.components[1];
    if (!set->icon || (angle == 0 && scale_x == 1 && scale_y == 1))
        return (struct affine){1, 0, round(x - cel->width / 2.0), 0, 1, round(y - cel->height / 2.0)};
    const struct affine centered = {1, 0, -cel->width / 2.0, 0, 1, -cel->height / 2.0};
    return affine_multiply(&centered, &(struct affine){scale_x * cos(angle), -scale_y * sin(angle), x,
                                                       scale_x * sin(angle), scale_y * cos(angle), y});
}

/* Returns the number of pixels that may have been modified. */
static int64_t draw_particle(const struct particles *set, struct particle *particle, const struct cel *default_cel,
                             struct surface *canvas)
{
    const struct cel *cel = default_cel;
    if (set->icon) {
        const struct icon_state *state = icon_find_state(set->icon, set->icon_state, false);
        cel = state ? icon_get_cel(set->icon, state, DIR_SOUTH, icon_state_get_frame(state, particle->age)) : nullptr;
    }
    if (!cel)
        return 0;
    const struct affine transform = compute_transform(set, particle, cel);
    struct affine inverse;
    const struct rect box = rect_intersect(affine_transform_bounds(&transform, cel->alpha_bounds), canvas->box);
    if (rect_is_empty(box) || !affine_invert(&transform, &inverse))
        return 0;
    blit_draw(&(struct blit){.cel = cel, .transform.affine = &transform, .tint.multiply = compute_color(set, particle)},
              canvas);
    return rect_get_area(box);
}

/* Spawns are numbered, and occur at the requested rate, limited by the rate at which slots become
 * free. */
static void draw_particles(const struct particles *set, uint32_t seed, double time_ds, const struct cel *default_cel,
                           struct surface *canvas)
{
    const double lifetime = estimate_max_lifetime(set, seed);
    const double interval = MAX(1.0 / set->spawning, lifetime / set->count);
    const double newest_index = floor(time_ds / interval);
    int64_t painted_pixels = 0;
    for (int index_offset = set->count - 1; index_offset >= 0 && painted_pixels < MAX_PAINTED_PIXELS; index_offset--) {
        const double spawn_index = newest_index - index_offset, age = MAX(time_ds - spawn_index * interval, 0);
        struct particle particle = spawn_particle(set, noise_mix_key(seed, (uint64_t)(int64_t)spawn_index));
        if (age < (particle.lifespan > 0 ? MIN(particle.lifespan, MAX_AGE_TICKS) : MAX_AGE_TICKS) &&
            advance_particle(set, &particle, age))
            painted_pixels += draw_particle(set, &particle, default_cel, canvas);
    }
}

const struct cel *particles_render_cel(struct arena *arena, const struct particles *particles, uint32_t seed,
                                       double time_ds)
{
    const size_t area = (size_t)particles->width * (size_t)particles->height;
    struct surface canvas = {rect_from_size(0, 0, particles->width, particles->height), (size_t)particles->width,
                             arena_alloc(arena, area * sizeof(uint32_t))};
    if (particles->count > 0 && particles->spawning > 0)
        draw_particles(particles, seed, time_ds, cel_create(arena, &(uint32_t){COLOR_WHITE}, 1, 1, 1), &canvas);
    for (size_t i = 0; i < area; i++)
        if (canvas.pixels[i])
            canvas.pixels[i] = color_unpremultiply(canvas.pixels[i]);
    return cel_create_borrowed(arena, canvas.pixels, particles->width, particles->height);
}
