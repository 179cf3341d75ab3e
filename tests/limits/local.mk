check_PROGRAMS += tests/limits/suite
TESTS += tests/limits/suite
tests_limits_suite_SOURCES = \
	tests/commands/program.c \
	tests/limits/agi_limits_test.c \
	tests/limits/encodings_test.c \
	tests/limits/errors_test.c \
	tests/limits/output_escaping_test.c \
	tests/limits/resource_limits.c \
	tests/limits/resource_limits.h \
	tests/limits/round_limits_test.c \
	tests/limits/running_limits_test.c \
	tests/limits/stress_test.c \
	tests/limits/untrusted_files_test.c \
	tests/limits/value_limits_test.c \
	tests/screen/debugger_driver.c \
	tests/source/agi/game_writer.c \
	tests/source/round/round_script.c \
	tests/term/canvas_text.c
