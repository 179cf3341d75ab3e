/* The action handlers. The table in action_table.c gives the purpose of each, and a precondition
 * that the handler may assume. */
#pragma once

#include "tui/debugger/actions/actions.h"

/* selection_actions.c */
bool require_selection(const struct action_context *context);
action_func action_move_cursor;
action_func action_activate;
action_func action_jump_back;
action_func action_select_hidden;
action_func action_search_sprites;
action_func action_cycle_matches;

/* picture_actions.c */
action_func action_cycle_screen_mode;
action_func action_zoom_step;
action_func action_zoom_to_selection;
action_func action_fit_screen;
action_func action_pan_right;
action_func action_pan_down;
/* Pans by `delta` display pixels, or past the edge of the screen if the source allows it. */
void pan_picture(const struct action_context *context, struct point delta);
bool require_levels(const struct action_context *context);
action_func action_open_level;
/* For the next two, a `parameter` of 1 means solo, and 0 means mute. */
action_func action_solo_or_mute;
action_func action_solo_or_mute_plane;
action_func action_draw_up_to;
action_func action_toggle_surface;

/* pane_actions.c */
action_func action_cycle_panes;
action_func action_focus_pane;
action_func action_toggle_maximized;
action_func action_run_command;
action_func action_cancel;
action_func action_close_or_quit;
action_func action_return_reaction;
action_func action_move_border_right;
action_func action_move_border_down;
action_func action_hide_pane;
action_func action_reset_panes;
action_func action_set_filter;
action_func action_toggle_hidden_filter;
completion_func complete_filter;

/* popup_actions.c */
action_func action_show_help;
action_func action_show_warnings;

/* time_actions.c */
bool require_frames(const struct action_context *context);
action_func action_step_frames;
action_func action_scrub_timeline;
action_func action_seek_to_end;
action_func action_toggle_playback;
action_func action_change_speed;
action_func action_seek_to_frame;
action_func action_toggle_bookmark;
action_func action_seek_to_bookmark;
action_func action_start_recording;
action_func action_toggle_recording;

/* breakpoint_actions.c */
bool require_breakpoints(const struct action_context *context);
action_func action_find_verdict_change;
action_func action_find_condition;
action_func action_add_breakpoint;
action_func action_list_breakpoints;
action_func action_delete_breakpoint;
action_func action_run_to_breakpoint;

/* edit_actions.c */
action_func action_apply_fix;
action_func action_set_var;
/* Hides the types in the argument, or else the type of the selection. */
action_func action_hide_types;
action_func action_undo_edit;
action_func action_list_edits;
action_func action_reset_modifications;
completion_func complete_edit;

/* report_actions.c */
action_func action_show_vars;
action_func action_show_pixel_history;
action_func action_compare_order;
action_func action_show_diff;
action_func action_run_check;

/* file_actions.c */
action_func action_open_editor;
action_func action_reload_source;
action_func action_export_scene;
