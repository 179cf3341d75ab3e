/* filter(), and the filters list. */
#include "engine/source/byond/runtime/appearance/appearance_private.h"

#include "engine/dm/library/library.h"
#include "engine/world/expression/constants.h"
#include "engine/world/filter.h"

enum { FILTER_REF_TYPE = 0x53 };
enum { PARAMETER_TYPE, PARAMETER_NAME, PARAMETER_TRANSFORM, PARAMETER_COLOR = 6 };

#define NUMBER(field) {#field, offsetof(struct filter, field), true}
#define INTEGER(field) {#field, offsetof(struct filter, field), false}

/* `offset` is that of the default value of a number in struct filter, or 0. */
static const struct {
    const char *name;
    size_t offset;
    bool is_float;
} parameters[FILTER_PARAMETER_COUNT] = {
    {.name = "type"},
    {.name = "name"},
    {.name = "transform"},
    {.name = "icon"},
    {.name = "icon_state"},
    {.name = "render_source"},
    [PARAMETER_COLOR] = {.name = "color"},
    NUMBER(x),
    NUMBER(y),
    NUMBER(size),
    NUMBER(offset),
    NUMBER(density),
    NUMBER(threshold),
    NUMBER(factor),
    NUMBER(repeat),
    NUMBER(radius),
    NUMBER(falloff),
    INTEGER(flags),
    INTEGER(blend_mode),
    INTEGER(space),
    INTEGER(alpha),
};

struct filter_value {
    struct dm_handle handle;
    dm_value tuple;
    struct dm_object *owner; /* not counted; null unless the filter is in the owner's list */
    bool was_removed;
};

const char *get_filter_parameter_name(uint32_t index)
{
    return parameters[index].name;
}

static int find_parameter(const char *name)
{
    for (int i = 0; i < FILTER_PARAMETER_COUNT; i++)
        if (strcmp(parameters[i].name, name) == 0)
            return i;
    return -1;
}

static const struct constant *find_filter_type(dm_value name)
{
    const struct dm_string *text = dm_as_string(name);
    for (const struct constant *type = filter_type_constants; text && type->name; type++)
        if (strcmp(type->name, text->text) == 0)
            return type;
    return nullptr;
}

/* Returns the `color` of a filter as BYOND reads it: a matrix for a color filter, and otherwise canonical text. */
static dm_value read_color(struct dm_vm *vm, enum filter_type type, dm_value stored)
{
    uint32_t color = filter_make_default(type).color;
    if (dm_is_null(stored) ? color == 0 || type == FILTER_BLOOM : !dm_get_color(stored, &color, nullptr))
        return dm_retain(stored);
    if (type != FILTER_COLOR)
        return dm_create_color(vm, color, color_get_alpha(color) < UINT8_MAX);
    const struct color_matrix matrix = color_matrix_from_color(color);
    struct dm_list *list = dm_list_create(vm, 0);
    for (size_t row = 0; row < G_N_ELEMENTS(matrix.m); row++)
        for (size_t column = 0; column < G_N_ELEMENTS(matrix.m[row]); column++)
            dm_list_append(vm, list, dm_from_number(matrix.m[row][column]));
    return dm_from_list(list);
}

static dm_value read_parameter(struct dm_vm *vm, const struct filter_value *filter, int index)
{
    const dm_value *items = as_tuple(filter->tuple)->items;
    if (index == PARAMETER_TRANSFORM) {
        const struct affine transform = get_stored_transform(items[index]);
        return dm_create_matrix(vm, &transform);
    }
    if (as_tuple(items[index]))
        return tuple_to_list(vm, items[index]);
    if (index == PARAMETER_COLOR)
        return read_color(vm, (enum filter_type)find_filter_type(items[PARAMETER_TYPE])->value, items[index]);
    if (!dm_is_null(items[index]) || !parameters[index].offset)
        return dm_retain(items[index]);
    const struct filter defaults =
        filter_make_default((enum filter_type)find_filter_type(items[PARAMETER_TYPE])->value);
    const void *field = (const char *)&defaults + parameters[index].offset;
    return dm_from_number(parameters[index].is_float ? *(const float *)field : (float)*(const int32_t *)field);
}

/* A parameter is flat, so that reading it back exposes no tuple. */
static dm_value freeze_parameter(struct dm_vm *vm, dm_value value)
{
    const dm_value frozen = freeze_value(vm, value);
    for (uint32_t i = 0; i < tuple_get_count(frozen); i++) {
        if (as_tuple(as_tuple(frozen)->items[i])) {
            dm_release(vm, frozen);
            return dm_raise(vm, "a parameter of a filter cannot be a list of lists");
        }
    }
    return frozen;
}

static void destroy_filter(struct dm_vm *vm, struct dm_handle *handle)
{
    dm_release(vm, ((struct filter_value *)handle)->tuple);
}

static bool get_filter_var(struct dm_vm *vm, struct dm_handle *handle, const char *name, dm_value *value)
{
    const int index = find_parameter(name);
    if (index >= 0)
        *value = read_parameter(vm, (struct filter_value *)handle, index);
    return index >= 0;
}

static bool set_filter_var(struct dm_vm *vm, struct dm_handle *handle, const char *name, dm_value value)
{
    struct dm_object *owner = ((struct filter_value *)handle)->owner;
    if (owner)
        release_animated_vars(vm, owner, VAR_BIT(VISUAL_FILTERS));
    return assign_filter_var(vm, make_handle_value(handle), name, value, false);
}

static const struct dm_handle_class filter_class = {
    .type_path = "/dm_filter", FILTER_REF_TYPE, destroy_filter, get_filter_var, set_filter_var};

static struct filter_value *as_filter(dm_value value)
{
    return get_handle_of_class(value, &filter_class);
}

bool is_filter_value(dm_value value)
{
    return as_filter(value) != nullptr;
}

struct dm_object *peek_filter_owner(dm_value value)
{
    return as_filter(value) ? as_filter(value)->owner : nullptr;
}

static dm_value wrap_filter(struct dm_vm *vm, dm_value tuple, struct dm_object *owner)
{
    struct filter_value *filter = dm_handle_create(vm, &filter_class, sizeof *filter);
    filter->tuple = dm_retain(tuple);
    filter->owner = owner;
    return make_handle_value(filter);
}

/* Releases `items`. Returns null, having raised an error, if they have no valid type. */
static dm_value intern_filter(struct dm_vm *vm, dm_value items[static FILTER_PARAMETER_COUNT])
{
    dm_value tuple = {};
    const struct dm_string *type = dm_as_string(items[PARAMETER_TYPE]);
    if (find_filter_type(items[PARAMETER_TYPE]))
        tuple = tuple_create(vm, items, FILTER_PARAMETER_COUNT);
    else if (type)
        dm_raise(vm, "\"%s\" is not a filter type", type->text);
    else
        dm_raise(vm, "a filter needs a type, such as \"blur\"");
    release_values(vm, items, FILTER_PARAMETER_COUNT);
    return tuple;
}

dm_value create_filter(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    dm_value items[FILTER_PARAMETER_COUNT] = {};
    for (uint32_t i = 0; i < arguments->count; i++) {
        const char *name = arguments->names ? arguments->names[i] : nullptr;
        const int index = name ? find_parameter(name) : i == 0 ? PARAMETER_TYPE : -1;
        if (index >= 0)
            dm_store_owned(vm, &items[index], freeze_parameter(vm, arguments->values[i]));
    }
    const dm_value tuple = intern_filter(vm, items);
    const dm_value filter = dm_is_null(tuple) ? tuple : wrap_filter(vm, tuple, nullptr);
    dm_release(vm, tuple);
    return filter;
}

static dm_value get_filter_name(dm_value tuple)
{
    return as_tuple(tuple)->items[PARAMETER_NAME];
}

static void store_filters(struct dm_vm *vm, const struct dm_list *list)
{
    g_autofree dm_value *tuples = g_new(dm_value, list->length);
    for (uint32_t i = 0; i < list->length; i++)
        tuples[i] = as_filter(list->items[i])->tuple;
    visual_state_store_owned(vm, edit_object_state(vm, list->owner), VISUAL_FILTERS,
                             tuple_create(vm, tuples, list->length), capture_origin(vm));
    dm_account_work(vm, list->length);
}

static dm_value create_changed_filter(struct dm_vm *vm, const struct filter_value *filter, int index, dm_value value,
                                      bool is_relative)
{
    dm_value items[FILTER_PARAMETER_COUNT];
    for (int i = 0; i < FILTER_PARAMETER_COUNT; i++)
        items[i] = dm_retain(as_tuple(filter->tuple)->items[i]);
    if (is_relative && parameters[index].is_float && dm_is_number(value)) {
        const dm_value current = read_parameter(vm, filter, index);
        value = dm_from_number(dm_to_number(current) + dm_to_number(value));
        dm_release(vm, current);
    }
    dm_store_owned(vm, &items[index], freeze_parameter(vm, value));
    return intern_filter(vm, items);
}

/* As in BYOND, the write changes every equal filter of the same object. */
bool assign_filter_var(struct dm_vm *vm, dm_value filter_value, const char *name, dm_value value, bool is_relative)
{
    struct filter_value *filter = as_filter(filter_value);
    const int index = find_parameter(name);
    if (index < 0)
        return false;
    if (filter->was_removed) {
        dm_raise(vm, "cannot write %s: the filter is no longer in its object's filters", name);
        return true;
    }
    const dm_value changed = create_changed_filter(vm, filter, index, value, is_relative);
    if (dm_is_null(changed))
        return true;
    const dm_value previous = filter->tuple;
    filter->tuple = changed;
    if (filter->owner) {
        const struct dm_list *list = peek_special_list(vm, filter->owner, LIST_FILTERS);
        for (uint32_t i = 0; i < list->length; i++)
            if (as_filter(list->items[i])->tuple.bits == previous.bits)
                dm_store_owned(vm, &as_filter(list->items[i])->tuple, dm_retain(changed));
        store_filters(vm, list);
    }
    dm_release(vm, previous);
    return true;
}

/* Returns the tuple for a filter, or for an associative list of a filter's parameters. Otherwise returns null. */
static dm_value create_filter_tuple(struct dm_vm *vm, dm_value value)
{
    if (as_filter(value))
        return dm_retain(as_filter(value)->tuple);
    struct dm_list *list = dm_as_list(value);
    if (!list || list->ops || !dm_list_is_associative(list))
        return (dm_value){};
    dm_value items[FILTER_PARAMETER_COUNT] = {};
    for (uint32_t i = 0; i < dm_list_get_length(vm, list); i++) {
        const struct dm_string *key = dm_as_string(list->items[i]);
        const int index = key ? find_parameter(key->text) : -1;
        if (index < 0)
            continue;
        const dm_value parameter = dm_list_get_associated(vm, list, list->items[i]);
        dm_store_owned(vm, &items[index], freeze_parameter(vm, parameter));
        dm_release(vm, parameter);
    }
    return intern_filter(vm, items);
}

dm_value coerce_filters(struct dm_vm *vm, dm_value value)
{
    struct dm_list *list = dm_as_list(value);
    if (list && dm_list_get_length(vm, list) > 0 && dm_as_string(list->items[0]))
        list = nullptr; /* the parameters of one filter */
    const uint32_t length = list ? list->length : 1;
    g_autofree dm_value *tuples = g_new(dm_value, length);
    uint32_t count = 0;
    for (uint32_t i = 0; i < length; i++) {
        const dm_value tuple = create_filter_tuple(vm, list ? list->items[i] : value);
        if (dm_is_null(tuple))
            continue;
        for (uint32_t earlier = 0; !dm_is_null(get_filter_name(tuple)) && earlier < count; earlier++) {
            if (get_filter_name(tuples[earlier]).bits != get_filter_name(tuple).bits)
                continue;
            dm_release(vm, tuples[earlier]);
            memmove(&tuples[earlier], &tuples[earlier + 1], (--count - earlier) * sizeof *tuples);
        }
        tuples[count++] = tuple;
    }
    const dm_value filters = tuple_create(vm, tuples, count);
    release_values(vm, tuples, count);
    return filters;
}

dm_value filters_to_list(struct dm_vm *vm, dm_value filters)
{
    struct dm_list *list = dm_list_create(vm, tuple_get_count(filters));
    for (uint32_t i = 0; i < tuple_get_count(filters); i++)
        dm_list_append_owned(vm, list, wrap_filter(vm, as_tuple(filters)->items[i], nullptr));
    return dm_from_list(list);
}

static void set_filter_owner(const struct dm_list *list, uint32_t start, uint32_t end, struct dm_object *owner)
{
    for (uint32_t i = start; i < end; i++) {
        as_filter(list->items[i])->owner = owner;
        as_filter(list->items[i])->was_removed = !owner;
    }
}

void detach_filters(struct dm_list *list)
{
    set_filter_owner(list, 0, list->length, nullptr);
}

/* A filter that is still present keeps its handle, so that references to it stay attached. */
static void refresh_filters(struct dm_vm *vm, struct dm_list *list)
{
    const dm_value filters = visual_peek_var(vm, list->owner, VISUAL_FILTERS);
    const uint32_t old_length = list->length;
    detach_filters(list);
    for (uint32_t i = 0; i < tuple_get_count(filters); i++) {
        const dm_value tuple = as_tuple(filters)->items[i];
        uint32_t old = 0;
        while (old < old_length &&
               (as_filter(list->items[old])->owner || as_filter(list->items[old])->tuple.bits != tuple.bits))
            old++;
        const dm_value filter = old < old_length ? dm_retain(list->items[old]) : wrap_filter(vm, tuple, nullptr);
        dm_list_raw_insert(vm, list, list->length, filter);
        set_filter_owner(list, list->length - 1, list->length, list->owner);
        dm_release(vm, filter);
        dm_account_work(vm, old);
    }
    dm_list_raw_remove(vm, list, 0, old_length);
}

/* Returns the index of the filter called `name`, or -1. */
static int64_t find_named_filter(struct dm_vm *vm, struct dm_list *list, dm_value name)
{
    const uint32_t length = dm_list_get_length(vm, list);
    for (uint32_t i = 0; !dm_is_null(name) && i < length; i++)
        if (get_filter_name(as_filter(list->items[i])->tuple).bits == name.bits)
            return i;
    return -1;
}

static void remove_filters(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end)
{
    set_filter_owner(list, start, end, nullptr);
    dm_list_raw_remove(vm, list, start, end);
    store_filters(vm, list);
}

static void insert_filter_tuple(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value tuple)
{
    const int64_t namesake = find_named_filter(vm, list, get_filter_name(tuple));
    if (namesake >= 0) {
        remove_filters(vm, list, (uint32_t)namesake, (uint32_t)namesake + 1);
        index -= namesake < index;
    }
    const dm_value filter = wrap_filter(vm, tuple, list->owner);
    dm_list_raw_insert(vm, list, MIN(index, list->length), filter);
    dm_release(vm, filter);
    store_filters(vm, list);
}

static void insert_filter(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value value)
{
    const dm_value tuple = create_filter_tuple(vm, value);
    if (!dm_is_null(tuple))
        insert_filter_tuple(vm, list, index, tuple);
    dm_release(vm, tuple);
}

static dm_value get_named_filter(struct dm_vm *vm, struct dm_list *list, dm_value name)
{
    const int64_t index = find_named_filter(vm, list, name);
    return index < 0 ? (dm_value){} : dm_retain(list->items[index]);
}

static void set_named_filter(struct dm_vm *vm, struct dm_list *list, dm_value name, dm_value value)
{
    const dm_value tuple = create_filter_tuple(vm, value);
    const int64_t index = find_named_filter(vm, list, name);
    if (index >= 0)
        remove_filters(vm, list, (uint32_t)index, (uint32_t)index + 1);
    if (dm_is_null(tuple))
        return;
    const dm_value named =
        create_changed_filter(vm, &(struct filter_value){.tuple = tuple}, PARAMETER_NAME, name, false);
    insert_filter_tuple(vm, list, index < 0 ? DM_LIST_END : (uint32_t)index, named);
    release_values(vm, (dm_value[]){tuple, named}, 2);
}

static dm_value normalize_filter(struct dm_vm *vm, struct dm_list *list, dm_value value)
{
    const struct filter_value *filter = as_filter(value);
    if (!filter)
        return get_named_filter(vm, list, value);
    for (uint32_t i = dm_list_get_length(vm, list); filter->owner != list->owner && i-- > 0;)
        if (as_filter(list->items[i])->tuple.bits == filter->tuple.bits)
            return dm_retain(list->items[i]);
    return dm_retain(value);
}

const struct dm_list_ops filter_list_ops = {refresh_filters,  insert_filter,    remove_filters,
                                            normalize_filter, get_named_filter, .set_associated = set_named_filter};
