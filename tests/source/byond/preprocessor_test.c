#include "tests/source/byond/map_fixture.h"

/* Returns the icon_state that `value` evaluates to after `lines`, and checks that there is no
 * warning. */
static const char *evaluate_icon_state(const char *lines, const char *value)
{
    g_autofree char *code = g_strconcat(lines, "\n/obj/a/icon_state = ", value, "\n", nullptr);
    g_autoptr(timeline_type) timeline = test_map_open_tile(code, "/obj/a");
    CHECK_STRING_EQUAL(test_timeline_get_warnings(timeline), "");
    return test_map_format_var(timeline, "a", VAR_ICON_STATE);
}

static bool is_condition_true(const char *lines, const char *condition)
{
    g_autofree char *code =
        g_strconcat(lines, "\n#if ", condition, "\n#define S \"y\"\n#else\n#define S \"n\"\n#endif", nullptr);
    return evaluate_icon_state(code, "S")[0] == 'y';
}

static const char *get_open_error(const char *code)
{
    harness_write_file("game.dme", code, -1);
    const char *map = harness_write_file("m.dmm", "\"a\" = (/obj)\n(1,1,1) = {\"\na\n\"}\n", -1);
    return test_timeline_get_open_error(map, nullptr);
}

TEST(macros_are_expanded_and_rescanned)
{
    static const char *const cases[][3] = {
        {"#define A B\n#define B \"b\"", "A", "b"},
        {"#define A \"1\"\n#undef A\n#define A \"2\"", "A", "2"},
        {"#define A \"no\"", "\"A\"", "A"},
        {"#define J(a, b) a + b", "J(J(\"1\", \"2\"),\n\t(\"3\"))", "123"},
        {"#define J(a, b) \\\r\n\ta + /* so */ \\\r\n\tb // note\r", "J(\"1\", \"2\")", "12"},
        {"#define F() \"f\"", "F ()", "f"},
        {"#define F (\"f\")", "F", "f"},
        {"#define F(x) x\n#define G F", "G(\"g\")", "g"},
        {"#define F(x) x\n#define CALL(f) f", "CALL(F)(\"c\")", "c"},
        {"#define F(x) \"no\"\nvar/const/F = \"f\"", "F + \"g\"", "fg"},
        {"var/const/A = \"a\"\n#define A A + \"b\"\n#define F(x) x", "F(A)", "ab"},
        {"#define F(a, b) a b", "F(\"1\")", "1"},
        {"#define Q(x) #x", "Q(a  \"[b]\")", "a \"[b]\""},
        {"#define Q(x) #x\n#define N 4\n#define R(x) Q(x)", "Q(N) + R(N)", "N4"},
        {"#define P(a, b) a##b\n#define X1 \"p\"", "P(X, 1)", "p"},
        {"#define P(a) a ## _Z\n#define X \"no\"\n#define X_Z \"p\"", "P(X)", "p"},
        {"#define SWITCH(a, b) ##b\n#define B \"b\"", "SWITCH(\"a\", B)", "b"},
        {"#define Q(all...) #all\n#define R(a, rest...) Q(a, ##rest)", "R(1) + R(1,2, 3)", "11,2, 3"},
        {"#define FIRST(a, ...) a", "FIRST(\"1\", 2, 3)", "1"},
        {"#define THRICE(x) \"\" 3###x", "THRICE(+\"a\")", "aaa"},
        {"#define Q(x) #x\n#define R(x) Q(x)", "__FILE__ + R(__LINE__)", "game.dme3"},
        {"#pragma push\n#", "\"a\"", "a"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_STRING_EQUAL(evaluate_icon_state(cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(macro_declared_types_have_origin_at_invocation)
{
    g_autoptr(timeline_type) timeline =
        test_map_open_tile("#define HIGH 7\n#define NOTHING(x)\n"
                           "#define SIDES(path, by) ##path/north {\\\n\tpixel_y = by; layer = HIGH \\\n}\\\n"
                           "##path/south { pixel_y = -by; }\n"
                           "/obj/a/proc/f()\n\treturn\nSIDES(/obj/a, 24)\n"
                           "/obj/a\nNOTHING(1)\n\talpha = 9\n",
                           "/obj/a/north,/obj/a/south");
    CHECK_STRING_EQUAL(test_timeline_get_warnings(timeline), "");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "north", VAR_PIXEL_Y), "24");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "south", VAR_PIXEL_Y), "-24");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "south", VAR_ALPHA), "9");
    CHECK_INT(test_timeline_get_origin(timeline, "north", VAR_LAYER).location.line, 9);
    CHECK_STRING_EQUAL(test_timeline_get_origin(timeline, "north", VAR_LAYER).constant, "HIGH");
}

TEST(origin_records_macro_name)
{
    g_autoptr(timeline_type) timeline =
        test_map_open_tile("#define LOW 2\n#define TABLE_LAYER (LOW + 0.8)\n#define PICK(a, b) b\n"
                           "/obj/a{layer = TABLE_LAYER; alpha = LOW + 1; pixel_x = PICK(1, LOW)}\n"
                           "#undef LOW\n#define LOW 5\n",
                           "/obj/a{pixel_y = LOW}");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_LAYER), "2.8");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_PIXEL_Y), "5");
    CHECK_STRING_EQUAL(test_timeline_get_origin(timeline, "a", VAR_LAYER).constant, "TABLE_LAYER");
    CHECK_STRING_EQUAL(test_timeline_get_origin(timeline, "a", VAR_PIXEL_X).constant, "LOW");
    CHECK(!test_timeline_get_origin(timeline, "a", VAR_ALPHA).constant);
}

TEST(edits_can_use_project_constants)
{
    g_autoptr(timeline_type) timeline =
        test_map_open_tile("#define B_LAYER A_LAYER + 1\nvar/const/A_LAYER = 2\n#define TEXT_LAYER \"a\"\n"
                           "#define F_LAYER(x) 1\n#define GONE_LAYER 9\n#undef GONE_LAYER\n#define A_PLANE 1\n",
                           "/obj");
    struct source *source = timeline_get_source(timeline);
    const struct symbol_resolver *resolver = source->world.vars.constants;
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(struct named_number));
    resolver->list_numbers(resolver->context, "_LAYER", numbers);
    REQUIRE(numbers->len == 2);
    CHECK_STRING_EQUAL(g_array_index(numbers, struct named_number, 1).name, "B_LAYER");
    CHECK_FLOAT(g_array_index(numbers, struct named_number, 1).number, 3);
    CHECK(edits_add(source->edits, &source->world, "obj.layer=GONE_LAYER+B_LAYER", nullptr));
    CHECK(!edits_add(source->edits, &source->world, "obj.layer=F_LAYER", nullptr));
}

TEST(if_conditions_evaluate_constant_expressions)
{
    harness_write_file("Here.dm", "", -1);
    CHECK(is_condition_true("", "DM_VERSION >= 515 && DM_BUILD > 1000"));
    CHECK(is_condition_true("#define A", "defined(A) && !defined B && TRUE"));
    CHECK(is_condition_true("#define F(x) (x * 2)\n#define HAS defined(F)", "F(2) == 4 && HAS"));
    CHECK(is_condition_true("", "fexists(\"here.dm\") && !fexists(\"gone.dm\") && defined(__MAIN__)"));
    CHECK(!is_condition_true("", "UNKNOWN || north"));
    CHECK(!is_condition_true("#define A 1\n#undef A", "defined(A)"));
}

TEST(conditional_selects_one_branch)
{
    CHECK_STRING_EQUAL(evaluate_icon_state("#ifdef X\n#error no\n#if 1\n#define S \"1\"\n#else\n#bad\n#endif\n'\n"
                                           "#elif 0\n#include \"gone.dm\"\n#elif 1\n\t#ifndef X\n\t#define S \"2\"\n"
                                           "\t#endif\n#elif 1/0\n#else\n#define S \"3\"\n#endif",
                                           "S"),
                       "2");
    g_autoptr(timeline_type) timeline =
        test_map_open_tile("/obj/a\n#if 1\n\tlayer = 5\n#else\n\tlayer = 6\n#endif\n\talpha = 7", "/obj/a");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_LAYER), "5");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_ALPHA), "7");
}

TEST(directive_is_allowed_inside_continued_line)
{
    CHECK_STRING_EQUAL(evaluate_icon_state("#define Q(x) \\\n#x", "(Q(a) + \\\n\t#if 0\n\"b\" + \\\n#endif\n\"c\")"),
                       "ac");
}

TEST(define_option_overrides_macros)
{
    static char version[] = "DM_VERSION=400";
    static char flag[] = "ON";
    static char overriding_define[] = "OWN=1";
    g_autoptr(timeline_type) timeline =
        test_map_open("#define OWN 2\n#if DM_VERSION < 500\n/obj/layer = DM_VERSION + ON + OWN\n#endif",
                      "\"a\" = (/obj)\n(1,1,1) = {\"\na\n\"}\n",
                      &(struct source_options){.map.defines = (char *[]){version, flag, overriding_define, nullptr}});
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "obj", VAR_LAYER), "403");
    CHECK_REGEX(test_timeline_get_warnings(timeline), "^game.dme:1:1: warning: OWN is defined here");
}

TEST(invalid_directive_warns)
{
    static const char *const cases[][2] = {
        {"#error don't \"go", "1:1: warning: #error don't \"go$"},
        {"#endif", "1:1: .*no #if is open"},
        {"#else", "1:1: .*no #if is open"},
        {"\n#if 0", "2:1: .*no #endif"},
        {"#if 1 +\n#endif", "1:1: .*treated as false"},
        {"#define", "1:1: .*no name"},
        {"#define F(1", "1:1: .*must be names"},
        {"#define A \"open", "1:1: .*no closing"},
        {"#defin A", "1:1: .*unknown directive"},
        {"#define F(x) x\nF(/obj", "2:1: .*never closed"},
        {"#define F(x) x\nF(/obj, 2)", "2:1: .*more arguments"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        harness_write_file("bad.dm", cases[i][0], -1);
        g_autoptr(timeline_type) timeline = test_map_open_tile("#include \"bad.dm\"\n/obj/a/layer = 5\n", "/obj/a");
        CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_LAYER), "5");
        CHECK_REGEX(test_timeline_get_warnings(timeline), cases[i][1]);
    }
}

/* Returns the error for a chain of `count` macros. M0 is invoked on line `count` + 2. */
static const char *get_macro_chain_error(const char *parameters, const char *body, int count)
{
    g_autoptr(GString) code = g_string_new(nullptr);
    for (int i = 0; i < count; i++) {
        g_autoptr(GString) expanded_body = g_string_new(body);
        g_autofree char *next = g_strdup_printf("M%d", i + 1);
        g_string_replace(expanded_body, "NEXT", next, 0);
        g_string_append_printf(code, "#define M%d%s %s\n", i, parameters, expanded_body->str);
    }
    g_string_append_printf(code, "#define M%d%s\n/obj/layer = M0%s", count, parameters, parameters);
    return get_open_error(code->str);
}

TEST(macro_expansion_limit_reports_error_at_invocation)
{
    CHECK_STRING_EQUAL(get_macro_chain_error("", "NEXT", 255), "");
    CHECK_STRING_EQUAL(get_macro_chain_error("", "NEXT", 256),
                       "game.dme:258:14: the macro M0 nests macros more than 256 deep");
    CHECK_REGEX(get_macro_chain_error("", "NEXT NEXT", 60), "^game.dme:62:14: .*limit of 16 MiB");
    CHECK_REGEX(get_macro_chain_error("(x)", "NEXT(x##x)", 60), "^game.dme:62:14: .*limit of 16 MiB");
    CHECK_REGEX(get_macro_chain_error("(x)", "NEXT(#x #x)", 60), "^game.dme:62:14: .*limit of 16 MiB");
    CHECK_REGEX(get_open_error("#define R(x) 4000000000###x\nR()"), "^game.dme:2:1: .*limit");
}

TEST(include_depth_above_limit_is_rejected)
{
    for (int i = 0; i < 300; i++) {
        g_autofree char *name = g_strdup_printf("%d.dm", i);
        g_autofree char *text = g_strdup_printf("#include \"%d.dm\"", i + 1);
        harness_write_file(name, text, -1);
    }
    CHECK_STRING_EQUAL(get_open_error("#define FIRST \"0.dm\"\n#include FIRST"),
                       "255.dm:1:1: includes nest more than 256 deep");
}

TEST(exponential_string_constant_hits_size_limit)
{
    g_autoptr(GString) code = g_string_new("/obj/icon_state = C60\nvar/const/C0 = \"a\"\n");
    for (int i = 0; i < 60; i++)
        g_string_append_printf(code, "var/const/C%d = C%d + C%d\n", i + 1, i, i);
    g_autoptr(timeline_type) timeline = test_map_open_tile(code->str, "/obj");
    CHECK_REGEX(test_timeline_get_warnings(timeline), "longer than 1 MiB");
}
