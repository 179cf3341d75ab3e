#include "tests/support/harness.h"
#include "tui/debugger/actions/actions.h"

#include <string.h>

TEST(action_keys_and_names_are_unique)
{
    g_autoptr(GPtrArray) actions = action_list_by_prefix("");
    for (guint i = 0; i < actions->len; i++) {
        const struct action *action = actions->pdata[i];
        g_auto(GStrv) keys = g_strsplit(action->keys, " ", 0);
        CHECK(action_get_by_name(action->name) == action);
        for (char **key = keys; *key; key++)
            CHECK(action_get_by_key(*key) == action);
    }
}

static void append_row(GString *table, const struct action *action)
{
    g_auto(GStrv) keys = g_strsplit(action->keys, " ", 0);
    g_string_append(table, "|");
    for (char **key = keys; *key; key++)
        g_string_append_printf(table, " `%s`", strcmp(*key, "|") == 0 ? "\\|" : *key);
    g_string_append_printf(table, " | %s | `:%s%s%s` |\n", action->help, action->name, action->argument ? " " : "",
                           action->argument ? action->argument : "");
}

/* UPDATE_SCREENS=1 rewrites the table in the manual. */
TEST(manual_lists_every_action)
{
    static const char heading[] = "| keys | action | command |\n|---|---|---|\n";
    g_autoptr(GString) table = g_string_new(heading);
    for (const struct action_group *group = action_groups; group->title; group++) {
        g_string_append_printf(table, "| | **%s** | |\n", group->title);
        g_autoptr(GPtrArray) actions = action_list_by_group(group);
        for (guint i = 0; i < actions->len; i++)
            append_row(table, actions->pdata[i]);
    }
    const char *path = harness_get_source_path("docs/debugger.md");
    g_autofree char *manual = nullptr;
    REQUIRE(g_file_get_contents(path, &manual, nullptr, nullptr));
    const char *start = strstr(manual, heading);
    REQUIRE(start);
    REQUIRE(strstr(start, "\n\n"));
    const char *end = strstr(start, "\n\n") + 1;
    g_autofree char *documented_table = g_strndup(start, (size_t)(end - start));
    g_autofree char *updated = g_strdup_printf("%.*s%s%s", (int)(start - manual), manual, table->str, end);
    if (g_getenv("UPDATE_SCREENS"))
        CHECK(g_file_set_contents(path, updated, -1, nullptr));
    else
        CHECK_STRING_EQUAL(documented_table, table->str);
}
