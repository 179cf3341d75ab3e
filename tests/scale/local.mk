EXTRA_PROGRAMS += tests/scale/scale
tests_scale_scale_SOURCES = \
	tests/scale/agi_workloads.c \
	tests/scale/main.c \
	tests/scale/map_workloads.c \
	tests/scale/pane_steps.c \
	tests/scale/pane_steps.h \
	tests/scale/round_workloads.c \
	tests/scale/scene_workloads.c \
	tests/scale/seek_steps.c \
	tests/scale/seek_steps.h \
	tests/scale/subprocess_measure.c \
	tests/scale/subprocess_measure.h \
	tests/scale/time_workloads.c \
	tests/scale/workloads.h \
	tests/source/agi/game_writer.c \
	tests/source/round/round_script.c
tests_scale_scale_LDADD = $(spritescope_LDADD)

# ROWS selects rows by workload and operation, as in ROWS='overlap why'.
bench-scale: spritescope$(EXEEXT) tests/scale/scale$(EXEEXT)
	tests/scale/scale$(EXEEXT) spritescope$(EXEEXT) scale-inputs '$(ROWS)'

clean-local: clean-scale
clean-scale:
	rm -rf scale-inputs

.PHONY: bench-scale clean-scale
