#include "tests/image/test_icon.h"
#include "tests/support/test_png.h"

/* Creates an icon from a PNG in which each pixel's value is its index. */
static struct icon *create_indexed_icon(int width, int height, const char *description)
{
    g_autofree uint32_t *pixels = g_new(uint32_t, (size_t)width *height);
    for (int i = 0; i < width * height; i++)
        pixels[i] = (uint32_t)i;
    g_autoptr(GBytes) bytes = test_png_encode(pixels, width, height, description);
    return icon_create_from_bytes("test", bytes);
}

/* Creates an icon with 20 cells of one pixel each. */
static struct icon *create_icon_with_states(const char *states)
{
    g_autofree char *text =
        g_strconcat("# BEGIN DMI\nversion = 4.0\n\twidth = 1\n\theight = 1\n", states, "\n# END DMI\n", nullptr);
    return create_indexed_icon(5, 4, text);
}

static uint32_t get_cell_index(struct icon *icon, const char *name, int dir, int frame)
{
    return require_cel(icon, name, dir, frame)->pixels[0];
}

TEST(dmi_cells_are_ordered_by_state_frame_and_dir)
{
    g_autoptr(icon_type) icon = create_icon_with_states("state = \"one\"\nstate = \"four\"\ndirs = 4\nframes = 2\n"
                                                        "state = \"eight\"\ndirs = 8");
    const int slots_of_four[] = {0, 1, 2, 3, 2, 3, 2, 3};
    for (int slot = 0; slot < 8; slot++) {
        CHECK_INT(get_cell_index(icon, "one", dirs_by_slot[slot], 0), 0);
        CHECK_INT(get_cell_index(icon, "four", dirs_by_slot[slot], 1), 5 + slots_of_four[slot]);
        CHECK_INT(get_cell_index(icon, "eight", dirs_by_slot[slot], 0), 9 + slot);
    }
    const int invalid_dirs[] = {0, 3, 7, 11, 12, 15, 16, 20, -1, INT32_MAX};
    for (size_t i = 0; i < G_N_ELEMENTS(invalid_dirs); i++)
        CHECK_INT(get_cell_index(icon, "eight", invalid_dirs[i], 0), 9);
    CHECK_INT(get_cell_index(icon, "four", DIR_SOUTH, 99), 5);
    CHECK(require_cel(icon, "one", 2, 0) == require_cel(icon, "one", 2, 0));
}

TEST(state_lookup_returns_first_duplicate_and_movement_variant)
{
    g_autoptr(icon_type) icon = create_icon_with_states("state = \"a\"\nmovement = 1\nstate = \"a\"\nstate = \"a\"\n"
                                                        "state = \"run\"\nmovement = 1\nstate = \"\"");
    CHECK_INT(icon_get_state_count(icon), 5);
    CHECK(icon_find_state(icon, "a", true) == icon_get_state(icon, 0));
    CHECK(icon_find_state(icon, "a", false) == icon_get_state(icon, 1));
    CHECK_INT(get_cell_index(icon, "run", 2, 0), 3);
    CHECK(icon_find_state(icon, nullptr, true) == icon_get_state(icon, 4));
    CHECK(!icon_find_state(icon, "A", false));
    CHECK_STRING_EQUAL(icon_find_nearest_state(icon, "rnu"), "run");
}

TEST(state_names_are_unescaped_and_decoded)
{
    g_autoptr(icon_type) icon = create_icon_with_states("state = \"\\\"\"\r\nstate = \"\\\\\"\nstate = \" = \"\n"
                                                        "state = \"crème\"\nstate = \"caf\xe9\"\nstate = \"a\\b\"");
    const char *const names[] = {"\"", "\\", " = ", "crème", "café", "a\\b"};
    REQUIRE(icon_get_state_count(icon) == G_N_ELEMENTS(names));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        CHECK_STRING_EQUAL(icon_get_state(icon, i)->name, names[i]);
        CHECK_INT(get_cell_index(icon, names[i], 2, 0), i);
    }
    CHECK_INT(get_cell_index(icon, "caf\xe9", 2, 0), 4);
}

TEST(delays_are_padded_or_truncated_to_frame_count)
{
    g_autoptr(icon_type) icon =
        create_icon_with_states("state = \"long\"\nframes = 2\ndelay = 0.5,0,7\nloop = 3\nrewind = 1\n"
                                "hotspot = 1,1,1\nhotspot = 1,1,2\nstate = \"none\"\nframes = 2\n"
                                "state = \"short\"\ndelay = 4\nframes = 2");
    REQUIRE(icon_get_state_count(icon) == 3);
    const struct icon_state *first = icon_get_state(icon, 0);
    CHECK_FLOAT(first->delays_ds[0], 0.5);
    CHECK_FLOAT(first->delays_ds[1], 0);
    CHECK_INT(first->loop_count, 3);
    CHECK(first->rewind);
    const struct icon_state *second = icon_get_state(icon, 1);
    CHECK(!second->delays_ds);
    CHECK_INT(second->loop_count, 0);
    CHECK(!second->rewind);
    CHECK_FLOAT(icon_get_state(icon, 2)->delays_ds[0], 4);
    CHECK_FLOAT(icon_get_state(icon, 2)->delays_ds[1], 1);
}

TEST(metadata_without_cell_size_implies_one_row)
{
    g_autoptr(icon_type) icon = create_indexed_icon(12, 5, "# BEGIN DMI\r\nstate = \"\"\r\ndirs = 4\r\n");
    CHECK_INT(icon_get_cell_size(icon).x, 3);
    CHECK_INT(icon_get_cell_size(icon).y, 5);
    CHECK_INT(get_cell_index(icon, "", DIR_WEST, 0), 9);
}

TEST(partial_cell_columns_are_ignored)
{
    g_autoptr(icon_type) icon = create_indexed_icon(5, 6, "# BEGIN DMI\nwidth = 2\nheight = 3\nstate = \"\"\ndirs = 4");
    CHECK_INT(get_cell_index(icon, "", DIR_WEST, 0), 17);
    CHECK_INT(require_cel(icon, "", DIR_NORTH, 0)->pixels[5], 13);
}

TEST(png_without_metadata_has_one_unnamed_state)
{
    const char *const descriptions[] = {nullptr, "A photograph of a crate"};
    for (size_t i = 0; i < G_N_ELEMENTS(descriptions); i++) {
        g_autoptr(icon_type) icon = create_indexed_icon(70016, 2, descriptions[i]);
        CHECK_INT(icon_get_state_count(icon), 1);
        CHECK_INT(require_cel(icon, nullptr, 2, 0)->pixels[140031], 140031);
    }
}

TEST(icon_without_states_is_valid)
{
    g_autoptr(icon_type) icon = create_icon_with_states("");
    CHECK(!icon_get_error(icon));
    CHECK_INT(icon_get_state_count(icon), 0);
    CHECK(!icon_find_nearest_state(icon, "a"));
}

TEST(invalid_metadata_reports_error)
{
    static const char *const cases[][2] = {
        {"state = \"a\"\ndirs = 3", "line 6, dirs must be 1, 4 or 8"},
        {"state = \"a\"\nframes = 0", "frames must be a positive integer"},
        {"state = \"a\"\ndelay = 1,x", "delay must be a list of numbers"},
        {"width = -1", "width must be"},
        {"state", "key = value"},
        {"state = \"a\"\nframes = 21", "describes 21 cells of 1x1, but its 5x4 image contains 20"},
        {"state = \"a\"\nwidth = 6", "contains 0"},
        {"state = \"a\"\ndirs = 8\nframes = 2147483647\ndelay = 1", "limit of 1048576 cells"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(icon_type) icon = create_icon_with_states(cases[i][0]);
        CHECK_REGEX(icon_get_error(icon), cases[i][1]);
        CHECK_INT(icon_get_state_count(icon), 0);
    }
}
