/* Image files that are saved again while a feed is being written. */
#include "engine/timeline/recording/recorder.h"
#include "engine/timeline/recording/verify.h"
#include "tests/source/scene/feed/session_fixture.h"
#include "tests/support/test_png.h"

#include <stdio.h>
#include <unistd.h>

static constexpr uint32_t RED = 0xffff0000;
static constexpr uint32_t GREEN = 0xff00ff00;
static constexpr uint32_t BLUE = 0xff0000ff;

#define HEADER "{'rules': 'generic', 'screen': {'width': 4, 'height': 4, 'anchor': 'top-left'}"
#define HERO "{'id': 'hero', 'x': 0, 'y': 0, 'icon': 'art.png'}"

static void save_art(uint32_t color)
{
    test_png_write("art.png", &color, 1, 1, nullptr);
}

static struct timeline *follow_feed(const char *header, struct vfs *vfs)
{
    return test_timeline_open(test_session_write_file("f.jsonl", header),
                              &(struct source_options){.feed.follow = true, .context.vfs = vfs});
}

/* Appends a line for `frame` with the JSON `members`, and waits until it has been read. */
static void send_frame(struct timeline *timeline, int frame, const char *members)
{
    g_autofree char *json = g_strdelimit(g_strdup(members), "'", '"');
    FILE *file = fopen(harness_get_temp_path("f.jsonl"), "a");
    REQUIRE(file);
    CHECK(fprintf(file, "{\"frame\": %d, %s}\n", frame, json) > 0);
    CHECK_INT(fclose(file), 0);
    REQUIRE(timeline_read_more(timeline, true, nullptr));
}

static uint32_t get_pixel(struct timeline *timeline, int frame)
{
    test_timeline_seek(timeline, frame);
    return test_frame_get_pixel(timeline, 0, 0);
}

TEST(each_frame_shows_art_that_was_saved_when_it_was_read)
{
    static const struct {
        const char *header, *first_line, *later_line;
    } cases[] = {
        {HEADER "}\n", "'atoms': [" HERO "]", "'atoms': [" HERO "]"},
        {HEADER "}\n", "'spawn': " HERO, "'set': {}"},
        {HEADER ", 'atoms': [" HERO "]}\n", "'set': {}", "'set': {}"},
        {HEADER "}\n", "'spawn': {'x': 0, 'y': -31, 'overlays': [{'icon': 'art.png'}]}", "'set': {}"},
        {HEADER "}\n", "'atoms': [" HERO "]", "'atoms': [{'x': 0, 'y': 0, 'icon': './art.png'}]"},
        {HEADER "}\n",
         "'spawn': {'x': 0, 'y': 0, 'icon': {'size': 1, 'fill': 'white'}, "
         "'filters': {'type': 'layer', 'icon': 'art.png'}}",
         "'set': {}"},
        {HEADER ", 'picture': {'visual': 'art.png'}}\n", "'set': {}", "'set': {}"},
    };
    static const uint32_t colors[] = {RED, GREEN, BLUE, BLUE};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        save_art(colors[0]);
        g_autoptr(timeline_type) timeline = follow_feed(cases[i].header, nullptr);
        for (int frame = 0; frame < 4; frame++) {
            if (frame < 3)
                save_art(colors[frame]);
            send_frame(timeline, frame, frame ? cases[i].later_line : cases[i].first_line);
        }
        for (int frame = 3; frame >= 0; frame--)
            CHECK_INT(get_pixel(timeline, frame), colors[frame]);
    }
}

TEST(late_art_is_drawn_and_deleted_art_is_retained)
{
    g_autoptr(timeline_type) timeline = follow_feed(HEADER "}\n", nullptr);
    send_frame(timeline, 0, "'atoms': [" HERO "]");
    save_art(GREEN);
    send_frame(timeline, 1, "'atoms': [" HERO "]");
    REQUIRE(unlink(harness_get_temp_path("art.png")) == 0);
    send_frame(timeline, 2, "'atoms': [" HERO "]");
    CHECK_REGEX(test_frame_format_explanation(timeline, "hero"), "missing-icon");
    CHECK_INT(get_pixel(timeline, 1), GREEN);
    CHECK_INT(get_pixel(timeline, 2), GREEN);
}

TEST(saving_same_bytes_again_adds_no_icon)
{
    save_art(RED);
    g_autoptr(timeline_type) timeline = follow_feed(HEADER "}\n", nullptr);
    send_frame(timeline, 0, "'atoms': [" HERO "]");
    const size_t icon_count = icon_cache_get_count(timeline_get_source(timeline)->icons);
    save_art(RED);
    send_frame(timeline, 1, "'atoms': [" HERO "]");
    CHECK_INT(icon_cache_get_count(timeline_get_source(timeline)->icons), icon_count);
}

TEST(recording_preserves_each_version_of_art)
{
    static const char *const cases[][2] = {
        {HEADER "}\n", "'atoms': [" HERO "]"},
        {HEADER ", 'picture': {'visual': 'art.png'}}\n", "'set': {}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct source_options options = {.context.vfs = vfs_create()};
        g_autofree char *path = g_strdup(harness_get_temp_path("run.session"));
        save_art(RED);
        g_autoptr(timeline_type) live = follow_feed(cases[i][0], options.context.vfs);
        struct recorder *recorder = recorder_create(path, true, live, &options, nullptr);
        vfs_unref(options.context.vfs);
        REQUIRE(recorder);
        send_frame(live, 0, cases[i][1]);
        save_art(BLUE);
        send_frame(live, 1, cases[i][1]);
        send_frame(live, 2, cases[i][1]);
        test_timeline_seek(live, 1);
        CHECK(recorder_sync(recorder, nullptr));
        REQUIRE(recorder_close(recorder, nullptr));

        g_autoptr(timeline_type) recorded = test_timeline_open(path, nullptr);
        CHECK_INT(get_pixel(recorded, 0), RED);
        CHECK_INT(get_pixel(recorded, 1), BLUE);
        struct verification_result result;
        REQUIRE(verify_recording(recorded, nullptr, nullptr, &result, nullptr));
        CHECK_INT(result.matched_count, 2);
        g_strfreev(result.mismatch_messages);
    }
}
