libengine_a_SOURCES += \
	engine/source/agi/agi_source.c \
	engine/source/agi/agi_source.h \
	engine/source/agi/interpreter/agi_condition.c \
	engine/source/agi/interpreter/agi_condition.h \
	engine/source/agi/interpreter/agi_input.c \
	engine/source/agi/interpreter/agi_input.h \
	engine/source/agi/interpreter/agi_menu.c \
	engine/source/agi/interpreter/agi_menu.h \
	engine/source/agi/interpreter/agi_message.c \
	engine/source/agi/interpreter/agi_message.h \
	engine/source/agi/interpreter/agi_screen.c \
	engine/source/agi/interpreter/agi_screen.h \
	engine/source/agi/interpreter/agi_state.h \
	engine/source/agi/interpreter/agi_text.c \
	engine/source/agi/interpreter/agi_text.h \
	engine/source/agi/interpreter/background.c \
	engine/source/agi/interpreter/background.h \
	engine/source/agi/interpreter/collision.c \
	engine/source/agi/interpreter/collision.h \
	engine/source/agi/interpreter/cycle.c \
	engine/source/agi/interpreter/cycle.h \
	engine/source/agi/interpreter/execute.c \
	engine/source/agi/interpreter/execute.h \
	engine/source/agi/interpreter/interpreter.c \
	engine/source/agi/interpreter/interpreter.h \
	engine/source/agi/interpreter/keyboard.c \
	engine/source/agi/interpreter/keyboard.h \
	engine/source/agi/interpreter/object_motion.c \
	engine/source/agi/interpreter/object_motion.h \
	engine/source/agi/object_notes.c \
	engine/source/agi/object_notes.h \
	engine/source/agi/occlusion_map.c \
	engine/source/agi/ops/op_data.c \
	engine/source/agi/ops/op_motion.c \
	engine/source/agi/ops/op_object.c \
	engine/source/agi/ops/op_room.c \
	engine/source/agi/ops/op_system.c \
	engine/source/agi/ops/op_text.c \
	engine/source/agi/ops/opcodes.h \
	engine/source/agi/resources/agi_logic.c \
	engine/source/agi/resources/agi_logic.h \
	engine/source/agi/resources/agi_picture.c \
	engine/source/agi/resources/agi_picture.h \
	engine/source/agi/resources/agi_view.c \
	engine/source/agi/resources/agi_view.h \
	engine/source/agi/resources/compression.c \
	engine/source/agi/resources/compression.h \
	engine/source/agi/resources/dictionary.c \
	engine/source/agi/resources/dictionary.h \
	engine/source/agi/resources/resources.c \
	engine/source/agi/resources/resources.h \
	engine/source/agi/scene_import.c \
	engine/source/agi/scene_import.h \
	engine/source/agi/world_adapter.c \
	engine/source/agi/world_adapter.h

check_PROGRAMS += tests/source/agi/suite
TESTS += tests/source/agi/suite
tests_source_agi_suite_SOURCES = \
	tests/commands/program.c \
	tests/source/agi/agi_fixture.c \
	tests/source/agi/agi_fixture.h \
	tests/source/agi/agi_text_test.c \
	tests/source/agi/background_test.c \
	tests/source/agi/explanation_test.c \
	tests/source/agi/game_writer.c \
	tests/source/agi/game_writer.h \
	tests/source/agi/logic_test.c \
	tests/source/agi/object_test.c \
	tests/source/agi/opcodes_test.c \
	tests/source/agi/recording_test.c \
	tests/source/agi/reference_test.c \
	tests/source/agi/resources_test.c \
	tests/source/agi/version_test.c
