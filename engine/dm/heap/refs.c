/* Refs, such as [0x2000001]: BYOND's type byte, and then an id of 24 bits. */
#include "engine/dm/heap/heap_private.h"

enum ref_type : uint8_t {
    REF_STRING = 0x06,
    REF_RESOURCE = 0x0c,
    REF_LIST = 0x0f,
    REF_TYPE = 0x20,
    REF_PROC = 0x26,
    REF_FILE = 0x27,
    REF_NUMBER = 0x2a,
    /* BYOND has a type for each kind of special list. Code only tests that it is not REF_LIST. */
    REF_SPECIAL_LIST = 0x1c,
    REF_ALIST = 0x55,
    REF_HANDLE = 0x3c, /* for a handle whose class has no type */
};
enum { ID_BIT_COUNT = 24, ID_MASK = (1 << ID_BIT_COUNT) - 1 };

static uint32_t combine_ref(uint8_t type, uint32_t id)
{
    return (uint32_t)type << ID_BIT_COUNT | (id & ID_MASK);
}

static uint32_t get_list_ref(const struct dm_list *list)
{
    if (list->is_alist)
        return combine_ref(REF_ALIST, list->header.id);
    return combine_ref(list->ops ? REF_SPECIAL_LIST : REF_LIST, list->header.id);
}

static uint32_t get_ref(struct dm_vm *vm, dm_value value)
{
    void *pointer = dm_get_pointer(value);
    switch (dm_get_kind(value)) {
    case DM_KIND_NULL:
        return 0;
    case DM_KIND_NUMBER:
        return combine_ref(REF_NUMBER, (uint32_t)value.bits >> 8);
    case DM_KIND_TYPE:
    case DM_KIND_MODIFIED_TYPE:
        return combine_ref(REF_TYPE, dm_heap_get_type(value)->index);
    case DM_KIND_PROC:
        return combine_ref(REF_PROC, ((const struct dm_proc *)pointer)->index);
    case DM_KIND_STRING:
        return combine_ref(REF_STRING, dm_string_get_id(vm, pointer));
    case DM_KIND_RESOURCE:
        return combine_ref(REF_RESOURCE, dm_string_get_id(vm, pointer));
    case DM_KIND_FILE:
        return combine_ref(REF_FILE, dm_string_get_id(vm, pointer));
    case DM_KIND_LIST:
        return get_list_ref(pointer);
    case DM_KIND_OBJECT: {
        const struct dm_object *object = pointer;
        return combine_ref(object->class->details->ref_type, object->header.id);
    }
    default: {
        const struct dm_handle *handle = pointer;
        const uint32_t id = handle->class->get_ref_id ? handle->class->get_ref_id(handle) : handle->header.id;
        return combine_ref(handle->class->ref_type ? handle->class->ref_type : REF_HANDLE, id);
    }
    }
}

void dm_append_ref(struct dm_vm *vm, GString *out, dm_value value)
{
    char digits[8];
    size_t start = sizeof digits;
    uint32_t ref = get_ref(vm, value);
    do {
        digits[--start] = "0123456789abcdef"[ref % 16];
        ref /= 16;
    } while (ref);
    g_string_append(out, "[0x");
    g_string_append_len(out, digits + start, (gssize)(sizeof digits - start));
    g_string_append_c(out, ']');
}

static void *find_by_id(const struct dm_id_table *table, uint32_t id)
{
    return id < table->length ? table->entries[id] : nullptr;
}

static dm_value peek_by_ref(struct dm_vm *vm, uint32_t ref)
{
    const struct dm_heap *heap = vm->heap;
    const struct dm_program *program = vm->program;
    const uint32_t id = ref & ID_MASK;
    const struct dm_object *object = find_by_id(&heap->objects, id);
    if (object && !object->is_deleted && get_ref(vm, dm_from_object(object)) == ref)
        return dm_from_object(object);
    const struct dm_string *string = g_hash_table_lookup(heap->strings.by_id, GUINT_TO_POINTER(id));
    const bool is_type_id = id > 0 && id < dm_program_get_type_count(program);
    const bool is_proc_id = id < dm_program_get_proc_count(program);
    const dm_value candidates[] = {
        dm_from_list(find_by_id(&heap->lists, id)),
        dm_from_pointer(DM_KIND_HANDLE, find_by_id(&heap->handles, id)),
        dm_from_pointer(DM_KIND_STRING, string),
        dm_from_pointer(DM_KIND_RESOURCE, string),
        dm_from_pointer(DM_KIND_FILE, string),
        dm_from_pointer(DM_KIND_TYPE, is_type_id ? dm_program_get_type(program, id) : nullptr),
        dm_from_pointer(DM_KIND_PROC, is_proc_id ? dm_program_get_proc(program, id) : nullptr),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++)
        if (get_ref(vm, candidates[i]) == ref)
            return candidates[i];
    return (dm_value){};
}

static dm_value locate_tag(struct dm_vm *vm, const char *text)
{
    const dm_value tag = dm_create_string(vm, text);
    const struct dm_object *object = g_hash_table_lookup(vm->heap->objects_by_tag, dm_get_pointer(tag));
    dm_release(vm, tag);
    return dm_retain(dm_from_object(object));
}

dm_value dm_locate_text(struct dm_vm *vm, const char *text)
{
    if (g_str_has_prefix(text, "[0x")) {
        char *end;
        const uint64_t ref = g_ascii_strtoull(text + 1, &end, 16);
        if (*end == ']' && ref <= UINT32_MAX)
            return dm_retain(peek_by_ref(vm, (uint32_t)ref));
    }
    const dm_value tagged = locate_tag(vm, text);
    if (!dm_is_null(tagged) || text[0] != '[' || !g_str_has_suffix(text, "]"))
        return tagged;
    /* A tag in brackets is URL-encoded. */
    g_autofree char *encoded = g_strdelimit(g_strndup(text + 1, strlen(text) - 2), "+", ' ');
    g_autofree char *decoded = g_uri_unescape_string(encoded, nullptr);
    return decoded ? locate_tag(vm, decoded) : tagged;
}

static dm_value locate_instance(struct dm_vm *vm, const struct dm_type *type)
{
    const struct dm_id_table *objects = &vm->heap->objects;
    for (uint32_t id = 0; id < objects->length; id++) {
        const struct dm_object *object = objects->entries[id];
        if (object && !object->is_deleted && dm_type_is_subtype(object->class->type, type)) {
            dm_heap_account_scan(vm, (size_t)id * 4);
            return dm_retain(dm_from_object(object));
        }
    }
    dm_heap_account_scan(vm, (size_t)objects->length * 4);
    return (dm_value){};
}

dm_value dm_locate_in(struct dm_vm *vm, dm_value target, dm_value container)
{
    const struct dm_type *type = dm_heap_get_type(target);
    const bool is_global = dm_is_null(container) || container.bits == vm->world.bits;
    if (type && is_global)
        return locate_instance(vm, type);
    struct dm_list *list = is_global ? nullptr : dm_peek_iterable(vm, container);
    if (type) {
        dm_heap_account_scan(vm, list ? list->length : 0);
        for (uint32_t i = 0; list && i < list->length; i++)
            if (dm_is_instance(vm, list->items[i], type))
                return dm_retain(list->items[i]);
        return (dm_value){};
    }
    const struct dm_string *text = dm_as_string(target);
    const dm_value found = text ? dm_locate_text(vm, text->text) : dm_retain(dm_from_object(dm_as_object(target)));
    if (is_global || (list && dm_list_contains(vm, list, found)))
        return found;
    dm_release(vm, found);
    return (dm_value){};
}
