libengine_a_SOURCES += \
	engine/source/round/appearance_cache.c \
	engine/source/round/appearance_cache.h \
	engine/source/round/atom_lookup.c \
	engine/source/round/demo.c \
	engine/source/round/demo.h \
	engine/source/round/demo_log.c \
	engine/source/round/demo_log.h \
	engine/source/round/demo_records.h \
	engine/source/round/formats/binary_appearances.c \
	engine/source/round/formats/binary_appearances.h \
	engine/source/round/formats/binary_reader.c \
	engine/source/round/formats/byte_reader.h \
	engine/source/round/formats/decompress_stream.c \
	engine/source/round/formats/decompress_stream.h \
	engine/source/round/formats/demo_readers.h \
	engine/source/round/formats/text_appearances.c \
	engine/source/round/formats/text_appearances.h \
	engine/source/round/formats/text_reader.c \
	engine/source/round/plane_masters.c \
	engine/source/round/plane_masters.h \
	engine/source/round/round.c \
	engine/source/round/round.h \
	engine/source/round/round_atoms.c \
	engine/source/round/round_camera.c \
	engine/source/round/round_client.c \
	engine/source/round/round_client.h \
	engine/source/round/round_private.h \
	engine/source/round/spatial_query.c \
	engine/source/round/var_origins.c \
	engine/source/round/viewer.c

EXTRA_DIST += engine/source/round/masters.yaml

check_PROGRAMS += tests/source/round/suite
TESTS += tests/source/round/suite
tests_source_round_suite_SOURCES = \
	tests/source/round/binary_reader_test.c \
	tests/source/round/demo_log_test.c \
	tests/source/round/reference_test.c \
	tests/source/round/round_fixture.c \
	tests/source/round/round_fixture.h \
	tests/source/round/round_script.c \
	tests/source/round/round_script.h \
	tests/source/round/text_reader_test.c \
	tests/source/round/viewer_test.c
