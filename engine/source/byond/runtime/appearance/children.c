/* Appearances as values, and the overlays and underlays lists. */
#include "engine/source/byond/runtime/appearance/appearance_private.h"

#include "engine/source/byond/runtime/icon/icon_value.h"

enum { APPEARANCE_REF_TYPE = 0x3a, MAX_NESTING_DEPTH = 256 };

/* The `attachment` of its state's key. */
struct appearance_value {
    struct dm_handle handle;
    struct visual_state *state;
};

static void destroy_appearance_value(struct dm_vm *vm, struct dm_handle *handle)
{
    struct visual_state *state = ((struct appearance_value *)handle)->state;
    struct tuple *key = dm_get_pointer(state->key);
    if (key && key->attachment == handle)
        key->attachment = nullptr;
    visual_state_release(vm, state);
}

static bool get_appearance_value_var(struct dm_vm *vm, struct dm_handle *handle, const char *name, dm_value *value)
{
    static const char *const null_vars[] = {"loc", "tag", "particles", nullptr};
    const struct appearance_context *context = get_context(vm);
    const enum visual_var var = find_visual_var(context, name);
    if (var != VISUAL_VAR_COUNT)
        *value = read_state_var(vm, ((struct appearance_value *)handle)->state, var);
    else if (strcmp(name, "appearance") == 0)
        *value = dm_retain(make_handle_value(handle));
    else if (strcmp(name, "type") == 0)
        *value = dm_from_pointer(DM_KIND_TYPE, context->image_type);
    else if (strcmp(name, "parent_type") == 0)
        *value = dm_from_pointer(DM_KIND_TYPE, context->image_type->parent);
    else if (g_strv_contains(null_vars, name))
        *value = (dm_value){};
    else
        return false;
    return true;
}

static void append_appearance_text(struct dm_vm *vm, struct dm_handle *handle, GString *out)
{
    dm_append_text(vm, out, visual_state_peek_var(((struct appearance_value *)handle)->state, VISUAL_NAME));
}

/* The key lives for as long as any object has this appearance, so code can use the ref in a cache. */
static uint32_t get_appearance_ref_id(const struct dm_handle *handle)
{
    return ((const struct dm_header *)dm_get_pointer(((const struct appearance_value *)handle)->state->key))->id;
}

static const struct dm_handle_class appearance_value_class = {.ref_type = APPEARANCE_REF_TYPE,
                                                              .destroy = destroy_appearance_value,
                                                              .get_var = get_appearance_value_var,
                                                              .append_text = append_appearance_text,
                                                              .get_ref_id = get_appearance_ref_id};

bool is_appearance_value(dm_value value)
{
    return get_handle_of_class(value, &appearance_value_class) != nullptr;
}

dm_value create_appearance_value(struct dm_vm *vm, struct visual_state *state)
{
    struct tuple *key = dm_get_pointer(visual_state_peek_key(vm, state));
    struct appearance_value *appearance = key->attachment;
    if (appearance)
        dm_retain(make_handle_value(appearance));
    else
        key->attachment = appearance = dm_handle_create(vm, &appearance_value_class, sizeof *appearance);
    struct visual_state *previous = appearance->state;
    appearance->state = visual_state_retain(state);
    visual_state_release(vm, previous);
    return make_handle_value(appearance);
}

static bool is_visual_type(struct dm_vm *vm, const struct dm_type *type)
{
    return dm_type_is_subtype(type, runtime_from_vm(vm)->types.atom) ||
           dm_type_is_subtype(type, get_context(vm)->image_type);
}

/* Returns whether a var of the appearance of `type` has a value such as list() or matrix(), which code must create. */
static bool has_computed_default(struct dm_vm *vm, const struct dm_type *type)
{
    static const enum visual_var vars[] = {VISUAL_COLOR, VISUAL_TRANSFORM, VISUAL_FILTERS, VISUAL_UNDERLAYS,
                                           VISUAL_OVERLAYS};
    bool is_constant = true;
    for (size_t i = 0; i < G_N_ELEMENTS(vars) && is_constant; i++) {
        const struct dm_var *var = dm_type_find_var(vm->program, type, get_context(vm)->var_names[vars[i]]);
        dm_release(vm, dm_evaluate_initial_value(vm, var, &is_constant));
    }
    return !is_constant;
}

/* `modified` may be null. Initializers need an instance, which never runs New() or Del(). */
static struct visual_state *create_type_state(struct dm_vm *vm, const struct dm_type *type,
                                              struct dm_modified_type *modified)
{
    if (!is_visual_type(vm, type))
        return nullptr;
    const struct runtime_types *types = &runtime_from_vm(vm)->types;
    const bool is_on_map = dm_type_is_subtype(type, types->turf) || dm_type_is_subtype(type, types->area);
    if (is_on_map || (!modified && !has_computed_default(vm, type)))
        return visual_state_retain(get_class_defaults(vm, dm_get_class(vm, type))->empty_state);
    struct dm_object *instance = dm_object_allocate(vm, type);
    dm_run_initializers(vm, instance, modified);
    struct visual_state *state = visual_state_retain(peek_object_state(vm, instance));
    dm_destroy(vm, dm_from_object(instance));
    dm_release(vm, dm_from_object(instance));
    return state;
}

struct visual_state *create_state_from_value(struct dm_vm *vm, dm_value value, struct write_origin origin)
{
    const struct appearance_value *appearance = get_handle_of_class(value, &appearance_value_class);
    if (appearance)
        return visual_state_retain(appearance->state);
    struct dm_object *object = as_visual_object(vm, value);
    if (object)
        return visual_state_retain(peek_object_state(vm, object));
    if (dm_get_kind(value) == DM_KIND_TYPE)
        return create_type_state(vm, dm_get_pointer(value), nullptr);
    if (dm_get_kind(value) == DM_KIND_MODIFIED_TYPE)
        return create_type_state(vm, ((struct dm_modified_type *)dm_get_pointer(value))->type, dm_get_pointer(value));
    const dm_value stored = dm_as_string(value) ? dm_retain(value) : icon_value_to_resource(vm, value);
    if (dm_is_null(stored))
        return nullptr;
    struct visual_state *state = visual_state_retain(get_context(vm)->built_in_defaults->empty_state);
    visual_state_store_owned(vm, &state, dm_as_string(value) ? VISUAL_ICON_STATE : VISUAL_ICON, stored, origin);
    return state;
}

static void destroy_child_array(struct dm_vm *vm, struct dm_handle *handle)
{
    struct child_array *array = (struct child_array *)handle;
    for (uint32_t i = 0; i < array->count; i++)
        visual_state_release(vm, array->items[i].state);
    dm_release(vm, array->key);
    dm_account_memory(vm, -(int64_t)(array->capacity * sizeof *array->items));
    g_free(array->items);
}

static const struct dm_handle_class child_array_class = {.destroy = destroy_child_array};

static void reserve_children(struct dm_vm *vm, struct child_array *array, uint32_t count)
{
    if (count <= array->capacity)
        return;
    const uint32_t capacity = MAX(count, 2 * array->capacity);
    dm_account_memory(vm, (int64_t)((capacity - array->capacity) * sizeof *array->items));
    array->items = g_renew(struct child, array->items, capacity);
    array->capacity = capacity;
}

/* Makes `*children` an unshared array, and returns it. */
static struct child_array *edit_children(struct dm_vm *vm, dm_value *children)
{
    struct child_array *array = dm_get_pointer(*children);
    if (array && array->handle.header.ref_count == 1) {
        dm_store_owned(vm, &array->key, (dm_value){});
        return array;
    }
    struct child_array *copy = dm_handle_create(vm, &child_array_class, sizeof *copy);
    if (array) {
        reserve_children(vm, copy, array->count + 1);
        copy->depth = array->depth;
        for (; copy->count < array->count; copy->count++) {
            copy->items[copy->count] = array->items[copy->count];
            visual_state_retain(copy->items[copy->count].state);
        }
        dm_account_work(vm, array->count);
    }
    dm_store_owned(vm, children, make_handle_value(copy));
    return copy;
}

static uint32_t get_nesting_depth(const struct visual_state *state)
{
    const struct child_array *underlays = dm_get_pointer(visual_state_peek_var(state, VISUAL_UNDERLAYS));
    const struct child_array *overlays = dm_get_pointer(visual_state_peek_var(state, VISUAL_OVERLAYS));
    return 1 + MAX(underlays ? underlays->depth : 0, overlays ? overlays->depth : 0);
}

/* Returns a child whose state is null if `value` cannot be one. */
static struct child create_child(struct dm_vm *vm, dm_value value, struct write_origin origin)
{
    struct visual_state *state = create_state_from_value(vm, value, origin);
    if (state && get_nesting_depth(state) > MAX_NESTING_DEPTH) {
        dm_raise(vm, "overlays and underlays are nested more than %d levels deep", MAX_NESTING_DEPTH);
        visual_state_release(vm, g_steal_pointer(&state));
    }
    return (struct child){state, origin, (float)dm_vm_get_time_ds(vm)};
}

static void insert_child(struct dm_vm *vm, dm_value *children, uint32_t index, struct child child)
{
    struct child_array *array = edit_children(vm, children);
    index = MIN(index, array->count);
    reserve_children(vm, array, array->count + 1);
    memmove(&array->items[index + 1], &array->items[index], (array->count++ - index) * sizeof *array->items);
    array->items[index] = child;
    array->depth = MAX(array->depth, get_nesting_depth(child.state));
}

static enum visual_var get_list_var(const struct dm_list *list)
{
    return get_visual(list->owner)->extras->lists[LIST_OVERLAYS] == list ? VISUAL_OVERLAYS : VISUAL_UNDERLAYS;
}

dm_value coerce_children(struct dm_vm *vm, dm_value value, struct write_origin origin)
{
    struct dm_list *list = dm_as_list(value);
    if (list && list->ops == &child_list_ops)
        return dm_retain(visual_peek_var(vm, list->owner, get_list_var(list)));
    dm_value children = {};
    for (uint32_t i = 0; i < (list ? dm_list_get_length(vm, list) : 1); i++) {
        const struct child child = create_child(vm, list ? list->items[i] : value, origin);
        if (child.state)
            insert_child(vm, &children, DM_LIST_END, child);
    }
    return children;
}

static void append_appearance_values(struct dm_vm *vm, struct dm_list *list, dm_value children)
{
    const struct child_array *array = dm_get_pointer(children);
    for (uint32_t i = 0; array && i < array->count; i++) {
        const dm_value appearance = create_appearance_value(vm, array->items[i].state);
        dm_list_raw_insert(vm, list, list->length, appearance);
        dm_release(vm, appearance);
    }
    dm_account_work(vm, list->length);
}

dm_value children_to_list(struct dm_vm *vm, dm_value children)
{
    struct dm_list *list = dm_list_create(vm, 0);
    append_appearance_values(vm, list, children);
    return dm_from_list(list);
}

/* The old items are removed last, so that their handles are reused. */
static void refresh_child_list(struct dm_vm *vm, struct dm_list *list)
{
    const uint32_t old_length = list->length;
    append_appearance_values(vm, list, visual_peek_var(vm, list->owner, get_list_var(list)));
    dm_list_raw_remove(vm, list, 0, old_length);
}

static void insert_into_child_list(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value value)
{
    const struct child child = create_child(vm, value, capture_origin(vm));
    if (!child.state)
        return;
    struct visual_entry *entry = visual_state_edit_entry(vm, edit_object_state(vm, list->owner), get_list_var(list));
    entry->origin = child.origin;
    insert_child(vm, &entry->value, index, child);
    list->is_stale = true;
}

static void remove_from_child_list(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end)
{
    if (start >= end)
        return;
    struct visual_entry *entry = visual_state_edit_entry(vm, edit_object_state(vm, list->owner), get_list_var(list));
    entry->origin = capture_origin(vm);
    if (end - start == ((const struct child_array *)dm_get_pointer(entry->value))->count) {
        dm_store_owned(vm, &entry->value, (dm_value){});
    } else {
        struct child_array *array = edit_children(vm, &entry->value);
        for (uint32_t i = start; i < end; i++)
            visual_state_release(vm, array->items[i].state);
        memmove(&array->items[start], &array->items[end], (array->count - end) * sizeof *array->items);
        array->count -= end - start;
    }
    if (!list->is_stale)
        dm_list_raw_remove(vm, list, start, end);
}

static dm_value normalize_child(struct dm_vm *vm, struct dm_list *, dm_value value)
{
    struct visual_state *state = create_state_from_value(vm, value, capture_origin(vm));
    if (!state)
        return (dm_value){};
    const dm_value appearance = create_appearance_value(vm, state);
    visual_state_release(vm, state);
    return appearance;
}

const struct dm_list_ops child_list_ops = {refresh_child_list, insert_into_child_list, remove_from_child_list,
                                           .normalize = normalize_child};
