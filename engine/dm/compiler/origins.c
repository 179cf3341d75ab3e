/* Builds each struct dm_origin, from which value_trace.c finds the code that chose a value. */
#include "engine/dm/compiler/unit.h"

enum { MAX_CONSTANT_DEPTH = 3, MAX_ORIGIN_DEPTH = 8 };

static const char *get_constant_name(struct unit *unit, const struct dm_node *node)
{
    if (node->macro_name)
        return node->macro_name;
    if (node->kind != DM_NODE_NAME)
        return nullptr;
    return unit_resolve_name(unit, node->text).kind == SYMBOL_CONSTANT ? node->text : nullptr;
}

/* Returns how many named constants `node` has, or -1 unless it is arithmetic on those and numbers.
 * Appends its text to `out` unless that is null. */
static int describe_constant(struct unit *unit, const struct dm_node *node, int depth, GString *out)
{
    static const char *const symbols[DM_OP_COUNT] = {
        [DM_OP_ADD] = " + ",    [DM_OP_SUBTRACT] = " - ", [DM_OP_MULTIPLY] = " * ",
        [DM_OP_DIVIDE] = " / ", [DM_OP_BIT_OR] = " | ",   [DM_OP_NEGATE] = "-",
    };
    const char *name = get_constant_name(unit, node);
    if (name || node->kind == DM_NODE_NUMBER) {
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        if (out)
            g_string_append(out, name ? name : g_ascii_formatd(number, sizeof number, "%g", node->number));
        return name != nullptr;
    }
    const bool is_binary = node->kind == DM_NODE_BINARY;
    if ((!is_binary && node->kind != DM_NODE_UNARY) || !symbols[node->operator] || depth == MAX_CONSTANT_DEPTH)
        return -1;
    const bool has_parentheses = out && depth > 0 && node->flags & DM_FLAG_PARENTHESIZED;
    if (has_parentheses)
        g_string_append_c(out, '(');
    const int left_count = is_binary ? describe_constant(unit, node->children[0], depth + 1, out) : 0;
    if (out)
        g_string_append(out, symbols[node->operator]);
    const int right_count = describe_constant(unit, node->children[is_binary], depth + 1, out);
    if (has_parentheses)
        g_string_append_c(out, ')');
    return left_count < 0 || right_count < 0 ? -1 : left_count + right_count;
}

/* Returns the text of `node`, allocated in `arena`, if it is arithmetic on named constants; otherwise null. */
static const char *format_constant(struct unit *unit, const struct dm_node *node, struct arena *arena)
{
    const char *name = get_constant_name(unit, node);
    if (name || describe_constant(unit, node, 0, nullptr) <= 0)
        return name;
    g_autoptr(GString) text = g_string_new(nullptr);
    describe_constant(unit, node, 0, text);
    return arena_strndup(arena, text->str, text->len);
}

const char *dm_compiler_describe_initializer(struct dm_compiler *compiler, const struct dm_var *var)
{
    const struct dm_node *value = dm_node_get_child(var->node, 1);
    struct unit unit = unit_create_scope(compiler, var->owner, nullptr);
    return value ? format_constant(&unit, value, compiler->arena) : nullptr;
}

static struct dm_origin *store_origin(struct unit *unit, struct dm_origin origin)
{
    return arena_memdup(unit->arena, &origin, sizeof origin);
}

static const struct dm_origin *create_constant(struct unit *unit, const struct dm_node *node, const char *name)
{
    struct dm_origin origin = {DM_ORIGIN_CONSTANT, .name = name};
    origin.has_value = !node || (node->kind != DM_NODE_CALL && unit_evaluate(unit, node, &origin.value));
    return store_origin(unit, origin);
}

/* `node` is a name or a member. Only the vars of `src`, of a local and of a parameter are followed. */
static const struct dm_origin *find_var_origin(struct unit *unit, const struct dm_node *node)
{
    struct symbol owner = {.kind = SYMBOL_REGISTER, .index = DM_REGISTER_SRC};
    if (node->kind == DM_NODE_MEMBER)
        owner = node->children[0]->kind == DM_NODE_NAME ? unit_resolve(unit, node->children[0]) : (struct symbol){};
    const struct symbol symbol = owner.kind == SYMBOL_REGISTER ? unit_resolve(unit, node) : (struct symbol){};
    if (symbol.kind == SYMBOL_CONSTANT)
        return create_constant(unit, node, node->text);
    if (symbol.kind != SYMBOL_FIELD)
        return symbol.origin;
    return store_origin(unit, (struct dm_origin){DM_ORIGIN_VAR, .index = owner.index,
                                                 .binding = unit_bind_var(unit, node->text, symbol.var)});
}

static const struct dm_origin *find_origin(struct unit *unit, const struct dm_node *node, int depth);

/* A literal has an origin only where its value can select or exclude an alternative. */
static const struct dm_origin *find_alternative(struct unit *unit, const struct dm_node *node, int depth)
{
    const bool is_literal =
        !node || (!node->macro_name && (node->kind <= DM_NODE_STRING || node->kind == DM_NODE_RESOURCE));
    return is_literal ? create_constant(unit, node, nullptr) : find_origin(unit, node, depth);
}

/* The operand that is followed is the first that is not a constant, or else the left one. */
static const struct dm_origin *find_operand(struct unit *unit, const struct dm_node *node, int depth)
{
    const struct dm_origin *left = find_origin(unit, node->children[0], depth);
    const bool is_left_constant = left ? left->kind == DM_ORIGIN_CONSTANT : node->children[0]->kind == DM_NODE_NUMBER;
    const struct dm_origin *right =
        is_left_constant && node->operator != DM_OP_SUBTRACT ? find_origin(unit, node->children[1], depth) : nullptr;
    return right ? right : left;
}

static const struct dm_origin *find_origin(struct unit *unit, const struct dm_node *node, int depth)
{
    if (!node || depth++ == MAX_ORIGIN_DEPTH)
        return nullptr;
    if (!node->macro_name && (node->kind == DM_NODE_NAME || node->kind == DM_NODE_MEMBER))
        return find_var_origin(unit, node);
    const char *name = format_constant(unit, node, unit->arena);
    if (name)
        return create_constant(unit, node, name);
    const enum dm_operator operator =
        node->kind == DM_NODE_UNARY || node->kind == DM_NODE_BINARY ? node->operator : DM_OP_NONE;
    struct dm_origin origin = {};
    if (node->kind == DM_NODE_TERNARY || operator == DM_OP_OR) {
        origin = (struct dm_origin){
            DM_ORIGIN_CHOICE, .source = find_alternative(unit, node->children[node->child_count - 2], depth),
            .alternative = find_alternative(unit, node->children[node->child_count - 1], depth)};
        return origin.source || origin.alternative ? store_origin(unit, origin) : nullptr;
    }
    if (operator == DM_OP_NEGATE)
        origin = (struct dm_origin){DM_ORIGIN_NEGATION, .source = find_origin(unit, node->children[0], depth)};
    else if (operator == DM_OP_ADD || operator == DM_OP_SUBTRACT || operator == DM_OP_BIT_OR)
        origin = (struct dm_origin){DM_ORIGIN_ARITHMETIC, .source = find_operand(unit, node, depth)};
    return origin.source ? store_origin(unit, origin) : nullptr;
}

const struct dm_origin *unit_find_origin(struct unit *unit, const struct dm_node *node)
{
    return find_origin(unit, node, 0);
}

const struct dm_origin *unit_find_assigned_origin(struct unit *unit, const struct dm_node *node)
{
    return find_alternative(unit, node, 0);
}

struct dm_origin *unit_record_assignment(struct unit *unit, dm_register index, const struct dm_node *node)
{
    for (guint i = unit->locals->len; i-- > 0;) {
        struct symbol *local = &g_array_index(unit->locals, struct symbol, i);
        if (local->kind != SYMBOL_REGISTER || local->index != index || !local->origin)
            continue;
        local->origin->is_reassigned = true;
        return local->origin =
                   store_origin(unit, (struct dm_origin){DM_ORIGIN_ASSIGNMENT, .line = node->location.line,
                                                         .name = local->name, .alternative = local->origin});
    }
    return nullptr;
}

bool unit_is_traced_var(const struct unit *unit, const char *name)
{
    static const char *const suffixes[] = {"_layer", "_plane"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(name, suffixes[i]))
            return true;
    const char *const *traced_vars = unit->compiler->traced_vars;
    return traced_vars && g_strv_contains(traced_vars, name);
}
