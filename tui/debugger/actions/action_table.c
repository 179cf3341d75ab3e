#include "tui/debugger/actions/handlers.h"
#include "tui/debugger/input/play_mode.h"

#define MOTION_ACTION(name, keys, help, motion) \
    ACTION(name, keys, help, .run = action_move_cursor, .parameter = (motion), .preserves_popup = true)

#define TIME_ACTION(...) ACTION(__VA_ARGS__, .precondition = require_frames)

static const struct action selection_actions[] = {
    MOTION_ACTION("down", "j Down", "next row; on the picture, move the cursor", MOTION_DOWN),
    MOTION_ACTION("up", "k Up", "previous row", MOTION_UP),
    MOTION_ACTION("left", "Left", "move the pixel cursor left", MOTION_LEFT),
    MOTION_ACTION("right", "Right", "move the pixel cursor right", MOTION_RIGHT),
    MOTION_ACTION("page-down", "PageDown C-f", "a page down", MOTION_PAGE_DOWN),
    MOTION_ACTION("page-up", "PageUp C-b", "a page up", MOTION_PAGE_UP),
    MOTION_ACTION("first", "Home", "first row", MOTION_FIRST),
    MOTION_ACTION("last", "End G", "last row", MOTION_LAST),
    ACTION("open", "Enter", "go to the cause; on the picture, pick", .run = action_activate, .preserves_popup = true),
    ACTION("return", "Backspace", "go back from the cause", .run = action_jump_back,
           .panes = TABLE_PANES | PANE_BIT(PANE_WHY)),
    ACTION("hidden", "h", "next hidden sprite", .run = action_select_hidden, .parameter = 1,
           .panes = PANE_BIT(PANE_LIST)),
    ACTION("hidden-back", "H", "previous hidden sprite", .run = action_select_hidden, .parameter = -1),
    ACTION("search", "/", "find an id, a name or an icon state", .run = action_search_sprites, .argument = "TEXT",
           .prompt = "/", .complete = complete_sprites),
    ACTION("next", "n", "next match", .run = action_cycle_matches, .parameter = 1),
    ACTION("previous", "N", "previous match", .run = action_cycle_matches, .parameter = -1),
    ACTION("filter", "F", "filter the list: hidden, plane=2, !text", .run = action_set_filter, .argument = "WORDS",
           .prompt = "Filter (hidden, plane=2, text, !text): ", .accepts_empty = true, .complete = complete_filter,
           .panes = PANE_BIT(PANE_LIST)),
    ACTION("only-hidden", "o", "list only what is hidden, or all again", .run = action_toggle_hidden_filter,
           .panes = PANE_BIT(PANE_LIST)),
    {0},
};

static const struct action time_actions[] = {
    TIME_ACTION("step", ".", "one frame forward", .run = action_step_frames, .parameter = 1),
    TIME_ACTION("back", ",", "one frame back", .run = action_step_frames, .parameter = -1),
    TIME_ACTION("step-ten", ">", "ten frames forward", .run = action_step_frames, .parameter = 10),
    TIME_ACTION("back-ten", "<", "ten frames back", .run = action_step_frames, .parameter = -10),
    TIME_ACTION("scrub", "9", "a twentieth of the timeline forward", .run = action_scrub_timeline, .parameter = 1),
    TIME_ACTION("scrub-back", "8", "a twentieth of the timeline back", .run = action_scrub_timeline, .parameter = -1),
    TIME_ACTION("start", "^", "the first frame", .run = action_seek_to_end, .parameter = -1),
    TIME_ACTION("end", "$", "the last frame; follow a live feed", .run = action_seek_to_end, .parameter = 1),
    TIME_ACTION("frame", "g", "go to a frame, or a time such as 1:30", .run = action_seek_to_frame, .argument = "N",
                .prompt = "Go to frame or time: "),
    TIME_ACTION("play", "Space", "play or pause", .run = action_toggle_playback, .parameter = 1),
    TIME_ACTION("reverse", "C-r", "play backwards", .run = action_toggle_playback, .parameter = -1),
    TIME_ACTION("faster", ")", "play twice as fast", .run = action_change_speed, .parameter = 1),
    TIME_ACTION("slower", "(", "play half as fast", .run = action_change_speed, .parameter = -1),
    TIME_ACTION("bookmark", "\"", "set or remove a bookmark", .run = action_toggle_bookmark),
    ACTION("next-bookmark", "'", "next bookmark", .run = action_seek_to_bookmark),
    ACTION("recording", "R", "start or stop recording", .run = action_toggle_recording),
    ACTION("record", "", "record; --force replaces the file", .run = action_start_recording, .argument = "FILE",
           .prompt = "Record to: ", .complete = complete_files),
    {0},
};

#define CONDITION_ACTION(name, keys, help, prompt_, ...) \
    TIME_ACTION(name, keys, help, .argument = "CONDITION", .prompt = prompt_, .complete = complete_sprites, __VA_ARGS__)

static const struct action breakpoint_actions[] = {
    TIME_ACTION("change", "]", "run until the selection's verdict changes", .run = action_find_verdict_change,
                .parameter = 1),
    TIME_ACTION("change-back", "[", "the same, backwards", .run = action_find_verdict_change, .parameter = -1),
    CONDITION_ACTION("find", ";", "run until a condition is true", "Find: ", .run = action_find_condition,
                     .parameter = 1),
    CONDITION_ACTION("find-back", "", "the same, backwards", "Find backwards: ", .run = action_find_condition,
                     .parameter = -1),
    CONDITION_ACTION("break", "b", "set a breakpoint", "Break when: ", .run = action_add_breakpoint),
    ACTION("breakpoints", "B", "list the breakpoints and bookmarks", .run = action_list_breakpoints),
    ACTION("delete", "", "remove a breakpoint, or all", .run = action_delete_breakpoint,
           .precondition = require_breakpoints, .argument = "N", .prompt = "Remove breakpoint: "),
    ACTION("continue", "}", "run to the next breakpoint", .run = action_run_to_breakpoint,
           .precondition = require_breakpoints, .parameter = 1),
    ACTION("continue-back", "{", "the same, backwards", .run = action_run_to_breakpoint,
           .precondition = require_breakpoints, .parameter = -1),
    {0},
};

static const struct action picture_actions[] = {
    ACTION("view", "v", "visual, priority (or depth), or both", .run = action_cycle_screen_mode,
           .panes = PANE_BIT(PANE_SCREEN)),
    ACTION("zoom-in", "+ =", "zoom in", .run = action_zoom_step, .parameter = 1, .panes = PANE_BIT(PANE_SCREEN)),
    ACTION("zoom-out", "-", "zoom out", .run = action_zoom_step, .parameter = -1, .panes = PANE_BIT(PANE_SCREEN)),
    ACTION("zoom", "z", "zoom to the selection", .run = action_zoom_to_selection, .panes = PANE_BIT(PANE_SCREEN)),
    ACTION("fit", "f 0", "show the whole screen", .run = action_fit_screen, .panes = PANE_BIT(PANE_SCREEN)),
    ACTION("pan-up", "W S-Up", "pan up", .run = action_pan_down, .parameter = -1, .panes = PANE_BIT(PANE_SCREEN)),
    ACTION("pan-left", "A S-Left", "pan left", .run = action_pan_right, .parameter = -1,
           .panes = PANE_BIT(PANE_SCREEN)),
    ACTION("pan-down", "S S-Down", "pan down", .run = action_pan_down, .parameter = 1, .panes = PANE_BIT(PANE_SCREEN)),
    ACTION("pan-right", "D S-Right", "pan right", .run = action_pan_right, .parameter = 1,
           .panes = PANE_BIT(PANE_SCREEN)),
    ACTION("level", "L", "open another level of a map", .run = action_open_level, .precondition = require_levels,
           .busy_message = "opening the level…", .argument = "Z", .prompt = "Go to level: "),
    {0},
};

static const struct action query_actions[] = {
    ACTION("vars", "I", "the selection's vars and their origins", .run = action_show_vars,
           .precondition = require_selection, .panes = PANE_BIT(PANE_WHY)),
    ACTION("pixel", "p", "all that touched the pixel at the cursor", .run = action_show_pixel_history,
           .panes = PANE_BIT(PANE_SCREEN)),
    ACTION("against", "", "why it is over or under another sprite", .run = action_compare_order,
           .precondition = require_selection, .argument = "OTHER", .prompt = "Against: ", .complete = complete_sprites),
    TIME_ACTION("diff", "d", "what differs from another frame", .run = action_show_diff, .busy_message = "comparing…",
                .argument = "FRAME",
                .prompt = "Compare with frame (Enter for the one before): ", .accepts_empty = true),
    ACTION("check", "c", "list what is wrong with this frame", .run = action_run_check, .busy_message = "checking…"),
    ACTION("preset", "", "use a preset, such as ss13, and check", .run = action_run_check, .busy_message = "checking…",
           .argument = "NAME", .prompt = "Check with preset: "),
    ACTION("editor", "e", "open where it was set in $EDITOR", .run = action_open_editor, .preserves_popup = true,
           .panes = PANE_BIT(PANE_WHY)),
    ACTION("reload", "r", "reload the source's files", .run = action_reload_source),
    ACTION("export", "", "save the selection as a small scene", .run = action_export_scene,
           .precondition = require_selection, .argument = "FILE", .prompt = "Export to: ", .complete = complete_files),
    {0},
};

static const struct action edit_actions[] = {
    ACTION("fix", "a", "try a fix", .run = action_apply_fix, .preserves_popup = true, .panes = PANE_BIT(PANE_WHY)),
    ACTION("set", "", "change a var: [SPRITE.]VAR=VALUE", .run = action_set_var, .argument = "EDIT",
           .prompt = "Set: ", .complete = complete_edit),
    ACTION("undo", "u", "undo the last fix or edit", .run = action_undo_edit, .panes = PANE_BIT(PANE_WHY)),
    ACTION("edits", "", "list the edits as --set options", .run = action_list_edits),
    ACTION("solo", "s", "draw only the selection", .run = action_solo_or_mute, .precondition = require_selection,
           .parameter = 1, .panes = PANE_BIT(PANE_LIST)),
    ACTION("mute", "x", "mute the selection", .run = action_solo_or_mute, .precondition = require_selection,
           .panes = PANE_BIT(PANE_LIST)),
    ACTION("hide-type", "Y", "hide every atom of the selection's type", .run = action_hide_types,
           .precondition = require_selection),
    ACTION("hide", "", "hide a type, or those of the preset ss13", .run = action_hide_types, .argument = "TYPE",
           .prompt = "Hide type: "),
    ACTION("solo-plane", "", "draw only a plane", .run = action_solo_or_mute_plane, .parameter = 1, .argument = "N",
           .prompt = "Solo plane (Enter for the selection's): ", .accepts_empty = true),
    ACTION("mute-plane", "", "mute a plane", .run = action_solo_or_mute_plane, .argument = "N",
           .prompt = "Mute plane (Enter for the selection's): ", .accepts_empty = true),
    ACTION("up-to", "X", "draw only up to the selected row", .run = action_draw_up_to, .panes = PANE_BIT(PANE_LIST)),
    ACTION("surface", "V", "show a group's or a target's own surface", .run = action_toggle_surface,
           .panes = PANE_BIT(PANE_GROUPS)),
    ACTION("reset", "U", "reset the picture", .run = action_reset_modifications, .panes = PANE_BIT(PANE_SCREEN)),
    {0},
};

static const struct action source_actions[] = {
    ACTION("play-game", "P", "play a game, and record; Ctrl-P stops", .run = action_play_game,
           .precondition = require_running_game),
    ACTION("input", "i", "give a game a key, or a change such as v30=5", .run = action_send_input,
           .precondition = require_running_game, .argument = "ENTRY",
           .prompt = "Key, \"line\", click=X,Y, v30=5, ego.x=50 or room=12: "),
    {0},
};

static const struct action pane_actions[] = {
    ACTION("next-pane", "Tab", "next pane", .run = action_cycle_panes, .parameter = 1),
    ACTION("previous-pane", "S-Tab", "previous pane", .run = action_cycle_panes, .parameter = -1),
    ACTION("screen", "1", "the picture", .run = action_focus_pane, .parameter = PANE_SCREEN),
    ACTION("list", "2", "the rendering list", .run = action_focus_pane, .parameter = PANE_LIST),
    ACTION("trace", "3", "the float trace", .run = action_focus_pane, .parameter = PANE_TRACE),
    ACTION("groups", "4", "the groups", .run = action_focus_pane, .parameter = PANE_GROUPS),
    ACTION("windows", "5", "the windows", .run = action_focus_pane, .parameter = PANE_WINDOWS),
    ACTION("why", "6", "the explanation", .run = action_focus_pane, .parameter = PANE_WHY),
    ACTION("maximise", "O", "maximize the pane, or restore it", .run = action_toggle_maximized),
    ACTION("hide-pane", "\\", "hide the pane; its own key shows it again", .run = action_hide_pane),
    ACTION("border-left", "M-Left C-Left", "move the pane's border left", .run = action_move_border_right,
           .parameter = -4),
    ACTION("border-right", "M-Right C-Right", "move it right", .run = action_move_border_right, .parameter = 4),
    ACTION("border-up", "M-Up C-Up", "move it up", .run = action_move_border_down, .parameter = -1),
    ACTION("border-down", "M-Down C-Down", "move it down", .run = action_move_border_down, .parameter = 1),
    ACTION("reset-panes", "|", "show all panes at their default sizes", .run = action_reset_panes),
    {0},
};

static const struct action general_actions[] = {
    ACTION("command", ":", "run an action by name; Tab completes", .run = action_run_command, .argument = "NAME",
           .prompt = ":", .complete = complete_command),
    ACTION("help", "? F1", "list the keys", .run = action_show_help, .preserves_popup = true),
    ACTION("warnings", "w", "list the warnings about the source", .run = action_show_warnings, .preserves_popup = true),
    ACTION("cancel", "Escape", "cancel, close, or hide the pixel cursor", .run = action_cancel,
           .preserves_popup = true),
    ACTION("close", "q", "close, restore, or else quit", .run = action_close_or_quit, .preserves_popup = true),
    ACTION("quit", "Q C-c", "quit", .run = action_return_reaction, .parameter = REACTION_QUIT),
    ACTION("suspend", "C-z", "suspend to the shell", .run = action_return_reaction, .parameter = REACTION_SUSPEND,
           .preserves_popup = true),
    ACTION("redraw", "C-l", "redraw the screen", .run = action_return_reaction, .parameter = REACTION_REDRAW,
           .preserves_popup = true),
    {0},
};

const struct action_group action_groups[] = {
    {"Selection", selection_actions},     {"Time", time_actions},
    {"Breakpoints", breakpoint_actions},  {"Picture", picture_actions},
    {"Questions", query_actions},         {"What if", edit_actions},
    {"Games and rounds", source_actions}, {"Panes", pane_actions},
    {"General", general_actions},         {0},
};
