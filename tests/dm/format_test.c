/* Operators on mixed operands, text macros, JSON and params. */
#include "tests/dm/fixture.h"

TEST(null_adapts_to_the_other_operand)
{
    CHECK_DM_STATEMENTS("var/x\nworld.log << json_encode(list(x + \"a\", \"a\" + x, x - 2, x | list(1), x < \"a\"))",
                        "[\"a\",\"a\",-2,[1],1]");
}

TEST(an_operator_error_shows_its_operands)
{
    CHECK_DM_STATEMENTS("var/x = 1\nx += \"a\"", "error: type mismatch: 1 + \"a\"");
    CHECK_DM_STATEMENTS("var/x = \"a\"\nx = x < 1", "error: type mismatch: cannot compare \"a\" to 1");
    CHECK_DM_STATEMENTS("var/x = 0\nx = 1 / x", "error: Division by zero");
}

TEST(appending_to_a_string_does_not_change_its_copies)
{
    CHECK_DM_STATEMENTS("var/text = \"\"\nvar/copy\nfor(var/i in 1 to 600)\n\ttext += \"ab\"\n\tif(i == 500)\n"
                        "\t\tcopy = text\nworld.log << length(copy)\nworld.log << (copytext(text, 1, 1001) == copy)",
                        "1000\n1");
}

TEST(numbers_have_six_significant_digits_unless_they_are_whole)
{
    CHECK_DM_VALUE("list(1 / 3, 16777216, 1e10, -0.5)", "[0.333333,16777216,1e+10,-0.5]");
}

TEST(articles_depend_on_the_noun)
{
    CHECK_DM_VALUE("\"\\a [\"egg\"], \\The [\"hat\"], \\the [\"Ann\"], \\a [\"\\improper CPU\"]\"",
                   "\"an egg, The hat, Ann, a CPU\"");
}

TEST(suffix_macros_refer_to_the_previous_expression)
{
    CHECK_DM_VALUE("\"[22]\\th [12]\\th [1] hat\\s [2] hat\\s \\Roman[1994]\"", "\"22nd 12th 1 hat 2 hats MCMXCIV\"");
    CHECK_STRING_EQUAL(run_dm_statements("/datum/person\n\tvar/name = \"Ann\"\n\tvar/gender = FEMALE",
                                         "world.log << \"[new /datum/person] hurt \\himself\""),
                       "Ann hurt herself");
}

TEST(json_encode_escapes_text_and_breaks_cycles)
{
    CHECK_DM_VALUE("\"a\\\"\\n\" + ascii2text(1)", "\"a\\\"\\n\\u0001\"");
    CHECK_DM_STATEMENTS("var/list/L = list(1)\nL += list(L)\nworld.log << json_encode(L)", "[1,null]");
    CHECK_DM_STATEMENTS("world.log << json_encode(list(x = list(1)), JSON_PRETTY_PRINT)",
                        "{\n\t\"x\": [\n\t\t1\n\t]\n}");
}

TEST(json_decode_accepts_the_dialect_unless_it_is_strict)
{
    CHECK_DM_VALUE("json_decode(@#{x: 'a', /* b */ 1: [true, null, -2e1,]}#)", "{\"x\":\"a\",\"1\":[1,null,-20]}");
    CHECK_DM_VALUE("json_decode(@#\"\\ud83d\\ude00\\u00e9\"#)", "\"\U0001F600\u00e9\"");
    CHECK_DM_VALUE("json_decode(\"{x: 1}\", JSON_STRICT)", "error: json_decode: expected a quoted key at byte 2");
}

TEST(json_decode_rejects_truncated_and_deeply_nested_text)
{
    CHECK_DM_VALUE("json_decode(@#[1, \"a#)", "error: json_decode: expected the end of the string at byte 7");
    CHECK_DM_STATEMENTS("var/text = @#[#\nfor(var/i in 1 to 17)\n\ttext += text\njson_decode(text)",
                        "error: json_decode: values are nested more than 200 deep");
}

TEST(params_round_trip)
{
    CHECK_DM_VALUE("list2params(list(\"a b\" = \"1&2\", \"c\"))", "\"a+b=1%262&c\"");
    CHECK_DM_VALUE("params2list(\"a+b=1%262;c;d=1&d=2\")", "{\"a b\":\"1&2\",\"c\":\"\",\"d\":[\"1\",\"2\"]}");
}

TEST(the_log_has_output_that_is_redirected_to_a_file)
{
    CHECK_DM_STATEMENTS("world.log = file(\"out.txt\")\nworld.log << \"one\"\nworld.log = null\n"
                        "world.log << trimtext(file2text(\"out.txt\"))",
                        "one\none");
}

TEST(fps_and_tick_lag_follow_each_other)
{
    CHECK_STRING_EQUAL(run_dm_statements("/world/fps = 20", "world.log << world.tick_lag\nworld.tick_lag = 0.25\n"
                                                            "world.log << world.fps"),
                       "0.5\n40");
}

TEST(tick_usage_counts_from_the_start_of_the_tick)
{
    CHECK_DM_STATEMENTS("sleep(1)\nvar/list/L = new /list(4000000)\nworld.log << (world.tick_usage > 1)\n"
                        "sleep(1)\nworld.log << (world.tick_usage > 1) + L[1]",
                        "1\n0");
}

TEST(a_resource_can_be_beside_the_file_that_names_it)
{
    harness_write_file("parts/note.txt", "", -1);
    harness_write_file("parts/note.dm", "var/note = 'note.txt'\n", -1);
    CHECK_STRING_EQUAL(run_dm_statements("#include \"parts/note.dm\"", "world.log << note"), "parts/note.txt");
}

TEST(the_remainder_of_infinity_is_finite)
{
    CHECK_DM_VALUE("1.#INF % 10", "-8");
}

TEST(rgb_ignores_an_unknown_color_space)
{
    CHECK_DM_VALUE("rgb(16, 32, 48, space = 7)", "\"#102030\"");
}
