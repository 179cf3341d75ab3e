#include "engine/source/byond/runtime/runtime.h"
#include "engine/timeline/timeline.h"
#include "tests/source/byond/map_fixture.h"

#define EMPTY_MAP "\"a\" = (/turf,/area)\n(1,1,1) = {\"\na\n\"}\n"

/* The smallest codebase that the ss13 preset starts: the master controller adds the station's level. */
static const char STATION_CODE[] = "#define INITSTAGE_MAX 1\n"
                                   "#define SS_NO_INIT 1\n"
                                   "#define FORCE_MAP \"other\"\n"
                                   "/world\n\tmaxx = 5\n\tmaxy = 5\n"
                                   "var/datum/controller/Master = new\n"
                                   "var/datum/subsystem/SSmapping = new\n"
                                   "/datum/subsystem\n\tvar/name = \"Mapping\"\n\tvar/flags = 0\n\tvar/station_start\n"
                                   "/datum/controller\n\tvar/init_stage_completed = 0\n\tvar/list/subsystems\n"
                                   "/datum/controller/subsystem/atoms/proc/Initialize()\n"
                                   "/datum/map_template/New(path)\n\tif(path)\n\t\tworld.log << \"template [path]\"\n"
                                   "/datum/map_template/proc/load_new_z()\n\tworld.maxz++\n"
                                   "/proc/Recurse()\n\tRecurse()\n"
                                   "/world/New()\n"
                                   "\tMaster.subsystems = list(SSmapping)\n"
                                   "\tsleep(10)\n"
                                   "\tworld.log << json_decode(file2text(\"data/next_map.json\"))[\"map_file\"]\n"
                                   "\tSSmapping.station_start = ++maxz\n"
                                   "#ifdef EXCEEDS_LIMIT\n\tRecurse()\n#endif\n"
                                   "#ifndef STALLS\n\tMaster.init_stage_completed = 1\n#endif\n"
                                   "/mob/proc/put_in_hands(obj/item)\n\titem.loc = src\n"
                                   "/mob/proc/equip_to_appropriate_slot(obj/item)\n"
                                   "/mob/living/carbon/human/proc/equipOutfit(outfit)\n\tdesc = \"[outfit]\"\n";

static const char *write_station(void)
{
    harness_write_file("_maps/runtimestation.json", "{\"map_path\": \"debug\", \"map_file\": \"small.dmm\"}", -1);
    harness_write_file("_maps/ring.json", "{\"map_path\": \"ring\", \"map_file\": [\"top.dmm\", \"ring.dmm\"]}", -1);
    harness_write_file("mob/living/carbon/human.dm", STATION_CODE, -1);
    return harness_write_file("game.dme", "#include \"mob\\living\\carbon\\human.dm\"\n", -1);
}

/* Returns the lines of world.log joined by "|", followed by the warnings. */
static const char *run_project(const char *path, const char *statements, struct source_options options)
{
    g_autofree char *eval = g_strdup(statements);
    options.run.evals = (char *[]){eval, nullptr};
    g_autoptr(timeline_type) timeline = test_timeline_open(path, &options);
    const struct runtime_output output = runtime_get_output(timeline_get_source(timeline), 0);
    g_autoptr(GString) text = g_string_new(nullptr);
    for (size_t i = 0; i < output.log_line_count; i++)
        g_string_append_printf(text, "%s%s", i ? "|" : "", output.log_lines[i]);
    return g_intern_string(g_string_append(text, test_timeline_get_warnings(timeline))->str);
}

static const char *run_statements(const char *path, const char *statements)
{
    return run_project(path, statements, (struct source_options){});
}

#define LOG_VIEWER "world.log << \"[usr.type] [usr.x],[usr.y],[usr.z]\""

TEST(ss13_preset_starts_the_debug_map_and_gives_the_viewer_a_human_body)
{
    CHECK_STRING_EQUAL(run_statements(write_station(), LOG_VIEWER), "small.dmm|/mob/living/carbon/human 3,3,2");
}

TEST(ss13_preset_puts_the_body_at_the_around_tile)
{
    const struct source_options options = {.view.around = {.is_set = true, .tile = {2, 4}, .radius = 1}};
    CHECK_STRING_EQUAL(run_project(write_station(), LOG_VIEWER, options), "small.dmm|/mob/living/carbon/human 2,4,2");
}

TEST(camera_shows_the_whole_view_of_the_body_at_the_around_tile)
{
    const struct source_options options = {.view.around = {.is_set = true, .tile = {2, 4}, .radius = 1},
                                           .run.is_requested = true};
    g_autoptr(timeline_type) timeline = test_timeline_open(write_station(), &options);
    CHECK(timeline_get_world(timeline)->settings.viewer.eye.is_tile);
}

TEST(ss13_preset_selects_the_station_that_lists_the_map)
{
    write_station();
    CHECK_STRING_EQUAL(run_statements(harness_write_file("_maps/ring/ring.dmm", EMPTY_MAP, -1), "world.log << usr.z"),
                       "/list|2");
}

TEST(ss13_preset_loads_another_map_as_a_template)
{
    write_station();
    CHECK_STRING_EQUAL(run_statements(harness_write_file("_maps/ruin [1].dmm", EMPTY_MAP, -1), "world.log << usr.z"),
                       "small.dmm|template _maps/ruin [1].dmm|3");
}

TEST(ss13_preset_copies_the_example_configuration_if_there_is_none)
{
    harness_write_file("config/example/config.txt", "example", -1);
    const char *statements = "world.log << file2text(\"config/config.txt\")";
    CHECK_STRING_EQUAL(run_statements(write_station(), statements), "small.dmm|example");
    harness_write_file("config/config.txt", "own", -1);
    CHECK_STRING_EQUAL(run_statements(write_station(), statements), "small.dmm|own");
}

/* A codebase that has its levels at compile time, describes each station with a datum, and sleeps during login. */
static const char *write_compiled_station(void)
{
    harness_write_file(
        "mob/living/carbon/human.dm",
        "/world\n\tmaxx = 5\n\tmaxy = 5\n\tmaxz = 3\n/mob/living/carbon/human\n"
        "/obj/abstract/landmark/start\n/datum/map/var/map_path\n/datum/map/ring/map_path = \"maps/ring.dmm\"\n"
        "/client/New()\n\tsleep(5)\n\t. = ..()\n\tsleep(5)\n\tmob = new /mob\n"
        "/datum/species/var/name\n/datum/species/lizard/name = \"Lizard\"\n/mob/var/datum/species/species = new\n"
        "/mob/proc/set_species(name)\n\tworld.log << name\n"
        "/world/New()\n\tnew /obj/abstract/landmark/start(locate(2, 4, 3))\n",
        -1);
    return harness_write_file("game.dme", "#include \"mob/living/carbon/human.dm\"\n", -1);
}

TEST(ss13_preset_starts_on_the_level_with_max_spawn_point_count)
{
    CHECK_STRING_EQUAL(run_statements(write_compiled_station(), LOG_VIEWER), "/mob/living/carbon/human 2,4,3");
}

TEST(ss13_human_passes_the_name_of_a_species_to_a_mob_that_has_a_species_var)
{
    CHECK_STRING_EQUAL(run_statements(write_compiled_station(), "ss13_human(species = /datum/species/lizard)"),
                       "Lizard");
}

TEST(frame_0_includes_a_spawn_from_a_tick_that_was_used_up)
{
    CHECK_STRING_EQUAL(run_statements(write_compiled_station(), "while(world.tick_usage <= 100) locate(/datum/map)\n"
                                                                "spawn(0) world.log << \"drawn\""),
                       "drawn");
}

TEST(ss13_preset_selects_the_map_datum_that_has_the_map)
{
    write_compiled_station();
    CHECK_STRING_EQUAL(run_statements(harness_write_file("maps/ring.dmm", EMPTY_MAP, -1),
                                      "world.log << trimtext(file2text(\"data/next_map.txt\"))"),
                       "/datum/map/ring");
}

TEST(preset_may_override_a_proc_that_the_project_lacks)
{
    harness_write_file("spritescope-preset.yaml", "defines: []\n", -1);
    harness_write_file("spritescope-preset.dm", "/world/UpdateCameras()\n", -1);
    CHECK_STRING_EQUAL(run_statements(harness_write_file("game.dme", "/obj\n", -1), "world.log << 1"), "1");
}

TEST(startup_that_stays_busy_stops_at_the_instruction_limit_and_has_a_frame)
{
    harness_write_file("spritescope-preset.yaml", "defines: []\n", -1);
    harness_write_file("spritescope-preset.dm",
                       "/proc/preset_prepare()\n\tpreset_set_startup_limit(1e8)\n"
                       "/proc/preset_wait_until_ready()\n\tsleep(10000)\n",
                       -1);
    const char *path = harness_write_file("game.dme", "/world/New()\n\twhile(TRUE)\n\t\tsleep(0)\n", -1);
    CHECK_REGEX(run_statements(path, ""), "start-up stopped during world/New.* limit of 100000000 instructions");
}

TEST(ss13_preset_defines_and_ignores_macros)
{
    CHECK_STRING_EQUAL(run_statements(write_station(), "#if defined(LOWMEMORYMODE) && !defined(FORCE_MAP)\n"
                                                       "world.log << 1\n#endif\n"),
                       "small.dmm|1");
}

TEST(ss13_helpers_create_an_outfitted_human_who_holds_an_item)
{
    CHECK_STRING_EQUAL(run_statements(write_station(),
                                      "var/mob/M = ss13_human(/datum); var/obj/O = ss13_hold(M, /obj)\n"
                                      "world.log << \"[M.x - usr.x] [M.desc] [O.loc == M]\""),
                       "small.dmm|1 /datum 1");
}

TEST(ss13_wear_reports_an_item_that_no_slot_accepts)
{
    CHECK_REGEX(run_statements(write_station(), "ss13_wear(usr, /obj)"), "human cannot wear /obj");
}

TEST(stalled_startup_names_its_subsystem_and_still_logs_in)
{
    char define[] = "STALLS";
    const char *log =
        run_project(write_station(), LOG_VIEWER, (struct source_options){.map.defines = (char *[]){define, nullptr}});
    CHECK_REGEX(log, "start-up stopped in Mapping");
    CHECK_REGEX(log, "/mob/living/carbon/human 3,3,2");
}

TEST(startup_that_exceeds_a_limit_still_has_a_frame)
{
    char define[] = "EXCEEDS_LIMIT";
    CHECK_REGEX(
        run_project(write_station(), LOG_VIEWER, (struct source_options){.map.defines = (char *[]){define, nullptr}}),
        "start-up stopped during world/New");
}

TEST(preset_files_beside_the_project_replace_the_built_in_ones)
{
    harness_write_file("spritescope-preset.yaml", "defines: SIZE=3\n", -1);
    harness_write_file("spritescope-preset.dm", "/proc/preset_wait_until_ready()\n\tsleep(SIZE)\n", -1);
    CHECK_STRING_EQUAL(run_statements(harness_write_file("game.dme", "/obj\n", -1), "world.log << world.time"), "3");
}

TEST(invalid_preset_settings_are_a_located_error)
{
    harness_write_file("spritescope-preset.yaml", "defines: [[A]]\n", -1);
    g_autoptr(GError) error = nullptr;
    CHECK(!runtime_open(harness_write_file("game.dme", "/obj\n", -1), &(struct source_options){}, &error));
    CHECK_REGEX(error->message, "spritescope-preset.yaml:1:11: `defines` must be a string");
}

/* The behavior of BYOND that Space Station 13 depends on. */

static const char *evaluate(const char *code, const char *statements)
{
    return run_statements(harness_write_file("game.dm", code, -1), statements);
}

TEST(length_of_an_atom_is_zero_whatever_it_contains)
{
    CHECK_STRING_EQUAL(evaluate("", "new /obj(usr); world.log << length(usr)"), "0");
}

TEST(zero_in_a_list_of_color_rows_is_a_row_of_zeros)
{
    CHECK_STRING_EQUAL(evaluate("", "usr.color = list(0, 0, 0, 0); world.log << \"[usr.color] [usr.alpha]\""),
                       "#000000 0");
}

TEST(filter_is_not_a_datum)
{
    CHECK_STRING_EQUAL(evaluate("", "world.log << istype(filter(type = \"blur\"), /datum)"), "0");
}

TEST(square_world_view_reads_as_a_distance)
{
    CHECK_STRING_EQUAL(evaluate("/world/view = \"15x15\"\n", "world.log << world.view"), "7");
    CHECK_STRING_EQUAL(evaluate("/world/view = \"19x15\"\n", "world.log << world.view"), "19x15");
}

TEST(configuration_set_without_a_parameter_is_a_list)
{
    CHECK_STRING_EQUAL(evaluate("", "world.log << islist(world.GetConfig(\"ban\"))"), "1");
}

TEST(loop_over_all_atoms_visits_turfs_last)
{
    CHECK_STRING_EQUAL(
        evaluate("/world/maxx = 1\n", "new /obj(usr.loc)\nfor(var/atom/A in world)\n\tworld.log << A.type"),
        "/mob|/obj|/area|/turf");
}

TEST(second_argument_of_locate_is_the_container)
{
    CHECK_STRING_EQUAL(evaluate("", "var/obj/A = new; var/obj/B = new(usr)\n"
                                    "world.log << \"[locate(/obj, usr) == B] [isnull(locate(/obj, A))]\""),
                       "1 1");
}

TEST(loop_without_a_list_does_not_visit_images)
{
    CHECK_STRING_EQUAL(
        evaluate("", "var/image/I = new; var/count = 0\nfor(var/image/J)\n\tcount++\nworld.log << count"), "0");
}

TEST(empty_initial_icon_state_of_an_atom_is_null)
{
    CHECK_STRING_EQUAL(evaluate("/obj/icon_state = \"\"\n/datum/tile/var/icon_state = \"\"\n",
                                "var/obj/O = new; var/datum/tile/T = new\n"
                                "world.log << json_encode(list(initial(O.icon_state), initial(T.icon_state)))"),
                       "[null,\"\"]");
}

TEST(preset_define_does_not_replace_a_var_named_cbt)
{
    CHECK_REGEX(run_project(write_station(), "var/datum/CBT = new; world.log << CBT.type", (struct source_options){}),
                "\\|/datum$");
}

TEST(global_list_of_literals_exists_before_an_earlier_initializer_runs)
{
    CHECK_STRING_EQUAL(evaluate("var/first = Register()\nvar/list/names = list(\"a\" = list(1))\nvar/list/empty = new\n"
                                "/proc/Register()\n\tempty.Add(\"b\")\n\tnames += empty\n",
                                "world.log << jointext(names, \",\")"),
                       "a,b");
}
