/* rgb(), rgb2num() and gradient(). */
#include "engine/dm/library/formulas.h"
#include "engine/dm/library/natives.h"

dm_value dm_create_color(struct dm_vm *vm, uint32_t color, bool has_alpha)
{
    char text[COLOR_TEXT_SIZE];
    color_format(color, text);
    return dm_create_string_len(vm, text, has_alpha ? strlen("#rrggbbaa") : strlen("#rrggbb"));
}

bool dm_get_color(dm_value value, uint32_t *color, bool *has_alpha)
{
    return color_parse(library_view_text(value).data, color, has_alpha);
}

static dm_value format_color(struct dm_vm *vm, const double components[static DM_RGB_ARGUMENT_COUNT])
{
    char text[COLOR_TEXT_SIZE];
    return dm_format_rgb(components, text) ? dm_create_string(vm, text)
                                           : dm_raise(vm, "%g is not a color space", components[DM_RGB_SPACE]);
}

dm_value library_format_color(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    double components[DM_RGB_ARGUMENT_COUNT] = {[DM_RGB_ALPHA] = NAN};
    for (uint32_t i = 0; i < arguments->count; i++) {
        const char *name = arguments->names ? arguments->names[i] : nullptr;
        const int index = name ? dm_find_rgb_argument(name, &components[DM_RGB_SPACE]) : (int)i;
        if (index < 0)
            return dm_raise(vm, "rgb() has no parameter named %s", name);
        if (index < DM_RGB_ARGUMENT_COUNT && dm_is_number(arguments->values[i]))
            components[index] = dm_to_number(arguments->values[i]);
    }
    /* BYOND ignores an unknown color space. */
    if (components[DM_RGB_SPACE] < DM_COLOR_SPACE_RGB || components[DM_RGB_SPACE] > DM_COLOR_SPACE_HCY)
        components[DM_RGB_SPACE] = DM_COLOR_SPACE_RGB;
    return format_color(vm, components);
}

static bool read_color_space(struct dm_vm *vm, dm_value value, enum dm_color_space *space)
{
    const int64_t number = library_to_integer(dm_to_number(value));
    if (number < DM_COLOR_SPACE_RGB || number > DM_COLOR_SPACE_HCY) {
        dm_raise(vm, "%" PRId64 " is not a color space", number);
        return false;
    }
    *space = (enum dm_color_space)number;
    return true;
}

static void split_color(uint32_t color, enum dm_color_space space, double components[static 4])
{
    for (int i = 0; i < 3; i++)
        components[i] = color >> (16 - 8 * i) & 255;
    components[DM_RGB_ALPHA] = color_get_alpha(color);
    dm_convert_from_rgb(space, components);
}

dm_value library_split_color(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value text = dm_peek_argument(arguments, 0);
    uint32_t color = COLOR_WHITE;
    bool has_alpha = false;
    enum dm_color_space space;
    if (!dm_is_null(text) && !dm_get_color(text, &color, &has_alpha))
        return dm_raise(vm, "rgb2num(): bad color \"%s\"", library_view_text(text).data);
    if (!read_color_space(vm, dm_peek_argument(arguments, 1), &space))
        return (dm_value){};
    double components[4];
    split_color(color, space, components);
    struct dm_list *list = dm_list_create(vm, 4);
    for (int i = 0; i < 3 + has_alpha; i++)
        dm_list_append(vm, list, dm_from_number((float)components[i]));
    return dm_from_list(list);
}

struct gradient_stop {
    float position; /* NAN if it was omitted */
    uint32_t color;
    bool has_color;
};

struct gradient {
    GArray *stops;
    enum dm_color_space space;
    bool is_looped;
};

static void add_gradient_item(struct gradient *gradient, dm_value item)
{
    GArray *stops = gradient->stops;
    if (strcmp(library_view_text(item).data, "loop") == 0) {
        gradient->is_looped = true;
        return;
    }
    if (dm_is_number(item) || stops->len == 0 || g_array_index(stops, struct gradient_stop, stops->len - 1).has_color)
        g_array_append_vals(stops, &(struct gradient_stop){.position = dm_is_number(item) ? dm_to_number(item) : NAN},
                            1);
    if (dm_is_number(item))
        return;
    struct gradient_stop *stop = &g_array_index(stops, struct gradient_stop, stops->len - 1);
    stop->has_color = true;
    if (!dm_get_color(item, &stop->color, nullptr))
        stop->color = 0;
}

static void add_gradient_list(struct dm_vm *vm, struct gradient *gradient, struct dm_list *list)
{
    for (uint32_t i = 0; i < dm_list_get_length(vm, list) && !vm->has_error; i++) {
        if (strcmp(library_view_text(list->items[i]).data, "space") != 0) {
            add_gradient_item(gradient, list->items[i]);
            continue;
        }
        const dm_value space = dm_list_get_associated(vm, list, list->items[i]);
        read_color_space(vm, space, &gradient->space);
        dm_release(vm, space);
    }
    dm_account_work(vm, 4 * (uint64_t)list->length);
}

/* Fills in the omitted positions and colors. Returns false if there is no color. */
static bool complete_stops(struct gradient_stop *stops, uint32_t count)
{
    uint32_t first_colored = 0;
    while (first_colored < count && !stops[first_colored].has_color)
        first_colored++;
    if (first_colored == count)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!stops[i].has_color)
            stops[i].color = stops[i < first_colored ? first_colored : i - 1].color;
        if (isnan(stops[i].position))
            stops[i].position = i == 0 ? 0 : fmaxf(stops[i - 1].position, i == count - 1 ? 1 : -INFINITY);
    }
    return true;
}

static dm_value mix_colors(struct dm_vm *vm, uint32_t from, uint32_t to, double fraction, enum dm_color_space space)
{
    double mixed[DM_RGB_ARGUMENT_COUNT] = {[DM_RGB_SPACE] = space};
    double target[4];
    split_color(from, space, mixed);
    split_color(to, space, target);
    if (space != DM_COLOR_SPACE_RGB) {
        /* A gray has no hue of its own, and the hue takes the shorter way around the circle. */
        mixed[0] = mixed[1] == 0 ? target[0] : mixed[0];
        target[0] = target[1] == 0 ? mixed[0] : target[0];
        const double difference = target[0] - mixed[0];
        target[0] -= difference > 180 ? 360 : difference <= -180 ? -360 : 0;
    }
    /* Rounding to a float keeps a fraction such as 0.2 from making a whole channel one less. */
    for (int i = 0; i < 4; i++)
        mixed[i] = (float)(mixed[i] + (target[i] - mixed[i]) * fraction);
    if (mixed[DM_RGB_ALPHA] >= 255)
        mixed[DM_RGB_ALPHA] = NAN;
    return format_color(vm, mixed);
}

static dm_value sample_gradient(struct dm_vm *vm, const struct gradient *gradient, double position)
{
    struct gradient_stop *stops = (void *)gradient->stops->data;
    const uint32_t count = gradient->stops->len;
    if (!complete_stops(stops, count))
        return dm_raise(vm, "gradient(): the gradient has no color");
    const double low = fmin(stops[0].position, 0);
    const double period = fmax(stops[count - 1].position, 1) - low;
    if (gradient->is_looped)
        position -= period * floor((position - low) / period);
    uint32_t next = 0;
    while (next < count && stops[next].position <= position)
        next++;
    const struct gradient_stop *from = &stops[next ? next - 1 : 0];
    const struct gradient_stop *to = &stops[MIN(next, count - 1)];
    const double fraction = from == to ? 0 : (position - from->position) / (to->position - from->position);
    return mix_colors(vm, from->color, to->color, fraction, gradient->space);
}

static bool has_name(const struct dm_arguments *arguments, uint32_t index, const char *name)
{
    return arguments->names && g_strcmp0(arguments->names[index], name) == 0;
}

/* Returns the index of the argument named "index", or else of the last one that is not "space". */
static uint32_t find_position_argument(const struct dm_arguments *arguments)
{
    uint32_t found = arguments->count;
    for (uint32_t i = 0; i < arguments->count; i++) {
        if (has_name(arguments, i, "index"))
            return i;
        if (!has_name(arguments, i, "space"))
            found = i;
    }
    return found;
}

dm_value library_sample_gradient(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const uint32_t position_index = find_position_argument(arguments);
    const dm_value position = dm_peek_argument(arguments, position_index);
    if (dm_get_kind(position) > DM_KIND_NUMBER)
        return dm_raise(vm, "gradient(): the index is not a number");
    g_autoptr(GArray) stops = g_array_new(false, false, sizeof(struct gradient_stop));
    struct gradient gradient = {.stops = stops};
    for (uint32_t i = 0; i < arguments->count && !vm->has_error; i++) {
        if (has_name(arguments, i, "space"))
            read_color_space(vm, arguments->values[i], &gradient.space);
        else if (dm_as_list(arguments->values[i]))
            add_gradient_list(vm, &gradient, dm_as_list(arguments->values[i]));
        else if (i != position_index)
            add_gradient_item(&gradient, arguments->values[i]);
    }
    return vm->has_error ? (dm_value){} : sample_gradient(vm, &gradient, dm_to_number(position));
}
