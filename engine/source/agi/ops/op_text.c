/* Opcode handlers for text, strings, prompts, keys and menus. */
#include "engine/source/agi/interpreter/agi_message.h"
#include "engine/source/agi/interpreter/keyboard.h"
#include "engine/source/agi/ops/opcodes.h"

#include <string.h>

static const char *get_operand_message(const struct agi_call *call, int operand)
{
    return agi_get_message(call->interpreter, call->operands[operand]);
}

static const char *intern_formatted_message(const struct agi_call *call, int operand)
{
    g_autofree char *text = agi_format_message(call->interpreter, get_operand_message(call, operand));
    return intern_string(call->interpreter->pool, text);
}

static void print_message(const struct agi_call *call)
{
    enum { TICKS_PER_HALF_SECOND = 10 };
    struct agi_state *state = call->state;
    uint8_t *timer = &state->variables[V_WINDOW_TIMER];
    state->window = (struct agi_window){.text = intern_formatted_message(call, 0),
                                        .has_position = call->parameter,
                                        .row = call->operands[1],
                                        .column = call->operands[2],
                                        .width = call->operands[3]};
    if (state->flags[F_NON_MODAL_WINDOW]) {
        state->flags[F_NON_MODAL_WINDOW] = false;
        return;
    }
    if (*timer)
        state->window.deadline_ticks = state->host.elapsed_ticks + (int64_t)*timer * TICKS_PER_HALF_SECOND;
    *timer = 0;
    agi_wait_begin(call->interpreter, AGI_WAIT_WINDOW);
}

static void close_window(const struct agi_call *call)
{
    call->state->window.text = nullptr;
}

static void display_message(const struct agi_call *call)
{
    g_autofree char *text = agi_format_message(call->interpreter, get_operand_message(call, 2));
    agi_write_text(call->state->cells, (struct point){call->operands[1], call->operands[0]},
                   agi_get_text_attribute(call->state), text);
}

static void fill_cells(const struct agi_call *call, struct rect box, struct agi_cell cell)
{
    agi_fill_cells(call->state->cells, box, cell);
    call->interpreter->instruction_cost += rect_get_area(rect_intersect(box, AGI_ALL_CELLS)) / 8;
}

static void clear_cells(const struct agi_call *call, struct rect box, unsigned color)
{
    const unsigned background = color && !call->state->is_text_mode ? AGI_WHITE : color;
    fill_cells(call, box, (struct agi_cell){' ', AGI_WHITE, background & 0xF});
}

static void clear_row(const struct agi_call *call, int row)
{
    if (!call->state->is_text_mode)
        fill_cells(call, rect_from_size(0, row, AGI_COLUMNS, 1), (struct agi_cell){});
}

static void clear_lines(const struct agi_call *call)
{
    const uint8_t *operands = call->operands;
    clear_cells(call, (struct rect){0, operands[0], AGI_COLUMNS, MAX(operands[0], operands[1]) + 1}, operands[2]);
}

static void clear_rect(const struct agi_call *call)
{
    const uint8_t *operands = call->operands;
    clear_cells(call, (struct rect){operands[1], operands[0], operands[3] + 1, operands[2] + 1}, operands[4]);
}

static void set_text_mode(const struct agi_call *call)
{
    struct agi_state *state = call->state;
    state->is_text_mode = call->parameter;
    state->window.text = nullptr;
    fill_cells(call, AGI_ALL_CELLS, state->is_text_mode ? agi_get_text_attribute(state) : (struct agi_cell){});
}

static void set_cursor(const struct agi_call *call)
{
    call->state->ui.cursor = (uint8_t)get_operand_message(call, 0)[0];
}

static void set_colors(const struct agi_call *call)
{
    call->state->ui.foreground = call->operands[0];
    call->state->ui.background = call->operands[1];
}

static void configure_screen(const struct agi_call *call)
{
    call->state->ui.picture_row = call->operands[0];
    call->state->ui.input_row = call->operands[1];
    call->state->ui.status_row = call->operands[2];
}

static void set_status_line(const struct agi_call *call)
{
    call->state->ui.has_status_line = call->parameter;
    clear_row(call, call->state->ui.status_row);
}

static void set_input_enabled(const struct agi_call *call)
{
    call->state->ui.accepts_input = call->parameter;
    clear_row(call, call->state->ui.input_row);
}

static void store_string(const struct agi_call *call, const char *text)
{
    if (call->operands[0] >= AGI_STRING_COUNT)
        return;
    /* g_strlcpy is avoided because it would scan the entire length of a long message. */
    char *string = call->state->ui.strings[call->operands[0]];
    const size_t length = strnlen(text, AGI_COLUMNS);
    memcpy(string, text, length);
    string[length] = '\0';
}

static void set_string(const struct agi_call *call)
{
    store_string(call, get_operand_message(call, 1));
}

static void word_to_string(const struct agi_call *call)
{
    const struct agi_sentence *sentence = &call->state->sentence;
    store_string(call, call->operands[1] < sentence->count ? sentence->words[call->operands[1]] : "");
}

static void parse_string(const struct agi_call *call)
{
    const uint8_t number = call->operands[0];
    agi_submit_line(call->interpreter, number < AGI_STRING_COUNT ? call->state->ui.strings[number] : "");
}

static void prompt_for_string(const struct agi_call *call)
{
    const uint8_t *operands = call->operands;
    const bool has_position = operands[2] < AGI_ROWS;
    call->state->prompt = (struct agi_prompt){.text = intern_formatted_message(call, 1),
                                              .row = has_position ? operands[2] : call->state->ui.input_row,
                                              .column = has_position ? operands[3] : 0,
                                              .max_length = operands[4],
                                              .target = operands[0]};
    agi_wait_begin(call->interpreter, AGI_WAIT_STRING);
}

static void prompt_for_number(const struct agi_call *call)
{
    call->state->prompt = (struct agi_prompt){.text = intern_formatted_message(call, 0),
                                              .row = call->state->ui.input_row,
                                              .max_length = sizeof "255" - 1,
                                              .target = call->operands[1]};
    agi_wait_begin(call->interpreter, AGI_WAIT_NUMBER);
}

static void echo_line(const struct agi_call *call)
{
    struct agi_state *state = call->state;
    const size_t input_length = strlen(state->line);
    if (state->ui.accepts_input && input_length < strlen(state->last_line))
        g_strlcat(state->line, state->last_line + input_length, sizeof state->line);
}

static void cancel_line(const struct agi_call *call)
{
    call->state->line[0] = '\0';
}

static void set_key(const struct agi_call *call)
{
    struct agi_ui_config *ui = &call->state->ui;
    /* A key with a character code is identified by that code alone; its scan code is ignored. */
    const uint16_t key = call->operands[0] ? call->operands[0] : (uint16_t)(call->operands[1] << 8);
    call->interpreter->instruction_cost += ui->binding_count / 8;
    for (int i = 0; i < ui->binding_count; i++)
        if (ui->bindings[i].key == key)
            return;
    if (ui->binding_count == AGI_MAX_BINDINGS)
        return;
    ui->bindings[ui->binding_count].key = key;
    ui->bindings[ui->binding_count++].controller = call->operands[2];
}

static void add_menu_entry(const struct agi_call *call)
{
    struct agi_ui_config *ui = &call->state->ui;
    const bool is_title = call->parameter;
    if (!ui->is_menu_submitted && ui->menu_count < AGI_MAX_MENU_ENTRIES && (is_title || ui->menu_count > 0))
        ui->menu[ui->menu_count++] = (struct agi_menu_entry){
            .text = get_operand_message(call, 0), .controller = call->operands[1], .is_title = is_title};
}

static void submit_menu(const struct agi_call *call)
{
    call->state->ui.is_menu_submitted = true;
}

static void set_item_disabled(const struct agi_call *call)
{
    struct agi_ui_config *ui = &call->state->ui;
    call->interpreter->instruction_cost += ui->menu_count / 8;
    for (int i = 0; i < ui->menu_count; i++)
        if (!ui->menu[i].is_title && ui->menu[i].controller == call->operands[0])
            ui->menu[i].is_disabled = call->parameter;
}

static void request_menu(const struct agi_call *call)
{
    const struct agi_ui_config *ui = &call->state->ui;
    call->state->is_menu_requested = call->state->flags[F_MENU_ALLOWED] && !ui->is_menu_disabled && ui->menu_count > 0;
}

static void allow_menu(const struct agi_call *call)
{
    call->state->ui.is_menu_disabled = call->operands[0] == 0;
}

const struct agi_opcode AGI_TEXT_OPCODES[] = {
    AGI_OPCODE(101, "print", "m", print_message),
    AGI_OPCODE(102, "print.v", "v", print_message),
    AGI_OPCODE(103, "display", "nnm", display_message),
    AGI_OPCODE(104, "display.v", "vvv", display_message),
    AGI_OPCODE(105, "clear.lines", "nnn", clear_lines),
    AGI_OPCODE_WITH_PARAMETER(106, "text.screen", "", set_text_mode, true),
    AGI_OPCODE_WITH_PARAMETER(107, "graphics", "", set_text_mode, false),
    AGI_OPCODE(108, "set.cursor.char", "m", set_cursor),
    AGI_OPCODE(109, "set.text.attribute", "nn", set_colors),
    AGI_OPCODE(111, "configure.screen", "nnn", configure_screen),
    AGI_OPCODE_WITH_PARAMETER(112, "status.line.on", "", set_status_line, true),
    AGI_OPCODE_WITH_PARAMETER(113, "status.line.off", "", set_status_line, false),
    AGI_OPCODE(114, "set.string", "sm", set_string),
    AGI_OPCODE(115, "get.string", "smnnn", prompt_for_string),
    AGI_OPCODE(116, "word.to.string", "sw", word_to_string),
    AGI_OPCODE(117, "parse", "s", parse_string),
    AGI_OPCODE(118, "get.num", "mV", prompt_for_number),
    AGI_OPCODE_WITH_PARAMETER(119, "prevent.input", "", set_input_enabled, false),
    AGI_OPCODE_WITH_PARAMETER(120, "accept.input", "", set_input_enabled, true),
    AGI_OPCODE(121, "set.key", "nnc", set_key),
    AGI_OPCODE(137, "echo.line", "", echo_line),
    AGI_OPCODE(138, "cancel.line", "", cancel_line),
    AGI_OPCODE_WITH_PARAMETER(151, "print.at", "mnnn", print_message, true),
    AGI_OPCODE_WITH_PARAMETER(152, "print.at.v", "vnnn", print_message, true),
    AGI_OPCODE(154, "clear.text.rect", "nnnnn", clear_rect),
    AGI_OPCODE_WITH_PARAMETER(156, "set.menu", "m", add_menu_entry, true),
    AGI_OPCODE_WITH_PARAMETER(157, "set.menu.item", "mc", add_menu_entry, false),
    AGI_OPCODE(158, "submit.menu", "", submit_menu),
    AGI_OPCODE_WITH_PARAMETER(159, "enable.item", "c", set_item_disabled, false),
    AGI_OPCODE_WITH_PARAMETER(160, "disable.item", "c", set_item_disabled, true),
    AGI_OPCODE(161, "menu.input", "", request_menu),
    AGI_OPCODE(169, "close.window", "", close_window),
    AGI_OPCODE(177, "allow.menu", "n", allow_menu),
    {0},
};
