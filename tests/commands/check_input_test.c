/* What `check`, `diff` and `why` do about input that was not read. */
#include "tests/commands/program.h"

#include <string.h>

#define TYPES "/obj/icon = 'block.png'\n/obj/pen\n/obj/table\n\tlayer = 4\n"
#define FEED_HEADER "{\"spritescope\":1,\"icons\":{\"a\":{\"fill\":\"red\"}}}\n"
#define HIDDEN_ATOMS "\"atoms\":[{\"id\":\"a\",\"x\":0,\"y\":40,\"icon\":\"a\",\"alpha\":0}]}\n"

/* In a row, `p` is a pen, `h` a pen under a table, and `-` an empty tile. */
static void write_map(const char *path, const char *first_level, const char *second_level)
{
    g_autofree char *rows =
        g_strdup_printf("(1,1,1) = {\"\n%s\n\"}\n(1,1,2) = {\"\n%s\n\"}\n", first_level, second_level);
    g_autofree char *text = g_strconcat("\"p\" = (/obj/pen,/turf,/area)\n"
                                        "\"h\" = (/obj/pen,/obj/table,/turf,/area)\n"
                                        "\"e\" = (/turf,/area)\n",
                                        g_strdelimit(rows, "-", 'e'), nullptr);
    harness_write_file(path, text, -1);
}

static void write_project(const char *code, const char *first_level, const char *second_level)
{
    harness_write_file("game.dme", code, -1);
    harness_write_file("block.yaml", "screen: {width: 32, height: 32}\n", -1);
    REQUIRE(program_run("render block.yaml -o block.png").status == 0);
    write_map("a.dmm", first_level, second_level);
}

static const char *read_baseline(void)
{
    return program_run("--version >/dev/null; cat known.json").out;
}

TEST(project_load_errors_are_findings_with_line_numbers)
{
    static const char *const CASES[][2] = {
        {TYPES "#include \"lost.dm\"\n", "^game.dme:5:1: missing-include: .*lost.dm"},
        {TYPES "/obj/pen/layer = TYPO\n", "^game.dme:5:18: bad-value: .*TYPO.*\n.*pen@1,1,1 and 1 "},
        {TYPES "/obj/pen/alpha = \"x\"\n", "^game.dme:5:18: bad-value: this alpha "},
        {TYPES "/obj/pen/parent_type = /obj/lost\n", "^game.dme:5:24: bad-value: this parent_type "},
        {TYPES "/obj/x/layer = TYPO\n/obj/pen/layer = /obj/x::layer\n", "^game.dme:6:18: bad-value"},
        {TYPES "/world/icon_size = 0\n", "^game.dme:5:20: bad-value: this icon_size "},
        {TYPES "#if 1 +\n#endif\n", "^game.dme:5:1: bad-syntax: this condition "},
        {TYPES "/obj/other{\n", "^game.dme:5:1: bad-syntax: .* never closed"},
        {TYPES "/obj/pen/filters = filter(type=\"alpha\", icon='lost.dmi')\n",
         "^a.dmm:1:8: missing-icon: icon 'lost.dmi' "},
        {"/obj/other\n", "^a.dmm:1:8: missing-type: the project has no type /obj/pen"},
    };
    write_project(TYPES, "pp", "--");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        harness_write_file("game.dme", CASES[i][0], -1);
        const struct process_result outcome = program_run("check a.dmm");
        CHECK_INT(outcome.status, 1);
        CHECK_REGEX(outcome.out, CASES[i][1]);
        CHECK_REGEX(outcome.out, "\n1 finding\\.\n$");
    }
}

TEST(invalid_non_visual_value_is_not_a_finding)
{
    write_project(TYPES "/obj/unused/layer = TYPO\n/obj/pen/name = TYPO\n"
                        "/obj/alpha = TYPO\n/obj/pen/alpha = 255\n#warn old\n",
                  "p", "-");
    CHECK_STRING_EQUAL(program_run("check a.dmm").out, "No findings.\n");
}

TEST(map_without_project_is_one_finding)
{
    write_map("a.dmm", "hp", "p-");
    CHECK_REGEX(program_run("check a.dmm").out, "^a.dmm: missing-type: no .dme .*\n1 finding\\.\n$");
}

TEST(ambiguous_project_is_a_finding)
{
    write_project(TYPES, "p", "-");
    harness_write_file("larger.dme", TYPES, -1);
    CHECK_REGEX(program_run("check a.dmm").out, "^game.dme: ambiguous-project: ");
    CHECK_INT(program_run("check a.dmm --project game.dme").status, 0);
    harness_write_file("game.dme", TYPES "#include \"a.dmm\"\n", -1);
    CHECK_INT(program_run("check a.dmm").status, 0);
}

TEST(scene_and_feed_load_errors_are_findings)
{
    static const char *const CASES[][3] = {
        {"d/s.yaml", "picture: {visual: lost.png}\n", "^d/s.yaml:1:\\d+: missing-icon: .*lost.png"},
        {"d/s.yaml", "picture: {priority: damaged.png}\n", "missing-icon: icon 'damaged.png' "},
        {"d/s.yaml", "atoms: [{id: a, x: 0, y: 9, icon: lost.png}]\n", "missing-icon: a draws "},
        {"d/s.yaml", "events: [{frame: 3, spawn: {id: a, x: 0, y: 9, icon: lost.png}}]\n",
         "missing-icon: icon 'lost.png' "},
        {"d/s.yaml", "atoms: [{id: a}]\nevents: [{frame: 1, delete: a}, {frame: 2, delete: a}]\n",
         "bad-value: \"a\" is not in the scene"},
        {"d/s.yaml", "atoms: [{id: a, vis_contents: [{id: b, x: 1, y: 1}]}]\n", "bad-value: inline visual contents "},
        {"d/f.jsonl", FEED_HEADER "{\"frame\":0,\"atoms\":[]}\n{\"frame\":1,\"ato",
         "^d/f.jsonl:3:(\\d+:)? truncated: "},
    };
    harness_write_file("d/damaged.png", "text", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        harness_write_file(CASES[i][0], CASES[i][1], -1);
        g_autofree char *arguments = g_strconcat("check ", CASES[i][0], nullptr);
        const struct process_result outcome = program_run(arguments);
        CHECK_REGEX(outcome.out, CASES[i][2]);
        CHECK_REGEX(outcome.out, "\n1 finding\\.\n$");
    }
}

TEST(load_error_supports_every_format_fail_on_and_ignore_rules)
{
    write_project(TYPES "#include \"lost.dm\"\n", "p", "-");
    CHECK_REGEX(program_run("check a.dmm --json").out,
                "\"id\": \"lost.dm\", \"cause\": \"missing-include\".*\"file\": \"game.dme\", \"line\": 5");
    CHECK_REGEX(program_run("check a.dmm --format github").out,
                "^::error file=game.dme,line=5,title=missing-include::the included ");
    CHECK_INT(program_run("check a.dmm --fail-on hidden").status, 0);
    CHECK_INT(program_run("check a.dmm --fail-on missing-include").status, 1);
    harness_write_file(".spritescope.yaml", "ignore: [{id: other.dm}, {type: /obj}, {tile: \"1,1\"}]\n", -1);
    CHECK_INT(program_run("check a.dmm").status, 1);
    harness_write_file(".spritescope.yaml", "ignore: [{cause: missing-include, id: lost.dm}]\n", -1);
    CHECK_STRING_EQUAL(program_run("check a.dmm").out, "No findings; 1 ignored by rules.\n");
    CHECK_INT(program_run("check a.dmm --write-baseline known.json").status, 0);
}

TEST(project_argument_checks_all_its_maps)
{
    write_project(TYPES "#include \"lost.dm\"\n", "p", "-");
    write_map("maps/b.dmm", "h", "-");
    write_map("tool/c.dmm", "h", "-");
    harness_write_file("tool/tool.dme", "", -1);
    CHECK_REGEX(program_run("check game.dme").out,
                "^game.dme:5:1: missing-include: .*\nmaps/b.dmm:2:8: covered: .*\n.*\n2 findings\\.\n$");
    CHECK_REGEX(program_run("check game.dme --map a.dmm").out, "\n1 finding\\.\n$");
}

TEST(project_check_continues_after_invalid_first_map)
{
    write_project(TYPES, "p", "-");
    harness_write_file("a.dmm", "\"a\" = (", -1);
    write_map("b.dmm", "h", "-");
    const struct process_result outcome = program_run("check game.dme");
    CHECK_INT(outcome.status, 2);
    CHECK_REGEX(outcome.out, "^b.dmm:(.|\n)*\n1 finding; 1 source could not be checked");
}

TEST(stored_baseline_may_name_map_by_its_project)
{
    write_project(TYPES, "h", "-");
    harness_write_file("known.json",
                       "{\"spritescope-baseline\": 1, \"sources\": "
                       "{\"game.dme\": [\"covered /obj/pen@1,1,1\"]}}",
                       -1);
    CHECK_STRING_EQUAL(program_run("check game.dme --baseline known.json").out, "No findings; 1 in the baseline.\n");
}

TEST(baseline_is_not_written_with_missing_include)
{
    write_project(TYPES, "h", "-");
    program_run("check a.dmm --write-baseline known.json");
    g_autofree char *expected = g_strdup(read_baseline());
    harness_write_file("game.dme", "#include \"types.dm\"\n", -1);
    const struct process_result outcome = program_run("check a.dmm --write-baseline known.json");
    CHECK_INT(outcome.status, 2);
    CHECK_REGEX(outcome.err, "baseline was not written.*types.dm");
    CHECK_STRING_EQUAL(read_baseline(), expected);
}

TEST(baseline_accepts_load_errors_and_retains_entries_they_mask)
{
    static const char *const PROJECTS[] = {"/obj/other\n", TYPES "/obj/table/layer = TYPO\n",
                                           TYPES "/obj/table/icon = 'lost.dmi'\n"};
    write_project(TYPES, "h", "-");
    program_run("check a.dmm --write-baseline known.json");
    for (size_t i = 0; i < G_N_ELEMENTS(PROJECTS); i++) {
        harness_write_file("game.dme", PROJECTS[i], -1);
        CHECK_INT(program_run("check a.dmm --write-baseline known.json").status, 0);
        CHECK_INT(program_run("check a.dmm --baseline known.json").status, 0);
        CHECK_REGEX(read_baseline(), "covered /obj/pen@1,1,1");
    }
}

TEST(baseline_preserves_entries_outside_level_and_around)
{
    write_project(TYPES, "h-h", "h--");
    program_run("check a.dmm --write-baseline known.json");
    CHECK_STRING_EQUAL(program_run("check a.dmm --level 2 --baseline known.json").out,
                       "No findings; 1 in the baseline.\n");
    write_map("a.dmm", "--p", "p--");
    program_run("check a.dmm --level 1 --around 1,1,1 --write-baseline known.json");
    CHECK_REGEX(read_baseline(), "\\[\\s*\"covered /obj/pen@1,1,2\",\\s*\"covered /obj/pen@3,1,1\"\\s*]");
    program_run("check a.dmm --level 1 --write-baseline known.json");
    CHECK_REGEX(read_baseline(), "\\[\\s*\"covered /obj/pen@1,1,2\"\\s*]");
    program_run("check a.dmm --around 1,1,0 --write-baseline known.json");
    CHECK_REGEX(read_baseline(), "\\[]");
}

TEST(baseline_retains_atom_extending_past_around_region)
{
    write_project(TYPES "/obj/pixel_x = 8\n", "h--", "---");
    program_run("check a.dmm --write-baseline known.json");
    program_run("check a.dmm --around 1,1,0 --write-baseline known.json");
    CHECK_REGEX(read_baseline(), "covered /obj/pen@1,1,1");
}

TEST(baseline_preserves_ties_that_were_not_checked)
{
    write_project(TYPES "/obj/pen/layer = 4\n", "h", "-");
    program_run("check a.dmm --ties --write-baseline known.json");
    program_run("check a.dmm --write-baseline known.json");
    CHECK_STRING_EQUAL(program_run("check a.dmm --ties --baseline known.json").out,
                       "No findings; 2 in the baseline.\n");
}

TEST(baseline_retains_entries_masked_by_edit)
{
    write_project(TYPES, "h", "-");
    program_run("check a.dmm --write-baseline known.json");
    CHECK_INT(program_run("check a.dmm --set table.layer=1 --write-baseline known.json").status, 0);
    CHECK_REGEX(read_baseline(), "covered /obj/pen@1,1,1");
}

TEST(check_evaluates_game_after_first_cycle)
{
    const char *path = harness_get_data_path("agi/probe");
    if (!path)
        return;
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *command = g_strconcat("check --json ", quoted, nullptr);
    CHECK_REGEX(program_run(command).out, "^{\"frame\": 1,");
}

TEST(step_summary_appends_findings_as_code)
{
    write_project(TYPES, "hhhhhhhhhhhh", "------------");
    harness_write_file("summary.md", "earlier\n", -1);
    CHECK_REGEX(program_run_with_prefix("GITHUB_STEP_SUMMARY=summary.md",
                                        "check a.dmm --format github >/dev/null; cat summary.md")
                    .out,
                "^earlier\n\n### spritescope check\n\n    a.dmm:2:8: covered: .*\n      .*\n      .* 12 tiles.\n$");
    CHECK_INT(program_run_with_prefix("GITHUB_STEP_SUMMARY=/dev/full", "check a.dmm --format github").status, 2);
}

TEST(full_step_summary_only_counts_findings)
{
    write_project(TYPES, "hh", "--");
    g_autofree char *earlier = g_strnfill(1000 * 1000, 'x');
    harness_write_file("summary.md", earlier, -1);
    CHECK_STRING_EQUAL(program_run_with_prefix("GITHUB_STEP_SUMMARY=summary.md",
                                               "check a.dmm --format github >/dev/null; tail -n 1 summary.md")
                           .out,
                       "The log of this step has 1 more.\n");
}

TEST(commands_start_at_first_frame_of_feed)
{
    harness_write_file("a.jsonl", FEED_HEADER "{\"frame\":7," HIDDEN_ATOMS, -1);
    harness_write_file("b.jsonl", FEED_HEADER "{\"frame\":1," HIDDEN_ATOMS, -1);
    CHECK_REGEX(program_run("check a.jsonl --json").out, "^{\"frame\": 7, .*\"cause\": \"alpha\"");
    CHECK_REGEX(program_run("list a.jsonl --json").out, "^{\"frame\": 7,");
    CHECK_REGEX(program_run_with_prefix("timeout 60", "list a.jsonl --follow --json").out, "^{\"frame\": 7,");
    CHECK_REGEX(program_run("list a.jsonl --frame 0 --json").out, "^{\"frame\": 0,");
    CHECK_STRING_EQUAL(program_run("diff a.jsonl b.jsonl").out,
                       "No verdict or order changed from frame 7 to frame 1.\n");
}

TEST(diff_fails_for_incompletely_read_sources)
{
    write_project(TYPES "#include \"lost.dm\"\n", "p", "-");
    CHECK_INT(program_run("diff a.dmm a.dmm").status, 2);
    harness_write_file("game.dme", "/obj/other\n", -1);
    CHECK_REGEX(program_run("diff a.dmm a.dmm").err, "no type /obj/pen.* undetected");
    harness_write_file("game.dme", TYPES, -1);
    CHECK_INT(program_run("diff a.dmm a.dmm").status, 0);
    harness_write_file("b.dmm", "\"p\" = (/obj/pen{layer = TYPO},/turf,/area)\n(1,1,1) = {\"\np\n\"}\n", -1);
    CHECK_REGEX(program_run("diff a.dmm b.dmm --level 1").out, "layer from 3 to TYPO");
    harness_write_file("s.yaml", "picture: {priority: lost.png}\n", -1);
    CHECK_REGEX(program_run("diff s.yaml s.yaml").err, "lost.png.* undetected");
}

TEST(diff_accepts_truncated_feed_before_last_frame)
{
    harness_write_file("f.jsonl", FEED_HEADER "{\"frame\":0," HIDDEN_ATOMS "{\"frame\":2," HIDDEN_ATOMS "{\"fra", -1);
    CHECK_INT(program_run("diff f.jsonl").status, 0);
    CHECK_INT(program_run("diff f.jsonl --to 2").status, 2);
}

TEST(why_notes_ignored_value_of_its_subject_or_cause_sprite)
{
    write_project(TYPES "/obj/table/alpha = TYPO\n", "hp", "--");
    CHECK_REGEX(program_run("why a.dmm table --json").out, "\"note\": \"ignored-value\"");
    CHECK_REGEX(program_run("why a.dmm pen@1,1").out, "/obj/table@1,1,1 .*game.dme:5.*TYPO");
    CHECK(!strstr(program_run("why a.dmm pen@2,1 --json").out, "ignored-value"));
}
