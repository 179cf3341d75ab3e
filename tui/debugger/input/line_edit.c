#include "tui/debugger/input/line_edit.h"

#include <string.h>

/* Returns the byte offset to which the caret moves from `caret`. */
typedef size_t caret_motion_func(const GString *line, size_t caret);

static size_t find_previous_character(const GString *line, size_t caret)
{
    const char *before = g_utf8_find_prev_char(line->str, line->str + caret);
    return before ? (size_t)(before - line->str) : 0;
}

static size_t find_next_character(const GString *line, size_t caret)
{
    return caret < line->len ? (size_t)(g_utf8_find_next_char(line->str + caret, nullptr) - line->str) : caret;
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

static size_t find_previous_word(const GString *line, size_t caret)
{
    while (caret > 0 && !is_word_byte(line->str[caret - 1]))
        caret--;
    while (caret > 0 && is_word_byte(line->str[caret - 1]))
        caret--;
    return caret;
}

static size_t find_next_word_end(const GString *line, size_t caret)
{
    while (caret < line->len && !is_word_byte(line->str[caret]))
        caret++;
    while (is_word_byte(line->str[caret]))
        caret++;
    return caret;
}

static size_t find_previous_space(const GString *line, size_t caret)
{
    while (caret > 0 && line->str[caret - 1] == ' ')
        caret--;
    while (caret > 0 && line->str[caret - 1] != ' ')
        caret--;
    return caret;
}

static size_t find_line_start([[maybe_unused]] const GString *line, [[maybe_unused]] size_t caret)
{
    return 0;
}

static size_t find_line_end(const GString *line, [[maybe_unused]] size_t caret)
{
    return line->len;
}

static const struct {
    const char *keys[4];
    caret_motion_func *motion;
    bool erases;
} bindings[] = {
    {{"Left", "C-b"}, find_previous_character, false},
    {{"Right", "C-f"}, find_next_character, false},
    {{"C-Left", "M-Left", "M-b"}, find_previous_word, false},
    {{"C-Right", "M-Right", "M-f"}, find_next_word_end, false},
    {{"Home", "C-a"}, find_line_start, false},
    {{"End", "C-e"}, find_line_end, false},
    {{"Backspace", "C-h"}, find_previous_character, true},
    {{"Delete", "C-d"}, find_next_character, true},
    {{"M-Backspace"}, find_previous_word, true},
    {{"M-d"}, find_next_word_end, true},
    {{"C-w"}, find_previous_space, true},
    {{"C-u"}, find_line_start, true},
    {{"C-k"}, find_line_end, true},
};

bool line_edit_handle_key(GString *line, size_t *tail_length, const struct terminal_event *event)
{
    const size_t caret = line->len - *tail_length;
    if (event->kind == EVENT_TEXT) {
        g_string_insert(line, (gssize)caret, event->key);
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(bindings); i++) {
        if (!g_strv_contains(bindings[i].keys, event->key))
            continue;
        const size_t target = bindings[i].motion(line, caret);
        *tail_length = line->len - (bindings[i].erases ? MAX(caret, target) : target);
        if (bindings[i].erases)
            g_string_erase(line, (gssize)MIN(caret, target), (gssize)(MAX(caret, target) - MIN(caret, target)));
        return true;
    }
    return false;
}
