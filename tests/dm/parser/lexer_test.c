#include "engine/dm/lexer.h"
#include "tests/support/harness.h"

/* Returns the tokens of `text`, joined by |. A line start is >indent, a directive is #, and an
 * error is !line:column. */
static const char *format_tokens(const char *text, void (*read_token)(struct lexer *, struct token *))
{
    g_autoptr(GString) out = g_string_new(nullptr);
    struct lexer lexer = lexer_init(text, "f");
    struct token token;
    for (read_token(&lexer, &token); token.kind != TOKEN_END; read_token(&lexer, &token)) {
        if (out->len > 0)
            g_string_append_c(out, '|');
        if (token.kind == TOKEN_LINE)
            g_string_append_printf(out, ">%u", token.length);
        else if (token.kind == TOKEN_DIRECTIVE)
            g_string_append_c(out, '#');
        else if (token.kind == TOKEN_ERROR)
            g_string_append_printf(out, "!%u:%u", token.location.line, token.location.column);
        else
            g_string_append_len(out, token.text, token.length);
    }
    return g_intern_string(out->str);
}

static void skip_within_lines(struct lexer *lexer, struct token *token)
{
    lexer_skip_fast(lexer, token, SKIP_NO_LINES);
}

static const char *tokenize_text(const char *text)
{
    return format_tokens(text, lexer_next_token);
}

TEST(each_string_literal_form_is_one_token)
{
    static const char *const strings[] = {
        "\"plain // not /* a comment\"",
        "\"a \\\" quote and a backslash \\\\\"",
        "\"[a[\"b[c(\"]\")]\"]] d\"",
        "\"<[f(\"\\[\")]>\"",
        "\"[icon('a]\".dmi')] it's\"",
        "\"[f(1,\n2)]\"",
        "\"[a /* ] \" */]\"",
        "\"one \\\n   line\"",
        "\"one \\\r\n\r\n   line\"",
        "{\"two \" \n } lines [f({\"in\"})]\"}",
        "{\"ends in a quote\"\"}",
        "@\"raw [ \\\"",
        "@/a\"[b/",
        "@{\"raw \" \n [ \\\"}",
        "@(END)any \" \n EN [END",
        "'it\\'s // a file.dmi'",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++) {
        g_autofree char *text = g_strdup_printf("f(%s);", strings[i]);
        g_autofree char *expected = g_strdup_printf(">0|f|(|%s|)|;", strings[i]);
        CHECK_STRING_EQUAL(tokenize_text(text), expected);
        CHECK_STRING_EQUAL(format_tokens(text, skip_within_lines), ">0|(|)|;");
    }
}

TEST(comments_support_nesting_and_line_continuation)
{
    CHECK_STRING_EQUAL(tokenize_text("a /* b /* c */ \" \n */ d"), ">0|a|d");
    CHECK_STRING_EQUAL(tokenize_text("/obj//item\nb"), ">0|/|obj|>0|b");
    CHECK_STRING_EQUAL(tokenize_text("a // b \\\n c\nd"), ">0|a|>0|d");
    CHECK_STRING_EQUAL(tokenize_text("a // b \\\r\n c\r\nd"), ">0|a|>0|d");
    CHECK_STRING_EQUAL(tokenize_text("a \\\n\tb //"), ">0|a|b");
}

TEST(escaped_backslash_does_not_continue_a_comment)
{
    CHECK_STRING_EQUAL(tokenize_text("a //==\\\\\nb"), ">0|a|>0|b");
    CHECK_STRING_EQUAL(tokenize_text("a //==\\\\\r\nb"), ">0|a|>0|b");
}

TEST(blank_and_comment_lines_emit_no_token)
{
    CHECK_STRING_EQUAL(tokenize_text("\n\na\n\t\t\n// b\n\t/* c */\n\t d\n  #if e\n"), ">0|a|>2|d|#|if|e");
    CHECK_STRING_EQUAL(tokenize_text(""), "");
}

TEST(number_token_includes_exponent)
{
    CHECK_STRING_EQUAL(tokenize_text("1e+3+2.5E-1-0x1e+1 1.#INF 1#INF"), ">0|1e+3|+|2.5E-1|-|0x1e|+|1|1.#INF|1#INF");
}

TEST(unterminated_token_reports_error_at_start)
{
    CHECK_STRING_EQUAL(tokenize_text("a \"b\nc"), ">0|a|!1:3|>0|c");
    CHECK_STRING_EQUAL(tokenize_text("a \"[b\nc"), ">0|a|!1:3|>0|c");
    CHECK_STRING_EQUAL(tokenize_text("a 'b\nc"), ">0|a|!1:3|>0|c");
    CHECK_STRING_EQUAL(tokenize_text("a\n /* /* */ b"), ">0|a|!2:2");
    CHECK_STRING_EQUAL(tokenize_text("{\"a\nb\\"), ">0|!1:1");
    CHECK_STRING_EQUAL(tokenize_text("@(X)a"), ">0|!1:1");
    CHECK_STRING_EQUAL(tokenize_text("@"), ">0|!1:1");
}

TEST(columns_count_code_points)
{
    CHECK_STRING_EQUAL(tokenize_text("\"é€\" é 'a"), ">0|\"é€\"|é|!1:8");
}

TEST(string_interpolation_depth_is_limited)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    for (int i = 0; i < 100000; i++)
        g_string_append(text, "\"[");
    g_string_append(text, "\nafter");
    CHECK_STRING_EQUAL(tokenize_text(text->str), ">0|!1:1|>0|after");
}

static void skip_indented_lines(struct lexer *lexer, struct token *token)
{
    lexer_skip_fast(lexer, token, 2);
}

TEST(skip_fast_omits_only_simple_indented_lines)
{
    CHECK_STRING_EQUAL(format_tokens("a\n\t\tb(\"(\");\n\n\t\tc // (\n\td;", skip_indented_lines), ">0|>1|;");
    CHECK_STRING_EQUAL(format_tokens("a\n\t\tb(\n\t\t)\n\t\t#if\n\t\t'", skip_indented_lines),
                       ">0|>2|(|>2|)|#|>2|!5:3");
}

static bool is_structural_token(const struct token *token)
{
    return token->kind <= TOKEN_DIRECTIVE || token->kind == TOKEN_ERROR || token_get_nesting_delta(token) ||
           token_is_symbol(token, ';');
}

/* Advances `full_lexer` to the position of `fast_lexer`, and checks that every token in between may
 * be skipped. */
static void check_skipped_tokens(struct lexer *full_lexer, const struct lexer *fast_lexer,
                                 const struct token *fast_token, uint32_t min_indent)
{
    struct token token;
    bool is_in_skipped_line = false;
    int depth = 0;
    for (lexer_next_token(full_lexer, &token); full_lexer->cursor < fast_lexer->cursor || !is_structural_token(&token);
         lexer_next_token(full_lexer, &token)) {
        REQUIRE(token.kind != TOKEN_DIRECTIVE);
        REQUIRE(token.kind != TOKEN_ERROR);
        if (token.kind == TOKEN_LINE) {
            REQUIRE(depth == 0);
            REQUIRE(token.length >= min_indent);
        }
        is_in_skipped_line |= token.kind == TOKEN_LINE;
        depth += token_get_nesting_delta(&token);
        REQUIRE(depth >= 0);
        REQUIRE((is_in_skipped_line || !is_structural_token(&token)));
    }
    REQUIRE(depth == 0);
    REQUIRE(token.kind == fast_token->kind);
    REQUIRE(full_lexer->cursor == fast_lexer->cursor);
    REQUIRE(full_lexer->line == fast_lexer->line);
}

TEST(skip_fast_matches_full_tokenization)
{
    static const char *const fragments[] = {"\"", "{\"", "\"}", "[",  "]",    "(",    ")",    "{",      "}",  ";",
                                            "'",  "@",   "/*",  "*/", "//",   "/",    "\\",   "\n",     "\t", "a",
                                            "1e", "+",   "#",   " ",  "\r\n", "\n\t", "\n\t", "\n\t\t", "()"};
    static const uint32_t indents[] = {SKIP_NO_LINES, 0, 1, 2};
    g_autoptr(GRand) rng = g_rand_new_with_seed(2);
    for (size_t iteration = 0; iteration < 12000; iteration++) {
        const uint32_t min_indent = indents[iteration % G_N_ELEMENTS(indents)];
        g_autoptr(GString) text = g_string_new(nullptr);
        for (int i = 0; i < 24; i++)
            g_string_append(text, fragments[g_rand_int_range(rng, 0, G_N_ELEMENTS(fragments))]);
        struct lexer fast_lexer = lexer_init(text->str, "f");
        struct lexer full_lexer = fast_lexer;
        struct token fast_token;
        do {
            lexer_skip_fast(&fast_lexer, &fast_token, min_indent);
            check_skipped_tokens(&full_lexer, &fast_lexer, &fast_token, min_indent);
        } while (fast_token.kind != TOKEN_END);
    }
}
