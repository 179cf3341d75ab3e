#include "engine/dm/const_eval.h"

#include "engine/dm/arithmetic.h"
#include "engine/dm/const_procs.h"
#include "engine/dm/parser/literal.h"
#include "engine/dm/parser/parser.h"

static const char NON_NUMERIC_ERROR[] = "arithmetic needs numbers";

static bool evaluate_node(struct const_evaluator *evaluator, const struct dm_node *node, struct document_value *value);

/* Records `error_message`, and returns true if it is null. */
static bool check_error(struct const_evaluator *evaluator, const char *error_message)
{
    evaluator->error_message = error_message;
    return !error_message;
}

static const char *copy_text(const struct const_evaluator *evaluator, const char *text)
{
    return arena_strndup(evaluator->arena, text, strlen(text));
}

bool const_is_true(const struct document_value *value)
{
    if (const_is_numeric(value))
        return value->number != 0;
    return value->kind != VALUE_TEXT || *value->text;
}

static bool resolve_name(struct const_evaluator *evaluator, const char *name, struct document_value *value)
{
    if (evaluator->resolve_name(evaluator->context, name, evaluator->arena, value))
        return true;
    evaluator->unknown_name = copy_text(evaluator, name);
    return false;
}

static bool evaluate_scope(struct const_evaluator *evaluator, const struct dm_node *node, struct document_value *value)
{
    const struct dm_node *owner = node->children[0];
    if (owner && owner->kind != DM_NODE_PATH && owner->kind != DM_NODE_NAME)
        return check_error(evaluator, "the left operand of :: is not a type");
    g_autofree char *name = g_strconcat(owner ? owner->text : "", "::", node->text, nullptr);
    return resolve_name(evaluator, name, value);
}

/* Evaluates the arguments of `call` into a list. If any has a value, all are keys, and a name is a string. */
static bool evaluate_arguments(struct const_evaluator *evaluator, const struct dm_node *call,
                               struct document_value *list)
{
    const uint32_t count = call->child_count - 1;
    struct document_value *entries = count ? arena_alloc(evaluator->arena, count * sizeof *entries) : nullptr;
    struct document_value *values = nullptr;
    for (uint32_t i = 0; i < count; i++) {
        const struct dm_node *argument = call->children[i + 1];
        const bool has_value = argument && argument->kind == DM_NODE_ASSIGN && !argument->operator;
        const struct dm_node *key = has_value ? argument->children[0] : argument;
        if (has_value && key->kind == DM_NODE_NAME && !(key->flags & DM_FLAG_PARENTHESIZED))
            entries[i] = (struct document_value){.kind = VALUE_TEXT, .text = copy_text(evaluator, key->text)};
        else if (key && !evaluate_node(evaluator, key, &entries[i]))
            return false;
        entries[i].location = evaluator->location;
        if (has_value && !values)
            values = arena_alloc(evaluator->arena, count * sizeof *values);
        if (has_value && !evaluate_node(evaluator, argument->children[1], &values[i]))
            return false;
    }
    *list = values ? (struct document_value){.kind = VALUE_MAP, .count = count, .items = values, .keys = entries}
                   : (struct document_value){.kind = VALUE_LIST, .count = count, .items = entries};
    return true;
}

static bool evaluate_unary(struct const_evaluator *evaluator, const struct dm_node *node, struct document_value *value)
{
    if (node->operator > DM_OP_BIT_NOT)
        return check_error(evaluator, "this operator needs a var");
    if (!evaluate_node(evaluator, node->children[0], value))
        return false;
    if (node->operator != DM_OP_NOT && !const_is_numeric(value))
        return check_error(evaluator, NON_NUMERIC_ERROR);
    if (node->operator == DM_OP_NEGATE) /* a negated literal retains its precision */
        *value = (struct document_value){.kind = VALUE_NUMBER, .number = 0 - value->number};
    else
        *value = const_from_number(dm_compute_unary(
            node->operator, node->operator == DM_OP_NOT ? const_is_true(value) : (float)value->number));
    return true;
}

static bool are_equal(const struct document_value *a, const struct document_value *b)
{
    if (a->kind != b->kind || a->kind == VALUE_LIST || a->kind == VALUE_MAP)
        return false;
    return const_is_numeric(a) ? (float)a->number == (float)b->number : strcmp(a->text, b->text) == 0;
}

/* Consecutive concatenations append to one buffer, since copying for each would take quadratic
 * time. The length is limited because constants that each double the previous one would exhaust
 * memory. */
static const char *concatenate_text(GString **buffer, struct document_value *left, const char *right)
{
    enum { MAX_CONCATENATION_BYTES = 1 << 20 };
    if (!*buffer)
        *buffer = g_string_new(left->text);
    else if (left->text != (*buffer)->str)
        g_string_assign(*buffer, left->text);
    left->text = g_string_append(*buffer, right)->str;
    return (*buffer)->len > MAX_CONCATENATION_BYTES ? "the concatenated string is longer than 1 MiB" : nullptr;
}

/* Replaces `left` with the result. Returns an error message, or null on success. */
static const char *apply_binary(enum dm_operator operator, struct document_value *left,
                                const struct document_value *right, GString **buffer)
{
    const bool is_addition = operator == DM_OP_ADD;
    if (operator == DM_OP_AND || operator == DM_OP_OR || (is_addition && left->kind == VALUE_NULL)) {
        *left = *right;
    } else if (operator == DM_OP_EQUAL || operator == DM_OP_NOT_EQUAL) {
        *left = const_from_number(are_equal(left, right) == (operator == DM_OP_EQUAL));
    } else if (is_addition && left->kind == VALUE_TEXT && right->kind == VALUE_TEXT) {
        return concatenate_text(buffer, left, right->text);
    } else if (operator == DM_OP_IN) {
        return "`in` is evaluated only at run time";
    } else if (const_is_numeric(left) && const_is_numeric(right)) {
        if (dm_is_division_by_zero(operator, (float)right->number))
            return "division by zero";
        *left = const_from_number(dm_compute_binary(operator, (float)left->number, (float)right->number));
    } else if (!is_addition || right->kind != VALUE_NULL) {
        return NON_NUMERIC_ERROR;
    }
    return nullptr;
}

/* A chain of left-associative operators can be too long for recursion. */
static bool evaluate_binary(struct const_evaluator *evaluator, const struct dm_node *node, struct document_value *left)
{
    g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(const struct dm_node *));
    g_autoptr(GString) concatenated = nullptr;
    for (; node->kind == DM_NODE_BINARY; node = node->children[0])
        g_array_append_vals(chain, (const void *)&node, 1);
    if (!evaluate_node(evaluator, node, left))
        return false;
    for (guint i = chain->len; i-- > 0;) {
        node = g_array_index(chain, const struct dm_node *, i);
        if (node->operator == (const_is_true(left) ? DM_OP_OR : DM_OP_AND))
            continue;
        struct document_value right;
        if (!evaluate_node(evaluator, node->children[1], &right) ||
            !check_error(evaluator, apply_binary(node->operator, left, &right, &concatenated)))
            return false;
    }
    if (concatenated && left->text == concatenated->str)
        left->text = copy_text(evaluator, concatenated->str);
    return true;
}

static bool evaluate_literal(const struct const_evaluator *evaluator, const struct dm_node *node,
                             enum document_value_kind kind, struct document_value *value)
{
    *value = (struct document_value){.kind = kind, .text = node->text ? copy_text(evaluator, node->text) : nullptr};
    return kind != VALUE_NUMBER || dm_parse_number(node->text, true, &value->number);
}

static bool evaluate_node(struct const_evaluator *evaluator, const struct dm_node *node, struct document_value *value)
{
    switch (node->kind) {
    case DM_NODE_NULL:
        return evaluate_literal(evaluator, node, VALUE_NULL, value);
    case DM_NODE_NUMBER:
        return evaluate_literal(evaluator, node, VALUE_NUMBER, value);
    case DM_NODE_STRING:
        return evaluate_literal(evaluator, node, VALUE_TEXT, value);
    case DM_NODE_RESOURCE:
        return evaluate_literal(evaluator, node, VALUE_RESOURCE, value);
    case DM_NODE_PATH:
        return node->text[0] == '/' ? evaluate_literal(evaluator, node, VALUE_PATH, value)
                                    : check_error(evaluator, "a type path must start with /");
    case DM_NODE_MODIFIED_TYPE: /* the vars do not affect a value that only names the type */
        return evaluate_node(evaluator, node->children[0], value);
    case DM_NODE_NAME:
        return resolve_name(evaluator, node->text, value);
    case DM_NODE_SCOPE:
        return evaluate_scope(evaluator, node, value);
    case DM_NODE_CALL:
        if (node->children[0]->kind != DM_NODE_NAME)
            return check_error(evaluator, "it calls a proc whose result is not constant");
        return evaluate_arguments(evaluator, node, value) &&
               check_error(evaluator, const_call_proc(evaluator->arena, node->children[0]->text, value));
    case DM_NODE_UNARY:
        return evaluate_unary(evaluator, node, value);
    case DM_NODE_BINARY:
        return evaluate_binary(evaluator, node, value);
    case DM_NODE_TERNARY:
        return evaluate_node(evaluator, node->children[0], value) &&
               evaluate_node(evaluator, node->children[const_is_true(value) ? 1 : 2], value);
    case DM_NODE_FORMAT:
        return check_error(evaluator, "a string with [...] in it is not constant");
    case DM_NODE_NEW:
        return check_error(evaluator, "new creates its object only at run time");
    default:
        return check_error(evaluator, "it has a value only at run time");
    }
}

bool const_eval(struct const_evaluator *evaluator, const char *text, struct document_value *value)
{
    g_autoptr(arena_type) tree_arena = arena_create();
    g_autoptr(GArray) tokens = g_array_sized_new(FALSE, FALSE, sizeof(struct token), 8);
    g_autoptr(GError) error = nullptr;
    lexer_tokenize(tokens, text, NO_LOCATION, tree_arena);
    const struct dm_node *node = parser_parse_expression(
        &(struct parser_input){.tokens = tokens, .arena = tree_arena, .is_constant = true}, &error);
    return node ? evaluate_node(evaluator, node, value) : check_error(evaluator, copy_text(evaluator, error->message));
}

bool const_report_error(const struct const_evaluator *evaluator, const char *text, GError **error)
{
    enum { MAX_QUOTED_BYTES = 60 };
    const size_t length = strlen(text);
    g_autofree char *quoted = g_utf8_make_valid(text, (gssize)MIN(length, MAX_QUOTED_BYTES));
    return error_set_at(error, evaluator->location, "cannot evaluate '%s%s': %s", quoted,
                        length > MAX_QUOTED_BYTES ? "..." : "", evaluator->error_message);
}
