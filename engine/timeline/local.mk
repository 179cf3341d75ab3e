libengine_a_SOURCES += \
	engine/timeline/checkpoints.c \
	engine/timeline/checkpoints.h \
	engine/timeline/recording/corrected_rules.c \
	engine/timeline/recording/corrected_rules.h \
	engine/timeline/recording/digest.c \
	engine/timeline/recording/digest.h \
	engine/timeline/recording/file_writer.c \
	engine/timeline/recording/file_writer.h \
	engine/timeline/recording/jsonl_writer.c \
	engine/timeline/recording/jsonl_writer.h \
	engine/timeline/recording/mismatch.c \
	engine/timeline/recording/mismatch.h \
	engine/timeline/recording/recorded_options.c \
	engine/timeline/recording/recorded_options.h \
	engine/timeline/recording/recorder.c \
	engine/timeline/recording/recorder.h \
	engine/timeline/recording/recording.c \
	engine/timeline/recording/recording.h \
	engine/timeline/recording/verify.c \
	engine/timeline/recording/verify.h \
	engine/timeline/timeline.c \
	engine/timeline/timeline.h

check_PROGRAMS += tests/timeline/suite
TESTS += tests/timeline/suite
tests_timeline_suite_SOURCES = \
	tests/source/scene/feed/session_fixture.c \
	tests/timeline/recording/recorded_options_test.c \
	tests/timeline/recording/recording_test.c \
	tests/timeline/recording/resolved_test.c \
	tests/timeline/tile_edits_test.c \
	tests/timeline/timeline_test.c
EXTRA_DIST += \
	tests/timeline/recording/feed-v1.session \
	tests/timeline/recording/scene-v1.session
