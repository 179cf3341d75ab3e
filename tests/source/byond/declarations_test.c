#include "engine/world/expression/constants.h"
#include "tests/source/byond/map_fixture.h"
#include "tests/support/test_frame.h"
#include "tests/support/test_png.h"

/* Returns the icon_state that `code` assigns to /obj/a, and checks that there is no warning. */
static const char *evaluate_icon_state(const char *code)
{
    g_autoptr(timeline_type) timeline = test_map_open_tile(code, "/obj/a");
    CHECK_STRING_EQUAL(test_timeline_get_warnings(timeline), "");
    return test_map_format_var(timeline, "a", VAR_ICON_STATE);
}

TEST(type_tree_accepts_path_indentation_and_brace_syntax)
{
    CHECK_STRING_EQUAL(evaluate_icon_state("/obj/a/icon_state = \"ok\""), "ok");
    CHECK_STRING_EQUAL(evaluate_icon_state("obj\n\tb\n\t\ticon_state = \"no\"\n\ta\n\t\ticon_state = \"ok\"\n"), "ok");
    CHECK_STRING_EQUAL(evaluate_icon_state("obj/\r\n  a/\r\n// note\r\n    icon_state = \"ok\"\r\n"), "ok");
    CHECK_STRING_EQUAL(evaluate_icon_state("obj\r\ta\r\t\ticon_state = \"ok\"\r"), "ok");
    CHECK_STRING_EQUAL(evaluate_icon_state("\xef\xbb\xbf/obj{b{icon_state=\"no\"};a{dir=1;icon_state=\"ok\"}}"), "ok");
    CHECK_STRING_EQUAL(evaluate_icon_state("/obj\n{\na\n\ticon_state = \"ok\"\n}\n/mob/icon_state = \"no\""), "ok");
    CHECK_STRING_EQUAL(evaluate_icon_state("/obj\n\tb {\n\tdir = 1\n\t}\n\ta\n\t\ticon_state = \"ok\""), "ok");
    CHECK_STRING_EQUAL(evaluate_icon_state("/obj/a\n\tx = list(\n1,\n)\n\ticon_state = (\"o\" + // so\n\"k\")"), "ok");
}

TEST(leading_slash_makes_path_absolute)
{
    CHECK_STRING_EQUAL(evaluate_icon_state("/obj/b\n\tdir = 1\n /obj/a\n\t\ticon_state = \"ok\""), "ok");
    CHECK_STRING_EQUAL(evaluate_icon_state("/obj/a\n\t/mob/b/var/const/C = 1\n\ticon_state = \"ok\""), "ok");
}

TEST(include_is_allowed_inside_statement)
{
    harness_write_file("word.dm", "\"ok\"\n", -1);
    CHECK_STRING_EQUAL(evaluate_icon_state("/obj/a\n\ticon_state = (\n\t\t#include \"word.dm\"\n\t)\n"), "ok");
}

TEST(proc_bodies_are_skipped)
{
    static const char *const procs[] = {
        "\tproc/f(a = 1,\nb)\n\t\ticon_state = \"no\"\n\t\tg(\n)\n\t\ticon_state = \"no\"\n",
        "\tNew() icon_state = \"no\"; icon_state = \"no\"\n",
        "\tverb\n\t\tf()\n\t\t\ticon_state = \"no\"\n\t\tg() as text\n\t\t\ticon_state = \"no\"\n",
        "\tf() { if (a) { b }\nicon_state = \"no\" }\n",
        "\tf()\n\t{\n\ticon_state = \"no\"\n\t}\n",
        "\tf()\n\t\treturn {\"\n/obj/a/icon_state = \"no\"\n\"}\n",
        "\tf()\n\t\treturn \"<[f(\"\\[\")]>\"\n",
        "\tf()\n/* note */\n// note\n\t\ticon_state = \"no\"\n",
        "\tproc/operator[]=(a, b)\n\t\ticon_state = \"no\"\n\toperator+(a)\n\t\treturn\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(procs); i++) {
        g_autofree char *code = g_strconcat("/obj/a\n\ticon_state = \"ok\"\n", procs[i], "\tlayer = 7\n", nullptr);
        g_autoptr(timeline_type) timeline = test_map_open_tile(code, "/obj/a");
        CHECK_STRING_EQUAL(test_timeline_get_warnings(timeline), "");
        CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_ICON_STATE), "ok");
        CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_LAYER), "7");
    }
}

TEST(var_declaration_creates_no_type_or_override)
{
    g_autoptr(timeline_type) timeline =
        test_map_open_tile("/obj/a\n\tvar/obj/b/c[3]\n\tvar\n\t\ttmp/step_x = 9\n\t\td as num\n"
                           "\tpriority = 3\n\tunheard_of = 4\n\tvar obj/e\n",
                           "/obj/a,/obj/a/d");
    CHECK_INT(test_timeline_get_atom(timeline, "/obj/a").x, 0);
    CHECK_INT(test_timeline_get_atom(timeline, "/obj/a").priority, PRIORITY_NONE);
    CHECK_STRING_EQUAL(test_timeline_get_warnings(timeline),
                       "maps/m.dmm:1:15: warning: the project has no type /obj/a/d; it is "
                       "shown as /obj/a");
}

TEST(vars_are_inherited_and_last_override_wins)
{
    g_autoptr(timeline_type) timeline =
        test_map_open_tile("/obj/a/b/c\n/obj/a/layer = 5\n/atom/alpha = 9\n/atom/movable/dir = EAST\n"
                           "/obj/a/layer = 6\n/mob/big_rat\n/thing/parent_type = /obj/a\n"
                           "/floor/parent_type = /turf\n",
                           "/obj/a/b/c,/obj,/mob/big_rat,/thing,/floor,/area");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "c", VAR_LAYER), "6");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "c", VAR_DIR), "4");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "thing", VAR_LAYER), "6");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "/obj", VAR_LAYER), "3");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "/obj", VAR_PLANE), "0");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "big_rat", VAR_LAYER), "4");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "big_rat", VAR_NAME), "big rat");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "floor", VAR_LAYER), "2");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "floor", VAR_DIR), "2");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "area", VAR_LAYER), "1");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "area", VAR_ALPHA), "9");
    CHECK_REGEX(test_map_query_all_roots(timeline), "^/floor@1,1,1 /obj/a/b/c@");
}

TEST(parent_type_cycle_warns)
{
    g_autoptr(timeline_type) timeline =
        test_map_open_tile("/obj/a/parent_type = /obj/b\n/obj/b/parent_type = /obj/a\n/obj/b/layer = 8\n"
                           "/obj/c/parent_type = /gone",
                           "/obj/a");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_LAYER), "8");
    CHECK_REGEX(test_timeline_get_warnings(timeline), "^game.dme:2:22: .*own ancestor\ngame.dme:4:22: .*no such type$");
}

TEST(constants_resolve_from_innermost_scope)
{
    g_autoptr(timeline_type) timeline =
        test_map_open_tile("#define TABLE_LAYER 2.8 // note\nvar/const/A = 1, B = A + 1\n"
                           "/obj\n\tvar\n\t\tconst\n\t\t\tA = 10\n"
                           "/obj/a{pixel_x = A + B; layer = TABLE_LAYER}\n/mob/pixel_x = A\n",
                           "/obj/a,/mob");
    struct source *source = timeline_get_source(timeline);
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_PIXEL_X), "12");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_LAYER), "2.8");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "mob", VAR_PIXEL_X), "1");
    CHECK(edits_add(source->edits, &source->world, "mob.layer=TABLE_LAYER+B", nullptr));
}

TEST(invalid_value_warns_and_uses_inherited_value)
{
    g_autoptr(timeline_type) timeline =
        test_map_open_tile("var/const/A = B, B = A\n/obj{layer = 5; color = \"red\"; step_x = 2}\n"
                           "/obj/a\n\tlayer = rand(1, 2)\n\tcolor = \"#12\"\n\tstep_x = \"a\"\n\talpha = A\n",
                           "/obj/a{dir = }");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_LAYER), "5");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_COLOR), "red");
    CHECK_INT(test_timeline_get_atom(timeline, "a").x, fixed_from_int(2));
    CHECK_REGEX(test_timeline_get_warnings(timeline), "game.dme:4:10: warning: this layer is ignored: ");
    CHECK_REGEX(test_timeline_get_warnings(timeline), "game.dme:5:10: warning: this color is ignored: ");
    CHECK_REGEX(test_timeline_get_warnings(timeline), "game.dme:6:11: warning: this step_x is ignored: ");
    CHECK_REGEX(test_timeline_get_warnings(timeline), "game.dme:7:10: warning: this alpha is ignored: ");
    CHECK_REGEX(test_timeline_get_warnings(timeline), "maps/m.dmm:1:21: warning: this dir is ignored: ");
}

TEST(last_of_alpha_and_rgba_color_sets_alpha)
{
    g_autoptr(timeline_type) timeline = test_map_open_tile("/obj/a/alpha = 9\n/obj/b/color = \"#11223380\"",
                                                           "/obj/a{color = \"#11223380\"},/obj/b{alpha = 9}");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_ALPHA), "128");
    CHECK_INT(test_timeline_get_origin(timeline, "a", VAR_ALPHA).kind, ORIGIN_FILE);
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "b", VAR_ALPHA), "9");
}

TEST(windows_code_page_source_is_decoded)
{
    CHECK_STRING_EQUAL(evaluate_icon_state("// \xff\n/obj/a/icon_state = \"caf\xe9\""), "café");
}

TEST(includes_accept_windows_paths_and_are_read_once)
{
    harness_write_file("Code/Things.dm", "#include \"more.dm\"\n/obj/a/layer = 5", -1);
    harness_write_file("Code/more.dm", "#include \"..\\game.dme\"\n\n/obj/a{dir = 1; layer = 4}", -1);
    g_autoptr(timeline_type) timeline =
        test_map_open_tile("#include \"code\\things.DM\"\n#include \"maps\\m.dmm\"\n#include \"gone.dm\"\n"
                           "#include \"Code/more.dm\"",
                           "/obj/a");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_LAYER), "5");
    CHECK_STRING_EQUAL(test_timeline_get_origin(timeline, "a", VAR_DIR).location.file, "Code/more.dm");
    CHECK_INT(test_timeline_get_origin(timeline, "a", VAR_DIR).location.line, 3);
    CHECK_STRING_EQUAL(test_timeline_get_warnings(timeline),
                       "game.dme:3:1: warning: the included file \"gone.dm\" was not found");
}

TEST(syntax_error_does_not_affect_next_file)
{
    harness_write_file("bad.dm", "}\n/obj/b {\n\tname = \"open\n\tf(\n", -1);
    g_autoptr(timeline_type) timeline = test_map_open_tile("#include \"bad.dm\"\n/obj/a/layer = 5\n", "/obj/a");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_LAYER), "5");
    CHECK_REGEX(test_timeline_get_warnings(timeline), "^bad.dm:1:1: .*has no matching .\nbad.dm:3:9: .*no closing \"\n"
                                                      "bad.dm:4:3: .*never closed\nbad.dm:2:1: .*never closed$");
}

TEST(excessive_nesting_warns)
{
    g_autoptr(GString) code = g_string_new(nullptr);
    for (int i = 0; i < 5000; i++)
        g_string_append(code, "a{");
    for (int i = 0; i < 5000; i++)
        g_string_append_c(code, '}');
    g_string_append(code, "\n/obj/a/layer = C0\n");
    for (int i = 0; i < 5000; i++)
        g_string_append_printf(code, "var/const/C%d = C%d\n", i, i + 1);
    g_autoptr(timeline_type) timeline = test_map_open_tile(code->str, "/obj/a");
    CHECK_REGEX(test_timeline_get_warnings(timeline), "types nest more than 256 deep");
    CHECK_REGEX(test_timeline_get_warnings(timeline), "constants nest more than 256 deep");
    CHECK_STRING_EQUAL(test_map_format_var(timeline, "a", VAR_LAYER), "3");
}

TEST(icons_resolve_via_file_dir_and_source_directory)
{
    const uint32_t red = 0xffff0000;
    test_png_write_dmi("Art/Old/a.dmi", 32, &red, 1, "state = \"\"\n");
    test_png_write_dmi("code/b.dmi", 32, &red, 1, "state = \"\"\n");
    harness_write_file("code/b.dm", "/obj/b/icon = 'B.dmi'\n/obj/c/icon = 'gone.dmi'\n/obj/c/d", -1);
    g_autoptr(timeline_type) timeline =
        test_map_open_tile("#define FILE_DIR .\n#define FILE_DIR \"art\\old\"\n/obj/a/icon = 'a.dmi'\n"
                           "#include \"code/b.dm\"",
                           "/obj/a,/obj/b,/obj/c,/obj/c/d");
    CHECK(!icon_get_error(test_timeline_get_atom(timeline, "a").appearance->icon));
    CHECK(!icon_get_error(test_timeline_get_atom(timeline, "b").appearance->icon));
    CHECK_REGEX(test_timeline_get_warnings(timeline), "^code/b.dm:2:15: warning: .*gone.dmi.*$");
}

TEST(world_vars_set_tile_size_format_and_defaults)
{
    g_autoptr(timeline_type) timeline =
        test_map_open_tile("world\n\ticon_size = \"24x16\"\n\tmap_format = SIDE_MAP\n\tturf = /turf/grass\n"
                           "\tarea = /area/wild\n/turf/grass\n/area/wild\n",
                           "/obj");
    const struct source *source = timeline_get_source(timeline);
    CHECK_INT(source->world.settings.screen.width, 24);
    CHECK_INT(source->world.settings.screen.height, 16);
    CHECK_INT(source->world.settings.map.format, MAP_SIDE);
    CHECK_INT(world_get_setting_origin(&source->world, VAR_MAP_ICON_SIZE).location.line, 2);
    CHECK_STRING_EQUAL(test_map_query_all_roots(timeline), "/turf/grass@1,1,1 /obj@1,1,1");
    CHECK_STRING_EQUAL(test_map_find_ids(timeline, "wild"), "/area/wild@1,1,1");

    timeline_destroy(timeline);
    timeline = test_map_open_tile("/world/icon_size = 0", "/obj");
    source = timeline_get_source(timeline);
    CHECK_INT(source->world.settings.screen.width, 32);
    CHECK_REGEX(test_timeline_get_warnings(timeline), "^game.dme:1:20: warning: this icon_size is ignored");
}

TEST(scope_operator_reads_any_var_with_the_macros_of_its_line)
{
    CHECK_STRING_EQUAL(evaluate_icon_state("#define V \"ok\"\n/obj/b\n\tvar/look = (V +\n\"\"); var/x = 1\n#undef V\n"
                                           "#define V \"no\"\n/obj/b/c\n/obj/a/icon_state = /obj/b/c::look"),
                       "ok");
    CHECK_STRING_EQUAL(
        evaluate_icon_state("#define MAKE(v) /obj/b/var/look = v\nMAKE(\"ok\")\n/obj/a/icon_state = /obj/b::look"),
        "ok");
}

/* Returns the proc that changes /obj/a at startup according to `code`, or "". */
static const char *find_startup_change(const char *code)
{
    g_autofree char *complete_code = g_strconcat("/obj/a\n", code, nullptr);
    g_autoptr(timeline_type) timeline = test_map_open_tile(complete_code, "/obj/a");
    const struct world *world = timeline_get_world(timeline);
    g_autoptr(GArray) notes = g_array_new(FALSE, FALSE, sizeof(struct source_note));
    world->ops->get_notes(world->context, test_timeline_find_sprite(timeline, "a").atom, notes);
    const char *text = notes->len ? g_array_index(notes, struct source_note, 0).text : "";
    g_autofree char *path = g_strndup(text, strcspn(text, " "));
    return g_intern_string(path);
}

TEST(unrun_note_names_the_proc_that_changes_an_appearance_or_deletes_the_atom)
{
    CHECK_STRING_EQUAL(find_startup_change("/obj/a/New()\n\tif(x)\n\t\tsrc.pixel_x += 2"), "/obj/a/New");
    CHECK_STRING_EQUAL(find_startup_change("/obj/New() loc.overlays.Add(1)\n/obj/a/New() ..()"), "/obj/New");
    CHECK_STRING_EQUAL(find_startup_change("/obj/proc/Initialize() update()\n/obj/a/proc/update() {icon_state = 1}"),
                       "/obj/Initialize");
    CHECK_STRING_EQUAL(find_startup_change("#define REMOVE(x) del(x)\n/obj/a/New()\n\tREMOVE(src)"), "/obj/a/New");
    CHECK_STRING_EQUAL(find_startup_change("#define HINT_QDEL 2\n/obj/proc/Initialize() return HINT_QDEL"),
                       "/obj/Initialize");
}

TEST(an_explanation_has_one_unrun_note)
{
    static const uint32_t color = 0xffffffff;
    test_png_write_dmi("a.dmi", 32, &color, 1, "state = \"\"\n");
    g_autoptr(timeline_type) timeline =
        test_map_open_tile("/obj/icon = 'a.dmi'\n/obj/a/New() dir = 1\n/obj/b/New() dir = 1", "/obj/a,/obj/b");
    g_autoptr(explanation_type) explanation = test_frame_explain(timeline, "a");
    int note_count = 0;
    for (guint i = 0; i < explanation->notes->len; i++)
        note_count += g_strcmp0(g_array_index(explanation->notes, struct note, i).name, "unrun") == 0;
    CHECK_INT(explanation->causes->len, 1);
    CHECK_INT(note_count, 1);
}

TEST(unrun_note_is_absent_if_startup_code_changes_no_appearance)
{
    CHECK_STRING_EQUAL(
        find_startup_change("/obj/a/New()\n\tvar/icon = f(layer = 1)\n\tname = dir == 1\n/obj/a/Del() alpha = 0"), "");
    CHECK_STRING_EQUAL(find_startup_change("/obj/New() alpha = 0\n/obj/a/New() return"), "");
    CHECK_STRING_EQUAL(find_startup_change("/obj/a/New() other.update()\n/obj/proc/update() alpha = 0"), "");
    CHECK_STRING_EQUAL(find_startup_change("/atom/New()\n\tif(color) tint()\n/atom/proc/tint() color = 1"), "");
}

TEST(built_in_constants_of_dm_code_equal_those_of_scenes)
{
    g_autofree char *text =
        vfs_read_text(nullptr, harness_get_source_path("engine/dm/stddef.dm"), &(size_t){}, nullptr);
    g_autoptr(GRegex) regex = g_regex_new("(\\w+) (?:= )?(-?\\d+)$", G_REGEX_MULTILINE, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    int compared_count = 0;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, nullptr)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        const struct constant *constant = constant_find(groups[1]);
        if (constant)
            harness_check_int(g_ascii_strtoll(groups[2], nullptr, 10), constant->value, constant->name, __FILE__,
                              __LINE__);
        compared_count += constant != nullptr;
    }
    CHECK(compared_count > 100);
}
