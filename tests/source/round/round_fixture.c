#include "tests/source/round/round_fixture.h"

#include "tests/support/test_png.h"

#include <string.h>

const char *test_round_write_file(const char *name, const void *bytes, size_t length)
{
    static const uint32_t colors[] = {RED, GREEN, BLUE, COLOR_WHITE};
    harness_write_file("icons/none", "", 0);
    test_png_write_dmi("art.dmi", 32, colors, G_N_ELEMENTS(colors),
                       "state = \"red\"\nstate = \"green\"\nstate = \"blue\"\nstate = \"white\"\n");
    return harness_write_file(name, bytes, (gssize)length);
}

const char *test_round_write_binary(const char *script)
{
    g_autoptr(GByteArray) bytes = round_script_assemble(script);
    return test_round_write_file("r.demo", bytes->data, bytes->len);
}

const char *test_round_write_text(const char *text)
{
    return test_round_write_file("r.demo", text, strlen(text));
}

const char *test_round_format_var(const struct timeline *timeline, const char *sprite, enum var var)
{
    const struct appearance_path path = test_timeline_find_sprite(timeline, sprite);
    struct animated_appearance storage;
    struct appearance appearance = *world_evaluate_appearance(timeline_get_world(timeline), &path, &storage);
    g_autoptr(GString) text = g_string_new(nullptr);
    var_format(text, &(struct var_target){.appearance = &appearance}, var);
    return g_intern_string(text->str);
}

const char *test_round_find_id(const struct timeline *timeline, const char *text)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(GString) id = g_string_new(nullptr);
    struct appearance_path path;
    if (world_find_sprite(timeline_get_world(timeline), text, &path, &error))
        world_format_name(timeline_get_world(timeline), &path, id);
    return g_intern_string(error ? error->message : id->str);
}

uint32_t test_round_get_tile_color(const struct timeline *timeline, int x, int y)
{
    const struct settings *settings = &timeline_get_world(timeline)->settings;
    const struct rect box = settings_get_tile_box(settings, x, y);
    return test_frame_get_pixel(timeline, box.x0 + 16 - settings->screen.camera[0],
                                box.y0 + 16 - settings->screen.camera[1]);
}
