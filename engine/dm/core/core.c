/* The core module's tables, and its procs for types and reflection. */
#include "engine/dm/core/core.h"

#include "engine/dm/library/library.h"
#include "engine/dm/text_macros.h"

enum { WORLD_REF_TYPE = 0x0e, APPEARANCE_REF_TYPE = 0x3a };

static bool is_file_value(dm_value value)
{
    return dm_get_kind(value) == DM_KIND_FILE || dm_get_kind(value) == DM_KIND_RESOURCE || dm_is_icon_file(value);
}

static dm_value get_length(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value value = dm_peek_argument(arguments, 0);
    if (dm_as_string(value))
        return dm_from_number((float)dm_as_string(value)->length);
    /* Unlike `in` and for(), length() does not treat an atom as its contents. */
    const struct dm_list *list = dm_as_list(value) ? dm_peek_iterable(vm, value) : nullptr;
    if (list)
        return dm_from_number((float)list->length);
    struct dm_vector vector;
    if (dm_as_object(value) && dm_get_vector(vm, value, &vector))
        return dm_from_number((float)vector.length);
    g_autoptr(GBytes) contents = is_file_value(value) ? dm_read_file_value(vm, value) : nullptr;
    return dm_from_number(contents ? (float)g_bytes_get_size(contents) : 0);
}

static void append_subtypes(struct dm_vm *vm, struct dm_list *out, const struct dm_type *type, bool checks_duplicates)
{
    dm_list_reserve(vm, out, (size_t)out->length + type->subtype_count + 1);
    for (uint32_t i = 0; i <= type->subtype_count; i++) {
        const dm_value subtype = dm_from_pointer(DM_KIND_TYPE, dm_program_get_type(vm->program, type->index + i));
        if (!checks_duplicates || !dm_list_contains(vm, out, subtype))
            dm_list_append(vm, out, subtype);
    }
    dm_heap_account_scan(vm, type->subtype_count);
}

/* Returns the type that `value` names or is an instance of, or null. */
static const struct dm_type *get_type_argument(struct dm_vm *vm, dm_value value)
{
    if (dm_as_object(value))
        return dm_as_object(value)->class->type;
    if (dm_as_list(value))
        return vm->heap->types[dm_as_list(value)->is_alist ? DM_TYPE_ALIST : DM_TYPE_LIST];
    const struct dm_handle *handle = dm_as_handle(value);
    if (handle && handle->class->ref_type == APPEARANCE_REF_TYPE)
        return vm->heap->types[DM_TYPE_IMAGE];
    return dm_heap_get_type(value);
}

static dm_value list_types(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_list *types = dm_list_create(vm, 0);
    for (uint32_t i = 0; i < arguments->count; i++) {
        const dm_value value = arguments->values[i];
        const struct dm_string *path = dm_as_string(value);
        if (path && dm_list_proc_group(vm, path->text, types))
            continue;
        const struct dm_type *type =
            path ? dm_program_find_type(vm->program, path->text) : get_type_argument(vm, value);
        if (type && type->path[0])
            append_subtypes(vm, types, type, i > 0);
        else if (dm_get_kind(value) == DM_KIND_PROC)
            dm_list_append(vm, types, value);
    }
    return dm_from_list(types);
}

static dm_value test_path(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value value = dm_peek_argument(arguments, 0);
    const struct dm_type *type = dm_heap_get_type(value);
    if (arguments->count < 2)
        return dm_from_number(type || dm_get_kind(value) == DM_KIND_PROC);
    const struct dm_type *ancestor = get_type_argument(vm, arguments->values[1]);
    return dm_from_number(type && ancestor && dm_type_is_subtype(type, ancestor));
}

/* Implements istype(), or astype() if the variant is true. */
static dm_value test_type(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value value = dm_peek_argument(arguments, 0);
    const struct dm_type *type = get_type_argument(vm, dm_peek_argument(arguments, 1));
    const bool is_instance = type && dm_is_instance(vm, value, type);
    if (arguments->variant)
        return is_instance ? dm_retain(value) : (dm_value){};
    return dm_from_number(is_instance);
}

/* The variant has one bit for each kind that passes the test. */
static dm_value test_kind(struct dm_vm *, const struct dm_arguments *arguments)
{
    return dm_from_number((float)(arguments->variant >> dm_get_kind(dm_peek_argument(arguments, 0)) & 1));
}

/* Tests that every argument is an instance of the dm_known_type in the variant. */
static dm_value test_known_type(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    for (uint32_t i = 0; i < arguments->count; i++)
        if (!dm_as_known_instance(vm, arguments->values[i], (enum dm_known_type)arguments->variant))
            return dm_from_number(0);
    return dm_from_number(arguments->count > 0);
}

static dm_value test_file(struct dm_vm *, const struct dm_arguments *arguments)
{
    return dm_from_number(is_file_value(dm_peek_argument(arguments, 0)));
}

static dm_value test_icon(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value value = dm_peek_argument(arguments, 0);
    return dm_from_number(dm_is_icon_file(value) || dm_as_known_instance(vm, value, DM_TYPE_ICON));
}

static dm_value parse_path(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct dm_string *path = dm_as_string(dm_peek_argument(arguments, 0));
    return path ? dm_find_path(vm, path->text) : (dm_value){};
}

static dm_value test_call(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value target = dm_peek_argument(arguments, 0), proc = dm_peek_argument(arguments, 1);
    const char *name =
        dm_get_kind(proc) == DM_KIND_PROC ? ((const struct dm_proc *)dm_get_pointer(proc))->name : nullptr;
    if (dm_as_string(proc))
        name = dm_string_get_name(vm, dm_as_string(proc));
    const struct dm_object *object = dm_as_object(target);
    if (!name || !object)
        return dm_from_number(name && dm_find_value_method(vm, target, name));
    if (strchr(name, ' ')) {
        g_autofree char *identifier = g_strdelimit(g_strdup(name), " ", '_');
        name = intern_string(dm_program_get_pool(vm->program), identifier);
    }
    return dm_from_number(dm_type_find_proc(vm->program, object->class->type, name) != nullptr);
}

static dm_value format_ref(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    static const char format[] = {DM_TEXT_ESCAPE, DM_TEXT_REF, DM_TEXT_ESCAPE, DM_TEXT_VALUE, '\0'};
    return dm_format_text(vm, format, arguments->values, arguments->count);
}

/* Implements text() with a format that is not a literal. */
static dm_value format_arguments(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct dm_string *format = dm_as_string(dm_peek_argument(arguments, 0));
    if (!format)
        return dm_raise_with_value(vm, "text() expects a string, not ", dm_peek_argument(arguments, 0), "");
    return dm_format_text(vm, format->text, arguments->values + 1, arguments->count - 1);
}

/* The count excludes the reference of the argument itself. */
static dm_value count_references(struct dm_vm *, const struct dm_arguments *arguments)
{
    const dm_value value = dm_peek_argument(arguments, 0);
    const struct dm_header *header = dm_is_counted(value) ? dm_get_pointer(value) : nullptr;
    return dm_from_number(header ? (float)(header->ref_count - 1) : 0);
}

static dm_value locate_value(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return arguments->count == 1 ? dm_locate_in(vm, arguments->values[0], (dm_value){}) : (dm_value){};
}

static const struct dm_native_proc global_procs[] = {
    {"astype", test_type, .variant = true},
    {"hascall", .function = test_call},
    {"isarea", test_known_type, .variant = DM_TYPE_AREA},
    {"isfile", .function = test_file},
    {"isicon", .function = test_icon},
    {"islist", test_kind, .variant = 1 << DM_KIND_LIST},
    {"isloc", test_known_type, .variant = DM_TYPE_ATOM},
    {"ismob", test_known_type, .variant = DM_TYPE_MOB},
    {"ismovable", test_known_type, .variant = DM_TYPE_MOVABLE},
    {"isnull", test_kind, .variant = 1 << DM_KIND_NULL, .is_pure = true},
    {"isnum", test_kind, .variant = 1 << DM_KIND_NUMBER, .is_pure = true},
    {"isobj", test_known_type, .variant = DM_TYPE_OBJ},
    {"ispath", .function = test_path},
    {"istext", test_kind, .variant = 1 << DM_KIND_STRING, .is_pure = true},
    {"isturf", test_known_type, .variant = DM_TYPE_TURF},
    {"istype", test_type, .variant = false},
    {"json_decode", dm_decode_json, .parameters = "JSON,flags"},
    {"json_encode", dm_encode_json, .parameters = "Value,flags"},
    {"length", get_length, .is_pure = true},
    {"list2params", .function = dm_encode_params},
    {"locate", .function = locate_value},
    {"params2list", .function = dm_decode_params},
    {"ref", .function = format_ref},
    {"refcount", .function = count_references},
    {"text", .function = format_arguments},
    {"text2path", .function = parse_path},
    {"typesof", .function = list_types},
    {"values_cut_over", dm_cut_values, "Alist,Max,inclusive", .variant = DM_VALUES_CUT_OVER},
    {"values_cut_under", dm_cut_values, "Alist,Min,inclusive", .variant = DM_VALUES_CUT_UNDER},
    {"values_dot", dm_reduce_values, .variant = DM_VALUES_DOT},
    {"values_product", dm_reduce_values, .variant = DM_VALUES_PRODUCT},
    {"values_sum", dm_reduce_values, .variant = DM_VALUES_SUM},
    {},
};

static dm_value delete_source(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    dm_destroy(vm, arguments->src);
    return (dm_value){};
}

/* Returns the type of `object`, or its parent if `is_parent`. */
static dm_value get_type(struct dm_vm *, struct dm_object *object, int is_parent)
{
    const struct dm_type *type = is_parent ? object->class->type->parent : object->class->type;
    return dm_from_pointer(DM_KIND_TYPE, type && type->path[0] ? type : nullptr);
}

static dm_value get_vars(struct dm_vm *vm, struct dm_object *object, int)
{
    return dm_object_get_vars_list(vm, object);
}

static dm_value get_tag(struct dm_vm *vm, struct dm_object *object, int)
{
    return object->has_tag ? dm_retain(dm_from_string(g_hash_table_lookup(vm->heap->tags_by_object, object)))
                           : (dm_value){};
}

static void set_tag(struct dm_vm *vm, struct dm_object *object, int, dm_value tag)
{
    dm_object_set_tag(vm, object, tag);
}

static const struct dm_native_var datum_vars[] = {
    {"tag", get_tag, .set = set_tag},
    {"type", get_type, .variant = false},
    {"parent_type", get_type, .variant = true},
    {"vars", .get = get_vars},
    {},
};

static const struct dm_native_proc datum_procs[] = {{"Del", .function = delete_source}, {}};

static const struct dm_native_class classes[] = {
    {"/datum", .procs = datum_procs, .vars = datum_vars},
    /* The world has the vars of a datum, except for the first. */
    {"/world", .vars = datum_vars + 1},
    {"/world", .vars = dm_world_vars, .ref_type = WORLD_REF_TYPE, .create = dm_initialize_world},
    {},
};

static const char prelude[] = {
#embed "core.dm"
    , '\0'};

const struct dm_module dm_core_module = {"core.dm", prelude, global_procs, classes};
