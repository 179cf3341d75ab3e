#include "tests/dm/parser/tree_text.h"

#include "engine/dm/text_macros.h"

struct dm_program *load_code(const char *code, struct dm_load_options options)
{
    g_autoptr(warnings_type) warnings = warnings_create();
    g_autoptr(GError) error = nullptr;
    options.path = harness_write_file("test.dm", code, -1);
    options.warnings = warnings;
    struct dm_program *program = dm_program_load(&options, &error);
    REQUIRE_NO_ERROR(error);
    return program;
}

static void append_text(GString *out, const char *text)
{
    for (; *text; text++) {
        if (*text == DM_TEXT_ESCAPE)
            g_string_append_printf(out, "<%d>", *++text);
        else
            g_string_append_c(out, *text);
    }
}

static void append_head(GString *out, const struct dm_node *node)
{
    static const char *const operators[DM_OP_COUNT] = {"",   "+",   "-",  "*",  "/",  "%",  "%%", "**", "&",
                                                       "|",  "^",   "<<", ">>", "==", "!=", "<",  "<=", ">",
                                                       ">=", "<=>", "~=", "~!", "in", "&&", "||", ":",  "neg",
                                                       "!",  "~",   "++", "--", "&",  "*"};
    static const char *const kinds[] = {
        "null",  "",         "",     "format", "file",   "",    "modified", "",       ".",      "..",   "member",
        "scope", "index",    "call", "new",    "weight", "as",  "",         "",       "=",      "?",    "to",
        "block", "vars",     "var",  "if",     "while",  "do",  "for",      "for-in", "switch", "case", "return",
        "break", "continue", "goto", "label",  "spawn",  "try", "throw",    "del",    "set"};
    static const char *const flags[] = {"", "!safe", "!untyped", "!postfix", "!static", "!const", "!tmp", "!final"};
    g_string_append_printf(out, "%s%s", operators[node->operator], kinds[node->kind]);
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        g_string_append(out, node->flags >> i & 1 ? flags[i] : "");
    if (node->as_flags)
        g_string_append_printf(out, "!as%d", node->as_flags);
    if (node->text)
        append_text(g_string_append(out, *kinds[node->kind] ? ":" : ""), node->text);
}

static void append_tree(GString *out, const struct dm_node *node)
{
    if (!node) {
        g_string_append_c(out, '_');
        return;
    }
    const char *delimiters = node->child_count ? "()" : node->kind == DM_NODE_STRING ? "''" : nullptr;
    if (delimiters)
        g_string_append_c(out, delimiters[0]);
    append_head(out, node);
    for (uint32_t i = 0; i < node->child_count; i++)
        append_tree(g_string_append_c(out, ' '), node->children[i]);
    if (delimiters)
        g_string_append_c(out, delimiters[1]);
}

const char *format_tree(const struct dm_node *node)
{
    g_autoptr(GString) out = g_string_new(nullptr);
    append_tree(out, node);
    return g_intern_string(out->str);
}

const char *format_body(const struct dm_program *program, const char *name)
{
    const struct dm_proc *proc = dm_type_find_proc(program, dm_program_find_type(program, ""),
                                                   intern_string(dm_program_get_pool(program), name));
    REQUIRE(proc);
    g_autoptr(arena_type) arena = arena_create();
    g_autoptr(GError) error = nullptr;
    g_autoptr(GString) out = g_string_new(nullptr);
    const struct dm_node *body = dm_program_parse_body(program, proc, arena, &error);
    for (uint32_t i = 0; body && i < body->child_count; i++)
        append_tree(g_string_append(out, i ? " " : ""), body->children[i]);
    return g_intern_string(body ? out->str : error->message);
}

const char *format_errors(const struct dm_program *program)
{
    g_autoptr(GString) out = g_string_new(nullptr);
    for (const char *const *error = dm_program_get_errors(program); *error; error++)
        g_string_append_printf(out, "%s%s", out->len ? "\n" : "", *error);
    return g_intern_string(out->str);
}
