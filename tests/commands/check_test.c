#include "engine/query/check/ignore_rules.h"
#include "tests/commands/program.h"

#define STATION_KEYS                                                   \
    "\"a\" = (/obj/pen,/obj/table,/turf,/area)\n"                      \
    "\"b\" = (/obj/table,/obj/table,/turf,/area)\n"                    \
    "\"c\" = (/obj/ghost,/obj/pen,/obj/pen{name=\"x\"},/turf,/area)\n" \
    "\"d\" = (/turf,/area)\n"

static void write_map(const char *path, const char *prelude, const char *row)
{
    g_autofree char *text =
        g_strdup_printf("%s" STATION_KEYS "(1,1,1) = {\"\n%s\n\"}\n(1,1,2) = {\"\nddda\n\"}\n", prelude, row);
    harness_write_file(path, text, -1);
}

static void write_project(void)
{
    harness_write_file("game/game.dme",
                       "/obj/pen\n\ticon = 'block.png'\n"
                       "/obj/table\n\ticon = 'block.png'\n\tlayer = 4\n"
                       "/obj/ghost\n\ticon = 'lost.dmi'\n",
                       -1);
    harness_write_file("block.yaml", "screen: {width: 32, height: 32}\n", -1);
    REQUIRE(program_run("render block.yaml -o game/block.png").status == 0);
    write_map("game/maps/a.dmm", "", "abcc");
}

TEST(check_reports_filtered_findings_for_every_level)
{
    write_project();
    const struct process_result result = program_run("check game/maps/a.dmm");
    CHECK_INT(result.status, 1);
    CHECK_REGEX(result.out, "^game/maps/a.dmm:1:8: covered: /obj/pen@1,1,1 is hidden: ");
    CHECK_REGEX(result.out, "duplicate: /obj/table@2,1,1 is on its tile twice");
    CHECK_REGEX(result.out, "missing-icon: /obj/ghost@3,1,1 .*\n.* 1 more atom with that icon");
    CHECK_REGEX(result.out, "covered: /obj/pen@4,1,2 (.|\n)*\n4 findings");
    CHECK_REGEX(program_run("check game/maps/a.dmm --level 2").out, "\n1 finding\\.");
    CHECK_REGEX(program_run("check game/maps/a.dmm --ties").out, "tie: /obj/pen@3,1,1 overlaps");
    CHECK_REGEX(program_run("check game/maps/a.dmm --around 2,1,0").out, "\n1 finding\\.");
}

TEST(check_reads_ignore_rules_from_project)
{
    write_project();
    harness_write_file("game/.spritescope.yaml", "ignore:\n- {by: /obj/table}\n- {type: /obj/gho}\n- {tile: \"4,1\"}\n",
                       -1);
    CHECK_REGEX(program_run("check game/maps/a.dmm").out, "^[^\n]*missing-icon: .*\n1 finding; 5 ignored by rules.\n$");
}

TEST(rules_file_is_found_in_source_directory)
{
    const char *rules = harness_write_file("game/" CHECK_RULES_FILE, "ties: yes\n", -1);
    g_autofree char *found = check_rules_find_file(harness_get_temp_path("game"));
    CHECK_STRING_EQUAL(found, rules);
}

TEST(check_reports_frame_resolved_from_at_option)
{
    harness_write_file("s.yaml", "frames: 50\n", -1);
    CHECK_REGEX(program_run("check s.yaml --at 1:00 --json").out, "^{\"frame\": 49,");
}

TEST(fail_on_affects_exit_status_but_not_findings)
{
    write_project();
    CHECK_INT(program_run("check game/maps/a.dmm --fail-on missing-state,cycle").status, 0);
    CHECK_INT(program_run("check game/maps/a.dmm --fail-on cycle --fail-on hidden").status, 1);
    CHECK_INT(program_run("check game/maps/a.dmm --fail-on tie").status, 1);
    CHECK_REGEX(program_run("check game/maps/a.dmm --fail-on none").out, "\n4 findings");
    CHECK_REGEX(program_run("check game/maps/a.dmm --fail-on tei").err, "did you mean tie");
}

TEST(baseline_survives_unrelated_edits_and_reports_new_findings)
{
    write_project();
    CHECK_INT(program_run("check game/maps/a.dmm --write-baseline game/known.json").status, 0);
    write_map("game/maps/a.dmm", "// two\n// more lines\n", "abcc");
    CHECK_STRING_EQUAL(program_run("check ./game/../game/maps/a.dmm --baseline game/known.json").out,
                       "No findings; 5 in the baseline.\n");
    write_map("game/maps/a.dmm", "", "aacc");
    const struct process_result result = program_run("check game/maps/a.dmm --baseline game/known.json");
    CHECK_INT(result.status, 1);
    CHECK_REGEX(result.out, "pen@2,1,1 (.|\n)*\n1 finding; 4 in the baseline, and 1 of its");
}

TEST(write_baseline_preserves_existing_data)
{
    write_project();
    write_map("game/maps/b.dmm", "", "addd");
    program_run("check game/maps/a.dmm --write-baseline known.json");
    program_run("check game/maps/b.dmm --write-baseline known.json");
    CHECK_INT(program_run("check game/maps/b.dmm no.dmm --write-baseline known.json").status, 2);
    CHECK_REGEX(program_run("check game/maps/a.dmm --write-baseline game/maps/b.dmm").err, "not a baseline");
    CHECK_INT(program_run("check game/maps/*.dmm --baseline known.json").status, 0);
}

TEST(check_continues_after_invalid_source)
{
    program_write_room_scene();
    harness_write_file("bad.yaml", "atoms: [", -1);
    const struct process_result result = program_run("check bad.yaml room.yaml --json");
    CHECK_INT(result.status, 2);
    CHECK_REGEX(result.err, "^bad.yaml:");
    CHECK_REGEX(result.out, "\"id\": \"pen\", \"cause\": \"covered\", \"by\": \"table\"");
}

TEST(github_annotations_escape_names)
{
    harness_write_file("a,b/c:d%.yaml", "atoms:\n- {id: \"x%0A\\n::error::y\", x: 0, y: 9, icon: lost.png}\n", -1);
    CHECK_REGEX(program_run("check 'a,b/c:d%.yaml' --format github").out,
                "^::error file=a%2Cb/c%3Ad%25.yaml,line=2,title=missing-icon::x%250A[^\n]*\n"
                "1 finding.\n$");
    CHECK_REGEX(program_run("check 'a,b/c:d%.yaml' --format github --fail-on none").out, "^::warning ");
}

TEST(diff_compares_every_level_of_two_maps)
{
    write_project();
    harness_write_file("game/maps/b.dmm", STATION_KEYS "(1,1,1) = {\"\nabcc\n\"}\n", -1);
    CHECK_REGEX(program_run("diff game/maps/a.dmm game/maps/b.dmm").out,
                "^(/\\S+: \\d removed\n(  [^\n]* removed @\\d,1,2[^\n]*\n)+)+10 changes.\n$");
    CHECK_INT(program_run("diff game/maps/a.dmm game/maps/b.dmm --level 1").status, 0);
    CHECK_REGEX(program_run("diff game/maps/a.dmm").err, "name a second source");
}

TEST(ss13_preset_reports_known_boxstation_findings)
{
    static const char *const EXPECTED_FINDINGS[] = {
        "covered: /obj/machinery/light_switch@148,83,1",
        "covered: /obj/machinery/cell_charger@117,81,1",
        "duplicate: \\S+@132,160,1",
        "duplicate: \\S+@121,148,1",
        "duplicate: \\S+@125,148,1",
        "duplicate: \\S+@178,120,1",
        "\n14 findings",
    };
    const char *path = harness_get_data_path("kepler/_maps/map_files/BoxStation/BoxStation.dmm");
    if (!path)
        return;
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *command = g_strconcat("check --preset ss13 ", quoted, nullptr);
    const struct process_result result = program_run(command);
    for (size_t i = 0; i < G_N_ELEMENTS(EXPECTED_FINDINGS); i++)
        CHECK_REGEX(result.out, EXPECTED_FINDINGS[i]);
}
