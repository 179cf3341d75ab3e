#include "engine/dm/preprocessor/include_stack.h"

#include "engine/base/path.h"

#include <string.h>

static bool push_file(struct include_stack *includes, const char *path, const char *absolute_path, bool is_inline,
                      GError **error)
{
    const struct preprocessor_host *host = includes->host;
    const struct include_frame *root = includes->frames;
    const char *name = host->get_file_name(host->context, absolute_path);
    /* The fraction of the root file that has been read approximates the total progress. */
    if (includes->depth > 0)
        host->report_progress(host->context, name,
                              (double)(root->lexer.cursor - root->text) / (double)includes->root_length);
    char *text = lexer_read_file(host->vfs, path, error);
    if (!text)
        return false;
    includes->frames[includes->depth++] = (struct include_frame){
        .text = text,
        .directory = g_path_get_dirname(absolute_path),
        .absolute_path = g_strdup(absolute_path),
        .lexer = lexer_init(text, name),
        .is_inline = is_inline,
    };
    return true;
}

struct include_stack *include_stack_create(const struct preprocessor_host *host)
{
    struct include_stack *includes = g_new0(struct include_stack, 1);
    includes->host = host;
    includes->resolver = path_resolver_create(host->vfs);
    includes->included_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    includes->popped_texts = g_ptr_array_new_with_free_func(g_free);
    return includes;
}

bool include_stack_push_root(struct include_stack *includes, const char *path, GError **error)
{
    g_autofree char *absolute_path = g_canonicalize_filename(path, nullptr);
    if (!g_hash_table_add(includes->included_paths, g_strdup(absolute_path)))
        return true;
    if (!push_file(includes, path, absolute_path, false, error))
        return false;
    includes->root_length = strlen(includes->frames[0].text);
    return true;
}

void include_stack_push_text(struct include_stack *includes, const char *name, const char *text)
{
    char *copy = g_strdup(text);
    includes->frames[includes->depth++] = (struct include_frame){
        .text = copy, .directory = g_strdup(includes->host->directory), .lexer = lexer_init(copy, name)};
    includes->root_length = strlen(text);
}

void include_stack_allow_repeat(struct include_stack *includes)
{
    const char *path = include_stack_get_top(includes)->absolute_path;
    if (path)
        g_hash_table_remove(includes->included_paths, path);
}

void include_stack_destroy(struct include_stack *includes)
{
    while (includes->depth > 0)
        include_stack_pop(includes);
    g_ptr_array_unref(includes->popped_texts);
    g_hash_table_unref(includes->included_paths);
    path_resolver_destroy(includes->resolver);
    g_free(includes);
}

char *include_stack_resolve_path(const struct include_stack *includes, const char *include_path)
{
    char *path = path_resolve_file(includes->resolver, includes->frames[includes->depth - 1].directory, include_path);
    return path || includes->depth == 1
               ? path
               : path_resolve_file(includes->resolver, includes->host->directory, include_path);
}

bool include_stack_push(struct include_stack *includes, const char *include_path, struct source_location location,
                        GError **error)
{
    const struct preprocessor_host *host = includes->host;
    g_autofree char *path = include_stack_resolve_path(includes, include_path);
    if (!path && is_interface_path(include_path))
        return true;
    if (!path) {
        warnings_add_problem(host->warnings, LOAD_MISSING_INCLUDE, include_path, location,
                             "the included file \"%s\" was not found", include_path);
        return true;
    }
    char *absolute_path = g_canonicalize_filename(path, nullptr);
    g_autoptr(GError) read_error = nullptr;
    if (!g_hash_table_add(includes->included_paths, absolute_path) ||
        host->add_resource(host->context, absolute_path) || is_interface_path(path))
        return true;
    if (includes->depth > LIMIT_NESTING)
        return error_set_code(error, ERROR_LIMIT_EXCEEDED, location, "includes nest more than %d deep", LIMIT_NESTING);
    if (!push_file(includes, path, absolute_path, location.column > 1, &read_error))
        warnings_add_problem(host->warnings, LOAD_MISSING_INCLUDE, include_path, location, "%s", read_error->message);
    return true;
}

void include_stack_pop(struct include_stack *includes)
{
    const struct include_frame *file = &includes->frames[--includes->depth];
    g_ptr_array_add(includes->popped_texts, file->text);
    g_free(file->directory);
    g_free(file->absolute_path);
}

void include_stack_free_popped(struct include_stack *includes)
{
    g_ptr_array_set_size(includes->popped_texts, 0);
}
