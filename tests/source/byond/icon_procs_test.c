/* The procs of /icon, and the icon functions of rust-g. */
#include "tests/source/byond/appearance_fixture.h"

TEST(extraction_selects_a_state_a_dir_and_a_frame)
{
    CHECK_SCRIPT_LOG("var/icon/east = icon('art.dmi', \"arrow\", EAST)\n"
                     "var/icon/second = icon('art.dmi', \"blink\", frame = 2)\n"
                     "log_json(list(east.GetPixel(1, 1), second.GetPixel(1, 1), icon_states(east), "
                     "icon_states(icon('art.dmi', \"red\", NORTH))))",
                     "[\"#0000ff\",\"#00ff00\",[\"\"],[]]");
}

TEST(each_blend_mode_combines_colors_and_alpha)
{
    CHECK_SCRIPT_LOG("for (var/mode in ICON_ADD to ICON_UNDERLAY)\n"
                     "\tvar/icon/I = icon('art.dmi', \"red\")\n"
                     "\tI.Blend(icon('art.dmi', \"faint\"), mode)\n"
                     "\tworld.log << I.GetPixel(1, 1)",
                     "#ff00ff80\n"
                     "#ff000080\n"
                     "#00000080\n"
                     "#7f0080\n"
                     "#ff00ff80\n"
                     "#ff00ff\n"
                     "#ff0000");
}

TEST(blend_offset_is_from_the_bottom_left)
{
    CHECK_SCRIPT_LOG("var/icon/I = icon('art.dmi', \"red\")\n"
                     "I.Blend(icon('art.dmi', \"green\"), ICON_OVERLAY, 3, 4)\n"
                     "log_json(list(I.GetPixel(3, 4), I.GetPixel(2, 4), I.GetPixel(3, 3)))",
                     "[\"#00ff00\",\"#ff0000\",\"#ff0000\"]");
}

TEST(blend_adds_the_dirs_of_the_other_icon)
{
    CHECK_SCRIPT_LOG("var/icon/I = icon('art.dmi', \"red\")\n"
                     "I.Blend(icon('art.dmi', \"arrow\"), ICON_ADD)\n"
                     "log_json(I.GetPixel(1, 1, \"\", EAST))",
                     "\"#ff00ff\"");
}

TEST(geometry_procs_move_pixels)
{
    CHECK_SCRIPT_LOG("var/icon/I = icon('art.dmi', \"red\")\n"
                     "I.DrawBox(\"#000\", 1, 1)\n"
                     "I.Turn(90)\n"
                     "log_json(I.GetPixel(1, 4))\n"
                     "I.Flip(EAST)\n"
                     "I.Shift(NORTH, 1, TRUE)\n"
                     "log_json(I.GetPixel(4, 1))\n"
                     "I.Crop(4, 1, 5, 1)\n"
                     "log_json(list(I.Width(), I.Height(), I.GetPixel(1, 1), I.GetPixel(2, 1)))",
                     "\"#000000\"\n"
                     "\"#000000\"\n"
                     "[2,1,\"#000000\",null]");
}

TEST(scale_averages_pixels)
{
    CHECK_SCRIPT_LOG("var/icon/I = icon('art.dmi', \"red\")\n"
                     "I.DrawBox(null, 1, 1, 2, 4)\n"
                     "I.Scale(1, 1)\n"
                     "log_json(I.GetPixel(1, 1))",
                     "\"#ff000080\"");
}

TEST(scale_enlarges_without_antialiasing_from_the_top_left)
{
    CHECK_SCRIPT_LOG("var/icon/I = icon('art.dmi', \"red\")\n"
                     "I.DrawBox(\"#000\", 1, 4)\n"
                     "I.Scale(5, 9)\n"
                     "log_json(list(I.GetPixel(2, 7), I.GetPixel(3, 7), I.GetPixel(2, 6)))",
                     "[\"#000000\",\"#ff0000\",\"#ff0000\"]");
}

TEST(inserting_one_cel_leaves_the_other_new_cels_blank)
{
    CHECK_SCRIPT_LOG("var/icon/I = icon('art.dmi', \"red\")\n"
                     "I.Insert(icon('art.dmi', \"green\"), dir = NORTH, frame = 2)\n"
                     "for (var/frame in 1 to 2)\n"
                     "\tlog_json(list(I.GetPixel(1, 1, \"\", SOUTH, frame), I.GetPixel(1, 1, \"\", NORTH, frame)))",
                     "[\"#ff0000\",null]\n"
                     "[null,\"#00ff00\"]");
}

TEST(color_procs_change_every_pixel)
{
    CHECK_SCRIPT_LOG("var/icon/I = icon('art.dmi', \"red\")\n"
                     "I.MapColors(0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1)\n"
                     "I.SetIntensity(1, 0.2, 1)\n"
                     "log_json(I.GetPixel(1, 1))\n"
                     "I.SwapColor(\"#0033ff\", \"#123456\")\n"
                     "log_json(I.GetPixel(4, 4))",
                     "\"#0033ff\"\n"
                     "\"#123456\"");
}

TEST(inserted_states_survive_saving_and_loading)
{
    CHECK_SCRIPT_LOG(
        "var/icon/I = new\n"
        "I.Insert(icon('art.dmi', \"blink\"), \"a \\\"b\\\"\")\n"
        "I.Insert(icon('art.dmi', \"faint\"), \"a \\\"b\\\"\", WEST, 2)\n"
        "fcopy(I, \"out/saved.dmi\")\n"
        "var/icon/saved = icon(file(\"out/saved.dmi\"))\n"
        "log_json(list(saved.IconStates(), saved.GetPixel(1, 1, null, WEST, 2), saved.GetPixel(1, 1, null, SOUTH, "
        "2)))\n"
        "world.log << call_ext(\"rust_g\", \"dmi_read_metadata\")(\"out/saved.dmi\")",
        "[[\"a \\\"b\\\"\"],\"#0000ff80\",\"#00ff00\"]\n"
        "{\"width\":4,\"height\":4,\"states\":[{\"name\":\"a \\\"b\\\"\",\"dirs\":4,\"delays\":[2.0,3.0]}]}");
}

TEST(assigned_icon_is_an_immutable_resource)
{
    CHECK_SCRIPT_LOG("var/icon/I = icon('art.dmi', \"red\")\n"
                     "box.icon = I\n"
                     "I.Blend(\"#0f0\")\n"
                     "var/icon/copy = icon(box.icon)\n"
                     "log_json(list(isfile(box.icon), isicon(box.icon), \"[box.icon]\", copy.GetPixel(1, 1)))",
                     "[1,1,\"\",\"#ff0000\"]");
}

TEST(operators_apply_to_resources)
{
    CHECK_SCRIPT_LOG("box.icon = 'art.dmi'\n"
                     "box.icon += \"#0000ff\"\n"
                     "box.icon *= 0.2\n"
                     "var/icon/I = icon(box.icon)\n"
                     "log_json(I.GetPixel(1, 1, \"red\"))",
                     "\"#330033\"");
}

TEST(long_chain_of_operations_is_evaluated)
{
    CHECK_SCRIPT_LOG("var/icon/I = icon('art.dmi', \"red\")\n"
                     "for (var/i in 1 to 50001)\n"
                     "\tI.MapColors(0, 1, 0, 1, 0, 0, 0, 0, 1)\n"
                     "log_json(I.GetPixel(1, 1))",
                     "\"#00ff00\"");
}

TEST(excessive_size_is_an_error)
{
    CHECK_SCRIPT_LOG(
        "var/icon/I = icon('art.dmi', \"red\")\n"
        "I.Scale(20000, 1)",
        "error: an icon cannot be 20000x1: each side must be from 1 to 16384, and the area at most 16777216 pixels");
}

TEST(greyscale_layers_are_recolored_and_blended)
{
    CHECK_SCRIPT_LOG(
        "call_ext(\"rust_g\", \"iconforge_load_gags_config\")(\"/one\", \"{\\\"a\\\": \\[{\\\"type\\\": "
        "\\\"icon_state\\\", \\\"icon_state\\\": \\\"arrow\\\", \\\"blend_mode\\\": \\\"overlay\\\", "
        "\\\"color_ids\\\": \\[1]}]}\", \"art.dmi\")\n"
        "call_ext(\"rust_g\", \"iconforge_load_gags_config\")(\"/two\", \"{\\\"b\\\": \\[{\\\"type\\\": "
        "\\\"reference\\\", \\\"reference_type\\\": \\\"/one\\\", \\\"icon_state\\\": \\\"a\\\", \\\"blend_mode\\\": "
        "\\\"overlay\\\", \\\"color_ids\\\": \\[2]}, {\\\"type\\\": \\\"icon_state\\\", \\\"icon_state\\\": "
        "\\\"red\\\", \\\"blend_mode\\\": \\\"add\\\"}]}\", \"art.dmi\")\n"
        "world.log << call_ext(\"rust_g\", \"iconforge_gags\")(\"/two\", \"#000000#102030\", \"tmp/two.dmi\")\n"
        "fcopy(\"tmp/two.dmi\", \"tmp/copy.dmi\")\n"
        "for (var/path in list(\"tmp/two.dmi\", \"tmp/copy.dmi\"))\n"
        "\tvar/icon/I = icon(fcopy_rsc(file(path)))\n"
        "\tworld.log << I.GetPixel(1, 1, \"b\", WEST)",
        "OK\n"
        "#ff2030\n"
        "#ff2030");
}

TEST(unknown_greyscale_configuration_is_reported)
{
    CHECK_SCRIPT_LOG("world.log << call_ext(\"rust_g\", \"iconforge_gags\")(\"/none\", \"#000000\", \"tmp/none.dmi\")",
                     "the greyscale configuration /none has not been loaded");
}

TEST(png_is_created_and_resized)
{
    CHECK_SCRIPT_LOG("call_ext(\"rust_g\", \"dmi_create_png\")(\"a.png\", \"2\", \"1\", \"#ff0000#00ff00\")\n"
                     "call_ext(\"rust_g\", \"dmi_resize_png\")(\"a.png\", \"4\", \"2\", \"nearest\")\n"
                     "var/icon/I = icon(file(\"a.png\"))\n"
                     "log_json(list(I.Width(), I.GetPixel(3, 2)))",
                     "[4,\"#00ff00\"]");
}
