/* The one client of a running project. */
#pragma once

#include "engine/source/byond/runtime/client/skin.h"
#include "engine/source/byond/runtime/map/map.h"
#include "engine/source/byond/runtime/runtime.h"

struct client_state {
    struct dm_object *object; /* counted; null before login */
    struct skin *skin;
    GArray *messages;  /* struct client_message */
    GArray *held_keys; /* struct held_client_key */
    struct client_prompt prompt;
    char *answer;        /* to `prompt`, until the proc that asked takes it */
    atom_id hovered;     /* the atom under the mouse, or 0 */
    int default_count;   /* the prompts that took their default in this tick */
    bool is_prompt_open; /* from when it is asked until its answer is taken */
    bool waits_for_answers;
};

struct held_client_key {
    char name[sizeof "Numpad0" + sizeof "Subtract"];
    unsigned modifiers;
    bool is_tap; /* it is released in the next tick */
};

extern const struct dm_module client_module;

struct client_state *client_create(struct vfs *vfs, const struct dm_program *program);
/* Call it after the VM is destroyed. */
void client_destroy(struct client_state *client);
/* Creates the /client, and calls its New(). */
void client_log_in(struct dm_vm *vm);
/* These two return null if there is none. */
struct dm_object *client_peek_object(const struct dm_vm *vm);
struct dm_object *client_peek_mob(struct dm_vm *vm);
/* Returns the hidden /image that holds the color, the pixel offsets and the animation of `client`. */
struct dm_object *client_peek_view_image(struct dm_vm *vm, struct dm_object *client);
/* Calls the prelude's global proc `name` with the client and `argument`, which may be null. */
void client_call_prelude(struct dm_vm *vm, const char *name, const char *argument);

/* input.c */

/* Implements source_ops.check_input, except for `eval=`. */
bool client_check_input(const char *text, GError **error);
/* Repeats and releases the held keys. Call it in each tick, before its input. */
void client_update_keys(struct dm_vm *vm);
/* Performs the valid input entry `text`. `world` is the frame that the player sees. */
void client_apply_input(struct dm_vm *vm, const struct world *world, const char *text);

/* mouse.c */

enum mouse_action { MOUSE_HOVER, MOUSE_CLICK, MOUSE_DOUBLE_CLICK, MOUSE_DRAG };

struct mouse_event {
    enum mouse_action action;
    struct point points[2]; /* in screen pixels; the second is the end of a drag */
    const char *button;     /* "left", "right" or "middle" */
    unsigned modifiers;     /* enum key_modifier */
};

void client_send_mouse_event(struct dm_vm *vm, const struct world *world, const struct mouse_event *event);

/* commands.c: the natives of the prelude */
dm_native_function call_open_prompt, call_is_prompt_pending, call_take_answer, call_parse_verb_arguments, call_verb,
    call_get_verb_distance;

/* Returns the atom at the center of the view: client.eye, or a turf near the mob if client.lazy_eye is set. May return
 * null. */
struct dm_object *client_peek_virtual_eye(struct dm_vm *vm, dm_value client);
