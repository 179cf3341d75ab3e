/* The bodies of procs were skipped during loading, so each is read again from its file when it is
 * needed. Its tokens are matched against a few patterns; nothing is compiled. */
#include "engine/source/byond/code/startup_scanner.h"

#include "engine/dm/preprocessor/macro_expansion.h"

/* The depth to which calls are followed from New or Initialize. */
enum { MAX_CALL_DEPTH = 3 };

struct proc_summary {
    GPtrArray *callee_names; /* interned; the procs of src and the global procs that it calls */
    bool has_change;
    bool calls_parent;
};

struct startup_scanner {
    const struct dm_program *program;
    GHashTable *summaries; /* maps a proc to its struct proc_summary */
    GHashTable *results;   /* maps a type to its proc, or to null */
};

static void destroy_summary(void *data)
{
    struct proc_summary *summary = data;
    g_ptr_array_unref(summary->callee_names);
    g_free(summary);
}

struct startup_scanner *startup_scanner_create(const struct dm_program *program)
{
    struct startup_scanner *scanner = g_new(struct startup_scanner, 1);
    *scanner = (struct startup_scanner){program, g_hash_table_new_full(nullptr, nullptr, nullptr, destroy_summary),
                                        g_hash_table_new(nullptr, nullptr)};
    return scanner;
}

void startup_scanner_destroy(struct startup_scanner *scanner)
{
    if (!scanner)
        return;
    g_hash_table_unref(scanner->results);
    g_hash_table_unref(scanner->summaries);
    g_free(scanner);
}

/* Appends the tokens of the first line of `text` and of the lines that are indented under it or inside its brackets. */
static void read_definition(const char *text, GArray *out, struct arena *arena)
{
    struct lexer lexer = lexer_init(text, nullptr);
    struct token token;
    lexer_next_token(&lexer, &token);
    const uint32_t indent = token.length;
    int depth = 0;
    for (lexer_next_token(&lexer, &token); token.kind != TOKEN_END && depth >= 0; lexer_next_token(&lexer, &token)) {
        if (token.kind == TOKEN_LINE && token.length <= indent && depth == 0 && *lexer.cursor != '{')
            break;
        depth += token_get_nesting_delta(&token);
        lexer_append_token(out, &token, arena);
    }
}

static bool is_one_of(const struct token *token, const char *const *names)
{
    while (*names && !token_is_identifier(token, *names))
        names++;
    return *names != nullptr;
}

/* `token` is preceded by another token and followed by two. */
static bool is_appearance_write(const struct token *token)
{
    static const char *const vars[] = {"alpha",     "appearance", "appearance_flags", "blend_mode",    "color",
                                       "dir",       "icon",       "icon_state",       "invisibility",  "layer",
                                       "maptext",   "particles",  "pixel_w",          "pixel_x",       "pixel_y",
                                       "pixel_z",   "plane",      "render_source",    "render_target", "transform",
                                       "vis_flags", nullptr};
    static const char *const lists[] = {"filters", "overlays", "underlays", "vis_contents", nullptr};
    static const char *const list_procs[] = {"Add", "Cut", "Insert", "Remove", nullptr};
    const struct token *next = token + 1;
    if (token_is_symbol(token - 1, '/')) /* the declaration of a local var */
        return false;
    if (token_is_symbol(next, '.'))
        return is_one_of(token, lists) && is_one_of(next + 1, list_procs);
    const bool is_assignment =
        next->symbol == '=' || next->symbol == SYMBOL('+', '+') || next->symbol == SYMBOL('-', '-') ||
        (next->kind == TOKEN_SYMBOL && next->length == 2 && next->text[1] == '=' && strchr("+-*/|&^", next->text[0]));
    return is_assignment && (is_one_of(token, vars) || is_one_of(token, lists));
}

/* Matches `del src`, and the conventions of Space Station 13: qdel(src), and a result named *_QDEL. */
static bool is_deletion(const struct token *token)
{
    if (token->macro_name && g_str_has_suffix(token->macro_name, "_QDEL"))
        return token_is_identifier(token - 1, "return") || token_is_symbol(token - 1, '=');
    const struct token *operand = token + 1 + token_is_symbol(token + 1, '(');
    return (token_is_identifier(token, "del") || token_is_identifier(token, "qdel")) &&
           token_is_identifier(operand, "src") && !token_is_symbol(operand + 1, '.');
}

/* `token` is preceded by two tokens. */
static bool is_call_on_src(const struct token *token)
{
    const struct token *previous = token - 1;
    if (token->kind != TOKEN_IDENTIFIER || !token_is_symbol(token + 1, '('))
        return false;
    if (previous->kind == TOKEN_SYMBOL && strchr(".:", previous->text[previous->length - 1]) &&
        !token->has_leading_space)
        return token_is_identifier(previous - 1, "src");
    return !token_is_symbol(previous, '/');
}

/* The code that every atom runs has calls for the few atoms that need them, such as `if(color) add_color()`.
 * Following those would attach the note to every atom. */
static bool is_run_by_every_atom(const struct dm_proc *proc)
{
    const char *path = proc->owner->path;
    return strcmp(path, "/datum") == 0 || strcmp(path, "/atom") == 0 || strcmp(path, "/atom/movable") == 0;
}

/* Scans the tokens from `token` to a TOKEN_END. Three more tokens are readable at each end. */
static void scan_tokens(const struct startup_scanner *scanner, const struct dm_proc *proc, const struct token *token,
                        struct proc_summary *summary)
{
    const bool skips_conditional_calls =
        is_run_by_every_atom(proc) && (strcmp(proc->name, "New") == 0 || strcmp(proc->name, "Initialize") == 0);
    uint32_t body_indent = UINT32_MAX;
    bool is_conditional = false;
    for (int depth = 0; token->kind != TOKEN_END; token++) {
        depth += token_is_symbol(token, '(') - token_is_symbol(token, ')');
        if (token->kind == TOKEN_LINE && depth == 0) {
            body_indent = MIN(body_indent, token->length);
            is_conditional = token->length > body_indent;
        }
        is_conditional |= token_is_identifier(token, "if") || token_is_identifier(token, "else");
        summary->calls_parent |= token->symbol == SYMBOL('.', '.');
        /* Inside parentheses, `name = value` is an argument. */
        summary->has_change |=
            is_deletion(token) || (depth == 0 && token->kind == TOKEN_IDENTIFIER && is_appearance_write(token));
        if (!is_call_on_src(token) || (is_conditional && skips_conditional_calls))
            continue;
        summary->has_change |= token_is_identifier(token, "animate") || token_is_identifier(token, "flick");
        if (!token_is_identifier(token, proc->name))
            g_ptr_array_add(summary->callee_names,
                            (void *)(uintptr_t)intern_string_len(dm_program_get_pool(scanner->program), token->text,
                                                                 token->length));
    }
}

static const struct proc_summary *get_summary(struct startup_scanner *scanner, const struct dm_proc *proc)
{
    enum { PADDING = 4 };
    struct proc_summary *summary = g_hash_table_lookup(scanner->summaries, proc);
    if (summary)
        return summary;
    summary = g_new(struct proc_summary, 1);
    *summary = (struct proc_summary){.callee_names = g_ptr_array_new()};
    g_hash_table_insert(scanner->summaries, (void *)(uintptr_t)proc, summary);
    g_autofree char *text =
        dm_program_read_from(scanner->program, (struct source_location){proc->location.file, proc->location.line, 1});
    g_autoptr(arena_type) arena = arena_create();
    g_autoptr(warnings_type) ignored_warnings = warnings_create();
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(struct token));
    g_autoptr(GArray) expanded = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(struct token)), PADDING);
    struct macro_expander expander = {.macros = dm_program_get_macros(scanner->program),
                                      .warnings = ignored_warnings,
                                      .arena = arena,
                                      .ignores_undef = true};
    read_definition(text, tokens, arena);
    macro_expand_tokens(&expander, (const struct token *)tokens->data, tokens->len, expanded, nullptr);
    g_array_set_size(expanded, expanded->len + PADDING);
    scan_tokens(scanner, proc, &g_array_index(expanded, struct token, PADDING), summary);
    return summary;
}

/* One search, for the atoms of `type`. */
struct change_search {
    struct startup_scanner *scanner;
    const struct dm_type *type;
    GHashTable *depths; /* maps a name to the minimum call depth at which it was searched, plus 1 */
};

static const struct dm_proc *find_changing_definition(const struct change_search *search, const char *name, int depth);

static bool has_change(const struct change_search *search, const struct proc_summary *summary, int depth)
{
    bool is_found = summary->has_change;
    for (guint i = 0; !is_found && depth < MAX_CALL_DEPTH && i < summary->callee_names->len; i++)
        is_found = find_changing_definition(search, summary->callee_names->pdata[i], depth + 1) != nullptr;
    return is_found;
}

/* Appends the definitions of the interned `name` on `type` and its ancestors, in ..() call order. */
static void list_definitions(const struct dm_program *program, const struct dm_type *type, const char *name,
                             GPtrArray *out)
{
    for (; type; type = type->parent) {
        const gint index = (gint)out->len;
        dm_program_unpack_members(program, type);
        for (const struct dm_proc *proc = type->procs; proc; proc = proc->next) {
            if (proc->name == name)
                g_ptr_array_insert(out, index, (void *)(uintptr_t)proc);
        }
    }
}

static const struct dm_proc *find_changing_definition(const struct change_search *search, const char *name, int depth)
{
    const int searched_depth = GPOINTER_TO_INT(g_hash_table_lookup(search->depths, name));
    if (searched_depth && searched_depth <= depth + 1)
        return nullptr;
    g_hash_table_insert(search->depths, (void *)(uintptr_t)name, GINT_TO_POINTER(depth + 1));
    g_autoptr(GPtrArray) definitions = g_ptr_array_new();
    const struct dm_program *program = search->scanner->program;
    list_definitions(program, search->type, name, definitions);
    if (definitions->len == 0 && depth > 0)
        list_definitions(program, dm_program_find_type(program, ""), name, definitions);
    for (guint i = 0; i < definitions->len; i++) {
        const struct proc_summary *summary = get_summary(search->scanner, definitions->pdata[i]);
        if (has_change(search, summary, depth))
            return definitions->pdata[i];
        if (!summary->calls_parent)
            break;
    }
    return nullptr;
}

const struct dm_proc *startup_scanner_find_change(struct startup_scanner *scanner, const struct dm_type *type)
{
    void *cached = nullptr;
    if (g_hash_table_lookup_extended(scanner->results, type, nullptr, &cached))
        return cached;
    struct intern_pool *pool = dm_program_get_pool(scanner->program);
    g_autoptr(GHashTable) depths = g_hash_table_new(nullptr, nullptr);
    const struct change_search search = {scanner, type, depths};
    const struct dm_proc *proc = find_changing_definition(&search, intern_string(pool, "Initialize"), 0);
    if (!proc)
        proc = find_changing_definition(&search, intern_string(pool, "New"), 0);
    g_hash_table_insert(scanner->results, (void *)(uintptr_t)type, (void *)(uintptr_t)proc);
    return proc;
}
