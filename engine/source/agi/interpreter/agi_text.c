#include "engine/source/agi/interpreter/agi_text.h"

#include "engine/source/agi/interpreter/agi_menu.h"
#include "engine/source/agi/interpreter/agi_message.h"
#include "engine/source/agi/interpreter/keyboard.h"

#include <string.h>

enum { DEFAULT_WIDTH = 30, MAX_LINES = 20, PICTURE_ROWS = 21 };

static const struct agi_cell WINDOW_ATTRIBUTE = {' ', AGI_BLACK, AGI_WHITE};

gunichar agi_cell_to_unichar(struct agi_cell cell)
{
    const char byte = (char)cell.character;
    if (cell.character <= '~')
        return MAX(cell.character, ' ');
    g_autofree char *text = g_convert(&byte, 1, "UTF-8", "CP437", nullptr, nullptr, nullptr);
    return text && g_unichar_isprint(g_utf8_get_char(text)) ? g_utf8_get_char(text) : '?';
}

/* Splits `text` into lines of at most `width` characters, at spaces where possible. */
static GPtrArray *wrap_text(const char *text, size_t width)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    while (*text && lines->len < MAX_LINES) {
        size_t length = strcspn(text, "\n");
        if (length > width) {
            const char *space = g_strrstr_len(text, (gssize)width + 1, " ");
            length = space && space > text ? (size_t)(space - text) : width;
        }
        g_ptr_array_add(lines, g_strndup(text, length));
        text += length;
        text += *text == '\n' ? 1 : strspn(text, " ");
    }
    return lines;
}

static void draw_window(const struct agi_state *state, struct agi_cell (*cells)[AGI_COLUMNS])
{
    const struct agi_window *window = &state->window;
    g_autoptr(GPtrArray) lines =
        wrap_text(window->text, window->width ? MIN(window->width, AGI_COLUMNS - 2) : DEFAULT_WIDTH);
    const int height = (int)lines->len;
    int width = 0;
    for (int i = 0; i < height; i++)
        width = MAX(width, (int)strlen(lines->pdata[i]));
    struct point position = {(AGI_COLUMNS - width) / 2, (PICTURE_ROWS - height) / 2};
    if (window->has_position)
        position = (struct point){MIN(window->column, AGI_COLUMNS - width), window->row};
    position.y += state->ui.picture_row;
    agi_draw_border(cells, rect_from_size(position.x, position.y, width, height), AGI_RED);
    for (int i = 0; i < height; i++)
        agi_write_text(cells, (struct point){position.x, position.y + i}, WINDOW_ATTRIBUTE, lines->pdata[i]);
}

static void draw_status_line(const struct agi_state *state, struct agi_cell (*cells)[AGI_COLUMNS])
{
    g_autofree char *score =
        g_strdup_printf(" Score:%d of %d", state->variables[V_SCORE], state->variables[V_MAX_SCORE]);
    g_autofree char *line = g_strdup_printf("%-30sSound:%-4s", score, state->flags[F_SOUND_ON] ? "on" : "off");
    agi_write_text(cells, (struct point){0, state->ui.status_row}, WINDOW_ATTRIBUTE, line);
}

static void draw_input_line(const struct agi_state *state, struct agi_cell (*cells)[AGI_COLUMNS], struct point position,
                            const char *prompt, const char *input_text)
{
    g_autofree char *line = g_strdup_printf("%s%s%c", prompt, input_text, state->ui.cursor);
    agi_write_text(cells, position, agi_get_text_attribute(state), line);
}

static void write_centered(struct agi_cell (*cells)[AGI_COLUMNS], int row, const char *text)
{
    agi_write_text(cells, (struct point){(AGI_COLUMNS - (int)strlen(text)) / 2, row}, WINDOW_ATTRIBUTE, text);
}

static void draw_inventory(const struct agi_interpreter *interpreter, struct agi_cell (*cells)[AGI_COLUMNS])
{
    const bool is_selectable = interpreter->state.flags[F_ITEMS_SELECTABLE];
    uint8_t items[AGI_ID_COUNT];
    const int count = agi_get_inventory_items(interpreter, items);
    agi_fill_cells(cells, AGI_ALL_CELLS, WINDOW_ATTRIBUTE);
    write_centered(cells, 0, "You are carrying:");
    write_centered(cells, 2, count ? "" : "nothing");
    for (int i = 0; i < count; i++) {
        const char *name = interpreter->items.names[items[i]];
        const int column = i % 2 ? AGI_COLUMNS - 1 - (int)strnlen(name, AGI_COLUMNS - 1) : 1;
        const bool is_selected = is_selectable && i == interpreter->state.selected_item;
        agi_write_text(cells, (struct point){column, 2 + i / 2},
                       is_selected ? (struct agi_cell){' ', AGI_WHITE, AGI_BLACK} : WINDOW_ATTRIBUTE, name);
    }
    write_centered(cells, AGI_ROWS - 1,
                   is_selectable ? "Enter chooses an item, Esc none" : "Any key goes back to the game");
}

void agi_text_compose(const struct agi_interpreter *interpreter, struct agi_cell (*cells)[AGI_COLUMNS])
{
    const struct agi_state *state = &interpreter->state;
    const struct agi_prompt *prompt = &state->prompt;
    memcpy(cells, state->cells, sizeof state->cells);
    if (state->ui.has_status_line && !state->is_text_mode)
        draw_status_line(state, cells);
    if (state->wait == AGI_WAIT_STRING || state->wait == AGI_WAIT_NUMBER)
        draw_input_line(state, cells, (struct point){prompt->column, prompt->row}, prompt->text, prompt->input_text);
    else if (state->ui.accepts_input && !state->is_text_mode)
        draw_input_line(state, cells, (struct point){0, state->ui.input_row}, state->ui.strings[0], state->line);
    if (state->window.text)
        draw_window(state, cells);
    if (state->wait == AGI_WAIT_MENU)
        agi_menu_draw(&state->ui, cells);
    else if (state->wait == AGI_WAIT_INVENTORY)
        draw_inventory(interpreter, cells);
}
