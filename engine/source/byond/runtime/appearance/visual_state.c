/* Copy-on-write storage for the vars of an appearance. */
#include "engine/source/byond/runtime/appearance/appearance_private.h"

enum { SPARE_ENTRY_COUNT = 3 };

static size_t get_state_size(uint32_t capacity)
{
    return sizeof(struct visual_state) + capacity * sizeof(struct visual_entry);
}

static uint32_t get_entry_index(const struct visual_state *state, enum visual_var var)
{
    return (uint32_t)__builtin_popcountll(state->mask & (VAR_BIT(var) - 1));
}

const struct visual_entry *visual_state_find_entry(const struct visual_state *state, enum visual_var var)
{
    return state->mask & VAR_BIT(var) ? &state->entries[get_entry_index(state, var)] : nullptr;
}

dm_value visual_state_peek_var(const struct visual_state *state, enum visual_var var)
{
    return state->mask & VAR_BIT(var) ? state->entries[get_entry_index(state, var)].value
                                      : state->defaults->values[var];
}

void visual_state_release(struct dm_vm *vm, struct visual_state *state)
{
    if (!state || --state->ref_count > 0)
        return;
    for (uint32_t i = 0; i < state->count; i++)
        dm_release(vm, state->entries[i].value);
    dm_release(vm, state->key);
    dm_account_memory(vm, -(int64_t)get_state_size(state->capacity));
    g_free(state);
}

static struct visual_state *copy_state(struct dm_vm *vm, const struct visual_state *state)
{
    const uint16_t capacity = state->count + SPARE_ENTRY_COUNT;
    dm_account_memory(vm, (int64_t)get_state_size(capacity));
    struct visual_state *copy = g_malloc(get_state_size(capacity));
    *copy = (struct visual_state){1, state->count, capacity, state->mask, .defaults = state->defaults};
    for (uint32_t i = 0; i < state->count; i++)
        copy->entries[i] = (struct visual_entry){dm_retain(state->entries[i].value), state->entries[i].origin};
    return copy;
}

static struct visual_state *insert_entry(struct dm_vm *vm, struct visual_state *state, enum visual_var var)
{
    if (state->count == state->capacity) {
        state->capacity += SPARE_ENTRY_COUNT + 1;
        dm_account_memory(vm, (SPARE_ENTRY_COUNT + 1) * sizeof(struct visual_entry));
        state = g_realloc(state, get_state_size(state->capacity));
    }
    const uint32_t index = get_entry_index(state, var);
    memmove(&state->entries[index + 1], &state->entries[index], (state->count++ - index) * sizeof *state->entries);
    state->entries[index] = (struct visual_entry){.value = dm_retain(state->defaults->values[var])};
    state->mask |= VAR_BIT(var);
    return state;
}

struct visual_entry *visual_state_edit_entry(struct dm_vm *vm, struct visual_state **state, enum visual_var var)
{
    if ((*state)->ref_count > 1) {
        (*state)->ref_count--;
        *state = copy_state(vm, *state);
    } else {
        (*state)->converted = (struct converted_appearance){};
        dm_store_owned(vm, &(*state)->key, (dm_value){});
    }
    if (!((*state)->mask & VAR_BIT(var)))
        *state = insert_entry(vm, *state, var);
    return &(*state)->entries[get_entry_index(*state, var)];
}

void visual_state_store_owned(struct dm_vm *vm, struct visual_state **state, enum visual_var var, dm_value value,
                              struct write_origin origin)
{
    struct visual_entry *entry = visual_state_edit_entry(vm, state, var);
    entry->origin = origin;
    dm_store_owned(vm, &entry->value, value);
}

/* The recursion is limited by the maximum nesting depth of children. */
static dm_value peek_children_key(struct dm_vm *vm, dm_value children)
{
    struct child_array *array = dm_get_pointer(children);
    if (!array)
        return (dm_value){};
    if (dm_is_null(array->key)) {
        g_autofree dm_value *keys = g_new(dm_value, array->count);
        for (uint32_t i = 0; i < array->count; i++)
            keys[i] = visual_state_peek_key(vm, array->items[i].state);
        array->key = tuple_create(vm, keys, array->count);
    }
    return array->key;
}

dm_value visual_state_peek_key(struct dm_vm *vm, struct visual_state *state)
{
    static const struct dm_handle_class key_class = {.destroy = tuple_destroy};
    if (!dm_is_null(state->key))
        return state->key;
    const dm_value *built_in_values = get_context(vm)->built_in_defaults->values;
    dm_value items[2 * VISUAL_STATE_START];
    uint32_t count = 0;
    for (uint64_t mask = (state->mask | state->defaults->mask) & (VAR_BIT(VISUAL_STATE_START) - 1); mask;) {
        const enum visual_var var = pop_var(&mask);
        dm_value value = visual_state_peek_var(state, var);
        if (var == VISUAL_OVERLAYS || var == VISUAL_UNDERLAYS)
            value = peek_children_key(vm, value);
        if (value.bits == built_in_values[var].bits)
            continue;
        items[count++] = dm_from_number(var);
        items[count++] = value;
    }
    state->key = tuple_intern(vm, &key_class, items, count);
    return state->key;
}
