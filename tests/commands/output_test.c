#include "tests/commands/program.h"

#include <jansson.h>
#include <string.h>

static void check_output(const char *arguments, const char *expected)
{
    program_write_room_scene();
    const struct process_result result = program_run(arguments);
    CHECK_STRING_EQUAL(result.out, expected);
    CHECK_STRING_EQUAL(result.err, "");
    CHECK_INT(result.status, 0);
}

TEST(why_prints_explanation_and_fixes)
{
    check_output("why room.yaml pen", "pen is hidden: table covers all 64 of its pixels.\n"
                                      "Same plane (0); table's layer 3.6 (room.yaml:7) is above pen's layer 3 "
                                      "(default).\n"
                                      "Fix 1: pen.layer=3.7 shows all of it.\n"
                                      "Fix 2: table.layer=2.9 shows all of it.\n"
                                      "Fix 3: pen.plane=1 shows all of it.\n");
}

TEST(list_trace_groups_and_windows_print_tables)
{
    check_output("list room.yaml", "#  sprite  plane  layer  group  shown   cause\n"
                                   "1  pen         0      3         ✗ none  under table\n"
                                   "2  table       0    3.6         ● all\n"
                                   "3  hero        0      4  ▾ KT   ◐ 75%   off-screen\n"
                                   "4    hat       0      4  hero   ● all\n"
                                   "5  halo        0      4         ● all\n");
    check_output("trace room.yaml", "sprite  var    value      from  walked past\n"
                                    "hat     layer  -1 → 4     hero\n"
                                    "hat     plane  FLOAT → 0  hero\n"
                                    "halo    layer  -1 → 4     hero  hat\n"
                                    "halo    plane  FLOAT → 0  hero\n");
    check_output("groups room.yaml", "sprite    role\n"
                                     "▾ hero    KEEP_TOGETHER\n"
                                     "  hero    its own icon\n"
                                     "  hat     member\n"
                                     "  ↳ halo  left: KEEP_APART\n");
    check_output("windows room.yaml", "object     x     y  game   plot  kill\n"
                                      "hero    40.0  31.0  out H  ·     ·\n");
}

TEST(pixel_prints_draw_history)
{
    check_output("pixel room.yaml 2,28", "Pixel 2,28 is #0000ffff.\n"
                                         "sprite  plane  layer  result   after\n"
                                         "pen         0      3  ● drawn  #00ff00ff\n"
                                         "table       0    3.6  ● drawn  #0000ffff\n"
                                         "A click here reaches table.\n");
    check_output("pixel room.yaml 35,2",
                 "Pixel 35,2 is #000000ff.\nNo sprite touches it.\nA click here reaches nothing.\n");
}

TEST(show_prints_values_with_origins)
{
    program_write_room_scene();
    const char *out = program_run("show room.yaml hat").out;
    CHECK_REGEX(out, "^hat \\(room.yaml:16\\)\n");
    CHECK_REGEX(out, "\nicon +dot +room.yaml:16\n");
    CHECK_REGEX(out, "\nlayer +(FLOAT_LAYER|-1) → 4 from hero +default\n");
}

TEST(show_json_preserves_filter_and_particle_keys)
{
    harness_write_file("s.yaml", "atoms: [{id: a, filters: {type: blur, size: 2}, particles: {count: 3}}]", -1);
    const char *out = program_run("show s.yaml a --json").out;
    CHECK(strstr(out, "\"filters\": {\"value\": [{\"type\": \"blur\", \"size\": 2}]") != nullptr);
    CHECK(strstr(out, "\"particles\": {\"value\": {\"count\": 3}") != nullptr);
}

TEST(long_value_does_not_pad_other_rows)
{
    g_autofree char *name = g_strnfill(200, 'n');
    g_autofree char *scene = g_strdup_printf("atoms: [{id: a, name: %s}]\n", name);
    harness_write_file("long.yaml", scene, -1);
    const char *out = program_run("show long.yaml a").out;
    CHECK_REGEX(out, "\nname +\"?n{200}\"?  long.yaml:1\n");
    CHECK_REGEX(out, "\nalpha +255 {1,50}default\n");
}

TEST(why_json_omits_inapplicable_fields)
{
    check_output("why room.yaml pen --json",
                 "{\"frame\": 0, \"id\": \"pen\", \"verdict\": \"hidden\", \"total\": 64, "
                 "\"shown\": 0, \"causes\": [{\"cause\": \"covered\", \"by\": \"table\", "
                 "\"rule\": \"layer\", \"pixels\": 64, \"origin\": \"room.yaml:7\"}], "
                 "\"notes\": [], \"covers\": [], \"parts\": [], \"fixes\": ["
                 "{\"set\": [\"pen.layer=3.7\"], \"verdict\": \"visible\", \"total\": 64, "
                 "\"shown\": 64, \"hides\": [], \"origins\": [\"room.yaml:6\"]}, "
                 "{\"set\": [\"table.layer=2.9\"], \"verdict\": \"visible\", \"total\": 64, "
                 "\"shown\": 64, \"hides\": [], \"origins\": [\"room.yaml:7\"]}, "
                 "{\"set\": [\"pen.plane=1\"], \"verdict\": \"visible\", \"total\": 64, "
                 "\"shown\": 64, \"hides\": [], \"origins\": [\"room.yaml:6\"]}]}\n");
    CHECK_REGEX(program_run("list room.yaml --json").out, "\"layer\": 3\\.6,");
}

TEST(empty_table_is_valid_json)
{
    harness_write_file("empty.yaml", "atoms: []\n", -1);
    CHECK_STRING_EQUAL(program_run("groups empty.yaml --json").out,
                       "{\"frame\": 0, \"targets\": [], \"groups\": []}\n");
}

TEST(color_is_emitted_only_when_requested)
{
    program_write_room_scene();
    CHECK_REGEX(program_run("why room.yaml pen --color always").out, "\033\\[1;31mhidden\033\\[m");
    CHECK(strchr(program_run("why room.yaml pen").out, '\033') == nullptr);
}

static const char CONTROL_CHARACTER_SCENE[] =
    "atoms:\n"
    "  - {id: \"caf\\u00e9\", x: 0, y: 31, icon: {size: 8, fill: red}}\n"
    "  - {id: \"lid\\e[2J\\u009b%s\", x: 0, y: 31, layer: 4, icon: {size: 8, fill: red},\n"
    "     name: \"\\e]0;x\\a\"}\n"
    "  - {x: 9, y: 9, icon: \"\\e[31mgone.dmi\"}\n";

TEST(escape_sequences_in_input_are_sanitized)
{
    static const char *const COMMAND_LINES[] = {
        "list odd.yaml --all",          "why odd.yaml café",   "why odd.yaml atom3",
        "why odd.yaml café --json",     "pixel odd.yaml 2,28", "why odd.yaml lid",
        "why odd.yaml \"\033[2J\377\"", "\"--\033[2J\"",       "show odd.yaml 'lid\033[2J\302\233%s'",
    };
    harness_write_file("odd.yaml", CONTROL_CHARACTER_SCENE, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMAND_LINES); i++) {
        const struct process_result result = program_run(COMMAND_LINES[i]);
        g_autofree char *combined_output = g_strconcat(result.out, result.err, nullptr);
        CHECK(!strpbrk(combined_output, "\033\a"));
        CHECK(!strstr(combined_output, "\302\233"));
        CHECK(g_utf8_validate(combined_output, -1, nullptr));
    }
    CHECK_REGEX(program_run("why odd.yaml café").out, "^café is hidden: lid\\\\x1b\\[2J\\\\u009b%s covers");
}

TEST(json_preserves_control_characters_in_ids)
{
    harness_write_file("odd.yaml", CONTROL_CHARACTER_SCENE, -1);
    json_t *list = json_loads(program_run("list odd.yaml --json").out, 0, nullptr);
    const json_t *lid = json_array_get(json_object_get(list, "sprites"), 1);
    CHECK_STRING_EQUAL(json_string_value(json_object_get(lid, "id")), "lid\033[2J\302\233%s");
    json_decref(list);
}

TEST(json_is_valid_for_non_utf8_file_name)
{
    harness_write_file("caf\351.yaml", "atoms: [{id: a, layer: 2}]\n", -1);
    CHECK_REGEX(program_run("show caf\351.yaml a --json").out, "\"caf\\\\uFFFD.yaml:1\"");
}

static void write_missing_icon_scene(void)
{
    g_autoptr(GString) scene = g_string_new("atoms:\n");
    for (int i = 0; i < 20; i++)
        g_string_append_printf(scene, "  - {x: 0, y: 9, icon: gone%d.dmi}\n", i);
    harness_write_file("lost.yaml", scene->str, -1);
}

TEST(warnings_are_summarized_on_stderr)
{
    write_missing_icon_scene();
    const struct process_result result = program_run("list lost.yaml");
    CHECK_INT(result.status, 0);
    CHECK_STRING_EQUAL(result.out, "Nothing is drawn here.\n");
    CHECK_REGEX(result.err, "^(lost.yaml:\\d+:\\d+: warning: .*\n){3}.*17.*\n$");
}

TEST(warnings_option_prints_every_warning)
{
    write_missing_icon_scene();
    CHECK_REGEX(program_run("list lost.yaml --warnings").err, "^(lost.yaml:.*\n){20}$");
}

/* Runs the program in a terminal and returns its interleaved stdout and stderr. */
static const char *run_in_terminal(const char *arguments)
{
    g_autofree char *command = g_strdup_printf("--version >/dev/null; script -qec \"'$0' %s\" /dev/null", arguments);
    return program_run(command).out;
}

TEST(terminal_output_shows_only_warning_count)
{
    write_missing_icon_scene();
    const char *output = run_in_terminal("why lost.yaml atom1 --room 3");
    CHECK_REGEX(output, "20 warnings about the source; --warnings prints them");
    CHECK_REGEX(output, "--room is only for AGI games");
    CHECK(!strstr(output, "gone1.dmi"));
    CHECK_REGEX(run_in_terminal("why lost.yaml atom1 --warnings"), "gone19.dmi");
    CHECK_REGEX(program_run("why lost.yaml atom1").err, "gone1.dmi");
}

TEST(terminal_output_seeks_to_distant_frame)
{
    harness_write_file("far.yaml", "frames: 9000\natoms: [{id: a, x: 0, y: 0, velocity: [1, 0], windows: game}]\n", -1);
    CHECK_REGEX(run_in_terminal("windows far.yaml --frame 5000"), "5000\\.0");
    CHECK_REGEX(run_in_terminal("windows far.yaml --frame 9000"), "there is no frame 9000");
}

TEST(terminal_output_hints_at_initial_frame)
{
    const char *game = harness_get_data_path("agi/probe");
    if (!game)
        return;
    g_autofree char *arguments = g_strdup_printf("list '%s' --room 8", game);
    g_autofree char *arguments_with_frame = g_strconcat(arguments, " --frame 0", nullptr);
    CHECK_REGEX(run_in_terminal(arguments), "try --frame 2 or later");
    CHECK(!strstr(run_in_terminal(arguments_with_frame), "try --frame"));
    CHECK_STRING_EQUAL(program_run(arguments).err, "");
}

TEST(find_uses_default_end_frame_for_agi_game)
{
    const char *game = harness_get_data_path("agi/probe");
    if (!game)
        return;
    g_autofree char *matching_arguments = g_strdup_printf("find '%s' 'room == 8' --room 8", game);
    g_autofree char *unmatched_arguments = g_strdup_printf("find '%s' 'room == 200' --frame 5", game);
    CHECK_INT(program_run(matching_arguments).status, 0);
    CHECK_REGEX(program_run(unmatched_arguments).out, "in no frame from 6 to 36005");
}

TEST(closed_pipe_exits_without_error)
{
    g_autoptr(GString) scene = g_string_new("icons: {dot: {size: 1, fill: red}}\natoms:\n");
    for (int i = 0; i < 3000; i++)
        g_string_append_printf(scene, "  - {x: %d, y: %d, icon: dot}\n", i % 100, i / 100);
    harness_write_file("many.yaml", scene->str, -1);
    const struct process_result result =
        program_run("--version >/dev/null; { \"$0\" list many.yaml --json; echo $? >&2; } | head -n 1");
    CHECK_STRING_EQUAL(result.out, "{\"frame\": 0, \"sprites\": [\n");
    CHECK_STRING_EQUAL(result.err, "0\n");
    CHECK_STRING_EQUAL(program_run("record many.yaml -o - | true").err, "");
}

TEST(write_error_is_reported)
{
    const struct process_result result = program_run("list tour >/dev/full");
    CHECK_INT(result.status, 2);
    CHECK_REGEX(result.err, "cannot write the output: No space");
}
