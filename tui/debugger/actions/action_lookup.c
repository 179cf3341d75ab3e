#include "engine/base/spelling_match.h"
#include "tui/debugger/actions/actions.h"
#include "tui/sources/source_ui.h"

#include <string.h>

static void add_matches(GPtrArray *found, const struct action *actions, const char *prefix)
{
    for (const struct action *action = actions; action->name; action++)
        if (g_str_has_prefix(action->name, prefix))
            g_ptr_array_add(found, (void *)(uintptr_t)action);
}

static void add_group_matches(GPtrArray *found, const struct action_group *group, const char *prefix)
{
    add_matches(found, group->actions, prefix);
    for (const struct source_ui *const *ui = SOURCE_UIS; *ui; ui++)
        if (strcmp((*ui)->action_group, group->title) == 0)
            add_matches(found, (*ui)->actions, prefix);
}

GPtrArray *action_list_by_group(const struct action_group *group)
{
    GPtrArray *found = g_ptr_array_new();
    add_group_matches(found, group, "");
    return found;
}

GPtrArray *action_list_by_prefix(const char *prefix)
{
    GPtrArray *found = g_ptr_array_new();
    for (const struct action_group *group = action_groups; group->title; group++)
        add_group_matches(found, group, prefix);
    return found;
}

const struct action *action_get_by_name(const char *name)
{
    g_autoptr(GPtrArray) matches = action_list_by_prefix(name);
    for (guint i = 0; i < matches->len; i++)
        if (strcmp(((const struct action *)matches->pdata[i])->name, name) == 0)
            return matches->pdata[i];
    return nullptr;
}

const struct action *action_get_by_key(const char *key)
{
    g_autoptr(GPtrArray) actions = action_list_by_prefix("");
    for (guint i = 0; i < actions->len; i++) {
        const struct action *action = actions->pdata[i];
        g_auto(GStrv) keys = g_strsplit(action->keys, " ", 0);
        if (g_strv_contains((const char *const *)keys, strcmp(key, " ") == 0 ? "Space" : key))
            return action;
    }
    return nullptr;
}

const struct action *action_resolve_name(const char *text, GError **error)
{
    g_autofree char *name = g_ascii_strdown(text, -1);
    g_autoptr(GPtrArray) matches = action_list_by_prefix(name);
    const struct action *action = matches->len == 1 ? matches->pdata[0] : action_get_by_name(name);
    if (action)
        return action;
    g_autoptr(GPtrArray) actions = action_list_by_prefix("");
    struct spelling_match spelling = {.word = name};
    for (guint i = 0; i < actions->len; i++)
        spelling_match_add_candidate(&spelling, ((const struct action *)actions->pdata[i])->name);
    if (matches->len > 1)
        error_set(error, "%u commands start with \"%s\"; Tab lists them", matches->len, name);
    else if (spelling.best)
        error_set(error, "unknown command \"%s\"; did you mean \"%s\"?", name, spelling.best);
    else
        error_set(error, "unknown command \"%s\"; the help lists them", name);
    return nullptr;
}

void complete_command(struct completion *completion)
{
    const char *line = completion->word + strspn(completion->word, " ");
    const size_t length = strcspn(line, " ");
    g_autofree char *name = g_ascii_strdown(line, (gssize)length);
    if (line[length]) {
        const struct action *action = action_resolve_name(name, nullptr);
        completion->word = line + length + strspn(line + length, " ");
        if (action && action->complete)
            action->complete(completion);
        return;
    }
    completion->word = line;
    g_autoptr(GPtrArray) actions = action_list_by_prefix(name);
    for (guint i = 0; i < actions->len; i++) {
        const struct action *action = actions->pdata[i];
        g_autofree char *candidate =
            g_strconcat(action->name, action->argument && actions->len == 1 ? " " : "", nullptr);
        completion_add_candidate(completion, candidate);
    }
}
