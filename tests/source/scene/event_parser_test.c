#include "tests/support/harness.h"
#include "tests/support/test_timeline.h"

#define HERO "atoms: [{id: hero, x: 0, y: 0, overlays: [{id: hat, underlays: [{id: pin}]}, {}]}]\n"

static enum atom_status get_status_at_frame(struct timeline *timeline, const char *id, int frame)
{
    test_timeline_seek(timeline, frame);
    return test_timeline_get_atom(timeline, id).status;
}

static void check_warning(const struct timeline *timeline, const char *pattern)
{
    g_auto(GStrv) lines = warnings_format_summary(timeline_get_source(timeline)->warnings, 9);
    g_autofree char *text = g_strjoinv("\n", lines);
    CHECK_REGEX(text, pattern);
}

TEST(events_run_by_frame_then_in_file_order)
{
    g_autoptr(timeline_type) timeline = test_scene_open(HERO "events:\n"
                                                             "- {frame: 9, set: {pin: {alpha: 1}}}\n"
                                                             "- {frame: 3, set: {pin: {alpha: 2}}}\n"
                                                             "- {frame: 3, set: {pin: {alpha: 3}}}\n"
                                                             "- {frame: 0, set: {pin: {alpha: 4}}}\n");
    CHECK_INT(test_timeline_get_appearance(timeline, "pin")->alpha, 4);
    test_timeline_seek(timeline, 8);
    CHECK_INT(test_timeline_get_appearance(timeline, "pin")->alpha, 3);
    test_timeline_seek(timeline, 9);
    CHECK_INT(test_timeline_get_appearance(timeline, "pin")->alpha, 1);
}

TEST(set_event_accepts_path_of_anonymous_child)
{
    g_autoptr(timeline_type) timeline = test_scene_open(HERO "events: [set: {'hero:overlay2': {alpha: 7}}]");
    CHECK_INT(test_timeline_get_appearance(timeline, "hero")->overlays->items[1]->alpha, 7);
}

TEST(id_can_be_respawned_after_delete)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open("events:\n"
                        "- {frame: 2, spawn: {id: shot, x: 0, y: 0, alpha: 1, overlays: [id: glow]}}\n"
                        "- {frame: 4, delete: shot}\n"
                        "- {frame: 6, spawn: {id: shot, x: 0, y: 0, alpha: 2, overlays: [id: glow]}}\n");
    CHECK_INT(get_status_at_frame(timeline, "shot", 1), ATOM_STATUS_NOT_SPAWNED);
    CHECK_INT(test_timeline_get_atom(timeline, "shot").status_frame, 2);
    CHECK_INT(get_status_at_frame(timeline, "glow", 2), ATOM_STATUS_PLACED);
    CHECK_INT(get_status_at_frame(timeline, "glow", 5), ATOM_STATUS_DELETED);
    CHECK_INT(test_timeline_get_atom(timeline, "shot").status_frame, 4);
    CHECK_INT(test_timeline_get_appearance(timeline, "shot")->alpha, 1);
    CHECK_INT(get_status_at_frame(timeline, "glow", 6), ATOM_STATUS_PLACED);
    CHECK_INT(test_timeline_get_appearance(timeline, "shot")->alpha, 2);
}

TEST(id_can_be_respawned_after_kill)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open("atoms: [{id: shot, x: -99, y: 0, windows: kill, images: [id: glow]}]\n"
                        "events: [{frame: 6, spawn: {id: shot, x: 0, y: 0, images: [id: glow]}}]");
    CHECK_INT(get_status_at_frame(timeline, "shot", 5), ATOM_STATUS_KILLED);
    CHECK_INT(get_status_at_frame(timeline, "shot", 6), ATOM_STATUS_PLACED);
}

TEST(overlay_status_depends_on_frame)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(HERO "events:\n"
                             "- {frame: 3, set: {hero: {overlays: [{id: cap}, {id: pin}]}}}\n"
                             "- {frame: 5, delete: [cap]}\n");
    CHECK_INT(get_status_at_frame(timeline, "cap", 2), ATOM_STATUS_NOT_SPAWNED);
    CHECK_INT(test_timeline_get_atom(timeline, "cap").status_frame, 3);
    CHECK_INT(get_status_at_frame(timeline, "cap", 3), ATOM_STATUS_PLACED);
    CHECK_INT(get_status_at_frame(timeline, "hat", 3), ATOM_STATUS_DELETED);
    CHECK_INT(test_timeline_find_sprite(timeline, "pin").steps[0].index, 1);
    CHECK_INT(get_status_at_frame(timeline, "cap", 5), ATOM_STATUS_DELETED);
    CHECK_INT(test_timeline_get_atom(timeline, "cap").status_frame, 5);
    CHECK_INT(test_timeline_find_sprite(timeline, "pin").steps[0].index, 0);
    CHECK_INT(test_timeline_get_appearance(timeline, "hero")->overlays->count, 1);
}

TEST(deleted_sprite_origin_is_delete_event)
{
    g_autoptr(timeline_type) timeline = test_scene_open(HERO "events:\n"
                                                             "- {frame: 3, delete: hat}\n"
                                                             "- {frame: 5, delete: hero}\n");
    const struct world *world = test_timeline_seek(timeline, 5);
    const struct appearance_path pin = test_timeline_find_sprite(timeline, "pin"),
                                 hero = test_timeline_find_sprite(timeline, "hero");
    CHECK_INT(world_get_origin(world, &pin, VAR_NONE).location.line, 3);
    CHECK_INT(world_get_origin(world, &hero, VAR_NONE).location.line, 4);
    CHECK_INT(world_get_origin(world, &hero, VAR_X).location.line, 1);
}

TEST(overlay_id_can_move_between_owners)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open("atoms: [{id: a, overlays: [id: hat]}, {id: b}]\n"
                        "events: [{frame: 3, set: {a: {overlays: []}, b: {overlays: [id: hat]}}}]");
    CHECK_INT(test_timeline_find_sprite(timeline, "hat").atom, test_timeline_find_sprite(timeline, "a").atom);
    test_timeline_seek(timeline, 3);
    CHECK_INT(test_timeline_find_sprite(timeline, "hat").atom, test_timeline_find_sprite(timeline, "b").atom);
}

TEST(edit_applies_to_overlay_across_frames)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(HERO "events: [{frame: 3, set: {hero: {overlays: [{id: cap}, {id: hat}]}}}]");
    test_timeline_apply_edit(timeline, "cap.alpha=1");
    test_timeline_apply_edit(timeline, "hat.alpha=2");
    test_timeline_seek(timeline, 3);
    CHECK_INT(test_timeline_get_appearance(timeline, "cap")->alpha, 1);
    CHECK_INT(test_timeline_get_appearance(timeline, "hat")->alpha, 2);
}

TEST(inline_vis_contents_can_move_between_owners)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open("atoms: [{id: a, vis_contents: [id: pet]}, {id: b}]\n"
                        "events:\n"
                        "- {frame: 3, set: {a: {vis_contents: []}, b: {vis_contents: [pet]}}}\n"
                        "- {frame: 4, set: {pet: {alpha: 5}}}\n");
    CHECK_INT(get_status_at_frame(timeline, "pet", 4), ATOM_STATUS_NO_LOCATION);
    CHECK_INT(test_timeline_get_appearance(timeline, "pet")->alpha, 5);
    CHECK_INT(test_timeline_get_appearance(timeline, "b")->vis_contents->items[0],
              test_timeline_find_sprite(timeline, "pet").atom);
}

TEST(vis_contents_relation_can_reverse_within_frame)
{
    g_autoptr(timeline_type) timeline = test_scene_open("atoms: [{id: a, vis_contents: [b]}, {id: b}]\n"
                                                        "events:\n"
                                                        "- {frame: 3, set: {b: {vis_contents: [a]}}}\n"
                                                        "- {frame: 3, set: {a: {vis_contents: []}}}\n");
    test_timeline_seek(timeline, 3);
    CHECK(test_timeline_get_appearance(timeline, "b")->vis_contents);
    CHECK(!test_timeline_get_appearance(timeline, "a")->vis_contents);
}

TEST(setting_position_gives_atom_location)
{
    g_autoptr(timeline_type) timeline = test_scene_open("atoms: [{id: a, velocity: [1, 0]}]\n"
                                                        "events: [{frame: 5, set: {a: {y: 9}}}]");
    CHECK_INT(get_status_at_frame(timeline, "a", 4), ATOM_STATUS_NO_LOCATION);
    CHECK_INT(get_status_at_frame(timeline, "a", 5), ATOM_STATUS_PLACED);
    CHECK_INT(test_timeline_get_atom(timeline, "a").x, FIXED_ONE);
}

TEST(setting_events_are_undone_by_seek_back)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open("atoms: [id: map]\n"
                        "events:\n"
                        "- {frame: 4, set: {viewer: {see_invisible: 60}, gravity: [1, 2]}}\n"
                        "- {frame: 5, set: {map: {icon_size: 8}}}\n"
                        "- {frame: 5, set: {map: {alpha: 8}}}\n");
    const struct world *world = test_timeline_seek(timeline, 5);
    CHECK_INT(world->settings.viewer.see_invisible, 60);
    CHECK_INT(world->settings.gravity[1], fixed_from_int(2));
    CHECK_INT(world->settings.map.icon_size[0], 8);
    CHECK_INT(test_timeline_get_appearance(timeline, "map")->alpha, 8);
    CHECK_INT(world_get_setting_origin(world, VAR_VIEWER_SEE_INVISIBLE).frame, 4);
    CHECK_INT(test_timeline_seek(timeline, 3)->settings.viewer.see_invisible, 0);
}

TEST(ineffective_events_warn)
{
    g_autoptr(timeline_type) timeline = test_scene_open("frames: 10\n"
                                                        "events:\n"
                                                        "- {frame: 1, set: {shot: {alpha: 1}}}\n"
                                                        "- {frame: 2, spawn: {id: shot}}\n"
                                                        "- {frame: 3, delete: [shot, shot]}\n"
                                                        "- {frame: 10, spawn: {}}\n");
    check_warning(timeline, "yaml:3:\\d+: .*\"shot\" is not in the scene at frame 1");
    check_warning(timeline, "yaml:5:29: .*\"shot\" is not in the scene at frame 3");
    check_warning(timeline, "yaml:6:\\d+: .*frame 10 is never reached");
}

TEST(misleading_animation_parameters_warn)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open(HERO "events:\n"
                             "- animate: {id: hero, loop: true}\n"
                             "- animate: {id: hero, easing: SINE_EASING|cubic_easing}\n"
                             "- animate: {id: hero, easing: [SINE_EASING, EASE_IN], loop: 1}\n");
    check_warning(timeline, "yaml:3:29: .*plays it once");
    check_warning(timeline, "yaml:4:31: .*one curve");
    CHECK_INT(warnings_get_count(timeline_get_source(timeline)->warnings), 2);
}

TEST(null_frozen_key_is_ignored)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open("atoms: [{id: a, x: 0, frozen: ~}, {id: b, x: 0, frozen: {gone: ~, since: ~}}]");
    CHECK_INT(get_status_at_frame(timeline, "a", 0), ATOM_STATUS_PLACED);
    CHECK_INT(get_status_at_frame(timeline, "b", 0), ATOM_STATUS_PLACED);
}

TEST(frozen_key_duplicated_in_other_case_warns)
{
    g_autoptr(timeline_type) timeline = test_scene_open("atoms: [{id: a, x: 0, frozen: {}, Frozen: {gone: killed}}]");
    CHECK_INT(get_status_at_frame(timeline, "a", 0), ATOM_STATUS_KILLED);
    CHECK_INT(warnings_get_count(timeline_get_source(timeline)->warnings), 1);
}
