#include "engine/source/agi/code/disassembler.h"

#include "engine/source/agi/interpreter/agi_condition.h"
#include "engine/source/agi/ops/opcodes.h"
#include "engine/source/agi/resources/agi_picture.h"

#include <string.h>

struct disassembler {
    const struct agi_interpreter *interpreter;
    const struct agi_logic *logic;
    GHashTable *names;
    GString *text;
    GArray *operands;
};

static void clear_instruction(void *data)
{
    struct agi_instruction *instruction = data;
    g_free(instruction->text);
    g_clear_pointer(&instruction->operands, g_array_unref);
}

static GArray *create_instruction_array(void)
{
    GArray *instructions = g_array_new(FALSE, FALSE, sizeof(struct agi_instruction));
    g_array_set_clear_func(instructions, clear_instruction);
    return instructions;
}

static void append_quoted(GString *out, const char *text)
{
    g_autofree char *escaped = g_strescape(text, nullptr);
    g_string_append_printf(out, "\"%s\"", escaped);
}

static void append_operand(const struct disassembler *disassembler, char letter, int number)
{
    const char *text = letter == 'm'   ? disassembler->logic->messages[number]
                       : letter == 'i' ? disassembler->interpreter->items.names[number]
                                       : nullptr;
    g_autofree char *operand = g_strdup_printf("%c%d", letter, number);
    const char *name = disassembler->names ? g_hash_table_lookup(disassembler->names, operand) : nullptr;
    g_array_append_val(disassembler->operands, number);
    if (text)
        append_quoted(disassembler->text, text);
    else if (letter == 'n')
        g_string_append_printf(disassembler->text, "%d", number);
    else
        g_string_append(disassembler->text, name ? name : operand);
}

static void append_call(const struct disassembler *disassembler, const char *name, const char *operand_types,
                        const uint8_t *operands)
{
    g_string_append_printf(disassembler->text, "%s(", name);
    for (size_t i = 0; operand_types[i]; i++) {
        g_string_append(disassembler->text, i > 0 ? ", " : "");
        append_operand(disassembler, g_ascii_tolower(operand_types[i]), operands[i]);
    }
    g_string_append_c(disassembler->text, ')');
}

/* Returns the alphabetically first word of `group`, or null. */
static const char *find_word(GHashTable *dictionary, unsigned group)
{
    const char *first_word = nullptr;
    GHashTableIter words;
    g_hash_table_iter_init(&words, dictionary);
    for (void *word, *value; g_hash_table_iter_next(&words, &word, &value);)
        if (GPOINTER_TO_UINT(value) == group + 1 && (!first_word || strcmp(word, first_word) < 0))
            first_word = word;
    return first_word;
}

static void append_said(const struct disassembler *disassembler, const uint8_t *test)
{
    const int operand = AGI_UNKNOWN_OPERAND;
    g_string_append(disassembler->text, "said(");
    for (size_t i = 0; i < test[1]; i++) {
        const unsigned group = agi_read_u16(test + 2 + 2 * i);
        const char *word = find_word(disassembler->interpreter->dictionary, group);
        g_string_append(disassembler->text, i > 0 ? ", " : "");
        g_array_append_val(disassembler->operands, operand);
        if (word)
            append_quoted(disassembler->text, word);
        else
            g_string_append_printf(disassembler->text, "%u", group);
    }
    g_string_append_c(disassembler->text, ')');
}

/* Appends the tests from `offset`, and returns the offset of the byte that ends them. */
static size_t append_tests(const struct disassembler *disassembler, size_t offset)
{
    const uint8_t *bytes = disassembler->logic->bytes;
    const char *separator = "";
    for (bool in_or_group = false; offset < disassembler->logic->end && agi_is_condition_byte(bytes[offset]);) {
        const uint8_t *test = bytes + offset;
        offset += agi_get_test_length(test);
        if (*test == AGI_TEST_OR && in_or_group) {
            g_string_append_c(disassembler->text, ')');
            in_or_group = false;
            separator = " && ";
            continue;
        }
        g_string_append(disassembler->text, separator);
        in_or_group |= *test == AGI_TEST_OR;
        separator = *test >= AGI_TEST_OR ? "" : in_or_group ? " || " : " && ";
        if (*test >= AGI_TEST_OR)
            g_string_append_c(disassembler->text, *test == AGI_TEST_OR ? '(' : '!');
        else if (*test == AGI_TEST_SAID)
            append_said(disassembler, test);
        else
            append_call(disassembler, AGI_TESTS[*test].name, AGI_TESTS[*test].operand_types, test + 1);
    }
    return offset;
}

/* Appends the instruction at `offset`, and returns the offset of the next one, or SIZE_MAX if this
 * one is invalid. */
static size_t append_instruction(const struct disassembler *disassembler, size_t offset)
{
    const uint8_t *bytes = disassembler->logic->bytes;
    const uint8_t code = bytes[offset++];
    if (code < AGI_OPCODE_COUNT) {
        const struct agi_opcode *opcode = disassembler->interpreter->opcodes[code];
        append_call(disassembler, opcode->name, opcode->operand_types, bytes + offset);
        return offset + strlen(opcode->operand_types);
    }
    if (code == AGI_OPCODE_IF) {
        g_string_append(disassembler->text, "if (");
        offset = append_tests(disassembler, offset);
        g_string_append(disassembler->text, ") else ");
    }
    if (code < AGI_OPCODE_GOTO ||
        (code == AGI_OPCODE_IF && (offset >= disassembler->logic->end || bytes[offset++] != AGI_OPCODE_IF))) {
        g_string_append(disassembler->text, "(invalid instruction)");
        return SIZE_MAX;
    }
    g_string_append_printf(disassembler->text, "goto %d", (uint16_t)(offset + 2 + agi_read_u16(bytes + offset)));
    return offset + 2;
}

GArray *agi_disassemble_logic(const struct agi_interpreter *interpreter, uint8_t number, GHashTable *names,
                              GError **error)
{
    const struct agi_logic *logic = interpreter->logics[number] ? interpreter->logics[number]
                                                                : agi_logic_read(interpreter->resources, number, error);
    if (!logic)
        return nullptr;
    GArray *instructions = create_instruction_array();
    for (size_t offset = AGI_CODE_START; offset < logic->end;) {
        const struct disassembler disassembler = {interpreter, logic, names, g_string_new(nullptr),
                                                  g_array_new(FALSE, FALSE, sizeof(int))};
        struct agi_instruction instruction = {(uint16_t)offset, logic->bytes[offset], nullptr, disassembler.operands};
        offset = append_instruction(&disassembler, offset);
        instruction.text = g_string_free(disassembler.text, FALSE);
        g_array_append_val(instructions, instruction);
    }
    return instructions;
}

GArray *agi_disassemble_picture(const struct agi_interpreter *interpreter, uint8_t number, GError **error)
{
    const struct agi_bytes *picture = agi_get_resource(interpreter->resources, AGI_PICTURE, number, error);
    if (!picture)
        return nullptr;
    if (agi_picture_is_bitmap(picture)) {
        error_set(error, "picture %d is a 256-color bitmap, which has no commands", number);
        return nullptr;
    }
    GArray *instructions = create_instruction_array();
    for (size_t offset = 0; offset < picture->size;) {
        struct agi_instruction instruction = {(uint16_t)offset, picture->data[offset], nullptr, nullptr};
        GString *text = g_string_new(nullptr);
        offset = agi_picture_format_command(picture, offset, text);
        instruction.text = g_string_free(text, FALSE);
        g_array_append_val(instructions, instruction);
    }
    return instructions;
}
