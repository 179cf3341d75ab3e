#include "engine/base/warnings.h"

#include "engine/base/arena.h"
#include "engine/base/text.h"
#include "engine/base/verbose_warnings.h"

#include <string.h>

struct warning_kind {
    const char *name;
    GPtrArray *lines; /* borrowed from `unique_lines` */
};

struct warnings {
    GHashTable *unique_lines;
    GArray *kinds;       /* in order of first occurrence */
    GPtrArray *problems; /* struct load_problem, in `arena` */
    struct arena *arena;
};

static void clear_kind(void *kind)
{
    g_ptr_array_unref(((struct warning_kind *)kind)->lines);
}

struct warnings *warnings_create(void)
{
    struct warnings *warnings = g_new(struct warnings, 1);
    warnings->unique_lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    warnings->kinds = g_array_new(FALSE, FALSE, sizeof(struct warning_kind));
    g_array_set_clear_func(warnings->kinds, clear_kind);
    warnings->problems = g_ptr_array_new();
    warnings->arena = arena_create();
    return warnings;
}

void warnings_destroy(struct warnings *warnings)
{
    if (!warnings)
        return;
    arena_destroy(warnings->arena);
    g_ptr_array_unref(warnings->problems);
    g_array_unref(warnings->kinds);
    g_hash_table_unref(warnings->unique_lines);
    g_free(warnings);
}

/* Returns null if there is no warning of the kind `name`. */
static GPtrArray *find_kind_lines(const struct warnings *warnings, const char *name)
{
    for (guint i = 0; i < warnings->kinds->len; i++)
        if (strcmp(g_array_index(warnings->kinds, struct warning_kind, i).name, name) == 0)
            return g_array_index(warnings->kinds, struct warning_kind, i).lines;
    return nullptr;
}

/* Returns false if the warning is a duplicate. */
static bool add_line(struct warnings *warnings, const char *kind, struct source_location location, const char *message)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    source_location_append_prefix(text, location);
    g_string_append(g_string_append(text, "warning: "), message);
    if (g_hash_table_contains(warnings->unique_lines, text->str))
        return false;
    char *line = g_strdup(text->str);
    g_hash_table_add(warnings->unique_lines, line);
    if (!find_kind_lines(warnings, kind))
        g_array_append_vals(warnings->kinds, &(struct warning_kind){kind, g_ptr_array_new()}, 1);
    g_ptr_array_add(find_kind_lines(warnings, kind), line);
    return true;
}

void warnings_add(struct warnings *warnings, const char *kind, struct source_location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_line(warnings, kind, location, message);
}

static const char *copy_text(struct warnings *warnings, const char *text)
{
    return text ? arena_strndup(warnings->arena, text, strlen(text)) : nullptr;
}

void warnings_add_problem(struct warnings *warnings, enum load_problem_kind kind, const char *subject,
                          struct source_location location, const char *format, ...)
{
    static const char *const PLURALS[LOAD_PROBLEM_KIND_COUNT] = {
        [LOAD_MISSING_ICON] = "missing icons",
        [LOAD_MISSING_STATE] = "missing states",
        [LOAD_MISSING_TYPE] = "missing types",
        [LOAD_BAD_VALUE] = "values that were ignored",
        [LOAD_BAD_SYNTAX] = "errors in the code",
        [LOAD_MISSING_PROJECT] = "missing projects",
        [LOAD_AMBIGUOUS_PROJECT] = "ambiguous projects",
        [LOAD_MISSING_INCLUDE] = "files that were not included",
        [LOAD_TRUNCATED] = "truncated files",
    };
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!add_line(warnings, PLURALS[kind], location, message))
        return;
    location.file = copy_text(warnings, location.file);
    struct load_problem problem = {.kind = kind, .at = location, .message = copy_text(warnings, message)};
    problem.subject = subject ? copy_text(warnings, subject) : problem.message;
    g_ptr_array_add(warnings->problems, arena_memdup(warnings->arena, &problem, sizeof problem));
}

const struct load_problem *warnings_get_problem(const struct warnings *warnings, size_t index)
{
    return index < warnings->problems->len ? warnings->problems->pdata[index] : nullptr;
}

size_t warnings_get_count(const struct warnings *warnings)
{
    return g_hash_table_size(warnings->unique_lines);
}

size_t warnings_get_verbose_count(const struct warnings *warnings)
{
    const GPtrArray *lines = find_kind_lines(warnings, VERBOSE_WARNING_KIND);
    return lines ? lines->len : 0;
}

char **warnings_format_summary(const struct warnings *warnings, size_t max_per_kind)
{
    GPtrArray *summary = g_ptr_array_new();
    for (guint k = 0; k < warnings->kinds->len; k++) {
        const struct warning_kind *kind = &g_array_index(warnings->kinds, struct warning_kind, k);
        if (max_per_kind != SIZE_MAX && strcmp(kind->name, VERBOSE_WARNING_KIND) == 0)
            continue;
        const size_t shown_count = MIN(kind->lines->len, max_per_kind);
        for (size_t i = 0; i < shown_count; i++)
            g_ptr_array_add(summary, text_escape_unprintable(kind->lines->pdata[i]));
        if (shown_count < kind->lines->len)
            g_ptr_array_add(summary,
                            g_strdup_printf("warning: %s: %zu more", kind->name, kind->lines->len - shown_count));
    }
    g_ptr_array_add(summary, nullptr);
    return (char **)g_ptr_array_free(summary, FALSE);
}
