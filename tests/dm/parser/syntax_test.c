#include "tests/dm/parser/tree_text.h"

/* Parses `statements` as the body of a proc, which starts on the line after `definitions`. */
static const char *parse_with_macros(const char *definitions, const char *statements)
{
    g_autoptr(GString) body = g_string_new(statements);
    g_string_replace(body, "\n", "\n\t", 0);
    g_autofree char *code = g_strdup_printf("%s/proc/main()\n\t%s\n", definitions, body->str);
    g_autoptr(dm_program_type) program = load_code(code, (struct dm_load_options){});
    return format_body(program, "main");
}

#define CHECK_TREE(statements, expected) CHECK_STRING_EQUAL(parse_with_macros("", statements), expected)
#define CHECK_EXPANSION(definitions, statements, expected) \
    CHECK_STRING_EQUAL(parse_with_macros(definitions "\n", statements), expected)

TEST(operators_have_the_precedence_of_the_reference)
{
    CHECK_TREE("a = b += -c ** 2 * d", "(= a (+= b (* (** (neg c) 2) d)))");
    CHECK_TREE("a << b < c == d & e", "(& (== (<< a (< b c)) d) e)");
    CHECK_TREE("!a in b || c", "(in (! a) (|| b c))");
    CHECK_TREE("a ||= b %% c <=> d ~! e", "(||= a (~! (<=> (%% b c) d) e))");
    CHECK_TREE("a := *p + &b[i++]", "(:= a (+ (* p) (& (index b (++!postfix i)))))");
    CHECK_TREE("x = a--1", "(= x (+ a 1))");
    CHECK_TREE("x in 1 to 5", "(in x (to 1 5 _))");
}

TEST(a_colon_is_a_member_access_unless_a_conditional_needs_it)
{
    CHECK_TREE("a ? b:c : d", "(? a (member!untyped:c b) d)");
    CHECK_TREE("a?b:c", "(? a b c)");
    CHECK_TREE("a?b?c:d:e", "(? a (? b c d) e)");
    CHECK_TREE("a?b:c?d:e", "(? a b (? c d e))");
    CHECK_TREE("a?f():g():h", "(? a (call f) (member!untyped:h (call g)))");
    CHECK_TREE("a?.5:b?.c?[1]", "(? a .5 (index!safe (member!safe:c b) 1))");
}

TEST(calls_take_named_omitted_and_weighted_arguments)
{
    CHECK_TREE("f(a, , k = x in y,)", "(call f a _ (= k (in x y)))");
    CHECK_TREE("pick(1;a, prob(2)\nb)", "(call pick (weight 1 a) (weight (call prob 2) b))");
    CHECK_TREE("call(a, b)(c)", "(call (call call a b) c)");
    CHECK_TREE("x = locate(/obj) in y", "(= x (in (call locate /obj) y))");
    CHECK_TREE("x = input() as null|num in y", "(= x (in (as!as136 (call input)) y))");
    CHECK_TREE(". = ..()", "(= . (call ..))");
}

TEST(new_takes_a_path_a_modified_type_a_var_or_no_type)
{
    CHECK_TREE("new /obj/a(b).c", "(member:c (new /obj/a b))");
    CHECK_TREE("new /obj{a = 1; b = 2}", "(new (modified /obj (= a 1) (= b 2)))");
    CHECK_TREE("new a.b[1](c)", "(new (index (member:b a) 1) c)");
    CHECK_TREE("x = new(c)", "(= x (new _ c))");
}

TEST(paths_and_scopes_keep_their_search_operators)
{
    CHECK_TREE("f(.proc/a, /mob.proc/b, :c, /obj/)", "(call f .proc/a /mob.proc/b :c /obj)");
    CHECK_TREE("::a = /obj::b", "(= (scope:a _) (scope:b /obj))");
}

TEST(strings_resolve_escapes_and_embedded_expressions)
{
    CHECK_TREE("\"a\\\"\\[\\x41\\t\\\n  b\"", "'a\"[A\tb'");
    CHECK_TREE("\"\\the [a[\"[b]\"]] []\\s\"", "(format:<4> <1> <1><21> (index a (format:<1> b)) _)");
    CHECK_TREE("{\"a \"[b]\"\"}", "(format:a \"<1>\" b)");
    CHECK_TREE("f(@\"[\\n\", @(end)a\"end, 'it\\'s')", "(call f '[\\n' 'a\"' file:it's)");
}

TEST(windows_1252_strings_become_utf8)
{
    CHECK_TREE("f(\"\xe9\xff\", \"é\")", "(call f 'éÿ' 'é')");
}

TEST(var_statements_have_types_sizes_flags_and_blocks)
{
    CHECK_TREE("var/static/obj/a/x = 1, y", "(vars (var!static:x /obj/a 1) (var!static:y /obj/a _))");
    CHECK_TREE("var/grid[2][3]", "(vars (var:grid /list _ 2 3))");
    CHECK_TREE("var\n\tmob\n\t\ta\n\tconst/b = 1", "(vars (var:a /mob _) (var!const:b _ 1))");
    CHECK_TREE("var{a; b as num}", "(vars (var:a _ _) (var!as8:b _ _))");
}

TEST(else_belongs_to_the_if_with_its_indentation)
{
    CHECK_TREE("if(a)\n\tif(b) c\nelse d", "(if a (block (if b (block c) _)) (block d))");
    CHECK_TREE("if(a) if(b) c\nelse d", "(if a (block (if b (block c) _)) (block d))");
    CHECK_TREE("if(a) {b}; else if(c) d; else e", "(if a (block b) (if c (block d) (block e)))");
    CHECK_TREE("if(a)\n{\nb\n}\nc", "(if a (block b) _) c");
}

TEST(for_has_counted_list_range_and_instance_forms)
{
    CHECK_TREE("for(var/i = 1, i < 2, i++) a", "(for (vars (var:i _ 1)) (< i 2) (++!postfix i) (block a))");
    CHECK_TREE("for(;;) a", "(for _ _ _ (block a))");
    CHECK_TREE("for(i = 1 to 5 step 2) a", "(for-in i _ (to 1 5 2) (block a))");
    CHECK_TREE("for(var/x as anything in l) a", "(for-in!as4096 (var!as4096:x _ _) _ l (block a))");
    CHECK_TREE("for(var/k, v in l) a", "(for-in (var:k _ _) (var:v _ _) l (block a))");
    CHECK_TREE("for(var/mob/m) a", "(for-in (var:m /mob _) _ _ (block a))");
    CHECK_TREE("for(a, b; c; d, e) f", "(block a b (for _ c (block d e) (block f)))");
}

TEST(switch_has_values_ranges_and_a_c_form_that_falls_through)
{
    CHECK_TREE("switch(x)\n\tif(1, 2 to 3) a\n\telse b", "(switch x (case (block a) 1 (to 2 3 _)) (case (block b)))");
    CHECK_TREE(
        "switch(x)\n\tcase 1:\n\t\ta\n\tdefault:\n\t\tbreak",
        "(block (switch x (case (block goto:case 1) 1) (case (block goto:case 2))) goto:case 0 (label:case 1 _) a "
        "(label:case 2 _) goto:case 0 (label:case 0 _))");
}

TEST(the_remaining_statements_parse)
{
    CHECK_TREE("outer:\n\tdo continue outer\n\twhile(a)", "(label:outer (block (do a (block continue:outer))))");
    CHECK_TREE("try\n\tthrow a\ncatch(var/e)\n\tdel e", "(try (block (throw a)) (var:e _ _) (block (del e)))");
    CHECK_TREE("spawn(1) sleep 2", "(spawn 1 (block (call sleep 2)))");
    CHECK_TREE("set waitfor = 0; set src in view()", "(set:waitfor 0) (inset:src (call view))");
}

TEST(macros_expand_inside_strings)
{
    CHECK_EXPANSION("#define N 3\n#define SHOW(x) \"[#x]=[x] N\"", "SHOW(N)", "(format:<1>=<1> N 'N' 3)");
    CHECK_TREE("f(__LINE__, \"[__FILE__]\")", "(call f 2 (format:<1> 'test.dm'))");
}

TEST(pasting_joins_names_but_not_keywords)
{
    CHECK_EXPANSION("#define GET(x) return ##x + get_ ## x", "GET(a)", "(return (+ a get_a))");
    CHECK_EXPANSION("#define F(a, rest...) f(a, ##rest)", "F(1, F(2))", "(call f 1 (call f 2))");
    CHECK_EXPANSION("#define TWICE(t) 2###t\n#define TEXT(t) #t", "TEXT(TWICE(hi))", "'hihi'");
}

TEST(a_macro_can_expand_to_a_directive)
{
    CHECK_EXPANSION("#define DEFINE #define\nDEFINE A 1", "A", "1");
}

TEST(a_line_comment_hides_the_end_of_a_block_comment)
{
    CHECK_TREE("/*\n// a */\nb\n*/\nc", "c");
}

TEST(a_syntax_error_names_its_line_and_column)
{
    CHECK_TREE("a\nb = * / c", "test.dm:3:10: a value is missing");
    CHECK_TREE("a b", "test.dm:2:4: expected the end of the statement, not `b`");
    CHECK_TREE("a +\nb", "test.dm:2:4: a value is missing");
    CHECK_TREE("else a", "test.dm:2:2: this `else` has no `if`");
}

static const char *parse_repeated(const char *unit, const char *last, int count)
{
    g_autoptr(GString) statements = g_string_new(nullptr);
    for (int i = 0; i < count; i++)
        g_string_append(statements, unit);
    return parse_with_macros("", g_string_append(statements, last)->str);
}

TEST(nesting_and_chains_past_their_limits_are_located_errors)
{
    static const char *const units[] = {"(", "!",    "f(",           "a ? ",      "a = ",  "if(a) ",
                                        "{", "var{", "locate() in ", "/obj{a = ", "new a["};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        CHECK_REGEX(parse_repeated(units[i], "a", 5000), "^test.dm:2:\\d+: the code is nested too deeply");
    CHECK_REGEX(parse_repeated("a + ", "a", 5000), "^test.dm:2:\\d+: .* limit of 2000");
    CHECK_REGEX(parse_repeated("if(a) b\nelse ", "c", 1000), "^\\(if a ");
}
