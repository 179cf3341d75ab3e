#include "tui/debugger/input/completion.h"

#include "engine/render_list/sprite_lookup.h"

#include <string.h>

static int compare_candidates(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

GPtrArray *completion_get_candidates(struct view_model *model, completion_func *complete, const char *text,
                                     size_t *start)
{
    g_autoptr(GPtrArray) unsorted = g_ptr_array_new_with_free_func(g_free);
    struct completion completion = {model, text, unsorted};
    if (complete)
        complete(&completion);
    *start = (size_t)(completion.word - text);
    g_ptr_array_sort(unsorted, compare_candidates);
    GPtrArray *candidates = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < unsorted->len; i++)
        if (i == 0 || strcmp(unsorted->pdata[i], unsorted->pdata[i - 1]) != 0)
            g_ptr_array_add(candidates, g_strdup(unsorted->pdata[i]));
    return candidates;
}

void completion_add_candidate(struct completion *completion, const char *candidate)
{
    if (g_ascii_strncasecmp(candidate, completion->word, strlen(completion->word)) == 0)
        g_ptr_array_add(completion->candidates, g_strdup(candidate));
}

void complete_sprites(struct completion *completion)
{
    const struct composed_frame *composed = view_model_get_composed_frame(completion->model);
    g_autoptr(GString) id = g_string_new(nullptr);
    for (uint32_t i = 0; composed && i < composed->list->draw_order.count; i++) {
        render_list_format_id(composed->list, composed->list->draw_order.items[i], g_string_truncate(id, 0));
        completion_add_candidate(completion, id->str);
    }
}

char *expand_home_path(const char *name)
{
    return g_str_has_prefix(name, "~/") ? g_build_filename(g_get_home_dir(), name + 2, nullptr) : g_strdup(name);
}

void complete_files(struct completion *completion)
{
    const char *slash = strrchr(completion->word, '/');
    g_autofree char *input_directory =
        slash ? g_strndup(completion->word, (size_t)(slash - completion->word) + 1) : g_strdup(".");
    g_autofree char *directory = expand_home_path(input_directory);
    completion->word = slash ? slash + 1 : completion->word;
    g_autoptr(GDir) files = g_dir_open(directory, 0, nullptr);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(directory, name, nullptr);
        g_autofree char *candidate = g_strconcat(name, g_file_test(path, G_FILE_TEST_IS_DIR) ? "/" : "", nullptr);
        if (*name != '.' || *completion->word == '.')
            completion_add_candidate(completion, candidate);
    }
}
