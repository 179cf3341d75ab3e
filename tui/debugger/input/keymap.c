#include "tui/debugger/input/keymap.h"

#include "tui/debugger/actions/actions.h"

#include <string.h>

/* Key names in libtermkey's format. An uppercase letter has no S- prefix, and C- requires a
 * lowercase letter. */
static const char key_pattern[] =
    "^(?:(?:M-)?(?:C-[^A-Z]|.)|(?:M-)?(?:C-)?(?:S-)?(?:F[1-9][0-9]?|Up|Down|Left|Right|Home|End|"
    "PageUp|PageDown|Insert|Delete|Backspace|Tab|Enter|Escape|Space))$";

struct keymap {
    GHashTable *actions_by_key; /* the user's bindings */
    GHashTable *keys_by_action; /* by action name, for the actions that the user has bound */
};

struct keymap *keymap_create(void)
{
    struct keymap *keymap = g_new(struct keymap, 1);
    *keymap = (struct keymap){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                              g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return keymap;
}

void keymap_destroy(struct keymap *keymap)
{
    g_hash_table_unref(keymap->actions_by_key);
    g_hash_table_unref(keymap->keys_by_action);
    g_free(keymap);
}

bool keymap_bind_keys(struct keymap *keymap, const struct action *action, const char *keys, GError **error)
{
    if (!g_hash_table_insert(keymap->keys_by_action, g_strdup(action->name), g_strdup(keys)))
        return error_set(error, "%s already has a key binding", action->name);
    g_auto(GStrv) names = g_strsplit(keys, " ", 0);
    for (char **key = names; *key; key++) {
        const char *owner = g_hash_table_lookup(keymap->actions_by_key, *key);
        if (owner)
            return error_set(error, "%s is already bound to %s", *key, owner);
        if (**key && !g_regex_match_simple(key_pattern, *key, 0, 0))
            return error_set(error,
                             "unknown key \"%s\"; keys are written like x, C-x, M-x, S-Left, "
                             "F5, PageUp and Space",
                             *key);
        if (**key)
            g_hash_table_insert(keymap->actions_by_key, g_strdup(*key), g_strdup(action->name));
    }
    return true;
}

const struct action *keymap_get_action(const struct keymap *keymap, const char *key)
{
    const char *name = g_hash_table_lookup(keymap->actions_by_key, strcmp(key, " ") == 0 ? "Space" : key);
    if (name)
        return action_get_by_name(name);
    const struct action *action = action_get_by_key(key);
    return action && !g_hash_table_contains(keymap->keys_by_action, action->name) ? action : nullptr;
}

char *keymap_format_keys(const struct keymap *keymap, const struct action *action)
{
    const char *user_keys = g_hash_table_lookup(keymap->keys_by_action, action->name);
    g_auto(GStrv) names = g_strsplit(user_keys ? user_keys : action->keys, " ", 0);
    GString *keys = g_string_new(nullptr);
    for (char **key = names; *key; key++)
        if (**key && (user_keys || !g_hash_table_contains(keymap->actions_by_key, *key)))
            g_string_append_printf(keys, "%s%s", keys->len ? " " : "", *key);
    return g_string_free(keys, FALSE);
}

const char *keymap_get_hint(const struct keymap *keymap, const char *name)
{
    g_autofree char *keys = keymap_format_keys(keymap, action_get_by_name(name));
    g_autofree char *hint = *keys ? g_strndup(keys, strcspn(keys, " ")) : g_strconcat(":", name, nullptr);
    return g_intern_string(hint);
}
