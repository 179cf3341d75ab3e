#include "engine/world/animation/animation_interpolate.h"

#include "engine/base/affine_interpolation.h"
#include "engine/dm/library/formulas.h"

#include <math.h>
#include <string.h>

enum { ROW_COUNT = 5, COLUMN_COUNT = 4, RGB_CHANNEL_COUNT = 3 };
/* Indices of the values that animation_interpolate_number combines. */
enum { FROM, TO, LAST, CURRENT, KEYFRAME_COUNT };

static struct color_matrix interpolate_matrix(const struct color_matrix matrices[static KEYFRAME_COUNT],
                                              double fraction)
{
    struct color_matrix result;
    for (int row = 0; row < ROW_COUNT; row++)
        for (int column = 0; column < COLUMN_COUNT; column++)
            result.m[row][column] = (float)animation_interpolate_number(
                matrices[FROM].m[row][column], matrices[TO].m[row][column], matrices[LAST].m[row][column],
                matrices[CURRENT].m[row][column], fraction);
    return result;
}

static uint32_t get_diagonal_color(const struct color_matrix *matrix)
{
    uint32_t rgb = 0;
    for (int i = 0; i < RGB_CHANNEL_COUNT; i++)
        rgb = rgb << 8 | (uint32_t)lround(255 * fmax(0, fmin(matrix->m[i][i], 1)));
    return rgb | COLOR_BLACK;
}

/* Replaces the red, green and blue of `from`, a diagonal matrix, with those at `fraction` of the way to `to`. The hue
 * takes the shorter arc, and a gray has the hue of the other color. */
static void interpolate_in_space(enum dm_color_space space, struct color_matrix *from, const struct color_matrix *to,
                                 double fraction)
{
    double start[RGB_CHANNEL_COUNT], end[RGB_CHANNEL_COUNT];
    for (int i = 0; i < RGB_CHANNEL_COUNT; i++) {
        start[i] = 255.0 * from->m[i][i];
        end[i] = 255.0 * to->m[i][i];
    }
    dm_convert_from_rgb(space, start);
    dm_convert_from_rgb(space, end);
    start[0] = start[1] == 0 ? end[0] : start[0];
    end[0] = end[1] == 0 ? start[0] : start[0] + remainder(end[0] - start[0], 360);
    for (int i = 0; i < RGB_CHANNEL_COUNT; i++)
        start[i] += (end[i] - start[i]) * fraction;
    start[0] -= 360 * floor(start[0] / 360);
    dm_convert_to_rgb(space, start);
    for (int i = 0; i < RGB_CHANNEL_COUNT; i++)
        from->m[i][i] = (float)(start[i] / 255);
}

void animation_interpolate_color(const struct interpolation_state *state, struct animated_appearance *storage)
{
    const struct color *colors[KEYFRAME_COUNT] = {state->from->color, state->to->color, state->last->color,
                                                  storage->appearance.color};
    struct color_matrix matrices[KEYFRAME_COUNT];
    bool is_rgb_only = true;
    for (int i = 0; i < KEYFRAME_COUNT; i++) {
        matrices[i] = appearance_get_color_matrix(colors[i]);
        is_rgb_only &= !colors[i] || !colors[i]->matrix;
    }
    if (is_rgb_only && state->space != COLORSPACE_RGB) {
        interpolate_in_space((enum dm_color_space)state->space, &matrices[FROM], &matrices[TO], state->fraction);
        matrices[TO] = matrices[FROM];
    }
    storage->matrix = interpolate_matrix(matrices, state->fraction);
    storage->color = is_rgb_only ? (struct color){.rgb = get_diagonal_color(&storage->matrix)}
                                 : (struct color){.matrix = &storage->matrix, .rgb = COLOR_WHITE};
    storage->appearance.color = &storage->color;
}

static struct affine get_transform(const struct affine *transform)
{
    return transform ? *transform : AFFINE_IDENTITY;
}

/* Returns `storage`, or null for the identity. */
static const struct affine *interpolate_transform(const struct affine *const transforms[static KEYFRAME_COUNT],
                                                  const struct interpolation_state *state, struct affine *storage)
{
    const struct affine from = get_transform(transforms[FROM]), to = get_transform(transforms[TO]);
    const struct affine last = get_transform(transforms[LAST]), current = get_transform(transforms[CURRENT]);
    *storage = (state->is_linear ? affine_interpolate_coefficients : affine_interpolate)(&from, &to, state->fraction);
    struct affine inverse_last;
    if (transforms[CURRENT] != transforms[LAST] && affine_invert(&last, &inverse_last)) {
        *storage = affine_multiply(storage, &inverse_last);
        *storage = affine_multiply(storage, &current);
    }
    return affine_is_identity(storage) ? nullptr : storage;
}

void animation_interpolate_transform(const struct interpolation_state *state, struct animated_appearance *storage)
{
    const struct affine *transforms[] = {state->from->transform, state->to->transform, state->last->transform,
                                         storage->appearance.transform};
    storage->appearance.transform = interpolate_transform(transforms, state, &storage->transform);
}

static const struct color *multiply_colors(struct intern_pool *pool, const struct color *first,
                                           const struct color *second)
{
    if (!first || !second)
        return first ? first : second;
    struct color color = {.rgb = color_multiply(first->rgb, second->rgb)};
    if (first->matrix || second->matrix) {
        const struct color_matrix a = appearance_get_color_matrix(first);
        const struct color_matrix b = appearance_get_color_matrix(second);
        const struct color_matrix product = color_matrix_multiply(&a, &b);
        color = (struct color){.matrix = intern_bytes(pool, &product, sizeof product), .rgb = COLOR_WHITE};
    }
    return intern_bytes(pool, &color, sizeof color);
}

void animation_multiply_var(struct intern_pool *pool, struct appearance *appearance, enum var var,
                            const struct appearance *base)
{
    if (var == VAR_COLOR)
        appearance->color = multiply_colors(pool, base->color, appearance->color);
    if (var != VAR_TRANSFORM)
        return;
    const struct affine first = get_transform(base->transform), second = get_transform(appearance->transform);
    const struct affine product = affine_multiply(&first, &second);
    appearance->transform = affine_is_identity(&product) ? nullptr : intern_bytes(pool, &product, sizeof product);
}

/* One filter in the three appearances of a struct interpolation_state. */
struct filter_keyframes {
    const struct filter *from, *to, *last;
    double fraction;
};

static float load_float(const struct filter *filter, size_t offset)
{
    return *(const float *)((const char *)filter + offset);
}

static void interpolate_numbers(const struct filter_keyframes *keys, struct filter *filter)
{
    static const size_t offsets[] = {offsetof(struct filter, x),       offsetof(struct filter, y),
                                     offsetof(struct filter, size),    offsetof(struct filter, offset),
                                     offsetof(struct filter, density), offsetof(struct filter, threshold),
                                     offsetof(struct filter, factor),  offsetof(struct filter, repeat),
                                     offsetof(struct filter, radius),  offsetof(struct filter, falloff)};
    for (size_t i = 0; i < G_N_ELEMENTS(offsets); i++)
        *(float *)((char *)filter + offsets[i]) = (float)animation_interpolate_number(
            load_float(keys->from, offsets[i]), load_float(keys->to, offsets[i]), load_float(keys->last, offsets[i]),
            load_float(filter, offsets[i]), keys->fraction);
    /* A negative size would select the default length. */
    if (filter->type == FILTER_RAYS && (keys->from->size >= 0 || keys->to->size >= 0))
        filter->size = fmaxf(filter->size, 0);
    const double alpha = animation_interpolate_number(keys->from->alpha, keys->to->alpha, keys->last->alpha,
                                                      filter->alpha, keys->fraction);
    filter->alpha = (int32_t)lround(CLAMP(alpha, 0, 255));
}

static uint32_t interpolate_rgba(const struct filter_keyframes *keys, uint32_t current)
{
    uint32_t color = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        const double channel =
            animation_interpolate_number(keys->from->color >> shift & 0xff, keys->to->color >> shift & 0xff,
                                         keys->last->color >> shift & 0xff, current >> shift & 0xff, keys->fraction);
        color |= (uint32_t)lround(CLAMP(channel, 0, 255)) << shift;
    }
    return color;
}

static struct color_matrix get_matrix(const struct filter *filter)
{
    return filter->matrix ? *filter->matrix : color_matrix_from_color(filter->color);
}

static void interpolate_filter(const struct filter_keyframes *keys, const struct interpolation_state *state,
                               struct animated_filter *animated)
{
    struct filter *filter = &animated->filter;
    interpolate_numbers(keys, filter);
    if (keys->from->matrix || keys->to->matrix || keys->last->matrix || filter->matrix) {
        const struct color_matrix matrices[] = {get_matrix(keys->from), get_matrix(keys->to), get_matrix(keys->last),
                                                get_matrix(filter)};
        animated->matrix = interpolate_matrix(matrices, keys->fraction);
        filter->matrix = &animated->matrix;
        filter->color = COLOR_WHITE;
    } else {
        filter->color = interpolate_rgba(keys, filter->color);
    }
    const struct affine *transforms[] = {keys->from->transform, keys->to->transform, keys->last->transform,
                                         filter->transform};
    if (transforms[FROM] || transforms[TO] || transforms[LAST])
        filter->transform = interpolate_transform(transforms, state, &animated->transform);
}

/* Returns the filter of `appearance` at `index` if it has `type`, and otherwise null. */
static const struct filter *find_filter(const struct appearance *appearance, size_t index, int32_t type)
{
    const struct filter_list *list = appearance->filters;
    return list && index < list->count && list->items[index]->type == type ? list->items[index] : nullptr;
}

/* Returns the mutable copy of the filter that `item` points to, or null if `storage` is full. */
static struct animated_filter *get_mutable_filter(struct animated_filters *storage, const struct filter **item)
{
    for (size_t i = 0; i < storage->count; i++)
        if (*item == &storage->items[i].filter)
            return &storage->items[i];
    if (storage->count == ANIMATION_MAX_FILTERS)
        return nullptr;
    struct animated_filter *animated = &storage->items[storage->count++];
    animated->filter = **item;
    *item = &animated->filter;
    return animated;
}

void animation_interpolate_filters(const struct interpolation_state *state, struct animated_appearance *storage)
{
    const struct filter_list *current = storage->appearance.filters;
    if (!current)
        return;
    struct filter_list *list = (void *)storage->filters.list;
    if (current != list) {
        memcpy(list, current, sizeof *list + current->count * sizeof(struct filter *));
        storage->filters.count = 0;
        storage->appearance.filters = list;
    }
    for (size_t i = 0; i < list->count; i++) {
        const int32_t type = list->items[i]->type;
        const struct filter_keyframes keys = {find_filter(state->from, i, type), find_filter(state->to, i, type),
                                              find_filter(state->last, i, type), state->fraction};
        if (!keys.from || !keys.to || !keys.last || (keys.from == keys.last && keys.to == keys.last))
            continue;
        struct animated_filter *animated = get_mutable_filter(&storage->filters, &list->items[i]);
        if (animated)
            interpolate_filter(&keys, state, animated);
    }
}

/* Interns the `size` bytes at `value`, unless it is null. */
static const void *intern_optional(struct intern_pool *pool, const void *value, size_t size)
{
    return value ? intern_bytes(pool, value, size) : nullptr;
}

struct appearance animation_intern_values(struct intern_pool *pool, const struct appearance *animated)
{
    struct appearance copy = *animated;
    copy.transform = intern_optional(pool, animated->transform, sizeof *animated->transform);
    if (animated->color) {
        struct color color = *animated->color;
        color.matrix = intern_optional(pool, color.matrix, sizeof *color.matrix);
        copy.color = intern_bytes(pool, &color, sizeof color);
    }
    const size_t filter_count = animated->filters ? animated->filters->count : 0;
    const struct filter *filters[MAX_FILTERS];
    for (size_t i = 0; i < filter_count; i++) {
        struct filter filter = *animated->filters->items[i];
        filter.matrix = intern_optional(pool, filter.matrix, sizeof *filter.matrix);
        filter.transform = intern_optional(pool, filter.transform, sizeof *filter.transform);
        filters[i] = filter_intern(pool, &filter);
    }
    copy.filters = filter_count ? filter_list_intern(pool, filters, filter_count) : nullptr;
    return copy;
}
