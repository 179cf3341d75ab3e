/* Maps keys to actions. The user's bindings override the action table's defaults. */
#pragma once

#include <glib.h>

struct action;
struct keymap;

struct keymap *keymap_create(void);
void keymap_destroy(struct keymap *keymap);

/* Binds `action` to exactly the space-separated `keys`, overriding their default actions. Fails if
 * an earlier call bound one of the keys. */
bool keymap_bind_keys(struct keymap *keymap, const struct action *action, const char *keys, GError **error);

/* Returns the action bound to `key`, or null. */
const struct action *keymap_get_action(const struct keymap *keymap, const char *key);
/* Returns the space-separated keys of `action`, which may be empty. Free with g_free. */
char *keymap_format_keys(const struct keymap *keymap, const struct action *action);
/* Returns the first key of the action called `name`, or else its : command. The result is interned
 * and never freed. */
const char *keymap_get_hint(const struct keymap *keymap, const char *name);
