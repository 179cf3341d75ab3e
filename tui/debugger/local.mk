libtui_a_SOURCES += \
	tui/debugger/act_break.c \
	tui/debugger/act_edits.c \
	tui/debugger/act_files.c \
	tui/debugger/act_general.c \
	tui/debugger/act_lens.c \
	tui/debugger/act_map.c \
	tui/debugger/act_panes.c \
	tui/debugger/act_picture.c \
	tui/debugger/act_popups.c \
	tui/debugger/act_record.c \
	tui/debugger/act_reports.c \
	tui/debugger/act_selection.c \
	tui/debugger/act_time.c \
	tui/debugger/action_table.c \
	tui/debugger/actions.c \
	tui/debugger/actions.h \
	tui/debugger/arrangement.c \
	tui/debugger/arrangement.h \
	tui/debugger/completion.c \
	tui/debugger/completion.h \
	tui/debugger/config.c \
	tui/debugger/config.h \
	tui/debugger/debugger.c \
	tui/debugger/debugger.h \
	tui/debugger/draw.c \
	tui/debugger/draw.h \
	tui/debugger/editor.c \
	tui/debugger/editor.h \
	tui/debugger/events.c \
	tui/debugger/events.h \
	tui/debugger/handlers.h \
	tui/debugger/inspecting.h \
	tui/debugger/inspector.c \
	tui/debugger/inspector.h \
	tui/debugger/journey.c \
	tui/debugger/journey.h \
	tui/debugger/keymap.c \
	tui/debugger/keymap.h \
	tui/debugger/line_edit.c \
	tui/debugger/line_edit.h \
	tui/debugger/live.c \
	tui/debugger/live.h \
	tui/debugger/playback.c \
	tui/debugger/playback.h \
	tui/debugger/prompt.c \
	tui/debugger/prompt.h \
	tui/debugger/recording.c \
	tui/debugger/recording.h \
	tui/debugger/reload.c \
	tui/debugger/reload.h \
	tui/debugger/state.c \
	tui/debugger/state.h \
	tui/debugger/status.c \
	tui/debugger/status.h \
	tui/debugger/time_actions.h \
	tui/debugger/transport.c \
	tui/debugger/transport.h \
	tui/debugger/watch.c \
	tui/debugger/watch.h

check_PROGRAMS += tests/screen/suite
TESTS += tests/screen/suite
tests_screen_suite_SOURCES = \
	tests/screen/actions_test.c \
	tests/screen/files_test.c \
	tests/screen/lens_test.c \
	tests/screen/config_test.c \
	tests/screen/emulator.c \
	tests/screen/emulator.h \
	tests/screen/graphics_test.c \
	tests/screen/map_test.c \
	tests/screen/script.c \
	tests/screen/script.h \
	tests/screen/scripts_test.c \
	tests/screen/time_test.c
EXTRA_DIST += \
	tests/screen/breaks.keys \
	tests/screen/commands.keys \
	tests/screen/edits.keys \
	tests/screen/layouts.keys \
	tests/screen/lens.keys \
	tests/screen/names.keys \
	tests/screen/names.yaml \
	tests/screen/panes.keys \
	tests/screen/picture.keys \
	tests/screen/priority.keys \
	tests/screen/reports.keys \
	tests/screen/prompt.keys \
	tests/screen/room.yaml \
	tests/screen/selection.keys \
	tests/screen/time.keys \
	tests/screen/timeline.keys \
	tests/screen/wall.yaml
