/* list2params() and params2list(). */
#include "engine/dm/core/core.h"

/* Objects are written as refs. */
static void append_field(struct dm_vm *vm, GString *out, dm_value value)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    if (dm_as_object(value))
        dm_append_ref(vm, text, value);
    else
        dm_append_text(vm, text, value);
    for (const char *byte = text->str; *byte; byte++) {
        if (g_ascii_isalnum(*byte) || strchr("-_.", *byte))
            g_string_append_c(out, *byte);
        else if (*byte == ' ')
            g_string_append_c(out, '+');
        else
            g_string_append_printf(out, "%%%02x", (unsigned char)*byte);
    }
}

static void append_pair(struct dm_vm *vm, GString *out, dm_value key, dm_value value)
{
    const size_t start = out->len;
    if (start)
        g_string_append_c(out, '&');
    append_field(vm, out, key);
    if (!dm_is_null(value)) {
        g_string_append_c(out, '=');
        append_field(vm, out, value);
    }
    dm_heap_account(vm, (int64_t)(out->len - start));
}

dm_value dm_encode_params(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_list *list = dm_as_list(dm_peek_argument(arguments, 0));
    g_autoptr(GString) out = g_string_new(nullptr);
    for (uint32_t i = 0; list && i < dm_list_get_length(vm, list) && !vm->has_error; i++) {
        const dm_value key = list->items[i], value = dm_list_get_associated(vm, list, key);
        struct dm_list *values = dm_as_list(value);
        if (!values)
            append_pair(vm, out, key, value);
        for (uint32_t j = 0; values && j < dm_list_get_length(vm, values) && !vm->has_error; j++)
            append_pair(vm, out, key, values->items[j]);
        dm_release(vm, value);
    }
    dm_heap_account(vm, -(int64_t)out->len);
    return dm_create_string_len(vm, out->str, out->len);
}

/* A malformed escape stays as it is. */
static dm_value decode_field(struct dm_vm *vm, const char *start, const char *end)
{
    g_autofree char *encoded = g_strdelimit(g_strndup(start, (size_t)(end - start)), "+", ' ');
    g_autofree char *decoded = g_uri_unescape_string(encoded, nullptr);
    return dm_create_string(vm, decoded ? decoded : encoded);
}

/* A key that is repeated gets a list of its values. */
static void add_pair(struct dm_vm *vm, struct dm_list *list, dm_value key, dm_value value)
{
    const dm_value previous = dm_list_get_associated(vm, list, key);
    if (dm_is_null(previous)) {
        dm_list_set_associated(vm, list, key, value);
    } else if (dm_as_list(previous)) {
        dm_list_append(vm, dm_as_list(previous), value);
    } else {
        struct dm_list *values = dm_list_create(vm, 2);
        dm_list_append(vm, values, previous);
        dm_list_append(vm, values, value);
        dm_list_set_associated(vm, list, key, dm_from_list(values));
        dm_release(vm, dm_from_list(values));
    }
    dm_release(vm, previous);
}

dm_value dm_decode_params(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct dm_string *params = dm_as_string(dm_peek_argument(arguments, 0));
    struct dm_list *list = dm_list_create(vm, 0);
    for (const char *start = params ? params->text : ""; *(start += strspn(start, "&;")) && !vm->has_error;) {
        const char *key_end = start + strcspn(start, "&;="), *end = key_end + strcspn(key_end, "&;");
        const dm_value key = decode_field(vm, start, key_end);
        const dm_value value = decode_field(vm, key_end + (key_end < end), end);
        add_pair(vm, list, key, value);
        dm_release(vm, key);
        dm_release(vm, value);
        start = end;
    }
    return dm_from_list(list);
}
