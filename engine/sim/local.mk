libengine_a_SOURCES += \
	engine/sim/atom_store.c \
	engine/sim/atom_store.h \
	engine/sim/axis_motion.c \
	engine/sim/axis_motion.h \
	engine/sim/cached_bounds.c \
	engine/sim/cached_bounds.h \
	engine/sim/sim.c \
	engine/sim/sim.h \
	engine/sim/sim_event.c \
	engine/sim/sim_event.h

check_PROGRAMS += tests/sim/suite
TESTS += tests/sim/suite
tests_sim_suite_SOURCES = \
	tests/sim/step_test.c
