libengine_a_SOURCES += \
	engine/query/check/baseline.c \
	engine/query/check/baseline.h \
	engine/query/check/check.c \
	engine/query/check/check.h \
	engine/query/check/draw_batches.c \
	engine/query/check/draw_batches.h \
	engine/query/check/finding_kind.c \
	engine/query/check/finding_kind.h \
	engine/query/check/ignore_rules.c \
	engine/query/check/ignore_rules.h \
	engine/query/check/ties.c \
	engine/query/check/ties.h \
	engine/query/check/type_samples.c \
	engine/query/check/type_samples.h \
	engine/query/check/unread_input.c \
	engine/query/check/unread_input.h \
	engine/query/diff/diff.c \
	engine/query/diff/diff.h \
	engine/query/diff/diff_filter.c \
	engine/query/diff/diff_filter.h \
	engine/query/diff/diff_order.c \
	engine/query/diff/diff_order.h \
	engine/query/diff/diff_pictures.c \
	engine/query/diff/diff_pictures.h \
	engine/query/diff/snapshot.c \
	engine/query/diff/snapshot.h \
	engine/query/export/export.c \
	engine/query/export/export.h \
	engine/query/export/export_paths.c \
	engine/query/export/export_paths.h \
	engine/query/export/export_scene.c \
	engine/query/export/export_scene.h \
	engine/query/export/icon_exporter.c \
	engine/query/export/icon_exporter.h \
	engine/query/export/yaml_writer.c \
	engine/query/export/yaml_writer.h \
	engine/query/fix/candidate_edit.c \
	engine/query/fix/candidate_edit.h \
	engine/query/fix/fix.c \
	engine/query/fix/fix.h \
	engine/query/fix/fix_evaluation.c \
	engine/query/fix/fix_evaluation.h \
	engine/query/fix/fix_search.c \
	engine/query/fix/fix_search.h \
	engine/query/fix/propose_cause.c \
	engine/query/fix/propose_draw_order.c \
	engine/query/fix/propose_order.c \
	engine/query/fix/propose_setting.c \
	engine/query/fix/side_effects.c \
	engine/query/fix/side_effects.h \
	engine/query/project_edits.c \
	engine/query/project_edits.h \
	engine/query/search/breakpoint_scan.c \
	engine/query/search/breakpoint_scan.h \
	engine/query/search/child_identity.c \
	engine/query/search/child_identity.h \
	engine/query/search/frame_search.c \
	engine/query/search/frame_search.h \
	engine/query/search/sprite_tracker.c \
	engine/query/search/sprite_tracker.h \
	engine/query/search/watch_condition.c \
	engine/query/search/watch_condition.h \
	engine/query/search/watch_condition_parse.c \
	engine/query/sprite_instances.c \
	engine/query/sprite_instances.h

check_PROGRAMS += tests/query/suite
TESTS += tests/query/suite
tests_query_suite_SOURCES = \
	tests/query/check_test.c \
	tests/query/diff_region_test.c \
	tests/query/diff_test.c \
	tests/query/export_test.c \
	tests/query/fix_property_test.c \
	tests/query/fix_test.c \
	tests/query/frame_search_test.c

EXTRA_DIST += engine/query/check/ss13.yaml
