libtui_a_SOURCES += \
	tui/commands/capture.c \
	tui/commands/check.c \
	tui/commands/command.c \
	tui/commands/command.h \
	tui/commands/command_options.c \
	tui/commands/command_options.h \
	tui/commands/command_output.c \
	tui/commands/command_output.h \
	tui/commands/diagnostics.c \
	tui/commands/diagnostics.h \
	tui/commands/diff.c \
	tui/commands/diff_run.c \
	tui/commands/diff_run.h \
	tui/commands/export.c \
	tui/commands/find.c \
	tui/commands/game_process.c \
	tui/commands/game_process.h \
	tui/commands/git_revision.c \
	tui/commands/git_revision.h \
	tui/commands/help.c \
	tui/commands/help.h \
	tui/commands/open_source.c \
	tui/commands/open_source.h \
	tui/commands/pixel.c \
	tui/commands/progress_line.c \
	tui/commands/progress_line.h \
	tui/commands/record.c \
	tui/commands/record.h \
	tui/commands/render.c \
	tui/commands/replay.c \
	tui/commands/report_options.c \
	tui/commands/report_options.h \
	tui/commands/shell_completion.c \
	tui/commands/shell_completion.h \
	tui/commands/show.c \
	tui/commands/source_kinds.c \
	tui/commands/source_kinds.h \
	tui/commands/table_commands.c \
	tui/commands/type_comparison.c \
	tui/commands/type_comparison.h \
	tui/commands/why.c

check_PROGRAMS += tests/commands/suite
TESTS += tests/commands/suite
tests_commands_suite_SOURCES = \
	tests/commands/check_input_test.c \
	tests/commands/check_test.c \
	tests/commands/check_types_test.c \
	tests/commands/diff_test.c \
	tests/commands/false_pass_test.c \
	tests/commands/fix_test.c \
	tests/commands/map_conventions_test.c \
	tests/commands/map_review_test.c \
	tests/commands/map_test.c \
	tests/commands/output_test.c \
	tests/commands/overwrite_test.c \
	tests/commands/patch_test.c \
	tests/commands/program.c \
	tests/commands/program.h \
	tests/commands/project_diff_test.c \
	tests/commands/project_edit_test.c \
	tests/commands/project_test.c \
	tests/commands/record_contents_test.c \
	tests/commands/record_test.c \
	tests/commands/render_test.c \
	tests/commands/sight_test.c \
	tests/commands/usage_test.c \
	tests/source/agi/game_writer.c
