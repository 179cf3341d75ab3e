#include "tests/dm/fixture.h"

TEST(a_global_regex_continues_from_next)
{
    CHECK_DM_STATEMENTS("var/regex/R = regex(@\"(\\l)(\\d)?\", \"g\")\n"
                        "while(R.Find(\"a1 b\"))\n"
                        "\tworld.log << json_encode(list(R.index, R.next, R.match, R.group))",
                        "[1,3,\"a1\",[\"a\",\"1\"]]\n[4,5,\"b\",[\"b\",null]]");
}

TEST(a_global_regex_that_matches_empty_text_ends)
{
    CHECK_DM_STATEMENTS("var/regex/R = regex(\"x*\", \"g\")\nwhile(R.Find(\"ab\"))\n\tworld.log << R.index", "1\n2\n3");
    CHECK_DM_VALUE("replacetext(\"ab\", regex(\"x*\", \"g\"), \"-\")", "\"-a-b-\"");
}

TEST(negated_classes_do_not_match_a_line_break)
{
    CHECK_DM_VALUE("list(findtext(\"1\\n\", regex(@\"\\D\")), findtext(\"a\\n\", regex(@\"\\W|\\L\")), "
                   "findtext(\"a\\n\", regex(\"a$\")))",
                   "[0,0,0]");
}

TEST(a_set_accepts_what_pcre2_would_reject)
{
    CHECK_DM_VALUE("list(findtext(\" -\", regex(@\"[\\w-.]\")), findtext(\"a:\", regex(@\"[:x:]\")), findtext(\"aé\", "
                   "regex(@\"\\u00e9\")))",
                   "[2,2,2]");
}

TEST(replace_expands_groups_or_calls_a_proc)
{
    CHECK_DM_VALUE("replacetext(\"<ab>\", regex(\"(a)(b)\"), \"$2$1$$$&$`$'\")", "\"<ba$ab<>>\"");
    CHECK_STRING_EQUAL(
        run_dm_statements("/proc/twice(match, digit)\n\treturn text2num(digit) * 2",
                          "var/regex/R = regex(@\"#(\\d)\", \"g\")\nworld.log << R.Replace(\"#1 #4\", /proc/twice)"),
        "2 8");
}

TEST(splittext_includes_the_groups_of_a_regex)
{
    CHECK_DM_VALUE("splittext(\"a, b;c\", regex(\"(,) |;\"))", "[\"a\",\",\",\"b\",null,\"c\"]");
}

TEST(a_subject_may_have_text_macros)
{
    CHECK_DM_VALUE("findtext(\"\\improper hat\", regex(\"hat\")) == findtext(\"\\improper hat\", \"hat\")", "1");
}

TEST(a_lazy_repeated_group_spans_a_megabyte)
{
    CHECK_DM_VALUE("findtext(\"([num2text(0, 1000000, 10)])\", regex(@\"\\(((?:.|\\n)*?)\\)\"))", "1");
}

TEST(regex_quote_escapes_every_operator)
{
    CHECK_DM_VALUE("findtext(@\"x(a+[b]).\", regex(REGEX_QUOTE(@\"(a+[b]).\")))", "2");
}

TEST(an_invalid_pattern_is_a_runtime_error)
{
    CHECK_REGEX(run_dm_statements("", "regex(\"(a\")"), "^error: invalid regular expression \"\\(a\": missing closing");
}
