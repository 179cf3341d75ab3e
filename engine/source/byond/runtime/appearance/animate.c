/* animate(): reads its arguments, and assigns the final values of the vars. */
#include "engine/source/byond/runtime/appearance/appearance_private.h"

#include "engine/source/byond/runtime/client/client.h"
#include "engine/world/animation/animation_interpolate.h"

/* The first five may also be positional, in this order. */
enum option { TIME, LOOP, EASING, FLAGS, DELAY, TAG, COMMAND, SPACE, OBJECT, APPEARANCE, OPTION_COUNT };

static const char *const option_names[OPTION_COUNT] = {"time", "loop",    "easing", "flags",  "delay",
                                                       "tag",  "command", "space",  "Object", "appearance"};

struct animate_call {
    dm_value options[OPTION_COUNT];
    uint32_t given_options; /* 1 << enum option */
    uint32_t var_count;
    struct dm_object *object; /* for a client, its view image */
    dm_value part;            /* the filter, or null */
    bool is_relative;
};

static enum option find_option(const char *name)
{
    enum option option = 0;
    while (option < OPTION_COUNT && strcmp(option_names[option], name) != 0)
        option++;
    return option;
}

static enum option get_positional_option(const struct animate_call *call, dm_value value, uint32_t index,
                                         enum option *next)
{
    const bool is_appearance = dm_as_list(value) || is_appearance_value(value);
    if (index == 0 && !is_appearance)
        return OBJECT;
    if ((is_appearance || dm_as_object(value)) && !(call->given_options & 1U << APPEARANCE))
        return APPEARANCE;
    return *next <= COMMAND ? (*next)++ : COMMAND;
}

static struct animate_call read_options(const struct dm_arguments *arguments)
{
    struct animate_call call = {};
    enum option next = TIME;
    for (uint32_t i = 0; i < arguments->count; i++) {
        const char *name = arguments->names ? arguments->names[i] : nullptr;
        const enum option option =
            name ? find_option(name) : get_positional_option(&call, arguments->values[i], i, &next);
        call.var_count += option == OPTION_COUNT || option == APPEARANCE;
        if (option == OPTION_COUNT)
            continue;
        call.options[option] = arguments->values[i];
        call.given_options |= 1U << option;
    }
    return call;
}

static bool is_additive(enum visual_var var)
{
    return var == VISUAL_ALPHA || var == VISUAL_LAYER || var == VISUAL_LUMINOSITY ||
           (var >= VISUAL_PIXEL_X && var <= VISUAL_PIXEL_Z) ||
           (var >= VISUAL_MAPTEXT_X && var <= VISUAL_MAPTEXT_HEIGHT);
}

static void assign_relative_var(struct dm_vm *vm, struct dm_object *object, enum visual_var var, dm_value value,
                                struct write_origin origin)
{
    const dm_value base = visual_peek_var(vm, object, var);
    if (var != VISUAL_TRANSFORM && var != VISUAL_COLOR) {
        assign_object_var(vm, object, var,
                          is_additive(var) ? dm_from_number(dm_to_number(base) + dm_to_number(value)) : value, origin);
        return;
    }
    int unused_alpha = 0;
    dm_value product = coerce_var(vm, var, value, &unused_alpha);
    if (var == VISUAL_TRANSFORM) {
        const struct affine first = get_stored_transform(base), second = get_stored_transform(product);
        const struct affine transform = affine_multiply(&first, &second);
        dm_store_owned(vm, &product, store_transform(vm, &transform));
    } else {
        const struct color_matrix first = get_stored_color_matrix(base), second = get_stored_color_matrix(product);
        const struct color_matrix matrix = color_matrix_multiply(&first, &second);
        dm_store_owned(vm, &product, store_color_matrix(vm, &matrix, &unused_alpha));
    }
    visual_state_store_owned(vm, edit_object_state(vm, object), var, product, origin);
}

static void assign_target_var(struct dm_vm *vm, const struct animate_call *call, const char *name, dm_value value)
{
    if (is_filter_value(call->part) && assign_filter_var(vm, call->part, name, value, call->is_relative))
        return;
    const enum visual_var var = find_visual_var(get_context(vm), name);
    if (var == VISUAL_VAR_COUNT) {
        dm_raise(vm, "animate() cannot change %s, which is not a var of an appearance", name);
        return;
    }
    const struct write_origin origin = capture_argument_origin(vm, var, NO_ARGUMENT_INDEX, value);
    if (call->is_relative)
        assign_relative_var(vm, call->object, var, value, origin);
    else
        assign_object_var(vm, call->object, var, value, origin);
}

static void assign_target_vars(struct dm_vm *vm, const struct animate_call *call, const struct dm_arguments *arguments)
{
    struct dm_list *var_list = dm_as_list(call->options[APPEARANCE]);
    if (is_filter_value(call->part) && call->given_options & 1U << SPACE)
        assign_filter_var(vm, call->part, "space", call->options[SPACE], false);
    if (!var_list)
        assign_appearance(vm, call->object, call->options[APPEARANCE]);
    for (uint32_t i = 0; var_list && i < dm_list_get_length(vm, var_list) && !vm->has_error; i++) {
        struct dm_string *key = dm_as_string(var_list->items[i]);
        if (!key || find_option(key->text) != OPTION_COUNT)
            continue;
        const dm_value value = dm_list_get_associated(vm, var_list, var_list->items[i]);
        assign_target_var(vm, call, dm_string_get_name(vm, key), value);
        dm_release(vm, value);
    }
    for (uint32_t i = 0; arguments->names && i < arguments->count && !vm->has_error; i++)
        if (arguments->names[i] && find_option(arguments->names[i]) == OPTION_COUNT)
            assign_target_var(vm, call, arguments->names[i], arguments->values[i]);
}

static int get_integer_option(const struct animate_call *call, enum option option)
{
    const float number = dm_to_number(call->options[option]);
    return isnan(number) ? 0 : (int)CLAMP(number, -1, 1 << 24);
}

static float get_time_option(const struct animate_call *call, enum option option)
{
    const float number = dm_to_number(call->options[option]);
    return isfinite(number) ? number : 0;
}

static struct step_options get_step_options(const struct animate_call *call)
{
    const int loop_count = get_integer_option(call, LOOP);
    const int space = CLAMP(get_integer_option(call, SPACE), COLORSPACE_RGB, COLORSPACE_HCY);
    return (struct step_options){.duration_ds = get_time_option(call, TIME),
                                 .delay_ds = get_time_option(call, DELAY),
                                 .easing = get_integer_option(call, EASING) & UINT8_MAX,
                                 .flags = (MAX(get_integer_option(call, FLAGS), 0) & ~STEP_SPACE_MASK) |
                                          space << STEP_SPACE_SHIFT,
                                 .loop_count = loop_count < 0 ? LOOP_FOREVER : MAX(loop_count, 1),
                                 .has_loop_count = loop_count != 0,
                                 .tag = dm_as_string(call->options[TAG]) ? call->options[TAG] : (dm_value){}};
}

/* Sets the object and the part of `call`, and returns whether it continues the last sequence. */
static bool select_target(struct dm_vm *vm, struct animate_call *call, int flags)
{
    struct appearance_context *context = get_context(vm);
    if (!(call->given_options & 1U << OBJECT)) {
        call->object = context->last_animated;
        call->part = context->last_animated_part;
        return true;
    }
    const dm_value target = call->options[OBJECT];
    const bool is_part = is_filter_value(target);
    struct dm_object *client = dm_as_instance(target, runtime_from_vm(vm)->types.client);
    call->object = is_part ? peek_filter_owner(target) : as_visual_object(vm, target);
    if (client && !client->is_deleted)
        call->object = client_peek_view_image(vm, client);
    call->part = is_part ? target : (dm_value){};
    /* In one tick, a switch between an object and its filters also continues the sequence. */
    const bool is_switch =
        call->part.bits != context->last_animated_part.bits && context->last_animated_ds == dm_vm_get_time_ds(vm);
    const bool continues = call->object == context->last_animated && (is_switch || flags & ANIMATION_CONTINUE);
    context->last_animated = call->object;
    context->last_animated_ds = dm_vm_get_time_ds(vm);
    dm_store_owned(vm, &context->last_animated_part, dm_retain(call->part));
    return continues;
}

dm_value call_animate(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct animate_call call = read_options(arguments);
    struct step_options options = get_step_options(&call);
    const bool has_step = call.var_count > 0 || call.given_options & 1U << TIME;
    const bool continues = select_target(vm, &call, options.flags);
    call.is_relative = options.flags & ANIMATION_RELATIVE;
    if (!dm_is_null(options.tag))
        options.flags |= ANIMATION_PARALLEL;
    options.flags &= ~ANIMATION_CONTINUE;
    if (continues && has_step && !(options.flags & ANIMATION_PARALLEL))
        options.flags |= ANIMATION_CONTINUE;
    if (!call.object) {
        if (has_step && call.given_options & 1U << OBJECT && dm_is_null(call.part))
            return dm_raise(vm, "nothing to animate");
        return (dm_value){};
    }
    struct visual_state *from = visual_state_retain(peek_object_state(vm, call.object));
    assign_target_vars(vm, &call, arguments);
    record_animation_step(vm, call.object, from, &options, has_step);
    visual_state_release(vm, from);
    return (dm_value){};
}
