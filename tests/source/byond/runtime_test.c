#include "engine/source/byond/runtime/frames/frame_log.h"
#include "engine/source/byond/runtime/runtime.h"
#include "engine/timeline/timeline.h"
#include "engine/world/animation/animation.h"
#include "tests/source/byond/map_fixture.h"
#include "tests/support/test_png.h"

#define SMALL_WORLD "/world\n\tmaxx = 5\n\tmaxy = 5\n\tview = 2\n"
#define TRACED_MOVES                                                                                              \
    "/turf/Enter()\n\tworld.log << \"enter [x]\"\n\treturn ..()\n/turf/Exited()\n\tworld.log << \"exited [x]\"\n" \
    "/obj/Crossed()\n\tworld.log << \"crossed\"\n/obj/Bump(atom/A)\n\tworld.log << \"bump [A.type]\"\n"

static struct timeline *open_project(const char *code, const char *statements, const char *keys)
{
    g_autofree char *eval = g_strdup(statements);
    const struct source_options options = {.run.evals = (char *[]){eval, nullptr}, .keys = keys};
    return test_timeline_open(harness_write_file("game.dm", code, -1), &options);
}

/* Returns the lines of world.log joined by "|", followed by the warnings. */
static const char *get_log(struct timeline *timeline, int frame)
{
    test_timeline_seek(timeline, frame);
    const struct runtime_output output = runtime_get_output(timeline_get_source(timeline), frame);
    g_autoptr(GString) text = g_string_new(nullptr);
    for (size_t i = 0; i < output.log_line_count; i++)
        g_string_append_printf(text, "%s%s", i ? "|" : "", output.log_lines[i]);
    return g_intern_string(g_string_append(text, test_timeline_get_warnings(timeline))->str);
}

static const char *run_statements(const char *code, const char *statements, int frame)
{
    g_autoptr(timeline_type) timeline = open_project(code, statements, nullptr);
    return get_log(timeline, frame);
}

static const char *run_keys(const char *code, const char *keys, int frame)
{
    g_autoptr(timeline_type) timeline = open_project(code, nullptr, keys);
    return get_log(timeline, frame);
}

static void write_floor_icon(void)
{
    uint32_t pixels[32 * 32];
    memset(pixels, UINT8_MAX, sizeof pixels);
    test_png_write("floor.png", pixels, 32, 32, nullptr);
}

static const char *resolve_name(const struct timeline *timeline, const char *text)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(GString) name = g_string_new(nullptr);
    struct appearance_path path;
    if (world_find_sprite(timeline_get_world(timeline), text, &path, &error))
        world_format_name(timeline_get_world(timeline), &path, name);
    return g_intern_string(error ? error->message : name->str);
}

TEST(startup_calls_new_on_areas_turfs_movables_and_world_with_map_edits_applied)
{
    harness_write_file("m.dmm", "\"a\" = (/obj{name = \"pen\"},/obj,/turf,/area)\n(1,1,1) = {\"\na\n\"}\n", -1);
    g_autoptr(timeline_type) timeline = open_project(
        "#include \"m.dmm\"\n/atom/New()\n\tworld.log << name\n/world/New()\n\tworld.log << maxx\n", nullptr, nullptr);
    CHECK_STRING_EQUAL(get_log(timeline, 0), "area|turf|pen|obj|1|mob");
    CHECK_STRING_EQUAL(resolve_name(timeline, "pen"), "/obj@1,1,1");
    CHECK_STRING_EQUAL(resolve_name(timeline, "/obj@1,1,1~2"), "/obj@1,1,1~2");
}

TEST(a_long_client_list_rejects_duplicates_and_loses_deleted_items)
{
    CHECK_STRING_EQUAL(run_statements(SMALL_WORLD,
                                      "var/list/L = list(), images = usr.client.images\n"
                                      "for(var/i in 1 to 200)\n\tL += image(null)\n\timages += L[i]\n"
                                      "images += L; images -= L[2]; del(L[1]); images += L[1]; images += L[2]\n"
                                      "world.log << \"[length(images)] [images[1] == L[3]] [images[199] == L[2]]\"",
                                      0),
                       "199 1 1");
}

TEST(replacing_a_turf_keeps_its_references_and_contents)
{
    CHECK_STRING_EQUAL(run_statements(SMALL_WORLD "/turf/wall\n/area/var/is_outside = 1\n",
                                      "var/turf/T = locate(3, 3, 1); var/obj/O = new(T); new /turf/wall(T)\n"
                                      "world.log << \"[T.type] [O.loc == T] [T.contents.len]\"\n"
                                      "del(locate(3, 3, 1)); world.log << T.type; world.log << T.loc.is_outside",
                                      0),
                       "/turf/wall 1 1|/turf|1");
}

TEST(resizing_the_map_adds_turfs_and_evicts_the_contents_of_removed_ones)
{
    CHECK_STRING_EQUAL(run_statements(SMALL_WORLD,
                                      "var/obj/O = new(locate(5, 5, 1)); var/area/A = O.loc.loc; world.maxz++\n"
                                      "world.log << A.contents.len; world.maxx = 2\n"
                                      "world.log << \"[isnull(O.loc)] [length(block(1, 1, 1, 9, 9, 9))]\"",
                                      0),
                       "52|1 20");
}

TEST(map_larger_than_the_limit_is_an_error)
{
    const char *path = harness_write_file("game.dm", "/world/New()\n\tmaxx = 5000\n", -1);
    CHECK_REGEX(test_timeline_get_open_error(path, &(struct source_options){}), "game.dm:2.*5000 x 1 x 1");
}

TEST(tile_move_calls_the_movement_procs_in_order_and_bumps_a_dense_atom)
{
    CHECK_STRING_EQUAL(
        run_statements(SMALL_WORLD TRACED_MOVES "/obj/rock/density = 1\n",
                       "new /obj(locate(2, 3, 1)); new /mob(locate(3, 3, 1))\n"
                       "var/obj/rock/R = new(locate(1, 3, 1)); step(R, EAST); world.log << step(R, EAST)",
                       0),
        "enter 1|enter 2|exited 1|crossed|enter 3|bump /mob|0");
}

TEST(pixel_move_stops_where_the_bounds_touch)
{
    CHECK_STRING_EQUAL(run_statements(SMALL_WORLD "/obj/density = 1\n/obj/bound_width = 20\n",
                                      "var/obj/A = new(locate(1, 3, 1)); var/obj/B = new(locate(2, 3, 1))\n"
                                      "step(A, EAST, 20); world.log << \"[A.step_x] [bounds_dist(A, B)]\"\n"
                                      "step(A, NORTH, 4); world.log << A.locs.len",
                                      0),
                       "12 0|2");
}

TEST(range_lists_rings_outward_and_view_stops_at_a_wall)
{
    CHECK_STRING_EQUAL(run_statements(SMALL_WORLD,
                                      "for(var/turf/T in range(1, locate(1, 1, 1))) world.log << \"[T.x][T.y]\"\n"
                                      "for(var/turf/W in block(3, 1, 1, 3, 5)) W.opacity = 1\n"
                                      "world.log << \"[locate(3, 1, 1) in view(4)][locate(4, 1, 1) in view(4)]\"",
                                      0),
                       "11|12|21|22|10");
}

TEST(walk_to_goes_around_an_obstacle)
{
    CHECK_STRING_EQUAL(run_statements(SMALL_WORLD,
                                      "for(var/turf/W in block(2, 1, 1, 2, 2)) W.density = 1\n"
                                      "walk_to(usr, locate(3, 1, 1)); spawn(8) world.log << \"[usr.x],[usr.y]\"",
                                      8),
                       "3,1");
}

TEST(assigning_a_key_moves_the_client_to_another_mob)
{
    CHECK_STRING_EQUAL(run_statements("/mob/Login()\n\tworld.log << \"in [client]\"\n/mob/Logout()\n\tworld.log << "
                                      "\"out [isnull(key)]\"\n",
                                      "var/mob/M = new; M.key = usr.key; world.log << (M.client.eye == M)", 0),
                       "in Player|out 1|in Player|1");
}

TEST(skin_macros_run_verbs_on_press_and_release)
{
    harness_write_file("skin.dmf",
                       "macro \"m\"\n\telem\n\t\tname = \"W\"\n\t\tcommand = \"set-speed 2\"\n"
                       "\telem\n\t\tname = \"W+UP\"\n\t\tcommand = \"set-speed 0\"\n",
                       -1);
    CHECK_STRING_EQUAL(run_keys("#include \"skin.dmf\"\n/mob/verb/set_speed(n as num)\n\tworld.log << world.time + n\n",
                                "1:w,5:press=w,9:release=w,10:verb=set-speed 10", 10),
                       "3|2|7|9|20");
}

TEST(macros_that_code_adds_to_the_set_from_winget_run_verbs)
{
    CHECK_STRING_EQUAL(run_keys("/mob/verb/jump()\n\tworld.log << \"jump\"\n/mob/Login()\n"
                                "\twinset(src, \"j\", \"parent=[winget(src, null, \"macro\")];name=J;command=jump\")\n",
                                "1:j", 1),
                       "jump");
}

TEST(verb_arguments_are_chosen_by_name_from_their_lists_or_asked_for)
{
    static const char code[] =
        SMALL_WORLD "/obj/red_key\n/mob/var/list/sizes = list(4, 8)\n/mob/Login()\n\t..()\n\tnew /obj/red_key(loc)\n"
                    "/mob/verb/take(obj/O)\n\tworld.log << O.type\n"
                    "/mob/verb/resize(size in sizes)\n\tworld.log << size + 1\n"
                    "/mob/verb/wait(count = 3 as num)\n\tworld.log << count\n";
    CHECK_STRING_EQUAL(run_keys(code, "1:verb=take red-key,2:verb=take,3:verb=take sword", 3),
                       "/obj/red_key|/obj/red_key");
    CHECK_STRING_EQUAL(run_keys(code, "1:verb=resize 8,2:verb=resize,3:verb=resize 5,4:verb=wait", 4), "9|5|3");
}

TEST(overriding_verb_inherits_the_source_setting)
{
    CHECK_STRING_EQUAL(run_keys(SMALL_WORLD "/obj/verb/use()\n\tset src in oview(1)\n/obj/lever/use()\n"
                                            "\tworld.log << x\n/world/New()\n\tnew /obj/lever(locate(2, 1, 1))\n",
                                "1:verb=use", 1),
                       "2");
}

TEST(animating_the_client_sets_its_vars_and_animates_the_viewer)
{
    g_autoptr(timeline_type) timeline = open_project(
        SMALL_WORLD "/client/pixel_y = 3\n",
        "animate(usr.client, pixel_x = 40, transform = matrix(), time = 4); world.log << usr.client.pixel_x", nullptr);
    CHECK_STRING_EQUAL(get_log(timeline, 1), "40");
    const struct settings *settings = &timeline_get_world(timeline)->settings;
    const struct appearance viewer = settings_get_viewer_appearance(settings);
    struct animated_appearance storage;
    CHECK_INT((int)animation_evaluate(&viewer, 1, &storage)->pixel_x, 10);
    CHECK_INT((int)viewer.pixel_y, 3);
}

TEST(repop_recreates_only_the_deleted_mapped_movables)
{
    harness_write_file("m.dmm",
                       "\"a\" = (/obj{name = \"pen\"},/obj{name = \"cup\"},/turf,/area)\n(1,1,1) = {\"\na\n\"}\n", -1);
    CHECK_STRING_EQUAL(run_statements("#include \"m.dmm\"\n/obj/New()\n\tworld.log << name\n",
                                      "for(var/obj/O in world) if(O.name == \"cup\") del(O)\n"
                                      "world.Repop(); world.Repop()",
                                      0),
                       "pen|cup|cup");
}

TEST(project_proc_does_not_replace_a_helper_of_the_built_in_procs)
{
    CHECK_STRING_EQUAL(run_statements(SMALL_WORLD "/proc/_walk(mover, direction)\n\twalk(mover, direction)\n",
                                      "_walk(usr, EAST); spawn(9) world.log << usr.x", 9),
                       "5");
}

static int get_marker_offset(struct timeline *timeline, int frame)
{
    test_timeline_seek(timeline, frame);
    return (int)test_timeline_get_appearance(timeline, "marker")->pixel_x;
}

TEST(long_run_discards_old_revisions_and_still_shows_every_frame)
{
    enum { LAST_FRAME = 140 };
    g_autoptr(timeline_type) timeline =
        open_project(SMALL_WORLD,
                     "var/obj/marker = new(usr.loc); var/list/others = list()\n"
                     "for(var/i in 1 to 2000) others += new /obj\n"
                     "spawn() while(TRUE) { sleep(1); marker.pixel_x++; for(var/obj/other in others) other.pixel_y++; "
                     "others[1] = new /obj }",
                     nullptr);
    CHECK_INT(get_marker_offset(timeline, LAST_FRAME), LAST_FRAME);
    const struct frame_log *log = runtime_from_vm(runtime_get_vm(timeline_get_source(timeline)))->log;
    const int first_frame = log->first_frame;
    CHECK(first_frame > 3);
    CHECK(log->revisions->len < 2000 * (LAST_FRAME - 50));
    for (int frame = LAST_FRAME; frame >= first_frame + 40; frame -= 10)
        CHECK_INT(get_marker_offset(timeline, frame), frame);
    CHECK_INT(get_marker_offset(timeline, 3), 3);
    CHECK_INT(get_marker_offset(timeline, 5), 5);
}

TEST(static_var_of_a_proc_is_initialized_after_the_global_var_that_it_reads)
{
    CHECK_STRING_EQUAL(run_statements("/mob/proc/get_size()\n\tvar/static/size = global.names.len\n"
                                      "\tvar/static/twice = size * 2\n\treturn twice\nvar/list/names = list(1, 2)\n",
                                      "world.log << usr.get_size()", 0),
                       "4");
}

TEST(icon_is_null_in_the_initializer_of_a_static_var)
{
    CHECK_STRING_EQUAL(
        run_statements("/mob/var/static/list/icons = list(icon)\n", "world.log << json_encode(usr.icons)", 0),
        "[null]");
}

TEST(verb_of_an_unrelated_type_runs_on_its_holder)
{
    CHECK_STRING_EQUAL(
        run_keys("/mob/admin/verb/inspect()\n\tworld.log << type\n/proc/greet()\n\tworld.log << usr.type\n"
                 "/mob/Login()\n\tverbs += list(/mob/admin/verb/inspect, /proc/greet)\n",
                 "1:verb=inspect,2:verb=greet", 2),
        "/mob|/mob");
}

TEST(verb_of_an_unrelated_type_cannot_read_a_var_that_its_holder_lacks)
{
    CHECK_REGEX(run_keys("/mob/admin/var/rank = 3\n/mob/admin/verb/inspect()\n\tworld.log << rank\n"
                         "/mob/Login()\n\tverbs += /mob/admin/verb/inspect\n",
                         "1:verb=inspect", 1),
                "undefined variable /mob/var/rank");
}

TEST(shrinking_the_map_calls_del_on_the_removed_turfs)
{
    CHECK_STRING_EQUAL(run_statements("/world/maxx = 3\n/turf/Del()\n\tworld.log << x\n\t..()\n", "world.maxx = 1", 0),
                       "2|3");
}

TEST(assigning_the_pixloc_of_a_turf_has_no_effect)
{
    CHECK_STRING_EQUAL(
        run_statements(SMALL_WORLD, "var/turf/T = locate(2, 2, 1); T.pixloc = usr.pixloc; world.log << T.x", 0), "2");
}

TEST(client_bounds_include_its_pixel_offsets_and_are_null_off_the_map)
{
    CHECK_STRING_EQUAL(
        run_statements(SMALL_WORLD,
                       "var/client/C = usr.client; C.eye = locate(3, 3, 1); C.pixel_x = 5; C.pixel_z = 7\n"
                       "world.log << json_encode(C.bounds); C.eye = null; world.log << isnull(C.bound_x)",
                       0),
        "[6,8,160,160,1]|1");
}

TEST(block_spawned_by_a_mouse_event_runs_before_the_next_event)
{
    write_floor_icon();
    CHECK_STRING_EQUAL(run_keys(SMALL_WORLD
                                "/turf/icon = 'floor.png'\n/turf/MouseDown()\n\tspawn() world.log << \"down\"\n"
                                "/turf/MouseUp()\n\tworld.log << \"up\"\n",
                                "1:click=100,60", 1),
                       "down|up");
}

TEST(ispointer_accepts_only_pointers)
{
    CHECK_STRING_EQUAL(
        run_statements("", "var/n = 1; world.log << \"[ispointer(&n)][ispointer(n)][ispointer(usr)]\"", 0), "100");
}

TEST(click_reaches_the_atom_under_a_screen_pixel)
{
    write_floor_icon();
    CHECK_STRING_EQUAL(run_keys(SMALL_WORLD "/turf/icon = 'floor.png'\n/turf/Click(location, control, params)\n"
                                            "\tworld.log << \"[x],[y] [params]\"\n",
                                "1:click=100,60,shift", 1),
                       "2,2 icon-x=5;icon-y=4;left=1;button=left;shift=1;screen-loc=4:5,4:4");
}

TEST(prompt_takes_its_default_unless_prompts_wait_for_an_answer)
{
    const char *code =
        "/mob/verb/ask()\n\tvar/answer = input(\"Which?\") in list(\"a\", \"b\")\n\tworld.log << answer\n";
    g_autoptr(timeline_type) timeline = open_project(code, nullptr, "1:verb=ask,2:prompts=wait,3:verb=ask,6:answer=b");
    CHECK_STRING_EQUAL(get_log(timeline, 5), "a");
    CHECK_STRING_EQUAL(runtime_get_output(timeline_get_source(timeline), 5).prompt.message, "Which?");
    CHECK_STRING_EQUAL(get_log(timeline, 7), "a|b");
}

TEST(stepping_back_shows_atoms_before_they_spawn_and_after_they_are_deleted)
{
    g_autoptr(timeline_type) timeline =
        open_project(SMALL_WORLD, "spawn(2) {var/obj/O = new(usr.loc); O.tag = \"coin\"; sleep(2); del(O)}", nullptr);
    test_timeline_seek(timeline, 5);
    CHECK_INT(test_timeline_get_atom(timeline, "coin").status, ATOM_STATUS_DELETED);
    test_timeline_seek(timeline, 3);
    CHECK_INT(test_timeline_get_atom(timeline, "coin").status, ATOM_STATUS_PLACED);
    test_timeline_seek(timeline, 1);
    CHECK_INT(test_timeline_get_atom(timeline, "coin").status, ATOM_STATUS_NOT_SPAWNED);
}

TEST(input_at_an_earlier_frame_runs_the_project_again)
{
    g_autoptr(timeline_type) timeline =
        open_project(SMALL_WORLD, "world.log << rand(1000); spawn(4) world.log << usr.x", nullptr);
    const char *original = get_log(timeline, 5);
    REQUIRE(timeline_add_input(timeline, 2, "right", nullptr));
    CHECK_REGEX(get_log(timeline, 5), "^\\d+\\|2$");
    REQUIRE(timeline_truncate_inputs(timeline, 1, nullptr));
    CHECK_STRING_EQUAL(get_log(timeline, 5), original);
}

TEST(atoms_and_children_resolve_by_variable_tag_serial_and_icon_state)
{
    g_autoptr(timeline_type) timeline = open_project(
        SMALL_WORLD, "var/obj/hero = new; hero.tag = \"t\"; hero.overlays += list(\"hat\", \"cape\"); new /obj(usr)",
        nullptr);
    CHECK_STRING_EQUAL(resolve_name(timeline, "t"), "hero");
    CHECK_STRING_EQUAL(resolve_name(timeline, "usr"), "/mob#1");
    CHECK_STRING_EQUAL(resolve_name(timeline, "/obj#2"), "/obj#2");
    CHECK_STRING_EQUAL(resolve_name(timeline, "hero:cape"), "hero:overlay2");
    CHECK_STRING_EQUAL(resolve_name(timeline, "hero:cane"),
                       "no sprite is named 'hero:cane'; did you mean 'hero:cape'?");
}

TEST(redeclared_built_in_var_is_separate_from_the_built_in_one)
{
    static const char statements[] = "var/obj/grill/G = new; G.particles = new /datum; world.log << G.particles.type";
    CHECK_STRING_EQUAL(run_statements("/obj/grill/var/datum/particles\n", statements, 0), "/datum");
    CHECK_STRING_EQUAL(run_statements("/atom/movable/var/datum/particles\n/obj/grill\n", statements, 0), "/datum");
    CHECK_STRING_EQUAL(run_statements("/obj/grill/var/alpha = 7\n",
                                      "var/obj/grill/G = new; var/image/I = new; I.appearance = G.appearance\n"
                                      "world.log << \"[G.alpha] [I.alpha]\"",
                                      0),
                       "7 255");
}

TEST(indented_block_continues_in_the_next_included_file)
{
    harness_write_file("first.dm", "/obj/tool\n\tproc/use()\n\t\treturn 1\n", -1);
    harness_write_file("second.dm", "// More procs.\n\tproc/drop()\n\t\treturn type\n", -1);
    CHECK_STRING_EQUAL(run_statements("#include \"first.dm\"\n#include \"second.dm\"\n",
                                      "var/obj/tool/T = new; world.log << T.drop()", 0),
                       "/obj/tool");
}

TEST(verb_that_is_added_with_a_name_runs_under_that_name)
{
    static const char code[] = "/mob/proc/cast()\n\tvar/static/count = 0\n\tworld.log << ++count\n"
                               "/mob/Login()\n\tnew /mob/proc/cast(src, \"Fire\", \"Burns\")\n"
                               "\tnew /mob/proc/cast(src, \"Ice\")\n\tnew /mob/proc/cast(src, \"Ice\")\n"
                               "\tfor(var/spell in verbs)\n\t\tworld.log << \"[spell:name]:[spell:desc]\"\n";
    CHECK_STRING_EQUAL(run_keys(code, "1:verb=fire,2:verb=cast,3:verb=ice", 3), "Fire:Burns|Ice:|1|2");
}

TEST(deleting_the_mob_of_the_client_calls_logout_once)
{
    static const char statements[] = "var/client/C = usr.client; var/mob/M = usr; del(M)\n"
                                     "world.log << \"[isnull(M)] [isnull(C.mob)]\"";
    CHECK_STRING_EQUAL(run_statements("/mob/Logout()\n\tworld.log << key\n", statements, 0), "Player|1 1");
    CHECK_STRING_EQUAL(run_statements("/mob/Logout()\n\tworld.log << key\n\tdel(src)\n", statements, 0), "Player|1 1");
}

TEST(filter_color_reads_back_in_canonical_form)
{
    CHECK_STRING_EQUAL(run_statements("",
                                      "world.log << filter(type = \"outline\", color = \"#F00\"):color\n"
                                      "world.log << filter(type = \"drop_shadow\"):color\n"
                                      "world.log << jointext(filter(type = \"color\", color = \"blue\"):color, \"\")",
                                      0),
                       "#ff0000|#00000080|00000000001000010000");
}

/* Returns the column of the tile at the center of the screen in `frame`. */
static int get_center_column(struct timeline *timeline, int frame)
{
    test_timeline_seek(timeline, frame);
    const struct settings *settings = &timeline_get_world(timeline)->settings;
    const int center = settings->screen.camera[0] + settings->screen.width / 2;
    return (center - settings_get_tile_box(settings, 1, 1).x0) / settings->map.icon_size[0] + 1;
}

TEST(lazy_eye_jumps_when_the_mob_leaves_its_range)
{
    g_autoptr(timeline_type) timeline = open_project(
        "/world\n\tmaxx = 30\n\tmaxy = 5\n\tview = 2\n/client/lazy_eye = 2\n",
        "usr.loc = locate(10, 3, 1)\nspawn(1) usr.x = 12\nspawn(2) usr.x = 13\nspawn(3) usr.x = 25", nullptr);
    CHECK_INT(get_center_column(timeline, 1), 10);
    CHECK_INT(get_center_column(timeline, 2), 12);
    CHECK_INT(get_center_column(timeline, 3), 25);
}

TEST(finished_script_holds_no_reference_to_usr)
{
    CHECK_STRING_EQUAL(run_statements(SMALL_WORLD "/mob/lobby/Del()\n\tworld.log << \"collected\"\n\t..()\n",
                                      "usr = new /mob/lobby", 0),
                       "collected");
}
