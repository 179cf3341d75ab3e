libengine_a_SOURCES += \
	engine/source/atom_changes.h \
	engine/source/atom_name.c \
	engine/source/atom_name.h \
	engine/source/edit_patch.h \
	engine/source/exported_state.c \
	engine/source/exported_state.h \
	engine/source/field_values.c \
	engine/source/field_values.h \
	engine/source/input_log.c \
	engine/source/input_log.h \
	engine/source/open.c \
	engine/source/output_guard.c \
	engine/source/output_guard.h \
	engine/source/project_diff.h \
	engine/source/project_types.h \
	engine/source/recorded_text.c \
	engine/source/recorded_text.h \
	engine/source/resolved_frames.h \
	engine/source/source.c \
	engine/source/source.h \
	engine/source/source_options.c \
	engine/source/source_options.h \
	engine/source/viewport.c \
	engine/source/viewport.h

check_PROGRAMS += tests/source/suite
TESTS += tests/source/suite
tests_source_suite_SOURCES = \
	tests/source/open_test.c
