/* The controls and keyboard macros of a project's skin. No window is displayed. */
#pragma once

#include "engine/base/vfs.h"

struct skin;

/* Reads the .dmf and .dms files among the null-terminated `paths`. Without a .dmf, the arrow keys move. */
struct skin *skin_create(struct vfs *vfs, const char *const *paths);
void skin_destroy(struct skin *skin);

/* Adds the macros and the style sheet in `text`, which is a client script. */
void skin_add_script(struct skin *skin, const char *text);
/* Returns the style sheets of the scripts, which may be empty. */
const char *skin_get_style_sheet(const struct skin *skin);

/* `control_id` is as in winset(). Returns "" if the control or the parameter does not exist. */
const char *skin_get_value(const struct skin *skin, const char *control_id, const char *name);
void skin_set_value(struct skin *skin, const char *control_id, const char *name, const char *value);
/* Returns the id of the first map control, as mouse procs receive it. Free with g_free. */
char *skin_get_map_control(const struct skin *skin);

enum key_action { KEY_PRESS, KEY_REPEAT, KEY_RELEASE };
enum key_modifier { MODIFIER_SHIFT = 1, MODIFIER_CTRL = 2, MODIFIER_ALT = 4 };

/* Appends to `commands` a copy of the command of each macro that the event triggers. `key` is BYOND's name
 * for it, and `modifiers` is a set of enum key_modifier. */
void skin_list_commands(const struct skin *skin, const char *key, unsigned modifiers, enum key_action action,
                        GPtrArray *commands);
