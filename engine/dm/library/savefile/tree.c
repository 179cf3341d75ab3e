#include "engine/dm/library/savefile/tree.h"

/* The limit on a path also bounds the recursion over directories. */
enum { MAX_PATH_LENGTH = 2048, DIRECTORY_SIZE = 400, VALUE_OVERHEAD = 32 };

static struct savefile_directory *create_directory(struct savefile_tree *tree, const char *name)
{
    struct savefile_directory *directory = g_new(struct savefile_directory, 1);
    *directory = (struct savefile_directory){
        .name = g_strdup(name),
        .values = g_ptr_array_new_with_free_func(g_free),
        .children = g_ptr_array_new(),
        .children_by_name = g_hash_table_new(g_str_hash, g_str_equal),
    };
    dm_account_memory(tree->vm, DIRECTORY_SIZE + (int64_t)strlen(name));
    return directory;
}

static void remove_values(struct savefile_tree *tree, struct savefile_directory *directory, uint32_t index)
{
    while (directory->values->len > index) {
        const guint last = directory->values->len - 1;
        dm_account_memory(tree->vm, -VALUE_OVERHEAD - (int64_t)strlen(directory->values->pdata[last]));
        g_ptr_array_remove_index(directory->values, last);
    }
    tree->file.is_dirty = true;
}

static void destroy_directory(struct savefile_tree *tree, struct savefile_directory *directory)
{
    for (guint i = 0; i < directory->children->len; i++)
        destroy_directory(tree, directory->children->pdata[i]);
    remove_values(tree, directory, 0);
    dm_account_memory(tree->vm, -DIRECTORY_SIZE - (int64_t)strlen(directory->name));
    g_hash_table_unref(directory->children_by_name);
    g_ptr_array_unref(directory->children);
    g_ptr_array_unref(directory->values);
    g_free(directory->name);
    g_free(directory);
}

char *savefile_resolve_path(struct dm_vm *vm, const char *directory, const char *path)
{
    while (g_str_has_prefix(path, "//"))
        path++;
    g_autofree char *resolved = g_canonicalize_filename(path, directory ? directory : "/");
    if (strlen(resolved) <= MAX_PATH_LENGTH)
        return g_steal_pointer(&resolved);
    dm_raise(vm, "a path in a savefile is longer than %d bytes", MAX_PATH_LENGTH);
    return nullptr;
}

struct savefile_directory *savefile_find_directory(struct savefile_tree *tree, const char *path, bool should_create)
{
    struct savefile_directory *directory = tree->root;
    g_autofree char *components = g_strdup(path ? path : "");
    char *rest;
    dm_account_work(tree->vm, 20 + strlen(components));
    for (const char *name = strtok_r(components, "/", &rest); name && directory; name = strtok_r(nullptr, "/", &rest)) {
        struct savefile_directory *child = g_hash_table_lookup(directory->children_by_name, name);
        if (!child && should_create) {
            child = create_directory(tree, name);
            g_ptr_array_add(directory->children, child);
            g_hash_table_insert(directory->children_by_name, child->name, child);
            tree->file.is_dirty = true;
        }
        directory = child;
    }
    return directory;
}

void savefile_remove_child(struct savefile_tree *tree, struct savefile_directory *parent, const char *name)
{
    struct savefile_directory *child = g_hash_table_lookup(parent->children_by_name, name);
    if (!child)
        return;
    g_hash_table_remove(parent->children_by_name, name);
    dm_account_work(tree->vm, parent->children->len / 8);
    g_ptr_array_remove(parent->children, child);
    destroy_directory(tree, child);
}

void savefile_rename_child(struct savefile_tree *tree, struct savefile_directory *parent, const char *name,
                           const char *new_name)
{
    struct savefile_directory *child = g_hash_table_lookup(parent->children_by_name, name);
    if (!child || strcmp(name, new_name) == 0)
        return;
    savefile_remove_child(tree, parent, new_name);
    g_hash_table_remove(parent->children_by_name, name);
    dm_account_memory(tree->vm, (int64_t)strlen(new_name) - (int64_t)strlen(name));
    g_free(child->name);
    child->name = g_strdup(new_name);
    g_hash_table_insert(parent->children_by_name, child->name, child);
    tree->file.is_dirty = true;
}

void savefile_append_value(struct savefile_tree *tree, struct savefile_directory *directory, const char *text,
                           size_t length)
{
    dm_account_memory(tree->vm, VALUE_OVERHEAD + (int64_t)length);
    g_ptr_array_add(directory->values, g_strndup(text, length));
    tree->file.is_dirty = true;
}

void savefile_truncate_values(struct savefile_tree *tree, struct savefile_directory *directory, uint32_t index)
{
    remove_values(tree, directory, index);
    if (index > 0)
        return;
    guint kept_count = 0;
    for (guint i = 0; i < directory->children->len; i++) {
        struct savefile_directory *child = directory->children->pdata[i];
        if (child->name[0] == '.' && g_ascii_isdigit(child->name[1])) {
            g_hash_table_remove(directory->children_by_name, child->name);
            destroy_directory(tree, child);
        } else {
            directory->children->pdata[kept_count++] = child;
        }
    }
    dm_account_work(tree->vm, directory->children->len);
    g_ptr_array_set_size(directory->children, (int)kept_count);
    directory->object_count = 0;
}

static void export_values(const struct savefile_directory *directory, GString *out)
{
    for (guint i = 0; i < directory->values->len; i++)
        g_string_append(g_string_append(out, i ? "," : " = "), directory->values->pdata[i]);
    g_string_append_c(out, '\n');
}

static void export_children(const struct savefile_directory *directory, GString *out, int depth)
{
    for (guint i = 0; i < directory->children->len; i++) {
        const struct savefile_directory *child = directory->children->pdata[i];
        for (int level = 0; level < depth; level++)
            g_string_append_c(out, '\t');
        g_string_append_uri_escaped(out, child->name, "@+:", true);
        export_values(child, out);
        export_children(child, out, depth + 1);
    }
}

void savefile_export_text(const struct savefile_directory *directory, GString *out)
{
    export_values(directory, g_string_append(out, directory->values->len ? "." : ""));
    export_children(directory, out, 0);
}

/* Returns the length of the value at the start of `text`: up to a comma or a line end that is outside
 * quotes and parentheses. */
static size_t measure_value(const char *text)
{
    const char *cursor = text;
    char quote = '\0';
    for (int64_t depth = 0; *cursor && (quote || depth > 0 || !strchr(",\r\n", *cursor)); cursor++) {
        if (quote && *cursor == '\\' && cursor[1])
            cursor++;
        else if (quote)
            quote = *cursor == quote ? '\0' : quote;
        else if (*cursor == '"' || *cursor == '\'')
            quote = *cursor;
        else
            depth += (*cursor == '(') - (*cursor == ')');
    }
    return cursor - text;
}

/* Reads `= value,value`, and returns the text after it. */
static const char *import_values(struct savefile_tree *tree, struct savefile_directory *directory, const char *text)
{
    savefile_truncate_values(tree, directory, 0);
    do {
        text += 1 + strspn(text + 1, " \t");
        const size_t length = measure_value(text);
        savefile_append_value(tree, directory, text, length);
        text += length;
    } while (*text == ',' && !tree->vm->has_error);
    return text;
}

/* A line of the text whose children may follow. */
struct import_level {
    char *path;
    size_t indentation;
};

static void clear_level(void *level)
{
    g_free(((struct import_level *)level)->path);
}

/* Reads the entry at `*cursor`, which is not blank, and advances to its end. */
static bool import_entry(struct savefile_tree *tree, GArray *levels, const char **cursor, size_t indentation)
{
    while (levels->len > 1 && g_array_index(levels, struct import_level, levels->len - 1).indentation >= indentation)
        g_array_set_size(levels, levels->len - 1);
    const size_t name_length = strcspn(*cursor, "=\r\n");
    g_autofree char *escaped = g_strchomp(g_strndup(*cursor, name_length));
    g_autofree char *name = g_uri_unescape_string(escaped, nullptr);
    const char *parent = g_array_index(levels, struct import_level, levels->len - 1).path;
    char *path =
        name && g_utf8_validate(escaped, -1, nullptr) ? savefile_resolve_path(tree->vm, parent, name) : nullptr;
    if (!path)
        return false;
    g_array_append_vals(levels, &(struct import_level){path, indentation}, 1);
    struct savefile_directory *directory = savefile_find_directory(tree, path, true);
    *cursor += name_length;
    if (**cursor == '=')
        *cursor = import_values(tree, directory, *cursor);
    return !tree->vm->has_error;
}

uint32_t savefile_import_text(struct savefile_tree *tree, const char *path, const char *text)
{
    g_autoptr(GArray) levels = g_array_new(false, false, sizeof(struct import_level));
    g_array_set_clear_func(levels, clear_level);
    g_array_append_vals(levels, &(struct import_level){g_strdup(path), 0}, 1);
    for (const char *cursor = text; *cursor; cursor += strspn(cursor, "\r\n")) {
        const size_t indentation = strspn(cursor, " \t");
        cursor += indentation;
        if (g_str_has_prefix(cursor, "//"))
            cursor += strcspn(cursor, "\r\n");
        else if (!strchr("\r\n", *cursor) && !import_entry(tree, levels, &cursor, indentation))
            return source_location_from_offset(nullptr, text, cursor - text).line;
    }
    return 0;
}

static void destroy_tree(struct dm_vm *, struct open_file *file)
{
    struct savefile_tree *tree = (struct savefile_tree *)file;
    destroy_directory(tree, tree->root);
    g_hash_table_unref(tree->paths_by_object);
    g_hash_table_unref(tree->objects_by_path);
    g_free(tree);
}

static struct open_file *load_tree(struct dm_vm *vm, const char *path, GBytes *contents)
{
    const size_t size = contents ? g_bytes_get_size(contents) : 0;
    const char *text = size ? g_bytes_get_data(contents, nullptr) : "";
    if (strlen(text) != size) {
        dm_raise(vm, "cannot open the savefile %s: BYOND's binary format is not implemented", path);
        return nullptr;
    }
    struct savefile_tree *tree = g_new(struct savefile_tree, 1);
    *tree = (struct savefile_tree){
        .vm = vm,
        .paths_by_object = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free),
        .objects_by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
    };
    tree->root = create_directory(tree, "");
    const uint32_t invalid_line = savefile_import_text(tree, "/", text);
    if (!invalid_line)
        return &tree->file;
    destroy_tree(vm, &tree->file);
    if (!vm->has_error)
        dm_raise(vm, "cannot open the savefile %s: line %" PRIu32 " is invalid", path, invalid_line);
    return nullptr;
}

static GBytes *serialize_tree(struct open_file *file)
{
    GString *out = g_string_new(nullptr);
    savefile_export_text(((struct savefile_tree *)file)->root, out);
    return g_string_free_to_bytes(out);
}

const struct open_file_class savefile_class = {load_tree, serialize_tree, destroy_tree};
