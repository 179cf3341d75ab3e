/* The appearance vars and lists, as DM code reads them. */
#include "tests/source/byond/appearance_fixture.h"

TEST(default_name_comes_from_the_type_unless_an_ancestor_sets_one)
{
    CHECK_STRING_EQUAL(get_appearance_script_log("/obj/oak_door\n"
                                                 "/obj/sign/name = \"notice\"\n"
                                                 "/obj/sign/big\n",
                                                 "log_json(list(/obj/oak_door::name, /obj/sign/big::name, box.text))"),
                       "[\"oak door\",\"notice\",\"o\"]");
}

TEST(each_kind_has_its_default_layer_and_plane)
{
    CHECK_SCRIPT_LOG("var/image/I = new\n"
                     "log_json(list(box.layer, usr.layer, box.loc.layer, box.plane, I.layer, I.plane))",
                     "[3,4,2,0,-1,-32767]");
}

TEST(numbers_are_clamped_and_truncated)
{
    CHECK_SCRIPT_LOG("box.alpha = 300\n"
                     "box.pixel_x = 2.9\n"
                     "box.density = 5\n"
                     "box.dir = 0\n"
                     "log_json(list(box.alpha, box.pixel_x, box.density, box.dir))",
                     "[255,2,1,2]");
}

TEST(color_is_normalized_and_sets_alpha)
{
    CHECK_SCRIPT_LOG("box.color = \"#F008\"\n"
                     "log_json(list(box.color, box.alpha))\n"
                     "box.color = \"white\"\n"
                     "log_json(box.color)",
                     "[\"#ff0000\",136]\n"
                     "null");
}

TEST(color_matrix_reads_as_twenty_numbers)
{
    CHECK_SCRIPT_LOG("box.color = list(0, 1, 0, 1, 0, 0, 0, 0, 1)\n"
                     "log_json(box.color)",
                     "[0,1,0,0,1,0,0,0,0,0,1,0,0,0,0,1,0,0,0,0]");
}

TEST(transform_is_copied_when_it_is_read)
{
    CHECK_SCRIPT_LOG("box.transform *= 2\n"
                     "var/matrix/M = box.transform\n"
                     "M.Scale(5)\n"
                     "log_json(box.transform.a)",
                     "2");
}

TEST(appearances_with_equal_vars_are_equal)
{
    CHECK_SCRIPT_LOG("var/image/a = image('art.dmi', \"red\")\n"
                     "var/mutable_appearance/b = new\n"
                     "b.icon_state = \"red\"\n"
                     "b.icon = 'art.dmi'\n"
                     "log_json(a.appearance == b.appearance)\n"
                     "b.alpha = 1\n"
                     "log_json(a.appearance == b.appearance)",
                     "1\n"
                     "0");
}

TEST(ref_of_an_appearance_identifies_its_vars)
{
    CHECK_SCRIPT_LOG("var/image/a = image(layer = 1)\n"
                     "var/image/b = image(layer = 2)\n"
                     "log_json(list(ref(a.appearance) == ref(b.appearance), ref(a.appearance) == ref(a.appearance)))",
                     "[0,1]");
}

TEST(assigning_an_appearance_preserves_dir_and_density)
{
    CHECK_SCRIPT_LOG("usr.dir = EAST\n"
                     "usr.alpha = 9\n"
                     "box.appearance = usr.appearance\n"
                     "log_json(list(box.dir, box.density, box.alpha))\n"
                     "box.appearance = new /mutable_appearance(usr)\n"
                     "log_json(list(box.dir, box.density))",
                     "[2,0,9]\n"
                     "[4,1]");
}

TEST(overlay_is_a_copy_of_its_image)
{
    CHECK_SCRIPT_LOG("var/image/I = image('art.dmi', \"red\")\n"
                     "box.overlays += I\n"
                     "I.icon_state = \"green\"\n"
                     "box.overlays -= I\n"
                     "log_json(box.overlays[1]:icon_state)",
                     "\"red\"");
}

TEST(every_kind_of_overlay_is_removed_by_value)
{
    CHECK_SCRIPT_LOG(
        "box.overlays += list(\"red\", 'art.dmi', /obj, image(layer = 7), usr, icon('art.dmi', \"red\"), null)\n"
        "log_json(box.overlays.len)\n"
        "box.overlays -= list(\"red\", 'art.dmi', /obj, image(layer = 7), usr, icon('art.dmi', \"red\"))\n"
        "log_json(box.overlays.len)",
        "6\n"
        "0");
}

TEST(type_as_an_overlay_has_its_computed_defaults)
{
    CHECK_STRING_EQUAL(get_appearance_script_log("/obj/big/transform = matrix(2, 0, 0, 0, 2, 0)\n",
                                                 "box.overlays += list(/obj/big, /obj/big{alpha = 5})\n"
                                                 "log_json(list(box.overlays[1]:transform:a, box.overlays[2]:alpha))"),
                       "[2,5]");
}

TEST(copied_appearance_has_its_own_overlays)
{
    CHECK_SCRIPT_LOG("box.overlays += \"red\"\n"
                     "var/mutable_appearance/copy = new(box)\n"
                     "copy.overlays += \"green\"\n"
                     "copy.overlays.Cut(1, 2)\n"
                     "log_json(list(box.overlays[1]:icon_state, copy.overlays[1]:icon_state))",
                     "[\"red\",\"green\"]");
}

TEST(excessive_nesting_of_overlays_is_an_error)
{
    CHECK_SCRIPT_LOG("var/image/I = new\n"
                     "for (var/i in 1 to 300)\n"
                     "\tI.overlays = list(I)",
                     "error: overlays and underlays are nested more than 256 levels deep");
}

TEST(image_arguments_ignore_the_parameters_of_new)
{
    CHECK_STRING_EQUAL(get_appearance_script_log("/mutable_appearance/New(source)\n"
                                                 "\t..()\n",
                                                 "var/mutable_appearance/copy = new(icon_state = \"red\", layer = 2)\n"
                                                 "log_json(list(copy.icon_state, copy.layer))"),
                       "[\"red\",2]");
}

TEST(vis_locs_mirrors_vis_contents)
{
    CHECK_SCRIPT_LOG("var/obj/lamp = new\n"
                     "box.vis_contents += list(lamp, lamp)\n"
                     "log_json(list(box.vis_contents.len, lamp.vis_locs[1] == box))\n"
                     "lamp.vis_locs.Cut()\n"
                     "log_json(box.vis_contents.len)",
                     "[1,1]\n"
                     "0");
}

TEST(deleted_atom_leaves_vis_contents_and_vis_locs)
{
    CHECK_SCRIPT_LOG("var/obj/lamp = new\n"
                     "var/obj/shade = new\n"
                     "box.vis_contents += lamp\n"
                     "lamp.vis_contents += shade\n"
                     "del(lamp)\n"
                     "log_json(list(box.vis_contents.len, shade.vis_locs.len))",
                     "[0,0]");
}

TEST(verbs_start_as_those_of_the_type)
{
    CHECK_STRING_EQUAL(get_appearance_script_log("/obj/lever/verb/pull()\n", "var/obj/lever/lever = new\n"
                                                                             "log_json(lever.verbs.len)\n"
                                                                             "lever.verbs += /obj/lever/verb/pull\n"
                                                                             "lever.verbs -= /obj/lever/verb/pull\n"
                                                                             "log_json(lever.verbs.len)"),
                       "1\n"
                       "0");
}

TEST(named_filter_replaces_its_namesake)
{
    CHECK_SCRIPT_LOG("box.filters += filter(type = \"blur\", name = \"a\")\n"
                     "box.filters += filter(type = \"outline\", size = 3, name = \"a\")\n"
                     "log_json(list(box.filters.len, box.filters[\"a\"]:size))\n"
                     "box.filters -= \"a\"\n"
                     "log_json(box.filters.len)",
                     "[1,3]\n"
                     "0");
}

TEST(only_an_attached_filter_changes_its_object)
{
    CHECK_SCRIPT_LOG("var/original = filter(type = \"blur\", size = 1)\n"
                     "box.filters = original\n"
                     "original:size = 9\n"
                     "log_json(box.filters[1]:size)\n"
                     "box.filters[1]:size = 2\n"
                     "log_json(box.appearance.filters[1]:size)",
                     "1\n"
                     "2");
}

TEST(writing_a_removed_filter_is_an_error)
{
    CHECK_SCRIPT_LOG("box.filters += filter(type = \"blur\")\n"
                     "var/removed = box.filters[1]\n"
                     "box.filters = null\n"
                     "removed:size = 2",
                     "error: cannot write size: the filter is no longer in its object's filters");
}

TEST(unknown_filter_type_is_an_error)
{
    CHECK_SCRIPT_LOG("filter(type = \"sharpen\")", "error: \"sharpen\" is not a filter type");
}

TEST(animate_assigns_the_final_values_at_once)
{
    CHECK_SCRIPT_LOG("box.pixel_x = 3\n"
                     "animate(box, pixel_x = 4, time = 5, flags = ANIMATION_RELATIVE)\n"
                     "animate(list(\"alpha\" = 7), 5)\n"
                     "log_json(list(box.pixel_x, box.alpha))",
                     "[7,7]");
}

TEST(animating_null_is_an_error)
{
    CHECK_SCRIPT_LOG("animate(null, alpha = 5, time = 5)", "error: nothing to animate");
}

TEST(initial_appearance_restores_the_defaults_of_the_type)
{
    CHECK_STRING_EQUAL(get_appearance_script_log("/obj/sign/icon_state = \"red\"\n",
                                                 "var/obj/sign/sign = new\n"
                                                 "sign.icon_state = \"green\"\n"
                                                 "sign.overlays += \"blink\"\n"
                                                 "sign.appearance = initial(sign.appearance)\n"
                                                 "log_json(list(sign.icon_state, length(sign.overlays)))"),
                       "[\"red\",0]");
}

TEST(color_matrix_row_that_is_a_list_is_the_default_row)
{
    CHECK_SCRIPT_LOG("box.color = list(\"#0f0\", \"#f00\", \"#00f\", list(0, 0, 0))\n"
                     "log_json(box.color)",
                     "[0,1,0,0,1,0,0,0,0,0,1,0,0,0,0,1,0,0,0,0]");
}

TEST(image_loc_does_not_count_as_a_reference_to_a_movable)
{
    CHECK_SCRIPT_LOG("var/obj/target = new\n"
                     "var/image/marker = image('art.dmi', target)\n"
                     "log_json(list(refcount(target), marker.loc == target))",
                     "[1,1]");
}

TEST(collecting_a_movable_clears_the_loc_of_only_its_images)
{
    CHECK_SCRIPT_LOG("var/obj/target = new\n"
                     "var/list/markers = list()\n"
                     "for(var/index in 1 to 5)\n"
                     "\tmarkers += image('art.dmi', target)\n"
                     "markers[3]:loc = box\n"
                     "markers.Cut(5)\n"
                     "markers.Cut(1, 2)\n"
                     "target = null\n"
                     "log_json(list(markers[1]:loc, markers[2]:loc == box, markers[3]:loc))",
                     "[null,1,null]");
}

TEST(deleting_a_movable_clears_the_loc_of_its_image)
{
    CHECK_SCRIPT_LOG("var/image/marker = image('art.dmi', box)\n"
                     "del box\n"
                     "log_json(marker.loc)",
                     "null");
}
