/* Parses and performs the entries of the input log. */
#include "engine/source/byond/runtime/client/client.h"

enum input_kind { INPUT_TAP, INPUT_PRESS, INPUT_RELEASE, INPUT_VERB, INPUT_ANSWER, INPUT_PROMPTS, INPUT_MOUSE };

struct parsed_input {
    enum input_kind kind;
    const char *text; /* after the equals sign */
    struct held_client_key key;
    struct mouse_event mouse;
};

static const char *const MODIFIER_NAMES[] = {"shift", "ctrl", "alt"};

/* Returns BYOND's name for a key that has a word as its name, or null. */
static const char *find_key_name(const char *name)
{
    static const char *const aliases[][2] = {
        {"up", "North"},          {"down", "South"},         {"left", "West"},           {"right", "East"},
        {"up-left", "Northwest"}, {"up-right", "Northeast"}, {"down-left", "Southwest"}, {"down-right", "Southeast"},
        {"home", "Northwest"},    {"pageup", "Northeast"},   {"end", "Southwest"},       {"pagedown", "Southeast"},
        {"stop", "Center"},       {"enter", "Return"},       {"esc", "Escape"},          {"backspace", "Back"},
        {"comma", ","},           {"quote", "\""},
    };
    static const char *const names[] = {"Space",   "Tab",     "Shift",    "Ctrl",     "Alt",     "Insert",  "Delete",
                                        "Pause",   "Add",     "Subtract", "Multiply", "Divide",  "Decimal", "F1",
                                        "F2",      "F3",      "F4",       "F5",       "F6",      "F7",      "F8",
                                        "F9",      "F10",     "F11",      "F12",      "Numpad0", "Numpad1", "Numpad2",
                                        "Numpad3", "Numpad4", "Numpad5",  "Numpad6",  "Numpad7", "Numpad8", "Numpad9"};
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (g_ascii_strcasecmp(name, aliases[i][0]) == 0 || g_ascii_strcasecmp(name, aliases[i][1]) == 0)
            return aliases[i][1];
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_ascii_strcasecmp(name, names[i]) == 0)
            return names[i];
    return nullptr;
}

/* Returns the modifier that `text` starts with, if a hyphen or a plus sign and more text follow it; or 0. */
static unsigned parse_modifier_prefix(const char **text)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(MODIFIER_NAMES); i++) {
        const size_t length = strlen(MODIFIER_NAMES[i]);
        if (g_ascii_strncasecmp(*text, MODIFIER_NAMES[i], length) == 0 && strlen(*text) > length + 1 &&
            strchr("-+", (*text)[length])) {
            *text += length + 1;
            return 1U << i;
        }
    }
    return 0;
}

static bool parse_key(const char *text, struct held_client_key *key, GError **error)
{
    const char *name = text;
    for (unsigned modifier; (modifier = parse_modifier_prefix(&name));)
        key->modifiers |= modifier;
    if (g_ascii_isgraph(name[0]) && !name[1])
        key->name[0] = g_ascii_toupper(name[0]);
    else if (find_key_name(name))
        g_strlcpy(key->name, find_key_name(name), sizeof key->name);
    return key->name[0] ||
           error_set(error, "'%s' is not a key such as right, space, ctrl-s or w, nor click=X,Y or verb=NAME", text);
}

static bool parse_mouse_word(const char *word, struct mouse_event *event)
{
    static const char *const buttons[] = {"left", "right", "middle"};
    for (unsigned i = 0; i < G_N_ELEMENTS(buttons); i++) {
        if (g_ascii_strcasecmp(word, buttons[i]) == 0)
            event->button = buttons[i];
        else if (g_ascii_strcasecmp(word, MODIFIER_NAMES[i]) == 0)
            event->modifiers |= 1U << i;
        else
            continue;
        return true;
    }
    return false;
}

static bool parse_mouse_event(const char *text, struct mouse_event *event, GError **error)
{
    const bool is_drag = event->action == MOUSE_DRAG;
    const char *end = source_parse_input_point(text, &event->points[0]);
    if (end && is_drag)
        end = *end ? source_parse_input_point(end + 1, &event->points[1]) : nullptr;
    g_auto(GStrv) words = g_strsplit(end ? end : "", ",", -1);
    bool is_valid = end != nullptr;
    event->button = "left";
    for (guint i = 1; is_valid && i < g_strv_length(words); i++)
        is_valid = parse_mouse_word(g_strstrip(words[i]), event);
    return is_valid || error_set(error, "'%s' is not %s, optionally followed by right, middle, shift, ctrl or alt",
                                 text, is_drag ? "two screen pixels X,Y,X,Y" : "a screen pixel X,Y");
}

static bool parse_input(const char *text, struct parsed_input *input, GError **error)
{
    static const struct {
        const char *prefix;
        enum input_kind kind;
        enum mouse_action action;
    } forms[] = {
        {"press=", .kind = INPUT_PRESS},      {"release=", .kind = INPUT_RELEASE},
        {"verb=", .kind = INPUT_VERB},        {"answer=", .kind = INPUT_ANSWER},
        {"prompts=", .kind = INPUT_PROMPTS},  {"hover=", INPUT_MOUSE, MOUSE_HOVER},
        {"click=", INPUT_MOUSE, MOUSE_CLICK}, {"double-click=", INPUT_MOUSE, MOUSE_DOUBLE_CLICK},
        {"drag=", INPUT_MOUSE, MOUSE_DRAG},
    };
    *input = (struct parsed_input){.kind = INPUT_TAP, .text = text};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (g_ascii_strncasecmp(text, forms[i].prefix, strlen(forms[i].prefix)) == 0)
            *input = (struct parsed_input){
                .kind = forms[i].kind, .text = text + strlen(forms[i].prefix), .mouse.action = forms[i].action};
    if (input->kind <= INPUT_RELEASE)
        return parse_key(input->text, &input->key, error);
    if (input->kind == INPUT_MOUSE)
        return parse_mouse_event(input->text, &input->mouse, error);
    if (input->kind == INPUT_PROMPTS && strcmp(input->text, "wait") != 0 && strcmp(input->text, "default") != 0)
        return error_set(error, "'%s' is neither prompts=wait nor prompts=default", text);
    return input->kind != INPUT_VERB || *input->text || error_set(error, "verb= needs the name of a verb");
}

bool client_check_input(const char *text, GError **error)
{
    struct parsed_input input;
    return parse_input(text, &input, error);
}

static void run_macros(struct dm_vm *vm, const struct held_client_key *key, enum key_action action)
{
    g_autoptr(GPtrArray) commands = g_ptr_array_new_with_free_func(g_free);
    skin_list_commands(runtime_from_vm(vm)->client->skin, key->name, key->modifiers, action, commands);
    for (guint i = 0; i < commands->len; i++) {
        g_auto(GStrv) lines = g_strsplit(commands->pdata[i], "\n", -1);
        for (char **line = lines; *line; line++)
            if (*g_strstrip(*line))
                client_call_prelude(vm, "_run_command", *line);
    }
}

static void release_key(struct dm_vm *vm, const char *name)
{
    GArray *held_keys = runtime_from_vm(vm)->client->held_keys;
    for (guint i = 0; i < held_keys->len; i++) {
        const struct held_client_key key = g_array_index(held_keys, struct held_client_key, i);
        if (strcmp(key.name, name) == 0) {
            g_array_remove_index(held_keys, i);
            run_macros(vm, &key, KEY_RELEASE);
            return;
        }
    }
}

void client_update_keys(struct dm_vm *vm)
{
    GArray *held_keys = runtime_from_vm(vm)->client->held_keys;
    for (guint i = 0; i < held_keys->len;) {
        const struct held_client_key key = g_array_index(held_keys, struct held_client_key, i);
        if (key.is_tap)
            release_key(vm, key.name);
        else
            run_macros(vm, &key, KEY_REPEAT);
        i += !key.is_tap;
    }
}

void client_apply_input(struct dm_vm *vm, const struct world *world, const char *text)
{
    struct client_state *client = runtime_from_vm(vm)->client;
    struct parsed_input input;
    if (!parse_input(text, &input, nullptr))
        return;
    switch (input.kind) {
    case INPUT_TAP:
    case INPUT_PRESS:
        release_key(vm, input.key.name);
        input.key.is_tap = input.kind == INPUT_TAP;
        g_array_append_val(client->held_keys, input.key);
        run_macros(vm, &input.key, KEY_PRESS);
        break;
    case INPUT_RELEASE:
        release_key(vm, input.key.name);
        break;
    case INPUT_VERB:
        client_call_prelude(vm, "_run_command", input.text);
        break;
    case INPUT_ANSWER:
        if (client->is_prompt_open && !client->answer)
            client->answer = g_strdup(input.text);
        break;
    case INPUT_PROMPTS:
        client->waits_for_answers = strcmp(input.text, "wait") == 0;
        break;
    case INPUT_MOUSE:
        client_send_mouse_event(vm, world, &input.mouse);
        break;
    }
}
