EXTRA_PROGRAMS += tests/bench/bench
CLEANFILES += $(EXTRA_PROGRAMS)
tests_bench_bench_SOURCES = \
	tests/bench/bench.h \
	tests/bench/debugger.c \
	tests/bench/dm.c \
	tests/bench/filters.c \
	tests/bench/main.c \
	tests/bench/measure.c \
	tests/bench/measure.h \
	tests/bench/project.c \
	tests/bench/pty.c \
	tests/bench/pty.h \
	tests/bench/report.c \
	tests/bench/report.h \
	tests/bench/round.c \
	tests/bench/sprites.c \
	tests/bench/timeline.c \
	tests/raster/pixman_reference.c \
	tests/raster/pixman_reference.h
EXTRA_DIST += tests/bench/programs.dm tests/bench/programs.lua
tests_bench_bench_LDADD = libengine.a $(ENGINE_LIBS) $(TESTING_LIBS)

# Only the table goes to standard output. PARTS selects its sections.
bench:
	@$(MAKE) $(AM_MAKEFLAGS) -s spritescope$(EXEEXT) tests/bench/bench$(EXEEXT) >&2
	@tests/bench/bench ./spritescope $(PARTS)

.PHONY: bench
