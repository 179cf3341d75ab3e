#include "engine/source/agi/interpreter/agi_input.h"

#include "engine/source/agi/interpreter/collision.h"
#include "engine/source/agi/interpreter/keyboard.h"
#include "engine/source/agi/ops/opcodes.h"
#include "engine/source/agi/resources/agi_picture.h"

#include <string.h>

enum input_kind {
    INPUT_KEY,
    INPUT_LINE,
    INPUT_VARIABLE,
    INPUT_FLAG,
    INPUT_OBJECT_X,
    INPUT_OBJECT_Y,
    INPUT_ROOM,
    INPUT_WINDOWS,
    INPUT_LEFT_CLICK,
    INPUT_RIGHT_CLICK
};

enum { ROW_HEIGHT = 8, DISPLAY_HEIGHT = AGI_ROWS * ROW_HEIGHT };

struct parsed_input {
    enum input_kind kind;
    int number, value;
};

static int parse_byte(const char *text)
{
    guint64 number;
    return g_ascii_string_to_unsigned(text, 10, 0, UINT8_MAX, &number, nullptr) ? (int)number : -1;
}

int agi_parse_numbered_name(const char *name, char letter)
{
    if (letter == 'o' && g_ascii_strcasecmp(name, "ego") == 0)
        return AGI_EGO;
    return g_ascii_tolower(name[0]) == letter ? parse_byte(name + 1) : -1;
}

static int get_alt_key_code(char letter)
{
    static const struct {
        const char *letters;
        int first_scan_code;
    } ROWS[] = {{"qwertyuiop", 16}, {"asdfghjkl", 30}, {"zxcvbnm", 44}};
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++)
        if (strchr(ROWS[i].letters, letter))
            return (ROWS[i].first_scan_code + (int)(strchr(ROWS[i].letters, letter) - ROWS[i].letters)) << 8;
    return 0;
}

/* Returns the code of the key with the lowercase `name`, or 0 if there is none. */
static int parse_key_name(const char *name)
{
    enum { F1_SCAN_CODE = 59, FUNCTION_KEY_COUNT = 10 };
    static const char *const DIRECTIONS[] = {"stop", "up",        "up-right", "right",  "down-right",
                                             "down", "down-left", "left",     "up-left"};
    static const struct {
        const char *name;
        int key;
    } KEYS[] = {{"enter", AGI_KEY_ENTER},
                {"return", AGI_KEY_ENTER},
                {"esc", AGI_KEY_ESCAPE},
                {"escape", AGI_KEY_ESCAPE},
                {"backspace", AGI_KEY_BACKSPACE},
                {"tab", '\t'},
                {"space", ' '},
                {"comma", ','},
                {"quote", '"'}};
    const char letter = g_ascii_isalpha(*name) ? name[strlen(name) - 1] : '\0';
    const int function = agi_parse_numbered_name(name, 'f');
    for (size_t i = 0; i < G_N_ELEMENTS(DIRECTIONS); i++)
        if (strcmp(name, DIRECTIONS[i]) == 0)
            return AGI_KEY_DIRECTION | (int)i;
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        if (strcmp(name, KEYS[i].name) == 0)
            return KEYS[i].key;
    if (g_ascii_isalpha(letter) && g_pattern_match_simple("ctrl-?", name))
        return letter - 'a' + 1;
    if (g_ascii_isalpha(letter) && g_pattern_match_simple("alt-?", name))
        return get_alt_key_code(letter);
    return function >= 1 && function <= FUNCTION_KEY_COUNT ? (F1_SCAN_CODE + function - 1) << 8 : 0;
}

static bool parse_assignment(char *name, const char *value, struct parsed_input *entry)
{
    char *dot = strchr(name, '.');
    *entry = (struct parsed_input){.kind = INPUT_ROOM, .value = parse_byte(value)};
    if (strcmp(name, "windows") == 0) {
        *entry = (struct parsed_input){.kind = INPUT_WINDOWS, .value = strcmp(value, "wait") == 0};
        return entry->value || strcmp(value, "dismiss") == 0;
    }
    if (dot && (strcmp(dot, ".x") == 0 || strcmp(dot, ".y") == 0)) {
        entry->kind = dot[1] == 'x' ? INPUT_OBJECT_X : INPUT_OBJECT_Y;
        *dot = '\0';
        entry->number = agi_parse_numbered_name(name, 'o');
    } else if (strcmp(name, "room") != 0) {
        entry->kind = name[0] == 'f' ? INPUT_FLAG : INPUT_VARIABLE;
        entry->number = agi_parse_numbered_name(name, entry->kind == INPUT_FLAG ? 'f' : 'v');
    }
    return entry->number >= 0 && entry->value >= 0 && (entry->kind != INPUT_FLAG || entry->value <= 1);
}

/* `value` is X,Y in picture pixels. Y may be in the text rows above or below the picture. */
static bool parse_click(const char *value, struct parsed_input *entry)
{
    struct point pixel = {};
    const char *end = source_parse_input_point(value, &pixel);
    entry->number = pixel.x;
    entry->value = pixel.y;
    return end && !*end && pixel.x >= 0 && pixel.x < AGI_WIDTH && ABS(pixel.y) <= DISPLAY_HEIGHT;
}

static bool check_line(const char *text, GError **error)
{
    const size_t length = strlen(text);
    if (length < 2 || text[length - 1] != '"')
        return error_set(error, "the line %s lacks its closing quote", text);
    for (const char *cursor = text; *cursor; cursor++)
        if (!g_ascii_isprint(*cursor))
            return error_set(error, "the line %s has a character that is not ASCII", text);
    return length - 2 <= AGI_COLUMNS || error_set(error, "the line %s is longer than %d characters", text, AGI_COLUMNS);
}

static bool parse_entry(const char *text, struct parsed_input *entry, GError **error)
{
    g_autofree char *name = g_ascii_strdown(text, -1);
    char *equals = strchr(name, '=');
    *entry = (struct parsed_input){.kind = INPUT_KEY, .value = (uint8_t)text[0]};
    if (g_ascii_isprint(text[0]) && !text[1])
        return true;
    if (text[0] == '"') {
        entry->kind = INPUT_LINE;
        return check_line(text, error);
    }
    if (g_str_has_prefix(name, "click=") || g_str_has_prefix(name, "right-click=")) {
        entry->kind = name[0] == 'c' ? INPUT_LEFT_CLICK : INPUT_RIGHT_CLICK;
        return parse_click(strchr(name, '=') + 1, entry) ||
               error_set(error, "'%s' is not a click at a pixel of the picture, such as click=80,100", text);
    }
    if (equals) {
        *equals = '\0';
        return parse_assignment(g_strstrip(name), g_strstrip(equals + 1), entry) ||
               error_set(error,
                         "'%s' is not a change such as v30=5, f40=1, ego.x=50 or room=12; "
                         "numbers run from 0 to 255",
                         text);
    }
    entry->value = parse_key_name(name);
    return entry->value || error_set(error,
                                     "'%s' is not a key such as enter, esc, up-left, f3, alt-d "
                                     "or y; a typed line goes in double quotes",
                                     text);
}

bool agi_input_check(const struct source *, const char *text, GError **error)
{
    struct parsed_input entry;
    return parse_entry(text, &entry, error);
}

static void move_object(struct agi_interpreter *interpreter, const struct parsed_input *entry)
{
    struct agi_object *object = agi_get_object(interpreter, (uint8_t)entry->number);
    agi_set_position(interpreter, object, entry->kind == INPUT_OBJECT_X ? entry->value : object->x,
                     entry->kind == INPUT_OBJECT_Y ? entry->value : object->y);
    object->previous_x = object->x;
    object->previous_y = object->y;
    object->flags |= AGI_REPOSITIONED;
    agi_screen_redraw_sprites(interpreter, AGI_PASS_STOPPED);
}

static void enter_room(struct agi_interpreter *interpreter, uint8_t room)
{
    struct agi_state *state = &interpreter->state;
    interpreter->location.opcode = AGI_USER_ROOM_CHANGE;
    state->wait = AGI_WAIT_NONE;
    state->window.text = nullptr;
    if (agi_get_logic(interpreter, room))
        agi_change_room(interpreter, room);
}

static void queue_line_keys(struct agi_state *state, const char *quoted)
{
    for (const char *cursor = quoted + 1; cursor[1]; cursor++)
        agi_enqueue_key(state, (uint8_t)*cursor);
    agi_enqueue_key(state, AGI_KEY_ENTER);
}

static void click_mouse(struct agi_state *state, const struct parsed_input *entry)
{
    state->host.has_clicked = true;
    state->host.mouse_button = entry->kind == INPUT_LEFT_CLICK ? 1 : 2;
    state->host.mouse_x = (uint8_t)entry->number;
    state->host.mouse_y = (uint8_t)CLAMP(entry->value + state->ui.picture_row * ROW_HEIGHT, 0, DISPLAY_HEIGHT - 1);
    if (state->wait == AGI_WAIT_WINDOW)
        agi_enqueue_key(state, AGI_KEY_ENTER);
}

void agi_input_apply(struct agi_interpreter *interpreter, const char *text)
{
    struct agi_state *state = &interpreter->state;
    struct parsed_input entry;
    interpreter->location = (struct agi_code_location){.opcode = AGI_USER_CHANGE};
    if (!parse_entry(text, &entry, agi_get_error_slot(interpreter)))
        return;
    if (entry.kind == INPUT_KEY)
        agi_enqueue_key(state, (uint16_t)entry.value);
    else if (entry.kind == INPUT_LINE)
        queue_line_keys(state, text);
    else if (entry.kind == INPUT_VARIABLE)
        state->variables[entry.number] = (uint8_t)entry.value;
    else if (entry.kind == INPUT_FLAG)
        state->flags[entry.number] = entry.value;
    else if (entry.kind == INPUT_ROOM)
        enter_room(interpreter, (uint8_t)entry.value);
    else if (entry.kind == INPUT_WINDOWS)
        state->host.windows_wait = entry.value;
    else if (entry.kind == INPUT_LEFT_CLICK || entry.kind == INPUT_RIGHT_CLICK)
        click_mouse(state, &entry);
    else
        move_object(interpreter, &entry);
}
