/* The operators that change a list: += -= |= &= ^=, and equivalence. */
#include "engine/dm/heap/map.h"

/* Returns a reference to the items of `operand`, in a list that changing `target` does not change. */
static struct dm_list *get_stable_items(struct dm_vm *vm, const struct dm_list *target, dm_value operand)
{
    struct dm_list *items = dm_as_list(operand);
    if (!items) {
        items = dm_list_create(vm, 1);
        dm_list_append(vm, items, operand);
    } else if (items == target || items->ops) {
        items = dm_list_copy(vm, items);
    } else {
        dm_retain(operand);
    }
    dm_heap_account_scan(vm, (size_t)items->length * 4);
    return items;
}

/* Inserts `items`, or only those that `list` lacks, with their values. Returns their number. */
static uint32_t append_items(struct dm_vm *vm, struct dm_list *list, struct dm_list *items, bool skips_present)
{
    const bool is_associative = dm_list_is_associative(items);
    if (!list->ops && !skips_present && !dm_list_reserve(vm, list, (size_t)list->length + items->length))
        return 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < items->length && !vm->has_error; i++) {
        const dm_value item = items->items[i];
        if (skips_present && dm_list_contains(vm, list, item))
            continue;
        dm_list_append(vm, list, item);
        if (is_associative)
            dm_list_copy_association(vm, list, items, item);
        count++;
    }
    return count;
}

/* Moves the last `count` items of an ordinary `list` to `index`. */
static void move_tail(struct dm_list *list, uint32_t index, uint32_t count)
{
    const uint32_t tail_start = list->length - count;
    g_autofree dm_value *tail = g_memdup2(list->items + tail_start, count * sizeof(dm_value));
    memmove(list->items + index + count, list->items + index, (tail_start - index) * sizeof(dm_value));
    memcpy(list->items + index, tail, count * sizeof(dm_value));
}

uint32_t dm_list_insert_operand(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value operand)
{
    if (!dm_as_list(operand)) {
        dm_list_insert(vm, list, index, operand);
        return 1;
    }
    struct dm_list *items = get_stable_items(vm, list, operand);
    uint32_t count = 0;
    if (list->ops && index != DM_LIST_END) {
        for (; count < items->length && !vm->has_error; count++)
            dm_list_insert(vm, list, index + count, items->items[count]);
    } else {
        count = append_items(vm, list, items, list->is_alist);
        if (count && !vm->has_error && index != DM_LIST_END)
            move_tail(list, index, count);
    }
    dm_release(vm, dm_from_list(items));
    return count;
}

/* Which occurrences in a list match those in another. */
enum match_mode { MATCH_FIRST, MATCH_LAST, MATCH_ALL };

/* Returns whether each item of `list` has a match in `other`; free it with g_free. Except with
 * MATCH_ALL, an item of `other` matches one item at most. */
static bool *match_items(struct dm_vm *vm, struct dm_list *list, const struct dm_list *other, enum match_mode mode)
{
    struct dm_map *counts = dm_map_create(vm, other->length);
    g_autoptr(GArray) normalized = g_array_new(false, false, sizeof(dm_value));
    for (uint32_t i = 0; i < other->length; i++) {
        dm_value item = other->items[i];
        if (list->ops && list->ops->normalize) {
            item = list->ops->normalize(vm, list, item);
            g_array_append_val(normalized, item);
        }
        dm_map_add(vm, &counts, item);
    }
    const uint32_t length = dm_list_get_length(vm, list);
    bool *is_matched = g_new(bool, length + 1);
    for (uint32_t step = 0; step < length; step++) {
        const uint32_t i = mode == MATCH_LAST ? length - 1 - step : step;
        struct dm_map_entry *entry = dm_map_probe(counts, list->items[i]);
        is_matched[i] = entry->count;
        if (entry->count && mode != MATCH_ALL)
            dm_map_remove(counts, entry);
    }
    dm_map_destroy(vm, counts);
    for (uint32_t i = 0; i < normalized->len; i++)
        dm_release(vm, g_array_index(normalized, dm_value, i));
    dm_heap_account_scan(vm, (size_t)length * 4);
    return is_matched;
}

uint32_t dm_list_remove_operand(struct dm_vm *vm, struct dm_list *list, dm_value operand, bool removes_all)
{
    enum { MAX_SEARCH_COUNT = 8 };
    if (!dm_as_list(operand) && !removes_all)
        return dm_list_remove_last(vm, list, operand);
    struct dm_list *items = get_stable_items(vm, list, operand);
    uint32_t count = 0;
    if (!removes_all && items->length <= MAX_SEARCH_COUNT) {
        for (uint32_t i = items->length; i-- > 0 && !vm->has_error;)
            count += dm_list_remove_last(vm, list, items->items[i]);
    } else {
        g_autofree bool *is_matched = match_items(vm, list, items, removes_all ? MATCH_ALL : MATCH_LAST);
        count = dm_list_remove_flagged(vm, list, is_matched);
    }
    dm_release(vm, dm_from_list(items));
    return count;
}

static void intersect_items(struct dm_vm *vm, struct dm_list *list, const struct dm_list *items)
{
    g_autofree bool *should_remove = match_items(vm, list, items, MATCH_FIRST);
    for (uint32_t i = 0; i < list->length; i++)
        should_remove[i] = !should_remove[i];
    dm_list_remove_flagged(vm, list, should_remove);
}

static void toggle_items(struct dm_vm *vm, struct dm_list *list, struct dm_list *items)
{
    g_autofree bool *should_remove = match_items(vm, list, items, MATCH_FIRST);
    g_autofree bool *is_shared = match_items(vm, items, list, MATCH_FIRST);
    dm_list_remove_flagged(vm, list, should_remove);
    for (uint32_t i = 0; i < items->length && !vm->has_error; i++) {
        if (!is_shared[i]) {
            dm_list_append(vm, list, items->items[i]);
            dm_list_copy_association(vm, list, items, items->items[i]);
        }
    }
}

bool dm_list_apply_operator(struct dm_vm *vm, struct dm_list *list, enum dm_operator operator, dm_value operand)
{
    if (operator == DM_OP_ADD) {
        dm_list_insert_operand(vm, list, DM_LIST_END, operand);
    } else if (operator == DM_OP_SUBTRACT) {
        dm_list_remove_operand(vm, list, operand, false);
    } else if (operator == DM_OP_BIT_OR && !dm_as_list(operand)) {
        if (!dm_list_contains(vm, list, operand))
            dm_list_append(vm, list, operand);
    } else if (operator == DM_OP_BIT_OR || operator == DM_OP_BIT_AND || operator == DM_OP_BIT_XOR) {
        struct dm_list *items = get_stable_items(vm, list, operand);
        if (operator == DM_OP_BIT_OR)
            append_items(vm, list, items, true);
        else if (operator == DM_OP_BIT_AND)
            intersect_items(vm, list, items);
        else
            toggle_items(vm, list, items);
        dm_release(vm, dm_from_list(items));
    } else {
        return false;
    }
    return true;
}

static bool have_equal_values(struct dm_vm *vm, struct dm_list *left, struct dm_list *right, dm_value key)
{
    const dm_value left_value = dm_list_get_associated(vm, left, key);
    const dm_value right_value = dm_list_get_associated(vm, right, key);
    const bool is_equal = dm_are_equal(left_value, right_value);
    dm_release(vm, left_value);
    dm_release(vm, right_value);
    return is_equal;
}

bool dm_lists_are_equivalent(struct dm_vm *vm, struct dm_list *left, struct dm_list *right)
{
    if (dm_list_get_length(vm, left) != dm_list_get_length(vm, right))
        return false;
    if (right->is_alist && !left->is_alist)
        return dm_lists_are_equivalent(vm, right, left);
    const bool has_values = dm_list_is_associative(left) || dm_list_is_associative(right);
    dm_heap_account_scan(vm, left->length);
    for (uint32_t i = 0; i < left->length; i++) {
        const dm_value key = left->items[i];
        if (left->is_alist ? !dm_list_contains(vm, right, key) : !dm_are_equal(key, right->items[i]))
            return false;
        if (has_values && !have_equal_values(vm, left, right, key))
            return false;
    }
    return true;
}
