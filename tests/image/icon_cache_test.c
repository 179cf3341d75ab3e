#include "engine/image/icon_cache.h"
#include "tests/image/test_icon.h"
#include "tests/support/test_png.h"

static const struct source_location location = {"scene.yaml", 3, 7};

struct cache_fixture {
    struct warnings *warnings;
    struct icon_cache *cache;
};

static struct cache_fixture create_fixture(void)
{
    struct cache_fixture fixture = {.warnings = warnings_create()};
    fixture.cache = icon_cache_create(fixture.warnings, nullptr);
    icon_cache_add_directory(fixture.cache, harness_get_temp_path("first"));
    icon_cache_add_directory(fixture.cache, harness_get_temp_path("second"));
    return fixture;
}

static void check_warnings_and_destroy(struct cache_fixture fixture, const char *expected_warnings)
{
    g_auto(GStrv) lines = warnings_format_summary(fixture.warnings, 10);
    g_autofree char *text = g_strjoinv("\n", lines);
    CHECK_STRING_EQUAL(text, expected_warnings);
    icon_cache_destroy(fixture.cache);
    warnings_destroy(fixture.warnings);
}

static void write_pixel_png(const char *name, uint32_t color)
{
    test_png_write(name, &color, 1, 1, nullptr);
}

static uint32_t load_first_pixel(struct cache_fixture fixture, const char *icon_path, const char *fallback_directory)
{
    struct icon *icon = icon_cache_open(fixture.cache, icon_path, harness_get_temp_path(fallback_directory), location);
    return require_cel(icon, "", DIR_SOUTH, 0)->pixels[0];
}

TEST(icon_cache_searches_directories_in_order)
{
    write_pixel_png("first/a.png", 1);
    write_pixel_png("second/a.png", 2);
    write_pixel_png("second/b.png", 3);
    write_pixel_png("here/b.png", 4);
    write_pixel_png("here/c.png", 5);
    write_pixel_png("there/c.png", 6);
    const struct cache_fixture fixture = create_fixture();
    CHECK_INT(load_first_pixel(fixture, "a.png", "here"), 1);
    CHECK_INT(load_first_pixel(fixture, "b.png", "here"), 3);
    CHECK_INT(load_first_pixel(fixture, "c.png", "here"), 5);
    CHECK_INT(load_first_pixel(fixture, "c.png", "there"), 6);
    struct icon *named = icon_cache_insert(fixture.cache, icon_create("a.png"), true);
    CHECK(icon_cache_open(fixture.cache, "a.png", nullptr, location) == named);
    check_warnings_and_destroy(fixture, "");
}

TEST(icon_cache_deduplicates_equivalent_paths)
{
    write_pixel_png("first/icons/mob.dmi", 1);
    const struct cache_fixture fixture = create_fixture();
    const char *const spellings[] = {"icons/mob.dmi", "icons/mob.dmi", "Icons\\MOB.dmi", "./icons/../icons/mob.dmi"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        const struct icon *icon = icon_cache_open(fixture.cache, spellings[i], nullptr, location);
        CHECK(icon == icon_cache_get_icon(fixture.cache, 0));
    }
    CHECK_INT(icon_cache_get_count(fixture.cache), 1);
    check_warnings_and_destroy(fixture, "");
}

static const char *get_suggestion(struct cache_fixture fixture, const char *icon_path)
{
    struct icon *icon = icon_cache_open(fixture.cache, icon_path, nullptr, location);
    CHECK_STRING_EQUAL(icon_get_error(icon), "was not found");
    CHECK(icon_cache_open(fixture.cache, icon_path, "elsewhere", location) == icon);
    return icon_get_suggestion(icon);
}

TEST(missing_icon_suggests_closest_name_or_file)
{
    write_pixel_png("second/icons/doors.dmi", 1);
    write_pixel_png("second/icons/mobs.dmi", 1);
    harness_write_file("second/icons/dors.dm", "", -1);
    const struct cache_fixture fixture = create_fixture();
    CHECK(!get_suggestion(fixture, "nowhere/x.dmi"));
    icon_cache_insert(fixture.cache, icon_create("crate"), true);
    CHECK_STRING_EQUAL(get_suggestion(fixture, "crat"), "crate");
    CHECK_STRING_EQUAL(get_suggestion(fixture, "icons/dors.dmi"), "icons/doors.dmi");
    check_warnings_and_destroy(fixture, "scene.yaml:3:7: warning: icon 'nowhere/x.dmi' was not found\n"
                                        "scene.yaml:3:7: warning: icon 'crat' was not found; did you mean 'crate'?\n"
                                        "scene.yaml:3:7: warning: icon 'icons/dors.dmi' was not found; "
                                        "did you mean 'icons/doors.dmi'?");
}

TEST(icon_suggestion_resolves_directory_case_insensitively)
{
    write_pixel_png("first/icons/doors.dmi", 1);
    write_pixel_png("first/room.png", 1);
    const struct cache_fixture fixture = create_fixture();
    CHECK_STRING_EQUAL(get_suggestion(fixture, "Icons\\door.dmi"), "Icons\\doors.dmi");
    CHECK_STRING_EQUAL(get_suggestion(fixture, "background.png"), nullptr);
    check_warnings_and_destroy(fixture, "scene.yaml:3:7: warning: icon 'Icons\\door.dmi' was not found; did you "
                                        "mean 'Icons\\doors.dmi'?\n"
                                        "scene.yaml:3:7: warning: icon 'background.png' was not found");
}

TEST(icon_cache_warns_once_and_only_for_loaded_icons)
{
    harness_write_file("first/used.dmi", "text", -1);
    harness_write_file("first/unused.dmi", "text", -1);
    const struct cache_fixture fixture = create_fixture();
    icon_cache_open(fixture.cache, "unused.dmi", nullptr, location);
    icon_cache_open(fixture.cache, "used.dmi", nullptr, location);
    CHECK(icon_get_error(icon_cache_open(fixture.cache, "used.dmi", nullptr, (struct source_location){})));
    icon_cache_report_errors(fixture.cache);
    icon_cache_report_errors(fixture.cache);
    check_warnings_and_destroy(fixture, "scene.yaml:3:7: warning: icon 'used.dmi' is not a PNG file");
}
