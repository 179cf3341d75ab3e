/* The methods of lists, and the values_ procs. */
#include "engine/dm/core/core.h"

/* A range of indices from 0, without its end. */
struct index_range {
    int64_t start, end;
};

static struct dm_list *get_source_list(const struct dm_arguments *arguments)
{
    return dm_get_pointer(arguments->src);
}

/* Reads the arguments Start and End at `index`. Negative values count from the end of the list. */
static struct index_range get_range(struct dm_vm *vm, const struct dm_arguments *arguments, uint32_t index)
{
    const int64_t length = dm_list_get_length(vm, get_source_list(arguments));
    const dm_value start_value = dm_peek_argument(arguments, index);
    const int64_t start = dm_is_number(start_value) ? dm_heap_to_index(start_value) : 1;
    const int64_t end = dm_heap_to_index(dm_peek_argument(arguments, index + 1));
    return (struct index_range){start < 0 ? length + start : MAX(start - 1, 0), end <= 0 ? length + end : end - 1};
}

static struct index_range clamp_range(struct index_range range, int64_t length)
{
    return (struct index_range){CLAMP(range.start, 0, length), CLAMP(range.end, 0, length)};
}

/* Raises an error and returns false unless `range` is valid for Copy() or Cut(). */
static bool check_range(struct dm_vm *vm, const struct dm_list *list, struct index_range range)
{
    if (list->is_alist && (range.start != 0 || range.end != list->length))
        dm_raise(vm, "an alist cannot be accessed by a range of indices");
    else if (range.start < 0 || range.end < 0 || range.start > list->length || range.end > list->length)
        dm_raise(vm, "list index out of bounds");
    else
        return true;
    return false;
}

static bool check_ordered(struct dm_vm *vm, const struct dm_list *list, const char *method)
{
    if (list->is_alist)
        dm_raise(vm, "%s() cannot be called on an alist", method);
    return !list->is_alist;
}

/* Inserts the arguments from `first` on at `index`, and returns the index that follows them. */
static uint32_t insert_arguments(struct dm_vm *vm, const struct dm_arguments *arguments, uint32_t first, uint32_t index)
{
    for (uint32_t i = first; i < arguments->count && !vm->has_error; i++)
        index += dm_list_insert_operand(vm, get_source_list(arguments), index, arguments->values[i]);
    return index;
}

static dm_value add_items(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    for (uint32_t i = 0; i < arguments->count && !vm->has_error; i++)
        dm_list_insert_operand(vm, get_source_list(arguments), DM_LIST_END, arguments->values[i]);
    return (dm_value){};
}

static dm_value copy_items(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_list *list = get_source_list(arguments);
    const struct index_range range = get_range(vm, arguments, 0);
    if (!check_range(vm, list, range))
        return (dm_value){};
    return dm_from_list(dm_list_copy_range(vm, list, (uint32_t)range.start, (uint32_t)MAX(range.start, range.end)));
}

static dm_value cut_items(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_list *list = get_source_list(arguments);
    const struct index_range range = get_range(vm, arguments, 0);
    if (!check_range(vm, list, range))
        return (dm_value){};
    dm_list_cut(vm, list, (uint32_t)range.start, (uint32_t)range.end);
    return dm_from_number(range.start < range.end);
}

static dm_value find_item(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_list *list = get_source_list(arguments);
    const dm_value value = dm_peek_argument(arguments, 0);
    if (list->is_alist)
        return dm_from_number(dm_list_contains(vm, list, value));
    const int64_t first = dm_list_find(vm, list, value);
    const struct index_range range = clamp_range(get_range(vm, arguments, 1), list->length);
    for (int64_t i = MAX(first, range.start); first >= 0 && i < range.end; i++)
        if (i == first || dm_are_equal(list->items[i], list->items[first]))
            return dm_from_number((float)(i + 1));
    return dm_from_number(0);
}

static dm_value insert_items(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_list *list = get_source_list(arguments);
    if (!check_ordered(vm, list, "Insert"))
        return (dm_value){};
    const int64_t length = dm_list_get_length(vm, list), argument = dm_heap_to_index(dm_peek_argument(arguments, 0));
    const int64_t index = argument <= 0 ? length + argument : argument - 1;
    if (index < 0 || index > length)
        return dm_raise(vm, "list index out of bounds");
    return dm_from_number((float)(insert_arguments(vm, arguments, 1, (uint32_t)index) + 1));
}

static dm_value join_items(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_list *list = get_source_list(arguments);
    const struct dm_string *separator = dm_as_string(dm_peek_argument(arguments, 0));
    struct index_range range = get_range(vm, arguments, 1);
    if (dm_are_equal(dm_peek_argument(arguments, 1), dm_from_number(0)))
        range.start = list->length;
    range = clamp_range(range, list->length);
    g_autoptr(GString) text = g_string_new(nullptr);
    int64_t accounted_size = 0;
    /* An operator"" may change the list. */
    for (int64_t i = range.start; i < MIN(range.end, list->length) && !vm->has_error; i++) {
        if (separator && i > range.start)
            g_string_append_len(text, separator->text, separator->length);
        const dm_value item = dm_retain(list->items[i]);
        dm_append_text(vm, text, item);
        dm_release(vm, item);
        dm_heap_account(vm, (int64_t)text->len - accounted_size);
        accounted_size = (int64_t)text->len;
    }
    dm_heap_account(vm, -accounted_size);
    dm_heap_account_scan(vm, (size_t)list->length * 4);
    return vm->has_error ? (dm_value){} : dm_create_string_len(vm, text->str, text->len);
}

/* Implements Remove(), or RemoveAll() if the variant is true. */
static dm_value remove_items(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    uint32_t count = 0;
    for (uint32_t i = arguments->count; i-- > 0 && !vm->has_error;)
        count += dm_list_remove_operand(vm, get_source_list(arguments), arguments->values[i], arguments->variant);
    return dm_from_number((float)(arguments->variant ? count : count > 0));
}

static dm_value splice_items(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_list *list = get_source_list(arguments);
    if (!check_ordered(vm, list, "Splice"))
        return (dm_value){};
    const struct index_range unclamped = get_range(vm, arguments, 0), range = clamp_range(unclamped, list->length);
    const uint32_t start = (uint32_t)MIN(range.start, range.end);
    dm_list_cut(vm, list, start, (uint32_t)MAX(range.start, range.end));
    insert_arguments(vm, arguments, 2, start);
    return (dm_value){};
}

static dm_value swap_items(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_list *list = get_source_list(arguments);
    if (!check_ordered(vm, list, "Swap"))
        return (dm_value){};
    const uint32_t length = dm_list_get_length(vm, list);
    const uint32_t first = (uint32_t)dm_heap_to_index(dm_peek_argument(arguments, 0)) - 1;
    const uint32_t second = (uint32_t)dm_heap_to_index(dm_peek_argument(arguments, 1)) - 1;
    if (first >= length || second >= length)
        return dm_raise(vm, "list index out of bounds");
    const dm_value first_item = list->items[first], second_item = list->items[second];
    if (!list->ops) {
        list->items[first] = second_item;
        list->items[second] = first_item;
    } else if (first != second) {
        /* Both are removed first, since a special list may not allow duplicates. */
        const uint32_t low = MIN(first, second), high = MAX(first, second);
        const dm_value low_item = dm_retain(list->items[low]), high_item = dm_retain(list->items[high]);
        dm_list_cut(vm, list, high, high + 1);
        dm_list_set_item(vm, list, low, high_item);
        dm_list_insert(vm, list, high, low_item);
        dm_release(vm, low_item);
        dm_release(vm, high_item);
    }
    return (dm_value){};
}

const struct dm_native_proc dm_list_methods[] = {
    {"Add", .function = add_items},
    {"Copy", copy_items, .parameters = "Start,End"},
    {"Cut", cut_items, .parameters = "Start,End"},
    {"Find", find_item, .parameters = "Elem,Start,End"},
    {"Insert", .function = insert_items},
    {"Join", join_items, .parameters = "Glue,Start,End"},
    {"Remove", remove_items, .variant = false},
    {"RemoveAll", remove_items, .variant = true},
    {"Splice", .function = splice_items},
    {"Swap", swap_items, .parameters = "Index1,Index2"},
    {},
};

/* Returns false if the value of `key` in `list` is not a number. */
static bool get_associated_number(struct dm_vm *vm, struct dm_list *list, dm_value key, float *number)
{
    const dm_value value = dm_list_get_associated(vm, list, key);
    *number = dm_to_number(value);
    dm_release(vm, value);
    return dm_is_number(value);
}

dm_value dm_reduce_values(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_list *list = dm_as_list(dm_peek_argument(arguments, 0));
    struct dm_list *other = dm_as_list(dm_peek_argument(arguments, 1));
    const uint32_t length = list ? dm_list_get_length(vm, list) : 0;
    float result = arguments->variant == DM_VALUES_PRODUCT;
    for (uint32_t i = 0; i < length; i++) {
        float number, factor;
        if (!get_associated_number(vm, list, list->items[i], &number))
            continue;
        if (arguments->variant == DM_VALUES_PRODUCT)
            result *= number;
        else if (arguments->variant == DM_VALUES_SUM)
            result += number;
        else if (other && get_associated_number(vm, other, list->items[i], &factor))
            result += number * factor;
    }
    dm_heap_account_scan(vm, (size_t)length * 4);
    return dm_from_number(result);
}

dm_value dm_cut_values(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_list *list = dm_as_list(dm_peek_argument(arguments, 0));
    if (!list)
        return dm_from_number(0);
    const float limit = dm_to_number(dm_peek_argument(arguments, 1));
    const bool keeps_limit = !dm_is_true(dm_peek_argument(arguments, 2));
    const uint32_t length = dm_list_get_length(vm, list);
    g_autofree bool *should_remove = g_new(bool, length + 1);
    for (uint32_t i = 0; i < length; i++) {
        float number;
        const bool is_number = get_associated_number(vm, list, list->items[i], &number);
        const bool is_inside = arguments->variant == DM_VALUES_CUT_OVER ? number < limit : number > limit;
        should_remove[i] = !is_number || !(is_inside || (keeps_limit && number == limit));
    }
    return dm_from_number((float)dm_list_remove_flagged(vm, list, should_remove));
}
