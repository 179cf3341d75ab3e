#include "engine/dm/library/savefile/values.h"

#include "engine/base/path.h"
#include "engine/base/text.h"
#include "engine/dm/library/natives.h"
#include "engine/dm/vm/heap.h"

/* Counts both nested lists and nested operations, since both use the C stack. */
enum { MAX_DEPTH = 200 };

static bool enter_level(struct savefile_tree *tree)
{
    if (tree->operation_depth >= MAX_DEPTH) {
        dm_raise(tree->vm, "the values in a savefile are nested more than %d levels deep", MAX_DEPTH);
        return false;
    }
    tree->operation_depth++;
    return true;
}

bool savefile_begin_operation(struct dm_vm *vm, dm_value savefile, const char *path,
                              struct savefile_operation *operation)
{
    struct dm_object *object = library_as_instance(savefile, vm->library->savefile_type);
    const struct savefile_state *state = object ? dm_object_get_state(object) : nullptr;
    if (!state || !state->tree) {
        dm_raise(vm, "bad savefile: it is not an open /savefile");
        return false;
    }
    g_autofree char *resolved = savefile_resolve_path(vm, state->directory, path);
    if (!resolved || !enter_level(state->tree))
        return false;
    state->tree->file.ref_count++;
    *operation =
        (struct savefile_operation){vm, dm_as_object(dm_retain(savefile)), state->tree, g_steal_pointer(&resolved)};
    return true;
}

static gboolean release_object(void *object, void *, void *vm)
{
    dm_release(vm, dm_from_object(object));
    return true;
}

void savefile_end_operation(struct savefile_operation *operation)
{
    struct savefile_tree *tree = operation->tree;
    if (--tree->operation_depth == 0) {
        g_hash_table_remove_all(tree->objects_by_path);
        g_hash_table_foreach_remove(tree->paths_by_object, release_object, operation->vm);
    }
    savefile_invalidate_list(operation->savefile);
    library_close_file(operation->vm, &tree->file);
    dm_release(operation->vm, dm_from_object(operation->savefile));
    g_free(operation->path);
}

void savefile_register_object(const struct savefile_operation *operation, const char *path, struct dm_object *object)
{
    if (g_hash_table_contains(operation->tree->paths_by_object, object))
        return;
    dm_retain(dm_from_object(object));
    g_hash_table_insert(operation->tree->paths_by_object, object, g_strdup(path));
    g_hash_table_insert(operation->tree->objects_by_path, g_strdup(path), object);
}

/* Calls `object`.Read() or Write(), with `path` as the current directory. */
static void call_in_directory(const struct savefile_operation *operation, const char *path, struct dm_object *object,
                              const char *proc_name)
{
    struct savefile_state *state = dm_object_get_state(operation->savefile);
    savefile_register_object(operation, path, object);
    if (!state->tree)
        return;
    const struct savefile_state saved = *state;
    const dm_value savefile = dm_from_object(operation->savefile);
    state->directory = g_strdup(path);
    state->position = 0;
    savefile_invalidate_list(operation->savefile);
    dm_release(operation->vm,
               dm_call_method(operation->vm, proc_name,
                              &(struct dm_arguments){.src = dm_from_object(object), .values = &savefile, .count = 1}));
    g_free(state->directory);
    state->directory = saved.directory;
    state->position = saved.position;
    if (!state->tree)
        g_clear_pointer(&state->directory, g_free);
}

static void append_quoted(GString *out, const char *text, char quote)
{
    g_string_append_c(out, quote);
    for (; *text; text++) {
        const char *special = strchr("\n\r", *text);
        if (special || *text == quote || *text == '\\' || *text == '[')
            g_string_append_c(out, '\\');
        g_string_append_c(out, special ? (*text == '\n' ? 'n' : 'r') : *text);
    }
    g_string_append_c(out, quote);
}

static void encode_value(const struct savefile_operation *operation, GString *out, dm_value value);

static void encode_list(const struct savefile_operation *operation, GString *out, struct dm_list *original)
{
    struct dm_vm *vm = operation->vm;
    if (!enter_level(operation->tree))
        return;
    /* A Write() proc may change the original. */
    struct dm_list *list = dm_list_copy(vm, original);
    g_string_append(out, list->is_alist ? "alist(" : "list(");
    for (uint32_t i = 0; i < dm_list_get_length(vm, list) && library_check_size(vm, out->len) && !vm->has_error; i++) {
        const dm_value key = dm_retain(list->items[i]);
        const dm_value associated =
            list->is_alist || !dm_is_number(key) ? dm_list_get_associated(vm, list, key) : (dm_value){};
        encode_value(operation, g_string_append(out, i ? "," : ""), key);
        if (!dm_is_null(associated))
            encode_value(operation, g_string_append(out, " = "), associated);
        dm_release(vm, associated);
        dm_release(vm, key);
    }
    g_string_append_c(out, ')');
    dm_release(vm, dm_from_list(list));
    operation->tree->operation_depth--;
}

/* Returns the path of a new directory for an object, or null after raising an error. */
static char *create_object_directory(const struct savefile_operation *operation, const struct dm_type *type)
{
    struct savefile_directory *parent = savefile_find_directory(operation->tree, operation->path, true);
    char name[sizeof ".4294967295"];
    do
        g_snprintf(name, sizeof name, ".%" PRIu32, parent->object_count++);
    while (g_hash_table_contains(parent->children_by_name, name));
    char *path = savefile_resolve_path(operation->vm, operation->path, name);
    if (path) {
        g_autofree char *type_path = g_strconcat(path, "/type", nullptr);
        savefile_append_value(operation->tree, savefile_find_directory(operation->tree, type_path, true), type->path,
                              strlen(type->path));
    }
    return path;
}

static void encode_object(const struct savefile_operation *operation, GString *out, struct dm_object *object)
{
    g_autofree char *path = g_strdup(g_hash_table_lookup(operation->tree->paths_by_object, object));
    const bool is_new = !path;
    if (is_new)
        path = create_object_directory(operation, object->class->type);
    if (!path)
        return;
    g_autofree char *relative = path_make_relative(path, operation->path);
    append_quoted(g_string_append(out, "object("), *relative ? relative : "/", '"');
    g_string_append_c(out, ')');
    if (is_new)
        call_in_directory(operation, path, object, "Write");
}

/* Returns false unless `value` is a file, or converts to one as an icon does. */
static bool encode_file(struct dm_vm *vm, GString *out, dm_value value)
{
    g_autoptr(GBytes) contents = dm_read_file_value(vm, value);
    if (!contents)
        return false;
    const size_t size = g_bytes_get_size(contents);
    g_autofree char *encoded = g_base64_encode(g_bytes_get_data(contents, nullptr), size);
    g_string_append_printf(out, "filedata(\"length=%zu;encoding=base64\",{\"%s\"})", size, encoded);
    return true;
}

static bool is_datum(const struct dm_vm *vm, dm_value value)
{
    const char *name = intern_string(dm_program_get_pool(vm->program), "Write");
    return dm_as_object(value) && dm_type_find_proc(vm->program, dm_as_object(value)->class->type, name);
}

static void encode_value(const struct savefile_operation *operation, GString *out, dm_value value)
{
    struct dm_vm *vm = operation->vm;
    const enum dm_kind kind = dm_get_kind(value);
    dm_account_work(vm, 10);
    if (kind == DM_KIND_NUMBER)
        g_string_append(out, text_from_float(dm_to_number(value), (char[TEXT_NUMBER_SIZE]){}));
    else if (kind == DM_KIND_STRING || (kind == DM_KIND_RESOURCE && *library_peek_path(value)))
        append_quoted(out, library_peek_path(value), kind == DM_KIND_STRING ? '"' : '\'');
    else if (kind == DM_KIND_TYPE || kind == DM_KIND_PROC)
        dm_append_text(vm, out, value);
    else if (kind == DM_KIND_LIST)
        encode_list(operation, out, dm_as_list(value));
    else if (library_as_vector(vm, value))
        library_append_vector_text(vm, dm_as_object(value), out);
    else if (kind != DM_KIND_NULL && encode_file(vm, out, value))
        return;
    else if (is_datum(vm, value))
        encode_object(operation, out, dm_as_object(value));
    else
        g_string_append(out, "null");
}

void savefile_write_value(const struct savefile_operation *operation, uint32_t index, dm_value value)
{
    struct savefile_tree *tree = operation->tree;
    savefile_truncate_values(tree, savefile_find_directory(tree, operation->path, true), index);
    g_autoptr(GString) text = g_string_new(nullptr);
    encode_value(operation, text, value);
    /* A Write() proc may have removed the directory. */
    if (!operation->vm->has_error)
        savefile_append_value(tree, savefile_find_directory(tree, operation->path, true), text->str, text->len);
}

struct decoder {
    const struct savefile_operation *operation;
    const char *cursor;
};

/* Skips white space, and then `token` if it is next. */
static bool accept_token(struct decoder *decoder, const char *token)
{
    decoder->cursor += strspn(decoder->cursor, " \t\r\n");
    const bool is_next = strncmp(decoder->cursor, token, strlen(token)) == 0;
    decoder->cursor += is_next ? strlen(token) : 0;
    return is_next;
}

/* Reads up to the closing `quote`. */
static dm_value decode_quoted(struct decoder *decoder, char quote)
{
    GString *text = g_string_new(nullptr);
    const char *cursor = decoder->cursor;
    for (; *cursor && *cursor != quote; cursor++) {
        const bool is_escaped = *cursor == '\\' && cursor[1];
        cursor += is_escaped;
        const char *letter = is_escaped ? strchr("nrt", *cursor) : nullptr;
        g_string_append_c(text, !letter ? *cursor : *letter == 'n' ? '\n' : *letter == 'r' ? '\r' : '\t');
    }
    decoder->cursor = cursor + (*cursor == quote);
    return library_finish_text(decoder->operation->vm, text);
}

static dm_value decode_value(struct decoder *decoder);

/* Reads items up to a closing parenthesis. */
static struct dm_list *decode_items(struct decoder *decoder, bool is_alist)
{
    struct dm_vm *vm = decoder->operation->vm;
    struct dm_list *list = is_alist ? dm_alist_create(vm) : dm_list_create(vm, 0);
    if (!enter_level(decoder->operation->tree))
        return list;
    while (!vm->has_error && !accept_token(decoder, ")")) {
        const dm_value key = decode_value(decoder);
        const dm_value associated = !vm->has_error && accept_token(decoder, "=") ? decode_value(decoder) : (dm_value){};
        if (is_alist || !dm_is_null(associated))
            dm_list_set_associated(vm, list, key, associated);
        else
            dm_list_append(vm, list, key);
        dm_release(vm, associated);
        dm_release(vm, key);
        accept_token(decoder, ",");
    }
    decoder->operation->tree->operation_depth--;
    return list;
}

static dm_value read_object(const struct savefile_operation *operation, const struct dm_arguments *arguments)
{
    struct dm_vm *vm = operation->vm;
    g_autofree char *path = savefile_resolve_path(vm, operation->path, library_get_text(arguments, 0).data);
    if (!path)
        return (dm_value){};
    const struct dm_object *known = g_hash_table_lookup(operation->tree->objects_by_path, path);
    if (known)
        return known->is_deleted ? (dm_value){} : dm_retain(dm_from_object(known));
    g_autofree char *type_path = g_strconcat(path, "/type", nullptr);
    const struct savefile_directory *entry = savefile_find_directory(operation->tree, type_path, false);
    const struct dm_type *type =
        entry && entry->values->len ? dm_program_find_type(vm->program, entry->values->pdata[0]) : nullptr;
    const dm_value object = type ? dm_instantiate(vm, dm_from_pointer(DM_KIND_TYPE, type), nullptr) : (dm_value){};
    if (is_datum(vm, object) && !vm->has_error)
        call_in_directory(operation, path, dm_as_object(object), "Read");
    return object;
}

static dm_value read_file_data(const struct savefile_operation *operation, const struct dm_arguments *arguments)
{
    size_t size;
    g_autofree void *data = g_base64_decode(library_get_text(arguments, 1).data, &size);
    return library_create_resource(operation->vm, "filedata", data, size);
}

static dm_value read_vector(const struct savefile_operation *operation, const struct dm_arguments *arguments)
{
    return library_construct_vector(operation->vm, arguments);
}

static dm_value decode_call(struct decoder *decoder,
                            dm_value (*read)(const struct savefile_operation *, const struct dm_arguments *))
{
    struct dm_vm *vm = decoder->operation->vm;
    struct dm_list *items = decode_items(decoder, false);
    const dm_value result =
        vm->has_error
            ? (dm_value){}
            : read(decoder->operation, &(struct dm_arguments){.values = items->items, .count = items->length});
    dm_release(vm, dm_from_list(items));
    return result;
}

/* A path that the program does not have gives null. */
static dm_value decode_path(struct decoder *decoder)
{
    const struct dm_program *program = decoder->operation->vm->program;
    const size_t length = strcspn(decoder->cursor, ",=) \t\r\n");
    g_autofree char *path = g_strndup(decoder->cursor, length);
    decoder->cursor += length;
    const struct dm_type *type = dm_program_find_type(program, path);
    for (uint32_t i = 0; !type && i < dm_program_get_proc_count(program); i++)
        if (strcmp(dm_program_get_proc(program, i)->path, path) == 0)
            return dm_from_pointer(DM_KIND_PROC, dm_program_get_proc(program, i));
    return dm_from_pointer(DM_KIND_TYPE, type);
}

static dm_value decode_value(struct decoder *decoder)
{
    if (accept_token(decoder, "null"))
        return (dm_value){};
    if (accept_token(decoder, "\""))
        return decode_quoted(decoder, '"');
    if (accept_token(decoder, "{\"")) {
        const dm_value text = decode_quoted(decoder, '"');
        accept_token(decoder, "}");
        return text;
    }
    if (accept_token(decoder, "'"))
        return dm_from_pointer(DM_KIND_RESOURCE, dm_get_pointer(decode_quoted(decoder, '\'')));
    if (accept_token(decoder, "list("))
        return dm_from_list(decode_items(decoder, false));
    if (accept_token(decoder, "alist("))
        return dm_from_list(decode_items(decoder, true));
    if (accept_token(decoder, "object("))
        return decode_call(decoder, read_object);
    if (accept_token(decoder, "filedata("))
        return decode_call(decoder, read_file_data);
    if (accept_token(decoder, "vector("))
        return decode_call(decoder, read_vector);
    if (*decoder->cursor == '/')
        return decode_path(decoder);
    char *end;
    const double number = g_ascii_strtod(decoder->cursor, &end);
    if (end == decoder->cursor)
        return dm_raise(decoder->operation->vm, "the savefile has an invalid value in %s", decoder->operation->path);
    decoder->cursor = end;
    return dm_from_number((float)number);
}

dm_value savefile_read_value(const struct savefile_operation *operation, uint32_t index)
{
    const struct savefile_directory *directory = savefile_find_directory(operation->tree, operation->path, true);
    if (index >= directory->values->len)
        return (dm_value){};
    /* A Read() proc may remove the value. */
    g_autofree char *text = g_strdup(directory->values->pdata[index]);
    dm_account_work(operation->vm, strlen(text));
    return decode_value(&(struct decoder){operation, text});
}

void savefile_invalidate_list(struct dm_object *savefile)
{
    struct dm_list *list = ((struct savefile_state *)dm_object_get_state(savefile))->directory_list;
    if (list)
        list->is_stale = true;
}
