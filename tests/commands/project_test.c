#include "tests/commands/program.h"
#include "tests/support/test_png.h"

#include <jansson.h>
#include <string.h>
#include <zlib.h>

static void write_project(const char *atoms)
{
    g_autofree char *map = g_strdup_printf("\"a\" = (%s)\n(1,1,1) = {\"\na\n\"}\n", atoms);
    test_png_write_dmi("art/a.dmi", 32, (uint32_t[]){0xff0000ff}, 1, "state = \"ok\"\n");
    harness_write_file("game.dme",
                       "#define FILE_DIR \"art\"\n#ifndef TABLE_LAYER\n#define TABLE_LAYER 2.8\n#endif\n"
                       "/obj/a\n\ticon = 'a.dmi'\n\ticon_state = \"ok\"\n\tlayer = TABLE_LAYER\n"
                       "\ticon_w = 4\n\tnewer_than_us = 1\n/obj/a/stale/icon_state = \"okay\"\n/datum/d\n",
                       -1);
    harness_write_file("m.dmm", map, -1);
}

TEST(types_lists_every_atom_type_with_vars)
{
    write_project("/obj/a");
    struct process_result result = program_run("types game.dme");
    CHECK_STRING_EQUAL(result.err, "");
    CHECK_REGEX(result.out, "\n/obj/a/stale  icon='a.dmi'  icon_state=\"okay\"  layer=2.8\n/turf\n$");
    result = program_run("types . --json -D TABLE_LAYER=9");
    CHECK_REGEX(result.out, "\"/obj/a\": \\{\"name\": \"a\", \"icon\": \"a.dmi\", [^}]*\"layer\": 9, "
                            "\"plane\": 0, \"color\": null");
    CHECK(!strstr(result.out, "/datum"));
    CHECK_INT(program_run("types gone.dme").status, 2);
    CHECK_REGEX(program_run("types game.dme -D 1").err, "-D 1: it has no name");
}

TEST(show_opens_project_and_reports_constant_names)
{
    write_project("/obj/a{color = \"#11223380\"}");
    const struct process_result result = program_run("show game.dme --map m a");
    CHECK_STRING_EQUAL(result.err, "");
    CHECK_REGEX(result.out, "layer +2.8 +TABLE_LAYER, game.dme:8, by /obj/a");
    CHECK_REGEX(result.out, "alpha +128 ");
}

TEST(missing_state_reports_icon_and_origin)
{
    write_project("/obj/a/stale,/obj/gone");
    const struct process_result result = program_run("why m.dmm stale | tr -s ' \n' ' '");
    CHECK_REGEX(result.out, "okay.*game.dme:11");
    CHECK_REGEX(result.out, "a\\.dmi");
    CHECK_REGEX(result.out, "--run runs its code");
    CHECK_REGEX(result.err, "^m.dmm:1:21: warning: the project has no type /obj/gone[^\n]*\n$");
}

TEST(missing_quote_in_map_reports_error_location)
{
    write_project("/obj/a{name = door\"}");
    const struct process_result result = program_run("list m.dmm");
    CHECK_INT(result.status, 2);
    CHECK_REGEX(result.err, "^m.dmm:1:26: ");
}

static size_t read_gzip(void *buffer, size_t size, void *file)
{
    return (size_t)gzread(file, buffer, (unsigned)size);
}

static bool json_values_equal(const json_t *a, const json_t *b)
{
    return json_is_number(a) && json_is_number(b) ? (float)json_number_value(a) == (float)json_number_value(b)
                                                  : json_equal(a, b);
}

static size_t count_differences(json_t *expected_vars, const json_t *vars)
{
    size_t count = 0;
    for (void *iterator = json_object_iter(expected_vars); iterator;
         iterator = json_object_iter_next(expected_vars, iterator))
        count +=
            !json_values_equal(json_object_iter_value(iterator), json_object_get(vars, json_object_iter_key(iterator)));
    return count;
}

/* Requires a complete KeplerStation checkout in the test data. */
TEST(kepler_types_match_reference_values)
{
    const char *directory = harness_get_data_path("KeplerStation");
    if (!directory)
        return;
    g_autofree char *project = g_shell_quote(directory);
    g_autofree char *arguments = g_strconcat("types --json ", project, nullptr);
    gzFile file = gzopen(harness_get_data_path("kepler/expected/types.json.gz"), "rb");
    REQUIRE(file);
    json_t *expected = json_load_callback(read_gzip, file, 0, nullptr);
    json_t *actual = json_loads(program_run(arguments).out, 0, nullptr);
    json_t *expected_types = json_object_get(expected, "types");
    size_t value_count = 0;
    size_t difference_count = 0;
    for (void *iterator = json_object_iter(expected_types); iterator;
         iterator = json_object_iter_next(expected_types, iterator)) {
        json_t *vars = json_object_iter_value(iterator);
        value_count += json_object_size(vars);
        difference_count +=
            count_differences(vars, json_object_get(json_object_get(actual, "types"), json_object_iter_key(iterator)));
    }
    printf("%zu of %zu values differ\n", difference_count, value_count);
    CHECK(value_count > 0);
    CHECK(difference_count * 1000 <= value_count);
    json_decref(actual);
    json_decref(expected);
    gzclose(file);
}
