#include "engine/dm/library/rust_g/toml.h"
#include "tests/dm/fixture.h"

static const char *call_rust_g(const char *function, const char *arguments)
{
    g_autofree char *statement = g_strdup_printf("world.log << call_ext(\"rust_g\", \"%s\")(%s)", function, arguments);
    return run_dm_statements("", statement);
}

static void check_toml(const char *text, const char *expected)
{
    g_autoptr(GError) error = nullptr;
    json_auto_t *table = toml_parse(text, "a.toml", &error);
    char *json = json_dumps(table, JSON_COMPACT);
    CHECK_STRING_EQUAL(error ? error->message : json, expected);
    free(json);
}

TEST(rust_g_is_found_under_each_of_its_file_names)
{
    CHECK_DM_VALUE("list(fexists(\"./librust_g.so\"), fexists(\"rust_g.dll\"), call(\"./librust_g.so\", "
                   "\"json_is_valid\")(\"{\"))",
                   "[1,1,\"false\"]");
}

TEST(rust_g_file_functions_share_the_memory_layer)
{
    CHECK_DM_STATEMENTS("call_ext(\"rust_g\", \"file_write\")(\"a\\nb\", \"data/x\")\n"
                        "call_ext(\"rust_g\", \"log_write\")(\"data/x\", \"c\", \"false\")\n"
                        "world.log << call_ext(\"rust_g\", \"file_get_line_count\")(\"data/x\")\n"
                        "world.log << call_ext(load_ext(\"rust_g\", \"file_seek_line\"))(\"data/x\", \"1\")",
                        "2\nbc");
}

TEST(rust_g_hashes_text)
{
    CHECK_REGEX(call_rust_g("hash_string", "\"sha256\", \"abc\""), "^ba7816bf8f01cfea");
    CHECK_STRING_EQUAL(call_rust_g("hash_string", "\"base64\", \"abc\""), "YWJj");
}

TEST(rust_g_timestamps_follow_the_virtual_clock)
{
    CHECK_REGEX(call_rust_g("formatted_timestamp", "\"%F %T%.3f\", \"2\""), "^2025-08-19 14:00:00\\.\\d{3}$");
    CHECK_DM_STATEMENTS("call_ext(\"rust_g\", \"time_reset\")(\"t\")\nsleep(20)\n"
                        "world.log << call_ext(\"rust_g\", \"time_milliseconds\")(\"t\")",
                        "2000");
}

TEST(a_rust_g_job_has_its_result_once)
{
    CHECK_DM_STATEMENTS("var/id = call_ext(\"rust_g\", \"sql_query_async\")(\"0\", \"SELECT 1\", \"{}\")\n"
                        "for(var/i in 1 to 2)\n\tworld.log << call_ext(\"rust_g\", \"sql_check_query\")(id)",
                        "{\"status\":\"offline\"}\nNO SUCH JOB");
}

TEST(cellular_noise_applies_the_death_limit)
{
    CHECK_STRING_EQUAL(call_rust_g("cnoise_generate", "\"100\", \"1\", \"4\", \"4\", \"4\", \"3\""), "011011110110");
}

TEST(a_perlin_grid_has_both_digits)
{
    CHECK_REGEX(call_rust_g("dbp_generate", "\"7\", \"60\", \"4\", \"8\", \"0\", \"1.1\""), "^(?=.*01)[01]{64}$");
}

TEST(sound_lengths_are_in_deciseconds)
{
    static const char wave[] = "RIFF\0\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x08\0\0\0\x08\0\0\0\1\0\x08\0data\4\0\0\0....";
    char vorbis[96] = "OggS";
    memcpy(vorbis + 28, "\1vorbis", sizeof "\1vorbis");
    vorbis[40] = 10; /* the sample rate */
    memcpy(vorbis + 60, "OggS", sizeof "OggS");
    vorbis[66] = 25; /* the sample count */
    harness_write_file("a.wav", wave, sizeof wave - 1);
    harness_write_file("b.ogg", vorbis, sizeof vorbis);
    CHECK_STRING_EQUAL(call_rust_g("sound_len_list", "json_encode(list(\"a.wav\", \"b.ogg\"))"),
                       "{\"successes\":{\"a.wav\":\"5\",\"b.ogg\":\"25\"},\"errors\":{}}");
}

TEST(toml_file_to_json_wraps_the_content_in_text)
{
    harness_write_file("a.toml", "a = 1\r\n", -1);
    CHECK_STRING_EQUAL(call_rust_g("toml_file_to_json", "\"a.toml\""),
                       "{\"success\":true,\"content\":\"{\\\"a\\\":1}\"}");
}

TEST(toml_has_tables_arrays_and_dotted_keys)
{
    check_toml("a.'b c' = [1_000, 0x10, # note\n -2.5, true,]\n[[t]]\nx = {y = 1}\n[[t]]\n[t.u]\nd = 2020-01-02",
               "{\"a\":{\"b c\":[1000,16,-2.5,true]},\"t\":[{\"x\":{\"y\":1}},{\"u\":{\"d\":\"2020-01-02\"}}]}");
}

TEST(toml_has_four_kinds_of_string)
{
    check_toml("a = \"\\u00e9\\t\"\nb = 'c:\\x'\nc = \"\"\"\nx \\\n  y\"\"\"\"\nd = '''\\n'''\ne = \"\"",
               "{\"a\":\"é\\t\",\"b\":\"c:\\\\x\",\"c\":\"x y\\\"\",\"d\":\"\\\\n\",\"e\":\"\"}");
}

TEST(toml_errors_have_a_location)
{
    check_toml("a = 1\na = 2", "a.toml:2:3: duplicate key");
    check_toml("a = \"b\n", "a.toml:1:7: unterminated string");
    g_autofree char *brackets = g_strnfill(1000, '[');
    g_autofree char *text = g_strconcat("a = ", brackets, nullptr);
    check_toml(text, "a.toml:1:261: the arrays are nested too deeply");
}
