#include "tests/dm/fixture.h"

TEST(copytext_counts_bytes_and_copytext_char_counts_characters)
{
    CHECK_DM_VALUE("list(copytext(\"sprite\", 2, -1), copytext(\"sprite\", -3), copytext(\"sprite\", 5, 2))",
                   "[\"prit\",\"ite\",\"\"]");
    CHECK_DM_STATEMENTS(
        "world.log << copytext(\"été!\", 3, 4) + copytext_char(\"été!\", -2) + \"[length_char(\"été\")]\"", "té!3");
}

TEST(findtext_ignores_case_in_any_alphabet)
{
    CHECK_DM_VALUE("list(findtext(\"xÉTÉ\", \"été\"), findtextEx(\"xÉTÉ\", \"été\"), findtext_char(\"ééZ\", \"z\"))",
                   "[2,0,3]");
    CHECK_DM_VALUE("list(findtext(\"a{\", \"\\[\"), findtext(\"abab\", \"b\", 3), findtext(\"abab\", \"ba\", 1, 3))",
                   "[0,4,0]");
}

TEST(findlasttext_searches_backward_from_start)
{
    CHECK_DM_VALUE(
        "list(findlasttext(\"a/b/c\", \"/\"), findlasttext(\"a/b/c\", \"/\", 3), findlasttext(\"a/b\", \"a\", 0, 2))",
        "[4,2,0]");
}

TEST(replacetext_gives_the_replacement_the_case_of_the_match)
{
    CHECK_DM_VALUE("replacetext(\"Hat hat HAT\", \"hat\", \"cap\")", "\"Cap cap CAP\"");
    CHECK_DM_VALUE("replacetextEx(\"Hat hat\", \"hat\", 7)", "\"Hat 7\"");
    CHECK_DM_VALUE("replacetext(\"abc\", \"\", \"-\")", "\"a-b-c\"");
}

TEST(splittext_keeps_empty_items)
{
    CHECK_DM_VALUE("list(splittext(\",a,,b\", \",\"), splittext(\"\", \",\"), splittext(\"ab\", \"\"))",
                   "[[\"\",\"a\",\"\",\"b\"],[],[\"a\",\"b\"]]");
    CHECK_DM_VALUE("jointext(splittext(\"a b c\", \" \", 1, 0, 1), \"|\")", "\"a| |b| |c\"");
}

TEST(span_splice_and_trim_procs_return_the_documented_results)
{
    CHECK_DM_VALUE("list(spantext(\"  x\", \" \"), nonspantext(\"ab,c\", \",;\"), spantext_char(\"ééa\", \"é\"))",
                   "[2,2,2]");
    CHECK_DM_VALUE("list(splicetext(\"layer\", 2, 4, \"ow\"), trimtext(\" \\ta b\\n\"))", "[\"lower\",\"a b\"]");
}

TEST(text_comparison_ignores_text_macros)
{
    CHECK_DM_VALUE("list(cmptext(\"\\improper Hat\", \"hat\"), sorttext(\"a\", \"B\"), sorttextEx(\"a\", \"B\"))",
                   "[1,1,-1]");
    CHECK_DM_VALUE("list(ckey(\"Mr. X_1\"), ckeyEx(\"Mr. X_1\"), uppertext(\"é\") == \"É\")", "[\"mrx1\",\"MrX_1\",1]");
}

TEST(numbers_convert_to_and_from_text_in_any_radix)
{
    CHECK_DM_VALUE("list(num2text(255, 4, 16), num2text(1234567, 8), num2text(-5, 0, 2))",
                   "[\"00ff\",\"1234567\",\"-101\"]");
    CHECK_DM_VALUE("list(text2num(\" -1.5e1px\"), text2num(\"ff\", 16), text2num(\"px\"))", "[-15,255,null]");
    CHECK_DM_STATEMENTS("var/radix = 1\nnum2text(1, 1, radix)", "error: num2text(): the radix 1 is not from 2 to 36");
}

TEST(html_and_url_coding_are_reversible)
{
    CHECK_DM_STATEMENTS("world.log << html_encode(\"<a b='c'>&\")", "&lt;a b=&#39;c&#39;&gt;&amp;");
    CHECK_DM_STATEMENTS("world.log << html_decode(\"&lt;&#233;&#x41;&bad;&amp;lt;\")", "<éA&bad;&lt;");
    CHECK_DM_STATEMENTS("world.log << url_encode(\"a b&é\")", "a+b%26%c3%a9");
    CHECK_DM_STATEMENTS("world.log << url_decode(\"a+b%26%C3%a9%\")", "a b&é%");
}

TEST(md5_hashes_text_and_the_contents_of_a_file)
{
    harness_write_file("a.txt", "abc", -1);
    CHECK_DM_VALUE("list(md5(\"abc\"), md5(file(\"a.txt\")), md5(file(\"b.txt\")))",
                   "[\"900150983cd24fb0d6963f7d28e17f72\",\"900150983cd24fb0d6963f7d28e17f72\",null]");
}

TEST(time2text_uses_a_fixed_date_for_a_time_of_day)
{
    CHECK_DM_VALUE("time2text(36610)", "\"Tue Aug 19 01:01:01 2025\"");
    CHECK_DM_VALUE("time2text(864000 * 31, \"Day, DD Month YY (MM) hh\", -1)", "\"Monday, 31 January 00 (01) 23\"");
}

TEST(a_replacement_that_exceeds_the_memory_limit_stops_the_run)
{
    const char *source = "/proc/main()\n\tvar/text = num2text(0, 60000, 10)\n\treplacetext(text, \"0\", text)\n";
    CHECK_REGEX(run_dm_with_options(source, (struct dm_vm_options){.max_memory = 8 << 20})->fatal_error, "memory");
}
