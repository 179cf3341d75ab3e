#include "tui/sources/agi/disassembly.h"

#include "engine/source/agi/agi_source.h"
#include "engine/source/agi/code/source_map.h"
#include "tui/commands/command.h"
#include "tui/report/json_encode.h"

#include <string.h>

/* Returns the number in group `index` of `match`, or -1 if the group did not match. */
static int get_matched_number(const GMatchInfo *match, int index)
{
    g_autofree char *digits = g_match_info_fetch(match, index);
    return digits && *digits ? (int)g_ascii_strtoll(digits, nullptr, 10) : -1;
}

bool disassembly_load(struct disassembly *disassembly, const struct world *world, const char *text, GError **error)
{
    const struct agi_interpreter *interpreter = agi_get_interpreter(world);
    g_autoptr(GRegex) pattern =
        g_regex_new("(?:^|, )(?:logic|(picture))?[ .]?(\\d{1,3})(?:, byte (\\d{1,5}))?(?:[,;]|$)",
                    G_REGEX_CASELESS | G_REGEX_RAW, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    if (!interpreter)
        return error_set(error, "this source is not an AGI game");
    if (!g_regex_match(pattern, text, 0, &match) || get_matched_number(match, 2) > UINT8_MAX)
        return error_set(error, "'%s' is not a resource such as logic2, picture2 or 'logic 2, byte 28'", text);
    g_autofree char *picture = g_match_info_fetch(match, 1);
    const uint8_t number = (uint8_t)get_matched_number(match, 2);
    const int offset = get_matched_number(match, 3);
    *disassembly = (struct disassembly){
        .source_map = *picture ? nullptr : interpreter->source_map,
        .instructions = *picture ? agi_disassemble_picture(interpreter, number, error)
                                 : agi_source_map_disassemble(interpreter->source_map, number, error),
        .kind = *picture ? "picture" : "logic",
        .number = number,
        .has_target = offset >= 0};
    for (guint i = 0; disassembly->instructions && i < disassembly->instructions->len; i++)
        if (g_array_index(disassembly->instructions, struct agi_instruction, i).offset <= offset)
            disassembly->target_index = i;
    return disassembly->instructions != nullptr;
}

void disassembly_clear(struct disassembly *disassembly)
{
    g_clear_pointer(&disassembly->instructions, g_array_unref);
}

static const struct agi_instruction *get_instruction(const struct disassembly *disassembly, guint index)
{
    return &g_array_index(disassembly->instructions, struct agi_instruction, index);
}

struct source_location disassembly_get_line(const struct disassembly *disassembly, guint index)
{
    return disassembly->source_map ? agi_source_map_get_line(disassembly->source_map, (uint8_t)disassembly->number,
                                                             get_instruction(disassembly, index)->offset)
                                   : NO_LOCATION;
}

static struct source_location get_mismatch(const struct disassembly *disassembly)
{
    return disassembly->source_map ? agi_source_map_get_mismatch(disassembly->source_map, (uint8_t)disassembly->number)
                                   : NO_LOCATION;
}

void disassembly_append_heading(const struct disassembly *disassembly, struct styled_text *out)
{
    const struct source_location mismatch = get_mismatch(disassembly);
    styled_text_printf(out, TEXT_ROLE_NAME, "%s %d", disassembly->kind, disassembly->number);
    if (mismatch.file)
        styled_text_printf(out, TEXT_ROLE_NOTE, ": its source differs from the bytecode at %s:%u", mismatch.file,
                           mismatch.line);
}

void disassembly_append_instruction(const struct disassembly *disassembly, guint index, struct styled_text *out)
{
    const struct agi_instruction *instruction = get_instruction(disassembly, index);
    const struct source_location line = disassembly_get_line(disassembly, index);
    const bool is_target = disassembly->has_target && index == disassembly->target_index;
    styled_text_printf(out, TEXT_ROLE_DIM, "%c%5d  ", is_target ? '>' : ' ', instruction->offset);
    styled_text_append(out, is_target ? TEXT_ROLE_NAME : TEXT_ROLE_DEFAULT, instruction->text);
    if (line.file)
        styled_text_printf(out, TEXT_ROLE_ORIGIN, "  %s:%u", line.file, line.line);
}

static json_t *encode_location(struct source_location location)
{
    g_autofree char *text = location.file ? g_strdup_printf("%s:%u", location.file, location.line) : nullptr;
    return encode_string(text);
}

static void print_json(struct command_output *output, const struct disassembly *disassembly)
{
    json_t *instructions = json_array();
    for (guint i = 0; i < disassembly->instructions->len; i++)
        json_array_append_new(instructions, json_pack("{s:i,s:o,s:o}", "byte", get_instruction(disassembly, i)->offset,
                                                      "text", encode_string(get_instruction(disassembly, i)->text),
                                                      "origin", encode_location(disassembly_get_line(disassembly, i))));
    output_write_json(output, json_pack("{s:i,s:o,s:o}", disassembly->kind, disassembly->number, "mismatch",
                                        encode_location(get_mismatch(disassembly)), "instructions", instructions));
}

static void print_text(struct command_output *output, const struct disassembly *disassembly)
{
    struct text_document *document = text_document_create(output->charset);
    disassembly_append_heading(disassembly, &text_document_add_line(document, 0)->styled);
    for (guint i = 0; i < disassembly->instructions->len; i++)
        disassembly_append_instruction(disassembly, i, &text_document_add_line(document, 0)->styled);
    output_write_document(output, document);
}

static bool run_disassemble(const struct command_context *context, GError **error)
{
    struct disassembly disassembly;
    if (!disassembly_load(&disassembly, timeline_get_world(context->timeline), context->argument, error))
        return false;
    (command_is_json(context) ? print_json : print_text)(context->output, &disassembly);
    disassembly_clear(&disassembly);
    return true;
}

const struct command DISASSEMBLE_COMMAND = {
    .name = "disassemble",
    .argument = "RESOURCE",
    .summary = "the commands of an AGI logic or picture",
    .details = "RESOURCE is logic2, picture2, or an origin as `why` prints it, whose command is\n"
               "then marked. Names and lines are those of the game's source, if it matches.\n\n"
               "    spritescope disassemble mygame 'logic 2, byte 28'\n",
    .run = run_disassemble,
};
