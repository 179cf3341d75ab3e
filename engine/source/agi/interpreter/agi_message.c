#include "engine/source/agi/interpreter/agi_message.h"

#include <string.h>

/* Limits are needed because messages may include each other recursively. */
enum { MAX_INCLUSIONS = 64, MAX_TEXT_LENGTH = AGI_ROWS * AGI_COLUMNS * 2 };

struct formatter {
    const struct agi_interpreter *interpreter;
    GString *out;
    int inclusion_count;
    int64_t bytes_read;
};

static const char *get_logic_message(const struct agi_logic *logic, uint8_t number)
{
    return logic && logic->messages[number] ? logic->messages[number] : "";
}

const char *agi_get_message(const struct agi_interpreter *interpreter, uint8_t number)
{
    return get_logic_message(interpreter->logics[interpreter->location.logic], number);
}

static uint8_t parse_number(const char **text)
{
    uint8_t number = 0;
    for (; g_ascii_isdigit(**text); (*text)++)
        number = (uint8_t)(number * 10 + **text - '0');
    return number;
}

static const char *get_included_text(const struct agi_interpreter *interpreter, char code, uint8_t number)
{
    const struct agi_state *state = &interpreter->state;
    switch (code) {
    case 'm':
        return agi_get_message(interpreter, number);
    case 'g':
        return get_logic_message(interpreter->logics[0], number);
    case 's':
        return number < AGI_STRING_COUNT ? state->ui.strings[number] : "";
    case 'w':
        return number >= 1 && number <= state->sentence.count ? state->sentence.words[number - 1] : "";
    default:
        number = state->variables[number];
        return number < interpreter->items.count ? interpreter->items.names[number] : "";
    }
}

static const char *append_variable(struct formatter *formatter, const char *text)
{
    const int value = formatter->interpreter->state.variables[parse_number(&text)];
    int width = 0;
    if (*text == '|') {
        text++;
        width = parse_number(&text);
    }
    g_string_append_printf(formatter->out, "%0*d", width, value);
    return text;
}

static void append_text(struct formatter *formatter, const char *text)
{
    const char *start = text;
    while (*text && formatter->out->len < MAX_TEXT_LENGTH) {
        if (text[0] == '%' && text[1] == 'v') {
            text = append_variable(formatter, text + 2);
        } else if (text[0] == '%' && text[1] && strchr("mgswo", text[1])) {
            const char code = text[1];
            text += 2;
            const char *included = get_included_text(formatter->interpreter, code, parse_number(&text));
            if (formatter->inclusion_count++ < MAX_INCLUSIONS)
                append_text(formatter, included);
        } else {
            text += text[0] == '\\' && text[1];
            g_string_append_c(formatter->out, *text++);
        }
    }
    formatter->bytes_read += text - start;
}

char *agi_format_message(struct agi_interpreter *interpreter, const char *text)
{
    enum { FORMAT_COST = 10 };
    struct formatter formatter = {interpreter, g_string_new(nullptr), 0, 0};
    append_text(&formatter, text);
    interpreter->instruction_cost += MAX((int64_t)formatter.out->len, formatter.bytes_read) + FORMAT_COST;
    return g_string_free(formatter.out, FALSE);
}

struct agi_cell agi_get_text_attribute(const struct agi_state *state)
{
    const struct agi_ui_config *ui = &state->ui;
    if (ui->background && !state->is_text_mode)
        return (struct agi_cell){' ', AGI_BLACK, AGI_WHITE};
    return (struct agi_cell){' ', ui->foreground & 0xF, ui->background & 0xF};
}

struct point agi_write_text(struct agi_cell (*cells)[AGI_COLUMNS], struct point position, struct agi_cell attribute,
                            const char *text)
{
    for (; *text; text++) {
        if (*text == '\n' || position.x >= AGI_COLUMNS)
            position = (struct point){0, position.y + 1};
        attribute.character = (uint8_t)*text;
        if (*text != '\n' && position.y >= 0 && position.y < AGI_ROWS)
            cells[position.y][position.x++] = attribute;
    }
    return position;
}

void agi_fill_cells(struct agi_cell (*cells)[AGI_COLUMNS], struct rect box, struct agi_cell cell)
{
    box = rect_intersect(box, AGI_ALL_CELLS);
    for (int row = box.y0; row < box.y1; row++)
        for (int column = box.x0; column < box.x1; column++)
            cells[row][column] = cell;
}

void agi_draw_border(struct agi_cell (*cells)[AGI_COLUMNS], struct rect interior, unsigned color)
{
    static const uint8_t BORDER_CHARACTERS[3][3] = {{0xDA, 0xC4, 0xBF}, {0xB3, ' ', 0xB3}, {0xC0, 0xC4, 0xD9}};
    const int columns[] = {interior.x0 - 1, interior.x0, interior.x1, interior.x1 + 1};
    const int rows[] = {interior.y0 - 1, interior.y0, interior.y1, interior.y1 + 1};
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 3; x++)
            agi_fill_cells(cells, (struct rect){columns[x], rows[y], columns[x + 1], rows[y + 1]},
                           (struct agi_cell){BORDER_CHARACTERS[y][x], color & 0xF, AGI_WHITE});
}
