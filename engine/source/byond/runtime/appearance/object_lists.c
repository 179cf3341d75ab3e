/* The verbs, vis_contents and vis_locs lists. */
#include "engine/source/byond/runtime/appearance/appearance_private.h"

void assign_list_items(struct dm_vm *vm, struct dm_list *list, dm_value value)
{
    if (dm_as_list(value) == list)
        return;
    dm_list_cut(vm, list, 0, dm_list_get_length(vm, list));
    struct dm_list *items = dm_as_list(value);
    if (!items) {
        dm_list_append(vm, list, value);
        return;
    }
    struct dm_list *copy = dm_list_copy(vm, items);
    for (uint32_t i = 0; i < copy->length; i++)
        dm_list_append(vm, list, copy->items[i]);
    dm_release(vm, dm_from_list(copy));
}

/* Searches from the end, where the most recent items are. Returns -1 if `value` is absent. */
static int64_t find_last_item(const dm_value *items, uint32_t count, dm_value value)
{
    int64_t index = (int64_t)count - 1;
    while (index >= 0 && items[index].bits != value.bits)
        index--;
    return index;
}

dm_value coerce_verbs(struct dm_vm *vm, dm_value value)
{
    struct dm_list *list = dm_as_list(value);
    const uint32_t length = list ? dm_list_get_length(vm, list) : 1;
    const dm_value *items = list ? list->items : &value;
    g_autofree dm_value *verbs = g_new(dm_value, length);
    uint32_t count = 0;
    for (uint32_t i = 0; i < length; i++)
        if (dm_get_kind(items[i]) == DM_KIND_PROC && find_last_item(verbs, count, items[i]) < 0)
            verbs[count++] = items[i];
    return tuple_create(vm, verbs, count);
}

static void refresh_verbs(struct dm_vm *vm, struct dm_list *list)
{
    const struct tuple *verbs = as_tuple(visual_peek_var(vm, list->owner, VISUAL_VERBS));
    dm_list_raw_remove(vm, list, 0, list->length);
    for (uint32_t i = 0; verbs && i < verbs->count; i++)
        dm_list_raw_insert(vm, list, i, verbs->items[i]);
}

static void store_verbs(struct dm_vm *vm, const struct dm_list *list)
{
    visual_state_store_owned(vm, edit_object_state(vm, list->owner), VISUAL_VERBS,
                             tuple_create(vm, list->items, list->length), (struct write_origin){});
}

static void insert_verb(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value value)
{
    const uint32_t length = dm_list_get_length(vm, list);
    if (dm_get_kind(value) != DM_KIND_PROC || find_last_item(list->items, length, value) >= 0)
        return;
    dm_list_raw_insert(vm, list, MIN(index, length), value);
    store_verbs(vm, list);
}

static void remove_verbs(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end)
{
    dm_list_raw_remove(vm, list, start, end);
    store_verbs(vm, list);
}

const struct dm_list_ops verb_list_ops = {refresh_verbs, insert_verb, .remove = remove_verbs};

static void remove_item(struct dm_vm *vm, struct dm_list *list, const struct dm_object *object)
{
    const int64_t index = find_last_item(list->items, list->length, dm_from_object(object));
    if (index >= 0)
        dm_list_raw_remove(vm, list, (uint32_t)index, (uint32_t)index + 1);
}

static void insert_vis_content(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value value)
{
    const struct runtime_types *types = &runtime_from_vm(vm)->types;
    if (dm_is_null(value))
        return;
    if (!dm_as_instance(value, types->movable) && !dm_as_instance(value, types->turf)) {
        dm_raise(vm, "only turfs and movable atoms can be in vis_contents");
        return;
    }
    struct dm_list *locs = peek_special_list(vm, dm_as_object(value), LIST_VIS_LOCS);
    const dm_value owner = dm_from_object(list->owner);
    if ((locs->length < list->length ? find_last_item(locs->items, locs->length, owner)
                                     : find_last_item(list->items, list->length, value)) >= 0)
        return;
    dm_list_raw_insert(vm, list, MIN(index, list->length), value);
    dm_list_raw_insert(vm, locs, locs->length, owner);
    get_extras(list->owner)->vis_contents_origin = capture_origin(vm);
    runtime_mark_dirty(vm, list->owner);
}

static void unlink_from_vis_locs(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end)
{
    for (uint32_t i = start; i < end; i++) {
        struct dm_object *content = dm_as_object(list->items[i]);
        if (content && get_visual(content)->extras)
            remove_item(vm, peek_special_list(vm, content, LIST_VIS_LOCS), list->owner);
    }
    dm_list_raw_remove(vm, list, start, end);
}

static void remove_vis_contents(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end)
{
    runtime_mark_dirty(vm, list->owner);
    unlink_from_vis_locs(vm, list, start, end);
}

const struct dm_list_ops vis_contents_ops = {.insert = insert_vis_content, .remove = remove_vis_contents};

static void insert_vis_loc(struct dm_vm *vm, struct dm_list *list, uint32_t, dm_value value)
{
    struct dm_object *parent = as_visual_object(vm, value);
    if (parent)
        insert_vis_content(vm, peek_special_list(vm, parent, LIST_VIS_CONTENTS), DM_LIST_END,
                           dm_from_object(list->owner));
}

static void unlink_from_vis_contents(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end)
{
    const struct dm_object *content = list->owner;
    for (uint32_t i = start; i < end; i++) {
        struct dm_object *parent = dm_as_object(list->items[i]);
        if (!parent || !get_visual(parent)->extras)
            continue;
        runtime_mark_dirty(vm, parent);
        remove_item(vm, peek_special_list(vm, parent, LIST_VIS_CONTENTS), content);
    }
    dm_list_raw_remove(vm, list, start, end);
}

/* A parent's list may have the last reference to the owner of `list`. */
static void remove_vis_locs(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end)
{
    const dm_value owner = dm_retain(dm_from_object(list->owner));
    unlink_from_vis_contents(vm, list, start, end);
    dm_release(vm, owner);
}

const struct dm_list_ops vis_locs_ops = {.insert = insert_vis_loc, .remove = remove_vis_locs};

void unlink_vis_contents(struct dm_vm *vm, struct dm_object *object)
{
    struct dm_list *const *lists = get_extras(object)->lists;
    if (lists[LIST_VIS_LOCS])
        unlink_from_vis_contents(vm, lists[LIST_VIS_LOCS], 0, lists[LIST_VIS_LOCS]->length);
    if (lists[LIST_VIS_CONTENTS])
        unlink_from_vis_locs(vm, lists[LIST_VIS_CONTENTS], 0, lists[LIST_VIS_CONTENTS]->length);
}
