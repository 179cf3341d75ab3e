#include "engine/timeline/recording/recorder.h"
#include "engine/timeline/recording/verify.h"
#include "tests/source/scene/feed/session_fixture.h"

#include <string.h>

static void check_verification(struct timeline *timeline, int frames)
{
    struct verification_result result;
    REQUIRE(verify_recording(timeline, nullptr, nullptr, &result, nullptr));
    CHECK_STRING_EQUAL(result.mismatch_messages ? result.mismatch_messages[0] : "", "");
    CHECK_INT(result.matched_count, frames);
    g_strfreev(result.mismatch_messages);
}

TEST(version_1_recordings_verify)
{
    g_autoptr(timeline_type) scene =
        test_timeline_open(harness_get_source_path("tests/timeline/recording/scene-v1.session"), nullptr);
    g_autoptr(timeline_type) feed =
        test_timeline_open(harness_get_source_path("tests/timeline/recording/feed-v1.session"), nullptr);
    check_verification(scene, 6);
    check_verification(feed, 4);
}

TEST(truncated_recording_opens_with_every_complete_frame)
{
    g_autofree char *text = nullptr;
    gsize size = 0;
    REQUIRE(g_file_get_contents(harness_get_source_path("tests/timeline/recording/feed-v1.session"), &text, &size,
                                nullptr));
    const char *first_frame = strstr(text, "\n{\"frame\"");
    REQUIRE(first_frame);
    for (gsize truncated_size = 0, complete_frame_count = 0; truncated_size < size; truncated_size++) {
        complete_frame_count += text + truncated_size > first_frame && text[truncated_size] == '\n' &&
                                text[truncated_size - 2] == '"' && g_ascii_isxdigit(text[truncated_size - 3]) &&
                                g_ascii_isxdigit(text[truncated_size - 4]);
        g_autoptr(timeline_type) timeline = timeline_open(
            harness_write_file("cut.session", text, (gssize)truncated_size), &(struct source_options){}, nullptr);
        REQUIRE((timeline != nullptr) == (complete_frame_count > 0));
        if (!timeline)
            continue;
        CHECK_REGEX(test_timeline_get_warnings(timeline),
                    text[truncated_size] == '\n' || text[truncated_size - 1] == '\n' ? "^$" : "session is truncated");
        check_verification(timeline, (int)complete_frame_count);
    }
}

static bool accept_any_input([[maybe_unused]] const struct source *source, [[maybe_unused]] const char *text,
                             [[maybe_unused]] GError **error)
{
    return true;
}

static void seek_and_record(struct timeline *timeline, struct recorder *recorder, int frame)
{
    test_timeline_seek(timeline, frame);
    REQUIRE(recorder_sync(recorder, nullptr));
}

TEST(input_in_earlier_frame_creates_branch_and_keeps_original)
{
    const struct source_options options = {.context.vfs = vfs_create()};
    const char *path = harness_get_temp_path("run.session");
    g_autoptr(timeline_type) timeline =
        test_timeline_open(harness_write_file("s.yaml", "atoms: [{id: a, x: 0, velocity: [1, 0]}]", -1), &options);
    static struct source_ops ops;
    ops = *timeline_get_source(timeline)->ops;
    ops.check_input = accept_any_input;
    timeline_get_source(timeline)->ops = &ops;
    struct recorder *recorder = recorder_create(path, false, timeline, &options, nullptr);
    vfs_unref(options.context.vfs);
    REQUIRE(recorder);
    seek_and_record(timeline, recorder, 4);
    test_timeline_apply_edit(timeline, "a.velocity=[2, 0]");
    seek_and_record(timeline, recorder, 9);
    seek_and_record(timeline, recorder, 2);
    REQUIRE(timeline_add_input(timeline, 3, "left", nullptr));
    seek_and_record(timeline, recorder, 2);
    CHECK_INT(recorder_get_branch(recorder), 2);
    CHECK(recorder_close(recorder, nullptr));

    g_autoptr(timeline_type) last = test_timeline_open(path, nullptr);
    g_autoptr(timeline_type) first = test_timeline_open(path, &(struct source_options){.branch = 1});
    CHECK_REGEX(test_timeline_get_warnings(last), "future 2 of the 2");
    CHECK_INT(fixed_floor_to_int(test_timeline_get_atom(first, "a").velocity[0]), 2);
    check_verification(last, 3);
    check_verification(first, 10);
}

TEST(recording_does_not_read_file_system)
{
    const char *real_path = harness_write_file("real.yaml", "{}", -1);
    g_autofree char *text =
        g_strdup_printf("{'spritescope': 1, 'recording': 1, 'source': '../../../../../../../..%s'}\n"
                        "{'frame': 0, 'digest': '', 'parts': ''}\n",
                        real_path);
    g_autoptr(GError) error = nullptr;
    REQUIRE(!timeline_open(test_session_write_file("s.session", text), &(struct source_options){}, &error));
    CHECK_REGEX(error->message, "real.yaml: cannot be opened");
}

TEST(limits_capture_discards_text_of_large_feed)
{
    g_autofree char *padding = g_strnfill(1 << 20, ' ');
    g_autoptr(GString) text = g_string_new("{}\n");
    while (text->len <= SESSION_MAX_CAPTURED_BYTES)
        g_string_append(g_string_append(text, padding), "\n{\"frame\": 0}\n");
    const struct source_options options = {.context.vfs = vfs_create(), .feed.limits_capture = true};
    g_autoptr(timeline_type) timeline = test_timeline_open(harness_write_file("f.jsonl", text->str, -1), &options);
    g_autoptr(GError) error = nullptr;
    for (size_t i = 0; i < vfs_get_file_count(options.context.vfs); i++)
        CHECK(!vfs_get_file(options.context.vfs, i)->bytes);
    REQUIRE(!recorder_create(harness_get_temp_path("r.session"), false, timeline, &options, &error));
    CHECK_REGEX(error->message, "too long to buffer");
    vfs_unref(options.context.vfs);
}
