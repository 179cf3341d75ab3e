#include "tests/world/world_fixture.h"

#include <string.h>

/* Evaluates a copy of `text` without a NUL terminator, so that a sanitizer detects any read past
 * the end. */
static const char *evaluate_and_format(struct world_fixture *fixture, const char *text)
{
    g_autofree char *copy = g_memdup2(text, MAX(strlen(text), 1));
    struct document_value value;
    if (!expression_evaluate(fixture->arena, copy, strlen(text), (struct source_location){"a.dm", 3, 7},
                             fixture->world.vars.constants, &value, &fixture->error))
        return world_fixture_pop_error(fixture);
    GString *out = g_string_new(value.kind == VALUE_TEXT ? value.text : "");
    if (value.kind != VALUE_TEXT)
        document_value_format(out, &value);
    return world_fixture_store_string(fixture, out);
}

TEST(constant_expressions_evaluate_as_in_dm)
{
    static const char *const cases[][2] = {
        {"1+2*3", "7"},
        {"(1+2)*3", "9"},
        {"7-2-1", "4"},
        {"2*3**2", "18"},
        {"7.9%3", "1"},
        {"-1%%3", "2"},
        {"1<<3|1", "9"},
        {"1<<2<3", "2"},
        {"1<<24", "0"},
        {"~0", "16777215"},
        {"6&3^1", "3"},
        {"!null", "1"},
        {"0||5", "5"},
        {"2&&0", "0"},
        {"0 && 1/0", "0"},
        {"3 || UNKNOWN", "3"},
        {"1 ? 2 : 1/0", "2"},
        {"2--1", "3"},
        {"1>=2?3:4<>4?5:6", "6"},
        {"0x1F", "31"},
        {"1e+006", "1000000"},
        {".5", "0.5"},
        {"1#INF>1e38", "1"},
        {"-1.#INF<0", "1"},
        {"16777217", "16777217"},
        {"16777217+0", "16777216"},
        {"float_plane+2", "-32765"},
        {"NORTH|EAST", "5"},
        {"SINE_EASING|EASE_IN", "65"},
        {"\"a\"+\"b\"+null+(\"c\"+\"d\")", "abcd"},
        {"\"a\"+\"b\"==\"ab\"", "1"},
        {"\"\\improper Tab\\tle\\n\"", "Tab\tle\n"},
        {"\"\\the \\[x\\] \\\"\\u00e9\"", "\\the [x] \"é"},
        {"{\"a \"b\"\nc\"}", "a \"b\"\nc"},
        {"@\"[a]\\n\"", "[a]\\n"},
        {"@{\"\n[\"\n\"}", "[\""},
        {"@(END)a)END", "a)"},
        {"'icons\\a.dmi'", "'icons\\a.dmi'"},
        {"/obj/item{name = \"}\"; a = /b{c=1}}", "/obj/item"},
        {"newlist(/a, /b)", "[/a, /b]"},
        {"list(1,,2,)", "[1, null, 2]"},
        {"list(\"x\", a = 1)", "{\"x\": null, \"a\": 1}"},
        {"rgb(300, 128, -4, 1)", "#ff800001"},
        {"rgb(120, 100, 100, space = COLORSPACE_HSV)", "#00ff00"},
        {"rgb(-120, 100, 75, null, COLORSPACE_HSL)", "#8080ff"},
        {"rgb(hue = 0, sat = 50, val = 100, a = 16)", "#ff808010"},
        {"rgb(h = 0, c = 100, y = 29.9)", "#ff0000"},
        {"matrix(90, MATRIX_ROTATE)", "[0, 1, 0, -1, 0, 0]"},
        {"matrix(2, MATRIX_SCALE)", "[2, 0, 0, 0, 2, 0]"},
        {"matrix(3, 4, MATRIX_TRANSLATE)", "[1, 0, 3, 0, 1, 4]"},
        {"max(1, abs(-3), 2) + sin(30) + round(2.7) + round(7, 5)", "10.5"},
        {"010 + 09 + 010.5", "27.5"},
        {"matrix()", "[1, 0, 0, 0, 1, 0]"},
    };
    g_autoptr(world_fixture) fixture = world_fixture_create();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_STRING_EQUAL(evaluate_and_format(fixture, cases[i][0]), cases[i][1]);
}

TEST(invalid_expression_reports_error_location)
{
    static const char *const cases[] = {"",       "1+",        "(1",  "1 2", "1/0",      "1%0.5",   "\"a[b]\"",
                                        "\"a",    "\"a\\",     "'a",  "@",   "@(",       "\"a\"*2", "rand(1,2)",
                                        "rgb(1)", "matrix(1)", "1?2", "/a{", "new /obj", "0x"};
    g_autoptr(world_fixture) fixture = world_fixture_create();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_REGEX(evaluate_and_format(fixture, cases[i]), "^a.dm:3:7: ");
    CHECK_REGEX(evaluate_and_format(fixture, "MOB_LAYR"), "did you mean 'MOB_LAYER'");
    for (const char *opener = "(-"; *opener; opener++) {
        g_autofree char *deep = g_strnfill(100000, *opener);
        CHECK_REGEX(evaluate_and_format(fixture, deep), "nested too deeply");
    }
}

static bool find_fly_layer(void *, const char *name, struct arena *, struct document_value *value)
{
    *value = (struct document_value){.kind = VALUE_NUMBER, .number = 50};
    return g_str_equal(name, "FLY_LAYER");
}

TEST(symbol_resolver_shadows_builtin_constants)
{
    static const struct symbol_resolver resolver = {.find_symbol = find_fly_layer};
    g_autoptr(world_fixture) fixture = world_fixture_create();
    fixture->world.vars.constants = &resolver;
    CHECK_STRING_EQUAL(evaluate_and_format(fixture, "FLY_LAYER+MOB_LAYER"), "54");
}
