#include "engine/world/filter.h"

#include "engine/world/vars/value_parser.h"

#include <math.h>

struct filter filter_make_default(enum filter_type type)
{
    static const struct filter defaults[FILTER_TYPE_COUNT] = {
        [FILTER_ANGULAR_BLUR] = {.size = 1},
        [FILTER_BLOOM] = {.color = COLOR_BLACK, .size = 1, .alpha = 255},
        [FILTER_BLUR] = {.size = 1},
        [FILTER_COLOR] = {.color = COLOR_WHITE},
        [FILTER_DISPLACE] = {.size = 1},
        [FILTER_DROP_SHADOW] = {.x = 1, .y = -1, .size = 1, .color = UINT32_C(0x80000000)},
        [FILTER_LAYER] = {.flags = FILTER_OVERLAY, .color = COLOR_WHITE},
        [FILTER_OUTLINE] = {.size = 1, .color = COLOR_BLACK},
        [FILTER_RADIAL_BLUR] = {.size = 0.01F},
        [FILTER_RAYS] = {.size = -1,
                         .color = COLOR_WHITE,
                         .density = 10,
                         .threshold = 0.5F,
                         .flags = FILTER_OVERLAY | FILTER_UNDERLAY},
        [FILTER_RIPPLE] = {.size = 1, .repeat = 2, .falloff = 1},
        [FILTER_WAVE] = {.size = 1},
    };
    struct filter filter = defaults[type];
    filter.type = (int32_t)type;
    return filter;
}

const struct filter *filter_intern(struct intern_pool *pool, const struct filter *filter)
{
    struct filter clamped = *filter;
    float *const numbers[] = {&clamped.x,         &clamped.y,      &clamped.size,   &clamped.offset, &clamped.density,
                              &clamped.threshold, &clamped.factor, &clamped.repeat, &clamped.radius, &clamped.falloff};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        *numbers[i] = isnan(*numbers[i]) ? 0 : CLAMP(*numbers[i], -MAX_DIMENSION, MAX_DIMENSION);
    clamped.alpha = CLAMP(clamped.alpha, 0, 255);
    if (clamped.space < COLORSPACE_RGB || clamped.space > COLORSPACE_HCY)
        clamped.space = COLORSPACE_RGB;
    if (clamped.blend_mode < BLEND_DEFAULT || clamped.blend_mode > BLEND_INSET_OVERLAY)
        clamped.blend_mode = BLEND_DEFAULT;
    return intern_bytes(pool, &clamped, sizeof clamped);
}

static void remove_named_filter(struct filter_list *list, const char *name)
{
    size_t retained_count = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i]->name != name)
            list->items[retained_count++] = list->items[i];
    list->count = retained_count;
}

const struct filter_list *filter_list_intern(struct intern_pool *pool, const struct filter *const *items, size_t count)
{
    if (count == 0)
        return nullptr;
    g_autofree struct filter_list *list = g_malloc0(sizeof *list + MAX_FILTERS * sizeof *items);
    for (size_t i = 0; i < count; i++) {
        if (items[i]->name)
            remove_named_filter(list, items[i]->name);
        if (list->count < MAX_FILTERS)
            list->items[list->count++] = items[i];
    }
    return intern_bytes(pool, list, sizeof *list + list->count * sizeof *items);
}

const char *filter_type_get_name(enum filter_type type)
{
    return filter_type_constants[type].name;
}

bool filter_is_approximate(enum filter_type type)
{
    return type != FILTER_ALPHA && type != FILTER_COLOR && type != FILTER_LAYER;
}
