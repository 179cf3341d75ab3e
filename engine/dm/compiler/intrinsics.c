/* The built-in procs that the compiler implements, because they need their syntax or a frame. */
#include "engine/dm/compiler/unit.h"

enum { DEFAULT_WEIGHT = 100 };

/* Returns false to leave `call` to the ordinary built-in of the same name. */
typedef bool intrinsic_compiler(struct unit *unit, const struct dm_node *call, dm_register destination);

struct intrinsic {
    const char *name;
    intrinsic_compiler *compile;
};

static const struct dm_node *get_argument(const struct dm_node *call, uint32_t index)
{
    return dm_node_get_child(call, index + 1);
}

bool unit_is_built_in_call(struct unit *unit, const struct dm_node *call, const char *name)
{
    if (!dm_node_is_call(call, name))
        return false;
    const struct dm_proc *proc = dm_type_find_proc(unit->program, unit->compiler->root, name);
    return (!proc || proc->is_built_in) &&
           (unit->type == unit->compiler->root || !dm_type_find_proc(unit->program, unit->type, name));
}

static bool compile_list(struct unit *unit, const struct dm_node *call, dm_register destination)
{
    unit_compile_list(unit, call, false, destination);
    return true;
}

static bool compile_alist(struct unit *unit, const struct dm_node *call, dm_register destination)
{
    unit_compile_list(unit, call, true, destination);
    return true;
}

static bool compile_newlist(struct unit *unit, const struct dm_node *call, dm_register destination)
{
    const dm_register list = unit_choose_temporary(unit, destination);
    const dm_register item = unit_allocate(unit, 1);
    unit_emit(unit, (struct dm_instruction){DM_CODE_LIST, .a = list});
    for (uint32_t i = 1; i < call->child_count; i++) {
        unit_compile_expression(unit, call->children[i], item);
        unit_compile_construction(unit, call, call->child_count, item);
        unit_emit(unit, (struct dm_instruction){DM_CODE_APPEND, DM_CONSUMES_B, list, .b = item});
    }
    unit_emit_move(unit, destination, list);
    return true;
}

/* Outside a call, arglist() is its list. */
static bool compile_arglist(struct unit *unit, const struct dm_node *call, dm_register destination)
{
    unit_compile_expression(unit, get_argument(call, 0), destination);
    return true;
}

static bool compile_length(struct unit *unit, const struct dm_node *call, dm_register destination)
{
    const struct dm_native_proc *native = dm_find_global_native(unit->vm, call->children[0]->text);
    if (!native || call->child_count != 2)
        return false;
    const dm_register value = unit_compile_operand(unit, get_argument(call, 0), destination);
    unit_emit(unit, (struct dm_instruction){DM_CODE_LENGTH, DM_CONSUMES_B, destination, value, .native = native});
    return true;
}

static const struct dm_type *infer_operand_type(struct unit *unit, const struct dm_node *operand)
{
    while (operand->kind == DM_NODE_INDEX || operand->kind == DM_NODE_ASSIGN)
        operand = operand->children[0];
    return unit_infer_type(unit, operand);
}

/* Returns the constant type that `call` tests for, or null. */
static const struct dm_type *find_tested_type(struct unit *unit, const struct dm_node *call)
{
    if (!get_argument(call, 0))
        return nullptr;
    if (call->child_count == 2 && unit_is_built_in_call(unit, call, unit->words->islist))
        return unit->compiler->list_type;
    if (!unit_is_built_in_call(unit, call, unit->words->istype))
        return nullptr;
    const struct dm_node *path = get_argument(call, 1);
    if (call->child_count == 2 || (path && dm_node_is_name(path, unit->words->implied_type_macro)))
        return infer_operand_type(unit, get_argument(call, 0));
    return path && path->kind == DM_NODE_PATH ? unit_infer_type(unit, path) : nullptr;
}

static bool is_null_test(struct unit *unit, const struct dm_node *call)
{
    return call->child_count == 2 && unit_is_built_in_call(unit, call, unit->words->isnull);
}

bool unit_compile_type_test(struct unit *unit, const struct dm_node *call, bool expected, struct label *label)
{
    const struct dm_type *type = find_tested_type(unit, call);
    if (!type && !is_null_test(unit, call))
        return false;
    const struct dm_instruction test = {
        type ? DM_CODE_JUMP_IF_TYPE : DM_CODE_JUMP_IF_NULL,
        DM_CONSUMES_B | (expected ? 0 : DM_IS_NEGATED),
        .b = unit_compile_operand(unit, get_argument(call, 0), NO_REGISTER),
        .type_index = type ? type->index : 0,
    };
    unit_emit_jump(unit, test, label);
    return true;
}

static bool compile_predicate(struct unit *unit, const struct dm_node *call, dm_register destination)
{
    if (find_tested_type(unit, call) || is_null_test(unit, call))
        unit_compile_boolean(unit, call, destination);
    else if (call->child_count == 2 && call->children[0]->text == unit->words->istype)
        unit_fail(unit, call, "istype() with one argument needs a var that has a type");
    else
        return false;
    return true;
}

static bool compile_astype(struct unit *unit, const struct dm_node *call, dm_register destination)
{
    const struct dm_node *operand = get_argument(call, 0), *path = get_argument(call, 1);
    if (!operand || (path && path->kind != DM_NODE_PATH))
        return false;
    const struct dm_type *type = path ? unit_infer_type(unit, path) : unit->implied_type;
    if (!type && !path)
        type = infer_operand_type(unit, operand);
    if (!type) {
        unit_fail(unit, call, "the type of astype() is undefined");
        return true;
    }
    const dm_register value = unit_choose_temporary(unit, destination);
    struct label end = {};
    unit_compile_expression(unit, operand, value);
    unit_emit_jump(unit, (struct dm_instruction){DM_CODE_JUMP_IF_TYPE, .b = value, .type_index = type->index}, &end);
    unit_emit_load(unit, value, (dm_value){});
    unit_bind_label(unit, &end);
    unit_emit_move(unit, destination, value);
    return true;
}

/* `container` may be null. */
static void emit_locate(struct unit *unit, const struct dm_node *call, const struct dm_node *container,
                        dm_register destination)
{
    const dm_register subject = unit_choose_temporary(unit, destination);
    if (get_argument(call, 0))
        unit_compile_expression(unit, get_argument(call, 0), subject);
    else if (unit->implied_type)
        unit_emit_load(unit, subject, dm_from_pointer(DM_KIND_TYPE, unit->implied_type));
    else
        unit_fail(unit, call, "locate() has no type, and none is implied by an assignment");
    struct dm_instruction instruction = {DM_CODE_LOCATE, DM_CONSUMES_B, destination, .b = subject};
    if (container) {
        instruction.c = unit_compile_operand(unit, container, NO_REGISTER);
        instruction.flags |= DM_CONSUMES_C | DM_HAS_SRC;
    }
    unit_emit(unit, instruction);
}

static bool compile_locate(struct unit *unit, const struct dm_node *call, dm_register destination)
{
    if (call->child_count > 2 || dm_node_is_call(get_argument(call, 0), unit->words->arglist))
        return false;
    emit_locate(unit, call, nullptr, destination);
    return true;
}

static void emit_input(struct unit *unit, const struct dm_node *call, uint16_t as_flags, const struct dm_node *choices,
                       dm_register destination)
{
    const dm_register leading = unit_allocate(unit, 2);
    unit_emit_load(unit, leading, dm_from_number(as_flags));
    unit_compile_expression(unit, choices, (dm_register)(leading + 1));
    unit_compile_global_call(unit, call, intern_string(dm_program_get_pool(unit->program), "_input"), 2, destination);
}

static bool compile_input(struct unit *unit, const struct dm_node *call, dm_register destination)
{
    emit_input(unit, call, 0, nullptr, destination);
    return true;
}

bool unit_compile_suffixed_call(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    const struct dm_node *container = node->kind == DM_NODE_BINARY ? node->children[1] : nullptr;
    const struct dm_node *call = container ? node->children[0] : node;
    if (container && call->flags & DM_FLAG_PARENTHESIZED)
        return false;
    const uint16_t as_flags = call->kind == DM_NODE_AS ? call->as_flags : 0;
    if (call->kind == DM_NODE_AS)
        call = call->children[0];
    if (container && unit_is_built_in_call(unit, call, unit->words->locate) && call->child_count <= 2)
        emit_locate(unit, call, container, destination);
    else if (unit_is_built_in_call(unit, call, unit->words->input))
        emit_input(unit, call, as_flags, container, destination);
    else
        return false;
    return true;
}

static void compile_weight(struct unit *unit, const struct dm_node *choice, dm_register destination)
{
    if (!choice || choice->kind != DM_NODE_WEIGHTED) {
        unit_emit_load(unit, destination, dm_from_number(DEFAULT_WEIGHT));
        return;
    }
    const struct dm_node *weight = choice->children[0];
    unit_compile_expression(unit, dm_node_is_call(weight, unit->words->prob) ? get_argument(weight, 0) : weight,
                            destination);
}

/* Only the chosen value is evaluated. */
static void compile_weighted_pick(struct unit *unit, const struct dm_node *call, dm_register destination)
{
    const uint32_t count = call->child_count - 1;
    const dm_register index = unit_allocate(unit, 1);
    const dm_register weights = unit_allocate(unit, count);
    for (uint32_t i = 0; i < count && !unit->error; i++)
        compile_weight(unit, get_argument(call, i), (dm_register)(weights + i));
    unit_emit(unit, (struct dm_instruction){DM_CODE_PICK_INDEX, 0, index, weights, .c = (dm_register)count});
    struct label end = {};
    for (uint32_t i = 0; i < count; i++) {
        const struct dm_node *choice = get_argument(call, i);
        struct label next = {};
        const struct dm_instruction test = {DM_CODE_COMPARE_NUMBER + DM_OP_NOT_EQUAL, .b = index, .number = (float)i};
        unit_emit_jump(unit, test, &next);
        unit_compile_expression(unit, choice && choice->kind == DM_NODE_WEIGHTED ? choice->children[1] : choice,
                                destination);
        unit_emit_goto(unit, &end);
        unit_bind_label(unit, &next);
    }
    unit_bind_label(unit, &end);
}

static bool compile_pick(struct unit *unit, const struct dm_node *call, dm_register destination)
{
    bool has_weights = false;
    for (uint32_t i = 1; i < call->child_count; i++)
        has_weights |= call->children[i] && call->children[i]->kind == DM_NODE_WEIGHTED;
    if (has_weights) {
        compile_weighted_pick(unit, call, destination);
        return true;
    }
    const dm_register list = unit_choose_temporary(unit, destination);
    if (call->child_count == 2)
        unit_compile_expression(unit, get_argument(call, 0), list);
    else
        unit_compile_list(unit, call, false, list);
    const uint8_t flags = dm_node_is_call(get_argument(call, 0), unit->words->arglist) ? DM_IS_SPREAD : 0;
    unit_emit(unit, (struct dm_instruction){DM_CODE_PICK, flags | DM_CONSUMES_B, destination, .b = list});
    return true;
}

/* Emits `opcode` for the instance var `node`. Returns false if it is not one. */
static bool compile_var_query(struct unit *unit, enum dm_opcode opcode, const struct dm_node *node,
                              dm_register destination)
{
    const bool is_indexed = node->kind == DM_NODE_INDEX;
    const struct dm_node *var = is_indexed ? node->children[0] : node;
    if (var->kind != DM_NODE_NAME && var->kind != DM_NODE_MEMBER)
        return false;
    const struct symbol symbol = unit_resolve(unit, var);
    const bool is_field = symbol.kind == SYMBOL_FIELD || (!symbol.kind && var->kind == DM_NODE_MEMBER);
    if (!is_field || (is_indexed && var->text != unit->words->vars))
        return false;
    struct label on_null = {};
    const dm_register object =
        var->kind == DM_NODE_MEMBER ? unit_compile_receiver(unit, var, destination, &on_null) : DM_REGISTER_SRC;
    const dm_register name = unit_allocate(unit, 1);
    if (is_indexed)
        unit_compile_expression(unit, node->children[1], name);
    else
        unit_emit_load(unit, name, dm_peek_name_string(unit->vm, var->text));
    unit_emit(unit, (struct dm_instruction){opcode, DM_CONSUMES_B | DM_CONSUMES_C, destination, object, .c = name});
    unit_finish_chain(unit, &on_null, destination);
    return true;
}

/* For anything but an instance var, initial() is the current value. */
static bool compile_initial(struct unit *unit, const struct dm_node *call, dm_register destination)
{
    const struct dm_node *operand = get_argument(call, 0);
    if (!operand || !compile_var_query(unit, DM_CODE_INITIAL, operand, destination))
        unit_compile_expression(unit, operand, destination);
    return true;
}

static bool compile_issaved(struct unit *unit, const struct dm_node *call, dm_register destination)
{
    const struct dm_node *operand = get_argument(call, 0);
    if (!operand || !compile_var_query(unit, DM_CODE_IS_SAVED, operand, destination))
        unit_emit_load(unit, destination, dm_from_number(0));
    return true;
}

static bool compile_nameof(struct unit *unit, const struct dm_node *call, dm_register destination)
{
    dm_value name;
    if (unit_evaluate(unit, call, &name))
        unit_emit_load(unit, destination, name);
    else
        unit_fail(unit, call, "the argument of nameof() is not a defined var, proc or type");
    return true;
}

/* Fills each `[]` of a literal format with the next argument. */
static bool compile_text(struct unit *unit, const struct dm_node *call, dm_register destination)
{
    const struct dm_node *format = get_argument(call, 0);
    if (!format || format->kind != DM_NODE_FORMAT)
        return false;
    const dm_register first = unit_allocate(unit, format->child_count);
    for (uint32_t i = 0, next_argument = 1; i < format->child_count && !unit->error; i++) {
        const struct dm_node *value = format->children[i] ? format->children[i] : get_argument(call, next_argument++);
        unit_compile_expression(unit, value, (dm_register)(first + i));
    }
    unit_emit(unit, (struct dm_instruction){DM_CODE_FORMAT, 0, destination, first, (dm_register)format->child_count,
                                            .text = format->text});
    return true;
}

static bool compile_sleep(struct unit *unit, const struct dm_node *call, dm_register destination)
{
    unit_emit_with_operand(unit, DM_CODE_SLEEP, get_argument(call, 0));
    unit_emit_load(unit, destination, (dm_value){});
    return true;
}

static bool compile_crash(struct unit *unit, const struct dm_node *call, dm_register)
{
    unit_emit_with_operand(unit, DM_CODE_CRASH, get_argument(call, 0));
    return true;
}

GHashTable *dm_create_intrinsics(const struct dm_program *program)
{
    static struct intrinsic intrinsics[] = {
        {"CRASH", compile_crash},      {"alist", compile_alist},      {"arglist", compile_arglist},
        {"astype", compile_astype},    {"initial", compile_initial},  {"input", compile_input},
        {"islist", compile_predicate}, {"isnull", compile_predicate}, {"issaved", compile_issaved},
        {"istype", compile_predicate}, {"length", compile_length},    {"list", compile_list},
        {"locate", compile_locate},    {"nameof", compile_nameof},    {"newlist", compile_newlist},
        {"pick", compile_pick},        {"sleep", compile_sleep},      {"text", compile_text},
    };
    GHashTable *table = g_hash_table_new(nullptr, nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(intrinsics); i++) {
        const char *name = intern_string(dm_program_get_pool(program), intrinsics[i].name);
        g_hash_table_insert(table, (void *)(uintptr_t)name, &intrinsics[i]);
    }
    return table;
}

bool unit_compile_intrinsic(struct unit *unit, const struct dm_node *call, dm_register destination)
{
    const char *name = call->children[0]->text;
    const struct intrinsic *intrinsic = g_hash_table_lookup(unit->compiler->intrinsics, name);
    if (!intrinsic || !unit_is_built_in_call(unit, call, name))
        return false;
    const dm_register result = destination == NO_REGISTER ? unit_allocate(unit, 1) : destination;
    if (!intrinsic->compile(unit, call, result))
        return false;
    unit_emit_move(unit, destination, result);
    return true;
}
