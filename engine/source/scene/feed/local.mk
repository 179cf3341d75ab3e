libengine_a_SOURCES += \
	engine/source/scene/feed/art_history.c \
	engine/source/scene/feed/art_history.h \
	engine/source/scene/feed/atom_parse_cache.c \
	engine/source/scene/feed/atom_parse_cache.h \
	engine/source/scene/feed/atom_revisions.c \
	engine/source/scene/feed/atom_revisions.h \
	engine/source/scene/feed/change_log.c \
	engine/source/scene/feed/change_log.h \
	engine/source/scene/feed/feed.c \
	engine/source/scene/feed/feed.h \
	engine/source/scene/feed/frame_differences.c \
	engine/source/scene/feed/frame_differences.h \
	engine/source/scene/feed/frame_splitter.c \
	engine/source/scene/feed/frame_splitter.h \
	engine/source/scene/feed/live_art.c \
	engine/source/scene/feed/live_art.h

check_PROGRAMS += tests/source/scene/feed/suite
TESTS += tests/source/scene/feed/suite
tests_source_scene_feed_suite_SOURCES = \
	tests/commands/program.c \
	tests/source/scene/feed/atom_parse_cache_test.c \
	tests/source/scene/feed/feed_test.c \
	tests/source/scene/feed/live_art_test.c \
	tests/source/scene/feed/rules_test.c \
	tests/source/scene/feed/session_fixture.c \
	tests/source/scene/feed/session_fixture.h

check_PROGRAMS += fixtures/feeder
fixtures_feeder_SOURCES = fixtures/feeder.c
fixtures_feeder_LDADD =
