/* Compiles calls, `new` and list literals. */
#include "engine/dm/compiler/unit.h"

enum { MAX_INLINE_ITEM_COUNT = 32 };

static bool is_pair(const struct dm_node *node)
{
    return node && node->kind == DM_NODE_ASSIGN && node->operator == DM_OP_NONE &&
           !(node->flags & DM_FLAG_PARENTHESIZED);
}

/* Returns the key of `pair` if it is a bare name or literal text, and otherwise null. */
static const char *get_key_name(const struct dm_node *pair)
{
    const struct dm_node *key = pair->children[0];
    const bool is_bare = key->kind == DM_NODE_NAME && !(key->flags & DM_FLAG_PARENTHESIZED);
    return is_bare || key->kind == DM_NODE_STRING ? key->text : nullptr;
}

dm_register unit_compile_sequence(struct unit *unit, const struct dm_node *const *nodes, uint32_t count)
{
    const dm_register first = unit_allocate(unit, count);
    for (uint32_t i = 0; i < count && !unit->error; i++)
        unit_compile_expression(unit, nodes[i], (dm_register)(first + i));
    return first;
}

static void compile_list_item(struct unit *unit, const struct dm_node *item, dm_register list)
{
    const int top = unit->top;
    if (is_pair(item)) {
        const char *name = get_key_name(item);
        const dm_register key = unit_allocate(unit, 1);
        if (name)
            unit_emit_load(unit, key, dm_create_string(unit->vm, name));
        else
            unit_compile_expression(unit, item->children[0], key);
        const dm_register value = unit_compile_operand(unit, item->children[1], NO_REGISTER);
        unit_emit(unit,
                  (struct dm_instruction){DM_CODE_ASSOCIATE, DM_CONSUMES_B | DM_CONSUMES_C, list, key, .c = value});
    } else {
        const dm_register value = unit_compile_operand(unit, item, NO_REGISTER);
        unit_emit(unit, (struct dm_instruction){DM_CODE_APPEND, DM_CONSUMES_B, list, .b = value});
    }
    unit->top = top;
}

void unit_compile_list(struct unit *unit, const struct dm_node *node, bool is_alist, dm_register destination)
{
    const struct dm_node *const *items = node->children + 1;
    const uint32_t count = node->child_count - 1;
    uint32_t inline_count = 0;
    while (!is_alist && inline_count < MIN(count, MAX_INLINE_ITEM_COUNT) && !is_pair(items[inline_count]))
        inline_count++;
    const dm_register list = inline_count == count ? destination : unit_choose_temporary(unit, destination);
    const int top = unit->top;
    const dm_register first = unit_compile_sequence(unit, items, inline_count);
    unit_emit(unit, (struct dm_instruction){DM_CODE_LIST, is_alist ? DM_IS_ALIST : 0, list, first,
                                            .c = (dm_register)inline_count});
    unit->top = top;
    for (uint32_t i = inline_count; i < count; i++)
        compile_list_item(unit, items[i], list);
    unit_emit_move(unit, destination, list);
}

/* Evaluates `arguments` into the registers from `first`, and records their names and origins in `call`,
 * which may have more arguments before them. */
static void compile_argument_values(struct unit *unit, const struct dm_node *const *arguments, uint32_t count,
                                    dm_register first, struct dm_call *call)
{
    const char **names = nullptr;
    const uint32_t offset = call->argument_count - count;
    for (uint32_t i = 0; i < count && !unit->error; i++) {
        const struct dm_node *value = arguments[i];
        if (is_pair(value)) {
            names = names ? names : arena_alloc(unit->arena, call->argument_count * sizeof *names);
            names[offset + i] = get_key_name(value);
            value = value->children[1];
        }
        unit_compile_expression(unit, value, (dm_register)(first + offset + i));
        const struct dm_origin *origin = unit_find_origin(unit, value);
        if (origin && !call->origins)
            call->origins = arena_alloc(unit->arena, call->argument_count * sizeof *call->origins);
        if (origin)
            call->origins[offset + i] = origin;
    }
    call->names = names;
}

/* Evaluates the children of `node` from `first_child` on as the arguments of `instruction`, after
 * the `leading_count` lowest temporaries. */
static void compile_arguments(struct unit *unit, const struct dm_node *node, uint32_t first_child,
                              uint32_t leading_count, struct dm_instruction *instruction)
{
    const struct dm_node *const *arguments = node->children + first_child;
    const uint32_t count = node->child_count - MIN(first_child, node->child_count);
    bool has_computed_name = false;
    for (uint32_t i = 0; i < count; i++)
        has_computed_name |= is_pair(arguments[i]) && !get_key_name(arguments[i]);
    const bool is_arglist = count == 1 && dm_node_is_call(arguments[0], unit->words->arglist);
    const uint32_t value_count = leading_count + (is_arglist || has_computed_name ? 1 : count);
    const dm_register leading = (dm_register)unit->top;
    instruction->b = unit_allocate(unit, value_count);
    instruction->c = (dm_register)value_count;
    for (uint32_t i = 0; i < leading_count; i++)
        unit_emit_move(unit, (dm_register)(instruction->b + i), (dm_register)(leading + i));
    const dm_register list = (dm_register)(instruction->b + leading_count);
    if (is_arglist) {
        const struct dm_node *source = dm_node_get_child(arguments[0], 1);
        instruction->call->is_forwarding = dm_node_is_name(source, unit->words->args);
        unit_compile_expression(unit, source, list);
    } else if (has_computed_name) {
        unit_emit(unit, (struct dm_instruction){DM_CODE_LIST, .a = list});
        for (uint32_t i = 0; i < count; i++)
            compile_list_item(unit, arguments[i], list);
    } else {
        instruction->call->argument_count = (uint16_t)value_count;
        compile_argument_values(unit, arguments, count, instruction->b, instruction->call);
        instruction->flags |= instruction->call->names ? DM_HAS_NAMES : 0;
        return;
    }
    instruction->flags |= DM_IS_SPREAD;
    instruction->call->is_spread = true;
}

static struct dm_instruction begin_call(struct unit *unit, enum dm_opcode opcode, const char *name,
                                        dm_register destination)
{
    struct dm_call *call = arena_alloc(unit->arena, sizeof *call);
    call->name = name;
    const bool is_discarded = destination == NO_REGISTER;
    return (struct dm_instruction){opcode, is_discarded ? DM_IS_DISCARDED : 0, is_discarded ? 0 : destination,
                                   .call = call};
}

static void emit_call(struct unit *unit, const struct dm_node *node, struct dm_instruction instruction)
{
    struct dm_site *outer_site = unit->site;
    unit_begin_site(unit, node)->call = instruction.call;
    unit_emit(unit, instruction);
    unit->site = outer_site;
}

static void compile_method_call(struct unit *unit, const struct dm_node *node, const char *name, dm_register receiver,
                                dm_register destination)
{
    struct dm_instruction instruction = begin_call(unit, DM_CODE_CALL_METHOD, name, destination);
    instruction.call->receiver = receiver;
    if (unit_is_temporary(unit, receiver))
        instruction.flags |= DM_CONSUMES_C;
    compile_arguments(unit, node, 1, 0, &instruction);
    emit_call(unit, node, instruction);
}

/* Built-in code calls the built-in proc, even if the project has declared another with its name. */
static const struct dm_proc *find_global_proc(const struct unit *unit, const char *name)
{
    const struct dm_proc *proc = dm_type_find_proc(unit->program, unit->compiler->root, name);
    if (!proc || proc->is_built_in || !unit->code->is_built_in)
        return proc;
    for (const struct dm_proc *other = unit->compiler->root->procs; other && other->is_built_in; other = other->next)
        if (other->name == name)
            proc = other;
    return proc;
}

void unit_compile_global_call(struct unit *unit, const struct dm_node *node, const char *name, uint32_t leading_count,
                              dm_register destination)
{
    const struct dm_proc *proc = find_global_proc(unit, name);
    const struct dm_native_proc *native = proc ? dm_find_native_proc(unit->vm, proc) : nullptr;
    if (!proc)
        native = dm_find_global_native(unit->vm, name);
    if (!proc && !native) {
        unit_fail(unit, node, "undefined proc \"%s\"", name);
        return;
    }
    struct dm_instruction instruction =
        begin_call(unit, native ? DM_CODE_CALL_NATIVE : DM_CODE_CALL_PROC, name, destination);
    instruction.call->native = native;
    if (!native)
        instruction.call->code = dm_compiler_get_code(unit->compiler, proc);
    compile_arguments(unit, node, 1, leading_count, &instruction);
    emit_call(unit, node, instruction);
}

/* Compiles ..() or .(), which pass on the arguments of the running proc if they have none. */
static void compile_relative_call(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    const struct dm_proc *proc = unit->code->proc;
    if (proc && node->children[0]->kind == DM_NODE_PARENT)
        proc = proc->overridden;
    if (!proc) {
        for (uint32_t i = 1; i < node->child_count; i++)
            if (node->children[i] && !dm_node_is_call(node->children[i], unit->words->arglist))
                unit_compile_effect(unit,
                                    is_pair(node->children[i]) ? node->children[i]->children[1] : node->children[i]);
        unit_emit_load(unit, destination, (dm_value){});
        return;
    }
    const bool is_forwarding = node->child_count == 1;
    struct dm_instruction instruction =
        begin_call(unit, is_forwarding ? DM_CODE_CALL_FORWARD : DM_CODE_CALL_PROC, proc->name, destination);
    instruction.flags |= DM_HAS_SRC;
    instruction.call->code = dm_compiler_get_code(unit->compiler, proc);
    instruction.call->is_forwarding = is_forwarding;
    compile_arguments(unit, node, 1, 0, &instruction);
    emit_call(unit, node, instruction);
}

static void compile_dynamic_call(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    const struct dm_node *selector = node->children[0];
    const bool is_external = dm_node_is_call(selector, unit->words->call_ext);
    if ((!is_external && !dm_node_is_call(selector, unit->words->call)) || selector->child_count < 2 ||
        selector->child_count > 3) {
        unit_fail(unit, node, "this expression cannot be called");
        return;
    }
    struct dm_instruction instruction = begin_call(unit, DM_CODE_CALL_DYNAMIC, nullptr, destination);
    const struct dm_node *const operands[] = {selector->children[1], dm_node_get_child(selector, 2)};
    instruction.call->receiver = unit_compile_sequence(unit, operands, G_N_ELEMENTS(operands));
    instruction.flags |= (operands[1] ? DM_HAS_SRC : 0) | (is_external ? DM_IS_EXTERNAL : 0);
    compile_arguments(unit, node, 1, 0, &instruction);
    emit_call(unit, node, instruction);
}

static bool has_method(const struct unit *unit, const struct dm_type *type, const char *name)
{
    if (dm_type_find_proc(unit->program, type, name))
        return true;
    const bool is_list = dm_type_is_subtype(type, unit->compiler->list_type) || g_str_equal(type->path, "/alist");
    return is_list && dm_find_value_method(unit->vm, dm_from_list(&(struct dm_list){}), name);
}

static void compile_member_call(struct unit *unit, const struct dm_node *node, dm_register destination,
                                struct label *on_null)
{
    const struct dm_node *member = node->children[0];
    if (dm_node_is_name(member->children[0], unit->words->global) || !member->children[0]) {
        unit_compile_global_call(unit, node, member->text, 0, destination);
        return;
    }
    const struct dm_type *type = unit_infer_type(unit, member->children[0]);
    if (member->kind == DM_NODE_SCOPE)
        unit_fail(unit, member, "undefined proc \"%s\"", member->text);
    else if (!type || !has_method(unit, type, member->text))
        unit_check_missing_member(unit, member, "proc");
    compile_method_call(unit, node, member->text, unit_compile_receiver(unit, member, destination, on_null),
                        destination);
}

void unit_compile_call(struct unit *unit, const struct dm_node *node, dm_register destination, struct label *on_null)
{
    const struct dm_node *callee = node->children[0];
    if (callee->kind == DM_NODE_MEMBER || callee->kind == DM_NODE_SCOPE)
        compile_member_call(unit, node, destination, on_null);
    else if (callee->kind == DM_NODE_PARENT || callee->kind == DM_NODE_RESULT)
        compile_relative_call(unit, node, destination);
    else if (callee->kind != DM_NODE_NAME)
        compile_dynamic_call(unit, node, destination);
    else if (unit->type != unit->compiler->root && dm_type_find_proc(unit->program, unit->type, callee->text))
        compile_method_call(unit, node, callee->text, DM_REGISTER_SRC, destination);
    else if (!unit_compile_intrinsic(unit, node, destination))
        unit_compile_global_call(unit, node, callee->text, 0, destination);
}

void unit_compile_construction(struct unit *unit, const struct dm_node *node, uint32_t first_argument,
                               dm_register object)
{
    const int top = unit->top;
    struct dm_instruction instruction = begin_call(unit, DM_CODE_CONSTRUCT, unit->words->New, object);
    compile_arguments(unit, node, first_argument, 0, &instruction);
    unit_emit(unit, (struct dm_instruction){DM_CODE_ALLOCATE, .a = object});
    emit_call(unit, node, instruction);
    unit->top = top;
}

void unit_compile_new(struct unit *unit, const struct dm_node *node, dm_register destination)
{
    const dm_register object = unit_choose_temporary(unit, destination);
    if (dm_node_get_child(node, 0))
        unit_compile_expression(unit, node->children[0], object);
    else if (unit->implied_type)
        unit_emit_load(unit, object, dm_from_pointer(DM_KIND_TYPE, unit->implied_type));
    else
        unit_fail(unit, node, "`new` has no type, and none is implied by an assignment");
    unit_compile_construction(unit, node, 1, object);
    unit_emit_move(unit, destination, object);
}
