/* Evaluates animations, and constructs them; a new one starts from the evaluated running one. */
#include "engine/world/animation/animation_private.h"

#include "engine/world/animation/animation_interpolate.h"
#include "engine/world/particles.h"
#include "engine/world/vars/value_parser.h"

#include <math.h>
#include <string.h>

/* Returns the time at which `track` ends, or INFINITY if it loops forever. */
static double get_track_end_time(const struct animation_track *track)
{
    if (track->period_ds <= 0)
        return track->start_ds;
    return track->loop_count == LOOP_FOREVER ? INFINITY : track->start_ds + track->period_ds * track->loop_count;
}

enum interpolation_mode {
    INTERPOLATE_FLOAT,
    INTERPOLATE_INTEGER,
    INTERPOLATE_COLOR,
    INTERPOLATE_TRANSFORM,
    INTERPOLATE_FILTERS,
    INTERPOLATE_STEP
};

struct animated_var {
    enum var var;
    enum interpolation_mode mode;
    size_t offset, size;
    double min, max;
};

#define FIELD(name) offsetof(struct appearance, name), sizeof(((struct appearance *)nullptr)->name)
#define POINTER(name) offsetof(struct appearance, name), sizeof(void *)

static const struct animated_var animated_vars[] = {
    {VAR_ALPHA, INTERPOLATE_INTEGER, FIELD(alpha), 0, 255},
    {VAR_LUMINOSITY, INTERPOLATE_INTEGER, FIELD(luminosity), 0, INT8_MAX},
    {VAR_INFRA_LUMINOSITY, INTERPOLATE_INTEGER, FIELD(infra_luminosity), 0, INT8_MAX},
    {VAR_LAYER, INTERPOLATE_FLOAT, FIELD(layer), -G_MAXFLOAT, G_MAXFLOAT},
    {VAR_GLIDE_SIZE, INTERPOLATE_FLOAT, FIELD(glide_size), -MAX_DIMENSION, MAX_DIMENSION},
    {VAR_PIXEL_X, INTERPOLATE_FLOAT, FIELD(pixel_x), -MAX_DIMENSION, MAX_DIMENSION},
    {VAR_PIXEL_Y, INTERPOLATE_FLOAT, FIELD(pixel_y), -MAX_DIMENSION, MAX_DIMENSION},
    {VAR_PIXEL_W, INTERPOLATE_FLOAT, FIELD(pixel_w), -MAX_DIMENSION, MAX_DIMENSION},
    {VAR_PIXEL_Z, INTERPOLATE_FLOAT, FIELD(pixel_z), -MAX_DIMENSION, MAX_DIMENSION},
    {VAR_ROTATION, INTERPOLATE_FLOAT, FIELD(rotation), -MAX_DIMENSION, MAX_DIMENSION},
    {VAR_MAPTEXT_X, INTERPOLATE_INTEGER, FIELD(maptext_x), -MAX_DIMENSION, MAX_DIMENSION},
    {VAR_MAPTEXT_Y, INTERPOLATE_INTEGER, FIELD(maptext_y), -MAX_DIMENSION, MAX_DIMENSION},
    {VAR_MAPTEXT_WIDTH, INTERPOLATE_INTEGER, FIELD(maptext_width), 0, MAX_CANVAS_SIZE},
    {VAR_MAPTEXT_HEIGHT, INTERPOLATE_INTEGER, FIELD(maptext_height), 0, MAX_CANVAS_SIZE},
    {VAR_COLOR, INTERPOLATE_COLOR, POINTER(color), 0, 0},
    {VAR_TRANSFORM, INTERPOLATE_TRANSFORM, POINTER(transform), 0, 0},
    {VAR_FILTERS, INTERPOLATE_FILTERS, POINTER(filters), 0, 0},
    {VAR_DIR, INTERPOLATE_STEP, FIELD(dir), 0, 0},
    {VAR_CARDINAL_DIR, INTERPOLATE_STEP, FIELD(cardinal_dir), 0, 0},
    {VAR_ICON, INTERPOLATE_STEP, POINTER(icon), 0, 0},
    {VAR_ICON_STATE, INTERPOLATE_STEP, POINTER(icon_state), 0, 0},
    {VAR_MAPTEXT, INTERPOLATE_STEP, POINTER(maptext), 0, 0},
    {VAR_RECT, INTERPOLATE_STEP, POINTER(rect), 0, 0},
    {VAR_INVISIBILITY, INTERPOLATE_STEP, FIELD(invisibility), 0, 0},
};

static const void *get_field(const struct appearance *appearance, const struct animated_var *descriptor)
{
    return (const char *)appearance + descriptor->offset;
}

static const struct animated_var *find_animated_var(enum var var)
{
    for (size_t i = 0; i < G_N_ELEMENTS(animated_vars); i++)
        if (animated_vars[i].var == var)
            return &animated_vars[i];
    return nullptr;
}

bool animation_supports_var(enum var var)
{
    return find_animated_var(var) != nullptr;
}

static double load_number(const struct appearance *appearance, const struct animated_var *descriptor)
{
    if (descriptor->mode == INTERPOLATE_FLOAT)
        return *(const float *)get_field(appearance, descriptor);
    return *(const int32_t *)get_field(appearance, descriptor);
}

static void store_number(struct appearance *appearance, const struct animated_var *descriptor, double number)
{
    void *field = (char *)appearance + descriptor->offset;
    const double clamped = fmax(descriptor->min, fmin(number, descriptor->max));
    if (descriptor->mode == INTERPOLATE_FLOAT)
        *(float *)field = (float)clamped;
    else
        *(int32_t *)field = (int32_t)lround(clamped);
}

/* Every loop after the first starts from the last step's appearance. */
static struct interpolation_state get_interpolation_state(const struct animation_track *track, double time_ds)
{
    const struct appearance *last = track->steps[track->step_count - 1].to;
    const double elapsed = time_ds - track->start_ds;
    if (elapsed < 0)
        return (struct interpolation_state){track->from, track->from, last, 0, true, COLORSPACE_RGB};
    const struct appearance *from = elapsed < track->period_ds ? track->from : last;
    const struct animation_step *step = track->steps;
    double remaining = fmod(elapsed, track->period_ds);
    for (; step + 1 < track->steps + track->step_count && remaining >= step->duration_ds; step++) {
        remaining -= step->duration_ds;
        from = step->to;
    }
    const double fraction = step->duration_ds > 0 ? remaining / step->duration_ds : 1;
    return (struct interpolation_state){from,
                                        step->to,
                                        last,
                                        easing_apply(step->easing, fraction),
                                        step->flags & ANIMATION_LINEAR_TRANSFORM,
                                        (step->flags & STEP_SPACE_MASK) >> STEP_SPACE_SHIFT};
}

/* `stepped_vars` are the non-interpolated vars that a newer track has already set. */
static void evaluate_track(const struct animation_track *track, double time_ds, struct var_set *stepped_vars,
                           struct animated_appearance *storage)
{
    const struct interpolation_state state = get_interpolation_state(track, time_ds);
    for (size_t i = 0; i < G_N_ELEMENTS(animated_vars); i++) {
        const struct animated_var *descriptor = &animated_vars[i];
        if (!var_set_contains(&track->vars, descriptor->var) || var_set_contains(stepped_vars, descriptor->var))
            continue;
        if (descriptor->mode == INTERPOLATE_COLOR) {
            animation_interpolate_color(&state, storage);
        } else if (descriptor->mode == INTERPOLATE_TRANSFORM) {
            animation_interpolate_transform(&state, storage);
        } else if (descriptor->mode == INTERPOLATE_FILTERS) {
            animation_interpolate_filters(&state, storage);
        } else if (descriptor->mode != INTERPOLATE_STEP) {
            store_number(&storage->appearance, descriptor,
                         animation_interpolate_number(load_number(state.from, descriptor),
                                                      load_number(state.to, descriptor),
                                                      load_number(state.last, descriptor),
                                                      load_number(&storage->appearance, descriptor), state.fraction));
        } else {
            memcpy((char *)&storage->appearance + descriptor->offset, get_field(state.to, descriptor),
                   descriptor->size);
            if (descriptor->var == VAR_ICON || descriptor->var == VAR_ICON_STATE)
                storage->appearance.state_start_ds = state.to->state_start_ds;
            if (time_ds >= track->start_ds)
                var_set_add(stepped_vars, descriptor->var);
        }
    }
}

static double map_slice_time(const struct animation_slice *slice, double time_ds)
{
    const double elapsed = time_ds - slice->start_ds;
    const bool is_finished = slice->length_ds <= 0 || (slice->loop_count != LOOP_FOREVER &&
                                                       elapsed >= (double)slice->length_ds * slice->loop_count);
    return slice->offset_ds + (is_finished ? slice->length_ds : fmod(elapsed, slice->length_ds));
}

/* Like animation_evaluate, but ignores the flick and always writes the result to `storage`. */
static void evaluate_tracks(const struct animation *animation, const struct appearance *appearance, double time_ds,
                            struct animated_appearance *storage)
{
    storage->appearance = *appearance;
    storage->appearance.animation = nullptr;
    if (!animation)
        return;
    const double track_time_ds = animation->is_sliced ? map_slice_time(&animation->slice, time_ds) : time_ds;
    struct var_set stepped_vars = {};
    for (uint32_t i = animation->track_count; i-- > 0;)
        if (get_track_end_time(animation->tracks[i]) > track_time_ds)
            evaluate_track(animation->tracks[i], track_time_ds, &stepped_vars, storage);
}

const struct flick *animation_get_flick(const struct animation *animation, double time_ds)
{
    const struct flick *flick = animation ? &animation->flick : nullptr;
    return flick && time_ds >= flick->start_ds && time_ds < flick->end_ds ? flick : nullptr;
}

const struct appearance *animation_evaluate(const struct appearance *appearance, double time_ds,
                                            struct animated_appearance *storage)
{
    if (animation_is_finished(appearance->animation, time_ds))
        return appearance;
    evaluate_tracks(appearance->animation, appearance, time_ds, storage);
    const struct flick *flick = animation_get_flick(appearance->animation, time_ds);
    if (flick) {
        storage->appearance.icon = flick->icon ? flick->icon : storage->appearance.icon;
        storage->appearance.icon_state = flick->state ? flick->state : storage->appearance.icon_state;
        storage->appearance.state_start_ds = (float)flick->start_ds;
    }
    return &storage->appearance;
}

bool animation_is_additive_var(enum var var)
{
    const struct animated_var *descriptor = find_animated_var(var);
    return descriptor && (descriptor->mode == INTERPOLATE_FLOAT || descriptor->mode == INTERPOLATE_INTEGER);
}

void animation_add_to_var(struct appearance *appearance, enum var var, double delta)
{
    const struct animated_var *descriptor = find_animated_var(var);
    store_number(appearance, descriptor, load_number(appearance, descriptor) + delta);
}

static size_t get_animation_size(size_t track_count)
{
    return sizeof(struct animation) + track_count * sizeof(struct animation_track *);
}

/* Returns a mutable copy of `running` with capacity for ANIMATION_MAX_TRACKS, without whatever has finished by
 * `time_ds`. A sliced animation retains all tracks, since a slice can replay any of them. */
static struct animation *copy_animation(const struct animation *running, double time_ds)
{
    struct animation *copy = g_malloc0(get_animation_size(ANIMATION_MAX_TRACKS));
    if (!running)
        return copy;
    *copy = (struct animation){running->flick.end_ds > time_ds ? running->flick : (struct flick){}, running->slice,
                               running->is_sliced, 0};
    for (uint32_t i = 0; i < running->track_count; i++)
        if (running->is_sliced || get_track_end_time(running->tracks[i]) > time_ds)
            copy->tracks[copy->track_count++] = running->tracks[i];
    return copy;
}

static const struct animation *intern_animation(struct intern_pool *pool, struct animation *animation)
{
    if (animation->track_count == 0 && animation->flick.end_ds == 0)
        return nullptr;
    animation->is_sliced &= animation->track_count > 0;
    if (!animation->is_sliced)
        animation->slice = (struct animation_slice){};
    return intern_bytes(pool, animation, get_animation_size(animation->track_count));
}

static size_t get_track_size(size_t step_count)
{
    return sizeof(struct animation_track) + step_count * sizeof(struct animation_step);
}

static struct animation_track *copy_track(const struct animation_track *track, size_t extra_step_count)
{
    struct animation_track *copy = g_malloc(get_track_size(track->step_count + extra_step_count));
    return memcpy(copy, track, get_track_size(track->step_count));
}

static const struct animation_track *intern_track(struct intern_pool *pool, const struct animation_track *track)
{
    return intern_bytes(pool, track, get_track_size(track->step_count));
}

static const struct animation_track *append_steps(struct intern_pool *pool, const struct animation_track *track,
                                                  const struct animation_call *call)
{
    g_autofree struct animation_track *extended = copy_track(track, call->step_count);
    const struct appearance *previous = track->step_count ? call->from : track->from;
    for (size_t i = 0; i < call->step_count; i++) {
        struct animation_step step = call->steps[i];
        step.duration_ds = isfinite(step.duration_ds) && step.duration_ds > 0 ? step.duration_ds : 0;
        for (const struct animated_var *var = animated_vars; var < animated_vars + G_N_ELEMENTS(animated_vars); var++)
            if (memcmp(get_field(previous, var), get_field(step.to, var), var->size) != 0)
                var_set_add(&extended->vars, var->var);
        extended->period_ds += step.duration_ds;
        extended->steps[extended->step_count++] = step;
    }
    return intern_track(pool, extended);
}

/* Makes each track end after its current loop, and returns the latest end time. */
static double end_loops(struct intern_pool *pool, struct animation *animation, double time_ds)
{
    double end = time_ds;
    for (uint32_t i = 0; i < animation->track_count; i++) {
        g_autofree struct animation_track *track = copy_track(animation->tracks[i], 0);
        const double loop_count = track->period_ds > 0 ? ceil((time_ds - track->start_ds) / track->period_ds) : 1;
        track->loop_count = (int32_t)CLAMP(loop_count, 1, INT32_MAX);
        animation->tracks[i] = intern_track(pool, track);
        end = fmax(end, get_track_end_time(track));
    }
    return end;
}

/* Returns the appearance at which a new sequence starts: the current values of the `replaced`
 * sequences. */
static const struct appearance *get_start_appearance(struct intern_pool *pool, const struct animation *replaced,
                                                     const struct animation_call *call)
{
    struct animated_appearance storage;
    evaluate_tracks(replaced, call->from, call->time_ds, &storage);
    const struct appearance start = animation_intern_values(pool, &storage.appearance);
    return appearance_intern(pool, &start);
}

const struct animation *animation_begin(struct intern_pool *pool, const struct animation *running,
                                        const struct animation_call *call)
{
    g_autofree struct animation *animation = copy_animation(running, call->time_ds);
    const struct animation_track **last_track =
        animation->track_count ? &animation->tracks[animation->track_count - 1] : nullptr;
    if (call->flags & ANIMATION_CONTINUE && last_track &&
        (*last_track)->step_count + call->step_count <= ANIMATION_MAX_STEPS) {
        *last_track = append_steps(pool, *last_track, call);
        return intern_animation(pool, animation);
    }
    const bool waits_for_loop_end = call->flags & ANIMATION_END_LOOP;
    const bool replaces_tracks = !waits_for_loop_end && !(call->flags & ANIMATION_PARALLEL);
    const bool starts_from_current = replaces_tracks && !(call->flags & ANIMATION_END_NOW);
    const struct animation_track new_track = {
        .start_ds = (waits_for_loop_end ? end_loops(pool, animation, call->time_ds) : call->time_ds) + call->delay_ds,
        .from = get_start_appearance(pool, starts_from_current ? running : nullptr, call),
        .loop_count = MAX(call->loop_count, LOOP_FOREVER)};
    if (replaces_tracks || call->flags & ANIMATION_END_NOW)
        animation->track_count = 0;
    animation->is_sliced = false;
    if (call->step_count > 0 && animation->track_count == ANIMATION_MAX_TRACKS)
        memmove(animation->tracks, animation->tracks + 1, --animation->track_count * sizeof(struct animation_track *));
    if (call->step_count > 0)
        animation->tracks[animation->track_count++] = append_steps(pool, &new_track, call);
    return intern_animation(pool, animation);
}

const struct animation *animation_add_flick(struct intern_pool *pool, const struct animation *running,
                                            const struct flick *flick)
{
    g_autofree struct animation *animation = copy_animation(running, flick->start_ds);
    animation->flick = *flick;
    return intern_animation(pool, animation);
}

const struct animation *animation_set_slice(struct intern_pool *pool, const struct animation *running,
                                            const struct animation_slice *slice)
{
    g_autofree struct animation *animation = copy_animation(running, slice->start_ds);
    double earliest_start = INFINITY;
    for (uint32_t i = 0; i < animation->track_count; i++)
        earliest_start = fmin(earliest_start, animation->tracks[i]->start_ds);
    animation->slice = *slice;
    animation->slice.offset_ds += earliest_start;
    animation->is_sliced = true;
    if (slice->length_ds < 0)
        animation->track_count = 0;
    return intern_animation(pool, animation);
}

/* Returns null if the track would have no vars left. */
static const struct animation_track *remove_track_vars(struct intern_pool *pool, const struct animation_track *track,
                                                       const struct var_set *vars)
{
    struct var_set remaining_vars = track->vars;
    uint64_t remaining_bits = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(remaining_vars.bits); i++)
        remaining_bits |= remaining_vars.bits[i] &= ~vars->bits[i];
    if (memcmp(&remaining_vars, &track->vars, sizeof remaining_vars) == 0)
        return track;
    g_autofree struct animation_track *copy = copy_track(track, 0);
    copy->vars = remaining_vars;
    return remaining_bits ? intern_track(pool, copy) : nullptr;
}

const struct animation *animation_release_vars(struct intern_pool *pool, const struct animation *running,
                                               const struct var_set *vars, bool should_end_flick)
{
    if (!running)
        return nullptr;
    g_autofree struct animation *animation = copy_animation(running, -INFINITY);
    const uint32_t count = animation->track_count;
    animation->track_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct animation_track *track = remove_track_vars(pool, animation->tracks[i], vars);
        if (track)
            animation->tracks[animation->track_count++] = track;
    }
    if (should_end_flick && (var_set_contains(vars, VAR_ICON_STATE) || var_set_contains(vars, VAR_ICON)))
        animation->flick = (struct flick){};
    return intern_animation(pool, animation);
}

bool animation_is_finished(const struct animation *animation, double time_ds)
{
    if (!animation)
        return true;
    if (animation->is_sliced || animation->flick.end_ds > time_ds)
        return false;
    for (uint32_t i = 0; i < animation->track_count; i++)
        if (get_track_end_time(animation->tracks[i]) > time_ds)
            return false;
    return true;
}
