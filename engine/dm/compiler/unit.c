/* The registers, instructions, labels and sites of a unit. */
#include "engine/dm/compiler/unit.h"

enum { MAX_REGISTER_COUNT = 30000, CALL_COST = 6, MAX_BODY_COST = 48 };

struct unit unit_create_scope(struct dm_compiler *compiler, const struct dm_type *type, const struct dm_proc *proc)
{
    return (struct unit){
        .compiler = compiler,
        .vm = compiler->vm,
        .program = compiler->program,
        .words = &compiler->words,
        .type = type,
        .proc = proc,
    };
}

static struct dm_site *begin_site_at(struct unit *unit, struct source_location location)
{
    const struct dm_site site = {.code = unit->code, .location = location};
    return unit->site = arena_memdup(unit->arena, &site, sizeof site);
}

struct dm_site *unit_begin_site(struct unit *unit, const struct dm_node *node)
{
    return begin_site_at(unit, node->location);
}

void unit_begin(struct unit *unit, struct dm_code *code, struct arena *arena, struct source_location location)
{
    unit->code = code;
    unit->arena = arena;
    unit->instructions = g_array_sized_new(false, false, sizeof(struct dm_instruction), 64);
    unit->handlers = g_array_new(false, false, sizeof(struct dm_handler));
    unit->locals = g_array_sized_new(false, false, sizeof(struct symbol), 16);
    unit->sites = g_ptr_array_sized_new(64);
    unit->top = unit->locals_top = DM_REGISTER_RESULT;
    code->register_count = -DM_REGISTER_RESULT;
    code->argument_capacity = -1;
    begin_site_at(unit, location);
    unit_emit(unit, (struct dm_instruction){.opcode = DM_CODE_ENTER});
}

static void replace_with_error(struct unit *unit)
{
    g_array_set_size(unit->instructions, 1);
    g_ptr_array_set_size(unit->sites, 1);
    g_array_set_size(unit->handlers, 0);
    unit->site = unit->sites->pdata[0];
    g_autofree char *message = g_strconcat("compile error: ", unit->error->message, nullptr);
    unit->top = unit->locals_top = DM_REGISTER_RESULT;
    const dm_register text = unit_allocate(unit, 1);
    unit_emit_load(unit, text, dm_create_string(unit->vm, message));
    unit_emit(unit, (struct dm_instruction){.opcode = DM_CODE_CRASH, .b = text});
}

bool unit_finish(struct unit *unit, GError **error)
{
    struct dm_code *code = unit->code;
    if (unit->error)
        replace_with_error(unit);
    code->is_empty = unit->instructions->len == 1;
    unit_emit(unit, (struct dm_instruction){.opcode = DM_CODE_RETURN, .b = DM_REGISTER_RESULT});
    const size_t count = unit->instructions->len;
    code->instructions = arena_memdup(unit->arena, unit->instructions->data, count * sizeof *code->instructions);
    code->sites = arena_memdup(unit->arena, unit->sites->pdata, count * sizeof *code->sites);
    code->handler_count = unit->handlers->len;
    code->handlers = arena_memdup(unit->arena, unit->handlers->data, code->handler_count * sizeof *code->handlers);
    code->cost = CALL_COST + MIN(count, MAX_BODY_COST);
    g_array_unref(unit->instructions);
    g_array_unref(unit->handlers);
    g_array_unref(unit->locals);
    g_ptr_array_unref(unit->sites);
    g_clear_pointer(&unit->goto_labels, g_hash_table_unref);
    if (!unit->error)
        return true;
    g_propagate_error(error, unit->error);
    return false;
}

void unit_fail(struct unit *unit, const struct dm_node *node, const char *format, ...)
{
    if (unit->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error_set_at(&unit->error, node ? node->location : unit->site->location, "%s", message);
}

dm_register unit_allocate(struct unit *unit, uint32_t count)
{
    if ((int64_t)count - unit->top > MAX_REGISTER_COUNT) {
        unit_fail(unit, nullptr, "the proc needs more than %d vars and intermediate values", MAX_REGISTER_COUNT);
        return (dm_register)unit->top;
    }
    unit->top -= (int)count;
    unit->code->register_count = MAX(unit->code->register_count, (uint32_t)-unit->top);
    return (dm_register)unit->top;
}

bool unit_is_temporary(const struct unit *unit, dm_register index)
{
    return index < unit->locals_top && index != NO_REGISTER;
}

dm_register unit_choose_temporary(struct unit *unit, dm_register preferred)
{
    return unit_is_temporary(unit, preferred) ? preferred : unit_allocate(unit, 1);
}

void unit_emit(struct unit *unit, struct dm_instruction instruction)
{
    const bool writes_a = !(instruction.flags & DM_CONSUMES_A);
    if (!unit_is_temporary(unit, instruction.a))
        instruction.flags &= ~DM_CONSUMES_A;
    if (!unit_is_temporary(unit, instruction.b) || (writes_a && instruction.b == instruction.a))
        instruction.flags &= ~DM_CONSUMES_B;
    const bool is_method = instruction.opcode == DM_CODE_CALL_METHOD;
    if (!is_method && (!unit_is_temporary(unit, instruction.c) || (writes_a && instruction.c == instruction.a)))
        instruction.flags &= ~DM_CONSUMES_C;
    g_array_append_val(unit->instructions, instruction);
    g_ptr_array_add(unit->sites, unit->site);
}

void unit_emit_jump(struct unit *unit, struct dm_instruction instruction, struct label *label)
{
    const uint32_t position = unit->instructions->len;
    if (label->position) {
        instruction.jump = (int32_t)label->position - (int32_t)position;
    } else {
        instruction.jump = (int32_t)label->last_jump;
        label->last_jump = position;
    }
    unit_emit(unit, instruction);
}

void unit_emit_goto(struct unit *unit, struct label *label)
{
    unit_emit_jump(unit, (struct dm_instruction){.opcode = DM_CODE_JUMP}, label);
}

void unit_bind_label(struct unit *unit, struct label *label)
{
    label->position = unit->instructions->len;
    for (uint32_t position = label->last_jump; position;) {
        struct dm_instruction *jump = &g_array_index(unit->instructions, struct dm_instruction, position);
        const uint32_t previous = (uint32_t)jump->jump;
        jump->jump = (int32_t)(label->position - position);
        position = previous;
    }
}

void unit_emit_load(struct unit *unit, dm_register destination, dm_value constant)
{
    if (destination != NO_REGISTER)
        unit_emit(unit, (struct dm_instruction){.opcode = DM_CODE_LOAD, .a = destination, .constant = constant});
}

void unit_emit_move(struct unit *unit, dm_register destination, dm_register source)
{
    if (destination == source)
        return;
    if (destination != NO_REGISTER)
        unit_emit(unit, (struct dm_instruction){DM_CODE_MOVE, DM_CONSUMES_B, .a = destination, .b = source});
    else if (unit_is_temporary(unit, source))
        unit_emit_load(unit, source, (dm_value){});
}

void unit_emit_copy(struct unit *unit, dm_register destination, dm_register source)
{
    if (destination != source && destination != NO_REGISTER)
        unit_emit(unit, (struct dm_instruction){.opcode = DM_CODE_MOVE, .a = destination, .b = source});
}
