libengine_a_SOURCES += \
	engine/source/scene/animation_events.c \
	engine/source/scene/animation_events.h \
	engine/source/scene/atom_parser.c \
	engine/source/scene/atom_parser.h \
	engine/source/scene/background_parser.c \
	engine/source/scene/background_parser.h \
	engine/source/scene/background_shapes.c \
	engine/source/scene/background_shapes.h \
	engine/source/scene/event_parser.c \
	engine/source/scene/event_parser.h \
	engine/source/scene/limit_checker.c \
	engine/source/scene/limit_checker.h \
	engine/source/scene/scene.c \
	engine/source/scene/scene.h \
	engine/source/scene/scene_ids.c \
	engine/source/scene/scene_ids.h \
	engine/source/scene/scene_parser.c \
	engine/source/scene/scene_parser.h \
	engine/source/scene/scene_private.h \
	engine/source/scene/scene_symbols.c \
	engine/source/scene/scene_symbols.h \
	engine/source/scene/scene_world.c \
	engine/source/scene/scene_world.h \
	engine/source/scene/settings_parser.c \
	engine/source/scene/settings_parser.h

check_PROGRAMS += tests/source/scene/suite
TESTS += tests/source/scene/suite
tests_source_scene_suite_SOURCES = \
	tests/source/scene/atom_parser_test.c \
	tests/source/scene/background_parser_test.c \
	tests/source/scene/errors_test.c \
	tests/source/scene/event_parser_test.c

tests_libsupport_a_SOURCES += \
	tests/support/test_timeline.c \
	tests/support/test_timeline.h
