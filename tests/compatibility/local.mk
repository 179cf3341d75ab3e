check_PROGRAMS += tests/compatibility/suite
TESTS += tests/compatibility/suite
tests_compatibility_suite_SOURCES = \
	tests/commands/program.c \
	tests/compatibility/v1_test.c \
	tests/compatibility/v2_test.c
EXTRA_DIST += tests/compatibility/v1 tests/compatibility/v2
