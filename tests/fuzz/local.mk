FUZZ_TARGET_FILES = \
	tests/fuzz/dm_program.c \
	tests/fuzz/dm_program.h \
	tests/fuzz/pipeline.c \
	tests/fuzz/pipeline.h \
	tests/fuzz/targets.c \
	tests/fuzz/targets.h

check_PROGRAMS += tests/fuzz/suite
TESTS += tests/fuzz/suite
tests_fuzz_suite_SOURCES = \
	$(FUZZ_TARGET_FILES) \
	tests/commands/program.c \
	tests/fuzz/mutate_test.c \
	tests/fuzz/regressions_test.c \
	tests/fuzz/seeds.c \
	tests/fuzz/seeds.h \
	tests/source/agi/game_writer.c \
	tests/source/agi/agi_fixture.c \
	tests/source/round/round_script.c \
	tests/source/round/round_fixture.c
EXTRA_DIST += tests/fuzz/run tests/fuzz/samples

# This links only in the build that tests/fuzz/run configures.
EXTRA_PROGRAMS += tests/fuzz/libfuzzer
tests_fuzz_libfuzzer_SOURCES = $(FUZZ_TARGET_FILES) tests/fuzz/libfuzzer.c
tests_fuzz_libfuzzer_LDADD = libtui.a libengine.a $(ENGINE_LIBS)
tests_fuzz_libfuzzer_LDFLAGS = -fsanitize=fuzzer

fuzz: distdir tests/fuzz/suite
	$(AM_TESTS_ENVIRONMENT) $(srcdir)/tests/fuzz/run $(distdir) $(FUZZ_TARGETS)

.PHONY: fuzz
