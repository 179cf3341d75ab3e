/* The calls of animate() and flick() on an object, which are replayed through the engine's animation code when the
 * object is converted. */
#include "engine/source/byond/runtime/appearance/appearance_private.h"

#include "engine/source/byond/runtime/icon/icon_value.h"
#include "engine/world/animation/animation_interpolate.h"

enum record_kind { RECORD_SEQUENCE, RECORD_SLICE, RECORD_RELEASE, RECORD_FLICK };

struct recorded_step {
    struct visual_state *to;
    float duration_ds;
    uint16_t easing, flags;
};

/* One change of an object's animation. It is immutable once it is shared. */
struct animation_record {
    struct dm_handle handle;
    dm_value previous; /* null if nothing was running */
    enum record_kind kind;
    bool is_converted;
    double time_ds;
    double end_ds; /* when this record and the earlier ones have no more effect, or later */
    struct step_options options;
    struct visual_state *from;
    GArray *steps;          /* struct recorded_step */
    uint64_t var_mask;      /* the vars that a sequence changes, or that are released */
    uint64_t animated_vars; /* at least the vars that the running sequences change */
    double flick_end_ds;    /* of the last flick */
    const struct flick *flick;
    const struct animation *converted;
};

static void destroy_record(struct dm_vm *vm, struct dm_handle *handle)
{
    struct animation_record *record = (struct animation_record *)handle;
    for (guint i = 0; record->steps && i < record->steps->len; i++)
        visual_state_release(vm, g_array_index(record->steps, struct recorded_step, i).to);
    g_clear_pointer(&record->steps, g_array_unref);
    visual_state_release(vm, record->from);
    dm_release(vm, record->options.tag);
    dm_release(vm, record->previous);
}

static const struct dm_handle_class record_class = {.destroy = destroy_record};

/* Returns the last record of `object`, or null if its animations have ended. */
static struct animation_record *peek_running_record(struct dm_vm *vm, struct dm_object *object)
{
    struct visual_extras *extras = get_visual(object)->extras;
    struct animation_record *record = extras ? dm_get_pointer(extras->animation) : nullptr;
    if (!record || record->end_ds >= dm_vm_get_time_ds(vm))
        return record;
    dm_store_owned(vm, &extras->animation, (dm_value){});
    return nullptr;
}

static struct animation_record *add_record(struct dm_vm *vm, struct dm_object *object, enum record_kind kind)
{
    const struct animation_record *previous = peek_running_record(vm, object);
    struct animation_record *record = dm_handle_create(vm, &record_class, sizeof *record);
    record->previous = get_extras(object)->animation;
    record->kind = kind;
    record->time_ds = dm_vm_get_time_ds(vm);
    record->end_ds = previous ? previous->end_ds : record->time_ds;
    record->animated_vars = previous ? previous->animated_vars : 0;
    record->flick_end_ds = previous ? previous->flick_end_ds : 0;
    get_extras(object)->animation = make_handle_value(record);
    runtime_mark_dirty(vm, object);
    return record;
}

void release_animated_vars(struct dm_vm *vm, struct dm_object *object, uint64_t mask)
{
    const struct animation_record *last = peek_running_record(vm, object);
    if (!last || !(last->animated_vars & mask))
        return;
    struct animation_record *record = add_record(vm, object, RECORD_RELEASE);
    record->var_mask = mask;
    record->animated_vars &= ~mask;
}

/* The engine's sequences have no names, so a named one is stopped by releasing the vars that it changes. */
static void stop_named_sequence(struct dm_vm *vm, struct dm_object *object, dm_value tag)
{
    const struct animation_record *record = peek_running_record(vm, object);
    for (int i = 0; record && i < ANIMATION_MAX_STEPS; i++, record = dm_get_pointer(record->previous)) {
        if (record->options.tag.bits == tag.bits) {
            release_animated_vars(vm, object, record->var_mask);
            return;
        }
    }
}

static void append_step(struct animation_record *record, const struct visual_state *from, struct visual_state *to,
                        const struct step_options *options)
{
    const struct recorded_step step = {visual_state_retain(to), MAX(options->duration_ds, 0), (uint16_t)options->easing,
                                       options->flags & (ANIMATION_LINEAR_TRANSFORM | STEP_SPACE_MASK)};
    g_array_append_val(record->steps, step);
    for (enum visual_var var = 0; var < VISUAL_STATE_START; var++)
        if (visual_state_peek_var(from, var).bits != visual_state_peek_var(to, var).bits)
            record->var_mask |= VAR_BIT(var);
    record->animated_vars |= record->var_mask;
    if (options->has_loop_count && !record->options.has_loop_count) {
        record->options.loop_count = options->loop_count;
        record->options.has_loop_count = true;
    }
    /* A continuation joins a sequence that may loop. */
    const bool may_loop = record->options.loop_count != 1 || record->options.flags & ANIMATION_CONTINUE;
    record->end_ds = may_loop ? INFINITY : record->end_ds + step.duration_ds;
}

/* Returns the sequence that a step can be appended to without a new record, or null. */
static struct animation_record *peek_open_sequence(struct dm_vm *vm, struct dm_object *object)
{
    struct animation_record *last = peek_running_record(vm, object);
    const bool is_open = last && last->kind == RECORD_SEQUENCE && last->handle.header.ref_count == 1 &&
                         !last->is_converted && last->time_ds == dm_vm_get_time_ds(vm) &&
                         last->steps->len < ANIMATION_MAX_STEPS;
    return is_open ? last : nullptr;
}

static struct animation_record *add_sequence(struct dm_vm *vm, struct dm_object *object, struct visual_state *from,
                                             const struct step_options *options)
{
    struct animation_record *record = add_record(vm, object, RECORD_SEQUENCE);
    record->options = *options;
    dm_retain(options->tag);
    record->from = visual_state_retain(from);
    record->steps = g_array_new(FALSE, FALSE, sizeof(struct recorded_step));
    if (!(options->flags & (ANIMATION_PARALLEL | ANIMATION_CONTINUE | ANIMATION_END_LOOP)))
        record->end_ds = MAX(record->time_ds, record->flick_end_ds);
    record->end_ds += MAX(options->delay_ds, 0);
    return record;
}

void record_animation_step(struct dm_vm *vm, struct dm_object *object, struct visual_state *from,
                           const struct step_options *options, bool has_step)
{
    if (options->flags & ANIMATION_SLICE) {
        struct animation_record *record = add_record(vm, object, RECORD_SLICE);
        record->options = *options;
        record->options.tag = (dm_value){};
        record->end_ds = INFINITY;
        return;
    }
    struct step_options effective = *options;
    if (!dm_is_null(options->tag)) {
        stop_named_sequence(vm, object, options->tag);
        effective.flags &= ~(ANIMATION_END_NOW | ANIMATION_END_LOOP); /* they concern only that sequence */
    }
    if (!has_step && !peek_running_record(vm, object))
        return;
    struct animation_record *record = options->flags & ANIMATION_CONTINUE ? peek_open_sequence(vm, object) : nullptr;
    if (!record)
        record = add_sequence(vm, object, from, &effective);
    if (has_step)
        append_step(record, from, peek_object_state(vm, object), &effective);
}

dm_value call_flick(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct appearance_context *context = get_context(vm);
    const dm_value source = dm_peek_argument(arguments, 0);
    struct dm_object *object = as_visual_object(vm, dm_peek_argument(arguments, 1));
    if (!object)
        return (dm_value){};
    const struct write_origin write_origin = capture_argument_origin(vm, VISUAL_ICON, 0, source);
    struct visual_state *flicked = create_state_from_value(vm, source, write_origin);
    if (!flicked)
        return (dm_value){};
    const struct dm_string *state_name = dm_as_string(visual_state_peek_var(flicked, VISUAL_ICON_STATE));
    struct flick flick = {.icon = icon_value_open(vm, visual_state_peek_var(flicked, VISUAL_ICON), NO_LOCATION),
                          .state = state_name ? intern_string(context->vars.pool, state_name->text) : nullptr,
                          .start_ds = dm_vm_get_time_ds(vm)};
    visual_state_release(vm, flicked);
    const struct dm_string *own_name = dm_as_string(visual_peek_var(vm, object, VISUAL_ICON_STATE));
    const char *name = flick.state || !own_name ? flick.state : own_name->text;
    struct icon *icon =
        flick.icon ? flick.icon : icon_value_open(vm, visual_peek_var(vm, object, VISUAL_ICON), NO_LOCATION);
    const struct icon_state *state = icon ? icon_find_state(icon, name, false) : nullptr;
    if (!state && flick.icon && !flick.state) {
        flick.state = intern_string(context->vars.pool, "");
        state = icon_find_state(icon, "", false);
    }
    if (!state)
        return (dm_value){};
    const struct origin origin = resolve_origin(vm, write_origin);
    flick.end_ds = flick.start_ds + icon_state_get_duration(state);
    flick.origin = intern_bytes(context->vars.pool, &origin, sizeof origin);
    struct animation_record *record = add_record(vm, object, RECORD_FLICK);
    record->flick = intern_bytes(context->vars.pool, &flick, sizeof flick);
    record->flick_end_ds = flick.end_ds;
    record->end_ds = MAX(record->end_ds, flick.end_ds);
    return (dm_value){};
}

static const struct animation *replay_sequence(struct dm_vm *vm, const struct animation *running,
                                               const struct animation_record *record)
{
    struct intern_pool *pool = get_context(vm)->vars.pool;
    g_autofree struct animation_step *steps = g_new(struct animation_step, record->steps->len);
    const struct animation_call call = {record->time_ds,
                                        record->options.delay_ds,
                                        visual_state_convert(vm, record->from).appearance,
                                        steps,
                                        record->steps->len,
                                        record->options.loop_count,
                                        record->options.flags};
    const struct appearance *previous = call.from;
    double start_ds = call.time_ds + call.delay_ds;
    for (guint i = 0; i < record->steps->len; i++) {
        const struct recorded_step *step = &g_array_index(record->steps, struct recorded_step, i);
        struct appearance to = *visual_state_convert(vm, step->to).appearance;
        const bool has_same_state = to.icon == previous->icon && to.icon_state == previous->icon_state;
        to.state_start_ds = has_same_state ? previous->state_start_ds : (float)start_ds;
        previous = appearance_intern(pool, &to);
        steps[i] = (struct animation_step){previous, step->duration_ds, step->easing, step->flags};
        start_ds += step->duration_ds;
    }
    return animation_begin(pool, running, &call);
}

static const struct animation *replay_record(struct dm_vm *vm, const struct animation *running,
                                             const struct animation_record *record)
{
    const struct appearance_context *context = get_context(vm);
    const struct step_options *options = &record->options;
    switch (record->kind) {
    case RECORD_SEQUENCE:
        return replay_sequence(vm, running, record);
    case RECORD_SLICE:
        return animation_set_slice(
            context->vars.pool, running,
            &(struct animation_slice){record->time_ds, options->delay_ds, options->duration_ds, options->loop_count});
    case RECORD_FLICK:
        return animation_add_flick(context->vars.pool, running, record->flick);
    default:
        struct var_set vars = {};
        for (uint64_t mask = record->var_mask; mask;)
            var_set_add(&vars, context->engine_vars[pop_var(&mask)]);
        return animation_release_vars(context->vars.pool, running, &vars, false);
    }
}

const struct animation *convert_animation(struct dm_vm *vm, dm_value history)
{
    g_autoptr(GPtrArray) unconverted = g_ptr_array_new();
    struct animation_record *record = dm_get_pointer(history);
    for (; record && !record->is_converted; record = dm_get_pointer(record->previous))
        g_ptr_array_add(unconverted, record);
    const struct animation *animation = record ? record->converted : nullptr;
    for (guint i = unconverted->len; i-- > 0;) {
        record = unconverted->pdata[i];
        animation = record->converted = replay_record(vm, animation, record);
        record->is_converted = true;
    }
    return animation;
}
