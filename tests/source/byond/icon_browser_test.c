#include "engine/source/byond/icon_browser.h"

#include "engine/explain/composed_frame.h"
#include "tests/support/harness.h"
#include "tests/support/test_png.h"

static uint32_t get_sprite_color(const struct source *source, const char *sprite)
{
    struct appearance_path path;
    struct atom atom;
    REQUIRE(world_find_sprite(&source->world, sprite, &path, nullptr));
    REQUIRE(world_get_atom(&source->world, path.atom, &atom));
    struct surface surface = surface_create(settings_get_screen_box(&source->world.settings));
    struct composed_frame *composed = composed_frame_create(&source->world, surface.box, nullptr);
    REQUIRE(composed);
    composed_frame_paint(composed, SCREEN_VISUAL, &surface);
    const uint32_t color = *surface_get_pixel(&surface, fixed_floor_to_int(atom.x), fixed_floor_to_int(atom.y));
    composed_frame_unref(composed);
    surface_destroy(&surface);
    return color & 0xff;
}

TEST(icon_browser_exposes_every_cel)
{
    uint32_t colors[9];
    for (uint32_t i = 0; i < G_N_ELEMENTS(colors); i++)
        colors[i] = 0xff000000 + i;
    test_png_write_dmi("a.dmi", 8, colors, G_N_ELEMENTS(colors),
                       "state = \"\"\nstate = \"man\"\ndirs = 4\nstate = \"man\"\nmovement = 1\n"
                       "state = \"fire\"\nframes = 2\ndelay = 2,0.5\nstate = \"fire\"\n");
    struct source *source = source_open(harness_get_temp_path("a.dmi"), &(struct source_options){}, nullptr);
    REQUIRE(source);
    CHECK_INT(get_sprite_color(source, "(unnamed)"), 0);
    CHECK_INT(get_sprite_color(source, "man"), 1);
    CHECK_INT(get_sprite_color(source, "Man@West"), 4);
    CHECK_INT(get_sprite_color(source, "man~moving"), 5);
    CHECK_INT(get_sprite_color(source, "fire"), 6);
    CHECK_INT(source->frame_count, 5);
    CHECK(source->ops->seek(source, 4, nullptr));
    CHECK_INT(get_sprite_color(source, "fire"), 7);
    CHECK_INT(warnings_get_count(source->warnings), 1);
    source_close(source);
}

TEST(icon_browser_error_names_unreadable_file)
{
    g_autoptr(GError) error = nullptr;
    CHECK(!icon_browser_open(harness_write_file("old.dmi", "\003DMI....", -1), &(struct source_options){}, &error));
    CHECK_REGEX(error->message, "old.dmi: .*version 3");
}
